//! A match in virtual time: its processes, and the clock that runs them.

mod access;
mod drive;
mod faults;
mod processes;
mod transport;

use std::collections::BTreeMap;
use std::time::Duration;

use tercio_core::{SeatId, Turn};
use tercio_proto::{ConfigError, Event, Host, MatchConfig, Peer, Record, Time};

use self::processes::Journal;
use crate::fault::Fault;
use crate::game::GameLoop;
use crate::link::LinkSpec;
use crate::network::Network;
use crate::node::{Node, NodeId, NodeSpec, Process, Role};
use crate::random::Random;

/// Who hosts a match in the lab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hosting {
    /// A dedicated relay, in the middle of the network.
    #[default]
    Relay,
    /// The same, with a [referee](GameLoop::referee).
    RefereedRelay,
    /// The first player that is added.
    Player,
    /// A relay that knows the game, and starts a referee for what the players cannot settle.
    RelayWithRefereeOnCall,
}

impl Hosting {
    pub(crate) fn has_referee(self) -> bool {
        matches!(self, Self::RefereedRelay | Self::RelayWithRefereeOnCall)
    }
}

enum Planned {
    Start(NodeId),
    /// The relay's journal has the last turn for good.
    Sync,
    /// A hosting player who has restarted and not found the match stops waiting.
    GiveUp(NodeId),
    Fault(Fault),
}

/// Runs the real protocol between processes that are joined by simulated links.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use tercio_core::*;
/// # use tercio_lab::*;
/// # use tercio_proto::{MatchConfig, Settings};
/// use std::time::Duration;
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Tally(u64);
/// # impl Simulation for Tally {
/// #     const GAME: Game = Game::new("tally", 1);
/// #     type Setup = ();
/// #     type Command = u64;
/// #     type Input = ();
/// #     type Event = ();
/// #     fn new(_: &(), _: &Start) -> Result<Self, SetupError> { Ok(Tally(0)) }
/// #     fn step(&mut self, tick: &mut Tick<'_, Self>) {
/// #         self.0 += tick.commands().iter().map(|issued| issued.command()).sum::<u64>();
/// #     }
/// # }
///
/// let header = Header::of::<Tally>(&(), Start::new(7, 20).with_players(2)).with_limit_seconds(20);
/// let config = MatchConfig::new(header, Settings::default());
/// let mut lab = Lab::new(config, Hosting::Relay, |node| {
///     Typed::<Tally>::new(node.index() as u64, |_, hand| hand.command(1))
/// })?;
/// let steady = lab.add(NodeSpec::player("delay=40".parse()?));
/// let shaky = lab.add(NodeSpec::player("delay=40,loss=10%".parse()?));
/// lab.plan(Duration::from_secs(5), Fault::outage(shaky, Duration::from_secs(4)));
/// lab.run_to_end(Duration::from_secs(60))?;
/// assert_eq!(lab.peer(steady).unwrap().report().stall_ms, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lab<G> {
    pub(crate) config: MatchConfig,
    hosting: Hosting,
    earlier_turns: Vec<Turn>,
    make_game: Box<dyn FnMut(NodeId) -> G>,
    pub(crate) nodes: Vec<Node<G>>,
    network: Network,
    planned: BTreeMap<(u64, u64), Planned>,
    plans: u64,
    is_sampled: bool,
    /// Whether the audit expects the same hashes from every process.
    pub(crate) shares_hashes: bool,
    password: Option<String>,
    ticketed_seats: Vec<SeatId>,
    journal: Journal,
    random: Random,
}

impl<G: GameLoop> Lab<G> {
    /// A lab with no players yet. Its chances follow from the match's seed. `make_game` is called
    /// each time that a process starts.
    ///
    /// # Errors
    /// When no host would take the match.
    pub fn new(
        config: MatchConfig,
        hosting: Hosting,
        make_game: impl FnMut(NodeId) -> G + 'static,
    ) -> Result<Self, ConfigError> {
        Self::resume(config, Vec::new(), hosting, make_game)
    }

    /// As [`new`](Self::new), for a match that goes on after these turns.
    ///
    /// # Errors
    /// Also when the match cannot go on from there.
    pub fn resume(
        config: MatchConfig,
        earlier_turns: Vec<Turn>,
        hosting: Hosting,
        make_game: impl FnMut(NodeId) -> G + 'static,
    ) -> Result<Self, ConfigError> {
        let seed = config.header().start().seed();
        let mut lab = Self {
            config,
            hosting,
            earlier_turns,
            make_game: Box::new(make_game),
            nodes: Vec::new(),
            network: Network::new(seed),
            planned: BTreeMap::new(),
            plans: 0,
            is_sampled: false,
            shares_hashes: true,
            password: None,
            ticketed_seats: Vec::new(),
            journal: Journal::default(),
            random: Random::new(seed, 0),
        };
        Host::resume(
            Time::default(),
            lab.config.clone(),
            lab.earlier_turns.clone(),
            lab.host_options(0),
        )?;
        if hosting != Hosting::Player {
            lab.add(NodeSpec::new(Role::Relay, LinkSpec::default()));
        }
        Ok(lab)
    }

    /// Adds a process.
    pub fn add(&mut self, spec: NodeSpec) -> NodeId {
        let node = NodeId(self.nodes.len());
        self.network.add_port(spec.link.clone());
        if spec.link.router.is_some() || spec.hides_address {
            self.network.open_meeting(self.relay());
        }
        self.put_off(self.now() + spec.starts_after, Planned::Start(node));
        self.nodes.push(Node::new(spec));
        node
    }

