//! Sees each desync through to its report, and counts it against its player.

use std::collections::BTreeMap;

use tercio_core::{Difference, SeatId};

use crate::time::{Micros, SECOND, Time};

/// A desync is announced without its fields if the peer has not named them by then.
const FINDING_TIMEOUT: Micros = 15 * SECOND;
const MAX_CASES_PER_SEAT: usize = 128;

/// A player and the turn at which it went wrong.
pub(in crate::host) type Key = (SeatId, u64);
/// Tells one run of a player's game from its others: a session and a round.
pub(in crate::host) type Attempt = (u64, u32);

#[derive(Default)]
pub(in crate::host) struct Cases {
    cases: BTreeMap<Key, Case>,
    strikes: BTreeMap<SeatId, Strikes>,
}

struct Case {
    opened: Time,
    is_proven: bool,
    /// Set once it has been announced.
    fields: Option<Vec<Difference>>,
}

struct Strikes {
    count: u32,
    last: Attempt,
    /// When the count went over the limit.
    out_since: Option<Time>,
}

impl Cases {
    fn of(&self, seat: SeatId) -> impl Iterator<Item = &Case> {
        self.cases.range((seat, 0)..=(seat, u64::MAX)).map(|(_, case)| case)
    }

    pub fn contains(&self, key: Key) -> bool {
        self.cases.contains_key(&key)
    }

    pub fn open(&mut self, now: Time, key: Key, is_proven: bool) {
        if self.of(key.0).count() < MAX_CASES_PER_SEAT {
            self.cases.entry(key).or_insert(Case { opened: now, is_proven, fields: None });
        }
    }

    /// Counts a wrong run against a player, once however often it is reported.
    pub fn strike(&mut self, now: Time, seat: SeatId, attempt: Attempt, limit: u32) {
        let first = Strikes { count: 1, last: attempt, out_since: None };
        let strikes = self.strikes.entry(seat).or_insert(first);
        strikes.count += u32::from(std::mem::replace(&mut strikes.last, attempt) != attempt);
        strikes.out_since = strikes.out_since.or((strikes.count > limit).then_some(now));
    }

    fn out_since(&self, seat: SeatId) -> Option<Time> {
        self.strikes.get(&seat)?.out_since
    }

    /// Whether a player has gone wrong too often to be repaired again.
    pub fn is_struck_out(&self, seat: SeatId) -> bool {
        self.out_since(seat).is_some()
    }

    /// Whether such a player has had the time to report its last desync.
    pub fn is_due_to_leave(&self, now: Time, seat: SeatId) -> bool {
        self.out_since(seat).is_some_and(|since| {
            now - since > FINDING_TIMEOUT || self.of(seat).all(|case| case.fields.is_some())
        })
    }

    /// The cases that are not announced, and whether each has waited long enough for its fields.
    pub fn pending(&self, now: Time) -> impl Iterator<Item = (Key, bool)> {
        let pending = self.cases.iter().filter(|(_, case)| case.fields.is_none());
        pending.map(move |(key, case)| (*key, now - case.opened > FINDING_TIMEOUT))
    }

    /// Closes a pending case. Returns whether its player was proven wrong.
    pub fn close(&mut self, key: Key, fields: &[Difference]) -> Option<bool> {
        let case = self.cases.get_mut(&key).filter(|case| case.fields.is_none())?;
        case.fields = Some(fields.to_vec());
        Some(case.is_proven)
    }

    pub fn closed(&self) -> impl Iterator<Item = (Key, bool, &[Difference])> {
        self.cases.iter().filter_map(|(key, it)| Some((*key, it.is_proven, it.fields.as_deref()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_is_out_after_too_many_runs_and_leaves_once_it_has_reported() {
        let (mut cases, now, seat) = (Cases::default(), Time::default(), SeatId(1));
        for round in [1, 1, 2] {
            cases.strike(now, seat, (7, round), 2);
        }
        assert!(!cases.is_struck_out(seat));
        cases.open(now, (seat, 40), true);
        cases.strike(now, seat, (7, 3), 2);
        assert!(cases.is_struck_out(seat) && !cases.is_due_to_leave(now, seat));
        assert_eq!(cases.close((seat, 40), &[]), Some(true));
        assert!(cases.is_due_to_leave(now, seat));
    }
}
