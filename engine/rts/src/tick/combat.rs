//! Attacks are rolled when they are made, and do their damage when they land.
//!
//! Nobody is removed until every shot of the tick has landed, so two units can kill each other.

use tercio_core::{Dice, Fx};

use crate::event::Event;
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::{Damage, Hit};
use crate::rules::{Rules, UnitType};
use crate::state::{Attacker, Control, HitRoll, Players, Shot, Shots, Units};
use crate::time::TICK_RATE;

/// A projectile that does not follow its target still hits it within this of where it falls.
const NEAR_MISS: Fx = Fx::HALF;

/// Rolls a unit's attack on another, if it has a weapon.
pub(super) fn roll_attack(
    rules: &Rules,
    tick: u32,
    units: &Units,
    dice: &mut Dice,
    slot: usize,
    victim: usize,
) -> Option<Shot> {
    let (identity, target) = (units.identity(slot), units.id(victim));
    let (attack, stats) = (rules.unit(identity.kind()).attack.as_ref()?, units.stats(slot));
    let (from, to) = (units.positions[slot], units.positions[victim]);
    let flight = match attack.projectile_speed.to_bits() as u64 {
        0 => 0,
        speed => (from.distance(to).to_bits() as u64 * u64::from(TICK_RATE) / speed).max(1) as u32,
    };
    let miss_chance =
        Fx::ONE - (Fx::ONE - attack.miss_chance) * (Fx::ONE - units.stats(victim).evasion);
    let damage = dice.between(stats.damage[0], stats.damage[1]);
    let (roll, damage) = if miss_chance > Fx::ZERO && dice.chance(miss_chance) {
        (HitRoll::Miss, 0)
    } else if stats.crit_chance > Fx::ZERO && dice.chance(stats.crit_chance) {
        (HitRoll::Critical, scale(damage, attack.crit_multiplier))
    } else {
        (HitRoll::Plain, damage)
    };
    let (attacker, kind, owner) = (units.id(slot), identity.kind, identity.owner);
    let (fired_at, lands_at) = (tick, tick + flight);
    Some(Shot { from, to, attacker, target, fired_at, lands_at, damage, kind, owner, roll })
}

/// Whether a shooter should hold its fire, because its team's shots will kill its target anyway.
#[inline]
pub(super) fn is_overkill(units: &Units, tick: u32, slot: usize, target: usize) -> bool {
    units.forecasts[target].is_fatal(units.identity(slot).team, tick) && !units.stats(slot).melee
}

/// Counts a shot in its target's forecast, if it is a ranged one that follows its target or is
/// aimed at one that stands.
pub(super) fn forecast(
    rules: &Rules,
    units: &mut Units,
    control: &Control,
    slot: usize,
    target: usize,
    shot: &Shot,
) {
    let (kind, team) = (UnitType(shot.kind), units.identity(slot).team);
    let is_homing = rules.unit(kind).attack.as_ref().is_some_and(|attack| attack.homing);
    if !units.stats(slot).melee && (is_homing || !control.bodies[target].stance().is_moving()) {
        let multiplier = rules.damage_multiplier(kind, units.kind(target));
        let damage = after_armour(shot.damage, multiplier, units.stats(target).armour);
        let health = units.health(target);
        units.forecasts.edit(target).add(team, shot, health, damage);
    }
}

/// Lands the shots that are due, in the order in which they were fired.
pub(super) fn land_shots(
    rules: &Rules,
    players: &Players,
    shots: &mut Shots,
    damage: &mut Damage<'_>,
    list: &mut Vec<usize>,
) {
    shots.retain(|shot| {
        let is_due = shot.lands_at <= damage.tick;
        if is_due {
            land(rules, players, damage, shot, list);
        }
        !is_due
    });
}

fn land(
    rules: &Rules,
    players: &Players,
    damage: &mut Damage<'_>,
    shot: &Shot,
    splashed: &mut Vec<usize>,
) {
    let (units, kind) = (&*damage.units, UnitType(shot.kind));
    let Some(attack) = &rules.unit(kind).attack else { return };
    let is_struck =
        |&victim: &usize| attack.homing || units.shape(victim).is_within(NEAR_MISS, shot.to);
    let victim = units.find(shot.target).filter(is_struck);
    let at = victim.filter(|_| attack.homing).map_or(shot.to, |victim| units.positions[victim]);
    if shot.roll == HitRoll::Miss {
        return damage.events.push(Event::Missed {
            attacker: shot.attacker,
            target: shot.target,
            at,
        });
    }
    if let Some(victim) = victim {
        hit(rules, damage, shot, victim, shot.damage);
    }
    if attack.splash > Fx::ZERO {
        let units = &*damage.units;
        let is_splashed = |&other: &usize| {
            let team = units.identity(other).team;
            Some(other) != victim
                && units.id(other) != shot.attacker
                && team != PASSIVE_TEAM
                && (attack.friendly_fire || team != players[shot.owner].team)
                && units.base_stats(shot.owner, kind).can_hit(units.stats(other))
        };
        splashed.clear();
        splashed.extend(
            damage.index.of(&damage.setup.map, units).within(at, attack.splash).filter(is_splashed),
        );
        splashed.sort_unstable();
        for &other in splashed.iter() {
            hit(rules, damage, shot, other, scale(shot.damage, attack.splash_share));
        }
    }
}

fn hit(rules: &Rules, damage: &mut Damage<'_>, shot: &Shot, victim: usize, amount: i32) {
    let multiplier = rules.damage_multiplier(UnitType(shot.kind), damage.units.kind(victim));
    let Shot { attacker: id, owner, kind, from, .. } = *shot;
    let hit = Hit {
        attacker: Some(Attacker { id, owner, kind: UnitType(kind), from }),
        credit: Some(shot.owner),
        damage: after_armour(amount, multiplier, damage.units.stats(victim).armour),
        critical: shot.roll == HitRoll::Critical,
    };
    damage.apply(victim, hit);
}

/// Applies the multiplier of the attack and armour types, and then armour. Each point of armour
/// gives 6% more effective health. Each point below zero adds 6% to the damage, up to double. A hit
/// that can harm at all takes at least 1.
fn after_armour(damage: i32, multiplier: Fx, armour: Fx) -> i32 {
    const WHOLE: i128 = 100 << 16;
    let typed = i64::from(damage) * i64::from(multiplier.to_bits());
    let armoured = match 6 * i128::from(armour.to_bits()) {
        0 => typed,
        percent @ 1.. => (i128::from(typed) * WHOLE / (WHOLE + percent)) as i64,
        percent => (i128::from(typed) * (WHOLE - percent).min(2 * WHOLE) / WHOLE) as i64,
    };
    ((armoured + (1 << 15)) >> 16).clamp(typed.min(1), i32::MAX.into()) as i32
}

fn scale(damage: i32, factor: Fx) -> i32 {
    ((i64::from(damage) * i64::from(factor.to_bits()) + (1 << 15)) >> 16).min(i32::MAX.into())
        as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn armour_divides_damage_and_negative_armour_at_most_doubles_it() {
        let taken =
            [0, 10, 30_000, -5, -100].map(|it| after_armour(160, Fx::ONE, Fx::from_int(it)));
        assert_eq!(taken, [160, 100, 1, 208, 320]);
        assert_eq!(after_armour(160, Fx::ZERO, Fx::ZERO), 0);
    }
}
