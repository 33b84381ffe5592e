//! One direction of a connection's reliable stream. A lost segment holds up those behind it until
//! it is sent again, later each time.

use std::collections::VecDeque;

use super::{Delivery, End, Event, Network};

const SEGMENT_BYTES: usize = 1_150;
/// The stream leaves a capped link free for datagrams by queueing no more than this on it.
const QUEUE_MICROS: u64 = 10_000;
const MAX_BACKOFF_MICROS: u64 = 8_000_000;
/// A connection that was closed stops trying after this long.
const LINGER_MICROS: u64 = 3_000_000;

#[derive(Default)]
pub(super) struct Stream {
    queue: VecDeque<Delivery>,
    /// How much of the first message has got through.
    sent: usize,
    last_arrival: u64,
    failures: u32,
    /// When it is to go on.
    retry_at: Option<u64>,
    closed_at: Option<u64>,
}

impl Stream {
    pub fn abandon(&mut self) {
        self.queue = VecDeque::new();
    }
}

impl Network {
    pub(super) fn enqueue(&mut self, end @ End(index, side): End, delivery: Delivery) {
        let stream = &mut self.connections[index].streams[side];
        if matches!(delivery, Delivery::Closed) {
            stream.closed_at = Some(self.now);
        }
        stream.queue.push_back(delivery);
        if stream.retry_at.is_none() {
            self.flow(end);
        }
    }

    /// Any packet that gets through shows both ends that the path works again.
    pub(super) fn end_backoff(&mut self, index: usize) {
        for side in [0, 1] {
            let stream = &mut self.connections[index].streams[side];
            if stream.failures > 2 {
                stream.failures = 0;
                self.flow(End(index, side));
            }
        }
    }

    pub(super) fn retry(&mut self, end @ End(index, side): End) {
        if self.connections[index].streams[side].retry_at.is_some_and(|time| time <= self.now) {
            self.flow(end);
        }
    }

    fn flow(&mut self, end @ End(index, side): End) {
        let stream = &mut self.connections[index].streams[side];
        if stream.closed_at.is_some_and(|closed| self.now > closed + LINGER_MICROS) {
            stream.abandon();
        }
        let retry = self.pump(end);
        self.connections[index].streams[side].retry_at = retry;
        retry.into_iter().for_each(|time| self.schedule(time, Event::Pump(end)));
    }

    /// Sends what it can. Returns when to go on, if anything is left.
    fn pump(&mut self, End(index, side): End) -> Option<u64> {
        let (from, to) =
            (self.connections[index].nodes[side], self.connections[index].nodes[1 - side]);
        let path = (self.ports[from.0].link.delay + self.ports[to.0].link.delay).as_micros() as u64;
        // A distant sender books the far wire ahead of time, and could keep it booked for ever. So
        // a stream that has waited for it gets one segment through.
        let mut has_waited = self.connections[index].streams[side].retry_at.is_some();
        loop {
            let stream = &self.connections[index].streams[side];
            let left = match stream.queue.front()? {
                Delivery::Message(bytes) => bytes.len() - stream.sent,
                _ => 0,
            };
            let (near, far) = (&self.ports[from.0], &self.ports[to.0]);
            let booked = if std::mem::take(&mut has_waited) { 0 } else { far.wires[1].busy_until };
            let busy_until = near.wires[0].busy_until.max(booked.saturating_sub(path));
            if busy_until > self.now + QUEUE_MICROS {
                return Some(busy_until);
            }
            let arrival = self.transit(from, to, left.min(SEGMENT_BYTES));
            let stream = &mut self.connections[index].streams[side];
            let Some(arrival) = arrival else {
                stream.failures = (stream.failures + 1).min(16);
                return Some(
                    self.now
                        + ((2 * path + 30_000) << (stream.failures - 1)).min(MAX_BACKOFF_MICROS),
                );
            };
            (stream.failures, stream.last_arrival) = (0, stream.last_arrival.max(arrival));
            stream.sent += SEGMENT_BYTES;
            if left <= SEGMENT_BYTES {
                let (delivery, time) = (stream.queue.pop_front()?, stream.last_arrival);
                stream.sent = 0;
                self.schedule(time, Event::Deliver(End(index, 1 - side), delivery));
            }
        }
    }
}
