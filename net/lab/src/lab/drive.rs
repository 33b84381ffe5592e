//! The lab as a driver: it starts processes, carries their packets and wakes them.

use tercio_core::{Occupant, SeatId};
use tercio_proto::{
    Action, ConfigError, ConnEvent, ConnId, DialTarget, Host, HostOptions, MAX_DATAGRAM, Peer,
    PeerOptions, Record, Remote, SyncMode, Time,
};

use super::faults::garble;
use super::{Hosting, Lab, Planned, turns_in};
use crate::game::GameLoop;
use crate::network::Delivery;
use crate::node::{NodeId, Process, Role};

impl<G: GameLoop> Lab<G> {
    /// Does the next thing that is due by `deadline`. Returns whether there was one.
    pub(super) fn step(&mut self, deadline: u64) -> bool {
        let planned = self.planned.keys().next().map_or(u64::MAX, |(time, _)| *time);
        let packet = self.network.next_time().unwrap_or(u64::MAX);
        let wakes = self
            .nodes
            .iter()
            .enumerate()
            .map(|(index, node)| (node.timeout_at.min(node.frame_at), index));
        let (wake, index) = wakes.min().unwrap_or((u64::MAX, 0));
        let next = planned.min(packet).min(wake);
        if next > deadline {
            return false;
        }
        self.network.now = self.network.now.max(next);
        if next == planned {
            match self.planned.pop_first() {
                Some((_, Planned::Start(node))) => self.start(node),
                Some((_, Planned::Fault(fault))) => self.inject(fault),
                None => {}
            }
        } else if next == packet {
            self.network
                .step()
                .into_iter()
                .for_each(|(node, conn, delivery)| self.deliver(node, conn, &delivery));
        } else {
            self.wake(NodeId(index));
        }
        true
    }

    fn wake(&mut self, id: NodeId) {
        let (node, now) = (&mut self.nodes[id.0], self.network.now);
        if node.timeout_at <= now {
            node.process
                .iter_mut()
                .for_each(|process| process.machine().handle_timeout(node.spec.clock(now)));
        } else {
            node.run_frame(now, self.is_sampled);
        }
        self.drain(id);
        // A machine that asks for the same moment again must not stop the clock.
        self.nodes[id.0].timeout_at = self.nodes[id.0].timeout_at.max(now + 1);
    }

    fn deliver(&mut self, to: NodeId, conn: ConnId, delivery: &Delivery) {
        let address;
        let event = match delivery {
            Delivery::Accepted(from) => ConnEvent::Accepted(
                Remote::new(from.identity(), self.address_of(*from))
                    .with_seat(self.seat_for(*from)),
            ),
            Delivery::Moved(from) => {
                address = self.address_of(*from);
                ConnEvent::Moved(&address)
            }
            Delivery::Connected => ConnEvent::Connected,
            Delivery::Datagram(bytes) => ConnEvent::Datagram(bytes),
            Delivery::Message(bytes) => ConnEvent::Message(bytes),
            Delivery::Closed => ConnEvent::Closed,
        };
        let node = &mut self.nodes[to.0];
        if let Some((kept, ConnEvent::Datagram(bytes) | ConnEvent::Message(bytes))) =
            node.received.as_mut().zip(Some(&event))
        {
            kept.push(bytes.to_vec());
        }
        if let Some(process) = node.process.as_mut().filter(|_| node.is_running) {
            process.machine().handle(node.spec.clock(self.network.now), conn, event);
            self.drain(to);
        }
    }

    fn address_of(&self, node: NodeId) -> String {
        format!("{}:{}", node.0, self.network.ports[node.0].address)
    }

    /// The seat that keeps the players in the order in which they were added.
    fn seat_for(&self, node: NodeId) -> Option<SeatId> {
        let earlier =
            self.nodes[..node.0].iter().filter(|node| node.spec.role == Role::Player).count();
        let seats = (0..).map(SeatId).zip(self.config.header().start().seats());
        seats.filter(|(_, seat)| seat.occupant() == Occupant::Player).map(|(id, _)| id).nth(earlier)
    }

    /// The process that a user would name: the first host, or after its death, whoever runs.
    fn origin_for(&self, dialler: NodeId) -> NodeId {
        let players = (0..self.nodes.len())
            .map(NodeId)
            .filter(|node| self.nodes[node.0].spec.role == Role::Player);
        self.relay().or(self.nodes[dialler.0].origin).or(players.min()).unwrap_or(dialler)
    }

