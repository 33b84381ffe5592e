//! The running relay, and its owner's handle on it.

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tercio_core::{Replicated, Simulation, Start};
use tercio_proto::{Client, Invitation, Phase, Venue};
use tercio_quic::{
    AcceptLimits, Acceptor, Arrival, Endpoint, Fingerprint, Keyring, MeetingServer, listen_address,
    public_address, secret, source_of,
};
use tercio_replay::PublicKey;
use tercio_replica::StateSync;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, sleep, sleep_until, timeout_at};
use tracing::{debug, info, warn};

use crate::agones::Agones;
use crate::config::Config;
use crate::cores::Cores;
use crate::games::{Games, RefereeScope, Template};
use crate::hub::Hub;
use crate::overload::{SAMPLE_INTERVAL, Sample};
use crate::room::RoomCommand;
use crate::store::Store;
use crate::web::{self, Site, Upgrade};
use crate::{Result, bad_input, delivery, disk, handshake, http, meetings};

/// How long a stopping relay waits for its journals to close.
const STOP_PATIENCE: Duration = Duration::from_secs(10);
/// How long a drained relay goes on answering its matchmaker, which may be polling for a result.
const RESULT_TIME: Duration = Duration::from_secs(10);
/// Under Agones, matches are ended this long before the drain's deadline.
const LAST_CALL: Duration = Duration::from_secs(120);

/// A relay that has not started yet.
pub struct RelayBuilder {
    config: Config,
    games: Games,
}

impl RelayBuilder {
    /// Simulates every match of `S`, so that the relay's own hashes and outcome decide. Each
    /// such match has a thread of its own.
    #[must_use]
    pub fn with_referee<S: Simulation>(mut self) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::Always, || Client::<S>::new().referee());
        self
    }

    /// Serves matches of `S` under state sync, which it refuses otherwise. Of `sync`, only the bots
    /// matter here. Each such match has a thread of its own.
    #[must_use]
    pub fn with_state_sync<S: Replicated>(mut self, sync: StateSync<S>) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::StateSync, move || sync.referee());
        self
    }

    /// Lets the HTTP API create matches of `S` from a `setup` of the shape `D`, such as the name of
    /// a map. The first game given is the API's default. The relay also simulates any match of `S`
    /// that its players' reports do not settle.
    #[must_use]
    pub fn with_game<S: Simulation, D: DeserializeOwned>(
        mut self,
        tick_rate: u16,
        make_setup: impl Fn(D, &Start) -> std::result::Result<S::Setup, String> + Send + Sync + 'static,
    ) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::OnCall, || Client::<S>::new().referee());
        self.games.templates.push(Template::new::<S, D>(tick_rate, make_setup));
        self
    }

    /// Takes up the matches in the data folder, and starts serving on a thread of its own.
    ///
    /// # Errors
    /// When a setting, the folder, a key or an address cannot be used.
    pub fn start(self) -> Result<Relay> {
        let ((shutdown, wished), (started, starting)) =
            (watch::channel(Shutdown::Serve), mpsc::channel());
        let serve = move || {
            let cores = Cores::default();
            let served = cores.runtime().map_err(bad_input).and_then(|runtime| {
                let server = runtime.block_on(Server::start(self, cores))?;
                let _ = started.send(Ok(server.info.clone()));
                let _ = runtime.block_on(runtime.spawn(server.run(wished)));
                runtime.shutdown_timeout(Duration::from_secs(1));
                Ok(())
            });
            if let Err(error) = served {
                let _ = started.send(Err(error));
            }
        };
        let thread =
            std::thread::Builder::new().name("relay".into()).spawn(serve).map_err(bad_input)?;
        let info = starting.recv().map_err(bad_input).flatten()?;
        Ok(Relay { info, shutdown, thread: Some(thread) })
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
    info: RelayInfo,
    shutdown: watch::Sender<Shutdown>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct RelayInfo {
    address: SocketAddr,
    public_address: String,
    http_address: Option<SocketAddr>,
    web_address: Option<SocketAddr>,
    page: Option<String>,
    tls: Arc<Keyring>,
    config: Config,
    signing_key: PublicKey,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shutdown {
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
        self.info.address
    }

    /// Where the HTTP API is, if there is one.
    pub fn http_address(&self) -> Option<SocketAddr> {
        self.info.http_address
    }

    /// Where browsers are served, if they are.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.info.web_address
    }

    /// The address of the page that [links](Invitation::link) lead to, if there is one.
    pub fn page(&self) -> Option<&str> {
        self.info.page.as_deref()
    }

    /// What players pin. It changes with a certificate's key, and every earlier one keeps working.
    pub fn fingerprint(&self) -> Fingerprint {
        self.info.tls.identity().fingerprint()
    }

    /// One word with its public address and its key, in place of the two. It names no match.
    pub fn invitation(&self) -> Invitation {
        Invitation::new(&self.info.public_address, self.fingerprint().into(), Venue::Relay)
    }

    /// Reads [`Config::certificate`] and its key again, and shows them to clients from now on. No
    /// connection is disturbed. Without a certificate it does nothing.
    ///
    /// # Errors
    /// When a file cannot be read, the key does not fit, or the certificate has expired or is not
    /// valid yet. The earlier certificate then stays in use.
    pub fn reload_certificate(&self) -> Result<()> {
        let RelayInfo { tls, config, .. } = &self.info;
        config.certificate_files().map_or(Ok(()), |(chain, key)| tls.present(chain, key).map(drop))
    }

    /// The key that checks this relay's replays.
    pub fn signing_key(&self) -> PublicKey {
        self.info.signing_key
    }

    /// Takes no new matches, and stops when the running ones end or [`Config::drain_seconds`] pass.
    pub fn drain(&self) {
        self.shutdown.send_modify(|level| *level = Shutdown::Drain.max(*level));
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
        self.shutdown.send_replace(Shutdown::Stop);
        self.join();
    }
}

