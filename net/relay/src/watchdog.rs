//! Stops a referee that keeps its match's task from its commands.
//!
//! A task hears nothing while its referee simulates, so this is kept by the relay's own thread. It
//! counts reviews, which come every second, so that a freeze of the whole process does not count.

use tercio_core::Cancellation;

/// A referee has this long to give its result after its match was aborted.
const REVIEWS_AFTER_ABORT: u32 = 2;
/// A task that has been busy for this long has lost its players, and would never learn of that.
const REVIEWS_WHILE_BUSY: u32 = 30;

pub(crate) struct Watchdog {
    pub(crate) referee: Cancellation,
    since_abort: Option<u32>,
    /// It is `None` while the task waits for the disk.
    since_answer: Option<u32>,
}

impl Watchdog {
    pub(crate) fn new(referee: Cancellation) -> Self {
        Self { referee, since_abort: None, since_answer: None }
    }

    pub(crate) fn note_abort(&mut self) {
        self.since_abort.get_or_insert(0);
    }

    /// The task has come round its loop, and goes on to work or to wait for the disk.
    pub(crate) fn note_answer(&mut self, awaits_disk: bool) {
        self.since_answer = (!awaits_disk).then_some(0);
    }

    pub(crate) fn review(&mut self) {
        let limits = [
            (&mut self.since_abort, REVIEWS_AFTER_ABORT),
            (&mut self.since_answer, REVIEWS_WHILE_BUSY),
        ];
        for (count, limit) in limits {
            *count = count.map(|count| count.saturating_add(1));
            if *count >= Some(limit) {
                self.referee.cancel();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cancels_within(watchdog: &mut Watchdog, reviews: u32) -> bool {
        (0..reviews).for_each(|_| watchdog.review());
        watchdog.referee.is_cancelled()
    }

    #[test]
    fn only_a_long_stretch_of_work_stops_the_referee() {
        let mut watchdog = Watchdog::new(Cancellation::new());
        watchdog.note_answer(true);
        assert!(!cancels_within(&mut watchdog, 100));
        for _ in 0..3 {
            watchdog.note_answer(false);
            assert!(!cancels_within(&mut watchdog, REVIEWS_WHILE_BUSY - 1));
        }
        assert!(cancels_within(&mut watchdog, 1));
    }

    #[test]
    fn after_an_abort_even_a_referee_that_answers_is_soon_stopped() {
        let mut watchdog = Watchdog::new(Cancellation::new());
        let cancelled = [(); 2].map(|()| {
            watchdog.note_abort();
            watchdog.note_answer(false);
            cancels_within(&mut watchdog, 1)
        });
        assert_eq!(cancelled, [false, true]);
    }
}
