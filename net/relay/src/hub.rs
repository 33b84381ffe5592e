//! What all of a relay's tasks share.

use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use tercio_proto::handshake::Listing;
use tercio_proto::{Host, Invitation, Phase, Venue};
use tercio_quic::{Clock, MeetingServer};
use tercio_replay::Footer;
use tokio::sync::Semaphore;
use tracing::{error, info};

use crate::bans::Bans;
use crate::config::Config;
use crate::delivery::{Uploads, Webhooks};
use crate::games::Games;
use crate::memory::Memory;
use crate::metrics::Metrics;
use crate::overload::Overload;
use crate::results::Results;
use crate::room::{Room, RoomCommand, Status};
use crate::rooms::Rooms;
use crate::store::{Keys, Store};
use crate::workers::Workers;
use crate::{bad_input, lock, web};

/// How far a relay is on its way to an end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shutdown {
    Serve,
    Drain,
    Stop,
}

pub(crate) struct Hub {
    pub(crate) config: Config,
    /// What players dial, as `HOST:PORT`.
    public_address: Mutex<String>,
    /// Where browsers are served.
    web_address: Option<SocketAddr>,
    pub(crate) meetings: Arc<MeetingServer>,
    pub(crate) store: Store,
    pub(crate) keys: Keys,
    pub(crate) results: Results,
    pub(crate) bans: Bans,
    pub(crate) webhooks: Option<Arc<Webhooks>>,
    pub(crate) uploads: Option<Arc<Uploads>>,
    pub(crate) games: Games,
    pub(crate) metrics: Metrics,
    pub(crate) clock: Clock,
    pub(crate) memory: Memory,
    /// For the matches and passwords of players. The API has its own, which no crowd can delay.
    pub(crate) player_workers: Workers,
    pub(crate) api_workers: Workers,
    /// One is held while a match is created that may be asked for twice. The key's hash chooses it.
    pub(crate) idempotency_locks: [tokio::sync::Mutex<()>; 256],
    /// Places for referees on call. Here too the API has its own.
    pub(crate) player_referees: Arc<Semaphore>,
    pub(crate) api_referees: Arc<Semaphore>,
    overload: Mutex<Overload>,
    player_sources: Mutex<HashSet<IpAddr>>,
    /// Why the disk took no file when that was last tried.
    disk_error: Mutex<Option<String>>,
    /// The size of the journals and replays, when it was last measured.
    pub(crate) disk_bytes: AtomicU64,
    shutdown: Mutex<Shutdown>,
    pub(crate) rooms: Rooms,
}

impl Hub {
    pub(crate) fn new(
        config: Config,
        (public_address, web_address): (String, Option<SocketAddr>),
        meetings: Arc<MeetingServer>,
        store: Store,
        keys: Keys,
        games: Games,
    ) -> crate::Result<Self> {
        let metrics = Metrics::new();
        Ok(Self {
            results: Results::open(&store).map_err(|cause| {
                bad_input(format_args!("{}: {cause}", store.folder("results").display()))
            })?,
            bans: Bans::open(&config)?,
            webhooks: Webhooks::open(&config, &store, &metrics)?.map(Arc::new),
            uploads: Uploads::open(&config, &metrics)?.map(Arc::new),
            metrics,
            clock: Clock::default(),
            memory: Memory::new(config.limits.memory_bytes),
            player_workers: Workers::new(2),
            api_workers: Workers::new(2),
            idempotency_locks: std::array::from_fn(|_| Default::default()),
            player_referees: Arc::new(Semaphore::new(config.limits.referees as usize)),
            api_referees: Arc::new(Semaphore::new(config.limits.referees as usize)),
            overload: Mutex::new(Overload::new(config.limits.load_percent)),
            player_sources: Mutex::default(),
            disk_error: Mutex::default(),
            disk_bytes: store.used_bytes().into(),
            shutdown: Mutex::new(Shutdown::Serve),
            rooms: Rooms::default(),
            config,
            public_address: Mutex::new(public_address),
            web_address,
            meetings,
            store,
            keys,
            games,
        })
    }

    pub(crate) fn public_address(&self) -> String {
        lock(&self.public_address).clone()
    }

    pub(crate) fn set_public_address(&self, address: String) {
        if std::mem::replace(&mut *lock(&self.public_address), address.clone()) != address {
            info!(?address, "players dial this address from now on");
        }
    }

