//! Units. Each faces right, and stands at 50, 84.

use super::pen::*;

pub(super) fn legs(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.rod(DARK_WOOD, 6.0, &[45, 70, 43, 83]);
    pen.rod(DARK_WOOD, 6.0, &[55, 70, 57, 83]);
}

fn tunic(pen: &mut Pen, ink: Ink) {
    pen.shape(ink, &[39, 46, 61, 46, 65, 53, 65, 73, 35, 73, 35, 53]);
    pen.patch(0xcc00_0000, &[39, 46, 43, 46, 42, 73, 35, 73, 35, 53]);
    pen.line(BLACK, 2.5, &[36, 66, 64, 66]);
}

pub(super) fn head(pen: &mut Pen) {
    pen.oval(SKIN, [51, 37, 11, 11]);
    pen.spot(BLACK, [52, 39, 1, 2]);
    pen.spot(BLACK, [58, 39, 1, 2]);
}

pub(super) fn person(pen: &mut Pen, ink: Ink) {
    legs(pen);
    tunic(pen, ink);
    head(pen);
}

fn morion(pen: &mut Pen, ink: Ink) {
    pen.shape(ink, &[40, 32, 42, 24, 50, 18, 59, 24, 62, 32]);
    pen.shape(ink, &[32, 27, 41, 31, 61, 31, 70, 27, 63, 35, 39, 35]);
}

fn bow(pen: &mut Pen) {
    pen.line(WHITE, 1.2, &[68, 30, 68, 78]);
    pen.rod(WOOD, 3.0, &[68, 30, 76, 39, 79, 54, 76, 69, 68, 78]);
    pen.rod(SKIN, 4.5, &[62, 54, 77, 54]);
}

fn hood(pen: &mut Pen, ink: Ink) {
    pen.shape(ink, &[38, 46, 36, 30, 31, 20, 50, 22, 61, 27, 64, 34, 48, 33, 46, 48]);
}

pub fn worker(pen: &mut Pen) {
    person(pen, TINT);
    pen.shape(STRAW, &[31, 34, 42, 28, 45, 21, 57, 21, 60, 28, 71, 34]);
    pen.rod(WOOD, 3.0, &[65, 70, 77, 42]);
    pen.shape(STEEL, &[65, 37, 79, 37, 90, 49, 77, 43]);
    pen.oval(SKIN, [68, 62, 4, 4]);
}

pub fn pikeman(pen: &mut Pen) {
    person(pen, TINT);
    morion(pen, STEEL);
    pen.rod(WOOD, 2.5, &[65, 83, 76, 18]);
    pen.shape(STEEL, &[72, 18, 78, 5, 80, 19, 76, 23]);
    pen.oval(SKIN, [69, 58, 4, 4]);
}

pub fn archer(pen: &mut Pen) {
    pen.rod(WHITE, 3.0, &[33, 48, 28, 37]);
    pen.rod(DARK_WOOD, 6.0, &[39, 64, 32, 46]);
    person(pen, TINT);
    hood(pen, TINT_DARK);
    bow(pen);
}

pub fn militia(pen: &mut Pen) {
    person(pen, TINT_LIGHT);
    pen.shape(DARK_WOOD, &[39, 34, 42, 26, 51, 23, 60, 26, 63, 34]);
    pen.rod(STEEL, 3.5, &[69, 60, 80, 38]);
    pen.oval(SKIN, [68, 62, 4, 4]);
    pen.oval(WOOD, [41, 62, 10, 11]);
    pen.oval(STEEL, [41, 62, 3, 3]);
}

pub fn captain(pen: &mut Pen) {
    pen.shape(TINT_DARK, &[40, 44, 52, 46, 48, 80, 20, 78]);
    person(pen, TINT);
    pen.shape(STEEL, &[41, 48, 60, 48, 61, 60, 51, 66, 41, 60]);
    pen.line(TINT, 4.0, &[42, 49, 60, 63]);
    pen.shape(TINT_LIGHT, &[50, 21, 46, 9, 34, 7, 25, 17, 38, 15, 44, 24]);
    morion(pen, GOLD);
    pen.rod(WHITE, 4.0, &[70, 58, 84, 24]);
    pen.rod(GOLD, 2.5, &[65, 54, 77, 59]);
    pen.oval(SKIN, [69, 62, 4, 4]);
}

