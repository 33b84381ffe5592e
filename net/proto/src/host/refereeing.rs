//! State sync: the host runs a [`Referee`], and sends its guests that one's packets in place of the
//! log. They learn the log and the seed with the verdict.

use std::ops::Range;
use std::time::Duration;

use tercio_core::{EndReason, Entry, Outcome, SeatId, SeatResult, StateHash, Viewer};

use super::{Guest, Host, Stage};
use crate::channel::Parcel;
use crate::config::MatchConfig;
use crate::driver::{Action, ConnId};
use crate::ledger::Ledger;
use crate::log::{History, shadow_of};
use crate::referee::{MAX_FEEDBACK, Referee};
use crate::time::{MS, Micros, SECOND, Time};
use crate::verdict::{Confirmation, Verdict};
use crate::wire::{Message, Part, Position, Turns, Up, check_of};

/// A referee that is behind the log runs this many turns before the network is looked after again.
const TURNS_AT_ONCE: u64 = 64;
/// While no turn is sealed, updates go out this often, so that losses are still made good.
const IDLE_INTERVAL: Micros = 200 * MS;
/// How long a guest that is within reach has to acknowledge the last state.
const LAST_UPDATE_TIMEOUT: Micros = 15 * SECOND;
/// A relay whose journal lacks the last turn after this long gives the verdict, and reveals nothing.
const JOURNAL_TIMEOUT: Micros = 30 * SECOND;
/// What a datagram has for a packet and turns together.
const DATAGRAM_BUDGET: usize = 980;
/// A referee's packets leave in bursts of this many, which a transport's small queue can take.
const BURST: usize = 2;

#[derive(Default)]
pub(super) struct Refereeing {
    referee: Option<Box<dyn Referee>>,
    is_started: bool,
    /// The turns that the referee has run.
    turns: u64,
    hash: Option<StateHash>,
    published: Time,
    pub is_behind: bool,
    pub fault: Option<String>,
}

impl Refereeing {
    pub fn running(&mut self) -> Option<&mut (dyn Referee + 'static)> {
        self.referee.as_deref_mut().filter(|_| self.is_started)
    }

    pub fn is_over(&self) -> bool {
        self.is_started && self.referee.as_ref().is_some_and(|referee| referee.is_over())
    }

    pub fn take_feedback(&mut self, now: Time, conn: ConnId, feedback: &[u8]) {
        if let Some(referee) = self.running().filter(|_| feedback.len() <= MAX_FEEDBACK) {
            referee.take_feedback(now, conn, feedback);
        }
    }

    /// Packs a guest's next packet, and the turns as it may know them. Returns the packet's size.
    pub fn pack(
        &mut self,
        now: Time,
        guest: &mut Guest,
        history: &History,
        parcel: &mut Parcel,
    ) -> usize {
        let (seat, conn) = (guest.seat, guest.link.conn);
        let packet = self.running().and_then(|referee| referee.poll_packet(conn));
        let size = packet.as_ref().map_or(0, Vec::len);
        let shadows = |range: Range<u64>| {
            let mut bytes = Vec::new();
            let turns = range.filter_map(|number| history.turn(number));
            turns.for_each(|turn| shadow_of(&turn, seat).encode_into(&mut bytes));
            bytes
        };
        // The parts are taken last to first, and a packet follows the receipts that it reflects.
        parcel.parts.extend(packet.map(Part::State));
        parcel.is_unhurried = true;
        guest.turns.pack(
            now,
            (&mut guest.link, parcel),
            0..history.turns(),
            DATAGRAM_BUDGET.saturating_sub(size),
            |turn| shadows(turn..turn + 1).len(),
            |range| Part::Turns(Turns { first: range.start, bytes: shadows(range), tag: None }),
        );
        size
    }
}

impl Host {
    /// Gives the host the referee that a match under state sync needs. It keeps the first.
    pub fn set_referee(&mut self, referee: Box<dyn Referee>) {
        self.refereeing.referee.get_or_insert(referee);
    }

    /// Why the referee abandoned the match, if it did.
    pub fn referee_fault(&self) -> Option<&str> {
        self.refereeing.fault.as_deref()
    }

    pub(super) fn is_thin(&self) -> bool {
        self.config.settings.is_thin()
    }

