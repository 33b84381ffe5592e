//! Which cells a sight source sees past trees, cliffs and higher ground.
//!
//! Shadow casting, a row of cells at a time: going up and then down from the source, it keeps the
//! ranges of slopes that are still lit. An open cell is seen if the line to its centre touches no
//! blocker, and a blocker is seen if it is the first that some line touches.
//!
//! Each level of the map has its own blockers: the trees and cliffs on that level, and every cell
//! above it. Those higher cells are never seen.

use std::sync::Arc;

use tercio_nav::Cell;

use super::canvas::Stencil;
use super::fog::{locate, words};
use crate::map::Map;

const MAX_RADIUS: usize = 63;
/// Blockers are counted in patches of `1 << PATCH_SHIFT` cells a side, to spot open country.
const PATCH_SHIFT: u32 = 4;
/// Slopes are x over y, in `1 / (1 << SLOPE_SHIFT)`.
const SLOPE_SHIFT: u32 = 14;
const FLATTEST: i32 = 128 << SLOPE_SHIFT;
/// More lit ranges than this in one row are not followed; a forest that fine hides what is behind
/// it.
const MAX_RANGES: usize = 32;

/// For each radius and row, how far the disc reaches to either side.
static HALF_WIDTHS: [[u8; MAX_RADIUS + 1]; MAX_RADIUS + 1] = {
    let mut widths = [[0; MAX_RADIUS + 1]; MAX_RADIUS + 1];
    let mut index = 0;
    while index < (MAX_RADIUS + 1) * (MAX_RADIUS + 1) {
        let (radius, row) = (index / (MAX_RADIUS + 1), index % (MAX_RADIUS + 1));
        if row <= radius {
            widths[radius][row] = (radius * radius + radius - row * row).isqrt() as u8;
        }
        index += 1;
    }
    widths
};

/// For each bit, those below it: a look-up is quicker than shifting 128 bits.
static BELOW: [u128; 128] = {
    let mut masks = [0; 128];
    let mut bit = 0;
    while bit < 128 {
        masks[bit] = (1 << bit) - 1;
        bit += 1;
    }
    masks
};

/// The cells that block sight.
#[derive(Clone)]
pub(crate) struct Opacity {
    /// One for each level that the map has, from the lowest up. Clones share those in which no
    /// tree has fallen since.
    planes: Vec<Arc<Plane>>,
}

/// What blocks the sight of a source on one level.
#[derive(Clone)]
struct Plane {
    width: i32,
    height: i32,
    bits: Vec<u64>,
    patches: Vec<u16>,
    /// The cells above this level. It is empty for the top level.
    higher: Vec<u64>,
    /// In release 0.1, a blocker also hid the nearer cells of its own row that share its slopes,
    /// and hid none of the blockers behind it in that row.
    is_v1: bool,
}

/// The lit ranges of slopes, from left to right, ends included.
struct Light {
    ranges: [[i32; 2]; MAX_RANGES],
    count: usize,
}

/// The cells of one row that the lit lines reach.
#[derive(Default)]
struct Crossing {
    /// Those whose centres lie on lines that get through the row.
    through: u128,
    /// Those whose centres lie on lines that end in it, and the blockers that end them.
    stopped: u128,
    /// Every blocker that a line would touch if it went on.
    touched: u128,
}

/// One row of the map, as far as a sight source sees: bit 0 is the cell at `left`.
#[derive(Clone, Copy)]
struct Window {
    left: i32,
    /// The bit of the source's column.
    middle: i32,
}

impl Window {
    /// The cells from `from` to `to` whose centres lie within these slopes, `row` cells from the source.
    #[inline]
    fn centres(self, [low, high]: [i32; 2], row: i32, [from, to]: [i32; 2]) -> u128 {
        self.span((-((-low * row) >> SLOPE_SHIFT)).max(from), ((high * row) >> SLOPE_SHIFT).min(to))
    }

    /// Those of the `touched` blockers that lines within these slopes meet first: where they enter
    /// the row, and where the outermost two have run along it.
    #[inline]
    fn first_blockers(
        self,
        touched: u128,
        [low, high]: [i32; 2],
        row: i32,
        [from, to]: [i32; 2],
    ) -> u128 {
        let near = 2 * row - 1;
        let first = (low * near + (1 << SLOPE_SHIFT) - 1) >> (SLOPE_SHIFT + 1);
        let last = (high * near + (1 << SLOPE_SHIFT)) >> (SLOPE_SHIFT + 1);
        let left = touched & self.span(from, first.min(to));
        let right = touched & self.span(last.max(from), to);
        let sides = left.checked_ilog2().map_or(0, |bit| 1 << bit) | right & right.wrapping_neg();
        touched & self.span(first.max(from), last.min(to)) | sides
    }

