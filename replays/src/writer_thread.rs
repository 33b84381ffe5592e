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
use crate::head::Provenance;
use crate::keys::SigningKey;
use crate::recording_file::RecordingFile;
use crate::writer::Writer;

/// How long written turns may wait in the system's cache, where a power cut would lose them.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
}

#[derive(Default)]
pub(crate) struct Queue {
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
    /// The recorder is being closed. The thread makes one last attempt to store the file.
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
    pub(crate) fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Advances the recording to `state`, unless it is already past it, and wakes the thread.
    pub(crate) fn wake_in(&self, state: State) {
        let mut queue = self.lock();
        (queue.state, queue.is_urgent) = (queue.state.max(state), true);
        self.wake.notify_one();
    }

    /// Waits for the write interval or a wake-up.
    fn wait(&self) {
        let queue = self.lock();
        let interval = queue.interval;
        drop(self.wake.wait_timeout_while(queue, interval, |queue| !queue.is_urgent));
    }

    /// Returns the queued jobs, the state, and whether to sync now.
    fn collect(&self) -> (Vec<Job>, State, bool) {
        let mut queue = self.lock();
        (std::mem::take(&mut queue.jobs), queue.state, std::mem::take(&mut queue.is_urgent))
    }

    /// Notes how the recording has ended.
    pub(crate) fn end(&self, stored: io::Result<()>) -> io::Result<()> {
        let mut queue = self.lock();
        (queue.state, queue.jobs, queue.backlog_bytes) = (State::Done, Vec::new(), 0);
        queue.trouble = stored.as_ref().err().map(io::Error::to_string);
        stored
    }
}

pub(crate) enum Sink {
    File(RecordingFile),
    Stream(Box<dyn Write + Send>),
}

/// What the thread owns. Its writer fills a buffer in memory, so a failed write loses nothing and
/// can be retried.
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
        let stored = loop {
            shared.wait();
            if let Some(stored) = self.serve(shared) {
                break stored;
            }
        };
        drop(self);
        shared.end(stored)
    }

    /// Does the jobs that wait. Returns the result once the recording is stored or given up.
    pub(crate) fn serve(&mut self, shared: &Shared) -> Option<io::Result<()>> {
        let (jobs, state, is_urgent) = shared.collect();
        self.sync_due.take_if(|_| is_urgent);
        let taken = jobs.into_iter().try_for_each(|job| self.take(job));
        let is_ending = state > State::Open || taken.is_err();
        let written = if is_ending { self.store() } else { self.write_and_sync() };

        let mut queue = shared.lock();
        if let Some(writer) = &mut self.writer {
            queue.backlog_bytes = writer.sink().len();
            if written.is_ok() && (is_ending || !self.has_unsynced) {
                queue.synced_turns = writer.turns();
            }
        }
        if is_ending && (written.is_ok() || taken.is_err() || state == State::Closing) {
            return Some(taken.and(written));
        }
        queue.trouble = written.err().map(|error| error.to_string());
        None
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
                self.writer =
                    Some(on_borrowed_stack(|| Writer::new(Vec::new(), &start.0, &start.1))?);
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

    /// Writes the whole recording to the disk and syncs it.
    fn store(&mut self) -> io::Result<()> {
        let written = self.write_out();
        match (&mut self.sink, &mut self.writer) {
            (Sink::Stream(_), _) => written,
            (Sink::File(live), None) => live.discard(),
            // If there is no room to pack it, the complete journal is already a valid replay.
            (Sink::File(live), Some(writer)) => {
                live.pack(writer.sink()).or_else(|_| written.and_then(|()| live.sync()))
            }
        }
    }
}

/// Runs a job on a thread that ends with it, if there can be one. The compressor touches 100 kB of
/// stack, which a relay would otherwise keep for each of its matches.
fn on_borrowed_stack<T: Send>(job: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &job);
        thread.ok().and_then(|it| it.join().ok()).unwrap_or_else(&job)
    })
}
