//! The connection to the host: making it, keeping it, and what arrives on it before the start.

use std::sync::Arc;

use tercio_core::{SeatId, decode, decode_named, encode_named};

use super::context::{Context, Dialer, LOCAL};
use super::follower::Follower;
use super::{Admission, Event, Failure, Peer};
use crate::channel::{KEEP_ALIVE, Link};
use crate::config::{Charter, MatchConfig};
use crate::driver::{Action, ConnEvent, ConnId, DialTarget, Remote};
use crate::handshake::{Credentials, Hello, JoinRequest, Reply, Returning, Welcome};
use crate::lobby::{Lobby, MAX_CHAT_BYTES, Request, Spectator, check_seat, check_text};
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Datagram, Flags, Message, PROTOCOL};

/// After this much silence a fresh connection is tried beside the old one.
const REDIAL_AFTER: Micros = SECOND;
const REPORT_LOSS_AFTER: Micros = 2 * SECOND;
const FIRST_CONTACT_TIMEOUT: Micros = 15 * SECOND;
/// How long a newcomer waits for the reply to its hello before it tries a fresh connection. A relay
/// may have to hash a password, or sit out a rush of callers.
const REPLY_TIME: Micros = 6 * SECOND;
/// How long it waits once it has been asked to send the map and rules.
const UPLOAD_TIME: Micros = 150 * SECOND;
/// The most spectators whose addresses a player keeps.
const MAX_AUDIENCE: usize = 512;
const NO_SUCH_SEAT: &str = "it named a seat that the match lacks";

pub(super) struct Uplink {
    pub link: Option<Link>,
    /// The hosting player that it is with or is trying to reach.
    pub seat: Option<SeatId>,
    /// Where to dial while it knows no seat.
    pub first_target: Option<DialTarget>,
    dialer: Dialer,
    /// When it last heard a host that hears it and a majority.
    healthy: Time,
    /// Until when the reply to its hello is awaited on this connection alone.
    patient_until: Time,
    /// Set when the host has said that it leaves, until another is found.
    pub is_orphaned: bool,
    is_reported_lost: bool,
    /// Set once it needs no host any more.
    pub is_released: bool,
}

impl Uplink {
    pub fn new(now: Time) -> Self {
        Self {
            link: None,
            seat: None,
            first_target: Some(DialTarget::Origin),
            dialer: Dialer::new(),
            healthy: now,
            patient_until: now,
            is_orphaned: false,
            is_reported_lost: false,
            is_released: false,
        }
    }

    /// How long it has been without a working host.
    pub fn trouble(&self, now: Time) -> Micros {
        now - self.healthy
    }

    /// Notes a sign that a host will let it in, though none has yet.
    pub fn keep_hoping(&mut self, now: Time) {
        self.healthy = now;
    }

    pub fn forgive(&mut self, gap: Micros) {
        self.healthy += gap;
    }

    fn disconnect(&mut self, context: &mut Context) {
        self.link.take().into_iter().for_each(|link| context.out.close(link.conn));
        context.host = None;
    }

    /// Leaves the present host for another player.
    pub fn turn_to(&mut self, seat: Option<SeatId>, context: &mut Context) {
        self.disconnect(context);
        self.dialer.restart(context);
        self.seat = seat;
    }

    pub fn release(&mut self, context: &mut Context) {
        self.disconnect(context);
        self.dialer.cancel(context);
        self.is_released = true;
    }
}

impl Peer {
    /// Returns when to call again.
    pub(super) fn tend_uplink(&mut self) -> Time {
        if self.uplink.is_released {
            return Time::NEVER;
        }
        self.watch_for_loss();
        let (now, own_seat) = (self.context.now, self.seat());
        let (uplink, context) = (&mut self.uplink, &mut self.context);
        let is_patient = now < uplink.patient_until;
        let is_sound =
            |link: &Link| link.conn == LOCAL || is_patient || link.is_sound(now, REDIAL_AFTER);
        let target = match uplink.seat {
            _ if uplink.link.as_ref().is_some_and(is_sound) => None,
            Some(seat) => context.target(seat).filter(|_| Some(seat) != own_seat),
            None => uplink.first_target.clone(),
        };
        let mut wake = uplink.dialer.pursue(target, context);
        if let Some(link) = &mut uplink.link {
            // Once admitted to an epoch, the follower sends the datagrams.
            let is_attached = self.follower.as_ref().is_some_and(|it| it.is_attached());
            if context.host.is_some() && !is_attached {
                if link.due(KEEP_ALIVE) <= now {
                    link.send_empty(now, Flags::default(), &mut context.out);
                }
                wake = wake.min(link.due(KEEP_ALIVE));
            }
            if now - link.heard < REDIAL_AFTER {
                wake = wake.min(link.heard + REDIAL_AFTER);
            }
        }
        wake
    }

