//! Recording during play. A thread does all encoding and writing, so play never waits for a disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tercio_core::{Header, Turn};
use tercio_proto::Record;

use crate::checks::Check;
use crate::chunk::MAGIC;
use crate::error::misuse;
use crate::files::create_free;
use crate::footer::Footer;
use crate::keys::SigningKey;
use crate::opening::Provenance;
use crate::writer::{Position, Writer};
use crate::{rewrite, turns};

/// How far the disk may fall behind before the recording is given up.
const MAX_BACKLOG_BYTES: usize = 128 << 20;

/// Appends a match to a file as it is played, and packs the file when it is closed.
///
/// No method but [`close`](Self::close) waits. Turns reach the file within 100 ms, so a process
/// that is killed leaves a cut replay. A write that fails is tried again, and shows in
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
    path: Option<PathBuf>,
}

struct Shared {
    inbox: Mutex<Inbox>,
    closing: Condvar,
}

struct Inbox {
    orders: Vec<Order>,
    backlog_bytes: usize,
    interval: Duration,
    is_closed: bool,
    trouble: Option<String>,
}

/// What the thread is to write.
enum Order {
    Start(Box<(Header, Provenance)>),
    Add(Record),
    Check(u64, Check),
    Finish(Box<(Footer, Option<SigningKey>)>),
    Overflow,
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
        let real_path = file.metadata()?.is_file().then(|| fs::canonicalize(path)).transpose()?;
        let scribe = Scribe { sink: Box::new(file), path: real_path, existed, writer: None };
        let mut recorder = Self::spawn(scribe)?;
        recorder.path = Some(path.to_owned());
        Ok(recorder)
    }

    /// The file that it records to, unless it records to a sink.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Records to any sink. The result is not packed, so it is several times larger.
    ///
    /// # Errors
    /// When no thread can be started.
    pub fn streaming(sink: impl Write + Send + 'static) -> io::Result<Self> {
        Self::spawn(Scribe { sink: Box::new(sink), path: None, existed: true, writer: None })
    }

    pub(crate) fn appending(file: File, path: PathBuf, position: Position) -> io::Result<Self> {
        let writer = Some(Writer::appending(Vec::new(), position));
        Self::spawn(Scribe { sink: Box::new(file), path: Some(path), existed: true, writer })
    }

    fn spawn(scribe: Scribe) -> io::Result<Self> {
        let interval = Duration::from_millis(100);
        let inbox = Inbox {
            orders: Vec::new(),
            backlog_bytes: 0,
            interval,
            is_closed: false,
            trouble: None,
        };
        let shared = Arc::new(Shared { inbox: Mutex::new(inbox), closing: Condvar::new() });
        let (theirs, path) = (shared.clone(), scribe.path.clone());
        let thread = std::thread::Builder::new().name("recorder".into()).spawn(move || {
            scribe.run(&theirs).inspect_err(|error| {
                let mut inbox = theirs.lock();
                (inbox.is_closed, inbox.orders, inbox.trouble) =
                    (true, Vec::new(), Some(error.to_string()));
            })
        })?;
        Ok(Self { shared, thread: Some(thread), path })
    }

    /// Sets how often the file is written.
    #[must_use]
    pub fn with_write_interval(self, interval: Duration) -> Self {
        self.shared.lock().interval = interval.max(Duration::from_millis(1));
        self
    }

    /// Begins the replay.
    pub fn start(&self, header: Header, provenance: Provenance) {
        self.push(header.setup().len(), Order::Start(Box::new((header, provenance))));
    }

    /// Adds the next turn.
    pub fn turn(&self, turn: Turn) {
        self.add(Record::Turn(turn));
    }

    /// As [`Writer::add`].
    pub(crate) fn add(&self, record: Record) {
        let bytes = if let Record::Turn(turn) = &record { turns::weight(turn) } else { 0 };
        self.push(bytes, Order::Add(record));
    }

    /// Adds the hash of the state after a turn, as [`Writer::check`] does.
    pub fn check(&self, turn: u64, check: impl Into<Check>) {
        self.push(0, Order::Check(turn, check.into()));
    }

    /// Ends the replay, signed if there is a key. Without this call it reads as cut.
    pub fn finish(&self, footer: Footer, key: Option<SigningKey>) {
        self.push(0, Order::Finish(Box::new((footer, key))));
        self.shared.close();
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
        self.shared.close();
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the recorder's thread panicked")))
    }

    fn push(&self, bytes: usize, order: Order) {
        let mut inbox = self.shared.lock();
        if !inbox.is_closed {
            inbox.backlog_bytes += size_of::<Order>() + bytes;
            inbox.is_closed = inbox.backlog_bytes > MAX_BACKLOG_BYTES;
            let order = if inbox.is_closed { Order::Overflow } else { order };
            inbox.orders.push(order);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.join();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self) {
        self.lock().is_closed = true;
        self.closing.notify_one();
    }

    /// Waits out the interval. Returns what has come, and whether it is the last.
    fn collect(&self, unwritten_bytes: usize) -> (Vec<Order>, bool) {
        let inbox = self.lock();
        let interval = inbox.interval;
        let waited = self.closing.wait_timeout_while(inbox, interval, |inbox| !inbox.is_closed);
        let (mut inbox, _) = waited.unwrap_or_else(PoisonError::into_inner);
        inbox.backlog_bytes = unwritten_bytes;
        (std::mem::take(&mut inbox.orders), inbox.is_closed)
    }
}

