//! Letting callers in, within limits on handshakes and connections.

use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::census::{Census, Full, source_of};
use crate::channel::Channel;
use crate::door::{MAX_REQUEST_BYTES, Reply, Request};
use crate::endpoint::Endpoint;
use crate::error::ErrorKind;
use crate::identity::Fingerprint;

/// How long a caller has to finish the handshake and say what it wants.
const GREETING_TIME: Duration = Duration::from_secs(10);

/// How many callers an endpoint serves.
#[derive(Clone, Copy, Debug)]
pub struct GateLimits {
    /// Open connections.
    pub connections: usize,
    /// Open connections from one IPv4 address or IPv6 /64.
    pub connections_per_address: usize,
    /// Callers who have not yet said what they want. One address gets at most half.
    pub handshakes: usize,
    /// A key of this process, which counts against no limit on connections.
    pub own_key: Option<Fingerprint>,
}

impl Default for GateLimits {
    /// Ample for a single match.
    fn default() -> Self {
        Self { connections: 1024, connections_per_address: 512, handshakes: 256, own_key: None }
    }
}

/// What happened at the gate.
pub enum Arrival {
    /// A caller is in, and has said what it wants.
    Admitted(Box<Channel>, Request),
    /// A caller was turned away, for the named limit or as `malformed`.
    Refused(&'static str),
}

/// Accepts an endpoint's callers. Each handshake runs apart, so a slow one delays nobody.
pub struct Gate {
    endpoint: quinn::Endpoint,
    limits: GateLimits,
    handshakes: Census,
    connections: Census,
    greetings: JoinSet<Option<Arrival>>,
}

impl Gate {
    /// A gate that nobody has passed yet.
    pub fn new(endpoint: &Endpoint, limits: GateLimits) -> Self {
        let (handshakes, connections) = Default::default();
        Self {
            endpoint: endpoint.quinn.clone(),
            limits,
            handshakes,
            connections,
            greetings: JoinSet::new(),
        }
    }

    /// How many admitted connections are open.
    pub fn connections(&self) -> usize {
        self.connections.total()
    }

    /// Waits for the next arrival. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Arrival {
        loop {
            let arrival = tokio::select! {
                Some(incoming) = self.endpoint.accept() => self.greet(incoming),
                Some(greeted) = self.greetings.join_next() => greeted.ok().flatten(),
                else => std::future::pending().await,
            };
            if let Some(arrival) = arrival {
                return arrival;
            }
        }
    }

    fn greet(&mut self, incoming: quinn::Incoming) -> Option<Arrival> {
        let (limits, source) = (self.limits, source_of(incoming.remote_address().ip()));
        // Under load a caller first proves its address, so forged ones cannot use up the places.
        let busy = self.handshakes.total() > limits.handshakes / 4;
        if busy && !incoming.remote_address_validated() {
            let _ = incoming.retry();
            return None;
        }
        let Ok(place) =
            self.handshakes.enter(source, limits.handshakes, limits.handshakes.div_ceil(2))
        else {
            // A caller dials again each second, so it gets in when the rush is over.
            incoming.refuse();
            return Some(Arrival::Refused("handshakes"));
        };
        let connections = self.connections.clone();
        self.greetings.spawn(async move {
            let arrival = timeout(GREETING_TIME, admit(incoming, connections, limits)).await;
            drop(place);
            arrival.ok().flatten()
        });
        None
    }
}

async fn admit(
    incoming: quinn::Incoming,
    connections: Census,
    limits: GateLimits,
) -> Option<Arrival> {
    let mut channel = Channel::accept(incoming.await.ok()?).await.ok()?;
    let source = source_of(channel.address().ip());
    let request = match channel.receive(MAX_REQUEST_BYTES).await {
        Ok(request) => request,
        Err(error) if error.kind() == ErrorKind::Unreachable => return None,
        Err(error) => {
            let message = format!("{error}; is this host older than the game?");
            channel.close_with(Reply::Refused { message }).await;
            return Some(Arrival::Refused("malformed"));
        }
    };
    if limits.own_key == Some(channel.key()) {
        return Some(Arrival::Admitted(Box::new(channel), request));
    }
    let (limit, message) =
        match connections.enter(source, limits.connections, limits.connections_per_address) {
            Ok(pass) => {
                channel.pass = Some(pass);
                return Some(Arrival::Admitted(Box::new(channel), request));
            }
            Err(Full::InTotal(limit)) => {
                ("connections", format!("the host is full, with {limit} connections"))
            }
            Err(Full::ForAddress(limit)) => (
                "connections_per_address",
                format!("your address already has {limit} connections, the most allowed"),
            ),
        };
    channel.close_with(Reply::Busy { message }).await;
    Some(Arrival::Refused(limit))
}
