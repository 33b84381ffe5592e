//! Seats before the start, and the wait while the players load.

use std::sync::Arc;

use tercio_core::{Occupant, Seat, SeatId};

use super::{Host, Player, Sealer, Stage};
use crate::config::Charter;
use crate::identity::PeerId;
use crate::ledger::{Ledger, Presence};
use crate::lobby::{Request, check_seat};
use crate::log::History;
use crate::time::from_ms;
use crate::wire::{Hello, Message, Refusal, Up};

const MAX_KICKED: usize = 1_024;

impl Host {
    pub(super) fn take_seat(&mut self, seat: SeatId, identity: PeerId, hello: &Hello) {
        let place = &mut self.lobby.seats[seat.index()];
        if place.identity.replace(identity).is_none() {
            place.ready = hello.ready;
            if let Some(name) = &hello.name {
                place.seat = place.seat.clone().with_name(name);
            }
        }
        self.lobby.owner = self.lobby.owner.or(Some(seat)).filter(|_| !self.options.is_fixed);
        self.lobby_changed();
    }

    pub(super) fn free_seat(&mut self, seat: SeatId) {
        let template = self.config.header.start().seats()[seat.index()].clone();
        let open = template.with_occupant(Occupant::Player);
        self.put_seat(seat, open, None);
        let place = &mut self.lobby.seats[seat.index()];
        (place.identity, place.ready) = (None, false);
        self.players[seat.index()] = Player::new(self.now);
        if self.lobby.owner == Some(seat) {
            self.lobby.owner = self.lobby.find(|seat| seat.identity.is_some());
        }
        self.lobby_changed();
    }

    /// `seen` is the revision of the lobby that the player was looking at.
    pub(super) fn change_lobby(
        &mut self,
        by: SeatId,
        request: Request,
        seen: u64,
    ) -> Result<(), String> {
        let is_owner = self.lobby.owner == Some(by);
        let may_edit = |seat: SeatId| is_owner || seat == by;
        let is_up_to_date = seen >= self.players[by.index()].must_have_seen;
        match request {
            Request::SetReady(true) if self.lobby.closed => return Ok(()),
            _ if self.lobby.closed => return Err("the match has started".into()),
            Request::SetReady(ready) => self.lobby.seats[by.index()].ready = ready && is_up_to_date,
            Request::SetName(seat, _) if may_edit(seat) => self.edit(by, seat, &request)?,
            _ if self.options.is_fixed => return Err("a matchmaker has fixed this lobby".into()),
            Request::SetTeam(seat, _) | Request::SetOption(seat, ..) if may_edit(seat) => {
                self.edit(by, seat, &request)?;
            }
            Request::SetOccupant(seat, _) if is_owner => {
                if self.lobby.seats.get(seat.index()).is_some_and(|seat| seat.identity.is_some()) {
                    return Err(format!("a player has seat {seat}"));
                }
                self.edit(by, seat, &request)?;
            }
            Request::SetSetup(setup) if is_owner => self.replace_setup(setup)?,
            Request::Kick(seat) if is_owner => return self.kick(by, seat),
            Request::Start if is_owner && !is_up_to_date => {
                return Err("the lobby has just changed; look again before you start".into());
            }
            Request::Start if is_owner => return self.start_early(by),
            _ => return Err("only the lobby's owner may do that".into()),
        }
        self.lobby_changed();
        Ok(())
    }

    fn edit(&mut self, by: SeatId, seat: SeatId, request: &Request) -> Result<(), String> {
        self.check_editable()?;
        let seats: Vec<_> = self.lobby.seats.iter().map(|place| place.seat.clone()).collect();
        let (_, changed) = request.edit_of(&seats).ok_or(format!("there is no seat {seat}"))?;
        check_seat(&changed)?;
        if let Some(check) = self.options.setup_check.filter(|_| Some(by) != self.seat) {
            request.check_with(check, &self.config.header, Some(&self.lobby))?;
        }
        self.put_seat(seat, changed, Some(by));
        Ok(())
    }

    fn put_seat(&mut self, id: SeatId, seat: Seat, by: Option<SeatId>) {
        let old = std::mem::replace(&mut self.lobby.seats[id.index()].seat, seat.clone());
        if old.with_name(seat.name()) != seat {
            self.withdraw_consent(by);
        }
    }

    /// The match is not the one that the players were ready for, unless they changed it themselves.
    fn withdraw_consent(&mut self, changed_by: Option<SeatId>) {
        self.lobby.revision += 1;
        let seats = (0..).map(SeatId).zip(self.lobby.seats.iter_mut().zip(&mut self.players));
        for (_, (place, player)) in seats.filter(|(seat, _)| Some(*seat) != changed_by) {
            if place.identity.is_some() {
                (place.ready, player.must_have_seen) = (false, self.lobby.revision);
            }
        }
    }

