//! Letting clients in, within limits on handshakes and connections.

use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tercio_proto::handshake::{Hello, Reply};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::channel::Channel;
use crate::endpoint::Endpoint;
use crate::error::ErrorKind;
use crate::identity::Fingerprint;
use crate::limiter::{ConnectionLimiter, Full, Permit, source_of};
use crate::pacer::Pacer;
use crate::query::echo;
use crate::socket::canonical;

/// How long a client has to finish the handshake and say what it wants.
const HELLO_TIME: Duration = Duration::from_secs(10);

/// How many clients an endpoint serves.
#[derive(Clone, Copy, Debug)]
pub struct AcceptLimits {
    /// Open connections.
    pub connections: usize,
    /// Open connections from one IPv4 address or IPv6 /64.
    pub connections_per_address: usize,
    /// Clients who have not yet said what they want. One address gets at most half.
    pub handshakes: usize,
}

impl Default for AcceptLimits {
    /// Ample for a single match.
    fn default() -> Self {
        Self { connections: 1024, connections_per_address: 512, handshakes: 256 }
    }
}

/// A connection whose key is proved, and whose hello has arrived.
pub struct PendingConnection {
    /// The connection.
    pub channel: Channel,
    /// What it wants.
    pub hello: Hello,
    pub(crate) hello_bytes: Vec<u8>,
}

/// What became of a connection that came in.
pub enum Arrival {
    /// It is within the limits.
    Admitted(Box<PendingConnection>),
    /// A client was turned away, for the named limit or as `malformed`.
    Refused(&'static str),
}

/// The players of running matches, whom no crowd of other clients may keep out.
#[derive(Default)]
struct Players {
    keys: HashSet<Fingerprint>,
    sockets: HashSet<SocketAddr>,
    sources: HashSet<IpAddr>,
}

/// What a client's address suggests before its key is known. Each lane has its own places.
#[derive(Clone, Copy)]
enum Lane {
    /// A player who dials again.
    PlayersSocket,
    /// A player whose process or port is new, or a neighbour.
    PlayersSource,
    Other,
}

/// Makes a channel of a connection on which a browser speaks HTTP/3.
pub type OpenSession =
    Arc<dyn Fn(quinn::Connection) -> BoxFuture<'static, Option<Channel>> + Send + Sync>;

/// Accepts an endpoint's clients. Each handshake runs apart, so a slow one delays nobody.
pub struct Acceptor {
    endpoint: Endpoint,
    limits: AcceptLimits,
    players: Arc<Players>,
    is_overloaded: bool,
    has_accepted: bool,
    /// By [`Lane`].
    lanes: [(ConnectionLimiter, Pacer); 3],
    connections: ConnectionLimiter,
    /// Those of players who came back while the others had every place.
    spare_connections: ConnectionLimiter,
    handshakes: JoinSet<Option<Arrival>>,
    open_session: Option<OpenSession>,
}

impl Acceptor {
    /// An acceptor with no clients yet.
    pub fn new(endpoint: &Endpoint, limits: AcceptLimits) -> Self {
        let (players, lanes, connections, spare_connections) = Default::default();
        Self {
            endpoint: endpoint.clone(),
            limits,
            players,
            is_overloaded: false,
            has_accepted: false,
            lanes,
            connections,
            spare_connections,
            handshakes: JoinSet::new(),
            open_session: None,
        }
    }

    /// Lets browsers in over WebTransport, if the endpoint has keys for them.
    pub fn serve_browsers(&mut self, open: OpenSession) {
        self.open_session = Some(open);
    }

    /// Takes in a client who has come another way, within the same limits. Returns any refusal so far.
    pub fn greet_other(
        &mut self,
        address: SocketAddr,
        opening: impl Future<Output = Option<Channel>> + Send + 'static,
    ) -> Option<Arrival> {
        let Some(place) = self.place_for(address) else {
            return Some(Arrival::Refused("handshakes"));
        };
        self.spawn(place, opening);
        None
    }

    /// How many admitted connections are open.
    pub fn connections(&self) -> usize {
        self.connections.total() + self.spare_connections.total()
    }

