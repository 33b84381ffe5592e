//! What a match is, apart from its turns.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cancellation::Cancellation;
use crate::codec;
use crate::simulation::{Game, SetupError, Simulation};
use crate::start::Start;

/// Everything but the turns that is needed to simulate a match. It knows no game's types.
///
/// ```
/// use tercio_core::{Header, Start};
///
/// let header = Header::new("chess", Start::new(7, 20).with_players(2), Vec::new())
///     .with_turn_ms(200)
///     .with_limit_seconds(60);
/// assert_eq!((header.ticks_per_turn(), header.turn_limit()), (4, Some(300)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    game: String,
    start: Start,
    #[serde(with = "serde_bytes")]
    setup: Vec<u8>,
    ticks_per_turn: u16,
    tick_limit: Option<u64>,
}

impl Header {
    /// The longest name of a game, its variant included, that a host accepts.
    pub const MAX_GAME_BYTES: usize = 64;

    /// The most seats that a match may have.
    pub const MAX_SEATS: usize = 1024;

    /// A match with turns of about 100 ms and no time limit. The revision is that of `start`.
    pub fn new(game: impl Into<String>, start: Start, setup: Vec<u8>) -> Self {
        Self { game: game.into(), start, setup, ticks_per_turn: 1, tick_limit: None }
            .with_turn_ms(100)
    }

    /// As [`new`](Self::new), for the current revision of `S`.
    pub fn of<S: Simulation>(setup: &S::Setup, start: Start) -> Self {
        let start = start.with_revision(S::GAME.revision());
        Self::new(S::GAME.name(), start, codec::encode_named(setup))
    }

    /// Names the game `GAME/VARIANT`, where one simulation serves several games, as for an engine's
    /// scripts. A host then admits only peers whose options have the same variant.
    #[must_use]
    pub fn with_variant(mut self, variant: &str) -> Self {
        self.game = Self::name_of_variant(&self.game, variant);
        self
    }

    /// The name that [`with_variant`](Self::with_variant) gives a game.
    pub fn name_of_variant(game: &str, variant: &str) -> String {
        format!("{game}/{variant}")
    }

    /// Sets the length of a turn in ticks.
    #[must_use]
    pub fn with_ticks_per_turn(mut self, ticks: u16) -> Self {
        self.ticks_per_turn = ticks;
        self
    }

    /// Sets the length of a turn to the nearest whole number of ticks, and at least one.
    #[must_use]
    pub fn with_turn_ms(self, ms: u32) -> Self {
        let ticks = (u64::from(ms) * u64::from(self.start.tick_rate()) + 500) / 1000;
        self.with_ticks_per_turn(u16::try_from(ticks.max(1)).unwrap_or(u16::MAX))
    }

    /// Ends the match with the turn in which this many ticks have run.
    #[must_use]
    pub fn with_tick_limit(mut self, ticks: Option<u64>) -> Self {
        self.tick_limit = ticks;
        self
    }

    /// Ends the match after this much game time.
    #[must_use]
    pub fn with_limit_seconds(self, seconds: u64) -> Self {
        let ticks = seconds.saturating_mul(self.start.tick_rate().into());
        self.with_tick_limit(Some(ticks))
    }

    /// Replaces the seed, tick rate, revision and seats.
    #[must_use]
    pub fn with_start(mut self, start: Start) -> Self {
        self.start = start;
        self
    }

    /// Replaces the encoded setup.
    #[must_use]
    pub fn with_setup(mut self, setup: Vec<u8>) -> Self {
        self.setup = setup;
        self
    }

    /// Gives its start a [cancellation](Start::with_cancellation).
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.start = self.start.with_cancellation(cancellation);
        self
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The seed, tick rate, revision and seats.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The game's own setup, encoded.
    pub fn setup(&self) -> &[u8] {
        &self.setup
    }

    /// How many ticks make a turn.
    pub fn ticks_per_turn(&self) -> u16 {
        self.ticks_per_turn
    }

    /// The limit in ticks, if there is one.
    pub fn tick_limit(&self) -> Option<u64> {
        self.tick_limit
    }

    /// The most turns that the match can have, if it has a limit.
    pub fn turn_limit(&self) -> Option<u64> {
        self.tick_limit.map(|ticks| ticks.div_ceil(self.ticks_per_turn.max(1).into()).max(1))
    }

    /// The game time that this many turns take.
    pub fn game_time(&self, turns: u64) -> Duration {
        let ticks = turns.saturating_mul(self.ticks_per_turn.into());
        let rate = u64::from(self.start.tick_rate().max(1));
        Duration::from_secs(ticks / rate)
            + Duration::from_nanos(ticks % rate * 1_000_000_000 / rate)
    }

    /// Checks a header that came from a file or a peer.
    ///
    /// # Errors
    /// When no game could play it.
    pub fn validate(&self) -> Result<(), SetupError> {
        let (rate, seats) = (self.start.tick_rate(), self.start.seats().len());
        let fault = if !(1..=1000).contains(&rate) {
            format!("the tick rate is {rate}; it must be 1 to 1000")
        } else if !(1..=1000).contains(&self.ticks_per_turn) {
            format!("a turn has {} ticks; it must have 1 to 1000", self.ticks_per_turn)
        } else if !(1..=Self::MAX_SEATS).contains(&seats) {
            format!("the match has {seats} seats; it must have 1 to {}", Self::MAX_SEATS)
        } else {
            return Ok(());
        };
        Err(SetupError::new(fault))
    }

    /// Checks that `game` is this match's game, at a revision that it plays.
    ///
    /// # Errors
    /// An [unsupported](SetupError::is_unsupported) error that names the difference.
    pub fn check_game(&self, game: Game) -> Result<(), SetupError> {
        let revision = self.start.revision();
        if game.plays(&self.game, revision) {
            return Ok(());
        }
        Err(SetupError::unsupported(if game.is_named(&self.game) {
            let (oldest, newest) = (game.oldest_revision(), game.revision());
            format!(
                "the match needs revision {revision} of {:?}; this build plays {oldest} to {newest}",
                self.game
            )
        } else {
            format!("the match is of the game {:?}, not {:?}", self.game, game.name())
        }))
    }
}
