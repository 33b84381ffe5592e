//! Whose simulation says what happened in a match.

use tercio_core::SeatId;

use super::clients::ClientConn;
use super::facts::Facts;
use super::referee::RefereeSlot;
use super::state_sync::{StateSync, has_lost};
use super::vote::Vote;
use crate::config::{Settings, SyncMode};
use crate::wire::ClientHeader;

pub(super) enum Authority {
    /// Every peer simulates, and their checksums are compared. A referee, if there is one,
    /// outweighs them all.
    Vote(Box<Vote>),
    /// Only the referee simulates, and clients are sent its state.
    StateSync(StateSync),
}

impl Authority {
    pub fn of(settings: &Settings) -> Self {
        match settings.sync {
            SyncMode::Lockstep | SyncMode::Rollback => Self::Vote(Box::default()),
            SyncMode::State => Self::StateSync(StateSync::default()),
        }
    }

    pub fn vote(&self) -> Option<&Vote> {
        if let Self::Vote(vote) = self { Some(vote) } else { None }
    }

    pub fn vote_mut(&mut self) -> Option<&mut Vote> {
        if let Self::Vote(vote) = self { Some(vote) } else { None }
    }

    /// The turns whose checksums may be recorded.
    pub fn trusted(&self, facts: &Facts) -> u64 {
        self.vote().map_or(facts.checked, |vote| vote.detector.trusted(facts))
    }
}

/// What the authority knows of each player's game.
#[derive(Clone, Copy)]
pub(super) struct Standings<'a> {
    pub facts: &'a Facts,
    pub authority: &'a Authority,
    pub referee: &'a RefereeSlot,
}

impl Standings<'_> {
    /// Whether a player has desynced too often, and has had the time to report the last time.
    pub fn is_struck_out(self, seat: SeatId) -> bool {
        let cases = self.authority.vote().map(|vote| &vote.detector.cases);
        cases.is_some_and(|cases| cases.is_due_to_leave(self.facts.now, seat))
    }

    /// How many turns the game has run that a client's player sees.
    pub fn turns_run_by(self, client: &ClientConn) -> u64 {
        match self.authority {
            Authority::Vote(vote) => {
                vote.detector.reporter(client.conn()).map_or(0, |it| it.checksums.end())
            }
            Authority::StateSync(_) => self.facts.checked,
        }
    }

    /// Whether the game says that the player in a seat is out of it.
    pub fn is_defeated(self, seat: SeatId, client: &ClientConn) -> bool {
        match (self.authority, self.referee.running()) {
            (Authority::StateSync(_), Some(run)) => has_lost(&run.referee.outcome(), seat),
            _ => client.says(ClientHeader::DEFEATED),
        }
    }
}
