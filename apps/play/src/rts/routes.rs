//! Draws what the selected units mean to do.

use macroquad::prelude::*;
use tercio::nav::Cell;
use tercio::rts::{Extension, Order, Rts, Target, UnitId};

use super::camera::Camera;
use super::looks::{Look, owner_colour};
use super::view_of;
use super::world::drawn_at;
use crate::art::{Batch, Sprite};
use crate::game::{Scene, to_vec};
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA};

/// Of a large selection, this many units show where they are going.
const MAX_ROUTES: usize = 40;

/// Draws where one's selected units are going, and where selected buildings send theirs.
pub fn draw(
    batch: &mut Batch,
    scene: &Scene<'_, Rts<impl Extension>>,
    camera: &Camera,
    selected: &[UnitId],
) {
    let view = view_of(scene);
    let place = |target| match target {
        Target::Point(at) => Some(at),
        Target::Unit(id) => view.unit(id).map(|unit| unit.position()),
        _ => None,
    };
    let units = selected.iter().filter_map(|&id| view.unit(id));
    for unit in units.step_by(selected.len() / MAX_ROUTES + 1) {
        let mut from = camera.to_screen(drawn_at(scene, &unit));
        if let Some(rally) = place(unit.rally()).map(|at| camera.to_screen(to_vec(at))) {
            batch.line(from, rally, 2.0, ACCENT.with_alpha(0.5));
            batch.sprite(
                Sprite::Banner,
                rally + vec2(7.0, -12.0),
                32.0,
                owner_colour(unit.owner()),
            );
        }
        for order in unit.orders() {
            let (target, colour) = match order {
                Order::Move(to) => (Target::Point(to), GOOD),
                Order::AttackMove(to) => (Target::Point(to), BAD),
                Order::Patrol(to) => (Target::Point(to), MANA),
                Order::Attack(id) => (Target::Unit(id), BAD),
                Order::Follow(id) | Order::Construct(id) | Order::Board(id) => {
                    (Target::Unit(id), GOOD)
                }
                Order::Unload(to) => (Target::Point(to), ACCENT),
                Order::Cast(_, target) | Order::UseItem(_, target) => (target, MANA),
                Order::Build(kind, cell) => {
                    draw_site(
                        batch,
                        camera,
                        Look::of(view.rules(), kind),
                        cell,
                        WHITE.with_alpha(0.4),
                    );
                    (Target::Point(cell.centre()), ACCENT)
                }
                _ => continue,
            };
            let Some(to) = place(target).map(|at| camera.to_screen(to_vec(at))) else { continue };
            batch.line(from, to, 1.8, colour.with_alpha(0.4));
            batch.sprite(Sprite::Disc, to, 6.0, colour.with_alpha(0.8));
            from = to;
        }
    }
}

/// The ghost of a building that is centred on `cell`. Returns the pixels of its footprint.
pub fn draw_site(batch: &mut Batch, camera: &Camera, look: Look, cell: Cell, tint: Color) -> Rect {
    let rect = camera.rect_of(tercio::nav::Rect::around(cell, (2.0 * look.radius) as i32));
    let centre = rect.center() - vec2(0.0, look.lift * camera.zoom);
    batch.sprite(look.picture, centre, look.side * camera.zoom, tint);
    rect
}
