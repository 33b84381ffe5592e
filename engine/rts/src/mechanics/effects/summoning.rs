//! Calls up units.

use tercio_core::Fx;

use super::{Effects, Scope, amount};
use crate::mechanics::OnFoot;
use crate::rules::Effect;
use crate::time::ticks;
use crate::world::World;

/// The most summons in a tick. With the limit on their spread, it bounds what units cost that
/// summon more of their kind.
const MAX_SUMMONS: u32 = 1000;
/// How far from their place a few units may appear, in cells.
const LEAST_SPREAD: i32 = 12;

pub(super) fn summon(effects: &mut Effects<'_>, scope: &Scope, effect: &Effect) {
    let Some(kind) = effect.unit.as_ref().map(|unit| unit.id()).or(scope.corpse) else { return };
    if !effects.is_lucky(scope.source, scope.caster, effect.chance) {
        return;
    }
    let (world, owner) = (&mut *effects.world, scope.source.owner);
    let count = amount(world, scope, effect, scope.caster, Fx::ONE) as u32;
    let World { setup, state, scratch, .. } = world;
    let until = (effect.seconds > Fx::ZERO).then(|| state.tick + ticks(effect.seconds));
    let (stats, (_, at)) =
        (state.units.base_stats(owner, kind), scope.centre(&state.units, effect));
    let is_reborn = state.units.health(scope.caster) <= 0 && state.units.kind(scope.caster) == kind;
    scratch.summons += 1;
    let slots = if setup.is_v1() {
        world.spawner().add(owner, kind, at, count)
    } else if scratch.summons <= MAX_SUMMONS {
        // Those who are summoned into an obstacle appear on the caster's side of it.
        let on_foot = OnFoot { ground: state.terrain.grounds().of(stats.movement), size: 1 };
        let near_side = on_foot.near_side(state.units.positions[scope.caster], at);
        let at = near_side.filter(|_| !stats.flies).unwrap_or(at);
        let spread = Fx::from_int(LEAST_SPREAD + 2 * i32::from(stats.size) * count.isqrt() as i32);
        // Only a hero who is summoned for good by another brings a fallen one back.
        let is_revival = until.is_none() && !is_reborn;
        let fallen = (!is_revival).then(|| std::mem::take(&mut state.players.edit(owner).fallen));
        let slots = world.spawner().mobile().add_within(owner, kind, at, count, Some(spread));
        fallen.into_iter().for_each(|it| world.state.players.edit(owner).fallen = it);
        slots
    } else {
        Vec::new()
    };
    if until.is_some() {
        slots.iter().for_each(|&it| world.state.units.status_mut(it).expires_at = until);
    } else if let Some(&heir) = slots.first().filter(|_| is_reborn && !world.setup.is_v1()) {
        pass_on(world, scope.caster, heir);
    }
}

/// A dying unit that summons its own type lives on in it, with its cooldowns, levels and items.
fn pass_on(world: &mut World, dying: usize, heir: usize) {
    if let Some(&hero) = world.state.units.hero(dying) {
        world.stats().edit_hero(heir, |it| *it = hero);
    }
    let old = world.state.units.status_mut(dying);
    let expires_at = old.expires_at.replace(world.state.tick);
    let cooldowns = old.cooldowns.clone();
    let new = world.state.units.status_mut(heir);
    (new.cooldowns, new.expires_at) = (cooldowns, expires_at);
}
