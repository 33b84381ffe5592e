//! A member's side of a meeting: its standing with the relay, and its way to each other member.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, SocketAddr};

use super::direct_path::DirectPath;
use super::packet::{self, Packet, Probe, ProbeKind};
use super::{
    Contact, MAX_LOCAL_ADDRESSES, MeetRequest, MeetingId, MemberId, Participants, Permissions,
    Route,
};
use crate::identity::{KeyPin, PeerId};
use crate::time::{MS, Micros, SECOND, Time};

const BIND_INTERVAL: Micros = SECOND;
const BIND_RETRY_INTERVAL: Micros = 250 * MS;
/// A relay that answers no bind for this long is taken to be gone, or to have restarted.
const RELAY_TIMEOUT: Micros = 3 * SECOND;
/// The most contacts that a relay may name.
const MAX_CONTACTS: usize = 2_048;

/// What a packet turned out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum Received<'a> {
    /// A packet of the transport, from this member.
    Payload(PeerId, &'a [u8]),
    /// A probe, which may have changed a route or a timeout. Send the answer back, if it has one.
    Probe(Option<Vec<u8>>),
    /// Nothing that this member expects.
    Stray,
}

/// One process's routes to the other members of its meeting. They outlast its connection to the
/// relay.
pub struct Routes {
    meeting: MeetingId,
    secret: [u8; 32],
    permissions: Permissions,
    /// Whether the relay lacks the latest permissions.
    has_changed: bool,
    membership: Option<Membership>,
    has_entered: bool,
    /// Those to whom the relay forwards.
    contacts: BTreeMap<PeerId, MemberId>,
    paths: BTreeMap<PeerId, DirectPath>,
    paths_made: u64,
    packets: VecDeque<(SocketAddr, Vec<u8>)>,
}

/// What holds while it is connected to the relay.
struct Membership {
    id: MemberId,
    relay: SocketAddr,
    serial: u64,
    answered_serial: u64,
    /// What the relay wants repeated before it believes this member's address, or 0.
    cookie: u64,
    is_bound: bool,
    /// When it entered, or was last answered.
    heard_at: Time,
    next_bind: Time,
}

impl Routes {
    /// Routes for a process whose socket has these `addresses`, or `None` if it hides where it is.
    /// Draw `secret` at random.
    pub fn new(meeting: MeetingId, secret: [u8; 32], addresses: Option<Vec<SocketAddr>>) -> Self {
        let addresses = addresses.map(|it| it.into_iter().take(MAX_LOCAL_ADDRESSES).collect());
        Self {
            meeting,
            secret,
            permissions: Permissions { addresses, ..Permissions::default() },
            has_changed: true,
            membership: None,
            has_entered: false,
            contacts: BTreeMap::new(),
            paths: BTreeMap::new(),
            paths_made: 0,
            packets: VecDeque::new(),
        }
    }

    /// What to ask of the relay on a new connection.
    pub fn request(&self) -> MeetRequest {
        let is_newcomer = !self.has_entered && self.permissions.participants.players.is_empty();
        MeetRequest::new(self.meeting, self.secret, self.permissions.callee.filter(|_| is_newcomer))
    }

    /// The relay at this address has granted the [request](Self::request).
    pub fn enter(&mut self, now: Time, id: MemberId, relay: SocketAddr) {
        self.leave();
        (self.has_entered, self.has_changed) = (true, true);
        self.membership = Some(Membership {
            id,
            relay,
            serial: 0,
            answered_serial: 0,
            cookie: 0,
            is_bound: false,
            heard_at: now,
            next_bind: now,
        });
    }

    /// The connection to the relay is gone. Direct paths go on.
    pub fn leave(&mut self) {
        self.membership = None;
        self.contacts.clear();
    }

    /// Whether it should dial the relay afresh.
    pub fn has_lost_relay(&self, now: Time) -> bool {
        self.membership.as_ref().is_none_or(|it| now - it.heard_at > RELAY_TIMEOUT)
    }

    /// Says who is in the match at present. Returns whether that is news.
    pub fn set_participants(&mut self, participants: Participants) -> bool {
        let is_news = participants != self.permissions.participants;
        if is_news {
            self.paths.retain(|identity, _| participants.players.contains(identity));
            (self.permissions.participants, self.has_changed) = (participants, true);
        }
        is_news
    }

    /// Asks to be put in touch with a member that is about to be dialled, unless it is already.
    /// A player of the match needs no call, so it does not displace the host's.
    pub fn call(&mut self, callee: KeyPin) {
        let players = &self.permissions.participants.players;
        let is_known =
            self.permissions.callee.is_some() && players.iter().any(|it| callee.fits(*it));
        if !is_known && !self.contacts.keys().any(|it| callee.fits(*it)) {
            self.has_changed |= self.permissions.callee.replace(callee) != Some(callee);
        }
    }

    /// The permissions to send to the relay, if it lacks them.
    pub fn poll_permissions(&mut self) -> Option<Permissions> {
        std::mem::take(&mut self.has_changed).then(|| self.permissions.clone())
    }

