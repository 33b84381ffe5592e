//! The list of matches, and the rules for adding one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tercio_proto::{Host, HostOptions, MatchConfig, Phase, SyncMode};
use tercio_quic::door::{Listing, name_key};
use tercio_quic::{Clock, Description, EncodedTurns};
use tracing::{error, info};

use crate::config::Config;
use crate::games::Games;
use crate::journal::Journal;
use crate::metrics::Metrics;
use crate::papers::{Filed, MatchId, Papers, Stage};
use crate::room::{self, Order, Room, Status};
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
    /// One of a few fixed words, for metrics.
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

pub(crate) fn phase_name(phase: Phase) -> String {
    format!("{phase:?}").to_lowercase()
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

    /// Opens a lobby. `describe` runs on another thread, because a setup may be megabytes long.
    pub(crate) async fn create(
        self: &Arc<Self>,
        describe: impl FnOnce(&Self) -> Result<(Papers, Description), String> + Send + 'static,
    ) -> Result<Arc<Room>, Refusal> {
        self.check_capacity()?;
        let hub = self.clone();
        let prepared = tokio::task::spawn_blocking(move || {
            let (papers, Description { config, earlier_turns }) = describe(&hub)?;
            let keeps_seed = papers.is_matchmade() || !earlier_turns.is_empty();
            let config = if keeps_seed { config } else { with_secret_seed(config) };
            let host = hub.new_host(&papers, config.clone(), &earlier_turns)?;
            Ok((
                Journal::new(hub, papers, Stage::Lobby(config.clone()), earlier_turns),
                config,
                host,
            ))
        });
        let prepared = prepared.await.map_err(|error| error.to_string()).flatten();
        let (journal, config, host) =
            prepared.map_err(|why| Refusal::new(Refusal::INVALID, why))?;
        let papers = journal.papers();

        let mut rooms = self.lock();
        if rooms.by_name.contains_key(&name_key(&papers.name)) {
            return Err(Refusal::new(
                Refusal::NAME_TAKEN,
                format_args!("a match is already named {:?}", papers.name),
            ));
        }
        self.check_capacity_of(&rooms)?;
        info!(id = %papers.id, name = ?papers.name, game = ?config.header().game(), creator = ?papers.creator, "match created");
        Ok(self.add(&mut rooms, config.header(), host, journal))
    }

    fn new_host(
        &self,
        papers: &Papers,
        config: MatchConfig,
        earlier_turns: &EncodedTurns,
    ) -> Result<Host, String> {
        if let Some(error) = earlier_turns.decode().find_map(Result::err) {
            return Err(format!("the saved game is malformed: {error}"));
        }
        let options = self.host_options(papers, &config);
        let host =
            Host::resume(self.clock.now(), config, earlier_turns.decode().flatten(), options);
        self.games.equip(host.map_err(|error| error.to_string())?)
    }

    /// Takes up the matches that were under way when the relay last stopped.
    pub(crate) fn restore_all(self: &Arc<Self>) {
        for id in self.store.unfinished() {
            match self.restore(id) {
                Ok(turns) => info!(%id, turns, "match restored"),
                Err(cause) => {
                    error!(%id, %cause, "match cannot be restored; its files are left as they are")
                }
            }
        }
    }

    fn restore(self: &Arc<Self>, id: MatchId) -> Result<u64, Box<dyn std::error::Error>> {
        let Filed { papers, stage, earlier_turns } = self.store.load(id)?;
        let config = stage.config();
        let mut journal = Journal::new(self.clone(), papers, stage.clone(), earlier_turns.clone());
        let host = match stage {
            Stage::Lobby(config) => self.new_host(journal.papers(), config, &earlier_turns)?,
            Stage::Started(charter) => {
                let options = self.host_options(journal.papers(), &config);
                self.games.equip(Host::restore(
                    self.clock.now(),
                    charter,
                    journal.recover()?,
                    options,
                )?)?
            }
        };
        let count = host.turns();
        self.metrics.restored.inc();
        self.add(&mut self.lock(), config.header(), host, journal);
        Ok(count)
    }

    fn host_options(&self, papers: &Papers, config: &MatchConfig) -> HostOptions {
        let options = HostOptions::new(papers.id.0)
            .with_limits(self.config.match_limits.clone())
            .with_mac_key(blake3::keyed_hash(&self.keys.marking, &papers.id.0).into())
            .with_fixed_lobby(papers.is_matchmade());
        match self.games.referee_for(config) {
            Some(_) => options.with_referee(self.keys.referee.fingerprint().into()),
            None => options,
        }
    }

    fn add(
        self: &Arc<Self>,
        rooms: &mut Rooms,
        header: &tercio_core::Header,
        host: Host,
        journal: Journal,
    ) -> Arc<Room> {
        let referee = self.games.referee_for(host.config());
        let room = room::open(self.clone(), header, host, journal);
        rooms.by_name.insert(name_key(&room.papers.name), room.papers.id);
        rooms.by_id.insert(room.papers.id, room.clone());
        if let Some(referee) = referee {
            referee.start(self, &room.papers);
        }
        room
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
        for phase in [Phase::Lobby, Phase::Loading, Phase::Playing, Phase::Recovering, Phase::Ended]
        {
            let gauge = self.metrics.matches.get_or_create(&[("phase", phase_name(phase))]);
            gauge.set(sum(&|status| (status.phase == phase).into()));
        }
        self.metrics.players.set(sum(&|status| status.players));
        self.metrics.spectators.set(sum(&|status| status.spectators));
        self.metrics.failing_journals.set(sum(&|status| status.journal_fails.into()));
    }
}

/// Under state sync the player who creates a match must not know its dice, so the relay draws the seed.
fn with_secret_seed(config: MatchConfig) -> MatchConfig {
    if config.settings().sync != SyncMode::State {
        return config;
    }
    let seed = u64::from_le_bytes(tercio_quic::random_bytes()) >> 11;
    let start = config.header().start().clone().with_seed(seed);
    MatchConfig::new(config.header().clone().with_start(start), config.settings().clone())
}
