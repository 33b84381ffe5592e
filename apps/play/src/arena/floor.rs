//! The floor, and where in the window it lies.

use macroquad::prelude::*;
use tercio::arena::Setup;

use crate::art::{Batch, Sprite};
use crate::game::to_vec;
use crate::ui::theme::BACKDROP;

pub struct Floor {
    corner: Vec2,
    /// Pixels a cell.
    pub cell: f32,
}

impl Floor {
    pub fn within(room: Rect, setup: &Setup) -> Self {
        let size = to_vec(setup.size);
        let cell = (room.size() / (size + 1.5)).min_element().floor().max(1.0);
        Self { corner: (room.center() - size * cell / 2.0).round(), cell }
    }

    pub fn to_screen(&self, at: Vec2) -> Vec2 {
        self.corner + at * self.cell
    }

    fn rect(&self, corner: Vec2, size: Vec2) -> Rect {
        let (corner, size) = (self.to_screen(corner), size * self.cell);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// Draws the floor, dark wherever a pillar hides it from `eye`.
    pub fn draw(&self, batch: &mut Batch, setup: &Setup, eye: Option<Vec2>) {
        let size = to_vec(setup.size);
        batch.rect(self.rect(Vec2::ZERO, size), Color::from_hex(0x2b3038));
        for slab in
            tercio::nav::Rect::new(0, 0, (size.x as i32 + 1) / 2, (size.y as i32 + 1) / 2).cells()
        {
            let corner = vec2(slab.x as f32, slab.y as f32) * 2.0 + 0.04;
            let shade = if (slab.x + slab.y) % 2 == 0 { 0x39404a } else { 0x353b45 };
            batch.rect(
                self.rect(corner, (size - corner).min(Vec2::splat(1.92))),
                Color::from_hex(shade),
            );
        }
        let faint = WHITE.with_alpha(0.07);
        batch.sprite(Sprite::Hoop, self.to_screen(size / 2.0), 7.0 * self.cell, faint);
        if let Some(eye) = eye {
            self.draw_shadows(batch, setup, eye);
        }
        let wall = self.rect(Vec2::splat(-0.4), size + 0.8);
        batch.frame(wall, 0.4 * self.cell, Color::from_hex(0x6b6258));
        for pillar in &setup.pillars {
            let centre = self.to_screen(to_vec(pillar.centre));
            let side = 2.0 * pillar.radius.to_f32() * self.cell / 0.9;
            batch.sprite(Sprite::Disc, centre + 0.25 * self.cell, side, BLACK.with_alpha(0.3));
            batch.sprite(Sprite::Pillar, centre, side, WHITE);
        }
    }

    fn draw_shadows(&self, batch: &mut Batch, setup: &Setup, eye: Vec2) {
        let size = to_vec(setup.size);
        let far = size.length();
        batch.flush();
        for pillar in &setup.pillars {
            let (to, radius) = (to_vec(pillar.centre) - eye, pillar.radius.to_f32());
            let spread = (radius / to.length()).min(1.0).asin();
            let way = |angle| Vec2::from_angle(angle).rotate(to.normalize_or_zero());
            let near = |angle| eye + way(angle) * to.length() * spread.cos();
            let end = |angle| eye + way(angle) * 1.5 * far;
            let corners = [near(-spread), end(-spread), end(0.0), end(spread), near(spread)];
            let [first, rest @ ..] = corners.map(|at| self.to_screen(at));
            for pair in rest.windows(2) {
                draw_triangle(first, pair[0], pair[1], BLACK.with_alpha(0.4));
            }
        }
        // Covers the parts of the shadows that lie beyond the walls.
        let beyond = self.rect(Vec2::splat(-2.0 * far), size + 4.0 * far);
        batch.frame(beyond, 2.0 * far * self.cell, BACKDROP);
    }

    pub fn draw_rocket(&self, batch: &mut Batch, at: Vec2, way: Vec2, colour: Color) {
        let (centre, cell) = (self.to_screen(at), self.cell);
        batch.turned(Sprite::Glow, centre - way * 0.9 * cell, vec2(2.4, 0.8) * cell, way, ORANGE);
        batch.turned(Sprite::Rocket, centre, Vec2::splat(1.1 * cell), way, colour);
    }
}
