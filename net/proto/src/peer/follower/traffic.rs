//! The peer's side of the fast path to its host.

use std::ops::Range;

use super::Follower;
use crate::channel::{ECHO_SPAN, Feed, KEEP_ALIVE, Link, Parcel, Window};
use crate::log::decode_turns;
use crate::peer::context::Context;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{Body, Down, Flags, Item, Part, Run, Stand, Turns, Up, check_of, varint_size};

const ITEM_BUDGET: usize = 680;
const MARK_BUDGET: usize = 100;
const CHECK_BUDGET: usize = 150;
/// A beat is sent to reach the host this long, plus the link's jitter, before the seal.
const BEAT_MARGIN: Micros = 5 * MS;
/// With more jitter than this, a command leaves at once instead of with the beat.
const STEADY_JITTER: Micros = 20 * MS;
/// The input delay allows this much for timers and processing.
const DELAY_MARGIN: Micros = 10 * MS;
/// A player keeps its marks for this many sealed turns, for peers of a mesh that are behind.
const KEPT_MARKS: u64 = 64;
const MAX_NOTES: u64 = 1_024;

impl Follower {
    pub fn take_down(
        &mut self,
        body: Body,
        is_newest: bool,
        link: &mut Link,
        context: &mut Context,
    ) {
        let Stand::Down(down) = body.stand else { return };
        if !self.is_attached_to(body.epoch) || down.turns >= 1 << 40 {
            return;
        }
        if is_newest && let Some(attachment) = &mut self.attachment {
            attachment.schedule = Some((down.turns, Time::from_micros(down.due)));
        }
        // The turns come last and are taken first, because the notes follow on from them.
        let parts = body.parts.into_iter().rev();
        let gaps = parts.map(|part| self.take_part(part, context)).filter(|gap| *gap).count();
        if is_newest {
            link.set_gap(gaps > 0);
            self.take_stand(&down);
        }
    }

    fn take_stand(&mut self, down: &Down) {
        self.host_turns = down.turns;
        self.settle(down.turns.saturating_sub(down.unsettled));
        let Some(attachment) = &mut self.attachment else { return };
        attachment.items.ack(down.receipt.items);
        attachment.marks.ack(down.receipt.marks);
        if down.round == self.playback.round {
            attachment.checks.ack(down.verified.saturating_add(down.unjudged));
            attachment.checks_from = attachment.checks_from.max(down.verified);
            self.take_verified(down.verified);
        }
    }

    /// Returns whether the part left a gap.
    pub(super) fn take_part(&mut self, part: Part, context: &mut Context) -> bool {
        match (part, &mut self.term) {
            (Part::Turns(turns), _) => self.take_turns(&turns, context),
            (Part::Notes(run), Some(term)) => {
                term.notes.accept(run, |notes, _| notes.len() < MAX_NOTES)
            }
            _ => false,
        }
    }

    fn take_turns(&mut self, turns: &Turns, context: &mut Context) -> bool {
        let (before, was_paused) = (self.history.turns(), self.history.head.roster.paused);
        if turns.first > before {
            return true;
        }
        let is_first = self.pacer.due().is_none();
        let mut end = turns.first;
        for turn in decode_turns(turns) {
            end += 1;
            if turn.number() == self.history.turns() && !self.history.has_ended() {
                self.append(&turn, context);
            }
        }
        if let Some(tag) = turns.tag.filter(|_| end == self.history.turns()) {
            self.tag = Some((end, tag));
        }
        if self.history.turns() > before {
            if is_first && self.is_awaited() {
                self.allow_for_delay();
            }
            if let Some(sealed) = self.sealing_time(before).filter(|_| !was_paused) {
                self.pacer.add_lateness(context.now - sealed);
            }
        }
        false
    }

    /// Under a relay that merges, one datagram a turn carries all that a player has to say: the
    /// beat. Returns the first turn whose beat is after `after`, and that beat's time.
    fn beat_after(&self, after: Time, link: &Link) -> Option<(u64, Time)> {
        let roster = &self.history.head.roster;
        if self.config().settings.waits()
            || self.seat.is_none()
            || roster.paused
            || roster.end.is_some()
        {
            return None;
        }
        let lead =
            link.clock.round_trip() / 2 + BEAT_MARGIN + link.clock.jitter().min(STEADY_JITTER);
        let (turn, period) = (self.history.turns(), self.turn_period());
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
        let (config, next_turn) = (self.config(), self.history.turns());
        if config.settings.waits() {
            return self.term.as_ref().map_or(next_turn, |term| term.marks.end());
        }
        let Some(link) = link else { return next_turn };
        let beat = self.beat_after(now, link);

        let is_erratic = link.is_lossy(now) || link.clock.jitter() > STEADY_JITTER;
        if beat.is_none() || is_erratic || bytes > ITEM_BUDGET {
            link.hurry();
        }
        let held = config.settings.delay_ticks.map_or(0, |ticks| seen_tick + 1 + u64::from(ticks));
        beat.map_or(next_turn, |(turn, _)| turn).max(held.div_ceil(config.ticks_per_turn()))
    }

