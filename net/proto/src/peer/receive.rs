//! Hands what arrives at a peer to the part that it is for.

use std::sync::Arc;

use tercio_core::{SeatId, decode, decode_named, encode_named};

use super::follower::{Follower, Voter};
use super::lobby_copy::{LobbyCopy, check_seats};
use super::{Event, Failure, Peer};
use crate::channel::Link;
use crate::driver::{Action, ConnEvent, ConnId, DialTarget, Machine};
use crate::handshake::{Access, Hello, JoinRequest, Reply, Returning, Welcome};
use crate::lobby::{Lobby, MAX_CHAT_BYTES, check_text};
use crate::time::SECOND;
use crate::wire::{Datagram, LOCAL, Message};

const MAX_PENDING: usize = 512;

impl Peer {
    pub(super) fn take_event(&mut self, conn: ConnId, event: ConnEvent<'_>) {
        let now = self.now;
        if self.hosting.as_mut().is_some_and(|it| it.handle(now, conn, &event, &mut self.out)) {
            return;
        }
        match event {
            ConnEvent::Accepted(_) if self.is_finished() || self.pending.len() >= MAX_PENDING => {
                self.out.close(conn);
            }
            ConnEvent::Accepted(remote) => drop(self.pending.insert(conn, (remote, now))),
            ConnEvent::Message(bytes) if self.pending.contains_key(&conn) => {
                self.take_hello(conn, bytes);
            }
            // Each probe on this connection tells where its player can be dialled.
            ConnEvent::Moved(to) if self.pending.contains_key(&conn) => {
                self.pending.entry(conn).and_modify(|(remote, _)| remote.move_to(to));
            }
            ConnEvent::Closed if self.pending.remove(&conn).is_some() => {}
            _ if self.ending().is_some() || self.offer_to_uplink(conn, &event) => {}
            _ => {
                let Self { election, follower, addresses, out, .. } = self;
                if !election
                    .as_mut()
                    .is_some_and(|it| it.handle(now, (conn, &event), addresses, out))
                {
                    follower.iter_mut().for_each(|it| it.take_mesh_event(now, conn, &event, out));
                }
            }
        }
    }

    /// The first message on an accepted connection says what it is for.
    fn take_hello(&mut self, conn: ConnId, bytes: &[u8]) {
        let Some((remote, _)) = self.pending.remove(&conn) else { return };
        let (now, identity) = (self.now, remote.identity());
        let seat = self.addresses.seat_of(identity).or_else(|| self.lobby()?.seat_of(identity));
        let own_id = self.follower.as_ref().map(|follower| follower.copy().charter.id);
        match (Hello::decode(bytes), &mut self.hosting, &mut self.follower) {
            (Ok(Hello::Join(_) | Hello::List {}), Some(hosting), _) => {
                hosting.adopt(now, conn, remote, bytes);
            }
            (Ok(Hello::Join(request)), ..) => {
                let reply = self.redirect(seat, &request);
                self.out.close_with(conn, &reply);
            }
            (Ok(Hello::List {}), ..) => {
                self.out.close_with(conn, &Reply::Matches { matches: Vec::new(), is_player: true });
            }
            (Ok(Hello::Mesh { id }), _, Some(follower)) if own_id == Some(id) => {
                follower.accept_neighbor(Link::new(now, conn, true), seat, &mut self.out);
            }
            (Ok(Hello::Beacon { id }), ..) => {
                if let Some(bookmark) = self.bookmark().filter(|bookmark| bookmark.id == id) {
                    self.addresses.note_accepted(bookmark.seat_of(identity).or(seat), &remote);
                }
                self.out.close(conn);
            }
            (Ok(Hello::Probe { id, heir }), ..) if own_id == Some(id) => {
                self.status()
                    .into_iter()
                    .for_each(|it| self.out.send_named(conn, &Reply::Status(it)));
                self.addresses.note_accepted(seat, &remote);
                if let Some(seat) = seat.filter(|_| heir.is_some() && heir == self.seat()) {
                    self.election.iter_mut().for_each(|it| it.note_named_heir(now, seat));
                }
                self.pending.insert(conn, (remote, now));
            }
            // Players who have all changed address can still meet at the one who has not.
            (Ok(Hello::Probe { id, .. }), _, None)
                if seat.is_some()
                    && self.options.bookmark.as_ref().is_some_and(|it| it.id == id) =>
            {
                self.addresses.note_accepted(seat, &remote);
                let others = self.pending.values().map(|(it, _)| it);
                let players = others.filter(|it| self.addresses.seat_of(it.identity()).is_some());
                self.out.send_named(conn, &Reply::Probers(players.cloned().collect()));
                self.pending.insert(conn, (remote, now));
            }
            (Ok(_), ..) => self.out.close(conn),
            (Err(message), ..) => self.out.close_with(conn, &Reply::Refused { message }),
        }
    }

