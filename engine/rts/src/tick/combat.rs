//! Attacks are rolled when they are made, and do their damage when they land.
//!
//! Nobody is removed until every shot of the tick has landed, so two units can kill each other.

use tercio_core::{Dice, Fx};
use tercio_nav::Cell;

use super::splash::{Splash, Splashes};
use crate::event::Event;
use crate::mechanics::effects::hits::{self, Cause, scale};
use crate::mechanics::{Blow, Effects};
use crate::rules::{AttackRules, Rules, Stats};
use crate::setup::MatchSetup;
use crate::state::{Attacker, Control, HitRoll, Shot, State, Units};
use crate::store::{LEAD, prefetch};
use crate::time::TICK_RATE;
use crate::world::World;

/// A projectile that does not follow its target still hits it within this of where it falls.
const NEAR_MISS: Fx = Fx::HALF;

/// Rolls a unit's attack on another, if it has a weapon.
pub(super) fn roll_attack(
    setup: &MatchSetup,
    tick: u32,
    units: &Units,
    dice: &mut Dice,
    slot: usize,
    victim: usize,
) -> Option<Shot> {
    let (identity, target) = (units.identity(slot), units.id(victim));
    let (theirs, stats) = (units.stats(victim), units.stats_against(slot, units.stats(victim)));
    let attack = setup.rules.unit(identity.kind()).weapon(stats.weapon)?;
    let (from, to) = (units.positions[slot], units.positions[victim]);
    let flight = match attack.projectile_speed.to_bits() as u64 {
        0 => 0,
        speed => (from.distance(to).to_bits() as u64 * u64::from(TICK_RATE) / speed).max(1) as u32,
    };
    let mut hit_chance = (Fx::ONE - attack.miss_chance) * (Fx::ONE - theirs.evasion);
    if is_uphill(setup, stats, theirs, [from, to].map(Cell::of)) {
        hit_chance *= Fx::ONE - setup.rules.game().uphill_miss;
    }
    let miss_chance = Fx::ONE - hit_chance;
    let damage = dice.between(stats.damage[0], stats.damage[1]);
    let (roll, damage) = if miss_chance > Fx::ZERO && dice.chance(miss_chance) {
        (HitRoll::Miss, 0)
    } else if stats.crit_chance > Fx::ZERO && dice.chance(stats.crit_chance) {
        (HitRoll::Critical, scale(damage, attack.crit_multiplier))
    } else {
        (HitRoll::Plain, damage)
    };
    let (attacker, kind, owner) =
        (units.id(slot), Shot::kind_of(identity.kind(), stats.weapon), identity.owner);
    let (fired_at, lands_at) = (tick, tick + flight);
    Some(Shot { from, to, attacker, target, fired_at, lands_at, damage, kind, owner, roll })
}

/// Whether a shot goes from the ground to higher ground.
#[inline]
fn is_uphill(setup: &MatchSetup, own: &Stats, theirs: &Stats, [from, to]: [Cell; 2]) -> bool {
    setup.map.level(to.x, to.y) > setup.map.level(from.x, from.y)
        && !(own.melee || own.flies || theirs.flies)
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
    let (Some(weapon), team) = (shot.weapon(rules), units.identity(slot).team) else { return };
    if !units.stats(slot).melee && (weapon.homing || !control.bodies[target].stance().is_moving()) {
        let multiplier = rules.weapon_multiplier(weapon, units.kind(target));
        let damage = after_armour(shot.damage, multiplier, units.stats(target).armour);
        let health = units.health(target);
        units.forecasts.edit(target).add(team, shot, health, damage);
    }
}

/// Lands the shots that are due, in the order in which they were fired.
pub(super) fn land_shots(effects: &mut Effects<'_>) {
    let World { state, scratch, .. } = &mut *effects.world;
    let mut splashes = Splashes::default();
    scratch.landing.clear();
    state.shots.retain(|shot| {
        let is_due = shot.lands_at <= state.tick;
        if is_due {
            scratch.landing.push(*shot);
        }
        !is_due
    });
    for index in 0..scratch.landing.len() {
        if effects.world.is_cancelled() {
            return;
        }
        let World { state: State { units, control, .. }, scratch, .. } = &*effects.world;
        if let Some(Shot { attacker, target, .. }) = scratch.landing.get(index + 2 * LEAD) {
            units.prefetch_hit(attacker.slot(), target.slot());
            control.ai.get(target.slot()).into_iter().for_each(|ai| prefetch(&ai.foe));
        }
        let shot = scratch.landing[index];
        if let Some(weapon) = shot.weapon(effects.rules) {
            land(effects, &shot, weapon, &mut splashes);
        }
    }
    splashes.land_merged(effects);
}

fn land<'a>(
    effects: &mut Effects<'_>,
    shot: &Shot,
    weapon: &'a AttackRules,
    splashes: &mut Splashes<'a>,
) {
    let units = &effects.world.state.units;
    let is_struck = |&victim: &usize| {
        units.identity(victim).is_present()
            && (weapon.homing || units.shape(victim).is_within(NEAR_MISS, shot.to))
    };
    let victim = units.find(shot.target).filter(is_struck);
    let at = victim.filter(|_| weapon.homing).map_or(shot.to, |victim| units.positions[victim]);
    if shot.roll == HitRoll::Miss {
        let Shot { attacker, target, .. } = *shot;
        return effects.world.scratch.events.push(Event::Missed { attacker, target, at });
    }
    if let Some(victim) = victim {
        hit(effects, shot, weapon, victim, Cause::Weapon);
    }
    if weapon.splash > Fx::ZERO {
        splashes.land(effects, Splash { shot: *shot, weapon, at, struck: victim });
    }
}

#[inline]
pub(super) fn hit(
    effects: &mut Effects<'_>,
    shot: &Shot,
    weapon: &AttackRules,
    victim: usize,
    cause: Cause,
) {
    let (units, Shot { attacker: id, owner, from, damage, .. }) =
        (&effects.world.state.units, *shot);
    let multiplier = effects.rules.weapon_multiplier(weapon, units.kind(victim));
    let amount = if cause == Cause::Splash { scale(damage, weapon.splash_share) } else { damage };
    let blow = Blow {
        attacker: Some(id),
        alarm: Some(Attacker { id, owner, kind: shot.attacker_type(), from }),
        credit: Some(owner),
        damage: after_armour(amount, multiplier, units.stats(victim).armour),
        critical: shot.roll == HitRoll::Critical,
    };
    hits::deal(effects, victim, blow, cause);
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
