//! Where the other peers of a match can be dialled.

use std::collections::BTreeMap;

use tercio_core::SeatId;

use crate::driver::{DialTarget, Remote};
use crate::identity::PeerId;

/// The most spectators whose addresses a player keeps.
const MAX_SPECTATORS: usize = 512;

pub(super) struct AddressBook {
    /// The seat of the player whom the user named, if that is no dedicated relay.
    pub origin: Option<SeatId>,
    /// By seat.
    players: Vec<Option<Remote>>,
    /// Those who have watched a hosted match, for a player who comes to host it.
    spectators: BTreeMap<PeerId, Remote>,
}

impl AddressBook {
    pub fn new(players: Vec<Option<Remote>>) -> Self {
        Self { origin: None, players, spectators: BTreeMap::new() }
    }

    pub fn players(&self) -> &[Option<Remote>] {
        &self.players
    }

    pub fn player(&self, seat: SeatId) -> Option<&Remote> {
        self.players.get(seat.index())?.as_ref()
    }

    pub fn spectators(&self) -> impl ExactSizeIterator<Item = &Remote> {
        self.spectators.values()
    }

    pub fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        let mut identities = self.players.iter().map(|it| it.as_ref().map(Remote::identity));
        identities.position(|it| it == Some(identity)).map(|index| SeatId(index as u16))
    }

    /// How to reach a player.
    pub fn target(&self, seat: SeatId) -> Option<DialTarget> {
        if self.origin == Some(seat) {
            return Some(DialTarget::Origin);
        }
        self.player(seat).cloned().map(DialTarget::Peer)
    }

    /// Makes room for a match's seats. What a bookmark said is kept only if it was of that match.
    pub fn fit(&mut self, seats: usize, is_bookmarked: bool) {
        self.players.retain(|_| is_bookmarked);
        self.players.resize(seats, None);
    }

    /// Takes a host's directory. It may not know where every player is, so what it leaves out
    /// stays. Nor can it see that it has moved, so the address at which it was reached stays too.
    pub fn take_directory(&mut self, directory: Vec<Option<Remote>>, host: Option<SeatId>) {
        let reached = host.filter(|_| host != self.origin);
        for ((seat, known), told) in (0..).map(SeatId).zip(&mut self.players).zip(directory) {
            *known =
                if Some(seat) == reached { known.take().or(told) } else { told.or(known.take()) };
        }
    }

    /// A new host has yet to meet the spectators, so the addresses that it leaves out are kept.
    pub fn take_spectators(&mut self, addresses: Vec<Remote>) {
        if self.spectators.len() + addresses.len() > MAX_SPECTATORS {
            self.spectators.clear();
        }
        let addresses = addresses.into_iter().take(MAX_SPECTATORS);
        self.spectators.extend(addresses.map(|it| (it.identity(), it)));
    }

    /// A player who dials this one can be reached where it dials from.
    pub fn note_accepted(&mut self, seat: Option<SeatId>, remote: &Remote) {
        if let Some(seat) = seat.filter(|_| !remote.address().is_empty()) {
            self.players.resize(self.players.len().max(seat.index() + 1), None);
            self.players[seat.index()] = Some(Remote::new(remote.identity(), remote.address()));
            self.origin.take_if(|origin| *origin == seat);
        }
    }

    /// Takes the address at which another player is in touch with the host, unless the user named
    /// it.
    pub fn note_reported(&mut self, seat: SeatId, remote: Remote) {
        if let Some(known) =
            self.players.get_mut(seat.index()).filter(|_| self.origin != Some(seat))
        {
            *known = Some(remote);
        }
    }

    /// The same for whichever player has that identity.
    pub fn note_reported_player(&mut self, remote: Remote) {
        if let Some(seat) = self.seat_of(remote.identity()) {
            self.note_reported(seat, remote);
        }
    }

    pub fn note_moved(&mut self, seat: SeatId, address: &str) {
        if let Some(Some(known)) = self.players.get_mut(seat.index()) {
            known.move_to(address);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::follower::fixture::remote;
    use super::*;

    #[test]
    fn the_address_that_the_user_named_holds_until_that_player_dials_from_another() {
        let mut book = AddressBook::new(vec![None; 2]);
        book.origin = Some(SeatId(0));
        book.note_reported(SeatId(0), remote(0));
        assert_eq!(book.target(SeatId(0)), Some(DialTarget::Origin));
        book.note_accepted(Some(SeatId(0)), &remote(0));
        book.take_directory(vec![None, Some(remote(1))], Some(SeatId(0)));
        assert_eq!(book.target(SeatId(0)), Some(DialTarget::Peer(remote(0))));
        assert_eq!(book.seat_of(remote(1).identity()), Some(SeatId(1)));
    }
}
