//! The right end of the top bar: the time of day, resources, supply and upkeep.

use std::collections::BTreeSet;

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::math::Fx;
use tercio::rts::{Goods, Mention, PlayerView, Resource, Rules, TICK_RATE, TimeOfDay, View};

use super::phrases::percent;
use super::tooltip::Tooltip;
use super::{describe, icons, phrases};
use crate::art::{Picture, Sprite};
use crate::hud::top_bar::HEIGHT;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

/// What the menu, the clock and the allies' buttons take on the left.
const TAKEN: f32 = 330.0;

pub struct Entry {
    icon: Option<Picture>,
    pub text: String,
    colour: Color,
    pub tooltip: Tooltip,
}

#[derive(Default)]
pub struct ResourceBar {
    /// The seat that was last shown, and the resources that its faction spends.
    spent: Option<(SeatId, BTreeSet<Resource>)>,
}

impl ResourceBar {
    /// The resources that matter to the viewer: those that it spends, and any others that it has.
    pub fn resources(&mut self, view: &View<'_>) -> Vec<Resource> {
        let Some(player) = view.seat().and_then(|seat| view.player(seat)) else {
            return Vec::new();
        };
        self.spent.take_if(|(seat, _)| *seat != player.seat());
        let (_, spent) = self
            .spent
            .get_or_insert_with(|| (player.seat(), spent_by(view.rules(), player.faction())));
        view.rules()
            .resources()
            .filter(|&it| spent.contains(&it) || player.amount(it) > 0)
            .collect()
    }

    pub fn entries(&mut self, view: &View<'_>) -> Vec<Entry> {
        let mut entries = Vec::from_iter(time_of_day(view));
        let Some(player) = view.seat().and_then(|seat| view.player(seat)) else { return entries };
        entries.extend(self.resources(view).into_iter().map(|resource| Entry {
            icon: Some(icons::resource(view.rules(), resource)),
            text: player.amount(resource).to_string(),
            colour: TEXT,
            tooltip: describe::resource(view.rules(), resource),
        }));
        let (used, limit) = (player.supply_used(), player.supply_limit());
        entries.push(Entry {
            icon: Some(Sprite::Farm.into()),
            text: format!("{used} / {limit}"),
            colour: if used >= limit { BAD } else { TEXT },
            tooltip: Tooltip::new("Supply", "What your units use, and what your buildings give."),
        });
        entries.extend(upkeep(view.rules(), &player));
        entries
    }

    /// Draws from the right. What does not fit goes on further rows.
    pub fn draw(&mut self, ui: &mut Ui, view: &View<'_>) {
        let tint = view.seat().map_or(GRAY, seat_colour);
        let (mut corner, mut hovered) = (vec2(ui.size.x, 0.0), None);
        for entry in self.entries(view).into_iter().rev() {
            let indent = if entry.icon.is_some() { 36.0 } else { 12.0 };
            // Steps of 18 pixels keep the bar still while a figure changes.
            let width =
                indent + 8.0 + (ui.width(&entry.text, Style::Body) / 18.0).ceil().max(2.0) * 18.0;
            if corner.x - width < TAKEN && corner.x < ui.size.x {
                corner = vec2(ui.size.x, corner.y + HEIGHT - 1.0);
            }
            corner.x -= width - 1.0;
            let rect = Rect::new(corner.x - 1.0, corner.y, width, HEIGHT);
            ui.panel(rect);
            if let Some(icon) = entry.icon {
                ui.batch.sprite(icon, corner + vec2(19.0, 16.0), 22.0, tint);
            }
            ui.text(&entry.text, corner + vec2(indent, 16.0), Style::Body, entry.colour);
            hovered = hovered.or(ui.hovers(rect).then_some(entry.tooltip));
        }
        hovered.into_iter().for_each(|tooltip| tooltip.draw_at_top(ui, view.rules(), tint));
    }
}

fn time_of_day(view: &View<'_>) -> Option<Entry> {
    let game = view.rules().game();
    let (time, ticks_left) = game.time_of_day(view.tick());
    let left = clock(ticks_left?.div_ceil(TICK_RATE.into()).into());
    let (sprite, name, next) = match time {
        TimeOfDay::Day => (Sprite::Sun, "Day", "Night falls"),
        TimeOfDay::Night => (Sprite::Moon, "Night", "Day breaks"),
    };
    let changes = phrases::changes(&[], &game.at_night.add, &game.at_night.percent);
    let tooltip = Tooltip::new(name, format!("{next} in {left}."))
        .noting([(!changes.is_empty()).then(|| format!("At night, all units have {changes}."))]);
    Some(Entry { icon: Some(sprite.into()), text: left, colour: FAINT, tooltip })
}

fn upkeep(rules: &Rules, player: &PlayerView<'_>) -> Option<Entry> {
    let bands = &rules.game().upkeep;
    let notes = bands.iter().map(|band| {
        let taxes = band
            .tax
            .iter()
            .map(|(it, &share)| format!("{} of {}", percent(share), rules.resource_title(it)));
        describe::listed(&format!("Above {} supply", band.above), taxes)
    });
    let tooltip =
        Tooltip::new("Upkeep", "A large army costs a share of what your workers deliver.");
    let tax = rules.resources().map(|it| player.tax(it)).max()?;
    let (text, colour) = match player.supply_used() > u64::from(bands.last()?.above) {
        _ if tax == Fx::ZERO => ("No upkeep".into(), GOOD),
        is_highest => (format!("Upkeep {}", percent(tax)), if is_highest { BAD } else { ACCENT }),
    };
    Some(Entry { icon: None, text, colour, tooltip: tooltip.noting(notes) })
}

/// Gold, lumber, and each resource in the price of anything that a faction can come to have.
fn spent_by(rules: &Rules, faction: Option<&str>) -> BTreeSet<Resource> {
    let mut spent = BTreeSet::from([Resource::Gold, Resource::Lumber]);
    let mut note = |price: Goods| spent.extend(price.iter().map(|(resource, _)| resource));
    let first = rules.faction(faction).into_iter().flat_map(|it| it.units.iter());
    let (mut waiting, mut seen) = (Vec::from_iter(first.map(|(kind, _)| kind)), BTreeSet::new());
    while let Some(kind) = waiting.pop() {
        if !seen.insert(kind) {
            continue;
        }
        let unit = rules.unit(kind);
        note(unit.price());
        unit.researches.iter().for_each(|it| note(rules.research(it.id()).price()));
        unit.sells.iter().for_each(|it| note(rules.item(it.id()).price()));
        for rank in unit.abilities.iter().flat_map(|it| &rules.ability(it.id()).ranks) {
            note(rank.price());
            waiting.extend(rank.effects.iter().flat_map(|it| &it.unit).map(Mention::id));
        }
        waiting.extend(unit.products());
    }
    spent
}
