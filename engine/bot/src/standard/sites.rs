//! Finds room for a building.

use tercio_core::{Dice, Fx, Pos};
use tercio_nav::{Cell, Distances, Grid, Rect};
use tercio_rts::{Order, UnitType};

use super::Context;
use super::intel::MapIntel;
use super::mines::MINE_REACH;
use super::observation::Observation;
use super::roles::{gives_supply, is_armed, is_detector};

const BASE_REACH: i32 = 34;

/// The free cells around a point, with buildings, planned ones and miners' lanes closed.
struct BuildArea {
    corner: Cell,
    free: Grid,
    walks: Distances,
}

impl BuildArea {
    fn new(observation: &Observation<'_>, intel: &MapIntel, centre: Pos, reach: i32) -> BuildArea {
        let Rect { x, y, width, .. } = Rect::around(Cell::of(centre), 2 * reach + 1);
        let terrain = intel.ground.layer(1);
        let free = Grid::from_fn(width, width, |dx, dy| terrain.is_open(x + dx, y + dy));
        let walks = Distances::new(&free, &[Cell::new(reach, reach)], reach);
        let mut area = BuildArea { corner: Cell::new(x, y), free, walks };
        let standing = observation
            .buildings()
            .chain(&observation.other_buildings)
            .chain(&observation.foe_buildings)
            .chain(&observation.mines);
        for known in standing {
            area.close(Rect::around(Cell::of(known.at), observation.unit(known).footprint.into()));
        }
        for worker in observation.workers() {
            if let Some(Order::Build(kind, at)) = worker.order {
                area.close(Rect::around(at, observation.rules.unit(kind).footprint.into()));
            }
        }
        area
    }

    fn close(&mut self, cells: Rect) {
        self.free
            .fill(Rect { x: cells.x - self.corner.x, y: cells.y - self.corner.y, ..cells }, false);
    }

    /// The cheapest place with a way all round, so that no building walls anything in.
    fn best(
        &self,
        observation: &Observation<'_>,
        kind: UnitType,
        margins: &[i32],
        mut cost: impl FnMut(Pos, i32) -> Option<i32>,
    ) -> Option<Cell> {
        let side = observation.rules.unit(kind).footprint.into();
        margins.iter().find_map(|&margin| {
            let roomy = self
                .free
                .bounds()
                .cells()
                .filter(|&at| self.free.is_all_open(Rect::around(at, side).grown(margin)));
            let mut places: Vec<_> = roomy
                .filter_map(|at| {
                    let cell = Cell::new(at.x + self.corner.x, at.y + self.corner.y);
                    Some((cost(Rect::around(cell, side).centre(), self.walks.to(at)?)?, cell))
                })
                .collect();
            places.sort_unstable();
            places
                .into_iter()
                .map(|(_, cell)| cell)
                .find(|&cell| observation.view.check_site(kind, cell).is_ok())
        })
    }
}

/// A place for a building: at a mine if one is given, by the water if it must be, or in a base.
pub(super) fn choose(
    context: &Context<'_>,
    kind: UnitType,
    mine: Option<Pos>,
    dice: &mut Dice,
) -> Option<Cell> {
    let Context { observation, intel, harbour, .. } = *context;
    if let Some(mine) = mine {
        return at_mine(observation, intel, mine, kind);
    }
    if observation.rules.unit(kind).coastal {
        let harbour = harbour?;
        let area = BuildArea::new(observation, intel, harbour.shore, MINE_REACH);
        return area.best(observation, kind, &[1, 0], |_, walk| Some(walk));
    }
    let mut bases = observation.halls().map(|hall| hall.at).chain([intel.home]);
    bases.find_map(|base| in_base(observation, intel, base, kind, dice))
}

/// A place in the base at `centre`: for a tower toward the enemy, and for the rest close in.
fn in_base(
    observation: &Observation<'_>,
    intel: &MapIntel,
    centre: Pos,
    kind: UnitType,
    dice: &mut Dice,
) -> Option<Cell> {
    let mut area = BuildArea::new(observation, intel, centre, BASE_REACH);
    for hall in observation.halls() {
        for mine in observation
            .mines
            .iter()
            .filter(|mine| mine.at.is_within(Fx::from_int(MINE_REACH), hall.at))
        {
            for step in 0..=4 {
                area.close(Rect::around(
                    Cell::of(hall.at + (mine.at - hall.at) * Fx::ratio(step, 4)),
                    3,
                ));
            }
        }
    }
    let rules = observation.rules.unit(kind);
    let is_tower = (is_armed(rules) || is_detector(rules)) && !gives_supply(rules);
    area.best(observation, kind, &[2, 1], |at, walk| {
        let to_front = at.distance(intel.rally_point).floor();
        let lean = if is_tower { to_front } else { (8 - to_front).max(0) * 2 };
        Some(walk * 2 + lean + dice.between(0, 4))
    })
}

/// The place for a hall that is nearest to `mine` and leaves the workers room.
fn at_mine(
    observation: &Observation<'_>,
    intel: &MapIntel,
    mine: Pos,
    kind: UnitType,
) -> Option<Cell> {
    let area = BuildArea::new(observation, intel, mine, MINE_REACH);
    area.best(observation, kind, &[3, 2, 1], |at, walk| {
        let distance = at.distance(mine);
        (walk < MINE_REACH - 2)
            .then_some((distance * 8).floor() + walk * 8 + at.distance(intel.home).floor() / 4)
    })
}
