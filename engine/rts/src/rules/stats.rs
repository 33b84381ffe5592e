//! A unit's numbers, with all their changes applied.

use tercio_core::Fx;
use tercio_nav::Body;

use super::changes::{Changes, Modifiers, STAT_COUNT, Stat};
use super::effects::Triggers;
use super::limits::{MAX_AMOUNT, MAX_RANGE, MAX_SIGHT};
use super::statuses::{Flag, Flags, StatusRules};
use super::units::{Movement, UnitRules};
use super::weapons::{AttackRules, Layer};
use crate::time::{TICK_RATE, ticks};

/// The [target rank](Stats::target_rank) of a building that does not fight.
pub(crate) const BUILDING_RANK: u8 = 2;

/// The sum of all changes to a unit, in 1/65,536. Percentages add up, and apply last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bonus {
    add: [i64; STAT_COUNT],
    percent: [i64; STAT_COUNT],
    pub flags: Flags,
    /// What the unit's statuses and passive abilities wait for.
    pub triggers: Triggers,
}

impl Bonus {
    /// Includes additions and percentages so many times.
    pub fn include(&mut self, add: &Changes, percent: &Changes, times: u16) {
        for (sums, changes) in [(&mut self.add, add), (&mut self.percent, percent)] {
            for (&stat, amount) in changes {
                sums[stat as usize] += i64::from(amount.to_bits()) * i64::from(times);
            }
        }
    }

    pub fn include_modifiers(&mut self, modifiers: &Modifiers, times: u16) {
        self.include(&modifiers.add, &modifiers.percent, times);
    }

    pub fn include_status(&mut self, status: &StatusRules) {
        self.include(&status.add, &status.percent, 1);
        self.flags = self.flags.and(&status.flags);
        let awaited = status.triggers.iter().map(|trigger| trigger.on);
        self.triggers = self.triggers.and(awaited.chain(status.ends_on.iter().copied()));
    }

