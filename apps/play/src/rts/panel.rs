//! The bottom panel, with the command card, and the control groups above it.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::View;

use super::card::{Action, Button, COLUMNS, PLACES, Press};
use super::controls::{Controls, press_of};
use super::field::Field;
use super::looks::{owner_colour, unit_picture};
use super::minimap::Minimap;
use super::{PANEL_HEIGHT, details};
use crate::art::Sprite;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const PITCH: f32 = 50.0;
const MARGIN: f32 = 10.0;

pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    players: (&Start, &[usize]),
    controls: &mut Controls,
    field: &mut Field,
    minimap: &mut Minimap,
) {
    let (top, side) = (ui.size.y - PANEL_HEIGHT, PANEL_HEIGHT - 2.0 * MARGIN);
    let whole = Rect::new(0.0, top, ui.size.x, PANEL_HEIGHT);
    ui.batch.rect(whole, PANEL);
    ui.panel(whole);
    minimap.draw(ui, view, Rect::new(MARGIN, top + MARGIN, side, side), controls, field);
    let (left, card_x) = (side + 2.0 * MARGIN, ui.size.x - COLUMNS as f32 * PITCH - MARGIN + 4.0);
    let details = Rect::new(left, top + MARGIN, card_x - left - MARGIN, side);
    details::draw(ui, view, players, details, controls, field);
    if controls.commands_units {
        shortcuts(ui, view, vec2(left, top - 34.0), controls, field);
    }
    command_card(ui, view, vec2(card_x, top + MARGIN), controls, field);
}

/// The idle workers and the control groups.
fn shortcuts(
    ui: &mut Ui,
    view: &View<'_>,
    corner: Vec2,
    controls: &mut Controls,
    field: &mut Field,
) {
    let tint = view.seat().map_or(GRAY, seat_colour);
    if let Some(first) = controls.survey.idle_workers.first().and_then(|id| view.unit(*id)) {
        let idle = controls.survey.idle_workers.len();
        let rect = Rect::new(MARGIN, corner.y, 92.0, 30.0);
        if ui.plate(rect, false) {
            controls.select_idle_worker(view, field);
        }
        ui.batch.sprite(
            unit_picture(view.rules(), first.kind()),
            rect.point() + vec2(16.0, 14.0),
            32.0,
            tint,
        );
        ui.text(&format!("{idle} idle"), rect.point() + vec2(34.0, 15.0), Style::Small, ACCENT);
    }
    let mut rect = Rect::new(corner.x, corner.y, 78.0, 30.0);
    for group in 0..super::groups::Groups::COUNT {
        let members = controls.orders.groups.members(group);
        let Some(first) = members.first().and_then(|&id| view.unit(id)) else { continue };
        let count = members.len().to_string();
        if ui.plate(rect, false) {
            controls.use_group(ui, view, field, group);
        }
        let sprite = unit_picture(view.rules(), first.kind());
        ui.batch.sprite(sprite, rect.point() + vec2(32.0, 14.0), 28.0, tint);
        ui.text(
            &((group + 1) % 10).to_string(),
            rect.point() + vec2(6.0, 15.0),
            Style::Strong,
            ACCENT,
        );
        ui.right_aligned(&count, rect.point() + vec2(73.0, 15.0), Style::Small, TEXT);
        rect.x += 82.0;
    }
}

fn command_card(
    ui: &mut Ui,
    view: &View<'_>,
    corner: Vec2,
    controls: &mut Controls,
    field: &mut Field,
) {
    let rect_at = |place: usize| {
        let at = corner + vec2((place % COLUMNS) as f32, (place / COLUMNS) as f32) * PITCH;
        Rect::new(at.x, at.y, PITCH - 4.0, PITCH - 4.0)
    };
    (0..PLACES).for_each(|place| ui.batch.rect(rect_at(place), WELL));
    let leader = controls.orders.selected.first().and_then(|&id| view.unit(id));
    let owner = leader.map(|it| it.owner()).filter(|&it| view.can_command(it));
    let tint = owner.map(owner_colour).or(view.seat().map(seat_colour)).unwrap_or(GRAY);
    for button in controls.card(view) {
        let rect = rect_at(button.place);
        let is_pushed = controls
            .last_push
            .is_some_and(|(place, at)| place == button.place && ui.now < at + 0.15);
        let is_aimed =
            controls.orders.aiming.is_some_and(|it| button.action == Some(Action::Aim(it)));
        let is_clicked = ui.plate(rect, is_pushed || is_aimed);
        draw_face(ui, &button, rect, tint);
        if ui.hovers(rect) {
            button.tooltip.draw(ui, view.rules(), tint);
            if ui.input.take_press(MouseButton::Right) {
                controls.push(ui, view, field, button, Press::Other);
            } else if is_clicked {
                controls.push(ui, view, field, button, press_of(&ui.input));
            }
        }
    }
}

fn draw_face(ui: &mut Ui, button: &Button, rect: Rect, tint: Color) {
    let alpha = if button.tooltip.obstacle.is_some() { 0.4 } else { 1.0 };
    ui.batch.sprite(button.picture, rect.center() + vec2(2.0, 1.0), 38.0, tint.with_alpha(alpha));
    button.autocast.into_iter().for_each(|is_on| draw_autocast(ui, rect, is_on));
    if button.learn.is_some() {
        ui.batch.sprite(Sprite::Cross, vec2(rect.right() - 8.0, rect.y + 8.0), 17.0, WHITE);
    }
    if button.wait_seconds > 0 {
        ui.floating(&button.wait_seconds.to_string(), rect.center(), Style::Strong, TEXT);
    }
    if let Some(count) = button.count.map(|it| it.to_string()) {
        let inset = vec2(4.0 + ui.width(&count, Style::Small) / 2.0, 9.0);
        ui.floating(&count, rect.point() + rect.size() - inset, Style::Small, WHITE);
    }
    if let Some(key) = button.key.filter(|_| button.action.is_some() || button.learn.is_some()) {
        let key = if key == KeyCode::Escape { "Esc".into() } else { ui.key_name(key) };
        let middle = 3.0 + ui.width(&key, Style::Small) / 2.0;
        ui.floating(&key, rect.point() + vec2(middle, 9.0), Style::Small, ACCENT);
    }
}

/// A ring of sparks while autocast is on, and dim corners while it is off.
fn draw_autocast(ui: &mut Ui, rect: Rect, is_on: bool) {
    let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
    let corner = |index: usize| rect.point() + 2.0 + corners[index % 4] * (rect.size() - 4.0);
    if is_on {
        ui.batch.frame(rect, 2.0, ACCENT);
    }
    for side in 0..4 {
        let (from, to) = (corner(side), corner(side + 1));
        if is_on {
            ui.batch.sprite(Sprite::Spark, from.lerp(to, ui.now.fract() as f32), 12.0, WHITE);
        } else {
            ui.batch.line(from, from.lerp(to, 0.18), 2.0, FAINT);
            ui.batch.line(to, to.lerp(from, 0.18), 2.0, FAINT);
        }
    }
}
