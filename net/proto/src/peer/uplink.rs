//! The connection to the host: making it, keeping it, and noticing that it is lost.

use tercio_core::SeatId;

use super::Event;
use super::address_book::AddressBook;
use super::dialer::Dialer;
use crate::channel::{KEEP_ALIVE, Link};
use crate::driver::{ConnEvent, ConnId, DialTarget};
use crate::meeting::Route;
use crate::time::{Micros, SECOND, Time};
use crate::wire::{ActionQueue, Datagram, Flags, LOCAL, Message};

/// After this much silence a fresh connection is tried beside the old one.
const REDIAL_AFTER: Micros = SECOND;
const REPORT_LOSS_AFTER: Micros = 2 * SECOND;
const FIRST_CONTACT_TIMEOUT: Micros = 15 * SECOND;
/// How long a peer that is not in play waits for the reply to its hello before it tries a fresh
/// connection. A relay may have to hash a password, or sit out a rush of connections.
const REPLY_TIME: Micros = 6 * SECOND;
/// How long it waits once it has been asked to send the map and rules.
const UPLOAD_TIME: Micros = 150 * SECOND;

pub(super) struct Uplink {
    state: UplinkState,
    /// The hosting player that it is with or is trying to reach.
    pub seat: Option<SeatId>,
    /// Where to dial while it knows no seat.
    pub first_target: Option<DialTarget>,
    /// It also dials beside a connection that has gone silent.
    dialer: Dialer,
    /// When it last heard a host that hears it and a majority.
    healthy_at: Time,
    /// Set when the host has said that it leaves, until another is heard.
    pub has_host_left: bool,
    is_reported_lost: bool,
    /// The host and the route to it that the game was last told of.
    reported_route: Option<(Option<SeatId>, Route)>,
}

enum UplinkState {
    Dialling,
    /// The hello is sent. Until this time, no other connection is tried.
    AwaitingReply(Link, Time),
    Connected(Link),
    /// It needs no host any more.
    Released,
}

/// The reliable stream to the host.
pub(super) struct ToHost<'a> {
    pub conn: Option<ConnId>,
    pub out: &'a mut ActionQueue,
}

impl ToHost<'_> {
    /// Without a connection the message is dropped. Whatever matters is said again on the next one.
    pub fn send(&mut self, message: &Message) {
        self.conn.into_iter().for_each(|conn| self.out.send(conn, message));
    }
}

