//! The sending side of one end of a connection. Datagrams and the stream share a congestion window,
//! and datagrams go first. A lost segment of the stream holds up those behind it until it is sent
//! again, later each time.

use std::collections::VecDeque;

use tercio_proto::CongestionWindow;

use super::flight::Flight;
use super::{Delivery, End, Event, Network};
use crate::node::NodeId;

const SEGMENT_BYTES: usize = 1_150;
/// What quinn counts for a queued datagram beyond its bytes.
const DATAGRAM_OVERHEAD: usize = 32;
/// How long a receiver usually holds back an acknowledgement.
const ACK_DELAY_MICROS: u64 = 10_000;
const MAX_BACKOFF_MICROS: u64 = 8_000_000;
/// A connection that was closed stops trying after this long.
const LINGER_MICROS: u64 = 3_000_000;

#[derive(Default)]
pub(super) struct Sender {
    flight: Flight,
    datagrams: VecDeque<Vec<u8>>,
    stream: Stream,
    /// When it is next looked after.
    wake_at: Option<u64>,
    closed_at: Option<u64>,
}

#[derive(Default)]
struct Stream {
    queue: VecDeque<Delivery>,
    /// How much of the first message has got through.
    sent: usize,
    last_arrival: u64,
    failures: u32,
    /// When it may go on after a loss.
    retry_at: u64,
}

impl Sender {
    pub fn abandon(&mut self) {
        (self.datagrams, self.stream.queue) = Default::default();
    }
}

impl Network {
    fn sender(&mut self, End(index, side): End) -> &mut Sender {
        &mut self.connections[index].senders[side]
    }

    fn ends_of(&self, End(index, side): End) -> [NodeId; 2] {
        [side, 1 - side].map(|side| self.connections[index].nodes[side])
    }

    pub(super) fn enqueue_datagram(&mut self, end: End, bytes: Vec<u8>) {
        let queue = &mut self.sender(end).datagrams;
        queue.push_back(bytes);
        let cost = |bytes: &Vec<u8>| bytes.len() + DATAGRAM_OVERHEAD;
        while queue.iter().map(cost).sum::<usize>() > CongestionWindow::DATAGRAM_QUEUE {
            queue.pop_front();
        }
        self.flush(end);
    }

    pub(super) fn enqueue(&mut self, end: End, delivery: Delivery) {
        if matches!(delivery, Delivery::Closed) {
            self.sender(end).closed_at = Some(self.now);
        }
        self.sender(end).stream.queue.push_back(delivery);
        self.flush(end);
    }

    /// Any packet that gets through shows both ends that the path works again.
    pub(super) fn end_backoff(&mut self, index: usize) {
        for end in [End(index, 0), End(index, 1)] {
            let Sender { flight, stream, .. } = self.sender(end);
            let has_waited_long = stream.failures > 2;
            if has_waited_long {
                (stream.failures, stream.retry_at) = (0, 0);
            }
            if flight.end_backoff() || has_waited_long {
                self.flush(end);
            }
        }
    }

    pub(super) fn wake(&mut self, end: End) {
        let now = self.now;
        if self.sender(end).wake_at.take_if(|time| *time <= now).is_some() {
            self.flush(end);
        }
    }

    /// Sends what the window allows, and sets the time to go on with the rest.
    fn flush(&mut self, end: End) {
        let now = self.now;
        if self.sender(end).closed_at.is_some_and(|closed| now > closed + LINGER_MICROS) {
            self.sender(end).abandon();
        }
        let next = loop {
            let Sender { flight, datagrams, stream, .. } = self.sender(end);
            if datagrams.is_empty() && stream.queue.is_empty() {
                return;
            } else if datagrams.is_empty() && stream.retry_at > now {
                break stream.retry_at;
            } else if !flight.may_send(now) {
                break flight.next_chance();
            }
            match datagrams.pop_front() {
                Some(bytes) => self.transmit_datagram(end, bytes),
                None => self.transmit_segment(end),
            }
        };
        if self.sender(end).wake_at.is_none_or(|time| next < time) {
            self.sender(end).wake_at = Some(next);
            self.schedule(next, Event::Wake(end));
        }
    }

