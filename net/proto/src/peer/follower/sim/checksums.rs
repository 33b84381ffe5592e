//! The hashes of this peer's state, from when they are taken until the host has judged them.

use tercio_core::StateHash;

use crate::channel::Window;
use crate::log::TurnLog;
use crate::wire::{Checksum, checksum_of};

/// Whole hashes are kept for the recorder for this many turns after they are verified.
const KEPT_HASHES: u64 = 64;

#[derive(Default)]
pub(in crate::peer) struct Checksums {
    /// Rises each time that the state is replaced.
    round: u32,
    /// By turn, this round's hashes that the host has not judged.
    unverified: Window<Option<StateHash>>,
    /// How many turns the host has judged, in any round, and the hashes of the last few.
    verified: u64,
    recent: Window<Option<StateHash>>,
    /// Set once it has taken another player's state without proof that it was the right one. Its
    /// hashes are no evidence from then on.
    pub(super) is_borrowed: bool,
}

impl Checksums {
    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn unverified(&self) -> &Window<Option<StateHash>> {
        &self.unverified
    }

    pub fn verified(&self) -> u64 {
        self.verified
    }

    pub fn verified_hash(&self, turn: u64) -> Option<StateHash> {
        *self.recent.get(turn)?
    }

    /// The checksum to report for a turn: this round's, or else the one that was agreed.
    pub fn get(&self, turn: u64, log: &TurnLog) -> Option<Checksum> {
        self.unverified.get(turn).map_or_else(|| log.checksum(turn), |own| own.map(checksum_of))
    }

    pub(super) fn begin_round(&mut self, turns: u64) {
        self.round = self.round.saturating_add(1);
        self.unverified = Window::starting_at(turns);
    }

    /// Adds the next turn's hash, if that turn has one.
    pub(super) fn push(&mut self, hash: Option<StateHash>) {
        self.unverified.push(hash.filter(|_| !self.is_borrowed));
    }

    pub(super) fn truncate(&mut self, turns: u64) {
        self.unverified.truncate(turns);
    }

    /// Moves the checksums of the judged turns that are settled into the log. Those before turn
    /// `unconfirmed` were compared with nothing, and are left out.
    pub(super) fn take_verified(&mut self, turns: u64, unconfirmed: u64, log: &mut TurnLog) {
        while let Some((turn, hash)) = self.unverified.pop_before(turns.min(log.settled.turns())) {
            if turn >= self.verified {
                self.verified = turn + 1;
                log.set_checksum(turn, hash.filter(|_| turn >= unconfirmed).map(checksum_of));
                let kept = if turn == self.recent.end() { KEPT_HASHES } else { 0 };
                self.recent.advance(turn.saturating_sub(kept));
                self.recent.push(hash);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::follower::fixture::{copy, seal};

    #[test]
    fn only_a_confirmed_checksum_of_a_settled_turn_joins_the_log() {
        let (mut copy, mut checksums) = (copy(2, |_| {}), Checksums::default());
        let hash = StateHash::of_bytes(&[1]);
        for _ in 0..3 {
            seal(&mut copy, Vec::new());
            checksums.push(Some(hash));
        }
        copy.log.settle(2);
        checksums.take_verified(3, 1, &mut copy.log);
        assert_eq!(
            [0, 1, 2].map(|it| copy.log.checksum(it)),
            [None, Some(checksum_of(hash)), None]
        );
        assert_eq!((checksums.verified(), checksums.unverified().range()), (2, 2..3));
    }
}
