//! Shortest paths over a grid. Moves are 8-way, a diagonal costs √2, and no corner is cut.

mod corners;
mod finder;
mod frontier;
mod jump;
mod scan;
mod string_pull;
mod weighted;

pub use finder::Pathfinder;
pub use frontier::Search;
pub(crate) use string_pull::smooth_route;

use crate::Cell;

/// The costs of a move. Their ratio is within 10⁻⁷ of √2.
const STRAIGHT: u64 = 2378;
const DIAGONAL: u64 = 3363;

/// The cost of the shortest path between two cells if nothing is in the way.
#[inline]
fn octile(a: Cell, b: Cell) -> u64 {
    let (dx, dy) = (u64::from(a.x.abs_diff(b.x)), u64::from(a.y.abs_diff(b.y)));
    dx.max(dy) * STRAIGHT + dx.min(dy) * (DIAGONAL - STRAIGHT)
}

/// Where the diagonal-first path from `from` to `to` turns straight.
#[inline]
fn bend(from: Cell, to: Cell) -> Cell {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().min(dy.abs());
    Cell::new(from.x + steps * dx.signum(), from.y + steps * dy.signum())
}

/// Adds `cell` to a path of straight and diagonal runs, lengthening the last run if it leads there.
#[inline]
fn extend_run(path: &mut Vec<Cell>, cell: Cell) {
    let heading = |from: Cell, to: Cell| ((to.x - from.x).signum(), (to.y - from.y).signum());
    match path.as_mut_slice() {
        [.., last] if *last == cell => {}
        [.., before, last] if heading(*before, *last) == heading(*last, cell) => *last = cell,
        _ => path.push(cell),
    }
}
