//! Short-lived things that show what just happened: sparks, beams, numbers and the fallen.

use macroquad::prelude::*;
use tercio::rts::{AbilityType, Event, Resource, UnitId, View};

use super::camera::Camera;
use super::icons;
use super::looks::{Look, owner_colour, resource_colour};
use super::world::World;
use crate::art::{Picture, Sprite};
use crate::game::to_vec;
use crate::ui::theme::{ACCENT, GOOD, MANA, SPELL, TEXT};
use crate::ui::{Style, Ui};

/// A large battle has more effects than anyone can follow, so those beyond this many are dropped.
const MAX_PUFFS: usize = 600;
const MAX_LABELS: usize = 40;
const BEAM_SECONDS: f64 = 0.5;
/// From a unit's position to its chest, in cells.
const CHEST: Vec2 = vec2(0.0, -0.6);

/// A sprite that grows or shrinks as it fades.
struct Puff {
    picture: Picture,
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
    /// The jumps of a chain: from where, to where, and when.
    beams: Vec<(Vec2, Vec2, f64)>,
    now: f64,
}

impl Effects {
    /// Marks the place of an order at once, before its command has run.
    pub fn acknowledge(&mut self, at: Vec2, colour: Color) {
        self.clicks.push((at, colour, self.now));
    }

    fn puff(
        &mut self,
        picture: impl Into<Picture>,
        at: Vec2,
        sides: [f32; 2],
        tint: Color,
        seconds: f32,
    ) {
        if self.puffs.len() < MAX_PUFFS {
            self.puffs.push(Puff {
                picture: picture.into(),
                at,
                sides,
                tint,
                born: self.now,
                seconds,
            });
        }
    }

