//! Where the ground is so open that a walker need not look at the cells around it.

use crate::{Cell, Grid, Rect};

/// A patch is `1 << SHIFT` cells a side.
const SHIFT: u32 = 3;
/// The largest unit, one step on, touches nothing further than this from its centre's cell.
const MARGIN: i32 = 3;

/// For each patch of the map, whether it and the margin around it are all free.
#[derive(Clone)]
pub(crate) struct OpenAreas {
    columns: i32,
    open: Vec<bool>,
}

impl OpenAreas {
    pub fn new(free: &Grid) -> Self {
        let [columns, rows] = [free.width(), free.height()].map(|side| ((side - 1) >> SHIFT) + 1);
        let mut open_areas = Self { columns, open: vec![false; (columns * rows) as usize] };
        open_areas.update(free, free.bounds());
        open_areas
    }

    /// Looks again at the patches near cells that changed.
    pub fn update(&mut self, free: &Grid, changed: Rect) {
        let near = changed.grown(MARGIN).intersection(free.bounds());
        for row in near.y >> SHIFT..=(near.bottom() - 1) >> SHIFT {
            for column in near.x >> SHIFT..=(near.right() - 1) >> SHIFT {
                let patch = Rect::new(column << SHIFT, row << SHIFT, 1 << SHIFT, 1 << SHIFT);
                self.open[(row * self.columns + column) as usize] =
                    free.is_all_open(patch.grown(MARGIN));
            }
        }
    }

    /// Whether a cell of the map lies in an open area.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        let patch = ((cell.y >> SHIFT) * self.columns + (cell.x >> SHIFT)) as u32;
        self.open.get(patch as usize) == Some(&true)
    }
}
