//! Keeping Agones's counter of rooms true, though a matchmaker counts a room before it creates it.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

/// How long a room that was allocated stays counted without a match.
const RESERVATION_TIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct RoomCounter {
    /// What the fleet gave it.
    pub capacity: u64,
    /// What the counter said at last, with our own change.
    known: u64,
    created: u64,
    /// When each room was allocated that has no match yet.
    reserved: VecDeque<Instant>,
}

impl RoomCounter {
    /// What the counter should say, given what it says, the open matches, and all that were ever created.
    pub fn reconcile(&mut self, now: Instant, counted: u64, open: u64, created: u64) -> u64 {
        let allocated = counted.saturating_sub(std::mem::replace(&mut self.known, counted));
        self.reserved.extend(std::iter::repeat_n(now, allocated as usize));
        let filled = created - std::mem::replace(&mut self.created, created);
        self.reserved.drain(..self.reserved.len().min(filled as usize));
        self.reserved.retain(|since| now < *since + RESERVATION_TIME);
        open + self.reserved.len() as u64
    }

    /// Notes a change that Agones has taken.
    pub fn note_change(&mut self, by: i64) {
        self.known = self.known.saturating_add_signed(by);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counter after each step. A step has its second, and how many rooms are allocated, created and closed.
    fn counts(steps: &[(u64, u64, u64, u64)]) -> Vec<u64> {
        let (start, mut rooms, [mut counter, mut open, mut created]) =
            (Instant::now(), RoomCounter::default(), [0; 3]);
        let step = |&(second, allocated, made, closed)| {
            (open, created) = (open + made - closed, created + made);
            let counted = counter + allocated;
            counter = rooms.reconcile(start + Duration::from_secs(second), counted, open, created);
            rooms.note_change(counter as i64 - counted as i64);
            counter
        };
        steps.iter().map(step).collect()
    }

    #[test]
    fn an_allocated_room_counts_once_from_then_until_its_match_closes() {
        assert_eq!(
            counts(&[(0, 2, 0, 0), (1, 0, 1, 0), (2, 1, 2, 0), (3, 1, 0, 1), (4, 0, 1, 3)]),
            [2, 2, 3, 3, 0]
        );
    }

    #[test]
    fn a_room_that_gets_no_match_is_given_back_and_a_match_with_no_room_takes_one() {
        assert_eq!(
            counts(&[(0, 1, 0, 0), (29, 0, 0, 0), (30, 0, 0, 0), (31, 0, 1, 0)]),
            [1, 1, 0, 1]
        );
    }
}
