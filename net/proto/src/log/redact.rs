//! The log as a thin client may know it before the end: the host's entries, and which of its own
//! items have run.

use tercio_core::{Chain, Entry, Envelope, SeatId, Turn};

use super::handling::{Audience, Handling};
use crate::log::{ItemCount, LogState};

/// A turn without anybody's commands and inputs. Of `seat`'s own, the sequence numbers remain.
pub(crate) fn redact(turn: &Turn, seat: Option<SeatId>) -> Turn {
    let ack = |sent: &Envelope| {
        let is_own = Some(sent.sender()) == seat;
        is_own.then(|| Entry::Command(Envelope::new(sent.sender(), sent.sequence(), Vec::new())))
    };
    let entries = turn.entries().iter().filter_map(|entry| match Handling::of(entry).audience {
        Audience::Everyone => Some(entry.clone()),
        Audience::Only(owner) => (Some(owner) == seat).then(|| entry.clone()),
        Audience::Secret(sent) => ack(sent),
    });
    Turn::new(turn.number(), entries.collect()).with_epoch(turn.epoch())
}

impl LogState {
    /// This state without the counts of others' commands, and without the digest, against which
    /// guesses at those commands could be tried.
    pub fn redacted(&self, seat: Option<SeatId>) -> Self {
        let item_counts = self.roster.seat_ids().zip(&self.item_counts).map(|(owner, stream)| {
            if Some(owner) == seat {
                ItemCount { last_load: (0, 0), span_items: 0, ..*stream }
            } else {
                ItemCount::default()
            }
        });
        let chain = Chain::resume(self.turns(), [0; 32]);
        Self { chain, item_counts: item_counts.collect(), ..self.clone() }
    }
}
