//! The peers' checks, and what those of one turn establish.

use crate::channel::Window;
use crate::wire::{Check, Run};

/// The most checks that are kept for one peer while they wait to be judged.
pub(super) const MAX_UNJUDGED: u64 = 32_768;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Standing {
    #[default]
    Sound,
    Wrong,
    Rerunning,
}

/// One peer's checks. None before the window was found wrong.
#[derive(Default)]
pub(super) struct Reporter {
    pub round: Option<u32>,
    pub standing: Standing,
    pub checks: Window<Option<Check>>,
    /// The unjudged checks of its round before.
    earlier: Window<Option<Check>>,
    /// Some of its checks before this turn had no agreed one to be compared with.
    pub doubted: u64,
}

impl Reporter {
    pub fn follow(&mut self, round: u32, unverified: u64) {
        if self.round.is_none_or(|known| round > known) {
            let earlier = std::mem::replace(&mut self.checks, Window::starting_at(unverified));
            (self.round, self.standing) = (Some(round), Standing::Sound);
            (self.earlier, self.doubted) = (earlier, 0);
        }
    }

    /// Returns whether the run left a gap.
    pub fn accept(&mut self, round: u32, run: Run<Option<Check>>) -> bool {
        self.round == Some(round)
            && self.checks.accept(run, |checks, _| checks.len() < MAX_UNJUDGED)
    }

    pub fn ballot(&self, turn: u64) -> Ballot {
        match (self.standing, self.checks.get(turn)) {
            (Standing::Wrong, _) => Ballot::Absent,
            (Standing::Rerunning, _) => Ballot::Awaited,
            (_, Some(Some(check))) => Ballot::Says(*check),
            (_, Some(None)) => Ballot::Abstains,
            (_, None) if turn < self.checks.base() => Ballot::Abstains,
            (_, None) => Ballot::Awaited,
        }
    }

    /// Whether its run before this one gave the same check.
    pub fn said_before(&self, turn: u64, check: Check) -> bool {
        self.earlier.get(turn) == Some(&Some(check))
    }

    /// Compares its checks of the first `decided` turns with the agreed ones. Returns the first
    /// turn at which it is wrong.
    pub fn verify(&mut self, decided: u64, agreed: impl Fn(u64) -> Option<Check>) -> Option<u64> {
        self.earlier.advance(decided);
        while self.standing == Standing::Sound && self.checks.base() < decided {
            let turn = self.checks.base();
            match (*self.checks.get(turn)?, agreed(turn)) {
                (Some(own), Some(agreed)) if own != agreed => {
                    self.standing = Standing::Wrong;
                    return Some(turn);
                }
                (Some(_), None) => self.doubted = turn + 1,
                _ => {}
            }
            self.checks.advance(turn + 1);
        }
        None
    }
}

/// One player's word on one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ballot {
    Says(Check),
    /// It has gone past the turn without a check of it.
    Abstains,
    /// It has yet to speak, and is waited for.
    Awaited,
    /// It may speak some day, and is not waited for.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Agreed(Check),
    /// The turn will never have an agreed check.
    Pass,
    /// A player who is awaited may yet settle it.
    Wait,
    /// One witness proves nothing, so its check is provisional until another speaks.
    Provisional,
    /// The checks differ, and none has a majority.
    Split,
}

/// The players' ballots on one turn.
#[derive(Default)]
pub(super) struct Tally {
    checks: Vec<Check>,
    abstentions: usize,
    awaited: usize,
}

impl FromIterator<Ballot> for Tally {
    fn from_iter<I: IntoIterator<Item = Ballot>>(ballots: I) -> Self {
        let mut tally = Self::default();
        for ballot in ballots {
            match ballot {
                Ballot::Says(check) => tally.checks.push(check),
                Ballot::Abstains => tally.abstentions += 1,
                Ballot::Awaited => tally.awaited += 1,
                Ballot::Absent => {}
            }
        }
        tally.checks.sort_unstable();
        tally
    }
}

impl Tally {
    fn backers(&self, check: Check) -> usize {
        self.checks.iter().filter(|other| **other == check).count()
    }

    /// A check is agreed once at least two players give it, and they are a majority.
    pub fn rule(&self) -> Ruling {
        let spoken = self.checks.len();
        // A majority, if there is one, covers the middle.
        let leading = self.checks.get(spoken / 2).map(|check| (*check, self.backers(*check)));
        match leading {
            Some((check, backers @ 2..)) if 2 * backers > spoken + self.awaited => {
                Ruling::Agreed(check)
            }
            _ if self.awaited > 0 => Ruling::Wait,
            _ if spoken >= 2 => Ruling::Split,
            _ if spoken + self.abstentions >= 2 => Ruling::Pass,
            _ => Ruling::Provisional,
        }
    }

    /// A player who referees needs no majority, but one run on one machine is still no proof.
    /// `is_last_chance` says that no other player will speak any more.
    pub fn rule_for_referee(
        &self,
        check: Check,
        is_repeated: bool,
        is_last_chance: bool,
    ) -> Ruling {
        match self.rule() {
            _ if is_repeated || self.backers(check) >= 2 => Ruling::Agreed(check),
            Ruling::Agreed(_) => Ruling::Split,
            Ruling::Provisional | Ruling::Pass if is_last_chance => Ruling::Split,
            ruling => ruling,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Ballot::*;
    use super::*;

    const A: Check = [1; 8];
    const B: Check = [2; 8];

    fn tally(ballots: &[Ballot]) -> Tally {
        ballots.iter().copied().collect()
    }

    #[test]
    fn a_check_needs_two_witnesses_and_a_majority() {
        assert_eq!(tally(&[Says(A), Absent]).rule(), Ruling::Provisional);
        assert_eq!(tally(&[Says(A), Abstains]).rule(), Ruling::Pass);
        assert_eq!(tally(&[Says(A), Says(B)]).rule(), Ruling::Split);
        assert_eq!(tally(&[Says(A), Says(B), Awaited]).rule(), Ruling::Wait);
        assert_eq!(tally(&[Says(A), Says(A), Awaited, Awaited]).rule(), Ruling::Wait);
        assert_eq!(tally(&[Says(A), Says(A), Awaited]).rule(), Ruling::Agreed(A));
        assert_eq!(tally(&[Says(B), Says(A), Says(B)]).rule(), Ruling::Agreed(B));
    }

    #[test]
    fn a_player_who_referees_is_believed_once_something_bears_it_out() {
        let outvoted = tally(&[Says(A), Says(B), Says(B)]);
        assert_eq!(outvoted.rule_for_referee(A, false, false), Ruling::Split);
        assert_eq!(outvoted.rule_for_referee(A, true, false), Ruling::Agreed(A));
        let alone = tally(&[Says(A), Absent]);
        assert_eq!(alone.rule_for_referee(A, false, false), Ruling::Provisional);
        assert_eq!(alone.rule_for_referee(A, false, true), Ruling::Split);
    }
}
