//! How a match is run, and what its host allows.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tercio_core::{Header, Occupant, SeatId};

use crate::driver::Identity;
use crate::lobby::{self, Lobby};
use crate::time::{Micros, SECOND};

/// Who seals a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topology {
    /// The host does, and broadcasts it.
    #[default]
    Relay,
    /// Each player does, once every player's batch has reached it.
    Mesh,
}

/// What a relay does about a late player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Late {
    /// It seals on time, and the late commands join the next turn.
    #[default]
    Merge,
    /// It waits, as classic lockstep does.
    Wait,
}

/// What a player's client shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SyncMode {
    /// Confirmed turns.
    #[default]
    Lockstep,
    /// Predicted ticks, which it corrects when the confirmed turns differ. The host makes each
    /// turn one tick long.
    Rollback,
    /// A referee's updates of the state.
    State,
}

/// The rules of the protocol for one match. They are the same on every peer. Start from
/// [`Settings::default`] and change fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Who seals a turn.
    pub topology: Topology,
    /// What a relay does about a late player. A mesh always waits.
    pub late: Late,
    /// What a player's client shows.
    pub sync: SyncMode,
    /// How many ticks rollback may run on a guess before it waits. Default 12. With 0, nothing is
    /// guessed, and every turn waits for every player.
    pub window_ticks: u32,
    /// Thousandths of a game second per real second, at the start. Default 1,000.
    pub speed_permille: u32,
    /// A fixed input delay in ticks. By default it adapts to the links, and is 2 under rollback.
    pub delay_ticks: Option<u32>,
    /// Commands older than this much game time are dropped. By default none is.
    pub max_age_ms: Option<u32>,
    /// Peers hash their state once in this many turns, and after the last. Default 1.
    pub hash_interval: u32,
    /// Whether the game can save and load its state. Default true. Without that, a peer that
    /// rejoins or is repaired runs the match again from turn 0.
    pub snapshots: bool,
    /// Whether the hosting player's hashes decide every dispute. Default false.
    pub host_referees: bool,
    /// Whether play starts by itself once all seats are taken and ready. Default true.
    pub auto_start: bool,
    /// How much game time spectators stay behind. Default 0.
    pub broadcast_delay_ms: u32,
    /// How often each player may pause. Default 3.
    pub pauses: u32,
    /// How long a pause may last. Default two minutes.
    pub max_pause_ms: u32,
    /// How long the players have to load the match. Default one minute.
    pub load_timeout_ms: u32,
    /// How long a player may be silent, or hold up the others, before play goes on without it.
    /// Default 10 s.
    pub away_timeout_ms: u32,
    /// How long until the game is told that such a player has left. Default 30 s.
    pub drop_timeout_ms: u32,
    /// How long a hosting player may be silent before the others choose another. Default 3 s.
    pub host_timeout_ms: u32,
    /// How long a minority waits for the rest before it plays on, unconfirmed. Default 35 s.
    pub alone_timeout_ms: u32,
    /// How long a peer tries to reach its host again, and a relay that hears nobody waits for its
    /// players. Default two minutes.
    pub give_up_ms: u32,
    /// How often one player may desync before the match stops. Default 3.
    pub max_repairs: u32,
    /// The longest command. Default 256 KiB; at most 1 MiB.
    pub max_command_bytes: u32,
    /// Commands and inputs that a player may give in a game second; more wait. Default 320.
    pub commands_per_second: u32,
    /// The same for their bytes. Default 64 KiB.
    pub command_bytes_per_second: u32,
    /// Under state sync, the fewest updates in a game second that a client may ask for. Default 2.
    pub min_update_rate: u32,
    /// The most that it may ask for. It never gets more than one a turn. Default 60.
    pub max_update_rate: u32,
    /// The fewest datagrams in a game second in which a thin client sends its inputs. Default 5.
    pub min_send_rate: u32,
    /// The most. Default 60.
    pub max_send_rate: u32,
    /// The fewest bytes in a game second that a thin client may ask for. Default 1,000.
    pub min_byte_rate: u32,
    /// The most. Default 128,000.
    pub max_byte_rate: u32,
    /// Under state sync, the longest rewind that a command may claim. With 0, commands are judged
    /// in the present. Default and most: 1,000.
    pub max_rewind_ms: u32,
    /// Under state sync, whether spectators see through fog. Default false, since a player can
    /// spectate too.
    pub spectators_see_all: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            topology: Topology::Relay,
            late: Late::Merge,
            sync: SyncMode::Lockstep,
            window_ticks: 12,
            speed_permille: 1_000,
            delay_ticks: None,
            max_age_ms: None,
            hash_interval: 1,
            snapshots: true,
            host_referees: false,
            auto_start: true,
            broadcast_delay_ms: 0,
            pauses: 3,
            max_pause_ms: 120_000,
            load_timeout_ms: 60_000,
            away_timeout_ms: 10_000,
            drop_timeout_ms: 30_000,
            host_timeout_ms: 3_000,
            alone_timeout_ms: 35_000,
            give_up_ms: 120_000,
            max_repairs: 3,
            max_command_bytes: 256 << 10,
            commands_per_second: 320,
            command_bytes_per_second: 64 << 10,
            min_update_rate: 2,
            max_update_rate: 60,
            min_send_rate: 5,
            max_send_rate: 60,
            min_byte_rate: 1_000,
            max_byte_rate: 128_000,
            max_rewind_ms: 1_000,
            spectators_see_all: false,
        }
    }
}

