//! Finds room for new units and buildings, and adds them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::{Body, Cell, Rect, standing_room};

use crate::ids::{MAX_UNITS, PASSIVE_TEAM};
use crate::rules::UnitType;
use crate::state::{Building, Counted, Identity, Life, Row, Task, World};

/// How far from the wanted cell a building may be put instead.
const SITE_SEARCH: i32 = 24;

impl World {
    /// Adds up to `count` of a type, packed around `at`. Returns their slots.
    pub(crate) fn add_units(&mut self, owner: u8, kind: UnitType, at: Pos, count: u32) -> Vec<u32> {
        let at = self.on_map(at);
        if self.cache.rules.unit(kind).is_building() {
            let add = |world: &mut Self, gap: i32| {
                world.add_building(
                    owner,
                    kind,
                    world.free_site(kind, Cell::of(at), gap)?,
                    Life::Building,
                )
            };
            return (0..count)
                .map_while(|index| add(self, index.min(1) as i32))
                .map(|slot| slot as u32)
                .collect();
        }
        self.refresh_index();
        let spots = self.free_spots(
            owner,
            kind,
            at,
            (count as usize).min(MAX_UNITS - self.cache.living),
            |_| true,
        );
        spots
            .into_iter()
            .filter_map(|spot| self.add_unit(owner, kind, spot))
            .map(|slot| slot as u32)
            .collect()
    }

    /// Adds a unit at the nearest place to `at` where it fits, whoever else stands there.
    pub(crate) fn add_unit(&mut self, owner: u8, kind: UnitType, at: Pos) -> Option<usize> {
        let (stats, at) = (*self.plain_stats(owner, kind), self.on_map(at));
        let ground = &self.cache.ground;
        let position = if stats.flies {
            at
        } else {
            standing_room(ground, stats.radius, ground.nearest_fit(stats.size, at)?)
        };
        self.occupy(
            owner,
            kind,
            Life::Unit,
            position,
            Body::new(stats.radius, self.player(owner).team, stats.flies),
        )
    }

    /// Adds a building if its cells are free. Those who stand there step out.
    pub(crate) fn add_building(
        &mut self,
        owner: u8,
        kind: UnitType,
        footprint: Rect,
        life: Life,
    ) -> Option<usize> {
        if !self.cache.ground.is_free(footprint) || self.cache.living == MAX_UNITS {
            return None;
        }
        self.refresh_index();
        self.cache.ground.block(footprint);
        let cleared = self.with_list(
            |world, near| {
                world.list_within(footprint.centre(), Fx::from_int(footprint.width + 3), near)
            },
            |world, near| world.clear_out(near),
        );
        if !cleared {
            self.cache.ground.unblock(footprint);
            return None;
        }
        self.reroute_around(footprint);
        let slot = self.occupy(owner, kind, life, footprint.centre(), Body::default())?;
        // Mines and shops are marked on everyone's map.
        let known_by = if self.player(owner).team == PASSIVE_TEAM {
            u32::MAX
        } else {
            !self.teams_blind_to(footprint)
        };
        let gold = self.cache.rules.unit(kind).mine.as_ref().map_or(0, |mine| mine.gold);
        *self.buildings.entry(slot as u32) = Building { gold, known_by, ..Building::default() };
        Some(slot)
    }

    /// Moves those who no longer fit where they stand. Does nothing, and fails, if one fits nowhere.
    fn clear_out(&mut self, near: &[u32]) -> bool {
        let mut moves = Vec::new();
        for slot in near.iter().map(|&slot| slot as usize) {
            let (stats, at, ground) =
                (self.stats(slot), self.units.positions[slot], &self.cache.ground);
            if !self.units.identities[slot].is_building()
                && !stats.flies
                && !ground.fits(stats.size, at)
            {
                let Some(place) = ground.nearest_fit(stats.size, at) else { return false };
                moves.push((slot, standing_room(ground, stats.radius, place)));
            }
        }
        for (slot, place) in moves {
            *self.units.positions.edit(slot) = place;
            self.rouse(slot);
        }
        true
    }

    fn occupy(
        &mut self,
        owner: u8,
        kind: UnitType,
        life: Life,
        position: Pos,
        body: Body,
    ) -> Option<usize> {
        let slots = self.units.len();
        let is_free = |&slot: &usize| self.units.identities[slot].life == Life::Free;
        let slot = if self.cache.living == slots {
            slots
        } else {
            (self.cache.first_free..slots).find(is_free)?
        };
        if slot == MAX_UNITS {
            return None;
        }
        let (generation, stats) = (
            self.units.identities.get(slot).map_or(0, |it| it.generation),
            *self.plain_stats(owner, kind),
        );
        let identity = Identity {
            kind: kind.0,
            generation,
            owner,
            team: self.player(owner).team,
            life,
            special: false,
        };
        let task = Task { to: position, place: position, ..Task::default() };
        self.units.put(
            slot,
            Row { identity, position, health: stats.health, body, task, ..Row::free(generation) },
        );
        (self.cache.living, self.cache.first_free) = (self.cache.living + 1, slot + 1);
        self.count(
            owner,
            kind,
            if life == Life::Unfinished { Counted::Unfinished } else { Counted::Finished },
            1,
        );
        self.note_reach(&stats);
        self.disturb();
        if self.always_has_status(kind) {
            self.awaken(slot);
        }
        Some(slot)
    }

