//! A match's files. The disk is only ever touched on other threads, and play goes on when it fails.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tercio_core::Turn;
use tercio_proto::{Host, Machine, Record};
use tercio_quic::EncodedTurns;
use tercio_replay::{ReadError, RecordedTurn, Recorder, Recording};
use tokio::task::{JoinHandle, spawn_blocking};
use tracing::{error, info};

use crate::hub::Hub;
use crate::papers::{FORMAT, Filed, Papers, Stage};
use crate::room::Room;

/// After a crash, clients hand back the turns that had not been written, so this can be long.
const WRITE_INTERVAL: Duration = Duration::from_millis(500);
/// How long a match waits for its papers to be saved before it opens or starts without that.
const SAVE_PATIENCE: Duration = Duration::from_secs(1);

/// Saving a match that has started also opens its recording.
type Save = JoinHandle<io::Result<Option<Recording>>>;

pub(crate) struct Journal {
    hub: Arc<Hub>,
    papers: Arc<Papers>,
    earlier_turns: Arc<EncodedTurns>,
    /// Those of them that a restored host takes to be in the journal, though they are not yet.
    owed_turns: Vec<Turn>,
    /// What is not on the disk yet. Until it is, the host's records wait in its log.
    unsaved: Option<Arc<Stage>>,
    saving: Option<(Arc<Stage>, Save)>,
    /// Whether the next save is the first of its stage.
    is_urgent: bool,
    recording: Option<Recording>,
    publishing: Option<JoinHandle<()>>,
    is_published: bool,
    trouble: Option<String>,
}

impl Journal {
    pub(crate) fn new(
        hub: Arc<Hub>,
        papers: Papers,
        stage: Stage,
        earlier_turns: EncodedTurns,
    ) -> Self {
        let (owed_turns, saving, recording, publishing, trouble) = Default::default();
        let unsaved = Some(Arc::new(stage));
        Self {
            hub,
            papers: Arc::new(papers),
            earlier_turns: Arc::new(earlier_turns),
            owed_turns,
            unsaved,
            saving,
            is_urgent: true,
            recording,
            publishing,
            is_published: false,
            trouble,
        }
    }

    /// Goes on with the files of a match that was under way, and returns its turns so far.
    pub(crate) fn recover(&mut self) -> io::Result<Vec<Turn>> {
        let mut turns = self.reopen()?;
        self.owed_turns = self.earlier_turns.decode().flatten().skip(turns.len()).collect();
        turns.extend_from_slice(&self.owed_turns);
        Ok(turns)
    }

    fn reopen(&mut self) -> io::Result<Vec<Turn>> {
        let (store, id) = (&self.hub.store, self.papers.id);
        let is_published = store.replay(id).exists();
        let path = if is_published { store.replay(id) } else { store.journal(id) };
        let recovered = match tercio_replay::recover(&path) {
            Ok(recovered) => recovered,
            // The relay died before the journal had its header. The clients have every turn.
            Err(error) if !path.exists() || matches!(error, ReadError::Cut) => {
                return Ok(Vec::new());
            }
            Err(error) => return Err(error.into()),
        };
        self.recording = match recovered.footer {
            None => Some(recording(&self.hub, &self.papers, recovered.resume()?)),
            Some(_) if is_published => None,
            Some(_) => store.publish(id).map(|()| None)?,
        };
        (self.unsaved, self.is_published) = (None, recovered.footer.is_some());
        Ok(recovered.turns.into_iter().map(RecordedTurn::into_turn).collect())
    }

    pub(crate) fn papers(&self) -> &Arc<Papers> {
        &self.papers
    }

    /// Takes the host's new records. Only at the opening and at the start of a match does it wait,
    /// so that no client learns of either before the disk does.
    pub(crate) async fn keep(&mut self, host: &mut Host, room: &Arc<Room>) {
        loop {
            if self.is_urgent || self.saving.as_ref().is_some_and(|(_, task)| task.is_finished()) {
                self.await_save().await;
            }
            if matches!(self.unsaved.as_deref(), Some(Stage::Started(_))) {
                return;
            }
            match host.poll_record() {
                None => return,
                Some(Record::Started(charter)) => {
                    info!(id = %self.papers.id, "match started");
                    self.unsaved = Some(Arc::new(Stage::Started(Arc::unwrap_or_clone(charter))));
                    self.is_urgent = true;
                }
                Some(record) => self.record(record, room),
            }
        }
    }

