//! The start of an epoch in a match that is under way. The players promise to take nothing more
//! from earlier epochs, and the host adopts the best log among them.
//!
//! This one procedure serves a new hosting player, a relay after a crash, and a mesh that must go
//! on without somebody's batch.

use tercio_core::Turn;

use super::attendance::Attendance;
use super::clients::{ClientConn, Clients};
use super::decision::Decision;
use super::facts::Facts;
use super::quorum;
use crate::driver::ConnId;
use crate::log::{LogState, Presence, decode_turns};
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::{Message, Turns};

/// How long a mesh's host waits for players who were there a moment ago.
pub(super) const MESH_GRACE: Micros = 1_500 * MS;
/// How long a hosting player waits for players who must first find it.
pub(super) const TAKEOVER_GRACE: Micros = 2 * SECOND;
/// How long a restored host waits for its players.
pub(super) const RESTORE_GRACE: Micros = 10 * SECOND;
const FETCH_TIMEOUT: Micros = 5 * SECOND;

#[derive(Default)]
pub(super) struct Recovery {
    /// How long to wait for all players before a majority will do.
    grace: Micros,
    /// Whether to go on even without a majority.
    pub may_go_alone: bool,
    fetch: Option<Fetch>,
}

/// A better log, as it arrives.
struct Fetch {
    conn: ConnId,
    goal: u64,
    state: LogState,
    turns: Vec<Turn>,
    bytes: usize,
    asked: Time,
}

#[derive(Debug)]
pub(super) enum Progress {
    Pending(Option<Decision>),
    /// The epoch may open.
    Done {
        has_majority: bool,
    },
    /// No majority has answered in time.
    Failed,
}

impl Recovery {
    pub fn restart(&mut self, grace: Micros) {
        (self.grace, self.fetch) = (grace, None);
    }

    pub fn review(&mut self, facts: &Facts, clients: &Clients, present: &Attendance) -> Progress {
        let has_failed = |fetch: &mut Fetch| {
            facts.now - fetch.asked >= FETCH_TIMEOUT || clients.get(fetch.conn).is_none()
        };
        if let Some(fetch) = self.fetch.take_if(has_failed) {
            return Progress::Pending(Some(Decision::Disconnect(fetch.conn)));
        } else if self.fetch.is_some() {
            return Progress::Pending(None);
        } else if let Some((conn, goal)) = better_log(facts, clients) {
            let (state, asked) = (facts.log.settled.clone(), facts.now);
            let request = Decision::send(conn, Message::FetchTurns(state.turns()));
            self.fetch = Some(Fetch { conn, goal, state, turns: Vec::new(), bytes: 0, asked });
            return Progress::Pending(Some(request));
        }
        let statuses = clients.players().filter_map(ClientConn::log_status);
        let settled = statuses.map(|it| it.settled.min(facts.log.turns())).max().unwrap_or(0);
        if settled > facts.log.settled.turns() {
            return Progress::Pending(Some(Decision::Settle(settled)));
        }
        let has_majority = quorum::has_answered(facts, clients);
        if !has_majority && !self.may_go_alone {
            let is_late = facts.waited() > 2 * from_ms(facts.settings().host_timeout_ms);
            return if is_late { Progress::Failed } else { Progress::Pending(None) };
        }
        let is_complete = !self.may_go_alone && have_all_answered(facts, clients, present);
        if is_complete || facts.waited() >= self.grace {
            return Progress::Done { has_majority };
        }
        Progress::Pending(None)
    }

