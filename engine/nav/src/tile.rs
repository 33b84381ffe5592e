//! Tiles: aligned squares of 8 x 8 cells held in one word, cell (x, y) at bit `8 * y + x`.

use crate::{Cell, Rect};

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;

/// The tile that holds `cell`.
#[inline]
pub(crate) fn of(cell: Cell) -> Cell {
    Cell::new(cell.x >> 3, cell.y >> 3)
}

/// The bit of `cell` within its tile.
#[inline]
pub(crate) fn bit(cell: Cell) -> u64 {
    1 << ((cell.y & 7) * 8 + (cell.x & 7))
}

/// The tiles that a rectangle of cells touches.
#[inline]
pub(crate) fn covering(cells: Rect) -> Rect {
    let first = of(Cell::new(cells.x, cells.y));
    let last = of(Cell::new(cells.right() - 1, cells.bottom() - 1));
    Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1)
}

/// The tiles that hold the box of two cells.
#[inline]
pub(crate) fn between(a: Cell, b: Cell) -> Rect {
    let (a, b) = (of(a), of(b));
    Rect::new(a.x.min(b.x), a.y.min(b.y), (a.x - b.x).abs() + 1, (a.y - b.y).abs() + 1)
}

/// The cells that `bits` stands for in `tile`.
pub(crate) fn cells(tile: Cell, mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let at = bits.trailing_zeros() as i32;
        bits &= bits.checked_sub(1)?;
        Some(Cell::new(tile.x * 8 + at % 8, tile.y * 8 + at / 8))
    })
}

/// Swaps rows and columns.
pub(crate) fn transposed(mut bits: u64) -> u64 {
    for (mask, shift) in
        [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0xf0f0_f0f0, 28)]
    {
        let differing = (bits ^ bits >> shift) & mask;
        bits ^= differing ^ differing << shift;
    }
    bits
}

/// The open cells that connect, within the tile, to its first open cell.
pub(crate) fn first_piece(open: u64) -> u64 {
    let mut piece = if open == !0 { open } else { open & open.wrapping_neg() };
    loop {
        let sideways = (piece & !RIGHT) << 1 | (piece & !LEFT) >> 1;
        let grown = (piece | sideways | piece << 8 | piece >> 8) & open;
        if grown == piece {
            return piece;
        }
        piece = grown;
    }
}

/// For each neighbouring tile, its offset and those of its cells that lie beside one of `bits`.
#[inline]
pub(crate) fn contacts(bits: u64) -> [(i32, i32, u64); 4] {
    [
        (0, -1, bits << 56),
        (-1, 0, (bits & LEFT) << 7),
        (1, 0, (bits & RIGHT) >> 7),
        (0, 1, bits >> 56),
    ]
}
