//! What the player is told in words, and the places that are marked for attention.

use std::collections::VecDeque;

use macroquad::prelude::*;
use tercio::rts::{Event, Owner, TimeOfDay, UnitView, View};
use tercio::{SeatId, Start};

use super::camera::Camera;
use crate::art::{Batch, Sprite};
use crate::game::to_vec;
use crate::sound::Cue;
use crate::ui::Ui;
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA, seat_colour, seat_name, sentence};

const MAX_NOTICES: usize = 4;
const NOTICE_SECONDS: f64 = 4.5;
const MARK_SECONDS: f64 = 4.0;
/// How soon an attack raises another alarm.
const ALARM_SECONDS: f64 = 12.0;

#[derive(Default)]
pub struct Notices {
    lines: VecDeque<(String, Color, f64)>,
    /// Pings and alarms: where, in what colour, and when.
    marks: Vec<(Vec2, Color, f64)>,
    /// The place of the last ping or alarm.
    pub last_mark: Option<Vec2>,
    /// When the player's units were last attacked off screen.
    alarmed_at: Option<f64>,
    now: f64,
}

impl Notices {
    pub fn begin_frame(&mut self, now: f64) {
        self.now = now;
        self.lines.retain(|(.., born)| now < born + NOTICE_SECONDS);
        self.marks.retain(|(.., born)| now < born + MARK_SECONDS);
    }

    pub fn add(&mut self, text: String, colour: Color) {
        self.lines.retain(|(old, ..)| *old != text);
        self.lines.push_front((text, colour, self.now));
        self.lines.truncate(MAX_NOTICES);
    }

    /// Says at once why something cannot be done.
    pub fn refuse(&mut self, ui: &mut Ui, why: String) {
        self.add(why, BAD);
        ui.sound.play(Cue::Refusal);
    }

    pub fn tell_of_abandoned(&mut self, ui: &mut Ui, view: &View<'_>, site: &UnitView<'_>) {
        self.mark(to_vec(site.position()), ACCENT);
        let name = view.rules().unit_title(site.kind());
        self.add(format!("Nobody is building your {name}. Right-click it with a worker."), ACCENT);
        ui.sound.play(Cue::Ping);
    }

    fn mark(&mut self, at: Vec2, colour: Color) {
        self.marks.push((at, colour, self.now));
        self.last_mark = Some(at);
    }

    /// Tells the player in the seat `own` of an event, wherever it happens.
    pub fn tell(
        &mut self,
        ui: &mut Ui,
        event: &Event,
        view: &View<'_>,
        camera: &Camera,
        start: &Start,
        own: Option<SeatId>,
    ) {
        let way_there = |ui: &Ui| format!("{} goes there.", ui.key_name(KeyCode::Space));
        if let Some((text, colour)) = message(event, view, start, own) {
            let is_ping = matches!(event, Event::Pinged { .. });
            self.add(if is_ping { format!("{text}. {}", way_there(ui)) } else { text }, colour);
        }
        match *event {
            Event::Pinged { seat, at, .. } => self.mark(to_vec(at), seat_colour(seat)),
            Event::Hit { target, at, .. }
                if self.alarmed_at.is_none_or(|last| self.now > last + ALARM_SECONDS)
                    && !camera.seen(0.0).contains(to_vec(at))
                    && view
                        .unit(target)
                        .is_some_and(|it| Some(it.owner()) == own.map(Owner::Seat)) =>
            {
                self.alarmed_at = Some(self.now);
                self.mark(to_vec(at), BAD);
                self.add(format!("You are under attack. {}", way_there(ui)), BAD);
                ui.sound.play(Cue::Alarm);
            }
            _ => {}
        }
    }

