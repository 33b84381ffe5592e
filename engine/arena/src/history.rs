//! Where everyone stood during the last second.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SeatId};

use crate::fighter::Fighter;

/// A ring of past positions, for judging a shot against what its shooter saw.
///
/// It is part of the hashed state, so a replay or a snapshot judges every shot the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct History {
    /// One row for each tick, with a place for each seat. It is flat so that a clone is one copy.
    places: Vec<Pos>,
}

/// The present and the ticks before it.
const ROWS: usize = History::TICKS as usize + 1;

impl History {
    /// How far back it goes.
    pub(crate) const TICKS: u8 = 60;

    pub(crate) fn new(seats: usize) -> Self {
        Self { places: vec![Pos::ZERO; seats * ROWS] }
    }

    pub(crate) fn suits(&self, seats: usize) -> bool {
        self.places.len() == seats * ROWS
    }

    /// Notes where the fighters stand after `ticks` ticks.
    pub(crate) fn record(&mut self, ticks: u64, fighters: &[Fighter]) {
        let row = self.row(ticks);
        for (place, fighter) in self.places[row..].iter_mut().zip(fighters) {
            *place = fighter.pos;
        }
    }

    /// Where a fighter stood after `ticks` ticks, which must be within the last second.
    pub(crate) fn place(&self, seat: SeatId, ticks: u64) -> Pos {
        self.places[self.row(ticks) + seat.index()]
    }

    fn row(&self, ticks: u64) -> usize {
        (ticks % ROWS as u64) as usize * (self.places.len() / ROWS)
    }
}
