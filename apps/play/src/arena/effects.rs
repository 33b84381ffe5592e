//! Tracers, blasts and numbers.

use macroquad::prelude::*;
use tercio::SeatId;
use tercio::arena::{Event, Fighter, Rocket};

use super::floor::Floor;
use super::heading;
use crate::art::Sprite;
use crate::game::to_vec;
use crate::ui::theme::{ACCENT, MANA, seat_colour};
use crate::ui::{Style, Ui};

const MAX_EFFECTS: usize = 256;

enum Shape {
    /// A sprite that grows to this many cells.
    Burst(Sprite, f32),
    /// A line to this place.
    Tracer(Vec2),
    /// A blade's sweep round this heading.
    Sweep(Vec2),
    Words(String),
}

struct Effect {
    shape: Shape,
    at: Vec2,
    colour: Color,
    born: f64,
    seconds: f64,
}

#[derive(Default)]
pub struct Effects {
    effects: Vec<Effect>,
    now: f64,
}

impl Effects {
    fn add(&mut self, shape: Shape, at: Vec2, colour: Color, seconds: f64) {
        if self.effects.len() < MAX_EFFECTS {
            self.effects.push(Effect { shape, at, colour, born: self.now, seconds });
        }
    }

    /// Acknowledges an attack at once, before its command has run.
    pub fn flash(&mut self, at: Vec2) {
        self.add(Shape::Burst(Sprite::Spark, 1.2), at, ACCENT, 0.12);
    }

    /// Shows `events`, except those about a fighter whose `place` is unknown.
    pub fn take(
        &mut self,
        now: f64,
        events: &[Event],
        (fighters, size): (&[Fighter], Vec2),
        place: impl Fn(SeatId) -> Option<Vec2>,
    ) {
        self.effects.retain(|effect| now < effect.born + effect.seconds);
        self.now = now;
        for &event in events {
            match event {
                Event::Struck(seat) => {
                    let Some(at) = place(seat) else { continue };
                    let aim = fighters.get(seat.index()).map_or(Vec2::X, |it| heading(it.aim));
                    self.add(Shape::Sweep(aim), at, WHITE, 0.2);
                }
                Event::Blocked(seat) => {
                    let Some(at) = place(seat) else { continue };
                    self.add(Shape::Words("Blocked".into()), at, MANA, 0.8)
                }
                Event::Shot { by, from, to } => {
                    // A shot that meets nothing is drawn as far as the wall.
                    let (from, to) = (to_vec(from), to_vec(to));
                    let shares = (to.clamp(Vec2::ZERO, size) - from) / (to - from);
                    let share = shares.x.min(shares.y).min(1.0);
                    self.add(Shape::Tracer(from.lerp(to, share)), from, seat_colour(by), 0.25);
                }
                Event::Burst(at) => {
                    let side = 2.2 * Rocket::BLAST.to_f32();
                    self.add(Shape::Burst(Sprite::Glow, side * 1.2), to_vec(at), ORANGE, 0.4);
                    self.add(Shape::Burst(Sprite::Hoop, side), to_vec(at), ACCENT, 0.4);
                }
                Event::Hit { target, damage, .. } => {
                    let Some(at) = place(target) else { continue };
                    self.add(Shape::Burst(Sprite::Spark, 2.0), at, WHITE, 0.15);
                    self.add(Shape::Words(damage.to_string()), at, ACCENT, 0.8);
                }
                Event::Died(seat) | Event::Respawned(seat) => {
                    let Some(at) = place(seat) else { continue };
                    self.add(Shape::Burst(Sprite::Ring, 4.0), at, seat_colour(seat), 0.6);
                }
                _ => {}
            }
        }
    }

    pub fn draw(&self, ui: &mut Ui, floor: &Floor) {
        for Effect { shape, at, colour, born, seconds } in &self.effects {
            let age = ((self.now - born) / seconds) as f32;
            let (at, colour) = (floor.to_screen(*at), colour.with_alpha(1.0 - age * age));
            match shape {
                Shape::Burst(sprite, side) => {
                    ui.batch.sprite(
                        *sprite,
                        at,
                        side * floor.cell * 0.5.lerp(1.0, age.sqrt()),
                        colour,
                    );
                }
                Shape::Tracer(to) => {
                    ui.batch.line(at, floor.to_screen(*to), 6.0 * (1.0 - age), colour);
                    ui.batch.line(at, floor.to_screen(*to), 2.0, WHITE.with_alpha(colour.a));
                }
                Shape::Sweep(aim) => {
                    let reach = *aim * Fighter::REACH.to_f32() * 0.8 * floor.cell;
                    let tip =
                        |step: i8| at + Vec2::from_angle(0.14 * f32::from(step)).rotate(reach);
                    for step in -7..7 {
                        ui.batch.line(
                            tip(step),
                            tip(step + 1),
                            8.0 - f32::from(step.abs()),
                            colour,
                        );
                    }
                }
                Shape::Words(text) => {
                    ui.floating(
                        text,
                        at - vec2(0.0, (1.6 + age) * floor.cell),
                        Style::Strong,
                        colour,
                    );
                }
            }
        }
    }
}
