//! The walkable world as buildings rise and trees fall.

use std::fmt;
use std::sync::Arc;

use tercio_core::{Offset, Pos};

use crate::layer::Layer;
use crate::nearest::{NearestQuery, nearest};
use crate::open_areas::OpenAreas;
use crate::path::{self, Search};
use crate::{Cell, Grid, Rect, tile};

/// Where units of each size can stand and walk.
///
/// A unit of size `k` needs `k` x `k` free cells. Queries take the unit's size and real positions;
/// a size out of range counts as the nearest one in range. Every answer depends on the present
/// cells alone, so a `Ground` built afresh from [`layer(1)`](Ground::layer) agrees with the
/// original.
///
/// Where cells are equally near a point, the winner is the one nearer the walker if there is one,
/// then nearer the middle of the map, then nearer its middle row, then the upper, then the left. So
/// mirrored questions get mirrored answers unless they lie on the mirror's axis.
///
/// ```
/// use tercio_nav::{Cell, Grid, Ground, Rect, Search};
///
/// let mut ground = Ground::new(&Grid::open(64, 64), 2);
/// ground.block(Rect::new(30, 0, 2, 63)); // a wall with a gap of one cell
/// let (from, goal) = (Cell::new(5, 5).centre(), Cell::new(60, 5).centre());
/// assert!(ground.connected(1, from, goal) && !ground.connected(2, from, goal));
///
/// let mut route = Vec::new();
/// ground.route(&mut Search::default(), 1, from, goal, &mut route);
/// assert_eq!(route, [Cell::new(29, 63).centre(), Cell::new(32, 63).centre(), goal]);
/// ```
pub struct Ground {
    layers: Vec<Layer>,
    pub(crate) open_areas: OpenAreas,
    /// Shared by clones until one of them changes, so that copying between them can be skipped.
    pub(crate) version: Arc<()>,
}

impl Ground {
    /// The largest unit size.
    pub const MAX_SIZE: u8 = 4;

    /// Ground that is free where `grid` is open, for units of size 1 to `largest_size`.
    pub fn new(grid: &Grid, largest_size: u8) -> Ground {
        let sizes = 1..=largest_size.clamp(1, Ground::MAX_SIZE);
        let layers = sizes.map(|size| Layer::new(grid, size.into())).collect();
        Ground { layers, open_areas: OpenAreas::new(grid), version: Arc::new(()) }
    }

    /// Closes the cells of `rect` that lie on the map.
    ///
    /// The cost follows the rectangle. Only if it shuts a passage does it also follow the way round
    /// or, when there is none, the smaller of the two sides, 64 cells at a step.
    pub fn block(&mut self, rect: Rect) {
        self.change(rect, false);
    }

    /// Frees the cells of `rect` that lie on the map, whatever closed them. The cost follows the
    /// rectangle.
    pub fn unblock(&mut self, rect: Rect) {
        self.change(rect, true);
    }

    fn change(&mut self, rect: Rect, open: bool) {
        let bounds = self.layers[0].rows.bounds();
        let rect = rect.intersection(bounds);
        if rect.is_empty() {
            return;
        }
        if Arc::get_mut(&mut self.version).is_none() {
            self.version = Arc::new(());
        }
        self.layers[0].rows.fill(rect, open);
        self.open_areas.update(&self.layers[0].rows, rect);
        for (index, reach) in (0..self.layers.len()).zip(0..) {
            let Rect { x, y, width, height } = rect;
            let corners = Rect::new(x - reach, y - reach, width + reach, height + reach);
            let corners = corners.intersection(bounds);
            for tile in tile::covering(corners).cells() {
                let cells = self.layers[0].rows.eroded_tile(tile, reach + 1);
                self.layers[index].set_tile(tile, cells);
            }
            let regions = &mut self.layers[index].regions;
            if !open {
                regions.split_around(corners);
            }
            regions.tidy();
        }
    }

    /// Whether `rect` is not empty, lies on the map and holds only free cells.
    #[inline]
    pub fn is_free(&self, rect: Rect) -> bool {
        self.layers[0].rows.is_all_open(rect)
    }

    /// The grid that is open at the top left corner of each free square of side `size`.
    ///
    /// A unit at `p` stands in its cell `floor(p - (size - 1) / 2)`.
    #[inline]
    pub fn layer(&self, size: u8) -> &Grid {
        &self.sized(size).0.rows
    }

    /// Whether a unit can stand at `pos`.
    #[inline]
    pub fn fits(&self, size: u8, pos: Pos) -> bool {
        let (layer, shift) = self.sized(size);
        let cell = Cell::of(pos - shift);
        layer.rows.is_open(cell.x, cell.y)
    }

    /// Whether a unit fits all along the segment between two points, and cuts no corner on the way.
    #[inline]
    pub fn clear_line(&self, size: u8, from: Pos, to: Pos) -> bool {
        let (layer, shift) = self.sized(size);
        layer.clear_line(from - shift, to - shift)
    }

