//! This player's commands and inputs, from when they are given until they have run.

use std::collections::BTreeMap;

use serde::Serialize;
use tercio_core::{Entry, Envelope, SeatId, Turn};

use super::Follower;
use crate::channel::{Link, Window};
use crate::log::Presence;
use crate::log::{MAX_ITEMS, backlog_limit};
use crate::peer::Event;
use crate::peer::context::Context;
use crate::time::Time;
use crate::wire::{Item, ItemKind};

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
    /// names, such as `mac`, `untagged` or `flatten`, or it is nested too deeply.
    #[error("{0}")]
    Undecodable(String),
    /// The seat is not that of a bot that this peer runs.
    #[error("this peer does not run a bot in that seat")]
    NotOwnBot,
}

#[derive(Default)]
pub(super) struct Outbox {
    /// What no settled turn holds, and so may have to be sent again.
    pub items: Window<Item>,
    /// The items before this one may be sent. Under rollback, one waits for its batch to close.
    pub released: u64,
    bytes: usize,
    /// What the game has not seen run in a sealed turn.
    given: Window<Given>,
    /// The items before this one have been shown, and their latencies counted.
    timed: u64,
    /// The inputs that were last given: the player's own, and each bot's.
    inputs: BTreeMap<Option<SeatId>, Vec<u8>>,
}

struct Given {
    at: Time,
    /// The turn that it should make.
    turn: u64,
    is_command: bool,
}

impl Outbox {
    pub fn forget_before(&mut self, item: u64) {
        while let Some((_, item)) = self.items.pop_before(item) {
            self.bytes -= item.bytes.len();
        }
    }

    /// Adds an item. An input takes the place of one for the same seat that has not left yet.
    fn add(&mut self, item: Item, given: Given) -> CommandId {
        self.bytes += item.bytes.len();
        if item.kind.is_input() {
            self.inputs.entry(item.kind.bot()).or_default().clone_from(&item.bytes);
            let is_overtaken = |id: &u64| {
                self.items.get(*id).is_some_and(|old| old.kind == item.kind)
                    && self.given.get(*id).is_some_and(|old| old.turn == given.turn)
            };
            if let Some(id) = (self.released..self.items.end()).find(is_overtaken)
                && let Some((old, old_given)) = self.items.get_mut(id).zip(self.given.get_mut(id))
            {
                self.bytes -= old.bytes.len();
                (*old, *old_given) = (item, given);
                return CommandId(id);
            }
        }
        self.items.push(item);
        self.given.push(given);
        CommandId(self.items.end() - 1)
    }

    /// How many items were meant for this turn or an earlier one.
    pub fn mark_of(&self, turn: u64) -> u64 {
        let later = self.given.values().rev().take_while(|given| given.turn > turn);
        self.given.end() - later.count() as u64
    }

    /// The turn that the latest item is meant for.
    pub fn last_turn(&self) -> u64 {
        self.given.last().map_or(0, |given| given.turn)
    }

    /// Lets the items of the turns before this one go. Returns whether there were any.
    pub fn release_before(&mut self, turn: u64) -> bool {
        let before = self.released;
        self.released = before.max(turn.checked_sub(1).map_or(0, |last| self.mark_of(last)));
        self.released > before
    }

    /// Means no item for a later turn than this.
    pub fn bring_forward(&mut self, turn: u64) {
        self.given.values_mut().for_each(|given| given.turn = given.turn.min(turn));
    }

    /// Counts the latencies of the items before this one, which the game is now shown.
    pub fn time_before(&mut self, item: u64, context: &mut Context) {
        let shown = self.timed.max(self.given.base())..item.min(self.given.end());
        for given in shown.filter_map(|id| self.given.get(id)) {
            context.latencies.add(context.now - given.at);
            context.last_latency = context.last_latency.max(Some(context.now - given.at));
        }
        self.timed = self.timed.max(item.min(self.given.end()));
    }

    /// Goes on in a log that holds this many items, without having seen the turns that took them.
    pub fn resume_at(&mut self, sealed: u64, context: &mut Context) {
        while let Some((_, given)) = self.given.pop_before(sealed) {
            context.report.commands_executed += u64::from(given.is_command);
        }
        if sealed < self.items.base() {
            // A relay has lost turns, and with them items that are forgotten here. Their numbers are
            // used up by items that no host lets run.
            let void = Item { kind: ItemKind::BotCommand(SeatId(0)), seen: 0, bytes: Vec::new() };
            let mut items = Window::starting_at(sealed);
            for number in sealed..self.items.end() {
                items.push(self.items.get(number).unwrap_or(&void).clone());
            }
            self.items = items;
            self.inputs.clear();
        }
    }
}

