//! The floor, and where in the window it lies.

use macroquad::prelude::*;
use tercio::arena::Setup;

use crate::art::{Batch, Sprite};
use crate::game::to_vec;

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

    pub fn draw(&self, batch: &mut Batch, setup: &Setup) {
        let size = to_vec(setup.size);
        batch.rect(self.rect(Vec2::splat(-0.4), size + 0.8), Color::from_hex(0x6b6258));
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
        for pillar in &setup.pillars {
            let centre = self.to_screen(to_vec(pillar.centre));
            let side = 2.0 * pillar.radius.to_f32() * self.cell / 0.9;
            batch.sprite(Sprite::Disc, centre + 0.25 * self.cell, side, BLACK.with_alpha(0.3));
            batch.sprite(Sprite::Pillar, centre, side, WHITE);
        }
    }

    pub fn draw_rocket(&self, batch: &mut Batch, at: Vec2, way: Vec2, colour: Color) {
        let (centre, cell) = (self.to_screen(at), self.cell);
        batch.turned(Sprite::Glow, centre - way * 0.9 * cell, vec2(2.4, 0.8) * cell, way, ORANGE);
        batch.turned(Sprite::Rocket, centre, Vec2::splat(1.1 * cell), way, colour);
    }
}
