//! Puts each turn's checks to the vote, and has those who are wrong repaired.
//!
//! When the checks are split, the players run again from their last agreed state. If that does not
//! settle it, a referee is summoned. Only if there is none does the match stop.

use std::collections::BTreeMap;

use tercio_core::{Difference, EndReason, SeatId};

use super::cases::{Attempt, Cases, Key};
use super::vote::{Ballot, MAX_UNJUDGED, Ruling, Standing, Tally};
use super::{Guest, Host};
use crate::desync::bounded;
use crate::driver::ConnId;
use crate::time::{Micros, SECOND};
use crate::wire::Message;

/// A turn is judged without the players who are this far behind it, in real time, and stand still.
const PATIENCE: Micros = 30 * SECOND;
/// A player stands still after this long without playing a turn. In a new epoch and at the end,
/// everyone has this long to report.
const STANDSTILL: Micros = 3 * SECOND;
/// A lone witness's checks are kept for this many turns. Older turns go without an agreed check,
/// and a second witness is compared from there on.
const PROVISIONAL_TURNS: u64 = 8_000;
/// How often a player who referees may run a turn again in order to get the same check twice.
const REFEREE_RERUNS: u32 = 3;

#[derive(Default)]
pub(super) struct Judge {
    /// The turns before this one have their agreed check in the log, or will never have one.
    pub decided: u64,
    dispute: Option<Dispute>,
    /// Once a dispute has proved undecidable: its turn, and the player with whom the others are
    /// compared from there on. Its checks are in the log, but nobody records them.
    reference: Option<(u64, SeatId)>,
    pub cases: Cases,
}

/// The first undecided turn, while its checks are split.
#[derive(Default)]
struct Dispute {
    first_runs: BTreeMap<SeatId, Attempt>,
    reruns: u32,
}

impl Judge {
    /// The turns whose checks may be recorded.
    pub fn trusted(&self) -> u64 {
        self.reference.map_or(self.decided, |(turn, _)| turn)
    }
}

impl Host {
    /// Whether a dispute or a report is under way.
    pub(super) fn is_judging(&self) -> bool {
        self.judge.dispute.is_some() || self.judge.cases.pending(self.now).next().is_some()
    }

    pub(super) fn judge_checks(&mut self) {
        if self.is_thin() {
            return;
        }
        while self.judge.decided < self.history.settled.turns() {
            let turn = self.judge.decided;
            match self.rule_on(turn) {
                Ruling::Agreed(check) => self.history.set_check(turn, Some(check)),
                Ruling::Pass => self.history.set_check(turn, None),
                _ if self.verdict.is_some() => self.history.set_check(turn, None),
                Ruling::Wait | Ruling::Provisional => break,
                Ruling::Split => {
                    if self.order_reruns(turn) || self.await_referee() {
                        break;
                    }
                    self.give_up_dispute(turn);
                    continue;
                }
            }
            (self.judge.dispute, self.judge.decided) = (None, turn + 1);
        }
        self.verify_reporters();
        self.announce_overdue_cases(false);
    }

    /// Whether a guest's checks stand by themselves. The player of a match for one holds the only
    /// simulation, as in a match without a network. On a relay, it may yet restart or be refereed.
    pub(super) fn is_authority(&self, guest: &Guest) -> bool {
        let Some(seat) = guest.seat else { return guest.is_referee };
        let is_only_player = || self.lobby.seats.iter().filter_map(|it| it.identity).count() == 1;
        self.judge.reference.is_some_and(|(_, reference)| reference == seat)
            || ((self.seat.is_some() || self.verdict.is_some()) && is_only_player())
    }

    fn rule_on(&self, turn: u64) -> Ruling {
        let (turns, has_ended) = (self.history.turns(), self.history.has_ended());
        let is_hashed = (turn + 1).is_multiple_of(self.config.settings.hash_interval.into());
        if !(is_hashed || (has_ended && turn + 1 == turns)) {
            return Ruling::Pass;
        }
        let is_old = turns - turn > (PATIENCE / self.period()).clamp(300, 30_000) as u64;
        let is_overdue = (is_old || has_ended) && self.now - self.stage_since > STANDSTILL;
        let ballot_of = |guest: Option<&Guest>, is_due: bool| {
            let is_at_work = guest.is_some_and(|it| self.now - it.progressed < STANDSTILL);
            let is_awaited = self.verdict.is_none() && (is_at_work || (is_due && !is_overdue));
            match guest.map_or(Ballot::Awaited, |guest| guest.reporter.ballot(turn)) {
                Ballot::Awaited if !is_awaited => Ballot::Absent,
                ballot => ballot,
            }
        };
        let players = self.history.head.roster.seats();
        let players = players.filter(|(seat, _)| !self.judge.cases.is_struck_out(*seat));
        let tally: Tally =
            players.map(|(seat, place)| ballot_of(self.guest_in(seat), place.votes())).collect();
        let authority = self.guests.values().find(|guest| self.is_authority(guest));
        let referee = authority.or_else(|| self.guests.values().find(|guest| guest.is_referee));
        let ruling = match referee.map(|guest| (ballot_of(Some(guest), true), &guest.reporter)) {
            Some((Ballot::Says(check), _)) if authority.is_some() => Ruling::Agreed(check),
            Some((Ballot::Says(check), reporter)) => {
                tally.rule_for_referee(check, reporter.said_before(turn, check), has_ended)
            }
            Some((Ballot::Awaited, _)) => Ruling::Wait,
            _ => tally.rule(),
        };
        let lead = || {
            let players = self.guests.values().filter(|guest| guest.seat.is_some());
            let checks = players.map(|guest| &guest.reporter.checks);
            checks
                .filter(|it| it.base() <= turn)
                .map(|it| it.end().saturating_sub(turn))
                .max()
                .unwrap_or(0)
        };
        match ruling {
            Ruling::Provisional if lead() >= PROVISIONAL_TURNS => Ruling::Pass,
            Ruling::Wait if lead() >= MAX_UNJUDGED => Ruling::Pass,
            ruling => ruling,
        }
    }

