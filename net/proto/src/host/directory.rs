//! Tells the players where the others are, and who watches.

use tercio_core::SeatId;

use super::clients::{ClientConn, Clients};
use super::decision::Decision;
use super::facts::Facts;
use crate::driver::Remote;
use crate::lobby::Spectator;
use crate::wire::Message;

const MAX_ADDRESS_BYTES: usize = 256;

pub(super) struct Directory {
    /// By seat, where each player last called from.
    pub players: Vec<Option<Remote>>,
    has_new_spectators: bool,
}

impl Directory {
    pub fn new(seats: usize) -> Self {
        Self { players: vec![None; seats], has_new_spectators: false }
    }

    /// Notes where a client is. Returns whether that is a new address of a player.
    pub fn locate(&mut self, client: &ClientConn) -> bool {
        self.has_new_spectators |= client.seat.is_none();
        let Some((seat, address)) = client.seat.zip(address_of(client)) else { return false };
        self.players[seat.index()].replace(address.clone()) != Some(address)
    }

    pub fn note_spectator_gone(&mut self) {
        self.has_new_spectators = true;
    }

    pub fn free_seat(&mut self, seat: SeatId) {
        self.players[seat.index()] = None;
    }

    /// Tells players where the others are, if they may have to dial them.
    pub fn announce_players(
        &self,
        facts: &Facts,
        clients: &Clients,
        to: impl Fn(&ClientConn) -> bool,
    ) -> Option<Decision> {
        let is_needed =
            facts.charter.is_some() && (facts.may_migrate() || facts.settings().is_mesh());
        let message = is_needed.then(|| Message::Directory(self.players.clone()))?;
        Some(clients.broadcast(message, |client| client.seat.is_some() && to(client)))
    }

    /// Tells the players who watches, if that has changed.
    pub fn announce_spectators(&mut self, facts: &Facts, clients: &Clients) -> Option<Decision> {
        std::mem::take(&mut self.has_new_spectators)
            .then(|| clients.broadcast(spectators(facts, clients), |it| it.seat.is_some()))
    }
}

pub(super) fn spectators(facts: &Facts, clients: &Clients) -> Message {
    let listed = |it: &ClientConn| Spectator { name: it.name.clone(), delay_ms: it.delay_ms };
    // Spectators are not told where the players are, so a new host must call them.
    let addresses = clients.spectators().filter(|_| facts.may_migrate()).filter_map(address_of);
    Message::Spectators(clients.spectators().map(listed).collect(), addresses.collect())
}

fn address_of(ClientConn { remote, .. }: &ClientConn) -> Option<Remote> {
    let is_usable = (1..=MAX_ADDRESS_BYTES).contains(&remote.address().len());
    is_usable.then(|| Remote::new(remote.identity(), remote.address()))
}

#[cfg(test)]
mod tests {
    use super::super::facts::Role;
    use super::super::fixture::{client, clients, facts};
    use super::*;

    #[test]
    fn addresses_go_only_to_players_who_may_have_to_dial() {
        let (mut facts, mut clients) = (facts(2, |_| {}), clients(2));
        clients.insert(client(9, None));
        let directory = Directory::new(2);
        assert!(directory.announce_players(&facts, &clients, |_| true).is_none());
        facts.role = Role::Player(SeatId(0));
        let Some(Decision::Send(to, _)) = directory.announce_players(&facts, &clients, |_| true)
        else {
            panic!("a hosted match has a directory")
        };
        assert_eq!(to, clients.conns(|client| client.seat.is_some()));
    }
}