    /// The bits of the cells from `from` to `to`, counted from the source's column.
    #[inline]
    fn span(self, from: i32, to: i32) -> u128 {
        if from > to {
            0
        } else {
            BELOW[(to + self.middle + 1) as usize & 127]
                ^ BELOW[(from + self.middle) as usize & 127]
        }
    }
}

impl Opacity {
    pub fn new(map: &Map, is_v1: bool) -> Self {
        let cells = map.bounds().cells();
        let used = match map.is_flat() {
            true => 1,
            false => cells.fold(0_u32, |used, cell| used | 1 << map.level(cell.x, cell.y)),
        };
        let levels = (0..=Map::MAX_LEVEL).filter(|level| used >> level & 1 != 0);
        Self {
            planes: levels
                .map(|level| {
                    Arc::new(Plane { is_v1, ..Plane::new(map, level, used >> level == 1) })
                })
                .collect(),
        }
    }

    /// The index of the plane of a cell's level.
    #[inline]
    fn plane_of(&self, cell: Cell) -> usize {
        let lower = &self.planes[..self.planes.len() - 1];
        lower.iter().take_while(|plane| plane.is_below(cell)).count()
    }

    /// Lets sight through a cell that blocked it.
    pub fn clear(&mut self, cell: Cell) {
        let plane = self.plane_of(cell);
        Arc::make_mut(&mut self.planes[plane]).clear(cell);
    }

    /// Whether nothing blocks the sight of a source at `cell` in the square of `side` cells, a
    /// power of two, that holds it.
    #[inline]
    pub fn is_clear_square(&self, cell: Cell, side: i32) -> bool {
        self.planes[self.plane_of(cell)].is_clear_square(cell, side)
    }

    /// Whether `to` is no higher than `from`, and no blocker stands on the line between them.
    pub fn is_clear_line(&self, from: Cell, to: Cell) -> bool {
        let plane = &self.planes[self.plane_of(from)];
        !plane.is_below(to) && plane.is_clear_line(from, to)
    }

    /// How many blockers stand within `radius` of a source, or a little further off.
    #[inline]
    pub(super) fn blockers_near(&self, source: Cell, radius: u8) -> u32 {
        self.planes[self.plane_of(source)].blockers_near(source, radius.into())
    }

    /// Draws what a source on the ground sees. The stencil starts at the map's left edge if the
    /// source's sight reaches past that.
    pub(super) fn cast(&self, stencil: &mut Stencil, source: Cell, radius: u8) {
        stencil.clear(radius);
        let half_widths = &HALF_WIDTHS[usize::from(radius)][..=usize::from(radius)];
        self.planes[self.plane_of(source)].cast(stencil, source, half_widths);
    }

    /// For the three rows round a cell, a bit for each of the three cells that is higher than it.
    #[inline]
    pub(super) fn higher_around(&self, Cell { x, y }: Cell) -> [u64; 3] {
        let plane = &self.planes[self.plane_of(Cell { x, y })];
        if plane.higher.is_empty() {
            return [0; 3];
        }
        let left = (x - 1).max(0);
        let row = |y: i32| plane.read(&plane.higher, left, y.clamp(0, plane.height - 1)) as u64;
        [y - 1, y, y + 1].map(|y| row(y) << (left + 1 - x))
    }
}

/// Draws the sight that nothing blocks.
pub(super) fn draw_disc(stencil: &mut Stencil, radius: u8) {
    stencil.clear(radius);
    let (radius, window) = (usize::from(radius), Window { left: 0, middle: radius.into() });
    for row in 0..=2 * radius {
        let half = i32::from(HALF_WIDTHS[radius][row.abs_diff(radius)]);
        stencil.set_row(row, window.span(-half, half));
    }
}

