//! The host within a hosting player's peer, and the connections that belong to it.

use std::collections::BTreeSet;

use super::beacon::Beacon;
use crate::driver::{Action, ConnEvent, ConnId, Machine, Remote};
use crate::host::Host;
use crate::time::Time;
use crate::wire::{ActionQueue, LOCAL};

pub(super) struct LocalHost {
    pub host: Host,
    /// Set if it took the match over.
    pub beacon: Option<Beacon>,
    conns: BTreeSet<ConnId>,
}

impl LocalHost {
    pub fn new(host: Host, beacon: Option<Beacon>) -> Self {
        Self { host, beacon, conns: BTreeSet::new() }
    }

    /// Hands the host an accepted connection, and the hello that has arrived on it.
    pub fn adopt(&mut self, now: Time, conn: ConnId, remote: Remote, hello: &[u8]) {
        self.conns.insert(conn);
        self.host.handle(now, conn, ConnEvent::Accepted(remote));
        self.host.handle(now, conn, ConnEvent::Message(hello));
    }

    /// Returns whether the connection was the host's or the beacon's.
    pub fn handle(
        &mut self,
        now: Time,
        conn: ConnId,
        event: &ConnEvent<'_>,
        out: &mut ActionQueue,
    ) -> bool {
        if !self.conns.contains(&conn) {
            return self.beacon.as_mut().is_some_and(|it| it.handle(now, conn, event, out));
        }
        if *event == ConnEvent::Closed {
            self.forget(conn);
        }
        self.host.handle(now, conn, event.clone());
        true
    }

    pub fn forget(&mut self, conn: ConnId) {
        self.conns.remove(&conn);
    }

    /// Closes its connections, and returns the host for the sake of its last records.
    pub fn stop(self, out: &mut ActionQueue) -> Host {
        self.beacon.into_iter().for_each(|beacon| beacon.stop(out));
        self.conns.into_iter().for_each(|conn| out.close(conn));
        self.host
    }
}

/// What the other end sees of an action on the connection between a peer and its own host.
pub(super) fn as_local_event(action: &Action) -> Option<ConnEvent<'_>> {
    match action {
        Action::Datagram(LOCAL, bytes) => Some(ConnEvent::Datagram(bytes)),
        Action::Message(LOCAL, bytes) => Some(ConnEvent::Message(bytes)),
        Action::Close(LOCAL) => Some(ConnEvent::Closed),
        _ => None,
    }
}
