//! Builds a turn from the host's entries and the players' items. A relay and each peer of a mesh run
//! this same function.

use std::ops::Range;

use tercio_core::{Entry, Envelope, SeatId, Turn};

use crate::channel::Window;
use crate::config::{MatchConfig, Settings};
use crate::log::{ItemCount, LogState, Presence, Roster};
use crate::wire::{BatchAck, Item, Part, Preview};

/// The most items that one player may have on their way.
pub(crate) const MAX_ITEMS: u64 = 4_096;
/// How many turns ahead a player's batch ends may be.
const MAX_BATCHES: u64 = 2_048;

/// The most bytes that one player may have on their way.
pub(crate) fn backlog_limit(settings: &Settings) -> usize {
    settings.max_command_bytes as usize + (256 << 10)
}

/// What one session has sent and no turn has taken yet.
#[derive(Clone, Default)]
pub(crate) struct Inbox {
    session: Option<u64>,
    items: Window<Item>,
    bytes: usize,
    batch_ends: Window<u64>,
}

impl Inbox {
    /// An inbox for a session, which expects its first batch end at turn `first_turn`.
    pub fn new(state: &LogState, seat: SeatId, session: Option<u64>, first_turn: u64) -> Self {
        let items = Window::starting_at(state.items_of(seat, session));
        Self { session, items, bytes: 0, batch_ends: Window::starting_at(first_turn) }
    }

    pub fn session(&self) -> Option<u64> {
        self.session
    }

    pub fn len(&self) -> u64 {
        self.items.len() + self.batch_ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.items.len() as usize * size_of::<Item>()
    }

    pub fn item(&self, index: u64) -> Option<&Item> {
        self.items.get(index)
    }

    pub fn ack(&self) -> BatchAck {
        BatchAck { items: self.items.end(), batch_ends: self.batch_ends.end() }
    }

    /// Takes in items or batch ends. Returns whether any had to be left.
    pub fn accept(&mut self, part: Part, settings: &Settings) -> bool {
        match part {
            Part::Items(run) => self.items.accept(run, |items, item| {
                let size = item.bytes.len();
                let fits = items.len() < MAX_ITEMS
                    && size <= settings.max_command_bytes as usize
                    && self.bytes + size <= backlog_limit(settings);
                self.bytes += if fits { size } else { 0 };
                fits
            }),
            Part::BatchEnds(run) => {
                self.batch_ends.accept(run, |batch_ends, _| batch_ends.len() < MAX_BATCHES)
            }
            _ => false,
        }
    }

    /// Forgets what the log has taken.
    pub fn catch_up(&mut self, state: &LogState, seat: SeatId) {
        let sealed = state.items_of(seat, self.session);
        while let Some((_, item)) = self.items.pop_before(sealed) {
            self.bytes -= item.bytes.len();
        }
        self.items.advance(sealed);
        self.batch_ends.advance(state.turns());
    }

    /// The items and a turn's batch end, if that turn's batch is all here.
    pub fn batch(&self, turn: u64) -> Option<(&Window<Item>, u64)> {
        let batch_end =
            self.batch_ends.get(turn).filter(|batch_end| **batch_end <= self.items.end())?;
        Some((&self.items, *batch_end))
    }

    /// The first turn whose batch is not all here.
    pub fn closed(&self) -> u64 {
        let lacking =
            self.batch_ends.values().rev().take_while(|batch_end| **batch_end > self.items.end());
        self.batch_ends.end() - lacking.count() as u64
    }

