//! The threads that serve matches: one for each core, and any of them serves any match.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};

/// Waking a thread costs more than handling a packet. So with many connections, a thread that has run
/// out of work sleeps this long, and then handles all that has come meanwhile.
const NAP: Duration = Duration::from_millis(2);
/// With fewer connections, a nap would seldom save a wake-up.
const CROWD: usize = 200;

#[derive(Clone, Default)]
pub(crate) struct Cores {
    is_crowded: Arc<AtomicBool>,
}

impl Cores {
    pub(crate) fn runtime(&self) -> io::Result<Runtime> {
        let is_crowded = self.is_crowded.clone();
        let nap = move || {
            if is_crowded.load(Relaxed) {
                std::thread::sleep(NAP);
            }
        };
        Builder::new_multi_thread().thread_name("relay").on_thread_park(nap).enable_all().build()
    }

    pub(crate) fn set_connections(&self, count: usize) {
        self.is_crowded.store(count >= CROWD, Relaxed);
    }

    /// How long each thread has had work so far, whether or not the system let it run.
    pub(crate) fn busy_times() -> Vec<Duration> {
        let metrics = Handle::current().metrics();
        (0..metrics.num_workers()).map(|it| metrics.worker_total_busy_duration(it)).collect()
    }
}
