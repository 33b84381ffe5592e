//! How a process that was killed finds its hosted match again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

use super::election::Election;
use crate::config::{Charter, MatchId};
use crate::driver::Remote;
use crate::identity::PeerId;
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
    /// By seat, who the players are. A spectator has no contacts, and knows a new host by this.
    #[serde(default)]
    pub(super) identities: Vec<Option<PeerId>>,
    /// The guest of a match of two, if it held every turn that this player had settled as the host.
    /// It has no majority alone, but may take over once this player names it.
    pub(super) heir: Option<SeatId>,
    /// Set if this player hosted a match that no other could carry on.
    pub(super) own_match: Option<Arc<Charter>>,
}

impl Bookmark {
    /// The id of its match.
    pub fn match_id(&self) -> [u8; 16] {
        self.id
    }

    /// The match, if only this player could carry it on: it hosted under state sync, or with no
    /// other person in it. The way back is then to [restore](super::Peer::restore) it.
    pub fn own_match(&self) -> Option<&Charter> {
        self.own_match.as_deref()
    }

    pub(super) fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        self.identities.iter().position(|it| *it == Some(identity)).map(|it| SeatId(it as u16))
    }

    /// An election that probes each player, apart from the one in this seat, once its address is
    /// known.
    pub(super) fn election(&self, own: Option<SeatId>) -> Election {
        let seats = (0..self.contacts.len() as u16).map(SeatId);
        Election::new(self.id, self.heir, seats.filter(|seat| Some(*seat) != own))
    }
}
