//! Units sorted by tile, to find who is near a place.
//!
//! It is rebuilt when it is needed and something has moved. The cost follows the number of units,
//! because only the tiles in use are ever cleared or visited.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tercio_core::{Fx, Pos};

use super::{Life, World};

/// A tile is `1 << TILE_SHIFT` cells a side.
pub(crate) const TILE_SHIFT: u32 = 3;
/// Districts, of this many tiles a side as a shift, answer quickly that no enemy is near.
const DISTRICT_SHIFT: u32 = 1;
/// Lengths here are in 1/128 of a cell, so that any offset within range fits 16 bits.
const COARSE_SHIFT: u32 = 9;
const TILE_LENGTH_SHIFT: u32 = TILE_SHIFT + 16 - COARSE_SHIFT;
/// Lanes that a vector may read past the last entry.
const PADDING: usize = 16;
/// Each step of harmlessness counts for more than any squared distance within range.
const HARMLESS_SHIFT: u32 = 28;

#[derive(Clone, Copy, Default)]
struct Tile {
    /// Where its entries end.
    end: u32,
    count: u32,
    /// The bits of the teams that stand in it.
    teams: u32,
}

#[derive(Default)]
pub(crate) struct Index {
    tiles: Vec<Tile>,
    columns: i32,
    rows: i32,
    /// The tiles that are not empty.
    used: Vec<u32>,
    /// For each district, the teams that stand within anyone's acquire range of it.
    districts: Vec<u32>,
    marked: Vec<u32>,
    /// The largest radius or half footprint.
    widest: Fx,
    // The entries, by tile and then by slot.
    slots: Vec<u32>,
    /// x and y in 16 bits each, wrapping.
    places: Vec<i32>,
    /// The radius, the layer's bit from bit 16, and the harmlessness from `HARMLESS_SHIFT`.
    traits: Vec<i32>,
    team_bits: Vec<i32>,
}

/// What a unit is looking for.
pub(crate) struct Quarry {
    pub from: Pos,
    /// From the searcher's centre to the target's edge.
    pub reach: Fx,
    /// The bits of the teams, and of the layers.
    pub teams: u32,
    pub layers: u8,
}

/// The best target so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Best {
    score: i32,
    slot: u32,
}

fn coarse(length: Fx) -> i32 {
    length.to_bits() >> COARSE_SHIFT
}

fn place(position: Pos) -> i32 {
    coarse(position.x) & 0xffff | coarse(position.y) << 16
}

impl World {
    pub(crate) fn refresh_index(&mut self) {
        if !std::mem::replace(&mut self.scratch.fresh.index, true) {
            let mut index = std::mem::take(&mut self.scratch.index);
            index.rebuild(self);
            self.scratch.index = index;
        }
    }

    /// Lists, in order, the slots of all that lie partly within `reach` of `centre`.
    /// The index must be fresh.
    pub(crate) fn list_within(&self, centre: Pos, reach: Fx, slots: &mut Vec<u32>) {
        slots.extend(self.within(centre, reach));
        slots.sort_unstable();
    }

    /// The slots that [`list_within`](Self::list_within) gives, in no set order.
    pub(crate) fn within(&self, centre: Pos, reach: Fx) -> impl Iterator<Item = u32> {
        debug_assert!(self.scratch.fresh.index);
        let index = &self.scratch.index;
        let ([left, right], [top, bottom]) = index.span(centre, reach);
        let tiles = (top..=bottom)
            .flat_map(move |row| (left..=right).map(move |column| row * index.columns + column));
        let slots = tiles.flat_map(|tile| index.slots_in(tile as u32)).copied();
        slots.filter(move |&slot| self.site(slot as usize).is_within(reach, centre))
    }
}

impl Index {
    fn rebuild(&mut self, world: &World) {
        let side = |cells: i32| ((cells - 1) >> TILE_SHIFT) + 1;
        self.used.drain(..).for_each(|tile| self.tiles[tile as usize] = Tile::default());
        self.marked.drain(..).for_each(|district| self.districts[district as usize] = 0);
        (self.columns, self.rows) = (side(world.cache.map.width()), side(world.cache.map.height()));
        self.tiles.resize((self.columns * self.rows) as usize, Tile::default());
        self.districts.resize(self.district(self.columns - 1, self.rows - 1) + 1, 0);
        self.count(world);
        self.fill(world);
        self.mark_districts(world.cache.farthest_acquire);
    }

