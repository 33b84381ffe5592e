//! Draws a match from a seed: first how rough it is to be, then its settings, links and faults.

use std::collections::BTreeSet;
use std::time::Duration;

use tercio_core::{Fx, Header, SeatId, Start};
use tercio_proto::{Late, MatchConfig, Request, Settings, SyncMode, Topology};
use tercio_replica::{Convergence, StateSync, Technique};

use super::game::{Churn, Rules};
use super::liar::Lie;
use crate::fault::{Direction, Fault};
use crate::lab::Hosting;
use crate::link::LinkSpec;
use crate::node::{NodeId, NodeSpec};
use crate::random::Random;
use crate::router::Router;

/// Faults begin within this many milliseconds of the start.
const STORM_MS: u64 = 10_000;
/// The game time of a match that is not open-ended.
const MATCH_SECONDS: u64 = 16;
/// No thin client lets dead reckoning be further off than this.
pub(super) const MAX_THRESHOLD: Fx = Fx::HALF;

#[derive(Clone, Debug)]
pub(super) enum Injection {
    Fault(Fault),
    Request(NodeId, Request),
    /// The process's state changes at the end of a turn that is soon to come.
    Desync(NodeId),
    /// One of the plan's liars begins to lie.
    Lie(NodeId, Lie),
    /// The player gives this many commands of this length at once.
    Flood(NodeId, u32, usize),
}

/// What the match asks of those who enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lock {
    Open,
    Password,
    Tickets,
}

#[derive(Debug)]
pub(super) struct Plan {
    pub config: MatchConfig,
    pub hosting: Hosting,
    /// The players, and then the spectators.
    pub nodes: Vec<NodeSpec>,
    pub lock: Lock,
    /// A process beside those, which lacks the password or a ticket.
    pub intruder: Option<NodeSpec>,
    pub injections: Vec<(Duration, Injection)>,
    /// Whether every process lives to the end and no fault outlasts a timeout. Then nobody may be
    /// dropped, and the result must be confirmed.
    pub is_mild: bool,
    /// Whether the match goes on until the faults have healed. If not, they may straddle its end.
    pub is_open_ended: bool,
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

impl Plan {
    pub fn draw(seed: u64) -> Self {
        let random = &mut Random::new(seed, 3);
        let players = random.pick(&[1, 2, 2, 2, 3, 3, 3, 4, 4, 5]);
        let hosting = random.pick(&[
            Hosting::Relay,
            Hosting::Relay,
            Hosting::RefereedRelay,
            Hosting::Player,
            Hosting::Player,
            Hosting::Player,
        ]);
        let roughness = random.pick(&[0.0, 0.3, 0.6, 1.0]);
        let mut nodes: Vec<_> =
            (0..players).map(|_| NodeSpec::player(draw_link(random, roughness))).collect();
        if random.chance(0.3) {
            let spectator = NodeSpec::spectator(draw_link(random, roughness));
            nodes.push(spectator.starting_after(ms(random.pick(&[0, 3_000, 13_000]))));
        }
        let nodes = nodes.into_iter().map(|node| draw_clock(random, node)).collect();
        let is_open_ended = random.chance(0.6);
        let mut header = draw_header(random, seed, players, is_open_ended);
        let mut settings = draw_settings(random);
        let sync = &mut Random::new(seed, 4);
        if sync.chance(0.4) {
            settings.sync = SyncMode::Rollback;
            settings.window_ticks = sync.pick(&[0, 2, 7, 12, 12, 12, 40]);
            header = header.with_ticks_per_turn(1);
        } else if sync.chance(0.4) {
            (settings.sync, settings.topology) = (SyncMode::State, Topology::Relay);
            (settings.late, settings.delay_ticks) = (Late::Merge, None);
            (settings.broadcast_delay_ms, settings.spectators_see_all) = (0, sync.chance(0.5));
        }
        let trust = &mut Random::new(seed, 5);
        let is_on_call = hosting == Hosting::Relay && trust.chance(0.5);
        let hosting = if is_on_call { Hosting::RelayWithRefereeOnCall } else { hosting };
        settings.play_on_alone = trust.chance(0.3);
        settings.max_repairs = trust.pick(&[3, 10]);
        settings.late_spectator_delay_ms = trust.pick(&[0, 0, 4_000, 180_000]);
        let config = MatchConfig::new(header, settings);
        let mut plan = Self {
            config,
            hosting,
            nodes,
            lock: Lock::Open,
            intruder: None,
            injections: Vec::new(),
            is_mild: random.chance(0.4),
            is_open_ended,
        };
        for _ in 0..random.pick(&[0, 1, 1, 2, 2, 3, 4, 6]) {
            let (at, injection) =
                (ms(random.within(0..=STORM_MS)), plan.draw_injection(random, players.into()));
            plan.injections.push((at + ms(random.pick(&[0, 0, 0, 7_000])), injection));
        }
        if hosting != Hosting::Player && random.chance(0.25) {
            plan.add_relay_crash(random);
        }
        plan.add_lock(trust);
        plan.add_liars(trust);
        plan.add_routers(&mut Random::new(seed, 6));
        plan.injections.sort_by_key(|(at, _)| *at);
        plan
    }

