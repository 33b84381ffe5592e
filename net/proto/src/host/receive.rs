//! Hands what arrives to the part of the host that it is for.

use tercio_core::{Entry, SeatId, decode};

use super::admission::{Place, REPLACED};
use super::authority::Authority;
use super::clients::{ClientConn, Membership};
use super::decision::Decision;
use super::facts::State;
use super::late_join::claim_of;
use super::recovery::{MESH_GRACE, TAKEOVER_GRACE};
use super::requests::{Requester, chat};
use super::seating::Newcomer;
use super::{Host, directory};
use crate::channel::Link;
use crate::driver::{ConnEvent, ConnId, Remote};
use crate::handshake::{Hello, JoinRequest, PackedConfig, Reply, Welcome};
use crate::lobby::Request;
use crate::log::Presence;
use crate::referee::MAX_FEEDBACK;
use crate::wire::{Body, Datagram, LogStatus, Message, PacketHeader, Part};

impl Host {
    pub(super) fn take_event(&mut self, conn: ConnId, event: ConnEvent<'_>) {
        match event {
            ConnEvent::Accepted(remote) => {
                let is_open = self.facts.state != State::Closed;
                if !(is_open && self.admission.accept(self.facts.now, conn, remote)) {
                    self.out.close(conn);
                }
            }
            ConnEvent::Datagram(bytes) => {
                // This is a relay's busy path, and most datagrams concern only their sender.
                let is_taken = decode(bytes).is_ok_and(|it| self.take_datagram(conn, it));
                if !(is_taken && self.waits_on(conn)) {
                    return self.flush_client(conn);
                }
            }
            ConnEvent::Message(bytes) => match self.admission.take_pending(conn) {
                Some(remote) => self.take_hello(conn, remote, bytes),
                None => self.take_message(conn, decode(bytes).ok()),
            },
            ConnEvent::Moved(address) => {
                if let Some(client) = self.clients.get_mut(conn) {
                    client.remote.move_to(address);
                    self.locate(conn);
                }
            }
            ConnEvent::Closed | ConnEvent::Refused(_) => {
                // One who is done says goodbye first, so this one may be dialling again.
                if self.clients.get_mut(conn).is_some_and(|client| client.seat.is_none()) {
                    self.attendance.expect_spectators(self.facts.now);
                }
                self.forget(conn);
            }
            ConnEvent::Connected => {}
        }
        self.advance();
    }

    fn take_hello(&mut self, conn: ConnId, remote: Remote, bytes: &[u8]) {
        let (facts, lobby) = ((&self.facts, &self.sealer.plan), &self.room.lobby);
        let reply = match Hello::decode(bytes) {
            Ok(Hello::Join(request)) => {
                match self.admission.judge(&request, &remote, facts, lobby, &self.clients) {
                    Ok(place) => return self.welcome(conn, remote, place, &request),
                    Err(refusal) => refusal,
                }
            }
            Ok(Hello::List {}) => {
                let is_player = self.facts.own_seat().is_some();
                Reply::Matches { matches: vec![self.listing()], is_player }
            }
            Ok(_) => Reply::refused("this is a dedicated host, not a player"),
            Err(message) => Reply::Refused { message },
        };
        self.out.close_with(conn, &reply);
    }

    fn welcome(&mut self, conn: ConnId, remote: Remote, place: Place, request: &JoinRequest) {
        let (seat, delay_ms) = match place {
            Place::Seat(seat) => (Some(seat), 0),
            Place::Spectator { delay_ms } => (None, delay_ms),
        };
        // Under state sync the host checks a claimed rewind against the round trip that it measures,
        // and keeps the seed to itself.
        let (is_thin, identity) = (self.facts.settings().is_thin(), remote.identity());
        let who = Newcomer { identity, request };
        let is_reserved = self.room.is_fixed || remote.seat().is_some();
        if let Some(seat) = seat.filter(|_| self.facts.state == State::Lobby && !is_reserved) {
            self.clear_seat_for(seat, who);
        }
        let link = Link::new(self.facts.now, conn, is_thin);
        let mut client = ClientConn::new(link, remote, request.session, seat);
        (client.name, client.delay_ms) = (request.player_name.clone(), delay_ms);
        if let Some(earlier) = self.clients.insert(client) {
            if earlier.session != request.session {
                self.out.send(earlier.conn(), &Message::Expelled(REPLACED.into()));
            }
            self.apply([Decision::Disconnect(earlier.conn())]);
        }
        let config = request.returning.is_none().then(|| self.facts.config.clone());
        let config = config.map(|config| if is_thin { config.with_seed(0) } else { config });
        let welcome = Welcome {
            id: self.facts.id,
            config: config.map(|config| PackedConfig::new(config, &self.facts.packed_setup)),
            seat,
            is_new: !self.room.lobby.closed
                && seat.is_some_and(|seat| self.room.lobby.seats[seat.index()].identity.is_none()),
            host: self.facts.own_seat(),
            has_password: self.admission.access.password.is_some(),
            page: self.admission.page.clone(),
        };
        self.out.send_named(conn, &Reply::Welcome(Box::new(welcome)));
        if let Some(seat) = seat {
            let is_new = self.admission.note_session(seat, request.session, &self.room.lobby);
            self.attendance.note_connected(&self.facts, seat, is_new);
            self.out.send(conn, &directory::spectators(&self.facts, &self.clients));
        }
        self.locate(conn);
        match (self.facts.state, seat) {
            (State::Lobby, Some(seat)) => self.room.take_seat(seat, who, &self.facts),
            (State::Lobby, None) => self.out.send(conn, &Message::Lobby(self.room.lobby.clone())),
            _ => self.invite_to_epoch(conn, request.returning.map_or(0, |it| it.promised)),
        }
    }

