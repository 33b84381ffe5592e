//! Whom an effect acts on: one unit, all within a radius, the nearest few, or a chain.

use tercio_core::{Fx, Pos};

use super::Scope;
use crate::derived::Nearby;
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::{Battlefield, Circle};
use crate::rules::{Effect, EffectKind, Filter, Flag};
use crate::state::{SlotState, State, Work};
use crate::world::World;

/// What a search and a subject count as, where a unit that is only looked at counts as 1.
const SEARCH_WORK: u32 = 16;
const SUBJECT_WORK: u32 = 2;
/// How far the search for the nearest few looks at first.
const FIRST_REACH: Fx = Fx::from_int(3);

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

/// The slots of an effect's subjects, in the order in which it reaches them. Finding them counts as
/// [work](Work::Effects) of the caster's owner.
pub(crate) fn of(world: &mut World, scope: &Scope, effect: &Effect) -> Vec<usize> {
    let World {
        setup, state: State { tick, players, units, terrain, vision, .. }, derived, ..
    } = world;
    let field = Battlefield { setup, tick: *tick, units, terrain, vision };
    let (team, (unit, centre)) = (players[scope.source.owner].team, scope.centre(units, effect));
    let mut work = 1;
    let mut subjects;
    if effect.radius > Fx::ZERO {
        let nearby = derived.index.of(&setup.map, units);
        subjects = within_radius(field, nearby, team, effect, centre, &mut work);
        // What harms all around a unit spares that unit.
        if effect.is_harmful() && unit == Some(scope.caster) && !setup.is_v1() {
            subjects.retain(|&it| it != scope.caster);
        }
    } else {
        let is_reached = |&slot: &usize| {
            suits_directly(field, team, effect, slot)
                && !is_immune(field, team, slot)
                && (slot == scope.caster || units.identity(slot).is_present())
        };
        subjects = Vec::from_iter(unit.filter(is_reached));
        while let Some(&last) =
            subjects.last().filter(|_| subjects.len() <= usize::from(effect.jumps))
        {
            let (nearby, circle) =
                (derived.index.of(&setup.map, units), (units.positions[last], effect.jump_range));
            let is_open = |it| {
                is_in_audience(field, team, effect, it)
                    && is_choice(field, team, it)
                    && !subjects.contains(&it)
            };
            let Some(next) = best(field, nearby, effect, circle, 1, is_open, &mut work).pop()
            else {
                break;
            };
            subjects.push(next);
        }
    }
    players.charge(
        setup,
        scope.source.owner,
        Work::Effects,
        work + SUBJECT_WORK * subjects.len() as u32,
    );
    subjects
}

/// The subjects of an effect with a radius around `centre`.
pub(crate) fn within_radius(
    field: Battlefield<'_>,
    nearby: Nearby<'_>,
    team: u8,
    effect: &Effect,
    centre: Pos,
    work: &mut u32,
) -> Vec<usize> {
    let (circle, admits) = ((centre, effect.radius), |it| is_in_audience(field, team, effect, it));
    if effect.count > 0 {
        let is_open = |it| admits(it) && is_choice(field, team, it);
        return best(field, nearby, effect, circle, effect.count.into(), is_open, work);
    }
    let mut subjects: Vec<usize> = look(nearby, circle, work).filter(|&it| admits(it)).collect();
    subjects.sort_unstable();
    subjects
}

/// The `count` units in a circle that an effect prefers. It looks only as far as it must.
fn best(
    field: Battlefield<'_>,
    nearby: Nearby<'_>,
    effect: &Effect,
    (centre, radius): Circle,
    count: usize,
    is_open: impl Fn(usize) -> bool,
    work: &mut u32,
) -> Vec<usize> {
    let mut reach = FIRST_REACH.min(radius);
    loop {
        let open = look(nearby, (centre, reach), work).filter(|&it| is_open(it));
        let mut found: Vec<_> = open.map(|it| preference(field, effect, centre, it)).collect();
        let unbeatable =
            found.iter().filter(|&&(is_wasted, distance, _)| !is_wasted && distance < reach);
        if reach == radius || unbeatable.count() >= count {
            found.sort_unstable();
            return found.into_iter().take(count).map(|(.., slot)| slot).collect();
        }
        reach = (reach * 2).min(radius);
    }
}

/// The units in a circle. Each of them adds 1 to `work`, and so do the search and the area.
pub(crate) fn look(
    nearby: Nearby<'_>,
    (centre, radius): Circle,
    work: &mut u32,
) -> impl Iterator<Item = usize> {
    *work += SEARCH_WORK + radius.ceil().pow(2) as u32 / 64;
    nearby.within(centre, radius).inspect(move |_| *work += 1)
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
