//! A small game, and short ways to set up its matches.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tercio_core::{
    EndReason, Entry, Game, Header, Outcome, Replicated, Runner, SeatChange, SeatId, SeatOutcome,
    SeatResult, SetupError, Shown, Sight, Simulation, Start, Tick, Viewer,
};
use tercio_lab::{Hosting, Lab, LinkSpec, NodeId, NodeSpec, Typed};
use tercio_proto::{
    CommandId, Confirmation, DesyncReport, Ending, Event, Failure, Late, MatchConfig, Record,
    Report, Request, Settings, SubmitError, Topology, Verdict,
};
use tercio_replica::StateSync;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rules {
    pub map: Vec<u32>,
    /// From this tick on, the game reads something that differs on each run.
    pub flaky_from: Option<u64>,
    /// No snapshot loads, as if each were of another release.
    pub refuses_snapshots: bool,
    pub leavers_lose: bool,
    /// In this tick, the game reads a field that its snapshots lack.
    pub reads_unsaved_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Count(u32),
    Bulk(Vec<u8>),
    Surrender,
    Win,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unit {
    pub health: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Army {
    pub units: Vec<Unit>,
    pub map: Vec<u32>,
    /// By seat: the orders that have run, and the sum of its input over all ticks.
    pub orders: Vec<u32>,
    pub walked: Vec<u64>,
    results: Vec<SeatResult>,
    mix: u64,
    #[serde(skip)]
    unsaved: u32,
}

thread_local! {
    static NOISE: Cell<u64> = const { Cell::new(0) };
}

impl Simulation for Army {
    const GAME: Game = Game::new("army", 2);
    type Setup = Rules;
    type Command = Order;
    type Input = u8;
    type Event = u32;

    fn new(rules: &Rules, start: &Start) -> Result<Self, SetupError> {
        if start.seats().iter().any(|seat| seat.option("faction") == Some("orcs")) {
            return Err(SetupError::new("there are no orcs"));
        }
        let seats = start.seats().len();
        Ok(Self {
            units: vec![Unit { health: 41 }; 20],
            map: rules.map.clone(),
            orders: vec![0; seats],
            walked: vec![0; seats],
            results: vec![SeatResult::Undecided; seats],
            mix: 0,
            unsaved: 1,
        })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for issued in tick.commands() {
            let seat = issued.seat().index();
            self.orders[seat] += 1;
            self.mix = self.mix.wrapping_mul(31).wrapping_add(tick.number() + seat as u64);
            match issued.command() {
                Order::Count(count) => tick.emit(*count),
                Order::Bulk(_) => {}
                Order::Surrender => self.results[seat] = SeatResult::Lost,
                Order::Win => self.results[seat] = SeatResult::Won,
            }
        }
        for change in tick.seat_changes().iter().filter(|_| tick.setup().leavers_lose) {
            if let SeatChange::Left(seat) = change {
                self.results[seat.index()] = SeatResult::Lost;
            }
        }
        for (seat, walked) in (0..).zip(&mut self.walked) {
            *walked += u64::from(tick.input(SeatId(seat)));
        }
        if tick.setup().reads_unsaved_at == Some(tick.number()) {
            self.units[17].health -= 1 - self.unsaved;
        }
        if tick.setup().flaky_from == Some(tick.number()) {
            self.units[3].health = NOISE.replace(NOISE.get() + 1) as u32;
        }
    }

    fn restore(&mut self, rules: &Rules) -> Result<(), SetupError> {
        if rules.refuses_snapshots { Err(SetupError::new("it has another layout")) } else { Ok(()) }
    }

    fn outcome(&self) -> Outcome {
        let outcome = Outcome::new(
            (0..).zip(&self.results).map(|(team, result)| SeatOutcome::new(team, *result)),
        );
        if self.results.contains(&SeatResult::Won) {
            outcome.ended(EndReason::Victory)
        } else {
            outcome
        }
    }
}

impl Replicated for Army {
    type Entity = Unit;
    type Notice = u32;

    fn show(&self, _: &Rules, _: Viewer, shown: &mut Vec<Shown<Unit>>) {
        shown.extend((0..).zip(&self.units).map(|(id, unit)| Shown::new(id, unit.clone())));
    }

    fn puppet(rules: &Rules, start: &Start) -> Result<Self, SetupError> {
        Self::new(rules, start)
    }

    fn mirror(&mut self, _: &Rules, sight: &Sight<'_, Unit>) {
        self.units = sight.entities.iter().map(|it| it.entity.clone()).collect();
    }
}

pub type ArmyLab = Lab<Typed<Army>>;

/// The three ways to seal a turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Merge,
    Wait,
    Mesh,
}

pub const MODES: [Mode; 3] = [Mode::Merge, Mode::Wait, Mode::Mesh];

/// No turn at all.
pub const NEVER: [u64; 0] = [];

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn link(text: &str) -> LinkSpec {
    text.parse().unwrap()
}

/// A match to set up. Its players give an order on every other turn, unless it is `idle`.
#[derive(Clone)]
pub struct Scene {
    pub header: Header,
    pub settings: Settings,
    pub hosting: Hosting,
    pub idle: bool,
}

impl Scene {
    pub fn new(mode: Mode, players: u16, seconds: u64) -> Self {
        let start = Start::new(1, 20).with_players(players);
        let header = Header::of::<Army>(&Rules::default(), start).with_limit_seconds(seconds);
        let mut settings = Settings::default();
        settings.late = if mode == Mode::Wait { Late::Wait } else { Late::Merge };
        settings.topology = if mode == Mode::Mesh { Topology::Mesh } else { Topology::Relay };
        // Most scenes add a spectator once play is under way, and want it in the thick of things.
        settings.late_spectator_delay_ms = 0;
        Self { header, settings, hosting: Hosting::Relay, idle: false }
    }

    pub fn hosted_by(self, hosting: Hosting) -> Self {
        Self { hosting, ..self }
    }

    pub fn idle(self) -> Self {
        Self { idle: true, ..self }
    }

    pub fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    pub fn with_header(self, change: impl FnOnce(Header) -> Header) -> Self {
        Self { header: change(self.header.clone()), ..self }
    }

    pub fn with_rules(self, rules: &Rules) -> Self {
        self.with_header(|header| header.with_setup(tercio_core::encode_named(rules)))
    }

    pub fn with_seed(self, seed: u64) -> Self {
        let start =
            Start::new(seed, 20).with_revision(2).with_seats(self.header.start().seats().to_vec());
        self.with_header(|header| header.with_start(start))
    }

    pub fn config(&self) -> MatchConfig {
        MatchConfig::new(self.header.clone(), self.settings.clone())
    }

    pub fn player(&self) -> impl FnMut(NodeId) -> Typed<Army> + use<> {
        let (idle, seed) = (self.idle, self.header.start().seed());
        move |node| {
            Typed::new(seed << 8 | node.index() as u64, move |runner, hand| {
                if !idle && runner.turns() % 2 == 0 {
                    hand.command(Order::Count(runner.turns() as u32));
                }
            })
            .with_state_sync(StateSync::new())
        }
    }

    pub fn empty(&self) -> ArmyLab {
        Lab::new(self.config(), self.hosting, self.player()).unwrap()
    }

    /// The lab, one second into play or so, with a player on each link.
    pub fn start<const N: usize>(&self, links: [&str; N]) -> (ArmyLab, [NodeId; N]) {
        let mut lab = self.empty();
        let nodes = links.map(|text| lab.add(NodeSpec::player(link(text))));
        assert!(
            lab.run_until(secs(30), |lab| nodes.iter().all(|node| lab.report(*node).turns >= 10))
        );
        (lab, nodes)
    }
}

/// Short ways to ask a lab about one of its peers.
pub trait Probe {
    fn report(&self, node: NodeId) -> Report;
    fn verdict(&self, node: NodeId) -> &Verdict;
    fn state(&self, node: NodeId) -> &Army;
    fn saw(&self, node: NodeId, event: &Event) -> bool;
    /// Whether it heard that this player hosts now, with a majority.
    fn saw_takeover(&self, node: NodeId, by: SeatId) -> bool;
    fn denials(&self, node: NodeId) -> Vec<&str>;
    fn desyncs(&self, node: NodeId) -> Vec<&DesyncReport>;
    /// The recorded turns that hold an entry for which `matches` holds.
    fn turns_with(&self, node: NodeId, matches: impl Fn(&Entry) -> bool) -> Vec<u64>;
    fn request(&mut self, node: NodeId, request: Request);
    fn send(&mut self, node: NodeId, order: &Order) -> Result<CommandId, SubmitError>;
    /// Plays to the end, and checks that these peers finished alike with a confirmed result.
    fn finish(&mut self, nodes: &[NodeId]);
    /// The same for the only player who is left, whose word confirms nothing.
    fn finish_alone(&mut self, node: NodeId);
    fn failure(&self, node: NodeId) -> &Failure;
    /// Changes a unit's health on this peer alone, after that turn.
    fn wound(&mut self, node: NodeId, turn: u64);
    /// Checks that a process recorded these many hashes, and that they and its result are those of a
    /// plain run of its turns.
    fn assert_verifies(&self, node: NodeId, hashes: RangeInclusive<usize>);
}

impl Probe for ArmyLab {
    fn report(&self, node: NodeId) -> Report {
        self.peer(node).map(|peer| peer.report()).unwrap_or_default()
    }

    #[track_caller]
    fn verdict(&self, node: NodeId) -> &Verdict {
        match self.peer(node).unwrap().ending() {
            Some(Ending::Finished(verdict)) => verdict,
            other => panic!("{node:?} ended with {other:?}"),
        }
    }

    fn state(&self, node: NodeId) -> &Army {
        self.game(node).unwrap().client().state().unwrap()
    }

    fn saw(&self, node: NodeId, event: &Event) -> bool {
        self.events(node).iter().any(|(_, seen)| seen == event)
    }

    fn saw_takeover(&self, node: NodeId, by: SeatId) -> bool {
        let mut events = self.events(node).iter();
        events.any(
            |(_, it)| matches!(it, Event::HostChanged { host, majority: true, .. } if *host == by),
        )
    }

    fn denials(&self, node: NodeId) -> Vec<&str> {
        let events = self.events(node).iter();
        events
            .filter_map(
                |(_, event)| if let Event::Denied(why) = event { Some(&**why) } else { None },
            )
            .collect()
    }

    fn desyncs(&self, node: NodeId) -> Vec<&DesyncReport> {
        let events = self.events(node).iter();
        events
            .filter_map(
                |(_, event)| if let Event::Desync(report) = event { Some(report) } else { None },
            )
            .collect()
    }

    fn turns_with(&self, node: NodeId, matches: impl Fn(&Entry) -> bool) -> Vec<u64> {
        self.turns(node)
            .filter(|turn| turn.entries().iter().any(&matches))
            .map(|turn| turn.number())
            .collect()
    }

    fn request(&mut self, node: NodeId, request: Request) {
        self.act(node, |peer, _, now| peer.request(now, request)).unwrap();
        self.run_for(ms(300));
    }

    fn send(&mut self, node: NodeId, order: &Order) -> Result<CommandId, SubmitError> {
        self.act(node, |peer, game, now| game.client().send(&mut (peer, now), order)).unwrap()
    }

    #[track_caller]
    fn finish(&mut self, nodes: &[NodeId]) {
        self.run_to_end(secs(600)).unwrap();
        for node in nodes {
            let verdict = self.verdict(*node);
            assert!(verdict.confirmation().is_confirmed(), "{verdict:?}");
            assert_eq!(verdict, self.verdict(nodes[0]));
            assert_eq!(self.report(*node).final_hash, verdict.final_hash());
            assert_eq!(self.turns(*node).count() as u64, verdict.turns());
        }
    }

    #[track_caller]
    fn finish_alone(&mut self, node: NodeId) {
        self.run_to_end(secs(600)).unwrap();
        let verdict = self.verdict(node);
        assert_eq!(verdict.confirmation(), Confirmation::Unconfirmed);
        assert_eq!(self.report(node).final_hash, verdict.final_hash());
        assert_eq!(self.turns(node).count() as u64, verdict.turns());
    }

    #[track_caller]
    fn failure(&self, node: NodeId) -> &Failure {
        match self.peer(node).unwrap().ending() {
            Some(Ending::Failed(failure)) => failure,
            other => panic!("{node:?} ended with {other:?}"),
        }
    }

    fn wound(&mut self, node: NodeId, turn: u64) {
        self.act(node, |_, game, _| {
            game.client_mut().inject_desync(turn, |army| army.units[17].health -= 1)
        });
    }

    #[track_caller]
    fn assert_verifies(&self, node: NodeId, hashes: RangeInclusive<usize>) {
        let Record::Started(charter) = &self.records(node)[0] else { panic!("no start") };
        let (mut runner, mut plain) = (Runner::<Army>::new(charter.header()).unwrap(), Vec::new());
        let mut count = 0;
        for record in self.records(node) {
            match record {
                Record::Turn(turn) => {
                    runner.run_turn(turn);
                    plain.push(runner.hash());
                }
                Record::Hash { turn, short, .. } => {
                    assert_eq!(*short, plain[*turn as usize].short(), "turn {turn}");
                    count += 1;
                }
                Record::Ended(verdict) => {
                    assert_eq!(verdict.final_hash(), plain.last().copied());
                    assert_eq!(*verdict.outcome(), runner.outcome());
                }
                _ => {}
            }
        }
        assert!(hashes.contains(&count), "{count} hashes");
    }
}

/// Checks that all commands ran but for those of the match's last moments.
#[track_caller]
pub fn assert_none_lost(lab: &ArmyLab, node: NodeId) {
    let report = lab.report(node);
    assert!(report.commands_executed > 0 && report.commands_pending <= 6, "{report:?}");
    assert_eq!(
        u64::from(lab.state(node).orders[report.player.unwrap().index()]),
        report.commands_executed
    );
}
