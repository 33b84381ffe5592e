//! This player's commands and inputs, from when they are given until they have run.

use std::collections::BTreeMap;

use serde::Serialize;
use tercio_core::{Entry, SeatId, Turn};

use super::log_copy::LogCopy;
use crate::channel::{Link, PacketBuilder, SendCursor, Window};
use crate::log::{MAX_ITEMS, backlog_limit};
use crate::peer::Event;
use crate::peer::event::EventQueue;
use crate::peer::report::Stats;
use crate::time::Time;
use crate::wire::{BatchAck, Item, ItemKind, Part, batch_end_size};

/// The most bytes of items, and of batch ends, that one datagram carries.
pub(super) const ITEM_BUDGET: usize = 680;
const BATCH_END_BUDGET: usize = 90;

/// Names a command among those that one peer has given. Later commands have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct CommandId(pub u64);

/// Why a command or input was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SubmitError {
    /// The match has not started or is over, or this peer only watches.
    #[error("this peer is not playing")]
    NotPlaying,
    /// It is longer than the match allows.
    #[error("the command has {bytes} bytes; the limit is {limit}")]
    #[non_exhaustive]
    TooLong {
        /// Its length.
        bytes: usize,
        /// The longest that is allowed.
        limit: usize,
    },
    /// 4,096 commands, or 256 KiB more than the longest one, are on their way already.
    #[error("too many commands are on their way; try again later")]
    Busy,
    /// The others could not decode it, for this reason. Its type uses a serde attribute that needs
    /// names, such as `tag`, `untagged` or `flatten`, or it is nested too deeply.
    #[error("{0}")]
    Undecodable(String),
    /// The seat is not that of a bot that this peer runs.
    #[error("this peer does not run a bot in that seat")]
    NotOwnBot,
}

#[derive(Default)]
pub(super) struct Outbox {
    /// The items that no settled turn holds, and that may therefore have to be sent again.
    items: Window<Item>,
    /// The items before this one may be sent. Under rollback, an item waits for its batch to close.
    released: u64,
    bytes: usize,
    /// The items that the game has not seen run in a sealed turn.
    pending: Window<Pending>,
    /// The items before this one have been shown, and their latencies counted.
    timed: u64,
    /// The inputs that were last given: the player's own, and each bot's.
    inputs: BTreeMap<Option<SeatId>, Vec<u8>>,
    /// Whether the last item is on its way, so that the host may be told that this player quits.
    pub is_closed: bool,
}

struct Pending {
    given_at: Time,
    /// The turn that it is meant for.
    turn: u64,
    is_command: bool,
}

impl Outbox {
    pub fn items(&self) -> &Window<Item> {
        &self.items
    }

    pub fn released(&self) -> u64 {
        self.released
    }

    pub fn holds_input(&self, kind: ItemKind, input: &[u8]) -> bool {
        self.inputs.get(&kind.bot()).is_some_and(|held| held == input)
    }

    /// Whether it would take an item of this kind and length.
    pub fn check(&self, copy: &LogCopy, kind: ItemKind, bytes: usize) -> Result<(), SubmitError> {
        let limit = copy.settings().max_command_bytes as usize;
        if copy.log.has_ended() || !copy.is_undefeated() {
            Err(SubmitError::NotPlaying)
        } else if kind.bot().is_some_and(|bot| !copy.runs_bot(bot)) {
            Err(SubmitError::NotOwnBot)
        } else if bytes > limit {
            Err(SubmitError::TooLong { bytes, limit })
        } else if self.items.len() >= MAX_ITEMS
            || self.bytes + bytes > backlog_limit(copy.settings())
        {
            Err(SubmitError::Busy)
        } else {
            Ok(())
        }
    }

    /// Adds an item that is meant for `turn`. An input takes the place of one for the same seat and
    /// turn that has not been released.
    pub fn add(&mut self, now: Time, item: Item, turn: u64) -> CommandId {
        let pending = Pending { given_at: now, turn, is_command: !item.kind.is_input() };
        self.bytes += item.bytes.len();
        if item.kind.is_input() {
            self.inputs.entry(item.kind.bot()).or_default().clone_from(&item.bytes);
            let is_overtaken = |id: &u64| {
                self.items.get(*id).is_some_and(|old| old.kind == item.kind)
                    && self.pending.get(*id).is_some_and(|old| old.turn == turn)
            };
            if let Some(id) = (self.released..self.items.end()).find(is_overtaken)
                && let Some((old, slot)) = self.items.get_mut(id).zip(self.pending.get_mut(id))
            {
                self.bytes -= old.bytes.len();
                (*old, *slot) = (item, pending);
                return CommandId(id);
            }
        }
        self.items.push(item);
        self.pending.push(pending);
        CommandId(self.items.end() - 1)
    }

