//! Spectators: who may watch, how far behind, and telling the players about them.

use super::{Guest, Host};
use crate::admission::Ticket;
use crate::driver::{ConnId, Remote};
use crate::lobby::Spectator;
use crate::wire::{Message, Refusal};

impl Host {
    pub(super) fn admit_spectator(&self, remote: &Remote) -> Result<(), Refusal> {
        let (identity, limit) = (remote.identity(), self.options.limits.spectators as usize);
        let is_known = |guest: &Guest| guest.seat.is_none() && guest.identity == identity;
        let has_room = self.spectators() < limit
            || self.options.referee == Some(identity)
            || self.guests.values().any(is_known);
        if remote.seat().is_some() && self.options.is_fixed {
            Err(Refusal::for_good("that ticket is for a seat; a spectator needs one of its own"))
        } else if !has_room {
            Err(Refusal::for_good(format!("the match has its limit of {limit} spectators")))
        } else {
            Ok(())
        }
    }

    /// The players saw who was in the lobby, and a matchmaker vouches for its tickets. Anybody else
    /// might be a player who wants to see through the fog.
    pub(super) fn delay_for(&self, spectator: &Remote) -> u32 {
        let is_late = self.lobby.closed
            && !self.lobby.spectators.contains(&spectator.identity())
            && spectator.ticket() != Some(Ticket::Spectator);
        self.config.settings.spectator_delay_ms(is_late)
    }

    /// Tells the players who watches, if that has changed.
    pub(super) fn announce_audience(&mut self) {
        if std::mem::take(&mut self.has_new_audience) {
            self.broadcast(&self.audience(), |guest| guest.seat.is_some());
        }
    }

    pub(super) fn tell_audience(&mut self, player: ConnId) {
        self.out.send(player, &self.audience());
    }

    fn audience(&self) -> Message {
        let audience = self.guests.values().filter(|guest| guest.is_audience());
        let listed =
            |guest: &Guest| Spectator { name: guest.name.clone(), delay_ms: guest.delay_ms };
        // Spectators are not told where the players are, so a new host must call them.
        let addresses = audience.clone().filter(|_| self.may_migrate());
        let addresses = addresses.filter_map(|guest| guest.remote.clone());
        Message::Spectators(audience.map(listed).collect(), addresses.collect())
    }
}