/// The thread's side.
struct Server {
    hub: Arc<Hub>,
    cores: Cores,
    agones: Option<Arc<Agones>>,
    endpoint: Endpoint,
    acceptor: Acceptor,
    upgrades: tokio::sync::mpsc::Receiver<Upgrade>,
    info: RelayInfo,
}

impl Server {
    async fn start(RelayBuilder { config, games }: RelayBuilder, cores: Cores) -> Result<Self> {
        config.validate()?;
        let (listen, http) = (
            listen_address(&config.listen)?,
            config.http.as_deref().map(listen_address).transpose()?,
        );
        let store = Store::open(&config.data)?;
        let keys = store.keys(&config)?;
        let limits = AcceptLimits {
            connections: config.limits.connections as usize,
            connections_per_address: config.limits.connections_per_address as usize,
            handshakes: config.limits.handshakes as usize,
        };
        let api = match http {
            Some(address) => {
                Some((http::bind(address).await?, secret(&store.http_token(&config)?)))
            }
            None => None,
        };
        let site = Site::bind(&config)?;
        let for_browsers = site.as_ref().map(|it| it.keys.clone());
        let endpoint = Endpoint::bind_relay(
            listen,
            keys.tls.clone(),
            for_browsers,
            limits.handshakes.max(64),
        )?;
        let public = public_address(endpoint.address(), config.public_address.as_deref())?;
        let meetings = MeetingServer::new(&endpoint, meetings::limits(&config));
        let info = RelayInfo {
            address: endpoint.address(),
            public_address: public.clone(),
            http_address: api.as_ref().and_then(|(listener, _)| listener.local_addr().ok()),
            web_address: site.as_ref().map(|it| it.address),
            page: site.as_ref().and_then(|it| it.page(&config, &public)),
            tls: keys.tls.clone(),
            config: config.clone(),
            signing_key: keys.signing.public_key(),
        };
        let agones = Agones::open(&config)?.map(Arc::new);
        let hub =
            Arc::new(Hub::new(config, (public, info.page.clone()), meetings, store, keys, games)?);
        hub.metrics.disk_bytes.set(hub.store.used_bytes() as i64);
        hub.restore_all();
        hub.set_disk_error(hub.store.probe().err().map(|cause| cause.to_string()));
        tokio::spawn(disk::watch_size(hub.clone()));
        tokio::spawn(disk::watch_health(hub.clone()));
        delivery::start(&hub);
        if let Some(agones) = agones.clone() {
            tokio::spawn(agones.run(hub.clone()));
        }
        if let Some((listener, token)) = api {
            tokio::spawn(http::serve(hub.clone(), listener, token));
        }
        let (mut acceptor, (upgraded, upgrades)) =
            (Acceptor::new(&endpoint, limits), tokio::sync::mpsc::channel(1));
        if let Some(site) = site {
            acceptor.serve_browsers(web::web_transport::opener(hub.keys.tls.clone()));
            tokio::spawn(web::serve(hub.clone(), site, upgraded));
        }
        Ok(Self { acceptor, upgrades, hub, cores, agones, endpoint, info })
    }

    async fn run(mut self, mut shutdown: watch::Receiver<Shutdown>) {
        let [mut reviews, mut samples] = [Duration::from_secs(1), SAMPLE_INTERVAL].map(|period| {
            let mut interval = tokio::time::interval(period);
            interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
            interval
        });
        let mut sampled = (Instant::now(), Cores::busy_times());
        let mut draining = std::pin::pin!(drain(self.hub.clone(), shutdown.clone()));
        loop {
            tokio::select! {
                arrival = self.acceptor.next() => self.receive(arrival),
                Some(upgrade) = self.upgrades.recv() => {
                    let refusal = self.acceptor.greet_other(upgrade.address, upgrade.open(self.hub.keys.tls.clone()));
                    refusal.into_iter().for_each(|it| self.receive(it));
                }
                _ = reviews.tick() => self.review(),
                _ = samples.tick() => self.sample_load(&mut sampled),
                () = &mut draining => break,
                () = async { drop(shutdown.wait_for(|level| *level == Shutdown::Stop).await) } => break,
            }
            self.hub.metrics.connections.set(self.acceptor.connections() as i64);
        }
        info!(unfinished_matches = self.hub.rooms.open().len(), "stopping");
        self.hub.stop();
        let _ = tokio::time::timeout(STOP_PATIENCE, emptied(&self.hub)).await;
        self.hub.rooms.open().iter().for_each(|room| room.watchdog().referee.cancel());
        self.endpoint.close().await;
        let is_drained = *shutdown.borrow() == Shutdown::Drain;
        if let Some(agones) = self.agones.filter(|_| is_drained) {
            agones.shut_down().await;
        }
    }

