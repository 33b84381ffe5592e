//! Round trips, and the other end's clock by Cristian's method.

use std::collections::VecDeque;

use crate::time::{MS, Micros, Time};
use crate::wire::Pong;

/// The estimate rests on the best of this many round trips.
const SAMPLES: usize = 16;
/// The first pings go out quickly, so that play can start with a good estimate.
const QUICK_PINGS: u64 = 8;
const PING_INTERVAL: Micros = 500 * MS;
/// The estimate moves by at most one part in this many of the time that passes.
const SLEW: Micros = 50;
/// An estimate that a round trip proves wrong by more than this is dropped, and not slewed. One of
/// the clocks has then stood still or jumped.
const MAX_ERROR: Micros = 50 * MS;
/// Clocks drift apart, so a round trip counts as longer by one part in this many of its age.
const AGEING: Micros = 1_000;

#[derive(Clone, Copy)]
struct Sample {
    round_trip: Micros,
    offset: Micros,
    taken: Time,
}

#[derive(Default)]
pub(crate) struct Clock {
    pings_sent: u64,
    /// How many of those came before the estimate last started afresh.
    stale_pings: u64,
    has_stepped: bool,
    pings: VecDeque<(u8, Time)>,
    samples: VecDeque<Sample>,
    /// The other clock minus ours, and when that was last moved.
    offset: Option<(Micros, Time)>,
    best: Micros,
    high: Micros,
}

impl Clock {
    pub fn is_warming_up(&self) -> bool {
        self.pings_sent - self.stale_pings < QUICK_PINGS
    }

    /// Whether there are enough samples to choose an input delay.
    pub fn is_ready(&self) -> bool {
        self.samples.len() >= 3
    }

    /// The number of a ping to send now, if one is due.
    pub fn ping(&mut self, now: Time) -> Option<u8> {
        let recent = self.pings.back().is_some_and(|(_, sent)| now - *sent < PING_INTERVAL);
        if recent && !self.is_warming_up() {
            return None;
        }
        self.pings_sent += 1;
        if self.pings.len() == 2 * SAMPLES {
            self.pings.pop_front();
        }
        self.pings.push_back((self.pings_sent as u8, now));
        Some(self.pings_sent as u8)
    }

    pub fn take_pong(&mut self, now: Time, pong: Pong) {
        let Some((_, sent)) = self.pings.iter().find(|(ping, _)| *ping == pong.ping) else {
            return;
        };
        let round_trip = (now - *sent - Micros::from(pong.held)).max(0);
        let offset = Time::from_micros(pong.clock) - now + round_trip / 2;
        // However the round trip was split, the true offset is within half of it.
        let is_refuted =
            |(held, _): (Micros, Time)| (offset - held).abs() > round_trip / 2 + MAX_ERROR;
        if self.offset.is_some_and(is_refuted) {
            return self.step(now, offset);
        }
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample { round_trip, offset, taken: now });

        let mut sorted: Vec<_> = self.samples.iter().rev().copied().collect();
        sorted.sort_by_key(|sample| sample.round_trip);
        self.best = sorted[0].round_trip;
        self.high = sorted[sorted.len() - 1 - sorted.len() / 10].round_trip;
        let doubt = |sample: &&Sample| sample.round_trip + (now - sample.taken) / AGEING;
        let goal = sorted.iter().min_by_key(doubt).map_or(offset, |sample| sample.offset);
        let offset = match self.offset {
            Some((offset, moved)) if sorted.len() > QUICK_PINGS as usize => {
                let step = (now - moved).max(0) / SLEW;
                offset + (goal - offset).clamp(-step, step)
            }
            _ => goal,
        };
        self.offset = Some((offset, now));
    }

    /// Starts afresh. A round trip that spans the jump is mismeasured, so none so far is kept.
    fn step(&mut self, now: Time, offset: Micros) {
        self.samples.clear();
        self.pings.clear();
        (self.offset, self.stale_pings, self.has_stepped) =
            (Some((offset, now)), self.pings_sent, true);
    }

    /// Whether the estimate has stepped since the last call. Whatever else compares the two clocks
    /// is then out of date.
    pub fn take_step(&mut self) -> bool {
        std::mem::take(&mut self.has_stepped)
    }

    /// The shortest recent round trip.
    pub fn round_trip(&self) -> Micros {
        self.best
    }

    /// How much longer than the shortest a slow round trip is.
    pub fn jitter(&self) -> Micros {
        self.high - self.best
    }

    pub fn is_congested(&self) -> bool {
        self.samples.back().is_some_and(|last| last.round_trip > self.best + 300 * MS)
    }

    /// When our clock shows the moment at which the other shows `remote`.
    pub fn to_local(&self, remote: Time) -> Option<Time> {
        self.offset.map(|(offset, _)| remote + -offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pings at second `at`, with these delays in ms, a clock that is `ahead` ms ahead of ours.
    /// Returns how far ahead it is then thought to be.
    fn exchange(clock: &mut Clock, at: i64, out: i64, back: i64, ahead: i64) -> Micros {
        let sent = Time::default() + at * 1_000 * MS;
        let ping = clock.ping(sent).unwrap();
        let remote = sent + (out + 7 + ahead) * MS;
        let pong = Pong { ping, held: 7_000, clock: remote.as_micros() };
        clock.take_pong(sent + (out + 7 + back) * MS, pong);
        (remote - clock.to_local(remote).unwrap()) / MS
    }

    #[test]
    fn slow_round_trips_do_not_move_the_estimate() {
        let mut clock = Clock::default();
        assert_eq!(exchange(&mut clock, 0, 40, 40, 5_000), 5_000);
        for second in 1..12 {
            assert_eq!(exchange(&mut clock, second, 300, 40, 5_000), 5_000);
        }
    }

    #[test]
    fn a_fresh_round_trip_beats_an_old_one_that_was_barely_shorter() {
        let mut clock = Clock::default();
        exchange(&mut clock, 0, 40, 40, 0);
        assert_eq!(exchange(&mut clock, 5, 41, 41, 15), 15);
    }

    #[test]
    fn an_estimate_that_is_proved_wrong_steps() {
        for jump in [-6_000, -100, 100, 6_000] {
            let mut clock = Clock::default();
            for second in 10..30 {
                exchange(&mut clock, second, 40, 40, 0);
            }
            assert!(!clock.take_step());
            assert_eq!(exchange(&mut clock, 30, 40, 40, jump), jump);
            assert!(clock.take_step() && clock.is_warming_up());
        }
    }

    #[test]
    fn a_settled_estimate_slews_rather_than_jumps() {
        let mut clock = Clock::default();
        for second in 0..10 {
            exchange(&mut clock, second, 40, 40, 0);
        }
        let steps: Vec<_> = (10..14).map(|at| exchange(&mut clock, at, 40, 40, 50)).collect();
        assert_eq!(steps, [20, 40, 50, 50]);
    }
}
