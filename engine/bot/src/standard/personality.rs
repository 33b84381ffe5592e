//! What a bot's skill allows it, and the random preferences that make one game differ from another.

use tercio_core::Dice;
use tercio_rts::{Rules, UnitType};

use super::SECOND;
use crate::Skill;

#[derive(Clone)]
pub(super) struct Personality {
    pub(super) skill: Skill,
    /// The ticks between decisions about the economy. A second leaves time for the last commands
    /// to show.
    pub(super) macro_interval: u32,
    /// The share of the workers that a mine could use that it puts there, in percent.
    pub(super) staffing: usize,
    /// The most soldiers that it trains, and the most buildings of one type that train them.
    pub(super) most_soldiers: usize,
    pub(super) most_trainers: usize,
    /// The soldiers that it wants before an attack.
    pub(super) wave: usize,
    /// The ticks at which it starts to scout, to seek new kinds of soldier, to attack and to expand.
    pub(super) scout_at: u32,
    pub(super) advance_at: u32,
    pub(super) attack_at: u32,
    expand_at: u32,
    /// The ticks from one expansion to the next.
    expand_every: u32,
    pub(super) towers: usize,
    /// A weight for each type of unit.
    preferences: Vec<u64>,
}

impl Personality {
    pub(super) fn new(dice: &mut Dice, rules: &Rules, skill: Skill) -> Personality {
        let seconds = |dice: &mut Dice, low, high| dice.between(low, high) as u32 * SECOND;
        let normal = Personality {
            skill,
            macro_interval: 2 * SECOND,
            staffing: 75,
            most_soldiers: usize::MAX,
            most_trainers: 4,
            wave: dice.between(12, 24) as usize,
            scout_at: seconds(dice, 50, 80),
            advance_at: seconds(dice, 180, 360),
            attack_at: seconds(dice, 360, 420),
            expand_at: seconds(dice, 330, 540),
            expand_every: seconds(dice, 300, 900),
            towers: dice.between(0, 1) as usize,
            preferences: rules.unit_types().map(|_| dice.between(3, 6) as u64).collect(),
        };
        match skill {
            Skill::Easy => Personality {
                macro_interval: 5 * SECOND,
                staffing: 50,
                most_soldiers: 10,
                most_trainers: 1,
                wave: dice.between(4, 6) as usize,
                advance_at: 900 * SECOND,
                attack_at: seconds(dice, 600, 720),
                expand_at: u32::MAX,
                towers: 0,
                ..normal
            },
            Skill::Normal => normal,
            Skill::Hard => Personality {
                macro_interval: SECOND,
                staffing: 100,
                most_trainers: 6,
                attack_at: 0,
                wave: dice.between(22, 28) as usize,
                advance_at: seconds(dice, 480, 600),
                expand_at: seconds(dice, 100, 140),
                expand_every: seconds(dice, 240, 360),
                towers: 0,
                ..normal
            },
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
