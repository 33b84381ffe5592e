//! Builds a turn from the host's notes and the players' items. A relay and each peer of a mesh run
//! this same function.

use std::ops::Range;

use tercio_core::{Entry, Envelope, SeatId, Turn};

use crate::channel::Window;
use crate::config::{MatchConfig, Settings};
use crate::ledger::{Ledger, Presence, Roster, Stream};
use crate::wire::{Item, Part, Preview, Receipt};

/// The most items that one player may have on their way.
pub(crate) const MAX_ITEMS: u64 = 4_096;
/// How many turns ahead a player's marks may be.
const MAX_MARKS: u64 = 2_048;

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
    marks: Window<u64>,
}

impl Inbox {
    /// An inbox for a session, which expects its first mark at turn `marks_from`.
    pub fn new(ledger: &Ledger, seat: SeatId, session: Option<u64>, marks_from: u64) -> Self {
        let items = Window::starting_at(ledger.items_of(seat, session));
        Self { session, items, bytes: 0, marks: Window::starting_at(marks_from) }
    }

    pub fn session(&self) -> Option<u64> {
        self.session
    }

    pub fn len(&self) -> u64 {
        self.items.len() + self.marks.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.items.len() as usize * size_of::<Item>()
    }

    pub fn item(&self, index: u64) -> Option<&Item> {
        self.items.get(index)
    }

    pub fn receipt(&self) -> Receipt {
        Receipt { items: self.items.end(), marks: self.marks.end() }
    }

    /// Takes in items or marks. Returns whether any had to be left.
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
            Part::Marks(run) => self.marks.accept(run, |marks, _| marks.len() < MAX_MARKS),
            _ => false,
        }
    }

    /// Forgets what the log has taken.
    pub fn catch_up(&mut self, ledger: &Ledger, seat: SeatId) {
        let sealed = ledger.items_of(seat, self.session);
        while let Some((_, item)) = self.items.pop_before(sealed) {
            self.bytes -= item.bytes.len();
        }
        self.items.advance(sealed);
        self.marks.advance(ledger.turns());
    }

    /// The items and a turn's mark, if that turn's batch is all here.
    pub fn batch(&self, turn: u64) -> Option<(&Window<Item>, u64)> {
        let mark = self.marks.get(turn).filter(|mark| **mark <= self.items.end())?;
        Some((&self.items, *mark))
    }

    /// The first turn whose batch is not all here.
    pub fn closed(&self) -> u64 {
        let lacking = self.marks.values().rev().take_while(|mark| **mark > self.items.end());
        self.marks.end() - lacking.count() as u64
    }

    /// As many of its batches as fit in `budget` bytes, which it reduces.
    pub fn preview(&self, seat: SeatId, budget: &mut usize) -> Option<Preview> {
        const FRAMING: usize = 7;
        let (mut counts, mut end, mut size) = (Vec::new(), self.items.base(), FRAMING);
        for (_, mark) in self.marks.range().map_while(|turn| self.batch(turn)) {
            let Ok(count) = u8::try_from(mark.saturating_sub(end)) else { break };
            let items = (end..mark).filter_map(|number| self.items.get(number));
            let with_batch = size + 1 + items.map(Item::size).sum::<usize>();
            if with_batch > *budget {
                break;
            }
            counts.push(count);
            (end, size) = (end.max(mark), with_batch);
        }
        if counts.is_empty() {
            return None;
        }
        *budget -= size;
        let items = self.items.run(self.items.base()..end, Item::clone).values;
        Some(Preview { seat, counts, items })
    }

    /// Holds a preview of what follows the ledger's turns, in place of an earlier one.
    pub fn replace(&mut self, ledger: &Ledger, preview: Preview) {
        let mut mark = ledger.streams[preview.seat.index()].next_item();
        self.items.replace(mark, preview.items);
        let marks = preview.counts.into_iter().map(|count| {
            mark = mark.saturating_add(count.into());
            mark
        });
        self.marks.replace(ledger.turns(), marks);
    }
}

