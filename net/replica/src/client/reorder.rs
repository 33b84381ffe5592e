//! Puts the packets of one update back in order. They leave together, so a little jitter swaps
//! them, and one that came after its successor would count as lost.

use std::collections::BTreeMap;

use tercio_proto::Time;

use crate::bits::BitReader;
use crate::packet::{UpdateHeader, WINDOW};

/// How long a packet waits for an earlier one of its update, in microseconds.
const REORDER_TIMEOUT: i64 = 50_000;

/// A packet, and what the peer knew when it came.
pub(super) struct Arrival {
    pub bytes: Vec<u8>,
    pub time: Time,
    pub moment: Option<i64>,
    pub items_run: u64,
}

#[derive(Default)]
pub(super) struct ReorderBuffer {
    waiting: BTreeMap<u64, (UpdateHeader, Arrival)>,
    since: Option<Time>,
}

impl ReorderBuffer {
    pub fn push(&mut self, arrival: Arrival) {
        if let Some(head) = UpdateHeader::read(&mut BitReader::new(&arrival.bytes)) {
            self.waiting.insert(head.number, (head, arrival));
        }
    }

    /// The next packet to take after number `last`, unless one before it may still come.
    pub fn pop(&mut self, last: u64, now: Time) -> Option<Arrival> {
        let Some((_, (head, _))) = self.waiting.first_key_value() else {
            self.since = None;
            return None;
        };
        let is_early = head.is_sequel
            && head.number > last + 1
            && self.waiting.len() < WINDOW as usize
            && self.waiting.last_key_value().is_some_and(|(_, (it, _))| it.tick == head.tick);
        if is_early && now - *self.since.get_or_insert(now) < REORDER_TIMEOUT {
            return None;
        }
        self.waiting.pop_first().map(|(_, (_, arrival))| arrival)
    }
}
