//! Matches with random settings and faults. Safety is checked throughout; once the faults have
//! healed, the match must finish.

mod checks;
mod endings;
mod game;
mod liar;
mod plan;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use tercio_core::{Game, Runner, SeatId, SeatResult, Simulation};
use tercio_proto::{Event, Mark, Peer, Time};

use self::checks::check;
use self::game::{Churn, Numbered};
use self::liar::Liar;
use self::plan::{Injection, Lock, Plan, draw_choices};
use crate::audit::{Violation, ensure};
use crate::game::{GameLoop, RelayReferee, Typed};
use crate::lab::Lab;
use crate::node::NodeId;
use crate::random::Random;

/// How long after its last fault began a match must be over.
const DEADLINE: Duration = Duration::from_secs(300);

/// What happened in one match of the swarm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwarmRun {
    violation: Option<Violation>,
    story: String,
}

impl SwarmRun {
    /// The promise that the match broke, if any.
    pub fn violation(&self) -> Option<&Violation> {
        self.violation.as_ref()
    }

    /// For a match that broke one: its settings and faults, and each process's events.
    pub fn story(&self) -> &str {
        &self.story
    }
}

/// Plays the match that `seed` stands for, and checks it.
///
/// ```
/// assert_eq!(tercio_lab::swarm_match(1).violation(), None);
/// ```
pub fn swarm_match(seed: u64) -> SwarmRun {
    let plan = Plan::draw(seed);
    let processes = Rc::new(Cell::new(0));
    let liars = plan.liars();
    let make_player = move |node| {
        let process = processes.replace(processes.get() + 1);
        Player {
            liar: liars.contains(&node).then(|| Liar::new(process)),
            ..Player::new(seed, process)
        }
    };
    let mut lab =
        Lab::new(plan.config.clone(), plan.hosting, make_player).expect("plans are valid");
    add_nodes(&mut lab, &plan);
    let checked = catch_unwind(AssertUnwindSafe(|| {
        play(&mut lab, &plan).and_then(|played| check(&lab, &plan, &played))
    }));
    let violation =
        checked.map_or_else(|_| Some(Violation("a process panicked".into())), Result::err);
    let story = if violation.is_some() { tell_story(&lab, &plan) } else { String::new() };
    SwarmRun { violation, story }
}

fn add_nodes(lab: &mut Lab<Player>, plan: &Plan) {
    for (index, node) in plan.nodes.iter().cloned().enumerate() {
        let seat = (index < plan.players()).then_some(SeatId(index as u16));
        let node = match plan.lock {
            Lock::Open => node,
            Lock::Password => {
                lab.set_password("sesame");
                node.with_password("sesame")
            }
            Lock::Tickets => node.with_ticket(lab.issue_ticket(seat)),
        };
        lab.add(node);
    }
    if let Some(intruder) = plan.intruder.clone() {
        let intruder = lab.add(intruder);
        lab.keep_received(intruder);
    }
}

/// What the checks must know beside the plan.
struct Played {
    /// When the last fault ended.
    healed: Duration,
    solo_changes: Vec<SoloChange>,
}

/// A change to the state of the player of a match for one.
struct SoloChange {
    /// Which of the player's processes had it, from 0.
    process: usize,
    /// The turn after which it was made.
    turn: u64,
    noise: u64,
}

/// Numbers the commands that its peer accepts.
struct Player {
    typed: Typed<Churn>,
    /// Plays in its place.
    liar: Option<Liar>,
    process: u32,
    given: u32,
    wins: bool,
    /// By tick and value, how many more events were predicted than were confirmed or cancelled.
    open_events: BTreeMap<(u64, u8), i32>,
    random: Random,
}

impl Player {
    fn new(seed: u64, process: u32) -> Self {
        let typed = Typed::new(seed, |runner: &Runner<Churn>, hand| {
            if runner.turns().is_multiple_of(16) {
                hand.input(runner.state().mix as u8);
            }
        });
        Self {
            typed: typed
                .with_state_sync(draw_choices(&mut Random::new(seed, 200 + u64::from(process)))),
            liar: None,
            process,
            given: 0,
            wins: false,
            open_events: BTreeMap::new(),
            random: Random::new(seed, 100 + u64::from(process)),
        }
    }

    fn is_out(&self, peer: &Peer) -> bool {
        let state = self.liar.as_ref().map_or(self.typed.client().state(), Liar::state);
        state.zip(peer.seat()).is_some_and(|(state, seat)| {
            state.outcome().seats()[seat.index()].result() != SeatResult::Undecided
        })
    }

    fn give(&mut self, peer: &mut Peer, now: Time, bytes: usize) {
        let command = Numbered {
            process: self.process,
            count: self.given,
            wins: self.wins,
            padding: vec![0; bytes],
        };
        self.given += u32::from(self.typed.client().send(&mut (peer, now), &command).is_ok());
    }
}

impl GameLoop for Player {
    fn game(&self) -> Game {
        self.typed.game()
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let ticks = match &mut self.liar {
            Some(liar) => liar.frame(peer, now),
            None => self.typed.frame(peer, now),
        };
        for event in self.typed.client_mut().drain_marked_events() {
            let change =
                if event.mark() == Mark::Predicted { 1 } else { -i32::from(!event.is_new()) };
            *self.open_events.entry((event.tick(), *event.event())).or_default() += change;
        }
        if ticks > 0 && self.random.chance(0.15) {
            self.give(peer, now, 4);
        }
        ticks
    }

