//! How dark the field is at each time of day.

use macroquad::prelude::*;
use tercio::rts::{GameRules, TICK_RATE, TimeOfDay};

use crate::art::Batch;

const TWILIGHT_SECONDS: f32 = 8.0;
const NIGHT: Color = Color::new(0.02, 0.05, 0.3, 0.35);

/// From 0 by day to 1 at night. Dusk and dawn end as the night and the day begin.
pub fn darkness(game: &GameRules, tick: u32) -> f32 {
    let (time, Some(ticks_left)) = game.time_of_day(tick) else { return 0.0 };
    let twilight =
        TWILIGHT_SECONDS.min(game.day.min(game.night).to_f32() / 2.0) * f32::from(TICK_RATE);
    let left = (ticks_left as f32 / twilight).min(1.0);
    if time == TimeOfDay::Night { left } else { 1.0 - left }
}

pub fn draw(batch: &mut Batch, game: &GameRules, tick: u32, rect: Rect) {
    let darkness = darkness(game, tick);
    if darkness > 0.0 {
        batch.rect(rect, NIGHT.with_alpha(NIGHT.a * darkness));
    }
}
