//! Units go aboard transports and into buildings, and come out again.

use tercio_core::{Fx, Pos};

use super::{OnFoot, Tasks, exits, transforming};
use crate::command::Order;
use crate::event::{Event, Refusal};
use crate::ids::UnitId;
use crate::rules::Rules;
use crate::state::{Dying, SlotState, Task, TaskKind, Units};
use crate::time::SECOND;
use crate::world::World;

/// The gap across which a unit steps aboard a transport, such as from the shore to a ship.
pub(crate) const BOARDING_RANGE: Fx = Fx::from_int(2);
/// How far beyond a carrier's edge its passengers may be set down.
const UNLOADING_RANGE: Fx = Fx::from_int(3);

pub(crate) fn passengers(units: &Units, carrier: usize) -> &[UnitId] {
    units.status(carrier).map_or(&[], |status| status.passengers())
}

/// The room that a carrier's passengers take.
pub(crate) fn room_used(rules: &Rules, units: &Units, carrier: usize) -> u32 {
    let slots = passengers(units, carrier).iter().filter_map(|&id| units.find(id));
    slots.map(|slot| u32::from(rules.unit(units.kind(slot)).bulk)).sum()
}

/// Whether a carrier takes a unit, and has room for it. No transport carries another.
pub(crate) fn check_boarding(
    rules: &Rules,
    units: &Units,
    slot: usize,
    carrier: usize,
) -> Result<(), Refusal> {
    let ([own, theirs], unit) =
        ([slot, carrier].map(|it| units.identity(it)), rules.unit(units.kind(slot)));
    let is_open = own.team == theirs.team && theirs.is_active() && units.health(carrier) > 0;
    let hold = rules.unit(theirs.kind()).transport.as_ref().filter(|_| is_open);
    let hold = hold.ok_or(Refusal::WrongTarget)?;
    let is_fit = own.state == SlotState::Unit && units.health(slot) > 0 && unit.transport.is_none();
    if !is_fit || !hold.filter.admits(units.tags(rules, slot)) {
        return Err(Refusal::Unable);
    }
    let has_room =
        room_used(rules, units, carrier) + u32::from(unit.bulk) <= u32::from(hold.capacity);
    has_room.then_some(()).ok_or(Refusal::NoRoom)
}

/// Takes a unit aboard, from wherever it stands. It forgets its orders.
pub(crate) fn load(world: &mut World, slot: usize, carrier: usize) -> Result<(), Refusal> {
    let units = &world.state.units;
    check_boarding(world.rules(), units, slot, carrier)?;
    let (at, place) = (units.positions[slot], units.positions[carrier]);
    world.scratch.events.push(Event::Loaded {
        unit: units.id(slot),
        carrier: units.id(carrier),
        at,
    });
    transforming::stop(world, slot);
    world.stats().set_carrier(slot, Some(carrier));
    *world.state.units.positions.edit(slot) = place;
    Ok(())
}

/// A unit has reached the carrier that it is to board.
pub(crate) fn finish_boarding(world: &mut World, slot: usize) {
    let carrier = world.state.units.find(world.state.control.tasks[slot].target);
    if let Err(reason) = carrier.ok_or(Refusal::WrongTarget).and_then(|it| load(world, slot, it)) {
        world.tasks().abandon(slot, reason);
    }
}

/// Lets out those who have room to stand, on the side of `toward`. Returns their slots.
pub(crate) fn unload(world: &mut World, carrier: usize, toward: Pos) -> Vec<usize> {
    let units = &world.state.units;
    let aboard = passengers(units, carrier).iter().filter_map(|&id| units.find(id));
    let mut slots: Vec<usize> = aboard.filter(|&slot| units.health(slot) > 0).collect();
    slots.retain(|&slot| {
        let Some(at) = place_to_leave(world, slot, carrier, toward) else { return false };
        world.stats().set_carrier(slot, None);
        transforming::set_down(world, slot, at);
        let (unit, carrier) = (world.state.units.id(slot), world.state.units.id(carrier));
        world.scratch.events.push(Event::Unloaded { unit, carrier, at });
        true
    });
    slots
}

