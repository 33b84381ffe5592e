//! What is known about a desync.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::{Diff, SeatId};

/// The most fields that a report lists.
const MAX_FIELDS: usize = 32;
/// The most characters in a field's path or in one of its values.
const MAX_CHARS: usize = 200;

/// One field in which two states differ. It prints as `units[17].health: 40, expected 41`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    path: String,
    actual: String,
    expected: String,
}

impl Field {
    /// The field at `path` is `actual` on the peer that went wrong.
    pub fn new(path: &str, actual: &str, expected: &str) -> Self {
        let tidy = |text: &str| {
            let plain = |char: char| if char.is_control() { '\u{fffd}' } else { char };
            text.chars().take(MAX_CHARS).map(plain).collect()
        };
        Self { path: tidy(path), actual: tidy(actual), expected: tidy(expected) }
    }

    /// The fields of a diff.
    pub fn list(diff: &Diff) -> Vec<Self> {
        let differences = diff.differences().iter();
        differences.map(|field| Self::new(field.path(), field.actual(), field.expected())).collect()
    }

    /// Bounds a list that came from elsewhere.
    pub(crate) fn bounded(fields: &[Self]) -> Vec<Self> {
        let fields = fields.iter().take(MAX_FIELDS);
        fields.map(|field| Self::new(&field.path, &field.actual, &field.expected)).collect()
    }

    /// Where the field is in the state.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its value on the peer that went wrong.
    pub fn actual(&self) -> &str {
        &self.actual
    }

    /// Its value on the others.
    pub fn expected(&self) -> &str {
        &self.expected
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}, expected {}", self.path, self.actual, self.expected)
    }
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
    pub(crate) fields: Vec<Field>,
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
    pub fn fields(&self) -> &[Field] {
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
