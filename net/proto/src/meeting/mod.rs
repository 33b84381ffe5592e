//! How players behind routers reach each other. Each is a *member* of a meeting, which a relay
//! holds for one match.
//!
//! A member keeps a connection to the relay. On it, the member sends its [`Permissions`], and is
//! told of its [`Contact`]s. Everything else travels in small packets of its own, on the same
//! socket:
//!
//! - A member *binds* its public address once a second, which also keeps its router's mapping open.
//! - Two players who have been introduced ping each other's addresses at the same
//!   time, which punches a hole through ordinary routers.
//! - The transport's packets go directly while such pings are answered, and otherwise through the
//!   relay. The transport never learns which, so a change of route does not disturb it.
//!
//! [`Routes`] is a member's side, and [`MeetingPlace`] the relay's. Neither does any I/O.

mod direct_path;
mod packet;
mod place;
mod routes;
#[cfg(test)]
mod tests;
mod token_bucket;

use std::collections::BTreeSet;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

pub use self::packet::is_meeting_packet;
pub use self::place::{Binding, Dropped, MeetingLimits, MeetingPlace, Refusal, Relayed};
pub use self::routes::{Received, Routes};
use crate::config::MatchId;
use crate::handshake::name_key;
use crate::identity::{KeyPin, PeerId};
use crate::wire::PROTOCOL;

/// The address of a [`Remote`](crate::Remote) that is dialled by its identity, at a meeting.
pub const AT_MEETING: &str = "meeting";
/// The most addresses of its own that a member may name.
const MAX_LOCAL_ADDRESSES: usize = 6;

/// The way that packets take to another process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Route {
    /// Straight there.
    Direct,
    /// Through a relay, which cannot read them.
    Forwarded,
}

/// Names a meeting. Only those who have an invitation, or have been in the match, know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MeetingId([u8; 8]);

impl MeetingId {
    /// The meeting of the match of this name that this player opens.
    pub fn of_host(host: KeyPin, name: &str) -> Self {
        Self::of_bytes(&tercio_core::encode(&(host, name_key(name))))
    }

    /// The meeting of a mesh that a relay hosts.
    pub fn of_match(id: MatchId) -> Self {
        Self::of_bytes(&id)
    }

    fn of_bytes(bytes: &[u8]) -> Self {
        Self(prefix(blake3::derive_key("tercio meeting", bytes)))
    }
}

/// A relay's random number for one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(u32);

/// A wish to enter a meeting, which opens it if need be.
#[derive(Clone, Serialize, Deserialize)]
pub struct MeetRequest {
    pub(crate) protocol: u16,
    meeting: MeetingId,
    /// Random for each process. The keys of the member's pings are derived from it.
    secret: [u8; 32],
    /// A newcomer's host. Without that member, the caller is refused.
    needs: Option<KeyPin>,
}

impl MeetRequest {
    fn new(meeting: MeetingId, secret: [u8; 32], needs: Option<KeyPin>) -> Self {
        Self { protocol: PROTOCOL, meeting, secret, needs }
    }

    /// The meeting.
    pub fn meeting(&self) -> MeetingId {
        self.meeting
    }

    /// Whether it is of no use without its host, and so opens no meeting.
    pub fn is_newcomer(&self) -> bool {
        self.needs.is_some()
    }
}

impl std::fmt::Debug for MeetRequest {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("MeetRequest").finish_non_exhaustive()
    }
}

/// Whom a peer knows to be in its match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Participants {
    /// Those who have seats.
    pub players: BTreeSet<PeerId>,
    /// Those who watch.
    pub spectators: BTreeSet<PeerId>,
}

impl Participants {
    fn contains(&self, identity: &PeerId) -> bool {
        self.players.contains(identity) || self.spectators.contains(identity)
    }
}

/// Whom a member lets the relay put it in touch with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permissions {
    /// Packets are forwarded between two members who each name the other here.
    participants: Participants,
    /// One member whom it may dial before it is admitted, with little traffic.
    callee: Option<KeyPin>,
    /// Its own addresses, for the players who name it as a player too. It is `None` if it hides
    /// them, and then its public address stays secret as well.
    addresses: Option<Vec<SocketAddr>>,
}

impl Permissions {
    /// The longest encoding that a relay takes. It has room for over 1,000 participants.
    pub const MAX_BYTES: usize = 72 << 10;
}

/// What a relay tells a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// Packets are forwarded to and from this member, or no longer are.
    Contact(PeerId, Option<Contact>),
    /// Another process with the same identity has entered the meeting in this one's place.
    Replaced,
}

/// Another member of a meeting.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    member: MemberId,
    introduction: Option<Introduction>,
}

/// What one player needs for a direct path to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Introduction {
    addresses: Vec<SocketAddr>,
    /// These stay the same for two processes, even if the relay restarts.
    send_key: [u8; 32],
    receive_key: [u8; 32],
}

fn prefix<const N: usize>(hash: impl Into<[u8; 32]>) -> [u8; N] {
    let hash = hash.into();
    std::array::from_fn(|index| hash[index])
}
