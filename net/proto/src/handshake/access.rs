//! Names, passwords and tickets: what a client shows, and what a match asks for.

use std::fmt;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

/// The longest name of a match, and the longest password or ticket.
pub const MAX_TEXT_BYTES: usize = 256;

/// What a client shows in order to enter.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Credentials {
    /// The match's name.
    pub name: String,
    /// The match's password; a client that creates the match sets it.
    pub password: Option<String>,
    /// A matchmaker's ticket.
    pub ticket: Option<String>,
}

impl Credentials {
    /// Checks the lengths of its texts.
    ///
    /// # Errors
    /// Names the one that is empty or too long.
    pub fn validate(&self) -> Result<(), String> {
        let texts = [
            ("a match's name", Some(&self.name)),
            ("a password", self.password.as_ref()),
            ("a ticket", self.ticket.as_ref()),
        ];
        let is_unfit = |text: &String| text.trim().is_empty() || text.len() > MAX_TEXT_BYTES;
        match texts.into_iter().find(|(_, text)| text.is_some_and(is_unfit)) {
            Some((what, _)) => Err(format!("{what} must have 1 to {MAX_TEXT_BYTES} bytes of text")),
            None => Ok(()),
        }
    }
}

/// The form in which names of matches are compared. People say them aloud, so case does not count.
pub fn name_key(name: &str) -> String {
    name.trim().to_lowercase()
}

impl fmt::Debug for Credentials {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Credentials").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a matchmaker's ticket is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ticket {
    /// Playing in this seat, from any machine.
    Seat(SeatId),
    /// Watching.
    Spectator,
}

/// A salted hash of a ticket or a token, or of a password that is kept in memory only.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    salt: [u8; 32],
    hash: [u8; 32],
}

impl Secret {
    /// A secret that no text fits.
    pub const UNKNOWN: Self = Self { salt: [0; 32], hash: [0; 32] };

    /// Remembers `text` without keeping it. Draw `salt` at random.
    pub fn new(salt: [u8; 32], text: &str) -> Self {
        Self { salt, hash: blake3::keyed_hash(&salt, text.as_bytes()).into() }
    }

    /// Whether `text` is the secret. The time taken tells nothing about it.
    pub fn is(&self, text: &str) -> bool {
        blake3::keyed_hash(&self.salt, text.as_bytes()) == self.hash
    }
}

/// What a match asks of its clients. By default it asks nothing.
#[derive(Clone, Default)]
pub struct Access {
    /// The match's name, unless something before the host has looked it up.
    pub name: Option<String>,
    /// The password, if there is one.
    pub password: Option<Secret>,
    /// The tickets, and what each is for.
    pub tickets: Vec<(Ticket, Secret)>,
    /// What a matchmaker's match derives its spectators' tickets from.
    pub spectator_key: Option<[u8; 32]>,
}

/// A spectator's ticket is a serial number and a MAC over it, each of this many hexadecimal digits.
const HALF_TICKET: usize = 32;

impl Access {
    /// Lets a client in, with what its ticket is for.
    ///
    /// # Errors
    /// Says what is missing or wrong.
    pub fn admit(&self, given: &Credentials) -> Result<Option<Ticket>, String> {
        self.check_name(given)?;
        match (&given.ticket, &self.password, &given.password) {
            (Some(ticket), ..) => {
                self.ticket_for(ticket.trim()).map(Some).ok_or("the ticket is not for this match")
            }
            (_, Some(secret), Some(password)) if secret.is(password) => Ok(None),
            (_, Some(_), Some(_)) => Err("the password is wrong"),
            _ if !self.tickets.is_empty() => Err("this match needs a ticket"),
            (_, Some(_), None) => Err("this match needs a password"),
            (_, None, _) => Ok(None),
        }
        .map_err(str::to_owned)
    }

    pub(crate) fn check_name(&self, given: &Credentials) -> Result<(), String> {
        match self.name.as_ref().filter(|name| name_key(name) != name_key(&given.name)) {
            Some(name) => {
                Err(format!("this host has no match {:?}; its match is {name:?}", given.name))
            }
            None => Ok(()),
        }
    }

    /// Whether tickets decide the seats, as in a matchmaker's match.
    pub fn reserves_seats(&self) -> bool {
        self.tickets.iter().any(|(ticket, _)| matches!(ticket, Ticket::Seat(_)))
    }

    /// Whether entering takes a password or a ticket.
    pub fn is_locked(&self) -> bool {
        self.password.is_some() || !self.tickets.is_empty()
    }

    /// A ticket for a spectator, if the match takes tickets. Draw `serial` at random. A host keeps
    /// no list of these, so they outlast its restart.
    pub fn spectator_ticket(&self, serial: u128) -> Option<String> {
        let serial = format!("{serial:0HALF_TICKET$x}");
        let mac = blake3::keyed_hash(self.spectator_key.as_ref()?, serial.as_bytes());
        Some(format!("{serial}{:.HALF_TICKET$}", mac.to_hex().as_str()))
    }

    fn ticket_for(&self, given: &str) -> Option<Ticket> {
        if let Some((ticket, _)) = self.tickets.iter().find(|(_, secret)| secret.is(given)) {
            return Some(*ticket);
        }
        let serial = u128::from_str_radix(given.get(..HALF_TICKET)?, 16).ok()?;
        let expected = Secret::new(self.spectator_key?, &self.spectator_ticket(serial)?);
        expected.is(given).then_some(Ticket::Spectator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matchmade(key: u8) -> Access {
        let tickets = vec![(Ticket::Seat(SeatId(1)), Secret::new([1; 32], "second"))];
        Access { tickets, spectator_key: Some([key; 32]), ..Access::default() }
    }

    fn showing(password: Option<&str>, ticket: Option<&str>) -> Credentials {
        let (password, ticket) = (password.map(Into::into), ticket.map(Into::into));
        Credentials { name: " Duel".into(), password, ticket }
    }

    #[test]
    fn a_matchmaker_s_match_admits_only_its_own_tickets() {
        let admit = |password, ticket| matchmade(1).admit(&showing(password, ticket));
        let [own, foreign] = [1, 2].map(|key| matchmade(key).spectator_ticket(7).unwrap());
        assert_eq!(admit(None, Some(" second\n")), Ok(Some(Ticket::Seat(SeatId(1)))));
        assert_eq!(admit(None, Some(&own)), Ok(Some(Ticket::Spectator)));
        for ticket in [&foreign, &own[..HALF_TICKET], "first", "é"] {
            assert_eq!(admit(None, Some(ticket)).unwrap_err(), "the ticket is not for this match");
        }
        for password in [None, Some("guess")] {
            assert_eq!(admit(password, None).unwrap_err(), "this match needs a ticket");
        }
    }

    #[test]
    fn a_name_matches_in_any_letter_case() {
        let named = |name: &str| Access { name: Some(name.into()), ..Access::default() };
        assert_eq!(named("DUEL").admit(&showing(None, None)), Ok(None));
        assert!(named("brawl").admit(&showing(None, None)).unwrap_err().ends_with("\"brawl\""));
    }

    #[test]
    fn a_password_is_missing_wrong_or_right() {
        let access = Access { password: Some(Secret::new([1; 32], "sesame")), ..Access::default() };
        let admit = |password| access.admit(&showing(password, None));
        assert_eq!(admit(None).unwrap_err(), "this match needs a password");
        assert_eq!(admit(Some("barley")).unwrap_err(), "the password is wrong");
        assert_eq!(admit(Some("sesame")), Ok(None));
    }
}
