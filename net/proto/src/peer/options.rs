//! Who a peer is and how it joins.

use tercio_core::{Game, SeatId};

use super::Bookmark;
use crate::config::MatchId;
use crate::handshake::{Access, Credentials, Description, JoinRequest, Returning, Secret};
use crate::identity::PeerId;
use crate::wire::PROTOCOL;

/// Who a peer is and how it joins.
#[derive(Clone, Debug)]
pub struct PeerOptions {
    pub(super) game: Game,
    /// With any variant.
    pub(super) game_name: String,
    pub(super) identity: PeerId,
    pub(super) session: u64,
    name: Option<String>,
    seat: Option<SeatId>,
    former_seat: Option<SeatId>,
    pub(super) spectating: bool,
    pub(super) auto_ready: bool,
    hides_address: bool,
    pub(super) bookmark: Option<Bookmark>,
    credentials: Credentials,
    pub(super) description: Option<Description>,
}

impl PeerOptions {
    /// A player who is ready as soon as it has a seat. `identity` is what the transport proves to
    /// others. `session` tells this peer from any other with that identity: draw it at random.
    pub fn new(game: Game, identity: PeerId, session: u64) -> Self {
        Self {
            game,
            game_name: game.name().into(),
            identity,
            session,
            name: None,
            seat: None,
            former_seat: None,
            spectating: false,
            auto_ready: true,
            hides_address: false,
            bookmark: None,
            credentials: Credentials::default(),
            description: None,
        }
    }

    /// Sets the name under which it asks for its game, as in a header that has a variant.
    #[must_use]
    pub fn with_game_name(mut self, name: impl Into<String>) -> Self {
        self.game_name = name.into();
        self
    }

    /// Sets the name of the match that it joins or hosts. Letter case does not count.
    #[must_use]
    pub fn with_match_name(mut self, name: impl Into<String>) -> Self {
        self.credentials.name = name.into();
        self
    }

    /// Sets the password that it shows to a host, or asks of its guests.
    #[must_use]
    pub fn with_password(mut self, password: impl Into<String>) -> Self {
        self.credentials.password = Some(password.into());
        self
    }

    /// Sets the [ticket](crate::HostOptions::with_ticket) that it shows to a dedicated host.
    #[must_use]
    pub fn with_ticket(mut self, ticket: impl Into<String>) -> Self {
        self.credentials.ticket = Some(ticket.into());
        self
    }

    /// Sets the name, password and ticket together.
    #[doc(hidden)]
    #[must_use]
    pub fn with_credentials(mut self, credentials: Credentials) -> Self {
        self.credentials = credentials;
        self
    }

    /// Has a relay create this match, if it has none of the name.
    #[doc(hidden)]
    #[must_use]
    pub fn with_description(mut self, description: Option<Description>) -> Self {
        self.description = description;
        self
    }

    /// Sets the player's name, in place of the seat's.
    #[must_use]
    pub fn with_player_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Asks for this seat, and is refused if it cannot have it. A ticket's seat comes first.
    #[must_use]
    pub fn with_seat(mut self, seat: Option<SeatId>) -> Self {
        self.seat = seat;
        self
    }

    /// In a resumed match, prefers this seat if neither its identity nor its name had one.
    #[must_use]
    pub fn with_former_seat(mut self, seat: Option<SeatId>) -> Self {
        self.former_seat = seat;
        self
    }

    /// Sets whether it watches instead of taking a seat.
    #[must_use]
    pub fn with_spectating(mut self, spectating: bool) -> Self {
        self.spectating = spectating;
        self
    }

    /// Sets whether it is ready without a [`SetReady`](crate::Request::SetReady), whatever changes
    /// in the lobby.
    #[must_use]
    pub fn with_auto_ready(mut self, auto_ready: bool) -> Self {
        self.auto_ready = auto_ready;
        self
    }

    /// Sets whether a host that would pass on its address is to refuse it.
    #[doc(hidden)]
    #[must_use]
    pub fn with_hidden_address(mut self, hides_address: bool) -> Self {
        self.hides_address = hides_address;
        self
    }

    /// Goes back to the match that an earlier process with this identity was in, if that still goes
    /// on, in place of the one that this peer would host or join.
    #[must_use]
    pub fn with_bookmark(mut self, bookmark: Option<Bookmark>) -> Self {
        self.bookmark = bookmark;
        self
    }

    /// What this player asks of newcomers to a match that it hosts from the start.
    pub(super) fn own_access(&self) -> Access {
        self.access(self.credentials.password.is_some())
    }

    /// What this player asks of newcomers while it hosts.
    pub(super) fn access(&self, has_password: bool) -> Access {
        // A player who came back by its key may not know the password, and then lets no newcomer in.
        let known = self.credentials.password.as_ref().map(|it| Secret::new(self.identity.0, it));
        Access {
            name: Some(self.credentials.name.clone()),
            password: has_password.then(|| known.unwrap_or(Secret::UNKNOWN)),
            ..Access::default()
        }
    }

    /// Its hello to a host, which may be another player.
    pub(super) fn join_request(
        &self,
        match_id: Option<MatchId>,
        returning: Option<Returning>,
        is_to_player: bool,
    ) -> JoinRequest {
        // A ticket is for a dedicated host alone, and no other player may see it.
        let ticket = self.credentials.ticket.clone().filter(|_| !is_to_player);
        JoinRequest {
            protocol: PROTOCOL,
            credentials: Credentials { ticket, ..self.credentials.clone() },
            match_id,
            can_create: self.description.is_some(),
            spectating: self.spectating,
            game: self.game_name.clone(),
            oldest_revision: self.game.oldest_revision(),
            revision: self.game.revision(),
            player_name: self.name.clone(),
            seat: self.seat,
            former_seat: self.former_seat,
            ready: self.auto_ready,
            hides_address: self.hides_address,
            session: self.session,
            returning,
        }
    }
}
