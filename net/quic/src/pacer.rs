//! Keeping handshakes to a small share of an overloaded thread's time.

use std::time::{Duration, Instant};

/// After a handshake's first step, the next waits this many times as long as that step took. The
/// step is about half of the work, so handshakes get about a tenth of the time.
const REST_FACTOR: u32 = 20;
/// A longer step was interrupted, which says nothing about its cost.
const LONGEST_STEP: Duration = Duration::from_millis(2);
/// How much rest may be saved up, for clients who come together.
const BURST: Duration = Duration::from_millis(200);

/// Says when there is time for another handshake.
#[derive(Default)]
pub struct Pacer {
    rests_until: Option<Instant>,
}

impl Pacer {
    /// Whether one may begin.
    pub fn is_ready(&self, now: Instant) -> bool {
        self.rests_until.is_none_or(|until| until <= now + BURST)
    }

    /// Notes that the first step of one has taken so long.
    pub fn spend(&mut self, now: Instant, step: Duration) {
        let from = self.rests_until.map_or(now, |until| until.max(now));
        self.rests_until = Some(from + step.min(LONGEST_STEP) * REST_FACTOR);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_handshakes_gets_a_small_share_of_the_time() {
        let (mut pacer, start, step) = (Pacer::default(), Instant::now(), Duration::from_millis(1));
        let mut accepted = 0;
        for now in (0..10_000).map(|number| start + step * number) {
            if pacer.is_ready(now) {
                pacer.spend(now, step);
                accepted += 1;
            }
        }
        assert!((500..520).contains(&accepted), "{accepted}");
    }
}
