//! Short-lived things that show what just happened: sparks, numbers, the fallen, and alerts.

use std::collections::VecDeque;

use macroquad::prelude::*;
use tercio::rts::{Event, Job, Owner, Resource, View};
use tercio::{SeatId, Start};

use super::camera::Camera;
use super::looks::{Look, ability_sprite, job_look, owner_colour, unit_title};
use super::world::World;
use crate::art::Sprite;
use crate::game::to_vec;
use crate::ui::theme::{ACCENT, BAD, GOOD, MANA, TEXT, seat_name, title};
use crate::ui::{Style, Ui};

/// A large battle has more effects than anyone can follow, so those beyond this many are dropped.
const MAX_PUFFS: usize = 600;
const MAX_LABELS: usize = 40;
const MAX_NOTICES: usize = 4;
const NOTICE_SECONDS: f64 = 3.5;
/// How soon an attack raises another alarm.
const ALARM_SECONDS: f64 = 12.0;

/// A sprite that grows or shrinks as it fades.
struct Puff {
    sprite: Sprite,
    at: Vec2,
    /// In cells, at first and at last.
    sides: [f32; 2],
    tint: Color,
    born: f64,
    seconds: f32,
}

struct Label {
    text: String,
    at: Vec2,
    style: Style,
    colour: Color,
    born: f64,
}

#[derive(Default)]
pub struct Effects {
    puffs: Vec<Puff>,
    labels: Vec<Label>,
    fallen: Vec<(Look, Vec2, Color, f64)>,
    /// Where orders were given, in what colour, and when.
    clicks: Vec<(Vec2, Color, f64)>,
    notices: VecDeque<(String, Color, f64)>,
    /// Where and when the player's units were last attacked off screen.
    pub alarm: Option<(Vec2, f64)>,
    now: f64,
}

impl Effects {
    /// Marks the place of an order at once, before its command has run.
    pub fn acknowledge(&mut self, at: Vec2, colour: Color) {
        self.clicks.push((at, colour, self.now));
    }

    pub fn notify(&mut self, text: String, colour: Color) {
        self.notices.retain(|(old, ..)| *old != text);
        self.notices.push_front((text, colour, self.now));
        self.notices.truncate(MAX_NOTICES);
    }

    fn puff(&mut self, sprite: Sprite, at: Vec2, sides: [f32; 2], tint: Color, seconds: f32) {
        if self.puffs.len() < MAX_PUFFS {
            self.puffs.push(Puff { sprite, at, sides, tint, born: self.now, seconds });
        }
    }

    fn label(&mut self, text: impl ToString, at: Vec2, style: Style, colour: Color) {
        if self.labels.len() < MAX_LABELS {
            self.labels.push(Label { text: text.to_string(), at, style, colour, born: self.now });
        }
    }

    pub fn begin_frame(&mut self, now: f64) {
        self.now = now;
        self.puffs.retain(|puff| now < puff.born + f64::from(puff.seconds));
        self.labels.retain(|label| now < label.born + 1.0);
        self.fallen.retain(|(.., born)| now < born + 3.0);
        self.clicks.retain(|(.., born)| now < born + 0.5);
        self.notices.retain(|(.., born)| now < born + NOTICE_SECONDS);
    }

    /// Shows an event that happens in the window.
    pub fn show(&mut self, event: &Event, view: &View<'_>, camera: &Camera, world: &mut World) {
        let seen = |at| Some(to_vec(at)).filter(|&at| camera.seen(2.0).contains(at));
        let (chest, is_near) = (vec2(0.0, -0.6), camera.zoom >= 10.0);
        match *event {
            Event::Attacked { attacker, .. } => world.strike(attacker, self.now),
            Event::Hit { at, damage, critical, .. } => {
                let Some(at) = seen(at).filter(|_| is_near) else { return };
                self.puff(Sprite::Spark, at + chest, [0.9, 0.3], Color::from_hex(0xfff2c0), 0.18);
                if critical {
                    self.label(format!("{damage}!"), at, Style::Strong, Color::from_hex(0xffe14a));
                }
            }
            Event::Missed { at, .. } if is_near && self.labels.len() < MAX_LABELS / 4 => {
                seen(at).into_iter().for_each(|at| self.label("miss", at, Style::Small, TEXT));
            }
            Event::Died { kind, owner, at, .. } => {
                let (Some(at), look) = (seen(at), world.looks[usize::from(kind.0)]) else { return };
                self.puff(Sprite::Glow, at, [look.side * 0.6, look.side * 1.4], LIGHTGRAY, 0.6);
                if is_near && self.fallen.len() < MAX_PUFFS {
                    self.fallen.push((look, at, owner_colour(owner), self.now));
                }
            }
            Event::Delivered { worker, resource, amount, .. } if is_near => {
                let Some(at) = view.unit(worker).and_then(|it| seen(it.position())) else { return };
                let colour = if resource == Resource::Gold { ACCENT } else { GOOD };
                self.label(format!("+{amount}"), at, Style::Small, colour);
            }
            Event::Cast { ability, at, .. } => {
                self.puff(Sprite::Hoop, to_vec(at), [0.5, 5.0], MANA, 0.6);
                let sprite = ability_sprite(view.rules(), ability);
                self.puff(sprite, to_vec(at) + chest, [1.2, 2.2], WHITE, 0.7);
            }
            Event::Levelled { level, at, .. } => {
                self.puff(Sprite::Glow, to_vec(at), [2.0, 6.0], ACCENT, 0.9);
                self.label(format!("Level {level}"), to_vec(at), Style::Strong, ACCENT);
            }
            _ => {}
        }
    }

