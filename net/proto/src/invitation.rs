//! One word that says where a match is, whom to trust there, and which match it is.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{decode, encode};

use crate::handshake::Credentials;
use crate::identity::KeyPin;
use crate::meeting::MeetingId;

const PREFIX: &str = "tercio";
/// The first byte. It is never 0, so that each invitation has one spelling.
const FORMAT: u8 = 1;
const CHECKSUM_BYTES: usize = 4;
/// An invitation with the longest address, game and name is shorter than this.
const MAX_CHARACTERS: usize = 1_000;
/// The most places in a text at which one is looked for, and the most pieces that it may be in.
const MAX_TRIES: usize = 8;

/// All that a guest needs to join a match, apart from a password. It prints as one word of letters
/// and digits, with a checksum, and parses from that word.
///
/// A relay's own invitation names no match. It serves wherever a relay's address and fingerprint do.
///
/// ```
/// use tercio_proto::Invitation;
///
/// assert!("tercio3mJr7AoUXx2Wqd".parse::<Invitation>().is_err());
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Invitation(Contents);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Contents {
    address: Address,
    key: KeyPin,
    venue: Venue,
    game: GameName,
    /// It is empty if there is no match.
    name: String,
    ticket: Option<[u8; 16]>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Address {
    Ip(SocketAddr),
    /// `HOST:PORT`.
    Name(String),
}

/// The commonest names take one byte.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
enum GameName {
    Rts,
    Arena,
    Other(String),
}

/// What answers at an invitation's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Venue {
    /// A relay that hosts the match.
    Relay,
    /// A hosting player.
    Player,
    /// A relay at which the players meet. The player with this key hosts, and opened the meeting.
    Meeting(KeyPin),
    /// The same, where the player with this key has taken the match over.
    TakenOver(KeyPin, MeetingId),
}

/// Why a text is not an invitation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvitationError {
    /// It does not even begin as one.
    #[error(
        "this is not an invitation, or it is mistyped; an invitation is one word that begins with \"tercio\""
    )]
    NotAnInvitation,
    /// A character is wrong, missing or extra.
    #[error("the invitation is mistyped or cut short; copy the whole word again")]
    Mistyped,
    /// It is whole, but this release cannot read it.
    #[error("the invitation is from a later release; update this game")]
    Newer,
}

impl Invitation {
    /// Where to go, as `HOST:PORT`.
    pub fn address(&self) -> String {
        match &self.0.address {
            Address::Ip(address) => address.to_string(),
            Address::Name(name) => name.clone(),
        }
    }

    /// The name of the match's game, unless it names no match.
    pub fn game(&self) -> Option<&str> {
        self.match_name().map(|_| match &self.0.game {
            GameName::Rts => "rts",
            GameName::Arena => "arena",
            GameName::Other(name) => name,
        })
    }

    /// The match's name, unless it is a relay's own. It is untrusted text.
    pub fn match_name(&self) -> Option<&str> {
        Some(self.0.name.as_str()).filter(|name| !name.is_empty())
    }

    /// A link that opens it on a relay's page. The invitation follows a `#`, so a browser sends it to no
    /// server. The link parses as the invitation.
    pub fn link(&self, page: &str) -> String {
        format!("{page}#{self}")
    }

    /// Whether its address is that of a relay at which a hosting player meets the guests.
    pub fn has_meeting_place(&self) -> bool {
        self.meeting().is_some()
    }

    /// The invitation that holds if its host keeps its key, and hosts a
    /// match of this name again. For a match on a relay it is the relay's own.
    #[must_use]
    pub fn for_rematch(mut self) -> Self {
        match self.0.venue {
            Venue::Relay => self.0.name.clear(),
            Venue::TakenOver(host, _) => self.0.venue = Venue::Meeting(host),
            Venue::Player | Venue::Meeting(_) => {}
        }
        self.0.ticket = None;
        self
    }
}