    /// Names the players of running matches, with the address that each last called from, if any.
    /// They get in even when other clients have reached a limit.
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
                Some(incoming) = self.endpoint.quinn.accept() => self.greet(incoming),
                Some(greeted) = self.handshakes.join_next() => greeted.ok().flatten(),
                else => std::future::pending().await,
            };
            if let Some(arrival) = arrival {
                return arrival;
            }
        }
    }

    fn lane_of(&self, address: SocketAddr) -> Lane {
        if self.players.sockets.contains(&canonical(address)) {
            Lane::PlayersSocket
        } else if self.players.sources.contains(&source_of(address.ip())) {
            Lane::PlayersSource
        } else {
            Lane::Other
        }
    }

    fn greet(&mut self, incoming: quinn::Incoming) -> Option<Arrival> {
        let (limits, address, now) = (self.limits, incoming.remote_address(), Instant::now());
        let (handshakes, pacer) = &self.lanes[self.lane_of(address) as usize];
        // A client dials again each second, so it gets in when the rush is over.
        if self.is_overloaded && !pacer.is_ready(now) {
            incoming.refuse();
            return Some(Arrival::Refused("overloaded"));
        }
        // Under load a client first proves its address, so forged ones cannot use up the places.
        let busy = self.is_overloaded || handshakes.total() > limits.handshakes / 4;
        if busy && !incoming.remote_address_validated() {
            let _ = incoming.retry();
            return None;
        }
        let Some(place) = self.place_for(address) else {
            incoming.refuse();
            return Some(Arrival::Refused("handshakes"));
        };
        let (connecting, open_session) = (incoming.accept(), self.open_session.clone());
        let socket = self.endpoint.is_relay.then(|| self.endpoint.socket.clone());
        self.has_accepted = true;
        if self.is_overloaded {
            self.lanes[self.lane_of(address) as usize].1.spend(now, now.elapsed());
        }
        self.spawn(place, async move {
            let connection = connecting.ok()?.await.ok()?;
            match open_session.filter(|_| crate::tls::is_browser(&connection)) {
                Some(open) => open(connection).await,
                None => Channel::accept(connection, socket.as_ref()).await.ok(),
            }
        });
        None
    }

    fn place_for(&self, address: SocketAddr) -> Option<Permit> {
        let ((handshakes, _), limit) =
            (&self.lanes[self.lane_of(address) as usize], self.limits.handshakes);
        handshakes.enter(source_of(address.ip()), limit, limit.div_ceil(2)).ok()
    }

    fn spawn(
        &mut self,
        place: Permit,
        opening: impl Future<Output = Option<Channel>> + Send + 'static,
    ) {
        let places = [self.connections.clone(), self.spare_connections.clone()];
        let admitting = admit(opening, places, self.players.clone(), self.limits);
        self.handshakes.spawn(async move {
            let arrival = timeout(HELLO_TIME, admitting).await;
            drop(place);
            arrival.ok().flatten()
        });
    }
}

async fn admit(
    opening: impl Future<Output = Option<Channel>>,
    [connections, spare_connections]: [ConnectionLimiter; 2],
    players: Arc<Players>,
    limits: AcceptLimits,
) -> Option<Arrival> {
    let mut channel = opening.await?;
    let source = source_of(channel.address().ip());
    let hello = match channel.receive_bytes(Hello::MAX_BYTES).await {
        Ok(bytes) => Hello::decode(&bytes).map(|hello| (hello, bytes)),
        Err(error) if error.kind() == ErrorKind::Unreachable => return None,
        Err(error) => Err(error.to_string()),
    };
    let (hello, hello_bytes) = match hello {
        Ok((Hello::Echo {}, _)) => return echo(channel).await.ok().and(None),
        Ok(hello) => hello,
        Err(message) => {
            channel.close_with(Reply::Refused { message }).await;
            return Some(Arrival::Refused("malformed"));
        }
    };
    let enter = |limiter: &ConnectionLimiter| {
        limiter.enter(source, limits.connections, limits.connections_per_address)
    };
    let entered = enter(&connections).or_else(|full| match players.keys.contains(&channel.key()) {
        true => enter(&spare_connections),
        false => Err(full),
    });
    let (limit, message) = match entered {
        Ok(permit) => {
            channel.permit = Some(permit);
            return Some(Arrival::Admitted(Box::new(PendingConnection {
                channel,
                hello,
                hello_bytes,
            })));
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
