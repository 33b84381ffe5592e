//! The relay's own thread: it starts the services, accepts connections, and drains.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tercio_proto::Phase;
use tercio_quic::{
    AcceptLimits, Acceptor, Arrival, Endpoint, Keyring, MeetingServer, listen_address,
    public_address, secret, source_of,
};
use tercio_replay::PublicKey;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, sleep, sleep_until, timeout_at};
use tracing::{debug, info, warn};

use crate::agones::Agones;
use crate::config::Config;
use crate::cores::Cores;
use crate::games::Games;
use crate::hub::{Hub, Shutdown};
use crate::overload::{SAMPLE_INTERVAL, Sample};
use crate::room::RoomCommand;
use crate::store::Store;
use crate::web::{self, Site, Upgrade};
use crate::{Result, delivery, disk, handshake, http, meetings, opening};

/// How long a stopping relay waits for its journals to close.
const STOP_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a drained relay goes on answering its matchmaker, which may be polling for a result.
const RESULT_TIME: Duration = Duration::from_secs(10);
/// Under Agones, matches are ended this long before the drain's deadline.
const LAST_CALL: Duration = Duration::from_secs(120);

/// What the owner's handle can tell.
#[derive(Clone)]
pub(crate) struct RelayInfo {
    pub address: SocketAddr,
    pub public_address: String,
    pub http_address: Option<SocketAddr>,
    pub web_address: Option<SocketAddr>,
    pub page: Option<String>,
    pub tls: Arc<Keyring>,
    pub config: Config,
    pub signing_key: PublicKey,
}

pub(crate) struct Server {
    hub: Arc<Hub>,
    cores: Cores,
    agones: Option<Arc<Agones>>,
    endpoint: Endpoint,
    acceptor: Acceptor,
    upgrades: tokio::sync::mpsc::Receiver<Upgrade>,
    pub info: RelayInfo,
}

impl Server {
    pub async fn start(config: Config, games: Games, cores: Cores) -> Result<Self> {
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
            page: site.as_ref().and_then(|it| web::page(&config, it.address, &public)),
            tls: keys.tls.clone(),
            config: config.clone(),
            signing_key: keys.signing.public_key(),
        };
        let agones = Agones::open(&config)?.map(Arc::new);
        let hub =
            Arc::new(Hub::new(config, (public, info.web_address), meetings, store, keys, games)?);
        opening::restore_all(&hub);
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

    pub async fn run(mut self, mut shutdown: watch::Receiver<Shutdown>) {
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
        let _ = tokio::time::timeout(STOP_TIMEOUT, emptied(&self.hub)).await;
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
        while !delivery::is_idle(&hub) {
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
