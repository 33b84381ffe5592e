//! The threads and vector instructions that a simulation may use. Neither changes a result.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use tercio_core::Cancellation;

/// Slots in a block: the unit in which columns are shared among threads and hashed.
/// Every RTS hash rests on it, so it can never change.
pub const BLOCK: usize = 4096;
/// How often a thread yields to wait for the others or for more work, before it sleeps. Waking it
/// takes longer than many phases of a tick do.
const SPIN_YIELDS: u32 = 2000;

/// The threads and vector instructions that a simulation may use. Neither changes a result.
///
/// The default is the calling thread alone, with the widest vectors that this processor has.
#[derive(Clone, Debug)]
pub struct Workers {
    /// The threads other than the calling one.
    pool: Option<Arc<Pool>>,
    level: Level,
    cancellation: Cancellation,
}

#[derive(Debug)]
struct Pool {
    threads: rayon::ThreadPool,
    /// How many of them are looking for work without sleeping.
    awake: Arc<AtomicUsize>,
}

impl Pool {
    /// Keeps the threads awake until they have had no work for about a millisecond.
    fn keep_awake(&self) {
        let count = self.threads.current_num_threads();
        if self.awake.compare_exchange(0, count, Relaxed, Relaxed).is_err() {
            return;
        }
        let awake = self.awake.clone();
        self.threads.spawn_broadcast(move |_| {
            let mut idle = 0;
            while idle < SPIN_YIELDS {
                idle =
                    if rayon::yield_now() == Some(rayon::Yield::Executed) { 0 } else { idle + 1 };
                std::thread::yield_now();
            }
            awake.fetch_sub(1, Relaxed);
        });
    }
}

impl Default for Workers {
    fn default() -> Self {
        Self { pool: None, level: Level::new(), cancellation: Cancellation::default() }
    }
}

impl Workers {
    /// The most threads that [`with_threads`](Self::with_threads) takes.
    pub const MAX_THREADS: usize = 256;

    /// Uses `count` threads, the calling one included. Where threads cannot be started, as on
    /// the web, the calling thread does all the work.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        let others = count.clamp(1, Self::MAX_THREADS) - 1;
        let build = || rayon::ThreadPoolBuilder::new().num_threads(others).build().ok();
        self.pool = (others > 0)
            .then(build)
            .flatten()
            .map(|threads| Arc::new(Pool { threads, awake: Arc::default() }));
        self
    }

    /// Once `cancellation` is set, jobs that have not begun are dropped. Whatever they were to
    /// compute must then be dropped too.
    pub fn set_cancellation(&mut self, cancellation: &Cancellation) {
        self.cancellation.clone_from(cancellation);
    }

    /// The flag that [`set_cancellation`](Self::set_cancellation) gave.
    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// One `Workers` for each instruction set that this processor can run, plain code first.
    #[cfg(feature = "every-vector-path")]
    pub fn every_vector_path() -> Vec<Workers> {
        let best = Level::new();
        let mut levels = vec![Level::fallback()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(
            [
                best.as_sse2().map(fearless_simd::Simd::level),
                best.as_sse4_2().map(fearless_simd::Simd::level),
                best.as_avx2().map(fearless_simd::Simd::level),
            ]
            .into_iter()
            .flatten(),
        );
        levels.push(best);
        levels.into_iter().map(|level| Workers { level, ..Workers::default() }).collect()
    }

    /// How many threads work, the calling one included.
    pub fn threads(&self) -> usize {
        1 + self.pool.as_ref().map_or(0, |pool| pool.threads.current_num_threads())
    }

    // This is hidden because its type belongs to another crate, which is no part of our interface.
    #[doc(hidden)]
    pub fn level(&self) -> Level {
        self.level
    }

    /// Runs every job once, in no set order. Each thread gets an element of `scratch` to itself.
    pub fn share<T: Default + Send, J: DoubleEndedIterator + Send>(
        &self,
        scratch: &mut Vec<T>,
        jobs: J,
        work: impl Fn(&mut T, J::Item) + Sync,
    ) {
        scratch.resize_with(self.threads(), T::default);
        let jobs = jobs.filter(|_| !self.cancellation.is_cancelled());
        let (mine, theirs) = scratch.split_at_mut(1);
        let several = jobs.size_hint().1.is_none_or(|most| most > 1);
        let Some(pool) = self.pool.as_ref().filter(|_| several) else {
            return jobs.for_each(|job| work(&mut mine[0], job));
        };
        let jobs = Mutex::new(jobs);
        // Threads work from opposite ends, so that each meets the same blocks, still in its cache,
        // in one phase after another.
        let drain = |scratch: &mut T, from_back: bool| {
            let next = || {
                let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
                if from_back { jobs.next_back() } else { jobs.next() }
            };
            std::iter::from_fn(next).for_each(|job| work(scratch, job));
        };
        let busy = AtomicUsize::new(0);
        pool.keep_awake();
        pool.threads.in_place_scope(|scope| {
            for (index, scratch) in theirs.iter_mut().enumerate() {
                let (drain, busy) = (&drain, &busy);
                scope.spawn(move |_| {
                    busy.fetch_add(1, Relaxed);
                    drain(scratch, index % 2 == 0);
                    busy.fetch_sub(1, Relaxed);
                });
            }
            drain(&mut mine[0], false);
            // The last job is short, and falling asleep for it would take longer.
            (0..SPIN_YIELDS)
                .take_while(|_| busy.load(Relaxed) > 0)
                .for_each(|_| std::thread::yield_now());
        });
    }

    /// Runs every job once, in no set order.
    pub fn for_each<J: DoubleEndedIterator + Send>(&self, jobs: J, work: impl Fn(J::Item) + Sync) {
        self.share(&mut Vec::new(), jobs, |(), job| work(job));
    }
}
