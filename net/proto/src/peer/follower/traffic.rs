//! The peer's side of the fast path to its host.

use std::ops::Range;

use super::Follower;
use super::outbox::Outbox;
use crate::channel::{
    ECHO_SPAN, KEEP_ALIVE, Link, PacketBuilder, SendCursor, Window, brisk_keep_alive,
};
use crate::log::decode_turns;
use crate::peer::context::Context;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{
    Body, ClientHeader, Datagram, Flags, HostHeader, Item, PacketHeader, Part, Run, Turns,
    batch_end_size, checksum_of,
};

const ITEM_BUDGET: usize = 680;
const MARK_BUDGET: usize = 90;
const CHECK_BUDGET: usize = 150;
/// A beat is sent to reach the host this long, plus the link's jitter, before the seal.
const BEAT_MARGIN: Micros = 5 * MS;
/// With more jitter than this, a command leaves at once instead of with the beat.
const STEADY_JITTER: Micros = 20 * MS;
/// The input delay allows this much for timers and processing.
const DELAY_MARGIN: Micros = 10 * MS;
/// A player keeps its marks for this many sealed turns, for peers of a mesh that are behind.
const KEPT_MARKS: u64 = 64;
/// Under rollback, checks are gathered for this long.
const CHECK_INTERVAL: Micros = 100 * MS;
const MAX_NOTES: u64 = 1_024;

impl Follower {
    pub fn take_down(
        &mut self,
        body: Body,
        is_newest: bool,
        link: &mut Link,
        context: &mut Context,
    ) {
        let PacketHeader::Host(down) = body.header else { return };
        if !self.is_attached_to(body.epoch) || down.turns >= 1 << 40 {
            return;
        }
        if is_newest && let Some(attachment) = &mut self.attachment {
            attachment.schedule = Some((down.turns, Time::from_micros(down.due)));
        }
        if link.clock.take_step() {
            self.follow_clock_step();
        }
        if is_newest && self.is_thin() {
            self.follow_clock(link, context.now);
        }
        // The turns come last and are taken first, because the notes follow on from them.
        let (mut has_gap, mut previews, mut doubted) = (false, Vec::new(), 0);
        for part in body.parts.into_iter().rev() {
            match part {
                Part::Preview(preview) => previews.push(preview),
                Part::Unconfirmed(turns) => doubted = turns,
                part => has_gap |= self.take_part(part, context),
            }
        }
        if is_newest {
            link.set_gap(has_gap);
            self.take_stand(&down, doubted);
        }
        if self.has_present() {
            self.take_previews(down.turns, previews, is_newest);
        }
        if is_newest && self.has_present() {
            self.follow_schedule(&down, link, context);
        }
    }

    fn take_stand(&mut self, down: &HostHeader, doubted: u64) {
        self.host_turns = down.turns;
        self.settle(down.turns.saturating_sub(down.unsettled));
        let Some(attachment) = &mut self.attachment else { return };
        attachment.items.ack(down.ack.items);
        attachment.marks.ack(down.ack.batch_ends);
        if down.round == self.playback.round {
            attachment.checks.ack(down.verified.saturating_add(down.unchecked));
            attachment.checks_from = attachment.checks_from.max(down.verified);
            self.take_verified(down.verified, doubted);
        }
    }

    /// Returns whether the part left a gap.
    pub(super) fn take_part(&mut self, part: Part, context: &mut Context) -> bool {
        match (part, &mut self.term) {
            (Part::Turns(turns), _) => self.take_turns(turns, context),
            (Part::State(packet), _) => {
                self.take_packet(packet, context.now);
                false
            }
            (Part::HostEntries(run), Some(term)) => {
                term.notes.accept(run, |notes, _| notes.len() < MAX_NOTES)
            }
            _ => false,
        }
    }

