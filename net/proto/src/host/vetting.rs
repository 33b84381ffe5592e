//! Builds a turn under state sync. Inputs wait for the tick at which their sender predicted them,
//! and the referee vets each command.

use tercio_core::{Entry, Envelope, SeatId, Turn};

use super::Host;
use crate::ledger::Presence;
use crate::log::{allowance, senders};
use crate::referee::{BotMove, Claim};
use crate::wire::{Item, ItemKind};

const PER_TICK: u64 = Envelope::AGE_PER_TICK as u64;

impl Host {
    /// The next turn: as in the other modes, with the referee's say on each item.
    pub(super) fn assemble_refereed(&mut self, mut entries: Vec<Entry>) -> Turn {
        let seats: Vec<_> = senders(&self.history.head, &entries, &self.sealer.inboxes).collect();
        seats.into_iter().for_each(|seat| self.take_due_items(seat, &mut entries));
        self.take_bot_moves(&mut entries);
        Turn::new(self.history.turns(), entries).with_epoch(self.epoch)
    }

    fn take_due_items(&mut self, seat: SeatId, entries: &mut Vec<Entry>) {
        let (config, head) = (&self.config, &self.history.head);
        let (per_turn, rate) = (config.ticks_per_turn(), config.header.start().tick_rate());
        let first_tick = head.turns() * per_turn;
        let round_trip = self.round_trip_of(seat);
        let (items, mut bytes_left) = allowance(config, head.turns(), &head.streams[seat.index()]);
        for index in items {
            let inbox = &self.sealer.inboxes[seat.index()];
            let Some(item) = inbox.item(index).filter(|_| bytes_left > 0) else { break };
            // No client runs further ahead than this, so an item that says so is not waited for.
            let wait = Some(tick_of(item).saturating_sub(first_tick));
            let wait = wait.filter(|wait| *wait <= per_turn + 2 * u64::from(rate)).unwrap_or(0);
            if wait >= per_turn {
                break;
            }
            bytes_left = bytes_left.saturating_sub(item.bytes.len() as u64);
            let sequence = head.streams[seat.index()].session_start.saturating_add(index);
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
            let referee = self.refereeing.running().filter(|_| is_sound);
            entries.push(match referee.and_then(|referee| referee.admit(&claim)) {
                Some((bytes, age)) => {
                    Entry::Command(Envelope::new(seat, sequence, bytes).with_age(age))
                }
                None => Entry::Expired { sender: seat, sequence },
            });
        }
    }

    /// A slow round trip to a player, in sixteenths of a tick.
    fn round_trip_of(&self, seat: SeatId) -> u32 {
        let clock = self.guest_in(seat).map(|guest| &guest.link.clock);
        let micros = clock.map_or(0, |clock| clock.round_trip() + clock.jitter());
        let period = self.config.tick_period(self.history.head.roster.speed);
        u32::try_from(micros.saturating_mul(PER_TICK as i64) / period).unwrap_or(u32::MAX)
    }

    fn take_bot_moves(&mut self, entries: &mut Vec<Entry>) {
        let head = &self.history.head;
        let has_bots = head.roster.places.iter().any(|place| place.presence == Presence::Bot);
        let Some(referee) = self.refereeing.running().filter(|_| has_bots) else { return };
        let mut sequences: Vec<_> = head.streams.iter().map(|it| it.next_sequence).collect();
        for BotMove { seat, is_input, bytes } in referee.play_bots() {
            if head.roster.presence(seat) == Presence::Bot {
                let envelope = Envelope::new(seat, sequences[seat.index()], bytes);
                sequences[seat.index()] += 1;
                entries.push(match is_input {
                    true => Entry::Input { tick: 0, envelope },
                    false => Entry::Command(envelope),
                });
            }
        }
    }
}

/// The tick in which an item's sender expects it to run.
fn tick_of(item: &Item) -> u64 {
    let ahead = if let ItemKind::Planned(ahead) = item.kind { ahead } else { 0 };
    (item.seen / PER_TICK).saturating_add(ahead.into())
}
