//! The map as it is now, with its trees felled and its buildings standing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tercio_core::SetupError;
use tercio_nav::{Cell, Ground, Rect};

use super::{Grounds, KnownTerrain, Routes, SlotState, Units, Viewpoint, Vision, check};
use crate::map::{Map, Tile};
use crate::setup::MatchSetup;
use crate::space::Opacity;
use crate::store::{Revision, Tracked, reusing_clone};

reusing_clone! {
    /// Only the chopped trees, and who has seen them fall, are stored. Whatever changes the ground
    /// takes the [`Routes`] too, and ends those that were planned on the truth and that it affects.
    pub(crate) struct Terrain {
        /// By cell number, the lumber taken from each tree that has been chopped.
        pub(super) chopped: Tracked<BTreeMap<u32, u32>>,
        pub known: KnownTerrain,
        /// Where units can go. Derived from the map, the felled trees and the buildings.
        ground: Grounds,
        /// The footprints of the buildings that units walk through. Derived from the buildings.
        passable: Vec<Rect>,
        /// What blocks sight. Derived from the map and the felled trees.
        opacity: Arc<Opacity>,
        /// In a puppet, the footprints that [`Self::mirror_footprints`] has blocked.
        mirrored: Vec<Rect>,
        revision: Revision,
    }
}

impl Terrain {
    /// The terrain of a match with this many teams that have fog.
    pub fn new(setup: &MatchSetup, teams: u8) -> Self {
        let ground = Grounds::new(setup);
        Self {
            chopped: Tracked::default(),
            known: KnownTerrain::new(&ground, if setup.is_v1() { 0 } else { teams }),
            ground,
            opacity: Arc::new(Opacity::new(&setup.map, setup.is_v1())),
            passable: Vec::new(),
            mirrored: Vec::new(),
            revision: Revision::default(),
        }
    }

    /// A decoded terrain, which is of no use until it is restored.
    pub(super) fn decoded(
        chopped: Tracked<BTreeMap<u32, u32>>,
        unseen_stumps: Tracked<BTreeMap<u32, u32>>,
    ) -> Self {
        let mut terrain = Self { chopped, ..Self::new(&MatchSetup::placeholder(), 0) };
        terrain.known.unseen_stumps = unseen_stumps;
        terrain
    }

    /// Where units can really walk.
    #[inline]
    pub fn ground(&self) -> &Ground {
        self.ground.land()
    }

    /// Where units of each sort can really go.
    #[inline]
    pub fn grounds(&self) -> &Grounds {
        &self.ground
    }

    /// Whether these cells are bare, with no building on them.
    pub fn is_vacant(&self, cells: Rect) -> bool {
        self.ground().is_free(cells)
            && self.passable.iter().all(|it| it.intersection(cells).is_empty())
    }

    /// Where a team believes that units can go.
    #[inline]
    pub fn grounds_known_to(&self, team: u8) -> &Grounds {
        self.known.grounds.get(usize::from(team)).unwrap_or(&self.ground)
    }

    /// Whose ground a team plans on.
    #[inline]
    pub fn viewpoint(&self, team: u8) -> Viewpoint {
        if team < self.known.teams() { Viewpoint::Team(team) } else { Viewpoint::Truth }
    }

    #[inline]
    pub fn opacity(&self) -> &Opacity {
        &self.opacity
    }

    /// Changes whenever the ground or the opacity does.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The lumber in the tree at a cell, or 0 where none stands.
    pub fn lumber_at(&self, setup: &MatchSetup, cell: Cell) -> u32 {
        if !is_tree(&setup.map, cell) {
            return 0;
        }
        let taken = self.chopped.get(&number_of(&setup.map, cell)).copied().unwrap_or(0);
        setup.rules.game().tree_lumber.saturating_sub(taken)
    }

    /// Whether a team believes that a tree stands at a cell.
    pub fn is_tree_to(&self, setup: &MatchSetup, team: u8, cell: Cell) -> bool {
        is_tree(&setup.map, cell)
            && (self.lumber_at(setup, cell) > 0
                || self.known.unaware_of(number_of(&setup.map, cell)) >> team & 1 != 0)
    }

    /// The numbers of the cells whose trees a team knows to have fallen.
    pub fn stumps_known_to(&self, setup: &MatchSetup, team: u8) -> impl Iterator<Item = u32> {
        let lumber = setup.rules.game().tree_lumber;
        let felled = self.chopped.iter().filter(move |&(_, &taken)| taken >= lumber);
        felled.map(|(&cell, _)| cell).filter(move |&it| self.known.unaware_of(it) >> team & 1 == 0)
    }

