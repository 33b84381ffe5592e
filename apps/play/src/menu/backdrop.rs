//! The picture behind the menus: two armies that face each other at dusk.

use macroquad::prelude::*;

use crate::art::Sprite::{self, *};
use crate::ui::Ui;

const BANDS: u16 = 60;

pub fn draw(ui: &mut Ui) {
    let (size, horizon) = (ui.size, ui.size.y - 120.0);
    let [zenith, glow] = [0x0e1526, 0x6b4a4c].map(|hex| Color::from_hex(hex).to_vec());
    for share in (0..BANDS).map(|band| f32::from(band) / f32::from(BANDS)) {
        let band = Rect::new(0.0, share * horizon, size.x, horizon / f32::from(BANDS) + 1.0);
        ui.batch.rect(band, Color::from_vec(zenith.lerp(glow, share.powi(3))));
    }
    for star in (0..60_u8).map(f32::from) {
        let at = vec2(
            (star * 0.618_034).fract() * size.x,
            (star * star * 0.137).fract() * 0.6 * horizon,
        );
        ui.batch.sprite(
            Disc,
            at,
            2.0 + star % 2.0,
            WHITE.with_alpha(0.35 + 0.2 * (ui.now as f32 + star).sin()),
        );
    }
    ui.batch.rect(Rect::new(0.0, horizon, size.x, 120.0), Color::from_hex(0x3f6233));
    for column in 0..=size.x as u16 / 70 {
        let (sprite, side) = if column % 3 == 0 { (Pine, 190.0) } else { (Tree, 150.0) };
        ui.batch.sprite(
            sprite,
            vec2(70.0 * f32::from(column), horizon + 20.0 - 0.3 * side),
            side,
            WHITE,
        );
    }
    let tercio: [Sprite; 8] = [Captain, Pikeman, Pikeman, Pikeman, Archer, Archer, Knight, Cannon];
    let corsairs =
        [Commodore, Cutthroat, Cutthroat, Buccaneer, Harpooner, SeaWitch, ReefCrab, Carronade];
    for (number, way, ranks) in [(0, 1.0, tercio), (1, -1.0, corsairs)] {
        for (rank, sprite) in ranks.into_iter().enumerate() {
            let at = vec2(size.x / 2.0 - way * (70.0 + 72.0 * rank as f32), size.y - 64.0);
            ui.batch.stretched(
                sprite,
                at,
                vec2(way, 1.0) * 120.0,
                ui.settings.colours.colour(number),
            );
        }
    }
}
