//! The whole map at once, with a byte for each cell.

use super::{Perspective, View};
use crate::map::Tile;

impl View<'_> {
    /// Replaces `cells` with each [`Tile`] as a number, row by row. A tree that is known to have fallen
    /// reads as ground.
    pub fn read_terrain(&self, cells: &mut Vec<u8>) {
        cells.resize(self.cell_count(), 0);
        self.map().write_tiles(cells);
        if self.perspective != Perspective::Blind {
            let stumps = self.world.state.terrain.stumps_known_to(&self.world.setup, self.team());
            stumps.for_each(|cell| cells[cell as usize] = Tile::Ground as u8);
        }
    }

    /// Replaces `cells` with each cell's level, row by row.
    pub fn read_levels(&self, cells: &mut Vec<u8>) {
        cells.clear();
        cells.extend(self.map().bounds().cells().map(|cell| self.map().level(cell.x, cell.y)));
    }

    /// Replaces `cells` with the fog, row by row: 0 if unexplored, 1 if explored, and 2 if in sight.
    pub fn read_fog(&self, cells: &mut Vec<u8>) {
        cells.resize(self.cell_count(), 0);
        match self.perspective {
            Perspective::Seat { team, .. } => {
                self.world.state.vision.fog[usize::from(team)].write_cells(self.map(), cells);
            }
            Perspective::All => cells.fill(2),
            Perspective::Blind => cells.fill(0),
        }
    }

    fn cell_count(&self) -> usize {
        (self.map().width() * self.map().height()) as usize
    }
}
