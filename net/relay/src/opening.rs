//! Giving a match its host and its task: a new one, or one that was under way.

use std::sync::Arc;

use tercio_proto::{Host, HostOptions, MatchConfig, SyncMode};
use tercio_quic::{Description, EncodedTurns, random_bytes};
use tracing::{error, info};

use crate::hub::{Hub, Refusal};
use crate::journal::Journal;
use crate::papers::{Filed, MatchId, Papers, Stage};
use crate::room::Room;
use crate::task;

impl Hub {
    /// Opens a lobby. `describe` runs on another thread, because a setup may be megabytes long.
    pub(crate) async fn create(
        self: &Arc<Self>,
        describe: impl FnOnce(&Self) -> Result<(Papers, Description), String> + Send + 'static,
    ) -> Result<Arc<Room>, Refusal> {
        self.check_capacity()?;
        let hub = self.clone();
        let prepared = tokio::task::spawn_blocking(move || {
            let (papers, Description { mut config, earlier_turns }) = describe(&hub)?;
            let is_players_own = !papers.is_matchmade() && earlier_turns.is_empty();
            if is_players_own && config.settings().sync == SyncMode::State {
                // The player who creates such a match must not know its dice.
                config = config.with_seed(random_seed());
            }
            let host = hub.new_host(&papers, config.clone(), &earlier_turns)?;
            Ok((Journal::new(hub, papers, Stage::Lobby(config), earlier_turns), host))
        });
        let prepared = prepared.await.map_err(|error| error.to_string()).flatten();
        let (journal, host) = prepared.map_err(|why| Refusal::new(Refusal::INVALID, why))?;
        let papers = journal.papers().clone();
        self.add_new(&papers.name, || {
            let (id, game) = (papers.id, host.config().header().game());
            info!(%id, name = ?papers.name, ?game, creator = ?papers.creator, "match created");
            self.start(host, journal)
        })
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
        let Filed { papers, stage, earlier_turns, .. } = self.store.load(id)?;
        let mut journal = Journal::new(self.clone(), papers, stage.clone(), earlier_turns.clone());
        let host = match stage {
            Stage::Lobby(config) => self.new_host(journal.papers(), config, &earlier_turns)?,
            Stage::Started(charter) => {
                let options = self.host_options(journal.papers(), charter.config());
                let turns = journal.recover()?;
                self.games.equip(Host::restore(self.clock.now(), charter, turns, options)?)?
            }
        };
        let count = host.turns();
        self.metrics.restored.inc();
        self.add_restored(|| self.start(host, journal));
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

    fn start(self: &Arc<Self>, host: Host, journal: Journal) -> Arc<Room> {
        let referee = self.games.referee_for(host.config());
        let room = task::start(self.clone(), host, journal);
        if let Some(referee) = referee {
            referee.start(self.address, &self.keys, &room.papers);
        }
        room
    }
}

/// Every JSON reader holds a number of this size exactly.
pub(crate) fn random_seed() -> u64 {
    u64::from_le_bytes(random_bytes()) >> 11
}
