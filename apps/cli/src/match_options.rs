//! The flags that describe a match.

use std::hash::{BuildHasher, RandomState};

use clap::{ValueEnum, value_parser};
use tercio::net::{Late, MatchConfig, Settings, SyncMode, Topology};
use tercio::{Header, Occupant, Seat, Start};

use crate::assignment::Assignment;
use crate::failure::{Failure, Result};
use crate::game::{ContentFlags, GameName, Playable};

const USUAL_TURN_MS: u32 = 100;
const ACTION_TICK_RATE: u16 = 30;
const MAX_SECONDS: f64 = 1e7;

#[derive(clap::Args)]
#[command(next_help_heading = "Match options")]
pub struct MatchOptions {
    /// The game [default: rts, or that of the match that is joined or resumed]
    #[arg(long, value_enum, ignore_case = true)]
    pub game: Option<GameName>,

    #[command(flatten)]
    content: ContentFlags,

    /// Seats in the match
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u16).range(1..=16))]
    pub players: u16,

    /// Deal the seats into this many teams, in turn [default: each on its own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=16))]
    teams: Option<u16>,

    /// Give the last N seats to bots that the first player runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bot_seats: u16,

    /// The seed of the dice and of a generated map [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// A limit in game time; the match may be won sooner
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,

    /// The length of a turn: whole ticks, of 50 ms in the RTS and 16.7 in the arena
    /// [default: 100; one tick under rollback]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=5000))]
    turn_ms: Option<u32>,

    /// Game seconds per real second [default: 1; demo runs faster]
    #[arg(long = "speed", value_name = "X", value_parser = speed_permille, allow_negative_numbers = true)]
    pub speed_permille: Option<u32>,

    /// Who seals a turn
    #[arg(long, value_enum, ignore_case = true, default_value = "relay")]
    topology: TopologyName,

    /// What a relay does about a late player
    #[arg(long, value_enum, ignore_case = true, default_value = "merge")]
    late: LateName,

    /// What a client shows
    #[arg(long, value_enum, ignore_case = true, default_value = "lockstep")]
    sync: SyncName,

    /// A fixed input delay [default: adaptive; 2 under rollback]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_DELAY_TICKS)))]
    delay_ticks: Option<u32>,

    /// How far rollback may run ahead; 0 guesses nothing [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_WINDOW_TICKS)))]
    window_ticks: Option<u32>,

    /// Any other rule of the protocol, such as pauses=5, max_age_ms=2000, broadcast_delay_ms=60000,
    /// drop_timeout_ms=90000, auto_start=false or host_referees=true
    #[arg(long = "set", value_name = "NAME=VALUE")]
    assignments: Vec<Assignment>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TopologyName {
    /// The host seals, on its own clock
    Relay,
    /// Every player seals, once all batches are in; players must be able to reach each other
    Mesh,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LateName {
    /// The late commands join the next turn
    Merge,
    /// Everyone waits, as in classic lockstep
    Wait,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SyncName {
    /// Confirmed turns
    Lockstep,
    /// Predicted ticks, corrected when the confirmed turns differ
    Rollback,
    /// A referee's updates of what the player may see
    State,
}

impl MatchOptions {
    /// The ids of the other flags, for a command that draws all of them from the seed.
    pub fn all_but_seed() -> Vec<clap::Id> {
        let flags = <Self as clap::Args>::augment_args(clap::Command::default());
        flags.get_arguments().map(|it| it.get_id().clone()).filter(|id| id != "seed").collect()
    }

    pub fn game(&self) -> GameName {
        self.game.unwrap_or_default()
    }

    /// The seed that was given, or a new random one.
    pub fn seed(&self) -> u64 {
        // Under state sync it must be too long to find by generating maps, and still exact in JSON.
        let bits = if self.sync == SyncName::State { 53 } else { 32 };
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> (64 - bits))
    }

    /// One match, with its files read and checked.
    pub fn config<G: Playable>(&self) -> Result<MatchConfig> {
        let header = self.header::<G>(&self.content::<G>()?, self.seed())?;
        tercio::Runner::<G>::new(&header).map_err(Failure::input)?;
        Ok(MatchConfig::new(header, self.settings()?))
    }

    /// A match that goes on from a saved one. Its last `--bot-seats` seats go to bots and the rest to players.
    pub fn config_after<G: Playable>(&self, saved: Header) -> Result<MatchConfig> {
        tercio::Runner::<G>::new(&saved).map_err(Failure::input)?;
        let mut seats = saved.start().seats().to_vec();
        let taken = seats.iter_mut().filter(|seat| seat.occupant() != Occupant::Empty);
        for (seat, later) in taken.rev().zip(0..) {
            *seat = seat.clone().with_occupant(if later < self.bot_seats {
                Occupant::Bot
            } else {
                Occupant::Player
            });
        }
        if seats.iter().all(|seat| seat.occupant() != Occupant::Player) {
            return Err(Failure::input("--bot-seats must leave a seat for a player"));
        }
        let start = saved.start().clone().with_seats(seats);
        Ok(MatchConfig::new(
            saved.with_start(start).with_tick_limit(self.tick_limit(G::TICK_RATE)),
            self.settings()?,
        ))
    }

    fn tick_limit(&self, tick_rate: u16) -> Option<u64> {
        self.seconds.map(|seconds| (seconds * f64::from(tick_rate)).round().max(1.0) as u64)
    }

    /// Checks the flags against each other, and reads the map and rules.
    pub fn content<G: Playable>(&self) -> Result<G::Content> {
        let refusal = if self.bot_seats >= self.players {
            "--bot-seats must leave a seat for a player; raise --players"
        } else if self.teams > Some(self.players) {
            "there are more --teams than --players"
        } else {
            return G::content(&self.content);
        };
        Err(Failure::input(refusal))
    }

    pub fn header<G: Playable>(&self, content: &G::Content, seed: u64) -> Result<Header> {
        let seat = |number: u16| {
            let team = number % self.teams.unwrap_or(self.players);
            match number < self.players - self.bot_seats {
                true => Seat::new(format!("Player {number}"), team),
                false => Seat::new(format!("Bot {number}"), team).with_occupant(Occupant::Bot),
            }
        };
        let start = Start::new(seed, G::TICK_RATE).with_seats((0..self.players).map(seat));
        let setup = G::setup(content, &start)?;

        Ok(Header::of::<G>(&setup, start)
            .with_ticks_per_turn(self.ticks_per_turn(G::TICK_RATE)?)
            .with_tick_limit(self.tick_limit(G::TICK_RATE)))
    }

    /// A length within a millisecond of whole ticks will do, since a tick need not be whole milliseconds.
    fn ticks_per_turn(&self, tick_rate: u16) -> Result<u16> {
        let tick_ms = 1000.0 / f64::from(tick_rate);
        let sync = self.settings()?.sync;
        let rolls_back = sync == SyncMode::Rollback;
        // A referee's updates, and a thin client's inputs, go at most once a turn.
        let is_action = sync == SyncMode::State && tick_rate >= ACTION_TICK_RATE;
        let usual_ms = if rolls_back || is_action { tick_ms } else { USUAL_TURN_MS.into() };
        let turn_ms = self.turn_ms.map_or(usual_ms, f64::from);
        let ticks = (turn_ms / tick_ms).round().max(1.0);
        if rolls_back && ticks > 1.0 {
            return Err(Failure::input("under rollback a turn is one tick; leave out --turn-ms"));
        }
        if (ticks * tick_ms - turn_ms).abs() >= 1.0 {
            return Err(Failure::input(format_args!(
                "a turn is whole ticks, so --turn-ms must be a multiple of {}, such as {:.0}",
                (tick_ms * 10.0).round() / 10.0,
                ticks * tick_ms
            )));
        }
        Ok(ticks as u16)
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.topology =
            if self.topology == TopologyName::Mesh { Topology::Mesh } else { Topology::Relay };
        settings.late = if self.late == LateName::Wait { Late::Wait } else { Late::Merge };
        settings.speed_permille = self.speed_permille.unwrap_or(settings.speed_permille);
        settings.sync = match self.sync {
            SyncName::Lockstep => SyncMode::Lockstep,
            SyncName::Rollback => SyncMode::Rollback,
            SyncName::State => SyncMode::State,
        };
        settings.delay_ticks = self.delay_ticks;
        settings.window_ticks = self.window_ticks.unwrap_or(settings.window_ticks);
        // Whoever names a broadcast delay means it for every spectator, even if it is 0.
        if self.assignments.iter().any(|assignment| assignment.field() == "broadcast_delay_ms") {
            settings.late_spectator_delay_ms = 0;
        }
        self.assignments
            .iter()
            .try_fold(settings, |settings, assignment| assignment.apply(&settings))
    }
}

fn seconds(text: &str) -> std::result::Result<f64, String> {
    let seconds =
        text.trim().parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SECONDS);
    seconds.ok_or_else(|| format!("it must be a number above 0 and at most {MAX_SECONDS}"))
}

pub fn speed_permille(text: &str) -> std::result::Result<u32, String> {
    let permille = text
        .trim()
        .trim_end_matches('x')
        .parse::<f64>()
        .map(|speed| (speed * 1000.0).round() as u32);
    let permille = permille.ok().filter(|permille| Settings::SPEEDS.contains(permille));
    permille.ok_or_else(|| "the speed must be a number from 0.01 to 1000".into())
}
