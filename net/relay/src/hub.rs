//! The list of matches, and the rules for adding one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tercio_proto::Phase;
use tercio_quic::Clock;
use tercio_quic::door::{Listing, name_key};

use crate::config::Config;
use crate::games::Games;
use crate::metrics::Metrics;
use crate::papers::{MatchId, Papers};
use crate::room::{Order, Room, Status};
use crate::store::{Keys, Store};

/// How many closed matches stay known without a look at their replay, which they may not have.
const REMEMBERED_MATCHES: usize = 1024;

/// What all of a relay's tasks share.
pub(crate) struct Hub {
    pub(crate) config: Config,
    pub(crate) address: SocketAddr,
    pub(crate) store: Store,
    pub(crate) keys: Keys,
    pub(crate) games: Games,
    pub(crate) metrics: Metrics,
    pub(crate) clock: Clock,
    pub(crate) rooms: Mutex<Rooms>,
}

#[derive(Default)]
pub(crate) struct Rooms {
    by_id: BTreeMap<MatchId, Arc<Room>>,
    /// A match gives up its name as soon as it has a result.
    by_name: HashMap<String, MatchId>,
    closed: VecDeque<Arc<Room>>,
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

    pub(crate) fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: message.to_string() }
    }
}

impl Rooms {
    fn insert(&mut self, room: Arc<Room>) -> Arc<Room> {
        self.by_name.insert(name_key(&room.papers.name), room.papers.id);
        self.by_id.insert(room.papers.id, room.clone());
        room
    }
}

impl Hub {
    fn lock(&self) -> MutexGuard<'_, Rooms> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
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
            .or_else(|| rooms.closed.iter().find(|room| room.papers.id == id))
            .cloned()
    }

    pub(crate) fn room_named(&self, name: &str) -> Option<Arc<Room>> {
        let rooms = self.lock();
        rooms.by_id.get(rooms.by_name.get(&name_key(name))?).cloned()
    }

    pub(crate) fn listings(&self) -> Vec<Listing> {
        let rooms = self.open_rooms();
        rooms
            .iter()
            .filter(|room| room.status().verdict.is_none())
            .map(|room| room.listing())
            .collect()
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.metrics.draining.get() != 0
    }

    /// Stops new matches, which those still in their lobby are too.
    pub(crate) fn drain(&self) {
        self.metrics.draining.set(1);
        self.open_rooms().iter().for_each(|room| room.order(Order::CloseLobby));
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
            Refusal::new("draining", "the relay is shutting down, and takes no new matches")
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
        } else {
            return Ok(());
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

    pub(crate) fn release_name(&self, papers: &Papers) {
        let (mut rooms, key) = (self.lock(), name_key(&papers.name));
        if rooms.by_name.get(&key) == Some(&papers.id) {
            rooms.by_name.remove(&key);
        }
    }

    pub(crate) fn remove(&self, papers: &Papers) {
        self.release_name(papers);
        let mut rooms = self.lock();
        let room = rooms.by_id.remove(&papers.id);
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
        self.metrics.failing_journals.set(sum(&|status| status.journal_fails.into()));
    }
}
