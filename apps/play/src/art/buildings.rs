//! Buildings. The footprint of each runs from 12, 20 to 88, 96.

use super::pen::*;

pub(super) fn yard(pen: &mut Pen) {
    pen.patch(0x509c8658, &[16, 30, 84, 30, 89, 36, 89, 91, 84, 96, 16, 96, 11, 91, 11, 36]);
}

/// Walls from `eaves` down to `foot`, under a roof that rises to `ridge`.
fn house(pen: &mut Pen, wall: Ink, [left, right]: [i16; 2], [ridge, eaves, foot]: [i16; 3]) {
    pen.patch(SHADOW, &[left, foot, right, eaves, right + 5, eaves + 4, right + 5, foot + 3]);
    pen.block(wall, [left, eaves, right - left, foot - eaves]);
    pen.patch(SHADOW, &[left, eaves, right, eaves, right, eaves + 4, left, eaves + 4]);
    pen.shape(TINT, &[left + 5, ridge, right - 5, ridge, right + 3, eaves, left - 3, eaves]);
    for row in (ridge + 7..eaves - 2).step_by(7) {
        let inset = 6 - 8 * (row - ridge) / (eaves - ridge);
        pen.line(0xdc00dc, 1.2, &[left + inset, row, right - inset, row]);
    }
    pen.line(TINT_LIGHT, 2.0, &[left + 7, ridge + 2, right - 7, ridge + 2]);
}

fn turret(pen: &mut Pen, x: i16, half: i16, [tip, eaves, foot]: [i16; 3]) {
    pen.block(STONE, [x - half, eaves, 2 * half, foot - eaves]);
    pen.patch(SHADOW, &[x + half / 2, eaves, x + half, eaves, x + half, foot, x + half / 2, foot]);
    pen.shape(TINT, &[x, tip, x + half + 3, eaves, x - half - 3, eaves]);
    pen.patch(TINT_DARK, &[x, tip + 2, x + half + 1, eaves - 1, x + half / 3, eaves - 1]);
    pen.line(BLACK, 3.0, &[x, eaves + 8, x, eaves + 13]);
}

pub(super) fn door(pen: &mut Pen, x: i16, foot: i16) {
    let top = foot - 16;
    pen.shape(DARK_WOOD, &[x - 6, foot, x - 6, top + 4, x, top, x + 6, top + 4, x + 6, foot]);
}

pub(super) fn flag(pen: &mut Pen, x: i16, top: i16, foot: i16) {
    pen.line(BLACK, 1.6, &[x, top, x, foot]);
    pen.shape(TINT_LIGHT, &[x, top, x + 13, top + 4, x, top + 8]);
}

pub fn hall(pen: &mut Pen) {
    yard(pen);
    flag(pen, 50, 5, 20);
    turret(pen, 50, 11, [15, 32, 60]);
    house(pen, PLASTER, [26, 74], [42, 63, 89]);
    turret(pen, 22, 8, [34, 54, 92]);
    turret(pen, 78, 8, [34, 54, 92]);
    door(pen, 50, 89);
    pen.block(GOLD, [34, 71, 5, 7]);
    pen.block(GOLD, [61, 71, 5, 7]);
}

pub fn farm(pen: &mut Pen) {
    pen.shape(0x8a6a3c, &[13, 44, 87, 44, 87, 94, 13, 94]);
    for row in (51..92).step_by(9) {
        pen.line(STRAW, 4.5, &[18, row, 82, row]);
    }
    house(pen, PLASTER, [18, 60], [20, 45, 70]);
    door(pen, 39, 70);
}

pub fn barracks(pen: &mut Pen) {
    yard(pen);
    flag(pen, 27, 8, 28);
    house(pen, STONE, [17, 83], [26, 57, 90]);
    door(pen, 50, 90);
    for x in [29, 71] {
        pen.shape(TINT, &[x - 6, 66, x + 6, 66, x + 6, 76, x, 82, x - 6, 76]);
    }
    pen.rod(WHITE, 2.5, &[41, 50, 59, 33]);
    pen.rod(WHITE, 2.5, &[59, 50, 41, 33]);
}

pub fn mill(pen: &mut Pen) {
    yard(pen);
    house(pen, WOOD, [17, 66], [28, 55, 85]);
    door(pen, 30, 85);
    pen.oval(STEEL, [52, 71, 9, 9]);
    pen.spot(IRON, [52, 71, 3, 3]);
    for [x, y] in [[76, 77], [70, 87], [82, 87]] {
        pen.rod(DARK_WOOD, 9.0, &[x, y, x, y - 16]);
        pen.oval(STRAW, [x, y, 6, 6]);
    }
}

