//! The corsairs' units. Each faces right, and stands at 50, 84.

use super::figures::{head, legs, person};
use super::pen::*;

const TAN: Ink = 0xd89c68;
const SEA: Ink = 0x5fa890;
const SHELL: Ink = 0xe0783c;
const BRASS: Ink = 0xc89a38;

/// A striped shirt over wide trousers.
fn sailor(pen: &mut Pen, skin: Ink) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.rod(skin, 4.5, &[44, 76, 42, 83]);
    pen.rod(skin, 4.5, &[56, 76, 58, 83]);
    pen.shape(PLASTER, &[37, 64, 63, 64, 65, 77, 52, 77, 50, 72, 48, 77, 35, 77]);
    pen.shape(TINT, &[39, 46, 61, 46, 64, 53, 63, 66, 37, 66, 36, 53]);
    [52, 60].into_iter().for_each(|y| pen.line(WHITE, 3.0, &[39, y, 61, y]));
    pen.oval(skin, [51, 37, 11, 11]);
    pen.spot(BLACK, [52, 39, 1, 2]);
    pen.spot(BLACK, [58, 39, 1, 2]);
}

fn bandana(pen: &mut Pen, ink: Ink) {
    pen.shape(ink, &[41, 33, 30, 31, 33, 37, 29, 44, 40, 38]);
    pen.shape(ink, &[39, 37, 41, 28, 51, 24, 60, 27, 63, 34, 50, 33]);
}

fn cutlass(pen: &mut Pen, skin: Ink) {
    pen.shape(STEEL, &[67, 58, 76, 46, 79, 29, 86, 38, 82, 52, 71, 61]);
    pen.oval(GOLD, [69, 61, 5, 5]);
    pen.oval(skin, [66, 63, 3, 3]);
}

fn beard(pen: &mut Pen, ink: Ink) {
    pen.shape(ink, &[42, 41, 54, 44, 62, 42, 60, 51, 53, 56, 45, 50]);
}

pub fn deckhand(pen: &mut Pen) {
    sailor(pen, TAN);
    pen.shape(WHITE, &[40, 32, 38, 24, 62, 22, 62, 31]);
    pen.rod(WOOD, 3.0, &[65, 72, 76, 43]);
    pen.shape(IRON, &[72, 41, 86, 40, 87, 53, 73, 48]);
    pen.oval(TAN, [68, 62, 4, 4]);
}

pub fn cutthroat(pen: &mut Pen) {
    sailor(pen, SKIN);
    bandana(pen, TINT);
    pen.line(BLACK, 1.5, &[47, 35, 62, 39]);
    pen.spot(BLACK, [58, 39, 3, 3]);
    pen.rod(STEEL, 2.5, &[33, 62, 24, 51]);
    pen.oval(SKIN, [35, 63, 4, 4]);
    cutlass(pen, SKIN);
}

pub fn harpooner(pen: &mut Pen) {
    pen.ring(STRAW, 3.0, [33, 63, 7, 9]);
    person(pen, TINT);
    beard(pen, WHITE);
    pen.shape(GOLD, &[29, 42, 40, 31, 43, 22, 57, 22, 61, 30, 68, 34, 46, 34]);
    pen.rod(WOOD, 2.5, &[34, 62, 80, 45]);
    pen.shape(STEEL, &[78, 43, 73, 37, 95, 39, 80, 53, 80, 47]);
    pen.oval(SKIN, [65, 52, 4, 4]);
}

pub fn buccaneer(pen: &mut Pen) {
    legs(pen);
    pen.shape(TINT_DARK, &[36, 45, 64, 45, 70, 78, 30, 78]);
    pen.shape(TAN, &[45, 46, 58, 46, 57, 66, 46, 66]);
    pen.rod(TINT_LIGHT, 4.0, &[36, 67, 64, 67]);
    head(pen);
    beard(pen, 0xc0582c);
    pen.shape(DARK_WOOD, &[29, 25, 41, 27, 51, 18, 61, 27, 73, 25, 65, 35, 37, 35]);
    pen.line(GOLD, 1.5, &[34, 28, 40, 32, 62, 32, 68, 28]);
    pen.rod(IRON, 3.5, &[33, 58, 20, 54]);
    pen.oval(SKIN, [34, 61, 4, 4]);
    cutlass(pen, SKIN);
}

