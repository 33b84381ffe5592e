//! A peer's connections in a browser.

use std::collections::BTreeMap;

use tercio_proto::{ConnEvent, ConnId, DialTarget, ErrorKind, Transport};

use crate::connection::{Connection, Event};
use crate::identity::{Identity, Trust};

pub(crate) struct PageTransport {
    identity: Identity,
    relay: Trust,
    connections: BTreeMap<ConnId, Connection>,
    /// Until it has, a dial that fails is not tried again.
    has_reached_relay: bool,
}

impl PageTransport {
    pub fn new(identity: Identity, relay: Trust) -> Self {
        Self { identity, relay, connections: BTreeMap::new(), has_reached_relay: false }
    }
}

impl Transport for PageTransport {
    fn receive(&mut self, deliver: &mut dyn FnMut(ConnId, ConnEvent<'_>)) {
        self.connections.retain(|&conn, connection| {
            while let Some(event) = connection.poll() {
                self.has_reached_relay |= matches!(event, Event::Opened);
                match event {
                    Event::Opened => deliver(conn, ConnEvent::Connected),
                    Event::Datagram(bytes) => deliver(conn, ConnEvent::Datagram(&bytes)),
                    Event::Message(bytes) => deliver(conn, ConnEvent::Message(&bytes)),
                    Event::Ended(error) => {
                        let (may_pass, why) = (
                            self.has_reached_relay && error.kind() == ErrorKind::Unreachable,
                            error.to_string(),
                        );
                        deliver(
                            conn,
                            if may_pass { ConnEvent::Closed } else { ConnEvent::Refused(&why) },
                        );
                        return false;
                    }
                }
            }
            true
        });
    }

    /// A browser cannot reach another player, so such a dial is never answered. The relay then passes a
    /// mesh's turns on.
    fn dial(&mut self, conn: ConnId, target: DialTarget) {
        if target == DialTarget::Origin {
            self.connections
                .insert(conn, Connection::dial(self.identity.clone(), self.relay.clone()));
        }
    }

    fn send_datagram(&mut self, conn: ConnId, bytes: Vec<u8>) {
        self.connections.get(&conn).into_iter().for_each(|it| it.send_datagram(&bytes));
    }

    fn send_message(&mut self, conn: ConnId, bytes: Vec<u8>) {
        self.connections.get(&conn).into_iter().for_each(|it| it.send_message(&bytes));
    }

    fn close(&mut self, conn: ConnId) {
        self.connections.remove(&conn);
    }
}
