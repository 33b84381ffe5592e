//! One connection's updates: what its client holds, what is due, and what fits its byte rate
//! and its link.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tercio_proto::{MAX_PACKET, SUBTICKS, Time};

use super::table::{EntityTable, Slot};
use super::throttle::Throttle;
use crate::bits::{BitWriter, number_size};
use crate::motion::is_within;
use crate::packet::{
    Feedback, MAX_HEAD_BYTES, Notice, UpdateHeader, Version, WINDOW, grid_for, write_record,
};
use crate::rates::GrantedRates;

/// What a packet has for notices and records, in bits.
const ROOM: usize = (MAX_PACKET - MAX_HEAD_BYTES) * 8;
/// Notices that have waited this long are dropped, and so are those beyond this many.
const NOTICE_MS: u32 = 1_000;
const MAX_NOTICES: usize = 4_096;
/// Unused bytes may be saved up for this long.
const SAVINGS_MS: u32 = 250;

/// What the client holds of one slot.
#[derive(Default)]
struct ClientCopy {
    /// Its last version within the horizon.
    base: Option<Version>,
    /// Later ones, each with its packet.
    in_flight: VecDeque<(u64, Option<Version>)>,
    /// Grows by the entity's importance with each update that leaves it out.
    urgency: u64,
}

impl ClientCopy {
    /// What the client will hold unless a packet is lost.
    fn expected(&self) -> Option<&Version> {
        self.in_flight.back().map_or(self.base.as_ref(), |(_, version)| version.as_ref())
    }

    fn is_empty(&self) -> bool {
        self.base.is_none() && self.in_flight.is_empty()
    }
}

struct EntityRecord {
    slot: usize,
    version: Option<Version>,
    bits: BitWriter,
}

pub(super) struct Encoder {
    pub granted: GrantedRates,
    copies: Vec<ClientCopy>,
    /// The last packet that was made, and the horizon as of the last update.
    number: u64,
    horizon: u64,
    /// The newest that the client has reported, and those since the horizon that it took.
    reported: u64,
    taken: BTreeSet<u64>,
    notices: VecDeque<Notice>,
    notices_in_flight: VecDeque<(u64, Notice)>,
    /// Slots of the first update that the client does not hold yet.
    awaited: Option<Vec<usize>>,
    /// Bits that may be sent. It may be overdrawn by one record, so that a large one never starves.
    credit: i64,
    credited: Option<u64>,
    throttle: Throttle,
    /// The first packet of this tick that had nothing left to say.
    quiet_from: Option<u64>,
    pub tick: Option<u64>,
    pub packets: VecDeque<Vec<u8>>,
}

impl Encoder {
    pub fn new(granted: GrantedRates) -> Self {
        Self {
            granted,
            copies: Vec::new(),
            number: 0,
            horizon: 0,
            reported: 0,
            taken: BTreeSet::new(),
            notices: VecDeque::new(),
            notices_in_flight: VecDeque::new(),
            awaited: None,
            credit: 0,
            credited: None,
            throttle: Throttle::new(granted.interval as i64 * 1_000_000 / granted.tick_rate),
            quiet_from: None,
            tick: None,
            packets: VecDeque::new(),
        }
    }

    pub fn take_feedback(&mut self, now: Time, feedback: &Feedback) {
        if feedback.newest <= self.reported || feedback.newest > self.number {
            return;
        }
        let told = self.reported + 1..=feedback.newest.min(self.horizon + WINDOW);
        self.taken.extend(told.filter(|number| feedback.took(*number)));
        self.reported = feedback.newest;
        self.throttle.take_feedback(now, feedback);
    }

    pub fn charge(&mut self, bytes: usize) {
        self.credit -= 8 * bytes as i64;
        self.throttle.charge(bytes);
    }

    /// Whether the client is known to hold all that the last update had to say, and to know it.
    pub fn is_delivered(&self) -> bool {
        self.quiet_from.is_some_and(|first| self.reported >= first)
    }

    /// Moves the horizon up to what the client has reported. Call it before the entity table
    /// changes.
    pub fn settle(&mut self, table: &mut EntityTable) {
        self.horizon = self.reported;
        self.copies.resize_with(table.slots.len(), ClientCopy::default);
        for (slot, copy) in self.copies.iter_mut().enumerate() {
            while let Some((packet, version)) =
                copy.in_flight.pop_front_if(|it| it.0 <= self.horizon)
            {
                if self.taken.contains(&packet) {
                    copy.base = version;
                }
            }
            if copy.is_empty() && table.slots[slot].occupant.is_none() {
                table.release(slot);
            }
        }
        let settled = self.notices_in_flight.partition_point(|it| it.0 <= self.horizon);
        for (packet, notice) in self.notices_in_flight.drain(..settled).rev() {
            if !self.taken.contains(&packet) {
                self.notices.push_front(notice);
            }
        }
        self.taken.clear();
        let is_awaited = |slot: &usize| {
            self.copies[*slot].base.is_none() && table.slots[*slot].occupant.is_some()
        };
        self.awaited.iter_mut().for_each(|awaited| awaited.retain(is_awaited));
    }

