//! Where workers go for gold and lumber, and where they bring it.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use super::Battlefield;
use crate::event::Event;
use crate::rules::Resource;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Players, SlotState, Units};

/// How far from its last tree a worker looks for the next, in cells.
const TREE_SEARCH: i32 = 14;

/// The nearest of its owner's buildings that accepts a worker's load. One that the worker can reach
/// comes before any that it cannot.
pub(super) fn nearest_drop_off(
    field: Battlefield<'_>,
    worker: usize,
    load: Resource,
) -> Option<usize> {
    let (units, here) = (field.units, field.units.positions[worker]);
    let accepts = |&building: &usize| {
        units.identity(building).owner == units.identity(worker).owner
            && units.identity(building).state == SlotState::Building
            && field.rules_of(building).accepts.contains(&load)
    };
    units.buildings().map(|(slot, _)| slot).filter(accepts).min_by_key(|&building| {
        let shape = units.shape(building);
        (!field.can_reach(worker, shape), shape.nearest(here, Fx::ZERO).distance(here))
    })
}

/// The standing tree nearest to `last` that a worker can reach. Of several that are as near, it is
/// the one nearest to the worker.
pub(super) fn next_tree(field: Battlefield<'_>, worker: usize, last: Cell) -> Option<Cell> {
    let here = Cell::of(field.units.positions[worker]);
    let is_usable = |&cell: &Cell| {
        field.terrain.lumber_at(field.setup, cell) > 0
            && field.can_reach(worker, Shape::square(cell.centre(), Fx::HALF))
    };
    let ring = |radius: i32| Rect::around(last, 1).grown(radius).border().filter(is_usable);
    (0..=TREE_SEARCH).find_map(|radius| ring(radius).min_by_key(|it| it.distance_squared(here)))
}

/// Takes up to `most` gold from a mine, which collapses if that is its last. Returns what was
/// taken.
pub(crate) fn dig(units: &mut Units, mine: usize, most: u16) -> u16 {
    let Some(building) = units.building_mut(mine).filter(|it| it.gold > 0) else { return 0 };
    let taken = building.gold.min(most.into());
    building.gold -= taken;
    if building.gold == 0 {
        units.kill(mine);
    }
    taken as u16
}

/// Hands whatever a building accepts of a worker's cargo to the worker's owner.
pub(crate) fn deliver(
    setup: &MatchSetup,
    players: &mut Players,
    units: &mut Units,
    events: &mut Vec<Event>,
    slot: usize,
    building: usize,
) {
    let (owner, worker) = (units.identity(slot).owner, units.id(slot));
    let accepts = &setup.rules.unit(units.kind(building)).accepts;
    for resource in [Resource::Gold, Resource::Lumber].into_iter().filter(|it| accepts.contains(it))
    {
        let amount = u32::from(units.cargo.edit(slot).unload(resource));
        players.edit(owner).collect(resource, amount);
        if let (Some(seat), 1..) = (setup.seat(owner), amount) {
            events.push(Event::Delivered { seat, worker, resource, amount });
        }
    }
}
