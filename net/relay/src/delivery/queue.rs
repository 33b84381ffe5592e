//! Trying each of many jobs until it works.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::time::Duration;

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, sleep, sleep_until};
use tracing::warn;

use crate::lock;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// In an outage, no more attempts than one in this time fail, however many jobs wait.
const REST: Duration = Duration::from_millis(50);

/// It holds only the names of jobs. Each has a file, so `limits.disk_bytes` bounds it.
pub(super) struct Queue<J> {
    added: mpsc::UnboundedSender<J>,
    fresh: Mutex<mpsc::UnboundedReceiver<J>>,
    /// The jobs that are not being tried at present.
    queued: std::sync::Mutex<BTreeSet<J>>,
    waiting: Gauge,
}

impl<J: Clone + Ord + Display> Queue<J> {
    pub fn new(waiting: Gauge) -> Self {
        let (added, fresh) = mpsc::unbounded_channel();
        Self { added, fresh: Mutex::new(fresh), queued: Default::default(), waiting }
    }

    pub fn add(&self, job: J) {
        if lock(&self.queued).insert(job.clone()) {
            self.waiting.inc();
            let _ = self.added.send(job);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.get() == 0
    }

    /// A new job is tried at once, and then after pauses that double.
    pub async fn run<F: Future<Output = Result<(), String>>>(
        &self,
        what: &str,
        attempt: impl Fn(J) -> F,
    ) {
        let (mut fresh, mut failed) =
            (self.fresh.lock().await, BTreeMap::<(Instant, u64), (J, Duration)>::new());
        let mut quiet_until = Instant::now();
        for serial in 0.. {
            let due = failed.keys().next().map(|it| it.0);
            let next = tokio::select! {
                job = fresh.recv() => job.map(|it| (it, FIRST_PAUSE)),
                () = sleep_until(due.unwrap_or(quiet_until)), if due.is_some() => failed.pop_first().map(|it| it.1),
            };
            let Some((job, pause)) = next else { return };
            lock(&self.queued).remove(&job);
            let failure = attempt(job.clone()).await.err();
            let Some(cause) = failure.filter(|_| lock(&self.queued).insert(job.clone())) else {
                self.waiting.dec();
                continue;
            };
            let now = Instant::now();
            if quiet_until <= now {
                warn!(%job, ?cause, waiting = self.waiting.get(), "{what} is not delivered; the relay keeps trying");
                quiet_until = now + LONGEST_PAUSE;
            }
            failed.insert((now + pause, serial), (job, LONGEST_PAUSE.min(2 * pause)));
            sleep(REST).await;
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
    async fn the_pauses_grow_to_half_a_minute() {
        let (log, waiting) = attempts(1, |_, second| second > 100).await;
        let seconds: Vec<_> = log.iter().map(|it| it.0).collect();
        assert_eq!((&seconds[..], waiting), (&[0, 1, 3, 7, 15, 31, 61, 91, 121][..], 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_backlog_floods_nobody_and_goes_soon_after_the_outage() {
        let (log, waiting) = attempts(5_000, |_, second| second >= 200).await;
        assert!(log.iter().filter(|it| !it.1).count() <= 200 * 20);
        assert_eq!((log.iter().all(|it| it.0 <= 230), waiting), (true, 0));
    }

    #[tokio::test(start_paused = true)]
    async fn jobs_that_always_fail_hold_up_no_other() {
        let (log, waiting) = attempts(200, |job, second| job == 100 && second > 100).await;
        assert_eq!((log.iter().any(|it| it.1 && it.0 <= 131), waiting), (true, 199));
    }
}
