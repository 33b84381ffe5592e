//! Letting callers in, within limits on handshakes and connections.

use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::census::{Census, Full, source_of};
use crate::channel::Channel;
use crate::door::{MAX_REQUEST_BYTES, Reply, Request};
use crate::endpoint::Endpoint;
use crate::error::ErrorKind;
use crate::identity::Fingerprint;
use crate::pacer::Pacer;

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

/// The players of running matches, whom no crowd of other callers may keep out.
#[derive(Default)]
struct Players {
    keys: HashSet<Fingerprint>,
    sockets: HashSet<SocketAddr>,
    sources: HashSet<IpAddr>,
}

/// What a caller's address suggests before its key is known. Each lane has its own places.
#[derive(Clone, Copy)]
enum Lane {
    /// A player who dials again.
    PlayersSocket,
    /// A player whose process or port is new, or a neighbour.
    PlayersSource,
    Stranger,
}

/// Accepts an endpoint's callers. Each handshake runs apart, so a slow one delays nobody.
pub struct Gate {
    endpoint: quinn::Endpoint,
    limits: GateLimits,
    players: Arc<Players>,
    is_overloaded: bool,
    has_accepted: bool,
    /// By [`Lane`].
    lanes: [(Census, Pacer); 3],
    connections: Census,
    /// Those of players who came back while the others had every place.
    spare_connections: Census,
    greetings: JoinSet<Option<Arrival>>,
}

impl Gate {
    /// A gate that nobody has passed yet.
    pub fn new(endpoint: &Endpoint, limits: GateLimits) -> Self {
        let (players, lanes, connections, spare_connections) = Default::default();
        Self {
            endpoint: endpoint.quinn.clone(),
            limits,
            players,
            is_overloaded: false,
            has_accepted: false,
            lanes,
            connections,
            spare_connections,
            greetings: JoinSet::new(),
        }
    }

    /// How many admitted connections are open.
    pub fn connections(&self) -> usize {
        self.connections.total() + self.spare_connections.total()
    }

    /// Names the players of running matches, with the address that each last called from, if any.
    /// They get in even when other callers have reached a limit.
    pub fn set_players(
        &mut self,
        all: impl IntoIterator<Item = (Fingerprint, Option<SocketAddr>)>,
    ) {
        let mut players = Players::default();
        for (key, address) in all {
            players.keys.insert(key);
            players.sockets.extend(address);
            players.sources.extend(address.map(|address| source_of(address.ip())));
        }
        self.players = Arc::new(players);
    }

    /// While this is set, handshakes get only a small share of the thread's time.
    pub fn set_overloaded(&mut self, is_overloaded: bool) {
        self.is_overloaded = is_overloaded;
    }

    /// Waits for the next arrival. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Arrival {
        loop {
            if std::mem::take(&mut self.has_accepted) {
                // A rush of handshakes takes turns with the thread's other work.
                tokio::task::yield_now().await;
            }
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

    fn lane_of(&self, mut address: SocketAddr) -> Lane {
        address.set_ip(address.ip().to_canonical());
        if self.players.sockets.contains(&address) {
            Lane::PlayersSocket
        } else if self.players.sources.contains(&source_of(address.ip())) {
            Lane::PlayersSource
        } else {
            Lane::Stranger
        }
    }

    fn greet(&mut self, incoming: quinn::Incoming) -> Option<Arrival> {
        let (limits, address, now) = (self.limits, incoming.remote_address(), Instant::now());
        let (handshakes, pacer) = &mut self.lanes[self.lane_of(address) as usize];
        // A caller dials again each second, so it gets in when the rush is over.
        if self.is_overloaded && !pacer.is_ready(now) {
            incoming.refuse();
            return Some(Arrival::Refused("overloaded"));
        }
        // Under load a caller first proves its address, so forged ones cannot use up the places.
        let busy = self.is_overloaded || handshakes.total() > limits.handshakes / 4;
        if busy && !incoming.remote_address_validated() {
            let _ = incoming.retry();
            return None;
        }
        let source = source_of(address.ip());
        let Ok(place) = handshakes.enter(source, limits.handshakes, limits.handshakes.div_ceil(2))
        else {
            incoming.refuse();
            return Some(Arrival::Refused("handshakes"));
        };
        let connecting = incoming.accept();
        self.has_accepted = true;
        if self.is_overloaded {
            pacer.spend(now, now.elapsed());
        }
        let places = [self.connections.clone(), self.spare_connections.clone()];
        let admitting = admit(connecting.ok()?, places, self.players.clone(), limits);
        self.greetings.spawn(async move {
            let arrival = timeout(GREETING_TIME, admitting).await;
            drop(place);
            arrival.ok().flatten()
        });
        None
    }
}

async fn admit(
    connecting: quinn::Connecting,
    [connections, spare_connections]: [Census; 2],
    players: Arc<Players>,
    limits: GateLimits,
) -> Option<Arrival> {
    let mut channel = Channel::accept(connecting.await.ok()?).await.ok()?;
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
    let enter =
        |census: &Census| census.enter(source, limits.connections, limits.connections_per_address);
    let entered = enter(&connections).or_else(|full| match players.keys.contains(&channel.key()) {
        true => enter(&spare_connections),
        false => Err(full),
    });
    let (limit, message) = match entered {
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
