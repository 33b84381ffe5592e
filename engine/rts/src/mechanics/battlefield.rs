//! The questions that need several parts of the state, such as who sees whom.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Ground, standing_room};

use crate::ids::{CREEP_TEAM, UnitId};
use crate::rules::UnitRules;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{GhostBuilding, Terrain, Units, Viewpoint, Vision};

/// Read-only access to what stands where, and to who sees it.
#[derive(Clone, Copy)]
pub(crate) struct Battlefield<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub units: &'a Units,
    pub terrain: &'a Terrain,
    pub vision: &'a Vision,
}

/// What a unit knows of another.
#[derive(Clone, Copy)]
pub(crate) enum Sighting {
    /// The other is in sight, in this slot.
    Seen(usize),
    /// It is a building that is out of sight, and may be gone.
    Remembered(Shape),
}

/// A unit knows a building from this near, even if it is blind.
const TOUCH: Fx = Fx::ONE;

impl<'a> Battlefield<'a> {
    /// The ground that a unit plans on.
    #[inline]
    pub fn ground_of(&self, slot: usize) -> &'a Ground {
        let grounds = self.terrain.grounds_known_to(self.units.identity(slot).team);
        if grounds.is_all_land() {
            grounds.land()
        } else {
            grounds.of(self.rules_of(slot).movement)
        }
    }

    /// Whether a team's plans take account of a unit or building.
    pub fn team_plans_with(&self, team: u8, slot: usize) -> bool {
        self.terrain.viewpoint(team) == Viewpoint::Truth || self.team_knows(team, slot)
    }

    /// A building that is gone or has changed, but that a unit's team plans with as it was.
    pub fn ghost(&self, viewer: usize, id: UnitId) -> Option<&'a GhostBuilding> {
        let team = self.units.identity(viewer).team;
        (self.terrain.viewpoint(team) != Viewpoint::Truth)
            .then(|| self.vision.ghost(self.setup, team, id))?
    }

    /// What a unit knows of another. A building that fell unseen gives the same as one that stands.
    #[inline]
    pub fn sighting(&self, viewer: usize, id: UnitId) -> Option<Sighting> {
        match self.units.find(id) {
            Some(slot) if self.is_in_sight(viewer, slot) => Some(Sighting::Seen(slot)),
            Some(slot) if self.unit_sees(viewer, slot) => {
                Some(Sighting::Remembered(self.units.shape(slot)))
            }
            _ => {
                let ghost = self.ghost(viewer, id)?;
                let half = self.units.base_stats(ghost.owner, ghost.kind).radius;
                let shape = Shape::square(ghost.position, half);
                (!self.touches(viewer, shape)).then_some(Sighting::Remembered(shape))
            }
        }
    }

    /// The room that a unit or building takes, if `viewer` sees or remembers it.
    pub fn known_shape(&self, viewer: usize, id: UnitId) -> Option<Shape> {
        Some(match self.sighting(viewer, id)? {
            Sighting::Seen(slot) => self.units.shape(slot),
            Sighting::Remembered(shape) => shape,
        })
    }

    /// Whether a unit sees another now, and does not only remember it.
    #[inline]
    pub fn is_in_sight(&self, viewer: usize, target: usize) -> bool {
        let is_unfogged = || {
            let (team, cells) =
                (self.units.identity(viewer).team, self.units.shape(target).cells());
            let fog = self.vision.fog.get(usize::from(team));
            self.units.identity(target).team == team
                || fog.is_none_or(|fog| fog.sees_any(&self.setup.map, cells))
                || self.touches(viewer, self.units.shape(target))
        };
        self.unit_sees(viewer, target)
            && (!self.units.identity(target).is_building() || is_unfogged())
    }

    pub fn touches(&self, slot: usize, shape: Shape) -> bool {
        shape.gap(self.units.positions[slot], self.units.stats(slot)) <= TOUCH
    }

    /// The rules of a unit's type.
    #[inline]
    pub fn rules_of(&self, slot: usize) -> &'a UnitRules {
        self.setup.rules.unit(self.units.kind(slot))
    }

    /// Whether a team sees a unit, or sees or remembers a building.
    #[inline]
    pub fn team_knows(&self, team: u8, slot: usize) -> bool {
        let identity = &self.units.identities()[slot];
        if self.units.is_concealed_from(team, slot) {
            false
        } else if identity.team == team {
            true
        } else if identity.is_building() {
            team >= CREEP_TEAM
                || self.units.building(slot).is_some_and(|it| it.known_by >> team & 1 != 0)
        } else {
            self.vision.team_sees(&self.setup.map, team, self.units.positions[slot])
        }
    }

    /// Whether a unit sees or remembers another. A player's unit sees what its team sees, but
    /// creeps share no sight.
    #[inline]
    pub fn unit_sees(&self, viewer: usize, target: usize) -> bool {
        match self.units.identity(viewer).team {
            CREEP_TEAM => {
                !self.units.is_concealed_from(CREEP_TEAM, target)
                    && self.has_line_of_sight(viewer, target)
            }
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

    /// Whether a unit that walks to `place` is within `reach` of a shape, though walls keep it off.
    #[inline]
    pub fn can_act_from(&self, slot: usize, place: Pos, shape: Shape, reach: Fx) -> bool {
        let (stats, stand) = (self.units.stats(slot), self.standing_place(slot, place));
        stand.is_within(Fx::ratio(1, 32), place) || shape.gap(stand, stats) <= reach
    }

    /// The point nearest to `place` at which a unit can come to rest, if it fits there at all.
    pub fn standing_place(&self, slot: usize, place: Pos) -> Pos {
        let (stats, ground) = (self.units.stats(slot), self.ground_of(slot));
        if !stats.flies && ground.fits(stats.size, place) {
            standing_room(ground, stats.radius, place)
        } else {
            self.setup.clamp_to_map(place)
        }
    }
}
