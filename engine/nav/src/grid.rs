//! A map of open and closed cells, one bit each.

use std::fmt;

use crate::{Cell, Rect};

/// Closed rows above and below the map, so that reads around a border cell need no test.
const MARGIN_ROWS: usize = 2;
/// Closed bytes before the first row and after the last, so that a whole word can always be read.
const MARGIN_BYTES: usize = 8;

/// Which cells of a map are open. Everything outside the map is closed.
///
/// ```
/// use tercio_nav::{Grid, Rect};
///
/// let mut grid = Grid::open(64, 32);
/// grid.fill(Rect::new(10, 0, 1, 30), false);
/// assert!(grid.is_open(9, 5) && !grid.is_open(10, 5) && !grid.is_open(-1, 5));
/// ```
#[derive(PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    /// Bytes from one row to the next. Each row ends in at least one closed byte.
    stride: usize,
    /// The lowest bit of a byte is its leftmost cell.
    bytes: Vec<u8>,
}

impl Grid {
    /// The most cells along a side.
    pub const MAX_SIDE: i32 = 4096;

    /// A grid with every cell closed.
    ///
    /// # Panics
    /// If a side is not from 1 to [`Grid::MAX_SIDE`], as do the other constructors.
    pub fn closed(width: i32, height: i32) -> Grid {
        let sides = 1..=Grid::MAX_SIDE;
        assert!(
            sides.contains(&width) && sides.contains(&height),
            "a grid has 1 to 4096 cells a side, not {width} x {height}"
        );
        let stride = (width as usize).div_ceil(8) + 1;
        let rows = (height as usize).next_multiple_of(8) + 2 * MARGIN_ROWS;
        Grid { width, height, stride, bytes: vec![0; rows * stride + 2 * MARGIN_BYTES] }
    }

    /// A grid with every cell open.
    pub fn open(width: i32, height: i32) -> Grid {
        Grid::from_fn(width, height, |_, _| true)
    }

    /// A grid that is open where `is_open(x, y)` says so, asked row by row.
    pub fn from_fn(width: i32, height: i32, mut is_open: impl FnMut(i32, i32) -> bool) -> Grid {
        let mut grid = Grid::closed(width, height);
        for y in 0..height {
            for left in (0..width).step_by(8) {
                let cells = left..width.min(left + 8);
                let at = grid.bit(left, y) / 8;
                grid.bytes[at] = cells.fold(0, |byte, x| byte | u8::from(is_open(x, y)) << (x & 7));
            }
        }
        grid
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> i32 {
        self.height
    }

    /// All the cells.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Whether the cell (`x`, `y`) is open.
    #[inline]
    pub fn is_open(&self, x: i32, y: i32) -> bool {
        self.holds(x, y) && self.is_set(self.bit(x, y))
    }

    /// The open cells of the 3 x 3 block centred on (`x`, `y`), as bit `(dy + 1) * 3 + (dx + 1)`.
    #[inline]
    pub fn around(&self, x: i32, y: i32) -> u32 {
        let near = |at: i32, side: i32| (at as u32).wrapping_add(1) <= side as u32 + 1;
        if !(near(x, self.width) & near(y, self.height)) {
            return 0;
        }
        let corner = self.bit(x - 1, y - 1);
        let rows = &self.bytes[corner / 8..][..2 * self.stride + 2];
        let row =
            |at: usize| u32::from(u16::from_le_bytes([rows[at], rows[at + 1]])) >> (corner % 8);
        (row(0) & 7) | (row(self.stride) & 7) << 3 | (row(2 * self.stride) & 7) << 6
    }

    /// Whether `rect` is not empty, lies on the map and holds only open cells.
    #[inline]
    pub fn is_all_open(&self, rect: Rect) -> bool {
        !rect.is_empty()
            && self.holds(rect.x, rect.y)
            && self.holds(rect.right() - 1, rect.bottom() - 1)
            && (rect.y..rect.bottom()).all(|y| self.is_run_open(self.bit(rect.x, y), rect.width))
    }

    /// Opens or closes one cell. Outside the map it does nothing.
    #[inline]
    pub fn set(&mut self, x: i32, y: i32, open: bool) {
        if self.holds(x, y) {
            let bit = self.bit(x, y);
            let byte = &mut self.bytes[bit / 8];
            *byte = *byte & !(1 << (bit % 8)) | u8::from(open) << (bit % 8);
        }
    }

    /// Opens or closes the cells of `rect` that lie on the map.
    pub fn fill(&mut self, rect: Rect, open: bool) {
        rect.intersection(self.bounds()).cells().for_each(|Cell { x, y }| self.set(x, y, open));
    }

    #[inline]
    fn holds(&self, x: i32, y: i32) -> bool {
        ((x as u32) < self.width as u32) & ((y as u32) < self.height as u32)
    }

    /// The index of a cell's bit. The cell may lie up to two cells outside the map.
    #[inline]
    pub(crate) fn bit(&self, x: i32, y: i32) -> usize {
        let row = (y + MARGIN_ROWS as i32) as usize * self.stride + MARGIN_BYTES;
        (row * 8).wrapping_add_signed(x as isize)
    }

    /// Bits from a cell to the one below it.
    #[inline]
    pub(crate) fn row_bits(&self) -> usize {
        self.stride * 8
    }

    #[inline]
    pub(crate) fn is_set(&self, bit: usize) -> bool {
        self.bytes[bit / 8] >> (bit % 8) & 1 != 0
    }

    /// The 64 cells from byte `at` on.
    #[inline]
    pub(crate) fn word(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.bytes[at..at + 8].try_into().expect("eight bytes"))
    }

