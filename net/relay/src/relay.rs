//! The running relay, and its owner's handle on it.

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tercio_core::{Replicated, Simulation, Start};
use tercio_quic::{
    Arrival, Clock, Endpoint, Fingerprint, Gate, GateLimits, Secret, listen_address,
};
use tercio_replay::PublicKey;
use tercio_replica::StateSync;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, sleep};
use tracing::{debug, info, warn};

use crate::config::Config;
use crate::games::{Games, SpectatingReferee, Template};
use crate::hub::Hub;
use crate::metrics::Metrics;
use crate::room::Order;
use crate::store::Store;
use crate::{Result, bad_input, entrance, http};

/// How long a stopping relay waits for its journals to close.
const STOP_PATIENCE: Duration = Duration::from_secs(10);

/// A relay that has not started yet.
pub struct RelayBuilder {
    config: Config,
    games: Games,
}

impl RelayBuilder {
    /// Simulates every match of `S`, so that the relay's own hashes and outcome decide.
    #[must_use]
    pub fn with_referee<S: Simulation>(mut self) -> Self {
        self.games.referees.push(SpectatingReferee::new::<S>());
        self
    }

    /// Serves matches of `S` under state sync, which it refuses otherwise. Of `sync`, only the bots
    /// matter here. Each such match has a thread of its own.
    #[must_use]
    pub fn with_state_sync<S: Replicated>(mut self, sync: StateSync<S>) -> Self {
        self.games.state_sync.push((S::GAME, Box::new(move || sync.referee())));
        self
    }

    /// Lets the HTTP API create matches of `S` from a `setup` of the shape `D`, such as the name of
    /// a map. The first game given is the API's default.
    #[must_use]
    pub fn with_game<S: Simulation, D: DeserializeOwned>(
        mut self,
        tick_rate: u16,
        make_setup: impl Fn(D, &Start) -> std::result::Result<S::Setup, String> + Send + Sync + 'static,
    ) -> Self {
        self.games.templates.push(Template::new::<S, D>(tick_rate, make_setup));
        self
    }

    /// Takes up the matches in the data folder, and starts serving on a thread of its own.
    ///
    /// # Errors
    /// When a setting, the folder, a key or an address cannot be used.
    pub fn start(self) -> Result<Relay> {
        let ((wishes, wished), (started, starting)) =
            (watch::channel(Wish::Serve), mpsc::channel());
        let serve = move || {
            let served = tercio_quic::runtime().and_then(|runtime| {
                let server = runtime.block_on(Server::start(self))?;
                let _ = started.send(Ok(server.particulars));
                runtime.block_on(server.run(wished));
                runtime.shutdown_timeout(Duration::from_secs(1));
                Ok(())
            });
            if let Err(error) = served {
                let _ = started.send(Err(error));
            }
        };
        let thread =
            std::thread::Builder::new().name("relay".into()).spawn(serve).map_err(bad_input)?;
        let particulars = starting.recv().map_err(bad_input).flatten()?;
        Ok(Relay { particulars, wishes, thread: Some(thread) })
    }
}

/// Serves matches of any game on one UDP port. It logs through `tracing`.
///
/// Dropping it stops it at once. Matches that are under way go on when a relay next starts on the
/// same folder and address.
///
/// ```
/// use tercio_relay::{Config, Relay};
///
/// # let folder = tempfile::tempdir()?;
/// let mut config = Config::default();
/// config.listen = "127.0.0.1:0".into();
/// config.data = folder.path().into();
/// let relay = Relay::builder(config).start()?;
/// println!("join {} with the fingerprint {}", relay.address(), relay.fingerprint());
/// relay.drain();
/// relay.wait();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Relay {
    particulars: Particulars,
    wishes: watch::Sender<Wish>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone, Copy)]
struct Particulars {
    address: SocketAddr,
    http_address: Option<SocketAddr>,
    fingerprint: Fingerprint,
    signing_key: PublicKey,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    Serve,
    Drain,
    Stop,
}

impl Relay {
    /// Begins to describe a relay.
    pub fn builder(config: Config) -> RelayBuilder {
        RelayBuilder { config, games: Games::default() }
    }

    /// Where players connect.
    pub fn address(&self) -> SocketAddr {
        self.particulars.address
    }

    /// Where the HTTP API is, if there is one.
    pub fn http_address(&self) -> Option<SocketAddr> {
        self.particulars.http_address
    }

    /// What players pin.
    pub fn fingerprint(&self) -> Fingerprint {
        self.particulars.fingerprint
    }

    /// The key that checks this relay's replays.
    pub fn signing_key(&self) -> PublicKey {
        self.particulars.signing_key
    }

    /// Takes no new matches, and stops when the running ones end or [`Config::drain_seconds`] pass.
    pub fn drain(&self) {
        self.wishes.send_modify(|wish| *wish = Wish::Drain.max(*wish));
    }

    /// Whether it still serves.
    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits until it has drained.
    pub fn wait(mut self) {
        self.join();
    }

