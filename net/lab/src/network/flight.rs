//! The packets that one end has in flight, and whether it may send another. This follows quinn's
//! loss detection (RFC 9002), around the congestion window that real connections use.

use std::collections::VecDeque;

use tercio_proto::{CongestionWindow, Time};

/// What QUIC adds to a packet's payload.
const HEADER_BYTES: u64 = 32;
/// quinn sends only while the window has room for a full packet.
const PACKET_BYTES: u64 = 1_200;
/// A packet is lost once one that was sent this many later is acknowledged.
const PACKET_THRESHOLD: u64 = 3;
const MAX_ACK_DELAY_MICROS: u64 = 25_000;
const INITIAL_ROUND_TRIP_MICROS: u64 = 100_000;
/// Losses that span this many probe timeouts are persistent congestion.
const PERSISTENT_TIMEOUTS: u64 = 3;

struct Packet {
    number: u64,
    sent: u64,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Flight {
    window: CongestionWindow,
    packets: VecDeque<Packet>,
    bytes: u64,
    /// When each acknowledgement that is on its way arrives, and its packet's number, soonest
    /// first.
    acks: VecDeque<(u64, u64)>,
    next_number: u64,
    last_sent: u64,
    /// The smoothed round trip and its variation.
    round_trip: Option<(u64, u64)>,
    /// Probe timeouts since the last acknowledgement, and the packets that the last one still
    /// allows.
    timeouts: u32,
    probes: u8,
}

impl Flight {
    /// Takes in the acknowledgements that have arrived. Returns whether a packet may leave now.
    pub fn may_send(&mut self, now: u64) -> bool {
        while let Some((time, number)) = self.acks.pop_front_if(|(time, _)| *time <= now) {
            self.take_ack(time, number);
        }
        let has_room = self.bytes + PACKET_BYTES < self.window.bytes();
        if !has_room && self.probes == 0 && self.probe_at() <= now {
            (self.timeouts, self.probes) = ((self.timeouts + 1).min(16), 2);
        }
        has_room || self.probes > 0
    }

    /// When a full window may next let a packet leave.
    pub fn next_chance(&self) -> u64 {
        self.acks.front().map_or(u64::MAX, |(time, _)| *time).min(self.probe_at())
    }

    /// Notes a packet, and when it will be acknowledged, if ever.
    pub fn note_sent(&mut self, now: u64, payload: usize, acked_at: Option<u64>) {
        let (number, bytes) = (self.next_number, payload as u64 + HEADER_BYTES);
        self.packets.push_back(Packet { number, sent: now, bytes });
        if let Some(time) = acked_at {
            self.acks.insert(self.acks.partition_point(|ack| ack.0 <= time), (time, number));
        }
        (self.next_number, self.last_sent) = (number + 1, now);
        (self.bytes, self.probes) = (self.bytes + bytes, self.probes.saturating_sub(1));
    }

    /// Returns whether it was backing off.
    pub fn end_backoff(&mut self) -> bool {
        std::mem::take(&mut self.timeouts) > 0
    }

    fn probe_timeout(&self) -> u64 {
        let initial = (INITIAL_ROUND_TRIP_MICROS, INITIAL_ROUND_TRIP_MICROS / 2);
        let (smoothed, variation) = self.round_trip.unwrap_or(initial);
        smoothed + 4 * variation + MAX_ACK_DELAY_MICROS
    }

    fn probe_at(&self) -> u64 {
        self.last_sent.saturating_add(self.probe_timeout().saturating_mul(1 << self.timeouts))
    }

    fn take_ack(&mut self, now: u64, number: u64) {
        let place = self.packets.binary_search_by_key(&number, |packet| packet.number);
        let Some(acked) = place.ok().and_then(|place| self.packets.remove(place)) else { return };
        self.window.on_ack(Time::from_micros(now), Time::from_micros(acked.sent), acked.bytes);
        (self.bytes, self.timeouts, self.probes) = (self.bytes - acked.bytes, 0, 0);

        let latest = now - acked.sent;
        let (smoothed, variation) = self.round_trip.unwrap_or((latest, latest / 2));
        self.round_trip =
            Some(((7 * smoothed + latest) / 8, (3 * variation + smoothed.abs_diff(latest)) / 4));

        let is_lost = |it: &mut Packet| {
            it.number + PACKET_THRESHOLD <= number
                || (it.number < number && now - it.sent >= smoothed.max(latest) * 9 / 8)
        };
        let mut first_sent = None;
        while let Some(lost) = self.packets.pop_front_if(is_lost) {
            self.bytes -= lost.bytes;
            let span = lost.sent - *first_sent.get_or_insert(lost.sent);
            if span > PERSISTENT_TIMEOUTS * self.probe_timeout() {
                self.window.on_persistent_congestion(Time::from_micros(now));
            } else {
                self.window.on_loss(lost.bytes);
            }
        }
    }
}
