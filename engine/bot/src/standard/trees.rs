//! Finds the tree to cut.

use tercio_core::Pos;
use tercio_nav::{Cell, Distances, Grid, Rect};
use tercio_rts::{Resource, Tile};

use super::observation::Observation;

/// The walks from a depot within which it looks, one after the other.
const REACHES: [i32; 2] = [16, 56];

/// The tree with the shortest walk from a building that takes lumber. Of two that are about as
/// good, it is the one nearer to the worker.
pub(super) fn nearest(observation: &Observation<'_>, worker: Pos) -> Option<Cell> {
    REACHES.into_iter().find_map(|reach| {
        let depots = observation.depots(Resource::Lumber).filter(|it| it.is_finished).take(8);
        let trees = depots.flat_map(|depot| within(observation, Cell::of(depot.at), reach));
        let cost = |&(walk, tree): &(i32, Cell)| walk * 8 + tree.centre().distance(worker).floor();
        trees.min_by_key(cost).map(|(_, tree)| tree)
    })
}

/// The trees that can be walked up to from a cell, each with that walk.
fn within(observation: &Observation<'_>, centre: Cell, reach: i32) -> Vec<(i32, Cell)> {
    let area = Rect::around(centre, 2 * reach + 1);
    let open = Grid::from_fn(area.width, area.height, |x, y| {
        match observation.map.tile(area.x + x, area.y + y) {
            Tile::Tree => !observation.view.is_tree(Cell::new(area.x + x, area.y + y)),
            tile => tile.is_walkable(),
        }
    });
    let walks = Distances::new(&open, &[Cell::new(reach, reach)], reach);
    let tree_at = |at: Cell| {
        let walk = Rect::around(at, 3).cells().skip(1).step_by(2).filter_map(|it| walks.to(it));
        let cell = Cell::new(area.x + at.x, area.y + at.y);
        Some((walk.min()?, cell)).filter(|_| observation.view.is_tree(cell))
    };
    open.bounds().cells().filter(|at| !open.is_open(at.x, at.y)).filter_map(tree_at).collect()
}
