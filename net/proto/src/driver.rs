//! What passes between the protocol and whatever carries it: QUIC, the lab, or a game's own
//! transport.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

use crate::config::Charter;
use crate::identity::PeerId;
use crate::time::Time;

/// No datagram is longer than this.
pub const MAX_DATAGRAM: usize = 1_100;
/// No message to a host, or between two peers, is longer than this.
pub const MAX_MESSAGE_TO_HOST: usize = 2 << 20;
/// No message from a host is longer than this.
pub const MAX_MESSAGE_FROM_HOST: usize = 40 << 20;

/// Names one connection. The driver numbers those that it accepts, below 2<sup>62</sup>, and never
/// uses a number twice. A peer numbers those that it dials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnId(pub u64);

/// The other end of a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remote {
    identity: PeerId,
    address: String,
    seat: Option<SeatId>,
}

impl Remote {
    /// Whoever proved `identity`. Other peers will dial it at `address`, which only the transport
    /// interprets.
    pub fn new(identity: PeerId, address: impl Into<String>) -> Self {
        Self { identity, address: address.into(), seat: None }
    }

    /// Reserves a seat for it, as a ticket would. It takes that seat from any earlier holder.
    #[must_use]
    pub fn with_seat(mut self, seat: Option<SeatId>) -> Self {
        self.seat = seat;
        self
    }

    pub(crate) fn move_to(&mut self, address: &str) {
        address.clone_into(&mut self.address);
    }

    /// Who it is.
    pub fn identity(&self) -> PeerId {
        self.identity
    }

    /// Where it is.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The seat that is reserved for it.
    pub fn seat(&self) -> Option<SeatId> {
        self.seat
    }
}

/// Whom a peer wants to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DialTarget {
    /// The relay or host that the user named.
    Origin,
    /// Another player, who must prove this identity.
    Peer(Remote),
}

/// Something that the driver must do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Send this once, unreliably. Drop it rather than queue it.
    Datagram(ConnId, Vec<u8>),
    /// Deliver this whole, after the connection's earlier messages.
    Message(ConnId, Vec<u8>),
    /// Open a connection, and report [`ConnEvent::Connected`] or [`ConnEvent::Closed`]. Keep trying without
    /// backing off: how soon this succeeds after an outage is how soon the player is back.
    Dial(ConnId, DialTarget),
    /// Deliver the connection's messages if that takes no more than a few seconds, then close it.
    /// For a dial under way, give up. Nothing more need be reported about it.
    Close(ConnId),
}

/// Something that happened to a connection. One that the machine does not know is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConnEvent<'a> {
    /// Somebody connected to this process.
    Accepted(Remote),
    /// A dial succeeded.
    Connected,
    /// A datagram arrived.
    Datagram(&'a [u8]),
    /// A message arrived.
    Message(&'a [u8]),
    /// The other end has a new address.
    Moved(&'a str),
    /// The connection is gone, or a dial failed. It may be worth another try.
    Closed,
    /// A dial was turned away for good, for this reason: a wrong fingerprint, say.
    Refused(&'a str),
}

/// The next piece of a replay: `Started` with the [`Charter`], then each `Turn` and agreed `Hash`,
/// and `Ended` with the verdict. Nothing that was recorded is ever taken back.
pub type Record = tercio_core::Record<Arc<Charter>>;

/// Carries a [`Machine`]'s connections. QUIC and the lab implement it, and so can a game.
pub trait Transport {
    /// Reports all that has happened since the last call, accepted connections included.
    fn receive(&mut self, deliver: &mut dyn FnMut(ConnId, ConnEvent<'_>));

    /// Carries out [`Action::Dial`].
    fn dial(&mut self, conn: ConnId, target: DialTarget);

    /// Carries out [`Action::Datagram`].
    fn send_datagram(&mut self, conn: ConnId, bytes: Vec<u8>);

    /// Carries out [`Action::Message`].
    fn send_message(&mut self, conn: ConnId, bytes: Vec<u8>);

    /// Carries out [`Action::Close`].
    fn close(&mut self, conn: ConnId);
}

/// A [`Host`](crate::Host) or a [`Peer`](crate::Peer), as a driver sees it.
///
/// After any call that takes a [`Time`], drain the actions and records and ask for the timeout
/// again. Doing so late delays things and breaks nothing.
pub trait Machine: Send {
    /// Takes in what happened to a connection.
    fn handle(&mut self, now: Time, conn: ConnId, event: ConnEvent<'_>);

    /// Does whatever is due. Calling it early is harmless.
    fn handle_timeout(&mut self, now: Time);

    /// When something is next due.
    fn poll_timeout(&self) -> Option<Time>;

    /// The next thing to do.
    fn poll_action(&mut self) -> Option<Action>;

    /// The next thing to record. Records are read from the log on demand, so they cost no memory
    /// while nobody asks.
    fn poll_record(&mut self) -> Option<Record>;

    /// Whether nothing more will happen, once the actions and records are drained.
    fn is_finished(&self) -> bool;

    /// Calls [`receive`](Self::receive) and then [`flush`](Self::flush). A game loop calls it each
    /// frame.
    fn drive(&mut self, now: Time, transport: &mut dyn Transport) {
        self.receive(now, transport);
        self.flush(transport);
    }

    /// Takes in what has happened on a transport, and then does whatever is due. In that order, a
    /// command that has arrived is in the turn that is sealed.
    fn receive(&mut self, now: Time, transport: &mut dyn Transport) {
        transport.receive(&mut |conn, event| self.handle(now, conn, event));
        if self.poll_timeout().is_some_and(|due| due <= now) {
            self.handle_timeout(now);
        }
    }

    /// Has a transport carry out each action that waits.
    fn flush(&mut self, transport: &mut dyn Transport) {
        while let Some(action) = self.poll_action() {
            match action {
                Action::Datagram(conn, bytes) => transport.send_datagram(conn, bytes),
                Action::Message(conn, bytes) => transport.send_message(conn, bytes),
                Action::Dial(conn, target) => transport.dial(conn, target),
                Action::Close(conn) => transport.close(conn),
            }
        }
    }
}
