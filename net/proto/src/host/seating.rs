//! Which seat a player without a ticket gets in the lobby.
//!
//! In a match that goes on from a saved game, each player gets its own seat back. Anybody else is a
//! stand-in, who takes a free seat and moves to another if that one's player comes.

use std::collections::BTreeSet;

use tercio_core::SeatId;

use super::facts::Facts;
use crate::handshake::{JoinRequest, name_key};
use crate::identity::PeerId;
use crate::lobby::{Lobby, LobbySeat};

#[derive(Default)]
pub(super) struct Seating {
    stand_ins: BTreeSet<SeatId>,
}

/// A player who comes to the lobby.
#[derive(Clone, Copy)]
pub(super) struct Newcomer<'a> {
    pub identity: PeerId,
    pub request: &'a JoinRequest,
}

impl Newcomer<'_> {
    /// The seats to which it has a claim, the strongest first.
    fn claims(self, facts: &Facts, lobby: &Lobby) -> Vec<SeatId> {
        if self.request.seat.is_some() || !is_saved_game(facts, lobby) {
            return Vec::from_iter(self.request.seat);
        }
        let name = self.request.player_name.as_deref().map(name_key);
        let seats = || (0..).map(SeatId).zip(facts.config.header.start().seats());
        let by_key = seats().filter(|(id, _)| self.has_played_in(*id, facts));
        let by_name = seats().filter(|(_, seat)| Some(name_key(seat.name())) == name);
        by_key.chain(by_name).map(|(id, _)| id).collect()
    }

    fn has_played_in(self, seat: SeatId, facts: &Facts) -> bool {
        facts.config.former_players.get(seat.index()) == Some(&Some(self.identity))
    }

    /// What it calls the seat. A saved game's name stays only with the key that it belonged to, so
    /// that no result is put down to somebody who did not play.
    pub fn name_for(self, seat: SeatId, facts: &Facts, lobby: &Lobby) -> Option<String> {
        let is_anothers = is_saved_game(facts, lobby) && !self.has_played_in(seat, facts);
        self.request.player_name.clone().or(is_anothers.then(|| format!("Player {seat}")))
    }
}

fn is_saved_game(facts: &Facts, lobby: &Lobby) -> bool {
    lobby.resumed || !facts.config.former_players.is_empty()
}

impl Seating {
    /// An open seat, or one whose stand-in must make way.
    pub fn choose(
        &self,
        who: Newcomer<'_>,
        facts: &Facts,
        lobby: &Lobby,
    ) -> Result<SeatId, String> {
        let first_open = lobby.find(LobbySeat::is_open).ok_or("every seat is taken")?;
        let is_open = |seat: &SeatId| lobby.seats.get(seat.index()).is_some_and(LobbySeat::is_open);
        let mut claims = who.claims(facts, lobby).into_iter();
        match (claims.find(|it| is_open(it) || self.stand_ins.contains(it)), who.request.seat) {
            (Some(seat), _) => Ok(seat),
            (None, Some(seat)) => Err(format!("seat {seat} is not open")),
            (None, None) => {
                let former = who.request.former_seat.filter(|_| is_saved_game(facts, lobby));
                Ok(former.filter(is_open).unwrap_or(first_open))
            }
        }
    }

    /// Notes who has taken an open seat. A hosting player cannot move, and is no stand-in.
    pub fn note_taken(&mut self, seat: SeatId, who: Newcomer<'_>, facts: &Facts, lobby: &Lobby) {
        let stays = facts.own_seat() == Some(seat) || who.claims(facts, lobby).contains(&seat);
        self.stand_ins.extend((is_saved_game(facts, lobby) && !stays).then_some(seat));
    }

    pub fn has_stand_in(&self, seat: SeatId) -> bool {
        self.stand_ins.contains(&seat)
    }

    pub fn free_seat(&mut self, seat: SeatId) {
        self.stand_ins.remove(&seat);
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{facts, remote};
    use super::*;

    /// The seat and the name that a player gets in a saved game of three, whose keys were 0 to 2.
    fn seat_for(
        key: u8,
        change: impl Fn(&mut JoinRequest),
    ) -> Result<(u16, Option<String>), String> {
        let (mut facts, mut request) = (facts(3, |_| {}), JoinRequest::default());
        facts.config.former_players = (0..3).map(|key| Some(remote(key).identity())).collect();
        change(&mut request);
        let lobby = Lobby::new(facts.config.header.start().seats());
        let who = Newcomer { identity: remote(key).identity(), request: &request };
        let seat = Seating::default().choose(who, &facts, &lobby)?;
        Ok((seat.0, who.name_for(seat, &facts, &lobby)))
    }

    #[test]
    fn a_wish_comes_before_a_key_and_a_key_before_a_name() {
        let seat = |key, wish: Option<u16>| {
            let named = |it: &mut JoinRequest| {
                (it.player_name, it.seat) = (Some("PLAYER 1".into()), wish.map(SeatId));
            };
            seat_for(key, named).map(|(seat, _)| seat)
        };
        assert_eq!([seat(2, Some(0)), seat(2, None), seat(9, None)], [0, 2, 1].map(Ok));
        assert_eq!(seat(2, Some(3)).unwrap_err(), "seat 3 is not open");
    }

    #[test]
    fn only_a_seat_s_own_key_inherits_its_name() {
        assert_eq!(seat_for(2, |_| {}), Ok((2, None)));
        let guess = |it: &mut JoinRequest| it.former_seat = Some(SeatId(2));
        assert_eq!(seat_for(9, guess), Ok((2, Some("Player 2".into()))));
    }
}