    fn review(&mut self) {
        let rooms = self.hub.rooms.open();
        rooms.iter().for_each(|room| room.send(RoomCommand::Review));
        let players: Vec<_> = rooms.iter().flat_map(|room| room.players().clone()).collect();
        *self.hub.player_sources() =
            players.iter().filter_map(|it| Some(source_of(it.1?.ip()))).collect();
        self.acceptor.set_players(players);
        if let Some(largest) = self.hub.memory.match_to_end(&rooms) {
            warn!(id = %largest.meta.id, "limits.memory_bytes is reached; the largest match ends");
            largest
                .send(RoomCommand::Abort("it is the largest when limits.memory_bytes is reached"));
        }
    }

    /// `sampled` holds when the last sample was taken, and the threads' busy times then.
    fn sample_load(&mut self, sampled: &mut (Instant, Vec<Duration>)) {
        let (then, busy_then) = std::mem::replace(sampled, (Instant::now(), Cores::busy_times()));
        self.cores.set_connections(self.endpoint.connections());
        let elapsed = (sampled.0 - then).max(SAMPLE_INTERVAL);
        let rooms = self.hub.rooms.open();
        // One task reads the socket, so one thread can be full while others idle.
        let busy = sampled.1.iter().zip(busy_then).map(|(now, then)| *now - then);
        let sample = Sample {
            load: busy.max().unwrap_or_default().div_duration_f64(elapsed),
            connections: self.endpoint.connections(),
            has_running_matches: rooms.iter().any(|room| room.status().phase != Phase::Lobby),
        };
        let mut overload = self.hub.overload();
        let was_overloaded = overload.is_overloaded();
        overload.add(&sample);
        match (was_overloaded, overload.is_overloaded()) {
            (false, true) => warn!("limits.load_percent is reached; new matches are refused"),
            (true, false) => info!("the load has fallen; new matches are taken again"),
            _ => {}
        }
        self.acceptor.set_overloaded(overload.is_overloaded());
    }

    fn receive(&self, arrival: Arrival) {
        match arrival {
            Arrival::Admitted(pending) => {
                drop(tokio::spawn(handshake::serve(self.hub.clone(), pending)))
            }
            Arrival::Refused(reason) => {
                debug!(reason, "client refused");
                self.hub.metrics.count_refusal(reason);
            }
        }
    }
}

/// Ends when draining has been asked for and is over.
async fn drain(hub: Arc<Hub>, mut shutdown: watch::Receiver<Shutdown>) {
    if !shutdown
        .wait_for(|level| *level >= Shutdown::Drain)
        .await
        .is_ok_and(|level| *level == Shutdown::Drain)
    {
        return;
    }
    info!(matches = hub.rooms.open().len(), seconds = hub.config.drain_seconds, "draining");
    let deadline = Instant::now() + Duration::from_secs(hub.config.drain_seconds.into());
    let is_polled = hub.config.http.is_some()
        && hub.webhooks.is_none()
        && hub.rooms.open().iter().any(|it| it.meta.is_matchmade());
    hub.drain();
    if hub.config.agones.is_some() {
        // There will be no next start, so a match that is left must end in time to be delivered.
        let last_call = deadline - LAST_CALL.min((deadline - Instant::now()) / 2);
        let _ = timeout_at(last_call, emptied(&hub)).await;
        hub.rooms
            .open()
            .iter()
            .for_each(|room| room.send(RoomCommand::Abort("the relay is shutting down")));
    }
    let done = async { tokio::join!(emptied(&hub), meetings::quiet(&hub)) };
    if timeout_at(deadline, done).await.is_err() {
        warn!("the deadline has passed; unfinished matches go on at the next start");
        return;
    }
    // What waits on the disk goes out after a restart, but under Agones the disk goes with the relay.
    let soon = deadline.min(Instant::now() + RESULT_TIME);
    let delivered = async {
        while hub.has_deliveries() {
            sleep(Duration::from_millis(20)).await;
        }
    };
    if timeout_at(if hub.config.agones.is_some() { deadline } else { soon }, delivered)
        .await
        .is_err()
    {
        warn!("webhooks or replays are not delivered; they wait in the data folder");
    } else if is_polled {
        info!("every match has ended; the API stays up a little longer for their results");
        sleep_until(soon).await;
    }
}

async fn emptied(hub: &Hub) {
    while !hub.rooms.open().is_empty() {
        sleep(Duration::from_millis(20)).await;
    }
}
