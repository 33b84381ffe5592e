//! Keeps a walking body out of blocked cells, and slides it along them.
//!
//! A body's centre stays in an open cell of its size's layer, and a margin away from the blocked
//! ones. The margin is a little less than the body needs, so that it enters a gap of its own
//! width without aiming.

use tercio_core::{Fx, Pos};

use super::body::{Body, CELL, FINE_SHIFT, size_of_fine};
use crate::{Grid, Ground};

const ALL_OPEN: u32 = 0x1ff;
const CELL_SHIFT: u32 = CELL.ilog2();

/// Where a body of this radius ends up when it tries `step` from `from`; all in the crowd's
/// measure.
#[inline]
pub(super) fn slide(ground: &Ground, radius: i32, from: [i32; 2], step: [i32; 2]) -> [i32; 2] {
    let size = size_of_fine(radius);
    let (grid, shift) = (ground.layer(size as u8), (size - 1) * CELL / 2);
    let [x, y] = from.map(|along| along - shift);
    let around = grid.around(x >> CELL_SHIFT, y >> CELL_SHIFT);
    if around == ALL_OPEN {
        return [from[0] + step[0], from[1] + step[1]];
    }
    let margin = (radius - shift) * 3 / 4;
    keep_clear(grid, stop_at_walls(around, [x, y], step), step, margin).map(|along| along + shift)
}

/// The nearest spot to `position`, in the same cell, where a body of this radius can stand still.
pub fn standing_room(ground: &Ground, radius: Fx, position: Pos) -> Pos {
    let from = [position.x, position.y].map(|along| along.to_bits() >> FINE_SHIFT);
    let [x, y] = slide(ground, Body::new(radius, 0, false).radius.into(), from, [0, 0]);
    Pos::from_bits(x << FINE_SHIFT, y << FINE_SHIFT)
}

fn is_open(around: u32, dx: i32, dy: i32) -> bool {
    around >> ((dy + 1) * 3 + dx + 1) & 1 != 0
}

/// Takes the step, but only as far as the cell's edge along an axis that leads into a wall.
fn stop_at_walls(around: u32, from: [i32; 2], step: [i32; 2]) -> [i32; 2] {
    let to = [from[0] + step[0], from[1] + step[1]];
    let [dx, dy] = [0, 1].map(|axis| (to[axis] >> CELL_SHIFT) - (from[axis] >> CELL_SHIFT));
    let (along_x, along_y) = (is_open(around, dx, 0), is_open(around, 0, dy));
    let free = if is_open(around, dx, dy) && (along_x || along_y) {
        [true, true]
    } else if dx != 0 && dy != 0 && along_x && along_y {
        [step[0].abs() >= step[1].abs(), step[0].abs() < step[1].abs()]
    } else {
        [along_x, along_y]
    };
    [0, 1].map(|axis| {
        let low = from[axis] & !(CELL - 1);
        if free[axis] { to[axis] } else { to[axis].clamp(low, low + CELL - 1) }
    })
}

/// Moves a point within its cell until it is `margin` from the walls and corners around it.
fn keep_clear(grid: &Grid, at: [i32; 2], step: [i32; 2], margin: i32) -> [i32; 2] {
    let around = grid.around(at[0] >> CELL_SHIFT, at[1] >> CELL_SHIFT);
    let within = at.map(|along| along & (CELL - 1));
    // Only the nearer side of each axis can be within the margin.
    let side = within.map(|along| if along < CELL / 2 { -1 } else { 1 });
    let mut room = within.map(|along| along.min(CELL - along));
    let walls = [!is_open(around, side[0], 0), !is_open(around, 0, side[1])];
    if walls != [false; 2] {
        room = [0, 1].map(|axis| if walls[axis] { room[axis].max(margin) } else { room[axis] });
    } else if !is_open(around, side[0], side[1]) {
        let square = |room: [i32; 2]| room[0] * room[0] + room[1] * room[1];
        if square(room) < (margin - 2) * (margin - 2) {
            // A body that heads right at the corner would be pushed straight back, and stay there.
            let across = usize::from(step[1].abs() < step[0].abs());
            if step[across] * side[across] * 8 <= step[1 - across] * side[1 - across] {
                room[across] += step[1 - across].abs() / 2;
            }
            let distance = square(room).isqrt();
            room = room.map(|along| if distance == 0 { margin } else { along * margin / distance });
        }
    }
    [0, 1].map(|axis| {
        at[axis] - within[axis] + if side[axis] < 0 { room[axis] } else { CELL - room[axis] }
    })
}
