//! State sync: clients are sent the referee's packets in place of the log. They learn the log and
//! the seed with the verdict.

mod assemble;

use std::time::Duration;

use tercio_core::{EndReason, Entry, Outcome, SeatId, SeatResult, Viewer};

pub(super) use self::assemble::assemble;
use super::clients::{ClientConn, Clients};
use super::decision::Decision;
use super::facts::{Facts, State};
use super::referee::RefereeSlot;
use crate::driver::ConnId;
use crate::log::{LogState, Roster};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{LogStatus, Message};
use crate::{Confirmation, Verdict};

/// While no turn is sealed, updates go out this often, so that losses are still made good.
const IDLE_INTERVAL: Micros = 200 * MS;
/// How long a client that is within reach has to acknowledge the last state.
const LAST_UPDATE_TIMEOUT: Micros = 15 * SECOND;
/// A relay whose journal lacks the last turn after this long gives the verdict, and reveals nothing.
const JOURNAL_TIMEOUT: Micros = 30 * SECOND;

#[derive(Default)]
pub(super) struct StateSync {
    /// When updates were last prepared, and after how many turns.
    published: (Time, u64),
    /// The clients whose updates start afresh once the referee runs.
    unopened: Vec<(ConnId, Viewer)>,
    /// Why the match was abandoned.
    pub fault: Option<String>,
}

impl StateSync {
    /// Starts a client's updates afresh, with a full state.
    pub fn open(&mut self, client: &ClientConn, facts: &Facts) {
        let spectator = match facts.settings().spectators_see_all {
            true => Viewer::Omniscient,
            false => Viewer::Public,
        };
        self.unopened.push((client.conn(), client.seat.map_or(spectator, Viewer::Seat)));
    }

    pub fn forget(&mut self, conn: ConnId) {
        self.unopened.retain(|(waiting, _)| *waiting != conn);
    }

    /// Has the referee prepare the updates that are due. Returns `None` if none is, and otherwise
    /// retires the players whom the game has defeated.
    pub fn publish(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        plan: &Roster,
        slot: &mut RefereeSlot,
    ) -> Option<Vec<Decision>> {
        let (is_behind, run) = (slot.is_behind(), slot.running_mut()?);
        let (turns, replication) = (run.turns, run.referee.replication()?);
        self.unopened.drain(..).for_each(|(conn, viewer)| replication.open(conn, viewer));
        let (idle, earlier_turns) = (facts.now - self.published.0, self.published.1);
        let is_still = facts.roster().paused || facts.log.has_ended();
        if is_behind || !(turns > earlier_turns || (is_still && idle >= IDLE_INTERVAL)) {
            return None;
        }
        self.published = (facts.now, turns);
        replication.retain(&|conn| clients.get(conn).is_some_and(ClientConn::is_admitted));
        let idle = if turns > earlier_turns { 0 } else { idle.min(SECOND).unsigned_abs() };
        replication.publish(facts.now, is_still.then(|| Duration::from_micros(idle)));

        let second = facts.config.turns_in_ms(1_000);
        let is_due = earlier_turns / second != turns / second && !run.is_over;
        let outcome = is_due.then(|| run.referee.outcome());
        let is_out = |seat: &SeatId| outcome.as_ref().is_some_and(|it| has_lost(it, *seat));
        let defeated = plan.seat_ids().filter(|seat| plan.plays(*seat)).filter(is_out);
        Some(defeated.map(|seat| Decision::Log(Entry::Retire(seat))).collect())
    }

    /// Abandons a match that has no working referee.
    pub fn check_referee(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        slot: &mut RefereeSlot,
    ) -> Vec<Decision> {
        let fault = match slot.replication().map(|it| it.fault().map(str::to_owned)) {
            Some(fault) => fault,
            None if slot.failure().is_some() => slot.failure().map(str::to_owned),
            // A hosting player's game gives it one before an epoch opens.
            None if matches!(facts.state, State::Loading | State::Recovering) => None,
            None => Some("state sync needs a referee, and this host has none".into()),
        };
        let Some(fault) = fault.filter(|_| self.fault.is_none()) else { return Vec::new() };
        self.fault = Some(fault.clone());
        let notice = clients.broadcast(Message::Denied(fault), |_| true);
        vec![notice, Decision::Stop(EndReason::Abandoned)]
    }
}

/// Where a thin client's log must go on from, unless it can go on from what it holds.
pub(super) fn log_start(client: &ClientConn, held: &LogStatus, facts: &Facts) -> Option<LogState> {
    let head = &facts.log.head;
    let goes_on =
        !held.stateless && held.log_epoch == head.epoch && held.chain.turns() <= head.turns();
    (!goes_on).then(|| head.redacted(client.seat))
}

/// Whether a crash could no longer make the match go on with its secrets out.
pub(super) fn may_reveal(facts: &Facts) -> bool {
    facts.journal().is_none_or(|journal| journal.synced_turns >= facts.log.turns())
}

/// The referee's verdict, once it has run the last turn and the journal holds that.
pub(super) fn verdict(facts: &Facts, referee: &RefereeSlot) -> Option<Verdict> {
    if !may_reveal(facts) && facts.waited() < JOURNAL_TIMEOUT {
        return None;
    }
    Some(match referee.running() {
        Some(_) => facts.verdict_from(Confirmation::Refereed, Some(referee.final_report.clone()?)),
        None => facts.verdict_from(Confirmation::Unconfirmed, None),
    })
}

/// Whether a client holds the referee's last state, or has had the time to get it.
pub(super) fn has_seen_end(client: &ClientConn, facts: &Facts, referee: &mut RefereeSlot) -> bool {
    referee.replication().is_none_or(|replication| {
        (client.header.turns >= facts.log.turns() && replication.is_delivered(client.conn()))
            || facts.now - client.progressed.max(facts.since) > LAST_UPDATE_TIMEOUT
    })
}

pub(super) fn has_lost(outcome: &Outcome, seat: SeatId) -> bool {
    outcome.seats().get(seat.index()).is_some_and(|part| part.result() == SeatResult::Lost)
}

#[cfg(test)]
mod tests {
    use super::super::facts::{Journal, Role};
    use super::super::fixture::{clients, facts, referee, seal};
    use super::*;

    #[test]
    fn nothing_is_revealed_until_the_journal_holds_every_turn() {
        let mut facts = facts(2, |_| {});
        seal(&mut facts, 4);
        for (synced_turns, expected) in [(3, false), (4, true)] {
            facts.role = Role::Dedicated(Some(Journal { mac_key: [1; 32], synced_turns }));
            assert_eq!(may_reveal(&facts), expected);
        }
    }

    #[test]
    fn a_referee_that_cannot_replicate_abandons_the_match_once() {
        let (facts, mut sync, mut slot) =
            (facts(2, |_| {}), StateSync::default(), RefereeSlot::default());
        slot.fill(referee::<100>());
        slot.run(&facts);
        let mut check = || sync.check_referee(&facts, &clients(2), &mut slot);
        assert!(matches!(check()[..], [Decision::Send(..), Decision::Stop(EndReason::Abandoned)]));
        assert!(check().is_empty());
    }
}
