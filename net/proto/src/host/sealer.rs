//! The turns that are not sealed yet: the players' items, and the host's own entries.

use tercio_core::{EndReason, Entry, SeatId};

use super::facts::Facts;
use crate::channel::Window;
use crate::log::{Handling, Inbox, LogState, Roster, missing};
use crate::time::{Time, from_ms};
use crate::wire::Mac;

/// MACs are kept for this many of the latest turns. A journal is never so far behind.
const KEPT_MACS: u64 = 1_024;
/// Chat beyond this many waiting entries is delivered but not recorded.
const MAX_QUEUED: usize = 256;

pub(super) struct Sealer {
    /// The roster once all that was decided is in the log.
    pub plan: Roster,
    /// Entries that have no turn yet.
    queued: Vec<Entry>,
    /// By turn, the host's entries that can no longer change. A mesh seals without asking the
    /// host, so there they go out some turns ahead.
    pub issued: Window<Vec<Entry>>,
    after_issued: Flow,
    paused_since: Time,
    /// By seat.
    pub inboxes: Vec<Inbox>,
    macs: Window<Mac>,
}

/// How the last issued entries leave the match.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Running,
    Paused,
    Ended,
}

impl Sealer {
    pub fn new(now: Time, head: &LogState) -> Self {
        Self {
            plan: head.roster.clone(),
            queued: Vec::new(),
            issued: Window::starting_at(head.turns()),
            after_issued: if head.roster.end.is_some() { Flow::Ended } else { Flow::Running },
            paused_since: now,
            inboxes: vec![Inbox::default(); head.item_counts.len()],
            macs: Window::starting_at(head.turns()),
        }
    }

    /// Starts an epoch with this entry. What players asked of the earlier one, and no turn of the
    /// log holds, carries over.
    pub fn restart(&mut self, facts: &Facts, handover: Entry) {
        let earlier = std::mem::replace(self, Self::new(facts.now, &facts.log.head));
        self.decide(facts.now, handover);
        let unsealed =
            (facts.log.turns()..earlier.issued.end()).flat_map(|n| earlier.issued.get(n));
        for entry in unsealed.flatten().chain(&earlier.queued) {
            if Handling::of(entry).outlives_epoch {
                self.decide(facts.now, entry.clone());
            }
        }
        if earlier.plan.paused {
            self.paused_since = earlier.paused_since;
        }
    }

    /// Puts an entry in the next turn that can still take it.
    pub fn decide(&mut self, now: Time, entry: Entry) {
        match entry {
            _ if self.plan.end.is_some() => return,
            Entry::Chat(..) if self.queued.len() >= MAX_QUEUED => return,
            Entry::Speed(_) => self.queued.retain(|earlier| !matches!(earlier, Entry::Speed(_))),
            Entry::Pause(_) => self.paused_since = now,
            _ => {}
        }
        self.plan.apply(&entry);
        self.queued.push(entry);
    }

    pub fn is_pause_overdue(&self, facts: &Facts) -> bool {
        self.plan.paused && facts.now - self.paused_since > from_ms(facts.settings().max_pause_ms)
    }

    /// Takes a seat's items from this session, from the next turn on.
    pub fn open_inbox(&mut self, head: &LogState, seat: SeatId, session: Option<u64>) {
        self.inboxes[seat.index()] = Inbox::new(head, seat, session, head.turns());
    }

    /// Whether there is to be another turn.
    pub fn has_turn(&self) -> bool {
        self.issued.len() > 0 || self.may_issue()
    }

    /// During a pause, only a change of players makes a turn.
    fn may_issue(&self) -> bool {
        match self.after_issued {
            Flow::Running => true,
            Flow::Paused => !self.queued.iter().all(|it| Handling::of(it).waits_out_pause),
            Flow::Ended => false,
        }
    }

    /// Fixes the host's entries for the next turn that has none.
    fn issue(&mut self, facts: &Facts) {
        if facts.config.header.turn_limit().is_some_and(|limit| self.issued.end() + 1 >= limit) {
            self.decide(facts.now, Entry::End(EndReason::TimeLimit));
        }
        self.after_issued = match self.plan.end {
            Some(_) => Flow::Ended,
            None if self.plan.paused => Flow::Paused,
            None => Flow::Running,
        };
        self.issued.push(std::mem::take(&mut self.queued));
    }

