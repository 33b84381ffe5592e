//! One count of memory for everything that clients can make a host hold.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A limit on the sum of all [`Charge`]s. Its clones share that sum.
#[derive(Clone)]
pub struct Budget {
    used: Arc<AtomicUsize>,
    limit: usize,
}

impl Budget {
    /// A budget of which nothing is used.
    pub fn new(limit_bytes: usize) -> Self {
        Self { used: Arc::default(), limit: limit_bytes }
    }

    /// The same sum under a lower limit, for what must give way sooner.
    #[must_use]
    pub fn up_to_percent(&self, percent: usize) -> Self {
        Self { used: self.used.clone(), limit: self.limit / 100 * percent }
    }

    /// The sum of all charges.
    pub fn used_bytes(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Whether a charge of this size would fit at present.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        self.used_bytes().saturating_add(bytes) <= self.limit
    }

    /// A charge of no bytes yet.
    pub fn empty_charge(&self) -> Charge {
        Charge { budget: self.clone(), bytes: 0 }
    }

    /// A charge of this size, if it fits.
    pub fn charge(&self, bytes: usize) -> Option<Charge> {
        let mut charge = self.empty_charge();
        charge.try_set(bytes).then_some(charge)
    }
}

/// Bytes that count against a [`Budget`] until this is dropped.
pub struct Charge {
    budget: Budget,
    bytes: usize,
}

impl Charge {
    /// Changes its size, unless it would grow beyond the limit. Returns whether it did.
    #[must_use]
    pub fn try_set(&mut self, bytes: usize) -> bool {
        let Budget { used, limit } = &self.budget;
        let changed = used.fetch_update(Relaxed, Relaxed, |used| {
            (used - self.bytes).checked_add(bytes).filter(|sum| bytes <= self.bytes || sum <= limit)
        });
        changed.inspect(|_| self.bytes = bytes).is_ok()
    }

    /// Changes its size whatever the limit, for memory that is in use already.
    pub fn set(&mut self, bytes: usize) {
        self.budget.used.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set(0);
    }
}
