//! Changes what a unit is, whose it is or where it stands, while it keeps its id.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::transport;
use crate::event::Event;
use crate::ids::UnitId;
use crate::rules::UnitType;
use crate::state::{GhostBuilding, Identity, Job, Reversion, SlotState, State, Task, TaskKind};
use crate::time::SECOND;
use crate::world::World;

/// How far from the wanted place a unit may be put, which is enough to clear the largest building.
const TELEPORT_SLACK: Fx = Fx::from_int(12);
/// How far a unit may be moved to fit into its new form.
const MORPH_SLACK: Fx = Fx::from_int(3);
/// How many units in a tick lose their attackers as soon as they change.
const RELEASED_AT_ONCE: usize = 8;

/// Moves units to the nearest free places to `to`. Returns the slots of those that found one.
pub(crate) fn teleport(world: &mut World, mut slots: Vec<usize>, to: Pos) -> Vec<usize> {
    let units = &world.state.units;
    slots.retain(|&it| units.identity(it).state == SlotState::Unit && units.health(it) > 0);
    // Those with like bodies share a search, and the largest go first.
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for slot in slots {
        let stats = units.stats(slot);
        alike
            .entry((Reverse(stats.radius), stats.flies, stats.movement as u8))
            .or_default()
            .push(slot);
    }
    let mut moved = Vec::new();
    for mut slots in alike.into_values() {
        slots.sort_unstable();
        let stats = *world.state.units.stats(slots[0]);
        let places = world.spawner().mobile().room_for_all(&slots, &stats, to, TELEPORT_SLACK);
        for (slot, at) in slots.into_iter().zip(places) {
            let (unit, from) = (world.state.units.id(slot), world.state.units.positions[slot]);
            set_down(world, slot, at);
            let ends = [(from, false), (at, true)];
            world.scratch.events.extend(ends.map(|(at, arrives)| Event::Teleported {
                unit,
                at,
                arrives,
            }));
            moved.push(slot);
        }
    }
    moved
}

/// Puts a unit at a place where it fits, from which it must find its way afresh.
pub(super) fn set_down(world: &mut World, slot: usize, at: Pos) {
    let State { tick, units, control, .. } = &mut world.state;
    *units.positions.edit(slot) = at;
    if control.tasks[slot].kind.is_stationary() {
        control.tasks.edit(slot).move_goal(at);
    }
    let ai = control.ai.edit(slot);
    ai.clear_path();
    ai.left_post = false;
    control.bodies.edit(slot).stand(false);
    match control.tasks[slot].kind.is_cast() {
        true => control.wake(slot, *tick),
        false => control.interrupt(slot, *tick),
    }
}

