//! Giving a match its host and its task: a new one, or one that was under way.

use std::sync::Arc;
use std::time::Duration;

use tercio_proto::handshake::{Credentials, Description, EncodedTurns};
use tercio_proto::{Host, HostOptions, MatchConfig, SyncMode};
use tercio_quic::{Charge, random_bytes};
use tracing::{error, info};

use crate::capacity;
use crate::games::RefereeScope;
use crate::hub::Hub;
use crate::journal::Journal;
use crate::memory::MATCH_BYTES;
use crate::meta::{MatchFile, MatchId, MatchMeta, StoredMatch};
use crate::refusal::Refusal;
use crate::room::{Room, RoomCommand};
use crate::task;
use crate::workers::Workers;

/// How long a new match may take to be prepared and saved, with its wait for a worker.
const OPENING_TIME: Duration = Duration::from_secs(30);
/// What a log takes for each turn beside the turn's bytes, with room to spare.
const TURN_BYTES: usize = 32;

/// A match that is saved and not yet listed.
struct Prepared {
    host: Host,
    journal: Journal,
    files: Files,
    /// Stands for the match until it has its own.
    charge: Charge,
}

/// The files of a new match. They are removed unless it gets listed.
struct Files {
    hub: Arc<Hub>,
    id: Option<MatchId>,
}

impl Drop for Files {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id, tokio::runtime::Handle::try_current()) {
            let hub = self.hub.clone();
            runtime.spawn_blocking(move || hub.store.forget(id));
        }
    }
}

/// Opens a lobby, once it is on the disk. `describe` runs on one of the `workers`, because a
/// setup may be megabytes long and a password is slow to hash.
pub(crate) async fn create(
    hub: &Arc<Hub>,
    workers: &Workers,
    describe: impl FnOnce(&Hub) -> Result<(MatchMeta, Description), Refusal> + Send + 'static,
) -> Result<Arc<Room>, Refusal> {
    capacity::check(hub)?;
    let theirs = hub.clone();
    let preparing = workers.run(move || {
        capacity::check(&theirs)?;
        let (meta, description) = describe(&theirs)?;
        prepare(theirs, meta, description)
    });
    let prepared = tokio::time::timeout(OPENING_TIME, preparing).await;
    let Prepared { host, journal, mut files, charge } =
        prepared.map_err(|_| Refusal::disk("saving it takes too long"))??;
    drop(charge);
    let meta = journal.meta().clone();
    hub.rooms.add_new(
        &meta.name,
        |open| capacity::check_beside(hub, open),
        || {
            let (id, game) = (meta.id, host.config().header().game());
            info!(%id, name = ?meta.name, ?game, creator = ?meta.creator, "match created");
            files.id = None;
            task::start(hub.clone(), host, journal)
        },
    )
}

fn prepare(hub: Arc<Hub>, meta: MatchMeta, description: Description) -> Result<Prepared, Refusal> {
    let Description { mut config, earlier_turns } = description;
    let is_players_own = !meta.is_matchmade() && earlier_turns.is_empty();
    if is_players_own && config.settings().sync == SyncMode::State {
        // The player who creates such a match must not know its dice.
        config = config.with_seed(random_seed());
    }
    let copied_bytes = 3 * (config.header().setup().len() + earlier_turns.size());
    let bytes = MATCH_BYTES + copied_bytes + TURN_BYTES * earlier_turns.decode().count();
    let charge = hub.memory.newcomers.charge(bytes).ok_or_else(|| capacity::lacks_memory(&hub))?;
    let host = new_host(&hub, &meta, config.clone(), &earlier_turns).map_err(Refusal::invalid)?;

    let files = Files { hub: hub.clone(), id: Some(meta.id) };
    hub.store.save(&meta, &StoredMatch::Lobby(config), &earlier_turns).map_err(|cause| {
        hub.set_disk_error(Some(cause.to_string()));
        Refusal::disk(cause)
    })?;
    Ok(Prepared { host, journal: Journal::new(hub, meta, earlier_turns), files, charge })
}

fn new_host(
    hub: &Hub,
    meta: &MatchMeta,
    config: MatchConfig,
    earlier_turns: &EncodedTurns,
) -> Result<Host, String> {
    if let Some(error) = earlier_turns.decode().find_map(Result::err) {
        return Err(format!("the saved game is malformed: {error}"));
    }
    let options = host_options(hub, meta, &config);
    let host = Host::resume(hub.clock.now(), config, earlier_turns.decode().flatten(), options);
    hub.games.equip(host.map_err(|error| error.to_string())?)
}

/// Takes up the matches that were under way when the relay last stopped.
pub(crate) fn restore_all(hub: &Arc<Hub>) {
    let (matches, stray_journals) = hub.store.unfinished();
    for id in stray_journals {
        let recovered = tercio_replay::recover(&hub.store.journal(id));
        if recovered.is_ok_and(|it| it.footer.is_some()) {
            match hub.store.publish(id) {
                Ok(_) => info!(%id, "replay is published"),
                Err(cause) => error!(%id, %cause, "replay cannot be published"),
            }
        }
    }
    for id in matches {
        match restore(hub, id) {
            Ok(turns) => info!(%id, turns, "match restored"),
            Err(cause) => {
                error!(%id, %cause, "match cannot be restored; its files are left as they are")
            }
        }
    }
}

fn restore(hub: &Arc<Hub>, id: MatchId) -> Result<u64, Box<dyn std::error::Error>> {
    let MatchFile { meta, stage, earlier_turns, .. } = hub.store.load(id)?;
    let mut journal = Journal::new(hub.clone(), meta, earlier_turns.clone());
    let host = match &stage {
        StoredMatch::Lobby(config) => {
            new_host(hub, journal.meta(), config.clone(), &earlier_turns)?
        }
        StoredMatch::Started(charter) => {
            let options = host_options(hub, journal.meta(), charter.config());
            let turns = journal.recover(charter)?;
            hub.games.equip(Host::restore(hub.clock.now(), charter.clone(), turns, options)?)?
        }
    };
    let count = host.turns();
    // A lobby that was told of as closed must not open again.
    let is_closed = matches!(stage, StoredMatch::Lobby(_)) && hub.results.get(id)?.is_some();
    hub.metrics.restored.inc();
    hub.rooms.add_restored(|| {
        let room = task::start(hub.clone(), host, journal);
        if let StoredMatch::Started(charter) = &stage {
            room.seat(charter);
        } else if is_closed {
            room.send(RoomCommand::Abort("it was closed before the relay last stopped"));
        }
        room
    });
    Ok(count)
}

fn host_options(hub: &Hub, meta: &MatchMeta, config: &MatchConfig) -> HostOptions {
    let options = HostOptions::new(meta.id.0)
        .with_limits(hub.config.match_limits.clone())
        .with_mac_key(blake3::keyed_hash(&hub.keys.mac_key, &meta.id.0).into())
        .with_access(meta.access(&hub.keys.mac_key, &Credentials::default()));
    let has = |scope| hub.games.referee(config, scope).is_some();
    if has(RefereeScope::OnCall) && !has(RefereeScope::Always) {
        options.with_referee_on_call()
    } else {
        options
    }
}

/// Every JSON reader holds a number of this size exactly.
pub(crate) fn random_seed() -> u64 {
    u64::from_le_bytes(random_bytes()) >> 11
}