fn place_to_leave(world: &mut World, slot: usize, carrier: usize, toward: Pos) -> Option<Pos> {
    let units = &world.state.units;
    let (stats, shape) = (*units.stats(slot), units.shape(carrier));
    let doors = match shape.is_square() {
        true => exits::of(world.field(), carrier, &stats, Some(toward)),
        false => vec![shape.centre.towards(toward, Fx::ratio(1, 4))],
    };
    let mut spawner = world.spawner();
    doors
        .into_iter()
        .find_map(|it| spawner.mobile().room_for(slot, &stats, it, shape.radius + UNLOADING_RANGE))
}

/// A carrier has got as near as it can to where it is to unload. Its passengers walk the rest.
pub(crate) fn finish_unloading(world: &mut World, carrier: usize) {
    let to = world.state.control.tasks[carrier].to;
    let mut walkers = unload(world, carrier, to);
    let units = &world.state.units;
    let is_blocked = !passengers(units, carrier).is_empty();
    if units.shape(carrier).is_within(UNLOADING_RANGE, to) {
        walkers.clear();
    }
    _ = world.orders().give(&walkers, Order::Move(to), false);
    match is_blocked {
        true => world.tasks().abandon(carrier, Refusal::Blocked),
        false => world.tasks().finish(carrier),
    }
}

/// A unit can get no nearer to its carrier than `nearest`. An idle carrier of the same owner comes
/// to meet it there, and one that is busy is waited for.
pub(crate) fn meet(tasks: &mut Tasks<'_>, slot: usize, nearest: Pos) {
    let (field, units) = (tasks.field, tasks.field.units);
    let Some(carrier) = units.find(tasks.control.tasks[slot].target) else {
        return tasks.finish(slot);
    };
    let (stats, from) = (units.stats(carrier), units.positions[carrier]);
    if tasks.control.tasks[carrier].kind.is_stationary() {
        let place = if stats.flies {
            nearest
        } else {
            OnFoot::of(field, carrier).nearest_reachable(from, nearest)
        };
        let is_own = units.identity(carrier).owner == units.identity(slot).owner;
        if !is_own
            || stats.pace == Fx::ZERO
            || place.distance(nearest) + Fx::HALF > from.distance(nearest)
        {
            return tasks.abandon(slot, Refusal::Unreachable);
        }
        tasks.assign(
            carrier,
            Task::at(TaskKind::Move, field.standing_place(carrier, place)),
            false,
        );
    }
    if units.positions[slot].is_within(Fx::ONE, nearest) {
        let ai = tasks.control.ai.edit(slot);
        ai.clear_path();
        tasks.control.wake(slot, field.tick + SECOND);
    }
}

/// Keeps each passenger where its carrier is.
pub(crate) fn carry(units: &mut Units, list: &mut Vec<usize>) {
    list.clear();
    list.extend(units.statuses().filter(|(_, it)| it.carrier().is_some()).map(|(slot, _)| slot));
    for &slot in list.iter() {
        let carrier = units.status(slot).and_then(|it| units.find(it.carrier()?));
        let place = units.positions[carrier.unwrap_or(slot)];
        if units.positions[slot] != place {
            *units.positions.edit(slot) = place;
        }
    }
}

/// The passengers of a dying carrier get out if they can, and otherwise die with it.
pub(crate) fn evacuate(world: &mut World, Dying { slot, position, killer, credit }: Dying) {
    if world.field().rules_of(slot).transport.as_ref().is_some_and(|hold| !hold.fatal) {
        unload(world, slot, position);
    }
    let units = &mut world.state.units;
    for id in passengers(units, slot).to_vec() {
        units.find(id).into_iter().for_each(|it| _ = units.hurt(it, i32::MAX, killer, credit));
    }
}
