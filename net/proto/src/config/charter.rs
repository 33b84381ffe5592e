//! A match whose seats are final.

use serde::{Deserialize, Serialize};
use tercio_core::{Header, SeatId};

use super::{ConfigError, MatchConfig, Settings};
use crate::identity::PeerId;
use crate::lobby::Lobby;
use crate::log::Roster;

/// A match whose lobby has closed. With its turns, it is all that a host needs to be restored. It
/// holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    pub(crate) id: MatchId,
    pub(crate) config: MatchConfig,
    pub(crate) identities: Vec<Option<PeerId>>,
    pub(crate) owner: Option<SeatId>,
    /// The spectators who were in the lobby.
    #[serde(default)]
    pub(crate) spectators: Vec<PeerId>,
}

/// Tells one match from all others.
pub type MatchId = [u8; 16];

impl Charter {
    /// The charter of a lobby that has just closed.
    pub(crate) fn new(id: MatchId, mut config: MatchConfig, lobby: &Lobby) -> Self {
        let seats = lobby.seats.iter().map(|seat| seat.seat.clone());
        let start = config.header.start().clone().with_seats(seats);
        config.header = config.header.with_start(start);
        let identities = lobby.seats.iter().map(|seat| seat.identity).collect();
        Self { id, config, identities, owner: lobby.owner, spectators: lobby.spectators.clone() }
    }

    /// Checks one that was stored.
    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        if self.identities.len() != self.header().start().seats().len() {
            return Err(ConfigError("the charter's players do not match its seats".into()));
        }
        self.config.validate_ranges()
    }

    /// By seat, who owns it as of a roster: the player from the lobby, or else its last claimant.
    pub(crate) fn owners(&self, roster: &Roster) -> impl Iterator<Item = Option<PeerId>> {
        self.identities
            .iter()
            .zip(&roster.statuses)
            .map(|(first, status)| first.or(status.claimant()))
    }

    /// The seat that belongs to this identity.
    pub fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        self.identities.iter().position(|it| *it == Some(identity)).map(|seat| SeatId(seat as u16))
    }

    /// A number that no other match has.
    pub fn id(&self) -> [u8; 16] {
        self.id
    }

    /// The game, setup and final seats.
    pub fn header(&self) -> &Header {
        &self.config.header
    }

    /// The header and the settings together.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// The rules of the protocol.
    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// Who owned each seat at the start; nobody owns a bot's or an empty one.
    pub fn identities(&self) -> &[Option<PeerId>] {
        &self.identities
    }
}
