//! Sorts the bodies of a sector into a grid whose squares are as wide as their reach.
//!
//! The grid only decides which pairs are looked at, and never changes a result.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8, u32x8};
use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT};
use super::lanes::{IN_ORDER, LANES, Row, gather, pack, room, subtract_halves};
use super::sectors::{Frame, GHOST, List};
use super::steering;

/// A sparse sector gets wider squares, so that it has about this many for each body.
const SQUARES_PER_BODY: u32 = 1;
/// The square of the padding, which is far from all.
pub(super) const NO_SQUARE: i32 = i32::MAX / 2;

/// One sector's bodies.
#[derive(Default)]
pub(super) struct Sorted {
    /// Their positions in the order in which they were listed, and those as places from the
    /// centre: exact ones, which wrap, and coarse ones.
    listed: Vec<[i32; 2]>,
    listed_fine: Vec<i32>,
    listed_places: Vec<i32>,
    /// For each of those, first its square and then its index in the sorted order.
    ranks: Vec<i32>,
    pub count: usize,
    /// Squares in a row of the grid, of which the last is empty.
    pub stride: usize,
    /// Where each square's bodies start, with a row of empty squares after the last.
    pub starts: Vec<u32>,
    // The rest are in sorted order, and are followed by padding.
    rows: Vec<Row>,
    pub places: Vec<i32>,
    /// The radius plus the pace, rounded up.
    pub extents: Vec<i32>,
    pub squares: Vec<i32>,
}

impl Sorted {
    /// Takes in the bodies in these lists.
    #[inline(always)]
    pub fn load<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a List> + Clone,
        frame: Frame,
        positions: &[Pos],
        bodies: &[Body],
    ) {
        self.count = 0;
        for List { slots, .. } in lists.clone() {
            let listed =
                &mut room(&mut self.listed, self.count + slots.len() + LANES)[self.count..];
            for (listed, &slot) in listed.iter_mut().zip(slots) {
                let Pos { x, y } = positions[(slot & !GHOST) as usize];
                *listed = [x.to_bits(), y.to_bits()];
            }
            self.count += slots.len();
        }
        self.pack_places(simd, frame);
        let [radius, pace] = List::extremes(lists.clone());
        let grid = self
            .count_into_squares(simd, (2 * radius + pace).max(CELL as u32 / 4) >> frame.coarseness);
        self.sort(lists, bodies);
        self.fill_columns(simd, grid, frame.coarseness);
    }

    /// The sorted bodies, and their padding.
    pub fn rows(&self) -> &[Row] {
        &self.rows[..self.count + LANES]
    }

    /// For each body as it was listed, its index in [`rows`](Self::rows).
    pub fn ranks(&self) -> &[i32] {
        &self.ranks[..self.count]
    }

    #[inline(always)]
    fn pack_places<S: Simd>(&mut self, simd: S, Frame { centre, coarseness }: Frame) {
        let (length, first) = (self.count.next_multiple_of(LANES), self.listed[0]);
        self.listed[self.count..][..LANES].fill(first);
        let (fine, places) =
            (room(&mut self.listed_fine, length), room(&mut self.listed_places, length));
        let packed = fine.as_chunks_mut().0.iter_mut().zip(places.as_chunks_mut().0);
        for (listed, (fine, places)) in
            self.listed.as_flattened().chunks_exact(2 * LANES).zip(packed)
        {
            let (x, y) = i32x8::from_slice(simd, &listed[..LANES])
                .deinterleave(i32x8::from_slice(simd, &listed[LANES..]));
            let (x, y) = ((x >> FINE_SHIFT) - centre[0], (y >> FINE_SHIFT) - centre[1]);
            (x & 0xffff | y << 16).store_array(fine);
            (x >> coarseness & 0xffff | y >> coarseness << 16).store_array(places);
        }
    }

    /// Lays a grid over the bodies, and leaves in `starts` where each square's bodies will end.
    #[inline(always)]
    fn count_into_squares<S: Simd>(&mut self, simd: S, reach: u32) -> Grid {
        let length = self.count.next_multiple_of(LANES);
        let places = self.listed_places[..length].as_chunks().0;
        let grid = Grid::over(simd, places, reach);
        let ranks = room(&mut self.ranks, length);
        for (ranks, &places) in ranks.as_chunks_mut().0.iter_mut().zip(places) {
            grid.squares(i32x8::load_array(simd, places)).store_array(ranks);
        }
        let squares = ((grid.rows + 1) * grid.stride + 2) as usize;
        let starts = room(&mut self.starts, squares.next_multiple_of(LANES));
        starts.fill(0);
        ranks[..self.count].iter().for_each(|&square| starts[square as u32 as usize] += 1);
        let mut total = u32x8::splat(simd, 0);
        for counts in starts.as_chunks_mut().0 {
            let mut sums = u32x8::load_array(simd, *counts);
            sums += sums.shift_elements_right::<1>(0);
            sums += sums.shift_elements_right::<2>(0);
            sums += sums.shift_elements_right::<4>(0);
            (sums + total).store_array(counts);
            total += sums[LANES - 1];
        }
        self.stride = grid.stride as usize;
        grid
    }

    #[inline(always)]
    fn sort<'a>(&mut self, lists: impl Iterator<Item = &'a List>, bodies: &[Body]) {
        let (length, starts, mut first) = (self.count + 2 * LANES, &mut self.starts[..], 0);
        let (rows, places) = (room(&mut self.rows, length), room(&mut self.places, length));
        for List { slots, .. } in lists {
            let listed = self.listed_fine[first..].iter().zip(&self.listed_places[first..]);
            for ((&slot, rank), (&fine, &place)) in
                slots.iter().zip(&mut self.ranks[first..]).zip(listed)
            {
                let start = &mut starts[*rank as u32 as usize];
                let at = *start - 1;
                (*start, *rank) = (at, at as i32);
                rows[at as usize] = steering::row_of(fine, &bodies[(slot & !GHOST) as usize]);
                places[at as usize] = place;
            }
            first += slots.len();
        }
        rows[self.count..][..LANES].fill(Row::default());
    }

    #[inline(always)]
    fn fill_columns<S: Simd>(&mut self, simd: S, grid: Grid, coarseness: u32) {
        let (count, length, rows, places) =
            (self.count, self.count + 2 * LANES, &self.rows, &self.places);
        let (extents, squares) = (room(&mut self.extents, length), room(&mut self.squares, length));
        let from = rows.as_chunks::<LANES>().0.iter().zip(places.as_chunks().0);
        let to = extents.as_chunks_mut().0.iter_mut().zip(squares.as_chunks_mut().0);
        for ((rows, &places), (extents, squares)) in from.zip(to).take(count.div_ceil(LANES)) {
            let [_, _, size, _] = gather(simd, rows, &IN_ORDER);
            // Rounding may have put two places further apart by up to the root of 2.
            ((((size & 0xffff) + (size >> 16)) >> coarseness) + 2).store_array(extents);
            grid.squares(i32x8::load_array(simd, places)).store_array(squares);
        }
        squares[count..].fill(NO_SQUARE);
    }
}