    /// The address of the page from which browsers join, if there is one.
    pub(crate) fn page(&self) -> Option<String> {
        web::page(&self.config, self.web_address?, &self.public_address())
    }

    pub(crate) fn own_invitation(&self) -> Invitation {
        Invitation::new(
            &self.public_address(),
            self.keys.tls.identity().fingerprint().into(),
            Venue::Relay,
        )
    }

    /// The invitation to one of its matches.
    pub(crate) fn invitation(&self, Listing { game, name, .. }: &Listing) -> Invitation {
        self.own_invitation().with_match(game, name)
    }

    pub(crate) fn overload(&self) -> MutexGuard<'_, Overload> {
        lock(&self.overload)
    }

    /// The addresses from which the players of running matches have called.
    pub(crate) fn player_sources(&self) -> MutexGuard<'_, HashSet<IpAddr>> {
        lock(&self.player_sources)
    }

    pub(crate) fn disk_error(&self) -> MutexGuard<'_, Option<String>> {
        lock(&self.disk_error)
    }

    /// Notes whether the disk has just taken a file.
    pub(crate) fn set_disk_error(&self, cause: Option<String>) {
        match (std::mem::replace(&mut *self.disk_error(), cause.clone()), cause) {
            (None, Some(cause)) => {
                error!(cause, "the disk takes no files; new matches are refused")
            }
            (Some(_), None) => info!("the disk takes files again"),
            _ => {}
        }
    }

    /// Whether it takes no new matches, which holds for a relay that is stopping too.
    pub(crate) fn is_draining(&self) -> bool {
        *lock(&self.shutdown) >= Shutdown::Drain
    }

    /// Stops new matches, which those still in their lobby are too.
    pub(crate) fn drain(&self) {
        *lock(&self.shutdown) = Shutdown::Drain;
        self.rooms.open().iter().for_each(|room| room.send(RoomCommand::CloseLobby));
    }

    pub(crate) fn is_stopping(&self) -> bool {
        *lock(&self.shutdown) == Shutdown::Stop
    }

    /// Has every match close its files as far as it can, for the next start.
    pub(crate) fn stop(&self) {
        *lock(&self.shutdown) = Shutdown::Stop;
        self.rooms.open().iter().for_each(|room| room.send(RoomCommand::Suspend));
    }

    /// Makes a match's result known, the first time that its host has one.
    pub(crate) fn announce_result(&self, host: &Host, room: &Room) {
        let Some(verdict) = host.verdict().filter(|_| room.status().result.is_none()) else {
            return;
        };
        room.status().result = Some(Arc::new(Footer::from(verdict)));
        let (confirmation, winner) =
            (verdict.confirmation().to_string(), verdict.outcome().winner());
        let (id, turns, fault) = (room.meta.id, verdict.turns(), host.referee_fault());
        info!(%id, turns, confirmation, winner, fault, "match ended");
        self.metrics.finished.get_or_create(&[("confirmation", confirmation)]).inc();
        self.rooms.release_name(&room.meta);
    }

    /// Brings the gauges up to date.
    pub(crate) fn measure(&self) {
        let statuses: Vec<Status> =
            self.rooms.open().iter().map(|room| room.status().clone()).collect();
        let sum = |part: &dyn Fn(&Status) -> u32| {
            statuses.iter().map(|status| i64::from(part(status))).sum()
        };
        for phase in Phase::ALL {
            let gauge = self.metrics.matches.get_or_create(&[("phase", phase.name().into())]);
            gauge.set(sum(&|status| (status.phase == phase).into()));
        }
        self.metrics.players.set(sum(&|status| status.players));
        self.metrics.spectators.set(sum(&|status| status.spectators));
        let fails =
            |status: &Status| status.disk_error().is_some() || status.journal_trouble.is_some();
        self.metrics.failing_journals.set(sum(&|status| fails(status).into()));
        self.metrics.memory_bytes.set(self.memory.players.used_bytes() as i64);
        self.metrics.disk_bytes.set(self.disk_bytes.load(Ordering::Relaxed) as i64);
        self.metrics.draining.set(self.is_draining().into());
        self.metrics.count_meetings(self.meetings.figures());
        self.metrics.load_percent.set((self.overload().load() * 100.0) as i64);
    }
}
