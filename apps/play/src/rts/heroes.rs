//! The heroes' standing portraits, at the left of the field.

use macroquad::prelude::*;
use tercio::rts::{UnitId, View};

use super::controls::Controls;
use super::field::Field;
use super::looks::{owner_colour, unit_picture};
use crate::art::Sprite;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

pub const KEYS: [KeyCode; 3] = [KeyCode::F1, KeyCode::F2, KeyCode::F3];
const SIDE: f32 = 58.0;
const PITCH: f32 = SIDE + 22.0;

/// Draws them downward from `corner`, and returns the width that they take.
pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    heroes: &[UnitId],
    corner: Vec2,
    controls: &mut Controls,
    field: &mut Field,
) -> f32 {
    for (row, (id, key)) in heroes.iter().zip(KEYS).enumerate() {
        let Some(unit) = view.unit(*id) else { continue };
        let rect = Rect::new(corner.x, corner.y + PITCH * row as f32, SIDE, SIDE);
        if ui.plate(rect, controls.orders.selected.first() == Some(id)) {
            controls.select_hero(ui, view, field, *id);
        }
        ui.batch.sprite(
            unit_picture(view.rules(), unit.kind()),
            rect.center(),
            SIDE,
            owner_colour(unit.owner()),
        );
        let stats = unit.stats();
        let health = unit.health() as f32 / stats.health.max(1) as f32;
        let bar = Rect::new(rect.x + 1.0, rect.bottom() + 2.0, SIDE - 2.0, 5.0);
        ui.batch.meter(bar, health, health_colour(health));
        if stats.mana > 0 {
            ui.batch.meter(
                bar.offset(vec2(0.0, 7.0)),
                unit.mana() as f32 / stats.mana as f32,
                MANA,
            );
        }
        let name = ui.key_name(key);
        ui.floating(
            &name,
            rect.point() + vec2(4.0 + ui.width(&name, Style::Small) / 2.0, 9.0),
            Style::Small,
            ACCENT,
        );
        let Some(hero) = unit.hero() else { continue };
        ui.floating(
            &hero.level.to_string(),
            rect.point() + SIDE - vec2(10.0, 10.0),
            Style::Strong,
            WHITE,
        );
        if hero.skill_points > 0 {
            ui.batch.sprite(
                Sprite::Cross,
                vec2(rect.right() - 9.0, rect.y + 9.0),
                17.0 + 2.0 * (5.0 * ui.now as f32).sin(),
                WHITE,
            );
        }
    }
    if heroes.is_empty() { 0.0 } else { SIDE + 8.0 }
}
