//! A replay's controls.

use std::time::Duration;

use macroquad::miniquad::date;
use macroquad::prelude::*;
use tercio::net::Request;
use tercio::replay::Playback;
use tercio::{Header, Session, Simulation};

use super::match_history::Mark;
use super::results::summary;
use crate::art::Sprite;
use crate::ui::theme::*;
use crate::ui::{Style, Ui};

pub const HEIGHT: f32 = 42.0;
const SPEEDS: [f64; 2] = [0.25, 64.0];
const JUMP_SECONDS: u64 = 10;
/// The most of a frame that goes to simulating, so that the window stays alive during a long seek.
const BUDGET_SECONDS: f64 = 0.025;
/// A click on a mark goes to this long before it.
const LEAD_SECONDS: u64 = 3;

pub struct Timeline {
    /// A tick's length at normal speed.
    tick: Duration,
    jump_turns: u64,
    speed: f64,
    is_paused: bool,
    is_dragged: bool,
    /// The turn that is being sought.
    goal: Option<u64>,
    /// The turn at which a seek has just ended.
    arrival: Option<u64>,
}

impl Timeline {
    /// It begins at the second `moment`.
    pub fn new(header: &Header, moment: u64) -> Self {
        let tick_rate = header.start().tick_rate();
        Self {
            tick: Duration::from_secs(1) / u32::from(tick_rate),
            jump_turns: JUMP_SECONDS * u64::from(tick_rate) / u64::from(header.ticks_per_turn()),
            speed: 1.0,
            is_paused: false,
            is_dragged: false,
            goal: (moment > 0).then(|| {
                moment.saturating_mul(tick_rate.into()) / u64::from(header.ticks_per_turn())
            }),
            arrival: None,
        }
    }

    /// Plays or seeks for one frame, within the budget. Returns the game's events.
    pub fn advance<G: Simulation>(
        &mut self,
        session: &mut Session<G>,
        elapsed: Duration,
    ) -> Vec<G::Event> {
        let (began, mut events) = (date::now(), Vec::new());
        let mut left = if self.is_paused || self.is_dragged { Duration::ZERO } else { elapsed };
        while date::now() < began + BUDGET_SECONDS {
            if let Some((goal, playback)) =
                self.goal.and_then(|goal| Some((goal, session.playback_mut()?)))
            {
                if playback.step_towards(goal.min(playback.length())) {
                    (self.arrival, left) = (self.goal.take(), Duration::ZERO);
                }
            } else if left.is_zero() {
                break;
            } else {
                let one_tick = left.min(self.tick.div_f64(self.speed));
                left -= one_tick;
                session.update(one_tick);
                events.extend(session.events().cloned());
            }
        }
        events
    }

    pub fn take_arrival(&mut self) -> Option<u64> {
        self.arrival.take()
    }

    pub fn take_keys<G: Simulation>(&mut self, ui: &mut Ui, session: &mut Session<G>) {
        let Some(playback) = session.playback() else { return };
        let at = self.destination(playback);
        match ui.input.key {
            Some(KeyCode::Space | KeyCode::F9 | KeyCode::Pause) => self.toggle(playback),
            Some(KeyCode::Equal) => self.scale_speed(session, 2.0),
            Some(KeyCode::Minus) => self.scale_speed(session, 0.5),
            Some(KeyCode::PageUp) => self.seek(playback, at.saturating_sub(self.jump_turns)),
            Some(KeyCode::PageDown) => self.seek(playback, at + self.jump_turns),
            _ => return,
        }
        ui.input.key = None;
    }

    pub fn draw<G: Simulation>(
        &mut self,
        ui: &mut Ui,
        session: &mut Session<G>,
        marks: &[Mark],
        top: f32,
    ) {
        ui.panel(Rect::new(0.0, top, ui.size.x, HEIGHT + 1.0));
        let button = |x| Rect::new(x, top + 7.0, 34.0, 28.0);
        for (x, label, factor) in [(56.0, "−", 0.5), (144.0, "+", 2.0)] {
            if ui.button(button(x), label) {
                self.scale_speed(session, factor);
            }
        }
        let Some(playback) = session.playback() else { return };
        if ui.plate(button(10.0), false) {
            self.toggle(playback);
        }
        let stands = self.is_paused || self.destination(playback) == playback.length();
        let sprite = if stands { Sprite::Play } else { Sprite::Pause };
        ui.batch.sprite(sprite, button(10.0).center(), 22.0, TEXT);
        let middle = top + HEIGHT / 2.0;
        ui.centred(&format!("×{}", self.speed), vec2(117.0, middle), Style::Body, TEXT);
        let track = Rect::new(200.0, middle + 3.0, ui.size.x - 340.0, 6.0);
        self.draw_marks(ui, playback, marks, track);
        self.draw_track(ui, playback, track);
        let time = |turns| clock(playback.header().game_time(turns).as_secs());
        let times = format!("{} / {}", time(self.destination(playback)), time(playback.length()));
        ui.right_aligned(&times, vec2(ui.size.x - 14.0, middle), Style::Body, TEXT);
        if let Some((text, colour)) = remark(playback, session.status().diverged_at) {
            let text = ui.shortened(&text, Style::Body, ui.size.x - 60.0);
            ui.notice(&text, vec2(ui.size.x / 2.0, 64.0), colour);
        }
    }

