//! What is drawn at the pointer: the selection box, a building's site, or an order's crosshair.

use macroquad::prelude::*;
use tercio::rts::{AbilityType, Aim, UnitType, View};

use super::card::Aiming;
use super::controls::Controls;
use super::field::Field;
use super::orders::site_at;
use super::{routes, world};
use crate::art::Sprite;
use crate::game::to_vec;
use crate::ui::Ui;
use crate::ui::palette::Stance;
use crate::ui::theme::{ACCENT, BAD, GOOD, SPELL, seat_colour};

/// The share of its sprite that a disc takes.
const DISC: f32 = 0.9;

pub fn draw(ui: &mut Ui, view: &View<'_>, controls: &Controls, field: &Field) {
    let Some(pointer) = ui.input.pointer else { return };
    if let Some(rect) = controls.dragged_box(field, pointer) {
        ui.batch.rect(rect, GOOD.with_alpha(0.12));
        return ui.batch.frame(rect, 1.0, GOOD);
    }
    match controls.orders.aiming {
        Some(Aiming::Build(kind)) => return draw_site(ui, view, field, kind, pointer),
        Some(aiming) => {
            if let Aiming::Cast(ability, Aim::Point) = aiming {
                let side = 2.0 * radius(view, controls, ability) * field.camera.zoom / DISC;
                ui.batch.sprite(Sprite::Disc, pointer, side, SPELL.with_alpha(0.25));
                ui.batch.sprite(Sprite::Hoop, pointer, side, SPELL);
            }
            let colour = if aiming == Aiming::Attack { BAD } else { ACCENT };
            ui.batch.sprite(Sprite::Ring, pointer, 26.0, colour);
            for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                ui.batch.line(pointer + 7.0 * way, pointer + 18.0 * way, 2.5, colour);
            }
        }
        None => {}
    }
    let hovered = field.world.pick(pointer).filter(|_| field.camera.viewport.contains(pointer));
    if let Some(unit) = hovered.and_then(|it| view.unit(it.id)) {
        let look = field.world.looks[usize::from(unit.kind().0)];
        let foot = field.camera.to_screen(to_vec(unit.position()));
        let colour = world::stance_colour(view, unit.owner()).with_alpha(0.5);
        world::mark(&mut ui.batch, look, foot, field.camera.zoom, colour);
    }
}

/// The widest radius of an ability's effects, at the leader's rank.
fn radius(view: &View<'_>, controls: &Controls, ability: AbilityType) -> f32 {
    let leader = controls.orders.selected.first().and_then(|&id| view.unit(id));
    let known = leader.and_then(|unit| unit.abilities().find(|it| it.ability == ability));
    let rank = view
        .rules()
        .ability(ability)
        .ranks
        .get(known.map_or(0, |it| usize::from(it.rank.max(1)) - 1));
    rank.iter().flat_map(|it| &it.effects).map(|it| it.radius).max().unwrap_or_default().to_f32()
}

fn draw_site(ui: &mut Ui, view: &View<'_>, field: &Field, kind: UnitType, pointer: Vec2) {
    let cell = site_at(view, kind, field.camera.to_world(pointer));
    let tint = view.seat().map_or(WHITE, seat_colour).with_alpha(0.7);
    let look = field.world.looks[usize::from(kind.0)];
    let rect = routes::draw_site(&mut ui.batch, &field.camera, look, cell, tint);
    let colour =
        if view.check_site(kind, cell).is_ok() { Stance::Own } else { Stance::Enemy }.colour();
    ui.batch.rect(rect, colour.with_alpha(0.3));
    ui.batch.frame(rect, 2.0, colour);
}
