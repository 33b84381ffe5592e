//! A walker, stepped through turns that are made by hand.

use super::*;
use crate::{Cancellation, Game, LeaveReason};

/// Seat 0 walks at the pace it holds and jumps on command. It wins at 100.
#[derive(Clone, Serialize, Deserialize)]
struct Walk(u32);

impl Simulation for Walk {
    const GAME: Game = Game::new("walk", 2);
    type Setup = ();
    type Command = u8;
    type Input = u8;
    type Event = u64;

    fn new((): &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.0 += u32::from(tick.input(SeatId(0)));
        for issued in tick.commands() {
            self.0 += u32::from(*issued.command());
            tick.emit(issued.seen_tick());
        }
    }

    fn outcome(&self) -> Outcome {
        let outcome = Outcome::default();
        if self.0 >= 100 { outcome.ended(EndReason::Victory) } else { outcome }
    }
}

fn runner() -> Runner<Walk> {
    Runner::new(&Header::of::<Walk>(&(), Start::new(1, 40).with_players(1))).unwrap()
}

fn from(seat: u16, bytes: &[u8]) -> Envelope {
    Envelope::new(SeatId(seat), 0, bytes.to_vec())
}

#[test]
fn an_input_is_held_from_its_tick_through_a_snapshot_until_its_player_leaves() {
    let mut first = runner();
    first.run_turn(&Turn::new(0, vec![Entry::Input { tick: 1, envelope: from(0, &[2]) }]));
    assert_eq!(first.state().0, 6);
    let mut second = runner();
    second.restore(&first.snapshot()).unwrap();
    second.run_turn(&Turn::new(1, vec![]));
    second.run_turn(&Turn::new(2, vec![Entry::Leave(SeatId(0), LeaveReason::Quit)]));
    assert_eq!((second.state().0, second.ticks()), (14, 12));
    assert_eq!(second.outcome().seats()[0].left_turn(), Some(2));
}

#[test]
fn only_sound_commands_run_and_each_runs_once() {
    let mut runner = runner();
    runner.run_turn(&Turn::new(0, vec![]));
    let commands = [from(0, &[5]).with_age(40), from(0, &[5, 5]), from(0, &[]), from(1, &[5])];
    runner.run_turn(&Turn::new(1, commands.map(Entry::Command).to_vec()));
    assert_eq!(runner.state().0, 5);
    assert_eq!(runner.drain_events().collect::<Vec<_>>(), [1]);
}

#[test]
fn only_the_game_declares_a_victory_and_nothing_runs_after_it() {
    let mut claimed = runner();
    claimed.run_turn(&Turn::new(0, vec![Entry::End(EndReason::Victory)]));
    assert_eq!(claimed.outcome().end(), Some(EndReason::Abandoned));

    let mut won = runner();
    let jump = Entry::Command(from(0, &[100]));
    won.run_turn(&Turn::new(0, vec![jump.clone()]));
    won.run_turn(&Turn::new(1, vec![jump, Entry::End(EndReason::TimeLimit)]));
    assert_eq!((won.state().0, won.outcome().end()), (100, Some(EndReason::Victory)));
}

#[test]
fn a_cancelled_runner_runs_no_further_tick_and_none_is_built_from_its_header() {
    let (plain, cancellation) =
        (Header::of::<Walk>(&(), Start::new(1, 40).with_players(1)), Cancellation::new());
    let header = plain.clone().with_cancellation(cancellation.clone());
    assert_eq!((&header, codec::encode_named(&header)), (&plain, codec::encode_named(&plain)));
    let mut runner = Runner::<Walk>::new(&header).unwrap();
    runner.begin_turn(&Turn::new(0, vec![]));
    assert!(runner.run_tick());
    cancellation.cancel();
    runner.run_turn(&Turn::new(1, vec![Entry::Command(from(0, &[5]))]));
    assert_eq!((runner.is_cancelled(), runner.state().0, runner.turns()), (true, 0, 0));
    assert!(Runner::<Walk>::new(&header).is_err_and(|it| it.to_string().contains("cancelled")));
}

#[test]
fn another_revision_is_unsupported_and_named() {
    let header = Header::new("walk", Start::new(1, 40).with_players(1), vec![]);
    let error = Runner::<Walk>::new(&header).err().unwrap();
    assert!(error.is_unsupported() && error.to_string().contains("revision 1"), "{error}");
}
