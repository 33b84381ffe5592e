//! The panel in which a player gives resources to allies, and shares control with them.

use macroquad::prelude::*;
use tercio::Start;
use tercio::rts::{Command, PlayerView, Resource, View};

use super::card::Aiming;
use super::icons;
use super::orders::Orders;
use crate::hud::top_bar::HEIGHT;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

const LEFT: f32 = 194.0;
const WIDTH: f32 = 640.0;
const ROW: f32 = 30.0;
const GIFTS: [u32; 3] = [10, 100, 500];

#[derive(Default)]
pub struct Allies {
    pub is_open: bool,
    /// What is given.
    resource: Resource,
}

impl Allies {
    /// Draws its buttons in the top bar, and the panel if it is open. It offers to give `resources`.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        start: &Start,
        resources: &[Resource],
        orders: &mut Orders,
    ) {
        let Some(own) = view.seat().and_then(|seat| view.player(seat)) else { return };
        let is_ally = |it: &PlayerView<'_>| {
            it.team() == own.team() && it.seat() != own.seat() && it.is_playing()
        };
        let allies: Vec<_> = view.players().filter(is_ally).collect();
        if allies.is_empty() {
            return;
        }
        ui.panel(Rect::new(LEFT - 5.0, 0.0, 129.0, HEIGHT));
        self.is_open ^= ui.toggle(Rect::new(LEFT, 4.0, 58.0, 24.0), "Allies", self.is_open);
        if ui.toggle(
            Rect::new(LEFT + 62.0, 4.0, 58.0, 24.0),
            "Ping",
            orders.aiming == Some(Aiming::Ping),
        ) {
            orders.aiming = Some(Aiming::Ping);
        }
        if !self.is_open {
            return;
        }
        let rect = Rect::new(LEFT, HEIGHT + 4.0, WIDTH, 56.0 + ROW * allies.len() as f32);
        ui.sheet(rect);
        self.choose_resource(ui, view, resources, rect);
        for (row, ally) in allies.iter().enumerate() {
            let at = rect.point() + vec2(12.0, 62.0 + ROW * row as f32);
            ui.name_tag(&seat_name(start, ally.seat()), at, 140.0, seat_colour(ally.seat()));
            self.draw_ally(ui, view, &own, ally, at)
                .into_iter()
                .for_each(|it| orders.outbox.send(it));
        }
    }

    fn choose_resource(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        resources: &[Resource],
        panel: Rect,
    ) {
        if !resources.contains(&self.resource) {
            self.resource = Resource::Gold;
        }
        let heading = format!("Give {}", view.rules().resource_title(self.resource));
        ui.text(
            &ui.shortened(&heading, Style::Strong, 140.0),
            panel.point() + vec2(12.0, 25.0),
            Style::Strong,
            TEXT,
        );
        for (column, &resource) in resources.iter().enumerate() {
            let rect =
                Rect::new(panel.x + 156.0 + 30.0 * column as f32, panel.y + 11.0, 28.0, 28.0);
            if ui.plate(rect, resource == self.resource) {
                self.resource = resource;
            }
            ui.batch.sprite(icons::resource(view.rules(), resource), rect.center(), 22.0, WHITE);
        }
    }

    fn draw_ally(
        &self,
        ui: &mut Ui,
        view: &View<'_>,
        own: &PlayerView<'_>,
        ally: &PlayerView<'_>,
        at: Vec2,
    ) -> Option<Command> {
        let (resource, seat) = (self.resource, ally.seat());
        let button = |x: f32, width| Rect::new(at.x + x, at.y - 12.0, width, 24.0);
        ui.batch.sprite(
            icons::resource(view.rules(), resource),
            at + vec2(154.0, 0.0),
            18.0,
            WHITE,
        );
        ui.text(&ally.amount(resource).to_string(), at + vec2(168.0, 0.0), Style::Body, TEXT);
        let mut command = None;
        for (column, amount) in GIFTS.into_iter().enumerate() {
            if ui.button(button(236.0 + 52.0 * column as f32, 48.0), &format!("+{amount}")) {
                command = Some(Command::Give { to: seat, resource, amount });
            }
        }
        let is_shared = own.shares_control_with(seat);
        if ui.toggle(
            button(402.0, 112.0),
            if is_shared { "Share control ✓" } else { "Share control" },
            is_shared,
        ) {
            command = Some(Command::ShareControl { with: seat, on: !is_shared });
        }
        if ally.shares_control_with(own.seat()) {
            ui.text("Shares with you", at + vec2(522.0, 0.0), Style::Small, GOOD);
        }
        command
    }
}
