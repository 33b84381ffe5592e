//! Keeps a group's route clear of corners and narrow gaps, where it would have to go in single
//! file.

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::{Ground, Search};

use super::REQUEST_WORK;
use crate::state::{GROUP_WIDTH, ROUTE_LEAD, Task, length_of};

/// Swaps the route of a unit with this task and size for one that is wide enough for its group, if
/// that is hardly longer. Returns the search work done.
pub(super) fn widen(
    ground: &Ground,
    search: &mut Search,
    task: &Task,
    size: u8,
    from: Pos,
    points: &mut Vec<Pos>,
) -> u32 {
    let wide = task.spread.floor().clamp(0, GROUP_WIDTH.into()) as u8;
    let &[_, .., end] = &points[..] else { return 0 };
    if wide <= size || task.has_arrival_slot() {
        return 0;
    }
    if is_wide_enough(ground, wide, from, points) {
        round_corners(ground, size, wide, from, points);
        return points.len() as u32 * REQUEST_WORK;
    }
    let (Some(entry), Some(exit)) = (ground.nearest_fit(wide, from), ground.nearest_fit(wide, end))
    else {
        return 0;
    };
    if !(ground.connected(wide, entry, exit) && ground.connected(size, from, entry)) {
        return 0;
    }
    let (mut wider, mut part, mut work) = (Vec::new(), Vec::new(), 0);
    for (size, start, goal) in [(size, from, entry), (wide, entry, exit), (size, exit, end)] {
        work += ground.route(search, size, start, goal, &mut part);
        wider.append(&mut part);
    }
    let length = |points: &[Pos]| length_of(points) + from.distance(points[0]);
    if length(&wider) <= length(points) * Fx::ratio(27, 25) + Fx::from_int(2) {
        *points = wider;
    }
    work
}

/// Whether something `wide` fits beside every part of a route. Its two ends do not count, because
/// no other route would avoid them.
fn is_wide_enough(ground: &Ground, wide: u8, from: Pos, points: &[Pos]) -> bool {
    let fits_beside = |at: Pos| {
        let mut shifts =
            [0, -1, 1].into_iter().flat_map(|x| [0, -1, 1].map(|y| Offset::from_ints(x, y)));
        shifts.any(|shift| ground.fits(wide, at + shift))
    };
    let ends = [from, points[points.len() - 1]];
    let is_at_an_end = |at: Pos| ends.iter().any(|&end| at.is_within(ROUTE_LEAD / 2, end));
    std::iter::once(&from).chain(points).zip(points).all(|(&start, &end)| {
        let steps = start.distance(end).ceil().max(1);
        let step = (end - start) / steps;
        (0..steps).map(|index| start + step * index).all(|at| fits_beside(at) || is_at_an_end(at))
    })
}

/// Moves each turn of a route out from its corner, where the lines to it stay clear.
fn round_corners(ground: &Ground, size: u8, wide: u8, from: Pos, points: &mut [Pos]) {
    let mut before = from;
    for index in 0..points.len() - 1 {
        let (turn, after) = (points[index], points[index + 1]);
        let is_usable = |&out: &Pos| {
            out.is_within(ROUTE_LEAD / 2, turn)
                && ground.clear_line(size, before, out)
                && ground.clear_line(size, out, after)
        };
        points[index] = ground.nearest_fit(wide, turn).filter(is_usable).unwrap_or(turn);
        before = points[index];
    }
}
