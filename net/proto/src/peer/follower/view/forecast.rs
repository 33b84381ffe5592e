//! Under rollback: the best guess at the turns between the confirmed ones and the predicted tick.

use tercio_core::{SeatId, Turn};

use super::LogCopy;
use super::prediction_clock::{known_turns, max_predicted};
use crate::log::{ItemCount, Presence, seats_in_order, take_items};
use crate::peer::follower::epoch::CurrentEpoch;
use crate::peer::follower::outbox::Outbox;
use crate::peer::follower::sim::Sim;

/// What [`Peer::forecast`](crate::Peer::forecast) expects of the turns that the game should show
/// and has not been handed yet. Keep one and have it filled each frame.
#[derive(Clone, Debug, Default)]
pub struct Forecast {
    present: u64,
    turns: Vec<Turn>,
    known: Vec<u64>,
    item_counts: Vec<ItemCount>,
}

impl Forecast {
    /// How many ticks the game should show by now.
    pub fn present(&self) -> u64 {
        self.present
    }

    /// The turns from the last one handed out up to the present, with every command and input that
    /// has been heard of. There are none while the game catches up.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Whether a turn holds all that a seat does in it. If not, the seat's input is to be guessed.
    pub fn is_known(&self, seat: SeatId, turn: u64) -> bool {
        self.known.get(seat.index()).is_none_or(|known| turn < *known)
    }

    /// Looks ahead from the game's state to the predicted tick. If unsealed turns were guessed,
    /// returns how many of this player's items the forecast shows.
    pub(in crate::peer::follower) fn fill(
        &mut self,
        predicted_tick: u64,
        sim: &Sim,
        (copy, epoch, outbox): (&LogCopy, Option<&CurrentEpoch>, &Outbox),
    ) -> Option<u64> {
        let (first, head, roster) = (sim.playhead.turn, copy.log.turns(), copy.roster());
        let end = if copy.log.has_ended() { head } else { u64::MAX };
        self.present = predicted_tick.min(end).max(first);
        self.turns.clear();
        // Turns that run again for a repair have been shown, and their events reported.
        let is_near = first >= sim.playhead.frontier && self.present - first <= max_predicted(copy);
        if !is_near || !sim.is_ready() || !copy.settings().predicts() {
            return None;
        }
        self.known.clear();
        self.known.extend(roster.seat_ids().map(|seat| {
            let is_bot = roster.presence(seat) == Presence::Bot;
            let sender = if is_bot { roster.bot_runner() } else { Some(seat) };
            let sender = sender.filter(|seat| roster.plays(*seat) && Some(*seat) != copy.seat);
            sender.map_or(u64::MAX, |seat| known_turns(seat, copy, epoch))
        }));
        self.turns.extend((first..self.present.min(head)).map_while(|turn| copy.log.turn(turn)));
        if first + self.turns.len() as u64 != head {
            return None;
        }
        self.guess_turns(copy, epoch, outbox);
        copy.seat_in(&copy.log.head).map(|seat| self.item_counts[seat.index()].next_item())
    }

    /// Adds the unsealed turns, built as they will be sealed if no batch is late.
    fn guess_turns(&mut self, copy: &LogCopy, epoch: Option<&CurrentEpoch>, outbox: &Outbox) {
        let (head, own) = (&copy.log.head, copy.seat_in(&copy.log.head));
        self.item_counts.clone_from(&head.item_counts);
        for number in head.turns()..self.present {
            let mut entries = Vec::new();
            for seat in seats_in_order(number, head.item_counts.len()) {
                let batch = if !head.roster.plays(seat) {
                    None
                } else if Some(seat) == own {
                    let closed = epoch.and_then(|epoch| epoch.batch_ends().get(number).copied());
                    Some((outbox.items(), closed.unwrap_or_else(|| outbox.batch_end_of(number))))
                } else {
                    epoch.and_then(|epoch| epoch.batches_of(seat)?.batch(number))
                };
                if let Some(batch) = batch {
                    let sender = (seat, &mut self.item_counts[seat.index()]);
                    take_items(copy.config(), &head.roster, number, sender, batch, &mut entries);
                }
            }
            self.turns.push(Turn::new(number, entries).with_epoch(head.epoch));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::SyncMode;
    use crate::peer::follower::fixture::{at, copy};
    use crate::wire::{Item, ItemKind};

    #[test]
    fn a_forecast_has_this_player_s_command_in_its_turn_and_leaves_others_unknown() {
        let copy = copy(2, |it| it.sync = SyncMode::Rollback);
        let (mut sim, mut outbox, mut forecast) =
            (Sim::new(), Outbox::default(), Forecast::default());
        sim.set_valid(true);
        sim.join(0, false);
        outbox.add(at(0), Item { kind: ItemKind::Command, seen: 0, bytes: vec![7] }, 2);
        assert_eq!(forecast.fill(4, &sim, (&copy, None, &outbox)), Some(1));
        let commands: Vec<_> = forecast.turns().iter().map(|it| it.commands().count()).collect();
        assert_eq!(commands, [0, 0, 1, 0]);
        assert!(forecast.is_known(SeatId(1), 3) && !forecast.is_known(SeatId(0), 1));
    }
}
