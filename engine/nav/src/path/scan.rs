//! Scans a row for the next wall or jump point, a word at a time.

use crate::Grid;

/// Where a scan stopped.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// Cells from the start.
    pub(super) steps: i32,
    /// True at an open cell just past the end of a wall on either side; false in a wall.
    pub(super) is_jump_point: bool,
}

/// Scans from the open cell at `bit`, rightward if `sign` is positive and otherwise leftward.
#[inline(always)]
pub(super) fn scan(grid: &Grid, bit: usize, sign: i32) -> Stop {
    if sign > 0 { rightward(grid, bit) } else { leftward(grid, bit) }
}

#[inline(always)]
fn rightward(grid: &Grid, bit: usize) -> Stop {
    let (mut at, mut ahead) = (bit / 8, !1u64 << (bit % 8));
    loop {
        let [above, row, below] = grid.three_words(at);
        let stops = (above & !(above << 1) | below & !(below << 1) | !row) & ahead;
        if stops != 0 {
            let found = stops.trailing_zeros() as usize;
            return Stop {
                steps: (at * 8 + found - bit) as i32,
                is_jump_point: row >> found & 1 != 0,
            };
        }
        (at, ahead) = (at + 7, !0 << 8);
    }
}

#[inline(always)]
fn leftward(grid: &Grid, bit: usize) -> Stop {
    let (mut at, mut ahead) = (bit / 8 - 7, !0u64 >> (8 - bit % 8));
    loop {
        let [above, row, below] = grid.three_words(at);
        let stops = (above & !(above >> 1) | below & !(below >> 1) | !row) & ahead;
        if stops != 0 {
            let found = stops.ilog2() as usize;
            return Stop {
                steps: (bit - at * 8 - found) as i32,
                is_jump_point: row >> found & 1 != 0,
            };
        }
        (at, ahead) = (at - 7, !0 >> 8);
    }
}