    /// The words above, at and below byte `at`.
    #[inline]
    pub(crate) fn three_words(&self, at: usize) -> [u64; 3] {
        [self.word(at - self.stride), self.word(at), self.word(at + self.stride)]
    }

    /// Whether `length` cells from `bit` rightward are all open.
    #[inline]
    pub(crate) fn is_run_open(&self, mut bit: usize, mut length: i32) -> bool {
        loop {
            let open = (self.word(bit / 8) >> (bit % 8)).trailing_ones() as i32;
            if open >= length || open < 56 {
                return open >= length;
            }
            bit += 56;
            length -= 56;
        }
    }

    /// The 8 x 8 cells of a [`tile`](crate::tile) in which a square of side `size` has its top left
    /// corner free.
    pub(crate) fn eroded_tile(&self, tile: Cell, size: i32) -> u64 {
        let row = |y: i32| match y < self.height {
            true => self.word(self.bit(tile.x * 8, y) / 8),
            false => 0,
        };
        u64::from_le_bytes(std::array::from_fn(|dy| {
            let top = tile.y * 8 + dy as i32;
            let columns = (top..top + size).fold(!0, |all, y| all & row(y));
            (0..size).fold(!0, |all, dx| all & columns >> dx) as u8
        }))
    }

    /// Replaces the 8 x 8 cells of a [`tile`](crate::tile). `cells` must be closed outside the map.
    pub(crate) fn set_tile(&mut self, tile: Cell, cells: u64) {
        let top = self.bit(tile.x * 8, tile.y * 8) / 8;
        for (dy, byte) in cells.to_le_bytes().into_iter().enumerate() {
            self.bytes[top + dy * self.stride] = byte;
        }
    }
}

impl Clone for Grid {
    fn clone(&self) -> Grid {
        Grid { bytes: self.bytes.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Grid) {
        (self.width, self.height, self.stride) = (source.width, source.height, source.stride);
        self.bytes.clone_from(&source.bytes);
    }
}

/// The alternate form, `{:#?}`, draws the cells.
impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({} x {})", self.width, self.height)?;
        for y in 0..if f.alternate() { self.height } else { 0 } {
            let row = (0..self.width).map(|x| if self.is_open(x, y) { '.' } else { '@' });
            write!(f, "\n{}", row.collect::<String>())?;
        }
        Ok(())
    }
}