    /// Whether a team believes that a unit could stand in a cell if no building did.
    pub fn is_bare_to(&self, setup: &MatchSetup, team: u8, cell: Cell) -> bool {
        setup.map.tile(cell.x, cell.y).is_walkable()
            || is_tree(&setup.map, cell) && !self.is_tree_to(setup, team, cell)
    }

    /// Lets the teams with these bits know if the tree at a cell has fallen.
    pub fn reveal_stump(&mut self, map: &Map, cell: Cell, teams: u32) {
        let unaware = self.known.unaware_of(number_of(map, cell));
        if unaware & teams != 0 {
            self.known.set_unaware(number_of(map, cell), unaware & !teams);
            self.known.touch(Rect::around(cell, 1));
        }
    }

    /// Lets each team know of the felled trees whose cells it sees.
    pub fn reveal_seen_stumps(&mut self, map: &Map, vision: &Vision) {
        let seen = self.known.unseen_stumps.iter().filter_map(|(&number, unaware)| {
            let cell = cell_of(map, number);
            let teams = vision.teams_seeing(map, Rect::around(cell, 1)) & unaware;
            (teams != 0).then_some((cell, teams))
        });
        for (cell, teams) in seen.collect::<Vec<_>>() {
            self.reveal_stump(map, cell, teams);
        }
    }

    /// Each tree that has been chopped: its cell, the cell's number and the lumber taken.
    pub fn chopped(&self, map: &Map) -> impl Iterator<Item = (Cell, u32, u32)> {
        self.chopped.iter().map(|(&number, &taken)| (cell_of(map, number), number, taken))
    }

    /// Takes up to `most` lumber from a tree, which falls if that is its last. Returns what was
    /// taken.
    pub fn chop(&mut self, setup: &MatchSetup, routes: &mut Routes, tree: Cell, most: u32) -> u32 {
        let left = self.lumber_at(setup, tree);
        let taken = left.min(most);
        if taken > 0 {
            *self.chopped.edit().entry(number_of(&setup.map, tree)).or_default() += taken;
            if taken == left {
                self.fell(tree);
                routes.on_opened(Viewpoint::Truth, Rect::around(tree, 1));
                self.known.set_unaware(number_of(&setup.map, tree), (1 << self.known.teams()) - 1);
                self.known.touch(Rect::around(tree, 1));
            }
        }
        taken
    }

    fn fell(&mut self, tree: Cell) {
        self.revision.bump();
        self.ground.unblock(Rect::around(tree, 1));
        Arc::make_mut(&mut self.opacity).clear(tree);
    }

    /// Blocks a free footprint, and asks `accept` about the ground as it then is. If that gives
    /// `None`, the footprint is freed again and nothing has changed.
    pub fn try_block<T>(
        &mut self,
        routes: &mut Routes,
        tick: u32,
        footprint: Rect,
        accept: impl FnOnce(&Grounds) -> Option<T>,
    ) -> Option<T> {
        if !self.ground().is_free(footprint) {
            return None;
        }
        self.revision.bump();
        self.ground.block(footprint);
        let answer = accept(&self.ground);
        match answer {
            Some(_) => {
                routes.on_blocked(Viewpoint::Truth, &self.ground, tick, footprint);
                self.known.touch(footprint);
            }
            None => self.ground.unblock(footprint),
        }
        answer
    }

    /// Notes whether a building that units walk through stands on a footprint.
    pub fn set_passable(&mut self, footprint: Rect, is_there: bool) {
        self.passable.retain(|it| *it != footprint);
        self.passable.extend(is_there.then_some(footprint));
    }

    /// Frees the footprint of a building that is gone, or has opened.
    pub fn unblock(&mut self, routes: &mut Routes, footprint: Rect) {
        self.revision.bump();
        self.ground.unblock(footprint);
        routes.on_opened(Viewpoint::Truth, footprint);
        self.known.touch(footprint);
    }

    /// Notes how much a referee has shown to be taken from the tree with this cell number.
    pub fn mirror_tree(&mut self, setup: &MatchSetup, number: u32, taken: u32) {
        let cell = cell_of(&setup.map, number);
        if self.lumber_at(setup, cell) > 0 {
            self.chopped.edit().insert(number, taken);
            if self.lumber_at(setup, cell) == 0 {
                self.fell(cell);
            }
        }
    }

