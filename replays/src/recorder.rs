//! Recording during play. A thread does all encoding and writing, so play never waits for a disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use tercio_core::{Header, Turn};

use crate::checks::Check;
use crate::chunk::MAGIC;
use crate::files::create_free;
use crate::footer::Footer;
use crate::head::Provenance;
use crate::keys::SigningKey;
use crate::recording_file::RecordingFile;
use crate::turns;
use crate::writer::{AppendState, Writer};
use crate::writer_thread::{Job, Shared, Sink, State, WriterThread};

const WRITE_INTERVAL: Duration = Duration::from_millis(100);
/// How far the disk may fall behind before the recording is given up.
const MAX_BACKLOG_BYTES: usize = 128 << 20;

/// Appends a match to a file as it is played, and packs the file when it is closed.
///
/// No method but [`close`](Self::close) waits. Turns reach the file within 100 ms, so a process
/// that is killed leaves a cut replay, and the disk within 5 s, so a power cut does too. A write
/// that fails is tried again until the recorder is closed, and shows in
/// [`trouble`](Self::trouble) meanwhile. Dropping a recorder closes it.
///
/// ```
/// use tercio_core::{Header, Start, Turn};
/// use tercio_replay::{Footer, Provenance, Recorder};
///
/// # let folder = tempfile::tempdir()?;
/// let recorder = Recorder::create(folder.path().join("match.tercio"))?;
/// recorder.start(Header::new("chess", Start::new(7, 20).with_players(2), vec![]), Provenance::default());
/// recorder.turn(Turn::new(0, Vec::new()));
/// recorder.finish(Footer::new(), None);
/// recorder.close()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Recorder {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<io::Result<()>>>,
    /// Where there are no threads, the calls do the work themselves until it is done.
    unthreaded: Mutex<Option<WriterThread>>,
    path: Option<PathBuf>,
}

