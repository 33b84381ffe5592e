//! What holds the match up: a pause, a lost host, or players who lag.

use macroquad::prelude::*;
use tercio::net::{Event, Request};
use tercio::session::Status;
use tercio::{SeatId, Start};

use super::top_bar::is_field_hidden;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

#[derive(Default)]
pub struct Alerts {
    lagging: Vec<SeatId>,
    /// When the host was lost, until it is found again.
    link_lost_at: Option<f64>,
}

impl Alerts {
    pub fn handle_event(&mut self, event: &Event, now: f64) {
        match event {
            Event::Lagging(seats) => self.lagging.clone_from(seats),
            Event::LinkLost => _ = self.link_lost_at.get_or_insert(now),
            Event::Reconnected => self.link_lost_at = None,
            Event::Ended(_) => *self = Self::default(),
            _ => {}
        }
    }

    /// Returns the player's vote to drop somebody, if there is one.
    pub fn draw(
        &self,
        ui: &mut Ui,
        start: &Start,
        status: &Status,
        waits_for_player: bool,
    ) -> Option<Request> {
        let mut at = vec2(ui.size.x / 2.0, 84.0);
        let lost_for = self.link_lost_at.map(|since| (ui.now - since) as u64);
        let lost =
            lost_for.map(|it| format!("The host is out of reach. Trying again… {}", clock(it)));
        let warnings = [
            (status.is_paused, "Paused. F9 resumes.", ACCENT),
            (waits_for_player, "The fight begins with your first move.", ACCENT),
            (is_field_hidden(status), "This match hides the field from spectators.", ACCENT),
            (lost.is_some(), lost.as_deref().unwrap_or_default(), BAD),
        ];
        for (_, text, colour) in warnings.into_iter().filter(|(holds, ..)| *holds) {
            ui.notice(text, at, colour);
            at.y += 32.0;
        }
        let mut vote = None;
        for &seat in &self.lagging {
            let rect = Rect::new(at.x - 190.0, at.y - 16.0, 380.0, 34.0);
            ui.panel(rect);
            let name = ui.shortened(&seat_name(start, seat), Style::Body, 150.0);
            let line = format!("{name} is lagging");
            ui.name_tag(&line, at - vec2(180.0, -1.0), 260.0, seat_colour(seat));
            let button = Rect::new(rect.right() - 105.0, rect.y + 5.0, 100.0, 24.0);
            if status.seat.is_some_and(|own| own != seat) && ui.button(button, "Vote to drop") {
                vote = Some(Request::VoteDrop(seat));
            }
            at.y += 38.0;
        }
        vote
    }
}
