//! Icons for the command card, and the plain shapes that effects are made of.

use super::pen::*;

pub fn disc(pen: &mut Pen) {
    pen.spot(TINT, [50, 50, 45, 45]);
}

pub fn ring(pen: &mut Pen) {
    pen.ring(TINT, 7.0, [50, 50, 42, 42]);
}

pub fn hoop(pen: &mut Pen) {
    pen.ring(TINT, 2.0, [50, 50, 44, 44]);
}

pub fn glow(pen: &mut Pen) {
    (1..=15).for_each(|step| pen.spot(0xe400_0000 | TINT, [50, 50, 3 * step, 3 * step]));
}

pub fn token(pen: &mut Pen) {
    pen.spot(BLACK, [50, 50, 44, 44]);
    pen.spot(TINT, [50, 50, 35, 35]);
}

pub fn spark(pen: &mut Pen) {
    pen.patch(TINT, &[50, 6, 59, 41, 94, 50, 59, 59, 50, 94, 41, 59, 6, 50, 41, 41]);
}

pub fn arrow(pen: &mut Pen) {
    pen.rod(STRAW, 4.0, &[12, 50, 76, 50]);
    pen.shape(STEEL, &[72, 41, 93, 50, 72, 59]);
    pen.patch(WHITE, &[8, 40, 30, 50, 8, 60]);
}

pub fn march(pen: &mut Pen) {
    pen.shape(GREEN, &[14, 39, 52, 39, 52, 20, 88, 50, 52, 80, 52, 61, 14, 61]);
}

pub fn stop(pen: &mut Pen) {
    pen.shape(RED, &[36, 17, 64, 17, 83, 36, 83, 64, 64, 83, 36, 83, 17, 64, 17, 36]);
    pen.line(WHITE, 10.0, &[34, 50, 66, 50]);
}

pub fn shield(pen: &mut Pen) {
    pen.shape(STEEL, &[50, 12, 81, 22, 78, 60, 50, 89, 22, 60, 19, 22]);
    pen.patch(BLUE, &[50, 21, 73, 28, 71, 57, 50, 78]);
}

pub fn sword(pen: &mut Pen) {
    pen.shape(STEEL, &[32, 58, 70, 17, 86, 14, 83, 30, 42, 68]);
    pen.rod(WOOD, 8.0, &[34, 66, 18, 82]);
    pen.rod(GOLD, 7.0, &[24, 53, 47, 76]);
}

pub fn patrol(pen: &mut Pen) {
    pen.shape(BLUE, &[20, 26, 60, 26, 60, 13, 86, 33, 60, 52, 60, 40, 20, 40]);
    pen.shape(BLUE, &[80, 60, 40, 60, 40, 48, 14, 67, 40, 87, 40, 74, 80, 74]);
}

pub fn hammer(pen: &mut Pen) {
    pen.rod(WOOD, 9.0, &[22, 82, 62, 36]);
    pen.shape(STEEL, &[36, 28, 52, 11, 88, 43, 72, 61]);
}

pub fn back(pen: &mut Pen) {
    pen.rod(RED, 12.0, &[27, 27, 73, 73, 50, 50, 73, 27, 27, 73]);
}

pub fn coin(pen: &mut Pen) {
    pen.oval(0xd89c20, [50, 50, 36, 36]);
    pen.spot(GOLD, [48, 48, 28, 28]);
    pen.line(0xfff4c0, 6.0, &[33, 45, 44, 33]);
}

pub fn logs(pen: &mut Pen) {
    for [x, y] in [[27, 70], [55, 74], [40, 47]] {
        pen.rod(WOOD, 25.0, &[x, y, x + 22, y - 16]);
        pen.oval(STRAW, [x, y, 14, 14]);
    }
}

pub fn cross(pen: &mut Pen) {
    pen.rod(GREEN, 18.0, &[50, 23, 50, 77, 50, 50, 23, 50, 77, 50]);
}

pub fn bolt(pen: &mut Pen) {
    pen.shape(GOLD, &[60, 9, 22, 56, 45, 56, 38, 91, 79, 41, 55, 41]);
}

pub fn banner(pen: &mut Pen) {
    pen.shape(TINT, &[28, 16, 84, 16, 70, 35, 84, 54, 28, 54]);
    pen.rod(STRAW, 5.0, &[27, 12, 27, 88]);
}

pub fn wind(pen: &mut Pen) {
    for y in [22, 52] {
        pen.rod(BLUE, 11.0, &[24, y + 26, 50, y, 76, y + 26]);
    }
}

pub fn potion(pen: &mut Pen) {
    pen.block(STEEL, [41, 20, 18, 22]);
    pen.block(WOOD, [39, 11, 22, 10]);
    pen.oval(RED, [50, 62, 27, 27]);
    pen.line(WHITE, 5.0, &[34, 60, 42, 48]);
}

pub fn boots(pen: &mut Pen) {
    pen.shape(WOOD, &[28, 20, 56, 20, 56, 57, 83, 69, 83, 84, 26, 84]);
    pen.block(STRAW, [24, 14, 36, 13]);
}

pub fn jewel(pen: &mut Pen) {
    pen.ring(GOLD, 9.0, [50, 60, 24, 24]);
    pen.shape(BLUE, &[40, 14, 60, 14, 68, 26, 50, 44, 32, 26]);
}

pub fn scroll(pen: &mut Pen) {
    pen.block(PLASTER, [26, 20, 48, 60]);
    pen.rod(STRAW, 9.0, &[22, 19, 78, 19]);
    pen.rod(STRAW, 9.0, &[22, 81, 78, 81]);
    [37, 50, 63].into_iter().for_each(|y| pen.line(DARK_WOOD, 3.0, &[35, y, 65, y]));
}

pub fn play(pen: &mut Pen) {
    pen.patch(TINT, &[30, 20, 80, 50, 30, 80]);
}

pub fn pause(pen: &mut Pen) {
    [36, 64].into_iter().for_each(|x| pen.line(TINT, 15.0, &[x, 27, x, 73]));
}