    fn take_turns(&mut self, mut turns: Turns, context: &mut Context) -> bool {
        let (before, was_paused) = (self.log.turns(), self.log.head.roster.paused);
        if turns.first > before {
            return true;
        }
        let is_first = self.pacer.due().is_none();
        self.log.skip_known(&mut turns);
        let mut end = turns.first;
        for turn in decode_turns(&turns) {
            end += 1;
            if turn.number() == self.log.turns() && !self.log.has_ended() {
                self.append(&turn, context);
            }
        }
        if let Some(mac) = turns.mac.filter(|_| end == self.log.turns()) {
            self.mac = Some((end, mac));
        }
        if self.log.turns() > before && !self.has_present() {
            if is_first && self.is_awaited() {
                self.allow_for_delay();
            }
            // Under rollback, the turn that opens an epoch is sealed well ahead of the schedule.
            let is_early = self.config().settings.rolls_back()
                && self.term.as_ref().is_none_or(|term| before <= term.opening);
            if let Some(sealed) = self.sealing_time(before).filter(|_| !was_paused && !is_early) {
                self.pacer.add_lateness(context.now - sealed, self.reserve());
            }
        }
        false
    }

    /// Under a relay that merges, one datagram a turn carries all that a player has to say: the
    /// beat. Returns the first turn whose beat is after `after`, and that beat's time.
    fn beat_after(&self, after: Time, link: &Link) -> Option<(u64, Time)> {
        let roster = &self.log.head.roster;
        if self.config().settings.waits()
            || self.seat.is_none()
            || roster.paused
            || roster.end.is_some()
        {
            return None;
        }
        let lead =
            link.clock.round_trip() / 2 + BEAT_MARGIN + link.clock.jitter().min(STEADY_JITTER);
        let (turn, period) = (self.log.turns(), self.turn_period());
        let beat = link.clock.to_local(self.sealing_time(turn)?)? + -lead;
        let later = (after - beat).div_euclid(period) + 1;
        Some((turn.saturating_add_signed(later), beat + later * period))
    }

    /// Decides when a new item leaves. Returns the turn that it should make.
    pub(super) fn plan_sending(
        &self,
        seen_tick: u64,
        bytes: usize,
        link: Option<&mut Link>,
        now: Time,
    ) -> u64 {
        let (config, next_turn) = (self.config(), self.log.turns());
        if self.has_present() {
            return self.open_batch();
        } else if config.settings.waits() {
            return self.term.as_ref().map_or(next_turn, |term| term.marks.end());
        }
        let Some(link) = link else { return next_turn };
        let beat = self.beat_after(now, link);

        // A thin client keeps to the rate that it asked for.
        let is_erratic =
            !self.is_thin() && (link.is_lossy(now) || link.clock.jitter() > STEADY_JITTER);
        let is_relay_busy = link.remote.has(Datagram::CONGESTED);
        if beat.is_none() || (is_erratic && !is_relay_busy) || bytes > ITEM_BUDGET {
            link.hurry();
        }
        let held = config.settings.delay_ticks.map_or(0, |ticks| seen_tick + 1 + u64::from(ticks));
        beat.map_or(next_turn, |(turn, _)| turn).max(held.div_ceil(config.ticks_per_turn()))
    }

    /// In a match that waits, closes the batch of each turn the input delay before that turn is
    /// due. Returns when the next one closes.
    pub(super) fn close_batches(&mut self, mut uplink: Option<&mut Link>, now: Time) -> Time {
        let head = &self.log.head;
        if !self.config().settings.waits() || !self.is_player() || head.roster.end.is_some() {
            return Time::NEVER;
        }
        let Some(term) = self.term.as_mut().filter(|term| head.epoch == term.epoch) else {
            return Time::NEVER;
        };
        let last = term.marks.last().copied().unwrap_or(0);
        term.marks.advance(head.turns().saturating_sub(KEPT_MARKS));
        (term.marks.end()..head.turns()).for_each(|_| term.marks.push(last));
        if self.has_present() {
            self.mark_closed_batches(uplink, now);
            return Time::NEVER;
        }
        let (per_turn, period, ready) =
            (self.config().ticks_per_turn(), self.tick_period(), self.items_ready());
        let Some(term) = &mut self.term else { return Time::NEVER };
        loop {
            let (first_tick, delay) = (term.marks.end() * per_turn, u64::from(head.roster.delay));
            let due = self.pacer.time_of(first_tick, delay, period);
            match due.filter(|_| first_tick <= head.turns() * per_turn + delay) {
                Some(due) if due <= now => term.marks.push(ready.max(last)),
                later => return later.unwrap_or(Time::NEVER),
            }
            uplink.iter_mut().for_each(|link| link.force());
            self.mesh.force();
        }
    }

