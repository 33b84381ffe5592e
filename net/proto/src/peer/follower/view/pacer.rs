//! Under lockstep: when the next tick is due.
//!
//! A peer that nobody waits for follows the host's clock, behind it by a jitter buffer that fits
//! its own link. It slows down to widen that buffer, and speeds up to narrow it or to catch up.
//! Players who wait for each other just keep their own pace, because the input delay is their
//! buffer.

use std::collections::VecDeque;

use super::LogCopy;
use crate::time::{MS, Micros, SECOND, Time, span};

/// The buffer exceeds what the link has needed by this much.
const MARGIN: Micros = 8 * MS;
/// The buffer is fitted to this many of the latest turns.
const SAMPLES: usize = 128;
/// A turn that is later than the promptest by more than this is an outage, which no buffer hides.
const MAX_BUFFER: Micros = 400 * MS;
/// The most that a spectator of a rollback match holds in reserve.
const MAX_RESERVE: Micros = 600 * MS;
/// A batch may close this far ahead of the tick that the game loop has got to.
const LOOP_SLACK: Micros = 250 * MS;

/// Its methods take the `frontier`: the first tick that has never run.
#[derive(Default)]
pub(in crate::peer) struct Pacer {
    /// When the tick at the frontier is due, and when the one before it ran.
    due: Option<Time>,
    last_run: Option<Time>,
    /// For each of the latest turns, its arrival on this clock minus its time on the host's. The
    /// clocks' offset is in every sample alike, so errors in estimating it cannot shake the pace.
    lateness: VecDeque<Micros>,
    buffer: Option<Micros>,
}

/// The least buffer. Under rollback a turn may be sealed as much as the window after its time,
/// which the players do not notice and a spectator should not.
fn reserve(copy: &LogCopy) -> Micros {
    let ticks = if copy.settings().rolls_back() { copy.settings().window_ticks } else { 0 };
    (copy.tick_period() * Micros::from(ticks)).min(MAX_RESERVE)
}

impl Pacer {
    pub fn due(&self) -> Option<Time> {
        self.due
    }

    /// When a turn is shown that was sealed at this time on the host's clock.
    pub fn shown_at(&self, sealed: Time) -> Option<Time> {
        self.buffer.map(|buffer| sealed + buffer)
    }

    /// Holds back the next tick. A match that waits does so once, so that its second turn is on
    /// time.
    pub fn put_off(&mut self, delay: Micros) {
        self.due = self.due.map(|due| due + delay);
    }

    pub fn forget_lateness(&mut self) {
        self.lateness.clear();
        self.buffer = None;
    }

    pub fn add_lateness(&mut self, lateness: Micros, copy: &LogCopy) {
        if self.lateness.len() == SAMPLES {
            self.lateness.pop_front();
        }
        self.lateness.push_back(lateness);
        let promptest = self.lateness.iter().copied().fold(lateness, Micros::min);
        let (least, mut latest) = (promptest + reserve(copy), [promptest; 3]);
        for sample in self.lateness.iter().copied().filter(|it| *it <= least + MAX_BUFFER) {
            if sample > latest[0] {
                latest[0] = sample;
                latest.sort_unstable();
            }
        }
        // Two late turns may be chance, so the buffer covers the third latest.
        self.buffer = Some(latest[0].max(least) + MARGIN);
    }

    /// When a turn's batch closes, which is the input delay before the turn is due. That is never
    /// while the log or the game loop is too far from the turn to tell.
    pub fn batch_due(&self, turn: u64, frontier: u64, copy: &LogCopy) -> Time {
        let (per_turn, period) = (copy.ticks_per_turn(), copy.tick_period());
        let (tick, delay) = (turn * per_turn, u64::from(copy.roster().delay));
        let ahead = span(frontier + delay, tick, period);
        let is_near = ahead <= LOOP_SLACK + period && tick <= copy.log.turns() * per_turn + delay;
        self.due.filter(|_| is_near).map_or(Time::NEVER, |due| due + ahead)
    }

