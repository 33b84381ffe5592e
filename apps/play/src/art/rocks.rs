//! Rocks, and what grows on a shore.

use super::pen::*;

const LIGHT: Ink = 0xb9b7ae;
const ROCK: Ink = 0x8f8e8a;
const SHADE: Ink = 0x62636a;
const MOSS: Ink = 0x5f8a48;

pub fn crag(pen: &mut Pen) {
    pen.spot(SHADOW, [55, 84, 38, 10]);
    let outline =
        [12, 80, 18, 52, 30, 42, 38, 16, 52, 8, 64, 26, 70, 44, 82, 50, 88, 80, 66, 89, 34, 89];
    pen.patch(ROCK, &outline);
    pen.patch(LIGHT, &[18, 52, 30, 42, 38, 16, 52, 8, 50, 34, 40, 56, 26, 64]);
    pen.patch(SHADE, &[52, 8, 64, 26, 70, 44, 82, 50, 88, 80, 66, 89, 56, 89, 62, 58, 54, 38]);
    pen.line(SHADE, 1.6, &[40, 56, 44, 72, 38, 86]);
    pen.spot(MOSS, [24, 80, 8, 4]);
    pen.outline(&outline);
}

pub fn boulder(pen: &mut Pen) {
    pen.spot(SHADOW, [55, 84, 38, 10]);
    let outline = [12, 76, 16, 50, 32, 34, 58, 30, 80, 42, 88, 64, 84, 82, 58, 89, 28, 88];
    pen.patch(ROCK, &outline);
    pen.patch(LIGHT, &[16, 50, 32, 34, 58, 30, 80, 42, 62, 54, 34, 58]);
    pen.patch(SHADE, &[80, 42, 88, 64, 84, 82, 58, 89, 64, 70, 62, 54]);
    pen.line(SHADE, 1.6, &[34, 58, 30, 72, 34, 86]);
    pen.spot(MOSS, [44, 41, 9, 4]);
    pen.outline(&outline);
}

pub fn boulders(pen: &mut Pen) {
    pen.spot(SHADOW, [54, 84, 40, 10]);
    for [x, y, size] in [[56, 52, 26], [30, 70, 18], [68, 76, 14]] {
        let at = |points: &[i16]| -> Vec<i16> {
            points.chunks(2).flat_map(|it| [x + it[0] * size / 10, y + it[1] * size / 10]).collect()
        };
        let outline = at(&[-10, 5, -8, -5, -1, -10, 7, -7, 10, 2, 7, 9, -4, 10]);
        pen.patch(ROCK, &outline);
        pen.patch(LIGHT, &at(&[-8, -5, -1, -10, 7, -7, 2, -1, -5, 0]));
        pen.patch(SHADE, &at(&[7, -7, 10, 2, 7, 9, 1, 10, 2, -1]));
        pen.outline(&outline);
    }
}

pub fn reeds(pen: &mut Pen) {
    for [x, top] in [[38, 50], [50, 40], [62, 54]] {
        pen.line(0x3f7040, 2.6, &[50 + (x - 50) / 2, 84, x, top]);
        pen.line(DARK_WOOD, 4.5, &[x, top, x, top + 8]);
    }
}