    fn add_lock(&mut self, random: &mut Random) {
        let strictest =
            if self.hosting == Hosting::Player { Lock::Password } else { Lock::Tickets };
        self.lock = random.pick(&[Lock::Open, Lock::Password, strictest]);
        if self.lock == Lock::Tickets && random.chance(0.5) {
            self.nodes = self.nodes.drain(..).map(NodeSpec::changing_machine).collect();
        }
        let role = random.pick::<fn(_) -> _>(&[NodeSpec::player, NodeSpec::spectator]);
        let intruder = role(LinkSpec::default()).starting_after(ms(random.pick(&[0, 5_000])));
        let guesses = [
            intruder.clone(),
            intruder.clone().with_password("guess"),
            intruder.with_ticket("guess"),
        ];
        let intruder = guesses.into_iter().nth(random.within(0..=2) as usize);
        self.intruder = intruder.filter(|_| self.lock != Lock::Open);
    }

    /// Up to half of the players lie, each on its own. A referee is trusted, so where a player may
    /// come to be one, nobody lies. Under state sync the players report nothing.
    fn add_liars(&mut self, random: &mut Random) {
        if self.is_thin() || self.is_refereed_by_player() || !random.chance(0.3) {
            return;
        }
        for _ in 0..random.pick(&[1, 1, 2]).min(self.players() / 2) {
            let liar = self.first_node() + random.within(0..=self.players() as u64 - 1) as usize;
            let lies = [Lie::Hashes, Lie::Findings, Lie::Outcome, Lie::EarlyVictory, Lie::NoDefeat];
            let lie = Injection::Lie(NodeId(liar), random.pick(&lies));
            self.injections.push((ms(random.within(0..=STORM_MS)), lie));
        }
    }

    /// Puts a third of the matches behind routers, which may forget their mappings.
    fn add_routers(&mut self, random: &mut Random) {
        if !random.chance(0.35) {
            return;
        }
        for node in &mut self.nodes {
            node.link.router = random.pick(&[
                None,
                Some(Router::Ordinary),
                Some(Router::Ordinary),
                Some(Router::Symmetric),
            ]);
            node.hides_address = random.chance(0.1);
        }
        for _ in 0..random.pick(&[0, 1, 1, 3]) {
            let node =
                NodeId(self.first_node() + random.within(0..=self.nodes.len() as u64 - 1) as usize);
            self.injections.push((
                ms(random.within(0..=STORM_MS)),
                Injection::Fault(Fault::ForgetMappings(node)),
            ));
        }
        if self.hosting == Hosting::Player && !self.is_mild && random.chance(0.3) {
            let crash =
                Fault::RelayCrash { downtime: ms(random.within(100..=6_000)), lost_turns: 0 };
            self.injections.push((ms(random.within(0..=STORM_MS)), Injection::Fault(crash)));
        }
    }

    fn add_relay_crash(&mut self, random: &mut Random) {
        // Turns that only a dead or unreachable peer holds are beyond any relay's recovery.
        let is_calm =
            self.injections.iter().all(|(_, injection)| !matches!(injection, Injection::Fault(_)));
        let is_recoverable = is_calm && self.nodes.len() == self.players();
        // A referee needs no turns back.
        let may_lose = self.is_thin() || is_recoverable;
        let lost_turns = if may_lose { random.pick(&[1, 3, 20]) } else { 0 };
        let crash = Fault::RelayCrash { downtime: ms(random.within(100..=3_000)), lost_turns };
        self.injections.push((ms(random.within(0..=17_000)), Injection::Fault(crash)));
    }

    /// The process of the first player.
    pub fn first_node(&self) -> usize {
        usize::from(self.hosting != Hosting::Player)
    }

    pub fn is_thin(&self) -> bool {
        self.config.settings().sync == SyncMode::State
    }

    pub fn players(&self) -> usize {
        self.config.header().start().seats().len()
    }