    /// Tells the player in the seat `own` of an event, wherever it happens.
    pub fn tell(
        &mut self,
        event: &Event,
        view: &View<'_>,
        camera: &Camera,
        start: &Start,
        own: Option<SeatId>,
    ) {
        let rules = view.rules();
        match *event {
            Event::Refused { seat, reason, .. } if Some(seat) == own => {
                self.notify(title(reason), BAD)
            }
            Event::Built { seat, kind, .. } if Some(seat) == own => {
                self.notify(format!("{} finished", unit_title(rules, kind)), GOOD);
            }
            Event::Researched { seat, research, .. } if Some(seat) == own => {
                let (_, name) = job_look(rules, Job::Research(research));
                self.notify(format!("{name} researched"), GOOD);
            }
            Event::Defeated { seat, .. } if Some(seat) == own => {
                self.notify("You are defeated".into(), BAD);
            }
            Event::Defeated { seat, .. } => {
                self.notify(format!("Defeated: {}", seat_name(start, seat)), ACCENT);
            }
            Event::Hit { target, at, .. }
                if self.alarm.is_none_or(|(_, last)| self.now > last + ALARM_SECONDS)
                    && !camera.seen(0.0).contains(to_vec(at))
                    && view
                        .unit(target)
                        .is_some_and(|it| Some(it.owner()) == own.map(Owner::Seat)) =>
            {
                self.alarm = Some((to_vec(at), self.now));
                self.notify("You are under attack. Space goes there.".into(), BAD);
            }
            _ => {}
        }
    }

    /// Draws the corpses, which lie under the living units.
    pub fn draw_corpses(&self, ui: &mut Ui, camera: &Camera) {
        for &(look, at, colour, born) in &self.fallen {
            let age = (self.now - born) as f32;
            let tilt = if look.is_building { 0.0 } else { (-7.0 * age).max(-1.5) };
            let centre = camera.to_screen(at - vec2(0.0, look.lift * tilt.cos()));
            let (size, tint) =
                (Vec2::splat(look.side * camera.zoom), colour.with_alpha(0.7 - age * 0.23));
            ui.batch.turned(look.sprite, centre, size, Vec2::from_angle(tilt), tint);
        }
    }

    pub fn draw(&self, ui: &mut Ui, camera: &Camera) {
        for puff in &self.puffs {
            let age = (self.now - puff.born) as f32 / puff.seconds;
            let side = puff.sides[0].lerp(puff.sides[1], age) * camera.zoom;
            let tint = puff.tint.with_alpha(1.0 - age * age);
            ui.batch.sprite(puff.sprite, camera.to_screen(puff.at), side, tint);
        }
        for &(at, colour, born) in &self.clicks {
            let (left, at) = (1.0 - 2.0 * (self.now - born) as f32, camera.to_screen(at));
            let tint = colour.with_alpha(left.sqrt());
            ui.batch.stretched(Sprite::Ring, at, vec2(1.0, 0.66) * (10.0 + 36.0 * left), tint);
            ui.batch.stretched(Sprite::Disc, at, vec2(7.0, 5.0), tint);
        }
        for Label { text, at, style, colour, born } in &self.labels {
            let age = (self.now - born) as f32;
            let at = camera.to_screen(*at) - vec2(0.0, 1.5 * camera.zoom + 26.0 * age);
            ui.floating(text, at, *style, colour.with_alpha(1.0 - age.powi(3)));
        }
        for (row, (text, colour, born)) in self.notices.iter().enumerate() {
            let at = vec2(ui.size.x / 2.0, camera.viewport.bottom() - 56.0 - 30.0 * row as f32);
            let left = (born + NOTICE_SECONDS - self.now).min(0.5) as f32;
            ui.notice(text, at, colour.with_alpha(2.0 * left));
        }
    }
}
