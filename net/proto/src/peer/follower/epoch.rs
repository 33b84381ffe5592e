//! The batches of the turns that are not sealed yet. They hold for one epoch, over any number of
//! connections.

use tercio_core::{Entry, SeatId, Turn};

use super::log_copy::LogCopy;
use super::outbox::Outbox;
use crate::channel::Window;
use crate::log::{Inbox, LogState, assemble, missing};
use crate::wire::{Part, Preview, Run};

/// A player keeps its batch ends for this many sealed turns, for peers of a mesh that are behind.
const KEPT_BATCH_ENDS: u64 = 64;
const MAX_HOST_ENTRIES: u64 = 1_024;

pub(super) struct CurrentEpoch {
    pub number: u64,
    /// Its first turn.
    pub opening: u64,
    /// This player's. Others may have sealed a turn with one, so none ever changes.
    batch_ends: Window<u64>,
    /// In a mesh, the host's entries for the turns from the head on.
    host_entries: Window<Vec<Entry>>,
    /// In a mesh, by seat, what has arrived. There are none until the epoch's first turn has said
    /// whose commands count.
    inboxes: Vec<Inbox>,
    /// Under rollback and a relay, by seat, the unsealed batches that the relay has passed on.
    previews: Vec<Inbox>,
}

impl CurrentEpoch {
    /// `turns` is the length of this peer's log.
    pub fn new(number: u64, opening: u64, turns: u64) -> Self {
        Self {
            number,
            opening,
            batch_ends: Window::starting_at(opening + 1),
            host_entries: Window::starting_at(turns),
            inboxes: Vec::new(),
            previews: Vec::new(),
        }
    }

    pub fn backlog(&self) -> u64 {
        let inboxes: u64 = self.inboxes.iter().map(Inbox::len).sum();
        self.batch_ends.len() + self.host_entries.len() + inboxes
    }

    pub fn batch_ends(&self) -> &Window<u64> {
        &self.batch_ends
    }

    /// For how many turns beyond the head it has the host's entries.
    pub fn host_entries(&self) -> u64 {
        self.host_entries.len()
    }

    /// By seat, the inboxes of a mesh, once it has them.
    pub fn inboxes(&self) -> &[Inbox] {
        &self.inboxes
    }

    pub fn inbox_mut(&mut self, seat: SeatId) -> Option<&mut Inbox> {
        self.inboxes.get_mut(seat.index())
    }

    /// Another player's unsealed batches, whether they came directly or by way of a relay.
    pub fn batches_of(&self, seat: SeatId) -> Option<&Inbox> {
        self.inboxes.get(seat.index()).or(self.previews.get(seat.index()))
    }

    /// Forgets what the log has taken.
    pub fn catch_up(&mut self, copy: &LogCopy) {
        let head = &copy.log.head;
        self.host_entries.advance(head.turns());
        if copy.settings().is_mesh() && self.inboxes.is_empty() && head.epoch == self.number {
            let seats = head.roster.seats();
            self.inboxes =
                seats.map(|(seat, it)| Inbox::new(head, seat, it.session, head.turns())).collect();
        }
        for (seat, inbox) in head.roster.seat_ids().zip(&mut self.inboxes) {
            inbox.catch_up(head, seat);
        }
    }

    /// Closes this player's batches for the turns that were sealed without it.
    pub fn skip_sealed_batches(&mut self, turns: u64) {
        let last = self.batch_ends.last().copied().unwrap_or(0);
        self.batch_ends.advance(turns.saturating_sub(KEPT_BATCH_ENDS));
        (self.batch_ends.end()..turns).for_each(|_| self.batch_ends.push(last));
    }

    /// Closes this player's next batch, after so many items.
    pub fn close_batch(&mut self, items: u64) {
        self.batch_ends.push(items.max(self.batch_ends.last().copied().unwrap_or(0)));
    }

    /// Returns whether the run left a gap.
    pub fn take_host_entries(&mut self, run: Run<Vec<Entry>>) -> bool {
        self.host_entries.accept(run, |held, _| held.len() < MAX_HOST_ENTRIES)
    }

    /// Takes a relay's preview of the batches that follow the head. After a delay, the newest
    /// datagram follows a gap and cannot be used, so an older one counts if it says more.
    pub fn take_preview(&mut self, head: &LogState, preview: Preview, is_newest: bool) {
        self.previews.resize_with(head.item_counts.len(), Inbox::default);
        if let Some(inbox) = self.previews.get_mut(preview.seat.index())
            && (is_newest || head.turns() + preview.counts.len() as u64 > inbox.closed())
        {
            inbox.replace(head, preview);
        }
    }

    /// In a mesh, puts this player's batches in its own inbox, as if they had arrived.
    pub fn post_own_batches(&mut self, copy: &LogCopy, outbox: &Outbox) {
        let seat = copy.seat_in(&copy.log.head);
        let Some(inbox) = seat.and_then(|seat| self.inboxes.get_mut(seat.index())) else { return };
        let (have, items, ends) = (inbox.ack(), outbox.items(), &self.batch_ends);
        if have.items < outbox.released() {
            let new = have.items.max(items.base())..outbox.released();
            inbox.accept(Part::Items(items.run(new, Clone::clone)), copy.settings());
        }
        if have.batch_ends < ends.end() {
            let new = have.batch_ends.max(ends.base())..ends.end();
            inbox.accept(Part::BatchEnds(ends.run(new, Clone::clone)), copy.settings());
        }
    }

    /// In a mesh, the next turn, if the host's entries and all its batches are here.
    pub fn assemble(&self, copy: &LogCopy) -> Option<Turn> {
        let head = &copy.log.head;
        let entries = self.host_entries.get(head.turns())?;
        let is_complete = !self.inboxes.is_empty()
            && !copy.log.has_ended()
            && missing(head, entries, &self.inboxes).next().is_none();
        is_complete
            .then(|| assemble(copy.config(), head, self.number, entries.clone(), &self.inboxes))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::copy;
    use super::*;
    use crate::config::Topology;

    #[test]
    fn a_mesh_seals_a_turn_once_the_host_s_entries_and_every_batch_are_here() {
        let copy = copy(2, |it| it.topology = Topology::Mesh);
        let mut epoch = CurrentEpoch::new(0, 0, 1);
        epoch.catch_up(&copy);
        epoch.take_host_entries(Run { first: 1, values: vec![Vec::new()] });
        epoch.close_batch(0);
        epoch.post_own_batches(&copy, &Outbox::default());
        assert_eq!(epoch.assemble(&copy), None);
        let batch = Part::BatchEnds(Run { first: 1, values: vec![0] });
        epoch.inbox_mut(SeatId(0)).unwrap().accept(batch, copy.settings());
        assert_eq!(epoch.assemble(&copy).map(|turn| turn.number()), Some(1));
    }

    #[test]
    fn a_batch_end_never_falls_however_many_turns_were_missed() {
        let mut epoch = CurrentEpoch::new(0, 0, 1);
        epoch.close_batch(5);
        epoch.skip_sealed_batches(1_000);
        epoch.close_batch(3);
        assert_eq!(epoch.batch_ends().range(), 1_000 - KEPT_BATCH_ENDS..1_001);
        assert!(epoch.batch_ends().values().all(|end| *end == 5));
    }
}
