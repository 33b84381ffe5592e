//! The questions that need several parts of the state, such as who sees whom.

use tercio_core::Pos;
use tercio_nav::{Cell, standing_room};

use crate::ids::{CREEP_TEAM, UnitId};
use crate::rules::UnitRules;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Terrain, Units, Vision};

/// Read-only access to what stands where, and to who sees it.
#[derive(Clone, Copy)]
pub(crate) struct Battlefield<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub units: &'a Units,
    pub terrain: &'a Terrain,
    pub vision: &'a Vision,
}

impl<'a> Battlefield<'a> {
    /// The rules of a unit's type.
    #[inline]
    pub fn rules_of(&self, slot: usize) -> &'a UnitRules {
        self.setup.rules.unit(self.units.kind(slot))
    }

    /// Whether a team sees a unit, or sees or remembers a building.
    #[inline]
    pub fn team_knows(&self, team: u8, slot: usize) -> bool {
        let identity = &self.units.identities()[slot];
        if identity.team == team {
            true
        } else if identity.is_building() {
            team >= CREEP_TEAM
                || self.units.building(slot).is_some_and(|it| it.known_by >> team & 1 != 0)
        } else {
            self.vision.team_sees(&self.setup.map, team, self.units.positions[slot])
        }
    }

    /// Whether a unit may aim at another. A player's unit sees what its team sees, but creeps share
    /// no sight.
    #[inline]
    pub fn unit_sees(&self, viewer: usize, target: usize) -> bool {
        match self.units.identity(viewer).team {
            CREEP_TEAM => self.has_line_of_sight(viewer, target),
            team => self.team_knows(team, target),
        }
    }

    fn has_line_of_sight(&self, viewer: usize, target: usize) -> bool {
        let [from, to] = [viewer, target].map(|slot| Cell::of(self.units.positions[slot]));
        self.units.stats(viewer).flies || self.terrain.opacity().is_clear_line(from, to)
    }

    /// The slot of a unit that is alive and that `viewer` sees.
    pub fn find_seen(&self, viewer: usize, id: UnitId) -> Option<usize> {
        self.units.find(id).filter(|&target| self.unit_sees(viewer, target))
    }

    /// The slot of a unit that is alive and that `viewer` does not see.
    pub fn find_hidden(&self, viewer: usize, id: UnitId) -> Option<usize> {
        self.units.find(id).filter(|&target| !self.unit_sees(viewer, target))
    }

    /// The point nearest to `place` at which a unit can come to rest, if it fits there at all.
    pub fn standing_place(&self, slot: usize, place: Pos) -> Pos {
        let (stats, ground) = (self.units.stats(slot), self.terrain.ground());
        if !stats.flies && ground.fits(stats.size, place) {
            standing_room(ground, stats.radius, place)
        } else {
            self.setup.clamp_to_map(place)
        }
    }

    /// Whether a unit can get to the side of a building or a tree.
    pub fn can_reach(&self, slot: usize, square: Shape) -> bool {
        let (stats, from) = (self.units.stats(slot), self.units.positions[slot]);
        stats.flies || self.terrain.approach_point(from, stats.size, square) != square.centre
    }
}
