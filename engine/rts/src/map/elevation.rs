//! The levels of a map's cells, and the ledges that part them.

use tercio_nav::{Cell, Rect};

use super::{Map, Tile};

const SIDES: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const CORNERS: [(i32, i32); 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Both lists go row by row, and are empty if every cell is on level 0.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Elevation {
    pub(super) levels: Vec<u8>,
    /// Derived from the levels and the ramps. The painted terrain stays under a ledge, so the
    /// order in which a map is painted makes no difference.
    pub(super) ledges: Vec<bool>,
}

impl Map {
    /// The highest level.
    pub const MAX_LEVEL: u8 = 15;

    /// How high a cell lies, from 0 to [`Map::MAX_LEVEL`]. Outside the map it is 0.
    #[inline]
    pub fn level(&self, x: i32, y: i32) -> u8 {
        if self.is_flat() {
            return 0;
        }
        self.index(Cell::new(x, y)).map_or(0, |at| self.elevation.levels[at])
    }

    /// Whether every cell is on level 0.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.elevation.levels.is_empty()
    }

    /// Puts the cells of `rect` that lie on the map on a level. A cell beside a lower one becomes a
    /// [`Tile::Ledge`], unless one of the two is a [`Tile::Ramp`].
    ///
    /// ```
    /// use tercio_nav::Rect;
    /// use tercio_rts::{Map, Tile};
    ///
    /// let map = Map::open(40, 40)
    ///     .with_level(Rect::new(20, 0, 20, 40), 1)
    ///     .with_tiles(Rect::new(18, 10, 4, 6), Tile::Ramp);
    /// assert_eq!([map.level(19, 5), map.level(20, 5)], [0, 1]);
    /// assert_eq!([map.tile(20, 5), map.tile(20, 12)], [Tile::Ledge, Tile::Ramp]);
    /// ```
    ///
    /// # Panics
    /// If `level` is above [`Map::MAX_LEVEL`].
    #[must_use]
    pub fn with_level(mut self, rect: Rect, level: u8) -> Map {
        assert!(level <= Map::MAX_LEVEL, "the highest level is {}, not {level}", Map::MAX_LEVEL);
        let rect = rect.intersection(self.bounds());
        self.elevation.levels.resize(self.tiles.len(), 0);
        self.elevation.ledges.resize(self.tiles.len(), false);
        for Cell { x, y } in rect.cells() {
            self.elevation.levels[(y * self.width + x) as usize] = level;
        }
        if self.elevation.levels.iter().all(|&level| level == 0) {
            self.elevation = Elevation::default();
        }
        self.draw_ledges(rect);
        self
    }

    /// Replaces all the levels. They go row by row, and an empty list makes the map flat.
    pub(super) fn set_levels(&mut self, levels: Vec<u8>) {
        self.elevation = Elevation::default();
        if levels.iter().any(|&level| level > 0) {
            self.elevation = Elevation { ledges: vec![false; levels.len()], levels };
            self.draw_ledges(self.bounds());
        }
    }

    /// Brings the ledges up to date after the levels or the ramps in `changed` have changed.
    pub(super) fn draw_ledges(&mut self, changed: Rect) {
        if self.is_flat() {
            return;
        }
        for cell in changed.grown(1).intersection(self.bounds()).cells() {
            self.elevation.ledges[(cell.y * self.width + cell.x) as usize] = self.is_edge(cell);
        }
    }

    /// A drop at a corner also makes a ledge, so that a slanting one has no gaps to reach through.
    /// Beside a ramp it does not, so that the ramp keeps its whole width.
    fn is_edge(&self, cell: Cell) -> bool {
        let level = self.level(cell.x, cell.y);
        let at = |(x, y): (i32, i32)| self.index(Cell::new(cell.x + x, cell.y + y));
        let is_ramp = |step| at(step).is_some_and(|at| self.tiles[at] == Tile::Ramp);
        let drops =
            |step| at(step).is_some_and(|at| self.elevation.levels[at] < level) && !is_ramp(step);
        level > 0
            && !is_ramp((0, 0))
            && (SIDES.into_iter().any(drops)
                || CORNERS.into_iter().any(drops) && !SIDES.into_iter().any(is_ramp))
    }

    /// The first cell of each ramp, and whether a walker can change level on that ramp.
    pub(super) fn ramps(&self) -> Vec<(Cell, bool)> {
        let is_ramp = |cell: Cell| self.tile(cell.x, cell.y) == Tile::Ramp;
        let (mut ramps, mut is_found) = (Vec::new(), vec![false; self.tiles.len()]);
        let mut is_new = |cell: Cell| {
            is_ramp(cell)
                && !std::mem::replace(&mut is_found[(cell.y * self.width + cell.x) as usize], true)
        };
        for first in self.bounds().cells() {
            if !is_new(first) {
                continue;
            }
            // A bit for each level from which a walker can step on to the ramp.
            let (mut open, mut landings) = (vec![first], 0_u16);
            while let Some(cell) = open.pop() {
                for next in SIDES.map(|(x, y)| Cell::new(cell.x + x, cell.y + y)) {
                    let tile = self.tile(next.x, next.y);
                    if is_new(next) {
                        open.push(next);
                    } else if tile != Tile::Ramp && (tile.is_walkable() || tile == Tile::Tree) {
                        landings |= 1 << self.level(next.x, next.y);
                    }
                }
            }
            ramps.push((first, landings.count_ones() > 1));
        }
        ramps
    }
}
