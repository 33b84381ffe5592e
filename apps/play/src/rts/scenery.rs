//! Draws what lies on the ground or flies over it, and is no unit.

use macroquad::prelude::*;
use tercio::math::Fx;
use tercio::rts::View;

use super::camera::Camera;
use super::icons;
use crate::art::{Batch, Sprite};
use crate::game::to_vec;
use crate::ui::theme::{ACCENT, SPELL};
use crate::ui::{Style, Ui};

const NAME_ZOOM: f32 = 14.0;
const MAX_NAMES: usize = 32;

/// Draws the corpses that abilities can use.
pub fn draw_corpses(batch: &mut Batch, view: &View<'_>, camera: &Camera) {
    let seen = camera.seen(2.0);
    for corpse in view.corpses().filter(|it| seen.contains(to_vec(it.position))) {
        let side = (0.5 + 1.4 * view.rules().unit(corpse.kind).radius.to_f32()) * camera.zoom;
        let heading = Vec2::from_angle(corpse.unit.slot() as f32 * 2.4);
        let at = camera.to_screen(to_vec(corpse.position));
        batch.turned(Sprite::Bones, at, Vec2::splat(side), heading, WHITE.with_alpha(0.75));
    }
}

pub fn draw_items(batch: &mut Batch, view: &View<'_>, camera: &Camera) {
    for item in view.items() {
        let at = camera.to_screen(to_vec(item.position));
        batch.sprite(Sprite::Glow, at, 2.0 * camera.zoom, ACCENT);
        batch.sprite(icons::item(view.rules(), item.kind), at, camera.zoom, WHITE);
    }
}

/// Writes each item's name over it, while the view is near enough for that to be read.
pub fn name_items(ui: &mut Ui, view: &View<'_>, camera: &Camera) {
    let seen = camera.seen(0.0);
    let items =
        view.items().filter(|it| camera.zoom >= NAME_ZOOM && seen.contains(to_vec(it.position)));
    for item in items.take(MAX_NAMES) {
        let at = camera.to_screen(to_vec(item.position)) - vec2(0.0, 0.5 * camera.zoom + 8.0);
        ui.floating(&view.rules().item_title(item.kind), at, Style::Small, ACCENT);
    }
}

/// `share` is how far the present is between two ticks.
pub fn draw_projectiles(batch: &mut Batch, view: &View<'_>, camera: &Camera, share: f32) {
    for shot in view.projectiles() {
        let (from, to) = (to_vec(shot.previous_position), to_vec(shot.position));
        let flown = shot.progress.to_f32();
        let at =
            camera.to_screen(from.lerp(to, share) - vec2(0.0, 0.6 + 2.0 * flown * (1.0 - flown)));
        if !camera.viewport.contains(at) {
            continue;
        }
        let unit = view.rules().unit(shot.kind);
        let is_ball = unit
            .weapon(shot.weapon)
            .is_some_and(|it| it.splash > Fx::ZERO || unit.turn_rate > Fx::ZERO);
        match (to - from).try_normalize().filter(|_| !is_ball) {
            None => batch.sprite(Sprite::Token, at, 0.45 * camera.zoom, DARKGRAY),
            Some(_) if unit.mana > 0 => batch.sprite(Sprite::Spark, at, 0.7 * camera.zoom, SPELL),
            Some(way) => batch.turned(Sprite::Arrow, at, Vec2::splat(camera.zoom), way, WHITE),
        }
    }
}