    /// Has each player who has run the turn only once run it again. Returns whether there was one.
    fn order_reruns(&mut self, turn: u64) -> bool {
        let (dispute, mut is_ordered) = (self.judge.dispute.get_or_insert_default(), false);
        for guest in self.guests.values_mut() {
            let (Some(seat), Some(round), Ballot::Says(_)) =
                (guest.seat, guest.reporter.round, guest.reporter.ballot(turn))
            else {
                continue;
            };
            let run = (guest.session, round);
            let is_first = *dispute.first_runs.entry(seat).or_insert(run) == run;
            if is_first || (guest.is_referee && dispute.reruns < REFEREE_RERUNS) {
                dispute.reruns += u32::from(guest.is_referee);
                (guest.reporter.standing, guest.progressed) = (Standing::Rerunning, self.now);
                self.out.send(guest.link.conn, &Message::Rerun(round));
                is_ordered = true;
            }
        }
        is_ordered
    }

    /// Nobody can be shown to be right, so the match stops. Treating one player as right makes the
    /// others compare their states with its own, which is what the report needs.
    fn give_up_dispute(&mut self, turn: u64) {
        let has_voted = |seat: &SeatId| {
            self.guest_in(*seat).is_some_and(|g| matches!(g.reporter.ballot(turn), Ballot::Says(_)))
        };
        let first = self.history.head.roster.seat_ids().find(has_voted);
        self.judge.reference = first.map(|seat| (self.judge.trusted(), seat));
        self.stop = Some(EndReason::Desync);
    }

    fn verify_reporters(&mut self) {
        let (decided, history) = (self.judge.decided, &self.history);
        let verify = |guest: &mut Guest| {
            // A relay's referee is never put right by players.
            let is_infallible = guest.is_referee && guest.seat.is_none();
            let agreed = |turn| history.check(turn).filter(|_| !is_infallible);
            Some((guest.link.conn, guest.reporter.verify(decided, agreed)?))
        };
        let wrong: Vec<_> = self.guests.values_mut().filter_map(verify).collect();
        wrong.into_iter().for_each(|(conn, turn)| self.repair(conn, turn));
    }

    fn repair(&mut self, conn: ConnId, turn: u64) {
        let (guest, is_proven) = (&self.guests[&conn], turn < self.judge.trusted());
        let round = guest.reporter.round.unwrap_or(0);
        if let Some(seat) = guest.seat {
            if self.judge.cases.is_struck_out(seat) {
                return;
            }
            self.open_case((seat, turn), (guest.session, round), is_proven);
        }
        self.out.send(conn, &Message::Wrong { round, turn, is_proven });
        self.order_snapshot_to_repair(conn, turn);
    }

    fn open_case(&mut self, key: Key, attempt: Attempt, is_proven: bool) {
        self.judge.cases.open(self.now, key, is_proven);
        if is_proven {
            self.judge.cases.strike(self.now, key.0, attempt, self.config.settings.max_repairs);
        }
    }

    /// A finding can only ever count against the player who sends it.
    pub(super) fn take_finding(&mut self, conn: ConnId, turn: u64, fields: &[Difference]) {
        let Some(&Guest { seat: Some(seat), session, .. }) = self.guests.get(&conn) else { return };
        if turn >= self.history.turns() || self.is_thin() {
            return;
        }
        let cases = &self.judge.cases;
        if !cases.contains((seat, turn)) && !cases.is_struck_out(seat) {
            // It found this itself, by running again.
            self.open_case((seat, turn), (session ^ turn, u32::MAX), true);
        }
        self.announce((seat, turn), bounded(fields));
    }

    pub(super) fn announce_overdue_cases(&mut self, all: bool) {
        let pending = self.judge.cases.pending(self.now);
        let due: Vec<_> = pending.filter(|(_, is_overdue)| all || *is_overdue).collect();
        due.into_iter().for_each(|(key, _)| self.announce(key, Vec::new()));
    }

    fn announce(&mut self, key @ (seat, turn): Key, fields: Vec<Difference>) {
        if let Some(decided) = self.judge.cases.close(key, &fields) {
            let notice = Message::Desync { turn, seat, decided, fields };
            self.broadcast(&notice, |guest| guest.is_open && guest.delay_ms == 0);
        }
    }

    /// Tells a player about the desyncs that it may have missed while it was not connected.
    pub(super) fn repeat_notices(&mut self, conn: ConnId) {
        for ((seat, turn), decided, fields) in self.judge.cases.closed() {
            self.out.send(conn, &Message::Desync { turn, seat, decided, fields: fields.to_vec() });
        }
    }
}
