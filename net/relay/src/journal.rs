//! A match's files. The disk is only ever touched on other threads, and play goes on when it fails.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tercio_core::Turn;
use tercio_proto::handshake::EncodedTurns;
use tercio_proto::{Charter, Host, Machine, Phase, Record};
use tercio_record::Recording;
use tercio_replay::{Footer, ReadError, RecordedTurn, Recorder};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{sleep, timeout};
use tracing::{error, info, warn};

use crate::hub::Hub;
use crate::meta::{MatchMeta, StoredMatch};
use crate::publish::{publish, report_delay, report_loss};
use crate::reporter::MatchEvent;
use crate::room::{Replay, Room, Trouble};

/// After a crash, clients hand back the turns that had not been written, so this can be long.
const WRITE_INTERVAL: Duration = Duration::from_millis(500);
/// How long a match waits for the disk before it starts, or announces its result, without that.
const SAVE_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct Journal {
    hub: Arc<Hub>,
    meta: Arc<MatchMeta>,
    earlier_turns: Arc<EncodedTurns>,
    earlier_count: u64,
    /// Those of them that a restored host takes to be in the journal, though they are not yet.
    owed_turns: Vec<Turn>,
    /// A start that is not on the disk yet. Until it is, the host's records wait in its log.
    unsaved: Option<Arc<Charter>>,
    /// Saving the start also opens the recording.
    saving: Option<JoinHandle<io::Result<Recording>>>,
    /// Whether the match is to wait for the next save.
    is_urgent: bool,
    progress: Progress,
    trouble: Option<Trouble>,
    /// What it has recorded or recovered, and the world outside has yet to hear.
    pub(crate) events: Vec<MatchEvent>,
}

enum Progress {
    /// The match has not started, or its start is not saved.
    Unopened,
    Recording(Box<Recording>),
    /// The match had ended before the relay last stopped.
    Recovered {
        turns: u64,
        footer: Arc<Footer>,
    },
    Publishing {
        turns: u64,
        task: JoinHandle<()>,
    },
    /// Publishing is over.
    Closed {
        turns: u64,
    },
}

impl Journal {
    /// The journal of a match whose `.match` file is saved.
    pub(crate) fn new(hub: Arc<Hub>, meta: MatchMeta, earlier_turns: EncodedTurns) -> Self {
        Self {
            hub,
            meta: Arc::new(meta),
            earlier_count: earlier_turns.decode().count() as u64,
            earlier_turns: Arc::new(earlier_turns),
            owed_turns: Vec::new(),
            unsaved: None,
            saving: None,
            is_urgent: false,
            progress: Progress::Unopened,
            trouble: None,
            events: Vec::new(),
        }
    }

    /// Goes on with the files of a match that had started, and returns its turns so far.
    pub(crate) fn recover(&mut self, charter: &Charter) -> io::Result<Vec<Turn>> {
        let mut turns = self.reopen(charter)?;
        self.owed_turns = self.earlier_turns.decode().flatten().skip(turns.len()).collect();
        turns.extend_from_slice(&self.owed_turns);
        let own_turns = turns.iter().skip(self.earlier_count as usize);
        self.events = [MatchEvent::Started]
            .into_iter()
            .chain(own_turns.flat_map(MatchEvent::in_turn))
            .collect();
        Ok(turns)
    }

    fn reopen(&mut self, charter: &Charter) -> io::Result<Vec<Turn>> {
        let (store, id) = (&self.hub.store, self.meta.id);
        let is_published = store.replay(id).is_file();
        let path = if is_published { store.replay(id) } else { store.journal(id) };
        let recovered = match tercio_replay::recover(&path) {
            Ok(recovered) => recovered,
            Err(error) if is_published => return Err(error.into()),
            // A crash or a power cut left it without a header. The clients have every turn.
            Err(cause)
                if !path.exists() || matches!(cause, ReadError::Cut | ReadError::Damaged(_)) =>
            {
                warn!(%id, %cause, "journal is empty or torn; the players hand back its turns");
                let _ = std::fs::remove_file(path);
                (self.unsaved, self.is_urgent) = (Some(Arc::new(charter.clone())), true);
                return Ok(Vec::new());
            }
            Err(error) => return Err(error.into()),
        };
        self.progress = match recovered.footer.clone() {
            None => {
                Progress::Recording(recording(&self.hub, &self.meta, recovered.resume()?).into())
            }
            Some(footer) => {
                Progress::Recovered { turns: recovered.turns.len() as u64, footer: footer.into() }
            }
        };
        Ok(recovered.turns.into_iter().map(RecordedTurn::into_turn).collect())
    }

