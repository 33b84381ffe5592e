//! Finds room for a building.

use tercio_core::{Dice, Fx, Pos};
use tercio_nav::{Cell, Distances, Grid, Rect};
use tercio_rts::{Order, UnitType};

use super::atlas::Atlas;
use super::picture::Picture;
use super::workers::MINE_REACH;

const BASE_REACH: i32 = 34;

/// The free cells around a point, with buildings, planned ones and miners' lanes closed.
struct Yard {
    corner: Cell,
    free: Grid,
    walks: Distances,
}

impl Yard {
    fn new(picture: &Picture<'_>, atlas: &Atlas, centre: Pos, reach: i32) -> Yard {
        let Rect { x, y, width, .. } = Rect::around(Cell::of(centre), 2 * reach + 1);
        let terrain = atlas.ground.layer(1);
        let free = Grid::from_fn(width, width, |dx, dy| terrain.is_open(x + dx, y + dy));
        let walks = Distances::new(&free, &[Cell::new(reach, reach)], reach);
        let mut yard = Yard { corner: Cell::new(x, y), free, walks };
        let standing = picture
            .buildings()
            .chain(&picture.bystanders)
            .chain(&picture.foe_buildings)
            .chain(&picture.mines);
        for piece in standing {
            yard.close(Rect::around(Cell::of(piece.at), picture.unit(piece).footprint.into()));
        }
        for worker in picture.workers() {
            if let Some(Order::Build(kind, at)) = worker.order {
                yard.close(Rect::around(at, picture.rules.unit(kind).footprint.into()));
            }
        }
        yard
    }

    fn close(&mut self, cells: Rect) {
        self.free
            .fill(Rect { x: cells.x - self.corner.x, y: cells.y - self.corner.y, ..cells }, false);
    }

    /// The cheapest place with a way all round, so that no building walls anything in.
    fn best(
        &self,
        picture: &Picture<'_>,
        kind: UnitType,
        margins: &[i32],
        mut cost: impl FnMut(Pos, i32) -> Option<i32>,
    ) -> Option<Cell> {
        let side = picture.rules.unit(kind).footprint.into();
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
                .find(|&cell| picture.view.check_site(kind, cell).is_ok())
        })
    }
}

/// A place in the base at `centre`: for a tower toward the enemy, and for the rest close in.
pub(super) fn in_base(
    picture: &Picture<'_>,
    atlas: &Atlas,
    centre: Pos,
    kind: UnitType,
    dice: &mut Dice,
) -> Option<Cell> {
    let mut yard = Yard::new(picture, atlas, centre, BASE_REACH);
    for hall in picture.halls() {
        for mine in
            picture.mines.iter().filter(|mine| mine.at.is_within(Fx::from_int(MINE_REACH), hall.at))
        {
            for step in 0..=4 {
                yard.close(Rect::around(
                    Cell::of(hall.at + (mine.at - hall.at) * Fx::ratio(step, 4)),
                    3,
                ));
            }
        }
    }
    let is_tower = picture.rules.unit(kind).attack.is_some();
    yard.best(picture, kind, &[2, 1], |at, walk| {
        let to_front = at.distance(atlas.muster).floor();
        let lean = if is_tower { to_front } else { (8 - to_front).max(0) * 2 };
        Some(walk * 2 + lean + dice.between(0, 4))
    })
}

/// The place for a hall that is nearest to `mine` and leaves the workers room.
pub(super) fn at_mine(
    picture: &Picture<'_>,
    atlas: &Atlas,
    mine: Pos,
    kind: UnitType,
) -> Option<Cell> {
    let yard = Yard::new(picture, atlas, mine, MINE_REACH);
    yard.best(picture, kind, &[3, 2, 1], |at, _| {
        let distance = at.distance(mine);
        (distance < Fx::from_int(MINE_REACH - 1))
            .then_some((distance * 16).floor() + at.distance(atlas.home).floor() / 4)
    })
}
