//! Time as the protocol is told it.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// A signed length of time in microseconds.
pub(crate) type Micros = i64;

pub(crate) const MS: Micros = 1_000;
pub(crate) const SECOND: Micros = 1_000_000;

/// Readings stay within this bound, so that sums of a few cannot overflow.
const LIMIT: i64 = 1 << 59;

/// A reading of the caller's monotonic clock. Its origin is the caller's choice. It converts
/// to and from the [`Duration`] since then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Later than any reading.
    pub(crate) const NEVER: Self = Self(2 * LIMIT);
    /// Earlier than any reading.
    pub(crate) const LONG_AGO: Self = Self(-2 * LIMIT);

    /// The moment this many microseconds after the origin.
    pub const fn from_micros(micros: u64) -> Self {
        Self(if micros < LIMIT as u64 { micros as i64 } else { LIMIT })
    }

    /// Microseconds since the origin.
    pub const fn as_micros(self) -> u64 {
        if self.0 < 0 { 0 } else { self.0 as u64 }
    }
}

impl From<Duration> for Time {
    fn from(since_origin: Duration) -> Self {
        Self::from_micros(u64::try_from(since_origin.as_micros()).unwrap_or(u64::MAX))
    }
}

impl From<Time> for Duration {
    fn from(time: Time) -> Self {
        Self::from_micros(time.as_micros())
    }
}

#[doc(hidden)]
impl Add<i64> for Time {
    type Output = Self;

    fn add(self, micros: i64) -> Self {
        Self(self.0.saturating_add(micros).clamp(-2 * LIMIT, 2 * LIMIT))
    }
}

#[doc(hidden)]
impl AddAssign<i64> for Time {
    fn add_assign(&mut self, micros: i64) {
        *self = *self + micros;
    }
}

#[doc(hidden)]
impl Sub for Time {
    type Output = i64;

    fn sub(self, earlier: Self) -> i64 {
        self.0 - earlier.0
    }
}

pub(crate) fn from_ms(ms: u32) -> Micros {
    Micros::from(ms) * MS
}

/// How long it takes to get from count `from` to count `to` at `period` a step; negative if back.
pub(crate) fn span(from: u64, to: u64, period: Micros) -> Micros {
    let steps = i128::from(to) - i128::from(from);
    (steps * i128::from(period)).clamp((-LIMIT).into(), LIMIT.into()) as Micros
}