pub fn altar(pen: &mut Pen) {
    yard(pen);
    pen.block(DARK_STONE, [15, 82, 70, 10]);
    pen.block(0x4a4c50, [24, 48, 52, 34]);
    pen.spot(0x70ffe680, [50, 67, 11, 12]);
    pen.shape(GOLD, &[50, 56, 56, 70, 50, 78, 44, 70]);
    for x in [20, 32, 62, 74] {
        pen.block(WHITE, [x, 48, 6, 35]);
    }
    pen.shape(TINT, &[50, 16, 87, 44, 87, 49, 13, 49, 13, 44]);
    pen.oval(GOLD, [50, 36, 6, 6]);
}

pub fn workshop(pen: &mut Pen) {
    yard(pen);
    house(pen, 0xb07458, [17, 83], [32, 58, 90]);
    pen.block(DARK_STONE, [64, 20, 10, 26]);
    pen.spot(0x60d0d0d0, [71, 13, 6, 5]);
    pen.block(0x302820, [24, 68, 26, 22]);
    pen.patch(0xff9030, &[28, 89, 32, 78, 37, 83, 41, 75, 46, 89]);
    for spoke in [[57, 75, 77, 75], [62, 66, 72, 84], [72, 66, 62, 84]] {
        pen.rod(STEEL, 3.0, &spoke);
    }
    pen.oval(STEEL, [67, 75, 7, 7]);
    pen.spot(IRON, [67, 75, 3, 3]);
}

pub fn tower(pen: &mut Pen) {
    pen.spot(SHADOW, [54, 88, 34, 8]);
    pen.shape(STONE, &[33, 46, 67, 46, 73, 92, 27, 92]);
    door(pen, 50, 92);
    turret(pen, 50, 22, [5, 32, 54]);
}

pub fn mine(pen: &mut Pen) {
    pen.spot(SHADOW, [52, 86, 41, 9]);
    pen.shape(DARK_STONE, &[11, 88, 16, 54, 32, 30, 52, 22, 72, 34, 85, 58, 89, 88]);
    pen.patch(STONE, &[18, 55, 33, 32, 52, 24, 56, 42, 36, 52, 26, 72]);
    pen.block(BLACK, [38, 62, 24, 26]);
    pen.rod(WOOD, 4.0, &[37, 88, 37, 60, 63, 60, 63, 88]);
    for [x, y] in [[25, 76], [72, 52], [45, 40], [76, 80], [68, 89]] {
        pen.shape(ACCENT, &[x - 5, y + 2, x - 2, y - 4, x + 4, y - 3, x + 5, y + 4]);
    }
}

pub fn scaffold(pen: &mut Pen) {
    yard(pen);
    for x in [17, 50, 83] {
        pen.rod(WOOD, 2.0, &[x, 92, x, 44]);
    }
    pen.rod(WOOD, 2.0, &[14, 50, 86, 50]);
    pen.rod(WOOD, 2.0, &[17, 90, 50, 52, 83, 90]);
    flag(pen, 17, 32, 44);
}

/// A wall with battlements.
fn rampart(pen: &mut Pen, [x, y, width, height]: [i16; 4]) {
    for merlon in (x..x + width - 3).step_by(9) {
        pen.block(STONE, [merlon, y - 5, 5, 6]);
    }
    pen.block(STONE, [x, y, width, height]);
    pen.line(DARK_STONE, 1.5, &[x + 1, y + 5, x + width - 1, y + 5]);
}

pub fn presidio(pen: &mut Pen) {
    yard(pen);
    flag(pen, 50, 3, 14);
    turret(pen, 29, 7, [20, 36, 66]);
    turret(pen, 71, 7, [20, 36, 66]);
    turret(pen, 50, 13, [11, 30, 66]);
    pen.oval(GOLD, [50, 51, 4, 4]);
    rampart(pen, [25, 66, 50, 25]);
    for x in [11, 66] {
        rampart(pen, [x, 60, 23, 34]);
        pen.shape(TINT, &[x + 6, 68, x + 17, 68, x + 17, 81, x + 11, 86, x + 6, 81]);
    }
    door(pen, 50, 91);
}

/// A gatehouse whose bars hang down to `foot`. The ground shows through its arch.
fn gatehouse(pen: &mut Pen, foot: i16) {
    pen.patch(SHADOW, &[28, 46, 72, 46, 72, 56, 28, 56]);
    for x in [37, 46, 54, 63] {
        pen.rod(IRON, 2.2, &[x, 44, x, foot]);
    }
    for y in (52..foot - 2).step_by(11) {
        pen.rod(IRON, 2.0, &[30, y, 70, y]);
    }
    rampart(pen, [25, 32, 50, 15]);
    turret(pen, 21, 9, [12, 34, 94]);
    turret(pen, 79, 9, [12, 34, 94]);
}

pub fn portcullis(pen: &mut Pen) {
    pen.patch(0x60302820, &[28, 46, 72, 46, 72, 93, 28, 93]);
    gatehouse(pen, 92);
}

pub fn raised_portcullis(pen: &mut Pen) {
    gatehouse(pen, 53);
}