impl Plane {
    fn new(map: &Map, level: u8, is_top: bool) -> Self {
        let (width, height) = (map.width(), map.height());
        let (bits, higher) = (vec![0; words(map)], vec![0; if is_top { 0 } else { words(map) }]);
        let mut plane = Self { width, height, bits, patches: Vec::new(), higher, is_v1: false };
        plane.patches = vec![0; plane.patch(width - 1, height - 1) + 1];
        for cell in map.bounds().cells() {
            let own = map.level(cell.x, cell.y);
            if own > level || own == level && map.tile(cell.x, cell.y).blocks_sight() {
                let ((word, bit), patch) = (locate(height, cell), plane.patch(cell.x, cell.y));
                plane.bits[word] |= 1 << bit;
                plane.patches[patch] += 1;
                if own > level {
                    plane.higher[word] |= 1 << bit;
                }
            }
        }
        plane
    }

    #[inline]
    fn is_below(&self, cell: Cell) -> bool {
        let (word, bit) = locate(self.height, cell);
        self.higher.get(word).is_some_and(|word| word >> bit & 1 != 0)
    }

    fn patch(&self, x: i32, y: i32) -> usize {
        ((y >> PATCH_SHIFT) * ((self.width >> PATCH_SHIFT) + 1) + (x >> PATCH_SHIFT)) as usize
    }

    fn clear(&mut self, cell: Cell) {
        let ((word, bit), patch) = (locate(self.height, cell), self.patch(cell.x, cell.y));
        self.bits[word] &= !(1 << bit);
        self.patches[patch] -= 1;
    }

    #[inline]
    fn blocks(&self, cell: Cell) -> bool {
        let (word, bit) = locate(self.height, cell);
        self.bits[word] >> bit & 1 != 0
    }

    #[inline]
    fn is_clear_square(&self, cell: Cell, side: i32) -> bool {
        let corner = Cell::new(cell.x & -side, cell.y & -side);
        let (word, bit) = locate(self.height, corner);
        let rows = &self.bits[word..word + side.min(self.height - corner.y) as usize];
        rows.iter().fold(0, |all, row| all | row) >> bit & ((1 << side) - 1) == 0
    }

    fn is_clear_line(&self, from: Cell, to: Cell) -> bool {
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let steps = dx.abs().max(dy.abs());
        let along =
            |delta: i32, step: i32| (2 * delta * step + steps * delta.signum()) / (2 * steps);
        (1..steps)
            .all(|step| !self.blocks(Cell::new(from.x + along(dx, step), from.y + along(dy, step))))
    }

    #[inline]
    fn blockers_near(&self, source: Cell, radius: i32) -> u32 {
        let (left, right) = ((source.x - radius).max(0), (source.x + radius).min(self.width - 1));
        let rows = (source.y - radius).max(0) >> PATCH_SHIFT
            ..=(source.y + radius).min(self.height - 1) >> PATCH_SHIFT;
        let patches = rows.flat_map(|row| {
            &self.patches
                [self.patch(left, row << PATCH_SHIFT)..=self.patch(right, row << PATCH_SHIFT)]
        });
        patches.map(|&blockers| u32::from(blockers)).sum()
    }

    fn cast(&self, stencil: &mut Stencil, source: Cell, half_widths: &[u8]) {
        let radius = half_widths.len() as i32 - 1;
        let left = (source.x - radius).max(0);
        let window = Window { left, middle: source.x - left };
        let ends = |row: usize| {
            let half = i32::from(half_widths[row]);
            [(-half).max(-source.x), half.min(self.width - 1 - source.x)]
        };
        let (seen, first) = self.look_along_row(window, source.y, ends(0));
        let mut paint = |y: i32, seen: u128| {
            let higher = if self.higher.is_empty() { 0 } else { self.read(&self.higher, left, y) };
            stencil.set_row((y - source.y + radius) as usize, seen & !higher);
        };
        paint(source.y, seen);
        for (direction, rows) in [(1, self.height - 1 - source.y), (-1, source.y)] {
            let mut lights = [(); 2].map(|()| Light { ranges: [first; MAX_RANGES], count: 1 });
            let [mut light, mut spare] = lights.each_mut();
            for row in 1..=rows.min(radius) {
                let y = source.y + direction * row;
                std::mem::swap(&mut light, &mut spare);
                let blockers = self.read(&self.bits, window.left, y);
                let crossing = light.cross(spare, window, blockers, row, ends(row as usize));
                let Crossing { through, stopped, touched } = crossing;
                paint(y, through | if self.is_v1 { touched } else { stopped });
                if light.count == 0 {
                    break;
                }
            }
        }
    }

