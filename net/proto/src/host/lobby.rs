//! The seats before the start: who has them, what they chose, and when the lobby closes.

use tercio_core::{Occupant, Seat, SeatId};

use super::clients::Clients;
use super::decision::Decision;
use super::facts::Facts;
use super::round_trips::RoundTrips;
use super::seating::Newcomer;
use crate::lobby::{Lobby, Request, SetupCheck, check_seat};
use crate::time::{Time, from_ms};
use crate::wire::Message;

pub(super) struct LobbyRoom {
    pub lobby: Lobby,
    /// Whether a matchmaker made it. Then a player may change nothing but its name and whether it
    /// is ready, and nobody is the owner.
    pub is_fixed: bool,
    pub setup_check: Option<SetupCheck>,
    /// Whether a lobby that is ready waits for leave to start, because only a relay knows whether
    /// it has room.
    pub is_held: bool,
    /// By seat, the revision in which another player last changed something.
    must_have_seen: Vec<u64>,
    /// Whether the owner has asked to start, and nothing has changed since.
    is_start_asked: bool,
    /// Since when it could have started.
    ready_since: Option<Time>,
    pub round_trips: RoundTrips,
    has_news: bool,
}

impl LobbyRoom {
    pub fn new(lobby: Lobby, is_fixed: bool) -> Self {
        Self {
            must_have_seen: vec![0; lobby.seats.len()],
            round_trips: RoundTrips::new(lobby.seats.len()),
            ready_since: None,
            lobby,
            is_fixed,
            setup_check: None,
            is_held: false,
            is_start_asked: false,
            has_news: false,
        }
    }

    pub fn take_seat(&mut self, seat: SeatId, who: Newcomer<'_>, facts: &Facts) {
        let name = who.name_for(seat, facts, &self.lobby);
        let place = &mut self.lobby.seats[seat.index()];
        if place.identity.replace(who.identity).is_none() {
            place.ready = who.request.ready;
            if let Some(name) = name {
                place.seat = place.seat.clone().with_name(name);
            }
        }
        self.lobby.owner = self.lobby.owner.or(Some(seat)).filter(|_| !self.is_fixed);
        self.note_change();
    }

    pub fn free_seat(&mut self, seat: SeatId, facts: &Facts) {
        let template = facts.config.header.start().seats()[seat.index()].clone();
        let occupant = if self.lobby.resumed { template.occupant() } else { Occupant::Player };
        self.put_seat(seat, template.with_occupant(occupant), None);
        let place = &mut self.lobby.seats[seat.index()];
        (place.identity, place.ready, self.must_have_seen[seat.index()]) = (None, false, 0);
        if self.lobby.owner == Some(seat) {
            self.lobby.owner = self.lobby.find(|seat| seat.identity.is_some());
        }
        self.note_change();
    }

    /// Grants a player's request, or says why not. `seen` is the revision that it was looking at.
    pub fn change(
        &mut self,
        (by, seen): (SeatId, u64),
        request: Request,
        facts: &Facts,
        clients: &Clients,
    ) -> Result<Option<Decision>, String> {
        let is_owner = self.lobby.owner == Some(by);
        let may_edit = |seat: SeatId| is_owner || seat == by;
        let is_up_to_date = seen >= self.must_have_seen[by.index()];
        match request {
            Request::SetReady(true) if self.lobby.closed => {}
            _ if self.lobby.closed => return Err("the match has started".into()),
            Request::SetReady(ready) => {
                self.lobby.seats[by.index()].ready = ready && is_up_to_date;
                self.note_change();
            }
            Request::SetName(seat, _) if may_edit(seat) => self.edit(by, seat, &request, facts)?,
            _ if self.is_fixed => return Err("a matchmaker has fixed this lobby".into()),
            Request::SetTeam(seat, _) | Request::SetOption(seat, ..) if may_edit(seat) => {
                self.edit(by, seat, &request, facts)?;
            }
            _ if !is_owner => return Err("only the lobby's owner may do that".into()),
            Request::SetOccupant(seat, _) if clients.in_seat(seat).is_some() => {
                return Err(format!("a player has seat {seat}"));
            }
            Request::SetOccupant(seat, _) => self.edit(by, seat, &request, facts)?,
            Request::SetSetup(setup) => return self.replace_setup(setup, facts).map(Some),
            Request::Kick(seat) => {
                let client = clients.in_seat(seat).filter(|_| seat != by);
                let client = client.ok_or(format!("no other player has seat {seat}"))?;
                return Ok(Some(Decision::Kick(client.conn())));
            }
            Request::Start if is_up_to_date => self.start_early(by, facts)?,
            _ => return Err("the lobby has just changed; look again before you start".into()),
        }
        Ok(None)
    }

    fn edit(
        &mut self,
        by: SeatId,
        seat: SeatId,
        request: &Request,
        facts: &Facts,
    ) -> Result<(), String> {
        self.check_editable()?;
        let seats: Vec<_> = self.lobby.seats.iter().map(|place| place.seat.clone()).collect();
        let (_, changed) = request.edit_of(&seats).ok_or(format!("there is no seat {seat}"))?;
        check_seat(&changed)?;
        // The hosting player's own peer has made this check already.
        if let Some(check) = self.setup_check.filter(|_| Some(by) != facts.own_seat()) {
            request.check_with(check, &facts.config.header, Some(&self.lobby))?;
        }
        self.put_seat(seat, changed, Some(by));
        self.note_change();
        Ok(())
    }

