//! Fog of war: what each team sees, and the buildings that it remembers.

use tercio_core::Pos;
use tercio_nav::{Cell, Rect};

use crate::ids::{CREEP_TEAM, UnitId};
use crate::state::{Ruin, TILE_SHIFT, World};

/// Ticks between updates of the fog.
const PERIOD: u32 = 8;

impl World {
    pub(super) fn look_around(&mut self) {
        if self.tick % PERIOD == PERIOD - 1 {
            self.refresh_fog();
        }
    }

    pub(crate) fn refresh_fog(&mut self) {
        if std::mem::replace(&mut self.scratch.fresh.fog, true) {
            return;
        }
        self.refresh_index();
        let (mut fog, mut canvases) =
            (std::mem::take(&mut self.fog), std::mem::take(&mut self.scratch.canvases));
        self.cache.workers.share(
            &mut canvases,
            fog.iter_mut().enumerate(),
            |canvas, (team, fog)| {
                fog.repaint(&mut canvas.bits, |bits| {
                    self.draw_sight(team as u8, bits, &mut canvas.watched)
                });
            },
        );
        (self.fog, self.scratch.canvases) = (fog, canvases);
        self.remember_buildings();
    }

    /// Units of one sight in the same small square of open ground share the eye of the lowest
    /// slot. So a lone unit sees exactly its sight, and an army costs a fraction of its number.
    fn draw_sight(&self, team: u8, bits: &mut [u64], watched: &mut Vec<((u8, bool), u64)>) {
        const SIDE: i32 = 1 << TILE_SHIFT;
        let opacity = &*self.cache.opacity;
        for slots in self.scratch.index.tiles_of(team) {
            watched.clear();
            for slot in slots
                .iter()
                .map(|&slot| slot as usize)
                .filter(|&slot| self.units.identities[slot].team == team)
            {
                let (stats, eye) = (self.stats(slot), Cell::of(self.units.positions[slot]));
                let sort = (stats.sight, stats.flies);
                let place = watched.iter().position(|(it, _)| *it == sort).unwrap_or_else(|| {
                    watched.push((sort, 0));
                    watched.len() - 1
                });
                let (x, y) = (eye.x % SIDE, eye.y % SIDE);
                if watched[place].1 >> (y * SIDE + x) & 1 != 0 {
                    continue;
                }
                let shared = |&side: &i32| {
                    i32::from(stats.sight) >= side * 4 && opacity.is_clear_square(eye, side)
                };
                let side = [4, 2].into_iter().find(shared).unwrap_or(1);
                let square =
                    (0..side).fold(0_u64, |square, row| square | ((1 << side) - 1) << (row * SIDE));
                watched[place].1 |= square << ((y & -side) * SIDE + (x & -side));
                opacity.reveal(bits, eye, stats.sight, stats.flies);
            }
        }
    }

    fn remember_buildings(&mut self) {
        let everyone = (1_u32 << self.fog.len()) - 1;
        let newly_seen = |world: &Self, slot: u32, known_by: u32| {
            known_by & everyone != everyone
                && !world.teams_blind_to(world.footprint(slot as usize)) & !known_by != 0
        };
        self.for_each(
            |world, seen| {
                seen.extend(
                    world
                        .buildings
                        .iter()
                        .filter(|(slot, it)| newly_seen(world, *slot, it.known_by))
                        .map(|(slot, _)| slot),
                )
            },
            |world, slot| {
                world.buildings.entry(slot as u32).known_by |=
                    !world.teams_blind_to(world.footprint(slot))
            },
        );
        for index in (0..self.ruins.len()).rev() {
            let ruin = self.ruins[index];
            match ruin.known_by
                & everyone
                & self.teams_blind_to(self.footprint_at(ruin.kind, ruin.position))
            {
                0 => drop(self.ruins.edit().remove(index)),
                known_by if known_by != ruin.known_by => {
                    self.ruins.edit()[index].known_by = known_by
                }
                _ => {}
            }
        }
    }

    /// The bits of the teams that see none of these cells. Bits of no team are set too.
    pub(super) fn teams_blind_to(&self, cells: Rect) -> u32 {
        let seeing =
            self.fog.iter().enumerate().filter(|(_, fog)| fog.sees_any(&self.cache.map, cells));
        !seeing.fold(0, |teams, (team, _)| teams | 1 << team)
    }

    /// Whether a team sees a place. Neutral teams have no fog.
    #[inline]
    pub(crate) fn team_sees(&self, team: u8, position: Pos) -> bool {
        self.fog
            .get(usize::from(team))
            .is_none_or(|fog| fog.is_visible(&self.cache.map, Cell::of(position)))
    }

    /// Whether a team sees a unit, or sees or remembers a building.
    #[inline]
    pub(crate) fn team_knows(&self, team: u8, slot: usize) -> bool {
        let identity = &self.units.identities[slot];
        if identity.team == team {
            true
        } else if identity.is_building() {
            team >= CREEP_TEAM
                || self
                    .buildings
                    .get(slot as u32)
                    .is_some_and(|building| building.known_by >> team & 1 != 0)
        } else {
            self.team_sees(team, self.units.positions[slot])
        }
    }

    /// A building that is gone, but that a team takes to be there.
    pub(crate) fn ruin_known_to(&self, team: u8, id: UnitId) -> Option<&Ruin> {
        self.ruins.iter().find(|ruin| ruin.id == id && ruin.known_by >> team & 1 != 0)
    }

    /// Whether a unit may aim at another. Each creep has only its own eyes.
    #[inline]
    pub(crate) fn unit_sees(&self, viewer: usize, target: usize) -> bool {
        let team = self.units.identities[viewer].team;
        if team != CREEP_TEAM {
            return self.team_knows(team, target);
        }
        let [from, to] = [viewer, target].map(|slot| Cell::of(self.units.positions[slot]));
        self.stats(viewer).flies || self.cache.opacity.is_clear_line(from, to)
    }
}
