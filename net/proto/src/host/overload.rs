//! Noticing that a relay's machine cannot keep up.
//!
//! Its delays then look like bad links, whose remedy is more datagrams. Left alone, that feeds on
//! itself until every match on the machine lags.

use crate::time::{MS, Micros, SECOND, Time};

/// A timer is late after this long.
const LATE: Micros = 5 * MS;
/// One late timer may be chance. Two within this time are an overload, which lasts as long again.
const MEMORY: Micros = 3 * SECOND;

pub(super) struct Overload {
    /// When the last two late timers were due.
    late: [Time; 2],
}

impl Default for Overload {
    fn default() -> Self {
        Self { late: [Time::LONG_AGO; 2] }
    }
}

impl Overload {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_two_late_timers_and_passes_by_itself() {
        let (mut overload, at) = (Overload::default(), |ms: u64| Time::from_micros(ms * 1_000));
        overload.note(at(100), at(120));
        assert!(!overload.is_felt(at(120)));
        overload.note(at(200), at(220));
        assert!(overload.is_felt(at(220)) && !overload.is_felt(at(4_000)));
    }
}