    fn put_seat(&mut self, id: SeatId, seat: Seat, by: Option<SeatId>) {
        let old = std::mem::replace(&mut self.lobby.seats[id.index()].seat, seat.clone());
        if old.with_name(seat.name()) != seat {
            self.clear_ready_flags(by);
        }
    }

    /// The match is not the one that the players were ready for, unless they changed it themselves.
    fn clear_ready_flags(&mut self, changed_by: Option<SeatId>) {
        self.lobby.revision += 1;
        self.ready_since = None;
        let seats = self.lobby.seats.iter_mut().zip(&mut self.must_have_seen);
        for (seat, (place, must_have_seen)) in (0..).map(SeatId).zip(seats) {
            if place.identity.is_some() && Some(seat) != changed_by {
                (place.ready, *must_have_seen) = (false, self.lobby.revision);
            }
        }
    }

    fn check_editable(&self) -> Result<(), String> {
        if self.lobby.resumed {
            return Err("a resumed match keeps its seats and setup".into());
        }
        Ok(())
    }

    fn replace_setup(&mut self, setup: Vec<u8>, facts: &Facts) -> Result<Decision, String> {
        self.check_editable()?;
        let limit = facts.limits.setup_limit();
        if setup.len() > limit {
            return Err(format!("the setup has {} bytes; the limit is {limit}", setup.len()));
        }
        self.clear_ready_flags(None);
        self.note_change();
        Ok(Decision::ReplaceSetup(setup))
    }

    fn start_early(&mut self, owner: SeatId, facts: &Facts) -> Result<(), String> {
        self.lobby.seats[owner.index()].ready = true;
        self.note_change();
        if let Some(seat) = self.unready_player() {
            return Err(format!("player {seat} is not ready"));
        }
        if !self.lobby.resumed {
            // An empty seat has no part in the game, so a bot keeps it for a late player.
            let keeper = if facts.settings().late_join { Occupant::Bot } else { Occupant::Empty };
            for place in self.lobby.seats.iter_mut().filter(|place| place.is_open()) {
                place.seat = place.seat.clone().with_occupant(keeper);
            }
        }
        self.is_start_asked = true;
        Ok(())
    }

    fn unready_player(&self) -> Option<SeatId> {
        self.lobby.find(|seat| seat.identity.is_some() && !seat.ready)
    }

    fn note_change(&mut self) {
        (self.has_news, self.is_start_asked) = (true, false);
    }

    /// Whether the match could start. A fixed lobby has no owner to start it, so it always starts
    /// by itself.
    fn is_ready(&self, facts: &Facts) -> bool {
        let is_full = || self.lobby.find(|seat| seat.is_open()).is_none();
        let starts_itself = facts.settings().auto_start || self.is_fixed;
        !self.lobby.closed
            && (self.is_start_asked
                || (starts_itself && is_full() && self.unready_player().is_none()))
    }

    /// Starts the countdown once the match could start, and stops it if that no longer holds.
    pub fn count_down(&mut self, facts: &Facts) {
        self.ready_since = self.is_ready(facts).then(|| self.ready_since.unwrap_or(facts.now));
        let counts = self.ready_since.is_some() && facts.settings().countdown_ms > 0;
        self.has_news |= std::mem::replace(&mut self.lobby.counts_down, counts) != counts;
    }

    /// Whether the match could start, and any countdown has run out.
    pub fn is_due(&self, facts: &Facts) -> bool {
        let waited = self.ready_since.map_or(0, |since| facts.now - since);
        self.is_ready(facts) && waited >= from_ms(facts.settings().countdown_ms)
    }

    pub fn close(&mut self, clients: &Clients) {
        self.lobby.spectators = clients.spectators().map(|it| it.remote.identity()).collect();
        (self.lobby.closed, self.lobby.counts_down, self.has_news) = (true, false, true);
    }

    /// Shows everyone the lobby, if it has changed.
    pub fn announce(&mut self, clients: &Clients) -> Option<Decision> {
        std::mem::take(&mut self.has_news)
            .then(|| clients.broadcast(Message::Lobby(self.lobby.clone()), |_| true))
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{clients, facts, remote};
    use super::*;
    use crate::handshake::JoinRequest;

    const OWNER: SeatId = SeatId(0);
    const GUEST: SeatId = SeatId(1);

    fn room_for_two(facts: &Facts, is_fixed: bool) -> LobbyRoom {
        let mut room = LobbyRoom::new(Lobby::new(facts.config.header.start().seats()), is_fixed);
        let request = JoinRequest { ready: true, ..JoinRequest::default() };
        for seat in [OWNER, GUEST] {
            let identity = remote(seat.0 as u8).identity();
            room.take_seat(seat, Newcomer { identity, request: &request }, facts);
        }
        room
    }

    #[test]
    fn a_guest_must_have_seen_the_owner_s_change_to_be_ready_for_it() {
        let (facts, clients) = (facts(2, |_| {}), clients(2));
        let mut room = room_for_two(&facts, false);
        let mut is_ready_after = |by, request| {
            room.change(by, request, &facts, &clients).unwrap();
            room.is_ready(&facts)
        };
        assert!(!is_ready_after((OWNER, 0), Request::SetTeam(GUEST, 5)));
        assert!(!is_ready_after((GUEST, 0), Request::SetReady(true)));
        assert!(is_ready_after((GUEST, 1), Request::SetReady(true)));
    }

    #[test]
    fn a_lobby_without_an_owner_starts_by_itself() {
        let facts = facts(2, |settings| settings.auto_start = false);
        assert!(!room_for_two(&facts, false).is_ready(&facts));
        assert!(room_for_two(&facts, true).is_ready(&facts));
    }
}