/// What hosts, relays and transports need.
#[doc(hidden)]
impl Invitation {
    /// The invitation of whoever has this key at `HOST:PORT`. It names no match yet.
    pub fn new(address: &str, key: KeyPin, venue: Venue) -> Self {
        let address = address.parse().map_or_else(|_| Address::Name(address.into()), Address::Ip);
        Self(Contents {
            address,
            key,
            venue,
            game: GameName::Rts,
            name: String::new(),
            ticket: None,
        })
    }

    #[must_use]
    pub fn with_match(mut self, game: &str, name: &str) -> Self {
        self.0.game = match game {
            "rts" => GameName::Rts,
            "arena" => GameName::Arena,
            other => GameName::Other(other.into()),
        };
        self.0.name = name.trim().into();
        self
    }

    /// Makes it one seat's secret.
    #[must_use]
    pub fn with_ticket(mut self, ticket: [u8; 16]) -> Self {
        self.0.ticket = Some(ticket);
        self
    }

    /// Whether a [link](Self::link) can begin with this.
    pub fn is_page(url: &str) -> bool {
        ["http://", "https://"]
            .iter()
            .any(|scheme| url.strip_prefix(scheme).is_some_and(|it| !it.is_empty()))
            && url.len() <= MAX_CHARACTERS / 2
            && url.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'#')
    }

    pub fn key(&self) -> KeyPin {
        self.0.key
    }

    pub fn venue(&self) -> Venue {
        self.0.venue
    }

    /// The ticket as a matchmaker is given it.
    pub fn ticket(&self) -> Option<String> {
        self.0.ticket.map(|bytes| format!("{:032x}", u128::from_be_bytes(bytes)))
    }

    /// The meeting and the host's key, if the players meet at the relay.
    pub fn meeting(&self) -> Option<(MeetingId, KeyPin)> {
        match self.0.venue {
            Venue::Relay | Venue::Player => None,
            Venue::Meeting(host) => Some((MeetingId::of_host(host, &self.0.name), host)),
            Venue::TakenOver(host, id) => Some((id, host)),
        }
    }

    /// Whether its texts are such as a host would write.
    fn is_sound(&self) -> bool {
        let is_plain = |text: &str| !text.chars().any(char::is_control);
        let name = self
            .match_name()
            .map(|name| Credentials { name: name.into(), ..Credentials::default() });
        self.address().bytes().all(|byte| byte.is_ascii_graphic())
            && self.game().is_none_or(is_plain)
            && name.map_or(self.meeting().is_none(), |it| it.validate().is_ok())
    }
}

impl Invitation {
    fn of_digits(digits: &str) -> Result<Self, InvitationError> {
        let bytes = bs58::decode(digits).into_vec().unwrap_or_default();
        let whole = bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum);
        match whole.and_then(|(body, _)| body.split_first()) {
            Some((&FORMAT, contents)) => decode(contents)
                .ok()
                .map(Self)
                .filter(Self::is_sound)
                .ok_or(InvitationError::Mistyped),
            Some(_) => Err(InvitationError::Newer),
            None => Err(InvitationError::Mistyped),
        }
    }
}

fn checksum(body: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let hash = blake3::derive_key("tercio invitation", body);
    std::array::from_fn(|index| hash[index])
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = encode(&(FORMAT, &self.0));
        write!(
            out,
            "{PREFIX}{}",
            bs58::encode([&body[..], &checksum(&body)].concat()).into_string()
        )
    }
}

/// It may hold a ticket, which must stay out of logs.
impl fmt::Debug for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Invitation").field(&self.address()).field(&self.match_name()).finish()
    }
}

impl FromStr for Invitation {
    type Err = InvitationError;

