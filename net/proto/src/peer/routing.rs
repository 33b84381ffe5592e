//! Sorts a peer's connections: its uplink, the mesh, probes, and those of a host within it.

use tercio_core::SeatId;

use super::Peer;
use super::context::LOCAL;
use crate::driver::{Action, ConnEvent, ConnId, DialTarget, Machine, Remote};
use crate::handshake::{Access, Hello, JoinRequest, Reply};
use crate::host::Host;
use crate::identity::PeerId;
use crate::time::{Micros, SECOND};

const MAX_CALLERS: usize = 512;
const CALLER_TIMEOUT: Micros = 10 * SECOND;

impl Peer {
    pub(super) fn route_event(&mut self, conn: ConnId, event: ConnEvent<'_>) {
        if self.hosted.contains(&conn) {
            if matches!(event, ConnEvent::Closed) {
                self.hosted.remove(&conn);
            }
            return self
                .host
                .iter_mut()
                .for_each(|host| host.handle(self.context.now, conn, event.clone()));
        }
        match event {
            ConnEvent::Accepted(_) if self.is_finished() || self.callers.len() >= MAX_CALLERS => {
                self.context.out.close(conn);
            }
            ConnEvent::Accepted(remote) => {
                drop(self.callers.insert(conn, (remote, self.context.now)))
            }
            ConnEvent::Message(bytes) if self.callers.contains_key(&conn) => {
                self.hear_caller(conn, bytes)
            }
            ConnEvent::Closed if self.callers.remove(&conn).is_some() => {}
            _ if self.offer_to_beacon(conn, &event) => {}
            _ if self.ending.is_some() || self.offer_to_uplink(conn, &event) => {}
            _ if self.offer_to_seeker(conn, &event) => {}
            _ => {
                if let Some(follower) = &mut self.follower {
                    follower.take_mesh_event(conn, &event, &mut self.context);
                }
            }
        }
    }

    /// A caller's first message says what it wants.
    fn hear_caller(&mut self, conn: ConnId, bytes: &[u8]) {
        let Some((remote, _)) = self.callers.remove(&conn) else { return };
        let now = self.context.now;
        let seat = self.seat_of(remote.identity());
        let follower = self.follower.as_mut().filter(|_| !self.uplink.is_released);
        match (Hello::decode(bytes), follower, &mut self.host) {
            (Ok(Hello::Join(_) | Hello::List {}), _, Some(host)) => {
                self.hosted.insert(conn);
                host.handle(now, conn, ConnEvent::Accepted(remote));
                host.handle(now, conn, ConnEvent::Message(bytes));
            }
            (Ok(Hello::Join(request)), ..) => {
                let reply = self.redirect(seat, &request);
                self.context.out.close_with(conn, &reply);
            }
            (Ok(Hello::List {}), ..) => {
                self.context.out.close_with(conn, &Reply::Matches { matches: Vec::new() });
            }
            (Err(message), ..) => self.context.out.close_with(conn, &Reply::Refused { message }),
            (Ok(Hello::Mesh { id }), Some(follower), _) if id == follower.charter.id => {
                follower.accept_mesh_link(conn, seat, &mut self.context);
            }
            (Ok(Hello::Beacon { id }), ..) => {
                let is_own = self.bookmark().is_some_and(|bookmark| bookmark.id == id);
                self.note_caller(seat.filter(|_| is_own), &remote);
                self.context.out.close(conn);
            }
            (Ok(Hello::Probe { id, heir }), ..) => match self.outlook(id) {
                Some(outlook) => {
                    self.note_caller(seat, &remote);
                    let names_this_heir = heir.is_some() && heir == self.seat();
                    if let (Some(election), Some(seat), true) =
                        (&mut self.election, seat, names_this_heir)
                    {
                        election.note_named_heir(seat, now);
                    }
                    self.context.out.send_named(conn, &Reply::Status(outlook));
                    self.callers.insert(conn, (remote, now));
                }
                None => self.context.out.close(conn),
            },
            _ => self.context.out.close(conn),
        }
    }

