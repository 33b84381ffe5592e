//! The middle of the bottom panel: what is selected, or else how the players stand.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{Command, Owner, UnitId, UnitView, View};

use super::controls::Controls;
use super::field::Field;
use super::looks::{job_look, owner_colour, unit_sprite, unit_title};
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const TILE: f32 = 46.0;

pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    start: &Start,
    rect: Rect,
    controls: &mut Controls,
    field: &mut Field,
) {
    ui.batch.rect(rect, WELL);
    let inner = Rect::new(rect.x + 12.0, rect.y + 4.0, rect.w - 24.0, rect.h - 8.0);
    match controls.orders.selected[..] {
        [] if controls.commands_units => {
            let hint = "Drag to select, and right-click to order. F1 lists the controls.";
            ui.centred(
                &ui.shortened(hint, Style::Body, inner.w),
                rect.center(),
                Style::Body,
                FAINT,
            );
        }
        [] => standings(ui, view, start, inner),
        [id] => view
            .unit(id)
            .into_iter()
            .for_each(|it| portrait(ui, view, start, &it, inner, controls, field)),
        _ => roster(ui, view, inner, controls),
    }
}

fn portrait(
    ui: &mut Ui,
    view: &View<'_>,
    start: &Start,
    unit: &UnitView<'_>,
    rect: Rect,
    controls: &mut Controls,
    field: &mut Field,
) {
    let frame = Rect::new(rect.x, rect.y + 8.0, 122.0, 122.0);
    ui.batch.rect(frame, BUTTON);
    let sprite = unit_sprite(view.rules(), unit.kind());
    ui.batch.sprite(sprite, frame.center(), 116.0, owner_colour(unit.owner()));
    if ui.clicked(frame) {
        controls.look_at_leader(view, field);
    }
    let mut at = rect.point() + vec2(138.0, 18.0);
    let name = ui.shortened(&unit_title(view.rules(), unit.kind()), Style::Strong, 200.0);
    let width = ui.text(&name, at, Style::Strong, TEXT);
    if let Owner::Seat(seat) = unit.owner() {
        let name = ui.shortened(&seat_name(start, seat), Style::Small, 120.0);
        ui.text(&name, at + vec2(width + 12.0, 1.0), Style::Small, seat_colour(seat));
    }
    let stats = unit.stats();
    let health = if unit.rules().invulnerable { 0 } else { stats.health };
    for (now, most, colour) in
        [(unit.health(), health, None), (unit.mana(), stats.mana, Some(MANA))]
    {
        if most > 0 {
            let share = now as f32 / most as f32;
            at.y += 20.0;
            gauge(
                ui,
                at,
                share,
                colour.unwrap_or(health_colour(share)),
                &format!("{now} / {most}"),
            );
        }
    }
    let room = rect.right() - at.x;
    for line in facts(view, unit) {
        at.y += 19.0;
        ui.text(&ui.shortened(&line, Style::Small, room), at, Style::Small, FAINT);
    }
    if let Some(progress) = unit.construction() {
        gauge(ui, at + vec2(0.0, 24.0), progress.to_f32(), ACCENT, "Under construction");
    }
    queue(ui, view, unit, Rect::new(at.x, frame.bottom() - 44.0, room, 44.0), controls);
}

/// A building's jobs. A click cancels one.
fn queue(
    ui: &mut Ui,
    view: &View<'_>,
    building: &UnitView<'_>,
    rect: Rect,
    controls: &mut Controls,
) {
    let pitch = (rect.w / building.jobs().len() as f32).min(42.0);
    let is_own = controls.commands_units && Some(building.owner()) == view.seat().map(Owner::Seat);
    for (&job, index) in building.jobs().iter().zip(0_u8..) {
        let tile = Rect::new(rect.x + pitch * f32::from(index), rect.y, pitch - 4.0, 38.0);
        if ui.plate(tile, index == 0) && is_own {
            controls.orders.commands.push(Command::Cancel { building: building.id(), index });
        }
        let (sprite, _) = job_look(view.rules(), job);
        ui.batch.sprite(sprite, tile.center(), tile.w - 2.0, owner_colour(building.owner()));
        if let Some(progress) = building.job_progress().filter(|_| index == 0) {
            ui.batch.meter(
                Rect { y: tile.bottom() + 2.0, h: 4.0, ..tile },
                progress.to_f32(),
                ACCENT,
            );
        }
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
        let sprite = unit_sprite(view.rules(), first.kind());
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

fn gauge(ui: &mut Ui, at: Vec2, share: f32, colour: Color, label: &str) {
    let rect = Rect::new(at.x + 1.0, at.y - 4.0, 160.0, 9.0);
    ui.batch.meter(rect, share, colour);
    ui.text(label, at + vec2(172.0, 0.0), Style::Small, TEXT);
}

fn facts(view: &View<'_>, unit: &UnitView<'_>) -> impl Iterator<Item = String> {
    let (stats, rules) = (unit.stats(), view.rules());
    let [low, high] = stats.damage;
    let attack = unit
        .rules()
        .attack
        .as_ref()
        .map(|_| format!("Damage {low}–{high}    Range {:.1}    ", stats.range.to_f32()));
    let fighting = format!("{}Armour {:.1}", attack.unwrap_or_default(), stats.armour.to_f32());
    let growth = unit.hero().map(|hero| {
        let next = rules.game().levels.iter().find(|&&needed| needed > hero.experience);
        let next = next.map(|needed| format!(" / {needed}")).unwrap_or_default();
        format!("Level {}    Experience {}{next}", hero.level, hero.experience)
    });
    let buffs: Vec<_> = unit.buffs().filter_map(|it| rules.ability_name(it)).map(title).collect();
    let first = unit.gold_left().map_or(fighting, |gold| format!("{gold} gold left"));
    [Some(first), growth, (!buffs.is_empty()).then(|| buffs.join(", "))].into_iter().flatten()
}

/// For a spectator: each player's resources, as far as this view knows them.
fn standings(ui: &mut Ui, view: &View<'_>, start: &Start, rect: Rect) {
    let pitch = (rect.w - 150.0).min(450.0) / 5.0;
    let column = |index: usize, y| vec2(rect.x + 150.0 + pitch * (index + 1) as f32, y);
    for (index, heading) in ["Gold", "Lumber", "Supply", "Kills", "Losses"].into_iter().enumerate()
    {
        ui.right_aligned(heading, column(index, rect.y + 12.0), Style::Small, FAINT);
    }
    let team = view.seat().and_then(|seat| view.player(seat)).map(|player| player.team());
    let known = view.players().filter(|player| team.is_none_or(|team| team == player.team()));
    for (row, player) in known.take(6).enumerate() {
        let (y, seat, tally) = (rect.y + 33.0 + 19.0 * row as f32, player.seat(), player.tally());
        ui.name_tag(&seat_name(start, seat), vec2(rect.x, y), 150.0, seat_colour(seat));
        let values =
            [player.gold(), player.lumber(), player.supply_used(), tally.kills, tally.losses];
        for (index, value) in values.into_iter().enumerate() {
            ui.right_aligned(&value.to_string(), column(index, y), Style::Body, TEXT);
        }
    }
}
