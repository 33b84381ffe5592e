//! Where everyone stood during the last second.

use serde::{Deserialize, Serialize};
use tercio_core::{Envelope, Fx, Pos};

use crate::fighter::{Fighter, Life};
use crate::setup::MAX_REWIND_TICKS;

/// A ring of past positions, for judging a shot against what its shooter saw.
///
/// It is part of the hashed state, so a replay or a snapshot judges every shot the same way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct History {
    /// One row for each tick, with a place for each seat. It is flat so that a clone is one copy.
    places: Vec<Pos>,
}

/// The present and the ticks before it.
const ROWS: usize = MAX_REWIND_TICKS as usize + 1;

const PER_TICK: u64 = Envelope::AGE_PER_TICK as u64;

/// The moment after so many ticks, in the sixteenths in which a command says what its sender saw.
pub(crate) fn moment(ticks: u64) -> u64 {
    ticks.saturating_mul(PER_TICK)
}

impl History {
    pub(crate) fn new(seats: usize) -> Self {
        Self { places: vec![Pos::ZERO; seats * ROWS] }
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.places.clone_from(&other.places);
    }

    pub(crate) fn suits(&self, seats: usize) -> bool {
        self.places.len() == seats * ROWS
    }

    /// Every place, little-endian, for hashing. This is most of the state, and it never gains a
    /// field.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let bytes = |place: &Pos| [place.x, place.y].map(|along| along.to_bits().to_le_bytes());
        self.places.iter().map(bytes).collect::<Vec<_>>().into_flattened().into_flattened()
    }

    /// Notes where the fighters stand after `ticks` ticks.
    pub(crate) fn record(&mut self, ticks: u64, fighters: &[Fighter]) {
        let row = self.row(ticks);
        for (place, fighter) in self.places[row..].iter_mut().zip(fighters) {
            *place = fighter.pos;
        }
    }

    /// Where a fighter was drawn at a [`moment`] within the last second. Whoever has fallen and
    /// come back since then is not the body that was there.
    pub(crate) fn place(&self, fighter: &Fighter, moment: u64) -> Option<Pos> {
        let (before, after) = (moment / PER_TICK, moment.div_ceil(PER_TICK));
        let [from, to] =
            [before, after].map(|ticks| self.places[self.row(ticks) + fighter.seat.index()]);
        matches!(fighter.life, Life::Alive(since) if since <= before)
            .then(|| from + (to - from) * Fx::ratio((moment % PER_TICK) as i32, PER_TICK as i32))
    }

    fn row(&self, ticks: u64) -> usize {
        (ticks % ROWS as u64) as usize * (self.places.len() / ROWS)
    }
}
