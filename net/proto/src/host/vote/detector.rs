//! Puts each turn's checksums to the vote, and says who is to blame for a desync.
//!
//! When the checksums are split, the players run again from their last agreed state. If that does
//! not settle it, a referee is summoned. If there is none, a player who is being repaired may still
//! make a majority. Only after that does the match stop.

use std::collections::BTreeMap;

use tercio_core::{Difference, EndReason, SeatId};

use super::cases::{Attempt, Cases, Key};
use super::tally::{Ballot, FinalReport, MAX_UNCHECKED, Reporter, Ruling, Standing, Tally};
use crate::desync::bounded;
use crate::driver::ConnId;
use crate::host::clients::{ClientConn, Clients};
use crate::host::decision::Decision;
use crate::host::facts::Facts;
use crate::host::referee::RefereeSlot;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Checksum, ClientHeader, Message, Run, checksum_of};

/// A turn is decided without the players who are this far behind it, in real time, and stand still.
const REPORT_TIMEOUT: Micros = 30 * SECOND;
/// A player stands still after this long without playing a turn. In a new epoch and at the end,
/// everyone has this long to report.
const STANDSTILL: Micros = 3 * SECOND;
/// A lone witness's checksums are kept for this many turns. Older turns go without an agreed one,
/// and a second witness is compared from there on.
const PROVISIONAL_TURNS: u64 = 8_000;
/// How often the arbiter may run a turn again in order to get the same checksum twice.
const ARBITER_RERUNS: u32 = 3;

#[derive(Default)]
pub(in crate::host) struct DesyncDetector {
    reporters: BTreeMap<ConnId, Reporter>,
    dispute: Option<Dispute>,
    /// Once a dispute has proved undecidable: its turn, and the player with whom the others are
    /// compared from there on. Its checksums are in the log, but nobody records them.
    reference: Option<(u64, SeatId)>,
    pub cases: Cases,
}

/// The first turn that is not checked, while its checksums are split.
#[derive(Default)]
struct Dispute {
    turn: u64,
    first_runs: BTreeMap<SeatId, Attempt>,
    arbiter_reruns: u32,
    /// Since when only a player who is being repaired could settle it.
    deadlocked: Option<Time>,
}

/// The hosting player, if its checksums decide once something bears them out.
pub(super) fn arbiter(facts: &Facts) -> Option<SeatId> {
    facts.own_seat().filter(|_| facts.settings().host_referees)
}

impl DesyncDetector {
    pub fn reporter(&self, conn: ConnId) -> Option<&Reporter> {
        self.reporters.get(&conn)
    }

    pub fn follow(&mut self, conn: ConnId, header: &ClientHeader) {
        self.reporters.entry(conn).or_default().follow(header.round, header.unverified);
    }

    /// Returns whether the run left a gap.
    pub fn take_checksums(&mut self, conn: ConnId, round: u32, run: Run<Option<Checksum>>) -> bool {
        self.reporters.get_mut(&conn).is_some_and(|reporter| reporter.accept(round, run))
    }

    pub fn take_final_report(&mut self, conn: ConnId, round: u32, report: FinalReport) {
        self.reporters.entry(conn).or_default().last_report = Some((round, report));
    }

    pub fn forget(&mut self, conn: ConnId) {
        self.reporters.remove(&conn);
    }

    pub fn start_epoch(&mut self) {
        self.reporters.clear();
    }

    pub fn backlog(&self) -> u64 {
        self.reporters.values().map(|reporter| reporter.checksums.len()).sum()
    }

    /// The turns whose checksums may be recorded.
    pub fn trusted(&self, facts: &Facts) -> u64 {
        self.reference.map_or(facts.checked, |(turn, _)| turn)
    }

    /// Whether a dispute or a report is under way.
    pub fn is_judging(&self, facts: &Facts) -> bool {
        self.dispute.as_ref().is_some_and(|dispute| dispute.turn == facts.checked)
            || self.cases.pending(facts.now).next().is_some()
    }

    /// The player whose checksums stand by themselves, if there is one. The player of a match for
    /// one holds the only simulation. On a relay, it may yet restart or be refereed.
    pub fn sole_witness(&self, facts: &Facts) -> Option<SeatId> {
        let only_player = facts.only_player();
        let is_final = facts.own_seat().is_some() || facts.verdict.is_some();
        self.reference.map(|(_, seat)| seat).or(only_player.filter(|_| is_final))
    }