    /// In a match that waits, closes the batch of each turn the input delay before that turn is
    /// due. Returns when the next one closes.
    pub(super) fn close_batches(&mut self, mut uplink: Option<&mut Link>, now: Time) -> Time {
        let head = &self.history.head;

        if !self.config().settings.waits() || !self.is_player() || head.roster.end.is_some() {
            return Time::NEVER;
        }
        let (per_turn, period, ready) =
            (self.config().ticks_per_turn(), self.tick_period(), self.items_ready());
        let Some(term) = self.term.as_mut().filter(|term| head.epoch == term.epoch) else {
            return Time::NEVER;
        };
        let last = term.marks.last().copied().unwrap_or(0);
        term.marks.advance(head.turns().saturating_sub(KEPT_MARKS));
        (term.marks.end()..head.turns()).for_each(|_| term.marks.push(last));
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
    fn items_ready(&self) -> u64 {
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
            .with(Up::LOADED, playback.is_loaded() && is_measured)
            .with(Up::CURRENT, self.is_current(now))
            .with(Up::OVER, playback.is_over)
            .with(Up::DEFEATED, is_defeated && playback.is_sound)
            .with(Up::QUIT, self.is_quitting)
            .with(Up::DIRECT, self.is_direct(now) && self.history.turns() >= self.host_turns)
    }

    /// Returns when the next datagram is due.
    pub(super) fn send_up_when_due(&mut self, link: &mut Link, context: &mut Context) -> Time {
        let (now, flags, period) = (context.now, self.flags(link, context.now), self.turn_period());
        let Some(attachment) = &self.attachment else { return Time::NEVER };
        let is_news = |flag| flags.has(flag) != attachment.flags.has(flag);
        let is_ending =
            self.history.has_ended() && attachment.checks.is_behind(self.playback.hashes.end());
        if is_news(Up::LOADED) || is_news(Up::QUIT) || is_ending {
            link.hurry();
        }
        let beat_after = |beat: Time| beat + (period / 2).max(10 * MS);
        let after = attachment.last_beat.map_or(now + -period, beat_after);
        let beat = self.beat_after(after, link).map_or(Time::NEVER, |(_, time)| time);
        let keep_alive = if self.is_awaited() {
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

    fn send_up(&mut self, flags: Flags, link: &mut Link, context: &mut Context) {
        let (now, need) = (context.now, self.delay_needed(link, context.now));
        let (Some(attachment), Some(term)) = (&mut self.attachment, &self.term) else { return };
        let (hashes, round) = (&self.playback.hashes, self.playback.round);
        let mut parcel = Parcel { is_unhurried: true, ..Parcel::default() };
        let unverified = hashes.base().min(attachment.checks_from);
        let check = |turn| {
            hashes.get(turn).map_or_else(|| self.history.check(turn), |own| own.map(check_of))
        };
        let checks = |turns: Range<u64>| {
            Part::Checks(round, Run { first: turns.start, values: turns.map(check).collect() })
        };
        attachment.checks.pack(
            now,
            (link, &mut parcel),
            unverified..hashes.end(),
            CHECK_BUDGET,
            |_| 9,
            checks,
        );
        parcel.is_unhurried = false;
        if self.seat.is_some() {
            let marks = self.charter.settings().waits().then_some(&term.marks);
            let feeds = (&mut attachment.items, &mut attachment.marks);
            pack_batches(now, (link, &mut parcel), feeds, &self.outbox.items, marks);
        }
        let turns = self.history.turns();
        let up = Up {
            flags,
            turns,
            unplayed: turns.saturating_sub(self.playback.turn),
            notes: term.notes.len(),
            round,
            unverified,
            need_ms: u16::try_from(need / MS).unwrap_or(u16::MAX),
        };
        attachment.flags = flags;
        link.send(now, term.epoch, Stand::Up(up), parcel, &mut context.out);
    }

    /// The input delay that this player's links need.
    fn delay_needed(&self, link: &Link, now: Time) -> Micros {
        if !self.config().settings.waits() {
            return 0;
        }
        let echoes = if link.is_lossy(now) { 2 * ECHO_SPAN } else { 0 };
        let by_way_of_host = link.clock.round_trip() + link.clock.jitter() + echoes;
        self.mesh_delay_needed(now).unwrap_or(by_way_of_host) + DELAY_MARGIN
    }
}

/// Packs a player's items and marks for its host, or for another player of a mesh.
pub(super) fn pack_batches(
    now: Time,
    (link, parcel): (&mut Link, &mut Parcel),
    (item_feed, mark_feed): (&mut Feed, &mut Feed),
    items: &Window<Item>,
    marks: Option<&Window<u64>>,
) {
    item_feed.pack_window(now, (link, parcel), items, ITEM_BUDGET, Item::size, Part::Items);
    if let Some(marks) = marks {
        mark_feed.pack_window(
            now,
            (link, parcel),
            marks,
            MARK_BUDGET,
            |mark| varint_size(*mark),
            Part::Marks,
        );
    }
}