    /// As many of its batches as fit in `budget` bytes, which it reduces.
    pub fn preview(&self, seat: SeatId, budget: &mut usize) -> Option<Preview> {
        const FRAMING: usize = 7;
        let (mut counts, mut end, mut size) = (Vec::new(), self.items.base(), FRAMING);
        for (_, batch_end) in self.batch_ends.range().map_while(|turn| self.batch(turn)) {
            let Ok(count) = u8::try_from(batch_end.saturating_sub(end)) else { break };
            let items = (end..batch_end).filter_map(|number| self.items.get(number));
            let with_batch = size + 1 + items.map(Item::size).sum::<usize>();
            if with_batch > *budget {
                break;
            }
            counts.push(count);
            (end, size) = (end.max(batch_end), with_batch);
        }
        if counts.is_empty() {
            return None;
        }
        *budget -= size;
        let items = self.items.run(self.items.base()..end, Item::clone).values;
        Some(Preview { seat, counts, items })
    }

    /// Holds a preview of what follows the state's turns, in place of an earlier one.
    pub fn replace(&mut self, state: &LogState, preview: Preview) {
        let mut batch_end = state.item_counts[preview.seat.index()].next_item();
        self.items.replace(batch_end, preview.items);
        let batch_ends = preview.counts.into_iter().map(|count| {
            batch_end = batch_end.saturating_add(count.into());
            batch_end
        });
        self.batch_ends.replace(state.turns(), batch_ends);
    }
}

/// Whether the next turn, with these entries of the host, takes a seat's items.
fn contributes(state: &LogState, host_entries: &[Entry], seat: SeatId) -> bool {
    let stops = |entry: &Entry| match entry {
        Entry::Away(other) | Entry::Retire(other) => *other == seat,
        Entry::Leave(other, _) | Entry::Session(other, _) => *other == seat,
        Entry::Handover { .. } => true,
        _ => false,
    };
    state.roster.plays(seat) && !host_entries.iter().any(stops)
}

/// The seats whose batches the next turn still needs, in a match that waits.
pub(crate) fn missing(
    state: &LogState,
    host_entries: &[Entry],
    inboxes: &[Inbox],
) -> impl Iterator<Item = SeatId> {
    let seats = (0..).map(SeatId).zip(inboxes);
    seats
        .filter(|(seat, inbox)| {
            contributes(state, host_entries, *seat) && inbox.batch(state.turns()).is_none()
        })
        .map(|(seat, _)| seat)
}

/// The seats take turns at going first.
pub(crate) fn seats_in_order(turn: u64, seats: usize) -> impl Iterator<Item = SeatId> {
    let first = (turn % seats.max(1) as u64) as u16;
    (first..seats as u16).chain(0..first).map(SeatId)
}

/// The seats whose items the next turn takes, in order.
pub(crate) fn senders(
    state: &LogState,
    host_entries: &[Entry],
    inboxes: &[Inbox],
) -> impl Iterator<Item = SeatId> {
    seats_in_order(state.turns(), inboxes.len()).filter(|seat| {
        let inbox = &inboxes[seat.index()];
        inbox.items.len() > 0
            && inbox.session == state.roster.session(*seat)
            && contributes(state, host_entries, *seat)
    })
}

/// The next turn: the host's entries, and then the items.
pub(crate) fn assemble(
    config: &MatchConfig,
    state: &LogState,
    epoch: u64,
    host_entries: Vec<Entry>,
    inboxes: &[Inbox],
) -> Turn {
    let (number, mut entries) = (state.turns(), host_entries.clone());
    for seat in senders(state, &host_entries, inboxes) {
        let inbox = &inboxes[seat.index()];
        // A turn is sealed without a batch end only where late items are merged.
        let batch_end = inbox.batch_ends.get(number).filter(|_| config.settings.waits());
        let batch = (&inbox.items, batch_end.copied().unwrap_or(u64::MAX));
        let mut count = state.item_counts[seat.index()];
        take_items(config, &state.roster, number, (seat, &mut count), batch, &mut entries);
    }
    Turn::new(number, entries).with_epoch(epoch)
}