    /// Notes that the next turn is about to join the log. Returns how long the game stalled for it.
    pub fn note_arrival(&mut self, now: Time, frontier: u64, copy: &LogCopy) -> Micros {
        let (first_tick, reserve) = (copy.log.turns() * copy.ticks_per_turn(), reserve(copy));
        let start = now + MARGIN + reserve;
        match self.due {
            None if first_tick == 0 && frontier == 0 => self.due = Some(now + MARGIN),
            None if first_tick >= frontier => self.due = Some(start),
            // The turn that opens a rollback match comes some time before the rest.
            _ if first_tick == 1 && frontier <= 1 && reserve > 0 => self.due = Some(start),
            Some(due) if first_tick != frontier || now <= due => {}
            Some(_) if copy.roster().paused => self.due = Some(start),
            Some(due) => {
                self.due = Some(now);
                return now - self.last_run.map_or(due, |last| last.max(due));
            }
            None => {}
        }
        0
    }

    /// Notes that the tick at the frontier runs, and sets the time of the next. Its turn was sealed
    /// at `sealed` on the host's clock. Returns by how much the game is slowed down.
    pub fn note_tick(
        &mut self,
        now: Time,
        frontier: u64,
        sealed: Option<Time>,
        copy: &LogCopy,
    ) -> Micros {
        let (period, per_turn) = (copy.tick_period(), copy.ticks_per_turn());
        let due = self.due.unwrap_or(now);
        let in_hand = span(frontier / per_turn + 1, copy.log.turns(), copy.turn_period());
        let behind = match sealed.zip(self.buffer) {
            _ if copy.is_awaited() => 0,
            // It is about to be waited for again, so it must not keep a buffer of its own.
            _ if copy.settings().waits() && copy.is_player() => in_hand.max(0),
            Some((sealed, buffer)) => {
                due - (sealed + buffer + span(0, frontier % per_turn, period))
            }
            // Without a clock to follow, only a heap of turns says that it is behind.
            None => in_hand.saturating_sub(MAX_BUFFER).max(0),
        };
        let change = if behind > SECOND / 2 && in_hand > MAX_BUFFER {
            -period
        } else if behind > 0 {
            -behind.min(if in_hand > 0 { period / 2 } else { period / 50 })
        } else if behind < -MARGIN / 2 && in_hand < MAX_BUFFER {
            (-behind).min(period / 10)
        } else {
            0
        };
        (self.due, self.last_run) = (Some(due + period + change), Some(now));
        change.max(0)
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Entry, SeatId};

    use super::*;
    use crate::peer::follower::fixture::{at, copy, seal};

    #[test]
    fn the_buffer_grows_for_three_late_turns_but_not_for_two_or_for_an_outage() {
        let (copy, mut pacer) = (copy(2, |_| {}), Pacer::default());
        [10, 90, 90, 900].into_iter().for_each(|ms| pacer.add_lateness(ms * MS, &copy));
        assert_eq!(pacer.buffer, Some(10 * MS + MARGIN));
        pacer.add_lateness(90 * MS, &copy);
        assert_eq!(pacer.buffer, Some(90 * MS + MARGIN));
    }

    #[test]
    fn a_game_that_is_ahead_of_its_buffer_slows_down_by_a_tenth() {
        let (copy, mut pacer) = (copy(2, |_| {}), Pacer::default());
        pacer.add_lateness(100 * MS, &copy);
        assert_eq!(pacer.note_tick(at(0), 0, Some(at(0)), &copy), 5 * MS);
        assert_eq!(pacer.due(), Some(at(55)));
    }

    #[test]
    fn a_late_turn_is_a_stall_unless_the_match_was_paused() {
        let (mut copy, mut pacer) = (copy(2, |_| {}), Pacer::default());
        pacer.note_tick(at(0), 0, None, &copy);
        assert_eq!(pacer.note_arrival(at(80), 1, &copy), 30 * MS);
        seal(&mut copy, vec![Entry::Pause(SeatId(0))]);
        assert_eq!(pacer.note_arrival(at(5_000), 2, &copy), 0);
    }
}
