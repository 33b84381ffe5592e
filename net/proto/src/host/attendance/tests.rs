use super::super::authority::Authority;
use super::super::fixture::{clients, facts};
use super::super::referee::RefereeSlot;
use super::*;

const STEADY: SeatId = SeatId(0);
const SILENT: SeatId = SeatId(1);

/// A match of two in which one player is heard each second, and the other never.
struct Duel {
    facts: Facts,
    plan: Roster,
    attendance: Attendance,
}

impl Duel {
    fn new() -> Self {
        let facts = facts(2, |_| {});
        Self { plan: facts.roster().clone(), attendance: Attendance::new(facts.now, 2), facts }
    }

    /// Returns the entries that are decided, each with its second.
    fn run(&mut self, seconds: i64, is_isolated: bool) -> Vec<(i64, Entry)> {
        let (authority, referee) = (Authority::of(self.facts.settings()), RefereeSlot::default());
        let (clients, mut entries) = (&clients(2), Vec::new());
        for second in 1..=seconds {
            self.facts.now += SECOND;
            let (facts, plan) = (&self.facts, &self.plan);
            self.attendance.note_heard(facts, STEADY);
            if plan.paused {
                self.attendance.note_paused_for(facts.now, SECOND);
            }
            self.attendance.announce(facts, clients, plan);
            let standings = Standings { facts, authority: &authority, referee: &referee };
            let evidence = Evidence { facts, clients, plan, standings, is_isolated };
            for decision in self.attendance.review(&evidence) {
                let Decision::Log(entry) = decision else { panic!("{decision:?}") };
                self.plan.apply(&entry);
                entries.push((second, entry));
            }
        }
        entries
    }
}

#[test]
fn a_silent_player_is_first_away_and_then_dropped() {
    let dropped = Entry::Leave(SILENT, LeaveReason::TimedOut);
    assert_eq!(Duel::new().run(60, false), [(11, Entry::Away(SILENT)), (31, dropped)]);
}

#[test]
fn a_host_that_hears_no_majority_drops_nobody() {
    assert_eq!(Duel::new().run(60, true), [(11, Entry::Away(SILENT))]);
}

#[test]
fn a_pause_counts_against_nobody() {
    let mut duel = Duel::new();
    duel.plan.apply(&Entry::Pause(STEADY));
    assert_eq!(duel.run(60, false), []);
}

#[test]
fn one_opponent_s_vote_drops_nobody_over_a_hiccup() {
    let mut duel = Duel::new();
    let vote = |it: &mut Duel| it.attendance.vote((STEADY, SILENT), &it.facts, &it.plan);
    duel.run(3, false);
    assert_eq!(vote(&mut duel).unwrap_err(), "one vote drops a player only after 10 s of lag");
    duel.run(10, false);
    assert_eq!(vote(&mut duel), Ok(()));
    assert_eq!(duel.run(1, false), [(1, Entry::Leave(SILENT, LeaveReason::VotedOut))]);
}
