//! How fast a connection's link takes packets.
//!
//! The client reports when its newest packet arrived. While packets take no longer than the path
//! itself does, and few are lost, nothing is held back. Otherwise the rate falls below that at
//! which they have been arriving, until the queue has drained, and then climbs again. WebRTC's
//! congestion control works in the same way. Times are in microseconds, and rates in bytes a
//! second.

use std::collections::VecDeque;

use tercio_proto::{BaseDelay, Time};

use crate::packet::{Feedback, WINDOW};

const SECOND: i64 = 1_000_000;
/// The rate is reviewed once packets have been arriving for this long.
const PERIOD: i64 = 200_000;
/// An update should have arrived when the next leaves. A queue may be longer than that by this
/// much.
const SLACK: i64 = 25_000;
/// A report that is this much later than expected means an outage, which says nothing of the rate.
const OUTAGE: i64 = 400_000;
/// The way there cannot slow down this much more than the round trip, unless a clock has jumped.
const CLOCK_JUMP: i64 = 200_000;
/// A queue of ours keeps the link busy. A delay that outlasts this many idle periods is the path's
/// own.
const IDLE_PERIODS: u32 = 3;
/// Loss is heavy when it takes over one part in [`HEAVY_LOSS`] of this many packets.
const LOSS_SAMPLE: u32 = 200;
const HEAVY_LOSS: u32 = 5;
/// Loss alone, which may be the radio's, never takes the capacity below this.
const MIN_LOSSY_CAPACITY: i64 = 12_000;
/// What IP, UDP and QUIC add to a packet.
const HEADER_BYTES: i64 = 60;
/// However low the rate, an update leaves this often, so that there is something to report.
const MAX_SILENCE: i64 = 250_000;
const MIN_RATE: i64 = 1_000;
const MAX_RATE: i64 = 1 << 32;

struct Sent {
    number: u64,
    time: Time,
    bytes: i64,
}

/// The packets that arrived after `start`, on the client's clock.
struct Period {
    start: i64,
    bytes: i64,
    /// The shortest wait in a queue. Jitter lengthens some waits, and congestion all of them.
    queue: i64,
}

#[derive(Clone, Copy)]
enum RateState {
    /// The rate rises, slowly while it is near the link's last known capacity. Each rise waits for
    /// news of a packet that was sent after the last one.
    Probing { raised: Time },
    /// The rate is below the capacity, because packets have queued for up to this long.
    /// `idle` counts the latest periods in which the link has carried less than its capacity.
    Draining { longest: i64, idle: u32 },
}

pub(super) struct Throttle {
    /// The time between two updates.
    interval: i64,
    rate: i64,
    capacity: i64,
    phase: RateState,
    /// Bytes that may be sent, as of `credited`.
    credit: i64,
    credited: Time,
    last_sent: Time,
    unreported: VecDeque<Sent>,
    one_way: BaseDelay,
    round_trip: BaseDelay,
    /// The last report: the round trip without its queues, and the arrival that it named.
    last: Option<(i64, i64)>,
    period: Option<Period>,
    /// The packets that were reported and lost since heavy loss was last looked for.
    sample: (u32, u32),
}

impl Throttle {
    pub fn new(interval: i64) -> Self {
        Self {
            interval,
            rate: MAX_RATE,
            capacity: 0,
            phase: RateState::Probing { raised: Time::default() },
            credit: MAX_RATE,
            credited: Time::default(),
            last_sent: Time::default(),
            unreported: VecDeque::new(),
            one_way: BaseDelay::default(),
            round_trip: BaseDelay::default(),
            last: None,
            period: None,
            sample: (0, 0),
        }
    }

    /// Credits the time up to `now`, and returns whether an update may leave. Nothing is earned
    /// while reports are overdue.
    pub fn earn(&mut self, now: Time) -> bool {
        let passed = (now - std::mem::replace(&mut self.credited, now)).clamp(0, SECOND);
        let patience = self.last.map_or(SECOND, |(trip, _)| trip) + self.interval + OUTAGE;
        let is_overdue = self.unreported.front().is_some_and(|sent| now - sent.time > patience);
        let most = if is_overdue { 0 } else { self.rate * passed.max(self.interval) / SECOND };
        self.credit = (self.credit.max(-self.rate / 4) + self.rate * passed / SECOND).min(most);
        self.credit > 0 || now - self.last_sent >= MAX_SILENCE
    }

    /// How many bytes an update may have.
    pub fn allowance(&self) -> i64 {
        self.credit.max(0)
    }

    /// Notes that a packet leaves. Its bytes are [charged](Self::charge) next.
    pub fn note_sent(&mut self, number: u64) {
        (self.credit, self.last_sent) = (self.credit - HEADER_BYTES, self.credited);
        if self.unreported.len() == 2 * WINDOW as usize {
            self.unreported.pop_front();
        }
        self.unreported.push_back(Sent { number, time: self.credited, bytes: HEADER_BYTES });
    }

