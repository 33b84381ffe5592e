//! The moment that is drawn. It follows the shared clock smoothly, behind it by the age of updates
//! and by the interpolation delay. All moments are in [`SUBTICKS`].

use tercio_core::Fx;
use tercio_proto::{SUBTICKS, ThinClock, Time};

use crate::rates::GrantedRates;

/// When updates run out, entities go on for this long.
const MAX_EXTRAPOLATION_MS: u32 = 250;
/// An update that is this late is taken to be lost.
const OVERDUE_MS: u32 = 100;
/// Further than this behind its goal, the picture jumps.
const MAX_ARREARS_MS: u32 = 500;
/// The picture runs at most one part in this many fast or slow.
const SLEW: i64 = 10;
/// Each update moves the mean age by one part in this many.
const AGE_WEIGHT: i64 = 16;

pub(super) struct Timeline {
    granted: GrantedRates,
    compensation: i64,
    /// The moment of the newest update.
    newest: Option<i64>,
    /// How old updates are when they arrive.
    age: Option<i64>,
    pub drawn: Option<i64>,
    /// Whether the match is paused or over, and its last update is drawn.
    pub is_still: bool,
    last_frame: Time,
}

impl Timeline {
    pub fn new(granted: GrantedRates, compensation: Fx) -> Self {
        let compensation = compensation.to_bits().into();
        Self {
            granted,
            compensation,
            newest: None,
            age: None,
            drawn: None,
            is_still: false,
            last_frame: Time::default(),
        }
    }

    pub fn note_update(&mut self, tick: u64, arrived: Option<i64>) {
        let moment = tick as i64 * SUBTICKS;
        if self.newest.replace(moment) == Some(moment) {
            return;
        }
        let Some(age) = arrived.map(|arrived| arrived - moment) else { return };
        let (most, mean) = (self.granted.subticks(MAX_ARREARS_MS), self.age.unwrap_or(age));
        self.age =
            Some((mean + (age - mean).clamp(-most, most) / AGE_WEIGHT).clamp(-4 * most, 4 * most));
    }

    /// The part of an update's age by which it is advanced.
    fn advance(&self) -> i64 {
        (self.age.unwrap_or(0) * self.compensation) >> 16
    }

    /// How far beyond an update its entities may be drawn.
    pub fn reach(&self) -> i64 {
        self.granted.subticks(MAX_EXTRAPOLATION_MS) + self.advance().max(0)
    }

    /// Moves on to a frame. Returns how long the picture has stood still for want of updates, in
    /// microseconds.
    pub fn run(&mut self, now: Time, clock: Option<&ThinClock>) -> i64 {
        let micros = (now - std::mem::replace(&mut self.last_frame, now)).clamp(0, 3_600_000_000);
        let Some(newest) = self.newest else { return 0 };
        let Some(clock) = clock else {
            (self.drawn, self.is_still) = (Some(newest), true);
            return 0;
        };
        let passed = (micros * SUBTICKS + clock.tick_micros / 2) / clock.tick_micros;
        if clock.is_still {
            self.drawn = Some(self.drawn.map_or(newest, |drawn| (drawn + passed).min(newest)));
            self.is_still = self.drawn == Some(newest);
            return 0;
        }
        self.is_still = false;
        let goal = clock.moment - self.age.unwrap_or(0) + self.advance() - self.granted.delay;
        let steady = self.drawn.map_or(goal, |drawn| drawn + passed);
        let wanted = match goal - steady {
            behind if behind > self.granted.subticks(MAX_ARREARS_MS) => goal,
            behind => steady + behind.clamp(-passed / SLEW, passed / SLEW),
        };
        // Dead reckoning with rare updates must at least last until the next one is overdue.
        let due = if self.granted.order == 0 { 0 } else { self.granted.interval as i64 * SUBTICKS };
        let reach = self.reach().max(due + self.advance() + self.granted.subticks(OVERDUE_MS));
        let limit = (newest + reach).max(self.drawn.unwrap_or(0));
        let was_running = self.drawn.replace(wanted.clamp(0, limit)).is_some();
        if was_running {
            (wanted - limit).clamp(0, passed) * clock.tick_micros / SUBTICKS
        } else {
            0
        }
    }
}
