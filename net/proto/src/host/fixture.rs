//! Small matches for the tests of a host's parts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::{Game, Header, SeatId, SetupError, Simulation, Start, Tick, Turn};

use super::clients::{ClientConn, Clients, Membership};
use super::facts::{Facts, State};
use super::{Host, HostOptions};
use crate::channel::Link;
use crate::config::{Charter, MatchConfig, Settings};
use crate::driver::{ConnId, Remote};
use crate::identity::PeerId;
use crate::referee::{Referee, Simulator};
use crate::time::Time;
use crate::wire::LogStatus;

/// A dedicated host's running match, before its first turn. A tick takes 50 ms.
pub fn facts(players: u16, change: impl Fn(&mut Settings)) -> Facts {
    let mut settings = Settings::default();
    change(&mut settings);
    let header = Header::of::<Fuse<0>>(&(), Start::new(7, 20).with_players(players));
    let header = header.with_ticks_per_turn(1);
    let config = MatchConfig::new(header, settings);
    let Host { facts, mut room, .. } =
        Host::new(Time::default(), config, HostOptions::new([1; 16])).unwrap();
    for (number, seat) in (0..).zip(&mut room.lobby.seats) {
        seat.identity = Some(remote(number).identity());
    }
    let charter = Some(Arc::new(Charter::new(facts.id, facts.config.clone(), &room.lobby)));
    Facts { state: State::Running, charter, ..facts }
}

/// Adds empty turns to the log.
pub fn seal(facts: &mut Facts, turns: u64) {
    for _ in 0..turns {
        facts.log.push(&Turn::new(facts.log.turns(), Vec::new()));
    }
}

/// A game that counts its ticks, and panics in tick `N`.
#[derive(Clone, Serialize, Deserialize)]
struct Fuse<const N: u64>(u64);

impl<const N: u64> Simulation for Fuse<N> {
    const GAME: Game = Game::new("any", 1);
    type Setup = ();
    type Command = ();
    type Input = ();
    type Event = ();

    fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, _: &mut Tick<'_, Self>) {
        self.0 += 1;
        assert!(self.0 < N);
    }
}

/// A referee whose game panics in tick `N`.
pub fn referee<const N: u64>() -> Box<dyn Referee> {
    Box::new(Simulator::<Fuse<N>>(None))
}

pub fn remote(number: u8) -> Remote {
    Remote::new(PeerId([number; 32]), "there")
}

/// A client that is in the epoch. Its connection, identity and session all have this number.
pub fn client(number: u8, seat: Option<u16>) -> ClientConn {
    let link = Link::new(Time::default(), ConnId(number.into()), false);
    let mut client = ClientConn::new(link, remote(number), number.into(), seat.map(SeatId));
    client.membership = Membership::Admitted(LogStatus { votes: true, ..LogStatus::default() });
    client
}

/// The players in the first seats, each on the connection with its seat's number.
pub fn clients(players: u8) -> Clients {
    let mut clients = Clients::default();
    (0..players).for_each(|number| drop(clients.insert(client(number, Some(number.into())))));
    clients
}
