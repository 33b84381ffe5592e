//! What a driver needs of a peer to find routes for it, and to invite others.

use super::receive::refused;
use super::{Event, Peer};
use crate::config::MatchId;
use crate::driver::Remote;
use crate::handshake::Listing;
use crate::host::Host;
use crate::identity::PeerId;
use crate::meeting::{Participants, Route};
use crate::time::Time;

#[doc(hidden)]
impl Peer {
    /// Everyone whom it knows to be in its match, or in the match that it is looking for.
    pub fn participants(&self) -> Participants {
        let seats = self.lobby().into_iter().flat_map(|lobby| &lobby.seats);
        let owners = self.follower.iter().flat_map(|follower| follower.copy().owners());
        let former = self.options.bookmark.iter().flat_map(|it| it.identities.iter().copied());
        let located = self.addresses.players().iter().flatten().map(Remote::identity);
        let players = seats.map(|it| it.identity).chain(owners).chain(former).flatten();
        let mut participants = Participants {
            players: players.chain(located).collect(),
            spectators: self.addresses.spectators().map(Remote::identity).collect(),
        };
        for (identity, seat) in self.own_host().into_iter().flat_map(Host::clients) {
            let Participants { players, spectators } = &mut participants;
            if seat.is_some() { players } else { spectators }.insert(identity);
        }
        participants
    }

    /// The hosting player that it is with or is trying to reach, which may be itself.
    pub fn host_identity(&self) -> Option<PeerId> {
        let seat = self.uplink.seat?.index();
        match &self.follower {
            Some(follower) => follower.copy().owners().nth(seat)?,
            None => self.lobby()?.seats.get(seat)?.identity,
        }
    }

    /// The match, if this is a player of a mesh that a dedicated host runs, and its lobby has closed.
    pub fn dedicated_mesh(&self) -> Option<MatchId> {
        let joined = self.joined.as_ref().filter(|it| it.seat.is_some() && !it.may_migrate)?;
        (joined.config.settings.is_mesh() && self.follower.is_some()).then_some(joined.id)
    }

    /// The other player who hosts, unless that is the one whom this peer first dialled.
    pub fn successor(&self) -> Option<&Remote> {
        let seat = self.uplink.seat.filter(|_| self.hosting.is_none());
        self.addresses.player(seat.filter(|_| seat != self.addresses.origin)?)
    }

    /// The match that it hosts, if any.
    pub fn listing(&self) -> Option<Listing> {
        self.own_host().filter(|_| self.ending().is_none()).map(Host::listing)
    }

    /// Tells the game of the route to its host, if that is news. Every route is direct but those
    /// at a meeting, which `at_meeting` gives.
    pub fn review_route(&mut self, at_meeting: Option<impl FnOnce(PeerId) -> Option<Route>>) {
        if !self.uplink.is_connected() || self.hosting.is_some() {
            return;
        }
        let route = match at_meeting.filter(|_| self.uplink.seat.is_some()) {
            Some(route_to) => self.host_identity().and_then(route_to),
            None => Some(Route::Direct),
        };
        if let Some(route) = route.filter(|route| self.uplink.note_route(*route)) {
            self.events.push(Event::Route(route));
        }
    }

    /// Ends its match, because its driver has been turned away for good.
    pub fn refuse(&mut self, now: Time, reason: &str) {
        self.set_time(now);
        self.note(Err(refused(reason)));
        self.advance();
    }
}