    /// Carries out what a process asks for.
    pub(super) fn drain(&mut self, id: NodeId) {
        while let Some(mut action) =
            self.nodes[id.0].process.as_mut().and_then(|it| it.machine().poll_action())
        {
            if let Action::Datagram(_, bytes) | Action::Message(_, bytes) = &mut action
                && self.random.chance(self.nodes[id.0].garbles)
            {
                garble(bytes, &mut self.random);
            }
            match action {
                Action::Datagram(conn, bytes) if bytes.len() <= MAX_DATAGRAM => {
                    self.network.send_datagram(id, conn, bytes);
                }
                Action::Message(conn, bytes) => self.network.send_message(id, conn, bytes),
                Action::Dial(conn, DialTarget::Peer(remote)) => {
                    let parts = remote.address().split_once(':');
                    let parsed =
                        parts.and_then(|(node, moves)| node.parse().ok().zip(moves.parse().ok()));
                    parsed.into_iter().filter(|(to, _)| *to < self.nodes.len()).for_each(
                        |(to, moves)| self.network.dial(id, conn, NodeId(to), Some(moves)),
                    );
                }
                Action::Dial(conn, _) => self.network.dial(id, conn, self.origin_for(id), None),
                Action::Close(conn) => self.network.close(id, conn),
                _ => {}
            }
        }
        let node = &mut self.nodes[id.0];
        node.observe(self.network.now, self.network.ports[id.0].frozen_until);
        if node.process.as_mut().is_some_and(|process| process.machine().is_finished()) {
            node.stop();
            self.network.ports[id.0].is_up = false;
        }
    }

    pub(super) fn host_options(&self) -> HostOptions {
        let options = HostOptions::new([7; 16]);
        match self.hosting {
            Hosting::Player => options,
            Hosting::Relay => options.with_mac_key([9; 32]),
            Hosting::RefereedRelay => {
                options.with_mac_key([9; 32]).with_referee(NodeId(1).identity())
            }
        }
    }

    fn start(&mut self, id: NodeId) {
        let now = self.nodes[id.0].spec.clock(self.network.now);
        let process = match self.nodes[id.0].spec.role {
            Role::Relay => self.start_relay(now).map(|host| self.with_referee(id, host)),
            _ => self.start_peer(id, now),
        };
        let node = &mut self.nodes[id.0];
        node.process = Some(process.expect("the lab checked the match when it was made"));
        (node.is_running, node.is_expected, node.busy_until) = (true, false, 0);
        self.network.ports[id.0].is_up = true;
        self.drain(id);
    }

    fn with_referee(&mut self, id: NodeId, mut host: Host) -> Process<G> {
        if self.config.settings().sync == SyncMode::State
            && let Some(referee) = (self.make_game)(id).referee()
        {
            host.set_referee(referee.0);
        }
        Process::Relay(Box::new(host))
    }

    fn start_relay(&mut self, now: Time) -> Result<Host, ConfigError> {
        let (options, records) = (self.host_options(), &mut self.nodes[0].records);
        if let Some(journal @ [Record::Started(charter), ..]) = records.last().map(Vec::as_slice) {
            return Host::restore(now, (**charter).clone(), turns_in(journal).cloned(), options);
        }
        records.push(Vec::new());
        Host::resume(now, self.config.clone(), self.earlier_turns.clone(), options)
    }

    fn start_peer(&mut self, id: NodeId, now: Time) -> Result<Process<G>, ConfigError> {
        let is_host = self.origin_for(id) == id && self.nodes[id.0].process.is_none();
        let is_running_player = |other: &NodeId| {
            *other != id
                && self.nodes[other.0].is_running
                && self.nodes[other.0].spec.role == Role::Player
        };
        let first_host =
            Some(self.origin_for(id)).filter(|host| self.nodes[host.0].records.len() < 2);
        let origin = first_host.filter(is_running_player).or(self.peers().find(is_running_player));
        let game = (self.make_game)(id);
        let node = &mut self.nodes[id.0];
        node.records.push(Vec::new());
        node.origin = origin.filter(|_| self.network.now > 0);
        let options = PeerOptions::new(game.game(), id.identity(), self.random.next())
            .with_spectating(node.spec.role != Role::Player)
            .with_auto_ready(node.spec.auto_ready);
        let peer = if is_host {
            node.origin = None;
            Peer::resume(
                now,
                options,
                self.config.clone(),
                self.earlier_turns.clone(),
                self.host_options(),
            )?
        } else {
            Peer::join(now, options)
        };
        Ok(Process::Peer(Box::new(peer), game))
    }
}