    /// Decides the checksums of as many settled turns as it can. While a referee is there, that is
    /// the referee's job.
    pub fn vote(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        referee: &RefereeSlot,
    ) -> Vec<Decision> {
        let (mut decisions, mut turn) = (Vec::new(), facts.checked);
        while turn < facts.log.settled.turns() && !referee.is_filled() {
            let checksum = match (self.rule_on(turn, facts, clients), &facts.verdict) {
                (Ruling::Agreed(checksum), _) => Some(checksum),
                // A confirmed result vouches for the last turn, so its replay has a hash to check.
                (_, Some(verdict)) => verdict
                    .final_hash()
                    .map(checksum_of)
                    .filter(|_| facts.is_last(turn) && verdict.confirmation().is_confirmed()),
                (Ruling::Pass, _) if !facts.is_last(turn) => None,
                (Ruling::Pass | Ruling::Wait | Ruling::Provisional, _) => break,
                (Ruling::Split, _) => {
                    let reruns = self.order_reruns(turn, facts, clients);
                    if !reruns.is_empty() {
                        decisions.extend(reruns);
                    } else if referee.is_available() {
                        decisions.push(Decision::SummonReferee);
                    } else if !self.await_repairs(facts, clients) {
                        decisions.push(self.give_up_dispute(turn, facts, clients));
                        continue;
                    }
                    break;
                }
            };
            decisions.push(Decision::Agree(checksum));
            turn += 1;
        }
        decisions
    }

    fn ballot(&self, client: Option<&ClientConn>, turn: u64) -> Ballot {
        let reporter = client.and_then(|client| self.reporter(client.conn()));
        reporter.map_or(Ballot::Awaited, |reporter| reporter.ballot(turn))
    }

    fn rule_on(&self, turn: u64, facts: &Facts, clients: &Clients) -> Ruling {
        if !facts.is_hashed(turn) {
            return Ruling::Pass;
        }
        let has_ended = facts.log.has_ended();
        let patience = (REPORT_TIMEOUT / facts.period()).clamp(300, 30_000) as u64;
        let is_overdue =
            (has_ended || facts.log.turns() - turn > patience) && facts.waited() > STANDSTILL;
        let ballot_of = |seat: SeatId, is_due: bool| {
            let client = clients.in_seat(seat);
            let is_at_work = client.is_some_and(|it| facts.now - it.progressed < STANDSTILL);
            let is_awaited = facts.verdict.is_none() && (is_at_work || (is_due && !is_overdue));
            match self.ballot(client, turn) {
                Ballot::Awaited if !is_awaited => Ballot::Absent,
                ballot => ballot,
            }
        };
        let players = facts.roster().seats().filter(|(seat, _)| !self.cases.is_struck_out(*seat));
        let tally: Tally = players.map(|(seat, status)| ballot_of(seat, status.votes())).collect();
        let present = |seat: Option<SeatId>| Some((seat?, clients.in_seat(seat?)?.conn()));
        let witness = present(self.sole_witness(facts));
        let ruling = match witness.or(present(arbiter(facts))) {
            Some((seat, conn)) => match ballot_of(seat, true) {
                Ballot::Says(checksum) if witness.is_some() => Ruling::Agreed(checksum),
                Ballot::Says(checksum) => {
                    let is_repeated = self.reporters[&conn].said_before(turn, checksum);
                    tally.rule_for_arbiter(checksum, is_repeated, has_ended)
                }
                Ballot::Awaited => Ruling::Wait,
                Ballot::Abstains | Ballot::Absent => tally.rule(),
            },
            None => tally.rule(),
        };
        match ruling {
            Ruling::Provisional if self.lead(turn, clients) >= PROVISIONAL_TURNS => Ruling::Pass,
            Ruling::Wait if self.lead(turn, clients) >= MAX_UNCHECKED => Ruling::Pass,
            ruling => ruling,
        }
    }

    /// How many checksums from this turn on the player who is furthest has reported.
    fn lead(&self, turn: u64, clients: &Clients) -> u64 {
        let reporters = clients.players().filter_map(|client| self.reporter(client.conn()));
        let windows = reporters.map(|it| &it.checksums).filter(|window| window.base() <= turn);
        windows.map(|window| window.end().saturating_sub(turn)).max().unwrap_or(0)
    }

