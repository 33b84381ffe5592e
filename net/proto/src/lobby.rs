//! The lobby as players see it, and what they may ask of a host.

use serde::{Deserialize, Serialize};
use tercio_core::{Header, Occupant, Seat, SeatId, SetupError};

use crate::identity::PeerId;

/// The longest name of a player or a game, and the longest key or value of a seat's option.
pub(crate) const MAX_NAME_BYTES: usize = 64;
/// The most options that a seat may have.
const MAX_OPTIONS: usize = 32;
/// The longest line of chat.
pub(crate) const MAX_CHAT_BYTES: usize = 512;

/// The seats of a match and who has taken them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    pub(crate) seats: Vec<LobbySeat>,
    pub(crate) owner: Option<SeatId>,
    pub(crate) closed: bool,
    pub(crate) resumed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) counts_down: bool,
    /// Rises with each change to the teams, options, seats or setup.
    #[serde(default)]
    pub(crate) revision: u64,
    /// Once it has closed, the spectators who were in it.
    #[serde(default)]
    pub(crate) spectators: Vec<PeerId>,
}

impl Lobby {
    pub(crate) fn new(seats: &[Seat]) -> Self {
        let open = |seat: &Seat| LobbySeat {
            seat: seat.clone(),
            identity: None,
            ready: false,
            is_taken_over: false,
        };
        Self { seats: seats.iter().map(open).collect(), ..Self::default() }
    }

    /// The seats; a [`SeatId`] is a place in this list.
    pub fn seats(&self) -> &[LobbySeat] {
        &self.seats
    }

    /// The player who may kick, fill seats with bots, change the setup, start, and set the speed.
    /// It is the first to have joined. A matchmaker's match has none.
    pub fn owner(&self) -> Option<SeatId> {
        self.owner
    }

    /// Whether the lobby has closed on a [matchmaker's](Self::owner) match.
    pub fn is_matchmade(&self) -> bool {
        self.closed && self.owner.is_none()
    }

    /// Whether the seats are final, and the match is loading or under way.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether the match starts after the [countdown](crate::Settings::countdown_ms), unless something changes.
    pub fn counts_down(&self) -> bool {
        self.counts_down
    }

    /// Whether the match goes on from an earlier one, so that its seats and setup cannot change.
    pub fn is_resumed(&self) -> bool {
        self.resumed
    }

    pub(crate) fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        self.find(|seat| seat.identity == Some(identity))
    }

    pub(crate) fn find(&self, matches: impl Fn(&LobbySeat) -> bool) -> Option<SeatId> {
        self.seats.iter().position(matches).map(|index| SeatId(index as u16))
    }
}

/// One seat of a [`Lobby`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LobbySeat {
    pub(crate) seat: Seat,
    pub(crate) identity: Option<PeerId>,
    pub(crate) ready: bool,
    /// In a resumed match, whether a person had taken the seat over from its bot.
    #[serde(default)]
    pub(crate) is_taken_over: bool,
}

impl LobbySeat {
    /// Its name, team, kind and options.
    pub fn seat(&self) -> &Seat {
        &self.seat
    }

    /// The player who has taken it.
    pub fn identity(&self) -> Option<PeerId> {
        self.identity
    }

    /// Whether it waits for a player.
    pub fn is_open(&self) -> bool {
        self.identity.is_none() && (self.seat.occupant() == Occupant::Player || self.is_taken_over)
    }

    /// Whether its player is ready to start.
    pub fn is_ready(&self) -> bool {
        self.ready
    }
}

/// Somebody who watches a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spectator {
    pub(crate) name: Option<String>,
    pub(crate) delay_ms: u32,
}

impl Spectator {
    /// The name that it gave, if any.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How much game time it stays behind until the match ends. With 0, it watches live.
    pub fn delay_ms(&self) -> u32 {
        self.delay_ms
    }
}

/// Says whether a game can start the match that a header describes.
pub type SetupCheck = fn(&Header) -> Result<(), SetupError>;

