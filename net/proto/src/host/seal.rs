//! When a turn is sealed.

use tercio_core::{Chain, EndReason, Entry, SeatId};

use super::{Host, Stage};
use crate::channel::Window;
use crate::ledger::{Ledger, Roster};
use crate::log::{Inbox, assemble, missing};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{Tag, tag_of};

/// Tags are kept for this many of the latest turns. A journal is never so far behind.
const TAGS: u64 = 1_024;
/// Chat beyond this many waiting entries is delivered but not recorded.
const MAX_QUEUED: usize = 256;
/// A host that has fallen further behind its clock than this does not hurry to make it up.
const MAX_ARREARS: Micros = 500 * MS;

/// The turns that are not sealed yet.
///
/// What the host itself puts in a turn are that turn's notes. A mesh seals without asking the
/// host, so there the notes go out some turns ahead, and cannot change after that.
pub(super) struct Sealer {
    /// The roster once all that was decided is in the log.
    pub plan: Roster,
    queued: Vec<Entry>,
    pub notes: Window<Vec<Entry>>,
    /// Whether the last notes that went out leave the match paused, or end it.
    is_halted: bool,
    is_done: bool,
    pub paused_since: Time,
    /// By seat.
    pub inboxes: Vec<Inbox>,
    /// When the last turn was due. Under rollback that is when the players show it.
    pub due: Time,
    /// Keeps players whose batches come early from running the match faster than its speed.
    earliest: Time,
    tags: Window<Tag>,
    /// When a link last needed all of the input delay.
    pub delay_needed: Time,
}

impl Sealer {
    pub fn new(now: Time, head: &Ledger) -> Self {
        Self {
            plan: head.roster.clone(),
            queued: Vec::new(),
            notes: Window::starting_at(head.turns()),
            is_halted: false,
            is_done: head.roster.end.is_some(),
            paused_since: now,
            inboxes: vec![Inbox::default(); head.streams.len()],
            due: now,
            earliest: now + -2 * SECOND,
            tags: Window::starting_at(head.turns()),
            delay_needed: now,
        }
    }

    /// Puts an entry in the next turn that can still take it.
    pub fn decide(&mut self, entry: Entry) {
        let is_surplus = matches!(entry, Entry::Chat(..)) && self.queued.len() >= MAX_QUEUED;
        if !self.is_done && self.plan.end.is_none() && !is_surplus {
            self.plan.apply(&entry);
            self.queued.push(entry);
        }
    }

    /// Takes over what players asked of an earlier epoch, and no turn of the log holds.
    pub fn inherit_requests(&mut self, earlier: Self) {
        let unsealed = (self.notes.end()..earlier.notes.end()).filter_map(|n| earlier.notes.get(n));
        for entry in unsealed.flatten().chain(&earlier.queued) {
            if matches!(
                entry,
                Entry::Pause(_) | Entry::Resume(_) | Entry::Speed(_) | Entry::Chat(..)
            ) {
                self.decide(entry.clone());
            }
        }
        if earlier.plan.paused {
            self.paused_since = earlier.paused_since;
        }
    }

    /// Changes the speed, in place of a change that still waits for its turn.
    pub fn replace_speed(&mut self, speed: u32) {
        self.queued.retain(|entry| !matches!(entry, Entry::Speed(_)));
        self.decide(Entry::Speed(speed));
    }

    /// Whether there is to be another turn. During a pause, only a change of players makes one.
    fn has_more(&self) -> bool {
        let can_wait =
            |entry: &Entry| matches!(entry, Entry::Chat(..) | Entry::Delay(_) | Entry::Speed(_));
        !(self.is_done || (self.is_halted && self.queued.iter().all(can_wait)))
    }

    /// Closes the notes of the next turn that has none.
    fn issue(&mut self, turn_limit: Option<u64>) {
        if turn_limit.is_some_and(|limit| self.notes.end() + 1 >= limit) {
            self.decide(Entry::End(EndReason::TimeLimit));
        }
        (self.is_halted, self.is_done) = (self.plan.paused, self.plan.end.is_some());
        self.notes.push(std::mem::take(&mut self.queued));
    }

    /// The notes that the next turn would have.
    pub fn next_notes(&self) -> &[Entry] {
        self.notes.values().next().unwrap_or(&self.queued)
    }

    pub fn tag(&self, turns: u64) -> Option<Tag> {
        self.tags.get(turns.checked_sub(1)?).copied()
    }

    pub fn backlog(&self) -> u64 {
        self.queued.len() as u64
            + self.notes.len()
            + self.inboxes.iter().map(Inbox::len).sum::<u64>()
    }
}

impl Host {
    pub(super) fn tag_for(&self, chain: &Chain) -> Option<Tag> {
        Some(tag_of(self.options.mac_key.as_ref()?, self.options.id, chain))
    }

    pub(super) fn seal_opening(&mut self) {
        self.sealer.issue(self.config.header.turn_limit());
        self.seal();
        let head = &self.history.head;
        for (seat, place) in head.roster.seats() {
            self.sealer.inboxes[seat.index()] = Inbox::new(head, seat, place.session, head.turns());
        }
        self.sealer.due = self.now + self.lead_in();
        self.guests.values_mut().for_each(|guest| guest.link.force());
        self.issue_notes_ahead();
    }