impl Recorder {
    /// Records to a file, and replaces none: if the path is taken, it records beside it, as
    /// [`create_free`] does. [`path`](Self::path) says where.
    ///
    /// # Errors
    /// When the file cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let (wanted, existed) = (path.as_ref(), path.as_ref().exists());
        let (file, path) = create_free(wanted)?;
        Self::to_file(file, &path, existed && path == wanted)
    }

    /// Records to exactly this file. An older replay there is replaced once the match starts.
    ///
    /// # Errors
    /// When the file cannot be written, or holds something other than a replay.
    pub fn overwrite(path: impl AsRef<Path>) -> io::Result<Self> {
        let (path, existed) = (path.as_ref(), path.as_ref().exists());
        let file = File::options().append(true).create(true).open(path)?;
        let mut beginning = Vec::new();
        if file.metadata()?.is_file() {
            File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut beginning)?;
        }
        if !MAGIC.starts_with(&beginning) {
            let refusal = "it exists and is not a replay, so it is left alone";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, refusal));
        }
        Self::to_file(file, path, existed)
    }

    fn to_file(file: File, path: &Path, existed: bool) -> io::Result<Self> {
        let sink = match file.metadata()?.is_file() {
            true => Sink::File(RecordingFile::new(file, path, existed)?),
            false => Sink::Stream(Box::new(file)),
        };
        Self::spawn(WriterThread::new(sink, None), Some(path))
    }

    /// The file that it records to, unless it records to a sink.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Records to any sink. The result is not packed, so it is several times larger.
    ///
    /// # Errors
    /// When no thread can be started. WebAssembly has none, so there each call writes to the sink.
    pub fn streaming(sink: impl Write + Send + 'static) -> io::Result<Self> {
        Self::spawn(WriterThread::new(Sink::Stream(Box::new(sink)), None), None)
    }

    /// Names the file that its sink stands for.
    #[doc(hidden)]
    #[must_use]
    pub fn with_path(mut self, path: PathBuf) -> Self {
        self.path = Some(path);
        self
    }

    pub(crate) fn appending(file: File, path: &Path, position: AppendState) -> io::Result<Self> {
        let (live, writer) =
            (RecordingFile::new(file, path, true)?, Writer::appending(Vec::new(), position));
        Self::spawn(WriterThread::new(Sink::File(live), Some(writer)), Some(path))
    }

    fn spawn(thread: WriterThread, path: Option<&Path>) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        shared.lock().interval = WRITE_INTERVAL;
        let (theirs, builder) =
            (shared.clone(), std::thread::Builder::new().name("recorder".into()));
        let (thread, unthreaded) = match cfg!(target_arch = "wasm32") {
            true => (None, Some(thread)),
            false => (Some(builder.spawn(move || thread.run(&theirs))?), None),
        };
        Ok(Self { shared, thread, unthreaded: unthreaded.into(), path: path.map(Path::to_owned) })
    }

    /// Reserves disk space for the finished replay in the file at `path`, so that a disk which
    /// fills up during the match does not lose it. Packing renames that file to the replay. If
    /// packing never happens, the caller must remove it.
    #[must_use]
    pub fn with_reserve(self, path: PathBuf) -> Self {
        self.push(0, Job::Reserve(path));
        self
    }

    /// Sets how often the file is written.
    #[must_use]
    pub fn with_write_interval(self, interval: Duration) -> Self {
        self.shared.lock().interval = interval.max(Duration::from_millis(1));
        self
    }

    /// Begins the replay.
    pub fn start(&self, header: Header, provenance: Provenance) {
        self.push(header.setup().len(), Job::Start(Box::new((header, provenance))));
    }

    /// Adds the next turn.
    pub fn turn(&self, turn: Turn) {
        self.push(turns::memory_bytes(&turn), Job::Turn(turn));
    }

    /// Adds the hash of the state after a turn, as [`Writer::check`] does.
    pub fn check(&self, turn: u64, check: impl Into<Check>) {
        self.push(0, Job::Check(turn, check.into()));
    }

    /// Ends the replay, signed if there is a key. Without this call it reads as cut.
    pub fn finish(&self, footer: Footer, key: Option<SigningKey>) {
        self.push(0, Job::Finish(Box::new((footer, key))));
        self.shared.wake_in(State::Finishing);
        self.work();
    }

    /// Asks the thread to write and sync everything now, and returns without waiting.
    pub fn sync_soon(&self) {
        self.shared.wake_in(State::Open);
    }

    /// How many turns would survive a power cut. For a sink, how many it has taken.
    pub fn synced_turns(&self) -> u64 {
        self.shared.lock().synced_turns
    }

    /// How many bytes wait in memory for the disk.
    pub fn backlog_bytes(&self) -> usize {
        self.shared.lock().backlog_bytes
    }

    /// Whether the file is stored or given up, so that closing would not wait.
    pub fn is_done(&self) -> bool {
        self.thread
            .as_ref()
            .map_or_else(|| self.shared.lock().state == State::Done, JoinHandle::is_finished)
    }

    /// Why the file is not being written at present, if it is not.
    pub fn trouble(&self) -> Option<String> {
        self.shared.lock().trouble.clone()
    }

    /// Waits until everything is written and packed.
    ///
    /// # Errors
    /// When the file lacks part of what was recorded.
    pub fn close(mut self) -> io::Result<()> {
        self.join()
    }

    fn join(&mut self) -> io::Result<()> {
        self.shared.wake_in(State::Closing);
        self.work();
        let Some(thread) = self.thread.take() else {
            return self.trouble().map_or(Ok(()), |it| Err(io::Error::other(it)));
        };
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the recorder's thread panicked")))
    }

    fn push(&self, bytes: usize, job: Job) {
        let mut queue = self.shared.lock();
        if queue.state == State::Open {
            queue.backlog_bytes += size_of::<Job>() + bytes;
            if queue.backlog_bytes > MAX_BACKLOG_BYTES {
                queue.state = State::Closing;
                queue.jobs.push(Job::Overflow);
            } else {
                queue.jobs.push(job);
            }
        }
        drop(queue);
        self.work();
    }

    fn work(&self) {
        let Ok(mut writer) = self.unthreaded.lock() else { return };
        if let Some(stored) = writer.as_mut().and_then(|it| it.serve(&self.shared)) {
            *writer = None;
            let _ = self.shared.end(stored);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.join();
    }
}
