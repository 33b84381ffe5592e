//! Routes round obstacles that the ground does not hold, such as units that stand in the way.

use std::sync::{Arc, Weak};

use tercio_core::{Fx, Offset, Pos};

use crate::layer::Layer;
use crate::path::{self, Search};
use crate::{Cell, Ground, Rect};

/// Reusable memory for an [`Overlay`]. What it held before never changes a result.
#[derive(Default)]
pub struct OverlayBuffer(Vec<Copied>);

/// Teams know different grounds and take turns, so a buffer keeps up to this many copies.
const MAX_COPIES: usize = 32;

/// A copy of one layer of a ground.
struct Copied {
    /// It dangles once no ground has that version.
    version: Weak<()>,
    size: u8,
    layer: Layer,
    /// The cells that the last overlay closed in it.
    closed: Vec<Cell>,
}

/// The ground for units of one size, with some more places closed.
///
/// ```
/// use tercio_core::Fx;
/// use tercio_nav::{Cell, Grid, Ground, Overlay, OverlayBuffer, Rect, Search};
///
/// let mut ground = Ground::new(&Grid::open(32, 32), 1);
/// ground.block(Rect::new(16, 1, 1, 30)); // a wall with a gap at each end
/// let (mut buffer, mut search, mut route) = (OverlayBuffer::default(), Search::default(), vec![]);
/// let mut overlay = Overlay::new(&mut buffer, &ground, 1);
/// let (from, goal) = (Cell::new(9, 5).centre(), Cell::new(23, 5).centre());
///
/// overlay.close(Cell::new(16, 0).centre(), Fx::ONE);
/// overlay.route(&mut search, from, goal, 100, &mut route);
/// assert!(route.iter().any(|turn| turn.y.floor() == 31));
///
/// overlay.close(Cell::new(16, 31).centre(), Fx::ONE);
/// overlay.route(&mut search, from, goal, 100, &mut route);
/// assert!(route.is_empty());
/// ```
pub struct Overlay<'a> {
    layer: &'a mut Layer,
    closed: &'a mut Vec<Cell>,
    /// From the layer's coordinates to real ones.
    shift: Offset,
}

impl<'a> Overlay<'a> {
    /// An overlay with nothing closed. It copies the ground's cells, unless `buffer` holds them.
    pub fn new(buffer: &'a mut OverlayBuffer, ground: &Ground, size: u8) -> Self {
        let (source, shift) = ground.sized(size);
        let (copies, size) = (&mut buffer.0, size.clamp(1, Ground::MAX_SIZE));
        let held = copies
            .iter()
            .position(|it| it.size == size && it.version.as_ptr() == Arc::as_ptr(&ground.version));
        let index = held.unwrap_or_else(|| {
            copies.retain(|it| it.version.strong_count() > 0);
            copies.truncate(MAX_COPIES - 1);
            copies.push(Copied {
                version: Arc::downgrade(&ground.version),
                size,
                layer: source.cells_only(),
                closed: Vec::new(),
            });
            copies.len() - 1
        });
        let Copied { layer, closed, .. } = &mut copies[index];
        closed.drain(..).for_each(|cell| layer.reopen(cell, source));
        Self { layer, closed, shift }
    }

    /// Closes each [place](Self::places) within `radius` of `centre`.
    pub fn close(&mut self, centre: Pos, radius: Fx) {
        cells_within(centre - self.shift, radius).for_each(|cell| {
            if self.layer.rows.is_open(cell.x, cell.y) {
                self.layer.close(cell);
                self.closed.push(cell);
            }
        });
    }

    /// The open places within `radius` of `centre` where a unit stands squarely on its cells.
    pub fn places(&self, centre: Pos, radius: Fx) -> impl Iterator<Item = Pos> {
        let cells = cells_within(centre - self.shift, radius);
        cells.map(|cell| cell.centre() + self.shift).filter(|&place| self.fits(place))
    }

    /// The place, open or not, of the cell in which a unit at `pos` stands.
    pub fn place_of(&self, pos: Pos) -> Pos {
        Cell::of(pos - self.shift).centre() + self.shift
    }

    /// Whether a unit can stand at `pos`.
    #[inline]
    pub fn fits(&self, pos: Pos) -> bool {
        let cell = Cell::of(pos - self.shift);
        self.layer.rows.is_open(cell.x, cell.y)
    }

    /// Whether a unit fits all along the segment between two points.
    pub fn clear_line(&self, from: Pos, to: Pos) -> bool {
        self.layer.clear_line(from - self.shift, to - self.shift)
    }

    /// Replaces the contents of `out` with a route from `from` to `goal`, both included, and
    /// returns the work done. It leaves `out` empty if either end is closed, or if the search finds
    /// no way of about `longest` cells or fewer.
    ///
    /// The search starts from the goal, so it ends at once if that is shut in.
    pub fn route(
        &self,
        search: &mut Search,
        from: Pos,
        goal: Pos,
        longest: u32,
        out: &mut Vec<Pos>,
    ) -> u32 {
        out.clear();
        if !self.fits(from) || !self.fits(goal) {
            return 1;
        }
        let (start, end) = (goal - self.shift, from - self.shift);
        let work = path::smooth_route(self.layer, search, start, end, longest, out);
        out.reverse();
        out.iter_mut().for_each(|turn| *turn += self.shift);
        out.extend(out.first().map(|_| goal));
        work
    }
}

fn cells_within(centre: Pos, radius: Fx) -> impl Iterator<Item = Cell> {
    let span =
        |along: Fx| [(along - radius - Fx::HALF).ceil(), (along + radius - Fx::HALF).floor() + 1];
    let ([left, right], [top, bottom]) = (span(centre.x), span(centre.y));
    Rect::new(left, top, right - left, bottom - top)
        .cells()
        .filter(move |cell| cell.centre().is_within(radius, centre))
}
