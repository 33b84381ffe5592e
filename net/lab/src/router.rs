//! Home routers, which translate addresses and let in only answers.

use std::collections::BTreeMap;
use std::net::SocketAddr;

/// A router forgets a mapping that nothing has left through for this long.
const MAPPING_MICROS: u64 = 30_000_000;

/// A kind of home router. Both let a packet in only from an address and port that was sent to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Router {
    /// It gives a socket one public port, whatever the destination.
    Ordinary,
    /// It gives a socket another public port for each destination.
    Symmetric,
}

/// The mappings of one process's socket.
pub(crate) struct Mappings {
    router: Option<Router>,
    /// The public port that was given out last.
    port: u16,
    /// By destination, the public port and when it was last used.
    open: BTreeMap<SocketAddr, (u16, u64)>,
}

impl Mappings {
    pub fn new(router: Option<Router>) -> Self {
        Self { router, port: 1, open: BTreeMap::new() }
    }

    /// The public port from which a packet leaves.
    pub fn send(&mut self, now: u64, to: SocketAddr) -> u16 {
        let kept = self.port_for(now, to);
        if kept.is_none() && self.router == Some(Router::Symmetric) {
            self.port = self.port.wrapping_add(1);
        }
        let port = kept.unwrap_or(self.port);
        self.open.insert(to, (port, now));
        port
    }

    /// Whether a packet for a public port gets in.
    pub fn admits(&self, now: u64, from: SocketAddr, port: u16) -> bool {
        self.router.is_none() || self.port_for(now, from) == Some(port)
    }

    /// As after a restart of the router. The socket does not get its port back.
    pub fn forget(&mut self) {
        self.open.clear();
        self.port = self.port.wrapping_add(self.router.is_some().into());
    }

    fn port_for(&self, now: u64, remote: SocketAddr) -> Option<u16> {
        self.open
            .get(&remote)
            .filter(|(_, used)| now < used + MAPPING_MICROS)
            .map(|(port, _)| *port)
    }
}

#[test]
fn a_router_admits_only_recent_answers_and_a_symmetric_one_changes_its_port() {
    let [near, far] = ["192.0.2.1:1", "192.0.2.1:2"].map(|it| it.parse().unwrap());
    for (router, keeps_port) in [(Router::Ordinary, true), (Router::Symmetric, false)] {
        let mut mappings = Mappings::new(Some(router));
        let port = mappings.send(0, near);
        assert!(mappings.admits(1, near, port) && !mappings.admits(1, far, port));
        assert_eq!(mappings.send(1, far) == port, keeps_port);
        assert!(!mappings.admits(MAPPING_MICROS, near, port));
    }
}