    /// The dedicated relay, if there is one.
    pub fn relay(&self) -> Option<NodeId> {
        (self.hosting != Hosting::Player).then_some(NodeId(0))
    }

    /// Whether its players find each other at a meeting place, because one has a router or hides.
    pub fn has_meeting_place(&self) -> bool {
        self.network.meeting.is_some()
    }

    /// Every process but the relay.
    pub fn peers(&self) -> impl Iterator<Item = NodeId> + use<G> {
        (usize::from(self.relay().is_some())..self.nodes.len()).map(NodeId)
    }

    /// Has something happen at a time of the lab, or at once if that has passed.
    pub fn plan(&mut self, at: Duration, fault: Fault) {
        self.put_off(at, Planned::Fault(fault));
    }

    fn put_off(&mut self, at: Duration, planned: Planned) {
        self.plans += 1;
        self.planned.insert((micros(at).max(self.network.now), self.plans), planned);
    }

    /// Keeps each peer's latencies and stalls from now on, for [`plot`](Self::plot).
    pub fn keep_timeline(&mut self) {
        self.is_sampled = true;
    }

    /// Keeps all that reaches a process from now on, for [`received`](Self::received).
    #[doc(hidden)]
    pub fn keep_received(&mut self, node: NodeId) {
        self.nodes.get_mut(node.0).into_iter().for_each(|node| node.received = Some(Vec::new()));
    }

    /// The datagrams and messages that have reached a process, in order: all that a modified client
    /// could know.
    #[doc(hidden)]
    pub fn received(&self, node: NodeId) -> &[Vec<u8>] {
        self.nodes.get(node.0).and_then(|node| node.received.as_deref()).unwrap_or_default()
    }

    /// How long the lab has run.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.network.now)
    }

    /// Lets this much time pass.
    pub fn run_for(&mut self, time: Duration) {
        self.run_until(time, |_| false);
    }

    /// Runs until `is_done` holds, for at most `limit`. Returns whether it does.
    pub fn run_until(&mut self, limit: Duration, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        let deadline = self.network.now.saturating_add(micros(limit));
        while !is_done(self) {
            if !self.step(deadline) {
                self.network.now = deadline;
                return false;
            }
        }
        true
    }

    /// Whether every process has finished or died for good.
    pub fn is_over(&self) -> bool {
        self.nodes.iter().all(|node| !node.is_running && !node.is_expected)
    }

    /// A process's latest peer, once it has started.
    pub fn peer(&self, node: NodeId) -> Option<&Peer> {
        self.nodes.get(node.0)?.peer()
    }

    /// The relay's latest host, once it has started.
    pub fn relay_host(&self) -> Option<&Host> {
        if let Some(Process::Relay(host)) = &self.nodes.first()?.process {
            Some(host)
        } else {
            None
        }
    }

    /// A process's latest game loop, once it has started.
    pub fn game(&self, node: NodeId) -> Option<&G> {
        match self.nodes.get(node.0)?.process.as_ref()? {
            Process::Peer(_, game) => Some(game),
            Process::Relay(_) => None,
        }
    }

    /// Acts as a process's user would, with its peer, its game loop and the time on its clock.
    /// Returns `None` if the process is not running.
    pub fn act<R>(
        &mut self,
        node: NodeId,
        action: impl FnOnce(&mut Peer, &mut G, Time) -> R,
    ) -> Option<R> {
        let running = self.nodes.get_mut(node.0).filter(|node| node.is_running)?;
        let Some(Process::Peer(peer, game)) = &mut running.process else { return None };
        let result = action(peer, game, running.spec.clock(self.network.now));
        self.drain(node);
        Some(result)
    }

    /// The events of a process, over all its restarts, each with its time.
    pub fn events(&self, node: NodeId) -> &[(Duration, Event)] {
        self.nodes.get(node.0).map_or(&[], |node| &node.events)
    }

    /// What a process has recorded since it last started.
    pub fn records(&self, node: NodeId) -> &[Record] {
        self.nodes.get(node.0).and_then(|node| node.records.last()).map_or(&[], Vec::as_slice)
    }

    /// The turns among a process's [`records`](Self::records).
    pub fn turns(&self, node: NodeId) -> impl Iterator<Item = &Turn> {
        turns_in(self.records(node))
    }

    /// Whether, in a match with a meeting place, a process has sent a packet straight to another
    /// player or spectator, or been sent one. Either shows its address.
    pub fn is_exposed(&self, node: NodeId) -> bool {
        self.network.ports.get(node.0).is_some_and(|port| port.is_exposed)
    }

    /// The most values that a process has had in its queues at once.
    #[doc(hidden)]
    pub fn peak_backlog(&self, node: NodeId) -> u64 {
        self.nodes.get(node.0).map_or(0, |node| node.peak_backlog)
    }
}

pub(crate) fn turns_in(records: &[Record]) -> impl DoubleEndedIterator<Item = &Turn> + Clone {
    records.iter().filter_map(|record| match record {
        Record::Turn(turn) => Some(turn),
        _ => None,
    })
}

/// Times beyond a century are a century, which keeps sums of them small.
fn micros(time: Duration) -> u64 {
    time.as_micros().min(100 * 365 * 86_400 * 1_000_000) as u64
}
