//! What a host has told a peer of its match: the welcome, and the lobby.

use tercio_core::{Header, Occupant, SeatId};

use super::Failure;
use crate::config::{Charter, MatchConfig, MatchId};
use crate::handshake::Welcome;
use crate::identity::PeerId;
use crate::lobby::{Lobby, Request, check_seat};
use crate::wire::Message;

pub(super) struct LobbyCopy {
    pub id: MatchId,
    /// Once the lobby has closed, the charter holds the setup and this does not.
    pub config: MatchConfig,
    pub seat: Option<SeatId>,
    /// Whether a player hosts, so that another can take over.
    pub may_migrate: bool,
    pub has_password: bool,
    pub page: Option<String>,
    pub lobby: Option<Lobby>,
    /// By seat, in milliseconds, as the host last measured them in the lobby.
    pub round_trips: Vec<Option<u16>>,
    /// Whether this process had its seat before the lobby closed, so that no earlier one can have
    /// promised anything in it.
    pub was_in_lobby: bool,
    /// The revision of the lobby at which this player last said by itself that it is ready.
    readied_at: Option<u64>,
}

impl LobbyCopy {
    /// Checks the match that a welcome describes.
    pub fn new(welcome: &Welcome, mut config: MatchConfig) -> Result<Self, Failure> {
        let &Welcome { id, seat, host, has_password, is_new, .. } = welcome;
        config.validate_ranges().map_err(|error| Failure::protocol(error.0))?;
        if config.fit_turns_to_sync() {
            return Err(Failure::protocol("it named rollback, and turns of several ticks"));
        }
        let may_migrate = host.is_some() && !config.settings.is_thin();
        check_seats(seat.iter().chain(&host), Some(&config.header))?;
        Ok(Self {
            id,
            config,
            seat,
            may_migrate,
            has_password,
            // A hosting player must not choose where the links that its guests pass on lead.
            page: welcome
                .page
                .clone()
                .filter(|it| host.is_none() && crate::Invitation::is_page(it)),
            lobby: None,
            round_trips: Vec::new(),
            was_in_lobby: is_new,
            readied_at: None,
        })
    }

    /// Keeps the lobby of an earlier connection, on which this player had the same place.
    pub fn inherit(&mut self, earlier: Self) {
        self.was_in_lobby |= earlier.was_in_lobby && earlier.id == self.id;
        (self.lobby, self.readied_at) = (earlier.lobby, earlier.readied_at);
    }

    pub fn set_setup(&mut self, setup: Vec<u8>) {
        self.config.header = self.config.header.clone().with_setup(setup);
    }

    /// Returns the match's charter if the lobby has closed.
    pub fn take_lobby(&mut self, lobby: &Lobby) -> Result<Option<Charter>, Failure> {
        let fits = lobby.seats.len() == self.config.header.start().seats().len()
            && lobby.owner.is_none_or(|owner| owner.index() < lobby.seats.len())
            && lobby.seats.iter().all(|it| check_seat(&it.seat).is_ok());
        if !fits {
            return Err(Failure::protocol("its lobby does not fit the match"));
        }
        self.lobby = Some(lobby.clone());
        self.was_in_lobby |= self.seat.is_some() && !lobby.closed;
        let charter = lobby.closed.then(|| Charter::new(self.id, self.config.clone(), lobby));
        Ok(charter.inspect(|_| self.set_setup(Vec::new())))
    }

    /// Shows a player who has taken over a bot's seat.
    pub fn note_takeover(&mut self, seat: SeatId, name: &str, identity: PeerId) {
        let place = self.lobby.as_mut().and_then(|lobby| lobby.seats.get_mut(seat.index()));
        // In a resumed match, the seat has a player from the lobby.
        if let Some(place) = place.filter(|it| it.identity.is_none()) {
            place.seat = place.seat.clone().with_name(name).with_occupant(Occupant::Player);
            (place.identity, place.ready) = (Some(identity), true);
        }
    }

    /// The request that makes this player ready, once for each revision in which it is not.
    pub fn ready_request(&mut self) -> Option<Message> {
        let (lobby, seat) = self.lobby.as_ref().zip(self.seat)?;
        let is_due = !lobby.seats[seat.index()].ready
            && self.readied_at.replace(lobby.revision) != Some(lobby.revision);
        is_due.then_some(Message::Request(Request::SetReady(true), lobby.revision))
    }
}

/// A game looks up the seats that events name, so none may be out of range.
pub(super) fn check_seats<'a>(
    seats: impl IntoIterator<Item = &'a SeatId>,
    header: Option<&Header>,
) -> Result<(), Failure> {
    let count = header.map_or(0, |header| header.start().seats().len());
    let are_known = seats.into_iter().all(|seat| seat.index() < count);
    if are_known { Ok(()) } else { Err(Failure::protocol("it named a seat that the match lacks")) }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::copy;
    use super::*;

    #[test]
    fn a_welcome_to_a_seat_that_the_match_lacks_is_refused() {
        let join = |seat, host: Option<u16>| {
            let (seat, host) = (Some(SeatId(seat)), host.map(SeatId));
            let welcome = Welcome {
                id: [1; 16],
                config: None,
                seat,
                is_new: true,
                host,
                has_password: false,
                page: None,
            };
            LobbyCopy::new(&welcome, copy(2, |_| {}).config().clone()).map(|it| it.may_migrate)
        };
        assert_eq!((join(1, None), join(1, Some(0))), (Ok(false), Ok(true)));
        assert!(join(2, None).is_err() && join(1, Some(2)).is_err());
    }
}
