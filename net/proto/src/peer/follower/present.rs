//! Under rollback: the tick that a player is shown, which runs ahead of the confirmed turns.
//!
//! Every player keeps to the host's schedule, by small changes of pace. So all show a tick at the
//! same moment, and none takes more than its share of the rollbacks. The game loop closes each
//! batch as it reaches a tick, so the input delay is the same at any frame rate.

use super::Follower;
use crate::channel::Link;
use crate::peer::context::Context;
use crate::time::{MS, Micros, SECOND, Time, span};
use crate::wire::HostHeader;

/// The present stays within this many ticks, beyond its reach, of what the game has confirmed.
const CATCH_UP_TICKS: u64 = 32;
/// A player who is ahead of the schedule by no more than this, or half a tick, is level.
const LEVEL: Micros = 4 * MS;
/// One who is ahead by more than this, and four ticks, waits for it in one go.
const FAR_AHEAD: Micros = 250 * MS;
/// No tick waits longer for the schedule, so a wrong reading of the host's clock does not last.
const LONGEST_WAIT: Micros = SECOND;
/// A player who quits closes this many more batches, for the turns until the log says so.
const PARTING_TURNS: u64 = 16;

#[derive(Default)]
pub(super) struct Present {
    /// How many ticks are shown, and when the next is due.
    pub tick: u64,
    pub due: Option<Time>,
    last_run: Option<Time>,
    /// The batches of the turns before this one take no more items.
    closed: u64,
    /// Whether a tick was due and had to wait for the network.
    is_blocked: bool,
    /// A tick, and when the host's schedule has it on this clock.
    schedule: Option<(u64, Time)>,
    /// From a pause until there is a schedule again: the turns before the pause.
    paused_after: Option<u64>,
}

impl Present {
    /// The next schedule then sets the present outright.
    pub fn forget_schedule(&mut self) {
        self.schedule = None;
    }
}

impl Follower {
    /// Whether this peer keeps a present. A spectator plays confirmed turns, as in lockstep.
    pub fn has_present(&self) -> bool {
        self.config().settings.rolls_back() && self.seat.is_some()
    }

    fn delay(&self) -> u64 {
        self.config().settings.fixed_delay().unwrap_or(0).into()
    }

    /// How far the present may be from the sealed turns. A batch goes one way to be known, but
    /// there and back to be sealed.
    fn reach(&self) -> u64 {
        2 * u64::from(self.config().settings.window_ticks) + self.delay()
    }

    /// The most ticks that are ever predicted.
    pub(super) fn most_predicted(&self) -> u64 {
        self.reach() + CATCH_UP_TICKS
    }

    /// The first turn whose batch still takes items.
    pub(super) fn open_batch(&self) -> u64 {
        self.present.closed.max(self.present.tick + self.delay()).max(self.log.turns())
    }

    /// The first tick that must wait for the network.
    fn horizon(&self) -> u64 {
        let (head, roster) = (self.log.turns(), &self.log.head.roster);
        let window = u64::from(self.config().settings.window_ticks);
        if window == 0 || roster.paused || roster.end.is_some() {
            return head;
        }
        let others = roster.seat_ids().filter(|s| roster.plays(*s) && Some(*s) != self.seat);
        let known = others.map(|seat| self.known_turns(seat)).min().unwrap_or(head);
        let limit = self.config().header.tick_limit().unwrap_or(u64::MAX);
        (known + window).min(head + self.reach()).min(limit.max(head))
    }

    fn is_outrunning_game(&self) -> bool {
        self.playback.is_waiting || self.present.tick >= self.pacer.tick() + self.most_predicted()
    }

    /// When the game loop should next come by, for the sake of the present.
    pub(super) fn present_due(&self) -> Option<Time> {
        let present = &self.present;
        present.due.filter(|_| {
            !self.is_outrunning_game() && (!present.is_blocked || present.tick < self.horizon())
        })
    }

    /// Moves the present on by the ticks that are due.
    pub(super) fn run_present(&mut self, context: &mut Context) {
        self.present.tick = self.present.tick.max(self.pacer.tick());
        while let Some(mut due) = self.present_due().filter(|due| *due <= context.now) {
            self.present.closed = self.open_batch().max(self.present.tick + self.delay() + 1);
            self.has_changed = true;
            let room = self.horizon().saturating_sub(self.present.tick);
            if std::mem::replace(&mut self.present.is_blocked, room == 0) {
                self.put_off(context.now, context);
                due = context.now;
            }
            if room > 0 {
                let change = self.change_of_pace(due, room);
                context.stall += change.max(0);
                self.present.due = Some(due + self.tick_period() + change);
                (self.present.tick, self.present.last_run) =
                    (self.present.tick + 1, Some(context.now));
            }
        }
    }

