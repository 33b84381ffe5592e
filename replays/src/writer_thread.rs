//! The thread behind a [`Recorder`](crate::Recorder), and what the two share.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tercio_core::Header;
use tercio_core::Turn;

use crate::checks::Check;
use crate::error::misuse;
use crate::footer::Footer;
use crate::keys::SigningKey;
use crate::live_file::LiveFile;
use crate::opening::Provenance;
use crate::writer::Writer;

/// How long written turns may wait in the system's cache, where a power cut would lose them.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Shared {
    inbox: Mutex<Inbox>,
    wake: Condvar,
}

#[derive(Default)]
pub(crate) struct Inbox {
    pub(crate) jobs: Vec<Job>,
    pub(crate) backlog_bytes: usize,
    pub(crate) interval: Duration,
    pub(crate) state: State,
    /// Whether the thread is to write and sync without waiting out its interval.
    is_urgent: bool,
    pub(crate) synced_turns: u64,
    pub(crate) trouble: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    #[default]
    Open,
    /// Nothing more is added. The thread tries to store the file until that works.
    Finishing,
    /// The thread tries once more.
    Closing,
    /// The thread has ended.
    Done,
}

/// What the thread is to write.
pub(crate) enum Job {
    Reserve(PathBuf),
    Start(Box<(Header, Provenance)>),
    Turn(Turn),
    Check(u64, Check),
    Finish(Box<(Footer, Option<SigningKey>)>),
    Overflow,
}

impl Shared {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes the thread, with the recording in at least this state.
    pub(crate) fn hurry(&self, state: State) {
        let mut inbox = self.lock();
        (inbox.state, inbox.is_urgent) = (inbox.state.max(state), true);
        self.wake.notify_one();
    }

    /// Waits out the interval. Returns what has come, the state, and whether it is urgent.
    fn collect(&self) -> (Vec<Job>, State, bool) {
        let inbox = self.lock();
        let interval = inbox.interval;
        let waited = self.wake.wait_timeout_while(inbox, interval, |inbox| !inbox.is_urgent);
        let (mut inbox, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (std::mem::take(&mut inbox.jobs), inbox.state, std::mem::take(&mut inbox.is_urgent))
    }
}

pub(crate) enum Sink {
    File(LiveFile),
    Stream(Box<dyn Write + Send>),
}

/// The thread's side. Its writer fills a buffer, which outlives a failed write.
pub(crate) struct WriterThread {
    sink: Sink,
    writer: Option<Writer<Vec<u8>>>,
    /// When the next sync is due, or `None` if it is due at once.
    sync_due: Option<Instant>,
    has_unsynced: bool,
}

impl WriterThread {
    pub(crate) fn new(sink: Sink, writer: Option<Writer<Vec<u8>>>) -> Self {
        Self { sink, sync_due: None, has_unsynced: writer.is_some(), writer }
    }

    pub(crate) fn run(mut self, shared: &Shared) -> io::Result<()> {
        let stored = self.serve(shared);
        drop(self);
        let mut inbox = shared.lock();
        (inbox.state, inbox.jobs, inbox.backlog_bytes) = (State::Done, Vec::new(), 0);
        inbox.trouble = stored.as_ref().err().map(io::Error::to_string);
        stored
    }

    fn serve(&mut self, shared: &Shared) -> io::Result<()> {
        loop {
            let (jobs, state, is_urgent) = shared.collect();
            self.sync_due.take_if(|_| is_urgent);
            let taken = jobs.into_iter().try_for_each(|job| self.take(job));
            let is_ending = state > State::Open || taken.is_err();
            let written = if is_ending { self.store() } else { self.write_and_sync() };

            let mut inbox = shared.lock();
            if let Some(writer) = &mut self.writer {
                inbox.backlog_bytes = writer.sink().len();
                if written.is_ok() && (is_ending || !self.has_unsynced) {
                    inbox.synced_turns = writer.turns();
                }
            }
            if is_ending && (written.is_ok() || taken.is_err() || state == State::Closing) {
                return taken.and(written);
            }
            inbox.trouble = written.err().map(|error| error.to_string());
        }
    }

    fn take(&mut self, job: Job) -> io::Result<()> {
        match (job, &mut self.writer) {
            (Job::Reserve(path), _) => {
                if let Sink::File(live) = &mut self.sink {
                    live.reserve = Some(path);
                }
                Ok(())
            }
            (Job::Start(start), None) => {
                if let Sink::File(live) = &self.sink {
                    live.clear()?;
                }
                self.writer = Some(Writer::new(Vec::new(), &start.0, &start.1)?);
                Ok(())
            }
            (Job::Start(_), Some(_)) | (_, None) => {
                Err(misuse("a recording has one start, which comes first"))
            }
            (Job::Turn(turn), Some(writer)) => writer.turn(&turn),
            (Job::Check(turn, check), Some(writer)) => writer.check(turn, check),
            (Job::Finish(end), Some(writer)) => {
                writer.write_footer(&writer.encode_footer(&end.0, end.1.as_ref()))
            }
            (Job::Overflow, Some(_)) => {
                Err(io::Error::other("the disk fell more than 128 MiB behind"))
            }
        }
    }

    fn write_out(&mut self) -> io::Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        writer.flush()?;
        let (sink, is_file): (&mut dyn Write, _) = match &mut self.sink {
            Sink::File(live) => (&mut live.file, true),
            Sink::Stream(stream) => (stream, false),
        };
        let unwritten = writer.sink();
        self.has_unsynced |= is_file && !unwritten.is_empty();
        while !unwritten.is_empty() {
            match sink.write(unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => drop(unwritten.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        unwritten.shrink_to(4096);
        sink.flush()
    }

    fn write_and_sync(&mut self) -> io::Result<()> {
        self.write_out()?;
        let is_due = self.has_unsynced && self.sync_due.is_none_or(|due| due <= Instant::now());
        if let (Sink::File(live), true) = (&mut self.sink, is_due) {
            live.sync()?;
            (self.has_unsynced, self.sync_due) = (false, Some(Instant::now() + SYNC_INTERVAL));
        }
        Ok(())
    }

    /// Puts the whole recording on the disk for good.
    fn store(&mut self) -> io::Result<()> {
        let written = self.write_out();
        match (&mut self.sink, &mut self.writer) {
            (Sink::Stream(_), _) => written,
            (Sink::File(live), None) => live.discard(),
            // Where there is no room to pack it, a whole journal is a sound replay as it is.
            (Sink::File(live), Some(writer)) => {
                live.pack(writer.sink()).or_else(|_| written.and_then(|()| live.sync()))
            }
        }
    }
}