    pub(crate) fn meta(&self) -> &Arc<MatchMeta> {
        &self.meta
    }

    /// The result that the journal held when it was recovered. No later verdict replaces it.
    pub(crate) fn recovered_result(&self) -> Option<Arc<Footer>> {
        if let Progress::Recovered { footer, .. } = &self.progress {
            Some(footer.clone())
        } else {
            None
        }
    }

    /// How many turns would survive a power cut. It catches up promptly after the last turn, unless
    /// the disk fails. Once the match has its verdict, it stays as it was.
    pub(crate) fn synced_turns(&self) -> u64 {
        match &self.progress {
            Progress::Unopened => 0,
            Progress::Recording(recording) => recording.synced_turns(),
            Progress::Recovered { turns, .. }
            | Progress::Publishing { turns, .. }
            | Progress::Closed { turns } => *turns,
        }
    }

    /// What it keeps in memory: a saved game's turns, and all that waits for the disk.
    pub(crate) fn memory_bytes(&self) -> usize {
        let backlog =
            if let Progress::Recording(it) = &self.progress { it.backlog_bytes() } else { 0 };
        self.earlier_turns.size() + backlog
    }

    /// Takes the host's new records. Only at the start and at the verdict does it wait, so that no
    /// client learns of either before the disk does.
    pub(crate) async fn keep(&mut self, host: &mut Host, room: &Arc<Room>) {
        if let Progress::Recovered { turns, .. } = self.progress {
            self.publish(turns, None, room).await;
        }
        loop {
            if self.is_urgent || self.saving.as_ref().is_some_and(JoinHandle::is_finished) {
                self.await_save().await;
            }
            if self.unsaved.is_some() {
                return;
            }
            match host.poll_record() {
                None => return,
                Some(Record::Started(charter)) => {
                    info!(id = %self.meta.id, "match started");
                    room.seat(&charter);
                    self.events.push(MatchEvent::Started);
                    self.unsaved = Some(charter);
                    self.is_urgent = true;
                }
                Some(record) => self.record(record, host, room).await,
            }
        }
    }

    /// Tries a failed save again, and logs any change of health. Returns why writing fails.
    pub(crate) fn review(&mut self) -> Option<Trouble> {
        self.start_save();
        match &self.progress {
            Progress::Unopened => {}
            Progress::Recording(it) => self.set_trouble(it.trouble().map(Trouble::Failing)),
            _ => self.trouble = None,
        }
        self.trouble.clone()
    }

    /// Waits until a match that is over has its replay published, or the relay stops. Returns the
    /// last events, unless the match is not over or not published, and its files must stay for the next start.
    pub(crate) async fn close(
        mut self,
        mut host: Host,
        room: &Arc<Room>,
    ) -> Option<Vec<MatchEvent>> {
        let is_over = host.is_finished();
        while is_over && self.unsaved.is_some() {
            let is_last_try = self.hub.is_stopping();
            self.is_urgent = true;
            self.keep(&mut host, room).await;
            match self.trouble.as_ref().filter(|_| self.unsaved.is_some()) {
                None => {}
                Some(trouble) if is_last_try => {
                    report_loss(&self.hub, room, trouble);
                    return None;
                }
                Some(Trouble::Silent) => {}
                Some(Trouble::Failing(cause)) => {
                    report_delay(room, cause.clone());
                    sleep(WRITE_INTERVAL).await;
                }
            }
        }
        drop(host);
        match self.progress {
            Progress::Publishing { task, .. } => drop(task.await),
            Progress::Recording(recording) => drop(spawn_blocking(|| drop(recording)).await),
            _ => {}
        }
        if let Some(saving) = self.saving {
            let saved = saving.await;
            let _ = spawn_blocking(|| drop(saved)).await;
        }
        let replay = &mut room.status().replay;
        if is_over && *replay == Replay::Pending {
            *replay = Replay::Absent;
        }
        (is_over && !matches!(replay, Replay::Delayed(_))).then_some(self.events)
    }