    /// The seat that an identity has in the match.
    pub(super) fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        let taken = self.lobby.as_ref().and_then(|it| it.seat_of(identity));
        self.context.seat_of(identity).or(taken)
    }

    /// A player who calls can be reached where it calls from.
    fn note_caller(&mut self, seat: Option<SeatId>, caller: &Remote) {
        if let Some(seat) = seat.filter(|_| !caller.address().is_empty()) {
            self.context.locate(seat, Remote::new(caller.identity(), caller.address()));
        }
    }

    /// Points a caller who took this player for the host to the one that is.
    fn redirect(&self, seat: Option<SeatId>, request: &JoinRequest) -> Reply {
        if seat.is_none()
            && request.returning.is_none()
            && let Err(message) = self.access().admit(&request.credentials)
        {
            return Reply::Refused { message };
        }
        let is_in_touch = self.uplink.trouble(self.context.now) < SECOND;
        let host = self.uplink.seat.filter(|_| is_in_touch && request.returning.is_none());
        match host.and_then(|seat| self.context.target(seat)) {
            Some(DialTarget::Peer(host)) => Reply::Redirect { host: Some(host) },
            _ => Reply::Redirect { host: None },
        }
    }

    pub(super) fn access(&self) -> Access {
        self.options.access(self.admission.as_ref().is_some_and(|it| it.has_password))
    }

    pub(super) fn drop_idle_callers(&mut self) {
        let now = self.context.now;
        let idle = self.callers.extract_if(.., |_, (_, spoke)| now - *spoke > CALLER_TIMEOUT);
        idle.for_each(|(conn, _)| self.context.out.close(conn));
    }

    pub(super) fn start_hosting(&mut self, mut host: Host) {
        self.stop_hosting();
        self.uplink.turn_to(self.seat(), &mut self.context);
        self.route_actions();
        let own = Remote::new(self.options.identity, "");
        host.handle(self.context.now, LOCAL, ConnEvent::Accepted(own));
        self.hosted_records = host.config().settings().is_thin().then(Default::default);
        self.host = Some(Box::new(host));
        self.greet_host(LOCAL);
    }

    pub(super) fn stop_hosting(&mut self) {
        if let Some((mut host, left)) = self.host.take().zip(self.hosted_records.as_mut()) {
            left.extend(std::iter::from_fn(|| host.poll_record()));
        }
        self.beacon.take().into_iter().for_each(|beacon| beacon.stop(&mut self.context));
        std::mem::take(&mut self.hosted).into_iter().for_each(|conn| self.context.out.close(conn));
        self.offer_to_uplink(LOCAL, &ConnEvent::Closed);
    }

    /// Delivers what this peer and its own host send each other, and queues the rest for the driver.
    /// Returns whether this peer was sent anything.
    pub(super) fn route_actions(&mut self) -> bool {
        let now = self.context.now;
        while let Some(action) = self.context.out.actions.pop_front() {
            match (as_local_event(&action), &mut self.host) {
                (Some(event), Some(host)) => host.handle(now, LOCAL, event),
                (Some(_), None) => {}
                (None, _) => self.hand_to_driver(action),
            }
        }
        let mut was_sent = false;
        while let Some(action) = self.host.as_mut().and_then(|host| host.poll_action()) {
            if let Some(event) = as_local_event(&action) {
                was_sent |= self.offer_to_uplink(LOCAL, &event);
            } else {
                self.hand_to_driver(action);
            }
        }
        if self.host.as_ref().is_some_and(|host| host.is_finished()) {
            self.stop_hosting();
            return true;
        }
        was_sent
    }

    fn hand_to_driver(&mut self, action: Action) {
        match &action {
            Action::Datagram(_, bytes) | Action::Message(_, bytes) => {
                self.context.report.bytes_up += bytes.len() as u64;
            }
            Action::Close(conn) => drop(self.hosted.remove(conn)),
            Action::Dial(..) => {}
        }
        self.actions.push_back(action);
    }
}

fn as_local_event(action: &Action) -> Option<ConnEvent<'_>> {
    match action {
        Action::Datagram(LOCAL, bytes) => Some(ConnEvent::Datagram(bytes)),
        Action::Message(LOCAL, bytes) => Some(ConnEvent::Message(bytes)),
        Action::Close(LOCAL) => Some(ConnEvent::Closed),
        _ => None,
    }
}
