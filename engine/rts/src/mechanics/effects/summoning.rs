//! Calls up units. An owner's summons wait their turn while it has placed too many units.

use tercio_core::Fx;

use super::{Effects, Scope, amount};
use crate::mechanics::{OnFoot, UnitSpawner};
use crate::rules::Effect;
use crate::state::{Summons, Work};
use crate::time::ticks;
use crate::world::World;

pub(super) fn summon(effects: &mut Effects<'_>, scope: &Scope, effect: &Effect) {
    let Some(kind) = effect.unit.as_ref().map(|unit| unit.id()).or(scope.corpse) else { return };
    if !effects.is_lucky(scope.source, scope.caster, effect.chance) {
        return;
    }
    let (world, owner) = (&mut *effects.world, scope.source.owner);
    let count = amount(world, scope, effect, scope.caster, Fx::ONE) as u32;
    let World { setup, state, .. } = world;
    let lifetime = (effect.seconds > Fx::ZERO).then(|| ticks(effect.seconds));
    let (stats, (_, at)) =
        (state.units.base_stats(owner, kind), scope.centre(&state.units, effect));
    if setup.is_v1() {
        let spawner = &mut world.spawner();
        let slots = spawner.add(owner, kind, at, count);
        return limit_lives(&mut spawner.mobile(), &slots, lifetime);
    }
    // Those who are summoned into an obstacle appear on the caster's side of it.
    let on_foot = OnFoot { ground: state.terrain.grounds().of(stats.movement), size: 1 };
    let near_side = on_foot.near_side(state.units.positions[scope.caster], at);
    let at = near_side.filter(|_| !stats.flies).unwrap_or(at);
    let is_reborn = state.units.health(scope.caster) <= 0 && state.units.kind(scope.caster) == kind;
    // Only a hero who is summoned for good by another brings a fallen one back.
    let summons =
        Summons { kind, at, count, lifetime, is_revival: lifetime.is_none() && !is_reborn };
    let is_late = state.players.is_overloaded(&state.units, owner, Work::Placing)
        || !state.players[owner].workload.summons.is_empty();
    // An heir cannot wait, because the unit that it takes over from will be gone.
    let has_heir = is_reborn && lifetime.is_none();
    let now = if is_late { count.min(has_heir.into()) } else { count };
    let workload = &mut state.players.edit(owner).workload;
    if now < count && workload.has_room_for_summons() {
        workload.summons.push_back(Summons { count: count - now, ..summons });
    }
    if now > 0 {
        let slots = place(&mut world.spawner().mobile(), owner, Summons { count: now, ..summons });
        slots
            .first()
            .filter(|_| has_heir)
            .into_iter()
            .for_each(|&it| pass_on(world, scope.caster, it));
    }
}

/// Places the summons that wait, as far as their owners may.
pub(crate) fn place_waiting(spawner: &mut UnitSpawner<'_>) {
    for owner in 0..spawner.setup.owners() {
        while let Some(&summons) = spawner.players[owner].workload.summons.front()
            && !spawner.players.is_overloaded(spawner.units, owner, Work::Placing)
        {
            spawner.players.edit(owner).workload.summons.pop_front();
            place(spawner, owner, summons);
        }
    }
}

fn place(spawner: &mut UnitSpawner<'_>, owner: u8, summons: Summons) -> Vec<usize> {
    let Summons { kind, at, count, lifetime, is_revival } = summons;
    let fallen = (!is_revival).then(|| std::mem::take(&mut spawner.players.edit(owner).fallen));
    let slots = spawner.add_group(owner, kind, at, count);
    fallen.into_iter().for_each(|it| spawner.players.edit(owner).fallen = it);
    limit_lives(spawner, &slots, lifetime);
    slots
}

fn limit_lives(spawner: &mut UnitSpawner<'_>, slots: &[usize], lifetime: Option<u32>) {
    if let Some(until) = lifetime.map(|it| spawner.tick.saturating_add(it)) {
        slots.iter().for_each(|&it| spawner.units.status_mut(it).expires_at = Some(until));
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