    /// Counts bytes of the last packet, or that went beside it.
    pub fn charge(&mut self, bytes: usize) {
        self.credit -= bytes as i64;
        self.unreported.back_mut().into_iter().for_each(|sent| sent.bytes += bytes as i64);
    }

    pub fn take_feedback(&mut self, now: Time, feedback: &Feedback) {
        let (mut bytes, mut newest) = (0, None);
        while let Some(sent) = self.unreported.pop_front_if(|it| it.number <= feedback.newest) {
            let is_lost = !feedback.took(sent.number);
            bytes += if is_lost { 0 } else { sent.bytes };
            self.sample = (self.sample.0 + 1, self.sample.1 + u32::from(is_lost));
            newest = (sent.number == feedback.newest).then_some(sent.time);
        }
        let Some(sent) = newest else { return };
        let arrived = i64::from(feedback.arrived_ms) * 1_000;
        // The round trip also counts how long the report waited for its datagram, and the way there
        // also counts how the clocks drift. A queue shows in both.
        let waited = self.round_trip.excess(now, now - sent);
        let delayed = self.one_way.excess(now, arrived - sent.as_micros() as i64);
        if delayed > waited + CLOCK_JUMP {
            (self.round_trip, self.one_way) = Default::default();
        }
        let queue = delayed.min(waited);
        let last = self.last.replace((now - sent - waited, arrived));
        let is_steady = |(_, last)| (0..2 * self.interval + OUTAGE).contains(&(arrived - last));
        let Some(period) = self.period.as_mut().filter(|_| last.is_some_and(is_steady)) else {
            self.sample = (0, 0);
            return self.begin_period(arrived);
        };
        (period.bytes, period.queue) = (period.bytes + bytes, period.queue.min(queue));
        if arrived - period.start >= PERIOD {
            let (delivered, queue) =
                (period.bytes * SECOND / (arrived - period.start), period.queue);
            self.review(sent, delivered, queue);
            self.begin_period(arrived);
        }
    }

    fn begin_period(&mut self, start: i64) {
        self.period = Some(Period { start, bytes: 0, queue: i64::MAX });
    }

    /// Sets the rate after a period whose last packet left at `sent`.
    fn review(&mut self, sent: Time, delivered: i64, queue: i64) {
        let (reported, lost) = self.sample;
        let is_heavy = lost * HEAVY_LOSS > reported.max(LOSS_SAMPLE);
        if is_heavy || reported >= LOSS_SAMPLE {
            self.sample = (0, 0);
        }
        let is_queueing = queue > self.interval + SLACK;
        // A queue that has stopped growing may be another's, or a longer route. To measure the
        // capacity by it again would only measure the lower rate.
        let is_worse = match self.phase {
            RateState::Probing { .. } => is_queueing,
            RateState::Draining { longest, .. } => is_queueing && queue > longest + SLACK,
        };
        if is_worse || is_heavy {
            self.capacity = if is_queueing { delivered } else { delivered.max(MIN_LOSSY_CAPACITY) };
            self.phase = RateState::Draining { longest: queue, idle: 0 };
        } else if let RateState::Draining { idle, .. } = &mut self.phase {
            *idle = if delivered < self.capacity * 7 / 8 { *idle + 1 } else { 0 };
            if *idle == IDLE_PERIODS {
                (self.round_trip, self.one_way) = Default::default();
            }
        }
        let rate = match self.phase {
            RateState::Draining { .. } if is_queueing => {
                self.capacity * (SECOND - queue.clamp(SECOND / 5, SECOND / 2)) / SECOND
            }
            RateState::Draining { .. } => self.capacity * 7 / 8,
            RateState::Probing { raised } if sent < raised => return,
            RateState::Probing { .. } if self.rate < self.capacity * 5 / 4 => {
                self.rate + self.rate / 16
            }
            RateState::Probing { .. } => self.rate + self.rate / 4,
        };
        if !is_queueing {
            self.phase = RateState::Probing { raised: self.credited };
        }
        self.rate = rate.clamp(MIN_RATE, MAX_RATE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lab's links queue, so this stands in for one that drops all beyond its rate at once.
    #[test]
    fn a_policer_is_followed_by_its_losses() {
        let (mut throttle, mut number, mut offered) = (Throttle::new(50_000), 0, 0);
        for update in 1..=1_200 {
            let now = Time::from_micros(update * 50_000);
            throttle.earn(now);
            let packets = (throttle.allowance() as u64).min(5_000).div_ceil(100);
            for _ in 0..packets {
                number += 1;
                throttle.note_sent(number);
                throttle.charge(40);
            }
            // It takes ten packets of 100 bytes from each update, and the first of them are lost.
            let missed = ((1_u64 << packets.saturating_sub(10)) - 1).to_le_bytes().to_vec();
            let arrived_ms = update as u32 * 50;
            let feedback =
                Feedback { requested: None, newest: number, arrived_ms, span: packets, missed };
            throttle.take_feedback(now, &feedback);
            offered += packets;
        }
        assert!((11_000..15_000).contains(&offered), "{offered} for a link that took 12,000");
    }
}
