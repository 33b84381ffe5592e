//! What one team sees now, and what it has ever seen.

use serde::{Deserialize, Serialize};
use tercio_nav::{Cell, Rect};

use crate::map::Map;
use crate::store::{Column, Hashed, LeafHash, PAGE, Stale, reusing_clone};

/// The word and bit of a cell on the map. Words run down a strip 64 cells wide, then down the next,
/// so that what one unit sees lies close together.
#[inline]
pub(super) fn locate(height: i32, cell: Cell) -> (usize, u32) {
    (((cell.x >> 6) * height + cell.y) as usize, cell.x as u32 & 63)
}

pub(super) fn words(map: &Map) -> usize {
    locate(map.height(), Cell::new(map.width() - 1, map.height() - 1)).0 + 1
}

reusing_clone! {
    /// One team's fog of war: for each cell, a bit for visible and a bit for explored.
    #[derive(Serialize, Deserialize)]
    pub(crate) struct Fog {
        visible: Column<u64>,
        explored: Column<u64>,
    }
}

impl Fog {
    pub fn new(map: &Map) -> Self {
        Self { visible: vec![0; words(map)].into(), explored: vec![0; words(map)].into() }
    }

    pub fn fits(&self, map: &Map) -> bool {
        self.visible.len() == words(map) && self.explored.len() == words(map)
    }

    #[inline]
    pub fn is_visible(&self, map: &Map, cell: Cell) -> bool {
        is_set(&self.visible, map, cell)
    }

    pub fn is_explored(&self, map: &Map, cell: Cell) -> bool {
        is_set(&self.explored, map, cell)
    }

    /// Writes a byte for each cell, row by row: 1 if it is explored, and 2 if it is visible.
    pub fn write_cells(&self, map: &Map, out: &mut [u8]) {
        for (y, row) in (0..).zip(out.chunks_mut(map.width() as usize)) {
            for (x, strip) in (0..).step_by(64).zip(row.chunks_mut(64)) {
                let (word, _) = locate(map.height(), Cell::new(x, y));
                let (visible, explored) = (self.visible[word], self.explored[word]);
                if visible | explored == 0 {
                    strip.fill(0);
                    continue;
                }
                let cells: [_; 8] = std::array::from_fn(|byte| {
                    let spread = |bits: u64| spread_bits(bits.to_le_bytes()[byte]);
                    (spread(visible) + spread(visible | explored)).to_le_bytes()
                });
                strip.copy_from_slice(&cells.as_flattened()[..strip.len()]);
            }
        }
    }

    /// The words of what is visible, and of what is explored.
    pub fn words(&self) -> (&[u64], &[u64]) {
        (&self.visible, &self.explored)
    }

    /// Overwrites one word of each bitmap. A word beyond the map is ignored.
    pub fn set_word(&mut self, word: usize, visible: u64, explored: u64) {
        if word < self.visible.len() {
            (*self.visible.edit(word), *self.explored.edit(word)) = (visible, explored);
        }
    }

    pub fn sees_any(&self, map: &Map, cells: Rect) -> bool {
        cells.cells().any(|cell| self.is_visible(map, cell))
    }

    /// Replaces what is visible in one page, and adds it to what is explored.
    pub fn set_page(&mut self, page: usize, now: &[u64]) {
        let start = page * PAGE;
        if self.visible[start..start + now.len()] == *now {
            return;
        }
        self.visible.edit_page(start).copy_from_slice(now);
        let known = now.iter().zip(&self.explored[start..]);
        if known.fold(0, |new, (now, explored)| new | now & !explored) != 0 {
            let explored = self.explored.edit_page(start).iter_mut();
            explored.zip(now).for_each(|(explored, now)| *explored |= now);
        }
    }

    pub fn stale(&mut self) -> impl DoubleEndedIterator<Item = Stale<'_>> + Send {
        self.visible.stale().chain(self.explored.stale())
    }
}

impl Hashed for Fog {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        self.visible.write_digests(leaves, out);
        self.explored.write_digests(leaves, out);
    }
}

/// Gives each bit a byte of its own, the lowest first.
fn spread_bits(bits: u8) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let picked = (u64::from(bits) * ONES) & u64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
    // Adding 127 carries any set bit into its byte's highest.
    ((picked + 127 * ONES) >> 7) & ONES
}

#[inline]
fn is_set(bits: &[u64], map: &Map, cell: Cell) -> bool {
    map.bounds().contains(cell) && {
        let (word, bit) = locate(map.height(), cell);
        bits[word] >> bit & 1 != 0
    }
}
