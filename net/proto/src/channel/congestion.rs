//! Congestion control for the transport. QUIC and the lab both run this code.
//!
//! Radio links lose packets at any rate of sending, and a controller that takes each loss for
//! congestion starves on them. As in TCP Veno, a loss counts only while round trips show a queue.
//! As in BBR, heavy loss counts in any case, because a policer drops packets without queueing them.

use crate::time::{MS, Micros, SECOND, Time};

/// The size of a full QUIC packet.
const PACKET_BYTES: u64 = 1_200;
const MIN_WINDOW: u64 = 4 * PACKET_BYTES;
/// A round whose shortest round trip is this much above the path's own has met a queue.
const QUEUE: Micros = 30 * MS;
/// Loss is heavy when it takes over one part in [`HEAVY_LOSS`] of this many bytes.
const LOSS_SAMPLE_BYTES: u64 = 160_000;
const HEAVY_LOSS: u64 = 5;
/// A [`BaseDelay`] remembers a sample for at least this long, and at most twice that.
const BASE_MEMORY: Micros = 5 * SECOND;

/// The least delay of the last five to ten seconds, which is taken for the path's own.
#[derive(Clone, Debug, Default)]
pub struct BaseDelay {
    /// The least of the period before, and of the one that began at `since`.
    least: [Option<Micros>; 2],
    since: Time,
}

impl BaseDelay {
    /// Takes a sample in microseconds, and returns how much of it was spent in queues.
    pub fn excess(&mut self, now: Time, delay: i64) -> i64 {
        if now - self.since > BASE_MEMORY {
            (self.least, self.since) = ([self.least[1], None], now);
        }
        self.least[1] = Some(self.least[1].map_or(delay, |least| least.min(delay)));
        delay - self.least.into_iter().flatten().fold(delay, Micros::min)
    }
}

/// How many bytes one end of a connection may have in flight.
#[derive(Clone, Debug)]
pub struct CongestionWindow {
    bytes: u64,
    is_in_slow_start: bool,
    base: BaseDelay,
    round: Round,
    /// The bytes that were acknowledged and lost since heavy loss was last looked for.
    sample: (u64, u64),
}

/// What happened since `start`. It ends when a packet that was sent later is acknowledged.
#[derive(Clone, Debug, Default)]
struct Round {
    start: Time,
    acked: u64,
    has_loss: bool,
    has_empty_queue: bool,
    is_marked: bool,
}

impl Default for CongestionWindow {
    fn default() -> Self {
        let (base, round, sample) = Default::default();
        Self { bytes: Self::INITIAL, is_in_slow_start: true, base, round, sample }
    }
}

impl CongestionWindow {
    /// The window of a new connection.
    pub const INITIAL: u64 = 10 * PACKET_BYTES;
    /// What may wait for room in the window, in bytes. A datagram repeats the ones before it, so a
    /// longer queue would only hold stale copies. The oldest is dropped first.
    pub const DATAGRAM_QUEUE: usize = 4 << 10;

    /// The present window.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Notes that a packet has been acknowledged.
    pub fn on_ack(&mut self, now: Time, sent: Time, bytes: u64) {
        self.round.has_empty_queue |= self.base.excess(now, now - sent) < QUEUE;
        self.round.acked += bytes;
        self.sample.0 += bytes;
        if sent >= self.round.start {
            self.end_round(now);
        }
    }

    /// Notes that packets of so many bytes were lost.
    pub fn on_loss(&mut self, bytes: u64) {
        self.round.has_loss = true;
        self.sample.1 += bytes;
    }

    /// Notes that a router has marked a packet as having met congestion (ECN).
    pub fn on_mark(&mut self) {
        self.round.is_marked = true;
    }

    /// Notes that nothing got through for several round trips. The path may be another now.
    pub fn on_persistent_congestion(&mut self, now: Time) {
        let round = Round { start: now, ..Round::default() };
        *self = Self { bytes: MIN_WINDOW, round, ..Self::default() };
    }

    fn end_round(&mut self, now: Time) {
        let round = std::mem::replace(&mut self.round, Round { start: now, ..Round::default() });
        let (acked, lost) = self.sample;
        let is_heavy = lost * HEAVY_LOSS > LOSS_SAMPLE_BYTES.max(acked + lost);
        if is_heavy || acked + lost >= LOSS_SAMPLE_BYTES {
            self.sample = (0, 0);
        }
        let is_congested =
            round.is_marked || is_heavy || (round.has_loss && !round.has_empty_queue);
        if is_congested && !round.has_empty_queue && self.bytes == MIN_WINDOW {
            // A delay that outlasts all backing off is a longer route, and no queue of ours.
            (self.base, self.is_in_slow_start) = (BaseDelay::default(), true);
        } else if is_congested && round.acked > MIN_WINDOW / 2 {
            self.bytes = (self.bytes.min(round.acked) * 7 / 10).max(MIN_WINDOW);
            self.is_in_slow_start = false;
        } else if !is_congested && round.has_empty_queue {
            // The window stays within twice what is used, so that it means something when it is
            // needed.
            let step =
                if self.is_in_slow_start { self.bytes } else { PACKET_BYTES.max(self.bytes / 16) };
            self.bytes = (2 * round.acked).max(Self::INITIAL).clamp(self.bytes, self.bytes + step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fills the window for 60 round trips of 100 ms, on a path that holds 50 packets and can queue
    /// `buffer` more. It also loses `percent` of them at random. Returns the mean window in
    /// packets.
    fn mean_window(buffer: u64, percent: u64) -> u64 {
        let (mut window, mut now, mut total) = (CongestionWindow::default(), Time::default(), 0);
        for round in 0..60 {
            let (sent, packets) = (now, window.bytes() / PACKET_BYTES);
            let carried = packets.min(50 + buffer);
            let lost = packets - carried + carried * percent / 100;
            now += 2 * MS * carried.max(50) as Micros;
            if lost > 0 {
                window.on_loss(lost * PACKET_BYTES);
            }
            window.on_ack(now, sent, (packets - lost) * PACKET_BYTES);
            total += if round >= 20 { packets } else { 0 };
        }
        total / 40
    }

    #[test]
    fn random_loss_leaves_the_path_full() {
        assert!(mean_window(50, 8) >= 50, "{}", mean_window(50, 8));
    }

    #[test]
    fn a_queue_or_a_policer_holds_the_window_near_what_the_path_takes() {
        for buffer in [0, 20, 1_000] {
            assert!(
                (35..=85).contains(&mean_window(buffer, 0)),
                "{buffer}: {}",
                mean_window(buffer, 0)
            );
        }
    }

    #[test]
    fn a_marked_packet_shrinks_the_window() {
        let mut window = CongestionWindow::default();
        window.on_mark();
        window.on_ack(Time::default() + SECOND, Time::default(), CongestionWindow::INITIAL);
        assert_eq!(window.bytes(), 8_400);
    }
}
