//! What holds the match up: a pause, a lost host, or players who lag.

use std::collections::BTreeMap;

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
    /// Those who are away, each with the seconds for which it has been so, pauses apart.
    away: BTreeMap<SeatId, f32>,
    /// When the host was lost, until it is found again.
    link_lost_at: Option<f64>,
    /// Since when this player's game has been behind the match.
    behind_since: Option<f64>,
}

impl Alerts {
    pub fn handle_event(&mut self, event: &Event, now: f64) {
        match event {
            Event::Lagging(seats) => self.lagging.clone_from(seats),
            Event::Away(seat) => _ = self.away.insert(*seat, 0.0),
            Event::Returned(seat) | Event::Left(seat, _) | Event::Retired(seat) => {
                _ = self.away.remove(seat)
            }
            Event::LinkLost => _ = self.link_lost_at.get_or_insert(now),
            Event::Reconnected => self.link_lost_at = None,
            Event::Ended(_) => *self = Self::default(),
            _ => {}
        }
    }

    pub fn note_behind(&mut self, is_behind: bool, now: f64) {
        self.behind_since = is_behind.then(|| self.behind_since.unwrap_or(now));
    }

    /// Returns the player's vote to drop somebody, if there is one.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        start: &Start,
        status: &Status,
        waits_for_player: bool,
    ) -> Option<Request> {
        let mut at = vec2(ui.size.x / 2.0, 130.0);
        let lost_for = self.link_lost_at.map(|since| (ui.now - since) as u64);
        let lost =
            lost_for.map(|it| format!("The host is out of reach. Trying again… {}", clock(it)));
        let paused = format!("Paused. {} resumes.", ui.key_name(KeyCode::F9));
        let catches_up =
            lost.is_none() && self.behind_since.is_some_and(|since| ui.now - since > 1.0);
        let warnings = [
            (status.is_paused, paused.as_str(), ACCENT),
            (waits_for_player, "The fight begins with your first move.", ACCENT),
            (is_field_hidden(status), "This match hides the field from spectators.", ACCENT),
            (catches_up, "Catching up with the match…", ACCENT),
            (lost.is_some(), lost.as_deref().unwrap_or_default(), BAD),
        ];
        for (_, text, colour) in warnings.into_iter().filter(|(holds, ..)| *holds) {
            ui.notice(text, at, colour);
            at.y += 32.0;
        }
        let mut vote = None;
        let grace = status
            .settings
            .as_ref()
            .map_or(0, |it| it.drop_timeout_ms.saturating_sub(it.away_timeout_ms));
        self.away
            .values_mut()
            .filter(|_| !status.is_paused)
            .for_each(|seconds| *seconds += ui.elapsed);
        for &seat in
            self.lagging.iter().filter(|it| !self.away.contains_key(it)).chain(self.away.keys())
        {
            let rect = Rect::new(at.x - 240.0, at.y - 16.0, 480.0, 34.0);
            ui.panel(rect);
            let name = ui.shortened(&seat_name(start, seat), Style::Body, 150.0);
            let line = match self
                .away
                .get(&seat)
                .map(|seconds| (grace as f32 / 1e3 - seconds).ceil() as u64)
            {
                None => format!("{name} is lagging"),
                Some(0) => format!("{name} is away"),
                Some(left) => format!("{name} is away, and has {left} s to return"),
            };
            ui.name_tag(&line, at - vec2(230.0, -1.0), 360.0, seat_colour(seat));
            let button = Rect::new(rect.right() - 105.0, rect.y + 5.0, 100.0, 24.0);
            if status.seat.is_some_and(|own| own != seat) && ui.button(button, "Vote to drop") {
                vote = Some(Request::VoteDrop(seat));
            }
            at.y += 38.0;
        }
        vote
    }
}