    /// Credits the time up to `tick`, and any that has passed `idle`. Returns whether an update is
    /// due.
    pub fn earn(&mut self, now: Time, tick: u64, idle: Option<Duration>) -> bool {
        let granted = self.granted;
        let ticks = self.credited.replace(tick).map_or(granted.interval, |last| tick - last);
        let earned =
            ticks as i64 * SUBTICKS + granted.subticks(idle.map_or(0, |it| it.as_millis() as u32));
        let bits_in =
            |time: i64| 8 * i64::from(granted.byte_rate) * time / (granted.tick_rate * SUBTICKS);
        let most = granted.subticks(SAVINGS_MS).max(granted.interval as i64 * SUBTICKS);
        self.credit =
            (self.credit + bits_in(earned.min(most))).clamp(-bits_in(4 * most), bits_in(most));
        let is_time =
            idle.is_some() || self.tick.is_none_or(|last| tick - last >= granted.interval);
        self.throttle.earn(now) && is_time && self.credit > 0 && self.packets.is_empty()
    }

    /// Makes the packets of an update.
    pub fn update(&mut self, table: &EntityTable, tick: u64, notices: Vec<Notice>) {
        let granted = self.granted;
        self.copies.resize_with(table.slots.len(), ClientCopy::default);
        self.awaited.get_or_insert_with(|| (0..table.slots.len()).collect());
        if self.tick.replace(tick) != Some(tick) {
            self.quiet_from = None;
        }

        let oldest = tick.saturating_sub((granted.subticks(NOTICE_MS) / SUBTICKS) as u64);
        self.notices.extend(notices);
        self.notices.retain(|notice| notice.tick >= oldest);
        self.notices.truncate(MAX_NOTICES);

        let mut due = self.rank(table, tick);
        let is_quiet = due.is_empty() && self.notices.is_empty() && self.is_all_acknowledged();
        let window = (self.horizon + WINDOW).saturating_sub(self.number) as i64;
        // Packets are seldom full to the bit, and a long notice or record may leave one half empty.
        let room = (window - 1) * ROOM as i64 / 2;
        let mut budget = self.credit.min(room).min(8 * self.throttle.allowance());
        // Notices have a quarter of the budget to themselves, and then what entities leave.
        let mut notices = self.take_notices(tick, budget / 4, &mut budget);
        let records = self.take_records(&mut due, &mut budget);
        notices.extend(self.take_notices(tick, budget, &mut budget));
        self.quiet_from = is_quiet.then(|| self.quiet_from.unwrap_or(self.number + 1));
        self.pack(tick, notices, records);
    }

    fn is_all_acknowledged(&self) -> bool {
        let is_settled = |copy: &ClientCopy| copy.base.as_ref() == copy.expected();
        self.awaited.as_ref().is_some_and(Vec::is_empty)
            && self.notices_in_flight.is_empty()
            && self.copies.iter().all(is_settled)
    }

    /// The slots that need a record, with what each holds, the most urgent last.
    fn rank(&mut self, table: &EntityTable, tick: u64) -> Vec<(usize, Option<Version>)> {
        let mut due = Vec::new();
        for (index, (slot, copy)) in table.slots.iter().zip(&mut self.copies).enumerate() {
            let Some(version) = revision(&self.granted, slot, copy.expected(), tick) else {
                copy.urgency = 0;
                continue;
            };
            copy.urgency = match &slot.occupant {
                Some(occupant) if occupant.is_steered => u64::MAX,
                Some(occupant) => copy.urgency.saturating_add(occupant.importance.max(1).into()),
                None => copy.urgency.saturating_add(u8::MAX.into()),
            };
            due.push((index, version));
        }
        due.sort_by_key(|(slot, _)| (self.copies[*slot].urgency, Reverse(*slot)));
        due
    }