    /// Whether a process starts so late that the match may be over.
    pub fn is_latecomer(&self, node: NodeId) -> bool {
        let spec = node.0.checked_sub(self.first_node()).and_then(|index| self.nodes.get(index));
        spec.is_some_and(|spec| !spec.starts_after.is_zero())
    }

    /// How long after the lobby closes the last fault ends.
    pub fn calm(&self) -> Duration {
        let lasts = |injection: &Injection| match injection {
            Injection::Fault(
                Fault::Partition(.., time)
                | Fault::Cut(.., time)
                | Fault::Freeze(_, time)
                | Fault::Hang(_, time)
                | Fault::Crash(_, Some(time))
                | Fault::RelayCrash { downtime: time, .. },
            ) => *time,
            _ => Duration::ZERO,
        };
        self.injections
            .iter()
            .map(|(at, injection)| *at + lasts(injection))
            .max()
            .unwrap_or_default()
    }

    /// How often a process's state is changed.
    pub fn desyncs_of(&self, node: NodeId) -> usize {
        let is_own =
            |injection: &Injection| matches!(injection, Injection::Desync(it) if *it == node);
        self.injections.iter().filter(|(_, injection)| is_own(injection)).count()
    }

    pub fn liars(&self) -> BTreeSet<NodeId> {
        let liar = |injection: &Injection| {
            if let Injection::Lie(node, _) = injection { Some(*node) } else { None }
        };
        self.injections.iter().filter_map(|(_, injection)| liar(injection)).collect()
    }

    /// The process in a seat.
    pub fn node_in(&self, seat: SeatId) -> NodeId {
        NodeId(self.first_node() + seat.index())
    }

    /// Whether one player runs the only simulation, as if there were no network.
    pub fn is_solo(&self) -> bool {
        !self.hosting.has_referee() && self.players() == 1
    }

    pub fn is_hosted_solo(&self) -> bool {
        self.is_solo() && self.hosting == Hosting::Player
    }

    /// Whether the host can simulate the match.
    pub fn has_referee(&self) -> bool {
        self.hosting.has_referee() || self.is_thin()
    }

    pub fn is_refereed_by_player(&self) -> bool {
        self.hosting == Hosting::Player && self.config.settings().host_referees
    }

    /// How many commands are given in floods.
    pub fn flooded(&self) -> u64 {
        let size = |injection: &Injection| {
            if let Injection::Flood(_, count, _) = injection { *count } else { 0 }
        };
        self.injections.iter().map(|(_, injection)| u64::from(size(injection))).sum()
    }

