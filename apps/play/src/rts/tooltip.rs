//! The box that tells of whatever the pointer is on.

use macroquad::prelude::*;
use tercio::rts::{Goods, Resource, Rules};

use super::{PANEL_HEIGHT, icons};
use crate::art::{Picture, Sprite};
use crate::hud::top_bar;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const WIDTH: f32 = 310.0;
const INNER: f32 = WIDTH - 24.0;
const LINE: f32 = 17.0;
const PRICE_LINE: f32 = 22.0;

#[derive(Clone, Default)]
pub struct Tooltip {
    pub name: String,
    pub price: Goods,
    pub supply: u32,
    pub mana: i32,
    /// In the words of the rules' author.
    pub description: String,
    pub notes: Vec<String>,
    /// Why the thing cannot be had or done now.
    pub obstacle: Option<String>,
}

impl Tooltip {
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { name: name.into(), description: description.into(), ..Self::default() }
    }

    #[must_use]
    pub fn noting(mut self, notes: impl IntoIterator<Item = Option<String>>) -> Self {
        self.notes.extend(notes.into_iter().flatten());
        self
    }

    /// Draws it above the command card.
    pub fn draw(&self, ui: &mut Ui, rules: &Rules, tint: Color) {
        self.draw_at(ui, rules, tint, |height, size| size.y - PANEL_HEIGHT - height - 4.0);
    }

    /// Draws it below the top bar.
    pub fn draw_at_top(&self, ui: &mut Ui, rules: &Rules, tint: Color) {
        self.draw_at(ui, rules, tint, |_, _| top_bar::HEIGHT + 4.0);
    }

    fn draw_at(&self, ui: &mut Ui, rules: &Rules, tint: Color, top: impl Fn(f32, Vec2) -> f32) {
        let prices = self.lay_out_prices(ui, rules);
        let head = 32.0 + prices.last().map_or(0.0, |(.., at)| at.y + PRICE_LINE);
        let room = (ui.size.y - PANEL_HEIGHT - top_bar::HEIGHT - head - 16.0) / LINE;
        let lines = self.lines(ui, room as usize);
        let height = head + 8.0 + LINE * lines.len() as f32;
        let rect = Rect::new(ui.size.x - WIDTH - 4.0, top(height, ui.size), WIDTH, height);
        ui.batch.rect(rect, PANEL);
        ui.batch.frame(rect, 1.0, EDGE);
        let corner = rect.point() + vec2(12.0, 0.0);
        let name = ui.shortened(&self.name, Style::Strong, INNER);
        ui.text(&name, corner + vec2(0.0, 19.0), Style::Strong, TEXT);
        for (icon, amount, at) in prices {
            ui.batch.sprite(icon, corner + at + vec2(8.0, 42.0), 19.0, tint);
            ui.text(&amount, corner + at + vec2(22.0, 42.0), Style::Body, TEXT);
        }
        for (row, (line, colour)) in lines.into_iter().enumerate() {
            ui.text(line, corner + vec2(0.0, head + 8.0 + LINE * row as f32), Style::Small, colour);
        }
    }

    /// Each part of the price, as an icon and an amount. A resource that the rules add is named.
    pub fn prices(&self, rules: &Rules) -> Vec<(Picture, String)> {
        let goods = self.price.iter().map(|(resource, amount)| match resource {
            Resource::Gold | Resource::Lumber => (resource, amount.to_string()),
            _ => (resource, format!("{amount} {}", rules.resource_title(resource))),
        });
        let supply = (self.supply > 0).then(|| (Sprite::Farm.into(), self.supply.to_string()));
        let mana = (self.mana > 0).then(|| (Sprite::Droplet.accented(MANA), self.mana.to_string()));
        goods
            .map(|(it, amount)| (icons::resource(rules, it), amount))
            .chain(supply)
            .chain(mana)
            .collect()
    }

    fn lay_out_prices(&self, ui: &Ui, rules: &Rules) -> Vec<(Picture, String, Vec2)> {
        let mut next = Vec2::ZERO;
        let place = |(icon, amount): (Picture, String)| {
            let amount = ui.shortened(&amount, Style::Body, INNER - 22.0);
            let width = 22.0 + ui.width(&amount, Style::Body);
            let at = if next.x + width > INNER { vec2(0.0, next.y + PRICE_LINE) } else { next };
            next = at + vec2(width + 14.0, 0.0);
            (icon, amount, at)
        };
        self.prices(rules).into_iter().map(place).collect()
    }

    /// At most `room` lines. A long description gives way to the notes and the obstacle.
    fn lines(&self, ui: &Ui, room: usize) -> Vec<(&str, Color)> {
        let notes =
            self.notes.iter().map(|it| (it, FAINT)).chain(self.obstacle.iter().map(|it| (it, BAD)));
        let wrap = |(text, colour)| {
            ui.wrapped(String::as_str(text), Style::Small, INNER)
                .into_iter()
                .map(move |it| (it, colour))
        };
        let foot: Vec<_> = notes.flat_map(wrap).collect();
        let mut lines: Vec<_> = wrap((&self.description, TEXT)).collect();
        lines.truncate(room.saturating_sub(foot.len()));
        lines.extend(&foot[foot.len().saturating_sub(room)..]);
        lines
    }
}