pub fn chaplain(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.shape(WHITE, &[40, 46, 60, 46, 68, 84, 32, 84]);
    pen.shape(TINT, &[44, 47, 58, 47, 59, 80, 44, 80]);
    head(pen);
    pen.shape(TINT, &[40, 32, 43, 19, 51, 12, 59, 19, 62, 32]);
    pen.rod(WOOD, 2.5, &[73, 84, 73, 32]);
    pen.spot(0x90ffe680, [73, 26, 11, 11]);
    pen.oval(GOLD, [73, 26, 5, 5]);
    pen.oval(SKIN, [71, 57, 4, 4]);
}

pub fn bandit(pen: &mut Pen) {
    person(pen, 0x7a6248);
    hood(pen, 0x44484c);
    pen.shape(RED, &[46, 42, 63, 42, 56, 53]);
    bow(pen);
}

pub fn knight(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 30, 7]);
    pen.rod(BLACK, 3.0, &[27, 56, 20, 62, 19, 73]);
    for leg in [[32, 68, 28, 84], [39, 68, 40, 84], [60, 68, 59, 84], [66, 68, 71, 83]] {
        pen.rod(DARK_WOOD, 3.5, &leg);
    }
    pen.shape(WOOD, &[58, 55, 66, 39, 71, 34, 73, 39, 85, 49, 82, 54, 73, 51, 70, 66]);
    pen.shape(TINT, &[30, 53, 62, 53, 71, 60, 70, 73, 26, 73, 25, 60]);
    pen.line(WHITE, 2.0, &[28, 69, 68, 69]);
    pen.shape(STEEL, &[41, 36, 55, 36, 56, 54, 53, 65, 47, 65, 41, 54]);
    pen.rod(TINT_LIGHT, 3.5, &[48, 20, 42, 15, 35, 19]);
    pen.oval(STEEL, [49, 29, 8, 9]);
    pen.line(BLACK, 2.0, &[50, 28, 56, 28]);
    pen.rod(WHITE, 2.0, &[36, 52, 92, 24]);
    pen.shape(TINT, &[76, 32, 86, 27, 74, 22]);
}

pub fn cannon(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 27, 6]);
    pen.shape(TINT, &[22, 80, 44, 60, 60, 60, 58, 72, 26, 85]);
    pen.rod(IRON, 11.0, &[36, 61, 72, 50]);
    pen.line(STEEL, 1.5, &[37, 58, 69, 48]);
    pen.rod(GOLD, 2.5, &[74, 42, 78, 55]);
    pen.ring(BLACK, 6.5, [51, 73, 11, 11]);
    pen.line(DARK_WOOD, 2.5, &[41, 73, 61, 73, 51, 73, 51, 63, 51, 83]);
    pen.ring(WOOD, 3.5, [51, 73, 11, 11]);
    pen.oval(TINT, [51, 73, 4, 4]);
}

pub fn falcon(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 86, 15, 4]);
    pen.shape(TINT_DARK, &[52, 42, 60, 12, 72, 8, 66, 42]);
    pen.shape(TINT, &[38, 44, 13, 42, 17, 56, 38, 51]);
    pen.oval(WOOD, [51, 47, 19, 9]);
    pen.shape(TINT, &[42, 46, 20, 20, 16, 8, 44, 16, 60, 45]);
    pen.shape(GOLD, &[77, 38, 88, 45, 77, 46]);
    pen.oval(WHITE, [72, 42, 8, 7]);
    pen.spot(BLACK, [75, 41, 2, 2]);
}

pub fn wolf(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 27, 6]);
    pen.rod(DARK_STONE, 6.0, &[28, 62, 18, 58, 12, 48]);
    for leg in [[32, 68, 27, 83], [39, 70, 40, 83], [58, 70, 57, 83], [64, 68, 69, 83]] {
        pen.rod(IRON, 4.0, &leg);
    }
    pen.oval(STONE, [48, 63, 23, 11]);
    pen.shape(STONE, &[60, 56, 63, 38, 70, 46, 75, 39, 78, 50, 91, 57, 87, 63, 68, 67]);
    pen.spot(RED, [76, 53, 2, 2]);
}

