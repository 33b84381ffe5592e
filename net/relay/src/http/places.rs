//! Which HTTP connections stay open, so that idle ones never keep another out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::oneshot;

use crate::lock;

/// Connections that have shown no token. One more closes the one that has waited longest.
const MAX_ANONYMOUS: usize = 256;
/// Connections that have shown the token, and are not closed for others. Any more count as anonymous.
const MAX_TRUSTED: usize = 128;

#[derive(Clone, Default)]
pub(super) struct Places(Arc<Mutex<Taken>>);

/// Each entry's sender closes its connection when it is dropped.
#[derive(Default)]
struct Taken {
    /// The key counts up, so the first is the oldest.
    anonymous: BTreeMap<u64, oneshot::Sender<()>>,
    trusted: BTreeMap<u64, oneshot::Sender<()>>,
    count: u64,
}

/// One connection's place, given back when dropped.
pub(super) struct Place {
    places: Places,
    number: u64,
}

impl Places {
    /// A place, and a future that ends when it goes to another connection.
    pub(super) fn take(&self) -> (Place, oneshot::Receiver<()>) {
        let (mut taken, (evict, evicted)) = (self.lock(), oneshot::channel());
        if taken.anonymous.len() >= MAX_ANONYMOUS {
            taken.anonymous.pop_first();
        }
        taken.count += 1;
        let number = taken.count;
        taken.anonymous.insert(number, evict);
        (Place { places: self.clone(), number }, evicted)
    }

    fn lock(&self) -> MutexGuard<'_, Taken> {
        lock(&self.0)
    }
}

impl Place {
    pub(super) fn trust(&self) {
        let mut taken = self.places.lock();
        if taken.trusted.len() < MAX_TRUSTED
            && let Some(evict) = taken.anonymous.remove(&self.number)
        {
            taken.trusted.insert(self.number, evict);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut taken = self.places.lock();
        taken.anonymous.remove(&self.number);
        taken.trusted.remove(&self.number);
    }
}
