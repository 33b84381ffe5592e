//! What the relay knows of a match beyond its replay. It is saved beside the journal, and never in it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;
use tercio_proto::handshake::{Access, Credentials, EncodedTurns, Secret, Ticket};
use tercio_proto::{Charter, MatchConfig};
use tercio_quic::{Password, hex, random_bytes};
use tercio_replay::{Creator, unix_seconds};

/// Names a match in paths, logs and the API. It is ours, so no player's text reaches those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MatchId(pub(crate) [u8; 16]);

impl MatchId {
    /// The time comes first, so that a folder lists its replays by age.
    pub(crate) fn new() -> Self {
        let mut bytes = random_bytes();
        bytes[..5].copy_from_slice(&unix_seconds().to_be_bytes()[3..]);
        Self(bytes)
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&hex(&self.0))
    }
}

impl FromStr for MatchId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        number.map(|number| Self(number.to_be_bytes())).ok_or(())
    }
}

/// Who made a match, and who may enter it.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchMeta {
    pub(crate) id: MatchId,
    pub(crate) name: String,
    pub(crate) creator: Creator,
    pub(crate) password: Option<Password>,
    /// By seat; empty unless a matchmaker made the match.
    pub(crate) tickets: Vec<Option<Secret>>,
    pub(crate) accounts: Vec<Option<String>>,
    /// The matchmaker's request that made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) request: Option<Request>,
}

/// The hashes of a request's `Idempotency-Key` and body, and what its answer cannot be made without.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) key: [u8; 32],
    pub(crate) body: [u8; 32],
    pub(crate) seed: u64,
}

impl MatchMeta {
    /// With a password this is slow, so it never runs on a thread that serves matches.
    pub(crate) fn new(id: MatchId, name: &str, creator: Creator, password: Option<&str>) -> Self {
        let (name, password) = (name.trim().to_owned(), password.map(Password::of));
        Self {
            id,
            name,
            creator,
            password,
            tickets: Vec::new(),
            accounts: Vec::new(),
            request: None,
        }
    }

    pub(crate) fn is_matchmade(&self) -> bool {
        self.creator == Creator::Matchmaker
    }

    /// Whether [`access`](Self::access) needs the slow hash, as it does after a restart until a
    /// client has given the right password.
    pub(crate) fn is_slow_to_admit(&self, given: &Credentials) -> bool {
        let is_unseen = self.password.as_ref().is_some_and(|password| !password.is_seen());
        is_unseen && given.password.is_some()
    }

    /// The account of the seat whose ticket a client shows.
    pub(crate) fn account_of(&self, access: &Access, given: &Credentials) -> Option<&str> {
        let Ok(Some(Ticket::Seat(seat))) = access.admit(given) else { return None };
        self.accounts.get(seat.index())?.as_deref()
    }

    /// What the match asks of a client who shows `given`. `key` is a secret of the relay.
    pub(crate) fn access(&self, key: &[u8; 32], given: &Credentials) -> Access {
        let own_key = || blake3::derive_key(TICKET_CONTEXT, &[&key[..], &self.id.0].concat());
        let seats = (0..).map(|seat| Ticket::Seat(SeatId(seat)));
        Access {
            name: None,
            password: self.password.as_ref().map(|it| it.secret_for(given.password.as_deref())),
            tickets: seats
                .zip(&self.tickets)
                .filter_map(|(seat, it)| Some((seat, it.clone()?)))
                .collect(),
            spectator_key: self.is_matchmade().then(own_key),
        }
    }
}

const TICKET_CONTEXT: &str = "tercio relay: spectators' tickets";

/// The format of a match's file. A field with a default may be added within it. One that an older
/// relay must not pass over needs the next number. Format 1 has a fast hash of the password.
pub(crate) const FORMAT: u32 = 2;

/// The contents of a match's file, in CBOR with their names. It is written from references.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchFile<P = MatchMeta, S = StoredMatch, T = EncodedTurns> {
    pub(crate) format: u32,
    #[serde(rename = "papers")]
    pub(crate) meta: P,
    pub(crate) stage: S,
    /// Those of the saved game that it goes on from, which a crash may keep out of the journal.
    pub(crate) earlier_turns: T,
}

/// What a host is rebuilt from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoredMatch {
    Lobby(MatchConfig),
    Started(Charter),
}
