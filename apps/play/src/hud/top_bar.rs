//! The menu button, the clock, and a spectator's choice of view.

use macroquad::prelude::*;
use tercio::session::Status;
use tercio::{Occupant, Runner, SeatId, Start};

use crate::game::Playable;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

pub const HEIGHT: f32 = 32.0;

#[derive(Default)]
pub struct TopBar {
    chosen_viewer: Option<SeatId>,
}

impl TopBar {
    /// Whose view to show, or `None` for everything.
    pub fn viewer(&self, status: &Status) -> Option<SeatId> {
        forced_viewer(status).or(self.chosen_viewer)
    }

    /// Returns whether the menu's button was clicked.
    pub fn draw<G: Playable>(
        &mut self,
        ui: &mut Ui,
        (runner, start): (&Runner<G>, &Start),
        status: &Status,
        shows_stats: &mut bool,
    ) -> bool {
        ui.panel(Rect::new(0.0, 0.0, 190.0, HEIGHT));
        let opens_menu = ui.button(Rect::new(4.0, 4.0, 58.0, 24.0), "Menu");
        *shows_stats ^= ui.toggle(Rect::new(66.0, 4.0, 58.0, 24.0), "Stats", *shows_stats);
        let time = clock(runner.ticks() / u64::from(start.tick_rate()));
        ui.centred(&time, vec2(157.0, 16.0), Style::Body, TEXT);
        if forced_viewer(status).is_some() || is_field_hidden(status) || !G::HAS_FOG {
            return opens_menu;
        }
        let seats =
            (0..).map(SeatId).zip(start.seats()).filter(|(_, it)| it.occupant() != Occupant::Empty);
        let views: Vec<_> = [None].into_iter().chain(seats.map(|(id, _)| Some(id))).collect();
        let pitch = ((ui.size.x - 420.0) / views.len() as f32).min(112.0);
        for (column, view) in views.into_iter().enumerate() {
            let rect = Rect::new(4.0 + pitch * column as f32, HEIGHT + 3.0, pitch - 4.0, 26.0);
            let name = view.map_or("Everything".into(), |seat| seat_name(start, seat));
            if ui.toggle(rect, &name, self.chosen_viewer == view) {
                self.chosen_viewer = view;
            }
            let stripe = Rect::new(rect.x + 1.0, rect.bottom() - 4.0, rect.w - 2.0, 3.0);
            ui.batch.rect(stripe, view.map_or(FAINT, seat_colour));
        }
        opens_menu
    }
}

/// A player keeps its own view until the match ends. A thin client never has another.
fn forced_viewer(status: &Status) -> Option<SeatId> {
    status.seat.filter(|_| status.ending.is_none() || status.is_thin())
}

/// Whether this is a spectator from whom the referee hides the field.
pub fn is_field_hidden(status: &Status) -> bool {
    let sees_all = status.settings.as_ref().is_some_and(|it| it.spectators_see_all);
    status.seat.is_none() && status.is_thin() && !sees_all
}
