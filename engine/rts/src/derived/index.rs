//! A spatial index of the units, to find who is near a place.
//!
//! Its cost follows the number of units and not the size of the map, because only the tiles in use
//! are ever cleared or visited.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use tercio_core::{Fx, Pos};

use super::Memo;
use crate::map::Map;
use crate::state::Units;
use crate::store::Revision;

/// A tile is `1 << TILE_SHIFT` cells a side.
pub(crate) const TILE_SHIFT: u32 = 3;
/// A district is `1 << DISTRICT_SHIFT` tiles a side. It tells a unit quickly that no enemy is near.
const DISTRICT_SHIFT: u32 = 1;
/// Lengths here are in 1/128 of a cell, so that any offset within range fits 16 bits.
const COARSE_SHIFT: u32 = 9;
const TILE_LENGTH_SHIFT: u32 = TILE_SHIFT + 16 - COARSE_SHIFT;
/// Lanes that a vector may read past the last entry.
const PADDING: usize = 16;
/// In a score, each step of target rank counts for more than any squared distance within range.
const RANK_SHIFT: u32 = 28;

#[derive(Clone, Copy, Default)]
struct Tile {
    /// Where its entries end.
    end: u32,
    count: u32,
    /// The bits of the teams that stand in it.
    teams: u32,
}

/// The units, sorted by the tile that they stand in.
#[derive(Default)]
struct TileGrid {
    tiles: Vec<Tile>,
    columns: i32,
    rows: i32,
    /// The tiles that are not empty.
    used: Vec<u32>,
    /// For each district, the teams that stand within anyone's acquire range of it.
    districts: Vec<u32>,
    /// The districts that are not empty.
    marked: Vec<u32>,
    /// The largest radius or half footprint.
    widest: Fx,
    // The entries, by tile and then by slot.
    slots: Vec<u32>,
    /// x and y in 16 bits each, wrapping.
    places: Vec<i32>,
    /// The radius, the layer's bit from bit 16, and the target rank from `RANK_SHIFT`.
    traits: Vec<i32>,
    team_bits: Vec<i32>,
}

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

/// The best target so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Best {
    score: i32,
    slot: u32,
}

fn coarse(length: Fx) -> i32 {
    length.to_bits() >> COARSE_SHIFT
}

/// The number of the tile that holds a position, in a grid of this many columns.
#[inline]
fn tile_of(columns: i32, position: Pos) -> usize {
    ((position.y.floor() >> TILE_SHIFT) * columns + (position.x.floor() >> TILE_SHIFT)) as usize
}

fn place(position: Pos) -> i32 {
    coarse(position.x) & 0xffff | coarse(position.y) << 16
}

/// The spatial index. It can be read only through [`of`](Self::of), so it is never out of date.
#[derive(Default)]
pub(crate) struct UnitIndex {
    /// The revision of the positions, and the longest acquire range, at the last rebuild.
    built: Memo<(Revision, Fx)>,
    grid: TileGrid,
}

impl UnitIndex {
    /// The index of the units as they stand now. It is first rebuilt if any has moved, appeared or
    /// gone.
    pub fn of<'a>(&'a mut self, map: &Map, units: &'a Units) -> Nearby<'a> {
        if self.built.update((units.positions.revision(), units.longest_acquire())) {
            self.grid.rebuild(map, units);
        }
        Nearby { grid: &self.grid, units }
    }

    pub(super) fn reset(&mut self) {
        self.built = Memo::default();
    }
}

/// Answers questions about who is where. While it lives, no unit can move.
#[derive(Clone, Copy)]
pub(crate) struct Nearby<'a> {
    grid: &'a TileGrid,
    units: &'a Units,
}

impl<'a> Nearby<'a> {
    /// The slots of all that lie partly within `reach` of `centre`, in no set order.
    pub fn within(self, centre: Pos, reach: Fx) -> impl Iterator<Item = usize> {
        self.around(centre, reach)
            .filter(move |&slot| self.units.shape(slot).is_within(reach, centre))
    }

    /// Those [`within`](Self::within) `reach` of `centre`, and the others in their tiles.
    pub fn around(self, centre: Pos, reach: Fx) -> impl Iterator<Item = usize> {
        let grid = self.grid;
        let ([left, right], [top, bottom]) = grid.span(centre, reach);
        let tiles = (top..=bottom)
            .flat_map(move |row| (left..=right).map(move |column| row * grid.columns + column));
        tiles.flat_map(|tile| grid.slots_in(tile as u32)).map(|&slot| slot as usize)
    }

    /// The slots of each tile in which someone of `team` stands, rising within a tile.
    pub fn tiles_of(self, team: u8) -> impl Iterator<Item = &'a [u32]> {
        let grid = self.grid;
        let held =
            grid.used.iter().filter(move |&&tile| grid.tiles[tile as usize].teams >> team & 1 != 0);
        held.map(|&tile| grid.slots_in(tile))
    }

    /// The bits of the teams that may have someone within anyone's acquire range of `position`.
    #[inline]
    pub fn teams_near(self, position: Pos) -> u32 {
        let (column, row) = (position.x.floor() >> TILE_SHIFT, position.y.floor() >> TILE_SHIFT);
        self.grid.districts[self.grid.district(column, row)]
    }

    /// The best target that `accept` allows: the lowest target rank, then the nearest, then the
    /// lowest slot.
    pub fn best_target(
        self,
        level: Level,
        query: &TargetQuery,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let grid = self.grid;
        let best = dispatch!(level, simd => grid.search(simd, query, &accept));
        (best.score < i32::MAX).then_some(best.slot as usize)
    }
}