    /// Points a peer who took this player for the host to the one that is.
    fn redirect(&self, seat: Option<SeatId>, request: &JoinRequest) -> Reply {
        if seat.is_none()
            && request.returning.is_none()
            && let Err(message) = self.access().admit(&request.credentials)
        {
            return Reply::Refused { message };
        }
        // Until a host has let it in, this player does not know what the match asks of newcomers.
        let is_in_touch = self.joined.is_some() && self.uplink.outage(self.now) < SECOND;
        let host = self.uplink.seat.filter(|_| is_in_touch && request.returning.is_none());
        match host.and_then(|seat| self.addresses.target(seat)) {
            Some(DialTarget::Peer(host)) => Reply::Redirect { host: Some(host) },
            _ => Reply::Redirect { host: None },
        }
    }

    /// What this player would ask of newcomers as the host.
    pub(super) fn access(&self) -> Access {
        self.options.access(self.joined.as_ref().is_some_and(|joined| joined.has_password))
    }
}

/// The uplink.
impl Peer {
    /// Returns whether the connection was the uplink's.
    pub(super) fn offer_to_uplink(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        let is_dial = self.uplink.take_dial(conn, event);
        if !is_dial && self.uplink.link_mut().is_none_or(|link| link.conn != conn) {
            return false;
        }
        let (seat, mut result) = (self.uplink.seat, Ok(()));
        let has_other_hosts = self.may_migrate()
            || self.election.as_ref().is_some_and(|election| election.has_answers(self.now));
        match *event {
            ConnEvent::Connected if is_dial => self.send_hello(conn),
            ConnEvent::Datagram(bytes) => {
                decode(bytes).into_iter().for_each(|it| self.take_datagram(it))
            }
            ConnEvent::Message(bytes) if self.uplink.is_connected() => {
                result = self.take_message(bytes)
            }
            ConnEvent::Message(bytes) => result = self.take_reply(conn, bytes),
            ConnEvent::Moved(to) => {
                seat.into_iter().for_each(|it| self.addresses.note_moved(it, to))
            }
            ConnEvent::Refused(reason) if !has_other_hosts => result = Err(refused(reason)),
            ConnEvent::Closed | ConnEvent::Refused(_) if !is_dial => {
                self.uplink.forget();
                self.close_uplink();
            }
            _ => {}
        }
        self.note(result);
        true
    }

    fn close_uplink(&mut self) {
        self.uplink.close(&mut self.out);
        self.follower.iter_mut().for_each(|follower| follower.disconnect());
    }

    pub(super) fn send_hello(&mut self, conn: ConnId) {
        let is_in_play = self.follower.is_some() && !self.options.spectating;
        self.uplink.open(self.now, conn, !is_in_play, &mut self.out);
        let returning = self.follower.as_mut().map(|follower| {
            follower.disconnect();
            let (copy, promised) = (follower.copy(), follower.voter().promised);
            let follows_minority = copy.follows_minority(self.uplink.outage(self.now));
            Returning { promised, fork: copy.log.head.fork, follows_minority }
        });
        let id = self.joined.as_ref().map(|joined| joined.id);
        let is_to_player =
            self.uplink.seat.is_some() || self.uplink.first_target != Some(DialTarget::Origin);
        let mut request = self.options.join_request(id, returning, is_to_player);
        // A late player's claim may have been lost with its host, and no other seat would do.
        request.seat = returning.and(self.seat()).or(request.seat);
        self.out.send_named(conn, &Hello::Join(Box::new(request)));
    }

