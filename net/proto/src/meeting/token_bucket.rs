//! A limit on bytes a second that lets a burst through.

use crate::time::{Micros, SECOND, Time};

#[derive(Clone, Copy)]
pub(super) struct TokenBucket {
    bytes_per_second: u64,
    /// How long a full bucket takes to fill.
    depth: Micros,
    /// When it is full again, and the part of a microsecond beyond that, in bytes × microseconds.
    full_at: (Time, u64),
}

impl TokenBucket {
    pub fn new(bytes_per_second: u64, depth: Micros) -> Self {
        Self { bytes_per_second, depth, full_at: (Time::LONG_AGO, 0) }
    }

    /// Takes so many bytes out, unless it is empty.
    pub fn take(&mut self, now: Time, bytes: usize) -> bool {
        let (full_at, remainder) = self.full_at.max((now, 0));
        let has_tokens = self.bytes_per_second > 0 && full_at - now < self.depth;
        if has_tokens {
            let cost = remainder + bytes as u64 * SECOND as u64;
            let micros = (cost / self.bytes_per_second) as Micros;
            self.full_at = (full_at + micros, cost % self.bytes_per_second);
        }
        has_tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_the_rate_holds_even_for_small_packets() {
        let mut bucket = TokenBucket::new(100_000_000, SECOND / 1_000);
        let mut passed =
            |micros| (0..9_000).filter(|_| bucket.take(Time::from_micros(micros), 50)).count();
        assert_eq!([passed(0), passed(0), passed(500)], [2_000, 0, 1_000]);
    }
}