pub fn reef_crab(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 83, 33, 7]);
    for leg in [[32, 68, 17, 70, 13, 83], [36, 72, 27, 76, 26, 85], [60, 72, 68, 77, 69, 85]] {
        pen.rod(SHELL, 3.5, &leg);
    }
    for [x, y] in [[27, 56], [38, 50], [51, 49]] {
        pen.shape(WHITE, &[x - 5, y + 3, x - 3, y - 11, x + 5, y]);
    }
    pen.oval(SHELL, [47, 66, 26, 13]);
    pen.shape(TINT, &[21, 64, 28, 52, 46, 47, 63, 52, 71, 63, 46, 68]);
    pen.line(TINT_LIGHT, 2.5, &[31, 55, 45, 51]);
    for x in [62, 70] {
        pen.rod(SHELL, 2.0, &[x - 2, 56, x, 46]);
        pen.oval(WHITE, [x, 44, 3, 3]);
        pen.spot(BLACK, [x + 1, 44, 1, 2]);
    }
    pen.shape(SHELL, &[68, 70, 74, 57, 86, 52, 94, 60, 82, 64, 93, 70, 82, 77]);
}

pub fn sea_witch(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.shape(0x24503c, &[42, 26, 56, 25, 48, 50, 36, 66, 34, 52, 28, 58, 35, 38]);
    pen.shape(TINT, &[42, 46, 60, 46, 68, 85, 59, 79, 52, 86, 44, 79, 32, 85]);
    pen.line(WHITE, 2.0, &[44, 50, 52, 56, 59, 50]);
    pen.oval(0xb0dcc0, [51, 37, 10, 11]);
    pen.spot(BLACK, [52, 39, 1, 2]);
    pen.spot(BLACK, [58, 39, 1, 2]);
    pen.shape(0x24503c, &[39, 40, 40, 28, 51, 23, 61, 28, 62, 34, 49, 32]);
    pen.shape(SHELL, &[42, 26, 41, 16, 48, 22, 52, 13, 55, 22, 62, 17, 60, 27]);
    pen.spot(0xa060f0d0, [75, 28, 12, 13]);
    pen.rod(BRASS, 2.2, &[73, 84, 75, 18]);
    pen.rod(BRASS, 2.2, &[68, 22, 69, 34, 81, 34, 82, 22]);
    pen.oval(0xb0dcc0, [72, 57, 4, 4]);
}

pub fn powder_monkey(pen: &mut Pen) {
    sailor(pen, SKIN);
    pen.rod(SKIN, 4.0, &[39, 49, 34, 28]);
    pen.rod(SKIN, 4.0, &[63, 49, 67, 28]);
    pen.shape(DARK_WOOD, &[31, 13, 50, 9, 69, 13, 69, 27, 50, 31, 31, 27]);
    [39, 61].into_iter().for_each(|x| pen.line(STEEL, 2.0, &[x, 12, x, 28]));
    pen.line(WHITE, 1.8, &[31, 20, 24, 19, 21, 14]);
    pen.patch(GOLD, &[20, 4, 23, 10, 28, 12, 23, 15, 20, 21, 17, 15, 12, 12, 17, 10]);
}

pub fn carronade(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 27, 6]);
    pen.rod(BRASS, 15.0, &[38, 57, 66, 49]);
    pen.line(0xf0d070, 2.5, &[38, 53, 64, 45]);
    pen.oval(BLACK, [72, 47, 4, 8]);
    pen.shape(TINT, &[24, 77, 24, 68, 36, 68, 36, 61, 64, 59, 70, 77]);
    for x in [34, 62] {
        pen.oval(WOOD, [x, 78, 7, 7]);
        pen.spot(BLACK, [x, 78, 2, 2]);
    }
}

