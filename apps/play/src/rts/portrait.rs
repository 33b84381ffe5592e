//! What the bottom panel shows of one selected unit or building.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{Command, Flag, Owner, Resource, TICK_RATE, UnitView, View};

use super::card::Action;
use super::controls::Controls;
use super::field::Field;
use super::looks::{owner_colour, unit_picture};
use super::overheads::life_left;
use super::tooltip::Tooltip;
use super::{describe, icons};
use crate::art::Picture;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

/// The width of the column with the gauges. The description and the passengers lie beside it.
const COLUMN: f32 = 290.0;

pub fn draw(
    ui: &mut Ui,
    view: &View<'_>,
    start: &Start,
    unit: &UnitView<'_>,
    rect: Rect,
    controls: &mut Controls,
    field: &mut Field,
) {
    let (rules, tint) = (view.rules(), owner_colour(unit.owner()));
    let frame = Rect::new(rect.x, rect.y + 8.0, 122.0, 122.0);
    ui.batch.rect(frame, BUTTON);
    ui.batch.sprite(unit_picture(rules, unit.kind()), frame.center(), 116.0, tint);
    if ui.hovers(frame) {
        describe::unit(rules, unit.kind()).draw(ui, rules, tint);
    }
    if ui.clicked(frame) {
        controls.look_at_leader(view, field);
    }
    let left = Rect::new(rect.x + 138.0, frame.y, (rect.w - 138.0).min(COLUMN), frame.h);
    let right = Rect { x: left.right() + 12.0, w: rect.right() - left.right() - 12.0, ..left };
    draw_figures(ui, view, start, unit, left);
    let carries = unit.rules().transport.is_some();
    let width = if carries { left.w } else { rect.right() - left.x };
    draw_queue(ui, view, unit, Rect::new(left.x, left.bottom() - 44.0, width, 44.0), controls);
    if right.w >= 100.0 {
        let lines = ui.wrapped(&unit.rules().description, Style::Small, right.w);
        for (row, line) in lines.into_iter().take(3).enumerate() {
            ui.text(line, right.point() + vec2(0.0, 10.0 + 16.0 * row as f32), Style::Small, FAINT);
        }
        draw_statuses(ui, view, unit, Rect { y: right.y + 52.0, h: 22.0, ..right });
        draw_passengers(
            ui,
            view,
            unit,
            Rect { y: right.bottom() - 44.0, h: 44.0, ..right },
            controls,
        );
    }
}

fn draw_figures(ui: &mut Ui, view: &View<'_>, start: &Start, unit: &UnitView<'_>, rect: Rect) {
    let mut at = rect.point() + vec2(0.0, 10.0);
    let name = ui.shortened(&view.rules().unit_title(unit.kind()), Style::Strong, 190.0);
    let width = ui.text(&name, at, Style::Strong, TEXT) + 12.0;
    if let Owner::Seat(seat) = unit.owner() {
        let name = ui.shortened(&seat_name(start, seat), Style::Small, COLUMN - width);
        ui.text(&name, at + vec2(width, 1.0), Style::Small, seat_colour(seat));
    }
    let stats = unit.stats();
    let pool = |now: i32, most: i32| {
        (most > 0).then(|| (now as f32 / most as f32, format!("{now} / {most}")))
    };
    let health = pool(unit.health(), stats.health).filter(|_| !unit.rules().invulnerable);
    let seconds_left =
        unit.time_left().map(|it| format!("{} s left", it.div_ceil(TICK_RATE.into())));
    let gauges = [
        (health, health_colour(unit.health() as f32 / stats.health.max(1) as f32)),
        (pool(unit.mana(), stats.mana), MANA),
        (life_left(unit).zip(seconds_left), LIGHTGRAY),
        (unit.construction().map(|it| (it.to_f32(), "Under construction".into())), ACCENT),
    ];
    for (gauge, colour) in gauges {
        let Some((share, label)) = gauge else { continue };
        at.y += 18.0;
        ui.batch.meter(Rect::new(at.x + 1.0, at.y - 4.0, 160.0, 9.0), share, colour);
        ui.text(&label, at + vec2(172.0, 0.0), Style::Small, TEXT);
    }
    for line in facts(view, unit) {
        at.y += 17.0;
        ui.text(&ui.shortened(&line, Style::Small, rect.w), at, Style::Small, FAINT);
    }
}

fn facts(view: &View<'_>, unit: &UnitView<'_>) -> impl Iterator<Item = String> {
    let (stats, rules) = (unit.stats(), view.rules());
    let [low, high] = stats.damage;
    let attack =
        (high > 0).then(|| format!("Damage {low}–{high}    Range {:.1}    ", stats.range.to_f32()));
    let fighting = format!("{}Armour {:.1}", attack.unwrap_or_default(), stats.armour.to_f32());
    let growth = unit.hero().map(|hero| {
        let next = rules.game().levels.iter().find(|&&needed| needed > hero.experience);
        let next = next.map(|needed| format!(" / {needed}")).unwrap_or_default();
        format!("Level {}    Experience {}{next}", hero.level, hero.experience)
    });
    let ore = unit.rules().mine.as_ref().map_or(Resource::Gold, |mine| mine.yields());
    let first = unit
        .gold_left()
        .map_or(fighting, |left| format!("{} left: {left}", rules.resource_title(ore)));
    let states = [
        (unit.is_stunned(), "Stunned"),
        (stats.is_invisible(), "Invisible"),
        (stats.has(Flag::Invulnerable), "Invulnerable"),
        (stats.has(Flag::SpellImmune), "Immune to spells"),
        (stats.has(Flag::Rooted), "Rooted"),
        (stats.has(Flag::Disarmed), "Disarmed"),
        (stats.has(Flag::Silenced), "Silenced"),
        (stats.has(Flag::Revealed) && !unit.is_building(), "Revealed"),
        (stats.detection > 0, "Detector"),
    ];
    let states = states.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned());
    let cast = unit.casting().map(|it| format!("Casting {}", rules.ability_title(it)));
    let states: Vec<_> = cast.into_iter().chain(states).collect();
    [Some(first), growth, (!states.is_empty()).then(|| states.join(", "))].into_iter().flatten()
}

