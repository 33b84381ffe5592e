//! Noticing that a relay's machine cannot keep up.
//!
//! Its delays then look like bad links, whose remedy is more datagrams. Left alone, that feeds on
//! itself until every match on the machine lags.

use crate::time::{MS, Micros, SECOND, Time};

/// A timer is late after this long.
const LATE: Micros = 5 * MS;
/// One late timer may be chance. Two within this time are strain, which lasts as long again.
const MEMORY: Micros = 3 * SECOND;

pub(super) struct Strain {
    /// When the last two late timers were due.
    late: [Time; 2],
}

impl Default for Strain {
    fn default() -> Self {
        Self { late: [Time::LONG_AGO; 2] }
    }
}

impl Strain {
    pub fn note(&mut self, due: Time, now: Time) {
        if due < now + -LATE && due > self.late[1] {
            self.late = [self.late[1], due];
        }
    }

    pub fn is_felt(&self, now: Time) -> bool {
        let [earlier, later] = self.late;
        now - later < MEMORY && later - earlier < MEMORY
    }
}
