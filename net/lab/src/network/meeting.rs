//! The meeting place in the middle of the network, and each process's routes through it.
//!
//! The routes and the place are the protocol's own, and their probes cross the simulated links and
//! routers. Only the connection to the place is simplified: it is served once a round trip.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use tercio_proto::meeting::{
    Binding, MeetingId, MeetingLimits, MeetingPlace, MemberId, Notice, Received, Relayed, Route,
    Routes,
};
use tercio_proto::{Peer, PeerId, Time};

use super::{Event, Network};
use crate::node::NodeId;

const PLACE: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::new(198, 51, 100, 1), 7450));
/// A relay's defaults.
const LIMITS: MeetingLimits = MeetingLimits {
    meetings: 1,
    members: 352,
    member_bytes_per_second: 512_000,
    total_bytes_per_second: 12_500_000,
};
/// The shortest round trip to the place.
const LEAST_ROUND_TRIP_MICROS: u64 = 20_000;

pub(crate) struct Meeting {
    /// The dedicated relay, or a number that no process has.
    node: NodeId,
    place: MeetingPlace,
    /// The place hears nothing before this time.
    down_until: u64,
    /// What its connections are of; it rises with each restart.
    starts: u64,
}

/// One process at the meeting.
pub(crate) struct Member {
    identity: PeerId,
    routes: Routes,
    connection: Connection,
    /// When its connection is next served, and when it is next woken at all.
    served_at: u64,
    wake_at: u64,
}

#[derive(Clone, Copy)]
enum Connection {
    /// It needs so many more round trips.
    Dialling(u8),
    Open {
        id: MemberId,
        start: u64,
    },
}

impl Connection {
    const NEW: Self = Self::Dialling(2);
}

/// A probe on its way from a public address to another.
pub(super) struct Probe {
    from: SocketAddr,
    to: SocketAddr,
    bytes: Vec<u8>,
}

impl Network {
    /// Opens the meeting place, which is `relay` if there is one.
    pub fn open_meeting(&mut self, relay: Option<NodeId>) {
        let (node, place) =
            (relay.unwrap_or(NodeId(usize::MAX)), MeetingPlace::new(LIMITS, [0; 32]));
        self.meeting.get_or_insert(Meeting { node, place, down_until: 0, starts: 0 });
    }

    /// The place forgets all, and is back after this long.
    pub fn crash_meeting(&mut self, micros: u64) {
        if let Some(meeting) = &mut self.meeting {
            (meeting.starts, meeting.down_until) = (meeting.starts + 1, self.now + micros);
            meeting.place = MeetingPlace::new(LIMITS, [meeting.starts as u8; 32]);
        }
    }

    /// Keeps a peer and its routes in step, as a driver over QUIC does.
    pub fn tend_routes(
        &mut self,
        node: NodeId,
        (identity, hides): (PeerId, bool),
        peer: &mut Peer,
    ) {
        let Some(meeting) = &self.meeting else { return };
        let is_hosted_by_player = meeting.node.0 == usize::MAX;
        if self.ports[node.0].member.is_none()
            && (is_hosted_by_player || peer.dedicated_mesh().is_some())
        {
            let secret = std::array::from_fn(|_| self.random.next() as u8);
            let routes = Routes::new(MeetingId::of_match([0; 16]), secret, (!hides).then(Vec::new));
            let (connection, served_at, wake_at) = (Connection::NEW, self.now, u64::MAX);
            self.ports[node.0].member =
                Some(Member { identity, routes, connection, served_at, wake_at });
            self.wake_member_at(node, self.now);
        }
        let (now, member) = (Time::from_micros(self.now), self.ports[node.0].member.as_mut());
        let routes = member.map(|it| &mut it.routes);
        peer.review_route(routes.as_ref().map(|routes| |host| routes.route(now, host)));
        routes.into_iter().for_each(|routes| _ = routes.set_participants(peer.participants()));
    }

    /// Whether packets between these two go by their routes, and not straight.
    pub(super) fn is_routed(&self, from: NodeId, to: NodeId) -> bool {
        self.meeting.as_ref().is_some_and(|it| it.node != from && it.node != to)
    }

