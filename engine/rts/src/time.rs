//! Game time.

use tercio_core::Fx;

/// Ticks in a second of the RTS.
pub const TICK_RATE: u16 = 20;

/// A second, in ticks.
pub(crate) const SECOND: u32 = TICK_RATE as u32;
/// The most ticks between two decisions of a unit that is walking.
pub(crate) const THINK_INTERVAL: u32 = 8;
/// A time that never comes.
pub(crate) const NEVER: u32 = u32::MAX;
/// A match is a draw at this tick, after more than three years, so that no later time overflows.
pub(crate) const LAST_TICK: u32 = 1 << 31;

/// The whole number of ticks nearest to a time in seconds.
pub(crate) fn ticks(seconds: Fx) -> u32 {
    ((i64::from(seconds.to_bits().max(0)) * i64::from(TICK_RATE) + (1 << 15)) >> 16) as u32
}

/// The ticks between two things that happen `every` so many seconds, where 0 stands for a second.
pub(crate) fn period(every: Fx) -> u32 {
    if every == Fx::ZERO { SECOND } else { ticks(every).max(1) }
}