    /// Blocks the footprints that a referee has shown, and frees those that it no longer shows.
    pub fn mirror_footprints(&mut self, footprints: &[Rect], passable: Vec<Rect>) {
        self.passable = passable;
        self.revision.bump();
        let key = |rect: &Rect| (rect.x, rect.y, rect.width);
        let kept: BTreeSet<_> = footprints.iter().map(key).collect();
        for gone in self.mirrored.extract_if(.., |rect| !kept.contains(&key(rect))) {
            self.ground.unblock(gone);
        }
        for &footprint in footprints {
            if self.ground().is_free(footprint) {
                self.ground.block(footprint);
                self.mirrored.push(footprint);
            }
        }
    }

    /// Builds the grounds and the opacity again, and checks that every unit fits where it stands.
    pub(super) fn restore(
        &mut self,
        setup: &MatchSetup,
        units: &Units,
        vision: &Vision,
    ) -> Result<(), SetupError> {
        let mut terrain = Self::new(setup, vision.fog.len() as u8);
        terrain.chopped = self.chopped.clone();
        terrain.known.unseen_stumps = self.known.unseen_stumps.clone();
        let teams = terrain.known.teams();
        let among = |bits: u32| (0..teams).filter(move |team| bits >> team & 1 != 0);
        for (tree, number, taken) in self.chopped(&setup.map) {
            check("chopped", is_tree(&setup.map, tree))?;
            if taken >= setup.rules.game().tree_lumber {
                terrain.fell(tree);
                for team in among(!self.known.unaware_of(number)) {
                    terrain.known.ground_mut(team).unblock(Rect::around(tree, 1));
                }
            }
        }
        let is_stump = |(&number, unaware): (&u32, &u32)| {
            self.chopped.contains_key(&number) && unaware >> teams == 0
        };
        check("stumps", self.known.unseen_stumps.iter().all(is_stump))?;
        for (slot, _) in units.buildings() {
            let footprint = units.footprint(&setup.rules, slot);
            check("buildings", terrain.is_vacant(footprint))?;
            if setup.rules.unit(units.kind(slot)).passable {
                terrain.passable.push(footprint);
                continue;
            }
            terrain.ground.block(footprint);
            among(units.teams_knowing(slot))
                .for_each(|it| terrain.known.ground_mut(it).block(footprint));
        }
        for ghost in vision.ghosts().iter().filter(|it| !setup.rules.unit(it.kind).passable) {
            let footprint = ghost.footprint(&setup.rules);
            among(ghost.known_by).for_each(|it| terrain.known.ground_mut(it).block(footprint));
        }
        *self = terrain;
        let walks = |&slot: &usize| {
            units.identity(slot).state == SlotState::Unit && !units.stats(slot).flies
        };
        let fits = |slot| {
            let stats = units.stats(slot);
            self.ground.of(stats.movement).fits(stats.size, units.positions[slot])
        };
        check("units", units.slots().filter(walks).all(fits))
    }
}

/// Whether the map had a tree in this cell at the start.
fn is_tree(map: &Map, cell: Cell) -> bool {
    map.tile(cell.x, cell.y) == Tile::Tree
}

fn number_of(map: &Map, cell: Cell) -> u32 {
    (cell.y * map.width() + cell.x) as u32
}

/// A number that is too large gives a cell off the map.
fn cell_of(map: &Map, number: u32) -> Cell {
    let width = map.width() as u32;
    Cell::new((number % width) as i32, (number / width).min(1 << 16) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TREE, restored, world};

    #[test]
    fn a_tree_blocks_walking_and_sight_until_its_last_lumber_is_taken() {
        let mut world = world();
        let is_open = |terrain: &Terrain| {
            [terrain.ground().fits(1, TREE.centre()), terrain.opacity().is_clear_square(TREE, 1)]
        };
        let (setup, state) = (&world.setup, &mut world.state);
        assert_eq!(state.terrain.chop(setup, &mut state.routes, TREE, 15), 15);
        let before = state.terrain.revision();
        assert_eq!(is_open(&state.terrain), [false; 2]);
        assert_eq!(state.terrain.chop(setup, &mut state.routes, TREE, 15), 5);
        assert_ne!(state.terrain.revision(), before);
        assert_eq!(is_open(&state.terrain), [true; 2]);
        assert_eq!(is_open(&restored(&world).unwrap().state.terrain), [true; 2]);
    }

    #[test]
    fn a_footprint_that_is_not_accepted_stays_free() {
        let (mut terrain, mut routes) = (world().state.terrain, Routes::default());
        let footprint = Rect::new(4, 4, 2, 2);
        let if_free = |ground: &Grounds| ground.land().is_free(footprint).then_some(());
        assert_eq!(terrain.try_block(&mut routes, 0, footprint, if_free), None);
        assert!(terrain.ground().is_free(footprint));
        assert!(!routes.was_lately_blocked(
            Viewpoint::Truth,
            footprint.centre(),
            footprint.centre()
        ));
    }
}