    pub fn forget_before(&mut self, item: u64) {
        while let Some((_, item)) = self.items.pop_before(item) {
            self.bytes -= item.bytes.len();
        }
    }

    /// How many items were meant for this turn or an earlier one.
    pub fn batch_end_of(&self, turn: u64) -> u64 {
        let later = self.pending.values().rev().take_while(|pending| pending.turn > turn);
        self.pending.end() - later.count() as u64
    }

    /// How many items a batch may name without making everyone wait for a long upload, given that
    /// the host has acknowledged `acked`.
    pub fn ready_items(&self, acked: u64) -> u64 {
        let (items, mut bytes) = (&self.items, 0);
        let is_too_much = |number: &u64| {
            bytes += items.get(*number).map_or(0, Item::size);
            bytes > 4 * ITEM_BUDGET
        };
        let mut unacked = acked.clamp(items.base(), items.end())..items.end();
        unacked.find(is_too_much).unwrap_or(items.end())
    }

    /// The turn that the latest item is meant for.
    pub fn last_turn(&self) -> u64 {
        self.pending.last().map_or(0, |pending| pending.turn)
    }

    pub fn release_all(&mut self) {
        self.released = self.items.end();
    }

    /// Releases the items of the turns before this one. Returns whether there were any.
    pub fn release_before(&mut self, turn: u64) -> bool {
        let before = self.released;
        self.released = before.max(turn.checked_sub(1).map_or(0, |last| self.batch_end_of(last)));
        self.released > before
    }

    /// Moves the items that were meant for later turns to this one.
    pub fn bring_forward(&mut self, turn: u64) {
        self.pending.values_mut().for_each(|pending| pending.turn = pending.turn.min(turn));
    }

    /// Counts the latencies of the items before this one, which the game is now shown.
    pub fn note_shown(&mut self, now: Time, item: u64, stats: &mut Stats) {
        let end = item.min(self.pending.end());
        for id in self.timed.max(self.pending.base())..end {
            self.pending.get(id).into_iter().for_each(|it| stats.add_latency(now - it.given_at));
        }
        self.timed = self.timed.max(end);
    }

    /// Goes on in a log that holds this many items, without having seen the turns that took them.
    pub fn resume_at(&mut self, sealed: u64, stats: &mut Stats) {
        while let Some((_, pending)) = self.pending.pop_before(sealed) {
            stats.counts.commands_executed += u64::from(pending.is_command);
        }
        if sealed < self.items.base() {
            // A relay has lost turns, and with them items that are forgotten here. Their numbers
            // are used up by items that no host lets run.
            let void = Item { kind: ItemKind::BotCommand(SeatId(0)), seen: 0, bytes: Vec::new() };
            let mut items = Window::starting_at(sealed);
            for number in sealed..self.items.end() {
                items.push(self.items.get(number).unwrap_or(&void).clone());
            }
            self.items = items;
            self.inputs.clear();
        }
    }

    /// Counts this peer's own items in a turn that is about to run.
    pub fn note_turn(
        &mut self,
        now: Time,
        turn: &Turn,
        copy: &LogCopy,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) {
        let Some(seat) = copy.seat_in(&copy.log.head) else { return };
        let start = copy.log.head.item_counts[seat.index()].session_start;
        for entry in turn.entries() {
            let (sender, sequence, has_run) = match entry {
                // Another player has run this bot, so what this one gave last no longer holds.
                Entry::Input { envelope: sent, .. } if sent.sender() != seat => {
                    self.inputs.remove(&Some(sent.seat()));
                    continue;
                }
                Entry::Command(sent) | Entry::Input { envelope: sent, .. } => {
                    (sent.sender(), sent.sequence(), true)
                }
                Entry::Expired { sender, sequence } => (*sender, *sequence, false),
                // Leaving lets go of the input, so the next one must be sent even if it is the
                // same.
                Entry::Leave(leaver, _) if *leaver == seat => {
                    self.inputs.remove(&None);
                    continue;
                }
                _ => continue,
            };
            let Some(item) = sequence.checked_sub(start).filter(|_| sender == seat) else {
                continue;
            };
            self.note_shown(now, item.saturating_add(has_run.into()), stats);
            while let Some((id, pending)) = self.pending.pop_before(item.saturating_add(1)) {
                let (counts, is_merged) = (&mut stats.counts, turn.number() > pending.turn);
                match (has_run || id < item, pending.is_command) {
                    (true, true) => {
                        counts.commands_executed += 1;
                        counts.commands_merged += u64::from(is_merged);
                    }
                    (true, false) => counts.inputs_merged += u64::from(is_merged),
                    (false, true) => {
                        counts.commands_expired += 1;
                        events.push(Event::Expired(CommandId(id)));
                    }
                    (false, false) => self.inputs.retain(|bot, _| bot.is_none()),
                }
            }
        }
    }
}