    fn beam(&mut self, from: Vec2, to: Vec2) {
        if self.beams.len() < MAX_LABELS {
            self.beams.push((from + CHEST, to + CHEST, self.now));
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
        self.beams.retain(|(.., born)| now < born + BEAM_SECONDS);
    }

    /// Shows an event that happens in the window.
    pub fn show(&mut self, event: &Event, view: &View<'_>, camera: &Camera, world: &mut World) {
        let seen = |at| Some(to_vec(at)).filter(|&at| camera.seen(2.0).contains(at));
        let is_near = camera.zoom >= 10.0;
        match *event {
            Event::Attacked { attacker, .. } => world.strike(attacker, self.now),
            Event::Hit { at, damage, critical, .. } => {
                let Some(at) = seen(at).filter(|_| is_near) else { return };
                self.puff(Sprite::Spark, at + CHEST, [0.9, 0.3], Color::from_hex(0xfff2c0), 0.18);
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
                let colour =
                    if resource == Resource::Lumber { GOOD } else { resource_colour(resource) };
                self.label(format!("+{amount}"), at, Style::Small, colour);
            }
            Event::Cast { caster, ability, at, .. } => {
                seen(at).into_iter().for_each(|at| self.show_cast(view, caster, ability, at));
            }
            Event::Healed { at, amount, .. } if is_near => {
                let Some(at) = seen(at) else { return };
                self.puff(Sprite::Glow, at + CHEST, [1.2, 2.2], GOOD, 0.5);
                if self.labels.len() < MAX_LABELS / 2 {
                    self.label(format!("+{amount}"), at, Style::Small, GOOD);
                }
            }
            Event::Jumped { from, at, .. } if seen(from).or(seen(at)).is_some() => {
                self.beam(to_vec(from), to_vec(at));
            }
            Event::Teleported { at, arrives, .. } => {
                let sides = if arrives { [0.5, 3.5] } else { [3.5, 0.5] };
                self.puff(Sprite::Swirl.accented(MANA), to_vec(at) + CHEST, sides, WHITE, 0.7);
            }
            Event::Morphed { kind, at, .. } => {
                let side = world.looks[usize::from(kind.0)].side;
                self.puff(Sprite::Glow, to_vec(at) + CHEST, [side, 1.8 * side], WHITE, 0.6);
            }
            Event::ChangedOwner { owner, at, .. } => {
                self.puff(Sprite::Ring, to_vec(at) + CHEST, [4.0, 1.0], owner_colour(owner), 0.9);
            }
            Event::Loaded { at, .. } | Event::Unloaded { at, .. } => {
                self.puff(Sprite::Glow, to_vec(at), [0.8, 1.8], LIGHTGRAY, 0.4);
            }
            Event::Levelled { level, at, .. } => {
                self.puff(Sprite::Glow, to_vec(at), [2.0, 6.0], ACCENT, 0.9);
                self.label(format!("Level {level}"), to_vec(at), Style::Strong, ACCENT);
            }
            _ => {}
        }
    }

    /// A ring as wide as the ability reaches, and its icon. A chain starts at the caster.
    fn show_cast(&mut self, view: &View<'_>, caster: UnitId, ability: AbilityType, at: Vec2) {
        let rules = view.rules().ability(ability);
        let effects = || rules.ranks.iter().take(1).flat_map(|rank| &rank.effects);
        let radius = effects().map(|it| it.radius).max().unwrap_or_default().to_f32();
        if radius > 0.0 {
            self.puff(Sprite::Glow, at, [2.6 * radius; 2], SPELL, 1.2);
            self.puff(Sprite::Hoop, at, [2.25 * radius; 2], SPELL, 1.2);
        } else if !rules.repeats {
            self.puff(Sprite::Hoop, at, [0.5, 2.5], SPELL, 0.6);
        }
        let sides = if rules.autocast.is_some() { [0.6, 1.0] } else { [1.2, 2.2] };
        self.puff(icons::ability(view.rules(), ability), at + CHEST, sides, WHITE, 0.7);
        if let Some(caster) = view.unit(caster).filter(|_| effects().any(|it| it.jumps > 0)) {
            self.beam(to_vec(caster.position()), at);
        }
    }

    /// Draws those who have just died, who lie under the living.
    pub fn draw_fallen(&self, ui: &mut Ui, camera: &Camera) {
        for &(look, at, colour, born) in &self.fallen {
            let age = (self.now - born) as f32;
            let tilt = if look.is_building { 0.0 } else { (-7.0 * age).max(-1.5) };
            let centre = camera.to_screen(at - vec2(0.0, look.lift * tilt.cos()));
            let (size, tint) =
                (Vec2::splat(look.side * camera.zoom), colour.with_alpha(0.7 - age * 0.23));
            ui.batch.turned(look.picture, centre, size, Vec2::from_angle(tilt), tint);
        }
    }

    pub fn draw(&self, ui: &mut Ui, camera: &Camera) {
        self.draw_beams(ui, camera);
        for puff in &self.puffs {
            let age = (self.now - puff.born) as f32 / puff.seconds;
            let side = puff.sides[0].lerp(puff.sides[1], age) * camera.zoom;
            let tint = puff.tint.with_alpha(1.0 - age * age);
            ui.batch.sprite(puff.picture, camera.to_screen(puff.at), side, tint);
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
    }

    fn draw_beams(&self, ui: &mut Ui, camera: &Camera) {
        const KINKS: u8 = 6;
        for &(from, to, born) in &self.beams {
            let age = ((self.now - born) / BEAM_SECONDS) as f32;
            let point = |kink: u8| {
                let sway = if kink.is_multiple_of(KINKS) {
                    0.0
                } else {
                    (2.4 * f32::from(kink) + 20.0 * age).sin()
                };
                let aside = (to - from).normalize_or_zero().perp() * 0.3 * sway;
                camera.to_screen(from.lerp(to, f32::from(kink) / f32::from(KINKS)) + aside)
            };
            for (width, colour) in [(6.0, MANA), (2.5, WHITE)] {
                let colour = colour.with_alpha(1.0 - age * age);
                (0..KINKS)
                    .for_each(|kink| ui.batch.line(point(kink), point(kink + 1), width, colour));
            }
        }
    }
}
