//! Whom an effect acts on: one unit, all within a radius, the nearest few, or a chain.

use tercio_core::{Fx, Pos};

use super::Scope;
use crate::derived::Nearby;
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::Battlefield;
use crate::rules::{Effect, EffectKind, Filter, Flag};
use crate::state::{SlotState, State};
use crate::world::World;

/// Whether a unit passes a filter, and can feel what `team` does to it. Only enemies can do
/// anything to an unfinished building.
pub(crate) fn can_affect(field: Battlefield<'_>, team: u8, slot: usize, filter: Filter) -> bool {
    let identity = field.units.identity(slot);
    filter.admits(field.units.tags(&field.setup.rules, slot))
        && !field.rules_of(slot).invulnerable
        && (identity.is_active()
            || identity.state == SlotState::Unfinished && identity.team != team)
        && !is_immune(field, team, slot)
}

/// Whether a flag keeps the effects of `team` off a unit.
fn is_immune(field: Battlefield<'_>, team: u8, slot: usize) -> bool {
    let stats = field.units.stats(slot);
    field.units.identity(slot).team != team
        && (stats.has(Flag::SpellImmune) || stats.has(Flag::Invulnerable))
}

/// Whether an effect of `team`'s acts on a unit that is within its radius or its next jump.
pub(crate) fn is_in_audience(
    field: Battlefield<'_>,
    team: u8,
    effect: &Effect,
    slot: usize,
) -> bool {
    let other = field.units.identity(slot).team;
    effect.audience().admits(other == team)
        && other != PASSIVE_TEAM
        && can_affect(field, team, slot, effect.resolved.filter)
}

/// Whether an effect's own keys admit the one unit that an ability or a trigger has chosen for it.
pub(crate) fn suits_directly(
    field: Battlefield<'_>,
    team: u8,
    effect: &Effect,
    slot: usize,
) -> bool {
    let is_ally = field.units.identity(slot).team == team;
    effect.direct_filter().admits(field.units.tags(&field.setup.rules, slot))
        && (effect.affects.is_none_or(|it| it.admits(is_ally)) || field.setup.is_v1())
}

/// The slots of an effect's subjects, in the order in which it reaches them.
pub(crate) fn of(world: &mut World, scope: &Scope, effect: &Effect) -> Vec<usize> {
    let World {
        setup, state: State { tick, players, units, terrain, vision, .. }, derived, ..
    } = world;
    let field = Battlefield { setup, tick: *tick, units, terrain, vision };
    let (team, (unit, centre)) = (players[scope.source.owner].team, scope.centre(units, effect));
    if effect.radius > Fx::ZERO {
        let mut all =
            within_radius(field, derived.index.of(&setup.map, units), team, effect, centre);
        // What harms all around a unit spares that unit.
        if effect.is_harmful() && unit == Some(scope.caster) && !setup.is_v1() {
            all.retain(|&it| it != scope.caster);
        }
        return all;
    }
    let is_reached = |&slot: &usize| {
        suits_directly(field, team, effect, slot)
            && !is_immune(field, team, slot)
            && (slot == scope.caster || units.identity(slot).is_present())
    };
    let mut chain: Vec<usize> = unit.filter(is_reached).into_iter().collect();
    while let Some(&last) = chain.last().filter(|_| chain.len() <= usize::from(effect.jumps)) {
        let (nearby, from) = (derived.index.of(&setup.map, units), units.positions[last]);
        let open = nearby.within(from, effect.jump_range).filter(|it| !chain.contains(it));
        let open = open
            .filter(|&it| is_in_audience(field, team, effect, it) && is_choice(field, team, it));
        let Some(next) = open.min_by_key(|&it| preference(field, effect, from, it)) else { break };
        chain.push(next);
    }
    chain
}

/// The subjects of an effect with a radius around `centre`.
pub(crate) fn within_radius(
    field: Battlefield<'_>,
    nearby: Nearby<'_>,
    team: u8,
    effect: &Effect,
    centre: Pos,
) -> Vec<usize> {
    let near = nearby.within(centre, effect.radius);
    let mut subjects: Vec<usize> =
        near.filter(|&it| is_in_audience(field, team, effect, it)).collect();
    subjects.sort_unstable();
    if effect.count > 0 {
        subjects.retain(|&it| is_choice(field, team, it));
        subjects.sort_by_key(|&it| preference(field, effect, centre, it));
        subjects.truncate(effect.count.into());
    }
    subjects
}

/// An effect that picks among units picks none that is hidden or dead.
fn is_choice(field: Battlefield<'_>, team: u8, slot: usize) -> bool {
    field.team_knows(team, slot) && field.units.health(slot) > 0
}

/// The lowest is picked first. That is the nearest, but healing goes to the hurt before the rest.
fn preference(
    field: Battlefield<'_>,
    effect: &Effect,
    from: Pos,
    slot: usize,
) -> (bool, Fx, usize) {
    let units = field.units;
    let is_wasted =
        effect.kind == EffectKind::Heal && units.health(slot) >= units.stats(slot).health;
    (is_wasted, units.positions[slot].distance(from), slot)
}
