//! A game that is as light as can be, and whose state depends on the order of all that happens.

use serde::{Deserialize, Serialize};
use tercio_core::{
    EndReason, Game, Outcome, SeatChange, SeatId, SeatOutcome, SeatResult, SetupError, Simulation,
    Start, Tick,
};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Rules {
    /// The tick at which seat 0 wins.
    pub victory: Option<u64>,
    /// The tick at which the last seat is out.
    pub defeat: Option<u64>,
    /// Stands in for a map and a large state.
    pub ballast: Vec<u8>,
}

/// A command that says which process gave it, and how many it gave before.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Numbered {
    pub process: u32,
    pub count: u32,
    /// Whether it wins the match for seat 0.
    pub wins: bool,
    pub padding: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Churn {
    pub mix: u64,
    results: Vec<SeatResult>,
}

impl Churn {
    fn stir(&mut self, value: u64) {
        self.mix = (self.mix ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23);
    }
}

impl Simulation for Churn {
    const GAME: Game = Game::new("churn", 1);
    type Setup = Rules;
    type Command = Numbered;
    type Input = u8;
    type Event = u8;

    fn new(rules: &Rules, start: &Start) -> Result<Self, SetupError> {
        let mix = start.seed() ^ rules.ballast.len() as u64;
        Ok(Self { mix, results: vec![SeatResult::Undecided; start.seats().len()] })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        for issued in tick.commands() {
            self.stir(u64::from(issued.seat().0) << 32 | u64::from(issued.command().count));
            self.stir(issued.seen_tick());
            tick.emit(self.mix as u8 % 4);
        }
        for change in tick.seat_changes() {
            self.stir(if let SeatChange::Left(seat) = change { seat.0.into() } else { u64::MAX });
        }
        for seat in 0..self.results.len() {
            self.stir(tick.input(SeatId(seat as u16)).into());
        }
        if tick.setup().defeat == Some(tick.number()) {
            self.results.last_mut().into_iter().for_each(|result| *result = SeatResult::Lost);
        }
        let is_won = tick.commands().iter().any(|issued| issued.command().wins);
        if is_won || tick.setup().victory == Some(tick.number()) {
            self.results.fill(SeatResult::Lost);
            self.results[0] = SeatResult::Won;
        }
    }

    /// Sometimes wrong on purpose: no guess may reach a confirmed state.
    fn guess_input(&self, _: SeatId, previous: &u8) -> u8 {
        previous.wrapping_add(self.mix.is_multiple_of(32).into())
    }

    fn outcome(&self) -> Outcome {
        let outcome = Outcome::new(
            (0..).zip(&self.results).map(|(team, result)| SeatOutcome::new(team, *result)),
        );
        if self.is_over() { outcome.ended(EndReason::Victory) } else { outcome }
    }

    fn is_over(&self) -> bool {
        self.results[0] == SeatResult::Won
    }
}
