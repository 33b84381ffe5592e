//! What is known about a desync.

use std::fmt;
use std::sync::Arc;

use tercio_core::{Difference, SeatId};

/// The most fields that a report lists.
const MAX_FIELDS: usize = 32;
/// The most characters in a field's path or in one of its values.
const MAX_CHARS: usize = 200;

/// Bounds a list that came from a game or another peer, and makes it safe to print.
pub(crate) fn bounded(fields: &[Difference]) -> Vec<Difference> {
    let plain = |char: char| if char.is_control() { '\u{fffd}' } else { char };
    let tidy = |text: &str| text.chars().take(MAX_CHARS).map(plain).collect::<String>();
    let bound = |it: &Difference| {
        Difference::new(&tidy(it.path()), &tidy(it.actual()), &tidy(it.expected()))
    };
    fields.iter().take(MAX_FIELDS).map(bound).collect()
}

/// Two snapshots of the same turn that differ.
#[derive(Clone, PartialEq, Eq)]
pub struct DesyncStates {
    pub(crate) turns: u64,
    pub(crate) actual: Arc<[u8]>,
    pub(crate) expected: Arc<[u8]>,
}

impl DesyncStates {
    /// How many turns had run. It may be a few more than when the states first parted.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The state of the peer that went wrong.
    pub fn actual(&self) -> &[u8] {
        &self.actual
    }

    /// The state that it should have had.
    pub fn expected(&self) -> &[u8] {
        &self.expected
    }
}

impl fmt::Debug for DesyncStates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "two states after {} turns", self.turns)
    }
}

/// Where, when and how a peer's state parted from the others'.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DesyncReport {
    pub(crate) turn: u64,
    pub(crate) player: Option<SeatId>,
    pub(crate) decided: bool,
    pub(crate) fields: Vec<Difference>,
    pub(crate) states: Option<DesyncStates>,
}

impl DesyncReport {
    /// The first turn after which the hashes differed.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// The player whose state differs, or `None` if it is this spectator's.
    pub fn player(&self) -> Option<SeatId> {
        self.player
    }

    /// Whether that player is known to be the wrong one. If not, it was compared with the player in
    /// the lowest seat, and the match stops.
    pub fn is_decided(&self) -> bool {
        self.decided
    }

    /// The first 32 fields that differ. There are none if the game cannot compare its states, or
    /// the player vanished first.
    pub fn fields(&self) -> &[Difference] {
        &self.fields
    }

    /// Both states, on the peer that compared them.
    pub fn states(&self) -> Option<&DesyncStates> {
        self.states.as_ref()
    }
}

impl fmt::Display for DesyncReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.player {
            Some(seat) if self.decided => write!(formatter, "player {seat} desynced")?,
            Some(seat) => write!(formatter, "player {seat} and the others parted")?,
            None => write!(formatter, "this spectator desynced")?,
        }
        write!(formatter, " at turn {}", self.turn)?;
        self.fields.iter().try_for_each(|field| write!(formatter, "\n  {field}"))
    }
}