/// Each status and ability that acts on a unit, once.
fn statuses(view: &View<'_>, unit: &UnitView<'_>) -> Vec<(Picture, Tooltip)> {
    let rules = view.rules();
    let named = unit.statuses().map(|it| (icons::status(rules, it), describe::status(rules, it)));
    let buffs = unit.buffs().map(|it| (icons::ability(rules, it), describe::buff(rules, it)));
    let mut all: Vec<_> = named.chain(buffs).collect();
    all.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
    all.dedup_by(|(_, a), (_, b)| a.name == b.name);
    all
}

/// An icon for each status, with its name if there is room.
fn draw_statuses(ui: &mut Ui, view: &View<'_>, unit: &UnitView<'_>, rect: Rect) {
    let all = statuses(view, unit);
    let pitch = (rect.w / all.len() as f32).clamp(rect.h, 130.0);
    for (column, (icon, tooltip)) in all.into_iter().take((rect.w / rect.h) as usize).enumerate() {
        let chip = Rect { x: rect.x + pitch * column as f32, w: pitch, ..rect };
        ui.batch.sprite(
            icon,
            chip.point() + rect.h / 2.0,
            rect.h - 2.0,
            owner_colour(unit.owner()),
        );
        if pitch > 60.0 {
            let name = ui.shortened(&tooltip.name, Style::Small, pitch - 28.0);
            ui.text(&name, chip.point() + vec2(25.0, rect.h / 2.0), Style::Small, TEXT);
        }
        if ui.hovers(chip) {
            tooltip.draw(ui, view.rules(), WHITE);
        }
    }
}

/// The tile at `index` of a row of `count`. The tiles narrow so that all fit.
fn tile(row: Rect, index: usize, count: usize) -> Rect {
    let pitch = (row.w / count as f32).min(42.0);
    Rect::new(row.x + pitch * index as f32, row.y, (pitch - 4.0).max(2.0), 38.0)
}

fn underline(ui: &mut Ui, tile: Rect, share: f32, colour: Color) {
    ui.batch.meter(Rect { y: tile.bottom() + 2.0, h: 4.0, ..tile }, share, colour);
}

/// A building's jobs. A click cancels one.
fn draw_queue(
    ui: &mut Ui,
    view: &View<'_>,
    building: &UnitView<'_>,
    row: Rect,
    controls: &mut Controls,
) {
    let obeys = controls.commands_units && view.can_command(building.owner());
    for (&job, index) in building.jobs().iter().zip(0_u8..) {
        let tile = tile(row, index.into(), building.jobs().len());
        if ui.plate(tile, index == 0) && obeys {
            controls.orders.outbox.send(Command::Cancel { building: building.id(), index });
        }
        ui.batch.sprite(
            icons::job(view.rules(), job),
            tile.center(),
            tile.w - 2.0,
            owner_colour(building.owner()),
        );
        if let Some(progress) = building.job_progress().filter(|_| index == 0) {
            underline(ui, tile, progress.to_f32(), ACCENT);
        }
    }
}

/// A carrier's passengers, and a tile for each free place. A click on a passenger lets all out.
fn draw_passengers(
    ui: &mut Ui,
    view: &View<'_>,
    carrier: &UnitView<'_>,
    row: Rect,
    controls: &mut Controls,
) {
    let is_known = !view.is_hostile(carrier.owner());
    let Some(hold) = carrier.rules().transport.as_ref().filter(|_| is_known) else { return };
    let aboard: Vec<_> = carrier.passengers().collect();
    let used: usize = aboard.iter().map(|it| usize::from(it.rules().bulk)).sum();
    let count = aboard.len() + usize::from(hold.capacity).saturating_sub(used);
    (aboard.len()..count).for_each(|index| ui.batch.frame(tile(row, index, count), 1.0, BUTTON));
    for (index, passenger) in aboard.iter().enumerate() {
        let (tile, tint) = (tile(row, index, count), owner_colour(passenger.owner()));
        if ui.plate(tile, false) && controls.commands_units {
            controls.orders.perform(view, Action::UnloadHere, false);
        }
        ui.batch.sprite(unit_picture(view.rules(), passenger.kind()), tile.center(), tile.w, tint);
        let health = passenger.health() as f32 / passenger.stats().health.max(1) as f32;
        underline(ui, tile, health, health_colour(health));
        if ui.hovers(tile) {
            let name = view.rules().unit_title(passenger.kind());
            Tooltip::new(name, "A click lets all the passengers out.").draw(ui, view.rules(), tint);
        }
    }
}
