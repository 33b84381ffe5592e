//! A replay's controls.

use macroquad::prelude::*;

use super::dialogs::summary;
use crate::art::Sprite;
use crate::game::Playable;
use crate::source::Replay;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

pub const HEIGHT: f32 = 42.0;
const SPEEDS: [f64; 2] = [0.25, 64.0];
const JUMP_SECONDS: u64 = 10;

#[derive(Default)]
pub struct Timeline {
    pub is_dragged: bool,
}

impl Timeline {
    pub fn take_keys<G: Playable>(ui: &mut Ui, replay: &mut Replay<G>) {
        let header = replay.playback().header();
        let jump = JUMP_SECONDS * u64::from(header.start().tick_rate())
            / u64::from(header.ticks_per_turn());
        match ui.input.key {
            Some(KeyCode::Space | KeyCode::F9 | KeyCode::Pause) => toggle(replay),
            Some(KeyCode::Equal | KeyCode::KpAdd) => scale_speed(replay, 2.0),
            Some(KeyCode::Minus | KeyCode::KpSubtract) => scale_speed(replay, 0.5),
            Some(KeyCode::PageUp) => replay.seek(replay.destination().saturating_sub(jump)),
            Some(KeyCode::PageDown) => replay.seek(replay.destination() + jump),
            _ => return,
        }
        ui.input.key = None;
    }

    pub fn draw<G: Playable>(&mut self, ui: &mut Ui, replay: &mut Replay<G>, top: f32) {
        ui.panel(Rect::new(0.0, top, ui.size.x, HEIGHT + 1.0));
        let button = |x| Rect::new(x, top + 7.0, 34.0, 28.0);
        if ui.plate(button(10.0), false) {
            toggle(replay);
        }
        let sprite =
            if replay.is_paused || replay.is_at_end() { Sprite::Play } else { Sprite::Pause };
        ui.batch.sprite(sprite, button(10.0).center(), 22.0, TEXT);
        for (x, label, factor) in [(56.0, "−", 0.5), (144.0, "+", 2.0)] {
            if ui.button(button(x), label) {
                scale_speed(replay, factor);
            }
        }
        let middle = top + HEIGHT / 2.0;
        ui.centred(&format!("×{}", replay.speed), vec2(117.0, middle), Style::Body, TEXT);
        self.draw_track(ui, replay, Rect::new(200.0, middle - 3.0, ui.size.x - 340.0, 6.0));
        let playback = replay.playback();
        let time = |turns| clock(playback.header().game_time(turns).as_secs());
        let times = format!("{} / {}", time(replay.destination()), time(playback.length()));
        ui.right_aligned(&times, vec2(ui.size.x - 14.0, middle), Style::Body, TEXT);
        if let Some((text, colour)) = remark(replay) {
            ui.notice(
                &ui.shortened(&text, Style::Body, ui.size.x - 60.0),
                vec2(ui.size.x / 2.0, 64.0),
                colour,
            );
        }
    }

    fn draw_track<G: Playable>(&mut self, ui: &mut Ui, replay: &mut Replay<G>, track: Rect) {
        let length = replay.playback().length().max(1) as f32;
        self.is_dragged |=
            ui.clicked(Rect::new(track.x - 10.0, track.y - 16.0, track.w + 20.0, 38.0));
        if let Some(pointer) = ui.input.pointer.filter(|_| self.is_dragged) {
            replay.seek((((pointer.x - track.x) / track.w).max(0.0) * length).round() as u64);
            self.is_dragged = ui.input.release.is_none() && is_mouse_button_down(MouseButton::Left);
        }
        ui.batch.rect(track, EDGE);
        ui.batch.rect(
            Rect { w: track.w * replay.playback().position() as f32 / length, ..track },
            ACCENT,
        );
        let knob = vec2(track.x + track.w * replay.destination() as f32 / length, track.center().y);
        ui.batch.sprite(Sprite::Disc, knob, 18.0, TEXT);
    }
}

fn toggle<G: Playable>(replay: &mut Replay<G>) {
    replay.is_paused = !replay.is_paused && !replay.is_at_end();
    if replay.is_at_end() {
        replay.seek(0);
    }
}

fn scale_speed<G: Playable>(replay: &mut Replay<G>, factor: f64) {
    replay.speed = (replay.speed * factor).clamp(SPEEDS[0], SPEEDS[1]);
}

/// What is wrong with the replay, or at its end, how it ended.
fn remark<G: Playable>(replay: &Replay<G>) -> Option<(String, Color)> {
    let playback = replay.playback();
    if let Some(turn) = replay.diverged_at.filter(|&turn| turn < playback.position()) {
        return Some((
            format!("From turn {turn} on, this is not the match that was recorded"),
            BAD,
        ));
    }
    (playback.position() == playback.length()).then(|| match playback.fault() {
        Some(fault) => (format!("The replay ends early: {fault}"), ACCENT),
        None => (summary(&playback.runner().outcome(), playback.header().start()), ACCENT),
    })
}
