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
                let (down, tiles) =
                    (apart(query.from.y, row), &self.tiles[(row * self.columns) as usize..]);
                for (columns, step) in [(own_column..right + 1, 1), (left..own_column, -1)] {
                    let mut column = if step > 0 { columns.start } else { columns.end - 1 };
                    while columns.contains(&column) {
                        let tile = tiles[column as usize];
                        if tile.teams & query.teams != 0
                            && down + apart(query.from.x, column) <= farthest.min(best.score)
                        {
                            self.search_tile(simd, tile, query, accept, &mut best);
                        }
                        column += step;
                    }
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
        accept: &impl Fn(usize) -> bool,
        best: &mut Best,
    ) {
        let (width, end) = (S::i32s::LEN, tile.entries().end);
        let from: S::i16s = S::i32s::splat(simd, place(query.from)).bitcast();
        let nothing = S::i32s::splat(simd, i32::MAX);
        for at in tile.entries().step_by(width) {
            let offset =
                S::i32s::from_slice(simd, &self.places[at..at + width]).bitcast::<S::i16s>() - from;
            let traits = S::i32s::from_slice(simd, &self.traits[at..at + width]);
            let teams = S::i32s::splat(simd, query.teams as i32) >> ((traits >> Traits::TEAM_SHIFT) & 31);
            let reach: S::i16s = ((traits & Traits::RADIUS) + coarse(query.reach)).bitcast();
            let square = offset.pairwise_dot_product(offset);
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
