//! The players and spectators who are connected.

use std::collections::BTreeMap;

use tercio_core::SeatId;

use super::decision::Decision;
use super::downlink::Sent;
use crate::channel::{Link, SendCursor};
use crate::driver::{ConnId, Remote};
use crate::time::{MS, Micros, Time};
use crate::wire::{ClientHeader, LogStatus, Message};

/// A client may make one request in this time, and save up for this many.
const REQUEST_COST: Micros = 100 * MS;
const REQUEST_BURST: Micros = 100;

#[derive(Default)]
pub(super) struct Clients {
    by_conn: BTreeMap<ConnId, ClientConn>,
    by_seat: BTreeMap<SeatId, ConnId>,
}

impl Clients {
    pub fn get(&self, conn: ConnId) -> Option<&ClientConn> {
        self.by_conn.get(&conn)
    }

    pub fn get_mut(&mut self, conn: ConnId) -> Option<&mut ClientConn> {
        self.by_conn.get_mut(&conn)
    }

    pub fn in_seat(&self, seat: SeatId) -> Option<&ClientConn> {
        self.get(*self.by_seat.get(&seat)?)
    }

    /// Whether the player in a seat is connected, and sets this flag of its [`ClientHeader`].
    pub fn seat_says(&self, seat: SeatId, flag: u8) -> bool {
        self.in_seat(seat).is_some_and(|client| client.says(flag))
    }

    pub fn iter(&self) -> impl Iterator<Item = &ClientConn> + Clone {
        self.by_conn.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ClientConn> {
        self.by_conn.values_mut()
    }

    pub fn players(&self) -> impl Iterator<Item = &ClientConn> + Clone {
        self.iter().filter(|client| client.seat.is_some())
    }

    pub fn spectators(&self) -> impl Iterator<Item = &ClientConn> + Clone {
        self.iter().filter(|client| client.seat.is_none())
    }

    pub fn conns(&self, is_wanted: impl Fn(&ClientConn) -> bool) -> Vec<ConnId> {
        self.iter().filter(|client| is_wanted(client)).map(ClientConn::conn).collect()
    }

    pub fn broadcast(&self, message: Message, to: impl Fn(&ClientConn) -> bool) -> Decision {
        Decision::Send(self.conns(to), message)
    }

    /// Adds a client. Returns the connection that the same player, or the same spectating process,
    /// had before.
    pub fn insert(&mut self, new: ClientConn) -> Option<ClientConn> {
        let earlier = match new.seat {
            Some(seat) => self.in_seat(seat),
            None => self.spectators().find(|old| old.is_process(&new.remote, new.session)),
        };
        let earlier = earlier.map(ClientConn::conn).and_then(|conn| self.remove(conn));
        self.by_seat.extend(new.seat.map(|seat| (seat, new.conn())));
        self.by_conn.insert(new.conn(), new);
        earlier
    }

    pub fn remove(&mut self, conn: ConnId) -> Option<ClientConn> {
        self.by_seat.retain(|_, seated| *seated != conn);
        self.by_conn.remove(&conn)
    }
}

/// A connected player or spectator.
pub(super) struct ClientConn {
    pub remote: Remote,
    pub session: u64,
    pub seat: Option<SeatId>,
    pub name: Option<String>,
    /// How much game time it is kept behind.
    pub delay_ms: u32,
    pub link: Link,
    pub membership: Membership,
    /// The header of its newest datagram in this epoch.
    pub header: ClientHeader,
    /// When it last got or played a turn.
    pub progressed: Time,
    pub sent: Sent,
    requests_paid_until: Time,
}

/// How far a client has got into the host's present epoch.
#[derive(Clone, Copy)]
pub(super) enum Membership {
    Outside,
    /// It has said what it holds, and waits for the epoch to open.
    Answered(LogStatus),
    Admitted(LogStatus),
}

impl ClientConn {
    pub fn new(link: Link, remote: Remote, session: u64, seat: Option<SeatId>) -> Self {
        Self {
            remote,
            session,
            seat,
            name: None,
            delay_ms: 0,
            progressed: link.heard,
            link,
            membership: Membership::Outside,
            header: ClientHeader::default(),
            sent: Sent::default(),
            requests_paid_until: Time::LONG_AGO,
        }
    }

    pub fn conn(&self) -> ConnId {
        self.link.conn
    }

    pub fn is_process(&self, remote: &Remote, session: u64) -> bool {
        (self.remote.identity(), self.session) == (remote.identity(), session)
    }

    /// What it held as the epoch started.
    pub fn log_status(&self) -> Option<LogStatus> {
        match self.membership {
            Membership::Outside => None,
            Membership::Answered(status) | Membership::Admitted(status) => Some(status),
        }
    }

    pub fn is_admitted(&self) -> bool {
        matches!(self.membership, Membership::Admitted(_))
    }

    /// Admits it to the epoch. It holds the first `turns` of the host's log.
    pub fn enter_epoch(&mut self, status: LogStatus, turns: u64) {
        self.membership = Membership::Admitted(status);
        self.sent.turns = SendCursor::starting_at(turns);
        self.sent.host_entries = SendCursor::default();
        self.link.hurry();
    }

    pub fn leave_epoch(&mut self) {
        (self.membership, self.header) = (Membership::Outside, ClientHeader::default());
        self.sent.has_verdict = false;
    }

    pub fn says(&self, flag: u8) -> bool {
        self.header.flags.has(flag)
    }

    /// Takes in the header of its newest datagram. Returns whether it has played further.
    pub fn take_header(&mut self, now: Time, header: ClientHeader) -> bool {
        let has_played = header.played() > self.header.played();
        if has_played || header.turns > self.header.turns {
            self.progressed = now;
        }
        if self.says(ClientHeader::DIRECT) && !header.flags.has(ClientHeader::DIRECT) {
            self.link.hurry();
        }
        self.sent.turns.ack(header.turns);
        self.sent.host_entries.ack(header.turns.saturating_add(header.host_entries));
        self.header = header;
        has_played
    }

    /// Charges it for a request, unless it has made too many.
    pub fn may_request(&mut self, now: Time) -> bool {
        let paid_until = self.requests_paid_until.max(now) + REQUEST_COST;
        let is_allowed = paid_until - now <= REQUEST_BURST * REQUEST_COST;
        if is_allowed {
            self.requests_paid_until = paid_until;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::client;
    use super::*;

    #[test]
    fn a_player_s_new_connection_replaces_its_old_one() {
        let mut clients = Clients::default();
        assert!(clients.insert(client(1, Some(0))).is_none());
        assert!(clients.insert(client(2, None)).is_none());
        assert_eq!(clients.insert(client(3, Some(0))).map(|old| old.conn()), Some(ConnId(1)));
        assert_eq!(clients.in_seat(SeatId(0)).map(ClientConn::conn), Some(ConnId(3)));
        assert_eq!(clients.conns(|_| true), [ConnId(2), ConnId(3)]);
    }

    #[test]
    fn a_burst_of_requests_is_paid_off_at_ten_a_second() {
        let (mut client, start) = (client(1, Some(0)), Time::default());
        let mut granted = |now| (0..200).filter(|_| client.may_request(now)).count();
        assert_eq!((granted(start), granted(start + 1_000 * MS)), (100, 10));
    }
}