    pub(super) fn is_referee_ready(&self) -> bool {
        !self.is_thin() || (self.refereeing.is_started && !self.refereeing.is_behind)
    }

    /// The match as a guest may know it.
    pub(super) fn public_config(&self) -> MatchConfig {
        let config = self.config.clone();
        if self.is_thin() { config.with_seed(0) } else { config }
    }

    /// Has the referee run the turns that are sealed, and prepare the updates that are due.
    pub(super) fn tend_referee(&mut self) {
        if !self.is_thin() || matches!(self.stage, Stage::Lobby | Stage::Closed) {
            return;
        }
        self.start_referee();
        let has_run = self.run_referee();
        let state = &mut self.refereeing;
        let idle = self.now - state.published;
        let is_still = self.history.head.roster.paused || self.history.has_ended();
        let is_due = has_run || (is_still && idle >= IDLE_INTERVAL);
        if state.is_behind || !is_due {
            return;
        }
        state.published = self.now;
        let Some(referee) = state.running() else { return };
        referee.retain(&|conn| self.guests.get(&conn).is_some_and(|guest| guest.is_open));
        let idle = if has_run { 0 } else { idle.min(SECOND).unsigned_abs() };
        referee.publish(self.now, is_still.then(|| Duration::from_micros(idle)));
        if let Some(fault) = referee.fault().map(str::to_owned) {
            self.abandon(fault);
        }
        self.send_packets();
    }

    fn start_referee(&mut self) {
        let state = &mut self.refereeing;
        if state.is_started || state.fault.is_some() {
            return;
        }
        let Some((referee, charter)) = state.referee.as_mut().zip(self.charter.as_ref()) else {
            if !matches!(self.stage, Stage::Loading) {
                self.abandon("state sync needs a referee, and this host has none".into());
            }
            return;
        };
        if let Err(error) = referee.start(&charter.config) {
            return self.abandon(format!("the referee cannot play this match: {error}"));
        }
        state.is_started = true;
        let open = self.guests.values().filter(|guest| guest.is_open).map(|guest| guest.link.conn);
        open.collect::<Vec<_>>().into_iter().for_each(|conn| self.open_updates(conn));
    }

    fn abandon(&mut self, fault: String) {
        if self.refereeing.fault.is_none() {
            self.broadcast(&Message::Denied(fault.clone()), |_| true);
            self.refereeing.fault = Some(fault);
        }
        self.stop = self.stop.or(Some(EndReason::Abandoned));
    }

    /// Returns whether there was a turn to run.
    fn run_referee(&mut self) -> bool {
        let (first, head) = (self.refereeing.turns, self.history.turns());
        let end = head.min(first + TURNS_AT_ONCE);
        let Some(referee) = self.refereeing.running().filter(|_| first < end) else { return false };
        let (interval, mut hash) = (u64::from(self.config.settings.hash_interval), None);
        for number in first..end {
            self.history.turn(number).iter().for_each(|turn| referee.run(turn));
            let is_last = number + 1 == head && self.history.has_ended();
            hash = (is_last || (number + 1).is_multiple_of(interval)).then(|| referee.hash());
            self.history.set_check(number, hash.map(check_of));
        }
        let state = &mut self.refereeing;
        (state.turns, state.hash, state.is_behind) = (end, hash, end < head);
        self.judge.decided = end;
        let second = self.config.turns_in_ms(1_000);
        if end == head && first / second != end / second {
            self.retire_the_defeated();
        }
        true
    }

    fn retire_the_defeated(&mut self) {
        let Some(referee) = self.refereeing.running().filter(|it| !it.is_over()) else { return };
        let outcome = referee.outcome();
        for seat in self.sealer.plan.seat_ids() {
            if has_lost(&outcome, seat) && self.sealer.plan.plays(seat) {
                self.sealer.decide(Entry::Retire(seat));
            }
        }
    }

    fn has_packet(&mut self, conn: ConnId) -> bool {
        self.refereeing.running().is_some_and(|referee| referee.has_packet(conn))
    }

