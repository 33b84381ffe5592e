//! New players who take bots' seats in a running match.
//!
//! The log names such a player in a claim, and the bot plays on while the player catches up. The
//! player then joins as one who had left does, and only from then on counts towards a majority.

use tercio_core::{Entry, SeatId};

use super::clients::{ClientConn, Clients};
use super::facts::{Facts, State};
use crate::handshake::{JoinRequest, Reply};
use crate::identity::PeerId;
use crate::log::Roster;

/// The seats as a late player finds them.
#[derive(Clone, Copy)]
pub(super) struct LateSeats<'a> {
    facts: &'a Facts,
    clients: &'a Clients,
    roster: &'a Roster,
}

impl<'a> LateSeats<'a> {
    /// `plan` is the roster once all that was decided is in the log. It holds only within an epoch.
    pub fn new(facts: &'a Facts, clients: &'a Clients, plan: &'a Roster) -> Self {
        Self {
            facts,
            clients,
            roster: if facts.state == State::Running { plan } else { facts.roster() },
        }
    }

    /// The seat that this identity has taken over from a bot.
    pub fn taken_by(self, identity: PeerId) -> Option<SeatId> {
        let owners = self.facts.charter.iter().flat_map(|charter| charter.owners(self.roster));
        let mut seats = self.roster.seats().zip(owners);
        seats
            .find(|((_, it), owner)| it.is_player() && *owner == Some(identity))
            .map(|((seat, _), _)| seat)
    }

    /// Whether a client is in a seat that another player has taken over.
    pub fn is_displaced(self, client: &ClientConn) -> bool {
        let status = client.seat.map(|seat| &self.roster.statuses[seat.index()]);
        status.is_some_and(|it| it.is_player() && it.claim.is_some())
            && self.taken_by(client.remote.identity()) != client.seat
    }

    /// A bot's seat that no other player is about to take.
    pub fn choose(self, identity: PeerId, request: &JoinRequest) -> Result<SeatId, Reply> {
        if !self.facts.settings().late_join {
            return Err(Reply::refused(
                "the match has started, and no seat in it belongs to this identity; use the \
                 identity that took the seat, or spectate",
            ));
        } else if matches!(self.facts.state, State::Loading | State::Recovering) {
            return Err(Reply::busy(
                "the match is loading or changing hosts; try again in a moment",
            ));
        }
        let occupant = |seat| self.clients.in_seat(seat).map(|it| it.remote.identity());
        let seats = self.roster.seats().filter(|(seat, status)| {
            status.is_claimable()
                && self.roster.end.is_none()
                && request.seat.is_none_or(|wanted| wanted == *seat)
                && occupant(*seat).is_none_or(|it| it == identity)
        });
        let own_first =
            seats.min_by_key(|(seat, it)| occupant(*seat).or(it.claimant()) != Some(identity));
        own_first.map(|(seat, _)| seat).ok_or_else(|| match request.seat {
            Some(seat) => Reply::refused(format!("seat {seat} is not open")),
            None => Reply::refused("the match has started, and has no bot's seat left to take"),
        })
    }
}

/// The claim of a client in a bot's seat, unless the roster has it already.
pub(super) fn claim_of(client: &ClientConn, roster: &Roster) -> Option<Entry> {
    let (seat, identity) = (client.seat?, client.remote.identity());
    let status = &roster.statuses[seat.index()];
    (status.is_claimable() && status.claimant() != Some(identity)).then(|| Entry::Claim {
        seat,
        key: identity.0,
        name: client.name.clone().unwrap_or_else(|| format!("Player {seat}")),
    })
}
