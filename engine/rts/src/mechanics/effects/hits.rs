//! Lands one hit: a custom game may change it, it takes health, and it sets triggers off.

use tercio_core::Fx;

use super::{Effects, triggers};
use crate::hit::Hit;
use crate::mechanics::Blow;
use crate::rules::Trigger;
use crate::script;

/// What deals a hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A weapon, to the unit that it was aimed at.
    Weapon,
    /// A weapon, to another unit.
    Splash,
    Cast,
    /// It sets no further trigger off, so that two units with thorns do not go on for ever.
    Trigger,
}

#[inline]
pub(crate) fn deal(effects: &mut Effects<'_>, victim: usize, mut blow: Blow, cause: Cause) {
    let units = &effects.world.state.units;
    if units.stats(victim).layer == 0 {
        return;
    }
    let is_weapon = matches!(cause, Cause::Weapon | Cause::Splash);
    blow.damage = blow.damage.max(0);
    if let Some(listener) = &mut effects.listener {
        let mut hit = Hit::new(units.id(victim), &blow, is_weapon);
        listener.on_hit(effects.world, &mut hit);
        blow.damage = hit.damage().try_into().unwrap_or(i32::MAX);
    }
    if effects.world.setup.script.is_some() {
        blow.damage = script::modify_damage(effects.world, victim, blow.attacker, blow.damage);
    }
    effects.world.damage_dealer().apply(victim, blow);

    let damage = blow.damage;
    let attacker = blow.attacker.and_then(|id| effects.world.state.units.find(id));
    if is_weapon {
        triggers::fire(effects, victim, Trigger::Struck, attacker, damage);
    }
    match cause {
        _ if damage == 0 => {}
        Cause::Trigger => triggers::end_buffs(effects, victim, Trigger::Hurt),
        _ => triggers::fire(effects, victim, Trigger::Hurt, attacker, damage),
    }
    if let Some(attacker) = attacker.filter(|_| cause == Cause::Weapon) {
        triggers::fire(effects, attacker, Trigger::Hit, Some(victim), damage);
    }
}

/// An amount times a factor, rounded to the nearest.
pub(crate) fn scale(amount: i32, factor: Fx) -> i32 {
    let scaled = (i64::from(amount) * i64::from(factor.to_bits()) + (1 << 15)) >> 16;
    scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