impl TileGrid {
    fn rebuild(&mut self, map: &Map, units: &Units) {
        let side = |cells: i32| ((cells - 1) >> TILE_SHIFT) + 1;
        self.used.drain(..).for_each(|tile| self.tiles[tile as usize] = Tile::default());
        self.marked.drain(..).for_each(|district| self.districts[district as usize] = 0);
        (self.columns, self.rows) = (side(map.width()), side(map.height()));
        self.tiles.resize((self.columns * self.rows) as usize, Tile::default());
        self.districts.resize(self.district(self.columns - 1, self.rows - 1) + 1, 0);
        self.count(units);
        self.fill(units);
        self.mark_districts(units.longest_acquire());
    }

    #[inline]
    fn district(&self, column: i32, row: i32) -> usize {
        ((row >> DISTRICT_SHIFT) * ((self.columns >> DISTRICT_SHIFT) + 1)
            + (column >> DISTRICT_SHIFT)) as usize
    }

    /// Counts each tile's units, and leaves `end` at where its entries start.
    fn count(&mut self, units: &Units) {
        for (identity, &position) in units.identities().iter().zip(units.positions.iter()) {
            if identity.is_present() {
                let number = tile_of(self.columns, position);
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

    /// Writes each unit's entry, which moves each tile's `end` from its start to its end.
    fn fill(&mut self, units: &Units) {
        let length = units.living() + PADDING;
        self.slots.resize(length, 0);
        let (tiles, slots) = (&mut self.tiles[..], &mut self.slots[..length]);
        let [places, traits, team_bits] = [&mut self.places, &mut self.traits, &mut self.team_bits]
            .map(|column| {
                column.resize(length, 0);
                &mut column[..length]
            });
        let (columns, mut widest) = (self.columns, Fx::ZERO);
        let rows = units.identities().iter().zip(units.positions.iter());
        for (slot, (identity, &position)) in rows.enumerate() {
            if identity.is_present() {
                let tile = &mut tiles[tile_of(columns, position)];
                let entry = tile.end as usize;
                tile.end += 1;
                let stats = units.base_stats(identity.owner, identity.kind());
                let rank = if identity.has_status { units.stats(slot) } else { stats }.target_rank;
                widest = widest.max(stats.radius);
                slots[entry] = slot as u32;
                places[entry] = place(position);
                traits[entry] = coarse(stats.radius)
                    | i32::from(stats.layer) << 16
                    | i32::from(rank) << RANK_SHIFT;
                team_bits[entry] = 1 << identity.team;
            }
        }
        self.widest = widest;
    }

    fn mark_districts(&mut self, longest_acquire: Fx) {
        let reach = ((longest_acquire + self.widest * 2).ceil() >> TILE_SHIFT) + 1;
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

    /// The first and last column and row of the tiles whose units can lie within `reach` of
    /// `centre`.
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

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        query: &TargetQuery,
        accept: &impl Fn(usize) -> bool,
    ) -> Best {
        let ([left, right], [top, bottom]) = self.span(query.from, query.reach);
        let farthest = (coarse(query.reach) + coarse(self.widest)).pow(2);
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
        best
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
        let (width, end) = (S::i32s::LEN, tile.end as usize);
        let from: S::i16s = S::i32s::splat(simd, place(query.from)).bitcast();
        let nothing = S::i32s::splat(simd, i32::MAX);
        for at in (end - tile.count as usize..end).step_by(width) {
            let offset =
                S::i32s::from_slice(simd, &self.places[at..at + width]).bitcast::<S::i16s>() - from;
            let traits = S::i32s::from_slice(simd, &self.traits[at..at + width]);
            let teams = S::i32s::from_slice(simd, &self.team_bits[at..at + width]);
            let reach: S::i16s = ((traits & 0xffff) + coarse(query.reach)).bitcast();
            let square = offset.pairwise_dot_product(offset);
            let wanted = S::mask32s::from_bitmask(simd, (1 << (end - at).min(width)) - 1)
                & square.simd_le(reach.pairwise_dot_product(reach))
                & (teams & query.teams as i32).simd_ne(0)
                & (traits & (i32::from(query.layers) << 16)).simd_ne(0);
            let mut scores = wanted.select(square + (traits & (3 << RANK_SHIFT)), nothing);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    #[test]
    fn the_index_follows_units_that_appear_and_move() {
        let (mut world, mut index) = (world(), UnitIndex::default());
        let mut near = |world: &crate::World| -> Vec<usize> {
            index.of(&world.setup.map, &world.state.units).within(at(5, 5), Fx::ONE).collect()
        };
        assert!(near(&world).is_empty());
        let soldier = spawn(&mut world, 0, "soldier", at(5, 5));
        assert_eq!(near(&world), [soldier]);
        *world.state.units.positions.edit(soldier) = at(28, 28);
        assert!(near(&world).is_empty());
    }

    #[test]
    fn a_fighter_is_a_better_target_than_a_nearer_worker() {
        let mut world = world();
        let worker = spawn(&mut world, 1, "worker", at(6, 5));
        let soldier = spawn(&mut world, 1, "soldier", at(9, 5));
        let nearby = world.derived.index.of(&world.setup.map, &world.state.units);
        let query =
            TargetQuery { from: at(5, 5), reach: Fx::from_int(8), teams: 2, layers: u8::MAX };
        assert_eq!(nearby.best_target(Level::new(), &query, |_| true), Some(soldier));
        assert_eq!(nearby.best_target(Level::new(), &query, |it| it != soldier), Some(worker));
    }
}
