//! Where workers go for their loads, and where they bring it.

use tercio_core::{Fx, Pos};
use tercio_nav::{Body, Cell, Rect};

use super::effects::hits::scale;
use super::on_foot::{MAX_MEASURED, nearest_by_walk};
use super::{Battlefield, OnFoot, precedence};
use crate::event::Event;
use crate::rules::{Goods, Resource};
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Players, SlotState, Units};
use crate::v1;

/// How far from its last tree a worker walks to find the next, in cells.
const TREE_SEARCH: i32 = 20;
/// The gaps that part the rings in which drop-offs are looked for. They take in the largest map.
const RINGS: [i32; 6] = [-4, 32, 128, 512, 2048, 8192];

/// The buildings of a worker's owner that accept its load.
pub(crate) fn drop_offs(
    field: Battlefield<'_>,
    worker: usize,
    load: Resource,
) -> impl Iterator<Item = usize> {
    let units = field.units;
    units.buildings().map(|(slot, _)| slot).filter(move |&building| {
        units.identity(building).owner == units.identity(worker).owner
            && units.identity(building).state == SlotState::Building
            && field.rules_of(building).takes_deliveries_of(load)
    })
}

/// The drop-off with the shortest walk.
pub(super) fn nearest_drop_off(
    field: Battlefield<'_>,
    worker: usize,
    load: Resource,
) -> Option<usize> {
    if field.setup.is_v1() {
        return v1::places::nearest_drop_off(field, worker, load);
    }
    let (units, here) = (field.units, field.units.positions[worker]);
    let gap = |building| units.shape(building).gap(here, units.stats(worker));
    let is_reachable = |&it: &usize| {
        units.stats(worker).flies || OnFoot::of(field, worker).can_reach(here, units.shape(it))
    };
    let tree = units.drop_offs(&field.setup.rules, units.identity(worker).owner);
    // Ever wider rings give them in the order of their gaps, and the far ones are seldom needed.
    let nearest = RINGS.windows(2).flat_map(|ring| {
        let [inner, outer] = [ring[0], ring[1]].map(Fx::from_int);
        let near = tree.within((here, outer + Body::MAX_RADIUS * 2)).into_iter();
        let near = near.filter(|&it| field.rules_of(it).takes_deliveries_of(load));
        let mut ring: Vec<_> =
            near.map(|it| (gap(it), it)).filter(|it| (inner..outer).contains(&it.0)).collect();
        ring.sort_unstable();
        ring
    });
    let options = nearest.filter(|(_, it)| is_reachable(it)).take(MAX_MEASURED);
    nearest_by_walk(options, |building| field.walk_to(worker, units.shape(building)))
        .or_else(|| drop_offs(field, worker, load).next())
}

/// The tree `last` if it stands and a worker can get to it, or else the tree with the shortest walk
/// from there. Of several that are as near, it is the one nearest to the worker.
pub(super) fn next_tree(field: Battlefield<'_>, worker: usize, last: Cell) -> Option<Cell> {
    if field.setup.is_v1() {
        return v1::places::next_tree(field, worker, last);
    }
    let (units, on_foot) = (field.units, OnFoot::of(field, worker));
    let (here, team) = (units.positions[worker], units.identity(worker).team);
    let is_tree = |&cell: &Cell| field.terrain.is_tree_to(field.setup, team, cell);
    let rank = |walk: i32, tree: Cell| (walk, precedence(&field.setup.map, here, tree.centre()));
    if units.stats(worker).flies {
        let ring = |radius| Rect::around(last, 1).grown(radius).border().filter(is_tree);
        return (0..=TREE_SEARCH).find_map(|radius| ring(radius).min_by_key(|&it| rank(0, it)));
    }
    let shape = Shape::square(last.centre(), Fx::HALF);
    if is_tree(&last) && on_foot.can_reach(here, shape) {
        return Some(last);
    }
    let trees_beside = |(place, walk): (Pos, i32)| {
        let body = Shape::square(place, Fx::HALF * i32::from(on_foot.size));
        body.cells().grown(1).border().filter(is_tree).map(move |tree| (walk, tree))
    };
    let start = on_foot.nearest_reachable(here, shape.centre);
    let within = |limit| on_foot.flood(start, limit).flat_map(trees_beside);
    let nearest = |limit| within(limit).min_by_key(|&(walk, tree)| rank(walk, tree));
    nearest(1).or_else(|| nearest(TREE_SEARCH)).map(|(_, tree)| tree)
}

/// Takes up to `most` from a mine, which collapses if that is its last. Returns what was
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

/// Hands whatever a building accepts of a worker's cargo to the worker's owner, less the upkeep.
pub(crate) fn deliver(
    setup: &MatchSetup,
    players: &mut Players,
    units: &mut Units,
    events: &mut Vec<Event>,
    slot: usize,
    building: usize,
) {
    let (owner, worker) = (units.identity(slot).owner, units.id(slot));
    let (ore, _) = units.ore(slot);
    let (drop_off, (supply, _)) =
        (setup.rules.unit(units.kind(building)), units.counts().supply(&setup.rules, owner));
    for resource in
        [ore, Resource::Lumber].into_iter().filter(|&it| drop_off.takes_deliveries_of(it))
    {
        let cargo = units.cargo.edit(slot);
        let load = u32::from(std::mem::take(if resource == ore {
            &mut cargo.gold
        } else {
            &mut cargo.lumber
        }));
        let upkeep = scale(load as i32, setup.rules.game().tax(supply, resource)) as u32;
        let player = players.edit(owner);
        player.collect(resource, load);
        _ = player.pay(Goods::default().with(resource, upkeep));
        if let (Some(seat), 1..) = (setup.seat(owner), load) {
            events.push(Event::Delivered { seat, worker, resource, amount: load - upkeep, upkeep });
        }
    }
}
