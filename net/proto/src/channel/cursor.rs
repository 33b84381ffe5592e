//! The sending side of one sequence: what goes in the next datagram, and what on the stream.

use std::ops::Range;

use super::link::Link;
use super::packet::PacketBuilder;
use super::window::Window;
use crate::time::Time;
use crate::wire::{Datagram, Part, Run};

/// Even on a clean link, unacknowledged values are repeated while they take no more than this.
const FREE_REPEAT_BYTES: usize = 24;
/// A bulk message holds this much, or one value if that is larger.
const BULK_BYTES: usize = 32 << 10;
const BULK_IN_FLIGHT: u64 = 4;

/// How far a sequence has got on one connection.
#[derive(Clone, Copy, Default)]
pub(crate) struct SendCursor {
    acked: u64,
    sent: u64,
    /// What had been sent before each of the last two datagrams.
    sent_before: [u64; 2],
    streamed: u64,
    /// The number of the link's bulk message that ended at `streamed`.
    bulk: u64,
}

impl SendCursor {
    pub fn starting_at(acked: u64) -> Self {
        Self { acked, sent: acked, streamed: acked, ..Self::default() }
    }

    pub fn acked(&self) -> u64 {
        self.acked
    }

    pub fn ack(&mut self, count: u64) {
        self.acked = self.acked.max(count);
    }

    /// Whether something before `end` has never been sent.
    pub fn is_behind(&self, end: u64) -> bool {
        self.sent.max(self.acked) < end
    }

    /// Packs the values of `available` that are due. Up to `budget` bytes go in the datagram, and
    /// more than that goes on the stream. Until all is acknowledged the datagram has a part for the
    /// sequence, even an empty one, so that the receiver can notice a gap.
    pub fn pack(
        &mut self,
        now: Time,
        (link, packet): (&mut Link, &mut PacketBuilder),
        available: Range<u64>,
        budget: usize,
        size: impl Fn(u64) -> usize,
        part: impl Fn(Range<u64>) -> Part,
    ) {
        let end = available.end;
        let acked = self.acked.clamp(available.start, end);
        if acked == end {
            return;
        }
        let streaming = link.bulk_acked < self.bulk;
        let mut from = if streaming { self.streamed.clamp(acked, end) } else { acked };
        let fit = |from: u64, budget: usize| {
            let mut total = 0;
            (from..end).find(|number| {
                total += size(*number);
                total > budget
            })
        };
        let gap = link.remote.has(Datagram::GAP);
        let skipped = match packet.cadence {
            _ if gap => 0,
            Some(_) if packet.is_unhurried => self.sent,
            Some(cadence) if fit(from, link.repeat_budget(now, cadence, end - from)).is_none() => 0,
            Some(_) => self.sent_before[0],
            None if link.is_lossy(now) => 0,
            None if packet.is_unhurried || fit(from, FREE_REPEAT_BYTES).is_some() => self.sent,
            None => 0,
        };
        from = skipped.clamp(from, end);
        self.sent_before = [self.sent_before[1], self.sent];
        let mut inline = from..end;
        if fit(from, budget).is_some() {
            // After a gap the receiver drops bulk that follows it, so let the stream drain first.
            if !(gap && streaming) && link.bulk_sent - link.bulk_acked < BULK_IN_FLIGHT {
                let start = if streaming { self.streamed.clamp(acked, end) } else { acked };
                self.streamed = fit(start, BULK_BYTES).map_or(end, |over| over.max(start + 1));
                packet.bulk.push(part(start..self.streamed));
                link.bulk_sent += 1;
                (self.bulk, self.sent) = (link.bulk_sent, self.streamed);
            }
            inline = acked..acked;
        }
        if !inline.is_empty() {
            packet.has_news |= end > self.sent && !packet.is_unhurried;
            self.sent = end;
        }
        packet.parts.push(part(inline));
    }

    /// As [`pack`](Self::pack), for all that a window holds.
    pub fn pack_window<T: Clone>(
        &mut self,
        now: Time,
        into: (&mut Link, &mut PacketBuilder),
        window: &Window<T>,
        budget: usize,
        size: impl Fn(&T) -> usize,
        part: impl Fn(Run<T>) -> Part,
    ) {
        let size = |number| window.get(number).map_or(0, &size);
        self.pack(now, into, window.range(), budget, size, |run| part(window.run(run, T::clone)));
    }
}