    /// The items that a batch may name without making everyone wait for a long upload.
    pub(super) fn items_ready(&self) -> u64 {
        let items = &self.outbox.items;
        let acked = self.attachment.as_ref().map_or(0, |attachment| attachment.items.acked());
        let mut bytes = 0;
        let is_too_much = |number: &u64| {
            bytes += items.get(*number).map_or(0, Item::size);
            bytes > 4 * ITEM_BUDGET
        };
        (acked.clamp(items.base(), items.end())..items.end())
            .find(is_too_much)
            .unwrap_or(items.end())
    }

    fn flags(&self, link: &Link, now: Time) -> Flags {
        let playback = &self.playback;
        // Measured links let the first input delay be right.
        let is_measured = self.has_started
            || now - self.created > 2 * SECOND
            || (link.clock.is_ready() && self.is_mesh_measured());
        let is_defeated =
            playback.defeated_after.is_some_and(|turns| turns <= playback.hashes.base());
        Flags::default()
            .with(ClientHeader::LOADED, playback.is_loaded() && is_measured)
            .with(ClientHeader::CURRENT, self.is_current(now))
            .with(ClientHeader::OVER, playback.is_over && playback.is_sound)
            .with(ClientHeader::DEFEATED, is_defeated && playback.is_sound)
            .with(ClientHeader::SEEMS_DEFEATED, playback.defeated_after.is_some())
            .with(ClientHeader::QUIT, self.is_quitting)
            .with(ClientHeader::DIRECT, self.is_direct(now) && self.log.turns() >= self.host_turns)
    }

    /// Returns when the next datagram is due.
    pub(super) fn send_up_when_due(&mut self, link: &mut Link, context: &mut Context) -> Time {
        let (now, flags, period) = (context.now, self.flags(link, context.now), self.turn_period());
        let Some(attachment) = &self.attachment else { return Time::NEVER };
        let is_news = |flag| flags.has(flag) != attachment.flags.has(flag);
        let is_ending =
            self.log.has_ended() && attachment.checks.is_behind(self.playback.hashes.end());
        if is_news(ClientHeader::LOADED) || is_news(ClientHeader::QUIT) || is_ending {
            link.hurry();
        }
        let rest = (self.thin.send_interval - period / 2).max(period / 2).max(10 * MS);
        let beat_after = |beat: Time| beat + rest;
        let after = attachment.last_beat.map_or(now + -period, beat_after);
        let beat = self.beat_after(after, link).map_or(Time::NEVER, |(_, time)| time);
        let keep_alive = if let Some(cadence) = self.uplink_cadence(now) {
            brisk_keep_alive(cadence)
        } else if self.is_awaited() {
            (period * 3 / 2).clamp(50 * MS, KEEP_ALIVE)
        } else {
            KEEP_ALIVE
        };
        if beat.min(link.due(keep_alive)) > now {
            return beat.min(link.due(keep_alive));
        }
        self.send_up(flags, link, context);
        if beat > now {
            return beat.min(link.due(keep_alive));
        }
        self.attachment.iter_mut().for_each(|attachment| attachment.last_beat = Some(now));
        self.beat_after(beat_after(now), link)
            .map_or(Time::NEVER, |(_, time)| time)
            .min(link.due(keep_alive))
    }

    /// How often this player closes a batch, while ticks run under rollback.
    pub(super) fn cadence(&self) -> Option<Micros> {
        let roster = &self.log.head.roster;
        (self.has_present() && self.is_player() && !roster.paused && roster.end.is_none())
            .then(|| self.tick_period())
    }