/// Turns a unit into another type, for good or until a tick. Returns whether it now is one.
pub(crate) fn morph(world: &mut World, slot: usize, kind: UnitType, until: Option<u32>) -> bool {
    let (rules, units) = (world.rules().clone(), &world.state.units);
    let (identity, status) = (units.identity(slot), units.status(slot));
    let (old, new) = (rules.unit(identity.kind()), rules.unit(kind));
    let lasting_form = status.and_then(|it| it.reversion).map_or(identity.kind(), |it| it.kind);
    let first_form = units.counts_as(slot).unwrap_or(identity.kind());
    let mana = status.map_or(0, |status| status.mana);
    let is_able = identity.is_active() && units.health(slot) > 0 && old.can_become(new);
    if !is_able || kind != identity.kind() && !make_room(world, slot, kind) {
        return false;
    }
    let reversion =
        until.filter(|_| kind != lasting_form).map(|at| Reversion { kind: lasting_form, at });
    let keeps_type = kind != first_form && (reversion.is_some() || old.hero.is_some());
    world.state.units.set_counts_as(&rules, slot, keeps_type.then_some(first_form));
    let status = world.state.units.status_mut(slot);
    (status.reversion, status.since) = (reversion, world.state.tick);
    if old.mana > 0 && new.mana == 0 {
        status.kept_mana = Some(mana);
    }
    hide_change(world, slot, identity.team);
    world.stats().recast(slot, Identity { kind: kind.0, ..identity });
    let State { tick, units, control, .. } = &mut world.state;
    if old.mana == 0 && new.mana > 0 {
        let (full, status) = (units.stats(slot).mana, units.status_mut(slot));
        status.mana = status.kept_mana.take().map_or(full, |kept| kept.min(full));
    }
    if let Some((building, mine)) = units.building_mut(slot).zip(new.mine.as_ref()) {
        building.gold = if old.mine.is_some() { building.gold } else { mine.stock() };
    }
    let mut tasks = std::iter::once(&control.tasks[slot]).chain(control.queue(slot));
    let is_work = |it: &Task| it.kind.is_gathering() || it.kind == TaskKind::Build;
    let (unit, at) = (units.id(slot), units.positions[slot]);
    if tasks.any(is_work) && (&old.gather, &old.builds) != (&new.gather, &new.builds) {
        stop(world, slot);
    } else if !control.tasks[slot].kind.is_gathering() {
        control.restart(slot, *tick);
    }
    release_attackers(world, slot);
    let job = world.state.units.building(slot).and_then(|it| it.queue().first());
    let event = Event::Morphed { unit, kind, at, is_upgrade: job == Some(&Job::Upgrade(kind)) };
    world.scratch.events.extend((kind != identity.kind()).then_some(event));
    true
}

/// Clears what a unit's new form needs: its place, its cells, and its hold if that shrinks.
fn make_room(world: &mut World, slot: usize, kind: UnitType) -> bool {
    let (rules, units) = (world.rules().clone(), &world.state.units);
    let (old, new, here) = (rules.unit(units.kind(slot)), rules.unit(kind), units.positions[slot]);
    let (owner, footprint) = (units.identity(slot).owner, units.footprint(&rules, slot));
    let stats = *units.base_stats(owner, kind);
    let capacity = new.transport.as_ref().map_or(0, |it| it.capacity.into());
    if transport::room_used(&rules, units, slot) > capacity {
        transport::unload(world, slot, here);
        if transport::room_used(&rules, &world.state.units, slot) > capacity {
            return false;
        }
    }
    let State { terrain, routes, .. } = &mut world.state;
    if !new.is_building() {
        let fits = stats.flies || terrain.grounds().of(stats.movement).fits(stats.size, here);
        let room = if fits {
            Some(here)
        } else {
            world.spawner().mobile().room_for(slot, &stats, here, MORPH_SLACK)
        };
        return room.inspect(|&at| *world.state.units.positions.edit(slot) = at).is_some();
    }
    match (old.passable, new.passable) {
        (false, true) => terrain.unblock(routes, footprint),
        (true, false) if !world.spawner().block(owner, footprint) => return false,
        _ => {}
    }
    world.state.terrain.set_passable(footprint, new.passable);
    true
}

/// Hands a unit to another owner, for good or until a tick. Within a team it goes on with what it
/// is doing.
pub(crate) fn convert(world: &mut World, slot: usize, owner: u8, until: Option<u32>) {
    let (units, team) = (&world.state.units, world.state.players[owner].team);
    let (identity, unit, at) = (units.identity(slot), units.id(slot), units.positions[slot]);
    let first_owner =
        units.status(slot).and_then(|it| it.returns).map_or(identity.owner, |it| it.0);
    let changes_sides = team != identity.team;
    if identity.owner == owner || units.health(slot) <= 0 || changes_sides && !identity.is_present()
    {
        return;
    }
    if changes_sides {
        transport::unload(world, slot, at);
        if !transport::passengers(&world.state.units, slot).is_empty() {
            return;
        }
        let State { tick, players, units, .. } = &mut world.state;
        while super::jobs::cancel(&world.setup.rules, *tick, players, units, slot, 0).is_ok() {}
        units.building_mut(slot).into_iter().for_each(|it| it.rally = Default::default());
        stop(world, slot);
    }
    let returns = until.filter(|_| owner != first_owner).map(|at| (first_owner, at));
    world.state.units.status_mut(slot).returns = returns;
    hide_change(world, slot, team);
    world.stats().recast(slot, Identity { owner, team, ..identity });
    world.state.control.wake(slot, world.state.tick);
    if changes_sides {
        release_attackers(world, slot);
    }
    let (former, owner) = (world.setup.owner(identity.owner), world.setup.owner(owner));
    world.scratch.events.push(Event::ChangedOwner { unit, former, owner, at });
}

