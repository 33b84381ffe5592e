//! The corsairs' buildings, of planks and sailcloth. Each footprint runs from 12, 20 to 88, 96.

use super::buildings::door;
use super::pen::*;

const DRIFTWOOD: Ink = 0x9a8a70;

fn sand(pen: &mut Pen) {
    pen.patch(0x40d8c488, &[18, 32, 82, 30, 90, 42, 89, 90, 80, 97, 18, 96, 10, 88, 11, 40]);
}

fn planks(pen: &mut Pen, ink: Ink, [x, y, width, height]: [i16; 4]) {
    let (right, foot) = (x + width, y + height);
    pen.patch(SHADOW, &[x, foot, right, y, right + 5, y + 4, right + 5, foot + 3]);
    pen.block(ink, [x, y, width, height]);
    for row in (y + 6..foot - 2).step_by(6) {
        pen.line(SHADOW, 1.2, &[x + 1, row, right - 1, row]);
    }
}

/// A striped sail, stretched as a roof.
fn awning(pen: &mut Pen, [left, right]: [i16; 2], [top, hem]: [i16; 2]) {
    let stripes = ((right - left) / 11) | 1;
    for stripe in 0..stripes {
        let along = |inset: i16, part| left + inset + (right - left - 2 * inset) * part / stripes;
        let [a, b] = [stripe, stripe + 1].map(|part| along(7, part));
        let [c, d] = [stripe, stripe + 1].map(|part| along(0, part));
        let ink = if stripe % 2 == 0 { TINT } else { PLASTER };
        pen.shape(ink, &[a, top, b, top, d, hem, (c + d) / 2, hem + 3, c, hem]);
    }
}

fn black_flag(pen: &mut Pen, x: i16, top: i16, foot: i16) {
    pen.rod(DARK_WOOD, 1.6, &[x, top, x, foot]);
    pen.shape(0x2c2c30, &[x, top, x + 17, top + 1, x + 14, top + 6, x + 17, top + 11, x, top + 11]);
    pen.spot(WHITE, [x + 7, top + 5, 3, 3]);
}

fn barrel(pen: &mut Pen, ink: Ink, x: i16, foot: i16) {
    let (top, middle) = (foot - 14, foot - 7);
    pen.shape(
        ink,
        &[x - 4, top, x + 4, top, x + 6, middle, x + 4, foot, x - 4, foot, x - 6, middle],
    );
    [top + 4, foot - 4].into_iter().for_each(|y| pen.line(IRON, 1.4, &[x - 4, y, x + 4, y]));
}

/// A stranded hull with a door in its side.
fn hulk(pen: &mut Pen) {
    pen.patch(SHADOW, &[24, 92, 90, 60, 92, 70, 82, 95]);
    pen.shape(WOOD, &[11, 50, 33, 50, 35, 62, 76, 62, 91, 54, 85, 78, 74, 92, 20, 92, 13, 76]);
    pen.line(TINT, 4.0, &[14, 67, 84, 67]);
    [75, 83].into_iter().for_each(|y| pen.line(SHADOW, 1.2, &[18, y, 79, y]));
    [17, 26].into_iter().for_each(|x| pen.block(GOLD, [x, 54, 5, 7]));
    [32, 68].into_iter().for_each(|x| pen.oval(BLACK, [x, 78, 3, 3]));
    door(pen, 50, 92);
}

pub fn den(pen: &mut Pen) {
    sand(pen);
    black_flag(pen, 54, 7, 62);
    awning(pen, [30, 82], [28, 54]);
    hulk(pen);
    barrel(pen, WOOD, 84, 96);
}

pub fn free_port(pen: &mut Pen) {
    sand(pen);
    pen.shape(WHITE, &[16, 22, 29, 22, 32, 56, 13, 56]);
    pen.patch(TINT, &[16, 33, 29, 33, 30, 42, 15, 42]);
    pen.spot(0x80ffe680, [22, 16, 12, 11]);
    pen.block(GOLD, [18, 13, 9, 9]);
    pen.shape(TINT, &[22, 4, 31, 13, 14, 13]);
    black_flag(pen, 62, 4, 40);
    planks(pen, PLASTER, [42, 30, 38, 32]);
    awning(pen, [37, 85], [18, 36]);
    [48, 58, 68].into_iter().for_each(|x| pen.block(GOLD, [x, 45, 6, 9]));
    hulk(pen);
    pen.block(DARK_STONE, [12, 86, 28, 9]);
    pen.block(DARK_STONE, [60, 86, 28, 9]);
}

pub fn shanty(pen: &mut Pen) {
    sand(pen);
    [26, 72].into_iter().for_each(|x| pen.rod(DARK_WOOD, 4.0, &[x, 78, x, 92]));
    planks(pen, DRIFTWOOD, [22, 46, 54, 36]);
    pen.shape(TINT, &[22, 22, 76, 32, 85, 54, 14, 47]);
    pen.block(PLASTER, [54, 36, 13, 10]);
    door(pen, 38, 82);
    pen.block(BLACK, [56, 62, 13, 6]);
    pen.rod(WOOD, 2.5, &[31, 89, 45, 89]);
}

