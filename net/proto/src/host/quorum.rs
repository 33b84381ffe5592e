//! Whether a hosting player has a majority: to open an epoch, to play on, and to settle a turn.
//!
//! A process that has restarted may have promised another host to take nothing more from this one,
//! and forgotten it. So it counts only once the others have settled the turn that names it, or when
//! every player is here, and so no other host can be.

use tercio_core::SeatId;

use super::clients::{ClientConn, Clients};
use super::facts::{Facts, State};
use crate::log::Roster;
use crate::time::{MS, Micros, SECOND, Time, span};

/// A host that has heard no majority for this long says so, and its players look for another.
const ISOLATION: Micros = 1_500 * MS;
/// The host's casting vote settles only turns this old, so that in a match of two the other player
/// holds every settled turn unless its link is down.
const TIE_DELAY: Micros = 2 * SECOND;

#[derive(Default)]
pub(super) struct Quorum {
    /// Whether a hosting player heard no majority at the last review.
    pub is_isolated: bool,
    /// In a hosted match of two, the other player, while it holds every settled turn.
    pub heir: Option<SeatId>,
}

impl Quorum {
    pub fn review(&mut self, facts: &Facts, clients: &Clients) {
        let is_heard = |client: &ClientConn| facts.now - client.link.heard < ISOLATION;
        self.is_isolated = facts.may_migrate()
            && match facts.state {
                State::Recovering => true,
                // A minority whose log has ended can drop nobody, and needs nobody for its verdict.
                _ if facts.epoch.fork.is_some() && facts.log.settled.roster.end.is_some() => false,
                // Once the roster has shrunk, turns settle only if those who left still answer.
                State::Running => [&facts.log.settled.roster, facts.roster()]
                    .into_iter()
                    .any(|roster| !is_backed(facts, clients, roster, is_heard)),
                _ => false,
            };
    }

    /// How many turns are final, if that is more than the log has settled. Ask again once it has.
    ///
    /// Where another player could take over, a turn is final once a majority holds it. Turns of
    /// earlier epochs count as held only with this epoch's first turn.
    pub fn next_final(&mut self, facts: &Facts, clients: &Clients, last_due: Time) -> Option<u64> {
        let (head, next) = (facts.log.turns(), facts.log.settled.turns() + 1);
        let own = facts.own_seat().filter(|_| next <= head)?;
        let roster = &facts.log.settled.roster;
        let needed = next.max(facts.epoch.opening + 1).min(head);
        let holds = |client: &ClientConn| client.header.turns >= needed;
        let is_holder = |seat: &SeatId| clients.in_seat(*seat).is_some_and(holds);
        let is_tie = 2 * roster.voters().filter(is_holder).count() == roster.voters().count();
        let age = facts.now - last_due + span(next, head, facts.period());
        if !is_backed(facts, clients, roster, holds) || (is_tie && age < TIE_DELAY) {
            return None;
        }
        self.heir = roster.sole_partner_of(own).filter(is_holder);
        Some(next)
    }
}

/// Whether those who have answered a new epoch hold every settled turn between them.
pub(super) fn has_answered(facts: &Facts, clients: &Clients) -> bool {
    let has_rivals = facts.charter.is_some() && facts.only_player() != facts.own_seat();
    let Some(own) = facts.own_seat().filter(|_| facts.may_migrate() && has_rivals) else {
        return true;
    };
    let status = |seat| clients.in_seat(seat).and_then(ClientConn::log_status);
    let votes = |seat| status(seat).is_some_and(|status| status.votes);
    let names_this_heir = |seat| status(seat).is_some_and(|status| status.heir == Some(own));
    facts.log.holds_throughout(|roster| {
        roster.is_majority(votes)
            || (votes(own) && roster.sole_partner_of(own).is_some_and(names_this_heir))
    })
}

/// Whether the players for whom `backs` holds are a majority that can be relied on.
fn is_backed(
    facts: &Facts,
    clients: &Clients,
    roster: &Roster,
    backs: impl Fn(&ClientConn) -> bool,
) -> bool {
    let backer = |seat| clients.in_seat(seat).filter(|client| backs(client));
    let remembers = |seat, client: &ClientConn| {
        client.log_status().is_some_and(|status| status.votes)
            || facts.log.settled.roster.session(seat) == Some(client.session)
    };
    roster.is_majority(|seat| backer(seat).is_some_and(|client| remembers(seat, client)))
        || roster.voters().all(|seat| backer(seat).is_some())
}

#[cfg(test)]
mod tests {
    use super::super::facts::Role;
    use super::super::fixture::{clients, facts, seal};
    use super::*;
    use crate::driver::ConnId;

    #[test]
    fn a_hosting_player_s_turn_is_final_once_a_majority_holds_it() {
        let (mut facts, mut clients) = (facts(3, |_| {}), clients(3));
        seal(&mut facts, 2);
        let next = |facts: &Facts, clients: &Clients| {
            Quorum::default().next_final(facts, clients, facts.now)
        };
        facts.role = Role::Player(SeatId(0));
        for (holder, expected) in [(0, None), (2, Some(1))] {
            clients.get_mut(ConnId(holder)).unwrap().header.turns = 2;
            assert_eq!(next(&facts, &clients), expected);
        }
    }
}
