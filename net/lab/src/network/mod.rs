//! A network of connections like QUIC's: a handshake, datagrams, and one reliable stream each way.

mod flight;
mod meeting;
mod sender;
mod wire;

use std::collections::BTreeMap;

use tercio_proto::ConnId;

use self::meeting::{Meeting, Member, Probe};
use self::sender::Sender;
use self::wire::Wire;
use crate::fault::Direction;
use crate::link::LinkSpec;
use crate::node::NodeId;
use crate::random::Random;
use crate::router::Mappings;

/// A dial starts a fresh handshake this often.
const REDIAL_MICROS: u64 = 500_000;
/// A handshake takes two round trips, and the far end knows of it after three of these legs.
const HANDSHAKE_LEGS: u8 = 4;
const HANDSHAKE_BYTES: usize = 600;

/// Something for a process.
pub(crate) enum Delivery {
    Accepted(NodeId),
    Connected,
    Datagram(Vec<u8>),
    Message(Vec<u8>),
    Moved(NodeId),
    Closed,
}

/// One end of a connection: its place in the list, and 0 for the end that dialled.
#[derive(Clone, Copy)]
struct End(usize, usize);

enum Event {
    Deliver(End, Delivery),
    /// This leg of a handshake arrives; leg 0 starts one.
    Handshake(usize, u8),
    Wake(End),
    WakeMember(NodeId),
    Probe(Probe),
}

struct Connection {
    nodes: [NodeId; 2],
    ids: [ConnId; 2],
    /// The address that was dialled, as a count of the far process's moves.
    address: Option<u32>,
    is_open: [bool; 2],
    is_established: bool,
    senders: [Sender; 2],
}

pub(crate) struct Port {
    pub link: LinkSpec,
    /// Rises with each change of address.
    pub address: u32,
    pub is_up: bool,
    /// Until when its process takes nothing in.
    pub frozen_until: u64,
    pub mappings: Mappings,
    /// Set while its process is at the meeting.
    member: Option<Member>,
    /// Whether a member of the meeting has sent it a packet directly, or it has sent one.
    pub is_exposed: bool,
    wires: [Wire; 2],
    ends: BTreeMap<ConnId, End>,
}

struct Block {
    near: Vec<NodeId>,
    far: Option<NodeId>,
    direction: Direction,
    until: u64,
}

