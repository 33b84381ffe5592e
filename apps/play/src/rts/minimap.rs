//! The whole map in small.

use macroquad::prelude::*;
use tercio::rts::{TICK_RATE, View};

use super::camps::Camps;
use super::controls::{Controls, between};
use super::field::Field;
use super::ground::Ground;
use super::looks::owner_colour;
use super::orders::Click;
use crate::art::Sprite;
use crate::game::to_vec;
use crate::ui::Ui;
use crate::ui::theme::{EDGE, WELL};

const CAMP: Color = Color::from_hex(0xd9904a);

pub struct Minimap {
    ground: Ground,
    camps: Camps,
    starts: Vec<tercio::nav::Cell>,
    /// The second in which the camps were last looked at.
    looked_at: Option<u32>,
    /// Whether the left button is held on it.
    is_panning: bool,
}

impl Minimap {
    pub fn new(view: &View<'_>) -> Result<Self, macroquad::Error> {
        Ok(Self {
            ground: Ground::new()?,
            camps: Camps::new(view),
            starts: view.map().starts(),
            looked_at: None,
            is_panning: false,
        })
    }

    pub fn draw(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        well: Rect,
        controls: &mut Controls,
        field: &mut Field,
    ) {
        let size = vec2(view.map().width() as f32, view.map().height() as f32);
        let scale = (well.size() / size).min_element();
        let rect = between(well.center() - size * scale / 2.0, well.center() + size * scale / 2.0);
        ui.batch.rect(well, WELL);
        self.ground.draw_terrain(ui, view, view.map().bounds(), rect);
        self.ground.draw_fog(ui, rect);
        self.ground.draw_ledges(ui, view, rect);
        Self::draw_dots(ui, view, field, rect, scale);

        let to_small = |at: Vec2| rect.point() + at.clamp(Vec2::ZERO, size) * scale;
        let second = view.tick() / u32::from(TICK_RATE);
        if self.looked_at.replace(second) != Some(second) {
            self.camps.update(view);
        }
        self.camps.guarded().for_each(|at| ui.batch.sprite(Sprite::Token, to_small(at), 7.0, CAMP));
        // The lobby has shown where the players can begin.
        for start in self.starts.iter().filter(|it| !view.is_explored(**it)) {
            ui.batch.sprite(Sprite::Ring, to_small(to_vec(start.centre())), 14.0, WHITE);
        }
        let seen = field.camera.seen(0.0);
        ui.batch.frame(
            between(to_small(seen.point()), to_small(seen.point() + seen.size())),
            1.0,
            WHITE,
        );
        field.notices.draw_marks(&mut ui.batch, 34.0, to_small);
        ui.batch.frame(well, 1.0, EDGE);

        let Some(pointer) = ui.input.pointer else { return };
        let at = ((pointer - rect.point()) / scale).clamp(Vec2::ZERO, size);
        if ui.hovers(well)
            && controls.take_order(ui, view, field, Click { at, on: None, queue: ui.input.shift })
        {
            self.is_panning |= ui.input.take_press(MouseButton::Left);
        }
        if self.is_panning {
            field.camera.centre = at;
            self.is_panning = ui.input.is_held;
        }
    }

    /// A large army would cover each pixel many times, so only the first unit on a pixel is drawn.
    fn draw_dots(ui: &mut Ui, view: &View<'_>, field: &Field, rect: Rect, scale: f32) {
        let width = rect.w as usize + 1;
        let mut is_taken = vec![false; width * (rect.h as usize + 1)];
        let remembered = view.remembered().map(|it| (it.position, it.kind, it.owner));
        let units = view.units().map(|it| (it.position(), it.kind(), it.owner()));
        for (position, kind, owner) in remembered.chain(units) {
            let at = (to_vec(position) * scale / 2.0).floor() * 2.0;
            let taken = is_taken.get_mut(at.y as usize * width + at.x as usize);
            if taken.is_some_and(|taken| !std::mem::replace(taken, true)) {
                let look = field.world.looks[usize::from(kind.0)];
                let side = (2.0 * look.radius * scale)
                    .max(if look.is_building { 4.0 } else { 2.0 })
                    .round();
                let corner = (rect.point() + at - side / 2.0 + 1.0).round();
                ui.batch.rect(Rect::new(corner.x, corner.y, side, side), owner_colour(owner));
            }
        }
    }
}
