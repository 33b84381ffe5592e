//! What a match starts from, apart from the game's own setup.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cancellation::{Attached, Cancellation};

/// A seat's number, counted from 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct SeatId(pub u16);

impl SeatId {
    /// The seat's place in a list of seats.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for SeatId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Who sits in a seat when the match starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occupant {
    /// Nobody.
    Empty,
    /// A player with a peer of its own.
    Player,
    /// A computer player that another peer runs.
    Bot,
}

/// One place in a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    name: String,
    team: u16,
    occupant: Occupant,
    options: BTreeMap<String, String>,
}

impl Seat {
    /// A player's seat.
    pub fn new(name: impl Into<String>, team: u16) -> Self {
        Self { name: name.into(), team, occupant: Occupant::Player, options: BTreeMap::new() }
    }

    /// Sets the name.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Sets the team.
    #[must_use]
    pub fn with_team(mut self, team: u16) -> Self {
        self.team = team;
        self
    }

    /// Sets who sits here.
    #[must_use]
    pub fn with_occupant(mut self, occupant: Occupant) -> Self {
        self.occupant = occupant;
        self
    }

    /// Sets a choice that the game interprets, such as a faction.
    #[must_use]
    pub fn with_option(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.insert(key.into(), value.into());
        self
    }

    /// The name that the player chose. It is untrusted text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seats with the same team are allies.
    pub fn team(&self) -> u16 {
        self.team
    }

    /// Who sits here at the start.
    pub fn occupant(&self) -> Occupant {
        self.occupant
    }

    /// One of the seat's choices.
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }

    /// All of the seat's choices, in the order of their keys.
    pub fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.options.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

/// The seed, tick rate, recorded revision and seats of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    seed: u64,
    tick_rate: u16,
    revision: u32,
    seats: Vec<Seat>,
    #[serde(skip)]
    cancellation: Attached,
}

impl Start {
    /// A start with no seats yet, at revision 1. `tick_rate` counts ticks a second.
    pub fn new(seed: u64, tick_rate: u16) -> Self {
        Self { seed, tick_rate, revision: 1, seats: Vec::new(), cancellation: Attached::default() }
    }

    /// Replaces the seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the game revision that the match records.
    #[must_use]
    pub fn with_revision(mut self, revision: u32) -> Self {
        self.revision = revision;
        self
    }

    /// Replaces the seats.
    #[must_use]
    pub fn with_seats(mut self, seats: impl IntoIterator<Item = Seat>) -> Self {
        self.seats = seats.into_iter().collect();
        self
    }

    /// Replaces the seats with `count` players, each a team of its own.
    #[must_use]
    pub fn with_players(self, count: u16) -> Self {
        self.with_seats((0..count).map(|seat| Seat::new(format!("Player {seat}"), seat)))
    }

    /// Lets another thread stop the simulation that is built from this start. The flag is neither
    /// stored nor sent.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = Attached(Some(cancellation));
        self
    }

    /// The flag to poll while a large first state is built.
    pub fn cancellation(&self) -> &Cancellation {
        self.cancellation.0.as_ref().unwrap_or(Cancellation::NEVER)
    }

    /// The seed for the game's dice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Ticks in a second of game time.
    pub fn tick_rate(&self) -> u16 {
        self.tick_rate
    }

    /// The game revision under which the match was first played.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The seats; a [`SeatId`] is a place in this list.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }
}