    fn wake_at(&self) -> Option<Time> {
        self.typed.wake_at()
    }

    fn referee(&self) -> Option<RelayReferee> {
        self.typed.referee()
    }
}

fn play(lab: &mut Lab<Player>, plan: &Plan) -> Result<Played, Violation> {
    // The lobby cannot fill without a player, so the storm waits until it has closed everywhere.
    let players: Vec<_> = (plan.first_node()..).take(plan.players()).map(NodeId).collect();
    let has_closed = |lab: &Lab<Player>| {
        players.iter().all(|node| {
            lab.peer(*node).and_then(|peer| peer.lobby()).is_some_and(|it| it.is_closed())
        })
    };
    ensure(lab.run_until(DEADLINE, has_closed), || "the lobby never closed".into())?;
    let start = lab.now();
    let mut played = Played { healed: start + plan.calm(), solo_changes: Vec::new() };
    for (at, injection) in plan.injections.iter().cloned() {
        lab.run_for((start + at).saturating_sub(lab.now()));
        match injection {
            Injection::Fault(fault) => lab.inject(fault),
            Injection::Request(node, request) => {
                lab.act(node, |peer, _, now| peer.request(now, request));
            }
            Injection::Desync(node) => {
                let process = lab.nodes[node.0].records.len().saturating_sub(1);
                let change = lab.act(node, |_, player, _| {
                    let client = player.typed.client_mut();
                    let (turn, noise) =
                        (client.runner().map_or(0, Runner::turns) + 1, player.random.next());
                    client.inject_desync(turn, move |state| state.mix ^= noise);
                    SoloChange { process, turn, noise }
                });
                let is_solo = plan.is_solo() && node == players[0];
                played.solo_changes.extend(change.filter(|_| is_solo));
            }
            Injection::Lie(node, lie) => {
                lab.act(node, |_, player, _| player.liar.as_mut().map(|liar| liar.begin(lie)));
            }
            Injection::Flood(node, count, bytes) => {
                lab.act(node, |peer, player, now| {
                    (0..count).for_each(|_| player.give(peer, now, bytes))
                });
            }
        }
    }
    if plan.is_open_ended {
        lab.run_for((played.healed + Duration::from_secs(1)).saturating_sub(lab.now()));
        demand_progress(lab, plan, &players)?;
        for &node in &players {
            lab.act(node, |_, player, _| player.wins = true);
        }
    }
    // A restart undoes a lone host's desync, so `check` tests each process's hashes by themselves.
    lab.shares_hashes = !plan.is_hosted_solo() || played.solo_changes.is_empty();
    lab.run_to_end(DEADLINE)?;
    Ok(played)
}

/// Once the faults have healed, each player who is still in the game must get a command through.
fn demand_progress(
    lab: &mut Lab<Player>,
    plan: &Plan,
    players: &[NodeId],
) -> Result<(), Violation> {
    let goals: Vec<_> = players
        .iter()
        .filter_map(|node| Some((*node, lab.peer(*node)?.report().commands_sent + 1)))
        .collect();
    let is_stuck = |lab: &Lab<Player>, (node, goal): &(NodeId, u64)| {
        let is_out = lab.game(*node).zip(lab.peer(*node)).is_some_and(|(it, peer)| it.is_out(peer));
        let peer = lab
            .peer(*node)
            .filter(|peer| lab.nodes[node.0].is_running && peer.ending().is_none() && !is_out);
        peer.map(Peer::report)
            .is_some_and(|report| report.commands_executed + report.commands_expired < *goal)
    };
    let seconds = if plan.is_mild { 15 } else { 130 };
    for _ in 0..seconds {
        lab.run_for(Duration::from_secs(1));
        if !goals.iter().any(|goal| is_stuck(lab, goal)) {
            return Ok(());
        }
    }
    let stuck: Vec<_> =
        goals.iter().filter(|goal| is_stuck(lab, goal)).map(|(node, _)| node.0).collect();
    Err(Violation(format!(
        "{seconds} s after the faults healed, no command of processes {stuck:?} runs"
    )))
}

fn tell_story(lab: &Lab<Player>, plan: &Plan) -> String {
    let (header, settings) = (plan.config.header(), plan.config.settings());
    let mut story = format!(
        "{:?}, {:?}, {} ticks a turn at {} Hz, {settings:?}\n",
        plan.hosting,
        plan.lock,
        header.ticks_per_turn(),
        header.start().tick_rate()
    );
    let mut line = |text: String| writeln!(story, "{text:.300}").expect("a string takes any text");
    (plan.first_node()..)
        .zip(&plan.nodes)
        .for_each(|(index, node)| line(format!("process {index}: {node:?}")));
    plan.injections.iter().for_each(|(at, injection)| {
        line(format!("{at:.2?} after the lobby closed: {injection:?}"))
    });
    let mut events: Vec<_> = lab
        .peers()
        .flat_map(|node| lab.events(node).iter().map(move |(at, it)| (*at, node, it)))
        .collect();
    events.sort_by_key(|(at, node, _)| (*at, *node));
    for (at, node, event) in events
        .into_iter()
        .filter(|(.., event)| !matches!(event, Event::Lobby(_) | Event::Expired(_)))
    {
        line(format!("{:7.3} s, process {}: {event:?}", at.as_secs_f64(), node.0));
    }
    story
}
