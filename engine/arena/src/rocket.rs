//! A missile in flight.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Offset, Pos, SeatId};

use crate::fighter::Fighter;
use crate::setup::Setup;

/// Cells a tick: 15 a second.
const SPEED: Fx = Fx::ratio(1, 4);

/// A missile. It flies straight until it meets an enemy, a pillar or the wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rocket {
    /// Who launched it.
    pub owner: SeatId,
    /// The tick of its launch. With the owner, this tells it from every other rocket.
    pub launched: u64,
    /// Where it is.
    pub pos: Pos,
    /// Cells a tick.
    pub velocity: Offset,
}

impl Rocket {
    /// How far from the burst a fighter's middle is hurt, in cells.
    pub const BLAST: Fx = Fx::ratio(5, 2);

    pub(crate) fn from(fighter: &Fighter, now: u64) -> Self {
        let velocity = Offset::polar(fighter.aim, SPEED);
        Self { owner: fighter.seat, launched: now, pos: fighter.pos, velocity }
    }

    pub(crate) fn has_struck(&self, fighters: &[Fighter], setup: &Setup) -> bool {
        let owner = &fighters[self.owner.index()];
        let touches = |centre: Pos, radius: Fx| self.pos.is_within(radius, centre);
        !setup.contains(self.pos)
            || setup.pillars.iter().any(|pillar| touches(pillar.centre, pillar.radius))
            || fighters.iter().any(|it| owner.is_enemy_of(it) && touches(it.pos, Fighter::RADIUS))
    }
}