    fn take_reply(&mut self, conn: ConnId, bytes: &[u8]) -> Result<(), Failure> {
        match decode_named(bytes) {
            Ok(Reply::Welcome(welcome)) => self.take_welcome(conn, *welcome)?,
            Ok(Reply::Describe { max_bytes }) if self.options.description.is_some() => {
                let bytes = encode_named(&self.options.description);
                let size = bytes.len() as u64;
                if size > max_bytes {
                    return Err(Failure::Refused(format!(
                        "the map and rules have {size} bytes, above the relay's limit of {max_bytes}"
                    )));
                }
                self.uplink.allow_upload(self.now);
                self.out.actions.push_back(Action::Message(conn, bytes));
            }
            // Any lobby is gone: its host has gone back to the match that it was in before a restart.
            Ok(Reply::Redirect { host: Some(host) }) if self.follower.is_none() => {
                if self.joined.take().is_some() {
                    self.uplink.forgive(self.uplink.outage(self.now));
                }
                (self.uplink.first_target, self.uplink.seat) = (Some(DialTarget::Peer(host)), None);
                self.close_uplink();
            }
            Ok(Reply::Busy { .. } | Reply::Redirect { .. }) if self.joined.is_some() => {
                self.close_uplink();
            }
            Ok(Reply::Redirect { .. }) => self.close_uplink(),
            Ok(Reply::Refused { message } | Reply::Busy { message }) => {
                return Err(refused(&message));
            }
            Ok(Reply::OtherGame { game }) => {
                let (theirs, own) = (self.other_game.insert(plain(&game)), &self.options.game_name);
                return Err(refused(&format!("the match is of the game {theirs:?}, not {own:?}")));
            }
            _ => {
                return Err(refused(
                    "the host's reply is not understood; update the host, which is older than this game",
                ));
            }
        }
        Ok(())
    }

    fn take_welcome(&mut self, conn: ConnId, mut welcome: Welcome) -> Result<(), Failure> {
        self.uplink.note_welcome();
        self.options.description = None;
        if self.joined.is_none() {
            // The time that it took to get in is no outage.
            self.uplink.forgive(self.uplink.outage(self.now));
        }
        let is_reconnect = self.joined.is_some() && conn != LOCAL;
        if let Some(config) = welcome.config.take().filter(|_| self.follower.is_none()) {
            let config = config.unpack().ok_or_else(|| refused("the host sent a damaged setup"))?;
            let mut joined = LobbyCopy::new(&welcome, config)?;
            match self.joined.take().filter(|it| !welcome.is_new && it.seat == welcome.seat) {
                Some(earlier) => joined.inherit(earlier),
                None => self.events.push(Event::Joined { seat: welcome.seat }),
            }
            self.joined = Some(joined);
            let is_origin = self.uplink.first_target == Some(DialTarget::Origin) && conn != LOCAL;
            self.addresses.origin = welcome.host.filter(|_| is_origin);
        }
        self.uplink.seat = welcome.host;
        self.stats.counts.reconnects += u64::from(is_reconnect);
        Ok(())
    }

    fn take_datagram(&mut self, datagram: Datagram) {
        if let Some((link, is_newest)) = self.uplink.receive(self.now, &datagram)
            && let (Some(body), Some(follower)) = (datagram.body, &mut self.follower)
        {
            follower.take_datagram(self.now, body, is_newest, link, &mut self.stats);
        }
    }

