//! The units, sorted by the tile that they stand in, and then by slot.
//!
//! Its cost follows the number of units that change, and not the size of the map.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};
use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};

use crate::map::Map;
use crate::state::Units;
use crate::store::Revision;

/// A tile is `1 << TILE_SHIFT` cells a side.
pub(crate) const TILE_SHIFT: u32 = 3;
/// Lengths here are in 1/128 of a cell, so that any offset within range fits 16 bits.
const COARSE_SHIFT: u32 = 9;
pub(super) const CELL_SHIFT: u32 = 16 - COARSE_SHIFT;
/// Entries in a vector. So many follow the last tile's, because a vector may read past it.
pub(super) const LANES: usize = 8;
/// When more than one unit in this many changes tile, it is quicker to sort all of them again.
const MOVER_SHARE: usize = 16;
/// The tile of a slot that has nothing on the map.
const NOWHERE: u32 = u32::MAX;

#[inline]
pub(super) fn coarse(length: Fx) -> i32 {
    length.to_bits() >> COARSE_SHIFT
}

/// x and y in 16 bits each, wrapping.
#[inline]
pub(super) fn place(position: Pos) -> i32 {
    coarse(position.x) & 0xffff | coarse(position.y) << 16
}

/// The squares of the distances between pairs of [places](place).
#[inline(always)]
pub(super) fn square_between<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> i32x8<S> {
    let offset = a.bitcast::<i16x16<S>>() - b.bitcast::<i16x16<S>>();
    offset.pairwise_dot_product(offset)
}

/// What the index knows of a unit beside its place, packed so that a vector holds several.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Traits(pub i32);

impl Traits {
    /// The bits of the radius, or of half the footprint.
    pub const RADIUS: i32 = 0x7ff;
    /// Where the bit of its layer, its team, its sight and whether it flies, and its rank start.
    pub const LAYER_SHIFT: u32 = 11;
    pub const TEAM_SHIFT: u32 = 16;
    const SIGHT_SHIFT: u32 = 21;
    pub const RANK_SHIFT: u32 = 28;

    #[inline]
    fn of(units: &Units, slot: usize) -> Self {
        let (identity, stats) = (units.identity(slot), units.stats(slot));
        let base = units.base_stats(identity.owner, identity.kind());
        Self(
            coarse(base.radius)
                | i32::from(base.layer) << Self::LAYER_SHIFT
                | i32::from(identity.team) << Self::TEAM_SHIFT
                | i32::from(stats.sight | u8::from(stats.flies) << 6) << Self::SIGHT_SHIFT
                | i32::from(stats.target_rank) << Self::RANK_SHIFT,
        )
    }

    #[inline]
    pub fn radius(self) -> i32 {
        self.0 & Self::RADIUS
    }

    #[inline]
    pub fn team(self) -> u8 {
        (self.0 >> Self::TEAM_SHIFT & 31) as u8
    }

    /// The radius of its sight, and whether it flies.
    #[inline]
    pub fn sight(self) -> (u8, bool) {
        ((self.0 >> Self::SIGHT_SHIFT & 63) as u8, self.0 >> Self::SIGHT_SHIFT & 64 != 0)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// Where its entries start, how many there are, and how many there is room for.
    start: u32,
    count: u32,
    room: u32,
}

impl Tile {
    #[inline]
    pub fn entries(self) -> Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }
}

/// Where a slot is filed.
#[derive(Clone, Copy)]
struct Home {
    tile: u32,
    entry: u32,
    traits: Traits,
}

#[derive(Default)]
pub(super) struct Tiles {
    pub tiles: Vec<Tile>,
    /// For each tile, the bits of the teams that stand in it.
    pub teams: Vec<u32>,
    pub columns: i32,
    pub rows: i32,
    /// The tiles that have room for entries, in no set order.
    used: Vec<u32>,
    homes: Vec<Home>,
    /// For each radius up to the largest, how many have it.
    radii: Vec<u32>,
    /// The slots whose homes have just changed, each with the tile that it is still listed in.
    movers: Vec<(u32, u32)>,
    // The entries.
    pub slots: Vec<u32>,
    pub places: Vec<i32>,
    pub traits: Vec<i32>,
    /// Tiles that outgrow their room leave gaps. With more entries than this, all are sorted again.
    most_entries: usize,
    /// Changes whenever a team comes to a tile or leaves it.
    pub teams_revision: Revision,
}

impl Tiles {
    /// Forgets every unit.
    pub fn clear(&mut self, map: &Map) {
        self.empty_tiles();
        [self.columns, self.rows] =
            [map.width(), map.height()].map(|it| ((it - 1) >> TILE_SHIFT) + 1);
        self.tiles.resize((self.columns * self.rows) as usize, Tile::default());
        self.teams.resize(self.tiles.len() + LANES, 0);
        self.homes.clear();
        self.radii.clear();
        self.teams_revision.bump();
    }

