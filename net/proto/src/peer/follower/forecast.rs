//! Under rollback: the best guess at the turns between the confirmed ones and the present.

use tercio_core::{SeatId, Turn};

use super::Follower;
use crate::log::{Inbox, seats_in_order, take_items};
use crate::log::{ItemCount, Presence};
use crate::peer::context::Context;
use crate::wire::Preview;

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
}

impl Follower {
    /// Another player's unsealed batches, as far as they have arrived.
    fn inbox_of(&self, seat: SeatId) -> Option<&Inbox> {
        let term = self.term.as_ref()?;
        term.inboxes.get(seat.index()).or(term.previews.get(seat.index()))
    }

    /// Of how many turns it is known what another player does in them.
    pub(super) fn known_turns(&self, seat: SeatId) -> u64 {
        self.inbox_of(seat).map_or(0, Inbox::closed).max(self.log.turns())
    }

    /// Takes a relay's word of the batches that follow its first `turns` turns. When a delay
    /// ends, the newest datagram follows a gap, and those that it overtook are the ones to go by.
    pub(super) fn take_previews(&mut self, turns: u64, previews: Vec<Preview>, is_newest: bool) {
        let head = &self.log.head;
        let Some(term) = self.term.as_mut().filter(|_| head.turns() == turns) else { return };
        term.previews.resize_with(head.item_counts.len(), Inbox::default);
        for preview in previews {
            if let Some(inbox) = term.previews.get_mut(preview.seat.index())
                && (is_newest || turns + preview.counts.len() as u64 > inbox.closed())
            {
                inbox.replace(head, preview);
            }
        }
    }

    pub fn forecast(&mut self, forecast: &mut Forecast, context: &mut Context) {
        let (first, head) = (self.playback.turn, self.log.turns());
        let end = if self.log.has_ended() { head } else { u64::MAX };
        forecast.present = self.present.tick.min(end).max(first);
        forecast.turns.clear();
        // Turns that run again for a repair have been shown, and their events reported.
        let is_near =
            first >= self.pacer.tick() && forecast.present - first <= self.most_predicted();
        if is_near && self.playback.is_loaded() && self.config().settings.predicts() {
            let sealed = (first..forecast.present.min(head)).map_while(|n| self.log.turn(n));
            forecast.turns.extend(sealed);
            if first + forecast.turns.len() as u64 == head {
                self.guess_turns(forecast, context);
            }
            self.find_known(&mut forecast.known);
        }
        context.report.predicted_ticks = forecast.turns.len() as u64;
    }

    fn find_known(&self, known: &mut Vec<u64>) {
        let roster = &self.log.head.roster;
        known.clear();
        known.extend(roster.seat_ids().map(|seat| {
            let is_bot = roster.presence(seat) == Presence::Bot;
            let sender = if is_bot { roster.bot_runner() } else { Some(seat) };
            let sender = sender.filter(|seat| roster.plays(*seat) && Some(*seat) != self.seat);
            sender.map_or(u64::MAX, |seat| self.known_turns(seat))
        }));
    }

    /// Adds the unsealed turns, built as they will be sealed if no batch is late.
    fn guess_turns(&mut self, forecast: &mut Forecast, context: &mut Context) {
        let (config, head) = (self.config(), &self.log.head);
        let own = self.own_seat_in(head);
        forecast.item_counts.clone_from(&head.item_counts);
        for number in head.turns()..forecast.present {
            let mut entries = Vec::new();
            for seat in seats_in_order(number, head.item_counts.len()) {
                let batch = if !head.roster.plays(seat) {
                    None
                } else if Some(seat) == own {
                    Some((&self.outbox.items, self.own_mark(number)))
                } else {
                    self.inbox_of(seat).and_then(|inbox| inbox.batch(number))
                };
                if let Some(batch) = batch {
                    let sender = (seat, &mut forecast.item_counts[seat.index()]);
                    take_items(config, &head.roster, number, sender, batch, &mut entries);
                }
            }
            forecast.turns.push(Turn::new(number, entries).with_epoch(head.epoch));
        }
        if let Some(seat) = own {
            self.outbox.time_before(forecast.item_counts[seat.index()].next_item(), context);
        }
    }

    fn own_mark(&self, turn: u64) -> u64 {
        let sent = self.term.as_ref().and_then(|term| term.marks.get(turn).copied());
        sent.unwrap_or_else(|| self.outbox.mark_of(turn))
    }
}
