//! What each team sees, and the destroyed buildings that it still believes to stand.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SetupError};
use tercio_nav::{Cell, Rect};

use super::check;
use crate::ids::UnitId;
use crate::map::Map;
use crate::rules::{Rules, UnitType};
use crate::setup::MatchSetup;
use crate::space::Fog;
use crate::store::{Tracked, reusing_clone};

/// A building as some teams remember it, who have not seen it go or change.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GhostBuilding {
    pub id: UnitId,
    pub kind: UnitType,
    pub owner: u8,
    pub position: Pos,
    /// The bits of the teams that remember it.
    pub known_by: u32,
}

impl GhostBuilding {
    pub fn footprint(&self, rules: &Rules) -> Rect {
        rules.unit(self.kind).footprint_at(self.position)
    }
}

reusing_clone! {
    pub(crate) struct Vision {
        /// By team. The neutral teams have none.
        pub fog: Vec<Fog>,
        /// In the order of their ids. A match of release 0.1 has the oldest first.
        pub(super) ghosts: Tracked<Vec<GhostBuilding>>,
    }
}

impl Vision {
    pub fn new(map: &Map, teams: u8) -> Self {
        Self { fog: (0..teams).map(|_| Fog::new(map)).collect(), ghosts: Tracked::default() }
    }

    /// Whether a team sees a place. The neutral teams see everywhere.
    #[inline]
    pub fn team_sees(&self, map: &Map, team: u8, position: Pos) -> bool {
        self.fog.get(usize::from(team)).is_none_or(|fog| fog.is_visible(map, Cell::of(position)))
    }

    /// The bits of all the teams that have fog.
    pub fn all_teams(&self) -> u32 {
        (1 << self.fog.len()) - 1
    }

    /// The bits of the teams that have fog and see any of these cells.
    pub fn teams_seeing(&self, map: &Map, cells: Rect) -> u32 {
        let seeing = self.fog.iter().enumerate().filter(|(_, fog)| fog.sees_any(map, cells));
        seeing.fold(0, |teams, (team, _)| teams | 1 << team)
    }

    pub fn ghosts(&self) -> &[GhostBuilding] {
        &self.ghosts
    }

    pub fn ghosts_known_to(&self, team: u8) -> impl Iterator<Item = &GhostBuilding> {
        self.ghosts.iter().filter(move |ghost| ghost.known_by >> team & 1 != 0)
    }

    /// The building with this id, if it is gone but the team believes that it stands.
    pub fn ghost(&self, setup: &MatchSetup, team: u8, id: UnitId) -> Option<&GhostBuilding> {
        if setup.is_v1() {
            return self.ghosts_known_to(team).find(|ghost| ghost.id == id);
        }
        let from = &self.ghosts[self.ghosts.partition_point(|it| it.id < id)..];
        from.iter().take_while(|it| it.id == id).find(|it| it.known_by >> team & 1 != 0)
    }

    /// Keeps a ghost, if anyone remembers it.
    pub fn add_ghost(&mut self, setup: &MatchSetup, ghost: GhostBuilding) {
        if ghost.known_by != 0 {
            let place = self.ghosts.partition_point(|it| it.id <= ghost.id || setup.is_v1());
            self.ghosts.edit().insert(place, ghost);
        }
    }

    /// Makes the teams with these bits forget what they remember of a building.
    pub fn forget_ghost(&mut self, id: UnitId, teams: u32) {
        if self.ghosts.iter().any(|ghost| ghost.id == id && ghost.known_by & teams != 0) {
            self.ghosts.edit().retain_mut(|ghost| {
                ghost.known_by &= if ghost.id == id { !teams } else { u32::MAX };
                ghost.known_by != 0
            });
        }
    }

    pub fn clear_ghosts(&mut self) {
        self.ghosts.edit().clear();
    }

    /// Makes each team forget the ghosts whose sites it now sees, and reports those sites.
    pub fn forget_seen_ghosts(&mut self, setup: &MatchSetup, mut on_seen: impl FnMut(Rect)) {
        for index in (0..self.ghosts.len()).rev() {
            let ghost = self.ghosts[index];
            let seeing = self.teams_seeing(&setup.map, ghost.footprint(&setup.rules));
            let known_by = ghost.known_by & self.all_teams() & !seeing;
            if known_by != ghost.known_by {
                on_seen(ghost.footprint(&setup.rules));
            }
            if known_by == 0 {
                self.ghosts.edit().remove(index);
            } else if known_by != ghost.known_by {
                self.ghosts.edit()[index].known_by = known_by;
            }
        }
    }

    pub(super) fn check(&self, setup: &MatchSetup) -> Result<(), SetupError> {
        let fits = self.fog.iter().all(|fog| fog.fits(&setup.map));
        check("fog", fits && self.fog.len() <= usize::from(setup.seats))?;
        let is_valid = |it: &GhostBuilding| {
            setup.rules.has_building(it.kind)
                && it.owner < setup.owners()
                && setup.is_on_map(it.position)
        };
        check("ruins", self.ghosts.iter().all(is_valid))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, kind, world};

    #[test]
    fn a_ghost_lasts_until_every_team_has_seen_its_site() {
        let world = world();
        let (mut vision, id) = (Vision::new(&world.setup.map, 2), UnitId::new(0, 0));
        let kind = kind(&world, "hall");
        vision.add_ghost(
            &world.setup,
            GhostBuilding { id, kind, owner: 0, position: at(8, 8), known_by: 0b11 },
        );
        let known = [0, 1].map(|team| {
            vision.fog[team].set_page(0, &[u64::MAX; 32]);
            vision.forget_seen_ghosts(&world.setup, drop);
            [0, 1].map(|team| vision.ghost(&world.setup, team, id).is_some())
        });
        assert_eq!(known, [[false, true], [false, false]]);
        assert!(vision.ghosts().is_empty());
    }
}