    #[inline]
    fn tile_of(&self, position: Pos) -> usize {
        ((position.y.floor() >> TILE_SHIFT) * self.columns + (position.x.floor() >> TILE_SHIFT))
            as usize
    }

    #[inline]
    fn district(&self, column: i32, row: i32) -> usize {
        ((row >> DISTRICT_SHIFT) * ((self.columns >> DISTRICT_SHIFT) + 1)
            + (column >> DISTRICT_SHIFT)) as usize
    }

    /// Counts each tile's units, and leaves `end` at where its entries start.
    fn count(&mut self, world: &World) {
        for (identity, &position) in world.units.identities.iter().zip(world.units.positions.iter())
        {
            if identity.life != Life::Free {
                let number = self.tile_of(position);
                let tile = &mut self.tiles[number];
                if tile.count == 0 {
                    self.used.push(number as u32);
                }
                tile.count += 1;
                tile.teams |= 1 << identity.team;
            }
        }
        let mut total = 0;
        for &number in &self.used {
            let tile = &mut self.tiles[number as usize];
            tile.end = total;
            total += tile.count;
        }
    }

    fn fill(&mut self, world: &World) {
        let length = world.cache.living + PADDING;
        self.slots.resize(length, 0);
        [&mut self.places, &mut self.traits, &mut self.team_bits]
            .into_iter()
            .for_each(|column| column.resize(length, 0));
        let mut widest = Fx::ZERO;
        for (slot, (identity, &position)) in
            world.units.identities.iter().zip(world.units.positions.iter()).enumerate()
        {
            if identity.life != Life::Free {
                let number = self.tile_of(position);
                let entry = self.tiles[number].end as usize;
                self.tiles[number].end += 1;
                let stats = world.plain_stats(identity.owner, identity.kind());
                widest = widest.max(stats.radius);
                self.slots[entry] = slot as u32;
                self.places[entry] = place(position);
                self.traits[entry] = coarse(stats.radius)
                    | i32::from(stats.hit_as) << 16
                    | i32::from(stats.harmlessness) << HARMLESS_SHIFT;
                self.team_bits[entry] = 1 << identity.team;
            }
        }
        self.widest = widest;
    }

    fn mark_districts(&mut self, farthest_acquire: Fx) {
        let reach = ((farthest_acquire + self.widest * 2).ceil() >> TILE_SHIFT) + 1;
        for index in 0..self.used.len() {
            let number = self.used[index] as i32;
            let (column, row, teams) =
                (number % self.columns, number / self.columns, self.tiles[number as usize].teams);
            let (left, right) = ((column - reach).max(0), (column + reach).min(self.columns - 1));
            for row in (row - reach).max(0) >> DISTRICT_SHIFT
                ..=(row + reach).min(self.rows - 1) >> DISTRICT_SHIFT
            {
                for district in self.district(left, row << DISTRICT_SHIFT)
                    ..=self.district(right, row << DISTRICT_SHIFT)
                {
                    if self.districts[district] == 0 {
                        self.marked.push(district as u32);
                    }
                    self.districts[district] |= teams;
                }
            }
        }
    }

    /// The first and last column and row of the tiles whose units can lie within `reach` of `centre`.
    #[inline]
    fn span(&self, centre: Pos, reach: Fx) -> ([i32; 2], [i32; 2]) {
        let reach = reach + self.widest;
        let ends = |along: Fx, tiles: i32| {
            [along - reach, along + reach]
                .map(|end| (end.floor() >> TILE_SHIFT).clamp(0, tiles - 1))
        };
        (ends(centre.x, self.columns), ends(centre.y, self.rows))
    }

    fn slots_in(&self, tile: u32) -> &[u32] {
        let tile = self.tiles[tile as usize];
        &self.slots[(tile.end - tile.count) as usize..tile.end as usize]
    }

