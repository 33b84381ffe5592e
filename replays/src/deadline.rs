//! Cancels a simulation when its time is up.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use tercio_core::Cancellation;

pub(crate) struct Deadline {
    at: Option<Instant>,
    cancellation: Cancellation,
    /// Dropping this ends the timer's thread.
    _timer: Sender<()>,
}

impl Deadline {
    /// Without a budget it never passes, and no clock is read.
    pub fn after(budget: Option<Duration>) -> Self {
        let (cancellation, (timer, dropped)) = (Cancellation::new(), mpsc::channel());
        let at = budget.and_then(|budget| Instant::now().checked_add(budget));
        if let Some(budget) = budget {
            let cancellation = cancellation.clone();
            // Where there are no threads, `has_passed` still tells the time between turns.
            _ = std::thread::Builder::new().name("deadline".into()).spawn(move || {
                if dropped.recv_timeout(budget) == Err(RecvTimeoutError::Timeout) {
                    cancellation.cancel();
                }
            });
        }
        Self { at, cancellation, _timer: timer }
    }

    pub fn cancellation(&self) -> Cancellation {
        self.cancellation.clone()
    }

    pub fn has_passed(&self) -> bool {
        self.cancellation.is_cancelled() || self.at.is_some_and(|at| Instant::now() >= at)
    }
}
