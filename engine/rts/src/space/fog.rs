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

#[inline]
fn is_set(bits: &[u64], map: &Map, cell: Cell) -> bool {
    map.bounds().contains(cell) && {
        let (word, bit) = locate(map.height(), cell);
        bits[word] >> bit & 1 != 0
    }
}
