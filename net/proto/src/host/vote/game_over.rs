//! Whether the game has ended the match, going by what the players say.
//!
//! One player's word does not end it for the others: it summons the referee. With none, half of the
//! players are enough once the rest have had the time to agree, or else a loser could keep the match
//! going for ever.

use std::collections::BTreeMap;

use tercio_core::{EndReason, Entry, SeatId};

use super::result::STRAGGLER_GRACE;
use crate::host::clients::Clients;
use crate::host::decision::Decision;
use crate::host::facts::Facts;
use crate::host::referee::RefereeSlot;
use crate::log::Roster;
use crate::time::{Time, from_ms};
use crate::wire::ClientHeader;

#[derive(Default)]
pub(in crate::host) struct GameOver {
    claimed_since: Option<Time>,
    refuted: BTreeMap<SeatId, Refuted>,
}

/// A player's claims that a referee found false. They summon it no more.
#[derive(Default)]
struct Refuted {
    times: u32,
    /// Whether it still makes the last of them.
    persists: bool,
}

impl GameOver {
    pub fn review(
        &mut self,
        facts: &Facts,
        clients: &Clients,
        plan: &Roster,
        referee: &RefereeSlot,
    ) -> Option<Decision> {
        let says_over = |seat: &SeatId| clients.seat_says(*seat, ClientHeader::OVER);
        self.refuted.iter_mut().for_each(|(seat, refuted)| refuted.persists &= says_over(seat));
        let is_credible = |seat: &SeatId| {
            let refuted = self.refuted.get(seat);
            refuted.is_none_or(|it| !it.persists && it.times <= facts.settings().max_repairs)
        };
        let claims: Vec<_> = plan.voters().filter(says_over).filter(is_credible).collect();
        let since = self.claimed_since.unwrap_or(facts.now);
        self.claimed_since = (!claims.is_empty()).then_some(since);
        let is_stuck = !claims.is_empty() && facts.now - since > STRAGGLER_GRACE;

        let (backers, voters) = (plan.voters().filter(says_over).count(), plan.voters().count());
        let is_over = match referee.running() {
            Some(run) if run.is_over => true,
            Some(_) if is_stuck && !referee.is_behind() => {
                for seat in claims {
                    let refuted = self.refuted.entry(seat).or_default();
                    (refuted.times, refuted.persists) = (refuted.times + 1, true);
                }
                false
            }
            None if 2 * backers > voters => true,
            _ if is_stuck && referee.is_available() => return Some(Decision::SummonReferee),
            _ => {
                let is_overdue = facts.now - since > from_ms(facts.settings().drop_timeout_ms);
                is_stuck && is_overdue && 2 * claims.len() == voters
            }
        };
        is_over.then_some(Decision::Log(Entry::End(EndReason::Victory)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::ConnId;
    use crate::host::fixture::{clients, facts, referee};
    use crate::time::SECOND;

    /// What is decided in two minutes in which one player of two says that the game is over.
    fn decisions(is_on_call: bool) -> Vec<(u64, String)> {
        let (mut facts, mut clients) = (facts(2, |_| {}), clients(2));
        let (mut game_over, mut slot) = (GameOver::default(), RefereeSlot::new(is_on_call));
        let header = &mut clients.get_mut(ConnId(0)).unwrap().header;
        header.flags = header.flags.with(ClientHeader::OVER, true);
        let decide = |second| {
            facts.now += SECOND;
            slot.review(&facts, false);
            let decision = game_over.review(&facts, &clients, facts.roster(), &slot)?;
            if let Decision::SummonReferee = decision {
                slot.summon(facts.now);
                slot.fill(referee::<100>());
                slot.run(&facts);
            }
            Some((second, format!("{decision:?}")))
        };
        (0..120).filter_map(decide).collect()
    }

    #[test]
    fn a_false_claim_summons_the_referee_once_and_ends_nothing() {
        assert_eq!(decisions(true), [(4, "SummonReferee".into())]);
    }

    #[test]
    fn without_a_referee_half_of_the_players_end_the_match_in_time() {
        assert_eq!(decisions(false)[0], (31, "Log(End(Victory))".into()));
    }
}
