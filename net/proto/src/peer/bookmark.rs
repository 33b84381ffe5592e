//! How a process that was killed finds its hosted match again.
//!
//! It does as its user asked: it dials the first host, or opens a lobby. Beside that it probes the
//! players whom its bookmark names. If one of them still has the match, it goes back there instead.

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

use super::seek::Election;
use super::{Ending, Peer};
use crate::config::MatchId;
use crate::driver::Remote;
use crate::time::{Micros, SECOND, Time};

/// How long a new process looks for the match of its bookmark.
pub(super) const RECALL_TIME: Micros = 60 * SECOND;

/// The way back into a match that a player hosts. Store the [latest](Peer::bookmark), and give it
/// to [the next process](super::PeerOptions::with_bookmark) that has the same identity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub(super) id: MatchId,
    /// By seat, where the players were.
    pub(super) contacts: Vec<Option<Remote>>,
    /// The guest of a match of two, if it held every turn that this player had settled as the host.
    /// It has no majority alone, but with this word it may take over.
    pub(super) heir: Option<SeatId>,
}

impl Peer {
    /// The way back into this match, if a player hosts it and it goes on. It seldom changes.
    pub fn bookmark(&self) -> Option<Bookmark> {
        if matches!(self.ending, Some(Ending::Finished(_) | Ending::Quit)) {
            return None;
        }
        let Some(follower) = &self.follower else { return self.options.bookmark.clone() };
        let heir = self.host.as_ref().map_or(follower.heir, |host| host.heir());
        let (id, contacts) = (follower.charter.id, &self.context.directory);
        self.could_migrate().then(|| Bookmark { id, contacts: contacts.clone(), heir })
    }

    /// Looks for the bookmark's match. Returns when to call again.
    pub(super) fn recall(&mut self) -> Time {
        let now = self.context.now;
        self.options.bookmark.take_if(|_| now > self.recall_until);
        let Some(bookmark) = &self.options.bookmark else {
            self.stop_seeking();
            return Time::NEVER;
        };
        let own = self.context.seat_of(self.options.identity);
        let election = self.election.get_or_insert_with(|| {
            let seats = (0..).map(SeatId).zip(&bookmark.contacts);
            let others = seats.filter(|(seat, contact)| contact.is_some() && Some(*seat) != own);
            Election::new(bookmark.id, bookmark.heir, others.map(|(seat, _)| seat))
        });
        let (has_asked, next) = election.ask_when_due(&mut self.context);
        if !has_asked || election.outlooks(now).next().is_none() {
            return next;
        }
        let hosts = election.outlooks(now).filter_map(|(_, outlook)| outlook.host);
        let host = hosts.max_by_key(|(_, epoch)| *epoch).map(|(seat, _)| seat);
        let is_elsewhere = self.admission.as_ref().is_some_and(|it| it.id != bookmark.id);
        if is_elsewhere {
            self.leave_lobby();
        }
        if self.admission.is_none() {
            self.uplink.keep_hoping(now);
            let is_reachable =
                |seat: &SeatId| Some(*seat) != own && self.context.target(*seat).is_some();
            if let Some(seat) = host.filter(is_reachable).filter(|it| Some(*it) != self.uplink.seat)
            {
                self.uplink.first_target = None;
                self.uplink.turn_to(Some(seat), &mut self.context);
            }
        }
        next
    }

    /// Gives up a lobby that is not the match which this player was in.
    fn leave_lobby(&mut self) {
        self.uplink.first_target.take_if(|_| self.host.is_some());
        self.stop_hosting();
        self.uplink.turn_to(None, &mut self.context);
        (self.admission, self.lobby, self.hosted_records) = (None, None, None);
        self.context.origin = None;
    }
}