/// What a peer may ask of its host. A refusal comes back as [`Event::Denied`](crate::Event::Denied).
///
/// In the lobby a player may change its own seat, and the owner any seat. After a change to anything
/// but a name, the other players must say again that they are ready. A name, and an option's key
/// or value, has up to 64 bytes; a seat has up to 32 options; a line of chat has up to 512 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// Renames a seat.
    SetName(SeatId, String),
    /// Moves a seat to a team.
    SetTeam(SeatId, u16),
    /// Sets one of a seat's options to a value.
    SetOption(SeatId, String, String),
    /// Says whether this player is ready to start.
    SetReady(bool),
    /// Opens a free seat, closes it, or gives it to a bot. For the owner.
    SetOccupant(SeatId, Occupant),
    /// Replaces the encoded map and rules, of up to 1 MiB; nobody is ready after it. For the owner.
    SetSetup(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Removes a player from the lobby for good. For the owner.
    Kick(SeatId),
    /// Starts once the other players are ready. The open seats stay empty, or go to bots if the
    /// match [takes late players](crate::Settings::late_join). For the owner.
    Start,
    /// Says something to all. A spectator reaches only spectators.
    Chat(String),
    /// Says something to this player's team. It is not recorded.
    TeamChat(String),
    /// Pauses, using one of this player's pauses.
    Pause,
    /// Ends a pause, whoever began it.
    Resume,
    /// Sets the speed in thousandths. For the owner, or the first player once the owner is gone.
    /// Any player may bring back the speed that the match began with.
    SetSpeed(u32),
    /// Votes to drop a player who lags. A majority of the other players drops it.
    VoteDrop(SeatId),
}

pub(crate) fn check_text(what: &str, text: &str, limit: usize) -> Result<(), String> {
    if text.len() > limit {
        Err(format!("{what} has {} bytes; the limit is {limit}", text.len()))
    } else if text.chars().any(char::is_control) {
        Err(format!("{what} has a control character in it"))
    } else {
        Ok(())
    }
}

pub(crate) fn check_seat(seat: &Seat) -> Result<(), String> {
    check_text("a seat's name", seat.name(), MAX_NAME_BYTES)?;
    if seat.options().count() > MAX_OPTIONS {
        return Err(format!("a seat has more than {MAX_OPTIONS} options"));
    }
    let mut texts = seat.options().flat_map(|(key, value)| [key, value]);
    texts.try_for_each(|text| check_text("a seat's option", text, MAX_NAME_BYTES))
}

impl Request {
    /// Refuses a change to the lobby after which the game could not start the match.
    pub(crate) fn check_with(
        &self,
        check: SetupCheck,
        header: &Header,
        lobby: Option<&Lobby>,
    ) -> Result<(), String> {
        let seats: Vec<_> = match lobby {
            Some(lobby) => lobby.seats.iter().map(|place| place.seat.clone()).collect(),
            None => header.start().seats().to_vec(),
        };
        let seated = |seats| header.clone().with_start(header.start().clone().with_seats(seats));
        let changed = match (self, self.edit_of(&seats)) {
            (Self::SetSetup(setup), _) => seated(seats.clone()).with_setup(setup.clone()),
            (Self::SetName(..), _) | (_, None) => return Ok(()),
            (_, Some((id, seat))) => {
                let mut seats = seats.clone();
                seats[id.index()] = seat;
                seated(seats)
            }
        };
        match check(&changed) {
            // A match that cannot start as it is may need several changes.
            Err(error) if check(&seated(seats)).is_ok() => Err(error.to_string()),
            _ => Ok(()),
        }
    }

    /// The seat that it changes, as that would be afterwards.
    pub fn edit_of(&self, seats: &[Seat]) -> Option<(SeatId, Seat)> {
        let seat = |id: &SeatId| seats.get(id.index()).cloned();
        Some(match self {
            Self::SetName(id, name) => (*id, seat(id)?.with_name(name)),
            Self::SetTeam(id, team) => (*id, seat(id)?.with_team(*team)),
            Self::SetOption(id, key, value) => (*id, seat(id)?.with_option(key, value)),
            Self::SetOccupant(id, occupant) => (*id, seat(id)?.with_occupant(*occupant)),
            _ => return None,
        })
    }

    /// Checks what can be checked without knowing the match.
    ///
    /// # Errors
    /// When a text is too long or holds a control character, or a setup is too large.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::SetName(_, name) => check_text("the name", name, MAX_NAME_BYTES),
            Self::SetOption(_, key, value) => [key, value]
                .into_iter()
                .try_for_each(|text| check_text("the option", text, MAX_NAME_BYTES)),
            Self::Chat(text) | Self::TeamChat(text) => check_text("the line", text, MAX_CHAT_BYTES),
            Self::SetSetup(setup) if setup.len() > 1 << 20 => Err(format!(
                "the setup has {} bytes; above 1 MiB, create a new match with it",
                setup.len()
            )),
            _ => Ok(()),
        }
    }
}
