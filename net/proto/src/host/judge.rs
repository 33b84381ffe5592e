//! Compares the peers' checks, decides who is wrong, and sees each desync through to its report.

use std::collections::BTreeMap;

use tercio_core::{Difference, EndReason, SeatId};

use super::{Guest, Host};
use crate::channel::Window;
use crate::desync::bounded;
use crate::driver::ConnId;
use crate::ledger::Presence;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Check, Message, Run};

/// The most checks that are kept for one peer while they wait to be judged.
const MAX_UNJUDGED: u64 = 32_768;
/// A turn is judged without the players who are this far behind it, in real time.
const PATIENCE: Micros = 30 * SECOND;
/// In a new epoch, the players have this long to report older turns.
const SETTLING_IN: Micros = 3 * SECOND;
/// A desync is announced without its fields if the peer has not named them by then.
const FINDING_TIMEOUT: Micros = 15 * SECOND;
const MAX_CASES_PER_SEAT: usize = 128;

#[derive(Default)]
pub(super) struct Judge {
    /// The turns before this one have their agreed check in the log, or will never have one.
    pub decided: u64,
    /// The turn that the players were told to run again.
    dispute: Option<u64>,
    /// Once a dispute has proved undecidable, the player with whom the others are compared.
    pub reference: Option<SeatId>,
    cases: BTreeMap<(SeatId, u64), Case>,
    /// By seat, how often it went wrong, and in which session and round it last did.
    strikes: BTreeMap<SeatId, (u32, (u64, u32))>,
}

/// One player's desync at one turn.
struct Case {
    opened: Time,
    /// Set once it has been announced.
    fields: Option<Vec<Difference>>,
}

impl Judge {
    /// A player that connects reports again what it reported before, which is no second run.
    pub fn start_afresh(&mut self) {
        self.dispute = None;
    }

