//! The rules of the protocol for one match.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::ConfigError;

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

/// When a turn is sealed, which follows from the topology, the sync mode and [`Late`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SealingRule {
    /// The host seals on time, with whatever has arrived.
    OnTime,
    /// The host waits for every player's batch.
    AllBatches,
    /// The host waits for a batch only until the other players' rollback windows run out.
    Deadline,
    /// Each player, and the host, seals once it has every batch.
    Mesh,
}

// A relay stores these with each match, so a new field needs a default that suits old matches.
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
    /// How many ticks rollback may run on a guess before it waits, up to 120. Default 12. With 0,
    /// nothing is guessed, and every turn waits for every player.
    pub window_ticks: u32,
    /// Thousandths of a game second per real second, at the start: 10 to 1,000,000.
    /// Default 1,000.
    pub speed_permille: u32,
    /// A fixed input delay in ticks, up to 240. By default it adapts to the links, and is 2 under
    /// rollback.
    pub delay_ticks: Option<u32>,
    /// Where late commands merge under lockstep, holds back each player's commands until they take
    /// as long as the slowest player's, but no longer than this. With the default, 0, none is held.
    /// The other modes with an input delay are level already. At most 1,000.
    pub level_latency_ms: u32,
    /// How long a lobby that could start waits first. A player who is no longer ready stops the
    /// countdown. Default 0, and at most 60,000.
    pub countdown_ms: u32,
    /// Whether a new player may take a bot's seat after the start. Default false.
    pub late_join: bool,
    /// Commands older than this much game time are dropped. By default none is.
    pub max_age_ms: Option<u32>,
    /// Peers hash their state once in this many turns, and after the last. Default 1.
    pub hash_interval: u32,
    /// Whether the game can save and load its state. Default true. Without that, a peer that
    /// rejoins or is repaired runs the match again from turn 0.
    pub snapshots: bool,
    /// Whether the hosting player's hashes decide every dispute, once another player or its own
    /// second run bears them out. Default false.
    pub host_referees: bool,
    /// Whether play starts by itself once all seats are taken and ready. Default true.
    pub auto_start: bool,
    /// How much game time every spectator stays behind. Default 0.
    pub broadcast_delay_ms: u32,
    /// In a match without a broadcast delay, how much game time a spectator stays behind who was
    /// not in the lobby and has no ticket. Default three minutes.
    pub late_spectator_delay_ms: u32,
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
    /// How long players without a majority wait for the rest before they abandon the match.
    /// Default 35 s.
    pub alone_timeout_ms: u32,
    /// Whether such players play on instead, with an unconfirmed result. Default false.
    pub play_on_alone: bool,
    /// How long a peer tries to reach its host again, and a relay that hears nobody waits for its
    /// players. Default two minutes.
    pub give_up_ms: u32,
    /// How often one player may desync before it is dropped. Default 3.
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
            level_latency_ms: 0,
            countdown_ms: 0,
            late_join: false,
            max_age_ms: None,
            hash_interval: 1,
            snapshots: true,
            host_referees: false,
            auto_start: true,
            broadcast_delay_ms: 0,
            late_spectator_delay_ms: 180_000,
            pauses: 3,
            max_pause_ms: 120_000,
            load_timeout_ms: 60_000,
            away_timeout_ms: 10_000,
            drop_timeout_ms: 30_000,
            host_timeout_ms: 3_000,
            alone_timeout_ms: 35_000,
            play_on_alone: false,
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
    #[doc(hidden)]
    pub const SPEEDS: RangeInclusive<u32> = 10..=1_000_000;
    /// The longest input delay, in ticks.
    #[doc(hidden)]
    pub const MAX_DELAY_TICKS: u32 = 240;
    /// The input delay under rollback, unless another is set.
    const ROLLBACK_DELAY_TICKS: u32 = 2;
    /// The widest rollback window, in ticks.
    #[doc(hidden)]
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
            (
                self.level_latency_ms > 0,
                "a referee makes up for latency by rewinding; do not level it",
            ),
            (self.broadcast_delay_ms > 0, "spectators get live updates; set no broadcast delay"),
        ];
        match conflicts.into_iter().find(|(holds, _)| *holds && self.is_thin()) {
            Some((_, why)) => Err(ConfigError(format!("under state sync, {why}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn sealing_rule(&self) -> SealingRule {
        match (self.topology, self.late, self.sync) {
            (Topology::Mesh, ..) => SealingRule::Mesh,
            (_, Late::Merge, SyncMode::Rollback) if self.predicts() => SealingRule::Deadline,
            (_, Late::Wait, _) | (.., SyncMode::Rollback) => SealingRule::AllBatches,
            _ => SealingRule::OnTime,
        }
    }

    /// Whether the players close a batch for each turn, which the turn waits for.
    pub(crate) fn waits(&self) -> bool {
        self.sealing_rule() != SealingRule::OnTime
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
        self.sealing_rule() == SealingRule::Deadline
    }

    /// How much game time a spectator stays behind. A referee's updates hide what must be hidden.
    pub(crate) fn spectator_delay_ms(&self, is_late: bool) -> u32 {
        match self.broadcast_delay_ms {
            0 if is_late && !self.is_thin() => self.late_spectator_delay_ms,
            delay => delay,
        }
    }

    /// The input delay, unless it adapts.
    pub(crate) fn fixed_delay(&self) -> Option<u32> {
        self.delay_ticks.or(self.rolls_back().then_some(Self::ROLLBACK_DELAY_TICKS))
    }

    /// Whether the input delay adapts to level the latencies of players whom no turn waits for.
    pub(crate) fn levels(&self) -> bool {
        self.level_latency_ms > 0 && !self.waits() && self.delay_ticks.is_none()
    }

    /// Where no turn waits, how many ticks old a command must be to be sealed, if there is a rule.
    pub(crate) fn hold_ticks(&self, agreed_delay: u32) -> Option<u32> {
        self.delay_ticks.filter(|_| !self.waits()).or(self.levels().then_some(agreed_delay))
    }

    /// What no tick waits for is sent, and done, once in this many turns.
    pub(crate) fn stride(&self) -> u64 {
        if self.rolls_back() { (self.window_ticks / 3).clamp(1, 4).into() } else { 1 }
    }

    pub(super) fn validate(&self) -> Result<(), ConfigError> {
        const HOUR_MS: u32 = 3_600_000;
        let ranges = [
            ("speed_permille", self.speed_permille, Self::SPEEDS),
            ("delay_ticks", self.delay_ticks.unwrap_or(0), 0..=Self::MAX_DELAY_TICKS),
            ("level_latency_ms", self.level_latency_ms, 0..=1_000),
            ("countdown_ms", self.countdown_ms, 0..=60_000),
            ("window_ticks", self.window_ticks, 0..=Self::MAX_WINDOW_TICKS),
            ("max_age_ms", self.max_age_ms.unwrap_or(1), 1..=HOUR_MS),
            ("hash_interval", self.hash_interval, 1..=100),
            ("broadcast_delay_ms", self.broadcast_delay_ms, 0..=HOUR_MS),
            ("late_spectator_delay_ms", self.late_spectator_delay_ms, 0..=HOUR_MS),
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