    /// What is seen of the source's own row, and the slopes that its nearest blockers leave lit.
    #[inline(always)]
    fn look_along_row(&self, window: Window, y: i32, [from, to]: [i32; 2]) -> (u128, [i32; 2]) {
        let blockers = self.read(&self.bits, window.left, y);
        let (before, after) = (blockers & window.span(from, -1), blockers & window.span(1, to));
        let left = (before != 0).then(|| before.ilog2() as i32 - window.middle);
        let right = (after != 0).then(|| after.trailing_zeros() as i32 - window.middle);
        let lit = [
            left.map_or(-FLATTEST, |x| ((2 * x + 1) << SLOPE_SHIFT) + 1),
            right.map_or(FLATTEST, |x| ((2 * x - 1) << SLOPE_SHIFT) - 1),
        ];
        (window.span(left.unwrap_or(from), right.unwrap_or(to)), lit)
    }

    /// The 128 cells of a row of a bitmap from `left` on.
    #[inline]
    fn read(&self, bits: &[u64], left: i32, y: i32) -> u128 {
        let (word, bit) = locate(self.height, Cell::new(left, y));
        let strip = |further: usize| {
            u128::from(bits.get(word + further * self.height as usize).copied().unwrap_or(0))
        };
        let half = |low: u128, high: u128| (low | high << 64) >> (bit & 63) & u128::from(u64::MAX);
        half(strip(0), strip(1)) | half(strip(1), strip(2)) << 64
    }
}

impl Light {
    /// Becomes what is left of `before` after the row `row` cells from the source.
    #[inline(always)]
    fn cross(
        &mut self,
        before: &Light,
        window: Window,
        blockers: u128,
        row: i32,
        [from, to]: [i32; 2],
    ) -> Crossing {
        self.count = 0;
        let (near, far) = (2 * row - 1, 2 * row + 1);
        let mut seen = Crossing::default();
        for &[mut low, high] in &before.ranges[..before.count] {
            // The cells that these lines pass through between the row's two edges.
            let first = ((low * near).min(low * far) + (1 << SLOPE_SHIFT) - 1) >> (SLOPE_SHIFT + 1);
            let last = ((high * near).max(high * far) + (1 << SLOPE_SHIFT)) >> (SLOPE_SHIFT + 1);
            let mut touched = blockers & window.span(first.max(from), last.min(to));
            let mut unhidden = 0;
            if touched != 0 {
                unhidden = window.centres([low, high], row, [from, to]);
                seen.touched |= touched;
                seen.stopped |= window.first_blockers(touched, [low, high], row, [from, to]);
            }
            while touched != 0 {
                let start = touched.trailing_zeros();
                let length = (touched >> start).trailing_ones();
                touched &= u128::MAX << 1 << (start + length - 1);
                let left_edge = 2 * (start as i32 - window.middle) - 1;
                let right_edge = left_edge + 2 * length as i32;
                let shadow_from =
                    (left_edge << SLOPE_SHIFT) / if left_edge < 0 { near } else { far };
                let shadow_to =
                    (right_edge << SLOPE_SHIFT) / if right_edge < 0 { far } else { near };
                seen.through |=
                    self.keep(window, [low, high.min(shadow_from - 1)], row, [from, to]);
                low = low.max(shadow_to + 1);
                // In its own row, a blocker hides only what is further from the source's column.
                let behind = match (left_edge < 0, right_edge < 0) {
                    (true, true) => [from, (right_edge - 1) / 2],
                    (true, false) => [from, to],
                    (false, _) => [(left_edge + 1) / 2, to],
                };
                unhidden &= !window.centres([shadow_from, shadow_to], row, behind);
            }
            seen.through |= self.keep(window, [low, high], row, [from, to]);
            seen.stopped |= unhidden;
        }
        seen
    }

    /// Keeps a range lit if it is not empty. Returns the cells of this row whose centres it holds.
    #[inline]
    fn keep(
        &mut self,
        window: Window,
        [low, high]: [i32; 2],
        row: i32,
        [from, to]: [i32; 2],
    ) -> u128 {
        if low > high || self.count == MAX_RANGES {
            return 0;
        }
        self.ranges[self.count] = [low, high];
        self.count += 1;
        window.centres([low, high], row, [from, to])
    }
}
