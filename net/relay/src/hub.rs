//! The list of matches, and the rules for adding one.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use tercio_proto::handshake::{Listing, name_key};
use tercio_proto::{Host, Invitation, Phase, Venue};
use tercio_quic::{Channel, Clock, MeetingServer};
use tercio_replay::Footer;
use tokio::sync::Semaphore;
use tracing::{error, info};

use crate::bans::Bans;
use crate::config::Config;
use crate::delivery::{Uploads, Webhooks};
use crate::games::Games;
use crate::memory::{MATCH_BYTES, Memory};
use crate::meta::{MatchId, MatchMeta};
use crate::metrics::Metrics;
use crate::overload::Overload;
use crate::results::Results;
use crate::room::{Room, RoomCommand, Status};
use crate::store::{Keys, Store};
use crate::workers::Workers;
use crate::{bad_input, lock};

/// How many closed matches stay known without a look at their replay, which they may not have.
const REMEMBERED_MATCHES: usize = 1024;

/// What all of a relay's tasks share.
pub(crate) struct Hub {
    pub(crate) config: Config,
    /// What players dial, as `HOST:PORT`.
    public_address: Mutex<String>,
    /// The address of the page from which browsers join.
    pub(crate) page: Option<String>,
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
    /// It is held while a match is created that may be asked for twice.
    pub(crate) idempotent_request: tokio::sync::Mutex<()>,
    /// Places for referees on call, likewise.
    pub(crate) player_referees: Arc<Semaphore>,
    pub(crate) api_referees: Arc<Semaphore>,
    overload: Mutex<Overload>,
    player_sources: Mutex<HashSet<IpAddr>>,
    /// Why the disk took no file when that was last tried.
    disk_error: Mutex<Option<String>>,
    is_stopping: AtomicBool,
    rooms: Mutex<Rooms>,
}

#[derive(Default)]
struct Rooms {
    by_id: BTreeMap<MatchId, Arc<Room>>,
    /// A match gives up its name as soon as it has a result.
    by_name: HashMap<String, MatchId>,
    closed: VecDeque<Arc<Room>>,
    created: u64,
}

/// Why a match is not created or entered.
pub(crate) struct Refusal {
    /// One of a few fixed words, for metrics and the HTTP API.
    pub(crate) reason: &'static str,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) const INVALID: &str = "invalid";
    pub(crate) const NAME_TAKEN: &str = "name_taken";
    pub(crate) const BANNED: &str = "banned";

    pub(crate) fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::new(Self::INVALID, message)
    }

    pub(crate) fn draining() -> Self {
        Self::new("draining", "the relay is shutting down, and takes no new matches")
    }

    pub(crate) fn disk(cause: impl std::fmt::Display) -> Self {
        Self::new("disk", format_args!("the relay cannot store a match at present: {cause}"))
    }
}

impl Rooms {
    fn insert(&mut self, room: Arc<Room>) -> Arc<Room> {
        if room.status().result.is_none() {
            self.by_name.insert(name_key(&room.meta.name), room.meta.id);
        }
        self.created += 1;
        self.by_id.insert(room.meta.id, room.clone());
        room
    }
}

impl Hub {
    pub(crate) fn new(
        config: Config,
        (public_address, page): (String, Option<String>),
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
            idempotent_request: tokio::sync::Mutex::default(),
            player_referees: Arc::new(Semaphore::new(config.limits.referees as usize)),
            api_referees: Arc::new(Semaphore::new(config.limits.referees as usize)),
            overload: Mutex::new(Overload::new(config.limits.load_percent)),
            player_sources: Mutex::default(),
            disk_error: Mutex::default(),
            is_stopping: AtomicBool::new(false),
            rooms: Mutex::default(),
            config,
            public_address: Mutex::new(public_address),
            page,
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

    fn disk_error(&self) -> MutexGuard<'_, Option<String>> {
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

    fn lock(&self) -> MutexGuard<'_, Rooms> {
        lock(&self.rooms)
    }

    pub(crate) fn open_rooms(&self) -> Vec<Arc<Room>> {
        self.lock().by_id.values().cloned().collect()
    }

    /// An open match, or one that closed lately.
    pub(crate) fn room(&self, id: MatchId) -> Option<Arc<Room>> {
        let rooms = self.lock();
        rooms
            .by_id
            .get(&id)
            .or_else(|| rooms.closed.iter().find(|room| room.meta.id == id))
            .cloned()
    }

    pub(crate) fn room_named(&self, name: &str) -> Option<Arc<Room>> {
        let rooms = self.lock();
        rooms.by_id.get(rooms.by_name.get(&name_key(name))?).cloned()
    }

    /// The last such match that is open, or has closed lately.
    pub(crate) fn latest_room(&self, is_wanted: impl Fn(&MatchMeta) -> bool) -> Option<Arc<Room>> {
        let rooms = self.lock();
        rooms.closed.iter().chain(rooms.by_id.values()).rfind(|room| is_wanted(&room.meta)).cloned()
    }