    /// A fight is a bar, which is higher for more dead. Anything else is a dot in its seat's colour.
    fn draw_marks(
        &mut self,
        ui: &mut Ui,
        playback: &Playback<impl Simulation>,
        marks: &[Mark],
        track: Rect,
    ) {
        let place = |mark: &Mark| {
            vec2(
                track.x + track.w * mark.turn as f32 / playback.length().max(1) as f32,
                track.y - 10.0,
            )
        };
        for (mark, at) in marks.iter().map(|it| (it, place(it))) {
            let height = (3.0 + 3.0 * (mark.count as f32).sqrt()).min(20.0);
            match mark.what.seat {
                Some(seat) => ui.batch.sprite(Sprite::Token, at, 11.0, seat_colour(seat)),
                None => ui.batch.rect(
                    Rect::new(at.x - 1.5, track.y - height, 3.0, height),
                    TEXT.with_alpha(0.7),
                ),
            }
        }
        let Some(pointer) = ui
            .input
            .pointer
            .filter(|it| !self.is_dragged && (track.y - 22.0..track.y - 3.0).contains(&it.y))
        else {
            return;
        };
        let distance = |mark: &&Mark| (place(mark).x - pointer.x).abs() as u32;
        let Some(mark) = marks.iter().min_by_key(distance).filter(|it| distance(it) < 6) else {
            return;
        };
        let (header, Mark { what, count, .. }) = (playback.header(), mark);
        let whose = what
            .seat
            .map(|seat| format!("{}: ", seat_name(header.start(), seat)))
            .unwrap_or_default();
        let times = if *count > 1 { format!(" ×{count}") } else { String::new() };
        let text = format!(
            "{}  {whose}{}{times}",
            clock(header.game_time(mark.turn).as_secs()),
            what.label
        );
        ui.notice(&text, place(mark) - vec2(0.0, 32.0), TEXT);
        if ui.input.take_press(MouseButton::Left) {
            self.seek(
                playback,
                mark.turn.saturating_sub(self.jump_turns * LEAD_SECONDS / JUMP_SECONDS),
            );
        }
    }

    fn draw_track(&mut self, ui: &mut Ui, playback: &Playback<impl Simulation>, track: Rect) {
        let length = playback.length().max(1) as f32;
        self.is_dragged |=
            ui.clicked(Rect::new(track.x - 10.0, track.y - 16.0, track.w + 20.0, 38.0));
        if let Some(pointer) = ui.input.pointer.filter(|_| self.is_dragged) {
            let share = ((pointer.x - track.x) / track.w).max(0.0);
            self.seek(playback, (share * length).round() as u64);
            self.is_dragged = ui.input.is_held;
        }
        let width = |turns: u64| track.w * turns as f32 / length;
        ui.batch.rect(track, EDGE);
        ui.batch.rect(Rect { w: width(playback.position()), ..track }, ACCENT);
        let knob = vec2(track.x + width(self.destination(playback)), track.center().y);
        ui.batch.sprite(Sprite::Disc, knob, 18.0, TEXT);
    }

    /// The turn that is shown, or that soon will be.
    fn destination(&self, playback: &Playback<impl Simulation>) -> u64 {
        self.goal.unwrap_or(playback.position())
    }

    fn seek(&mut self, playback: &Playback<impl Simulation>, turn: u64) {
        let turn = turn.min(playback.length());
        if turn != self.destination(playback) {
            self.goal = Some(turn);
        }
    }

    /// Pauses or resumes, or at the end, plays again from the start.
    fn toggle(&mut self, playback: &Playback<impl Simulation>) {
        let is_at_end = self.destination(playback) == playback.length();
        self.is_paused = !self.is_paused && !is_at_end;
        if is_at_end {
            self.seek(playback, 0);
        }
    }

    fn scale_speed(&mut self, session: &mut Session<impl Simulation>, factor: f64) {
        self.speed = (self.speed * factor).clamp(SPEEDS[0], SPEEDS[1]);
        session.request(Request::SetSpeed((self.speed * 1000.0) as u32));
    }
}

/// What is wrong with the replay, or at its end, how it ended.
fn remark(
    playback: &Playback<impl Simulation>,
    diverged_at: Option<u64>,
) -> Option<(String, Color)> {
    if let Some(turn) = diverged_at.filter(|&turn| turn < playback.position()) {
        let text = format!("From turn {turn} on, this is not the match that was recorded");
        return Some((text, BAD));
    }
    (playback.position() == playback.length()).then(|| match playback.fault() {
        Some(fault) => (format!("The replay ends early: {fault}"), ACCENT),
        None => (summary(&playback.runner().outcome(), playback.header().start()), ACCENT),
    })
}