    /// Has each player who has run the turn only once run it again.
    fn order_reruns(&mut self, turn: u64, facts: &Facts, clients: &Clients) -> Vec<Decision> {
        self.dispute.take_if(|dispute| dispute.turn != turn);
        let dispute = self.dispute.get_or_insert_with(|| Dispute { turn, ..Dispute::default() });
        let rerun = |client: &ClientConn| {
            let (seat, reporter) = (client.seat?, self.reporters.get_mut(&client.conn())?);
            let round =
                reporter.round.filter(|_| matches!(reporter.ballot(turn), Ballot::Says(_)))?;
            let (run, is_arbiter) = ((client.session, round), arbiter(facts) == Some(seat));
            let is_first_run = *dispute.first_runs.entry(seat).or_insert(run) == run;
            (is_first_run || (is_arbiter && dispute.arbiter_reruns < ARBITER_RERUNS)).then(|| {
                dispute.arbiter_reruns += u32::from(is_arbiter);
                reporter.standing = Standing::Rerunning;
                Decision::Rerun(client.conn(), round)
            })
        };
        clients.iter().filter_map(rerun).collect()
    }

    /// Returns whether the dispute should wait for a player who went wrong at an earlier turn, and
    /// who will vote again once it is repaired.
    fn await_repairs(&mut self, facts: &Facts, clients: &Clients) -> bool {
        let will_vote = |seat: SeatId| {
            let reporter = clients.in_seat(seat).and_then(|client| self.reporter(client.conn()));
            reporter.is_some_and(|it| it.standing == Standing::Wrong)
                && !self.cases.is_struck_out(seat)
        };
        let is_worthwhile = self.reference.is_none() && facts.roster().seat_ids().any(will_vote);
        let dispute = self.dispute.as_mut().filter(|_| is_worthwhile);
        dispute
            .is_some_and(|it| facts.now - *it.deadlocked.get_or_insert(facts.now) < REPORT_TIMEOUT)
    }

    /// Whether no further checksum can be agreed until a player has been repaired.
    pub fn is_deadlocked(&self, facts: &Facts) -> bool {
        self.dispute.as_ref().is_some_and(|it| it.turn == facts.checked && it.deadlocked.is_some())
    }

    /// Nobody can be shown to be right, so the match stops. Treating one player as right makes the
    /// others compare their states with its own, which is what the report needs.
    fn give_up_dispute(&mut self, turn: u64, facts: &Facts, clients: &Clients) -> Decision {
        let has_voted =
            |seat: &SeatId| matches!(self.ballot(clients.in_seat(*seat), turn), Ballot::Says(_));
        let trusted = self.reference.map_or(turn, |(trusted, _)| trusted);
        self.reference = facts.roster().seat_ids().find(has_voted).map(|seat| (trusted, seat));
        Decision::Stop(EndReason::Desync)
    }

    /// Compares each peer's checksums with the agreed ones. Returns those who are wrong and may be
    /// repaired, each with the turn and what to tell it.
    pub fn find_wrong(&mut self, facts: &Facts, clients: &Clients) -> Vec<(ConnId, u64, Message)> {
        let (trusted, mut wrong) = (self.trusted(facts), Vec::new());
        for client in clients.iter() {
            let Some(reporter) = self.reporters.get_mut(&client.conn()) else { continue };
            let Some(turn) = reporter.verify(facts.checked, |turn| facts.log.checksum(turn)) else {
                continue;
            };
            let (round, is_proven) = (reporter.round.unwrap_or(0), turn < trusted);
            match client.seat {
                Some(seat) if self.cases.is_struck_out(seat) => continue,
                Some(seat) => self.blame((seat, turn), (client.session, round), is_proven, facts),
                None => {}
            }
            wrong.push((client.conn(), turn, Message::WrongChecksum { round, turn, is_proven }));
        }
        wrong
    }

    fn blame(&mut self, key @ (seat, _): Key, attempt: Attempt, is_proven: bool, facts: &Facts) {
        self.cases.open(facts.now, key, is_proven);
        if is_proven {
            self.cases.strike(facts.now, seat, attempt, facts.settings().max_repairs);
        }
    }

    /// A finding can only ever count against the player who sends it.
    pub fn take_finding(
        &mut self,
        conn: ConnId,
        (turn, fields): (u64, &[Difference]),
        facts: &Facts,
        clients: &Clients,
    ) -> Vec<Decision> {
        let client = clients.get(conn).filter(|_| turn < facts.log.turns());
        let Some(&ClientConn { seat: Some(seat), session, .. }) = client else { return Vec::new() };
        if !self.cases.contains((seat, turn)) && !self.cases.is_struck_out(seat) {
            // It found this itself, by running again.
            self.blame((seat, turn), (session ^ turn, u32::MAX), true, facts);
        }
        self.announce((seat, turn), bounded(fields), clients).into_iter().collect()
    }