    /// Moves the next tick to another time. Unless a pause is the cause, the wait is a stall.
    fn put_off(&mut self, until: Time, context: &mut Context) {
        let present = &mut self.present;
        if let (Some(due), Some(last_run), None) =
            (present.due.replace(until), present.last_run, present.paused_after)
        {
            context.stall += (until - due.max(last_run)).max(0);
        }
    }

    fn scheduled_time(&self) -> Option<Time> {
        let (tick, time) = self.present.schedule?;
        Some(time + span(tick, self.present.tick, self.tick_period()))
    }

    /// How long before the schedule's its ticks come, up to what counts as level.
    pub(super) fn earliness(&self) -> Micros {
        let most = self.tick_period() / 2;
        let times = self.scheduled_time().zip(self.present.due);
        times.map_or(most, |(scheduled, due)| (scheduled - due).clamp(0, most))
    }

    /// How much longer than usual the tick that was due at `due` should last.
    fn change_of_pace(&self, due: Time, room: u64) -> Micros {
        let period = self.tick_period();
        let behind = self.scheduled_time().map_or(0, |scheduled| due - scheduled);
        // Those who wait for each other are behind together, and lose nothing by it.
        let is_waited_for = self.is_awaited() && !self.config().settings.has_deadlines();
        if behind < -FAR_AHEAD.max(4 * period) {
            (-behind).min(LONGEST_WAIT)
        } else if behind < -LEVEL.max(period / 2) {
            period / 10
        } else if behind <= period / 4 || room == 1 {
            0
        } else if behind <= 3 * period {
            -period / 10
        } else if is_waited_for {
            -period / 4
        } else {
            -period
        }
    }

    /// Takes the host's schedule. After a start or a pause, the present is set by it outright.
    pub(super) fn follow_schedule(
        &mut self,
        down: &HostHeader,
        link: &Link,
        context: &mut Context,
    ) {
        let opening = self.term.as_ref().map_or(u64::MAX, |term| term.opening);
        let is_valid = down.turns > opening.max(self.present.paused_after.unwrap_or(0))
            && !self.log.head.roster.paused
            && link.clock.is_ready();
        let Some(time) = link.clock.to_local(Time::from_micros(down.due)).filter(|_| is_valid)
        else {
            return;
        };
        if self.present.schedule.replace((down.turns - 1, time)).is_none() {
            self.present.tick = self.present.tick.max(self.pacer.tick());
            let scheduled = self.scheduled_time().unwrap_or(time);
            self.put_off(scheduled.clamp(context.now, context.now + LONGEST_WAIT), context);
            (self.present.is_blocked, self.present.paused_after) = (false, None);
        }
    }

    /// Notes that a turn has joined the log.
    pub(super) fn note_sealed(&mut self, now: Time) {
        self.present.due.get_or_insert(now);
        if self.log.head.roster.paused {
            (self.present.schedule, self.present.paused_after) = (None, Some(self.log.turns()));
        }
    }

    /// A new epoch has its own schedule, and may go on from far before the present.
    pub(super) fn restart_present(&mut self, opening: u64) {
        let reach = self.reach();
        let present = &mut self.present;
        present.schedule = None;
        present.paused_after = present.paused_after.map(|turns| turns.min(opening));
        if present.tick > opening + reach {
            (present.tick, present.closed) = (opening, opening);
            self.outbox.bring_forward(opening);
        }
    }

    /// Lets the others go on without this player's game loop, which may have stopped.
    pub(super) fn close_parting_batches(&mut self) {
        let last = self.log.turns() + self.delay() + PARTING_TURNS;
        self.present.closed = self.open_batch().max(last).max(self.outbox.last_turn() + 1);
    }

    /// Releases the items of the batches that have closed, and marks those batches.
    pub(super) fn mark_closed_batches(&mut self, uplink: Option<&mut Link>, now: Time) {
        let closed = self.open_batch();
        let has_items = self.outbox.release_before(closed);
        let (ready, head) = (self.items_ready(), &self.log.head);
        let Some(term) = self.term.as_mut().filter(|term| head.epoch == term.epoch) else { return };
        let turns = term.marks.end()..closed;
        for turn in turns.clone() {
            let last = term.marks.last().copied().unwrap_or(0);
            term.marks.push(self.outbox.mark_of(turn).min(ready).max(last));
        }
        if turns.is_empty() && !has_items {
            return;
        }
        self.mesh.hurry();
        // The host of a mesh holds up nobody who hears all the others.
        let stride = self.config().settings.stride();
        let is_due = turns.start / stride != turns.end / stride || !self.is_direct(now);
        uplink.filter(|_| is_due).into_iter().for_each(Link::hurry);
    }
}
