//! The flags that describe a match, beyond those that the window has too.

use clap::{ValueEnum, value_parser};
use tercio::net::{MatchConfig, Settings, SyncMode, Topology};
use tercio::{Header, Occupant, Seat, SeatId};
use tercio_common::flags::MatchFlags;

use crate::assignment::Assignment;
use crate::failure::{Failure, Result};
use crate::game::{GameName, Playable};

const USUAL_TURN_MS: u32 = 100;
const ACTION_TICK_RATE: u16 = 30;
const MAX_SECONDS: f64 = 1e7;

#[derive(clap::Args)]
#[command(mut_arg("game", |it| it.help("The game [default: rts, or that of the match that is joined or resumed]")))]
pub struct MatchOptions {
    #[command(flatten)]
    pub basics: MatchFlags,

    /// Give the last N seats to bots that the first player runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bot_seats: u16,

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

    /// How far rollback may run ahead; 0 guesses nothing [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(Settings::MAX_WINDOW_TICKS)))]
    window_ticks: Option<u32>,

    /// Any other rule of the protocol, such as pauses=5, max_age_ms=2000, broadcast_delay_ms=60000,
    /// drop_timeout_ms=90000, auto_start=false, late_join=true or level_latency_ms=150
    #[arg(long = "set", value_name = "NAME=VALUE")]
    assignments: Vec<Assignment>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TopologyName {
    /// The host seals, on its own clock
    Relay,
    /// Every player seals, once all batches are in
    Mesh,
}

impl MatchOptions {
    /// The ids of the other flags, for a command that draws all of them from the seed.
    pub fn all_but_seed() -> Vec<clap::Id> {
        let flags = <Self as clap::Args>::augment_args(clap::Command::default());
        flags.get_arguments().map(|it| it.get_id().clone()).filter(|id| id != "seed").collect()
    }

    pub fn game(&self) -> GameName {
        self.basics.game.unwrap_or_default()
    }

    /// One match, with its files read and checked.
    pub fn config<G: Playable>(&self) -> Result<MatchConfig> {
        let header = self.header::<G>(&self.content::<G>()?, self.basics.seed())?;
        tercio::Runner::<G>::new(&header).map_err(Failure::input)?;
        Ok(MatchConfig::new(header, self.settings()?))
    }

    /// A match that goes on from a saved one. Its last `--bot-seats` seats go to bots,
    /// apart from this player's own, and the rest to players.
    pub fn config_after<G: Playable>(
        &self,
        saved: Header,
        own_seat: Option<SeatId>,
    ) -> Result<MatchConfig> {
        let mut seats = saved.start().seats().to_vec();
        let mut taken: Vec<_> = (0..).map(SeatId).zip(&mut seats).collect();
        taken.retain(|(_, seat)| seat.occupant() != Occupant::Empty);
        taken.sort_by_key(|(id, _)| Some(*id) != own_seat);
        for ((id, seat), later) in taken.into_iter().rev().zip(0..) {
            *seat = match later < self.bot_seats {
                true => bot_in(id.0, seat.clone()),
                false => seat.clone().with_occupant(Occupant::Player),
            };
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
        if self.bot_seats >= self.basics.players {
            return Err(Failure::input(
                "--bot-seats must leave a seat for a player; raise --players",
            ));
        }
        self.basics.content::<G>()
    }

    /// How many seats are players', and so how many peers play.
    pub fn peers(&self) -> u16 {
        self.basics.players - self.bot_seats
    }

    pub fn header<G: Playable>(&self, content: &G::Content, seed: u64) -> Result<Header> {
        let seat = |number: u16, seat: Seat| match number < self.peers() {
            true => seat,
            false => bot_in(number, seat),
        };
        Ok(self
            .basics
            .header::<G>(content, seed, seat)?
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
        let mut settings = self.basics.settings();
        settings.topology =
            if self.topology == TopologyName::Mesh { Topology::Mesh } else { Topology::Relay };
        settings.speed_permille = self.speed_permille.unwrap_or(settings.speed_permille);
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

fn bot_in(number: u16, seat: Seat) -> Seat {
    seat.with_name(format!("Bot {number}")).with_occupant(Occupant::Bot)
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