#[derive(Clone, Copy)]
struct Grid {
    corner: i32,
    /// `2^16` over a square's side, rounded down.
    scale: i32,
    stride: i32,
    rows: i32,
}

impl Grid {
    /// The grid for bodies in these places that affect each other within `reach`.
    #[inline(always)]
    fn over<S: Simd>(simd: S, places: &[[i32; LANES]], reach: u32) -> Self {
        let (mut least, mut most) = (i16x16::splat(simd, i16::MAX), i16x16::splat(simd, i16::MIN));
        for &places in places {
            let halves: i16x16<S> = i32x8::load_array(simd, places).bitcast();
            (least, most) = (least.min(halves), most.max(halves));
        }
        let [least, most]: [i32x8<S>; 2] = [least.bitcast(), most.bitcast()];
        let (left, top) = (((least << 16) >> 16).reduce_min(), (least >> 16).reduce_min());
        let (width, height) =
            (((most << 16) >> 16).reduce_max() - left, (most >> 16).reduce_max() - top);
        let area =
            width as u32 * height as u32 / (SQUARES_PER_BODY * (places.len() * LANES) as u32);
        let side = reach + 2;
        let scale = (1 << 16) / side.max(1 << (area.max(1).ilog2() / 2)) as i32;
        let last = |length: i32| (length * scale) >> 16;
        Self { corner: pack(left, top), scale, stride: last(width) + 2, rows: last(height) + 1 }
    }

    #[inline(always)]
    fn squares<S: Simd>(self, places: i32x8<S>) -> i32x8<S> {
        let offset = subtract_halves(places, i32x8::splat(places.simd, self.corner));
        let (x, y) = (offset & 0xffff, (offset >> 16) & 0xffff);
        ((y * self.scale) >> 16) * self.stride + ((x * self.scale) >> 16)
    }
}
