//! Brings the ground that each team knows up to date, and lets its units plan again.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use crate::derived::UnitIndex;
use crate::ids::CREEP_TEAM;
use crate::mechanics::ShapeTree;
use crate::rules::limits::MAX_FOOTPRINT;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::{Control, Routes, TaskKind, Terrain, Units, Viewpoint, Vision};

/// Attackers this near to a new hole in a wall go through it.
const HOLE_RANGE: Fx = Fx::from_int(24);

/// What the phase reads and writes.
pub(super) struct Survey<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub units: &'a Units,
    pub vision: &'a Vision,
    pub terrain: &'a mut Terrain,
    pub routes: &'a mut Routes,
    pub control: &'a mut Control,
    pub index: &'a mut UnitIndex,
}

impl Survey<'_> {
    pub fn run(mut self) {
        let (mut teams_with_openings, mut ghosts) = (0, None);
        while let Some(cells) = self.terrain.known.pop_changed() {
            if self.setup.is_cancelled() {
                return;
            }
            let buildings =
                self.buildings_on(cells, ghosts.get_or_insert_with(|| ghost_tree(self.vision)));
            for team in 0..self.terrain.known.teams() {
                if self.redraw(team, cells, &buildings) {
                    teams_with_openings |= 1 << team;
                    self.lead_through_hole(team, cells);
                }
            }
            teams_with_openings |= u32::from(self.terrain.ground().is_free(cells)) << CREEP_TEAM;
        }
        if teams_with_openings != 0 {
            self.control.mark_goals_stale(self.units, teams_with_openings);
        }
    }

    /// If these cells were part of a wall of enemy buildings, lets the team's attack-moves leave
    /// the rest of it. They would otherwise go from each part of it to the next.
    fn lead_through_hole(&mut self, team: u8, cells: Rect) {
        let Self { setup, units, control, index, .. } = self;
        let nearby = index.of(&setup.map, units);
        let is_next_to_hole = |slot: usize| {
            units.identity(slot).team != team
                && units.teams_knowing(slot) >> team & 1 != 0
                && !units.footprint(&setup.rules, slot).intersection(cells.grown(1)).is_empty()
        };
        if nearby.within(cells.centre(), Fx::from_int(cells.width + 1)).any(is_next_to_hole) {
            for slot in nearby
                .within(cells.centre(), HOLE_RANGE)
                .filter(|&it| units.identity(it).team == team)
            {
                let task = control.tasks[slot];
                if task.kind == TaskKind::AttackMove && control.goal(slot).is_none() {
                    control.leave_wall(units, slot, task.to);
                }
            }
        }
    }

    /// The footprints of the buildings and ghosts on some cells, each with the teams that know it.
    fn buildings_on(&mut self, cells: Rect, ghosts: &ShapeTree) -> Vec<(Rect, u32)> {
        let Self { setup, units, vision, index, .. } = self;
        let near = index.of(&setup.map, units).within(cells.centre(), Fx::from_int(cells.width));
        let standing = near
            .filter(|&slot| setup.rules.unit(units.kind(slot)).blocks_ground())
            .map(|slot| (units.footprint(&setup.rules, slot), units.teams_knowing(slot)));
        let reach = Fx::from_int(cells.width.max(cells.height) + i32::from(MAX_FOOTPRINT));
        let gone =
            ghosts.within((cells.centre(), reach)).into_iter().map(|it| &vision.ghosts()[it]);
        let gone = gone.filter(|it| setup.rules.unit(it.kind).blocks_ground());
        let gone = gone.map(|it| (it.footprint(&setup.rules), it.known_by));
        standing.chain(gone).filter(|(it, _)| !it.intersection(cells).is_empty()).collect()
    }

    /// Makes a team's ground agree with what it knows of these cells. Returns whether any opened.
    fn redraw(&mut self, team: u8, cells: Rect, buildings: &[(Rect, u32)]) -> bool {
        let Self { setup, tick, terrain, routes, .. } = self;
        let is_open = |cell: Cell| {
            terrain.is_bare_to(setup, team, cell)
                && !buildings.iter().any(|(it, teams)| teams >> team & 1 != 0 && it.contains(cell))
        };
        let drawn = terrain.grounds_known_to(team).land().layer(1);
        let wrong = cells.cells().filter(|&cell| is_open(cell) != drawn.is_open(cell.x, cell.y));
        let (opened, closed): (Vec<_>, Vec<_>) = wrong.partition(|&cell| is_open(cell));
        // A whole footprint is one change to the ground, which costs less than one for each cell.
        let rects = |list: &[Cell]| match list.len() == cells.cells().count() {
            true => vec![cells],
            false => list.iter().map(|&cell| Rect::around(cell, 1)).collect(),
        };
        if !closed.is_empty() {
            let ground = terrain.known.ground_mut(team);
            rects(&closed).into_iter().for_each(|rect| ground.block(rect));
            routes.on_blocked(Viewpoint::Team(team), ground, *tick, cells);
        }
        if !opened.is_empty() {
            let ground = terrain.known.ground_mut(team);
            rects(&opened).into_iter().for_each(|rect| ground.unblock(rect));
            routes.on_opened(Viewpoint::Team(team), cells);
        }
        !opened.is_empty()
    }
}

/// The ghosts' centres, by their index.
fn ghost_tree(vision: &Vision) -> ShapeTree {
    ShapeTree::new(vision.ghosts().iter().map(|it| Shape::point(it.position)).enumerate())
}
