//! Finds room for new units and buildings, and adds them.

use tercio_core::{Dice, Fx, Pos};
use tercio_nav::{Body, Cell, Ground, Rect, standing_room};

use super::{FreeSpots, OnFoot, precedence};
use crate::derived::UnitIndex;
use crate::ids::{MAX_UNITS, PASSIVE_TEAM};
use crate::rules::limits::MAX_COUNT;
use crate::rules::{MineRules, Roll, Stats, UnitType};
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{
    Building, Components, Control, Identity, Players, Routes, Row, SlotState, StatEditor, Task,
    TaskKind, Terrain, Units, Vision, Work,
};

/// How far from the wanted cell a building may be put instead.
const SITE_SEARCH: i32 = 24;
/// A player that walls in more cells than this means its units to stay inside.
const MAX_NOOK: usize = 36;
/// The least [placing](Work::Placing) that a group counts as, and what a building counts as.
const GROUP_WORK: u32 = 20;
const BUILDING_WORK: u32 = 200;
/// What a cell counts as when it is searched for a unit that is moved, and so is not new.
const EFFECT_WORK_OF_CELL: u32 = 4;

/// Adds units that are not buildings. It writes the players only to revive a fallen hero, and to
/// count its work.
pub(crate) struct UnitSpawner<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub terrain: &'a Terrain,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub index: &'a mut UnitIndex,
}

impl<'a> UnitSpawner<'a> {
    /// Adds up to `count` units, packed around `at` and clear of other units. Returns their slots.
    pub fn add_group(&mut self, owner: u8, kind: UnitType, at: Pos, count: u32) -> Vec<usize> {
        let (setup, units) = (self.setup, &*self.units);
        let stats = units.base_stats(owner, kind);
        let (at, ground) = (self.room_near(stats, at), self.ground(stats));
        let (nearby, mut work) = (self.index.of(&setup.map, units), 0);
        let spots: Vec<Pos> = FreeSpots { setup, ground, units, nearby, stats }
            .around(at, |_| true, &mut work)
            .take((count as usize).min(MAX_UNITS - units.living()))
            .collect();
        self.players.charge(setup, owner, Work::Placing, work.max(GROUP_WORK));
        spots.into_iter().filter_map(|spot| self.add_one(owner, kind, spot)).collect()
    }

    /// Adds a unit at the nearest place to `at` where it fits, whoever else stands there.
    pub fn add_one(&mut self, owner: u8, kind: UnitType, at: Pos) -> Option<usize> {
        let stats = self.units.base_stats(owner, kind);
        let at = self.room_near(stats, at);
        let position = if stats.flies { at } else { nearest_room(self.ground(stats), stats, at)? };
        self.insert(owner, kind, SlotState::Unit, position, None)
    }

    /// A free place for the unit in `slot`, if one with these stats fits within `slack` of `at`.
    pub fn room_for(&mut self, slot: usize, stats: &Stats, at: Pos, slack: Fx) -> Option<Pos> {
        self.room_for_all(&[slot], stats, at, slack).pop()
    }

    /// The same for as many of some units as have room. Their slots are in rising order.
    pub fn room_for_all(&mut self, slots: &[usize], stats: &Stats, at: Pos, slack: Fx) -> Vec<Pos> {
        let (setup, ground, units) = (self.setup, self.ground(stats), &*self.units);
        let near = self.room_near(stats, at);
        let fit = if stats.flies { Some(near) } else { ground.nearest_fit(stats.size, near) };
        let Some(fit) = fit.filter(|it| it.is_within(slack, setup.clamp_to_map(at))) else {
            return Vec::new();
        };
        let (nearby, mut work) = (self.index.of(&setup.map, units), 0);
        let spots = FreeSpots { setup, ground, units, nearby, stats }
            .around(fit, |it| slots.binary_search(&it).is_err(), &mut work)
            .take(slots.len())
            .filter_map(|it| if stats.flies { Some(it) } else { nearest_room(ground, stats, it) })
            .collect();
        let owner = units.identity(slots[0]).owner;
        self.players.charge(setup, owner, Work::Effects, work * EFFECT_WORK_OF_CELL);
        spots
    }

