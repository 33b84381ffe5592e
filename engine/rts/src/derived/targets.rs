//! The search of the index for a unit's best target.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u32x8};
use tercio_core::{Fx, Pos};

use super::tiles::{CELL_SHIFT, LANES, TILE_SHIFT, Tiles, Traits, coarse, place, square_between};

const TILE_LENGTH_SHIFT: u32 = TILE_SHIFT + CELL_SHIFT;
/// A tile's entries are scored this many at a time, which is a bit each in one word.
const BATCH: usize = 64;

/// What a unit is looking for.
pub(crate) struct TargetQuery {
    pub from: Pos,
    /// From the searcher's centre to the target's edge.
    pub reach: Fx,
    /// The bits of the teams that it may attack.
    pub teams: u32,
    /// The bits of the layers that it can hit.
    pub layers: u8,
}

/// The best target so far. In a score, each step of target rank counts for more than any squared
/// distance within range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Best {
    score: i32,
    slot: u32,
}

/// One search, while it goes from tile to tile.
pub(super) struct TargetSearch<'a, S, A> {
    simd: S,
    tiles: &'a Tiles,
    query: &'a TargetQuery,
    accept: &'a A,
    best: Best,
    /// The square of the greatest distance at which a better target could stand.
    bound: i32,
}

impl<'a, S: Simd, A: Fn(usize) -> bool> TargetSearch<'a, S, A> {
    /// The slot of the best target that `accept` allows.
    #[inline(always)]
    pub fn run(simd: S, tiles: &'a Tiles, query: &'a TargetQuery, accept: &'a A) -> Option<usize> {
        let ([left, right], [top, bottom]) = tiles.span(query.from, query.reach);
        let bound = (coarse(query.reach) + coarse(tiles.widest())).pow(2);
        let mut search =
            Self { simd, tiles, query, accept, best: Best { score: i32::MAX, slot: 0 }, bound };
        for row in (top..bottom + 1).step_by(LANES) {
            for column in (left..right + 1).step_by(LANES) {
                search.window(column..right + 1, row..(bottom + 1).min(row + LANES as i32));
            }
        }
        (search.best.score < i32::MAX).then_some(search.best.slot as usize)
    }

    /// Searches those of up to eight by eight tiles that hold an enemy. It takes the nearest first,
    /// so that a near target soon rules out the others.
    #[inline(always)]
    fn window(&mut self, columns: Range<i32>, rows: Range<i32>) {
        let (simd, from, width) = (self.simd, self.query.from, self.tiles.columns);
        let (lanes, nothing) =
            (i32x8::from_fn(simd, |lane| lane as i32), i32x8::splat(simd, i32::MAX));
        let low = ((lanes + columns.start) << TILE_LENGTH_SHIFT) - coarse(from.x);
        let apart_x = low.max(-low + (1 - (1 << TILE_LENGTH_SHIFT))).max(0);
        let (across, is_inside) =
            (square_between(apart_x, i32x8::splat(simd, 0)), lanes.simd_lt(columns.len() as i32));
        // A key is about the square of a tile's distance, with its place in the window in the low bits.
        let (mut buffer, mut least) = ([nothing; LANES], nothing);
        let keys = &mut buffer[..rows.len()];
        for (index, key) in (0..).zip(&mut *keys) {
            let first = ((rows.start + index) * width + columns.start) as usize;
            let teams =
                u32x8::from_slice(simd, &self.tiles.teams[first..first + LANES]) & self.query.teams;
            let square = (across + apart(from.y, rows.start + index)) & !63;
            *key = (is_inside & teams.simd_ne(0))
                .select(square | (lanes + index * LANES as i32), nothing);
            least = least.min(*key);
        }
        loop {
            let key = least.reduce_min();
            if key & !63 > self.bound {
                return;
            }
            let tile = (rows.start + (key >> 3 & 7)) * width + columns.start + (key & 7);
            let Range { start, end } = self.tiles.tiles[tile as usize].entries();
            for first in (start..end).step_by(BATCH) {
                self.entries(first..end.min(first + BATCH));
            }
            least = nothing;
            for &other in &*keys {
                least = least.min(other.simd_gt(key).select(other, nothing));
            }
        }
    }

    /// Scores up to a batch of entries without a branch, and then tries them from the best on.
    #[inline(always)]
    fn entries(&mut self, entries: Range<usize>) {
        let (simd, query) = (self.simd, self.query);
        let padded = entries.start..entries.start + entries.len().next_multiple_of(LANES);
        let places = self.tiles.places[padded.clone()].as_chunks::<LANES>().0;
        let (from, nothing) = (i32x8::splat(simd, place(query.from)), i32x8::splat(simd, i32::MAX));
        let mut nearest = nothing;
        for &places in places {
            nearest = nearest.min(square_between(i32x8::load_array(simd, places), from));
        }
        if nearest.simd_gt(self.bound).all_true() {
            return;
        }
        let mut buffer = [nothing; BATCH / LANES];
        let (scores, traits) =
            (&mut buffer[..places.len()], self.tiles.traits[padded].as_chunks().0);
        let mut left = i32x8::from_fn(simd, |lane| entries.len() as i32 - lane as i32);
        for (score, (&places, &traits)) in scores.iter_mut().zip(places.iter().zip(traits)) {
            let (square, traits) = (
                square_between(i32x8::load_array(simd, places), from),
                i32x8::load_array(simd, traits),
            );
            let teams =
                i32x8::splat(simd, query.teams as i32) >> ((traits >> Traits::TEAM_SHIFT) & 31);
            let reach = (traits & Traits::RADIUS) + coarse(query.reach);
            let layers = traits & (i32::from(query.layers) << Traits::LAYER_SHIFT);
            let is_wanted = left.min(teams & 1).min(layers).simd_gt(0)
                & square.simd_le(square_between(reach, i32x8::splat(simd, 0)));
            *score = is_wanted.select(square + (traits & (3 << Traits::RANK_SHIFT)), nothing);
            left -= LANES as i32;
        }
        loop {
            let mut least = nothing;
            for &score in &*scores {
                least = least.min(score);
            }
            let score = least.reduce_min();
            if score > self.best.score.min(i32::MAX - 1) {
                return;
            }
            let mut equal = 0_u64;
            for vector in scores.iter().rev() {
                equal = equal << LANES | vector.simd_eq(score).to_bitmask();
            }
            let index = equal.trailing_zeros() as usize;
            let candidate = Best { score, slot: self.tiles.slots[entries.start + index] };
            if candidate > self.best || (self.accept)(candidate.slot as usize) {
                self.best = candidate.min(self.best);
                self.bound = self.bound.min(self.best.score);
                return;
            }
            let lane = mask32x8::from_bitmask(simd, 1 << (index % LANES));
            scores[index / LANES] = lane.select(nothing, scores[index / LANES]);
        }
    }
}

/// The square of the distance along one axis from a coordinate to a row of tiles.
#[inline(always)]
fn apart(along: Fx, tile: i32) -> i32 {
    let low = (tile << TILE_LENGTH_SHIFT) - coarse(along);
    low.max(1 - low - (1 << TILE_LENGTH_SHIFT)).max(0).pow(2)
}
