//! Rollback in the two real games, in virtual time.

use std::time::Duration;

use tercio::arena::{self, Arena, Event, Fighter, Stick, Weapon};
use tercio::lab::{Fault, GameLoop, Hosting, Lab, LinkSpec, NodeId, NodeSpec};
use tercio::math::{Angle, Dice, Pos};
use tercio::net::transport::{Client, Peer, Record, Time};
use tercio::net::{Late, MatchConfig, Report, Settings, SyncMode, Topology};
use tercio::rollback::{Mark, MarkedEvent};
use tercio::rts::{self, Map, Order, Rts, Rules, Selection};
use tercio::{Game, Header, Runner, SeatId, Simulation, Start};

/// Every way to seal a turn, and both kinds of host.
const MODES: [(Topology, Late, Hosting); 5] = [
    (Topology::Relay, Late::Merge, Hosting::Relay),
    (Topology::Relay, Late::Merge, Hosting::Player),
    (Topology::Relay, Late::Wait, Hosting::Relay),
    (Topology::Mesh, Late::Wait, Hosting::Relay),
    (Topology::Mesh, Late::Wait, Hosting::Player),
];

/// What a seat holds and presses in the frame that runs a tick, given what it sees.
type Script<S> =
    fn(SeatId, &Runner<S>) -> (<S as Simulation>::Input, Vec<<S as Simulation>::Command>);

/// A player who reads the controls and then updates, as a game's frame does.
struct Screen<S: Simulation> {
    client: Client<S>,
    script: Script<S>,
    /// The tick before which the controls were last read.
    read_at: Option<u64>,
    /// By tick, the state that was first shown after it.
    shown: Vec<S>,
    events: Vec<MarkedEvent<S::Event>>,
}

impl<S: Simulation> GameLoop for Screen<S> {
    fn game(&self) -> Game {
        S::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let is_tick_due = peer.tick_progress_permille(now) == 1_000;
        let peer = &mut (peer, now);
        if let Some((seat, runner)) = self.client.seat().zip(self.client.runner())
            && is_tick_due
            // The first turn only opens the match, and takes no input.
            && runner.ticks() > 0
            && self.read_at.replace(runner.ticks()) != Some(runner.ticks())
        {
            let (input, commands) = (self.script)(seat, runner);
            let _ = self.client.set_input(peer, &input);
            commands.iter().for_each(|command| drop(self.client.send(peer, command)));
        }
        let ticks =
            self.client.update_with(peer, |client| self.shown.extend(client.state().cloned()));
        self.events.extend(self.client.drain_marked_events());
        ticks
    }
}

struct Duel<S: Simulation> {
    lab: Lab<Screen<S>>,
    nodes: [NodeId; 2],
}

impl<S: Simulation> Duel<S> {
    /// Two players under rollback, each on `link`, so that a round trip crosses it four times.
    fn new(
        header: Header,
        (topology, late, hosting): (Topology, Late, Hosting),
        change: impl FnOnce(&mut Settings),
        link: &str,
        script: Script<S>,
    ) -> Self {
        let mut settings = Settings::default();
        (settings.sync, settings.topology, settings.late) = (SyncMode::Rollback, topology, late);
        change(&mut settings);
        let screen = move |_| Screen {
            client: Client::new(),
            script,
            read_at: None,
            shown: vec![],
            events: vec![],
        };
        let config = MatchConfig::new(header.with_ticks_per_turn(1), settings);
        let mut lab = Lab::new(config, hosting, screen).unwrap();
        let nodes = [(); 2].map(|()| lab.add(NodeSpec::player(link.parse().unwrap())));
        Self { lab, nodes }
    }

    fn finish(&mut self) -> [Report; 2] {
        self.lab.run_to_end(Duration::from_secs(600)).unwrap();
        self.reports()
    }

    fn reports(&self) -> [Report; 2] {
        self.nodes.map(|node| self.lab.peer(node).unwrap().report())
    }

    fn screens(&self) -> [&Screen<S>; 2] {
        self.nodes.map(|node| self.lab.game(node).unwrap())
    }
}

/// A small bare floor, and no end but the time limit.
fn ring(seed: u64, seconds: u64) -> Header {
    let mut setup = arena::Setup::default();
    (setup.size, setup.pillars, setup.kills_to_win) = (Pos::from_ints(8, 8), Vec::new(), 0);
    Header::of::<Arena>(&setup, Start::new(seed, arena::TICK_RATE).with_players(2))
        .with_limit_seconds(seconds)
}

