//! One process in the lab.

use std::time::Duration;

use tercio_proto::handshake::Credentials;
use tercio_proto::{Event, Host, Machine, Peer, PeerId, Record, Time};

use crate::game::GameLoop;
use crate::link::LinkSpec;

/// Names a process of a [`Lab`](crate::Lab).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

impl NodeId {
    /// Its place among the lab's processes, in the order in which they were added.
    pub fn index(self) -> usize {
        self.0
    }

    pub(crate) fn of(identity: PeerId) -> Option<Self> {
        u64::from_le_bytes(*identity.0.first_chunk()?).try_into().ok().map(Self)
    }

    pub(crate) fn identity(self, machine: usize) -> PeerId {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&(self.0 as u64).to_le_bytes());
        bytes[8..16].copy_from_slice(&(machine as u64).to_le_bytes());
        PeerId(bytes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Relay,
    Player,
    Spectator,
}

/// A process to add to a [`Lab`](crate::Lab).
#[derive(Clone, Debug)]
pub struct NodeSpec {
    pub(crate) role: Role,
    pub(crate) link: LinkSpec,
    pub(crate) starts_after: Duration,
    pub(crate) auto_ready: bool,
    pub(crate) credentials: Credentials,
    pub(crate) changes_machine: bool,
    pub(crate) hides_address: bool,
    clock_start: Duration,
    drift_ppm: i32,
    /// What faults have added to its clock, in the lab's microseconds.
    skew: i64,
    /// Its clock stands still until this time of the lab.
    stopped_until: u64,
}

impl NodeSpec {
    pub(crate) fn new(role: Role, link: LinkSpec) -> Self {
        let (starts_after, credentials, changes_machine, clock_start) = Default::default();
        Self {
            role,
            link,
            starts_after,
            auto_ready: true,
            credentials,
            changes_machine,
            hides_address: false,
            clock_start,
            drift_ppm: 0,
            skew: 0,
            stopped_until: 0,
        }
    }

    /// A player. Those that are there before the lobby closes get seats in the order in which they
    /// were added, whatever their links.
    pub fn player(link: LinkSpec) -> Self {
        Self::new(Role::Player, link)
    }

    /// A spectator.
    pub fn spectator(link: LinkSpec) -> Self {
        Self::new(Role::Spectator, link)
    }

    /// Starts the process only after this long.
    #[must_use]
    pub fn starting_after(mut self, time: Duration) -> Self {
        self.starts_after = time;
        self
    }

    /// Sets whether the player is ready without saying so.
    #[must_use]
    pub fn with_auto_ready(mut self, auto_ready: bool) -> Self {
        self.auto_ready = auto_ready;
        self
    }

    /// Shows this password to the host.
    #[must_use]
    pub fn with_password(mut self, password: impl Into<String>) -> Self {
        self.credentials.password = Some(password.into());
        self
    }

    /// Shows this [ticket](crate::Lab::issue_ticket) to the host.
    #[must_use]
    pub fn with_ticket(mut self, ticket: impl Into<String>) -> Self {
        self.credentials.ticket = Some(ticket.into());
        self
    }

    /// After a crash, starts again on another machine, and so with another identity.
    #[must_use]
    pub fn changing_machine(mut self) -> Self {
        self.changes_machine = true;
        self
    }

    /// Has all its packets forwarded by the meeting place, so that no other player learns where it is.
    #[must_use]
    pub fn hiding_address(mut self) -> Self {
        self.hides_address = true;
        self
    }

    /// Sets what its clock shows at the lab's time 0, and how many millionths it runs fast, up to
    /// a tenth either way.
    #[must_use]
    pub fn with_clock(mut self, start: Duration, drift_ppm: i32) -> Self {
        (self.clock_start, self.drift_ppm) = (start, drift_ppm.clamp(-100_000, 100_000));
        self
    }

    /// What its clock shows at a time of the lab.
    pub(crate) fn clock(&self, lab: u64) -> Time {
        let run = lab.max(self.stopped_until) as i64 + self.skew;
        let drift = i128::from(run) * i128::from(self.drift_ppm) / 1_000_000;
        Time::from(self.clock_start) + (run + drift as i64)
    }

    pub(crate) fn stop_clock(&mut self, now: u64, until: u64) {
        self.skew -= until.saturating_sub(now.max(self.stopped_until)) as i64;
        self.stopped_until = self.stopped_until.max(until);
    }

    pub(crate) fn advance_clock(&mut self, micros: u64) {
        self.skew = (self.skew + micros as i64).min(1 << 58);
    }

