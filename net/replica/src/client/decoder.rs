//! Decodes one stream of packets, and acknowledges them.

use std::collections::VecDeque;

use tercio_core::{EntityId, Fx, encode};
use tercio_proto::{MAX_PACKET, Time};

use crate::bits::BitReader;
use crate::motion::Grid;
use crate::packet::{Feedback, Notice, UpdateHeader, Version, WINDOW, read_record};
use crate::rates::RequestedRates;

/// What one packet said.
pub(crate) struct Update {
    pub head: UpdateHeader,
    pub notices: Vec<Notice>,
    pub records: Vec<(usize, Option<Version>)>,
}

/// The receiving end of a referee's packets.
pub(super) struct Decoder {
    grid: Grid,
    last: Option<UpdateHeader>,
    /// When that packet arrived.
    arrived: Time,
    /// The packets that it took within a window of the horizon.
    taken: VecDeque<u64>,
    /// By slot, the last version within the horizon and those after it, each with its packet.
    versions: Vec<VecDeque<(u64, Option<Version>)>>,
}

impl Decoder {
    /// A stream of positions with this precision, and this order of dead reckoning.
    pub fn new(precision: Fx, order: u8) -> Self {
        let grid = Grid::new(precision, order);
        Self {
            grid,
            last: None,
            arrived: Time::default(),
            taken: VecDeque::new(),
            versions: Vec::new(),
        }
    }

    /// The number of the last packet that it took.
    pub fn newest(&self) -> u64 {
        self.last.map_or(0, |head| head.number)
    }

    /// A packet that is late or malformed changes nothing, and counts as lost.
    pub fn take(&mut self, packet: &[u8], arrived: Time) -> Option<Update> {
        let update = self.decode(packet)?;
        let UpdateHeader { number, horizon, .. } = update.head;
        for (slot, version) in &update.records {
            if *slot >= self.versions.len() {
                self.versions.resize_with(slot + 1, VecDeque::new);
            }
            let versions = &mut self.versions[*slot];
            versions.drain(..versions.partition_point(|it| it.0 <= horizon).saturating_sub(1));
            versions.push_back((number, version.clone()));
        }
        self.taken.retain(|taken| *taken > horizon);
        self.taken.extend((number <= horizon + WINDOW).then_some(number));
        (self.last, self.arrived) = (Some(update.head), arrived);
        Some(update)
    }

    fn decode(&self, packet: &[u8]) -> Option<Update> {
        let input = &mut BitReader::new(packet.get(..packet.len().min(MAX_PACKET))?);
        let head = UpdateHeader::read(input)?;
        let follows = self.last.map_or(head.horizon == 0, |last| {
            head.number > last.number
                && head.tick >= last.tick
                && (last.horizon..=last.number).contains(&head.horizon)
        });
        let most = if head.number <= head.horizon + WINDOW { 8 * MAX_PACKET } else { 0 };
        let (notices, records) = (input.count(most)?, input.count(most).filter(|_| follows)?);
        let notices =
            (0..notices).map(|_| Notice::read(input, head.tick)).collect::<Option<_>>()?;
        let mut next = 0;
        let read = |_| {
            let slot = next + input.count(EntityId::SLOTS.checked_sub(next + 1)?)?;
            next = slot + 1;
            Some((slot, read_record(input, self.grid, self.base(slot, head.horizon), head.tick)?))
        };
        Some(Update { head, notices, records: (0..records).map(read).collect::<Option<_>>()? })
    }

    fn base(&self, slot: usize, horizon: u64) -> Option<&Version> {
        let versions = self.versions.get(slot)?;
        versions.iter().take_while(|it| it.0 <= horizon).last()?.1.as_ref()
    }

    pub fn feedback(&self, requested: RequestedRates) -> Vec<u8> {
        let Some(UpdateHeader { number, horizon, .. }) = self.last else {
            return encode(&Feedback { requested: Some(requested), ..Feedback::default() });
        };
        let (span, mut missed) = (number - horizon, Vec::new());
        let is_missed = |place: &u64| self.taken.binary_search(&(horizon + 1 + place)).is_err();
        for place in (0..span.min(WINDOW)).filter(is_missed) {
            missed.resize(place as usize / 8 + 1, 0);
            missed[place as usize / 8] |= 1 << (place % 8);
        }
        let arrived_ms = (self.arrived.as_micros() / 1_000) as u32;
        encode(&Feedback { requested: None, newest: number, arrived_ms, span, missed })
    }
}