    async fn record(&mut self, record: Record, host: &mut Host, room: &Arc<Room>) {
        let Progress::Recording(recording) = &self.progress else { return };
        let owed_turns = std::mem::take(&mut self.owed_turns);
        owed_turns.into_iter().for_each(|turn| recording.add(Record::Turn(turn)));
        let is_verdict = matches!(record, Record::Ended(_));
        let is_last_turn = host.phase() == Phase::Ending
            && matches!(&record, Record::Turn(turn) if turn.number() + 1 == host.turns());
        if let Record::Turn(turn) = &record
            && turn.number() >= self.earlier_count
        {
            self.events.extend(MatchEvent::in_turn(turn));
        }
        recording.add(record);
        if is_last_turn {
            recording.sync_soon();
        }
        if is_verdict
            && let Progress::Recording(it) =
                std::mem::replace(&mut self.progress, Progress::Unopened)
        {
            // The API must never show a stored replay without its result.
            self.hub.announce_result(host, room);
            self.publish(it.synced_turns(), Some(*it), room).await;
        }
    }

    async fn publish(&mut self, turns: u64, recording: Option<Recording>, room: &Arc<Room>) {
        let mut task = tokio::spawn(publish(self.hub.clone(), room.clone(), recording));
        self.progress = match timeout(SAVE_TIMEOUT, &mut task).await {
            Ok(_) => Progress::Closed { turns },
            Err(_) => Progress::Publishing { turns, task },
        };
    }

    fn start_save(&mut self) {
        let Some(charter) = self.unsaved.clone().filter(|_| self.saving.is_none()) else { return };
        let (hub, meta) = (self.hub.clone(), self.meta.clone());
        let earlier_turns = self.earlier_turns.clone();
        self.saving = Some(spawn_blocking(move || {
            hub.store.save(&meta, &StoredMatch::Started((*charter).clone()), &earlier_turns)?;
            let recorder = Recorder::overwrite(hub.store.journal(meta.id))?;
            let recording = recording(&hub, &meta, recorder);
            recording.start(&charter);
            Ok(recording)
        }));
    }

    async fn await_save(&mut self) {
        self.is_urgent = false;
        self.start_save();
        let Some(task) = &mut self.saving else { return };
        let Ok(saved) = timeout(SAVE_TIMEOUT, task).await else {
            return self.set_trouble(Some(Trouble::Silent));
        };
        self.saving = None;
        match saved.map_err(io::Error::other).flatten() {
            Ok(recording) => {
                (self.unsaved, self.progress) = (None, Progress::Recording(recording.into()));
                self.set_trouble(None);
            }
            Err(cause) => self.set_trouble(Some(Trouble::Failing(cause.to_string()))),
        }
    }

    fn set_trouble(&mut self, trouble: Option<Trouble>) {
        match (&self.trouble, &trouble) {
            (None, Some(cause)) => {
                error!(id = %self.meta.id, %cause, "journal cannot be written; play goes on")
            }
            (Some(_), None) => info!(id = %self.meta.id, "journal is written again"),
            _ => {}
        }
        self.trouble = trouble;
    }
}

fn recording(hub: &Hub, meta: &MatchMeta, recorder: Recorder) -> Recording {
    let reserve = hub.store.reserve_file(meta.id);
    Recording::new(recorder.with_write_interval(WRITE_INTERVAL).with_reserve(reserve), &meta.name)
        .with_creator(meta.creator)
        .with_accounts(meta.accounts.clone())
        .signed_by(hub.keys.signing.clone())
}