    /// Takes in what has changed since the identities and the positions had these revisions.
    pub fn update(&mut self, units: &Units, [identities, positions]: [Revision; 2]) {
        self.homes.reserve_exact(units.capacity().saturating_sub(self.homes.len()));
        self.homes.resize(units.len(), Home { tile: NOWHERE, entry: 0, traits: Traits::default() });
        // Once more are noted than this, all are sorted again, and the list is of no use.
        let limit = units.living() / MOVER_SHARE + 8;
        self.movers.clear();
        for slot in units.recast_since(identities).flatten() {
            self.note_identity(units, slot, limit);
        }
        for slots in units.positions.edited_since(positions) {
            self.note_positions(units, slots, limit);
        }
        if self.movers.len() >= limit || self.slots.len() > self.most_entries {
            return self.sort(units);
        }
        for index in 0..self.movers.len() {
            self.unlist(self.movers[index]);
        }
        for index in 0..self.movers.len() {
            let slot = self.movers[index].0;
            self.list(slot, units.positions[slot as usize]);
        }
    }

    /// The largest radius or half footprint, rounded up.
    #[inline]
    pub fn widest(&self) -> Fx {
        Fx::from_bits((self.radii.len() as i32) << COARSE_SHIFT)
    }

    pub fn holds(&self, position: Pos) -> bool {
        Rect::new(0, 0, self.columns << TILE_SHIFT, self.rows << TILE_SHIFT)
            .contains(Cell::of(position))
    }

    /// Each tile in which one of these teams stands: its column and row, its entries and its teams.
    pub fn held_by(&self, teams: u32) -> impl Iterator<Item = (Cell, Range<usize>, u32)> {
        let held =
            self.used.iter().filter(move |&&number| self.teams[number as usize] & teams != 0);
        held.map(|&number| {
            let at = Cell::new(number as i32 % self.columns, number as i32 / self.columns);
            (at, self.tiles[number as usize].entries(), self.teams[number as usize])
        })
    }

    /// The first and last column and row of the tiles whose units can lie within `reach` of
    /// `centre`.
    #[inline]
    pub fn span(&self, centre: Pos, reach: Fx) -> ([i32; 2], [i32; 2]) {
        let reach = i64::from(reach.to_bits()) + i64::from(self.widest().to_bits());
        let ends = |along: Fx, tiles: i32| {
            let tile = |by: i64| ((i64::from(along.to_bits()) + by) >> (16 + TILE_SHIFT)) as i32;
            [tile(-reach).max(0).min(tiles - 1), tile(reach).max(0).min(tiles - 1)]
        };
        (ends(centre.x, self.columns), ends(centre.y, self.rows))
    }

    #[inline]
    fn note_identity(&mut self, units: &Units, slot: usize, limit: usize) {
        let (old, is_present) = (self.homes[slot], units.identity(slot).is_present());
        let traits = if is_present { Traits::of(units, slot) } else { Traits::default() };
        if traits == old.traits && is_present == (old.tile != NOWHERE) {
            return;
        }
        if is_present {
            self.radii.resize(self.radii.len().max(traits.radius() as usize + 1), 0);
            self.radii[traits.radius() as usize] += 1;
        }
        if old.tile != NOWHERE {
            self.radii[old.traits.radius() as usize] -= 1;
            while self.radii.pop_if(|count| *count == 0).is_some() {}
        }
        let tile = if is_present { tile_of(self.columns, units.positions[slot]) } else { NOWHERE };
        self.homes[slot] = Home { tile, entry: NOWHERE, traits };
        self.movers.extend((self.movers.len() < limit).then_some((slot as u32, old.tile)));
    }

    #[inline]
    fn note_positions(&mut self, units: &Units, slots: Range<usize>, limit: usize) {
        let (columns, places) = (self.columns, &mut self.places[..]);
        let rows = self.homes[slots.clone()].iter_mut().zip(&units.positions[slots.clone()]);
        for (slot, (home, &position)) in (slots.start as u32..).zip(rows) {
            let tile = tile_of(columns, position);
            if tile == home.tile {
                // One whose identity has just changed has no entry yet.
                places
                    .get_mut(home.entry as usize)
                    .into_iter()
                    .for_each(|it| *it = place(position));
            } else if home.tile != NOWHERE {
                self.movers.extend((self.movers.len() < limit).then_some((slot, home.tile)));
                home.tile = tile;
            }
        }
    }