    /// A quick test of whether a unit fits everywhere in the box between two corners. It may say no
    /// where a wall is only near the box.
    #[inline]
    pub fn is_surely_open(&self, size: u8, corner: Pos, opposite: Pos) -> bool {
        let (layer, shift) = self.sized(size);
        layer.are_open_tiles(tile::between(Cell::of(corner - shift), Cell::of(opposite - shift)))
    }

    /// Whether a unit fits at both points and can walk from one to the other.
    #[inline]
    pub fn connected(&self, size: u8, from: Pos, to: Pos) -> bool {
        let (layer, shift) = self.sized(size);
        let region = |pos: Pos| layer.regions.of(Cell::of(pos - shift));
        region(from).is_some_and(|start| region(to) == Some(start))
    }

    /// `pos` if a unit fits there, or else the nearest place where it stands squarely on free
    /// cells.
    pub fn nearest_fit(&self, size: u8, pos: Pos) -> Option<Pos> {
        self.fit(size, pos, &mut 0)
    }

    /// `goal` if a unit at `from` can walk there, or else the nearest place to it that the unit can
    /// reach.
    ///
    /// A unit that does not fit at `from` starts from [`nearest_fit`](Ground::nearest_fit). If it
    /// fits nowhere, the answer is `from`.
    pub fn nearest_reachable(&self, size: u8, from: Pos, goal: Pos) -> Pos {
        self.nearest_fit(size, from).map_or(from, |start| self.reach(size, start, goal, &mut 0))
    }

    /// Replaces the contents of `out` with the corners of a route, and returns the work done.
    ///
    /// The route is a shortest path over the cells, pulled tight. It leaves out `from`, ends at
    /// [`nearest_reachable`](Ground::nearest_reachable), and each leg passes
    /// [`clear_line`](Ground::clear_line). A unit that does not fit at `from` is first led to
    /// [`nearest_fit`](Ground::nearest_fit), and one that fits nowhere gets an empty route.
    ///
    /// Work counts the lines of cells that were scanned. It is the same on every machine, so a game
    /// may stop routing for the tick when a budget of it is spent.
    pub fn route(
        &self,
        search: &mut Search,
        size: u8,
        from: Pos,
        goal: Pos,
        out: &mut Vec<Pos>,
    ) -> u32 {
        out.clear();
        let mut work = 1;
        let Some(start) = self.fit(size, from, &mut work) else { return work };
        let end = self.reach(size, start, goal, &mut work);
        let (layer, shift) = self.sized(size);
        if start != from && start != end {
            out.push(start - shift);
        }
        let searched = path::smooth_route(layer, search, start - shift, end - shift, u32::MAX, out);
        work = work.saturating_add(searched);
        out.iter_mut().for_each(|corner| *corner += shift);
        work
    }

    fn fit(&self, size: u8, pos: Pos, work: &mut u32) -> Option<Pos> {
        if self.fits(size, pos) { Some(pos) } else { self.nearest(size, pos, None, work) }
    }

    fn reach(&self, size: u8, start: Pos, goal: Pos, work: &mut u32) -> Pos {
        if self.connected(size, start, goal) {
            return goal;
        }
        self.nearest(size, goal, Some(start), work).unwrap_or(start)
    }

    fn nearest(&self, size: u8, near: Pos, from: Option<Pos>, work: &mut u32) -> Option<Pos> {
        let (layer, shift) = self.sized(size);
        let query = NearestQuery {
            near: near - shift,
            from: from.map(|from| Cell::of(from - shift)),
            middle: layer.rows.bounds().centre() - shift,
        };
        nearest(&layer.regions, &query, work).map(|cell| cell.centre() + shift)
    }

    /// The layer of a size, and the offset from its coordinates to real ones.
    #[inline]
    pub(crate) fn sized(&self, size: u8) -> (&Layer, Offset) {
        let index = usize::from(size.saturating_sub(1)).min(self.layers.len() - 1);
        let shift = (index as i32) << 15;
        (&self.layers[index], Offset::from_bits(shift, shift))
    }
}

/// `clone_from` reuses memory, and copies nothing if neither side has changed since they were
/// equal.
impl Clone for Ground {
    fn clone(&self) -> Ground {
        Ground {
            layers: self.layers.clone(),
            open_areas: self.open_areas.clone(),
            version: self.version.clone(),
        }
    }

    fn clone_from(&mut self, source: &Ground) {
        if !Arc::ptr_eq(&self.version, &source.version) {
            self.layers.clone_from(&source.layers);
            self.open_areas.clone_from(&source.open_areas);
            self.version.clone_from(&source.version);
        }
    }
}

impl PartialEq for Ground {
    fn eq(&self, other: &Ground) -> bool {
        self.layers.len() == other.layers.len() && self.layer(1) == other.layer(1)
    }
}

impl Eq for Ground {}

impl fmt::Debug for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ground")
            .field("sizes", &self.layers.len())
            .field("free", self.layer(1))
            .finish()
    }
}