    /// A stand-in who is disconnected calls again, and gets another seat.
    fn clear_seat_for(&mut self, seat: SeatId, who: Newcomer<'_>) {
        let stand_in = self.clients.in_seat(seat).filter(|holder| {
            self.admission.seating.has_stand_in(seat) && holder.remote.identity() != who.identity
        });
        self.apply(stand_in.map(|it| Decision::Disconnect(it.conn())));
        let lobby = &self.room.lobby;
        if lobby.seats[seat.index()].is_open() {
            self.admission.seating.note_taken(seat, who, &self.facts, lobby);
        }
    }

    fn locate(&mut self, conn: ConnId) {
        if self.clients.get(conn).is_some_and(|client| self.directory.locate(client)) {
            self.apply(self.directory.announce_players(&self.facts, &self.clients, |_| true));
        }
    }

    fn invite_to_epoch(&mut self, conn: ConnId, promised: u64) {
        self.out.send(conn, &Message::Lobby(self.room.lobby.clone()));
        let (facts, epoch) = (&self.facts, self.facts.epoch.number);
        let addresses =
            self.directory.announce_players(facts, &self.clients, |it| it.conn() == conn);
        let invitation = if promised > epoch && facts.may_migrate() && facts.verdict.is_none() {
            // Another player stood for host meanwhile. Only a higher epoch can win this one back.
            Decision::StartEpoch { after: promised, grace: TAKEOVER_GRACE }
        } else {
            Decision::send(conn, Message::StartEpoch(epoch))
        };
        self.apply(addresses.into_iter().chain([invitation]));
    }

    fn take_message(&mut self, conn: ConnId, message: Option<Message>) {
        let Some(client) = self.clients.get_mut(conn) else { return };
        let (seat, is_admitted) = (client.seat, client.is_admitted());
        match message {
            Some(Message::Request(request, seen)) => {
                let granted = match client.may_request(self.facts.now) {
                    true => request.check().and_then(|()| self.grant(seat, request, seen)),
                    false => Err("too many requests; ten a second are allowed".into()),
                };
                let denial = |why| vec![Decision::send(conn, Message::Denied(why))];
                self.apply(granted.unwrap_or_else(denial));
            }
            Some(Message::Echo(serial)) => {
                seat.into_iter()
                    .for_each(|it| self.room.round_trips.take_echo(self.facts.now, it, serial));
            }
            Some(Message::Bulk(epoch, part)) => {
                client.link.receive_bulk();
                if is_admitted && epoch == self.facts.epoch.number {
                    self.take_part(conn, part);
                }
            }
            Some(Message::LogStatus(status)) => self.take_log_status(conn, status),
            Some(Message::Turns(turns)) => {
                let decision = self.recovery.take_turns(client, &turns, &self.facts);
                self.apply(decision);
            }
            Some(Message::Backfill(from, to)) => {
                let (mut downlink, clients) = self.downlink();
                clients
                    .get_mut(conn)
                    .into_iter()
                    .for_each(|it| downlink.send_backfill(it, from..to));
            }
            Some(Message::Bye) => {
                seat.into_iter().for_each(|seat| self.attendance.note_bye(seat));
                self.apply([Decision::Disconnect(conn)]);
            }
            Some(
                message @ (Message::Finding { .. }
                | Message::FinalReport(..)
                | Message::SnapshotOffer { .. }
                | Message::NoSnapshot
                | Message::Chunk(_)
                | Message::ChunkAck(_)),
            ) => {
                if is_admitted || matches!(message, Message::Finding { .. }) {
                    self.ask_vote(|vote, facts, clients, _| {
                        vote.take_message(conn, message, facts, clients)
                    });
                    self.review_soon();
                }
            }
            _ => self.apply([Decision::Expel(conn, "a host takes no such message".into())]),
        }
    }