    fn ground(&self, stats: &Stats) -> &'a Ground {
        self.terrain.grounds().of(stats.movement)
    }

    /// Moves a point of the map to where a large unit fits, without crossing a barrier.
    fn room_near(&self, stats: &Stats, at: Pos) -> Pos {
        let at = self.setup.clamp_to_map(at);
        if stats.flies || self.setup.is_v1() {
            return at;
        }
        OnFoot { ground: self.ground(stats), size: stats.size }.nearest_fit(at).unwrap_or(at)
    }

    fn insert(
        &mut self,
        owner: u8,
        kind: UnitType,
        state: SlotState,
        position: Pos,
        building: Option<Building>,
    ) -> Option<usize> {
        let Self { setup, tick, players, units, control, .. } = self;
        let (rules, id) = (&setup.rules, units.free_id()?);
        let (stats, team, generation) =
            (units.base_stats(owner, kind), players[owner].team, id.generation());
        let row = Row {
            identity: Identity { kind: kind.0, generation, owner, team, state, has_status: false },
            position,
            health: stats.health,
            body: match building {
                Some(_) => Body::default(),
                None => Body::new(stats.radius, team, stats.flies),
            },
            task: Task::at(TaskKind::Idle, position),
            seed: if setup.is_v1() { 0 } else { seed_for(*tick, position) },
            ..Row::free(generation)
        };
        let is_hero = rules.unit(kind).hero.is_some();
        let hero = is_hero.then(|| players.edit(owner).revive(kind).unwrap_or_default());
        units.insert(rules, control, id.slot(), row, Components { building, hero, status: None });
        if rules.unit(kind).always_has_status() {
            StatEditor { rules, tick: *tick, units, control }.init_status(id.slot());
        }
        Some(id.slot())
    }
}

/// Adds units of any type. A building blocks the terrain, and ends the routes that cross it.
pub(crate) struct Spawner<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub vision: &'a Vision,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub terrain: &'a mut Terrain,
    pub routes: &'a mut Routes,
    pub index: &'a mut UnitIndex,
}

impl Spawner<'_> {
    /// Adds up to `count` of a type around `at`. Buildings are finished. Returns their slots.
    pub fn add(&mut self, owner: u8, kind: UnitType, at: Pos, count: u32) -> Vec<usize> {
        if !self.setup.rules.unit(kind).is_building() {
            return self.mobile().add_group(owner, kind, at, count);
        }
        let cell = Cell::of(self.setup.clamp_to_map(at));
        let add = |number: u32| {
            (!self.setup.is_cancelled()).then_some(())?;
            self.players.charge(self.setup, owner, Work::Placing, BUILDING_WORK);
            // Each building after the first leaves a cell free around it.
            let site = self.free_site(kind, cell, i32::from(number > 0))?;
            self.add_building(owner, kind, site, SlotState::Building)
        };
        (0..count).map_while(add).collect()
    }

    /// Adds one entry of a roster around `at`, its count multiplied by `scale`. Returns the slots.
    pub fn add_rolled(
        &mut self,
        dice: &mut Dice,
        owner: u8,
        (kind, count): (UnitType, Roll),
        at: Pos,
        scale: Fx,
    ) -> Vec<usize> {
        let count = (Fx::from_int(dice.between(count.low, count.high)) * scale).round();
        self.add(owner, kind, at, count.min(MAX_COUNT) as u32)
    }

    /// Adds a building if its cells are free and can be cleared.
    pub fn add_building(
        &mut self,
        owner: u8,
        kind: UnitType,
        footprint: Rect,
        state: SlotState,
    ) -> Option<usize> {
        let (setup, rules) = (self.setup, self.setup.rules.unit(kind));
        let has_room = self.units.living() < MAX_UNITS && self.terrain.is_vacant(footprint);
        if !has_room || !rules.passable && !self.block(owner, footprint) {
            return None;
        }
        self.terrain.set_passable(footprint, rules.passable);
        // Mines and shops are marked on everyone's map.
        let known_by = match self.players[owner].team {
            PASSIVE_TEAM => u32::MAX,
            _ => self.vision.teams_seeing(&setup.map, footprint),
        };
        let building =
            Building::new(rules.mine.as_ref().map_or(0, MineRules::stock), known_by, Vec::new());
        self.mobile().insert(owner, kind, state, footprint.centre(), Some(building))
    }

    /// Blocks the cells of an owner's building, and moves out those who stand there. If one of them
    /// fits nowhere, it returns false and nothing has changed.
    pub fn block(&mut self, owner: u8, footprint: Rect) -> bool {
        let (setup, units, centre) = (self.setup, &*self.units, footprint.centre());
        let site = Shape::square(centre, Fx::ratio(footprint.width, 2));
        let moves = self.terrain.try_block(self.routes, self.tick, footprint, |grounds| {
            let near =
                self.index.of(&setup.map, units).within(centre, Fx::from_int(footprint.width + 3));
            let mut moves = Vec::new();
            for slot in
                near.filter(|&it| !units.identity(it).is_building() && !units.stats(it).flies)
            {
                let (stats, here) = (units.stats(slot), units.positions[slot]);
                let (ground, is_own) =
                    (grounds.of(stats.movement), units.identity(slot).owner == owner);
                if let Some(exit) = way_out(setup, ground, site, stats, here, is_own) {
                    moves.push((slot, nearest_room(ground, stats, exit)?));
                }
            }
            Some(moves)
        });
        for &(slot, place) in moves.iter().flatten() {
            *self.units.positions.edit(slot) = place;
            self.control.wake(slot, self.tick);
        }
        moves.is_some()
    }

    /// The free footprint nearest to `cell`, with `gap` free cells around it.
    fn free_site(&self, kind: UnitType, cell: Cell, gap: i32) -> Option<Rect> {
        let side = i32::from(self.setup.rules.unit(kind).footprint);
        let wanted = Rect::around(cell, side).centre();
        (0..=SITE_SEARCH).find_map(|radius| {
            let ring = Rect::around(cell, 1).grown(radius).border();
            ring.map(|centre| Rect::around(centre, side))
                .filter(|site| self.terrain.is_vacant(site.grown(gap)))
                .min_by_key(|site| precedence(&self.setup.map, wanted, site.centre()))
        })
    }

    pub fn mobile(&mut self) -> UnitSpawner<'_> {
        let Self { setup, tick, terrain, players, units, control, index, .. } = self;
        UnitSpawner { setup, tick: *tick, terrain, players, units, control, index }
    }
}