/// How far this player's batches have got on one connection: to the host, or within a mesh.
#[derive(Default)]
pub(super) struct BatchSender {
    items: SendCursor,
    batch_ends: SendCursor,
}

impl BatchSender {
    pub fn acked_items(&self) -> u64 {
        self.items.acked()
    }

    pub fn ack(&mut self, ack: BatchAck) {
        self.items.ack(ack.items);
        self.batch_ends.ack(ack.batch_ends);
    }

    /// Packs the released items that are due, and the batch ends if the match has any.
    pub fn pack(
        &mut self,
        now: Time,
        (link, packet): (&mut Link, &mut PacketBuilder),
        outbox: &Outbox,
        batch_ends: Option<&Window<u64>>,
    ) {
        let items = &outbox.items;
        let size = |number| items.get(number).map_or(0, Item::size);
        let released = items.base()..outbox.released.max(items.base());
        let part = |run| Part::Items(items.run(run, Item::clone));
        self.items.pack(now, (link, packet), released, ITEM_BUDGET, size, part);
        if let Some(ends) = batch_ends {
            let end = |turn| ends.get(turn).copied().unwrap_or(0);
            let size = |turn: u64| batch_end_size(turn, end(turn), end(turn.saturating_sub(1)));
            let part = |run| Part::BatchEnds(ends.run(run, u64::clone));
            self.batch_ends.pack(now, (link, packet), ends.range(), BATCH_END_BUDGET, size, part);
        }
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Envelope;

    use super::super::fixture::{at, copy, seal};
    use super::*;

    fn item(kind: ItemKind, bytes: usize) -> Item {
        Item { kind, seen: 0, bytes: vec![0; bytes] }
    }

    #[test]
    fn an_input_replaces_the_last_one_until_its_batch_closes() {
        let mut outbox = Outbox::default();
        assert_eq!(outbox.add(at(0), item(ItemKind::Input, 1), 4), CommandId(0));
        assert_eq!(outbox.add(at(1), item(ItemKind::Input, 2), 4), CommandId(0));
        assert!(!outbox.release_before(4) && outbox.release_before(5));
        assert_eq!(outbox.add(at(2), item(ItemKind::Input, 3), 4), CommandId(1));
    }

    #[test]
    fn a_batch_does_not_name_a_long_command_before_it_is_uploaded() {
        let mut outbox = Outbox::default();
        for bytes in [10, 50_000, 10] {
            outbox.add(at(0), item(ItemKind::Command, bytes), 1);
        }
        assert_eq!((outbox.ready_items(0), outbox.ready_items(2)), (1, 3));
    }

    #[test]
    fn a_turn_counts_what_ran_and_reports_what_expired() {
        let (mut copy, mut outbox) = (copy(2, |_| {}), Outbox::default());
        let (mut events, mut stats) = (EventQueue::default(), Stats::default());
        outbox.add(at(0), item(ItemKind::Command, 1), 1);
        let late = outbox.add(at(0), item(ItemKind::Command, 1), 1);
        let ran = Entry::Command(Envelope::new(SeatId(1), 0, vec![0]));
        let turn = seal(&mut copy, vec![ran, Entry::Expired { sender: SeatId(1), sequence: 1 }]);
        outbox.note_turn(at(80), &turn, &copy, &mut events, &mut stats);
        assert_eq!((stats.counts.commands_executed, stats.last_latency), (1, Some(80_000)));
        assert_eq!(events.pop(), Some(Event::Expired(late)));
    }
}