impl Uplink {
    pub fn new(now: Time) -> Self {
        Self {
            state: UplinkState::Dialling,
            seat: None,
            first_target: Some(DialTarget::Origin),
            dialer: Dialer::default(),
            healthy_at: now,
            has_host_left: false,
            is_reported_lost: false,
            reported_route: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        matches!(self.state, UplinkState::Connected(_))
    }

    pub fn is_released(&self) -> bool {
        matches!(self.state, UplinkState::Released)
    }

    pub fn link_mut(&mut self) -> Option<&mut Link> {
        match &mut self.state {
            UplinkState::AwaitingReply(link, _) | UplinkState::Connected(link) => Some(link),
            UplinkState::Dialling | UplinkState::Released => None,
        }
    }

    pub fn stream<'a>(&self, out: &'a mut ActionQueue) -> ToHost<'a> {
        let conn =
            if let UplinkState::Connected(link) = &self.state { Some(link.conn) } else { None };
        ToHost { conn, out }
    }

    /// How long it has been without a working host.
    pub fn outage(&self, now: Time) -> Micros {
        now - self.healthy_at
    }

    /// Does not count so much time as an outage.
    pub fn forgive(&mut self, gap: Micros) {
        self.healthy_at += gap;
    }

    /// Whether a peer that no host has let in yet should give up.
    pub fn is_unreachable(&self, now: Time) -> bool {
        let is_uploading =
            matches!(self.state, UplinkState::AwaitingReply(_, until) if until - now > REPLY_TIME);
        self.outage(now) > FIRST_CONTACT_TIMEOUT && !is_uploading
    }

    /// What to tell the game, if the host has just been lost or found.
    pub fn poll_event(&mut self, now: Time) -> Option<Event> {
        let is_lost = self.outage(now) > REPORT_LOSS_AFTER;
        (std::mem::replace(&mut self.is_reported_lost, is_lost) != is_lost).then_some(if is_lost {
            Event::LinkLost
        } else {
            Event::Reconnected
        })
    }

    /// Returns whether the game has yet to be told of this route to the present host.
    pub fn note_route(&mut self, route: Route) -> bool {
        self.reported_route.replace((self.seat, route)) != Some((self.seat, route))
    }

    /// Dials if it has no connection that works. It also keeps an `idle` connection alive, on which
    /// no follower sends. Returns when to call again.
    pub fn advance(
        &mut self,
        now: Time,
        own_seat: Option<SeatId>,
        is_idle: bool,
        addresses: &AddressBook,
        out: &mut ActionQueue,
    ) -> Time {
        let works = match &self.state {
            UplinkState::Released => return Time::NEVER,
            UplinkState::Dialling => false,
            UplinkState::AwaitingReply(_, until) if now < *until => true,
            UplinkState::AwaitingReply(link, _) | UplinkState::Connected(link) => {
                link.conn == LOCAL || link.is_sound(now, REDIAL_AFTER)
            }
        };
        let target = match self.seat {
            _ if works => None,
            Some(seat) => addresses.target(seat).filter(|_| Some(seat) != own_seat),
            None => self.first_target.clone(),
        };
        let mut wake = self.dialer.advance(now, target, out);
        if let Some(link) = self.link_mut().filter(|_| is_idle) {
            if link.due(KEEP_ALIVE) <= now {
                link.send_empty(now, Flags::default(), out);
            }
            wake = wake.min(link.due(KEEP_ALIVE));
        }
        let silent_at = self.link_mut().map(|link| link.heard + REDIAL_AFTER);
        silent_at.filter(|time| now < *time).map_or(wake, |time| time.min(wake))
    }

    /// Returns whether the event is the end of its dial.
    pub fn take_dial(&mut self, conn: ConnId, event: &ConnEvent<'_>) -> bool {
        matches!(event, ConnEvent::Connected | ConnEvent::Closed | ConnEvent::Refused(_))
            && self.dialer.take(conn)
    }

    /// Goes over to a new connection, on which the hello is about to be sent.
    pub fn open(&mut self, now: Time, conn: ConnId, may_queue: bool, out: &mut ActionQueue) {
        self.close(out);
        self.dialer.cancel(out);
        let until = now + if may_queue { REPLY_TIME } else { 0 };
        // A ping that waited for the hello to be judged would pass for a slow link.
        self.state = UplinkState::AwaitingReply(Link::new(now, conn, false), until);
    }

    /// Waits longer for the reply, because the map and rules must be sent first.
    pub fn allow_upload(&mut self, now: Time) {
        if let UplinkState::AwaitingReply(_, until) = &mut self.state {
            *until = now + UPLOAD_TIME;
        }
    }

    pub fn note_welcome(&mut self) {
        self.state = match std::mem::replace(&mut self.state, UplinkState::Dialling) {
            UplinkState::AwaitingReply(mut link, _) => {
                link.pings = true;
                link.hurry();
                UplinkState::Connected(link)
            }
            state => state,
        };
    }

    /// Takes in a datagram's header. Returns the link, and whether that is its newest datagram.
    pub fn receive(&mut self, now: Time, datagram: &Datagram) -> Option<(&mut Link, bool)> {
        if !datagram.flags.has(Datagram::DEAF | Datagram::ISOLATED) {
            (self.healthy_at, self.has_host_left) = (now, false);
        }
        let link = self.link_mut()?;
        let is_newest = link.receive(now, datagram);
        Some((link, is_newest))
    }

    /// Forgets the connection, and returns it if there was one.
    pub fn forget(&mut self) -> Option<ConnId> {
        let conn = self.link_mut()?.conn;
        self.state = UplinkState::Dialling;
        Some(conn)
    }

    pub fn close(&mut self, out: &mut ActionQueue) {
        self.forget().into_iter().for_each(|conn| out.close(conn));
    }

    /// Leaves its host for another player.
    pub fn turn_to(&mut self, seat: Option<SeatId>, out: &mut ActionQueue) {
        self.close(out);
        self.dialer.restart(out);
        self.seat = seat;
    }

    pub fn release(&mut self, out: &mut ActionQueue) {
        self.close(out);
        self.dialer.cancel(out);
        self.state = UplinkState::Released;
    }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::at;
    use super::*;
    use crate::driver::Action;

    fn dials(uplink: &mut Uplink, ms: i64) -> bool {
        let mut out = ActionQueue::default();
        uplink.advance(at(ms), None, false, &AddressBook::new(Vec::new()), &mut out);
        out.actions.iter().any(|action| matches!(action, Action::Dial(..)))
    }

    #[test]
    fn a_newcomer_waits_for_its_reply_and_longer_while_it_uploads() {
        let mut uplink = Uplink::new(at(0));
        uplink.open(at(0), ConnId(1), true, &mut ActionQueue::default());
        assert!(!dials(&mut uplink, 5_999) && uplink.is_unreachable(at(16_000)));
        uplink.allow_upload(at(5_999));
        assert!(!dials(&mut uplink, 16_000) && !uplink.is_unreachable(at(16_000)));
    }

    #[test]
    fn a_silent_host_is_dialled_again_and_reported_once_until_it_is_no_longer_needed() {
        let (mut uplink, mut out) = (Uplink::new(at(0)), ActionQueue::default());
        uplink.open(at(0), ConnId(1), true, &mut out);
        uplink.note_welcome();
        assert!(!dials(&mut uplink, 999) && dials(&mut uplink, 1_000) && uplink.is_connected());
        let events = [2_000, 2_001, 2_002].map(|ms| uplink.poll_event(at(ms)));
        assert_eq!(events, [None, Some(Event::LinkLost), None]);
        uplink.release(&mut out);
        assert!(!dials(&mut uplink, 60_000));
    }
}
