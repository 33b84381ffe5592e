//! How far the game has got in the log.

use super::LogCopy;
use crate::time::{MS, Micros, Time};

/// A frame that catches up runs this many ticks, or as many as this much real time has.
const FRAME_TICKS: Micros = 32;
const FRAME_TIME: Micros = 400 * MS;

pub(in crate::peer) struct Playhead {
    /// Whole turns that the game's state has run, and ticks of the next.
    pub turn: u64,
    pub tick: u64,
    /// The first tick that is new to the player. Earlier ones run only to catch up or to repair.
    pub frontier: u64,
    /// When the game loop last asked for a step or a frame.
    pub polled: Time,
    ticks_this_frame: Micros,
}

impl Playhead {
    pub fn new() -> Self {
        Self { turn: 0, tick: 0, frontier: 0, polled: Time::LONG_AGO, ticks_this_frame: 0 }
    }

    /// How many ticks the state has run.
    pub fn ticks(&self, copy: &LogCopy) -> u64 {
        self.turn * copy.ticks_per_turn() + self.tick
    }

    /// Whether the next tick is before the frontier.
    pub fn is_past(&self, copy: &LogCopy) -> bool {
        self.ticks(copy) < self.frontier
    }

    pub fn seek(&mut self, turn: u64, copy: &LogCopy) {
        (self.turn, self.tick) = (turn, 0);
        self.frontier = self.frontier.max(self.ticks(copy));
    }

    /// Moves on by a tick. If that ends a turn, returns how many turns have run.
    pub fn step(&mut self, copy: &LogCopy) -> Option<u64> {
        self.frontier += u64::from(!self.is_past(copy));
        self.tick = (self.tick + 1) % copy.ticks_per_turn();
        self.turn += u64::from(self.tick == 0);
        (self.tick == 0).then_some(self.turn)
    }

    /// Counts one more tick towards this frame. Returns whether there was room for it.
    pub fn fit_in_frame(&mut self, copy: &LogCopy) -> bool {
        self.ticks_this_frame += 1;
        self.ticks_this_frame <= FRAME_TICKS.max(FRAME_TIME / copy.tick_period())
    }

    pub fn end_frame(&mut self) {
        self.ticks_this_frame = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::follower::fixture::copy;

    #[test]
    fn ticks_that_run_again_are_past_up_to_the_frontier() {
        let (copy, mut playhead) = (copy(2, |_| {}), Playhead::new());
        playhead.seek(5, &copy);
        playhead.seek(4, &copy);
        assert!(playhead.is_past(&copy));
        assert_eq!((playhead.step(&copy), playhead.frontier), (Some(5), 5));
        assert_eq!((playhead.step(&copy), playhead.frontier), (Some(6), 6));
    }
}
