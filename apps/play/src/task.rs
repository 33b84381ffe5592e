//! Work that may take longer than a frame.

use std::sync::mpsc::{Receiver, channel};

/// A result that is on its way. If the task is dropped, so is its result.
pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        Self(result)
    }

    pub fn done(value: T) -> Self {
        let (sender, result) = channel();
        let _ = sender.send(value);
        Self(result)
    }

    /// The result, once.
    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }

    pub fn wait(self) -> T {
        self.0.recv().expect("the task's thread has not panicked")
    }
}
