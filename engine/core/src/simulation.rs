//! What a game implements.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::hash::StateHash;
use crate::outcome::Outcome;
use crate::start::{SeatId, Start};
use crate::tick::Tick;

/// A deterministic game: the same setup and the same turns give the same state on every machine.
///
/// The value is the whole state. Everything that serde writes is hashed; mark a cache with
/// `#[serde(skip)]` and rebuild it in [`restore`](Self::restore). Keep floats, hash maps, `usize`,
/// clocks and globals out of anything that decides state.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use tercio_core::{Game, SetupError, Simulation, Start, Tick};
///
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Tally(Vec<u64>);
///
/// impl Simulation for Tally {
///     const GAME: Game = Game::new("tally", 1);
///     type Setup = ();
///     type Command = u8;
///     type Input = ();
///     type Event = ();
///
///     fn new(_: &(), start: &Start) -> Result<Self, SetupError> {
///         Ok(Tally(vec![0; start.seats().len()]))
///     }
///
///     fn step(&mut self, tick: &mut Tick<'_, Self>) {
///         for issued in tick.commands() {
///             self.0[issued.seat().index()] += u64::from(*issued.command());
///         }
///     }
/// }
///
/// assert_eq!(Tally::new(&(), &Start::new(7, 20).with_players(2))?.0, [0, 0]);
/// # Ok::<(), SetupError>(())
/// ```
pub trait Simulation: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// The game's name and revision.
    const GAME: Game;

    /// What every peer shares before the first tick, such as the map and rules. A replay stores it
    /// with its field names, so it can gain fields that have a serde default.
    type Setup: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// A one-off action of any length. It runs exactly once and is never guessed. Add variants at
    /// the end only, because a command is encoded by position. That also rules out
    /// `#[serde(tag)]`, `untagged`, `flatten` and `skip_serializing_if`; its sender gets an error.
    type Command: Clone + Serialize + DeserializeOwned + Send + 'static;

    /// A held control, such as a stick. It stays as it is until its player changes it.
    type Input: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + 'static;

    /// Something to play or draw. The simulation never reads it back. An event is identified by its
    /// tick and its value, so a tick that runs again under rollback does not repeat it.
    type Event: Clone + PartialEq + Send + 'static;

    /// Builds the state before the first tick.
    ///
    /// # Errors
    /// When the setup is invalid, does not suit the seats, or needs something that this build lacks.
    fn new(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError>;

    /// Advances one tick. It cannot fail: an illegal command does nothing, everywhere alike.
    fn step(&mut self, tick: &mut Tick<'_, Self>);

    /// Under rollback, guesses what a seat holds in the next tick, when that has not arrived.
    /// `previous` is what it held in the last, known or guessed; by default that is repeated.
    ///
    /// A guess never reaches a confirmed state unless it was right. A better one saves rollbacks.
    fn guess_input(&self, seat: SeatId, previous: &Self::Input) -> Self::Input {
        let _ = seat;
        previous.clone()
    }

    /// How the match stands. By default it is undecided and has no statistics.
    fn outcome(&self) -> Outcome {
        Outcome::default()
    }

    /// Whether the game itself has ended the match. This is asked after every turn, so override it
    /// if [`outcome`](Self::outcome) is costly.
    fn is_over(&self) -> bool {
        self.outcome().end().is_some()
    }

    /// Hashes the whole state; by default, its encoding. It may update caches and nothing else.
    ///
    /// Override it with a [`StateHasher`](crate::StateHasher) to hash faster, or to add state
    /// without changing the hashes of old replays.
    fn state_hash(&mut self) -> StateHash {
        StateHash::of_value(self)
    }

    /// Checks a state that was just decoded, and rebuilds its caches.
    ///
    /// # Errors
    /// When the state could not have come from this setup. Snapshots arrive from peers and files,
    /// so refuse whatever would make [`step`](Self::step) panic.
    fn restore(&mut self, setup: &Self::Setup) -> Result<(), SetupError> {
        let _ = setup;
        Ok(())
    }
}

/// Names a game and the revisions of it that a build can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    name: &'static str,
    revision: u32,
    oldest_revision: u32,
}

impl Game {
    /// A game that plays replays of this revision only.
    pub const fn new(name: &'static str, revision: u32) -> Self {
        Self { name, revision, oldest_revision: revision }
    }

    /// Declares that replays from `oldest_revision` onward still play.
    #[must_use]
    pub const fn playing_since(mut self, oldest_revision: u32) -> Self {
        self.oldest_revision = oldest_revision;
        self
    }

    /// The name, which never changes.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The revision that new matches record.
    pub const fn revision(&self) -> u32 {
        self.revision
    }

    /// The oldest revision whose replays still play.
    pub const fn oldest_revision(&self) -> u32 {
        self.oldest_revision
    }

    /// Whether a header's game is this one, or a [variant](crate::Header::with_variant) of it.
    pub fn is_named(&self, name: &str) -> bool {
        name.strip_prefix(self.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether this build plays a match recorded under that name and revision.
    pub fn plays(&self, name: &str, revision: u32) -> bool {
        self.is_named(name) && (self.oldest_revision..=self.revision).contains(&revision)
    }
}

/// Why a game refuses a setup or a decoded state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SetupError {
    message: String,
    unsupported: bool,
}

impl SetupError {
    /// The data is wrong.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), unsupported: false }
    }

    /// The data may be sound, but needs a behaviour switch or a mod that this build lacks.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self { message: message.into(), unsupported: true }
    }

    /// Whether another build might accept the data.
    pub fn is_unsupported(&self) -> bool {
        self.unsupported
    }
}
