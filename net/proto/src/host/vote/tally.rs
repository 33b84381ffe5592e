//! The peers' checksums, and what those of one turn establish.

use tercio_core::{Outcome, StateHash};

use crate::channel::Window;
use crate::wire::{Checksum, Run};

/// The most checksums that are kept for one peer while they wait to be compared.
pub(super) const MAX_UNCHECKED: u64 = 32_768;

/// The last hash and the outcome.
pub(super) type FinalReport = (StateHash, Outcome);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::host) enum Standing {
    #[default]
    Sound,
    Wrong,
    Rerunning,
}

/// One peer's checksums. None before the window was found wrong.
#[derive(Default)]
pub(in crate::host) struct Reporter {
    pub round: Option<u32>,
    pub standing: Standing,
    pub checksums: Window<Option<Checksum>>,
    /// The unchecked checksums of its round before.
    earlier: Window<Option<Checksum>>,
    /// Some of its checksums before this turn had no agreed one to be compared with.
    pub unconfirmed: u64,
    /// Its final report, and the round that it is of.
    pub last_report: Option<(u32, FinalReport)>,
}

impl Reporter {
    pub fn follow(&mut self, round: u32, unverified: u64) {
        if self.round.is_none_or(|known| round > known) {
            let earlier = std::mem::replace(&mut self.checksums, Window::starting_at(unverified));
            (self.round, self.standing) = (Some(round), Standing::Sound);
            (self.earlier, self.unconfirmed) = (earlier, 0);
        }
    }

    /// Returns whether the run left a gap.
    pub fn accept(&mut self, round: u32, run: Run<Option<Checksum>>) -> bool {
        self.round == Some(round)
            && self.checksums.accept(run, |checksums, _| checksums.len() < MAX_UNCHECKED)
    }

    pub fn ballot(&self, turn: u64) -> Ballot {
        match (self.standing, self.checksums.get(turn)) {
            (Standing::Wrong, _) => Ballot::Absent,
            (Standing::Rerunning, _) => Ballot::Awaited,
            (_, Some(Some(checksum))) => Ballot::Says(*checksum),
            (_, Some(None)) => Ballot::Abstains,
            (_, None) if turn < self.checksums.base() => Ballot::Abstains,
            (_, None) => Ballot::Awaited,
        }
    }

    /// Its final report, unless it has gone wrong or has run again since.
    pub fn final_report(&self) -> Option<&FinalReport> {
        let (round, report) = self.last_report.as_ref()?;
        (self.standing == Standing::Sound && self.round == Some(*round)).then_some(report)
    }

    /// Whether its run before this one gave the same checksum.
    pub fn said_before(&self, turn: u64, checksum: Checksum) -> bool {
        self.earlier.get(turn) == Some(&Some(checksum))
    }

    /// Compares its checksums of the first `decided` turns with the agreed ones. Returns the first
    /// turn at which it is wrong.
    pub fn verify(
        &mut self,
        decided: u64,
        agreed: impl Fn(u64) -> Option<Checksum>,
    ) -> Option<u64> {
        self.earlier.advance(decided);
        while self.standing == Standing::Sound && self.checksums.base() < decided {
            let turn = self.checksums.base();
            match (*self.checksums.get(turn)?, agreed(turn)) {
                (Some(own), Some(agreed)) if own != agreed => {
                    self.standing = Standing::Wrong;
                    return Some(turn);
                }
                (Some(_), None) => self.unconfirmed = turn + 1,
                _ => {}
            }
            self.checksums.advance(turn + 1);
        }
        None
    }
}

/// One player's word on one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::host) enum Ballot {
    Says(Checksum),
    /// It has gone past the turn without a checksum of it.
    Abstains,
    /// It has yet to speak, and is waited for.
    Awaited,
    /// It may speak some day, and is not waited for.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Agreed(Checksum),
    /// The turn will never have an agreed checksum.
    Pass,
    /// A player who is awaited may yet settle it.
    Wait,
    /// One witness proves nothing, so its checksum is provisional until another speaks.
    Provisional,
    /// The checksums differ, and none has a majority.
    Split,
}

/// The players' ballots on one turn.
#[derive(Default)]
pub(super) struct Tally {
    checksums: Vec<Checksum>,
    abstentions: usize,
    awaited: usize,
}

impl FromIterator<Ballot> for Tally {
    fn from_iter<I: IntoIterator<Item = Ballot>>(ballots: I) -> Self {
        let mut tally = Self::default();
        for ballot in ballots {
            match ballot {
                Ballot::Says(checksum) => tally.checksums.push(checksum),
                Ballot::Abstains => tally.abstentions += 1,
                Ballot::Awaited => tally.awaited += 1,
                Ballot::Absent => {}
            }
        }
        tally.checksums.sort_unstable();
        tally
    }
}

impl Tally {
    fn backers(&self, checksum: Checksum) -> usize {
        self.checksums.iter().filter(|other| **other == checksum).count()
    }

    /// A checksum is agreed once at least two players give it, and they are a majority.
    pub fn rule(&self) -> Ruling {
        let spoken = self.checksums.len();
        // A majority, if there is one, covers the middle.
        let leading =
            self.checksums.get(spoken / 2).map(|checksum| (*checksum, self.backers(*checksum)));
        match leading {
            Some((checksum, backers @ 2..)) if 2 * backers > spoken + self.awaited => {
                Ruling::Agreed(checksum)
            }
            _ if self.awaited > 0 => Ruling::Wait,
            _ if spoken >= 2 => Ruling::Split,
            _ if spoken + self.abstentions >= 2 => Ruling::Pass,
            _ => Ruling::Provisional,
        }
    }

    /// A hosting player who referees needs no majority, but one run on one machine is still no proof.
    /// `is_last_chance` says that no other player will speak any more.
    pub fn rule_for_arbiter(
        &self,
        checksum: Checksum,
        is_repeated: bool,
        is_last_chance: bool,
    ) -> Ruling {
        match self.rule() {
            _ if is_repeated || self.backers(checksum) >= 2 => Ruling::Agreed(checksum),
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

    const A: Checksum = [1; 8];
    const B: Checksum = [2; 8];

    fn tally(ballots: &[Ballot]) -> Tally {
        ballots.iter().copied().collect()
    }

    #[test]
    fn a_checksum_needs_two_witnesses_and_a_majority() {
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
        assert_eq!(outvoted.rule_for_arbiter(A, false, false), Ruling::Split);
        assert_eq!(outvoted.rule_for_arbiter(A, true, false), Ruling::Agreed(A));
        let alone = tally(&[Says(A), Absent]);
        assert_eq!(alone.rule_for_arbiter(A, false, false), Ruling::Provisional);
        assert_eq!(alone.rule_for_arbiter(A, false, true), Ruling::Split);
    }
}