pub(crate) struct Network {
    pub now: u64,
    pub ports: Vec<Port>,
    connections: Vec<Connection>,
    pub meeting: Option<Meeting>,
    blocks: Vec<Block>,
    events: BTreeMap<(u64, u64), Event>,
    serial: u64,
    random: Random,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let random = Random::new(seed, 1);
        let (ports, connections, blocks) = Default::default();
        Self {
            now: 0,
            ports,
            connections,
            meeting: None,
            blocks,
            events: BTreeMap::new(),
            serial: 0,
            random,
        }
    }

    pub fn add_port(&mut self, link: LinkSpec) {
        let (wires, ends) = Default::default();
        let mappings = Mappings::new(link.router);
        self.ports.push(Port {
            link,
            address: 0,
            is_up: false,
            frozen_until: 0,
            mappings,
            member: None,
            is_exposed: false,
            wires,
            ends,
        });
    }

    /// Stops packets between `near` and `far`, or all others.
    pub fn block(
        &mut self,
        near: Vec<NodeId>,
        far: Option<NodeId>,
        direction: Direction,
        micros: u64,
    ) {
        self.blocks.retain(|block| block.until > self.now);
        self.blocks.push(Block { near, far, direction, until: self.now.saturating_add(micros) });
    }

    fn is_blocked(&self, from: NodeId, to: NodeId) -> bool {
        self.blocks.iter().filter(|block| block.until > self.now).any(|block| {
            let crosses = |near: NodeId, far: NodeId| {
                block.near.contains(&near)
                    && block.far.map_or(!block.near.contains(&far), |only| only == far)
            };
            (block.direction != Direction::Inward && crosses(from, to))
                || (block.direction != Direction::Outward && crosses(to, from))
        })
    }

    /// When a packet that is sent now arrives, unless it is lost.
    fn transit(&mut self, from: NodeId, to: NodeId, bytes: usize) -> Option<u64> {
        let bytes = match self.is_routed(from, to) {
            true => self.route(from, to, bytes)?,
            false => Some(bytes).filter(|_| !self.is_blocked(from, to))?,
        };
        let time = self.cross_link(from, 0, self.now, bytes)?;
        self.cross_link(to, 1, time, bytes)
    }

    /// When a packet has crossed a process's link, outward (0) or inward (1), unless it is lost.
    fn cross_link(&mut self, node: NodeId, way: usize, time: u64, bytes: usize) -> Option<u64> {
        let port = &mut self.ports[node.0];
        port.wires[way].carry(&port.link, time, bytes, &mut self.random)
    }

    fn schedule(&mut self, time: u64, event: Event) {
        self.serial += 1;
        self.events.insert((time, self.serial), event);
    }

    pub fn next_time(&self) -> Option<u64> {
        self.events.keys().next().map(|(time, _)| *time)
    }

    /// Runs the next event, and returns what it brings a process.
    pub fn step(&mut self) -> Option<(NodeId, ConnId, Delivery)> {
        match self.events.pop_first()?.1 {
            Event::Deliver(end, delivery) => return self.deliver(end, delivery),
            Event::Handshake(index, leg) => self.shake_hands(index, leg),
            Event::Wake(end) => self.wake(end),
            Event::WakeMember(node) => self.wake_member(node),
            Event::Probe(probe) => _ = self.deliver_probe(probe),
        }
        None
    }

    fn deliver(
        &mut self,
        end @ End(index, side): End,
        delivery: Delivery,
    ) -> Option<(NodeId, ConnId, Delivery)> {
        let connection = &mut self.connections[index];
        let (node, id) = (connection.nodes[side], connection.ids[side]);
        let thaw = self.ports[node.0].frozen_until;
        if !connection.is_open[side] {
            return None;
        }
        if thaw > self.now {
            // A socket's buffer holds only so much.
            if !matches!(delivery, Delivery::Datagram(_)) || self.random.chance(0.2) {
                self.schedule(thaw, Event::Deliver(end, delivery));
            }
            return None;
        }
        if matches!(delivery, Delivery::Closed) {
            connection.is_open[side] = false;
            connection.senders[side].abandon();
            self.ports[node.0].ends.remove(&id);
        } else if matches!(delivery, Delivery::Datagram(_)) {
            self.end_backoff(index);
        }
        Some((node, id, delivery))
    }

    pub fn dial(&mut self, from: NodeId, id: ConnId, to: NodeId, address: Option<u32>) {
        let index = self.connections.len();
        self.connections.push(Connection {
            nodes: [from, to],
            ids: [id, ConnId(index as u64)],
            address,
            is_open: [true, false],
            is_established: false,
            senders: Default::default(),
        });
        self.ports[from.0].ends.insert(id, End(index, 0));
        self.shake_hands(index, 0);
    }

    fn shake_hands(&mut self, index: usize, leg: u8) {
        let connection = &mut self.connections[index];
        let ([dialler, far], side) = (connection.nodes, usize::from(leg % 2));
        if !connection.is_open[0] || connection.is_established {
            return;
        }
        let (port, (from, to)) =
            (&self.ports[far.0], (connection.nodes[side], connection.nodes[1 - side]));
        let is_there =
            port.is_up && connection.address.is_none_or(|address| address == port.address);
        if leg == 0 {
            self.call(dialler, far);
            self.schedule(self.now + REDIAL_MICROS, Event::Handshake(index, 0));
        } else if leg == HANDSHAKE_LEGS {
            (connection.is_established, connection.is_open[1]) = (true, is_there);
            if is_there {
                self.ports[far.0].ends.insert(ConnId(index as u64), End(index, 1));
                self.schedule(self.now, Event::Deliver(End(index, 1), Delivery::Accepted(dialler)));
            }
            return self.schedule(self.now, Event::Deliver(End(index, 0), Delivery::Connected));
        }
        if is_there
            && self.ports[from.0].frozen_until <= self.now
            && let Some(arrival) = self.transit(from, to, HANDSHAKE_BYTES)
        {
            self.schedule(arrival, Event::Handshake(index, leg + 1));
        }
    }

    pub fn send_datagram(&mut self, from: NodeId, id: ConnId, bytes: Vec<u8>) {
        if let Some(&end) = self.ports[from.0].ends.get(&id) {
            self.enqueue_datagram(end, bytes);
        }
    }

    pub fn send_message(&mut self, from: NodeId, id: ConnId, bytes: Vec<u8>) {
        if let Some(&end) = self.ports[from.0].ends.get(&id) {
            self.enqueue(end, Delivery::Message(bytes));
        }
    }

    pub fn close(&mut self, from: NodeId, id: ConnId) {
        let Some(end @ End(index, side)) = self.ports[from.0].ends.remove(&id) else { return };
        self.connections[index].is_open[side] = false;
        if self.connections[index].is_established {
            self.enqueue(end, Delivery::Closed);
        }
    }

    /// The process is gone, with all that it had not sent.
    pub fn kill(&mut self, node: NodeId) {
        let port = &mut self.ports[node.0];
        (port.is_up, port.frozen_until, port.member) = (false, 0, None);
        port.mappings.forget();
        for End(index, side) in std::mem::take(&mut port.ends).into_values() {
            self.connections[index].is_open[side] = false;
            self.connections[index].senders[side].abandon();
        }
    }

    pub fn change_address(&mut self, node: NodeId) {
        self.ports[node.0].address += 1;
        self.ports[node.0].mappings.forget();
        for end in self.ports[node.0].ends.values().copied().collect::<Vec<_>>() {
            if self.connections[end.0].is_established && self.meeting.is_none() {
                self.enqueue(end, Delivery::Moved(node));
            }
        }
    }
}
