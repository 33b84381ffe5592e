//! The resources at the top, and the command card and control groups at the bottom.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::View;

use super::card::{Action, Button, COLUMNS, PLACES};
use super::controls::{Controls, is_idle_worker};
use super::field::Field;
use super::looks::unit_sprite;
use super::minimap::Minimap;
use super::{PANEL_HEIGHT, details};
use crate::art::Sprite;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const PITCH: f32 = 50.0;
const MARGIN: f32 = 10.0;
const PRICES: [Sprite; 3] = [Sprite::Coin, Sprite::Logs, Sprite::Farm];

pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    start: &Start,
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
    details::draw(ui, view, start, details, controls, field);
    if controls.commands_units {
        shortcuts(ui, view, vec2(left, top - 34.0), controls, field);
    }
    command_card(ui, view, vec2(card_x, top + MARGIN), controls, field);
    resources(ui, view);
}

fn resources(ui: &mut Ui, view: &View<'_>) {
    let Some(player) = view.seat().and_then(|seat| view.player(seat)) else { return };
    let (used, limit) = (player.supply_used(), player.supply_limit());
    let amounts = [
        (player.gold().to_string(), TEXT),
        (player.lumber().to_string(), TEXT),
        (format!("{used} / {limit}"), if used >= limit { BAD } else { TEXT }),
    ];
    let width = 250.0 + ui.width(&amounts[2].0, Style::Body);
    let mut x = ui.size.x - width;
    ui.panel(Rect::new(x, 0.0, width, 32.0));
    for (sprite, (amount, colour)) in PRICES.into_iter().zip(amounts) {
        ui.batch.sprite(sprite, vec2(x + 24.0, 16.0), 22.0, seat_colour(player.seat()));
        ui.text(&amount, vec2(x + 40.0, 16.0), Style::Body, colour);
        x += 96.0;
    }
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
    let idle = view.own_units().filter(is_idle_worker).count();
    if idle > 0 {
        let rect = Rect::new(MARGIN, corner.y, 92.0, 30.0);
        if ui.plate(rect, false) {
            controls.select_idle_worker(view, field);
        }
        ui.batch.sprite(Sprite::Worker, rect.point() + vec2(16.0, 14.0), 32.0, tint);
        ui.text(&format!("{idle} idle"), rect.point() + vec2(34.0, 15.0), Style::Small, ACCENT);
    }
    let mut rect = Rect::new(corner.x, corner.y, 78.0, 30.0);
    for group in 0..controls.orders.groups.len() {
        let members = &controls.orders.groups[group];
        let Some(first) = members.first().and_then(|&id| view.unit(id)) else { continue };
        let count = members.len().to_string();
        if ui.plate(rect, false) {
            controls.use_group(ui, view, field, group);
        }
        let sprite = unit_sprite(view.rules(), first.kind());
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
    let tint = view.seat().map_or(GRAY, seat_colour);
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
            draw_tooltip(ui, &button, tint);
            let is_other = ui.input.take_press(MouseButton::Right);
            if is_clicked || is_other {
                controls.push(ui, field, button, is_other || ui.input.control);
            }
        }
    }
}

fn draw_face(ui: &mut Ui, button: &Button, rect: Rect, tint: Color) {
    let alpha = if button.refusal.is_some() { 0.3 } else { 1.0 };
    ui.batch.sprite(button.sprite, rect.center() + vec2(2.0, 1.0), 38.0, tint.with_alpha(alpha));
    if button.can_learn() {
        ui.batch.sprite(Sprite::Cross, vec2(rect.right() - 8.0, rect.y + 8.0), 17.0, WHITE);
    }
    if button.cooldown_seconds > 0 {
        ui.floating(&button.cooldown_seconds.to_string(), rect.center(), Style::Strong, TEXT);
    }
    if button.action.is_some() {
        let key =
            if button.key == KeyCode::Escape { "Esc".into() } else { format!("{:?}", button.key) };
        let middle = 3.0 + ui.width(&key, Style::Small) / 2.0;
        ui.floating(&key, rect.point() + vec2(middle, 9.0), Style::Small, ACCENT);
    }
}

fn draw_tooltip(ui: &mut Ui, button: &Button, tint: Color) {
    let width = COLUMNS as f32 * PITCH + MARGIN;
    let refusal = button.refusal.map(title);
    let notes =
        button.notes.iter().map(|note| (note, FAINT)).chain(refusal.iter().map(|why| (why, BAD)));
    let wrap = |(note, colour): (_, Color)| {
        ui.wrapped(String::as_str(note), Style::Small, width - 24.0)
            .into_iter()
            .map(move |line| (line, colour))
    };
    let lines: Vec<_> = notes.flat_map(wrap).collect();
    let has_price = button.price != [0; 3];
    let height = 40.0 + 24.0 * f32::from(has_price) + 17.0 * lines.len() as f32;
    let rect =
        Rect::new(ui.size.x - width - 4.0, ui.size.y - PANEL_HEIGHT - height - 4.0, width, height);
    ui.panel(rect);
    let mut at = rect.point() + vec2(12.0, 19.0);
    ui.text(&ui.shortened(&button.name, Style::Strong, width - 24.0), at, Style::Strong, TEXT);
    at.y += 24.0 * f32::from(has_price);
    let parts = PRICES.into_iter().zip(button.price).filter(|(_, amount)| *amount > 0);
    for (column, (sprite, amount)) in parts.enumerate() {
        let at = at + vec2(72.0 * column as f32, 0.0);
        ui.batch.sprite(sprite, at + vec2(8.0, 0.0), 19.0, tint);
        ui.text(&amount.to_string(), at + vec2(22.0, 0.0), Style::Body, TEXT);
    }
    for (row, (line, colour)) in lines.into_iter().enumerate() {
        ui.text(line, at + vec2(0.0, 22.0 + 17.0 * row as f32), Style::Small, colour);
    }
}
