//! How a process that was killed finds its hosted match again.

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

use super::election::Election;
use crate::config::MatchId;
use crate::driver::Remote;
use crate::time::{Micros, SECOND};

/// How long a new process looks for the match of its bookmark.
pub(super) const BOOKMARK_TIME: Micros = 60 * SECOND;

/// The way back into a match that a player hosts. Store the [latest](super::Peer::bookmark), and
/// give it to [the next process](super::PeerOptions::with_bookmark) that has the same identity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(super) id: MatchId,
    /// By seat, where the players were.
    pub(super) contacts: Vec<Option<Remote>>,
    /// The guest of a match of two, if it held every turn that this player had settled as the host.
    /// It has no majority alone, but may take over once this player names it.
    pub(super) heir: Option<SeatId>,
}

impl Bookmark {
    /// An election that probes the players whom it names, apart from the one in this seat.
    pub(super) fn election(&self, own: Option<SeatId>) -> Election {
        let seats = (0..).map(SeatId).zip(&self.contacts);
        let others = seats.filter(|(seat, contact)| contact.is_some() && Some(*seat) != own);
        Election::new(self.id, self.heir, others.map(|(seat, _)| seat))
    }
}