    fn bits(&self, stat: Stat, base: i64) -> i128 {
        const WHOLE: i128 = 100 << 16;
        let sum = i128::from(base + self.add[stat as usize]);
        match self.percent[stat as usize] {
            0 => sum,
            percent => sum * (WHOLE + i128::from(percent)).max(0) / WHOLE,
        }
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
/// `cooldown` count ticks. The numbers of a weapon are those of its first.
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
    /// Whole cells within which it detects invisible units.
    pub detection: u8,
    /// Cells within which a target is too near.
    pub min_range: Fx,
    pub(crate) flags: Flags,
    pub(crate) triggers: Triggers,
    pub(crate) movement: Movement,
    /// The bits of the angle by which it turns in a tick, or 0 if it turns at once.
    pub(crate) turn: u16,
    /// The index, among those of its type, of the weapon that these numbers are for.
    pub(crate) weapon: u8,
    /// Whether its weapon depends on its target, or has a minimum range.
    pub(crate) is_particular: bool,
    /// The longest range of its weapons.
    pub(crate) longest_range: Fx,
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
    /// The stats of a unit that can use the weapons that `is_usable` accepts. `by_weapon` is given
    /// its stats with each of those, if its type has several.
    pub(crate) fn of(
        unit: &UnitRules,
        bonus: &Bonus,
        is_usable: impl Fn(&AttackRules) -> bool,
        by_weapon: &mut Vec<Stats>,
    ) -> Self {
        let unarmed = Self::unarmed(unit, bonus);
        let mut armed = (0..)
            .zip(unit.weapons())
            .filter(|(_, weapon)| is_usable(weapon) && !unarmed.has(Flag::Disarmed))
            .map(|(index, weapon)| unarmed.with_weapon(index, weapon, bonus));
        by_weapon.clear();
        if unit.attacks.is_empty() {
            return armed.next().unwrap_or(unarmed);
        }
        by_weapon.extend(armed);
        let combine = |all: Stats, next: Stats| Stats {
            target_layers: all.target_layers | next.target_layers,
            acquire: all.acquire.max(next.acquire),
            longest_range: all.longest_range.max(next.range),
            automatic: all.automatic || next.automatic,
            target_rank: all.target_rank.min(next.target_rank),
            is_particular: true,
            ..all
        };
        by_weapon.iter().copied().reduce(combine).unwrap_or(unarmed)
    }

    fn unarmed(unit: &UnitRules, bonus: &Bonus) -> Self {
        // A building stays in sight and in memory, since it blocks the ground.
        let revealed: &[Flag] = if unit.is_building() { &[Flag::Revealed] } else { &[] };
        let flags = bonus.flags.and(&unit.flags).and(revealed);
        let moves = unit.speed > Fx::ZERO && !flags.has(Flag::Rooted);
        let top_speed = if moves { Body::MAX_PACE * TICK_RATE as i32 } else { Fx::ZERO };
        let is_invulnerable = unit.invulnerable || flags.has(Flag::Invulnerable);
        let cells = |stat, base| bonus.decimal(stat, base, Fx::ZERO, MAX_SIGHT).round() as u8;
        let rate = |stat, base| bonus.decimal(stat, base, Fx::MIN, Fx::MAX);
        Self {
            health: bonus.whole(Stat::Health, unit.health, 1),
            regeneration: rate(Stat::Regeneration, unit.regeneration),
            mana: bonus.whole(Stat::Mana, unit.mana, 0),
            mana_regeneration: rate(Stat::ManaRegeneration, unit.mana_regeneration),
            armour: rate(Stat::Armour, unit.armour),
            evasion: bonus.decimal(Stat::Evasion, unit.evasion, Fx::ZERO, Fx::ONE),
            pace: bonus.decimal(Stat::Speed, unit.speed, Fx::ZERO, top_speed) / TICK_RATE as i32,
            sight: cells(Stat::Sight, unit.sight),
            detection: cells(Stat::Detection, unit.detection),
            radius: if unit.is_building() {
                Fx::ratio(unit.footprint.into(), 2)
            } else {
                unit.radius
            },
            size: Body::size_for(unit.radius),
            flies: unit.flies,
            movement: unit.movement,
            turn: (unit.turn_rate.to_bits() as u32).div_ceil(360 * u32::from(TICK_RATE)) as u16,
            flags,
            triggers: bonus.triggers,
            layer: if is_invulnerable { 0 } else { Layer::of(unit).bits() },
            target_rank: if unit.is_building() { BUILDING_RANK } else { 1 },
            ..Self::default()
        }
    }

    fn with_weapon(self, weapon: u8, attack: &AttackRules, bonus: &Bonus) -> Self {
        let cooldown =
            ticks(bonus.decimal(Stat::Cooldown, attack.cooldown, Fx::ZERO, Fx::MAX)).max(1);
        let range = bonus.decimal(Stat::Range, attack.range, Fx::ratio(1, 4), MAX_RANGE);
        let ends = [attack.damage.low, attack.damage.high];
        Self {
            weapon,
            damage: ends.map(|end| bonus.whole(Stat::Damage, end, 0)),
            cooldown,
            wind_up: ticks(attack.wind_up).min(cooldown - 1),
            range,
            longest_range: range,
            min_range: attack.min_range,
            is_particular: attack.min_range > Fx::ZERO,
            acquire: attack.acquire.max(range),
            crit_chance: bonus.decimal(Stat::CritChance, attack.crit_chance, Fx::ZERO, Fx::ONE),
            target_layers: attack.layers(),
            automatic: attack.automatic,
            melee: range < Fx::from_int(2),
            target_rank: if attack.automatic { 0 } else { self.target_rank },
            ..self
        }
    }

    /// Whether one of this unit's weapons can harm a unit with those stats.
    pub fn can_hit(&self, target: &Stats) -> bool {
        self.target_layers & target.layer != 0
    }

    /// Whether its type or one of its statuses sets a flag.
    #[inline]
    pub fn has(&self, flag: Flag) -> bool {
        self.flags.has(flag)
    }

    /// Whether enemies need detection to see it.
    #[inline]
    pub fn is_invisible(&self) -> bool {
        self.has(Flag::Invisible) && !self.has(Flag::Revealed)
    }
}
