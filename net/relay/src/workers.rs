//! Slow work, done beside the threads that serve matches, and only so much at a time.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::refusal::Refusal;

/// Each job that waits belongs to a connection, so the limits on those bound the queue.
pub(crate) struct Workers(Arc<Semaphore>);

impl Workers {
    pub(crate) fn new(count: usize) -> Self {
        Self(Arc::new(Semaphore::new(count)))
    }

    /// Runs a job once a worker is free. A job that has begun ends even if the caller is gone.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let worker = self.0.clone().acquire_owned().await;
        let running = tokio::task::spawn_blocking(move || {
            let _worker = worker;
            job()
        });
        running.await.map_err(|panic| Refusal::new(Refusal::INVALID, panic))?
    }
}
