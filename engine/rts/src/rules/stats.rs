//! A unit's numbers, with all their changes applied.

use tercio_core::Fx;
use tercio_nav::Body;

use super::changes::{Changes, STAT_COUNT, Stat};
use super::limits::{MAX_AMOUNT, MAX_RANGE, MAX_SIGHT};
use super::units::{Layer, UnitRules};
use crate::time::{TICK_RATE, ticks};

/// The [target rank](Stats::target_rank) of a building that does not fight.
pub(crate) const BUILDING_RANK: u8 = 2;

/// The sum of all changes to a unit, in 1/65,536. Percentages add up, and apply last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bonus {
    add: [i64; STAT_COUNT],
    percent: [i64; STAT_COUNT],
}

impl Bonus {
    pub fn add(&mut self, add: &Changes, times: u16) {
        for (&stat, amount) in add {
            self.add[stat as usize] += i64::from(amount.to_bits()) * i64::from(times);
        }
    }

    pub fn include(&mut self, add: &Changes, percent: &Changes) {
        self.add(add, 1);
        for (&stat, amount) in percent {
            self.percent[stat as usize] += i64::from(amount.to_bits());
        }
    }

    fn bits(&self, stat: Stat, base: i64) -> i128 {
        const WHOLE: i128 = 100 << 16;
        i128::from(base + self.add[stat as usize])
            * (WHOLE + i128::from(self.percent[stat as usize])).max(0)
            / WHOLE
    }

    fn decimal(&self, stat: Stat, base: Fx, least: Fx, most: Fx) -> Fx {
        let bits = self.bits(stat, base.to_bits().into());
        Fx::from_bits(bits.clamp(least.to_bits().into(), most.to_bits().into()) as i32)
    }

    fn whole(&self, stat: Stat, base: i32, least: i32) -> i32 {
        ((self.bits(stat, i64::from(base) << 16) + (1 << 15)) >> 16)
            .clamp(least.into(), MAX_AMOUNT.into()) as i32
    }
}

/// A unit's numbers as they are now, with every change applied. Unlike in the rules, `pace` and
/// `cooldown` count ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Health when unhurt.
    pub health: i32,
    /// Health regained in a second.
    pub regeneration: Fx,
    /// Mana when full.
    pub mana: i32,
    /// Mana regained in a second.
    pub mana_regeneration: Fx,
    /// Armour.
    pub armour: Fx,
    /// The chance that an attack on it misses.
    pub evasion: Fx,
    /// Cells a tick.
    pub pace: Fx,
    /// Whole cells of sight.
    pub sight: u8,
    /// The least and the most damage of a hit.
    pub damage: [i32; 2],
    /// Ticks between blows.
    pub cooldown: u32,
    /// Cells of range.
    pub range: Fx,
    /// The chance of a critical hit.
    pub crit_chance: Fx,
    /// The radius of its body, or half the side of its footprint.
    pub radius: Fx,
    pub(crate) wind_up: u32,
    pub(crate) acquire: Fx,
    /// The side of the square of free cells that it needs.
    pub(crate) size: u8,
    pub(crate) flies: bool,
    /// The bits of the layers that it can hit.
    pub(crate) target_layers: u8,
    /// The bit of its own layer, or 0 if it is invulnerable.
    pub(crate) layer: u8,
    pub(crate) automatic: bool,
    pub(crate) melee: bool,
    /// Automatic targeting prefers a lower rank: 0 for whatever fights, 1 for other units and 2 for
    /// other buildings.
    pub(crate) target_rank: u8,
}

impl Stats {
    pub(crate) fn of(unit: &UnitRules, bonus: &Bonus) -> Self {
        let layer = if unit.flies { Layer::Air } else { Layer::Ground };
        let top_speed =
            if unit.speed > Fx::ZERO { Body::MAX_PACE * TICK_RATE as i32 } else { Fx::ZERO };
        let mut stats = Self {
            health: bonus.whole(Stat::Health, unit.health, 1),
            regeneration: bonus.decimal(Stat::Regeneration, unit.regeneration, Fx::ZERO, Fx::MAX),
            mana: bonus.whole(Stat::Mana, unit.mana, 0),
            mana_regeneration: bonus.decimal(
                Stat::ManaRegeneration,
                unit.mana_regeneration,
                Fx::ZERO,
                Fx::MAX,
            ),
            armour: bonus.decimal(Stat::Armour, unit.armour, Fx::MIN, Fx::MAX),
            evasion: bonus.decimal(Stat::Evasion, unit.evasion, Fx::ZERO, Fx::ONE),
            pace: bonus.decimal(Stat::Speed, unit.speed, Fx::ZERO, top_speed) / TICK_RATE as i32,
            sight: bonus.decimal(Stat::Sight, unit.sight, Fx::ZERO, MAX_SIGHT).round() as u8,
            radius: if unit.is_building() {
                Fx::ratio(unit.footprint.into(), 2)
            } else {
                unit.radius
            },
            size: Body::size_for(unit.radius),
            flies: unit.flies,
            layer: if unit.invulnerable { 0 } else { 1 << layer as u8 },
            target_rank: if unit.is_building() { BUILDING_RANK } else { 1 },
            ..Self::default()
        };
        if let Some(attack) = &unit.attack {
            stats.damage = [attack.damage.low, attack.damage.high]
                .map(|end| bonus.whole(Stat::Damage, end, 0));
            stats.cooldown =
                ticks(bonus.decimal(Stat::Cooldown, attack.cooldown, Fx::ZERO, Fx::MAX)).max(1);
            stats.wind_up = ticks(attack.wind_up).min(stats.cooldown - 1);
            stats.range = bonus.decimal(Stat::Range, attack.range, Fx::ratio(1, 4), MAX_RANGE);
            stats.acquire = attack.acquire.max(stats.range);
            stats.crit_chance =
                bonus.decimal(Stat::CritChance, attack.crit_chance, Fx::ZERO, Fx::ONE);
            stats.target_layers =
                attack.targets.iter().fold(0, |bits, &layer| bits | 1 << layer as u8);
            stats.automatic = attack.automatic;
            stats.melee = stats.range < Fx::from_int(2);
            if attack.automatic {
                stats.target_rank = 0;
            }
        }
        stats
    }

    /// Whether this unit's weapon can harm a unit with those stats.
    pub fn can_hit(&self, target: &Stats) -> bool {
        self.target_layers & target.layer != 0
    }
}
