//! The lab as a driver: it carries the processes' packets and wakes them.

use std::time::Duration;

use tercio_proto::meeting::AT_MEETING;
use tercio_proto::{ConnEvent, ConnId};

use super::transport::NodeTransport;
use super::{Lab, Planned};
use crate::game::GameLoop;
use crate::network::Delivery;
use crate::node::{NodeId, Process};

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
                Some((_, Planned::Sync)) => self.sync_journal(),
                Some((_, Planned::GiveUp(node))) => self.give_up_lobby(node),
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
            Delivery::Accepted(from) => ConnEvent::Accepted(self.remote_of(*from)),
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
        if node.is_running {
            self.drive(to, Some((conn, event)));
        }
    }

    pub(super) fn address_of(&self, node: NodeId) -> String {
        match self.network.meeting {
            Some(_) => AT_MEETING.into(),
            None => format!("{}:{}", node.0, self.network.ports[node.0].address),
        }
    }

    /// Carries out what a process asks for.
    pub(super) fn drain(&mut self, id: NodeId) {
        self.drive(id, None);
    }

    fn drive(&mut self, id: NodeId, arrival: Option<(ConnId, ConnEvent<'_>)>) {
        let origin = self.origin_for(id);
        let Self { nodes, network, random, .. } = self;
        let (node, now) = (&mut nodes[id.0], network.now);
        let (garbles, has_arrival) = (node.garbles, arrival.is_some());
        let mut transport = NodeTransport { id, origin, arrival, garbles, network, random };
        match node.process.as_mut().map(Process::machine) {
            Some(machine) if has_arrival => machine.drive(node.spec.clock(now), &mut transport),
            Some(machine) => machine.flush(&mut transport),
            None => {}
        }
        if let Some(Process::Peer(peer, _)) = &mut node.process {
            network.tend_routes(id, (id.identity(node.machine), node.spec.hides_address), peer);
        }
        node.observe(self.network.now, self.network.ports[id.0].frozen_until);
        if node.process.as_mut().is_some_and(|process| process.machine().is_finished()) {
            node.stop();
            node.finished_at.get_or_insert(Duration::from_micros(now));
            self.network.ports[id.0].is_up = false;
        } else if self.relay() == Some(id) {
            self.serve_relay();
        }
    }
}
