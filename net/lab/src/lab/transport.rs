//! The simulated network as one process sees it.

use tercio_proto::meeting::AT_MEETING;
use tercio_proto::{ConnEvent, ConnId, DialTarget, MAX_DATAGRAM, Transport};

use super::faults::garble;
use crate::network::Network;
use crate::node::NodeId;
use crate::random::Random;

pub(super) struct NodeTransport<'a, 'b> {
    pub id: NodeId,
    /// The process that its user named.
    pub origin: NodeId,
    /// What has just reached it.
    pub arrival: Option<(ConnId, ConnEvent<'b>)>,
    /// The chance that what it sends is garbled.
    pub garbles: f64,
    pub network: &'a mut Network,
    pub random: &'a mut Random,
}

impl NodeTransport<'_, '_> {
    fn perhaps_garbled(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.random.chance(self.garbles) {
            garble(&mut bytes, self.random);
        }
        bytes
    }
}

impl Transport for NodeTransport<'_, '_> {
    fn receive(&mut self, deliver: &mut dyn FnMut(ConnId, ConnEvent<'_>)) {
        self.arrival.take().into_iter().for_each(|(conn, event)| deliver(conn, event));
    }

    fn dial(&mut self, conn: ConnId, target: DialTarget) {
        let DialTarget::Peer(remote) = target else {
            return self.network.dial(self.id, conn, self.origin, None);
        };
        if remote.address() == AT_MEETING {
            let to = NodeId::of(remote.identity()).filter(|to| to.0 < self.network.ports.len());
            return to.into_iter().for_each(|to| self.network.dial(self.id, conn, to, None));
        }
        let parts = remote.address().split_once(':');
        let parsed = parts.and_then(|(node, moves)| node.parse().ok().zip(moves.parse().ok()));
        if let Some((to, moves)) = parsed.filter(|(to, _)| *to < self.network.ports.len()) {
            self.network.dial(self.id, conn, NodeId(to), Some(moves));
        }
    }

    fn send_datagram(&mut self, conn: ConnId, bytes: Vec<u8>) {
        let bytes = self.perhaps_garbled(bytes);
        if bytes.len() <= MAX_DATAGRAM {
            self.network.send_datagram(self.id, conn, bytes);
        }
    }

    fn send_message(&mut self, conn: ConnId, bytes: Vec<u8>) {
        let bytes = self.perhaps_garbled(bytes);
        self.network.send_message(self.id, conn, bytes);
    }

    fn close(&mut self, conn: ConnId) {
        self.network.close(self.id, conn);
    }
}