    /// Lists every unit afresh, with a little room to spare in each tile.
    fn sort(&mut self, units: &Units) {
        self.empty_tiles();
        for home in &self.homes {
            let Some(tile) = self.tiles.get_mut(home.tile as usize) else { continue };
            if tile.room == 0 {
                self.used.push(home.tile);
            }
            tile.room += 1;
            self.teams[home.tile as usize] |= 1 << home.traits.team();
        }
        let mut total = 0;
        for &number in &self.used {
            let tile = &mut self.tiles[number as usize];
            (tile.start, tile.room) = (total, tile.room + tile.room / 16 + 1);
            total += tile.room;
        }
        self.resize(total as usize);
        self.most_entries = total as usize * 9 / 8 + 256;
        let (length, tiles) = (total as usize, &mut self.tiles[..]);
        let (slots, places, traits) =
            (&mut self.slots[..length], &mut self.places[..length], &mut self.traits[..length]);
        for (slot, (home, &position)) in (0..).zip(self.homes.iter_mut().zip(&units.positions[..]))
        {
            let Some(tile) = tiles.get_mut(home.tile as usize) else { continue };
            home.entry = tile.start + tile.count;
            tile.count += 1;
            let entry = home.entry as usize;
            (slots[entry], places[entry], traits[entry]) = (slot, place(position), home.traits.0);
        }
        self.teams_revision.bump();
    }

    fn empty_tiles(&mut self) {
        for tile in self.used.drain(..) {
            (self.tiles[tile as usize], self.teams[tile as usize]) = Default::default();
        }
    }

    fn resize(&mut self, entries: usize) {
        fn resize<T: Clone + Default>(column: &mut Vec<T>, length: usize) {
            if length > column.capacity() {
                column.reserve_exact(length + length / 8 - column.len());
            }
            column.resize(length, T::default());
        }
        resize(&mut self.slots, entries + LANES);
        resize(&mut self.places, entries + LANES);
        resize(&mut self.traits, entries + LANES);
    }

    /// Takes a slot out of a tile.
    fn unlist(&mut self, (slot, number): (u32, u32)) {
        let Some(&tile) = self.tiles.get(number as usize) else { return };
        let entry = self.entry_for(tile, slot);
        self.shift(entry + 1..tile.entries().end, entry);
        let left = Tile { count: tile.count - 1, ..tile };
        let teams =
            self.traits[left.entries()].iter().fold(0, |all, &it| all | 1 << Traits(it).team());
        self.replace(number, left, teams);
    }

    /// Puts a slot into the tile that its home names. A full tile moves to the end of the entries.
    fn list(&mut self, slot: u32, position: Pos) {
        let Home { tile: number, traits, .. } = self.homes[slot as usize];
        let Some(mut tile) = self.tiles.get(number as usize).copied() else { return };
        if tile.count == tile.room {
            self.used.extend((tile.room == 0).then_some(number));
            let (end, room) = (self.slots.len().saturating_sub(LANES), tile.room * 3 / 2 + 4);
            self.resize(end + room as usize);
            self.shift(tile.entries(), end);
            (tile.start, tile.room) = (end as u32, room);
        }
        let entry = self.entry_for(tile, slot);
        self.shift(entry..tile.entries().end, entry + 1);
        (self.slots[entry], self.places[entry], self.traits[entry]) =
            (slot, place(position), traits.0);
        self.homes[slot as usize].entry = entry as u32;
        self.replace(
            number,
            Tile { count: tile.count + 1, ..tile },
            self.teams[number as usize] | 1 << traits.team(),
        );
    }

    /// Where a slot is listed in a tile, or would be.
    fn entry_for(&self, tile: Tile, slot: u32) -> usize {
        tile.start as usize + self.slots[tile.entries()].partition_point(|&it| it < slot)
    }

    fn shift(&mut self, entries: Range<usize>, to: usize) {
        for (entry, &slot) in (to as u32..).zip(&self.slots[entries.clone()]) {
            self.homes[slot as usize].entry = entry;
        }
        self.slots.copy_within(entries.clone(), to);
        self.places.copy_within(entries.clone(), to);
        self.traits.copy_within(entries, to);
    }

    fn replace(&mut self, number: u32, tile: Tile, teams: u32) {
        self.tiles[number as usize] = tile;
        if std::mem::replace(&mut self.teams[number as usize], teams) != teams {
            self.teams_revision.bump();
        }
    }
}

/// The number of the tile that holds a position, in a grid of this many columns.
#[inline]
fn tile_of(columns: i32, position: Pos) -> u32 {
    ((position.y.floor() >> TILE_SHIFT) * columns + (position.x.floor() >> TILE_SHIFT)) as u32
}