    fn take_message(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let message = decode(bytes)
            .map_err(|error| Failure::protocol(format!("a malformed message: {error}")))?;
        let named = match &message {
            Message::Chat { from, .. } => from.as_slice(),
            Message::Desync { seat, .. } => std::slice::from_ref(seat),
            Message::Lagging(seats) => seats,
            _ => &[],
        };
        check_seats(named, self.header())?;
        let is_open = self.follower.is_none();
        match message {
            Message::Expelled(reason) => return Err(refused(&reason)),
            Message::Lobby(lobby) if is_open => self.take_lobby(lobby)?,
            Message::Setup(setup) if is_open => {
                self.joined.as_mut().map_or((), |it| it.set_setup(setup))
            }
            Message::Directory(directory) if !is_open => {
                self.addresses.take_directory(directory, self.uplink.seat);
            }
            Message::Lobby(_) | Message::Setup(_) | Message::Directory(_) => {}
            Message::RoundTrips(serial, mut list) => {
                list.truncate(self.lobby().map_or(0, |lobby| lobby.seats.len()));
                if let Some(joined) = &mut self.joined {
                    joined.round_trips = list;
                }
                self.tell_host(&Message::Echo(serial));
            }
            Message::Denied(reason) => self.events.push(Event::Denied(plain(&reason))),
            Message::Chat { text, .. } if check_text("chat", &text, MAX_CHAT_BYTES).is_err() => {}
            Message::Chat { from, team_only, text } => {
                self.events.push(Event::Chat { from, team_only, text });
            }
            Message::Lagging(mut seats) => {
                seats.retain(|seat| Some(*seat) != self.seat());
                self.events.set_lagging(seats);
            }
            Message::Spectators(mut spectators, addresses) => {
                self.addresses.take_spectators(addresses);
                spectators.iter_mut().for_each(|it| it.name = it.name.as_deref().map(plain));
                self.events.set_spectators(spectators);
            }
            Message::HostLeaving(settled) => {
                // Until it is admitted to the host's epoch, a peer may hold turns that were discarded.
                let admitted = self.follower.iter_mut().filter(|it| it.is_admitted());
                admitted.for_each(|follower| follower.settle(settled));
                self.close_uplink();
                self.uplink.has_host_left = true;
            }
            message => {
                let Self { follower, uplink, out, events, stats, .. } = self;
                let Some((follower, link)) = follower.as_mut().zip(uplink.link_mut()) else {
                    return Err(Failure::protocol("it spoke of play before the lobby closed"));
                };
                follower.take_message(self.now, message, (link, out), events, stats)?;
            }
        }
        Ok(())
    }

    fn take_lobby(&mut self, lobby: Lobby) -> Result<(), Failure> {
        let Some(joined) = &mut self.joined else { return Ok(()) };
        if let Some(charter) = joined.take_lobby(&lobby)? {
            let bookmark = self.options.bookmark.take().filter(|it| it.id == joined.id);
            self.addresses.fit(lobby.seats.len(), bookmark.is_some());
            // A peer that was redirected has reached the host there, whatever the directory says.
            if let Some(DialTarget::Peer(host)) = &self.uplink.first_target {
                self.addresses.note_accepted(lobby.seat_of(host.identity()), host);
            }
            let place = (joined.seat, self.options.session);
            let voter = Voter::new(joined.was_in_lobby, bookmark.and_then(|it| it.heir));
            let first_host = self.addresses.origin.or(self.hosting.as_ref().and(joined.seat));
            let follower = Follower::new(self.now, Arc::new(charter), place, voter, first_host);
            self.follower = Some(Box::new(follower));
            self.stop_election();
        } else if self.options.auto_ready {
            joined.ready_request().iter().for_each(|request| self.tell_host(request));
        }
        self.events.push(Event::Lobby(lobby));
        Ok(())
    }
}

pub(super) fn refused(reason: &str) -> Failure {
    Failure::Refused(plain(reason))
}

/// A host's words, made safe to print.
fn plain(text: &str) -> String {
    text.chars().filter(|char| !char.is_control()).take(500).collect()
}