    /// Tries a failed save again, and logs any change of health. Returns whether writing fails.
    pub(crate) fn review(&mut self) -> bool {
        self.start_save();
        if let Some(recording) = &self.recording {
            self.set_trouble(recording.trouble());
        }
        self.trouble.is_some()
    }

    /// Waits for the files. Those of a match that is not over stay, for the next start.
    pub(crate) async fn close(mut self, is_over: bool, room: &Room) {
        if let Some(publishing) = self.publishing {
            let _ = publishing.await;
        }
        if let Some((_, saving)) = self.saving.take() {
            self.recording = self.recording.or(saving.await.ok().and_then(|saved| saved.ok()?));
        }
        let (hub, id) = (self.hub, self.papers.id);
        if is_over && matches!(self.unsaved.as_deref(), Some(Stage::Started(_))) {
            error!(%id, "replay is lost: its journal could never be created");
            hub.metrics.lost_replays.inc();
        }
        let tidy_up = move || {
            drop(self.recording);
            if is_over {
                hub.store.forget(id);
            }
        };
        let _ = spawn_blocking(tidy_up).await;
        let mut status = room.status();
        (status.is_settled, status.has_replay) = (true, status.has_replay || self.is_published);
    }

    fn record(&mut self, record: Record, room: &Arc<Room>) {
        let is_last = matches!(record, Record::Ended(_));
        if let Some(recording) = &self.recording {
            std::mem::take(&mut self.owed_turns)
                .into_iter()
                .for_each(|turn| recording.add(Record::Turn(turn)));
            recording.add(record);
        }
        let Some(recording) = self.recording.take_if(|_| is_last) else { return };
        let (hub, room, id) = (self.hub.clone(), room.clone(), self.papers.id);
        self.publishing = Some(spawn_blocking(move || {
            let published = recording.close().and_then(|()| hub.store.publish(id));
            if let Err(cause) = &published {
                error!(%id, %cause, "replay cannot be stored; what was written stays in matches/");
                hub.metrics.lost_replays.inc();
            }
            let mut status = room.status();
            (status.is_settled, status.has_replay) = (true, published.is_ok());
        }));
    }

    fn start_save(&mut self) {
        let Some(stage) = self.unsaved.clone().filter(|_| self.saving.is_none()) else { return };
        let (hub, papers, saved) = (self.hub.clone(), self.papers.clone(), stage.clone());
        let earlier_turns = self.earlier_turns.clone();
        let save = move || {
            hub.store.save(Filed {
                format: FORMAT,
                papers: &papers,
                stage: &saved,
                earlier_turns: &earlier_turns,
            })?;
            let Stage::Started(charter) = &*saved else { return Ok(None) };
            let recording =
                recording(&hub, &papers, Recorder::overwrite(hub.store.journal(papers.id))?);
            recording.start(charter);
            Ok(Some(recording))
        };
        self.saving = Some((stage, spawn_blocking(save)));
    }

    async fn await_save(&mut self) {
        self.is_urgent = false;
        self.start_save();
        let Some((stage, task)) = &mut self.saving else { return };
        let Ok(saved) = tokio::time::timeout(SAVE_PATIENCE, task).await else {
            return self.set_trouble(Some("the disk does not answer".into()));
        };
        let saved = saved.map_err(io::Error::other).flatten();
        self.unsaved.take_if(|unsaved| saved.is_ok() && Arc::ptr_eq(unsaved, stage));
        self.saving = None;
        self.set_trouble(saved.as_ref().err().map(io::Error::to_string));
        self.recording = saved.ok().flatten();
    }

    fn set_trouble(&mut self, trouble: Option<String>) {
        match (&self.trouble, &trouble) {
            (None, Some(cause)) => {
                error!(id = %self.papers.id, cause, "journal cannot be written; play goes on")
            }
            (Some(_), None) => info!(id = %self.papers.id, "journal is written again"),
            _ => {}
        }
        self.trouble = trouble;
    }
}

fn recording(hub: &Hub, papers: &Papers, recorder: Recorder) -> Recording {
    Recording::new(recorder.with_write_interval(WRITE_INTERVAL), &papers.name)
        .with_creator(papers.creator)
        .with_accounts(papers.accounts.clone())
        .signed_by(hub.keys.signing.clone())
}
