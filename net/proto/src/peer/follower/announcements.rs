//! Tells the game what the host's entries say, as their turns run.
//!
//! Turns that run only to catch up, or that a snapshot skips, are not announced one by one.
//! Afterwards the game is told how the roster differs from the one that it knows.

use tercio_core::{Entry, SeatId, Turn};

use crate::lobby::{MAX_CHAT_BYTES, check_text};
use crate::log::{Presence, Roster, SeatStatus, TurnLog};
use crate::peer::Event;
use crate::peer::event::EventQueue;

pub(super) struct Announcements {
    /// The roster as the game has been told it.
    told: Roster,
    own_seat: Option<SeatId>,
    /// The player whom the game takes to be the host until it is told of another.
    first_host: Option<SeatId>,
    /// The turn after the last one that was announced.
    next_turn: u64,
    has_gap: bool,
    /// How much game time this spectator is kept behind. It then reads chat in the log.
    delay_ms: u32,
}

impl Announcements {
    pub fn new(roster: Roster, own_seat: Option<SeatId>, first_host: Option<SeatId>) -> Self {
        Self { told: roster, own_seat, first_host, next_turn: 0, has_gap: false, delay_ms: 0 }
    }

    pub fn set_delay(&mut self, delay_ms: u32, events: &mut EventQueue) {
        if std::mem::replace(&mut self.delay_ms, delay_ms) != delay_ms {
            events.push(Event::KeptBehind(delay_ms));
        }
    }

    pub fn announce(&mut self, turn: &Turn, events: &mut EventQueue) {
        self.has_gap |= std::mem::replace(&mut self.next_turn, turn.number() + 1) != turn.number();
        turn.entries().iter().for_each(|entry| self.tell(entry, turn.number() == 0, events));
    }

    /// Tells a game that has caught up, and will begin `next_turn` next, what it missed.
    pub fn catch_up(&mut self, next_turn: u64, log: &TurnLog, events: &mut EventQueue) {
        if !self.has_gap && self.next_turn == next_turn {
            return;
        }
        // The turns that have yet to run will announce their own entries.
        let mut expected = self.told.clone();
        for turn in (next_turn..log.turns()).filter_map(|number| log.turn(number)) {
            turn.entries().iter().for_each(|entry| expected.apply(entry));
        }
        let missed = entries_between(&expected, &log.head.roster, log.head.fork.is_none());
        missed.iter().for_each(|entry| self.tell(entry, false, events));
        (self.next_turn, self.has_gap) = (next_turn, false);
    }

    fn takeover_by(&self, entry: &Entry) -> Option<Event> {
        let &Entry::Join(seat) = entry else { return None };
        let status =
            self.told.statuses.get(seat.index()).filter(|it| it.presence == Presence::Bot)?;
        status.claim.clone().map(|(identity, name)| Event::TookSeat { seat, name, identity })
    }

    fn tell(&mut self, entry: &Entry, is_first_turn: bool, events: &mut EventQueue) {
        let event = self.takeover_by(entry).or(Event::of_entry(entry, self.told.statuses.len()));
        let event = event.filter(|event| match event {
            &Event::HostChanged { host, majority } => {
                !majority || !(is_first_turn || self.told.host.or(self.first_host) == Some(host))
            }
            // A player hears of its own absence only if that took it out of the game.
            &Event::Away(seat) => Some(seat) != self.own_seat,
            &Event::Returned(seat) if Some(seat) == self.own_seat => {
                matches!(self.told.presence(seat), Presence::Left(_))
            }
            Event::Chat { text, .. } => {
                self.delay_ms > 0 && check_text("", text, MAX_CHAT_BYTES).is_ok()
            }
            _ => true,
        });
        event.into_iter().for_each(|event| events.push(event));
        self.told.apply(entry);
    }
}

/// The entries that would turn the roster `known` into `actual`.
fn entries_between(known: &Roster, actual: &Roster, majority: bool) -> Vec<Entry> {
    // Every field is named, so that a new one cannot be forgotten here.
    let &Roster { statuses: _, host, paused, paused_by, speed, delay: _, end: _ } = actual;
    let mut entries = Vec::new();
    entries.extend((known.host != host).then_some(Entry::Handover { host, majority }));
    for ((seat, status), known) in actual.seats().zip(&known.statuses) {
        let &SeatStatus { presence, retired, ref claim, pauses: _, session: _ } = status;
        if let Some((identity, name)) = claim.clone().filter(|_| *claim != known.claim) {
            entries.push(Entry::Claim { seat, key: identity.0, name });
        }
        let is_taken_over = known.presence == Presence::Bot && status.is_player();
        entries.extend(is_taken_over.then_some(Entry::Join(seat)));
        entries.extend(match presence {
            _ if presence == if is_taken_over { Presence::Here } else { known.presence } => None,
            Presence::Left(reason) => Some(Entry::Leave(seat, reason)),
            Presence::Away => Some(Entry::Away(seat)),
            Presence::Here => Some(Entry::Back(seat)),
            Presence::Empty | Presence::Bot => None,
        });
        entries.extend((retired && !known.retired).then_some(Entry::Retire(seat)));
    }
    entries.extend((known.speed != speed).then_some(Entry::Speed(speed)));
    let pause = if paused { Entry::Pause(paused_by) } else { Entry::Resume(None) };
    entries.extend((known.paused != paused).then_some(pause));
    entries
}

#[cfg(test)]
mod tests {
    use tercio_core::LeaveReason;

    use super::super::fixture::{copy, seal};
    use super::*;

    #[test]
    fn a_game_that_skipped_turns_hears_only_what_still_holds() {
        let (mut copy, mut events) = (copy(3, |_| {}), EventQueue::default());
        let mut announcements = Announcements::new(copy.roster().clone(), None, None);
        seal(&mut copy, vec![Entry::Away(SeatId(0)), Entry::Away(SeatId(2))]);
        seal(&mut copy, vec![Entry::Back(SeatId(0))]);
        let next = seal(&mut copy, vec![Entry::Pause(SeatId(0))]);
        announcements.catch_up(next.number(), &copy.log, &mut events);
        assert_eq!([events.pop(), events.pop()], [Some(Event::Away(SeatId(2))), None]);
        announcements.announce(&next, &mut events);
        assert_eq!(events.pop(), Some(Event::Paused(SeatId(0))));
    }

    #[test]
    fn a_player_who_returns_hears_neither_that_it_was_away_nor_of_the_host_that_it_called() {
        let (mut copy, mut events) = (copy(2, |_| {}), EventQueue::default());
        let (host, own) = (Some(SeatId(0)), SeatId(1));
        let mut announcements = Announcements::new(copy.roster().clone(), Some(own), host);
        seal(&mut copy, vec![Entry::Handover { host, majority: true }, Entry::Away(own)]);
        announcements.catch_up(1, &copy.log, &mut events);
        announcements.announce(&seal(&mut copy, vec![Entry::Back(own)]), &mut events);
        assert_eq!(events.pop(), None);

        let dropped = vec![Entry::Leave(own, LeaveReason::TimedOut), Entry::Join(own)];
        announcements.announce(&seal(&mut copy, dropped), &mut events);
        let told = [Event::Left(own, LeaveReason::TimedOut), Event::Returned(own)];
        assert_eq!([events.pop(), events.pop()], told.map(Some));
    }
}
