//! What a client does about a right guess and a wrong one.

use std::cell::Cell;

use serde::{Deserialize, Serialize};
use tercio_core::{Game, Header, SeatId, SetupError, Simulation, Start, Tick};
use tercio_lab::{GameLoop, Hosting, Lab, NodeSpec};
use tercio_proto::{Client, Mark, MatchConfig, Peer, Report, Settings, SyncMode, Time};

use crate::support::{link, secs};

const TICKS: u64 = 600;

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// Each seat walks at the pace that it holds, and rings a bell in each tick in which it walks.
#[derive(Clone, Serialize, Deserialize)]
struct Walk {
    walked: [u64; 2],
    /// Whether a pace is guessed to rise by one a tick.
    expects_a_ramp: bool,
}

impl Simulation for Walk {
    const GAME: Game = Game::new("walk", 1);
    type Setup = bool;
    type Command = ();
    type Input = u64;
    type Event = SeatId;

    fn new(expects_a_ramp: &bool, _: &Start) -> Result<Self, SetupError> {
        Ok(Self { walked: [0; 2], expects_a_ramp: *expects_a_ramp })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        STEPS.set(STEPS.get() + 1);
        for (seat, walked) in (0..).map(SeatId).zip(&mut self.walked) {
            *walked += tick.input(seat);
            tick.emit_all((tick.input(seat) > 0).then_some(seat));
        }
    }

    fn guess_input(&self, _: SeatId, previous: &u64) -> u64 {
        previous + u64::from(self.expects_a_ramp && *previous > 0)
    }
}

/// Seat 1 holds `pace(tick)` in each tick. Seat 0 stands and watches.
struct Walker {
    client: Client<Walk>,
    pace: fn(u64) -> u64,
    steps: u64,
    bells: Vec<(u64, Mark, bool)>,
    /// For each rollback: its ticks, and by how much it moved seat 1.
    corrections: Vec<(u64, i64)>,
}

impl GameLoop for Walker {
    fn game(&self) -> Game {
        Walk::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let peer = &mut (peer, now);
        let ticks = self.client.update(peer);
        self.steps += STEPS.take();
        let bells = self.client.drain_marked_events();
        self.bells.extend(bells.map(|bell| (bell.tick(), bell.mark(), bell.is_new())));
        self.corrections.extend(
            self.client
                .correction()
                .map(|it| (it.ticks(), it.after().walked[1] as i64 - it.before().walked[1] as i64)),
        );
        if let (Some(SeatId(1)), Some(runner)) = (self.client.seat(), self.client.runner()) {
            let _ = self.client.set_input(peer, &(self.pace)(runner.ticks()));
        }
        ticks
    }
}

/// Plays with no input delay, three and a half ticks apart, and checks what seat 0 made of it.
fn watch(expects_a_ramp: bool, pace: fn(u64) -> u64, check: impl Fn(&Walker, Report)) {
    let header = Header::of::<Walk>(&expects_a_ramp, Start::new(1, 50).with_players(2));
    let mut settings = Settings::default();
    (settings.sync, settings.delay_ticks) = (SyncMode::Rollback, Some(0));
    let config = MatchConfig::new(header.with_tick_limit(Some(TICKS)), settings);
    let walker = move |_| Walker {
        client: Client::new(),
        pace,
        steps: 0,
        bells: vec![],
        corrections: vec![],
    };
    let mut lab = Lab::new(config, Hosting::Relay, walker).unwrap();
    let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link("delay=35"))));
    lab.run_to_end(secs(60)).unwrap();
    check(lab.game(nodes[0]).unwrap(), lab.peer(nodes[0]).unwrap().report());
}

fn ramp(tick: u64) -> u64 {
    tick.saturating_sub(99)
}

#[test]
fn a_tick_that_was_guessed_right_runs_once() {
    // The last tick ends the log, which nobody guesses, so it alone runs again.
    watch(
        false,
        |_| 0,
        |walker, report| assert_eq!((walker.steps, report.rollbacks), (TICKS + 1, 0)),
    );
}

#[test]
fn a_wrong_guess_is_corrected_in_one_frame_and_its_events_are_settled() {
    watch(
        false,
        |tick| if (100..200).contains(&tick) { 5 } else { 0 },
        |walker, report| {
            assert_eq!(walker.corrections, [(4, 20), (4, -20)]);
            assert_eq!((report.rollbacks, report.rollback_ticks), (2, 8));
            assert_eq!(walker.steps, TICKS + 1 + 8);
            let ticks = |wanted: fn(Mark, bool) -> bool| -> Vec<u64> {
                let bells = walker.bells.iter().filter(|(_, mark, is_new)| wanted(*mark, *is_new));
                bells.map(|(tick, ..)| *tick).collect()
            };
            assert_eq!(ticks(|_, is_new| is_new), Vec::from_iter(100..204));
            assert_eq!(ticks(|mark, _| mark == Mark::Confirmed), Vec::from_iter(100..200));
            assert_eq!(ticks(|mark, _| mark == Mark::Cancelled), Vec::from_iter(200..204));
        },
    );
}

#[test]
fn a_game_s_better_guess_saves_the_rollbacks() {
    watch(false, ramp, |_, report| assert_eq!(report.rollbacks, TICKS - 100));
    watch(true, ramp, |walker, report| {
        assert_eq!(report.rollbacks, 1);
        assert_eq!(walker.client.state().unwrap().walked[1], (0..TICKS).map(ramp).sum::<u64>());
    });
}