    /// How many matches are open, and how many there have been.
    pub(crate) fn count_matches(&self) -> (u64, u64) {
        let rooms = self.lock();
        (rooms.by_id.len() as u64, rooms.created)
    }

    /// A matchmaker's matches are its own business.
    pub(crate) fn listings(&self) -> Vec<Listing> {
        let rooms = self.open_rooms();
        rooms
            .iter()
            .filter(|room| !room.meta.is_matchmade() && room.status().result.is_none())
            .map(|room| room.listing())
            .collect()
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.metrics.draining.get() != 0
    }

    /// Stops new matches, which those still in their lobby are too.
    pub(crate) fn drain(&self) {
        self.metrics.draining.set(1);
        self.open_rooms().iter().for_each(|room| room.send(RoomCommand::CloseLobby));
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed)
    }

    /// Has every match close its files as far as it can, for the next start.
    pub(crate) fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        self.open_rooms().iter().for_each(|room| room.send(RoomCommand::Suspend));
    }

    /// Whether the thread has time for more than those who are in play.
    pub(crate) fn check_load(&self) -> Result<(), Refusal> {
        let message =
            "the relay is overloaded, and serves only the matches in play; try again later";
        if self.overload().is_overloaded() {
            Err(Refusal::new("overloaded", message))
        } else {
            Ok(())
        }
    }

    pub(crate) fn lacks_memory(&self) -> Refusal {
        let limit = self.config.limits.memory_bytes;
        let message =
            format_args!("the relay has no room within its limit of {limit} bytes of memory");
        Refusal::new("memory_bytes", message)
    }

    /// Whether a ready lobby starts now. If not, and with no refusal, its turn comes soon.
    pub(crate) fn admit_start(&self, peers: usize) -> Result<bool, Refusal> {
        self.check_load()?;
        Ok(self.overload().admit_start(peers))
    }

    /// Whether one more match may be created.
    pub(crate) fn check_capacity(&self) -> Result<(), Refusal> {
        self.check_capacity_of(&self.lock())
    }

    fn check_capacity_of(&self, rooms: &Rooms) -> Result<(), Refusal> {
        let limits = &self.config.limits;
        let lobbies =
            rooms.by_id.values().filter(|room| room.status().phase == Phase::Lobby).count();
        Err(if self.is_draining() {
            Refusal::draining()
        } else if rooms.by_id.len() >= limits.matches as usize {
            Refusal::new(
                "matches",
                format_args!("the relay is at its limit of {} matches", limits.matches),
            )
        } else if lobbies >= limits.lobbies as usize {
            Refusal::new(
                "lobbies",
                format_args!("the relay is at its limit of {} open lobbies", limits.lobbies),
            )
        } else if self.metrics.disk_bytes.get() as u64 > limits.disk_bytes {
            let limit = limits.disk_bytes;
            Refusal::new(
                "disk_bytes",
                format_args!("the relay's replays fill its limit of {limit} bytes of disk"),
            )
        } else if let Some(cause) = self.disk_error().clone().or_else(|| {
            rooms.by_id.values().find_map(|room| room.status().disk_error().map(str::to_owned))
        }) {
            Refusal::disk(cause)
        } else if !self.memory.newcomers.has_room_for(MATCH_BYTES + 2 * Channel::BUFFER_BYTES) {
            self.lacks_memory()
        } else {
            return self.check_load();
        })
    }

    /// Lists the match that `start` starts, unless its name is taken or there is no room for it.
    pub(crate) fn add_new(
        &self,
        name: &str,
        start: impl FnOnce() -> Arc<Room>,
    ) -> Result<Arc<Room>, Refusal> {
        let mut rooms = self.lock();
        if rooms.by_name.contains_key(&name_key(name)) {
            let message = format_args!("a match is already named {name:?}");
            return Err(Refusal::new(Refusal::NAME_TAKEN, message));
        }
        self.check_capacity_of(&rooms)?;
        Ok(rooms.insert(start()))
    }

    /// Lists a match that was under way, whatever the limits are now.
    pub(crate) fn add_restored(&self, start: impl FnOnce() -> Arc<Room>) {
        // The lock comes first, so that a task which ends at once finds its match listed.
        self.lock().insert(start());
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
        self.release_name(&room.meta);
    }

    fn release_name(&self, meta: &MatchMeta) {
        let (mut rooms, key) = (self.lock(), name_key(&meta.name));
        if rooms.by_name.get(&key) == Some(&meta.id) {
            rooms.by_name.remove(&key);
        }
    }

    pub(crate) fn remove(&self, meta: &MatchMeta) {
        self.release_name(meta);
        let mut rooms = self.lock();
        let room = rooms.by_id.remove(&meta.id);
        rooms.closed.extend(room);
        if rooms.closed.len() > REMEMBERED_MATCHES {
            rooms.closed.pop_front();
        }
    }

    /// Brings the gauges up to date.
    pub(crate) fn measure(&self) {
        let statuses: Vec<Status> =
            self.open_rooms().iter().map(|room| room.status().clone()).collect();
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
        self.metrics.count_meetings(self.meetings.figures());
        self.metrics.load_percent.set((self.overload().load() * 100.0) as i64);
    }
}