    /// Draws rings of `side` pixels that close in on each mark. `place` gives a point's pixel.
    pub fn draw_marks(&self, batch: &mut Batch, side: f32, place: impl Fn(Vec2) -> Vec2) {
        for &(at, colour, born) in &self.marks {
            let (at, left) = (place(at), 1.0 - (self.now - born).fract() as f32);
            batch.sprite(Sprite::Ring, at, side * (0.15 + 0.85 * left), colour);
            batch.sprite(Sprite::Hoop, at, side * (0.25 + left), WHITE);
            batch.sprite(Sprite::Token, at, 0.16 * side, colour);
        }
    }

    pub fn draw(&self, ui: &mut Ui, camera: &Camera) {
        self.draw_marks(&mut ui.batch, 90.0, |at| camera.to_screen(at));
        for (row, (text, colour, born)) in self.lines.iter().enumerate() {
            let at = vec2(ui.size.x / 2.0, camera.viewport.bottom() - 56.0 - 30.0 * row as f32);
            let left = (born + NOTICE_SECONDS - self.now).min(0.5) as f32;
            ui.notice(text, at, colour.with_alpha(2.0 * left));
        }
    }
}

/// What the player in the seat `own` is told of an event, if anything.
pub fn message(
    event: &Event,
    view: &View<'_>,
    start: &Start,
    own: Option<SeatId>,
) -> Option<(String, Color)> {
    let (rules, name) = (view.rules(), |seat| seat_name(start, seat));
    let is_own = |seat| Some(seat) == own;
    let has_left = |seat| view.player(seat).is_some_and(|it| !it.is_playing());
    Some(match *event {
        Event::Refused { seat, reason, .. } if is_own(seat) => {
            (sentence(view.explain(reason)), BAD)
        }
        Event::Built { seat, kind, .. } if is_own(seat) => {
            (format!("{} finished", rules.unit_title(kind)), GOOD)
        }
        Event::Researched { seat, research, .. } if is_own(seat) => {
            (format!("{} researched", rules.research_title(research)), GOOD)
        }
        Event::Morphed { unit, kind, is_upgrade: true, .. } => (view.unit(unit)?.owner()
            == Owner::Seat(own?))
        .then(|| (format!("{} finished", rules.unit_title(kind)), GOOD))?,
        Event::Defeated { seat, .. } if is_own(seat) => ("You are defeated".into(), BAD),
        Event::Defeated { seat, .. } => (format!("Defeated: {}", name(seat)), ACCENT),
        Event::ChangedOwner { former: Owner::Seat(former), owner: Owner::Seat(heir), .. }
            if has_left(former) && view.player(former)?.team() == view.player(heir)?.team() =>
        {
            let heir = if is_own(heir) { "you".into() } else { name(heir) };
            (format!("The units of {} pass to {heir}", name(former)), ACCENT)
        }
        Event::ChangedOwner { former: Owner::Seat(former), .. } if is_own(former) => {
            ("One of your units has changed sides".into(), BAD)
        }
        Event::TimeChanged { time: TimeOfDay::Night, .. } => ("Night falls".into(), MANA),
        Event::TimeChanged { time: TimeOfDay::Day, .. } => ("Day breaks".into(), ACCENT),
        Event::Pinged { seat, .. } if own.is_some() && !is_own(seat) => {
            (format!("{} marks a place", name(seat)), ACCENT)
        }
        Event::Gave { seat, to, resource, amount, .. } => {
            let gift = format!("{amount} {}", rules.resource_title(resource));
            let giver = if is_own(seat) { "You".into() } else { name(seat) };
            let taker = if is_own(to) { "you".into() } else { name(to) };
            (format!("{giver} gave {gift} to {taker}"), GOOD)
        }
        Event::SharedControl { seat, with, on, .. } if is_own(with) => {
            let verb = if on { "shares" } else { "no longer shares" };
            (format!("{} {verb} control with you", name(seat)), ACCENT)
        }
        Event::Overloaded { .. } => ("Too much is happening, so some effects are lost".into(), BAD),
        _ => return None,
    })
}
