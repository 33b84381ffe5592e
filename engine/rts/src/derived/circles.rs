//! The search of the index for all who lie within a circle.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8};
use tercio_core::{Fx, Pos};

use super::tiles::{LANES, Tiles, Traits, coarse, place, square_between};
use crate::state::Units;

/// A tile's entries are tested this many at a time, which is a bit each in one word.
const BATCH: usize = 64;
/// Beyond this reach, an offset between two places of the index may wrap.
const MAX_QUICK_REACH: Fx = Fx::from_int(200);

/// Gives the slot and the team of each unit that lies partly within a circle.
pub(crate) struct Within<'a> {
    tiles: &'a Tiles,
    units: &'a Units,
    centre: Pos,
    reach: Fx,
    /// The tiles that are left of this row, and the first tiles of the rows after it.
    row: Range<usize>,
    next_rows: std::iter::StepBy<Range<usize>>,
    width: usize,
    /// The entries that are left of this tile.
    entries: Range<usize>,
    /// The first entry of the batch. The index's places are rounded, so it has a bit for each entry
    /// that may be within the circle, and another for each that surely is.
    first: usize,
    maybe: u64,
    surely: u64,
}

impl<'a> Within<'a> {
    #[inline]
    pub(super) fn new(tiles: &'a Tiles, units: &'a Units, centre: Pos, reach: Fx) -> Self {
        let ([left, right], [top, bottom]) = tiles.span(centre, reach);
        let [start, end] = [top, bottom + 1].map(|row| (row * tiles.columns + left) as usize);
        Self {
            tiles,
            units,
            centre,
            reach,
            row: 0..0,
            next_rows: (start..end).step_by(tiles.columns as usize),
            width: (right + 1 - left).max(0) as usize,
            entries: 0..0,
            first: 0,
            maybe: 0,
            surely: 0,
        }
    }

    /// Tests batches until one has a candidate.
    fn next_batch(&mut self) -> Option<()> {
        while self.maybe == 0 {
            while self.entries.is_empty() {
                match self.row.next() {
                    Some(tile) => self.entries = self.tiles.tiles[tile].entries(),
                    None => self.row = self.next_rows.next().map(|it| it..it + self.width)?,
                }
            }
            let count = self.entries.len().min(BATCH);
            self.first = self.entries.start;
            self.entries.start += count;
            let is_quick =
                (Fx::ZERO..MAX_QUICK_REACH).contains(&self.reach) && self.tiles.holds(self.centre);
            [self.maybe, self.surely] = match is_quick {
                true => dispatch!(Level::new(), simd => self.test(simd, count)),
                false => [u64::MAX, 0],
            };
            self.maybe &= u64::MAX >> (BATCH - count);
        }
        Some(())
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, count: usize) -> [u64; 2] {
        let padded = self.first..self.first + count.next_multiple_of(LANES);
        let [places, traits] = [&self.tiles.places, &self.tiles.traits]
            .map(|it| it[padded.clone()].as_chunks::<LANES>().0);
        let (from, zero) = (i32x8::splat(simd, place(self.centre)), i32x8::splat(simd, 0));
        let (mut maybe, mut surely) = (0, 0);
        for (&places, &traits) in places.iter().zip(traits).rev() {
            let square = square_between(i32x8::load_array(simd, places), from);
            let radius = i32x8::load_array(simd, traits) & Traits::RADIUS;
            let touch = radius + coarse(self.reach);
            // A building's corners reach half as far again as its sides.
            let (most, least) = (touch + (radius >> 1) + 4, (touch - 2).max(0));
            maybe = maybe << LANES | square.simd_le(square_between(most, zero)).to_bitmask();
            surely = surely << LANES | square.simd_lt(square_between(least, zero)).to_bitmask();
        }
        [maybe, surely]
    }
}

impl Iterator for Within<'_> {
    type Item = (usize, u8);

    #[inline]
    fn next(&mut self) -> Option<(usize, u8)> {
        loop {
            if self.maybe == 0 {
                self.next_batch()?;
            }
            let bit = self.maybe.trailing_zeros() as usize;
            self.maybe &= self.maybe - 1;
            let slot = self.tiles.slots[self.first + bit] as usize;
            if self.surely >> bit & 1 != 0
                || self.units.shape(slot).is_within(self.reach, self.centre)
            {
                return Some((slot, Traits(self.tiles.traits[self.first + bit]).team()));
            }
        }
    }
}
