//! The example programs play against Rust through a relay.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tercio::math::{Dice, Fx};
use tercio::net::{Client, Confirmation, Ending, Late, MatchConfig, Options, Settings};
use tercio::relay::{Config, Relay};
use tercio::replay::{self, Status};
use tercio::rts::{Bot, Map, Rts, Rules, Setup, StandardBot, TICK_RATE};
use tercio::{
    EndReason, Game, Header, Outcome, SeatId, SeatOutcome, SeatResult, SetupError, Simulation,
    Start, StateHash, Tick,
};

use crate::program::{Linking, Program, in_crate};

fn on_loopback(data: &Path) -> Config {
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".into(), data.into());
    config
}

/// Seats `play` first and the example second. The relay referees, so three parties simulate.
/// Returns the final hash, what the example printed, and the outcome in its verified replay.
fn against<S: Simulation>(
    example: Program,
    header: Header,
    mut play: impl FnMut(&mut Client<S>),
) -> (StateHash, String, Outcome) {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::builder(on_loopback(folder.path())).with_referee::<S>().start().unwrap();
    let (address, fingerprint) = (relay.address().to_string(), relay.fingerprint());

    // The match waits for a player that valgrind slows down.
    let mut settings = Settings::default();
    (settings.late, settings.speed_permille, settings.delay_ticks) = (Late::Wait, 40_000, Some(6));
    (settings.away_timeout_ms, settings.drop_timeout_ms) = (120_000, 120_000);
    let options = Options::new("duel").creating(MatchConfig::new(header, settings));
    let mut client = Client::<S>::join(&address, fingerprint, options).unwrap();
    while client.peer().seat().is_none() && client.peer().ending().is_none() {
        client.peer().wait(Duration::from_millis(50));
    }
    let mut example = example.start(&[&address, &fingerprint.to_string(), "duel", "c.tercio"]);
    while client.peer().ending().is_none() {
        example.check();
        play(&mut client);
        client.peer().wait(Duration::from_millis(50));
    }

    let printed = example.finish();
    let Some(Ending::Finished(verdict)) = client.peer().ending() else {
        panic!("it did not finish")
    };
    let (report, hash) = (client.peer().report(), verdict.final_hash().unwrap());
    assert_eq!(
        (verdict.confirmation(), report.final_hash, report.desyncs),
        (Confirmation::Refereed, Some(hash), 0)
    );
    assert!(report.commands_executed > 5, "{report:?}");
    let replayed = replay::verify::<S>(File::open(example.file("c.tercio")).unwrap()).unwrap();
    assert_eq!((replayed.status(), replayed.final_hash()), (Status::Ok, Some(hash)));
    (hash, printed, replayed.outcome().unwrap().clone())
}

#[test]
fn a_c_program_plays_the_rts_against_a_rust_bot() {
    let setup = Setup::new(Map::generate(2, 5), Rules::built_in()).with_army(2);
    let start = Start::new(5, TICK_RATE).with_players(2);
    let (header, mut bot) = (Header::of::<Rts>(&setup, start), StandardBot::new(5));
    let example = Program::build(&in_crate("examples/rts_player.c"), Linking::Static);
    let (hash, printed, outcome) =
        against::<Rts>(example, header.with_limit_seconds(60), |client| {
            let mut commands = Vec::new();
            client.update_with(|runner| bot.think(&runner.state().view(SeatId(0)), &mut commands));
            commands.iter().for_each(|command| drop(client.send(command)));
        });
    assert_eq!(printed, format!("{hash}\n"));
    for seat in outcome.seats() {
        let figures = seat.statistics();
        assert!(figures["gold_gathered"] > 0 && figures["trained"] > 0, "{figures:?}");
    }
}

#[test]
fn a_saved_game_goes_on_at_a_relay() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::builder(on_loopback(folder.path())).start().unwrap();
    let program = Program::build(&in_crate("tests/c/programs/resumed.c"), Linking::Shared);
    program.start(&[&relay.address().to_string(), &relay.fingerprint().to_string()]).finish();
}

#[test]
fn a_guest_meets_its_host_at_a_relay_by_an_invitation() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Relay::builder(on_loopback(folder.path())).start().unwrap();
    let program = Program::build(&in_crate("tests/c/programs/invited.c"), Linking::Shared);
    program.start(&[&relay.invitation().to_string()]).finish();
}

/// The game in `examples/tug.h`.
#[derive(Clone, Serialize, Deserialize)]
struct Tug {
    rope: Fx,
    pulls: [u8; 2],
    dice: Dice,
}

impl Tug {
    fn winner(&self) -> Option<u16> {
        (self.rope.abs() >= Fx::from_int(10)).then_some((self.rope < Fx::ZERO).into())
    }
}

impl Simulation for Tug {
    const GAME: Game = Game::new("tug", 1);
    type Setup = ();
    type Command = u8;
    type Input = u8;
    type Event = ();

    fn new(_: &(), start: &Start) -> Result<Self, SetupError> {
        Ok(Self { rope: Fx::ZERO, pulls: [0; 2], dice: Dice::new(start.seed(), 0) })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.pulls = [0, 1].map(|seat| tick.input(SeatId(seat)));
        let mut gain = Fx::ratio(i32::from(self.pulls[0]) - i32::from(self.pulls[1]), 1000);
        for heave in tick.commands() {
            let roll = Fx::ratio(self.dice.between(0, (*heave.command()).into()), 300);
            gain += if heave.seat() == SeatId(0) { roll } else { -roll };
        }
        self.rope += gain;
    }

    fn outcome(&self) -> Outcome {
        let result = |team| match self.winner() {
            Some(winner) if winner == team => SeatResult::Won,
            Some(_) => SeatResult::Lost,
            None => SeatResult::Undecided,
        };
        let outcome = Outcome::new([0, 1].map(|team| SeatOutcome::new(team, result(team))));
        if self.winner().is_some() { outcome.ended(EndReason::Victory) } else { outcome }
    }

    fn state_hash(&mut self) -> StateHash {
        let (rope, position) =
            (self.rope.to_bits().to_le_bytes(), self.dice.position().to_le_bytes());
        StateHash::of_bytes(&[&rope[..], &position, &self.pulls].concat())
    }
}

#[test]
fn one_game_written_in_c_and_in_rust_stays_in_step() {
    let header = Header::of::<Tug>(&(), Start::new(11, 10).with_players(2));
    let example = Program::build(&in_crate("examples/tug_player.c"), Linking::Shared);
    let (hash, printed, outcome) = against::<Tug>(example, header, |client| {
        if client.update() > 0 {
            let _ = (client.set_input(&20), client.send(&15));
        }
    });
    assert_eq!((printed, outcome.winner()), (format!("{hash}\n{hash}\n"), Some(1)));
}
