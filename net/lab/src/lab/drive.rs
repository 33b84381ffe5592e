//! The lab as a driver: it carries the processes' packets and wakes them.

use tercio_proto::{Action, ConnEvent, ConnId, DialTarget, MAX_DATAGRAM};

use super::faults::garble;
use super::{Lab, Planned};
use crate::game::GameLoop;
use crate::network::Delivery;
use crate::node::NodeId;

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
        let (address, refusal);
        let event = match delivery {
            Delivery::Accepted(from) => match self.admit(*from, to) {
                Ok(remote) => ConnEvent::Accepted(remote),
                Err(_) => return self.network.close(to, conn),
            },
            Delivery::Moved(from) => {
                address = self.address_of(*from);
                ConnEvent::Moved(&address)
            }
            Delivery::Connected => {
                let callee = self.nodes[to.0].dials.remove(&conn);
                refusal = callee.and_then(|callee| self.admit(to, callee).err());
                refusal.as_deref().map_or(ConnEvent::Connected, ConnEvent::Refused)
            }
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

    pub(super) fn address_of(&self, node: NodeId) -> String {
        format!("{}:{}", node.0, self.network.ports[node.0].address)
    }

    fn dial(&mut self, from: NodeId, conn: ConnId, to: NodeId, address: Option<u32>) {
        self.nodes[from.0].dials.insert(conn, to);
        self.network.dial(from, conn, to, address);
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
                    if let Some((to, moves)) = parsed.filter(|(to, _)| *to < self.nodes.len()) {
                        self.dial(id, conn, NodeId(to), Some(moves));
                    }
                }
                Action::Dial(conn, _) => self.dial(id, conn, self.origin_for(id), None),
                Action::Close(conn) => self.network.close(id, conn),
                _ => {}
            }
        }
        let node = &mut self.nodes[id.0];
        node.observe(self.network.now, self.network.ports[id.0].frozen_until);
        if node.process.as_mut().is_some_and(|process| process.machine().is_finished()) {
            node.stop();
            self.network.ports[id.0].is_up = false;
        } else if self.relay() == Some(id) {
            self.serve_relay();
        }
    }
}
