//! Who gets in, to which seat, and what happens when a connection goes.

use std::ops::RangeInclusive;

use tercio_core::SeatId;

use super::{Guest, Host, Stage};
use crate::driver::{ConnId, Remote};
use crate::lobby::{MAX_NAME_BYTES, check_text};
use crate::peer::Failure;
use crate::time::{Micros, SECOND, from_ms};
use crate::wire::{Hello, Message, Refusal, Welcome};

/// How long a connection may stay without saying who it is, or be silent in the lobby.
const PATIENCE: Micros = 10 * SECOND;
const MAX_STRANGERS: usize = 256;
const REMEMBERED_SESSIONS: usize = 16;
const MAX_ADDRESS_BYTES: usize = 256;
const REPLACED: &str = "another process with the same identity or ticket has taken this seat";

impl Host {
    pub(super) fn accept(&mut self, conn: ConnId, remote: Remote) {
        if matches!(self.stage, Stage::Closed) || self.strangers.len() >= MAX_STRANGERS {
            return self.out.close(conn);
        }
        self.strangers.insert(conn, (remote, self.now));
    }

    pub(super) fn greet(&mut self, conn: ConnId, spoken: RangeInclusive<u16>, body: &[u8]) {
        let Some((remote, _)) = self.strangers.remove(&conn) else { return };
        let hello = Hello::decode(spoken, body);
        let game = self.config.header.game();
        if hello.as_ref().is_ok_and(|hello| hello.game != game) {
            self.out.send(conn, &Message::Game(game.into()));
        }
        let admitted = hello.map_err(Refusal::for_good).and_then(|hello| {
            self.check_hello(&hello)?;
            Ok((self.choose_seat(&remote, &hello)?, hello))
        });
        match admitted {
            Ok((seat, hello)) => self.welcome(conn, &remote, seat, &hello),
            Err(refusal) => self.out.refuse(conn, refusal),
        }
    }

    fn check_hello(&self, hello: &Hello) -> Result<(), Refusal> {
        let (game, revision) = (self.config.header.game(), self.config.header.start().revision());
        for name in hello.name.iter().chain([&hello.game]) {
            check_text("the name", name, MAX_NAME_BYTES).map_err(Refusal::for_good)?;
        }
        if hello.game != game {
            let theirs = &hello.game;
            return Err(Refusal::for_good(format!(
                "the match is of the game {game:?}, not {theirs:?}"
            )));
        }
        if !(hello.oldest_revision..=hello.revision).contains(&revision) {
            return Err(Refusal::for_good(format!(
                "the match needs revision {revision} of {game:?}; this build plays {} to {}",
                hello.oldest_revision, hello.revision
            )));
        }
        match &hello.returning {
            Some(back) if back.id != self.options.id || self.charter.is_none() => {
                // Where a player hosted, the match may live on with another.
                let reason = "the host no longer has this match".into();
                Err(Refusal { is_final: self.seat.is_none(), reason })
            }
            Some(back) if back.promised >= 1 << 62 => Err(Refusal::for_good("an impossible epoch")),
            Some(back) if back.fork != self.fork && !(back.desperate && back.fork < self.fork) => {
                // A peer that has not seen a resumed match's turns yet knows nothing of its forks.
                let is_new = back.fork.is_none() && matches!(self.stage, Stage::Loading);
                is_new.then_some(()).ok_or(Refusal::for_now("the host plays on with other players"))
            }
            _ => Ok(()),
        }
    }

    fn choose_seat(&self, remote: &Remote, hello: &Hello) -> Result<Option<SeatId>, Refusal> {
        let identity = remote.identity();
        if self.kicked.contains(&identity) {
            return Err(Refusal::for_good("the lobby's owner removed this player"));
        }
        if hello.spectating {
            return self.admit_spectator(remote).map(|()| None);
        }
        let is_taken = |seat: &SeatId| {
            self.lobby.seats.get(seat.index()).is_some_and(|it| it.identity.is_some())
        };
        let own = match remote.seat() {
            None if self.options.is_fixed => {
                return Err(Refusal::for_good("a seat in this match needs its ticket"));
            }
            Some(seat) if self.options.is_fixed => Some(seat).filter(is_taken),
            reserved => {
                self.lobby.find(|it| it.identity == Some(identity)).or(reserved.filter(is_taken))
            }
        };
        if let Some(seat) = own {
            let sessions = &self.players[seat.index()].sessions;
            return if sessions.iter().rev().skip(1).any(|old| *old == hello.session) {
                Err(Refusal::for_good(REPLACED))
            } else if self.lobby.closed && self.history.settled.roster.is_expelled(seat) {
                Err(Refusal::for_good(Failure::Desynced.to_string()))
            } else {
                Ok(Some(seat))
            };
        }
        if self.lobby.closed {
            return Err(Refusal::for_good(
                "the match has started, and no seat in it belongs to this identity; \
                 use the identity that took the seat, or spectate",
            ));
        }
        let is_open =
            |seat: &SeatId| self.lobby.seats.get(seat.index()).is_some_and(|s| s.is_open());
        let seat = match remote.seat() {
            Some(seat) => Some(seat).filter(is_open).ok_or(format!("seat {seat} is not open")),
            None => self.lobby.find(|seat| seat.is_open()).ok_or("every seat is taken".into()),
        };
        seat.map(Some).map_err(Refusal::for_good)
    }