    /// Gives a hero or caster its status. A fallen hero of this type comes back as it was.
    fn awaken(&mut self, slot: usize) {
        let identity = self.units.identities[slot];
        if self.rules_of(slot).hero.is_some() {
            let fallen = &mut self.player_mut(identity.owner).fallen;
            let hero = fallen
                .iter()
                .position(|(kind, _)| *kind == identity.kind())
                .map(|place| fallen.remove(place).1);
            *self.heroes.entry(slot as u32) = hero.unwrap_or_default();
        }
        self.refresh_stats(slot);
        let status = self.status_mut(slot);
        status.mana = status.stats.mana;
    }

    /// Of places equally near a spawn, the one nearest the map's middle wins, so that mirrored
    /// spawns are mirrored; then the upper, then the left.
    fn precedence(&self, spawn: Pos, place: Pos) -> (i64, i64, Fx, Fx) {
        let square =
            |way: Offset| i64::from(way.x.to_bits()).pow(2) + i64::from(way.y.to_bits()).pow(2);
        (square(place - spawn), square(place - self.cache.map.bounds().centre()), place.y, place.x)
    }

    /// The free footprint nearest to `cell`, with `gap` free cells around it.
    fn free_site(&self, kind: UnitType, cell: Cell, gap: i32) -> Option<Rect> {
        let side = i32::from(self.cache.rules.unit(kind).footprint);
        let ring = |radius: i32| {
            Rect::around(cell, 1).grown(radius).border().map(|centre| Rect::around(centre, side))
        };
        let best = |radius: i32| {
            let free = ring(radius).filter(|site| self.cache.ground.is_free(site.grown(gap)));
            free.min_by_key(|site| {
                self.precedence(Rect::around(cell, side).centre(), site.centre())
            })
        };
        (0..=SITE_SEARCH).find_map(best)
    }

    /// Up to `count` places for a type that are clear of each unit that `stays`, spreading from `at` over
    /// connected ground, the nearest first.
    pub(super) fn free_spots(
        &self,
        owner: u8,
        kind: UnitType,
        at: Pos,
        count: usize,
        stays: impl Fn(usize) -> bool,
    ) -> Vec<Pos> {
        let (stats, ground) = (self.plain_stats(owner, kind), &self.cache.ground);
        let fits = |place: Pos| {
            if stats.flies { self.on_map(place) == place } else { ground.fits(stats.size, place) }
        };
        let Some(first) = (if stats.flies { Some(at) } else { ground.nearest_fit(stats.size, at) })
        else {
            return Vec::new();
        };
        let is_in_way = |slot: u32| {
            !self.units.identities[slot as usize].is_building()
                && self.stats(slot as usize).flies == stats.flies
                && stays(slot as usize)
        };
        let is_taken =
            |place: Pos| self.within(place, stats.radius - Fx::ratio(1, 16)).any(is_in_way);
        let place_of = |cell: Cell| first + Offset::from_ints(cell.x, cell.y);
        let (mut spots, size) = (Vec::new(), i32::from(stats.size));
        let mut seen = BTreeSet::from([(0, 0)]);
        let mut frontier = BinaryHeap::from([Reverse((0, self.precedence(at, first), 0, 0, 0))]);
        while let Some(Reverse((_, _, x, y, steps))) =
            frontier.pop().filter(|_| spots.len() < count)
        {
            if x % size == 0 && y % size == 0 && !is_taken(place_of(Cell::new(x, y))) {
                spots.push(place_of(Cell::new(x, y)));
            }
            for (x, y) in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                let place = place_of(Cell::new(x, y));
                if fits(place) && seen.insert((x, y)) {
                    // In the open the straight line decides; behind a wall, the way round it.
                    let (precedence, roundabout) = (
                        self.precedence(at, place),
                        i64::from((steps - 1_i32).clamp(0, 1 << 15)).pow(2) << 31,
                    );
                    frontier.push(Reverse((
                        precedence.0.max(roundabout),
                        precedence,
                        x,
                        y,
                        steps + 1,
                    )));
                }
            }
        }
        spots
    }
}
