//! Stopping a simulation from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A flag that tells a simulation that nobody wants its result any more. Clones share the flag.
///
/// A verifier sets it when its time is up, and a relay when it gives up a referee. A game whose
/// [`new`](crate::Simulation::new) or [`step`](crate::Simulation::step) can take long should poll
/// it in its long loops, and return as soon as it is set. The state may be left half changed,
/// because it is never used again.
///
/// ```
/// use tercio_core::{Cancellation, Start};
///
/// let cancellation = Cancellation::new();
/// let start = Start::new(7, 20).with_cancellation(cancellation.clone());
/// std::thread::spawn(move || cancellation.cancel()).join().unwrap();
/// assert!(start.cancellation().is_cancelled());
/// ```
#[derive(Clone, Debug)]
pub struct Cancellation(Option<Arc<AtomicBool>>);

impl Cancellation {
    /// What a simulation has if nobody can cancel it.
    pub(crate) const NEVER: &Self = &Self(None);

    /// A flag that is not set.
    pub fn new() -> Self {
        Self(Some(Arc::default()))
    }

    /// Sets the flag for good.
    pub fn cancel(&self) {
        self.0.iter().for_each(|flag| flag.store(true, Relaxed));
    }

    /// Whether the flag is set. It costs one read of memory.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }
}

impl Default for Cancellation {
    fn default() -> Self {
        Self::new()
    }
}

/// A [`Start`](crate::Start)'s cancellation. It is no part of the match, so any two are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attached(pub Option<Cancellation>);

impl PartialEq for Attached {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Attached {}
