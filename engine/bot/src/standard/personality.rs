//! The random preferences that make one bot's game differ from another's.

use tercio_core::Dice;
use tercio_rts::{Rules, UnitType};

use super::SECOND;

pub(super) struct Personality {
    /// The soldiers that it wants before its first attack.
    pub(super) first_wave: usize,
    /// The ticks at which it starts to scout, to seek new kinds of soldier, and to expand.
    pub(super) scout_at: u32,
    pub(super) advance_at: u32,
    expand_at: u32,
    /// The ticks from one expansion to the next.
    expand_every: u32,
    pub(super) towers: usize,
    /// A weight for each type of unit.
    preferences: Vec<u64>,
}

impl Personality {
    pub(super) fn new(dice: &mut Dice, rules: &Rules) -> Personality {
        let mut seconds = |low, high| dice.between(low, high) as u32 * SECOND;
        Personality {
            scout_at: seconds(50, 80),
            advance_at: seconds(180, 360),
            expand_at: seconds(180, 540),
            expand_every: seconds(180, 900),
            first_wave: dice.between(12, 24) as usize,
            towers: dice.between(0, 1) as usize,
            preferences: rules.unit_types().map(|_| dice.between(2, 6) as u64).collect(),
        }
    }

    /// How many mines it wants to be working.
    pub(super) fn mines_at(&self, now: u32) -> usize {
        now.checked_sub(self.expand_at)
            .map_or(1, |since| 2 + (since / self.expand_every).min(2) as usize)
    }

    pub(super) fn preference(&self, kind: UnitType) -> u64 {
        self.preferences[usize::from(kind.0)]
    }
}