    fn take_notices(
        &mut self,
        tick: u64,
        share: i64,
        budget: &mut i64,
    ) -> Vec<(Notice, BitWriter)> {
        let (floor, mut taken) = (*budget - share, Vec::new());
        while *budget > floor.max(0)
            && let Some(notice) = self.notices.pop_front()
        {
            let mut bits = BitWriter::default();
            notice.write(&mut bits, tick);
            *budget -= bits.len() as i64;
            taken.push((notice, bits));
        }
        taken
    }

    /// Takes the most urgent that the budget allows, and in any case one beside the steered entity.
    fn take_records(
        &mut self,
        due: &mut Vec<(usize, Option<Version>)>,
        budget: &mut i64,
    ) -> Vec<EntityRecord> {
        let (mut records, mut is_owed) = (Vec::new(), self.number + 2 <= self.horizon + WINDOW);
        let gap = number_size((self.copies.len() / due.len().max(1)).saturating_sub(1) as u64);
        let is_steered = |it: &Option<Version>| it.as_ref().is_some_and(|it| it.is_steered);
        while let Some((slot, version)) = due.pop_if(|_| *budget > 0 || is_owed) {
            is_owed &= is_steered(&version);
            let (copy, mut bits) = (&mut self.copies[slot], BitWriter::default());
            write_record(&mut bits, self.granted.grid, copy.base.as_ref(), version.as_ref());
            *budget -= (bits.len() + gap) as i64;
            copy.urgency = 0;
            records.push(EntityRecord { slot, version, bits });
        }
        records.sort_unstable_by_key(|record| record.slot);
        records
    }

    /// Fills as many packets as it takes, and at least one, which tells the client the time.
    fn pack(&mut self, tick: u64, notices: Vec<(Notice, BitWriter)>, records: Vec<EntityRecord>) {
        let (mut notices, mut records) = (VecDeque::from(notices), VecDeque::from(records));
        let is_whole = self.awaited.as_ref().is_some_and(Vec::is_empty);
        for part in 0.. {
            self.number += 1;
            let room = if self.number <= self.horizon + WINDOW { ROOM } else { 0 };
            let (mut body, mut counts, mut next) = (BitWriter::default(), [0; 2], 0);
            while let Some((notice, bits)) =
                notices.pop_front_if(|it| body.len() + it.1.len() <= room)
            {
                body.append(&bits);
                self.notices_in_flight.push_back((self.number, notice));
                counts[0] += 1;
            }
            while let Some(record) = records.pop_front_if(|it| {
                body.len() + number_size((it.slot - next) as u64) + it.bits.len() <= room
            }) {
                body.number((record.slot - next) as u64);
                body.append(&record.bits);
                self.copies[record.slot].in_flight.push_back((self.number, record.version));
                (next, counts[1]) = (record.slot + 1, counts[1] + 1);
            }
            let mut packet = BitWriter::default();
            let (number, horizon) = (self.number, self.horizon);
            UpdateHeader { number, horizon, tick, is_whole, is_sequel: part > 0 }
                .write(&mut packet);
            counts.into_iter().for_each(|count| packet.number(count));
            packet.append(&body);
            self.throttle.note_sent(number);
            self.charge(packet.len().div_ceil(8));
            self.packets.push_back(packet.into_bytes());
            if room == 0 || (notices.is_empty() && records.is_empty()) {
                return;
            }
        }
    }
}

/// What to send for a slot, if the client's copy will not do.
fn revision(
    granted: &GrantedRates,
    slot: &Slot,
    held: Option<&Version>,
    tick: u64,
) -> Option<Option<Version>> {
    let Some(occupant) = &slot.occupant else { return held.map(|_| None) };
    let (mut exact, is_steered) = (occupant.motion(granted.order), occupant.is_steered);
    let grid = grid_for(is_steered, granted.grid);
    let is_on_course = |held: &Version| match granted.order {
        _ if is_steered => held.tick == tick,
        // An entity that has stopped is sent its final position, so that every client ends on the
        // same picture.
        order if order == 0 || occupant.history.has_stopped() => {
            held.motion == grid.round(&exact) && held.motion.is_resting()
        }
        _ => is_within(granted.threshold, held.estimate(tick).position, exact.position),
    };
    let held = held.filter(|held| held.facts == occupant.facts);
    if held.is_some_and(is_on_course) {
        return None;
    }
    if granted.order == 1 && !exact.is_resting() {
        exact.velocity = occupant.history.velocity(granted.threshold).unwrap_or(exact.velocity);
    }
    let motion = grid.round(&exact);
    let (generation, facts) = (slot.generation, &occupant.facts);
    held.is_none_or(|held| (held.tick, held.motion) != (tick, motion))
        .then(|| Some(Version { tick, generation, is_steered, motion, facts: facts.clone() }))
}
