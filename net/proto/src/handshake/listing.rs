//! What a host says of its matches to anyone who asks.

use serde::{Deserialize, Serialize};

use crate::invitation::Invitation;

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
    /// How many watch it.
    pub spectators: u32,
    /// How many turns it has had.
    pub turns: u64,
    /// Whether entering takes a password or a ticket.
    pub locked: bool,
    /// The invitation to it. Every list of matches has one for each.
    pub invite: Option<Invitation>,
}
