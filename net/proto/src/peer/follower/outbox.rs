//! This player's commands and inputs, from when they are given until they have run.

use serde::Serialize;
use tercio_core::{Entry, Envelope, Turn};

use super::Follower;
use crate::channel::{Link, Window};
use crate::log::{MAX_ITEMS, Presence, backlog_limit};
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
    TooLong {
        /// Its length.
        bytes: usize,
        /// The longest that is allowed.
        limit: usize,
    },
    /// 4,096 commands, or 256 KiB more than the longest one, are on their way already.
    #[error("too many commands are on their way; try again later")]
    Busy,
    /// The seat is not that of a bot that this peer runs.
    #[error("this peer does not run a bot in that seat")]
    NotOwnBot,
}

#[derive(Default)]
pub(super) struct Outbox {
    /// What no settled turn holds, and so may have to be sent again.
    pub items: Window<Item>,
    bytes: usize,
    /// What the game has not seen run.
    given: Window<Given>,
    input: Option<Vec<u8>>,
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
}

impl Follower {
    pub fn holds_input(&self, input: &[u8]) -> bool {
        self.outbox.input.as_deref() == Some(input)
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
        let seen = (self.ticks_played() * per_tick + progress).saturating_sub(per_tick);
        let is_command = kind != ItemKind::Input;
        let turn = self.plan_sending(seen / per_tick, bytes.len(), uplink, now);
        let outbox = &mut self.outbox;
        if !is_command {
            outbox.input = Some(bytes.clone());
        }
        outbox.bytes += bytes.len();
        outbox.items.push(Item { kind, seen, bytes });
        outbox.given.push(Given { at: now, turn, is_command });
        context.report.commands_sent += u64::from(is_command);
        Ok(CommandId(outbox.items.end() - 1))
    }

    fn check_item(&self, kind: ItemKind, bytes: usize) -> Result<(), SubmitError> {
        let (settings, roster) = (&self.config().settings, &self.history.head.roster);
        let place = self.seat.and_then(|seat| roster.places.get(seat.index()));
        let limit = settings.max_command_bytes as usize;
        if !self.has_started || roster.end.is_some() || place.is_none_or(|place| place.retired) {
            Err(SubmitError::NotPlaying)
        } else if matches!(kind, ItemKind::BotCommand(bot)
            if roster.presence(bot) != Presence::Bot || roster.bot_keeper() != self.seat)
        {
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
        let Some(seat) = self.own_seat_in(&self.history.head) else { return };
        let start = self.history.head.streams[seat.index()].session_start;
        for entry in turn.entries() {
            let (sender, sequence, has_run) = match entry {
                Entry::Command(sent) | Entry::Input { envelope: sent, .. } => {
                    (sent.sender(), sent.sequence(), true)
                }
                Entry::Expired { sender, sequence } => (*sender, *sequence, false),
                // Leaving lets go of the input, so the next one must be sent even if it is the same.
                Entry::Leave(leaver, _) if *leaver == seat => {
                    self.outbox.input = None;
                    continue;
                }
                _ => continue,
            };
            let Some(item) = sequence.checked_sub(start).filter(|_| sender == seat) else {
                continue;
            };
            while let Some((id, given)) = self.outbox.given.pop_before(item.saturating_add(1)) {
                let (report, count) = (&mut context.report, u64::from(given.is_command));
                if has_run || id < item {
                    report.commands_executed += count;
                    report.commands_merged += count * u64::from(turn.number() > given.turn);
                    context.latencies.add(context.now - given.at);
                    context.last_latency = context.last_latency.max(Some(context.now - given.at));
                } else {
                    report.commands_expired += count;
                    context.emit(Event::Expired(CommandId(id)));
                }
            }
        }
    }
}
