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

pub fn gem(pen: &mut Pen) {
    pen.shape(ACCENT, &[32, 20, 68, 20, 87, 43, 50, 86, 13, 43]);
    pen.patch(0x70ffffff, &[33, 22, 50, 22, 36, 43, 16, 43]);
    pen.line(SHADOW, 3.0, &[16, 43, 84, 43, 64, 43, 50, 82, 36, 43]);
}

pub fn chest(pen: &mut Pen) {
    pen.shape(WOOD, &[13, 82, 13, 38, 24, 22, 76, 22, 87, 38, 87, 82]);
    [27, 73].into_iter().for_each(|x| pen.line(GOLD, 7.0, &[x, 26, x, 78]));
    pen.line(BLACK, 3.0, &[14, 48, 86, 48]);
    pen.block(GOLD, [42, 42, 16, 19]);
}

pub fn droplet(pen: &mut Pen) {
    pen.shape(ACCENT, &[50, 10, 74, 52, 76, 68, 66, 84, 50, 89, 34, 84, 24, 68, 26, 52]);
    pen.line(WHITE, 5.0, &[36, 60, 38, 72]);
}

pub fn sun(pen: &mut Pen) {
    for ray in [[50, 8, 50, 92], [8, 50, 92, 50], [20, 20, 80, 80], [80, 20, 20, 80]] {
        pen.line(GOLD, 7.0, &ray);
    }
    pen.oval(GOLD, [50, 50, 25, 25]);
}

pub fn moon(pen: &mut Pen) {
    let outer = [58, 11, 34, 15, 17, 34, 15, 60, 30, 82, 56, 89, 78, 79, 88, 62];
    pen.shape(0xdce6ff, &[&outer[..], &[68, 67, 50, 58, 42, 40, 46, 23]].concat());
}

pub fn bones(pen: &mut Pen) {
    pen.line(PLASTER, 5.0, &[18, 62, 62, 56]);
    [30, 40, 50].into_iter().for_each(|x| pen.rod(PLASTER, 3.5, &[x - 3, 48, x, 58, x - 2, 70]));
    pen.oval(PLASTER, [72, 54, 13, 12]);
    [68, 78].into_iter().for_each(|x| pen.spot(BLACK, [x, 54, 3, 4]));
}

pub fn eye(pen: &mut Pen) {
    pen.shape(WHITE, &[8, 50, 30, 29, 50, 24, 70, 29, 92, 50, 70, 71, 50, 76, 30, 71]);
    pen.oval(ACCENT, [50, 50, 18, 18]);
    pen.spot(BLACK, [50, 50, 8, 8]);
}

pub fn swirl(pen: &mut Pen) {
    let turns = [52, 52, 60, 44, 50, 34, 36, 42, 35, 60, 52, 70, 71, 61, 76, 40, 60, 19, 34, 18];
    pen.rod(ACCENT, 7.0, &[&turns[..], &[17, 38, 17, 66, 36, 85]].concat());
}

pub fn star(pen: &mut Pen) {
    let points = [50, 9, 61, 37, 91, 39, 68, 58, 76, 88, 50, 71, 24, 88, 32, 58, 9, 39, 39, 37];
    pen.shape(ACCENT, &points);
}

pub fn blast(pen: &mut Pen) {
    let upper = [8, 46, 30, 38, 24, 14, 46, 28, 60, 8, 66, 32, 92, 30];
    pen.shape(
        RED,
        &[&upper[..], &[76, 52, 90, 76, 64, 72, 52, 92, 40, 72, 16, 80, 26, 58]].concat(),
    );
    pen.spot(GOLD, [50, 51, 16, 16]);
}

fn hold(pen: &mut Pen) {
    pen.shape(WOOD, &[12, 58, 88, 58, 74, 87, 26, 87]);
}

pub fn board(pen: &mut Pen) {
    hold(pen);
    pen.shape(GREEN, &[41, 12, 59, 12, 59, 40, 74, 40, 50, 70, 26, 40, 41, 40]);
}

pub fn unload(pen: &mut Pen) {
    hold(pen);
    pen.shape(GOLD, &[41, 68, 59, 68, 59, 40, 74, 40, 50, 10, 26, 40, 41, 40]);
}

pub fn pointer(pen: &mut Pen) {
    pen.patch(TINT, &[25, 18, 85, 50, 25, 82, 42, 50]);
}

/// The sweep of a blow to the right.
pub fn slash(pen: &mut Pen) {
    pen.patch(
        WHITE,
        &[46, 12, 68, 20, 83, 36, 87, 52, 80, 70, 62, 86, 72, 68, 75, 52, 72, 38, 62, 24],
    );
}
