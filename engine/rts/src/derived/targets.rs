//! The search of the index for a unit's best target.

use fearless_simd::prelude::*;
use tercio_core::{Fx, Pos};

use super::tiles::{CELL_SHIFT, TILE_SHIFT, Tile, Tiles, Traits, coarse, place};

const TILE_LENGTH_SHIFT: u32 = TILE_SHIFT + CELL_SHIFT;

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

impl Tiles {
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &self,
        simd: S,
        query: &TargetQuery,
        accept: &impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let ([left, right], [top, bottom]) = self.span(query.from, query.reach);
        let farthest = (coarse(query.reach) + coarse(self.widest())).pow(2);
        let apart = |along: Fx, tile: i32| {
            let low = (tile << TILE_LENGTH_SHIFT) - coarse(along);
            low.max(1 - low - (1 << TILE_LENGTH_SHIFT)).max(0).pow(2)
        };
        let (own_column, own_row) =
            (query.from.x.floor() >> TILE_SHIFT, query.from.y.floor() >> TILE_SHIFT);
        let mut best = Best { score: i32::MAX, slot: 0 };
        // Outward from the searcher, so that a near target soon rules out the further tiles.
        for (rows, row_step) in [(own_row..bottom + 1, 1), (top..own_row, -1)] {
            let mut row = if row_step > 0 { rows.start } else { rows.end - 1 };
            while rows.contains(&row) && apart(query.from.y, row) <= farthest.min(best.score) {
                let down = apart(query.from.y, row);
                let tiles =
                    &self.tiles[(row * self.columns + left) as usize..][..=(right - left) as usize];
                let held = tiles
                    .iter()
                    .rev()
                    .fold(0_u64, |held, tile| held << 1 | u64::from(tile.teams & query.teams != 0));
                let mut after = held & u64::MAX << (own_column - left);
                let mut before = held ^ after;
                while after | before != 0 {
                    let index = if after != 0 { after.trailing_zeros() } else { before.ilog2() };
                    let is_near =
                        down + apart(query.from.x, left + index as i32) <= farthest.min(best.score);
                    if is_near {
                        self.search_tile(
                            simd,
                            tiles[index as usize],
                            query,
                            farthest,
                            accept,
                            &mut best,
                        );
                    }
                    let side = if after != 0 { &mut after } else { &mut before };
                    *side = if is_near { *side ^ 1 << index } else { 0 };
                }
                row += row_step;
            }
        }
        (best.score < i32::MAX).then_some(best.slot as usize)
    }

    #[inline(always)]
    fn search_tile<S: Simd>(
        &self,
        simd: S,
        tile: Tile,
        query: &TargetQuery,
        farthest: i32,
        accept: &impl Fn(usize) -> bool,
        best: &mut Best,
    ) {
        let (width, end) = (S::i32s::LEN, tile.entries().end);
        let from: S::i16s = S::i32s::splat(simd, place(query.from)).bitcast();
        let nothing = S::i32s::splat(simd, i32::MAX);
        let places = &self.places[tile.entries().start..end + width - 1];
        for (at, places) in tile.entries().step_by(width).zip(places.chunks_exact(width)) {
            let offset = S::i32s::from_slice(simd, places).bitcast::<S::i16s>() - from;
            let square = offset.pairwise_dot_product(offset);
            if square.simd_gt(farthest.min(best.score)).all_true() {
                continue;
            }
            let traits = S::i32s::from_slice(simd, &self.traits[at..at + width]);
            let teams =
                S::i32s::splat(simd, query.teams as i32) >> ((traits >> Traits::TEAM_SHIFT) & 31);
            let reach: S::i16s = ((traits & Traits::RADIUS) + coarse(query.reach)).bitcast();
            let wanted = S::mask32s::from_bitmask(simd, (1 << (end - at).min(width)) - 1)
                & square.simd_le(reach.pairwise_dot_product(reach))
                & (teams & 1).simd_ne(0)
                & (traits & (i32::from(query.layers) << Traits::LAYER_SHIFT)).simd_ne(0);
            let mut scores = wanted.select(square + (traits & (3 << Traits::RANK_SHIFT)), nothing);
            while scores.simd_le(best.score.min(i32::MAX - 1)).any_true() {
                let score = scores.reduce_min();
                let lane = scores.simd_eq(score).to_bitmask().trailing_zeros();
                let candidate = Best { score, slot: self.slots[at + lane as usize] };
                if candidate > *best || accept(candidate.slot as usize) {
                    *best = candidate.min(*best);
                    break;
                }
                scores = S::mask32s::from_bitmask(simd, 1 << lane).select(nothing, scores);
            }
        }
    }
}