    /// In a mesh, issues entries as far ahead as its players need them. Returns whether they should
    /// hear of those at once.
    pub fn issue_ahead(&mut self, facts: &Facts) -> bool {
        let (stride, before) = (facts.settings().stride(), self.issued.end());
        let delay = u64::from(self.plan.delay).div_ceil(facts.config.ticks_per_turn());
        // Under rollback entries travel once a stride, and nobody should stall when a few are lost.
        let strides = if facts.settings().rolls_back() { 3 } else { 2 };
        let lead = if facts.settings().is_mesh() { delay + strides * stride } else { 0 };
        while self.issued.len() < lead && self.may_issue() {
            self.issue(facts);
        }
        self.issued.end() > before && (stride == 1 || self.after_issued == Flow::Ended)
    }

    /// The players whose batches the next turn lacks.
    pub fn late_players<'a>(&'a self, facts: &'a Facts) -> impl Iterator<Item = SeatId> {
        let entries = self.issued.values().next().unwrap_or(&self.queued);
        // No entry can follow the end to say that a player is away, so the last turn waits for
        // nobody. A mesh must have every batch, and starts a new epoch if one never comes.
        let waits = self.plan.end.is_none() || facts.settings().is_mesh();
        missing(&facts.log.head, entries, &self.inboxes).filter(move |_| waits)
    }

    /// Takes the host's entries for the next turn.
    pub fn take_entries(&mut self, facts: &Facts) -> Vec<Entry> {
        if self.issued.len() == 0 {
            self.issue(facts);
        }
        self.issued.pop_before(u64::MAX).map(|(_, entries)| entries).unwrap_or_default()
    }

    /// Forgets what the turn that has just joined the log took.
    pub fn note_sealed(&mut self, facts: &Facts) {
        let head = &facts.log.head;
        for (seat, inbox) in (0..).map(SeatId).zip(&mut self.inboxes) {
            inbox.catch_up(head, seat);
        }
        if let Some(mac) = facts.mac_of(&head.chain) {
            self.macs.push(mac);
            self.macs.advance(head.turns().saturating_sub(KEPT_MACS));
        }
    }

    /// The MAC over the first `turns` turns, if it is still kept.
    pub fn mac(&self, turns: u64) -> Option<Mac> {
        self.macs.get(turns.checked_sub(1)?).copied()
    }

    pub fn backlog(&self) -> u64 {
        let items: u64 = self.inboxes.iter().map(Inbox::len).sum();
        self.queued.len() as u64 + self.issued.len() + items
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::facts;
    use super::*;

    const PLAYER: SeatId = SeatId(0);

    #[test]
    fn a_pause_makes_no_turn_for_chat() {
        let facts = facts(2, |_| {});
        let mut sealer = Sealer::new(facts.now, &facts.log.head);
        sealer.decide(facts.now, Entry::Pause(PLAYER));
        assert_eq!(sealer.take_entries(&facts), [Entry::Pause(PLAYER)]);
        sealer.decide(facts.now, Entry::Chat(PLAYER, "back soon".into()));
        assert!(!sealer.has_turn());
        sealer.decide(facts.now, Entry::Resume(None));
        assert!(sealer.has_turn());
    }

    #[test]
    fn the_last_turn_waits_for_no_batch() {
        let facts = facts(2, |settings| settings.late = crate::Late::Wait);
        let mut sealer = Sealer::new(facts.now, &facts.log.head);
        assert_eq!(sealer.late_players(&facts).count(), 2);
        sealer.decide(facts.now, Entry::End(EndReason::Victory));
        assert_eq!(sealer.late_players(&facts).count(), 0);
    }

    #[test]
    fn a_new_epoch_keeps_the_players_requests_and_not_the_host_s_conclusions() {
        let facts = facts(2, |_| {});
        let mut sealer = Sealer::new(facts.now, &facts.log.head);
        for entry in [Entry::Speed(500), Entry::Away(PLAYER), Entry::Speed(2_000)] {
            sealer.decide(facts.now, entry);
        }
        let handover = Entry::Handover { host: None, majority: true };
        sealer.restart(&facts, handover.clone());
        assert_eq!(sealer.take_entries(&facts), [handover, Entry::Speed(2_000)]);
    }
}