impl Settings {
    /// The speeds at which a match can run, in thousandths.
    pub const SPEEDS: RangeInclusive<u32> = 10..=1_000_000;
    /// The longest input delay, in ticks.
    pub const MAX_DELAY_TICKS: u32 = 240;
    /// The input delay under rollback, unless another is set.
    pub const ROLLBACK_DELAY_TICKS: u32 = 2;
    /// The widest rollback window, in ticks.
    pub const MAX_WINDOW_TICKS: u32 = 120;

    pub(crate) fn is_mesh(&self) -> bool {
        self.topology == Topology::Mesh
    }

    /// Whether only a referee simulates.
    pub(crate) fn is_thin(&self) -> bool {
        self.sync == SyncMode::State
    }

    fn validate_thin(&self) -> Result<(), ConfigError> {
        let conflicts = [
            (self.is_mesh(), "a mesh has no referee; use a relay"),
            (self.late == Late::Wait, "a referee waits for nobody; let late commands merge"),
            (self.delay_ticks.is_some(), "a thin client plans its own inputs; set no input delay"),
            (self.broadcast_delay_ms > 0, "spectators get live updates; set no broadcast delay"),
        ];
        match conflicts.into_iter().find(|(holds, _)| *holds && self.is_thin()) {
            Some((_, why)) => Err(ConfigError(format!("under state sync, {why}"))),
            None => Ok(()),
        }
    }

    /// Whether the players close a batch for each turn, which the turn waits for.
    pub(crate) fn waits(&self) -> bool {
        self.is_mesh() || self.late == Late::Wait || self.rolls_back()
    }

    pub(crate) fn rolls_back(&self) -> bool {
        self.sync == SyncMode::Rollback
    }

    /// Whether players run ticks that are not sealed.
    pub(crate) fn predicts(&self) -> bool {
        self.rolls_back() && self.window_ticks > 0
    }

    /// Whether a turn waits for a batch only until the window runs out.
    pub(crate) fn has_deadlines(&self) -> bool {
        self.predicts() && !self.is_mesh() && self.late == Late::Merge
    }

    /// The input delay, unless it adapts.
    pub(crate) fn fixed_delay(&self) -> Option<u32> {
        self.delay_ticks.or(self.rolls_back().then_some(Self::ROLLBACK_DELAY_TICKS))
    }

    /// What no tick waits for is sent, and done, once in this many turns.
    pub(crate) fn stride(&self) -> u64 {
        if self.rolls_back() { (self.window_ticks / 3).clamp(1, 4).into() } else { 1 }
    }

    fn validate(&self) -> Result<(), ConfigError> {
        const HOUR_MS: u32 = 3_600_000;
        let ranges = [
            ("speed_permille", self.speed_permille, Self::SPEEDS),
            ("delay_ticks", self.delay_ticks.unwrap_or(0), 0..=Self::MAX_DELAY_TICKS),
            ("window_ticks", self.window_ticks, 0..=Self::MAX_WINDOW_TICKS),
            ("max_age_ms", self.max_age_ms.unwrap_or(1), 1..=HOUR_MS),
            ("hash_interval", self.hash_interval, 1..=100),
            ("broadcast_delay_ms", self.broadcast_delay_ms, 0..=HOUR_MS),
            ("pauses", self.pauses, 0..=1_000),
            ("max_pause_ms", self.max_pause_ms, 1..=HOUR_MS),
            ("load_timeout_ms", self.load_timeout_ms, 1_000..=HOUR_MS),
            ("away_timeout_ms", self.away_timeout_ms, 1_000..=HOUR_MS),
            ("drop_timeout_ms", self.drop_timeout_ms, 1_000..=HOUR_MS),
            ("host_timeout_ms", self.host_timeout_ms, 1_000..=HOUR_MS),
            ("alone_timeout_ms", self.alone_timeout_ms, 1_000..=HOUR_MS),
            ("give_up_ms", self.give_up_ms, 1_000..=HOUR_MS),
            ("max_repairs", self.max_repairs, 0..=100),
            ("max_command_bytes", self.max_command_bytes, 1..=1 << 20),
            ("commands_per_second", self.commands_per_second, 1..=100_000),
            ("command_bytes_per_second", self.command_bytes_per_second, 1..=16 << 20),
            ("max_update_rate", self.max_update_rate, 1..=1_000),
            ("min_update_rate", self.min_update_rate, 1..=self.max_update_rate),
            ("max_send_rate", self.max_send_rate, 4..=1_000),
            ("min_send_rate", self.min_send_rate, 4..=self.max_send_rate),
            ("max_byte_rate", self.max_byte_rate, 500..=160_000),
            ("min_byte_rate", self.min_byte_rate, 500..=self.max_byte_rate),
            ("max_rewind_ms", self.max_rewind_ms, 0..=1_000),
        ];
        match ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => Err(ConfigError(format!(
                "{name} is {value}; it must be {} to {}",
                range.start(),
                range.end()
            ))),
            None => self.validate_thin(),
        }
    }
}

