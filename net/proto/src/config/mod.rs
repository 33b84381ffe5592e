//! How a match is run, and what its host allows.

mod charter;
mod limits;
mod settings;

use serde::{Deserialize, Serialize};
use tercio_core::{Envelope, Header, Occupant};

pub use self::charter::Charter;
pub use self::charter::MatchId;
pub use self::limits::Limits;
pub(crate) use self::settings::SealingRule;
pub use self::settings::{Late, Settings, SyncMode, Topology};
use crate::identity::PeerId;
use crate::lobby;
use crate::time::{Micros, SECOND};

/// Why a match cannot be hosted as it was described.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub(crate) String);

/// A match to be hosted. The seats of its header are the lobby's: a player's seat is open until
/// somebody takes it, and an empty one is closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchConfig {
    pub(crate) header: Header,
    pub(crate) settings: Settings,
    /// By seat, who played in the saved game that it goes on from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) former_players: Vec<Option<PeerId>>,
}

impl MatchConfig {
    /// A match with these settings.
    pub fn new(header: Header, settings: Settings) -> Self {
        Self { header, settings, former_players: Vec::new() }
    }

    /// Says, by seat, who played in the saved game that it goes on from, so that each gets its seat
    /// back.
    #[must_use]
    pub fn with_former_players(mut self, players: Vec<Option<PeerId>>) -> Self {
        self.former_players = players;
        self
    }

    /// The same match with another seed.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        let start = self.header.start().clone().with_seed(seed);
        self.header = self.header.with_start(start);
        self
    }

    /// The game, setup and seats.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The rules of the protocol.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Checks a description that came from a stranger.
    ///
    /// # Errors
    /// Names the first value that is out of range or over a limit.
    pub fn validate(&self, limits: &Limits) -> Result<(), ConfigError> {
        self.validate_ranges()?;
        let seats = self.header.start().seats();
        let sizes = [
            ("the number of seats", seats.len(), limits.seats as usize),
            ("the number of former players", self.former_players.len(), seats.len()),
            ("the size of the setup in bytes", self.header.setup().len(), limits.setup_limit()),
            ("the length of the game's name", self.header.game().len(), Header::MAX_GAME_BYTES),
        ];
        if let Some((what, size, limit)) = sizes.into_iter().find(|(_, size, limit)| size > limit) {
            return Err(ConfigError(format!("{what} is {size}; the limit is {limit}")));
        }
        if !seats.iter().any(|seat| seat.occupant() == Occupant::Player) {
            return Err(ConfigError("the match has no seat for a player".into()));
        }
        seats.iter().try_for_each(lobby::check_seat).map_err(ConfigError)?;
        self.check_speed(self.settings.speed_permille, limits).map_err(ConfigError)
    }

    pub(crate) fn validate_ranges(&self) -> Result<(), ConfigError> {
        self.header.validate().map_err(|error| ConfigError(error.to_string()))?;
        self.settings.validate()
    }

    pub(crate) fn check_speed(&self, permille: u32, limits: &Limits) -> Result<(), String> {
        let rate = SECOND / self.turn_period(permille);
        if !Settings::SPEEDS.contains(&permille) {
            Err("the speed must be 0.01 to 1000".into())
        } else if rate > i64::from(limits.turns_per_second) {
            let limit = limits.turns_per_second;
            Err(format!("that speed needs {rate} turns a second; the limit is {limit}"))
        } else {
            Ok(())
        }
    }

    /// Rollback needs turns of one tick. Returns whether the turns had to be shortened for it.
    pub(crate) fn fit_turns_to_sync(&mut self) -> bool {
        let is_too_long = self.settings.rolls_back() && self.header.ticks_per_turn() > 1;
        if is_too_long {
            self.header = self.header.clone().with_ticks_per_turn(1);
        }
        is_too_long
    }

    pub(crate) fn cap_rates(&mut self, limits: &Limits) {
        let settings = &mut self.settings;
        for (value, limit) in [
            (&mut settings.max_command_bytes, limits.command_bytes),
            (&mut settings.commands_per_second, limits.commands_per_second),
            (&mut settings.command_bytes_per_second, limits.command_bytes_per_second),
        ] {
            *value = limit.clamp(1, *value);
        }
    }

    pub(crate) fn ticks_per_turn(&self) -> u64 {
        self.header.ticks_per_turn().into()
    }

    /// The real time that a tick takes at a speed.
    pub(crate) fn tick_period(&self, speed_permille: u32) -> Micros {
        let ticks_in_1000_s =
            i64::from(self.header.start().tick_rate()) * i64::from(speed_permille);
        (1_000 * SECOND / ticks_in_1000_s.max(1)).max(1)
    }

    /// The real time that a turn takes at a speed.
    pub(crate) fn turn_period(&self, speed_permille: u32) -> Micros {
        self.tick_period(speed_permille) * Micros::from(self.header.ticks_per_turn())
    }

    /// How many whole turns cover this much game time.
    pub(crate) fn turns_in_ms(&self, ms: u32) -> u64 {
        let ticks = u64::from(ms) * u64::from(self.header.start().tick_rate());
        ticks.div_ceil(1_000 * self.ticks_per_turn())
    }

    /// The age, in sixteenths of a tick, above which a command is dropped.
    pub(crate) fn max_age(&self) -> u64 {
        let per_second =
            u64::from(self.header.start().tick_rate()) * u64::from(Envelope::AGE_PER_TICK);
        self.settings.max_age_ms.map_or(u64::MAX, |ms| u64::from(ms) * per_second / 1_000)
    }

    /// One turn's share of an amount per game second, and at least 1.
    pub(crate) fn per_turn(&self, per_second: u32) -> u64 {
        let rate = u64::from(self.header.start().tick_rate());
        (u64::from(per_second) * self.ticks_per_turn()).div_ceil(rate)
    }
}
