//! A spatial index of the units, to find who is near a place.

use fearless_simd::{Level, dispatch};
use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::circles::Within;
use super::surroundings::Surroundings;
use super::targets::{TargetQuery, TargetSearch};
use super::tiles::{CELL_SHIFT, TILE_SHIFT, Tiles, Traits};
use crate::map::Map;
use crate::space::SightSource;
use crate::state::Units;
use crate::store::Revision;

/// The spatial index. It can be read only through [`of`](Self::of), so it is never out of date.
#[derive(Default)]
pub(crate) struct UnitIndex {
    /// The revisions of the identities and the positions that it shows.
    shown: Option<[Revision; 2]>,
    tiles: Tiles,
    surroundings: Surroundings,
}

impl UnitIndex {
    /// The index of the units as they stand now. It first takes in those that have moved, appeared,
    /// changed or gone.
    #[inline]
    pub fn of<'a>(&'a mut self, map: &Map, units: &'a Units) -> Nearby<'a> {
        if self.shown != Some(units.revisions()) {
            self.update(map, units);
        }
        Nearby { tiles: &self.tiles, units }
    }

    /// The index, and which teams are near each tile.
    pub fn with_surroundings<'a>(
        &'a mut self,
        map: &Map,
        units: &'a Units,
    ) -> (Nearby<'a>, &'a Surroundings) {
        self.of(map, units);
        self.surroundings.update(&self.tiles, units.longest_acquire());
        (Nearby { tiles: &self.tiles, units }, &self.surroundings)
    }

    fn update(&mut self, map: &Map, units: &Units) {
        let since = self.shown.replace(units.revisions()).unwrap_or_else(|| {
            self.tiles.clear(map);
            Default::default()
        });
        self.tiles.update(units, since);
    }

    pub(super) fn reset(&mut self) {
        self.shown = None;
    }
}

/// Answers questions about who is where. While it lives, no unit can move.
#[derive(Clone, Copy)]
pub(crate) struct Nearby<'a> {
    tiles: &'a Tiles,
    units: &'a Units,
}

impl<'a> Nearby<'a> {
    /// The slots of all that lie partly within `reach` of `centre`, in no set order.
    #[inline]
    pub fn within(self, centre: Pos, reach: Fx) -> impl Iterator<Item = usize> {
        self.with_teams(centre, reach).map(|(slot, _)| slot)
    }

    /// The same, each with its team.
    #[inline]
    pub fn with_teams(self, centre: Pos, reach: Fx) -> Within<'a> {
        Within::new(self.tiles, self.units, centre, reach)
    }

    /// Each tile in which someone of `team` stands: its top left cell, and what those in it see, in
    /// the order of their slots.
    pub fn sight_of(
        self,
        team: u8,
    ) -> impl Iterator<Item = (Cell, impl Iterator<Item = SightSource>)> {
        let grid = self.tiles;
        grid.held_by(1 << team).map(move |(at, entries, _)| {
            let corner = Cell::new(at.x << TILE_SHIFT, at.y << TILE_SHIFT);
            let entries = grid.traits[entries.clone()].iter().zip(&grid.places[entries]);
            let sources = entries.filter(move |&(&traits, _)| Traits(traits).team() == team).map(
                move |(&traits, &place)| {
                    let within = |along: i32| along >> CELL_SHIFT & ((1 << TILE_SHIFT) - 1);
                    let (radius, flies) = Traits(traits).sight();
                    SightSource {
                        cell: Cell::new(corner.x | within(place), corner.y | within(place >> 16)),
                        radius,
                        flies,
                    }
                },
            );
            (corner, sources)
        })
    }

    /// The best target that `accept` allows: the lowest target rank, then the nearest, then the
    /// lowest slot.
    pub fn best_target(
        self,
        level: Level,
        query: &TargetQuery,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let tiles = self.tiles;
        dispatch!(level, simd => TargetSearch::run(simd, tiles, query, &accept))
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Dice;

    use super::*;
    use crate::state::State;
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
    fn an_index_that_is_kept_answers_as_a_search_of_all_units_would() {
        let (mut world, mut index, mut dice) = (world(), UnitIndex::default(), Dice::new(1, 0));
        let anywhere =
            |dice: &mut Dice| Pos::from_bits(dice.between(0, 19 << 16), dice.between(0, 31 << 16));
        for round in 0..400 {
            // Now and then so many change that all are sorted again.
            for _ in 0..if round % 50 == 0 { 90 } else { dice.below(4) } {
                let (to, count) = (anywhere(&mut dice), world.state.units.living() as u32);
                let slot = world.state.units.slots().nth(dice.below(count) as usize);
                let State { units, control, .. } = &mut world.state;
                match (slot, dice.below(12)) {
                    (Some(slot), 0..5) => *units.positions.edit(slot) = to,
                    (Some(slot), 5..7) => _ = units.remove(&world.setup.rules, control, slot),
                    (_, roll) => {
                        _ = spawn(
                            &mut world,
                            roll as u16 % 2,
                            if round % 70 == 9 { "hall" } else { "soldier" },
                            to,
                        )
                    }
                }
            }
            let (map, units) = (&world.setup.map, &world.state.units);
            let (from, reach) = (anywhere(&mut dice), Fx::ratio(dice.between(0, 200), 16));
            let mut found: Vec<usize> = index.of(map, units).within(from, reach).collect();
            assert!(UnitIndex::default().of(map, units).within(from, reach).eq(found.clone()));
            found.sort_unstable();
            assert!(units.slots().filter(|&it| units.shape(it).is_within(reach, from)).eq(found));

            let (nearby, surroundings) = index.with_surroundings(map, units);
            let query =
                TargetQuery { from, reach: units.longest_acquire(), teams: 2, layers: u8::MAX };
            let target =
                |it: Nearby<'_>| it.best_target(Level::new(), &query, |slot| slot % 3 != 0);
            assert_eq!(target(nearby), target(UnitIndex::default().of(map, units)));
            assert!(target(nearby).is_none() || surroundings.teams_near(from) & 2 != 0);
        }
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