/// Turns a unit back, or hands it back, if its time is up. If it cannot yet, it tries again later.
pub(crate) fn undo_when_due(world: &mut World, slot: usize) {
    let (tick, status) = (world.state.tick, world.state.units.status(slot));
    let (reversion, returns) = status.map_or((None, None), |it| (it.reversion, it.returns));
    if let Some(reversion) = reversion.filter(|it| it.at <= tick) {
        world.state.units.status_mut(slot).reversion =
            Some(Reversion { at: tick + SECOND, ..reversion });
        morph(world, slot, reversion.kind, None);
    }
    if let Some((owner, _)) = returns.filter(|&(_, at)| at <= tick) {
        world.state.units.status_mut(slot).returns = Some((owner, tick + SECOND));
        convert(world, slot, owner, None);
    }
}

/// Leaves a unit with no orders.
pub(super) fn stop(world: &mut World, slot: usize) {
    let idle = Task::at(TaskKind::Idle, world.state.units.positions[slot]);
    world.tasks().assign(slot, idle, false);
}

/// Makes those who fight a unit let it go, if it is now their friend or out of their weapons' reach.
/// That reads every unit, so after the first few it is left to [`release_all_attackers`].
fn release_attackers(world: &mut World, slot: usize) {
    let id = world.state.units.id(slot);
    world.scratch.transformed.push(id);
    if world.scratch.transformed.len() <= RELEASED_AT_ONCE {
        release(&mut world.state, |foe| foe == id);
    }
}

pub(crate) fn release_all_attackers(world: &mut World) {
    let transformed = &mut world.scratch.transformed;
    if transformed.len() > RELEASED_AT_ONCE {
        transformed.sort_unstable();
        release(&mut world.state, |foe| transformed.binary_search(&foe).is_ok());
    }
    transformed.clear();
}

fn release(state: &mut State, has_changed: impl Fn(UnitId) -> bool) {
    let State { tick, units, control, .. } = state;
    for slot in 0..units.len() {
        if has_changed(control.ai[slot].foe)
            && let Some(foe) = units.find(control.ai[slot].foe)
            && (units.identity(slot).team == units.identity(foe).team
                || !units.stats(slot).can_hit(units.stats(foe)))
        {
            control.ai.edit(slot).disengage();
            control.wake(slot, *tick);
        }
    }
}

/// Before a building changes and is of `team`, leaves it as it was in the memory of the teams that
/// do not see it.
fn hide_change(world: &mut World, slot: usize, team: u8) {
    let World { setup, state: State { units, vision, terrain, .. }, .. } = world;
    let (identity, id, position) = (units.identity(slot), units.id(slot), units.positions[slot]);
    let footprint = units.footprint(&setup.rules, slot);
    let Some(building) = units.building_mut(slot) else { return };
    let witnesses = vision.teams_seeing(&setup.map, footprint) | 1 << identity.team | 1 << team;
    let known_by = building.known_by & vision.all_teams() & !witnesses;
    building.known_by = witnesses;
    vision.add_ghost(
        setup,
        GhostBuilding { id, kind: identity.kind(), owner: identity.owner, position, known_by },
    );
    vision.forget_ghost(id, witnesses);
    terrain.known.touch(footprint);
}