    /// Sends a packet, and returns when it arrives, unless it is lost. Acknowledgements repeat each
    /// other, so only an outage loses one, and they take no room on the link.
    fn transmit(&mut self, end @ End(index, side): End, bytes: usize) -> Option<u64> {
        let ([from, to], now) = (self.ends_of(end), self.now);
        let arrival = self.transit(from, to, bytes);
        let is_answered = self.ports[to.0].is_up && self.has_way(to, from);
        let is_answered = is_answered && self.connections[index].is_open[1 - side];
        let acked_at = arrival.filter(|_| is_answered).map(|arrival| {
            let answered = arrival.max(self.ports[to.0].frozen_until) + ACK_DELAY_MICROS;
            [(to, 0), (from, 1)].into_iter().fold(answered, |time, (node, way)| {
                self.ports[node.0].wires[way].usual_arrival(&self.ports[node.0].link, time)
            })
        });
        self.sender(end).flight.note_sent(now, bytes, acked_at);
        arrival
    }

    fn transmit_datagram(&mut self, end @ End(index, side): End, bytes: Vec<u8>) {
        let Some(arrival) = self.transmit(end, bytes.len()) else { return };
        let (nodes, far) = (self.ends_of(end), End(index, 1 - side));
        if nodes.iter().any(|node| self.random.chance(self.ports[node.0].link.duplicate)) {
            let later = arrival + self.random.within(0..=50_000);
            self.schedule(later, Event::Deliver(far, Delivery::Datagram(bytes.clone())));
        }
        self.schedule(arrival, Event::Deliver(far, Delivery::Datagram(bytes)));
    }

    fn transmit_segment(&mut self, end @ End(index, side): End) {
        let delays = self.ends_of(end).map(|node| self.ports[node.0].link.delay.as_micros() as u64);
        let (now, stream) = (self.now, &self.sender(end).stream);
        let left = match stream.queue.front() {
            Some(Delivery::Message(bytes)) => bytes.len() - stream.sent,
            _ => 0,
        };
        let arrival = self.transmit(end, left.min(SEGMENT_BYTES));
        let stream = &mut self.sender(end).stream;
        let Some(arrival) = arrival else {
            let timeout = 2 * (delays[0] + delays[1]) + 30_000;
            stream.retry_at = now + (timeout << stream.failures).min(MAX_BACKOFF_MICROS);
            return stream.failures = (stream.failures + 1).min(15);
        };
        (stream.failures, stream.last_arrival) = (0, stream.last_arrival.max(arrival));
        stream.sent += SEGMENT_BYTES;
        if let Some(delivery) = stream.queue.pop_front_if(|_| left <= SEGMENT_BYTES) {
            let time = stream.last_arrival;
            stream.sent = 0;
            self.schedule(time, Event::Deliver(End(index, 1 - side), delivery));
        }
    }
}

#[cfg(test)]
mod tests {
    use tercio_proto::ConnId;

    use super::*;

    #[test]
    fn a_burst_fills_the_window_and_then_the_queue_which_keeps_the_newest() {
        let (mut network, near) = (Network::new(1), NodeId(0));
        for port in 0..2 {
            network.add_port("delay=20".parse().unwrap());
            network.ports[port].is_up = true;
        }
        let run = |network: &mut Network| {
            let mut arrived = Vec::new();
            while let Some(time) = network.next_time() {
                network.now = time;
                if let Some((.., Delivery::Datagram(bytes))) = network.step() {
                    arrived.push(bytes[0]);
                }
            }
            arrived
        };
        network.dial(near, ConnId(9), NodeId(1), None);
        run(&mut network);
        (0..30).for_each(|number| network.send_datagram(near, ConnId(9), vec![number; 1_000]));
        assert_eq!(run(&mut network), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 27, 28, 29]);
    }
}
