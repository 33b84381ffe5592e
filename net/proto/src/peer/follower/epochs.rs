//! Moving from one epoch to the next, and discarding a fork on the way.

use tercio_core::{Entry, Turn};

use super::Follower;
use crate::channel::{Link, SendCursor, Window};
use crate::log::Inbox;
use crate::peer::Failure;
use crate::peer::context::Context;
use crate::time::Time;
use crate::wire::{EpochStarted, Flags, LogStatus, Message};

/// What holds for one epoch, over any number of connections.
pub(super) struct Term {
    pub epoch: u64,
    pub opening: u64,
    /// This player's marks. Others may have sealed a turn with one, so none ever changes.
    pub marks: Window<u64>,
    /// In a mesh: the host's notes from the head on, and by seat what has arrived. There are no
    /// inboxes until the epoch's first turn has said whose commands count.
    pub notes: Window<Vec<Entry>>,
    pub inboxes: Vec<Inbox>,
    /// Under rollback and a relay: by seat, the unsealed batches that the relay has passed on.
    pub previews: Vec<Inbox>,
}

impl Term {
    pub fn backlog(&self) -> u64 {
        self.marks.len() + self.notes.len() + self.inboxes.iter().map(Inbox::len).sum::<u64>()
    }
}

/// What holds for one connection to the host within one epoch.
#[derive(Default)]
pub(super) struct Attachment {
    pub items: SendCursor,
    pub marks: SendCursor,
    pub checks: SendCursor,
    /// Checks are reported from this turn on, even if an earlier host has verified them.
    pub checks_from: u64,
    /// So many turns were sealed, the last of them due at this time on the host's clock.
    pub schedule: Option<(u64, Time)>,
    pub last_beat: Option<Time>,
    /// Under rollback, when checks last rode along.
    pub last_checks: Option<Time>,
    /// The flags that the host was last sent.
    pub flags: Flags,
}

impl Follower {
    pub fn is_attached(&self) -> bool {
        self.attachment.is_some()
    }

    pub(super) fn is_attached_to(&self, epoch: u64) -> bool {
        self.is_attached() && self.term.as_ref().is_some_and(|term| term.epoch == epoch)
    }

    /// Forgets what belongs to the connection. The host orders again whatever is still needed.
    pub fn detach(&mut self) {
        self.attachment = None;
        self.transfers = Default::default();
        self.repairs.forget_orders();
    }

    pub(super) fn answer_gathering(&mut self, epoch: u64, context: &mut Context) {
        self.detach();
        self.term.take_if(|term| term.epoch != epoch);
        self.promised = self.promised.max(epoch);
        context.tell(&Message::LogStatus(LogStatus {
            epoch,
            chain: self.log.head.chain,
            log_epoch: self.log.head.epoch.max(self.vouched),
            settled: self.log.settled.turns(),
            mac: self.mac,
            votes: self.votes,
            heir: self.heir,
            stateless: self.playback.is_waiting,
        }));
    }

    pub(super) fn enter_epoch(
        &mut self,
        open: &EpochStarted,
        link: &mut Link,
        context: &mut Context,
    ) {
        if open.opening.max(open.turns) >= 1 << 40 {
            return context.break_off("it named an impossible turn");
        }
        let common = if self.is_thin() {
            self.open_stream(open.redacted.as_deref(), context);
            Some(self.log.turns())
        } else {
            self.log.common_turns(&open.epochs)
        };
        let Some(common) = common else {
            return context.fail(Failure::Forked);
        };
        if common < self.log.turns() {
            self.log.truncate(common);
            (self.mac, self.vouched, self.term) = (None, 0, None);
            self.discard_ticks_from(common, context);
        }
        self.promised = self.promised.max(open.epoch);
        self.votes |= open.votes;
        self.news.set_delay(open.delay_ms, context);
        if self.term.as_ref().is_none_or(|term| term.epoch != open.epoch) {
            self.mesh.restart_feeds();
            self.term = Some(Term {
                epoch: open.epoch,
                opening: open.opening,
                marks: Window::starting_at(open.opening + 1),
                notes: Window::starting_at(self.log.turns()),
                inboxes: Vec::new(),
                previews: Vec::new(),
            });
            self.restart_present(open.opening);
        }
        self.attachment = Some(Attachment { checks_from: open.checked, ..Attachment::default() });
        self.host_turns = open.turns;
        self.pacer.forget_lateness();
        self.join_play(open);
        self.note_new_head();
        self.ask_for_backfill(context);
        self.tell_last_word(context);
        link.hurry();
    }

    /// Adds the next turn to the log.
    pub(super) fn append(&mut self, turn: &Turn, context: &mut Context) {
        if self.has_present() {
            self.log.push(turn);
            self.note_sealed(context.now);
        } else {
            self.note_arrival(context);
            self.log.push(turn);
        }
        self.note_new_head();
    }

    pub(super) fn note_new_head(&mut self) {
        let (Some(term), head) = (&mut self.term, &self.log.head) else { return };
        if head.roster.end.is_some() {
            self.vouched = term.epoch;
        }
        term.notes.advance(head.turns());
        if self.charter.settings().is_mesh() && term.inboxes.is_empty() && head.epoch == term.epoch
        {
            let seats = head.roster.seats();
            term.inboxes = seats
                .map(|(seat, place)| Inbox::new(head, seat, place.session, head.turns()))
                .collect();
        }
        head.roster
            .seat_ids()
            .zip(&mut term.inboxes)
            .for_each(|(seat, inbox)| inbox.catch_up(head, seat));
    }
}