    fn join(&mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.wishes.send_replace(Wish::Stop);
        self.join();
    }
}

/// The thread's side.
struct Server {
    hub: Arc<Hub>,
    endpoint: Endpoint,
    gate: Gate,
    particulars: Particulars,
}

impl Server {
    async fn start(RelayBuilder { config, games }: RelayBuilder) -> Result<Self> {
        config.validate()?;
        let (listen, http) = (
            listen_address(&config.listen)?,
            config.http.as_deref().map(listen_address).transpose()?,
        );
        let store = Store::open(&config.data)?;
        let keys = store.keys(&config)?;
        let limits = GateLimits {
            connections: config.limits.connections as usize,
            connections_per_address: config.limits.connections_per_address as usize,
            handshakes: config.limits.handshakes as usize,
            own_key: Some(keys.referee.fingerprint()),
        };
        let endpoint =
            Endpoint::bind_relay(listen, keys.identity.clone(), limits.handshakes.max(64))?;
        let api = match http {
            Some(address) => {
                Some((http::bind(address).await?, Secret::of(&store.http_token(&config)?)))
            }
            None => None,
        };
        let particulars = Particulars {
            address: endpoint.address(),
            http_address: api.as_ref().and_then(|(listener, _)| listener.local_addr().ok()),
            fingerprint: keys.identity.fingerprint(),
            signing_key: keys.signing.public_key(),
        };
        let (address, metrics, clock, rooms) =
            (endpoint.address(), Metrics::new(), Clock::default(), Default::default());
        let hub = Arc::new(Hub { config, address, store, keys, games, metrics, clock, rooms });
        hub.metrics.disk_bytes.set(hub.store.used_bytes() as i64);
        hub.restore_all();
        tokio::spawn(watch_disk(hub.clone()));
        if let Some((listener, token)) = api {
            tokio::spawn(http::serve(hub.clone(), listener, token));
        }
        Ok(Self { gate: Gate::new(&endpoint, limits), hub, endpoint, particulars })
    }

    async fn run(mut self, mut wishes: watch::Receiver<Wish>) {
        let mut reviews = tokio::time::interval(Duration::from_secs(1));
        reviews.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut draining = std::pin::pin!(drain(self.hub.clone(), wishes.clone()));
        loop {
            tokio::select! {
                arrival = self.gate.next() => self.receive(arrival),
                _ = reviews.tick() => self.hub.open_rooms().iter().for_each(|room| room.order(Order::Review)),
                () = &mut draining => break,
                () = async { drop(wishes.wait_for(|wish| *wish == Wish::Stop).await) } => break,
            }
            self.hub.metrics.connections.set(self.gate.connections() as i64);
        }
        let rooms = self.hub.open_rooms();
        info!(unfinished_matches = rooms.len(), "stopping");
        rooms.iter().for_each(|room| room.order(Order::Suspend));
        let _ = tokio::time::timeout(STOP_PATIENCE, emptied(&self.hub)).await;
        self.endpoint.close().await;
    }

    fn receive(&self, arrival: Arrival) {
        match arrival {
            Arrival::Admitted(channel, request) => {
                drop(tokio::spawn(entrance::serve(self.hub.clone(), channel, request)))
            }
            Arrival::Refused(reason) => {
                debug!(reason, "caller refused");
                self.hub.metrics.count_refusal(reason);
            }
        }
    }
}

/// Ends when draining has been asked for and is over.
async fn drain(hub: Arc<Hub>, mut wishes: watch::Receiver<Wish>) {
    if !wishes.wait_for(|wish| *wish >= Wish::Drain).await.is_ok_and(|wish| *wish == Wish::Drain) {
        return;
    }
    info!(matches = hub.open_rooms().len(), seconds = hub.config.drain_seconds, "draining");
    hub.drain();
    if tokio::time::timeout(Duration::from_secs(hub.config.drain_seconds.into()), emptied(&hub))
        .await
        .is_err()
    {
        warn!("the deadline has passed; unfinished matches go on at the next start");
    }
}

async fn emptied(hub: &Hub) {
    while !hub.open_rooms().is_empty() {
        sleep(Duration::from_millis(20)).await;
    }
}

/// Measures the folder again and again, since operators delete replays. A large one is measured
/// seldom enough to take a hundredth of the time.
async fn watch_disk(hub: Arc<Hub>) {
    let mut pause = Duration::ZERO;
    loop {
        sleep(pause.max(Duration::from_secs(5))).await;
        let (began, theirs) = (Instant::now(), hub.clone());
        let Ok(used_bytes) = tokio::task::spawn_blocking(move || theirs.store.used_bytes()).await
        else {
            return;
        };
        let limit = hub.config.limits.disk_bytes;
        if used_bytes > limit && hub.metrics.disk_bytes.get() as u64 <= limit {
            warn!(used_bytes, limit, "limits.disk_bytes is reached; new matches are refused");
        }
        hub.metrics.disk_bytes.set(used_bytes as i64);
        pause = began.elapsed() * 100;
    }
}