    /// Takes in a [`Notice::Contact`](super::Notice::Contact).
    pub fn set_contact(&mut self, now: Time, identity: PeerId, contact: Option<Contact>) {
        self.contacts.remove(&identity);
        let Some(contact) = contact.filter(|_| self.contacts.len() < MAX_CONTACTS) else { return };
        self.contacts.insert(identity, contact.member);
        // Whatever a relay says, nobody but a player is sent a packet that shows where this one is.
        let Permissions { participants, addresses, .. } = &self.permissions;
        let is_wanted = addresses.is_some() && participants.players.contains(&identity);
        let Some(mut introduction) = contact.introduction.filter(|_| is_wanted) else { return };
        let is_local = self.membership.as_ref().is_some_and(|it| it.relay.ip().is_loopback());
        introduction
            .addresses
            .retain(|it| is_unicast(it.ip()) && (is_local || !it.ip().is_loopback()));
        introduction.addresses.truncate(MAX_LOCAL_ADDRESSES + 1);
        let introduction = match self.paths.get_mut(&identity) {
            Some(path) => path.update(now, introduction),
            None => Some(introduction),
        };
        if let Some(introduction) = introduction {
            self.paths_made += 1;
            self.paths.insert(identity, DirectPath::new(now, introduction, self.paths_made << 32));
        }
    }

    /// The member with this key, once there is a route to it.
    pub fn find(&self, now: Time, key: KeyPin) -> Option<PeerId> {
        let mut known = self.contacts.keys().chain(self.paths.keys()).copied();
        known.find(|it| key.fits(*it) && self.route(now, *it).is_some())
    }

    /// The way that packets take to a member, if any works.
    pub fn route(&self, now: Time, to: PeerId) -> Option<Route> {
        if self.paths.get(&to).is_some_and(DirectPath::works) {
            Some(Route::Direct)
        } else {
            let is_bound = self.membership.as_ref().is_some_and(|it| it.is_bound);
            (is_bound && !self.has_lost_relay(now) && self.contacts.contains_key(&to))
                .then_some(Route::Forwarded)
        }
    }

    /// A packet of the transport, as it must be sent to reach a member, and where to send it.
    pub fn wrap(&mut self, now: Time, to: PeerId, payload: &[u8]) -> Option<(SocketAddr, Vec<u8>)> {
        if self.route(now, to) == Some(Route::Forwarded) {
            let (own, other) = self.membership.as_ref().zip(self.contacts.get(&to))?;
            Some((own.relay, packet::forwarded(own.id, *other, payload)))
        } else {
            self.paths.get_mut(&to)?.wrap(now, payload)
        }
    }

    /// Takes in a packet.
    pub fn handle_packet<'a>(
        &mut self,
        now: Time,
        source: SocketAddr,
        bytes: &'a [u8],
    ) -> Received<'a> {
        let membership = self.membership.as_mut().filter(|it| it.relay == source);
        let received = match Packet::decode(bytes) {
            Some(Packet::Forwarded { from, payload, .. }) if membership.is_some() => {
                let sender = self.contacts.iter().find(|(_, id)| **id == from);
                sender.map(|(identity, _)| Received::Payload(*identity, payload))
            }
            Some(Packet::Direct { key_id, payload }) => {
                let sender = self.paths.iter().find(|(_, path)| path.sender == key_id);
                sender.map(|(identity, _)| Received::Payload(*identity, payload))
            }
            Some(Packet::Probe(probe)) if probe.kind == ProbeKind::Bound => {
                let membership = membership.filter(|_| probe.is_authentic(bytes, &self.secret));
                membership.map(|it| it.take_answer(now, probe)).map(|()| Received::Probe(None))
            }
            Some(Packet::Probe(probe)) => {
                let path = self.paths.values_mut().find(|path| path.sender == probe.sender);
                path.map(|path| Received::Probe(path.receive(now, source, (probe, bytes))))
            }
            _ => None,
        };
        received.unwrap_or(Received::Stray)
    }

    /// When a probe is next due.
    pub fn poll_timeout(&self) -> Option<Time> {
        let bind = self.membership.as_ref().map(|it| it.next_bind);
        self.paths.values().map(DirectPath::next_ping).chain(bind).min()
    }

    /// The next probe that is due, and where to send it.
    pub fn poll_packet(&mut self, now: Time) -> Option<(SocketAddr, Vec<u8>)> {
        if let Some(own) = self.membership.as_mut().filter(|it| it.next_bind <= now) {
            (own.serial, own.next_bind) = (own.serial + 1, now + BIND_RETRY_INTERVAL);
            let Membership { id: MemberId(sender), serial, cookie, .. } = *own;
            let bind = Probe { kind: ProbeKind::Bind, sender, serial, cookie };
            return Some((own.relay, bind.encode(&self.secret)));
        }
        if self.packets.is_empty() {
            self.packets.extend(self.paths.values_mut().flat_map(|path| path.ping(now)));
        }
        self.packets.pop_front()
    }
}

impl Membership {
    fn take_answer(&mut self, now: Time, answer: Probe) {
        if answer.sender != self.id.0 || answer.serial <= self.answered_serial {
            return;
        }
        let is_new_cookie = answer.cookie != 0 && answer.cookie != self.cookie;
        (self.answered_serial, self.cookie, self.heard_at) = (answer.serial, answer.cookie, now);
        if answer.cookie == 0 {
            self.next_bind = now + BIND_INTERVAL;
        } else if is_new_cookie {
            self.next_bind = now;
        }
        self.is_bound |= answer.cookie == 0;
    }
}

fn is_unicast(ip: IpAddr) -> bool {
    !(ip.is_unspecified() || ip.is_multicast() || matches!(ip, IpAddr::V4(ip) if ip.is_broadcast()))
}