/// Walks up to the other from tick 30, strikes at tick 120, and later runs in circles.
fn close_in_and_strike(seat: SeatId, runner: &Runner<Arena>) -> (Stick, Vec<arena::Command>) {
    let (tick, ahead) = (runner.ticks(), [Angle::ZERO, Angle::HALF][seat.index()]);
    let stick = match tick {
        30..51 => Stick::towards(ahead),
        200.. => Stick::towards(Angle::from_degrees(tick as i32 / 10 * 50)),
        _ => Stick::default(),
    };
    (stick, Vec::from_iter((tick == 120).then(|| Weapon::Strike.aimed(ahead))))
}

#[test]
fn at_90_ms_two_strikes_trade_on_both_screens_and_input_shows_after_two_ticks() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| [1, 2, 3].map(|seed| (mode, seed))) {
        let link = "delay=22.5,loss=2%";
        let mut duel = Duel::new(ring(seed, 30), mode, |_| {}, link, close_in_and_strike);
        for report in duel.finish() {
            assert_eq!((report.stall_ms, report.inputs_merged), (0, 0), "{mode:?}");
            assert_eq!((report.latency_p50_ms, report.latency_p99_ms), (Some(33), Some(33)));
            assert!(report.rollbacks > 100);
        }
        for (seat, screen) in duel.screens().into_iter().enumerate() {
            let first = |has: &dyn Fn(&Fighter) -> bool| {
                screen.shown.iter().position(|arena| has(&arena.fighters()[seat]))
            };
            let start = screen.shown[0].fighters()[seat].pos;
            assert_eq!(first(&|own| own.pos != start), Some(32));
            assert_eq!(first(&|own| own.wind_up > 0), Some(122));

            let blow = 122 + u64::from(Fighter::WIND_UP_TICKS);
            let hits = screen.events.iter().filter(|it| matches!(it.event(), Event::Hit { .. }));
            let (predicted, confirmed) = ((blow, Mark::Predicted), (blow, Mark::Confirmed));
            let hits: Vec<_> = hits.map(|hit| (hit.tick(), hit.mark())).collect();
            assert_eq!(hits, [predicted, predicted, confirmed, confirmed]);
            let after = screen.shown[blow as usize].fighters();
            assert!(after.iter().all(|fighter| fighter.health < Fighter::FULL_HEALTH));
        }
    }
}

/// Seat 1 holds its shield up, while seat 0 keeps moving.
fn circle_a_blocker(seat: SeatId, runner: &Runner<Arena>) -> (Stick, Vec<arena::Command>) {
    let circling = Stick::towards(Angle::from_degrees(runner.ticks() as i32 * 7));
    ([circling, Stick { block: true, ..Stick::default() }][seat.index()], Vec::new())
}

/// Adds ten ticks to one player's link for a second. Returns the reports before and after.
fn spike(duel: &mut Duel<Arena>, seat: usize) -> [[Report; 2]; 2] {
    let link = |micros| LinkSpec::default().with_delay(Duration::from_micros(micros));
    duel.lab.run_for(Duration::from_secs(5));
    let before = duel.reports();
    duel.lab.inject(Fault::Link(duel.nodes[seat], link(22_500 + 166_667)));
    duel.lab.run_for(Duration::from_secs(1));
    duel.lab.inject(Fault::Link(duel.nodes[seat], link(22_500)));
    [before, duel.finish()]
}

#[test]
fn a_spike_of_ten_ticks_against_a_held_block_goes_unnoticed_where_delay_freezes() {
    for (mode, seat) in MODES.into_iter().flat_map(|mode| [(mode, 0), (mode, 1)]) {
        let play = |change: fn(&mut Settings)| {
            spike(&mut Duel::new(ring(1, 10), mode, change, "delay=22.5", circle_a_blocker), seat)
        };
        let [before, after] = play(|_| {});
        assert_eq!(after[0].rollbacks, before[0].rollbacks, "{mode:?}, seat {seat}");
        let waits = after.map(|report| (report.stall_ms, report.inputs_merged));
        assert_eq!(waits, [(0, 0); 2], "{mode:?}, seat {seat}");

        let [before, after] = play(|it| (it.window_ticks, it.delay_ticks) = (0, Some(7)));
        assert_eq!((before[0].stall_ms, after[0].rollbacks), (0, 0), "{mode:?}");
        assert!(after[0].stall_ms > 100, "{mode:?}, seat {seat}: {:?}", after[0]);
    }
}

/// Never holds the same stick twice, and fires all that it has.
fn thrash(seat: SeatId, runner: &Runner<Arena>) -> (Stick, Vec<arena::Command>) {
    let tick = runner.ticks() + 3 * u64::from(seat.0);
    let aim = Angle::from_degrees(tick as i32 * 37);
    let weapon = [Weapon::Strike, Weapon::Shot, Weapon::Rocket][tick as usize % 3];
    (Stick::towards(aim), Vec::from_iter(tick.is_multiple_of(7).then(|| weapon.aimed(aim))))
}