pub fn ogre(pen: &mut Pen) {
    const HIDE: Ink = 0x9aa860;
    pen.spot(SHADOW, [50, 84, 22, 6]);
    pen.rod(HIDE, 8.0, &[43, 72, 41, 82]);
    pen.rod(HIDE, 8.0, &[57, 72, 59, 82]);
    pen.oval(HIDE, [50, 57, 19, 18]);
    pen.shape(DARK_WOOD, &[33, 66, 67, 66, 63, 77, 50, 74, 37, 77]);
    pen.oval(HIDE, [53, 38, 10, 9]);
    pen.line(BLACK, 1.8, &[50, 35, 54, 37, 58, 37, 61, 35]);
    pen.line(WHITE, 2.0, &[51, 41, 52, 44, 59, 44, 60, 41]);
    pen.shape(WOOD, &[69, 63, 74, 34, 81, 30, 85, 37, 73, 64]);
    pen.rod(HIDE, 6.0, &[64, 51, 71, 60]);
    pen.rod(HIDE, 6.0, &[35, 50, 29, 63]);
}

pub fn tree(pen: &mut Pen) {
    pen.spot(SHADOW, [54, 84, 28, 9]);
    pen.line(DARK_WOOD, 9.0, &[50, 84, 50, 64]);
    for (ink, grown) in [(0x173a20, 2), (0x2f6b36, 0)] {
        for [x, y, radius] in [[33, 53, 18], [67, 53, 18], [50, 34, 22], [50, 56, 18]] {
            pen.spot(ink, [x, y, radius + grown, radius + grown]);
        }
    }
    pen.spot(0x438644, [45, 30, 14, 13]);
    pen.spot(0x438644, [30, 49, 10, 9]);
    pen.spot(0x5a9c50, [42, 26, 7, 6]);
}

pub fn pine(pen: &mut Pen) {
    pen.spot(SHADOW, [54, 84, 26, 8]);
    pen.line(DARK_WOOD, 8.0, &[50, 84, 50, 68]);
    for [top, foot, half] in [[36, 74, 31], [20, 55, 25], [7, 36, 17]] {
        let bough = [50, top, 50 + half, foot, 50, foot + 3, 50 - half, foot, 50, top];
        pen.patch(0x245a38, &bough);
        pen.patch(0x357848, &[50, top, 47, foot + 2, 50 - half, foot]);
        pen.line(0x143422, 2.0, &bough);
    }
}

pub fn stump(pen: &mut Pen) {
    pen.spot(DARK_WOOD, [50, 82, 10, 7]);
    pen.spot(0xd0a870, [50, 78, 9, 5]);
}

pub fn tuft(pen: &mut Pen) {
    pen.line(0x4e7c3a, 3.0, &[38, 74, 44, 84, 48, 70, 52, 84, 60, 73]);
}

pub fn flowers(pen: &mut Pen) {
    for (ink, x, y) in [(0xe8e8d0, 36, 74), (0xe8d070, 58, 80), (0xe8e8d0, 54, 64)] {
        pen.line(0x4e7c3a, 2.0, &[x, y, x, y + 7]);
        pen.spot(ink, [x, y, 3, 3]);
    }
}

/// The arena's fighter, seen from above and centred.
pub fn fighter(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 50, 29, 29]);
    pen.rod(IRON, 5.0, &[58, 50, 90, 50]);
    pen.rod(WHITE, 4.0, &[58, 73, 84, 80]);
    pen.oval(TINT_DARK, [49, 50, 18, 27]);
    pen.oval(TINT, [50, 31, 11, 9]);
    pen.oval(TINT, [50, 69, 11, 9]);
    pen.oval(STEEL, [51, 50, 13, 12]);
    pen.rod(TINT_LIGHT, 5.0, &[36, 50, 56, 50]);
}

pub fn pillar(pen: &mut Pen) {
    pen.oval(DARK_STONE, [50, 50, 44, 44]);
    pen.spot(STONE, [48, 48, 37, 37]);
    pen.ring(DARK_STONE, 2.0, [48, 48, 24, 24]);
}

pub fn rocket(pen: &mut Pen) {
    pen.shape(TINT, &[12, 26, 42, 50, 12, 74]);
    pen.shape(WHITE, &[20, 39, 66, 39, 66, 61, 20, 61]);
    pen.shape(TINT, &[66, 39, 90, 50, 66, 61]);
}