    fn watch_for_loss(&mut self) {
        let trouble = self.uplink.trouble(self.context.now);
        let Some(admission) = &self.admission else {
            let is_uploading = self.uplink.link.is_some()
                && self.uplink.patient_until - self.context.now > REPLY_TIME;
            if trouble > FIRST_CONTACT_TIMEOUT && !is_uploading {
                self.context.fail(Failure::Unreachable);
            }
            return;
        };
        let is_lost = trouble > REPORT_LOSS_AFTER;
        if std::mem::replace(&mut self.uplink.is_reported_lost, is_lost) != is_lost {
            self.context.emit(if is_lost { Event::LinkLost } else { Event::Reconnected });
        }
        let settings = &admission.config.settings;
        let limit =
            if self.follower.is_some() { settings.give_up_ms } else { settings.drop_timeout_ms };
        if trouble > self.patience(limit) {
            self.context.fail(Failure::LostContact);
        }
    }

    pub(super) fn greet_host(&mut self, conn: ConnId) {
        self.uplink.disconnect(&mut self.context);
        self.uplink.dialer.cancel(&mut self.context);
        self.uplink.link = Some(Link::new(self.context.now, conn, true));
        let patience = if self.admission.is_none() { REPLY_TIME } else { 0 };
        self.uplink.patient_until = self.context.now + patience;
        let follows_minority = self.is_desperate();
        let returning = self.follower.as_mut().map(|follower| {
            follower.detach();
            let (promised, fork) = (follower.promised, follower.log.head.fork);
            Returning { promised, fork, follows_minority }
        });
        let options = &self.options;
        // A ticket is for a dedicated host alone, and no other player may see it.
        let ticket = options.credentials.ticket.clone().filter(|_| self.uplink.seat.is_none());
        let request = JoinRequest {
            protocol: PROTOCOL,
            credentials: Credentials { ticket, ..options.credentials.clone() },
            match_id: self.admission.as_ref().map(|admission| admission.id),
            can_create: options.description.is_some(),
            spectating: options.spectating,
            game: options.game.name().into(),
            oldest_revision: options.game.oldest_revision(),
            revision: options.game.revision(),
            player_name: options.name.clone(),
            ready: options.auto_ready,
            session: options.session,
            returning,
        };
        self.context.out.send_named(conn, &Hello::Join(Box::new(request)));
    }

    fn hear_reply(&mut self, conn: ConnId, bytes: &[u8]) {
        let reason = match decode_named(bytes) {
            Ok(Reply::Welcome(welcome)) => {
                (self.context.host, self.options.description) = (Some(conn), None);
                self.uplink.patient_until = self.context.now;
                return self.take_welcome(*welcome);
            }
            Ok(Reply::Describe { max_bytes }) if self.options.description.is_some() => {
                let bytes = encode_named(&self.options.description);
                if bytes.len() as u64 <= max_bytes {
                    self.uplink.patient_until = self.context.now + UPLOAD_TIME;
                    return self.context.out.actions.push_back(Action::Message(conn, bytes));
                }
                let size = bytes.len();
                format!(
                    "the map and rules have {size} bytes, above the relay's limit of {max_bytes}"
                )
            }
            Ok(Reply::Busy { .. } | Reply::Redirect { .. }) if self.admission.is_some() => {
                return self.give_up_link();
            }
            Ok(Reply::Redirect { host }) => {
                if let Some(host) = host {
                    self.uplink.first_target = Some(DialTarget::Peer(host));
                    self.uplink.seat = None;
                }
                return self.give_up_link();
            }
            Ok(Reply::Refused { message } | Reply::Busy { message }) => message,
            Ok(Reply::OtherGame { game }) => {
                let (theirs, own) = (plain(&game), self.options.game.name());
                let reason = format!("the match is of the game {theirs:?}, not {own:?}");
                self.other_game = Some(theirs);
                reason
            }
            _ => {
                "the host's reply is not understood; update the host, which is older than this game"
                    .into()
            }
        };
        self.context.fail(Failure::Refused(plain(&reason)));
    }

    fn give_up_link(&mut self) {
        self.uplink.disconnect(&mut self.context);
        self.lose_link();
    }

