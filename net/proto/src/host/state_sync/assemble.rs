//! Builds a turn under state sync. Inputs wait for the tick at which their sender predicted them,
//! and the referee vets each command.

use tercio_core::{Entry, Envelope, SeatId, Turn};

use crate::host::clients::Clients;
use crate::host::facts::Facts;
use crate::log::{Inbox, Presence, allowance, senders};
use crate::referee::{BotMove, Claim, Replication};
use crate::wire::{Item, ItemKind};

const PER_TICK: u64 = Envelope::AGE_PER_TICK as u64;

/// The next turn: the host's entries, the players' items and the bots' moves.
pub(in crate::host) fn assemble(
    mut entries: Vec<Entry>,
    inboxes: &[Inbox],
    (facts, clients): (&Facts, &Clients),
    referee: Option<&mut dyn Replication>,
) -> Turn {
    if let Some(referee) = referee {
        for seat in senders(&facts.log.head, &entries, inboxes).collect::<Vec<_>>() {
            let sender = (seat, round_trip_of(seat, facts, clients));
            take_due_items(sender, &inboxes[seat.index()], facts, referee, &mut entries);
        }
        take_bot_moves(facts, referee, &mut entries);
    }
    Turn::new(facts.log.turns(), entries).with_epoch(facts.epoch.number)
}

fn take_due_items(
    (seat, round_trip): (SeatId, u32),
    inbox: &Inbox,
    facts: &Facts,
    referee: &mut dyn Replication,
    entries: &mut Vec<Entry>,
) {
    let (config, head) = (&facts.config, &facts.log.head);
    let (per_turn, rate) = (config.ticks_per_turn(), config.header.start().tick_rate());
    let (first_tick, count) = (head.turns() * per_turn, &head.item_counts[seat.index()]);
    let (items, mut bytes_left) = allowance(config, head.turns(), count);
    for index in items {
        let Some(item) = inbox.item(index).filter(|_| bytes_left > 0) else { break };
        // No client runs further ahead than this, so an item that says so is not waited for.
        let wait = Some(tick_of(item).saturating_sub(first_tick));
        let wait = wait.filter(|wait| *wait <= per_turn + 2 * u64::from(rate)).unwrap_or(0);
        if wait >= per_turn {
            break;
        }
        bytes_left = bytes_left.saturating_sub(item.bytes.len() as u64);
        let sequence = count.session_start.saturating_add(index);
        if item.kind == ItemKind::Input {
            let envelope = Envelope::new(seat, sequence, item.bytes.clone());
            entries.push(Entry::Input { tick: wait as u16, envelope });
            continue;
        }
        let age = (first_tick * PER_TICK).saturating_sub(item.seen);
        let is_sound = matches!(item.kind, ItemKind::Command | ItemKind::Planned(_))
            && age <= config.max_age();
        let age = u32::try_from(age).unwrap_or(u32::MAX);
        let claim = Claim { seat, bytes: &item.bytes, age, round_trip };
        entries.push(match is_sound.then(|| referee.admit(&claim)).flatten() {
            Some((bytes, age)) => {
                Entry::Command(Envelope::new(seat, sequence, bytes).with_age(age))
            }
            None => Entry::Expired { sender: seat, sequence },
        });
    }
}

/// A slow round trip to a player, in sixteenths of a tick.
fn round_trip_of(seat: SeatId, facts: &Facts, clients: &Clients) -> u32 {
    let clock = clients.in_seat(seat).map(|client| &client.link.clock);
    let micros = clock.map_or(0, |clock| clock.round_trip() + clock.jitter());
    let period = facts.config.tick_period(facts.roster().speed);
    u32::try_from(micros.saturating_mul(PER_TICK as i64) / period).unwrap_or(u32::MAX)
}

fn take_bot_moves(facts: &Facts, referee: &mut dyn Replication, entries: &mut Vec<Entry>) {
    let is_bot = |seat| facts.roster().presence(seat) == Presence::Bot;
    if !facts.roster().seat_ids().any(is_bot) {
        return;
    }
    let mut sequences: Vec<_> =
        facts.log.head.item_counts.iter().map(|it| it.next_sequence).collect();
    for BotMove { seat, is_input, bytes } in referee.play_bots() {
        if is_bot(seat) {
            let envelope = Envelope::new(seat, sequences[seat.index()], bytes);
            sequences[seat.index()] += 1;
            entries.push(match is_input {
                true => Entry::Input { tick: 0, envelope },
                false => Entry::Command(envelope),
            });
        }
    }
}

/// The tick in which an item's sender expects it to run.
fn tick_of(item: &Item) -> u64 {
    let ahead = if let ItemKind::Planned(ahead) = item.kind { ahead } else { 0 };
    (item.seen / PER_TICK).saturating_add(ahead.into())
}
