//! The first exchange on a connection: which match the caller wants, and whether it may enter.

use serde::{Deserialize, Serialize};

use crate::channel::Channel;
use crate::description::Description;
use crate::dialler::PATIENCE;
use crate::endpoint::{Endpoint, Target};
use crate::error::{Error, Result};
use crate::identity::Identity;

pub(crate) const MAX_REQUEST_BYTES: usize = 4096;
const MAX_REPLY_BYTES: usize = 4 << 20;
/// The longest name of a match, and the longest password or ticket.
pub const MAX_TEXT_BYTES: usize = 256;

/// What a caller wants.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// To play in a match, or watch it.
    Join(Knock),
    /// The list of matches.
    List,
    /// A link between two peers of a match. It gets no reply.
    Peer,
}

/// A wish to enter a match.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Knock {
    /// The match's name.
    pub name: String,
    /// The id from an earlier welcome. A later match of the same name will not do.
    pub id: Option<String>,
    /// The match's password; a caller that creates the match sets it.
    pub password: Option<String>,
    /// A matchmaker's ticket for one seat.
    pub ticket: Option<String>,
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
    /// There is no such match yet. The caller sends a [`Description`], and gets another reply.
    Describe,
    /// The matches of a relay, or the one of a player.
    Matches(Vec<Listing>),
    /// No, for this reason.
    Refused(String),
    /// Not at present, for this reason.
    Busy(String),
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
    /// `lobby`, `loading`, `playing`, `recovering` or `ended`.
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
            ("a password", self.password.as_ref()),
            ("a ticket", self.ticket.as_ref()),
        ];
        let unfit = |text: &String| text.trim().is_empty() || text.len() > MAX_TEXT_BYTES;
        match texts.into_iter().find(|(_, text)| text.is_some_and(unfit)) {
            Some((what, _)) => Err(Error::input(format_args!(
                "{what} must have 1 to {MAX_TEXT_BYTES} bytes of text"
            ))),
            None => Ok(()),
        }
    }

    /// Checks the caller's password against the match's [`Secret`], if it has one.
    ///
    /// # Errors
    /// Says whether it is missing or wrong.
    pub fn check_password(&self, secret: Option<&Secret>) -> std::result::Result<(), String> {
        match (secret, &self.password) {
            (Some(_), None) => Err("this match needs a password".into()),
            (Some(secret), Some(given)) if !secret.is(given) => Err("the password is wrong".into()),
            _ => Ok(()),
        }
    }
}

/// The form in which names of matches are compared. People say them aloud, so case does not count.
pub fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}

/// A salted hash of a password, ticket or token.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    salt: [u8; 32],
    hash: [u8; 32],
}

impl Secret {
    /// Remembers `text` without keeping it.
    pub fn of(text: &str) -> Self {
        let salt = crate::random_bytes();
        Self { salt, hash: blake3::keyed_hash(&salt, text.as_bytes()).into() }
    }

    /// Whether `text` is the secret. The time taken tells nothing about it.
    pub fn is(&self, text: &str) -> bool {
        blake3::keyed_hash(&self.salt, text.as_bytes()) == self.hash
    }
}

/// How a knock ended.
pub enum Entrance {
    /// The caller is in the match with this id.
    Admitted(String),
    /// The host may have room later.
    Busy(String),
}

/// Asks to enter a match, describing it if it is absent and there is a `description`.
///
/// # Errors
/// When the host refuses, or contact is lost.
pub async fn knock(
    channel: &mut Channel,
    knock: Knock,
    description: Option<&Description>,
) -> Result<Entrance> {
    channel.send(&Request::Join(Knock { can_create: description.is_some(), ..knock })).await?;
    let mut reply = channel.receive(MAX_REPLY_BYTES).await?;
    if let (Reply::Describe, Some(description)) = (&reply, description) {
        // A host refuses an oversized match without reading it, and its reason says more than ours.
        let sent = channel.send(description).await;
        reply =
            channel.receive(MAX_REPLY_BYTES).await.map_err(|error| sent.err().unwrap_or(error))?;
    }
    match reply {
        Reply::Welcome { id } => Ok(Entrance::Admitted(id)),
        Reply::Busy(why) => Ok(Entrance::Busy(why)),
        other => Err(refusal(other)),
    }
}

/// Asks a relay or a hosting player for its matches, and waits for the answer.
///
/// # Errors
/// When it cannot be reached, is not trusted, or refuses.
pub fn list(relay: &Target) -> Result<Vec<Listing>> {
    let ask = async {
        let endpoint = Endpoint::toward(relay, Identity::generate())?;
        let mut channel = endpoint.dial(relay, PATIENCE).await?;
        channel.send(&Request::List).await?;
        let reply = tokio::time::timeout(PATIENCE, channel.receive(MAX_REPLY_BYTES)).await;
        endpoint.close().await;
        match reply.map_err(|_| Error::unreachable("the relay does not answer"))?? {
            Reply::Matches(matches) => Ok(matches),
            other => Err(refusal(other)),
        }
    };
    // A thread of its own, because the caller may be inside a runtime.
    let answer = std::thread::scope(|scope| scope.spawn(|| crate::runtime()?.block_on(ask)).join());
    answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn refusal(reply: Reply) -> Error {
    match reply {
        Reply::Refused(why) | Reply::Busy(why) => Error::refused(why),
        _ => Error::refused("the host's reply does not fit the request"),
    }
}