    fn grant(
        &mut self,
        by: Option<SeatId>,
        request: Request,
        seen: u64,
    ) -> Result<Vec<Decision>, String> {
        let (facts, clients, plan) = (&self.facts, &self.clients, &self.sealer.plan);
        let say = |team_only, text| chat((by, team_only, text), facts, &self.room.lobby, clients);
        let player = |seat| Requester::new(seat, facts, plan, &self.room);
        let entry = match (by, request) {
            (_, Request::Chat(text)) => return Ok(say(false, text)),
            (_, Request::TeamChat(text)) => return Ok(say(true, text)),
            (None, _) => return Err("a spectator may only chat".into()),
            (Some(by), Request::Pause) => player(by)?.pause()?,
            (Some(by), Request::Resume) => player(by)?.resume()?,
            (Some(by), Request::SetSpeed(speed)) => player(by)?.set_speed(speed)?,
            (Some(by), Request::VoteDrop(seat)) => {
                player(by)?.may_vote()?;
                return self.attendance.vote((by, seat), facts, plan).map(|()| Vec::new());
            }
            (
                Some(by),
                request @ (Request::SetName(..)
                | Request::SetTeam(..)
                | Request::SetOption(..)
                | Request::SetReady(_)
                | Request::SetOccupant(..)
                | Request::SetSetup(_)
                | Request::Kick(_)
                | Request::Start),
            ) => {
                return self.room.change((by, seen), request, facts, clients).map(Vec::from_iter);
            }
        };
        Ok(vec![Decision::Log(entry)])
    }

    fn take_log_status(&mut self, conn: ConnId, mut status: LogStatus) {
        let Some(client) = self.clients.get_mut(conn) else { return };
        if status.epoch != self.facts.epoch.number || client.log_status().is_some() {
            return;
        }
        let (seat, session, plan) = (client.seat, client.session, &self.sealer.plan);
        status.votes |= self.facts.state == State::Loading
            && seat.is_some_and(|seat| !self.admission.has_restarted(seat));
        client.membership = Membership::Answered(status);
        let claim = claim_of(client, plan);
        let restarted =
            seat.filter(|it| self.facts.is_playing() && plan.session(*it) != Some(session));
        match restarted {
            _ if self.facts.state == State::Recovering => self.review_soon(),
            // Nobody can tell which of the old process's batches reached whom.
            Some(_) if self.facts.settings().is_mesh() => {
                self.apply([Decision::StartEpoch { after: status.epoch, grace: MESH_GRACE }]);
            }
            Some(seat) => {
                let away = (plan.presence(seat) == Presence::Here).then_some(Entry::Away(seat));
                self.sealer.open_inbox(&self.facts.log.head, seat, Some(session));
                let entries = [claim, Some(Entry::Session(seat, session)), away];
                self.apply(entries.into_iter().flatten().map(Decision::Log));
                self.admit_to_epoch(conn);
            }
            None => self.admit_to_epoch(conn),
        }
    }

    /// Whether a client's datagram may let the host go on: start, seal a turn, pass on a batch or
    /// give the verdict.
    fn waits_on(&self, conn: ConnId) -> bool {
        let is_player = || self.clients.get(conn).is_some_and(|client| client.seat.is_some());
        self.facts.state == State::Loading
            || self.facts.log.has_ended()
            || (self.facts.settings().waits() && is_player())
    }

    /// Returns whether it had a body for the present epoch.
    fn take_datagram(&mut self, conn: ConnId, datagram: Datagram) -> bool {
        let (facts, Some(client)) = (&self.facts, self.clients.get_mut(conn)) else { return false };
        let is_newest = client.link.receive(facts.now, &datagram);
        if !(facts.state == State::Running && client.is_admitted()) && client.link.owes_pong() {
            client.link.hurry();
        }
        client.seat.into_iter().for_each(|seat| self.attendance.note_heard(facts, seat));
        let body =
            datagram.body.filter(|it| client.is_admitted() && it.epoch == facts.epoch.number);
        let Some(Body { header: PacketHeader::Client(header), parts, .. }) = body else {
            return false;
        };
        if is_newest {
            let has_played = client.take_header(facts.now, header);
            self.attendance.note_header(facts.now, client, has_played);
            self.authority.vote_mut().into_iter().for_each(|it| it.detector.follow(conn, &header));
        }
        // The start and the verdict may wait for just this datagram.
        let is_awaited = facts.state == State::Loading || facts.log.has_ended();
        if is_awaited && !client.sent.has_verdict {
            self.review_soon();
        }
        let has_gap = parts.into_iter().fold(false, |gap, part| self.take_part(conn, part) | gap);
        if let Some(client) = self.clients.get_mut(conn).filter(|_| is_newest) {
            client.link.set_gap(has_gap);
        }
        true
    }

    /// Returns whether the part left a gap.
    fn take_part(&mut self, conn: ConnId, part: Part) -> bool {
        let Some(client) = self.clients.get(conn) else { return false };
        let inbox = client.seat.map(|seat| &mut self.sealer.inboxes[seat.index()]);
        match (part, &mut self.authority) {
            (Part::Checksums(round, run), Authority::Vote(vote)) => {
                vote.detector.take_checksums(conn, round, run)
            }
            (Part::State(feedback), Authority::StateSync(_)) if feedback.len() <= MAX_FEEDBACK => {
                if let Some(referee) = self.referee.replication() {
                    referee.take_feedback(self.facts.now, conn, &feedback);
                }
                false
            }
            (part, _) => inbox
                .filter(|inbox| inbox.session() == Some(client.session))
                .is_some_and(|inbox| inbox.accept(part, self.facts.settings())),
        }
    }
}