/// What a host allows, whatever a match's creator asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Seats in a match. Default 64.
    pub seats: u32,
    /// Spectators of a match. Default 256.
    pub spectators: u32,
    /// The encoded map and rules. Default and most: 32 MiB.
    pub setup_bytes: u32,
    /// A snapshot. Default 64 MiB. With larger states, peers rejoin from turn 0.
    pub snapshot_bytes: u32,
    /// The turn log, which a host keeps in memory. A match ends when it is full. Default 256 MiB.
    pub log_bytes: u32,
    /// Caps [`Settings::max_command_bytes`]. Default 1 MiB.
    pub command_bytes: u32,
    /// Caps [`Settings::commands_per_second`]. Default 10,000.
    pub commands_per_second: u32,
    /// Caps [`Settings::command_bytes_per_second`]. Default 1 MiB.
    pub command_bytes_per_second: u32,
    /// Turns in a real second, which caps the speed. Default 2,000.
    pub turns_per_second: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            seats: 64,
            spectators: 256,
            setup_bytes: Self::MAX_SETUP_BYTES,
            snapshot_bytes: 64 << 20,
            log_bytes: 256 << 20,
            command_bytes: 1 << 20,
            commands_per_second: 10_000,
            command_bytes_per_second: 1 << 20,
            turns_per_second: 2_000,
        }
    }
}

impl Limits {
    const MAX_SETUP_BYTES: u32 = 32 << 20;

    pub(crate) fn setup_limit(&self) -> usize {
        self.setup_bytes.min(Self::MAX_SETUP_BYTES) as usize
    }
}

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
}

impl MatchConfig {
    /// A match with these settings.
    pub fn new(header: Header, settings: Settings) -> Self {
        Self { header, settings }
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
            ("the size of the setup in bytes", self.header.setup().len(), limits.setup_limit()),
            ("the length of the game's name", self.header.game().len(), lobby::MAX_NAME_BYTES),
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

    pub(crate) fn with_seed(&self, seed: u64) -> Self {
        let start = self.header.start().clone().with_seed(seed);
        Self { header: self.header.clone().with_start(start), settings: self.settings.clone() }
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

    /// One turn's share of an amount per game second, and at least 1.
    pub(crate) fn per_turn(&self, per_second: u32) -> u64 {
        let rate = u64::from(self.header.start().tick_rate());
        (u64::from(per_second) * self.ticks_per_turn()).div_ceil(rate)
    }
}

/// A match whose lobby has closed. With its turns, it is all that a host needs to be restored. It
/// holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    pub(crate) id: MatchId,
    pub(crate) config: MatchConfig,
    pub(crate) identities: Vec<Option<Identity>>,
    pub(crate) owner: Option<SeatId>,
}

/// Tells one match from all others.
pub(crate) type MatchId = [u8; 16];

impl Charter {
    /// The charter of a lobby that has just closed. A resumed match keeps the seats that it had.
    pub(crate) fn new(id: MatchId, mut config: MatchConfig, lobby: &Lobby) -> Self {
        if !lobby.resumed {
            let seats = lobby.seats.iter().map(|seat| seat.seat.clone());
            let start = config.header.start().clone().with_seats(seats);
            config.header = config.header.with_start(start);
        }
        let identities = lobby.seats.iter().map(|seat| seat.identity).collect();
        Self { id, config, identities, owner: lobby.owner }
    }

    /// A number that no other match has.
    pub fn id(&self) -> [u8; 16] {
        self.id
    }

    /// The game, setup and final seats.
    pub fn header(&self) -> &Header {
        &self.config.header
    }

    /// The rules of the protocol.
    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// Who owns each seat; nobody owns a bot's or an empty one.
    pub fn identities(&self) -> &[Option<Identity>] {
        &self.identities
    }

    pub(crate) fn seat_of(&self, identity: Identity) -> Option<SeatId> {
        let index = self.identities.iter().position(|owner| *owner == Some(identity))?;
        Some(SeatId(index as u16))
    }
}
