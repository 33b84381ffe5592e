//! The first exchange on a connection: which match the caller wants, and whether it may enter.
//!
//! It travels as CBOR with its names. Every variant has fields, so that each can gain one.

use serde::{Deserialize, Serialize};
use tercio_proto::Credentials;

use crate::error::{Error, Result};

pub(crate) const MAX_REQUEST_BYTES: usize = 4096;
/// The longest name of a match, and the longest password or ticket.
pub const MAX_TEXT_BYTES: usize = 256;

/// What a caller wants.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// To play in a match, or watch it.
    Join(Knock),
    /// The list of matches.
    List {},
    /// A link between two peers of a match. It gets no reply.
    Peer(Credentials),
}

/// A wish to enter a match.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Knock {
    /// The match's name.
    pub name: String,
    /// The id from an earlier welcome. A later match of the same name will not do.
    pub id: Option<String>,
    /// Its password and ticket.
    #[serde(flatten)]
    pub credentials: Credentials,
    /// Whether the caller would describe the match if it is absent.
    pub can_create: bool,
}

/// The host's answer.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// The caller is in, and the match's protocol follows.
    Welcome {
        /// What tells this match from others of its name.
        id: String,
    },
    /// There is no such match yet. The caller sends a [`Description`](crate::Description), and gets another reply.
    Describe {},
    /// The matches of a relay, or the one of a player.
    Matches {
        /// Each of them.
        matches: Vec<Listing>,
    },
    /// No.
    Refused {
        /// Why, for a person.
        message: String,
    },
    /// Not at present.
    Busy {
        /// Why, for a person.
        message: String,
    },
}

/// One match in a relay's list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Listing {
    /// The name to join it by. It is untrusted text.
    pub name: String,
    /// The game's name. It is untrusted text.
    pub game: String,
    /// The game's revision.
    pub revision: u32,
    /// `lobby`, `loading`, `playing`, `recovering`, `ending` or `finished`. It is text because a
    /// later relay may say another word.
    pub phase: String,
    /// How many seats it has.
    pub seats: u32,
    /// How many players are in it.
    pub players: u32,
    /// How many watch it. Only a relay counts them.
    pub spectators: u32,
    /// How many turns it has had.
    pub turns: u64,
    /// Whether entering takes a password or a ticket.
    pub locked: bool,
}

impl Knock {
    /// Checks the lengths of its texts.
    ///
    /// # Errors
    /// Names the one that is empty or too long.
    pub fn validate(&self) -> Result<()> {
        let texts = [
            ("a match's name", Some(&self.name)),
            ("a password", self.credentials.password.as_ref()),
            ("a ticket", self.credentials.ticket.as_ref()),
        ];
        let unfit = |text: &String| text.trim().is_empty() || text.len() > MAX_TEXT_BYTES;
        match texts.into_iter().find(|(_, text)| text.is_some_and(unfit)) {
            Some((what, _)) => Err(Error::input(format_args!(
                "{what} must have 1 to {MAX_TEXT_BYTES} bytes of text"
            ))),
            None => Ok(()),
        }
    }
}

/// The form in which names of matches are compared. People say them aloud, so case does not count.
pub fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}