    pub(super) fn call(&mut self, from: NodeId, to: NodeId) {
        let callee = self.ports[to.0].member.as_ref().map(|it| it.identity);
        if let Some((member, callee)) = self.ports[from.0].member.as_mut().zip(callee) {
            member.routes.call(callee.into());
        }
    }

    /// Whether no fault is in the way that a process has to another.
    pub(super) fn has_way(&self, from: NodeId, to: NodeId) -> bool {
        let [own, other] = [from, to].map(|node| self.ports[node.0].member.as_ref());
        let route = own
            .zip(other)
            .and_then(|(own, other)| own.routes.route(Time::from_micros(self.now), other.identity));
        match (&self.meeting, route) {
            (Some(it), Some(Route::Forwarded)) => {
                !self.is_blocked(from, it.node) && !self.is_blocked(it.node, to)
            }
            _ => !self.is_blocked(from, to),
        }
    }

    /// Takes a packet of a connection by its route. Returns its size on the links, if it gets there.
    pub(super) fn route(&mut self, from: NodeId, to: NodeId, bytes: usize) -> Option<usize> {
        let (now, identity) =
            (Time::from_micros(self.now), self.ports[to.0].member.as_ref()?.identity);
        let (mut destination, packet) =
            self.ports[from.0].member.as_mut()?.routes.wrap(now, identity, &vec![0; bytes])?;
        let mut source = self.leave(from, destination)?;
        if destination == PLACE {
            let Relayed::Forward(binding) = self.relay(source, &packet)? else { return None };
            (source, destination) = (PLACE, binding.remote);
        }
        self.enter(source, destination).filter(|node| *node == to)?;
        let received = self.ports[to.0].member.as_mut()?.routes.handle_packet(now, source, &packet);
        matches!(received, Received::Payload(..)).then_some(packet.len())
    }

    /// Does what is due for a process at the meeting.
    pub(super) fn wake_member(&mut self, node: NodeId) {
        let (now, port) = (self.now, &mut self.ports[node.0]);
        let Some(member) = port.member.as_mut().filter(|it| port.is_up && it.wake_at <= now) else {
            return;
        };
        member.wake_at = u64::MAX;
        if port.frozen_until > now {
            return self.wake_member_at(node, self.ports[node.0].frozen_until);
        } else if member.served_at <= now {
            member.served_at =
                now + (2 * port.link.delay.as_micros() as u64).max(LEAST_ROUND_TRIP_MICROS);
            self.serve_connection(node);
        }
        let Some(member) = &mut self.ports[node.0].member else { return };
        let probes: Vec<_> =
            std::iter::from_fn(|| member.routes.poll_packet(Time::from_micros(now))).collect();
        let next =
            member.routes.poll_timeout().map_or(u64::MAX, Time::as_micros).min(member.served_at);
        probes.into_iter().for_each(|(to, bytes)| _ = self.send_probe(node, to, bytes));
        self.wake_member_at(node, next.max(now + 1));
    }

    pub(super) fn deliver_probe(&mut self, Probe { from, to, bytes }: Probe) -> Option<()> {
        if to == PLACE {
            let Relayed::Answer(bytes) = self.relay(from, &bytes)? else { return None };
            return self.carry_probe(self.now, Probe { from: to, to: from, bytes });
        }
        let (node, now) = (self.enter(from, to)?, self.now);
        let port = &mut self.ports[node.0];
        let member = port.member.as_mut().filter(|_| port.is_up && port.frozen_until <= now)?;
        let Received::Probe(answer) =
            member.routes.handle_packet(Time::from_micros(now), from, &bytes)
        else {
            return None;
        };
        self.wake_member_at(node, now);
        self.send_probe(node, from, answer?)
    }

    fn wake_member_at(&mut self, node: NodeId, time: u64) {
        if let Some(member) = self.ports[node.0].member.as_mut().filter(|it| time < it.wake_at) {
            member.wake_at = time;
            self.schedule(time, Event::WakeMember(node));
        }
    }

