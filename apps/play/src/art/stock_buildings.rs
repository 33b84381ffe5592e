//! Buildings for the types that have no picture of their own. Their walls take the accent. Each
//! footprint runs from 12, 20 to 88, 96.

use super::buildings::{door, flag, yard};
use super::pen::*;

/// A round hut under a cone, whose walls reach `half` to each side of `x`.
fn roundhouse(pen: &mut Pen, x: i16, half: i16, [tip, eaves, foot]: [i16; 3]) {
    let (left, right) = (x - half, x + half);
    pen.spot(SHADOW, [x + 3, foot - 1, half + 3, 5]);
    pen.shape(ACCENT, &[left, eaves, right, eaves, right, foot - 3, x, foot + 1, left, foot - 3]);
    pen.patch(
        SHADOW,
        &[x + half / 2, eaves, right, eaves, right, foot - 3, x + half / 2, foot - 1],
    );
    pen.rod(WOOD, 1.6, &[x - 4, tip - 6, x, tip + 1, x + 4, tip - 6]);
    pen.shape(TINT, &[x, tip, right + 4, eaves, x, eaves + 5, left - 4, eaves]);
    pen.patch(TINT_DARK, &[x, tip + 2, right + 2, eaves, x + half / 3, eaves + 3]);
}

fn tusks(pen: &mut Pen, x: i16, foot: i16) {
    for way in [-1, 1] {
        let at = |across: i16| x + way * across;
        pen.shape(
            WHITE,
            &[at(9), foot, at(15), foot, at(16), foot - 13, at(8), foot - 24, at(11), foot - 12],
        );
    }
}

pub fn keep(pen: &mut Pen) {
    yard(pen);
    roundhouse(pen, 24, 10, [28, 46, 68]);
    roundhouse(pen, 76, 10, [28, 46, 68]);
    roundhouse(pen, 50, 28, [16, 58, 91]);
    door(pen, 50, 91);
    tusks(pen, 50, 94);
}

pub fn hut(pen: &mut Pen) {
    roundhouse(pen, 50, 28, [26, 60, 90]);
    door(pen, 46, 90);
}

pub fn lodge(pen: &mut Pen) {
    yard(pen);
    flag(pen, 50, 12, 32);
    pen.block(ACCENT, [17, 58, 66, 32]);
    pen.shape(TINT, &[18, 24, 34, 32, 66, 32, 82, 24, 88, 61, 12, 61]);
    [30, 43, 57, 70].into_iter().for_each(|x| pen.line(TINT_DARK, 2.0, &[x, 35, x, 59]));
    door(pen, 50, 90);
    tusks(pen, 50, 93);
}

pub fn storehouse(pen: &mut Pen) {
    yard(pen);
    roundhouse(pen, 40, 22, [26, 54, 84]);
    door(pen, 36, 84);
    for [x, y] in [[58, 80], [72, 80], [66, 67]] {
        pen.block(WOOD, [x, y, 13, 13]);
        pen.line(DARK_WOOD, 1.5, &[x + 1, y + 1, x + 12, y + 12]);
    }
}

pub fn forge(pen: &mut Pen) {
    yard(pen);
    pen.shape(DARK_STONE, &[64, 24, 76, 24, 84, 88, 58, 88]);
    pen.spot(0x60d0d0d0, [72, 15, 7, 6]);
    roundhouse(pen, 38, 21, [30, 58, 89]);
    pen.block(0x302820, [28, 70, 18, 18]);
    pen.patch(0xff9030, &[30, 87, 33, 77, 37, 82, 41, 74, 44, 87]);
    pen.shape(IRON, &[60, 79, 88, 79, 78, 86, 80, 94, 66, 94, 68, 86]);
}

pub fn stall(pen: &mut Pen) {
    yard(pen);
    [21, 79].into_iter().for_each(|x| pen.rod(WOOD, 3.0, &[x, 48, x, 90]));
    pen.shape(TINT, &[50, 20, 88, 50, 69, 55, 50, 50, 31, 55, 12, 50]);
    pen.shape(ACCENT, &[50, 20, 69, 55, 50, 50, 31, 55]);
    for (ink, x) in [(RED, 34), (GOLD, 50), (WHITE, 66)] {
        pen.oval(ink, [x, 70, 6, 6]);
    }
    pen.block(ACCENT, [19, 74, 62, 17]);
}

pub fn watchtower(pen: &mut Pen) {
    pen.spot(SHADOW, [52, 89, 30, 7]);
    pen.rod(WOOD, 2.5, &[33, 88, 63, 60, 37, 60, 67, 88]);
    pen.rod(WOOD, 4.0, &[29, 92, 37, 54, 63, 54, 71, 92]);
    roundhouse(pen, 50, 21, [12, 32, 58]);
    pen.block(BLACK, [40, 42, 20, 6]);
}

pub fn totem(pen: &mut Pen) {
    pen.spot(SHADOW, [52, 89, 28, 7]);
    pen.shape(TINT, &[50, 30, 86, 20, 76, 42, 50, 46, 24, 42, 14, 20]);
    for top in [18, 43, 68] {
        pen.block(ACCENT, [37, top, 26, 25]);
        [44, 56].into_iter().for_each(|x| pen.oval(WHITE, [x, top + 8, 3, 3]));
        pen.line(BLACK, 2.5, &[44, top + 18, 56, top + 18]);
    }
}

pub fn jetty(pen: &mut Pen) {
    [18, 40, 62, 82].into_iter().for_each(|x| pen.rod(DARK_WOOD, 4.0, &[x, 80, x, 94]));
    pen.block(WOOD, [13, 52, 74, 34]);
    (22..85).step_by(9).for_each(|x| pen.line(SHADOW, 1.2, &[x, 53, x, 85]));
    roundhouse(pen, 36, 17, [22, 46, 72]);
    door(pen, 34, 72);
    flag(pen, 74, 34, 72);
}
