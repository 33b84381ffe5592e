//! Gives a start its mine and its trees.

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::{Cell, Rect};

use super::land::Land;
use crate::map::object::{HALL_SIZE, MINE_SIZE, mine_misfit};
use crate::map::{MapObject, Tile};

/// A mine within this walk counts as a start's own.
const OWN_MINE_WALK: i32 = 14;
const TREES_WANTED: usize = 140;
/// Trees that stand within this walk of a start make up for planted ones.
const OWN_TREE_WALK: i32 = 12;

/// Puts a mine about 8 cells from the hall, on the side away from the middle of the map where it
/// can.
pub(super) fn add_mine(land: &mut Land, start: Cell) -> Option<()> {
    let walks = land.distances(start, OWN_MINE_WALK);
    if land.map.of_kind(MapObject::MINE).any(|mine| walks.to(mine.at).is_some()) {
        return Some(());
    }
    let (hall, middle) = (Rect::around(start, HALL_SIZE).centre(), land.map.bounds().centre());
    let rank = |at: &Cell| {
        let detour = !land.ground.clear_line(1, hall, at.centre());
        let is_off_level = land.level(*at) != land.level(start);
        (
            is_off_level,
            mine_misfit(start, *at) + 40 * i32::from(detour),
            -middle.distance(at.centre()),
        )
    };
    let near =
        Rect::around(start, 2 * OWN_MINE_WALK + 1).cells().filter(|&at| walks.to(at).is_some());
    let at = [2, 1].into_iter().find_map(|margin| {
        near.clone()
            .filter(|&at| land.has_room(Rect::around(at, MINE_SIZE), margin))
            .min_by_key(rank)
    })?;
    land.add(MapObject::MINE, at);
    Some(())
}

/// Plants groves beside the base. Each has a way all round it, so none cuts a route.
pub(super) fn add_trees(land: &mut Land, start: Cell) {
    let hall = Rect::around(start, HALL_SIZE).centre();
    let mines = land.map.of_kind(MapObject::MINE).map(|mine| mine.at);
    let mine = mines.min_by_key(|at| at.distance_squared(start)).map_or(hall, Cell::centre);
    let walks = land.distances(start, 40);
    let near = Rect::around(start, 81).cells().filter_map(|at| Some((at, walks.to(at)?)));
    let near: Vec<_> = near.collect();

    let is_tree = |cell: Cell| land.map.tile(cell.x, cell.y) == Tile::Tree;
    let by_a_tree = |at: Cell| Rect::around(at, 3).cells().any(is_tree);
    let forest_edge = near.iter().filter(|&&(at, walk)| walk <= OWN_TREE_WALK && by_a_tree(at));
    let mut trees = forest_edge.count() * 4;

    for (size, margin) in [(9, 2), (7, 2), (4, 2), (2, 2), (1, 2), (1, 1)] {
        let ideal = 7 + size / 2;
        let suits = |&&(at, walk): &&(Cell, i32)| {
            let grove = Rect::around(at, size);
            (ideal..=ideal + 6 + 20 / size).contains(&walk)
                && land.has_room(grove, margin)
                && is_off_lane(grove, hall, mine)
        };
        let mut places: Vec<_> = near.iter().filter(suits).collect();
        // Near the hall first, and then toward the mine, which leaves the front of the base open.
        places.sort_by_key(|(at, walk)| Fx::from_int(*walk * 3) + mine.distance(at.centre()));
        // Another level is the last resort, because workers would have to leave the base.
        places.retain(|(at, _)| size == 1 || land.level(*at) == land.level(start));
        for &(at, _) in places {
            if trees < TREES_WANTED && land.has_room(Rect::around(at, size), margin) {
                trees += plant(land, Rect::around(at, size));
            }
        }
        if trees > 0 && size == 2 {
            break;
        }
    }
}

/// Whether a grove leaves the workers' way between the hall and the mine open.
fn is_off_lane(grove: Rect, hall: Pos, mine: Pos) -> bool {
    let way: Offset = mine - hall;
    (0..=4).all(|step| !grove.grown(2).contains(Cell::of(hall + way * Fx::ratio(step, 4))))
}

fn plant(land: &mut Land, grove: Rect) -> usize {
    let radius = Fx::ratio(2 * grove.width + 1, 4);
    let round = grove.cells().filter(|cell| grove.centre().is_within(radius, cell.centre()));
    round.clone().for_each(|cell| land.map.set(cell, Tile::Tree));
    land.free.fill(grove, false);
    round.count()
}
