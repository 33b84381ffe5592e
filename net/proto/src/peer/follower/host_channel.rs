//! The datagrams that a peer sends its host: what goes in one, and when it leaves.
//!
//! Under a relay that merges late commands, one datagram a turn carries all that a player has to
//! say. It leaves in the turn's *send slot*, which is timed to arrive just before the seal.

use std::ops::Range;

use super::epoch::CurrentEpoch;
use super::log_copy::LogCopy;
use super::outbox::{BatchSender, ITEM_BUDGET, Outbox};
use super::sim::Sim;
use crate::channel::{KEEP_ALIVE, Link, PacketBuilder, SendCursor, brisk_keep_alive};
use crate::time::{MS, Micros, Time, span};
use crate::wire::{
    ActionQueue, ClientHeader, Datagram, Flags, HostHeader, PacketHeader, Part, Run,
};

const CHECKSUM_BUDGET: usize = 150;
/// A datagram is sent to reach the host this long, plus the link's jitter, before the seal.
pub(super) const SLOT_MARGIN: Micros = 5 * MS;
/// With more jitter than this, a command leaves at once instead of in the send slot.
const STEADY_JITTER: Micros = 20 * MS;
/// Under rollback, checksums are gathered for this long.
const CHECKSUM_INTERVAL: Micros = 100 * MS;

/// What holds for one connection to the host within one epoch.
#[derive(Default)]
pub(super) struct HostChannel {
    pub batches: BatchSender,
    checksums: SendCursor,
    /// Checksums are reported from this turn on, even if an earlier host has verified them.
    checksums_from: u64,
    /// So many turns were sealed, the last of them due at this time on the host's clock.
    schedule: Option<(u64, Time)>,
    last_slot: Option<Time>,
    /// When a datagram last carried checksums.
    last_checksums: Option<Time>,
    /// The flags that the host was last sent.
    flags: Flags,
}

/// What the next datagram is made from.
pub(super) struct Outgoing<'a> {
    pub copy: &'a LogCopy,
    pub epoch: &'a CurrentEpoch,
    pub outbox: &'a Outbox,
    pub sim: &'a Sim,
    pub flags: Flags,
    /// The input delay that this player's links need.
    pub delay_needed: Micros,
    /// Under rollback, how often a datagram leaves while ticks run.
    pub cadence: Option<Micros>,
    /// Under state sync, the least time between two send slots, and what to tell the referee.
    pub send_interval: Micros,
    pub feedback: &'a [u8],
}

impl HostChannel {
    /// A channel to a host that has decided the checksums of `checked` turns.
    pub fn new(checked: u64) -> Self {
        Self { checksums_from: checked, ..Self::default() }
    }

    /// Sends checksums afresh from this turn on, because the state has been replaced.
    pub fn restart_checksums(&mut self, turn: u64) {
        (self.checksums, self.checksums_from) = (SendCursor::default(), turn);
    }

    pub fn take_schedule(&mut self, header: &HostHeader) {
        self.schedule = Some((header.turns, Time::from_micros(header.due)));
    }

    pub fn ack_checksums(&mut self, header: &HostHeader) {
        self.checksums.ack(header.verified.saturating_add(header.unchecked));
        self.checksums_from = self.checksums_from.max(header.verified);
    }

    /// When the host sealed a turn, or will, on the host's clock.
    pub fn sealing_time(&self, turn: u64, copy: &LogCopy) -> Option<Time> {
        let (turns, due) = self.schedule?;
        Some(due + span(turns, turn + 1, copy.turn_period()))
    }

    /// The first turn whose send slot is after `after`, and that slot's time.
    pub fn slot_after(&self, after: Time, copy: &LogCopy, link: &Link) -> Option<(u64, Time)> {
        if copy.settings().waits() || copy.seat.is_none() || !copy.is_running() {
            return None;
        }
        let lead =
            link.clock.round_trip() / 2 + SLOT_MARGIN + link.clock.jitter().min(STEADY_JITTER);
        let (turn, period) = (copy.log.turns(), copy.turn_period());
        let slot = link.clock.to_local(self.sealing_time(turn, copy)?)? + -lead;
        let later = (after - slot).div_euclid(period) + 1;
        Some((turn.saturating_add_signed(later), slot + later * period))
    }