pub fn muster_deck(pen: &mut Pen) {
    sand(pen);
    black_flag(pen, 22, 9, 40);
    planks(pen, WOOD, [15, 72, 70, 19]);
    pen.block(0x40342a, [21, 50, 58, 22]);
    [21, 79].into_iter().for_each(|x| pen.rod(WOOD, 3.0, &[x, 50, x, 72]));
    awning(pen, [13, 87], [27, 49]);
    pen.rod(STEEL, 3.0, &[39, 76, 53, 67, 60, 56]);
    pen.rod(STEEL, 3.0, &[61, 76, 47, 67, 40, 56]);
    pen.block(DRIFTWOOD, [40, 84, 20, 10]);
}

pub fn chandlery(pen: &mut Pen) {
    sand(pen);
    planks(pen, DRIFTWOOD, [16, 52, 50, 36]);
    awning(pen, [12, 70], [28, 52]);
    door(pen, 30, 88);
    pen.ring(BLACK, 6.0, [52, 74, 7, 7]);
    pen.ring(STRAW, 3.5, [52, 74, 7, 7]);
    pen.rod(IRON, 3.5, &[77, 52, 77, 92]);
    pen.rod(IRON, 3.0, &[70, 61, 84, 61]);
    pen.rod(IRON, 3.5, &[65, 80, 69, 89, 77, 93, 85, 89, 89, 80]);
}

pub fn grog_shop(pen: &mut Pen) {
    sand(pen);
    planks(pen, WOOD, [18, 44, 52, 46]);
    pen.shape(TINT, &[44, 14, 76, 47, 12, 47]);
    pen.oval(GOLD, [44, 35, 5, 5]);
    pen.block(GOLD, [24, 66, 16, 11]);
    awning(pen, [16, 48], [55, 64]);
    door(pen, 57, 90);
    pen.rod(DARK_WOOD, 2.0, &[70, 53, 88, 53]);
    pen.ring(GOLD, 2.0, [87, 65, 4, 4]);
    pen.block(GOLD, [76, 59, 10, 13]);
    pen.oval(WHITE, [81, 59, 6, 3]);
    barrel(pen, WOOD, 79, 94);
}

pub fn powder_store(pen: &mut Pen) {
    sand(pen);
    black_flag(pen, 46, 12, 36);
    pen.shape(DARK_STONE, &[14, 89, 16, 56, 28, 38, 46, 32, 64, 38, 76, 56, 78, 89]);
    pen.shape(TINT, &[15, 57, 28, 37, 46, 31, 64, 37, 77, 57, 46, 52]);
    pen.line(TINT_LIGHT, 2.0, &[30, 40, 45, 35]);
    door(pen, 40, 89);
    pen.shape(GOLD, &[40, 57, 47, 69, 33, 69]);
    pen.line(BLACK, 1.8, &[40, 62, 40, 66]);
    for [x, foot] in [[68, 95], [81, 95], [75, 81]] {
        barrel(pen, DARK_WOOD, x, foot);
    }
    [[16, 92], [24, 92], [20, 86]].into_iter().for_each(|[x, y]| pen.oval(IRON, [x, y, 4, 4]));
}

pub fn crows_nest(pen: &mut Pen) {
    pen.spot(SHADOW, [52, 89, 30, 7]);
    pen.line(STRAW, 1.8, &[22, 91, 42, 44, 58, 44, 78, 91]);
    for (inset, y) in [(36, 58), (31, 70), (26, 82)] {
        pen.line(STRAW, 1.5, &[inset, y, 100 - inset, y]);
    }
    pen.rod(WOOD, 6.0, &[50, 91, 50, 40]);
    black_flag(pen, 44, 4, 30);
    pen.rod(GOLD, 3.5, &[58, 25, 75, 20]);
    pen.oval(SKIN, [54, 25, 6, 6]);
    pen.shape(TINT, &[32, 29, 68, 29, 63, 48, 37, 48]);
    pen.line(TINT_DARK, 2.0, &[36, 39, 64, 39]);
}

pub fn slipway(pen: &mut Pen) {
    sand(pen);
    planks(pen, DRIFTWOOD, [13, 76, 74, 17]);
    planks(pen, WOOD, [15, 44, 22, 32]);
    awning(pen, [11, 43], [28, 44]);
    pen.rod(DARK_WOOD, 3.0, &[82, 78, 82, 22, 56, 30]);
    pen.line(BLACK, 1.2, &[57, 31, 57, 44]);
    pen.shape(TINT, &[82, 12, 93, 16, 82, 21]);
    for x in [44, 53, 62, 71] {
        pen.rod(STRAW, 2.2, &[x - 2, 54, x - 1, 68, x + 2, 78]);
    }
    pen.shape(WOOD, &[36, 69, 80, 67, 72, 82, 42, 82]);
}
