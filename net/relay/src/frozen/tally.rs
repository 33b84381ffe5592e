//! The game of the frozen data folder. Its journals hold its hashes, so it never changes.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio_core::{
    EndReason, Game, Outcome, SeatOutcome, SeatResult, SetupError, Simulation, Start, Tick,
};
use tercio_proto::{Client, Peer, PeerOptions};
use tercio_quic::door::Knock;
use tercio_quic::{Clock, Destination, Identity, Role, Session, random_bytes};

use crate::Relay;

/// The command with which a player stops.
pub const STOP: u8 = 0;

/// Each of two players adds up numbers. Once both have stopped, the larger sum wins.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub sums: [u64; 2],
    stopped: [bool; 2],
}

impl Simulation for Tally {
    const GAME: Game = Game::new("tally", 1);
    type Setup = ();
    type Command = u8;
    type Input = ();
    type Event = ();

    fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for issued in tick.commands() {
            self.sums[issued.seat().index()] += u64::from(*issued.command());
            self.stopped[issued.seat().index()] |= *issued.command() == STOP;
        }
    }

    fn outcome(&self) -> Outcome {
        if self.stopped != [true; 2] {
            return Outcome::default();
        }
        let result = |won| if won { SeatResult::Won } else { SeatResult::Lost };
        let first_wins = self.sums[0] >= self.sums[1];
        let seats =
            [SeatOutcome::new(0, result(first_wins)), SeatOutcome::new(1, result(!first_wins))];
        Outcome::new(seats).ended(EndReason::Victory)
    }
}

/// A player, or without an identity a spectator.
pub struct Visitor {
    pub session: Session,
    pub client: Client<Tally>,
}

impl Visitor {
    pub fn join(relay: &Relay, knock: Knock, identity: Option<Identity>) -> Self {
        let (is_spectator, identity) =
            (identity.is_none(), identity.unwrap_or_else(Identity::generate));
        let session = u64::from_le_bytes(random_bytes());
        let options = PeerOptions::new(Tally::GAME, identity.fingerprint().into(), session);
        let clock = Clock::default();
        let peer = Peer::join(clock.now(), options.with_spectating(is_spectator));
        let role = Role::Guest(Destination::at(relay.address(), relay.fingerprint().into()), None);
        let session =
            Session::start((peer, clock), role, identity, knock, Default::default()).unwrap();
        Self { session, client: Client::new() }
    }

    pub fn send(&mut self, command: u8) -> bool {
        self.client.send(&mut self.session, &command).is_ok()
    }

    pub fn has_ended(&mut self) -> bool {
        self.session.read(|peer| peer.ending().is_some())
    }
}

/// Runs frames until `is_done` has held once for each visitor.
pub fn play_until(visitors: &mut [Visitor], mut is_done: impl FnMut(&mut Visitor) -> bool) {
    let (began, mut done) = (Instant::now(), vec![false; visitors.len()]);
    while done.contains(&false) {
        assert!(began.elapsed() < Duration::from_secs(60), "the match does not get on");
        for (visitor, done) in visitors.iter_mut().zip(&mut done) {
            visitor.session.wait(Duration::from_millis(10));
            visitor.client.update(&mut visitor.session);
            *done = *done || is_done(visitor);
        }
    }
}