    fn serve_connection(&mut self, node: NodeId) -> Option<()> {
        let (place, now) = (self.meeting.as_ref()?.node, Time::from_micros(self.now));
        let is_in_touch =
            self.is_place_up() && !self.is_blocked(node, place) && !self.is_blocked(place, node);
        let Meeting { place, starts, .. } = self.meeting.as_mut()?;
        let Member { identity, routes, connection, .. } = self.ports[node.0].member.as_mut()?;
        match *connection {
            Connection::Open { .. } if routes.has_lost_relay(now) => {
                routes.leave();
                *connection = Connection::NEW;
            }
            _ if !is_in_touch => {}
            Connection::Dialling(left @ 1..) => *connection = Connection::Dialling(left - 1),
            Connection::Dialling(0) => {
                let id = place.enter(*identity, &routes.request(), true).ok()?;
                routes.enter(now, id, PLACE);
                *connection = Connection::Open { id, start: *starts };
            }
            Connection::Open { id, start } if start == *starts => {
                routes.poll_permissions().into_iter().for_each(|it| place.permit(id, it));
                while let Some(Notice::Contact(identity, contact)) = place.poll_notice(id) {
                    routes.set_contact(now, identity, contact);
                }
            }
            Connection::Open { .. } => {}
        }
        Some(())
    }

    fn is_place_up(&self) -> bool {
        self.meeting.as_ref().is_some_and(|it| {
            let relay = self.ports.get(it.node.0);
            it.down_until <= self.now
                && relay.is_none_or(|port| port.is_up && port.frozen_until <= self.now)
        })
    }

    fn relay(&mut self, remote: SocketAddr, packet: &[u8]) -> Option<Relayed> {
        let (now, is_up) = (Time::from_micros(self.now), self.is_place_up());
        let place = &mut self.meeting.as_mut().filter(|_| is_up)?.place;
        place.handle_packet(now, Binding { remote, local: None }, packet).ok()
    }

    fn send_probe(&mut self, node: NodeId, to: SocketAddr, bytes: Vec<u8>) -> Option<()> {
        let from = self.leave(node, to)?;
        let time = self.cross_link(node, 0, self.now, bytes.len())?;
        self.carry_probe(time, Probe { from, to, bytes })
    }

    /// Takes a probe on from the middle of the network.
    fn carry_probe(&mut self, time: u64, probe: Probe) -> Option<()> {
        let time = match probe.to {
            PLACE => time,
            to => self.cross_link(self.node_at(to)?, 1, time, probe.bytes.len())?,
        };
        self.schedule(time, Event::Probe(probe));
        Some(())
    }

    /// The public address from which a packet leaves, unless a fault stops it.
    fn leave(&mut self, node: NodeId, to: SocketAddr) -> Option<SocketAddr> {
        let far = self.node_at(to);
        if let Some(far) = far.filter(|_| to != PLACE) {
            [node, far].into_iter().for_each(|it| self.ports[it.0].is_exposed = true);
        }
        let port = self.ports[node.0].mappings.send(self.now, to);
        (!self.is_blocked(node, far?)).then(|| (self.public_ip(node), port).into())
    }

    /// The process that gets a packet, unless its router or a fault keeps it out.
    fn enter(&self, from: SocketAddr, to: SocketAddr) -> Option<NodeId> {
        let node = self.node_at(to)?;
        let is_cut_from_place = from == PLACE && self.is_blocked(self.node_at(PLACE)?, node);
        (!is_cut_from_place && self.ports[node.0].mappings.admits(self.now, from, to.port()))
            .then_some(node)
    }

    fn public_ip(&self, node: NodeId) -> Ipv4Addr {
        Ipv4Addr::from_bits(10 << 24 | (node.0 as u32) << 8 | (self.ports[node.0].address % 256))
    }

    fn node_at(&self, address: SocketAddr) -> Option<NodeId> {
        match address {
            PLACE => self.meeting.as_ref().map(|it| it.node),
            _ => {
                (0..self.ports.len()).map(NodeId).find(|node| address.ip() == self.public_ip(*node))
            }
        }
    }
}