    /// Returns whether the connection was the uplink's.
    pub(super) fn offer_to_uplink(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        let is_dial =
            matches!(event, ConnEvent::Connected | ConnEvent::Closed | ConnEvent::Refused(_))
                && self.uplink.dialer.take(conn);
        if !is_dial && self.uplink.link.as_ref().is_none_or(|link| link.conn != conn) {
            return false;
        }
        match *event {
            ConnEvent::Connected if is_dial => self.greet_host(conn),
            ConnEvent::Datagram(bytes) => {
                decode::<Datagram>(bytes).into_iter().for_each(|sent| self.hear_datagram(sent))
            }
            ConnEvent::Message(bytes) if self.context.host.is_none() => {
                self.hear_reply(conn, bytes)
            }
            ConnEvent::Message(bytes) => match decode(bytes) {
                Ok(message) => self.hear_message(message),
                Err(error) => self.context.break_off(format!("a malformed message: {error}")),
            },
            ConnEvent::Moved(address) => self.note_host_moved(address),
            ConnEvent::Refused(reason) if !self.could_migrate() && !self.has_found_match() => {
                self.context.fail(Failure::Refused(plain(reason)));
            }
            ConnEvent::Closed | ConnEvent::Refused(_) if !is_dial => self.lose_link(),
            _ => {}
        }
        true
    }

    fn note_host_moved(&mut self, address: &str) {
        let listed = self.uplink.seat.and_then(|seat| self.context.directory.get_mut(seat.index()));
        if let Some(Some(host)) = listed {
            *host = Remote::new(host.identity(), address);
        }
    }

    /// Whether a player whom its bookmark names has answered.
    fn has_found_match(&self) -> bool {
        self.election.as_ref().is_some_and(|it| it.outlooks(self.context.now).next().is_some())
    }

    pub(super) fn could_migrate(&self) -> bool {
        self.follower.is_some()
            && self.admission.as_ref().is_some_and(|admission| admission.may_migrate)
    }

    fn lose_link(&mut self) {
        (self.uplink.link, self.context.host) = (None, None);
        self.follower.iter_mut().for_each(|follower| follower.detach());
    }

    fn hear_datagram(&mut self, datagram: Datagram) {
        let Some(link) = &mut self.uplink.link else { return };
        let is_newest = link.receive(self.context.now, &datagram);
        if !datagram.flags.has(Datagram::DEAF | Datagram::ISOLATED) {
            (self.uplink.healthy, self.uplink.is_orphaned) = (self.context.now, false);
        }
        if let (Some(body), Some(follower)) = (datagram.body, &mut self.follower) {
            follower.take_down(body, is_newest, link, &mut self.context);
        }
    }

    fn hear_message(&mut self, message: Message) {
        match message {
            Message::Expelled(reason) => self.context.fail(Failure::Refused(plain(&reason))),
            Message::Lobby(lobby) => self.take_lobby(lobby),
            Message::Setup(setup) => self.take_setup(setup),
            Message::Directory(directory) => self.take_directory(directory),
            Message::Denied(reason) => self.context.emit(Event::Denied(plain(&reason))),
            Message::Chat { from: Some(seat), .. } | Message::Desync { seat, .. }
                if !self.has_seat(seat) =>
            {
                self.context.break_off(NO_SUCH_SEAT);
            }
            Message::Lagging(seats) if !seats.iter().all(|seat| self.has_seat(*seat)) => {
                self.context.break_off(NO_SUCH_SEAT);
            }
            Message::Chat { from, team_only, text } => {
                if check_text("chat", &text, MAX_CHAT_BYTES).is_ok() {
                    self.context.emit(Event::Chat { from, team_only, text });
                }
            }
            Message::Lagging(seats) if seats == self.lagging => {}
            Message::Lagging(seats) => {
                self.lagging.clone_from(&seats);
                self.context.emit(Event::Lagging(seats));
            }
            Message::Spectators(spectators, addresses) => self.take_audience(spectators, addresses),
            Message::HostLeaving(settled) => {
                self.follower.iter_mut().for_each(|follower| follower.settle(settled));
                self.give_up_link();
                self.uplink.is_orphaned = true;
            }
            message => match (&mut self.follower, &mut self.uplink.link) {
                (Some(follower), Some(link)) => {
                    follower.take_message(message, link, &mut self.context)
                }
                _ => self.context.break_off("it spoke of play before the lobby closed"),
            },
        }
    }

