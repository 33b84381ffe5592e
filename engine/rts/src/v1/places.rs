//! Release 0.1 picks places and targets by the straight line.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Ground, Rect, Search};

use crate::map::{Map, MapObject};
use crate::mechanics::{Battlefield, gathering};
use crate::rules::{Resource, Stats};
use crate::space::Shape;

/// How far from its last tree a worker looks for the next, in cells.
const TREE_SEARCH: i32 = 14;

/// The nearest place beside a square that a unit at `from` can walk to. If there is none, or the
/// shape is not a square, it is the shape's centre.
fn approach_point(ground: &Ground, from: Pos, size: u8, shape: Shape) -> Pos {
    if !shape.is_square() {
        return shape.centre;
    }
    let standoff = Fx::HALF * i32::from(size);
    let outward = |along: Fx, centre: Fx| match along - centre {
        offset if offset > shape.half => centre + shape.half + standoff,
        offset if offset < -shape.half => centre - shape.half - standoff,
        _ => along,
    };
    let beside = shape.cells().grown(1).border().map(|cell| cell.centre());
    beside
        .map(|at| Pos::new(outward(at.x, shape.centre.x), outward(at.y, shape.centre.y)))
        .filter(|&at| ground.fits(size, at) && ground.connected(size, from, at))
        .min_by_key(|at| at.distance(from))
        .unwrap_or(shape.centre)
}

pub(crate) fn route(
    ground: &Ground,
    search: &mut Search,
    size: u8,
    from: Pos,
    to: Shape,
    points: &mut Vec<Pos>,
) -> u32 {
    ground.route(search, size, from, approach_point(ground, from, size, to), points)
}

fn can_reach(field: Battlefield<'_>, slot: usize, square: Shape) -> bool {
    let (stats, from) = (field.units.stats(slot), field.units.positions[slot]);
    stats.flies || approach_point(field.terrain.ground(), from, stats.size, square) != square.centre
}

pub(crate) fn nearest_drop_off(
    field: Battlefield<'_>,
    worker: usize,
    load: Resource,
) -> Option<usize> {
    let here = field.units.positions[worker];
    gathering::drop_offs(field, worker, load).min_by_key(|&building| {
        let shape = field.units.shape(building);
        (!can_reach(field, worker, shape), shape.nearest(here, Fx::ZERO).distance(here))
    })
}

pub(crate) fn next_tree(field: Battlefield<'_>, worker: usize, last: Cell) -> Option<Cell> {
    let here = Cell::of(field.units.positions[worker]);
    let is_usable = |&cell: &Cell| {
        field.terrain.lumber_at(field.setup, cell) > 0
            && can_reach(field, worker, Shape::square(cell.centre(), Fx::HALF))
    };
    let ring = |radius: i32| Rect::around(last, 1).grown(radius).border().filter(is_usable);
    (0..=TREE_SEARCH).find_map(|radius| ring(radius).min_by_key(|it| it.distance_squared(here)))
}

/// Where a trained unit leaves its building.
pub(crate) fn exit(building: Shape, unit: &Stats, toward: Pos) -> Pos {
    building.nearest(toward, unit.radius + Fx::ratio(1, 8))
}

/// Where a seat's first units appear.
pub(crate) fn first_units(map: &Map, start: Cell, offset: Fx) -> Pos {
    let mines = map.objects().iter().filter(|it| it.kind == MapObject::MINE).map(|it| it.at);
    let mine = mines.min_by_key(|mine| mine.distance_squared(start)).unwrap_or(start);
    start.centre().towards(mine.centre(), offset)
}

/// Where a seat's extra soldiers appear.
pub(crate) fn army(ground: &Ground, start: Pos, middle: Pos, offset: Fx) -> Pos {
    let from = ground.nearest_fit(1, start).unwrap_or(start);
    ground.nearest_reachable(1, from, start.towards(middle, offset))
}
