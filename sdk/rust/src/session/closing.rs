//! Leaving a match while the frame loop goes on.

use std::io;
use std::thread::{self, JoinHandle};

use super::Status;

/// What is left of a session.
#[derive(Debug)]
pub struct Closed {
    /// The last figures, the ending, and where the replay is.
    pub status: Status,
    /// An error if the replay lacks part of the match.
    pub recording: io::Result<()>,
}

/// A session that is telling the others and writing its replay, which takes about 20 s at most.
/// If this is dropped, the work goes on for as long as the process does.
#[must_use = "a process that exits before it is done may cut its replay short"]
pub struct Closing(Progress);

enum Progress {
    Done(Box<Closed>),
    Working(JoinHandle<Closed>),
}

impl Closing {
    /// For a session with nothing to wait for.
    pub(super) fn done(status: Status) -> Self {
        Self(Progress::Done(Box::new(Closed { status, recording: Ok(()) })))
    }

    pub(super) fn spawn(close: impl FnOnce() -> Closed + Send + 'static) -> Self {
        // WebAssembly has no threads, and nothing waits there.
        match cfg!(target_arch = "wasm32") {
            true => Self(Progress::Done(Box::new(close()))),
            false => Self(Progress::Working(thread::spawn(close))),
        }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_done(&self) -> bool {
        match &self.0 {
            Progress::Done(_) => true,
            Progress::Working(thread) => thread.is_finished(),
        }
    }

    /// Waits until the session is closed.
    pub fn wait(self) -> Closed {
        match self.0 {
            Progress::Done(closed) => *closed,
            Progress::Working(thread) => {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
        }
    }
}