/// The thread's side. Its writer fills a buffer, which outlives a failed write.
struct Scribe {
    sink: Box<dyn Write + Send>,
    /// Present if the sink is a regular file.
    path: Option<PathBuf>,
    existed: bool,
    writer: Option<Writer<Vec<u8>>>,
}

impl Scribe {
    fn run(mut self, shared: &Shared) -> io::Result<()> {
        loop {
            let unwritten_bytes = self.writer.as_mut().map_or(0, |writer| writer.sink().len());
            let (orders, is_last) = shared.collect(unwritten_bytes);
            let taken = orders.into_iter().try_for_each(|order| self.take(order));
            let written = self.write_out();
            if is_last || taken.is_err() {
                return taken.and(written).and_then(|()| self.tidy_up());
            }
            shared.lock().trouble = written.err().map(|error| error.to_string());
        }
    }

    fn take(&mut self, order: Order) -> io::Result<()> {
        match (order, &mut self.writer) {
            (Order::Start(start), None) => {
                self.path.as_ref().map(File::create).transpose()?;
                self.writer = Some(Writer::new(Vec::new(), &start.0, &start.1)?);
                Ok(())
            }
            (Order::Start(_), Some(_)) | (_, None) => {
                Err(misuse("a recording has one start, which comes first"))
            }
            (Order::Add(record), Some(writer)) => writer.add(&record),
            (Order::Check(turn, check), Some(writer)) => writer.check(turn, check),
            (Order::Finish(end), Some(writer)) => {
                writer.write_footer(&writer.encode_footer(&end.0, end.1.as_ref()))
            }
            (Order::Overflow, Some(_)) => {
                Err(io::Error::other("the disk fell more than 128 MiB behind"))
            }
        }
    }

    fn write_out(&mut self) -> io::Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        writer.flush()?;
        let unwritten = writer.sink();
        while !unwritten.is_empty() {
            match self.sink.write(unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => drop(unwritten.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        unwritten.shrink_to(4096);
        self.sink.flush()
    }

    fn tidy_up(self) -> io::Result<()> {
        drop(self.sink);
        match (self.path, self.writer) {
            (Some(path), None) if !self.existed => fs::remove_file(path),
            // Where there is no room to pack it, the journal is a sound replay as it is.
            (Some(path), Some(_)) if rewrite::repack(&path).is_err() => {
                File::options().append(true).open(path)?.sync_all()
            }
            _ => Ok(()),
        }
    }
}
