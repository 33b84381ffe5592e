//! The cells that are open to units of one size, in each form that a query needs.

use tercio_core::Pos;

use crate::regions::Regions;
use crate::{Cell, Grid, Rect, tile};

pub(crate) struct Layer {
    pub(crate) rows: Grid,
    /// The same cells with x and y swapped, so that a column too is read a word at a time.
    pub(crate) columns: Grid,
    /// A cell for each tile, open if the whole tile is.
    open_tiles: Grid,
    pub(crate) regions: Regions,
}

impl Layer {
    /// The top left corners of the free squares of side `size` in `free`.
    pub(crate) fn new(free: &Grid, size: i32) -> Layer {
        let tiles = tile::covering(free.bounds());
        let mut layer = Layer {
            rows: Grid::closed(free.width(), free.height()),
            columns: Grid::closed(free.height(), free.width()),
            open_tiles: Grid::closed(tiles.width, tiles.height),
            regions: Regions::new(tiles),
        };
        tiles.cells().for_each(|tile| layer.set_tile(tile, free.eroded_tile(tile, size)));
        layer.regions.renumber();
        layer
    }

    pub(crate) fn set_tile(&mut self, tile: Cell, open: u64) {
        self.rows.set_tile(tile, open);
        self.columns.set_tile(Cell::new(tile.y, tile.x), tile::transposed(open));
        self.open_tiles.set(tile.x, tile.y, open == !0);
        self.regions.set_tile(tile, open);
    }

    /// The same cells without their regions, which a search does not need.
    pub(crate) fn cells_only(&self) -> Layer {
        Layer {
            rows: self.rows.clone(),
            columns: self.columns.clone(),
            open_tiles: self.open_tiles.clone(),
            regions: Regions::default(),
        }
    }

    /// Closes one cell, and leaves the regions as they were.
    #[inline]
    pub(crate) fn close(&mut self, cell: Cell) {
        self.set_cell(cell, false, false);
    }

    /// Undoes [`close`](Self::close) in a copy of `original`. The cell's tile is right again once
    /// all of its cells are.
    #[inline]
    pub(crate) fn reopen(&mut self, cell: Cell, original: &Layer) {
        let tile = tile::of(cell);
        self.set_cell(cell, true, original.open_tiles.is_open(tile.x, tile.y));
    }

    #[inline]
    fn set_cell(&mut self, cell: Cell, open: bool, is_tile_open: bool) {
        let tile = tile::of(cell);
        self.rows.set(cell.x, cell.y, open);
        self.columns.set(cell.y, cell.x, open);
        self.open_tiles.set(tile.x, tile.y, is_tile_open);
    }

    /// Most lines are short, and their few tiles are tested without a loop.
    #[inline]
    pub(crate) fn are_open_tiles(&self, tiles: Rect) -> bool {
        if tiles.width.max(tiles.height) > 2 {
            return self.open_tiles.is_all_open(tiles);
        }
        let row = (1 << tiles.width) - 1;
        let wanted = row << 4 | row << (1 + 3 * tiles.height);
        self.open_tiles.around(tiles.x, tiles.y) & wanted == wanted
    }

    /// Whether every cell is open that lies in the box of the two end cells and touches the
    /// segment, if only at a corner.
    #[inline]
    pub(crate) fn clear_line(&self, a: Pos, b: Pos) -> bool {
        let (from, to) = (Cell::of(a), Cell::of(b));
        let (across, down) = ((from.x - to.x).abs(), (from.y - to.y).abs());
        if self.are_open_tiles(tile::between(from, to)) {
            return true;
        }
        if !(self.rows.is_open(from.x, from.y) && self.rows.is_open(to.x, to.y)) {
            return false;
        }
        let swapped = |pos: Pos| Pos::new(pos.y, pos.x);
        if across >= down {
            trace(&self.rows, a, b)
        } else {
            trace(&self.columns, swapped(a), swapped(b))
        }
    }
}

/// Tests the segment row by row. Both ends lie on the map.
fn trace(grid: &Grid, a: Pos, b: Pos) -> bool {
    let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
    let (first, last) = (Cell::of(a), Cell::of(b));
    let (mut row, mut left) = (grid.bit(0, first.y), first.x);
    if first.y != last.y {
        let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(|part| i64::from(part.to_bits()));
        let (run, rise) = (bx - ax, (by - ay).abs());
        let downward = by > ay;
        let next_row = if downward { grid.row_bits() } else { grid.row_bits().wrapping_neg() };
        let to_edge = if downward { 0x1_0000 - (ay & 0xffff) } else { ay & 0xffff };
        // The segment leaves each row at exactly `column + rest / whole`.
        let (whole, exit) = (rise << 16, ax * rise + run * to_edge);
        let (mut column, mut rest) = ((exit / whole) as i32, exit % whole);
        let (columns_a_row, rest_a_row) = (run / rise, (run % rise) << 16);
        for _ in 0..(last.y - first.y).abs() {
            if !grid.is_run_open(row + left as usize, column - left + 1) {
                return false;
            }
            left = (column - i32::from(rest == 0)).max(first.x);
            row = row.wrapping_add(next_row);
            rest += rest_a_row;
            let carry = rest >= whole;
            rest -= if carry { whole } else { 0 };
            column += columns_a_row as i32 + i32::from(carry);
        }
    }
    grid.is_run_open(row + left as usize, last.x - left + 1)
}

impl Clone for Layer {
    fn clone(&self) -> Layer {
        let mut layer = self.cells_only();
        layer.regions.copy_from(&self.regions);
        layer
    }

    fn clone_from(&mut self, source: &Layer) {
        self.rows.clone_from(&source.rows);
        self.columns.clone_from(&source.columns);
        self.open_tiles.clone_from(&source.open_tiles);
        self.regions.copy_from(&source.regions);
    }
}
