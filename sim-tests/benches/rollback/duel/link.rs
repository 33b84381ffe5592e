//! A link in memory. A packet's fate depends only on its direction and on the frame in which it
//! leaves, so both libraries meet the same losses, however many packets they send.

use std::collections::VecDeque;
use std::fmt;

use super::FRAME_MICROS;

const OUTAGE_EVERY_MS: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Weather {
    pub delay_ms: u64,
    pub jitter_ms: u64,
    pub loss_percent: u64,
    /// Every ten seconds, all packets are lost for this long.
    pub outage_ms: u64,
}

impl fmt::Display for Weather {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ms", 2 * self.delay_ms)?;
        if self.loss_percent > 0 {
            write!(out, " ± {}, {}% loss", 2 * self.jitter_ms, self.loss_percent)?;
        }
        if self.outage_ms > 0 {
            write!(out, ", {} ms outages", self.outage_ms)?;
        }
        Ok(())
    }
}

pub struct Link<P> {
    weather: Weather,
    pub now: u64,
    /// When the first frame of play was. Nothing is lost before it.
    start: Option<u64>,
    pub bytes: u64,
    /// By receiver, in the order of arrival.
    queues: [VecDeque<(u64, P)>; 2],
}

impl<P> Link<P> {
    pub fn new(weather: Weather) -> Self {
        Self { weather, now: 0, start: None, bytes: 0, queues: Default::default() }
    }

    pub fn begin_play(&mut self) {
        (self.start, self.bytes) = (Some(self.now), 0);
    }

    pub fn send(&mut self, to: usize, packet: P, bytes: usize) {
        let Weather { delay_ms, jitter_ms, loss_percent, outage_ms } = self.weather;
        let Some(elapsed) = self.start.map(|start| self.now - start) else {
            return self.send_reliably(to, packet, bytes);
        };
        let chance = scramble(2 * (elapsed / FRAME_MICROS) + to as u64);
        let is_out = elapsed / 1_000 % OUTAGE_EVERY_MS >= OUTAGE_EVERY_MS - outage_ms;
        self.bytes += bytes as u64;
        if chance % 100 >= loss_percent && !is_out {
            let jitter = (chance >> 32) % (2_000 * jitter_ms + 1);
            self.enqueue(to, (delay_ms - jitter_ms) * 1_000 + jitter, packet);
        }
    }

    pub fn send_reliably(&mut self, to: usize, packet: P, bytes: usize) {
        self.bytes += bytes as u64;
        self.enqueue(to, self.weather.delay_ms * 1_000, packet);
    }

    fn enqueue(&mut self, to: usize, delay: u64, packet: P) {
        let (queue, arrival) = (&mut self.queues[to], self.now + delay);
        queue.insert(queue.partition_point(|(time, _)| *time <= arrival), (arrival, packet));
    }

    pub fn next_arrival(&self, to: usize) -> Option<u64> {
        self.queues[to].front().map(|(time, _)| *time)
    }

    pub fn receive(&mut self, to: usize) -> Option<P> {
        self.queues[to].pop_front_if(|(time, _)| *time <= self.now).map(|(_, packet)| packet)
    }
}

fn scramble(number: u64) -> u64 {
    (0..3).fold(number + 1, |mix, _| (mix ^ mix >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)) >> 7
}
