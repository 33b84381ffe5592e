//! What a rollback of four ticks costs a client in the standard battle, beside those ticks alone.
//!
//! Two clients play in the lab, far enough apart that each order reaches the other four ticks late.
//! Their frames that do nothing but take those ticks back and run them again are timed. A plain run
//! of the same log then times the same ticks.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio::lab::{GameLoop, Hosting, Lab, LinkSpec, NodeSpec};
use tercio::math::Pos;
use tercio::nav::Workers;
use tercio::net::transport::{Client, Peer, Time};
use tercio::net::{MatchConfig, Settings, SyncMode};
use tercio::rts::{Command, Event, Order, Rts, Scene, Selection, Setup, TICK_RATE};
use tercio::{Game, Header, Runner, SeatId, SetupError, Simulation, Start, StateHash, Tick, Turn};

const UNITS: u32 = 10_000;
const DEPTH: u64 = 4;
/// The match starts this far into the battle, when the fronts have met.
const FIRST_TICK: u64 = 150;
const TICKS: u64 = 240;
const RUNS: usize = 5;

thread_local! {
    /// Time spent hashing confirmed ticks, which a client does with or without rollbacks.
    static HASHING: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// The RTS, starting from the standard battle, which no setup describes.
#[derive(Serialize, Deserialize)]
struct Battle {
    rts: Rts,
    #[serde(skip)]
    events: Vec<Event>,
}

fn scene() -> Scene {
    Scene::standard_battle(UNITS, 1, Workers::default()).expect("the size is in range")
}

impl Clone for Battle {
    fn clone(&self) -> Self {
        Self { rts: self.rts.clone(), events: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.rts.clone_from(&source.rts);
    }
}

impl Simulation for Battle {
    const GAME: Game = Game::new("battle", 1);
    type Setup = Setup;
    type Command = Command;
    type Input = ();
    type Event = Event;

    fn new(_: &Setup, _: &Start) -> Result<Self, SetupError> {
        let mut scene = scene();
        while scene.ticks() < FIRST_TICK {
            scene.step();
        }
        Ok(Self { rts: scene.rts().clone(), events: Vec::new() })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        let inner = Tick::new(tick.number(), tick.setup(), &mut self.events);
        self.rts.step(&mut inner.with_commands(tick.commands()));
        tick.emit_all(self.events.drain(..));
    }

    fn is_over(&self) -> bool {
        false
    }

    fn state_hash(&mut self) -> StateHash {
        let began = Instant::now();
        let hash = self.rts.state_hash();
        HASHING.set(HASHING.get() + began.elapsed());
        hash
    }
}

#[derive(Default)]
struct Player {
    client: Client<Battle>,
    /// By the tick that a rollback ran up to, how long its frame took.
    rollbacks: BTreeMap<u64, Duration>,
}

impl Player {
    /// Sends fifty soldiers at the middle of the field.
    fn give_order(&self, peer: &mut Peer, now: Time, seat: SeatId, tick: u64) {
        let Some(battle) = self.client.state() else { return };
        let view = battle.rts.view(seat);
        let squad = view.own_units().skip(tick as usize * 10).take(50).map(|unit| unit.id());
        let order = Order::AttackMove(Pos::from_ints(255, 100));
        for command in [Command::select(Selection(1), squad), Command::order(Selection(1), order)] {
            let _ = self.client.send(&mut (&mut *peer, now), &command);
        }
    }
}

impl GameLoop for Player {
    fn game(&self) -> Game {
        Battle::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        HASHING.take();
        let began = Instant::now();
        let ticks = self.client.update(&mut (&mut *peer, now));
        let time = began.elapsed() - HASHING.take();
        self.client.drain_events().for_each(drop);
        let tick = self.client.runner().map_or(0, Runner::ticks);
        if ticks == 0 && self.client.correction().is_some_and(|it| it.ticks() == DEPTH) {
            self.rollbacks.insert(tick, time);
        }
        let is_due = |seat: &SeatId| ticks > 0 && tick % 20 == 10 * u64::from(seat.0);
        if let Some(seat) = self.client.seat().filter(is_due) {
            self.give_order(peer, now, seat, tick);
        }
        ticks
    }
}

/// Plays the match. Returns its log, and the times of its rollbacks.
fn play(header: &Header) -> (Vec<Turn>, BTreeMap<u64, Duration>) {
    let mut settings = Settings::default();
    (settings.sync, settings.delay_ticks) = (SyncMode::Rollback, Some(0));
    let config = MatchConfig::new(header.clone(), settings);
    let mut lab = Lab::new(config, Hosting::Player, |_| Player::default()).expect("it is sound");
    let link = LinkSpec::default().with_delay(Duration::from_millis(85));
    let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link.clone())));
    lab.run_to_end(Duration::from_secs(60)).expect("the match ends in agreement");
    let players = nodes.iter().filter_map(|node| lab.game(*node));
    (lab.turns(nodes[0]).cloned().collect(), players.flat_map(|it| it.rollbacks.clone()).collect())
}

fn time_plainly(header: &Header, log: &[Turn]) -> Vec<Duration> {
    let mut runner = Runner::<Battle>::new(header).expect("the setup is sound");
    let time = |turn| {
        let began = Instant::now();
        runner.run_turn(turn);
        began.elapsed()
    };
    log.iter().map(time).collect()
}

pub fn measure() {
    let header = Header::of::<Battle>(scene().setup(), Start::new(1, TICK_RATE).with_players(2))
        .with_ticks_per_turn(1)
        .with_tick_limit(Some(TICKS));
    let (log, mut rollbacks) = play(&header);
    let mut plain = time_plainly(&header, &log);
    // Other programs only ever add to a time, so each keeps its best.
    for _ in 1..RUNS {
        let again = play(&header).1;
        rollbacks.iter_mut().for_each(|(tick, time)| *time = again[tick].min(*time));
        plain
            .iter_mut()
            .zip(time_plainly(&header, &log))
            .for_each(|(best, it)| *best = it.min(*best));
    }
    assert!(rollbacks.len() >= 10, "too few frames rolled back {DEPTH} ticks");
    let alone =
        |tick: &u64| plain[(tick - DEPTH) as usize..*tick as usize].iter().sum::<Duration>();
    let mean_ms = |total: Duration| total.as_secs_f64() * 1e3 / rollbacks.len() as f64;
    let (ours, alone) =
        (mean_ms(rollbacks.values().sum()), mean_ms(rollbacks.keys().map(alone).sum()));
    println!(
        "Rolling back {DEPTH} ticks of {UNITS} units takes {ours:.2} ms, and those ticks alone \
         {alone:.2} ms: {:.2} times, over {} rollbacks.",
        ours / alone,
        rollbacks.len()
    );
}