    pub fn is_busy(&self) -> bool {
        self.dispute.is_some() || self.cases.values().any(|case| case.fields.is_none())
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Standing {
    #[default]
    Sound,
    Wrong,
    Rerunning,
}

/// One peer's checks. Those before the window were right.
#[derive(Default)]
pub(super) struct Reporter {
    pub round: Option<u32>,
    pub standing: Standing,
    pub checks: Window<Option<Check>>,
}

impl Reporter {
    pub fn follow(&mut self, round: u32, unverified: u64) {
        if self.round.is_none_or(|known| round > known) {
            let checks = Window::starting_at(unverified);
            *self = Self { round: Some(round), standing: Standing::Sound, checks };
        }
    }

    /// Returns whether the run left a gap.
    pub fn accept(&mut self, round: u32, run: Run<Option<Check>>) -> bool {
        self.round == Some(round)
            && self.checks.accept(run, |checks, _| checks.len() < MAX_UNJUDGED)
    }

    fn ballot(&self, turn: u64) -> Ballot {
        match (self.standing, self.checks.get(turn)) {
            (Standing::Wrong, _) => Ballot::Abstains,
            (Standing::Rerunning, _) => Ballot::Awaited,
            (_, Some(Some(check))) => Ballot::Says(*check),
            (_, Some(None)) => Ballot::Abstains,
            (_, None) if turn < self.checks.base() => Ballot::Abstains,
            (_, None) => Ballot::Awaited,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ballot {
    Says(Check),
    Awaited,
    Abstains,
}

enum Ruling {
    Agreed(Option<Check>),
    NotYet,
    Split,
}

impl Host {
    pub(super) fn judge_checks(&mut self) {
        if self.is_thin() {
            return;
        }
        while self.judge.decided < self.history.settled.turns() {
            let turn = self.judge.decided;
            match self.rule_on(turn) {
                Ruling::Agreed(check) => self.history.set_check(turn, check),
                Ruling::NotYet => break,
                Ruling::Split if self.judge.dispute == Some(turn) => {
                    self.give_up_dispute(turn);
                    continue;
                }
                Ruling::Split => {
                    self.order_rerun(turn);
                    break;
                }
            }
            self.judge.dispute.take_if(|disputed| *disputed == turn);
            self.judge.decided += 1;
        }
        self.verify_reporters();
        self.announce_overdue_cases(false);
    }

    fn rule_on(&self, turn: u64) -> Ruling {
        let is_old =
            self.history.turns() - turn > (PATIENCE / self.period()).clamp(300, 30_000) as u64;
        let is_overdue =
            (is_old && self.now - self.stage_since > SETTLING_IN) || self.verdict.is_some();
        let decides =
            |g: &&Guest| g.is_referee || (g.seat.is_some() && g.seat == self.judge.reference);
        match self.guests.values().find(decides).map(|guest| guest.reporter.ballot(turn)) {
            Some(Ballot::Says(check)) => return Ruling::Agreed(Some(check)),
            Some(Ballot::Awaited) if !is_overdue => return Ruling::NotYet,
            _ => {}
        }
        let mut ballots: Vec<_> = self
            .history
            .head
            .roster
            .seats()
            .filter_map(|(seat, place)| {
                let ballot =
                    self.guest_in(seat).map_or(Ballot::Awaited, |g| g.reporter.ballot(turn));
                let is_awaited = place.presence == Presence::Here && !is_overdue;
                (ballot != Ballot::Awaited || is_awaited).then_some(ballot)
            })
            .collect();
        let anyone_abstains = ballots.contains(&Ballot::Abstains);
        ballots.retain(|ballot| *ballot != Ballot::Abstains);
        ballots.sort_unstable();
        // A majority, if there is one, covers the middle.
        match ballots.get(ballots.len() / 2) {
            None if anyone_abstains || is_overdue => Ruling::Agreed(None),
            Some(middle @ Ballot::Says(check))
                if 2 * ballots.iter().filter(|ballot| *ballot == middle).count()
                    > ballots.len() =>
            {
                Ruling::Agreed(Some(*check))
            }
            Some(_) if self.verdict.is_some() => Ruling::Agreed(None),
            Some(_) if !ballots.contains(&Ballot::Awaited) => Ruling::Split,
            _ => Ruling::NotYet,
        }
    }

    fn order_rerun(&mut self, turn: u64) {
        self.judge.dispute = Some(turn);
        for guest in self.guests.values_mut().filter(|guest| guest.seat.is_some()) {
            if let (Some(round), Ballot::Says(_)) =
                (guest.reporter.round, guest.reporter.ballot(turn))
            {
                guest.reporter.standing = Standing::Rerunning;
                self.out.send(guest.link.conn, &Message::Rerun(round));
            }
        }
    }

    /// The second runs differ too, so the match stops. Treating one player as right makes the
    /// others compare their states with its own, which is what the report needs.
    fn give_up_dispute(&mut self, turn: u64) {
        let has_voted = |seat: &SeatId| {
            self.guest_in(*seat).is_some_and(|g| matches!(g.reporter.ballot(turn), Ballot::Says(_)))
        };
        self.judge.reference = self.history.head.roster.seat_ids().find(has_voted);
        self.judge.dispute = None;
        self.stop = Some(EndReason::Desync);
    }

    fn verify_reporters(&mut self) {
        let mut wrong = Vec::new();
        for guest in
            self.guests.values_mut().filter(|guest| guest.reporter.standing == Standing::Sound)
        {
            let checks = &mut guest.reporter.checks;
            while checks.base() < self.judge.decided
                && let Some(&check) = checks.get(checks.base())
            {
                let turn = checks.base();
                if check.zip(self.history.check(turn)).is_some_and(|(own, agreed)| own != agreed) {
                    guest.reporter.standing = Standing::Wrong;
                    wrong.push((guest.link.conn, turn));
                    break;
                }
                checks.advance(turn + 1);
            }
        }
        wrong.into_iter().for_each(|(conn, turn)| self.repair(conn, turn));
    }

    fn repair(&mut self, conn: ConnId, turn: u64) {
        let guest = &self.guests[&conn];
        let round = guest.reporter.round.unwrap_or(0);
        if let Some(seat) = guest.seat {
            let is_reported = self.judge.cases.range((seat, 0)..=(seat, u64::MAX)).next().is_some();
            if self.stop == Some(EndReason::Desync) && is_reported && self.judge.reference.is_none()
            {
                return;
            }
            let attempt = (guest.session, round);
            self.open_case(seat, turn);
            self.strike(seat, attempt);
        }
        self.out.send(conn, &Message::Wrong { round, turn });
        self.order_snapshot_to_repair(conn, turn);
    }

    fn strike(&mut self, seat: SeatId, attempt: (u64, u32)) {
        let (strikes, last) = self.judge.strikes.entry(seat).or_insert((1, attempt));
        *strikes += u32::from(std::mem::replace(last, attempt) != attempt);
        if *strikes > self.config.settings.max_repairs {
            self.stop = Some(EndReason::Desync);
        }
    }

    fn open_case(&mut self, seat: SeatId, turn: u64) {
        if self.judge.cases.range((seat, 0)..=(seat, u64::MAX)).count() < MAX_CASES_PER_SEAT {
            self.judge.cases.entry((seat, turn)).or_insert(Case { opened: self.now, fields: None });
        }
    }

    pub(super) fn take_finding(&mut self, conn: ConnId, turn: u64, fields: &[Difference]) {
        let Some(&Guest { seat: Some(seat), session, .. }) = self.guests.get(&conn) else { return };
        if turn >= self.history.turns() || self.is_thin() {
            return;
        }
        if !self.judge.cases.contains_key(&(seat, turn)) {
            // It found this itself, by running again.
            self.open_case(seat, turn);
            self.strike(seat, (session ^ turn, u32::MAX));
        }
        self.announce((seat, turn), bounded(fields));
    }

    pub(super) fn announce_overdue_cases(&mut self, all: bool) {
        let is_due = |case: &Case| {
            case.fields.is_none() && (all || self.now - case.opened > FINDING_TIMEOUT)
        };
        let due: Vec<_> =
            self.judge.cases.iter().filter(|(_, case)| is_due(case)).map(|(key, _)| *key).collect();
        due.into_iter().for_each(|key| self.announce(key, Vec::new()));
    }

    fn announce(&mut self, key: (SeatId, u64), fields: Vec<Difference>) {
        let Some(case) = self.judge.cases.get_mut(&key).filter(|case| case.fields.is_none()) else {
            return;
        };
        case.fields = Some(fields.clone());
        let notice = self.notice(key, fields);
        let is_live = self.config.settings.broadcast_delay_ms == 0;
        self.broadcast(&notice, |guest| guest.is_open && (is_live || !guest.is_audience()));
    }

    fn notice(&self, (seat, turn): (SeatId, u64), fields: Vec<Difference>) -> Message {
        Message::Desync { turn, seat, decided: self.judge.reference.is_none(), fields }
    }

    /// Tells a player about the desyncs that it may have missed while it was not connected.
    pub(super) fn repeat_notices(&mut self, conn: ConnId) {
        for (key, case) in &self.judge.cases {
            if let Some(fields) = &case.fields {
                let notice = self.notice(*key, fields.clone());
                self.out.send(conn, &notice);
            }
        }
    }
}
