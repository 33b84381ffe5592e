//! The log as a thin client may know it before the end: the host's notes, and its own receipts.

use tercio_core::{Chain, Entry, Envelope, SeatId, Turn};

use crate::ledger::{Ledger, Stream};

/// A turn without anybody's commands and inputs. Of `seat`'s own, the sequence numbers remain.
pub(crate) fn shadow_of(turn: &Turn, seat: Option<SeatId>) -> Turn {
    let receipt = |sent: &Envelope| {
        let is_own = Some(sent.sender()) == seat;
        is_own.then(|| Entry::Command(Envelope::new(sent.sender(), sent.sequence(), Vec::new())))
    };
    let entries = turn.entries().iter().filter_map(|entry| match entry {
        Entry::Command(sent) | Entry::Input { envelope: sent, .. } => receipt(sent),
        Entry::Expired { sender, .. } if Some(*sender) != seat => None,
        note => Some(note.clone()),
    });
    Turn::new(turn.number(), entries.collect()).with_epoch(turn.epoch())
}

impl Ledger {
    /// This ledger without the counts of others' commands, and without the digest, against which
    /// guesses at those commands could be tried.
    pub fn shadow(&self, seat: Option<SeatId>) -> Self {
        let streams = self.roster.seat_ids().zip(&self.streams).map(|(owner, stream)| {
            if Some(owner) == seat {
                Stream { last_load: (0, 0), span_items: 0, ..*stream }
            } else {
                Stream::default()
            }
        });
        let chain = Chain::resume(self.turns(), [0; 32]);
        Self { chain, streams: streams.collect(), ..self.clone() }
    }
}