    /// Other words and punctuation around the invitation are ignored, as are line breaks within it and
    /// the case of its first six letters, because a chat program may add or change those.
    fn from_str(text: &str) -> Result<Self, InvitationError> {
        let text = &text[..text.floor_char_boundary(2 * MAX_CHARACTERS)];
        let mut error = InvitationError::NotAnInvitation;
        let lower = text.to_ascii_lowercase();
        for (place, _) in lower.rmatch_indices(PREFIX).take(MAX_TRIES) {
            let is_part = |it: char| it.is_alphanumeric() || it.is_whitespace();
            let rest =
                text[place + PREFIX.len()..].split(|it| !is_part(it)).next().unwrap_or_default();
            let mut digits = String::new();
            for piece in rest.split_whitespace().take(MAX_TRIES) {
                digits += piece;
                match Self::of_digits(&digits) {
                    Err(InvitationError::Mistyped) => {}
                    whole => return whole,
                }
            }
            if digits.len() > PREFIX.len() || !text[..place].contains(char::is_alphanumeric) {
                error = InvitationError::Mistyped;
            }
        }
        Err(error)
    }
}

impl Serialize for Invitation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Invitation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to(address: &str, venue: Venue, game: &str, name: &str) -> Invitation {
        Invitation::new(address, KeyPin([0xff; 16]), venue).with_match(game, name)
    }

    fn through_a_relay() -> Invitation {
        to("203.0.113.200:65535", Venue::Meeting(KeyPin([0xfe; 16])), "arena", "eighteen-character")
    }

    #[test]
    fn it_is_one_word_of_at_most_a_hundred_characters_for_a_short_name() {
        let named_by_id = to("203.0.113.200:65535", Venue::Relay, "rts", &"f".repeat(32));
        let with_ticket =
            to("203.0.113.200:65535", Venue::Relay, "rts", "final").with_ticket([7; 16]);
        for word in [through_a_relay(), named_by_id, with_ticket].map(|it| it.to_string()) {
            assert!(
                word.len() <= 100 && word.chars().all(|it| it.is_ascii_alphanumeric()),
                "{word}"
            );
        }
    }

    #[test]
    fn any_address_game_and_name_come_back() {
        let longest = format!("{}:7450", "a".repeat(253));
        let taken_over = Venue::TakenOver(KeyPin([1; 16]), MeetingId::of_match([2; 16]));
        for address in ["192.0.2.1:1", "[2001:db8::1]:7450", "relay.example.org:7450", &longest] {
            let sent =
                to(address, taken_over, &"g".repeat(64), &"ñ".repeat(128)).with_ticket([0; 16]);
            let read: Invitation = sent.to_string().parse().unwrap();
            assert_eq!(
                (read.address(), read.ticket(), read),
                (address.into(), Some("0".repeat(32)), sent)
            );
        }
    }

    #[test]
    fn what_a_chat_puts_around_it_does_not_matter() {
        let word = through_a_relay().to_string();
        for pasted in [
            format!("\u{feff} {word}\r\n"),
            format!("`{word}`."),
            through_a_relay().link("https://tercio.example.org/tercio/"),
            format!("“T{}”", &word[1..]),
            format!("Join us: tercio-play {word} and bring Bo"),
            format!("{}\r\n {}", &word[..40], &word[40..]),
        ] {
            assert_eq!(pasted.parse(), Ok(through_a_relay()));
        }
    }

    #[test]
    fn every_slip_of_one_character_is_refused() {
        let word = through_a_relay().to_string();
        for place in PREFIX.len()..word.len() {
            let (before, own, after) = (&word[..place], &word[place..=place], &word[place + 1..]);
            let others = ('0'..='z').filter(char::is_ascii_alphanumeric).map(String::from);
            let slips = others.chain([String::new(), own.repeat(2)]).filter(|it| it != own);
            for typed in slips.map(|slip| format!("{before}{slip}{after}")).chain([before.into()]) {
                assert_eq!(typed.parse::<Invitation>(), Err(InvitationError::Mistyped), "{typed}");
            }
        }
        assert_eq!(word[1..].parse::<Invitation>(), Err(InvitationError::NotAnInvitation));
    }

    #[test]
    fn one_of_a_later_format_says_so() {
        let word = bs58::encode([&[2][..], &checksum(&[2])].concat()).into_string();
        assert_eq!(format!("{PREFIX}{word}").parse::<Invitation>(), Err(InvitationError::Newer));
    }
}