pub fn war_balloon(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 88, 17, 4]);
    pen.line(BLACK, 1.4, &[30, 40, 39, 62, 50, 44, 61, 62, 70, 40]);
    pen.oval(TINT, [50, 27, 29, 22]);
    pen.spot(PLASTER, [50, 27, 17, 21]);
    pen.spot(TINT, [50, 27, 6, 21]);
    pen.rod(IRON, 3.0, &[62, 62, 75, 60]);
    pen.shape(WOOD, &[33, 60, 69, 60, 62, 72, 39, 72]);
    pen.line(DARK_WOOD, 1.5, &[38, 66, 64, 66]);
    pen.oval(BLACK, [50, 75, 3, 3]);
}

pub fn sloop(pen: &mut Pen) {
    pen.rod(DARK_WOOD, 2.0, &[78, 68, 94, 61]);
    pen.rod(DARK_WOOD, 2.2, &[50, 70, 50, 10]);
    pen.shape(TINT, &[47, 22, 26, 16, 16, 58, 47, 60]);
    pen.line(TINT_LIGHT, 2.0, &[24, 38, 45, 40]);
    pen.shape(WHITE, &[54, 17, 88, 60, 54, 60]);
    pen.shape(BLACK, &[50, 6, 62, 9, 50, 13]);
    pen.shape(DARK_WOOD, &[10, 62, 27, 62, 29, 68, 85, 66, 73, 85, 20, 85]);
    pen.line(GOLD, 2.0, &[16, 71, 79, 71]);
    [34, 48, 62].into_iter().for_each(|x| pen.spot(BLACK, [x, 77, 3, 3]));
    pen.line(0x30f4f4ee, 2.5, &[14, 86, 30, 87, 48, 85, 64, 87, 80, 84]);
}

pub fn commodore(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 19, 7]);
    pen.rod(BLACK, 6.0, &[45, 70, 43, 83]);
    pen.rod(WOOD, 2.5, &[56, 70, 57, 85]);
    pen.shape(TINT, &[38, 46, 62, 46, 66, 74, 54, 72, 42, 74, 26, 80]);
    pen.shape(WHITE, &[48, 47, 57, 47, 56, 68, 49, 68]);
    pen.line(GOLD, 2.0, &[47, 50, 47, 70]);
    pen.oval(GOLD, [38, 48, 6, 3]);
    head(pen);
    beard(pen, 0x30302c);
    pen.shape(TINT_LIGHT, &[46, 18, 36, 6, 24, 8, 35, 14, 40, 24]);
    pen.shape(0x2c2c30, &[25, 35, 38, 21, 51, 13, 64, 21, 77, 35, 51, 31]);
    pen.line(GOLD, 1.8, &[30, 32, 39, 23, 51, 16, 63, 23, 72, 32]);
    pen.spot(WHITE, [51, 24, 4, 4]);
    cutlass(pen, SKIN);
}

pub fn drowned_sailor(pen: &mut Pen) {
    sailor(pen, SEA);
    [52, 58].into_iter().for_each(|x| pen.spot(0xe8ffb0, [x, 38, 2, 2]));
    pen.line(0x24503c, 3.0, &[58, 27, 48, 26, 41, 32, 39, 44, 42, 52, 40, 62]);
    pen.rod(SEA, 4.0, &[60, 52, 80, 50]);
    pen.rod(SEA, 4.0, &[56, 58, 76, 60]);
}

pub fn gull(pen: &mut Pen) {
    pen.spot(SHADOW, [50, 84, 18, 5]);
    pen.rod(GOLD, 2.0, &[46, 72, 45, 84, 50, 84]);
    pen.rod(GOLD, 2.0, &[54, 72, 55, 84, 60, 84]);
    pen.shape(WHITE, &[18, 54, 40, 54, 58, 50, 70, 54, 66, 70, 52, 76, 36, 71]);
    pen.shape(STONE, &[22, 60, 42, 54, 56, 58, 50, 68, 36, 68]);
    pen.shape(GOLD, &[71, 39, 87, 45, 71, 47]);
    pen.oval(WHITE, [64, 43, 10, 10]);
    pen.spot(BLACK, [67, 41, 2, 2]);
    pen.line(TINT, 4.5, &[57, 53, 69, 54]);
}
