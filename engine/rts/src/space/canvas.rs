//! A bitmap of the map, on which the sight of one team is drawn.

use tercio_nav::Cell;

use super::fog::words;
use crate::map::Map;
use crate::store::PAGE;

/// The cells that one sight source sees.
#[derive(Clone, Default)]
pub(super) struct Stencil {
    /// A word for each row from the top: first for the 64 cells on the left, and then, if it is
    /// wider, for those on the right.
    words: Vec<u64>,
    /// How many rows and columns it has.
    side: usize,
}

impl Stencil {
    /// Makes it empty, with room for a source of this radius in its middle.
    pub fn clear(&mut self, radius: u8) {
        self.side = 2 * usize::from(radius) + 1;
        self.words.clear();
        self.words.resize(self.side * self.side.div_ceil(64), 0);
    }

    #[inline]
    pub fn set_row(&mut self, row: usize, cells: u128) {
        self.words[row] = cells as u64;
        if let Some(right) = self.words.get_mut(self.side + row) {
            *right = (cells >> 64) as u64;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

/// It has the layout of the fog, and knows which of its pages have been drawn on.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Canvas {
    width: i32,
    height: i32,
    words: Vec<u64>,
    drawn: Vec<bool>,
}

impl Canvas {
    /// Makes it empty, and of the map's size.
    pub fn clear(&mut self, map: &Map) {
        let pages = self.words.chunks_mut(PAGE).zip(&mut self.drawn);
        pages.for_each(|(words, is_drawn)| {
            if std::mem::take(is_drawn) {
                words.fill(0)
            }
        });
        (self.width, self.height) = (map.width(), map.height());
        self.words.resize(words(map), 0);
        self.drawn.resize(words(map).div_ceil(PAGE), false);
    }

    /// Each page, and whether it has been drawn on.
    pub(super) fn pages(&self) -> impl Iterator<Item = (&[u64], bool)> {
        self.words.chunks(PAGE).zip(self.drawn.iter().copied())
    }

    /// Sets the cells of a stencil whose top left cell is `corner`, as far as they are on the map.
    #[inline]
    pub(super) fn stamp(&mut self, stencil: &Stencil, corner: Cell) {
        for (words, right) in stencil.words.chunks(stencil.side).zip([0, 64]) {
            let width = (stencil.side as i32 - right).min(64);
            self.stamp_rows(words, width, Cell::new(corner.x + right, corner.y));
        }
    }

    /// The same for rows of up to 64 cells.
    #[inline]
    pub(super) fn stamp_rows(&mut self, rows: &[u64], width: i32, Cell { x, y }: Cell) {
        let (top, bottom) = (y.max(0), (y + rows.len() as i32).min(self.height));
        let (rows, shift) = (&rows[(top - y) as usize..(bottom - y) as usize], x & 63);
        self.merge(x >> 6, top, rows, |row| row << shift);
        if shift + width > 64 {
            self.merge((x >> 6) + 1, top, rows, |row| row >> (64 - shift));
        }
    }

    #[inline(always)]
    fn merge(&mut self, strip: i32, top: i32, rows: &[u64], part: impl Fn(u64) -> u64) {
        let columns = self.width - strip * 64;
        if strip < 0 || columns <= 0 {
            return;
        }
        let (first, on_map) =
            ((strip * self.height + top) as usize, u64::MAX >> (64 - columns.min(64)));
        let words = &mut self.words[first..first + rows.len()];
        words.iter_mut().zip(rows).for_each(|(word, &row)| *word |= part(row) & on_map);
        // A stencil is lower than a page.
        self.drawn[first / PAGE] = true;
        self.drawn[(first + rows.len() - 1) / PAGE] = true;
    }
}