impl Follower {
    pub fn holds_input(&self, kind: ItemKind, input: &[u8]) -> bool {
        self.outbox.inputs.get(&kind.bot()).is_some_and(|held| held == input)
    }

    pub fn give(
        &mut self,
        kind: ItemKind,
        bytes: Vec<u8>,
        uplink: Option<&mut Link>,
        context: &mut Context,
    ) -> Result<CommandId, SubmitError> {
        self.check_item(kind, bytes.len())?;
        let (now, per_tick) = (context.now, u64::from(Envelope::AGE_PER_TICK));
        let progress = u64::from(self.tick_progress(now)) * per_tick / 1_000;
        let seen = (self.ticks_shown() * per_tick + progress).saturating_sub(per_tick);
        let is_command = !kind.is_input();
        let (kind, seen, planned) =
            if self.is_thin() { self.plan_thin(kind, &bytes, now) } else { (kind, seen, 0) };
        let turn = self.plan_sending(seen / per_tick, bytes.len(), uplink, now);
        let turn = turn.max(planned / self.config().ticks_per_turn());
        // An input may change every tick, and under rollback nothing asks what its sender saw.
        let seen = if self.has_present() && !is_command { 0 } else { seen };
        let id = self.outbox.add(Item { kind, seen, bytes }, Given { at: now, turn, is_command });
        if !self.has_present() {
            self.outbox.released = self.outbox.items.end();
        }
        context.report.commands_sent += u64::from(is_command);
        Ok(id)
    }

    fn check_item(&self, kind: ItemKind, bytes: usize) -> Result<(), SubmitError> {
        let (settings, roster) = (&self.config().settings, &self.log.head.roster);
        let place = self.seat.and_then(|seat| roster.statuses.get(seat.index()));
        let limit = settings.max_command_bytes as usize;
        if !self.has_started || roster.end.is_some() || place.is_none_or(|place| place.retired) {
            Err(SubmitError::NotPlaying)
        } else if kind.bot().is_some_and(|bot| {
            roster.presence(bot) != Presence::Bot
                || roster.bot_runner() != self.seat
                || self.is_thin()
        }) {
            Err(SubmitError::NotOwnBot)
        } else if bytes > limit {
            Err(SubmitError::TooLong { bytes, limit })
        } else if self.outbox.items.len() >= MAX_ITEMS
            || self.outbox.bytes + bytes > backlog_limit(settings)
        {
            Err(SubmitError::Busy)
        } else {
            Ok(())
        }
    }

    /// Counts this peer's own items in a turn that is about to run.
    pub(super) fn note_own_items(&mut self, turn: &Turn, context: &mut Context) {
        let Some(seat) = self.own_seat_in(&self.log.head) else { return };
        let start = self.log.head.item_counts[seat.index()].session_start;
        for entry in turn.entries() {
            let (sender, sequence, has_run) = match entry {
                // Another player has run this bot, so what this one gave last no longer holds.
                Entry::Input { envelope: sent, .. } if sent.sender() != seat => {
                    self.outbox.inputs.remove(&Some(sent.seat()));
                    continue;
                }
                Entry::Command(sent) | Entry::Input { envelope: sent, .. } => {
                    (sent.sender(), sent.sequence(), true)
                }
                Entry::Expired { sender, sequence } => (*sender, *sequence, false),
                // Leaving lets go of the input, so the next one must be sent even if it is the same.
                Entry::Leave(leaver, _) if *leaver == seat => {
                    self.outbox.inputs.remove(&None);
                    continue;
                }
                _ => continue,
            };
            let Some(item) = sequence.checked_sub(start).filter(|_| sender == seat) else {
                continue;
            };
            self.outbox.time_before(item.saturating_add(has_run.into()), context);
            while let Some((id, given)) = self.outbox.given.pop_before(item.saturating_add(1)) {
                let (report, count) = (&mut context.report, u64::from(given.is_command));
                if has_run || id < item {
                    report.commands_executed += count;
                    let is_merged = u64::from(turn.number() > given.turn);
                    report.commands_merged += count * is_merged;
                    report.inputs_merged += (1 - count) * is_merged;
                } else if given.is_command {
                    report.commands_expired += 1;
                    context.emit(Event::Expired(CommandId(id)));
                } else {
                    self.outbox.inputs.retain(|bot, _| bot.is_none());
                }
            }
        }
    }
}
