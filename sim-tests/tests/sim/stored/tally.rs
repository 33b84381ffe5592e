//! The game of the stored data folder. Its journals hold its hashes, so it never changes.

use serde::{Deserialize, Serialize};
use tercio::{
    EndReason, Game, Outcome, SeatOutcome, SeatResult, SetupError, Simulation, Start, Tick,
};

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
