//! The first exchange on any connection, whatever carries it: a [`Hello`], and a [`Reply`].
//!
//! Both are CBOR with field names. So two releases understand each other just far enough to say
//! which of them must be updated.

mod access;
mod description;
mod listing;
mod packing;
mod proof;

use serde::{Deserialize, Serialize};
use tercio_core::{SeatId, decode_named};

pub use self::access::{Access, Credentials, MAX_TEXT_BYTES, Secret, Ticket, name_key};
pub use self::description::{Description, EncodedTurns};
pub use self::listing::Listing;
pub(crate) use self::packing::PackedConfig;
pub use self::proof::{Claim, Prover};
use crate::config::MatchId;
use crate::driver::Remote;
use crate::meeting::{MeetRequest, MemberId};
use crate::wire::PROTOCOL;

/// What a client wants.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hello {
    /// To play in a match, or watch it.
    Join(Box<JoinRequest>),
    /// The list of matches.
    List {},
    /// To enter a [meeting](crate::meeting) at a relay.
    Meet(MeetRequest),
    /// To measure the round trip. The transport sends back each of the next few messages.
    Echo {},
    /// A link to another player of a mesh. It gets no reply.
    Mesh {
        /// The match.
        id: MatchId,
    },
    /// Another player's [status](Reply::Status), because the client has lost its host. It may ask
    /// again on the same connection.
    Probe {
        /// The match.
        id: MatchId,
        /// From a hosting player who has restarted: its [heir](crate::Bookmark).
        heir: Option<SeatId>,
    },
    /// Nothing. The client has come to host, and calls so that its address is known.
    Beacon {
        /// The match.
        id: MatchId,
    },
}

impl Hello {
    /// No hello is longer than this.
    pub const MAX_BYTES: usize = 4_096;

    /// Reads a client's first message.
    ///
    /// # Errors
    /// Says why the client is refused: the message is malformed, or from another release.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(format!("a hello has at most {} bytes", Self::MAX_BYTES));
        }
        let hello = decode_named(bytes).map_err(|error| {
            format!("the hello is not understood: {error}; is this host older than the game?")
        })?;
        let theirs = match &hello {
            Self::Join(request) => request.protocol.max(1),
            Self::Meet(request) => request.protocol,
            _ => PROTOCOL,
        };
        if theirs != PROTOCOL {
            let older = if theirs < PROTOCOL { "this game" } else { "the host" };
            return Err(format!(
                "the host speaks protocol {PROTOCOL}, and this game speaks {theirs}; update {older}"
            ));
        }
        Ok(hello)
    }
}

/// A wish to enter a match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JoinRequest {
    pub(crate) protocol: u16,
    /// The match's name, password and ticket.
    #[serde(flatten)]
    pub credentials: Credentials,
    /// The id from an earlier welcome. On a relay, a later match of the same name will not do.
    pub match_id: Option<MatchId>,
    /// Whether the client would [describe](Reply::Describe) the match if it is absent.
    pub can_create: bool,
    /// Whether it wants to watch, and not to play.
    pub spectating: bool,
    pub(crate) game: String,
    pub(crate) oldest_revision: u32,
    pub(crate) revision: u32,
    pub(crate) player_name: Option<String>,
    /// The seat that it asks for. No other will do.
    pub(crate) seat: Option<SeatId>,
    /// The seat that it takes to have been its own in a saved game.
    pub(crate) former_seat: Option<SeatId>,
    pub(crate) ready: bool,
    /// Whether it would rather be refused than have its address passed on.
    pub(crate) hides_address: bool,
    /// Tells this process from others with the same identity.
    pub(crate) session: u64,
    /// Set once the client has seen the lobby close.
    pub(crate) returning: Option<Returning>,
}

/// What a peer that comes back to a running match knows of its epochs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Returning {
    /// The highest epoch that it has been told of. It takes no turn from an earlier one.
    pub promised: u64,
    /// The epoch in which its log became a minority's.
    pub fork: Option<u64>,
    /// Whether it has been without a host for long enough to follow a minority.
    pub follows_minority: bool,
}

/// The answer to a [`Hello`].
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// The client is in, and the match's messages follow.
    Welcome(Box<Welcome>),
    /// The relay has no such match yet. The client sends a [`Description`], and gets another reply.
    Describe {
        /// The longest description that the relay takes.
        max_bytes: u64,
    },
    /// The matches of a relay, or the one of a hosting player.
    Matches {
        /// Each of them.
        matches: Vec<Listing>,
        /// Whether the answer is a player's.
        #[serde(default)]
        is_player: bool,
    },
    /// The client is in the meeting under this number, and notices follow.
    Member(MemberId),
    /// No, and there is no point in asking again.
    Refused {
        /// Why, for a person.
        message: String,
    },
    /// No, because the match is of another game.
    OtherGame {
        /// That game's name.
        game: String,
    },
    /// Not at present. A peer that has been in the match tries again, and a newcomer gives up.
    Busy {
        /// Why, for a person.
        message: String,
    },
    /// This player does not host.
    Redirect {
        /// The player who does, if this one is in touch with it.
        host: Option<Remote>,
    },
    /// The answer to a probe.
    Status(PeerStatus),
    /// The answer to a probe from a player who has restarted, and so has no status: where the other
    /// players who probe it call from.
    Probers(Vec<Remote>),
    /// Random bytes for a browser to sign, in answer to its [`Claim`].
    Challenge([u8; 32]),
}

impl Reply {
    /// A refusal for good.
    pub fn refused(message: impl Into<String>) -> Self {
        Self::Refused { message: message.into() }
    }

    /// A refusal for now.
    pub fn busy(message: impl Into<String>) -> Self {
        Self::Busy { message: message.into() }
    }
}

/// What a peer learns as it is let in.
#[derive(Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub(crate) id: MatchId,
    /// It is left out for a peer that returns.
    pub(crate) config: Option<PackedConfig>,
    pub(crate) seat: Option<SeatId>,
    /// Whether the seat is new to the peer, so that none of its choices is made yet.
    pub(crate) is_new: bool,
    /// The hosting player, or `None` for a dedicated host.
    pub(crate) host: Option<SeatId>,
    /// Whether the match has a password, which a player who takes over must ask for too.
    pub(crate) has_password: bool,
    /// The address of the page from which a browser joins the match, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) page: Option<String>,
}

/// What a player tells a peer that has lost its host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PeerStatus {
    pub(crate) promised: u64,
    pub(crate) fork: Option<u64>,
    /// The host that it is in touch with, and that host's epoch.
    pub(crate) host: Option<(SeatId, u64)>,
    /// Where it reaches that host.
    pub(crate) host_address: Option<Remote>,
    /// Whether that host has a majority, and is not just a candidate.
    pub(crate) is_playing: bool,
    /// Whether it has lost its host too, and would vote for another.
    pub(crate) lost: bool,
    /// Whether it could host.
    pub(crate) eligible: bool,
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tercio_core::encode_named;

    use super::*;

    #[test]
    fn a_caller_of_another_release_is_told_who_must_update() {
        let refusal = |hello| Hello::decode(&encode_named(&hello)).unwrap_err();
        let earlier = json!({ "join": { "name": "duel", "id": null, "can_create": true } });
        assert!(refusal(earlier).ends_with("this game speaks 1; update this game"));
        assert!(refusal(json!({ "join": { "protocol": 9 } })).ends_with("update the host"));
        assert!(refusal(json!({ "dance": {} })).ends_with("is this host older than the game?"));
    }
}
