//! Trying each of many jobs until it works.

use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, sleep_until};
use tracing::{info, warn};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// It holds only the names of jobs. Each has a file, so `limits.disk_bytes` bounds it.
pub(super) struct Queue<J> {
    added: mpsc::UnboundedSender<J>,
    fresh: Mutex<mpsc::UnboundedReceiver<J>>,
    waiting: Gauge,
}

impl<J: Clone + Display> Queue<J> {
    pub fn new(waiting: Gauge) -> Self {
        let (added, fresh) = mpsc::unbounded_channel();
        Self { added, fresh: Mutex::new(fresh), waiting }
    }

    pub fn add(&self, job: J) {
        self.waiting.inc();
        let _ = self.added.send(job);
    }

    /// A new job is tried at once. Those that have failed take turns, so one that always fails holds
    /// up no other, and the pause between them doubles for as long as none of them works.
    pub async fn run<F: Future<Output = Result<(), String>>>(
        &self,
        what: &str,
        attempt: impl Fn(J) -> F,
    ) {
        let (mut fresh, mut failed) = (self.fresh.lock().await, VecDeque::new());
        let (mut pause, mut due) = (FIRST_PAUSE, Instant::now());
        loop {
            let (job, is_retry) = tokio::select! {
                job = fresh.recv() => (job, false),
                () = sleep_until(due), if !failed.is_empty() => (failed.pop_front(), true),
            };
            let Some(job) = job else { return };
            match attempt(job.clone()).await {
                Ok(()) => {
                    self.waiting.dec();
                    if is_retry {
                        info!(%job, "{what} is delivered");
                        pause = FIRST_PAUSE;
                    }
                }
                Err(cause) => {
                    if is_retry || failed.is_empty() {
                        warn!(%job, ?cause, "{what} is not delivered; the relay keeps trying");
                        (due, pause) = (Instant::now() + pause, LONGEST_PAUSE.min(2 * pause));
                    }
                    failed.push_back(job);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// When each attempt is made within five minutes, and whether it works.
    async fn attempts(jobs: u32, works: impl Fn(u32, u64) -> bool) -> (Vec<(u64, bool)>, i64) {
        let (queue, start, log) =
            (Queue::new(Gauge::default()), Instant::now(), RefCell::new(Vec::new()));
        (0..jobs).for_each(|job| queue.add(job));
        let attempt = |job| {
            let second = start.elapsed().as_secs();
            log.borrow_mut().push((second, works(job, second)));
            std::future::ready(works(job, second).then_some(()).ok_or(String::new()))
        };
        let _ = tokio::time::timeout(Duration::from_secs(300), queue.run("a job", attempt)).await;
        (log.take(), queue.waiting.get())
    }

    #[tokio::test(start_paused = true)]
    async fn an_outage_is_probed_seldom_and_its_backlog_then_goes_at_once() {
        let (log, waiting) = attempts(100, |_, second| second > 100).await;
        let probes: Vec<_> = log[100..].iter().filter(|it| !it.1).map(|it| it.0).collect();
        assert_eq!(probes, [1, 3, 7, 15, 31, 61, 91]);
        assert_eq!((&log[107..], waiting), (&[(121, true); 100][..], 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_that_always_fails_holds_up_no_other() {
        let (log, waiting) = attempts(10, |job, second| job != 0 && second > 0).await;
        assert_eq!((log.iter().filter(|it| *it == &(3, true)).count(), waiting), (9, 1));
    }
}