    /// When the clock next allows a turn, unless something else holds it up.
    pub(super) fn next_seal(&self) -> Option<Time> {
        let sealer = &self.sealer;
        if !matches!(self.stage, Stage::Playing) || !(sealer.has_more() || sealer.notes.len() > 0) {
            return None;
        }
        if self.refereeing.is_behind {
            return None;
        }
        let roster = &self.history.head.roster;
        let is_paced_by_players = self.config.settings.waits() && roster.bot_keeper().is_some();
        Some(if is_paced_by_players { sealer.earliest } else { sealer.due + self.period() })
    }

    /// Seals every turn that is due and complete. Returns whether there was one.
    pub(super) fn seal_due_turns(&mut self) -> bool {
        let (before, was_paused) = (self.history.turns(), self.history.head.roster.paused);
        self.issue_notes_ahead();
        while self.next_seal().is_some_and(|due| due <= self.now) && self.has_all_batches() {
            if !self.config.settings.is_mesh() {
                self.sealer.issue(self.config.header.turn_limit());
            }
            self.seal();
            self.issue_notes_ahead();
        }
        let (turns, roster) = (self.history.turns(), &self.history.head.roster);
        if turns == before {
            return false;
        }
        let is_routine = self.config.settings.rolls_back()
            && !(was_paused || roster.paused || roster.end.is_some());
        // Thin clients hear of turns with their updates.
        if !is_routine && !self.is_thin() {
            self.guests
                .values_mut()
                .filter(|guest| guest.is_open)
                .for_each(|guest| guest.link.force());
        }
        let stride = self.config.settings.stride();
        if !is_routine || turns / stride > before / stride {
            self.do_chores();
        } else if self.seat.is_none() {
            self.settle();
        }
        true
    }

    fn issue_notes_ahead(&mut self) {
        if !self.config.settings.is_mesh() || !matches!(self.stage, Stage::Playing) {
            return;
        }
        let stride = self.config.settings.stride();
        let delay = u64::from(self.sealer.plan.delay).div_ceil(self.config.ticks_per_turn());
        let lead = delay + 2 * stride;
        while self.sealer.notes.len() < lead && self.sealer.has_more() {
            self.sealer.issue(self.config.header.turn_limit());
            self.guests
                .values_mut()
                .filter(|guest| guest.seat.is_some() && (stride == 1 || self.sealer.is_done))
                .for_each(|g| g.link.hurry());
        }
    }

    /// Whether the next turn has what it waits for. Notes who holds it up.
    fn has_all_batches(&mut self) -> bool {
        if !self.config.settings.waits() {
            return true;
        }
        if self.config.settings.has_deadlines() {
            return self.deadline().is_none_or(|deadline| deadline <= self.now);
        }
        let (head, sealer) = (&self.history.head, &self.sealer);
        let mut late = missing(head, sealer.next_notes(), &sealer.inboxes).peekable();
        let has_all = late.peek().is_none();
        for (seat, player) in (0..).map(SeatId).zip(&mut self.players) {
            let since = player.blocking_since.unwrap_or(self.now);
            player.blocking_since = late.next_if_eq(&seat).map(|_| since);
        }
        has_all
    }

    /// When the turn that is sealed now counts as due.
    fn next_due(&self) -> Time {
        let (settings, on_time) = (&self.config.settings, self.sealer.due + self.period());
        let arrears = self.now - on_time;
        if self.history.head.roster.paused {
            self.now + self.lead_in()
        } else if !settings.rolls_back() {
            if arrears.abs() > MAX_ARREARS { self.now } else { on_time }
        } else if arrears <= self.window() + MAX_ARREARS {
            on_time
        } else if settings.has_deadlines() {
            self.now
        } else {
            // The players who waited stand at the far end of their windows.
            self.now + -self.window()
        }
    }

    fn seal(&mut self) {
        let (period, due) = (self.period(), self.next_due());
        let Some((_, notes)) = self.sealer.notes.pop_before(u64::MAX) else { return };
        let turn = if self.is_thin() {
            self.assemble_refereed(notes)
        } else {
            assemble(&self.config, &self.history.head, self.epoch, notes, &self.sealer.inboxes)
        };
        self.history.push(&turn);
        let (head, sealer) = (&self.history.head, &mut self.sealer);
        for (seat, inbox) in (0..).map(SeatId).zip(&mut sealer.inboxes) {
            inbox.catch_up(head, seat);
        }
        sealer.due = due;
        let head_start =
            2 * SECOND + self.config.tick_period(head.roster.speed) * i64::from(head.roster.delay);
        sealer.earliest = (sealer.earliest + period * 3 / 4).max(self.now + -head_start);
        if let Some(tag) = self.tag_for(&head.chain) {
            self.sealer.tags.push(tag);
            self.sealer.tags.advance(head.turns().saturating_sub(TAGS));
        }
        if head.roster.end.is_some() {
            self.stage_since = self.now;
        }
    }
}
