//! What a peer has promised to hosts, and what it can vouch for when one starts an epoch.

use tercio_core::SeatId;

use super::log_copy::LogCopy;
use crate::log::TurnLog;
use crate::wire::{EpochStarted, LogStatus, Mac};

pub(in crate::peer) struct Voter {
    /// It takes no turn from an earlier epoch than this.
    pub promised: u64,
    /// Whether it holds all that its seat has ever acknowledged, and so may choose a host.
    pub votes: bool,
    /// The heir that its bookmark named, until it may vote again.
    pub heir: Option<SeatId>,
    /// An epoch that adopted this log although the log had ended, and so added no turn to it.
    adopted_by: u64,
    /// How many turns a dedicated relay's latest MAC covers, and that MAC.
    mac: Option<(u64, Mac)>,
}

impl Voter {
    pub fn new(votes: bool, heir: Option<SeatId>) -> Self {
        Self { promised: 0, votes, heir, adopted_by: 0, mac: None }
    }

    /// Promises to take nothing more from earlier epochs, and says what it holds.
    pub fn promise(&mut self, epoch: u64, log: &TurnLog, stateless: bool) -> LogStatus {
        self.promised = self.promised.max(epoch);
        LogStatus {
            epoch,
            chain: log.head.chain,
            log_epoch: log.head.epoch.max(self.adopted_by),
            settled: log.settled.turns(),
            mac: self.mac,
            votes: self.votes,
            heir: self.heir,
            stateless,
        }
    }

    pub fn enter_epoch(&mut self, started: &EpochStarted) {
        self.promised = self.promised.max(started.epoch);
        self.votes |= started.votes;
    }

    pub fn note_mac(&mut self, turns: u64, mac: Mac) {
        self.mac = Some((turns, mac));
    }

    pub fn note_ended_in(&mut self, epoch: u64) {
        self.adopted_by = epoch;
    }

    pub fn note_truncated(&mut self) {
        (self.mac, self.adopted_by) = (None, 0);
    }

    /// A restarted process may have forgotten a promise, or turns that it had acknowledged. So it
    /// votes only once the others have settled the turn that names its session.
    pub fn note_settled(&mut self, copy: &LogCopy) {
        let settled = &copy.log.settled;
        if copy.seat_in(settled).is_some() || settled.roster.end.is_some() {
            (self.votes, self.heir) = (true, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::copy;
    use super::*;

    #[test]
    fn a_restarted_player_votes_once_the_turn_that_names_it_is_settled() {
        let (mut copy, mut voter) = (copy(2, |_| {}), Voter::new(false, Some(SeatId(0))));
        voter.note_settled(&copy);
        let status = voter.promise(5, &copy.log, false);
        assert_eq!((status.votes, status.heir), (false, Some(SeatId(0))));
        copy.log.settle(1);
        voter.note_settled(&copy);
        let status = voter.promise(3, &copy.log, false);
        assert_eq!((status.votes, status.heir, voter.promised), (true, None, 5));
    }
}
