//! The middle of the bottom panel: what is selected, or else how the players stand.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{UnitId, UnitView, View};

use super::controls::Controls;
use super::field::Field;
use super::looks::{owner_colour, unit_picture};
use super::{portrait, standings};
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const TILE: f32 = 46.0;

pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    (start, command_rates): (&Start, &[usize]),
    rect: Rect,
    controls: &mut Controls,
    field: &mut Field,
) {
    ui.batch.rect(rect, WELL);
    let inner = Rect::new(rect.x + 12.0, rect.y + 4.0, rect.w - 24.0, rect.h - 8.0);
    match controls.orders.selected[..] {
        [] if controls.commands_units => {
            let hint = "Drag to select, and right-click to order. The menu lists the controls.";
            ui.centred(
                &ui.shortened(hint, Style::Body, inner.w),
                rect.center(),
                Style::Body,
                FAINT,
            );
        }
        [] => standings::draw(ui, view, start, command_rates, inner),
        [id] => view
            .unit(id)
            .into_iter()
            .for_each(|it| portrait::draw(ui, view, start, &it, inner, controls, field)),
        _ => roster(ui, view, inner, controls),
    }
}

/// A tile for each unit, or if they do not fit, for each type. A click narrows the selection.
fn roster(ui: &mut Ui, view: &View<'_>, rect: Rect, controls: &mut Controls) {
    let units: Vec<_> = controls.orders.selected.iter().filter_map(|&id| view.unit(id)).collect();
    let columns = ((rect.w / TILE) as usize).max(1);
    let is_crowd = units.len() > 3 * columns;
    let tiles = units.chunk_by(|a, b| is_crowd && a.kind() == b.kind());
    for (place, members) in tiles.take(3 * columns).enumerate() {
        let (first, step) = (&members[0], vec2((place % columns) as f32, (place / columns) as f32));
        let at = rect.point() + step * TILE + vec2(0.0, 2.0);
        let tile = Rect::new(at.x, at.y, TILE - 3.0, TILE - 3.0);
        if ui.plate(tile, first.kind() == units[0].kind()) {
            let ids: Vec<UnitId> = members.iter().map(UnitView::id).collect();
            if ui.input.shift {
                controls.orders.toggle(view, ids)
            } else {
                controls.orders.select(view, ids)
            }
        }
        let sprite = unit_picture(view.rules(), first.kind());
        ui.batch.sprite(sprite, tile.center() - vec2(0.0, 3.0), 40.0, owner_colour(first.owner()));
        let health = |unit: &UnitView<'_>| unit.health() as f32 / unit.stats().health.max(1) as f32;
        let share = members.iter().map(health).sum::<f32>() / members.len() as f32;
        ui.batch.meter(
            Rect::new(at.x + 3.0, tile.bottom() - 6.0, tile.w - 6.0, 3.0),
            share,
            health_colour(share),
        );
        if is_crowd {
            ui.floating(
                &members.len().to_string(),
                tile.center() + vec2(0.0, 8.0),
                Style::Small,
                WHITE,
            );
        }
    }
}