/// Where a unit must step to as a building goes up on `site`, if it stands on it. One of the
/// builder's own also crosses the site if it would be shut in beside it.
fn way_out(
    setup: &MatchSetup,
    ground: &Ground,
    site: Shape,
    stats: &Stats,
    here: Pos,
    is_own: bool,
) -> Option<Pos> {
    let (on_foot, fits) = (OnFoot { ground, size: stats.size }, ground.fits(stats.size, here));
    if setup.is_v1() || fits && !(is_own && site.gap(here, stats) <= Fx::ONE) {
        return (!fits).then_some(here);
    }
    let first_exit = |size| {
        OnFoot { ground, size }
            .exits(site, here, |it| precedence(&setup.map, here, it))
            .first()
            .copied()
    };
    if fits {
        let is_shut_in = |&exit: &Pos| {
            !ground.connected(stats.size, here, exit) && on_foot.room_around(here) <= MAX_NOOK
        };
        return first_exit(stats.size).filter(is_shut_in);
    }
    first_exit(stats.size).or_else(|| on_foot.nearest_fit(first_exit(1)?)).or(Some(here))
}

/// Sixteen bits that differ between units which appear at different times or places.
fn seed_for(tick: u32, position: Pos) -> u16 {
    let parts = [tick, position.x.to_bits() as u32, position.y.to_bits() as u32];
    let mix = |hash: u32, part: u32| (hash.rotate_left(15) ^ part).wrapping_mul(0x9e37_79b9);
    let hash = parts.into_iter().chain([0]).fold(0, mix);
    (hash >> 16) as u16
}

/// The nearest place to `at` where a unit that walks can stand still.
fn nearest_room(ground: &Ground, stats: &Stats, at: Pos) -> Option<Pos> {
    Some(standing_room(ground, stats.radius, ground.nearest_fit(stats.size, at)?))
}

#[cfg(test)]
mod tests {
    use crate::testing::{at, spawn, world};

    #[test]
    fn a_new_building_moves_out_those_who_stand_on_its_site() {
        let mut world = world();
        let soldier = spawn(&mut world, 0, "soldier", at(8, 8));
        let hall = spawn(&mut world, 1, "hall", at(8, 8));
        let state = &world.state;
        assert_eq!(state.units.positions[hall], at(8, 8));
        assert!(!state.terrain.ground().fits(1, at(8, 8)));
        assert!(state.terrain.ground().fits(1, state.units.positions[soldier]));
    }
}