    fn uplink_cadence(&self, now: Time) -> Option<Micros> {
        let stride = if self.is_direct(now) { self.config().settings.stride() } else { 1 };
        self.cadence().map(|tick| tick * stride as Micros)
    }

    fn send_up(&mut self, flags: Flags, link: &mut Link, context: &mut Context) {
        let (now, need) = (context.now, self.delay_needed(link, context.now));
        let cadence = self.uplink_cadence(now);
        let feedback = self.feedback();
        let (Some(attachment), Some(term)) = (&mut self.attachment, &self.term) else { return };
        let (hashes, round) = (&self.playback.hashes, self.playback.round);
        let mut packet = PacketBuilder { is_unhurried: true, cadence, ..PacketBuilder::default() };
        let unverified = hashes.base().min(attachment.checks_from);
        let check = |turn| {
            hashes.get(turn).map_or_else(|| self.log.checksum(turn), |own| own.map(checksum_of))
        };
        let checks = |turns: Range<u64>| {
            Part::Checksums(round, Run { first: turns.start, values: turns.map(check).collect() })
        };
        if cadence.is_none()
            || link.remote.has(Datagram::GAP)
            || attachment.last_checks.is_none_or(|sent| now - sent >= CHECK_INTERVAL)
        {
            let (into, turns) = ((&mut *link, &mut packet), unverified..hashes.end());
            attachment.checks.pack(now, into, turns, CHECK_BUDGET, |_| 9, checks);
            attachment.last_checks = Some(now);
        }
        packet.is_unhurried = false;
        packet.parts.extend(feedback);
        if self.seat.is_some() {
            let marks = self.charter.settings().waits().then_some(&term.marks);
            let feeds = (&mut attachment.items, &mut attachment.marks);
            pack_batches(now, (link, &mut packet), feeds, &self.outbox, marks);
        }
        let turns = self.log.turns();
        let up = ClientHeader {
            flags,
            turns,
            unplayed: turns.saturating_sub(self.playback.turn),
            host_entries: term.notes.len(),
            round,
            unverified,
            need_ms: u16::try_from(need / MS).unwrap_or(u16::MAX),
        };
        attachment.flags = flags;
        link.send(now, term.epoch, PacketHeader::Client(up), packet, &mut context.out);
    }

    /// The input delay that this player's links need.
    fn delay_needed(&self, link: &Link, now: Time) -> Micros {
        if !self.config().settings.waits() {
            return 0;
        } else if self.has_present() {
            let early = self.earliness() + BEAT_MARGIN;
            return link.clock.round_trip() / 2 + link.clock.jitter() + early;
        }
        let echoes = if link.is_lossy(now) { 2 * ECHO_SPAN } else { 0 };
        let by_way_of_host = link.clock.round_trip() + link.clock.jitter() + echoes;
        self.mesh_delay_needed(now).unwrap_or(by_way_of_host) + DELAY_MARGIN
    }
}

/// Packs a player's items and marks for its host, or for another player of a mesh.
pub(super) fn pack_batches(
    now: Time,
    (link, packet): (&mut Link, &mut PacketBuilder),
    (item_feed, mark_feed): (&mut SendCursor, &mut SendCursor),
    outbox: &Outbox,
    marks: Option<&Window<u64>>,
) {
    let items = &outbox.items;
    let size = |number| items.get(number).map_or(0, Item::size);
    let released = items.base()..outbox.released.max(items.base());
    let part = |run| Part::Items(items.run(run, Item::clone));
    item_feed.pack(now, (link, packet), released, ITEM_BUDGET, size, part);
    if let Some(marks) = marks {
        let mark = |turn| marks.get(turn).copied().unwrap_or(0);
        let size = |turn: u64| batch_end_size(turn, mark(turn), mark(turn.saturating_sub(1)));
        let part = |run| Part::BatchEnds(marks.run(run, u64::clone));
        mark_feed.pack(now, (link, packet), marks.range(), MARK_BUDGET, size, part);
    }
}
