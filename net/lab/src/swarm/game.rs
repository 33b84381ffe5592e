//! A game that is as light as can be, and whose state depends on the order of all that happens.

use serde::{Deserialize, Serialize};
use tercio_core::{
    EndReason, Fx, Game, Outcome, Pos, Replicated, SeatChange, SeatId, SeatOutcome, SeatResult,
    SetupError, Shown, Sight, Simulation, Start, Tick, Viewer,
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
    ticks: u64,
    /// What a puppet holds.
    #[serde(skip)]
    pub pieces: Vec<(Piece, Pos)>,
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
        let results = vec![SeatResult::Undecided; start.seats().len()];
        Ok(Self { mix, ticks: 0, pieces: Vec::new(), results })
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.ticks += 1;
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

/// What is shown under state sync.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Piece {
    Board(u8, Vec<SeatResult>),
    /// The viewer's own.
    Pawn(SeatId),
    /// One of many that come, move, change their length and go. Only its viewer is shown it.
    Mote(u64, Option<SeatId>, Vec<u8>),
}

impl Replicated for Churn {
    type Entity = Piece;
    type Notice = u8;

    fn show(&self, rules: &Rules, viewer: Viewer, shown: &mut Vec<Shown<Piece>>) {
        let seat = if let Viewer::Seat(seat) = viewer { Some(seat) } else { None };
        let board = Piece::Board(self.mix as u8, self.results.clone());
        shown.push(Shown::new(0, board).with_importance(16));
        shown.extend(seat.map(|seat| Shown::new(1, Piece::Pawn(seat)).steered(true)));
        let (oldest, count) = (self.ticks / 5, 3 + rules.ballast.len() as u64 / 100);
        shown.extend((oldest..oldest + count).map(|number| {
            let age = self.ticks + 5 * count - 5 * number;
            let mote =
                Piece::Mote(number, seat, vec![number as u8; (age / 16 * number % 90) as usize]);
            let place = Pos::new(Fx::ratio(age as i32, 8), Fx::ratio((age * age % 64) as i32, 64));
            Shown::new(2 + number, mote).at(place)
        }));
    }

    fn notice(&self, _: &Rules, _: Viewer, event: &u8) -> Option<u8> {
        Some(*event)
    }

    fn puppet(rules: &Rules, start: &Start) -> Result<Self, SetupError> {
        Self::new(rules, start)
    }

    fn mirror(&mut self, _: &Rules, sight: &Sight<'_, Piece>) {
        self.pieces = sight.entities.iter().map(|it| (it.entity.clone(), it.position)).collect();
        for (piece, _) in &self.pieces {
            if let Piece::Board(mix, results) = piece {
                (self.mix, self.results) = ((*mix).into(), results.clone());
            }
        }
    }
}