    /// The slots of each tile in which someone of `team` stands, rising within a tile.
    pub fn tiles_of(&self, team: u8) -> impl Iterator<Item = &[u32]> {
        let held =
            self.used.iter().filter(move |&&tile| self.tiles[tile as usize].teams >> team & 1 != 0);
        held.map(|&tile| self.slots_in(tile))
    }

    /// The teams that may have someone within anyone's acquire range of `position`.
    #[inline]
    pub fn teams_near(&self, position: Pos) -> u32 {
        self.districts
            [self.district(position.x.floor() >> TILE_SHIFT, position.y.floor() >> TILE_SHIFT)]
    }

    /// The best target that `accept` allows: a fighter before another unit before another building,
    /// then the nearest, then the lowest slot.
    pub fn best_target(
        &self,
        level: Level,
        quarry: &Quarry,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let best = dispatch!(level, simd => self.search(simd, quarry, &accept));
        (best.score < i32::MAX).then_some(best.slot as usize)
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, quarry: &Quarry, accept: &impl Fn(usize) -> bool) -> Best {
        let ([left, right], [top, bottom]) = self.span(quarry.from, quarry.reach);
        let farthest = (coarse(quarry.reach) + coarse(self.widest)).pow(2);
        let apart = |along: Fx, tile: i32| {
            let low = (tile << TILE_LENGTH_SHIFT) - coarse(along);
            low.max(1 - low - (1 << TILE_LENGTH_SHIFT)).max(0).pow(2)
        };
        let (own_column, own_row) =
            (quarry.from.x.floor() >> TILE_SHIFT, quarry.from.y.floor() >> TILE_SHIFT);
        let mut best = Best { score: i32::MAX, slot: 0 };
        // Outward from the searcher, so that a near target soon rules out the further tiles.
        for (rows, row_step) in [(own_row..bottom + 1, 1), (top..own_row, -1)] {
            let mut row = if row_step > 0 { rows.start } else { rows.end - 1 };
            while rows.contains(&row) && apart(quarry.from.y, row) <= farthest.min(best.score) {
                let (down, tiles) =
                    (apart(quarry.from.y, row), &self.tiles[(row * self.columns) as usize..]);
                for (columns, step) in [(own_column..right + 1, 1), (left..own_column, -1)] {
                    let mut column = if step > 0 { columns.start } else { columns.end - 1 };
                    while columns.contains(&column) {
                        let tile = tiles[column as usize];
                        if tile.teams & quarry.teams != 0
                            && down + apart(quarry.from.x, column) <= farthest.min(best.score)
                        {
                            self.search_tile(simd, tile, quarry, accept, &mut best);
                        }
                        column += step;
                    }
                }
                row += row_step;
            }
        }
        best
    }

    #[inline(always)]
    fn search_tile<S: Simd>(
        &self,
        simd: S,
        tile: Tile,
        quarry: &Quarry,
        accept: &impl Fn(usize) -> bool,
        best: &mut Best,
    ) {
        let (width, end) = (S::i32s::LEN, tile.end as usize);
        let from: S::i16s = S::i32s::splat(simd, place(quarry.from)).bitcast();
        let nothing = S::i32s::splat(simd, i32::MAX);
        for at in (end - tile.count as usize..end).step_by(width) {
            let offset =
                S::i32s::from_slice(simd, &self.places[at..at + width]).bitcast::<S::i16s>() - from;
            let traits = S::i32s::from_slice(simd, &self.traits[at..at + width]);
            let teams = S::i32s::from_slice(simd, &self.team_bits[at..at + width]);
            let reach: S::i16s = ((traits & 0xffff) + coarse(quarry.reach)).bitcast();
            let square = offset.pairwise_dot_product(offset);
            let wanted = S::mask32s::from_bitmask(simd, (1 << (end - at).min(width)) - 1)
                & square.simd_le(reach.pairwise_dot_product(reach))
                & (teams & quarry.teams as i32).simd_ne(0)
                & (traits & (i32::from(quarry.layers) << 16)).simd_ne(0);
            let mut scores = wanted.select(square + (traits & (3 << HARMLESS_SHIFT)), nothing);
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
