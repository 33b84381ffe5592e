//! The entries of a sealed turn that concern a game.

use TercioEntryKind::*;
use tercio::{Entry, Envelope, Turn};

use crate::boundary::{OutRecord, TERCIO_NO_SEAT, TercioSeatId, code, records, seat_to};
use crate::outcome::END_REASONS;
use crate::status::{Result, present};

/// What an entry of a turn is.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioEntryKind {
    /// `seat` gives the command `data`, which runs in the turn's first tick.
    TERCIO_ENTRY_COMMAND = 1,
    /// `seat` holds the input `data` from `tick` on.
    TERCIO_ENTRY_INPUT = 2,
    /// A player who had left takes `seat` again.
    TERCIO_ENTRY_JOIN = 3,
    /// The player of `seat` is gone, and holds no input any more.
    TERCIO_ENTRY_LEAVE = 4,
    /// `seat` said `data`, which has no NUL. Chat may be removed from a replay, so keep it out of
    /// the state.
    TERCIO_ENTRY_CHAT = 5,
    /// This is the last turn, for the reason `end` unless the game has its own.
    TERCIO_ENTRY_END = 6,
}

/// One thing that happens in a turn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioEntry {
    /// Its sizeof.
    pub size: u32,
    /// Which fields count.
    pub kind: TercioEntryKind,
    /// Who acts. It is one of the match's seats, except at the end.
    pub seat: TercioSeatId,
    /// The tick, counted from the turn's first.
    pub tick: u32,
    /// Its place among all of its sender's commands and inputs.
    pub sequence: u64,
    /// Another player's bytes, which may be anything. They are valid until the next turn or step.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub length: usize,
    /// How long before the turn the sender's view was, in sixteenths of a tick.
    pub age_sixteenths: u32,
    /// A `TercioEndReason`.
    pub end: u32,
}

records!(TercioEntry);

impl TercioEntry {
    fn new(kind: TercioEntryKind, seat: TercioSeatId, data: &[u8]) -> Self {
        let (data, length) = (data.as_ptr(), data.len());
        Self { size: 0, kind, seat, tick: 0, sequence: 0, data, length, age_sixteenths: 0, end: 0 }
    }

    fn sent(kind: TercioEntryKind, envelope: &Envelope) -> Self {
        let entry = Self::new(kind, seat_to(envelope.seat()), envelope.bytes());
        Self { sequence: envelope.sequence(), age_sixteenths: envelope.age(), ..entry }
    }

    fn of(entry: &Entry) -> Option<Self> {
        Some(match entry {
            Entry::Command(envelope) => Self::sent(TERCIO_ENTRY_COMMAND, envelope),
            Entry::Input { tick, envelope } => {
                Self { tick: (*tick).into(), ..Self::sent(TERCIO_ENTRY_INPUT, envelope) }
            }
            Entry::Join(seat) => Self::new(TERCIO_ENTRY_JOIN, seat_to(*seat), &[]),
            Entry::Leave(seat, _) => Self::new(TERCIO_ENTRY_LEAVE, seat_to(*seat), &[]),
            Entry::Chat(seat, line) => {
                Self::new(TERCIO_ENTRY_CHAT, seat_to(*seat), line.as_bytes())
            }
            Entry::End(reason) => {
                let end = code(END_REASONS, Some(*reason));
                Self { end, ..Self::new(TERCIO_ENTRY_END, TERCIO_NO_SEAT, &[]) }
            }
            Entry::Expired { .. }
            | Entry::Away(_)
            | Entry::Back(_)
            | Entry::Retire(_)
            | Entry::Session(..)
            | Entry::Pause(_)
            | Entry::Resume(_)
            | Entry::Speed(_)
            | Entry::Delay(_)
            | Entry::Handover { .. }
            | Entry::Claim { .. } => return None,
        })
    }
}

/// Hands out the entries of the latest turn. C indexes arrays with their seats and ticks, so these
/// are brought within the match's, as the Rust `Runner` does.
pub(crate) struct Entries {
    turn: Option<Turn>,
    next: usize,
    seats: usize,
    last_tick: u32,
}

impl Entries {
    pub fn new(header: &tercio::Header) -> Self {
        let last_tick = header.ticks_per_turn().saturating_sub(1).into();
        Self { turn: None, next: 0, seats: header.start().seats().len(), last_tick }
    }

    pub fn begin(&mut self, turn: Option<Turn>) {
        (self.turn, self.next) = (turn, 0);
    }

    pub fn put_next(&mut self, out: OutRecord<TercioEntry>) -> Result {
        loop {
            let entry = present(present(self.turn.as_ref())?.entries().get(self.next))?;
            self.next += 1;
            if let Some(entry) = TercioEntry::of(entry).filter(|it| it.seat < self.seats as i32) {
                return out.put(TercioEntry { tick: entry.tick.min(self.last_tick), ..entry });
            }
        }
    }
}