    fn draw_injection(&self, random: &mut Random, players: u64) -> Injection {
        let first = self.first_node() as u64;
        let mut node_below = |count: u64| NodeId(random.within(first..=first + count - 1) as usize);
        let (node, player) = (node_below(self.nodes.len() as u64), node_below(players));
        let any = NodeId(random.within(0..=first + players - 1) as usize);
        let longest =
            if self.is_mild { 1_200 } else { random.pick(&[1_500, 6_000, 6_000, 20_000]) };
        let time = ms(random.within(100..=longest));
        let direction =
            random.pick(&[Direction::Both, Direction::Both, Direction::Inward, Direction::Outward]);
        Injection::Fault(match random.within(0..=if self.is_mild { 11 } else { 17 }) {
            0 | 1 => Fault::Partition(vec![node], direction, time),
            2 => {
                let side = (0..first + players)
                    .filter(|_| random.chance(0.5))
                    .map(|index| NodeId(index as usize));
                Fault::Partition(side.collect(), direction, time)
            }
            3 => Fault::Cut(node, any, direction, time),
            4 => Fault::Freeze(any, time),
            5 => Fault::Hang(node, time),
            6 if random.chance(0.5) => Fault::FrameInterval(node, ms(random.pick(&[16, 33, 100]))),
            6 => Fault::TickCost(node, ms(random.within(1..=8))),
            7 => Fault::Move(node),
            8 if self.is_thin() => Fault::Link(node, draw_link(random, 1.0)),
            8 => return Injection::Desync(node),
            9 if random.chance(0.5) => return Injection::Flood(player, 300, 10),
            9 => return Injection::Flood(player, 2, random.pick(&[900, 5_000, 40_000])),
            10 | 11 => return Injection::Request(player, draw_request(random, players)),
            12 | 13 => Fault::Crash(node, Some(time)),
            14 => Fault::Crash(node, None),
            15 => Fault::Crash(NodeId(first as usize), random.chance(0.5).then_some(time)),
            16 => Fault::Partition(vec![NodeId(first as usize)], direction, time),
            _ => Fault::Quit(node),
        })
    }
}

/// A thin client's choices.
pub(super) fn draw_choices(random: &mut Random) -> StateSync<Churn> {
    let threshold = random.pick(&[Fx::ZERO, Fx::ratio(1, 5), MAX_THRESHOLD]);
    let technique = random.pick(&[
        Technique::Interpolation(Fx::ONE),
        Technique::Interpolation(Fx::from_int(2)),
        Technique::FirstOrder(threshold),
        Technique::SecondOrder(threshold),
    ]);
    StateSync::new()
        .with_technique(technique)
        .with_update_rate(random.pick(&[2, 10, 20, 60]))
        .with_send_rate(random.pick(&[5, 20, 60]))
        .with_byte_rate(random.pick(&[2_000, 8_000, 64_000]))
        .with_convergence(random.pick(&[Convergence::Blend, Convergence::Steer]), 100)
        .with_time_compensation(random.pick(&[Fx::ZERO, Fx::HALF, Fx::ONE]))
        .with_prediction(random.chance(0.7))
}

fn draw_request(random: &mut Random, players: u64) -> Request {
    match random.within(0..=5) {
        0 | 1 => Request::Pause,
        2 => Request::Resume,
        3 => Request::SetSpeed(random.pick(&[700, 2_000])),
        4 => Request::VoteDrop(SeatId(random.within(0..=players) as u16)),
        _ => Request::Chat("well played".into()),
    }
}

fn draw_link(random: &mut Random, roughness: f64) -> LinkSpec {
    let mut link = LinkSpec::default().with_delay(ms(random.pick(&[0, 5, 20, 40, 40, 90])));
    if random.chance(roughness) {
        link = link.with_jitter(ms(random.within(0..=30)));
    }
    if random.chance(roughness / 2.0) {
        link = link
            .with_loss(random.pick(&[0.01, 0.05, 0.1]))
            .with_burst(random.pick(&[1.0, 1.0, 3.0]));
    }
    if random.chance(roughness / 3.0) {
        link = link.with_duplication(0.05).with_reordering(0.05);
    }
    if random.chance(roughness / 6.0) {
        link = link.with_bits_per_second(random.pick(&[500_000, 2_000_000]));
    }
    link
}

fn draw_clock(random: &mut Random, node: NodeSpec) -> NodeSpec {
    let border = 1_u64 << random.pick(&[15, 16, 31, 32]);
    let start = (border * random.pick(&[1, 1_000])).saturating_sub(random.within(0..=8_000_000));
    node.with_clock(Duration::from_micros(start), random.pick(&[0, 0, 100, -100, 3_000, -3_000]))
}

fn draw_header(random: &mut Random, seed: u64, players: u16, is_open_ended: bool) -> Header {
    let (rate, turn_ms) =
        random.pick(&[(20, 100), (20, 100), (10, 100), (20, 200), (20, 200), (20, 50)]);
    let ticks = MATCH_SECONDS * u64::from(rate);
    let rules = Rules {
        victory: (!is_open_ended && random.chance(0.4)).then_some(ticks),
        defeat: (players > 2 && random.chance(0.3)).then(|| random.within(0..=ticks)),
        ballast: vec![0; random.pick(&[0, 0, 3_000])],
    };
    let limit = if is_open_ended || rules.victory.is_some() { 10 * ticks } else { ticks };
    let start = Start::new(seed, rate).with_players(players);
    Header::of::<Churn>(&rules, start).with_turn_ms(turn_ms).with_tick_limit(Some(limit))
}

/// The timeouts are short, so that faults of a few seconds reach them.
fn draw_settings(random: &mut Random) -> Settings {
    let mut settings = Settings::default();
    (settings.topology, settings.late) = random.pick(&[
        (Topology::Relay, Late::Merge),
        (Topology::Relay, Late::Wait),
        (Topology::Mesh, Late::Wait),
    ]);
    settings.delay_ticks = random.chance(0.15).then(|| random.pick(&[0, 3, 8]));
    settings.max_age_ms = random.chance(0.15).then_some(1_000);
    settings.hash_interval = random.pick(&[1, 1, 1, 5]);
    settings.snapshots = random.chance(0.85);
    settings.host_referees = random.chance(0.15);
    settings.broadcast_delay_ms = random.pick(&[0, 0, 2_000]);
    settings.max_pause_ms = 2_000;
    settings.host_timeout_ms = random.pick(&[2_000, 3_000]);
    (settings.away_timeout_ms, settings.drop_timeout_ms, settings.alone_timeout_ms) =
        random.pick(&[(3_000, 12_000, 14_000), (10_000, 30_000, 35_000)]);
    settings
}