    fn take_welcome(&mut self, welcome: Welcome) {
        let Welcome { id, config, seat, is_new, host, has_password } = welcome;
        let is_first = self.admission.is_none();
        if let Some(mut config) = config.filter(|_| self.follower.is_none()) {
            if let Err(cause) = check_welcome(&mut config, [seat, host]) {
                return self.context.break_off(cause);
            }
            if is_first || is_new || seat != self.seat() {
                (self.lobby, self.readied_at) = (None, None);
                self.context.emit(Event::Joined { seat });
            }
            let may_migrate = host.is_some() && !config.settings.is_thin();
            self.admission = Some(Admission { id, config, seat, may_migrate, has_password });
            let is_origin = self.uplink.first_target == Some(DialTarget::Origin)
                && self.context.host != Some(LOCAL);
            self.context.origin = host.filter(|_| is_origin);
        }
        self.uplink.seat = host;
        self.context.report.reconnects += u64::from(!is_first && self.context.host != Some(LOCAL));
    }

    /// A game looks up the seats that events name, so none may be out of range.
    fn has_seat(&self, seat: SeatId) -> bool {
        self.header().is_some_and(|header| seat.index() < header.start().seats().len())
    }

    fn take_setup(&mut self, setup: Vec<u8>) {
        if let Some(admission) = self.admission.as_mut().filter(|_| self.follower.is_none()) {
            admission.config.header = admission.config.header.clone().with_setup(setup);
        }
    }

    fn take_lobby(&mut self, lobby: Lobby) {
        let Some(admission) = self.admission.as_mut().filter(|_| self.follower.is_none()) else {
            return;
        };
        let is_sound = lobby.seats.len() == admission.config.header.start().seats().len()
            && lobby.owner.is_none_or(|owner| owner.index() < lobby.seats.len())
            && lobby.seats.iter().all(|place| check_seat(&place.seat).is_ok());
        if !is_sound {
            return self.context.break_off("its lobby does not fit the match");
        }
        if lobby.closed {
            let config = admission.config.clone();
            // The charter holds the setup from now on.
            admission.config.header = config.header.clone().with_setup(Vec::new());
            let charter = Arc::new(Charter::new(admission.id, config, &lobby));
            let mut follower =
                Follower::new(charter, admission.seat, self.options.session, self.context.now);
            match self.options.bookmark.take().filter(|it| it.id == admission.id) {
                Some(bookmark) => follower.heir = bookmark.heir,
                None => self.context.directory.clear(),
            }
            self.context.directory.resize(lobby.seats.len(), None);
            self.follower = Some(Box::new(follower));
            self.stop_seeking();
        } else if self.options.auto_ready
            && admission.seat.is_some_and(|seat| !lobby.seats[seat.index()].ready)
            && self.readied_at.replace(lobby.revision) != Some(lobby.revision)
        {
            self.context.tell(&Message::Request(Request::SetReady(true), lobby.revision));
        }
        self.context.emit(Event::Lobby(lobby.clone()));
        self.lobby = Some(lobby);
    }

    /// A host may not know where every player is, so what it leaves out stays as it was.
    fn take_directory(&mut self, directory: Vec<Option<Remote>>) {
        let known = self.context.directory.iter_mut().filter(|_| self.follower.is_some());
        known.zip(directory).for_each(|(known, told)| *known = told.or(known.take()));
    }

    /// A new host has yet to meet the spectators, so the addresses that it leaves out are kept.
    fn take_audience(&mut self, mut spectators: Vec<Spectator>, addresses: Vec<Remote>) {
        let audience = &mut self.context.audience;
        if audience.len() + addresses.len() > MAX_AUDIENCE {
            audience.clear();
        }
        audience.extend(addresses.into_iter().take(MAX_AUDIENCE).map(|it| (it.identity(), it)));
        spectators.iter_mut().for_each(|it| it.name = it.name.as_deref().map(plain));
        if spectators != self.spectators {
            self.spectators.clone_from(&spectators);
            self.context.emit(Event::Spectators(spectators));
        }
    }
}

/// Checks a host's description of its match.
fn check_welcome(config: &mut MatchConfig, seats: [Option<SeatId>; 2]) -> Result<(), String> {
    config.validate_ranges().map_err(|it| it.0)?;
    let count = config.header.start().seats().len();
    if config.fit_turns_to_sync() {
        Err("it named rollback, and turns of several ticks".into())
    } else if seats.into_iter().flatten().any(|seat| seat.index() >= count) {
        Err(NO_SUCH_SEAT.into())
    } else {
        Ok(())
    }
}

/// A host's words, made safe to print.
fn plain(text: &str) -> String {
    text.chars().filter(|char| !char.is_control()).take(500).collect()
}
