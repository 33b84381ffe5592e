//! Fixed-point numbers, angles and vectors. Each function is defined for every value.

use std::ffi::c_char;

use tercio::math::{Angle, Fx, Offset, Pos};

use crate::boundary::{Out, fill, text};
use crate::status::{TercioStatus, bad_argument, guard};

/// A number times 65,536. The functions round to the nearest and saturate, alike on both sides of
/// zero. Compare two as integers.
pub type TercioFx = i32;

/// A direction, in 65,536ths of a circle from the x axis toward the y axis.
pub type TercioAngle = u16;

/// The number 1.
pub const TERCIO_FX_ONE: TercioFx = 65536;
const _: () = assert!(TERCIO_FX_ONE == Fx::ONE.to_bits());

/// The most room that `tercio_fx_format` needs.
pub const TERCIO_FX_TEXT_SIZE: usize = 13;

/// A point, or the vector from one to another. On a map the unit is a cell, and y runs down.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TercioVec {
    /// The first coordinate.
    pub x: TercioFx,
    /// The second coordinate.
    pub y: TercioFx,
}

impl TercioVec {
    pub(crate) fn pos(self) -> Pos {
        Pos::from_bits(self.x, self.y)
    }

    fn offset(self) -> Offset {
        Offset::from_bits(self.x, self.y)
    }
}

impl From<Pos> for TercioVec {
    fn from(pos: Pos) -> Self {
        Self { x: pos.x.to_bits(), y: pos.y.to_bits() }
    }
}

impl From<Offset> for TercioVec {
    fn from(offset: Offset) -> Self {
        Pos::new(offset.x, offset.y).into()
    }
}

const fn fx(bits: TercioFx) -> Fx {
    Fx::from_bits(bits)
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_from_int(whole: i32) -> TercioFx {
    Fx::from_int(whole).to_bits()
}

/// The fraction `num` / `den`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_ratio(num: i32, den: i32) -> TercioFx {
    Fx::ratio(num, den).to_bits()
}

/// `a` + `b`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_add(a: TercioFx, b: TercioFx) -> TercioFx {
    (fx(a) + fx(b)).to_bits()
}

/// `a` - `b`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_sub(a: TercioFx, b: TercioFx) -> TercioFx {
    (fx(a) - fx(b)).to_bits()
}

/// `a` * `b`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_mul(a: TercioFx, b: TercioFx) -> TercioFx {
    (fx(a) * fx(b)).to_bits()
}

/// `a` / `b`. Dividing by zero saturates, and 0 / 0 is 0.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_div(a: TercioFx, b: TercioFx) -> TercioFx {
    (fx(a) / fx(b)).to_bits()
}

/// `a` * `num` / `den`, rounded once and with no overflow on the way.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_mul_div(a: TercioFx, num: TercioFx, den: TercioFx) -> TercioFx {
    fx(a).mul_div(fx(num), fx(den)).to_bits()
}

/// The square root, or 0 for a negative number.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_sqrt(a: TercioFx) -> TercioFx {
    fx(a).sqrt().to_bits()
}

/// The largest whole number that is not above `a`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_floor(a: TercioFx) -> i32 {
    fx(a).floor()
}

/// The smallest whole number that is not below `a`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_ceil(a: TercioFx) -> i32 {
    fx(a).ceil()
}

/// The nearest whole number. A tie goes away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_round(a: TercioFx) -> i32 {
    fx(a).round()
}

/// The nearest float, for drawing. Never let it decide state.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_fx_to_float(a: TercioFx) -> f32 {
    fx(a).to_f32()
}

/// Reads a decimal such as "-3.75" without a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_fx_parse(
    decimal: *const c_char,
    out: *mut TercioFx,
) -> TercioStatus {
    guard(|| {
        let number: Fx = text(decimal, "decimal")?.trim().parse().map_err(bad_argument)?;
        Out::new(out, "out")?.put(number.to_bits())
    })
}

/// Writes the shortest decimal that reads back as `a`. `*count` includes the NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_fx_format(
    a: TercioFx,
    out: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| fill((out.cast(), capacity, count), format!("{}\0", fx(a)).bytes()))
}

/// An angle from whole degrees.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_angle_from_degrees(degrees: i32) -> TercioAngle {
    Angle::from_degrees(degrees).to_bits()
}

/// The sine.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_angle_sin(angle: TercioAngle) -> TercioFx {
    Angle::from_bits(angle).sin().to_bits()
}

/// The cosine.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_angle_cos(angle: TercioAngle) -> TercioFx {
    Angle::from_bits(angle).cos().to_bits()
}

/// The direction of a vector, or 0 for the zero vector.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_angle(a: TercioVec) -> TercioAngle {
    a.offset().angle().to_bits()
}

/// The vector of `length` in the direction `angle`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_polar(angle: TercioAngle, length: TercioFx) -> TercioVec {
    Offset::polar(Angle::from_bits(angle), fx(length)).into()
}

/// The length.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_length(a: TercioVec) -> TercioFx {
    a.offset().length().to_bits()
}

/// The same direction with another length. The zero vector stays zero.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_with_length(a: TercioVec, length: TercioFx) -> TercioVec {
    a.offset().with_length(fx(length)).into()
}

/// `a` turned by `angle`.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_rotated(a: TercioVec, angle: TercioAngle) -> TercioVec {
    a.offset().rotated(Angle::from_bits(angle)).into()
}

/// The dot product, rounded once.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_dot(a: TercioVec, b: TercioVec) -> TercioFx {
    a.offset().dot(b.offset()).to_bits()
}

/// The straight distance between two points.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_distance(a: TercioVec, b: TercioVec) -> TercioFx {
    a.pos().distance(b.pos()).to_bits()
}

/// The point `step` nearer to `goal`, or `goal` itself if that is within the step.
#[unsafe(no_mangle)]
pub extern "C" fn tercio_vec_towards(
    from: TercioVec,
    goal: TercioVec,
    step: TercioFx,
) -> TercioVec {
    from.pos().towards(goal.pos(), fx(step)).into()
}