    /// Announces the desyncs whose players have not said in time which fields differ.
    pub fn announce_overdue(&mut self, facts: &Facts, clients: &Clients) -> Vec<Decision> {
        let pending = self.cases.pending(facts.now);
        let due: Vec<_> =
            pending.filter(|(_, is_late)| *is_late || facts.verdict.is_some()).collect();
        due.into_iter().filter_map(|(key, _)| self.announce(key, Vec::new(), clients)).collect()
    }

    fn announce(
        &mut self,
        key: Key,
        fields: Vec<Difference>,
        clients: &Clients,
    ) -> Option<Decision> {
        let (decided, (seat, turn)) = (self.cases.close(key, &fields)?, key);
        let notice = Message::Desync { turn, seat, decided, fields };
        Some(clients.broadcast(notice, |client| client.is_admitted() && client.delay_ms == 0))
    }

    /// All desyncs so far, for a player who may have missed some while it was not connected.
    pub fn notices(&self) -> impl Iterator<Item = Message> {
        self.cases.closed().map(|((seat, turn), decided, fields)| Message::Desync {
            turn,
            seat,
            decided,
            fields: fields.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Entry, StateHash, Turn};

    use super::*;
    use crate::Confirmation;
    use crate::host::fixture::{clients, facts, seal};

    /// A match of one settled turn.
    struct Case(DesyncDetector, Facts, Clients);

    impl Case {
        fn new(players: u8) -> Self {
            let mut facts = facts(players.into(), |_| {});
            seal(&mut facts, 1);
            facts.log.settle(1);
            Self(DesyncDetector::default(), facts, clients(players))
        }

        /// Each player reports a checksum made of its number, in a new round.
        fn vote(&mut self, round: u32, numbers: &[u8], referee: &RefereeSlot) -> Vec<Decision> {
            for (conn, number) in (0..).map(ConnId).zip(numbers) {
                self.0.follow(conn, &ClientHeader { round, ..ClientHeader::default() });
                self.0.take_checksums(
                    conn,
                    round,
                    Run { first: 0, values: vec![Some([*number; 8])] },
                );
            }
            self.0.vote(&self.1, &self.2, referee)
        }
    }

    #[test]
    fn the_player_whom_two_others_outvote_is_blamed() {
        let mut case = Case::new(3);
        let decisions = case.vote(1, &[5, 6, 5], &RefereeSlot::default());
        let [Decision::Agree(agreed @ Some([5, ..]))] = decisions[..] else { panic!() };
        case.1.log.set_checksum(0, agreed);
        case.1.checked = 1;
        let wrong = case.0.find_wrong(&case.1, &case.2);
        assert!(matches!(
            wrong[..],
            [(ConnId(1), 0, Message::WrongChecksum { is_proven: true, .. })]
        ));
    }

    #[test]
    fn a_player_who_withholds_its_checksums_leaves_no_confirmed_match_without_one() {
        let (mut case, referee) = (Case::new(2), RefereeSlot::default());
        case.1.log.push(&Turn::new(1, vec![Entry::End(EndReason::Victory)]));
        case.1.log.settle(2);
        for conn in [0, 1].map(ConnId) {
            case.0.follow(conn, &ClientHeader::default());
            case.0.take_checksums(conn, 0, Run { first: 0, values: vec![None; 2] });
        }
        assert!(matches!(case.0.vote(&case.1, &case.2, &referee)[..], [Decision::Agree(None)]));
        let hash = StateHash::of_bytes(b"the end");
        case.1.checked = 1;
        case.1.verdict =
            Some(case.1.verdict_from(Confirmation::Agreed, Some((hash, Default::default()))));
        let last = case.0.vote(&case.1, &case.2, &referee);
        assert!(matches!(last[..], [Decision::Agree(Some(it))] if it == checksum_of(hash)));
    }

    #[test]
    fn two_who_differ_run_again_and_then_need_a_referee() {
        for is_on_call in [true, false] {
            let (mut case, referee) = (Case::new(2), RefereeSlot::new(is_on_call));
            let first = case.vote(1, &[5, 6], &referee);
            assert!(matches!(first[..], [Decision::Rerun(..), Decision::Rerun(..)]));
            match case.vote(2, &[5, 6], &referee)[..] {
                [Decision::SummonReferee] => assert!(is_on_call),
                [Decision::Stop(EndReason::Desync), Decision::Agree(_)] => {
                    assert!(!is_on_call && case.0.trusted(&case.1) == 0);
                }
                ref other => panic!("{other:?}"),
            }
        }
    }
}
