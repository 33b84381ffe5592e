//! Units for the types that have no picture of their own. Their hide takes the accent, so that two
//! types of one sort differ. Each faces right, and stands at 50, 84.

use super::pen::*;

fn tribesman(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.rod(ACCENT, 6.0, &[44, 70, 42, 83]);
    pen.rod(ACCENT, 6.0, &[56, 70, 58, 83]);
    pen.oval(ACCENT, [50, 56, 16, 14]);
    pen.shape(TINT, &[36, 47, 46, 44, 65, 62, 66, 76, 50, 73, 34, 76]);
    pen.shape(ACCENT, &[43, 34, 30, 28, 41, 43]);
    pen.oval(ACCENT, [52, 37, 11, 10]);
    pen.spot(BLACK, [53, 36, 1, 2]);
    pen.spot(BLACK, [59, 36, 1, 2]);
    [53, 60].into_iter().for_each(|x| pen.line(WHITE, 2.0, &[x, 45, x, 41]));
}

fn horned_helmet(pen: &mut Pen, ink: Ink) {
    pen.shape(WHITE, &[44, 30, 34, 24, 33, 11, 39, 20, 47, 24]);
    pen.shape(WHITE, &[60, 30, 70, 24, 71, 11, 65, 20, 57, 24]);
    pen.shape(ink, &[40, 33, 43, 24, 52, 21, 61, 24, 64, 33]);
}

fn axe(pen: &mut Pen) {
    pen.rod(WOOD, 3.0, &[67, 72, 77, 32]);
    pen.shape(STEEL, &[76, 36, 88, 28, 92, 40, 86, 52, 74, 44]);
    pen.oval(ACCENT, [70, 60, 4, 4]);
}

pub fn labourer(pen: &mut Pen) {
    pen.oval(STRAW, [32, 52, 11, 13]);
    tribesman(pen);
    pen.rod(WOOD, 3.0, &[66, 72, 75, 46]);
    pen.block(DARK_STONE, [68, 39, 16, 9]);
    pen.oval(ACCENT, [69, 63, 4, 4]);
}

pub fn warrior(pen: &mut Pen) {
    tribesman(pen);
    horned_helmet(pen, IRON);
    axe(pen);
    pen.oval(TINT_DARK, [36, 62, 9, 11]);
}

pub fn hunter(pen: &mut Pen) {
    tribesman(pen);
    pen.shape(TINT_LIGHT, &[43, 30, 38, 14, 47, 21, 50, 10, 55, 21, 61, 16, 59, 29]);
    pen.rod(WOOD, 2.2, &[40, 62, 82, 40]);
    pen.shape(WHITE, &[79, 37, 94, 34, 83, 45]);
    pen.oval(ACCENT, [67, 49, 4, 4]);
}

pub fn shaman(pen: &mut Pen) {
    tribesman(pen);
    pen.shape(TINT, &[36, 48, 64, 48, 69, 84, 31, 84]);
    pen.line(WHITE, 2.5, &[42, 51, 51, 59, 60, 51]);
    pen.shape(TINT_DARK, &[36, 48, 37, 28, 46, 10, 60, 25, 65, 32, 48, 31, 45, 48]);
    pen.rod(DARK_WOOD, 2.5, &[73, 84, 75, 32]);
    pen.spot(0x9000_0000 | ACCENT, [75, 25, 12, 12]);
    pen.shape(ACCENT, &[75, 15, 81, 25, 75, 34, 69, 25]);
}

pub fn chieftain(pen: &mut Pen) {
    pen.shape(TINT_DARK, &[40, 42, 54, 46, 48, 82, 18, 80]);
    tribesman(pen);
    pen.oval(GOLD, [37, 48, 8, 6]);
    horned_helmet(pen, GOLD);
    pen.shape(STEEL, &[76, 36, 66, 27, 62, 36, 65, 47, 74, 44]);
    axe(pen);
}

pub fn beast(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 30, 7]);
    pen.rod(ACCENT, 3.5, &[26, 58, 15, 66]);
    for x in [31, 40, 56, 65] {
        pen.rod(ACCENT, 6.0, &[x, 68, x, 83]);
    }
    pen.oval(ACCENT, [47, 58, 25, 17]);
    pen.shape(TINT, &[34, 43, 56, 42, 58, 66, 46, 70, 33, 66]);
    pen.oval(ACCENT, [74, 60, 13, 11]);
    pen.shape(WHITE, &[79, 54, 91, 38, 87, 59]);
    pen.spot(BLACK, [75, 57, 2, 2]);
}

pub fn serpent(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 27, 6]);
    pen.shape(TINT, &[56, 62, 40, 54, 48, 48, 38, 36, 50, 34, 48, 20, 64, 30]);
    pen.rod(ACCENT, 11.0, &[18, 70, 28, 79, 52, 79, 62, 68, 56, 50, 62, 36]);
    pen.line(TINT, 4.0, &[34, 75, 34, 83]);
    pen.shape(ACCENT, &[56, 32, 68, 26, 85, 35, 82, 42, 62, 44]);
    pen.spot(BLACK, [70, 33, 2, 2]);
}

pub fn wyvern(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 86, 15, 4]);
    pen.shape(TINT_DARK, &[54, 42, 58, 10, 76, 14, 68, 22, 64, 42]);
    pen.rod(ACCENT, 4.0, &[36, 50, 22, 58, 10, 52]);
    pen.oval(ACCENT, [50, 48, 18, 9]);
    pen.shape(TINT, &[56, 44, 44, 10, 14, 18, 26, 25, 24, 35, 36, 36, 40, 47]);
    pen.shape(ACCENT, &[62, 44, 72, 34, 79, 34, 92, 43, 76, 46, 66, 53]);
    pen.spot(BLACK, [79, 39, 2, 2]);
}

pub fn airship(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 87, 20, 4]);
    pen.shape(TINT, &[26, 32, 8, 16, 12, 32, 8, 48]);
    pen.line(BLACK, 1.4, &[38, 44, 42, 58, 62, 58, 66, 44]);
    pen.oval(ACCENT, [53, 32, 36, 17]);
    pen.block(TINT, [44, 15, 18, 34]);
    pen.shape(WOOD, &[37, 56, 69, 56, 63, 67, 41, 67]);
}

pub fn galley(pen: &mut Pen) {
    pen.rod(DARK_WOOD, 2.2, &[48, 70, 48, 12]);
    pen.shape(TINT, &[27, 19, 69, 19, 73, 38, 69, 58, 27, 58, 31, 38]);
    pen.oval(ACCENT, [51, 38, 9, 9]);
    pen.shape(WOOD, &[9, 52, 20, 68, 76, 68, 83, 50, 90, 52, 86, 72, 74, 85, 22, 85, 11, 72]);
    pen.shape(ACCENT, &[81, 52, 83, 42, 95, 48, 90, 54]);
    for x in [30, 43, 56, 69] {
        pen.oval(ACCENT, [x, 71, 5, 5]);
        pen.line(STRAW, 1.8, &[x, 78, x - 6, 89]);
    }
}

pub fn catapult(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 29, 6]);
    pen.rod(WOOD, 4.0, &[58, 68, 26, 42]);
    pen.oval(ACCENT, [24, 38, 8, 7]);
    pen.shape(ACCENT, &[48, 68, 60, 38, 66, 38, 74, 68]);
    pen.block(TINT, [20, 65, 60, 11]);
    for x in [31, 69] {
        pen.oval(DARK_WOOD, [x, 77, 8, 8]);
        pen.spot(STEEL, [x, 77, 2, 2]);
    }
}