    fn check_editable(&self) -> Result<(), String> {
        if self.lobby.resumed {
            Err("a resumed match keeps its seats and setup".into())
        } else {
            Ok(())
        }
    }

    fn replace_setup(&mut self, setup: Vec<u8>) -> Result<(), String> {
        self.check_editable()?;
        let limit = self.options.limits.setup_limit();
        if setup.len() > limit {
            return Err(format!("the setup has {} bytes; the limit is {limit}", setup.len()));
        }
        self.broadcast(&Message::Setup(setup.clone()), |_| true);
        self.config.header = self.config.header.clone().with_setup(setup);
        self.withdraw_consent(None);
        Ok(())
    }

    fn kick(&mut self, by: SeatId, seat: SeatId) -> Result<(), String> {
        let guest = self.guest_in(seat).filter(|_| seat != by);
        let guest = guest.ok_or(format!("no other player has seat {seat}"))?;
        let (conn, identity) = (guest.link.conn, guest.identity);
        if self.kicked.len() >= MAX_KICKED {
            self.kicked.pop_first();
        }
        self.kicked.insert(identity);
        self.expel(conn, Refusal::for_good("the lobby's owner removed this player"));
        Ok(())
    }

    fn start_early(&mut self, owner: SeatId) -> Result<(), String> {
        self.lobby.seats[owner.index()].ready = true;
        if let Some(seat) = self.lobby.find(|seat| seat.identity.is_some() && !seat.ready) {
            self.lobby_changed();
            return Err(format!("player {seat} is not ready"));
        }
        if !self.lobby.resumed {
            for place in self.lobby.seats.iter_mut().filter(|place| place.is_open()) {
                place.seat = place.seat.clone().with_occupant(Occupant::Empty);
            }
        }
        self.close_lobby();
        Ok(())
    }

    fn lobby_changed(&mut self) {
        self.start_gate.withdraw();
        let unready =
            self.lobby.find(|seat| seat.is_open() || (seat.identity.is_some() && !seat.ready));
        if self.config.settings.auto_start && unready.is_none() {
            self.close_lobby();
        } else {
            self.broadcast(&Message::Lobby(self.lobby.clone()), |_| true);
        }
    }

    pub(super) fn close_lobby(&mut self) {
        if self.start_gate.ask() {
            return self.broadcast(&Message::Lobby(self.lobby.clone()), |_| true);
        }
        self.announce_audience();
        let audience = self.guests.values().filter(|guest| guest.is_audience());
        self.lobby.spectators = audience.map(|guest| guest.identity).collect();
        self.lobby.closed = true;
        let charter = Charter::new(self.options.id, self.config.clone(), &self.lobby);
        self.config = charter.config.clone();
        self.charter = Some(Arc::new(charter));
        if !self.lobby.resumed {
            self.history = History::new(Ledger::new(&self.config));
        }
        self.sealer = Sealer::new(self.now, &self.history.head);
        self.heir = self.seat.and_then(|own| self.history.head.roster.sole_partner_of(own));
        self.epoch = self.epoch_after(self.epoch);
        self.enter(Stage::Loading);
        self.broadcast(&Message::Lobby(self.lobby.clone()), |_| true);
        self.send_directory(|_| true);
        self.broadcast(&Message::Gather(self.epoch), |_| true);
    }

    /// Whether a seat's player has its state ready for the first turn to be sealed.
    pub(super) fn has_loaded(&self, seat: SeatId) -> bool {
        self.guest_in(seat)
            .is_some_and(|guest| guest.says(Up::LOADED) && guest.up.played() >= self.opening)
    }

    /// The players for whom the start waits.
    pub(super) fn still_loading(&self) -> impl Iterator<Item = SeatId> {
        let roster = &self.history.head.roster;
        let players = roster.seats().map(|(seat, _)| seat).filter(|seat| {
            self.lobby.seats[seat.index()].identity.is_some()
                && roster.presence(*seat) != Presence::Bot
        });
        players.filter(|seat| !self.has_loaded(*seat) && !self.players[seat.index()].has_quit)
    }

    pub(super) fn open_when_loaded(&mut self) {
        let referee_is_ready = self.options.referee.is_none()
            || self.options.is_referee_on_call
            || self.is_thin()
            || self.guests.values().any(|guest| guest.is_referee && guest.says(Up::LOADED));
        let is_late = self.now - self.stage_since > from_ms(self.config.settings.load_timeout_ms);
        if is_late
            || self.stop.is_some()
            || (referee_is_ready
                && self.is_referee_ready()
                && self.still_loading().next().is_none())
        {
            self.open_epoch();
        }
    }
}
