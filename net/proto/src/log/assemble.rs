//! Builds a turn from the host's notes and the players' items. A relay and each peer of a mesh run
//! this same function.

use tercio_core::{Entry, Envelope, SeatId, Turn};

use super::ledger::{Ledger, Presence};
use crate::channel::Window;
use crate::config::{MatchConfig, Settings};
use crate::wire::{Item, ItemKind, Part, Receipt};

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

    fn has_batch(&self, turn: u64) -> bool {
        self.marks.get(turn).is_some_and(|mark| *mark <= self.items.end())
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
            contributes(ledger, notes, *seat) && !inbox.has_batch(ledger.turns())
        })
        .map(|(seat, _)| seat)
}

/// The next turn. The seats take turns at going first.
pub(crate) fn assemble(
    config: &MatchConfig,
    ledger: &Ledger,
    epoch: u64,
    notes: Vec<Entry>,
    inboxes: &[Inbox],
) -> Turn {
    let (number, noted, mut entries) = (ledger.turns(), notes.len(), notes);
    let seats = inboxes.len() as u64;
    for seat in (0..seats).map(|place| SeatId(((number + place) % seats) as u16)) {
        let inbox = &inboxes[seat.index()];
        if inbox.items.len() > 0
            && inbox.session == ledger.roster.session(seat)
            && contributes(ledger, &entries[..noted], seat)
        {
            take_items(config, ledger, seat, inbox, &mut entries);
        }
    }
    Turn::new(number, entries).with_epoch(epoch)
}

/// Takes as many of a seat's items as its mark and its rate allow.
fn take_items(
    config: &MatchConfig,
    ledger: &Ledger,
    seat: SeatId,
    inbox: &Inbox,
    entries: &mut Vec<Entry>,
) {
    let (settings, number) = (&config.settings, ledger.turns());
    let stream = ledger.streams[seat.index()];
    let byte_budget = config.per_turn(settings.command_bytes_per_second);
    let (last_turn, last_bytes) = stream.last_load;
    if number < last_turn.saturating_add(last_bytes / byte_budget) {
        return;
    }
    let (mark, held_for) = match inbox.marks.get(number) {
        _ if !settings.waits() => (u64::MAX, settings.delay_ticks),
        mark => (mark.copied().unwrap_or(0), None),
    };
    let first = stream.next_item();
    let end = mark.min(first.saturating_add(config.per_turn(settings.commands_per_second)));
    let per_tick = u64::from(Envelope::AGE_PER_TICK);
    let moment = number * config.ticks_per_turn() * per_tick;
    let mut bytes = 0;
    for index in first..end {
        let Some(item) = inbox.items.get(index).filter(|_| bytes < byte_budget) else { break };
        let age = moment.saturating_sub(item.seen);
        if held_for.is_some_and(|ticks| age < u64::from(ticks) * per_tick) {
            break;
        }
        bytes += item.bytes.len() as u64;
        let sequence = stream.session_start.saturating_add(index);
        entries.push(entry_for(config, ledger, (seat, sequence), item, age));
    }
}

fn entry_for(
    config: &MatchConfig,
    ledger: &Ledger,
    (sender, sequence): (SeatId, u64),
    item: &Item,
    age: u64,
) -> Entry {
    let per_second =
        u64::from(config.header.start().tick_rate()) * u64::from(Envelope::AGE_PER_TICK);
    let is_stale =
        config.settings.max_age_ms.is_some_and(|ms| age > u64::from(ms) * per_second / 1_000);
    let may_speak_for = |bot| {
        ledger.roster.presence(bot) == Presence::Bot && ledger.roster.bot_keeper() == Some(sender)
    };
    let envelope = |seat| {
        Envelope::new(seat, sequence, item.bytes.clone())
            .with_sender(sender)
            .with_age(u32::try_from(age).unwrap_or(u32::MAX))
    };
    match item.kind {
        ItemKind::Input => Entry::Input { tick: 0, envelope: envelope(sender) },
        ItemKind::Command if !is_stale => Entry::Command(envelope(sender)),
        ItemKind::BotCommand(bot) if !is_stale && may_speak_for(bot) => {
            Entry::Command(envelope(bot))
        }
        _ => Entry::Expired { sender, sequence },
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Header, Occupant, Seat, Start};

    use super::*;
    use crate::wire::Run;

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
