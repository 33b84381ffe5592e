//! Weighs the final reports of the players and the referee, and so gives the verdict.

use tercio_core::{EndReason, SeatId};

use super::detector::{DesyncDetector, arbiter};
use super::tally::FinalReport;
use crate::host::attendance::Attendance;
use crate::host::clients::Clients;
use crate::host::facts::Facts;
use crate::host::referee::RefereeSlot;
use crate::log::Presence;
use crate::time::{Micros, SECOND, from_ms};
use crate::wire::checksum_of;
use crate::{Confirmation, Verdict};

/// Once a majority has reported, the rest have this long to show that they are still at work.
pub(super) const STRAGGLER_GRACE: Micros = 3 * SECOND;

/// All that bears on the result of a match whose last turn is settled.
pub(in crate::host) struct Reports<'a> {
    pub facts: &'a Facts,
    pub clients: &'a Clients,
    pub attendance: &'a Attendance,
    pub detector: &'a DesyncDetector,
    pub referee: &'a RefereeSlot,
}

pub(in crate::host) enum Conclusion {
    /// More reports are worth waiting for.
    Pending,
    /// The reports do not settle it, and a referee can.
    NeedsReferee,
    Reached(Verdict),
}

impl Reports<'_> {
    pub fn weigh(&self) -> Conclusion {
        let (facts, settings) = (self.facts, self.facts.settings());
        let (verdict, is_unopposed) = self.verdict_so_far();
        let is_confirmed = verdict.confirmation().is_confirmed();
        let is_judging = self.detector.is_judging(facts);
        let patience = match (is_judging, is_confirmed) {
            (true, _) => from_ms(settings.drop_timeout_ms),
            (_, true) => STRAGGLER_GRACE,
            _ => from_ms(settings.away_timeout_ms),
        };
        // A player who only pretends to be at work must not put the verdict off for ever.
        let is_late = facts.waited() > from_ms(settings.give_up_ms);
        let quiet = self.quiet_time(is_confirmed);
        let has_waited = |time| is_late || quiet.is_none_or(|quiet| quiet > time);
        let is_doubtful = !(is_confirmed && is_unopposed) && has_waited(STRAGGLER_GRACE);
        let needs_referee =
            self.referee.final_report.is_none() && (is_doubtful || self.referee.is_filled());
        if needs_referee && self.referee.is_available() {
            Conclusion::NeedsReferee
        } else if has_waited(patience) && !(is_judging && facts.waited() <= patience) {
            Conclusion::Reached(verdict)
        } else {
            Conclusion::Pending
        }
    }

    fn report_of(&self, seat: SeatId) -> Option<&FinalReport> {
        self.detector.reporter(self.clients.in_seat(seat)?.conn())?.final_report()
    }

    /// Whether a player has said all that it has to say, and that has been checked as far as can be.
    fn is_through(&self, seat: SeatId) -> bool {
        let reporter = self.clients.in_seat(seat).and_then(|it| self.detector.reporter(it.conn()));
        reporter.is_some_and(|reporter| {
            reporter.final_report().is_some()
                && reporter.checksums.end() >= self.facts.log.turns()
                && reporter.checksums.base() >= self.facts.checked
        })
    }

    fn is_stopped_by_desync(&self) -> bool {
        [self.facts.stop, self.facts.roster().end].contains(&Some(EndReason::Desync))
    }

    /// How long ago any player whose report is awaited last got further, if there is such a player.
    fn quiet_time(&self, is_confirmed: bool) -> Option<Micros> {
        let (facts, roster) = (self.facts, self.facts.roster());
        let is_awaited = |seat: &SeatId| {
            (roster.presence(*seat) == Presence::Here || !is_confirmed)
                && !self.attendance.has_quit(*seat)
                && !self.is_through(*seat)
                && !self.is_stopped_by_desync()
        };
        let last_sign = |seat| self.clients.in_seat(seat).map_or(facts.since, |it| it.progressed);
        let latest = roster.voters().filter(is_awaited).map(last_sign).max()?;
        Some(facts.now - latest.max(facts.since))
    }

    /// The report of a hosting player who referees, if something has borne it out.
    fn arbiter_report(&self) -> Option<FinalReport> {
        let (facts, last) = (self.facts, self.facts.log.turns() - 1);
        let report @ (hash, _) = self.report_of(arbiter(facts)?)?;
        let is_borne_out = last < self.detector.trusted(facts)
            && facts.log.checksum(last) == Some(checksum_of(*hash))
            && facts.epoch.fork.is_none();
        is_borne_out.then(|| report.clone())
    }

    /// The verdict that the reports so far would give, and whether no player has reported another.
    fn verdict_so_far(&self) -> (Verdict, bool) {
        let roster = self.facts.roster();
        let reports: Vec<_> = roster.voters().filter_map(|seat| self.report_of(seat)).collect();
        let count = |report: &FinalReport| reports.iter().filter(|it| **it == report).count();
        let leading = reports.iter().copied().max_by_key(|report| count(report));
        let backers = leading.map_or(0, count);
        let is_unopposed = backers == reports.len();
        let is_split = !is_unopposed && 2 * backers <= roster.voters().count();
        let has_majority = backers >= 2
            && self.facts.epoch.fork.is_none()
            && roster.is_majority(|seat| self.report_of(seat) == leading);
        let refereed = self.referee.final_report.clone().or_else(|| self.arbiter_report());
        let (confirmation, report) = match refereed {
            Some(_) => (Confirmation::Refereed, refereed),
            None if is_split || self.is_stopped_by_desync() => (Confirmation::Disputed, None),
            None if has_majority => (Confirmation::Agreed, leading.cloned()),
            None => (Confirmation::Unconfirmed, leading.cloned()),
        };
        (self.facts.verdict_from(confirmation, report), is_unopposed)
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::{Entry, Outcome, StateHash, Turn};

    use super::*;
    use crate::driver::ConnId;
    use crate::host::fixture::{clients, facts};
    use crate::wire::ClientHeader;

    /// How far a result is confirmed when the players' final hashes are made of these numbers.
    fn confirmation(numbers: &[Option<u8>]) -> Confirmation {
        let (mut facts, mut detector) =
            (facts(numbers.len() as u16, |_| {}), DesyncDetector::default());
        facts.log.push(&Turn::new(0, vec![Entry::End(EndReason::Victory)]));
        facts.now += 60 * SECOND;
        for (conn, number) in (0..).map(ConnId).zip(numbers) {
            detector.follow(conn, &ClientHeader::default());
            if let Some(number) = number {
                let report = (StateHash::of_bytes(&[*number]), Outcome::default());
                detector.take_final_report(conn, 0, report);
            }
        }
        let reports = Reports {
            facts: &facts,
            clients: &clients(numbers.len() as u8),
            attendance: &Attendance::new(facts.now, numbers.len()),
            detector: &detector,
            referee: &RefereeSlot::default(),
        };
        let Conclusion::Reached(verdict) = reports.weigh() else { panic!("a minute has passed") };
        verdict.confirmation()
    }

    #[test]
    fn a_result_is_agreed_by_two_who_are_a_majority() {
        assert_eq!(confirmation(&[Some(1), Some(1), Some(2)]), Confirmation::Agreed);
        assert_eq!(confirmation(&[Some(1), Some(2)]), Confirmation::Disputed);
        assert_eq!(confirmation(&[Some(1), None]), Confirmation::Unconfirmed);
        assert_eq!(confirmation(&[Some(1)]), Confirmation::Unconfirmed);
        assert_eq!(confirmation(&[Some(1), Some(1), None, None]), Confirmation::Unconfirmed);
    }
}
