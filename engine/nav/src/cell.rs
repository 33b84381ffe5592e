//! Cells and rectangles of cells.

use std::fmt;

use serde::{Deserialize, Serialize};
use tercio_core::Pos;

/// A square of the map. (0, 0) is the top left one, and covers the points from (0, 0) up to (1, 1).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Cell {
        Cell { x, y }
    }

    /// The cell that holds `pos`.
    #[inline]
    pub const fn of(pos: Pos) -> Cell {
        Cell::new(pos.x.floor(), pos.y.floor())
    }

    /// The point in the middle of the cell.
    #[inline]
    pub const fn centre(self) -> Pos {
        Rect::new(self.x, self.y, 1, 1).centre()
    }

    /// The square of the straight distance to `other`, in cells.
    #[inline]
    pub const fn distance_squared(self, other: Cell) -> u64 {
        let (dx, dy) = (self.x.abs_diff(other.x) as u64, self.y.abs_diff(other.y) as u64);
        (dx * dx).saturating_add(dy * dy)
    }
}

/// The centre of the cell.
impl From<Cell> for Pos {
    fn from(cell: Cell) -> Pos {
        cell.centre()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of cells. It is empty unless both its sides are positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`).
    #[inline]
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    /// The square footprint of side `size` at `centre`. Its top left cell is `centre - size / 2`.
    #[inline]
    pub const fn around(centre: Cell, size: i32) -> Rect {
        Rect::new(centre.x.saturating_sub(size / 2), centre.y.saturating_sub(size / 2), size, size)
    }

    /// The first column past the right edge.
    #[inline]
    pub const fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    /// The first row past the bottom edge.
    #[inline]
    pub const fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    /// Whether it holds no cell.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// Whether it holds `cell`.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        self.x <= cell.x && cell.x < self.right() && self.y <= cell.y && cell.y < self.bottom()
    }

    /// The point in the middle.
    #[inline]
    pub const fn centre(self) -> Pos {
        const fn middle(start: i32, length: i32) -> i32 {
            start.saturating_mul(2).saturating_add(length).saturating_mul(1 << 15)
        }
        Pos::from_bits(middle(self.x, self.width), middle(self.y, self.height))
    }

    /// This rectangle with `margin` more cells on every side.
    #[inline]
    pub const fn grown(self, margin: i32) -> Rect {
        let both = margin.saturating_mul(2);
        let (x, y) = (self.x.saturating_sub(margin), self.y.saturating_sub(margin));
        Rect::new(x, y, self.width.saturating_add(both), self.height.saturating_add(both))
    }

    /// The cells that both rectangles hold.
    #[inline]
    pub fn intersection(self, other: Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Rect::new(x, y, right.saturating_sub(x).max(0), bottom.saturating_sub(y).max(0))
    }

    /// Every cell, row by row from the top left.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| Cell { x, y }))
    }

    /// The cells along the inside of the edge, row by row from the top left.
    pub fn border(self) -> impl Iterator<Item = Cell> + Clone {
        (self.y..self.bottom()).flat_map(move |y| {
            let whole_row = y == self.y || y == self.bottom() - 1;
            let step = if whole_row { 1 } else { self.width.max(2) as usize - 1 };
            (self.x..self.right()).step_by(step).map(move |x| Cell { x, y })
        })
    }
}