    /// Sends a datagram if one is due. Returns when the next is.
    pub fn flush(
        &mut self,
        now: Time,
        outgoing: &Outgoing<'_>,
        link: &mut Link,
        out: &mut ActionQueue,
    ) -> Time {
        let (copy, period) = (outgoing.copy, outgoing.copy.turn_period());
        let has_changed = |flag| outgoing.flags.has(flag) != self.flags.has(flag);
        let hashed = outgoing.sim.checksums.unverified().end();
        let is_ending = copy.log.has_ended() && self.checksums.is_behind(hashed);
        if has_changed(ClientHeader::LOADED) || has_changed(ClientHeader::QUIT) || is_ending {
            link.hurry();
        }
        let keep_alive = match outgoing.cadence {
            Some(cadence) => brisk_keep_alive(cadence),
            None if copy.is_awaited() => (period * 3 / 2).clamp(50 * MS, KEEP_ALIVE),
            None => KEEP_ALIVE,
        };
        let rest = (outgoing.send_interval - period / 2).max(period / 2).max(10 * MS);
        let next_slot = |channel: &Self, link: &Link| {
            let after = channel.last_slot.map_or(now + -period, |last| last + rest);
            channel.slot_after(after, copy, link).map_or(Time::NEVER, |(_, time)| time)
        };
        let mut slot = next_slot(self, link);
        if slot.min(link.due(keep_alive)) <= now {
            self.send(now, outgoing, link, out);
        }
        if slot <= now {
            self.last_slot = Some(now);
            slot = next_slot(self, link);
        }
        slot.min(link.due(keep_alive))
    }

    fn send(&mut self, now: Time, outgoing: &Outgoing<'_>, link: &mut Link, out: &mut ActionQueue) {
        let &Outgoing { copy, epoch, outbox, sim, flags, cadence, feedback, .. } = outgoing;
        let (hashes, round) = (sim.checksums.unverified(), sim.checksums.round());
        let mut packet = PacketBuilder { is_unhurried: true, cadence, ..PacketBuilder::default() };
        let unverified = hashes.base().min(self.checksums_from);
        if cadence.is_none()
            || link.remote.has(Datagram::GAP)
            || self.last_checksums.is_none_or(|sent| now - sent >= CHECKSUM_INTERVAL)
        {
            let part = |turns: Range<u64>| {
                let values = turns.clone().map(|turn| sim.checksums.get(turn, &copy.log));
                Part::Checksums(round, Run { first: turns.start, values: values.collect() })
            };
            let (into, turns) = ((&mut *link, &mut packet), unverified..hashes.end());
            self.checksums.pack(now, into, turns, CHECKSUM_BUDGET, |_| 9, part);
            self.last_checksums = Some(now);
        }
        packet.is_unhurried = false;
        packet.parts.extend((!feedback.is_empty()).then(|| Part::State(feedback.to_vec())));
        if copy.seat.is_some() {
            let batch_ends = copy.settings().waits().then(|| epoch.batch_ends());
            self.batches.pack(now, (link, &mut packet), outbox, batch_ends);
        }
        let header = ClientHeader {
            flags,
            turns: copy.log.turns(),
            unplayed: copy.log.turns().saturating_sub(sim.playhead.turn),
            host_entries: epoch.host_entries(),
            round,
            unverified,
            need_ms: u16::try_from(outgoing.delay_needed / MS).unwrap_or(u16::MAX),
        };
        self.flags = flags;
        link.send(now, epoch.number, PacketHeader::Client(header), packet, out);
    }
}

/// Whether a new item of this length should leave at once, and not wait for its send slot.
pub(super) fn is_urgent(now: Time, bytes: usize, copy: &LogCopy, link: &Link) -> bool {
    // A thin client keeps to the rate that it asked for.
    let is_erratic =
        !copy.settings().is_thin() && (link.is_lossy(now) || link.clock.jitter() > STEADY_JITTER);
    (is_erratic && !link.remote.has(Datagram::CONGESTED)) || bytes > ITEM_BUDGET
}

#[cfg(test)]
mod tests {
    use tercio_core::{Entry, SeatId};

    use super::super::fixture::{at, copy, seal};
    use super::*;
    use crate::driver::ConnId;
    use crate::wire::Pong;

    #[test]
    fn a_send_slot_is_half_a_round_trip_and_a_margin_before_the_seal() {
        let (mut copy, mut link) = (copy(2, |_| {}), Link::new(at(0), ConnId(1), true));
        let ping = link.clock.ping(at(0)).unwrap();
        link.clock.take_pong(at(40), Pong { ping, held: 0, clock: 20_000 });
        let mut channel = HostChannel::new(0);
        channel.take_schedule(&HostHeader { turns: 1, due: 1_000_000, ..HostHeader::default() });
        assert_eq!(channel.slot_after(at(1_020), &copy, &link), Some((1, at(1_025))));
        assert_eq!(channel.slot_after(at(1_025), &copy, &link), Some((2, at(1_075))));
        seal(&mut copy, vec![Entry::Pause(SeatId(0))]);
        assert_eq!(channel.slot_after(at(1_025), &copy, &link), None);
    }
}