/// Whether the next turn, with these notes, takes a seat's items.
fn contributes(ledger: &Ledger, notes: &[Entry], seat: SeatId) -> bool {
    let stops = |entry: &Entry| match entry {
        Entry::Away(other) | Entry::Retire(other) => *other == seat,
        Entry::Leave(other, _) | Entry::Session(other, _) => *other == seat,
        Entry::Handover { .. } => true,
        _ => false,
    };
    ledger.roster.plays(seat) && !notes.iter().any(stops)
}

/// The seats whose batches the next turn still needs, in a match that waits.
pub(crate) fn missing(
    ledger: &Ledger,
    notes: &[Entry],
    inboxes: &[Inbox],
) -> impl Iterator<Item = SeatId> {
    let seats = (0..).map(SeatId).zip(inboxes);
    seats
        .filter(|(seat, inbox)| {
            contributes(ledger, notes, *seat) && inbox.batch(ledger.turns()).is_none()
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
    ledger: &Ledger,
    notes: &[Entry],
    inboxes: &[Inbox],
) -> impl Iterator<Item = SeatId> {
    seats_in_order(ledger.turns(), inboxes.len()).filter(|seat| {
        let inbox = &inboxes[seat.index()];
        inbox.items.len() > 0
            && inbox.session == ledger.roster.session(*seat)
            && contributes(ledger, notes, *seat)
    })
}

/// The next turn: its notes, and then the items.
pub(crate) fn assemble(
    config: &MatchConfig,
    ledger: &Ledger,
    epoch: u64,
    notes: Vec<Entry>,
    inboxes: &[Inbox],
) -> Turn {
    let (number, mut entries) = (ledger.turns(), notes.clone());
    for seat in senders(ledger, &notes, inboxes) {
        let inbox = &inboxes[seat.index()];
        // A turn is sealed without a mark only where late items are merged.
        let mark = inbox.marks.get(number).filter(|_| config.settings.waits());
        let batch = (&inbox.items, mark.copied().unwrap_or(u64::MAX));
        let mut stream = ledger.streams[seat.index()];
        take_items(config, &ledger.roster, number, (seat, &mut stream), batch, &mut entries);
    }
    Turn::new(number, entries).with_epoch(epoch)
}

/// The items of a seat that its rates allow in a turn, and the bytes after which to stop.
pub(crate) fn allowance(config: &MatchConfig, turn: u64, stream: &Stream) -> (Range<u64>, u64) {
    let settings = &config.settings;
    let byte_budget = config.per_turn(settings.command_bytes_per_second);
    let (last_turn, last_bytes) = stream.last_load;
    let is_in_debt = turn < last_turn.saturating_add(last_bytes / byte_budget);
    let count = match config.per_turn(settings.commands_per_second) {
        _ if is_in_debt => 0,
        share if settings.rolls_back() => {
            (share * Stream::SPAN).saturating_sub(stream.items_in_span(turn))
        }
        share => share,
    };
    (stream.next_item()..stream.next_item().saturating_add(count), byte_budget)
}

/// Takes as many of a seat's items for a turn as its mark and its rate allow.
pub(crate) fn take_items(
    config: &MatchConfig,
    roster: &Roster,
    turn: u64,
    (seat, stream): (SeatId, &mut Stream),
    (items, mark): (&Window<Item>, u64),
    entries: &mut Vec<Entry>,
) {
    let (settings, first) = (&config.settings, stream.next_item());
    if first >= mark {
        return;
    }
    let (allowed, byte_budget) = allowance(config, turn, stream);
    let held_for = settings.delay_ticks.filter(|_| !settings.waits());
    let end = mark.min(allowed.end);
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
        let sequence = stream.session_start.saturating_add(index);
        stream.count(turn, sequence, item.bytes.len() as u64);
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
        |bot| roster.presence(bot) == Presence::Bot && roster.bot_keeper() == Some(sender);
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
        let turn = assemble(&config, &Ledger::new(&config), 1, Vec::new(), &inboxes);
        let spoken: Vec<_> = turn.commands().map(|sent| (sent.sender().0, sent.seat().0)).collect();
        assert_eq!((spoken, turn.entries().len()), (vec![(0, 2)], 8));
    }
}
