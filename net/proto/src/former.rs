//! Former names, until their callers have moved.

use crate::{Client, Confirmation, Peer, Time, Verdict};

#[doc(hidden)]
impl Verdict {
    pub fn label(&self) -> Confirmation {
        self.confirmation()
    }
}

#[doc(hidden)]
impl Peer {
    pub fn tick_progress(&self, now: Time) -> u32 {
        self.tick_progress_permille(now)
    }
}

#[doc(hidden)]
impl<S: tercio_core::Simulation> Client<S> {
    pub fn tamper(&mut self, turn: u64, change: impl FnOnce(&mut S) + Send + 'static) {
        self.inject_desync(turn, change);
    }
}