    fn welcome(&mut self, conn: ConnId, remote: &Remote, seat: Option<SeatId>, hello: &Hello) {
        let identity = remote.identity();
        let mut guest = Guest::new(self.now, conn, identity, seat, hello);
        // A claimed rewind is checked against the round trip that the host measures.
        guest.link.pings = self.is_thin();
        guest.is_referee = self.options.referee == Some(identity)
            || (self.config.settings.host_referees && self.local == Some(identity));
        guest.is_referee &= !self.is_thin();
        if guest.is_audience() {
            (guest.delay_ms, self.has_new_audience) = (self.delay_for(remote), true);
        }
        self.replace_earlier(&guest);
        self.guests.insert(conn, guest);
        let welcome = Welcome {
            id: self.options.id,
            config: hello.returning.is_none().then(|| self.public_config()),
            seat,
            is_new: seat.is_some_and(|seat| self.lobby.seats[seat.index()].identity.is_none()),
            host: self.seat,
        };
        self.out.send(conn, &Message::Welcome(Box::new(welcome)));
        if let Some(seat) = seat {
            self.seat_player(conn, seat, hello.session);
            self.tell_audience(conn);
        }
        self.note_address(conn, remote.address());
        match seat {
            Some(seat) if !self.lobby.closed => self.take_seat(seat, identity, hello),
            _ if !self.lobby.closed => self.out.send(conn, &Message::Lobby(self.lobby.clone())),
            _ => self
                .bring_up_to_date(conn, hello.returning.as_ref().map_or(0, |back| back.promised)),
        }
    }

    /// Closes the connection that the same player, or the same spectating process, had before.
    fn replace_earlier(&mut self, new: &Guest) {
        let is_earlier = |old: &&Guest| {
            old.seat == new.seat
                && (old.seat.is_some()
                    || (old.identity, old.session) == (new.identity, new.session))
        };
        let Some(old) = self.guests.values().find(is_earlier) else { return };
        let conn = old.link.conn;
        if old.session != new.session {
            self.out.send(conn, &Message::Refused(Refusal::for_good(REPLACED)));
        }
        self.out.close(conn);
        self.guests.remove(&conn);
    }

    fn seat_player(&mut self, conn: ConnId, seat: SeatId, session: u64) {
        self.note_heard(seat);
        let player = &mut self.players[seat.index()];
        (player.conn, player.is_served) = (Some(conn), false);
        if player.sessions.last() != Some(&session) {
            player.sessions.drain(..player.sessions.len().saturating_sub(REMEMBERED_SESSIONS));
            player.sessions.push(session);
            (player.has_quit, player.active) = (false, self.now);
            player.has_restarted = self.lobby.closed;
        }
    }

    fn bring_up_to_date(&mut self, conn: ConnId, promised: u64) {
        self.out.send(conn, &Message::Lobby(self.lobby.clone()));
        self.send_directory(|guest| guest.link.conn == conn);
        if promised > self.epoch && self.may_migrate() && self.verdict.is_none() {
            // Another player stood for host meanwhile. Only a higher epoch can win this one back.
            self.gather(promised, 2 * SECOND);
        } else {
            self.out.send(conn, &Message::Gather(self.epoch));
        }
    }

    pub(super) fn note_address(&mut self, conn: ConnId, address: &str) {
        let guest = self.guests.get_mut(&conn);
        let Some(guest) = guest.filter(|_| (1..=MAX_ADDRESS_BYTES).contains(&address.len())) else {
            return;
        };
        guest.remote = Some(Remote::new(guest.identity, address));
        match guest.seat.map(|seat| &mut self.players[seat.index()]) {
            Some(player) if player.remote != guest.remote => {
                player.remote.clone_from(&guest.remote);
                self.send_directory(|_| true);
            }
            Some(_) => {}
            None => self.has_new_audience = true,
        }
    }

    /// Tells the players where the others are, if they may have to dial them.
    pub(super) fn send_directory(&mut self, to: impl Fn(&Guest) -> bool) {
        if self.lobby.closed && (self.may_migrate() || self.config.settings.is_mesh()) {
            let directory = self.players.iter().map(|player| player.remote.clone()).collect();
            self.broadcast(&Message::Directory(directory), |it| it.seat.is_some() && to(it));
        }
    }

    pub(super) fn expel(&mut self, conn: ConnId, refusal: Refusal) {
        if self.guests.contains_key(&conn) || self.strangers.contains_key(&conn) {
            self.out.refuse(conn, refusal);
            self.forget(conn);
        }
    }

    pub(super) fn forget(&mut self, conn: ConnId) {
        self.strangers.remove(&conn);
        let Some(guest) = self.guests.remove(&conn) else { return };
        self.has_new_audience |= guest.is_audience();
        let Some(seat) = guest.seat else { return };
        self.players[seat.index()].conn = None;
        if !self.lobby.closed {
            self.free_seat(seat);
        }
    }

    pub(super) fn drop_silent_connections(&mut self) {
        let limit = match self.stage {
            Stage::Lobby => PATIENCE,
            _ => from_ms(self.config.settings.drop_timeout_ms),
        };
        let strangers =
            self.strangers.iter().filter(|(_, (_, since))| self.now - *since > PATIENCE);
        let guests = self.guests.iter().filter(|(_, guest)| self.now - guest.link.heard > limit);
        let silent: Vec<_> =
            strangers.map(|(conn, _)| *conn).chain(guests.map(|(conn, _)| *conn)).collect();
        for conn in silent {
            self.out.close(conn);
            self.forget(conn);
        }
    }
}