    pub fn take_turns(
        &mut self,
        client: &ClientConn,
        run: &Turns,
        facts: &Facts,
    ) -> Option<Decision> {
        let is_asked_for =
            |it: &mut Fetch| (it.conn, it.state.turns()) == (client.conn(), run.first);
        let mut fetch = self.fetch.take_if(is_asked_for)?;
        for turn in decode_turns(run).take_while(|turn| turn.number() < fetch.goal) {
            fetch.state.apply(&turn);
            fetch.turns.push(turn);
        }
        let turns = fetch.state.turns();
        fetch.bytes += run.bytes.len() + size_of::<Turn>() * (turns - run.first) as usize;
        if turns > run.first && turns < fetch.goal && fetch.bytes < facts.limits.log_bytes as usize
        {
            self.fetch = Some(Fetch { asked: facts.now, ..fetch });
            return Some(Decision::send(client.conn(), Message::FetchTurns(turns)));
        }
        let is_authentic = client.log_status().is_some_and(|status| match status.mac {
            _ if !demands_macs(facts) => status.chain == fetch.state.chain,
            mac => mac.map(|(_, mac)| mac) == facts.mac_of(&fetch.state.chain),
        });
        // A peer that could not back its claim is set aside, and may connect again.
        Some(match is_authentic {
            true => Decision::AdoptTurns(fetch.turns),
            false => Decision::Disconnect(client.conn()),
        })
    }
}

/// Whether everyone has answered, but for a former host and those whom play was waiting for.
fn have_all_answered(facts: &Facts, clients: &Clients, attendance: &Attendance) -> bool {
    let former_host = facts.roster().host.filter(|host| Some(*host) != facts.own_seat());
    facts.roster().seats().all(|(seat, status)| {
        status.presence != Presence::Here
            || clients.in_seat(seat).and_then(ClientConn::log_status).is_some()
            || former_host == Some(seat)
            || attendance.has_quit(seat)
            || attendance.blocked_for(facts.now, seat) > MESH_GRACE
    })
}

/// Whether a turn that is handed back must carry this host's own MAC.
fn demands_macs(facts: &Facts) -> bool {
    facts.journal().is_some() && !facts.settings().is_mesh()
}

/// Who holds a log that outranks this one, and its length. A later epoch outranks more turns.
/// Thin clients hold no true turns.
fn better_log(facts: &Facts, clients: &Clients) -> Option<(ConnId, u64)> {
    let head = &facts.log.head;
    let claims = clients.iter().filter(|_| !facts.settings().is_thin()).filter_map(|client| {
        let status = client.log_status()?;
        let rank = match demands_macs(facts) {
            true => (head.epoch, status.mac?.0),
            false => client.seat.and(Some((status.log_epoch, status.chain.turns())))?,
        };
        Some((rank, status.chain == head.chain, client.conn()))
    });
    let (rank, is_same, conn) = claims.max()?;
    (rank > (head.epoch, head.turns()) && !is_same).then_some((conn, rank.1))
}

#[cfg(test)]
mod tests {
    use super::super::clients::Membership;
    use super::super::fixture::{clients, facts, seal};
    use super::*;
    use crate::wire::LogStatus;

    /// What a host with no turns does once a player who claims `claimed` has handed back three.
    fn after_handing_back(claimed: u64) -> Option<Decision> {
        let (own, mut theirs, mut claim) = (facts(1, |_| {}), facts(1, |_| {}), facts(1, |_| {}));
        seal(&mut theirs, 3);
        seal(&mut claim, claimed);
        let (mut clients, mut recovery) = (clients(1), Recovery::default());
        let status = LogStatus { chain: claim.log.head.chain, ..LogStatus::default() };
        clients.get_mut(ConnId(0)).unwrap().membership = Membership::Answered(status);
        let asked = recovery.review(&own, &clients, &Attendance::new(own.now, 1));
        assert!(matches!(
            asked,
            Progress::Pending(Some(Decision::Send(_, Message::FetchTurns(0))))
        ));
        let client = clients.get(ConnId(0)).unwrap();
        let first = recovery.take_turns(client, &theirs.log.run(0..3), &own);
        recovery.take_turns(client, &theirs.log.run(3..3), &own).or(first)
    }

    #[test]
    fn a_longer_log_is_adopted_only_if_it_is_the_one_that_was_claimed() {
        assert!(matches!(after_handing_back(3), Some(Decision::AdoptTurns(it)) if it.len() == 3));
        assert!(matches!(after_handing_back(5), Some(Decision::Disconnect(_))));
    }
}