    /// A time of the lab, about the first, at which its clock shows at least `time`.
    pub(crate) fn when(&self, time: Time) -> u64 {
        let elapsed = (time - Time::from(self.clock_start)).max(0) as u64;
        let run = match self.drift_ppm {
            0 => elapsed,
            drift => (u128::from(elapsed) * 1_000_000 / (1_000_000 + drift) as u128) as u64 + 2,
        };
        run.saturating_add_signed(-self.skew).max(self.stopped_until)
    }
}

pub(crate) enum Process<G> {
    Relay(Box<Host>),
    Peer(Box<Peer>, G),
}

impl<G> Process<G> {
    pub fn machine(&mut self) -> &mut dyn Machine {
        match self {
            Self::Relay(host) => &mut **host,
            Self::Peer(peer, _) => &mut **peer,
        }
    }

    pub fn backlog(&self) -> u64 {
        match self {
            Self::Relay(host) => host.backlog(),
            Self::Peer(peer, _) => peer.backlog(),
        }
    }
}

/// What a peer has shown by some time.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub micros: u64,
    pub latency: Option<Duration>,
    pub stall_ms: u64,
}

pub(crate) struct Node<G> {
    pub spec: NodeSpec,
    /// Its latest process, even if that has died.
    pub process: Option<Process<G>>,
    /// The player whom its user named to join through, if not the first.
    pub origin: Option<NodeId>,
    /// How often it has changed its machine.
    pub machine: usize,
    pub is_running: bool,
    /// When its process came to an end of its own accord.
    pub finished_at: Option<Duration>,
    /// Whether it will be started, or started again.
    pub is_expected: bool,
    /// What each of its processes recorded.
    pub records: Vec<Vec<Record>>,
    pub events: Vec<(Duration, Event)>,
    pub samples: Vec<Sample>,
    pub peak_backlog: u64,
    /// Every datagram and message that has reached it, if they are kept.
    pub received: Option<Vec<Vec<u8>>>,

    /// When its machine and its game loop are next due, in the lab's microseconds.
    pub timeout_at: u64,
    pub frame_at: u64,
    pub busy_until: u64,
    pub frame_interval: u64,
    pub tick_cost: u64,
    pub garbles: f64,
}

impl<G: GameLoop> Node<G> {
    pub fn new(spec: NodeSpec) -> Self {
        Self {
            spec,
            process: None,
            origin: None,
            machine: 0,
            is_running: false,
            finished_at: None,
            is_expected: true,
            records: Vec::new(),
            events: Vec::new(),
            samples: Vec::new(),
            peak_backlog: 0,
            received: None,
            timeout_at: u64::MAX,
            frame_at: u64::MAX,
            busy_until: 0,
            frame_interval: 0,
            tick_cost: 0,
            garbles: 0.0,
        }
    }

    pub fn peer(&self) -> Option<&Peer> {
        match &self.process {
            Some(Process::Peer(peer, _)) => Some(peer),
            _ => None,
        }
    }

    pub fn run_frame(&mut self, now: u64, is_sampled: bool) {
        let Some(Process::Peer(peer, game)) = &mut self.process else { return };
        let ticks = game.frame(peer, self.spec.clock(now));
        self.busy_until = now + self.frame_interval.max(self.tick_cost * u64::from(ticks)).max(1);
        if is_sampled && ticks > 0 {
            let (latency, stall_ms) = (peer.take_latency(), peer.report().stall_ms);
            if latency.is_some() || self.samples.last().map_or(0, |last| last.stall_ms) != stall_ms
            {
                self.samples.push(Sample { micros: now, latency, stall_ms });
            }
        }
    }

    /// Takes the process's records and events, and works out when it is next due.
    pub fn observe(&mut self, now: u64, frozen_until: u64) {
        let Some(process) = &mut self.process else { return };
        if let Some(records) = self.records.last_mut() {
            records.extend(std::iter::from_fn(|| process.machine().poll_record()));
        }
        self.peak_backlog = self.peak_backlog.max(process.backlog());
        let when = |time: Option<Time>| {
            time.map_or(u64::MAX, |time| self.spec.when(time).max(frozen_until))
        };
        self.timeout_at = when(process.machine().poll_timeout());
        if let Process::Peer(peer, game) = process {
            let events = std::iter::from_fn(|| peer.poll_event());
            self.events.extend(events.map(|event| (Duration::from_micros(now), event)));
            let wish = game.wake_at().filter(|_| peer.ending().is_none());
            self.frame_at =
                when(peer.next_step_at(self.spec.clock(now))).min(when(wish)).max(self.busy_until);
        }
    }

    pub fn stop(&mut self) {
        (self.is_running, self.timeout_at, self.frame_at) = (false, u64::MAX, u64::MAX);
    }
}
