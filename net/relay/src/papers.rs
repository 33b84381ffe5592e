//! What the relay knows of a match beyond its replay. It is saved beside the journal, and never in it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;
use tercio_proto::{Charter, MatchConfig};
use tercio_quic::door::Knock;
use tercio_quic::{EncodedTurns, Password, Secret, hex, random_bytes};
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
pub(crate) struct Papers {
    pub(crate) id: MatchId,
    pub(crate) name: String,
    pub(crate) creator: Creator,
    pub(crate) password: Option<Password>,
    /// By seat; empty unless a matchmaker made the match.
    pub(crate) tickets: Vec<Option<Secret>>,
    pub(crate) accounts: Vec<Option<String>>,
}

impl Papers {
    /// With a password this is slow, so it never runs on the network's thread.
    pub(crate) fn new(id: MatchId, name: &str, creator: Creator, password: Option<&str>) -> Self {
        let (name, password) = (name.trim().to_owned(), password.map(Password::of));
        Self { id, name, creator, password, tickets: Vec::new(), accounts: Vec::new() }
    }

    pub(crate) fn is_matchmade(&self) -> bool {
        self.creator == Creator::Matchmaker
    }

    /// Whether [`admit`](Self::admit) needs the slow hash, as it does after a restart until a
    /// caller has given the right password.
    pub(crate) fn is_slow_to_admit(&self, knock: &Knock) -> bool {
        let passwords = self.password.as_ref().zip(knock.password.as_ref());
        knock.ticket.is_none()
            && passwords.is_some_and(|(own, given)| own.is_quickly(given).is_none())
    }

    /// Lets a caller in, with the seat that its ticket reserves, or says why not.
    pub(crate) fn admit(&self, knock: &Knock) -> Result<Option<SeatId>, String> {
        let Some(given) = &knock.ticket else {
            return match (&self.password, &knock.password) {
                (Some(_), None) => Err("this match needs a password".into()),
                (Some(own), Some(given)) if !own.is(given) => Err("the password is wrong".into()),
                _ => Ok(None),
            };
        };
        let fits =
            |ticket: &Option<Secret>| ticket.as_ref().is_some_and(|ticket| ticket.is(given.trim()));
        match self.tickets.iter().position(fits) {
            Some(seat) => Ok(Some(SeatId(seat as u16))),
            None => Err("the ticket is not for this match".into()),
        }
    }
}

/// The format of a match's file. A field with a default may be added within it. One that an older
/// relay must not pass over needs the next number. Format 1 has a fast hash of the password.
pub(crate) const FORMAT: u32 = 2;

/// The contents of a match's file, in CBOR with their names. It is written from references.
#[derive(Serialize, Deserialize)]
pub(crate) struct Filed<P = Papers, S = Stage, T = EncodedTurns> {
    pub(crate) format: u32,
    pub(crate) papers: P,
    pub(crate) stage: S,
    /// Those of the saved game that it goes on from, which a crash may keep out of the journal.
    pub(crate) earlier_turns: T,
}

/// What a host is rebuilt from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Lobby(MatchConfig),
    Started(Charter),
}