#[test]
fn at_200_ms_with_ever_changing_input_every_recorded_hash_is_that_of_a_plain_run() {
    for mode in MODES {
        let header = ring(7, 20).with_ticks_per_turn(1);
        let mut duel = Duel::new(header.clone(), mode, |_| {}, "delay=50,jitter=5,loss=2%", thrash);
        for (report, node) in duel.finish().into_iter().zip(duel.nodes) {
            assert!(report.rollbacks > 1_000 && report.desyncs == 0, "{mode:?}: {report:?}");
            let mut plain = Runner::<Arena>::new(&header).unwrap();
            let run = |turn| {
                plain.run_turn(turn);
                plain.hash().short()
            };
            let expected: Vec<_> = duel.lab.turns(node).map(run).collect();
            let recorded = duel.lab.records(node).iter().filter_map(|record| match record {
                Record::Hash { short, .. } => Some(*short),
                _ => None,
            });
            assert_eq!((recorded.collect::<Vec<_>>(), expected.len()), (expected, 1_200));
        }
    }
}

#[test]
fn on_any_links_within_the_window_no_input_is_moved_and_nobody_waits() {
    for (seed, mode) in (0..40).zip(MODES.into_iter().cycle()) {
        let mut dice = Dice::new(seed, 0);
        // Delay and window cover 233 ms. A lossy link needs a few ticks of that for its repeats.
        let loss = [0, 0, 2, 5][seed as usize % 4];
        let way = dice.between(10, if loss == 0 { 200 } else { 110 });
        let first = dice.between(4, way - 4);
        let links = [first, way - first].map(|ms| format!("delay={ms},jitter=3,loss={loss}%"));
        let mut duel = Duel::new(ring(seed, 8), mode, |_| {}, "", thrash);
        for (node, link) in duel.nodes.into_iter().zip(&links) {
            duel.lab.inject(Fault::Link(node, link.parse().unwrap()));
        }
        for report in duel.finish() {
            let troubles = (report.commands_merged, report.inputs_merged, report.stall_ms);
            assert_eq!(troubles, (0, 0, 0), "seed {seed}, {mode:?}, {links:?}");
        }
    }
}

/// Sends all its workers towards the middle at tick 40.
fn march(seat: SeatId, runner: &Runner<Rts>) -> ((), Vec<rts::Command>) {
    let view = runner.state().view(seat);
    let workers = view.own_units().filter(|unit| !unit.is_building()).map(|unit| unit.id());
    let commands = [
        rts::Command::select(Selection(0), workers),
        rts::Command::order(Selection(0), Order::Move(Pos::from_ints(48, 48))),
    ];
    ((), if runner.ticks() == 40 { commands.to_vec() } else { Vec::new() })
}

#[test]
fn in_the_rts_an_own_order_shows_at_once_and_the_other_s_is_caught_up_with() {
    let setup = rts::Setup::new(Map::generate(2, 7), Rules::built_in());
    let start = Start::new(7, rts::TICK_RATE).with_players(2);
    let header = Header::of::<Rts>(&setup, start).with_limit_seconds(4);
    let at_once = |settings: &mut Settings| settings.delay_ticks = Some(0);
    let mut duel = Duel::new(header.clone(), MODES[0], at_once, "delay=80", march);
    let mut idle = Duel::new(header, MODES[0], at_once, "delay=80", |_, _| ((), Vec::new()));
    idle.finish();
    for report in duel.finish() {
        assert_eq!((report.latency_p99_ms, report.rollbacks, report.stall_ms), (Some(0), 1, 0));
    }
    let places = |rts: &Rts, seat| -> Vec<_> {
        rts.view(SeatId(seat)).own_units().map(|unit| unit.position()).collect()
    };
    let first_move = |seat| {
        let mut states = duel.screens()[0].shown.iter().zip(&idle.screens()[0].shown);
        states.position(|(ordered, idle)| places(ordered, seat) != places(idle, seat))
    };
    let first_order = |seat| {
        duel.screens()[0].shown.iter().position(|rts| {
            let view = rts.view(SeatId(seat));
            let mut orders = view.own_units().flat_map(|unit| unit.orders());
            orders.any(|order| matches!(order, Order::Move(_)))
        })
    };
    assert_eq!([0, 1].map(first_order), [Some(40), Some(44)]);
    // A unit finds its route in the tick of its order, and walks in the next.
    assert_eq!([0, 1].map(first_move), [Some(41), Some(44)]);
}