/// The items of a seat that its rates allow in a turn, and the bytes after which to stop.
pub(crate) fn allowance(config: &MatchConfig, turn: u64, count: &ItemCount) -> (Range<u64>, u64) {
    let settings = &config.settings;
    let byte_budget = config.per_turn(settings.command_bytes_per_second);
    let (last_turn, last_bytes) = count.last_load;
    let is_in_debt = turn < last_turn.saturating_add(last_bytes / byte_budget);
    let allowed = match config.per_turn(settings.commands_per_second) {
        _ if is_in_debt => 0,
        share if settings.rolls_back() => {
            (share * ItemCount::SPAN).saturating_sub(count.items_in_span(turn))
        }
        share => share,
    };
    (count.next_item()..count.next_item().saturating_add(allowed), byte_budget)
}

/// Takes as many of a seat's items for a turn as its batch end and its rate allow.
pub(crate) fn take_items(
    config: &MatchConfig,
    roster: &Roster,
    turn: u64,
    (seat, count): (SeatId, &mut ItemCount),
    (items, batch_end): (&Window<Item>, u64),
    entries: &mut Vec<Entry>,
) {
    let (settings, first) = (&config.settings, count.next_item());
    if first >= batch_end {
        return;
    }
    let (allowed, byte_budget) = allowance(config, turn, count);
    let held_for = settings.hold_ticks(roster.delay);
    let end = batch_end.min(allowed.end);
    let per_tick = u64::from(Envelope::AGE_PER_TICK);
    let moment = turn * config.ticks_per_turn() * per_tick;
    let mut bytes = 0;
    for index in first..end {
        let Some(item) = items.get(index).filter(|_| bytes < byte_budget) else { break };
        let age = moment.saturating_sub(item.seen);
        if held_for.is_some_and(|ticks| age < u64::from(ticks) * per_tick) {
            break;
        }
        bytes += item.bytes.len() as u64;
        let sequence = count.session_start.saturating_add(index);
        count.add(turn, sequence, item.bytes.len() as u64);
        entries.push(entry_for(config, roster, (seat, sequence), item, age));
    }
}

fn entry_for(
    config: &MatchConfig,
    roster: &Roster,
    (sender, sequence): (SeatId, u64),
    item: &Item,
    age: u64,
) -> Entry {
    let is_stale = !item.kind.is_input() && age > config.max_age();
    let may_speak_for =
        |bot| roster.presence(bot) == Presence::Bot && roster.bot_runner() == Some(sender);
    if is_stale || !item.kind.bot().is_none_or(may_speak_for) {
        return Entry::Expired { sender, sequence };
    }
    let age = if item.kind.is_input() && config.settings.rolls_back() { 0 } else { age };
    let envelope = Envelope::new(item.kind.bot().unwrap_or(sender), sequence, item.bytes.clone())
        .with_sender(sender)
        .with_age(u32::try_from(age).unwrap_or(u32::MAX));
    if item.kind.is_input() { Entry::Input { tick: 0, envelope } } else { Entry::Command(envelope) }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Header, Occupant, Seat, Start};

    use super::*;
    use crate::wire::{ItemKind, Run};

    #[test]
    fn a_player_speaks_for_no_other_and_only_the_first_speaks_for_bots() {
        let bot = Seat::new("bot", 2).with_occupant(Occupant::Bot);
        let start = Start::new(0, 20).with_seats([Seat::new("a", 0), Seat::new("b", 1), bot]);
        let config = MatchConfig::new(Header::new("any", start, Vec::new()), Settings::default());
        let mut inboxes = vec![Inbox::default(); 3];
        for inbox in &mut inboxes[..2] {
            let claim =
                |seat| Item { kind: ItemKind::BotCommand(SeatId(seat)), seen: 0, bytes: vec![] };
            inbox.accept(
                Part::Items(Run { first: 0, values: (0..4).map(claim).collect() }),
                &config.settings,
            );
        }
        let turn = assemble(&config, &LogState::new(&config), 1, Vec::new(), &inboxes);
        let spoken: Vec<_> = turn.commands().map(|sent| (sent.sender().0, sent.seat().0)).collect();
        assert_eq!((spoken, turn.entries().len()), (vec![(0, 2)], 8));
    }
}
