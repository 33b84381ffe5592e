//! The keys that pause a match and change its speed.

use macroquad::prelude::KeyCode;
use tercio::net::{Event, Request};
use tercio::session::Status;

/// The speeds that the keys step through, in thousandths.
const SPEEDS: [u32; 8] = [250, 500, 750, 1000, 1500, 2000, 4000, 8000];

#[derive(Default)]
pub struct SpeedKeys {
    /// The speed, once it has changed from the one that the match began with.
    permille: Option<u32>,
}

impl SpeedKeys {
    pub fn handle_event(&mut self, event: &Event) {
        if let Event::Speed(permille) = event {
            self.permille = Some(*permille);
        }
    }

    pub fn request(&self, key: KeyCode, status: &Status) -> Option<Request> {
        let at_first = status.settings.as_ref().map_or(1000, |it| it.speed_permille);
        let speed = self.permille.unwrap_or(at_first);
        match key {
            KeyCode::F9 | KeyCode::Pause if status.is_paused => Some(Request::Resume),
            KeyCode::F9 | KeyCode::Pause => Some(Request::Pause),
            KeyCode::Equal => SPEEDS.into_iter().find(|&it| it > speed).map(Request::SetSpeed),
            KeyCode::Minus => SPEEDS.into_iter().rfind(|&it| it < speed).map(Request::SetSpeed),
            _ => None,
        }
    }
}