    fn send_packets(&mut self) {
        for conn in self.guests.keys().copied().collect::<Vec<_>>() {
            for _ in 0..BURST {
                if self.has_packet(conn) {
                    self.guests.entry(conn).and_modify(|guest| guest.link.force());
                    self.flush(conn);
                }
            }
        }
    }

    /// Counts what was sent beside a packet from action `first` on, and asks for the next datagram.
    pub(super) fn note_sent(&mut self, conn: ConnId, first: usize, packet: usize) {
        let sizes = self.out.actions.range(first..).map(|action| match action {
            Action::Datagram(_, bytes) | Action::Message(_, bytes) => bytes.len(),
            _ => 0,
        });
        let beside = sizes.sum::<usize>().saturating_sub(packet);
        self.refereeing.running().into_iter().for_each(|referee| referee.charge(conn, beside));
        if self.has_packet(conn) {
            self.guests.entry(conn).and_modify(|guest| guest.link.hurry());
        }
    }

    /// Where a thin client's log must go on from, unless it can go on from what it holds.
    pub(super) fn shadow_for(&self, guest: &Guest, position: &Position) -> Option<Box<Ledger>> {
        let head = &self.history.head;
        let goes_on = !position.stateless
            && position.log_epoch == head.epoch
            && position.chain.turns() <= head.turns();
        (self.is_thin() && !goes_on).then(|| Box::new(head.shadow(guest.seat)))
    }

    pub(super) fn open_updates(&mut self, conn: ConnId) {
        let Some(guest) = self.guests.get(&conn) else { return };
        let spectator = match self.config.settings.spectators_see_all {
            true => Viewer::Omniscient,
            false => Viewer::Public,
        };
        let viewer = guest.seat.map_or(spectator, Viewer::Seat);
        self.refereeing.running().into_iter().for_each(|referee| referee.open(conn, viewer));
    }

    /// Whether a crash could no longer make the match go on with its secrets out.
    pub(super) fn may_reveal(&self) -> bool {
        self.seat.is_some() || self.journalled >= self.history.turns()
    }

    /// The referee's verdict, once it has run the last turn and the journal holds that.
    pub(super) fn refereed_verdict(&mut self) -> Option<Verdict> {
        let (turns, final_hash) = (self.history.turns(), self.refereeing.hash);
        let has_run_all = self.refereeing.turns == turns;
        if !self.may_reveal() && self.now - self.stage_since < JOURNAL_TIMEOUT {
            return None;
        }
        let Some(referee) = self.refereeing.running() else {
            let (confirmation, outcome) =
                (Confirmation::Unconfirmed, self.undecided_outcome(Confirmation::Unconfirmed));
            return Some(Verdict { confirmation, turns, outcome, final_hash: None });
        };
        let (confirmation, outcome) = (Confirmation::Refereed, referee.outcome());
        has_run_all.then_some(Verdict { confirmation, turns, outcome, final_hash })
    }

    /// Whether a guest holds the referee's last picture, or has had the time to.
    pub(super) fn has_seen_end(&self, guest: &Guest) -> bool {
        let referee = self.refereeing.referee.as_ref().filter(|_| self.refereeing.is_started);
        referee.is_none_or(|referee| {
            (guest.up.turns >= self.history.turns() && referee.is_delivered(guest.link.conn))
                || self.now - guest.progressed.max(self.stage_since) > LAST_UPDATE_TIMEOUT
        })
    }

    /// What was kept from thin clients, to precede the verdict.
    pub(super) fn revelation(&self) -> Option<Message> {
        let (seed, head) = (self.config.header.start().seed(), &self.history.head);
        let is_due = self.is_thin() && self.may_reveal();
        is_due.then(|| Message::Reveal { seed, ledger: Box::new(head.clone()) })
    }

    /// Whether the game says that a player is out of it.
    pub(super) fn is_defeated(&self, seat: SeatId) -> bool {
        match self.refereeing.referee.as_ref().filter(|_| self.refereeing.is_started) {
            Some(referee) => has_lost(&referee.outcome(), seat),
            None => self.guest_in(seat).is_some_and(|guest| guest.says(Up::DEFEATED)),
        }
    }
}

fn has_lost(outcome: &Outcome, seat: SeatId) -> bool {
    outcome.seats().get(seat.index()).is_some_and(|part| part.result() == SeatResult::Lost)
}
