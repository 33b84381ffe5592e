//! Fixed-point numbers for GDScript.

use godot::prelude::*;
use tercio::math::{Angle, Fx, Offset};

/// GDScript's integers have 64 bits. One that does not fit 32 becomes the nearest that does.
pub fn narrow(whole: i64) -> i32 {
    whole.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

pub fn number(bits: i64) -> Fx {
    Fx::from_bits(narrow(bits))
}

fn offset(vector: Vector2i) -> Offset {
    Offset::from_bits(vector.x, vector.y)
}

fn vector(offset: Offset) -> Vector2i {
    Vector2i::new(offset.x.to_bits(), offset.y.to_bits())
}

fn angle(bits: i64) -> Angle {
    Angle::from_bits(bits as u16)
}

/// Arithmetic that gives the same result on every machine, and the same as Tercio's in Rust and C.
///
/// A number is an `int` that counts 65,536ths, so add and compare it as usual, and multiply or divide it
/// by a plain `int`. A vector is a `Vector2i` of two such. An angle counts 65,536ths of a full turn.
///
/// Numbers lie within ±32,768. An argument or a result beyond that stops at the limit.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct TercioFx;

#[godot_api]
impl TercioFx {
    /// The number 1, and a full turn.
    #[constant]
    const ONE: i32 = Fx::ONE.to_bits();

    /// The number nearest to a fraction of two plain integers.
    #[func]
    fn ratio(numerator: i64, denominator: i64) -> i32 {
        Fx::ratio(narrow(numerator), narrow(denominator)).to_bits()
    }

    /// The product of two numbers.
    #[func]
    fn mul(a: i64, b: i64) -> i32 {
        (number(a) * number(b)).to_bits()
    }

    /// The quotient of two numbers. Dividing by zero gives the largest number of that sign.
    #[func]
    fn div(a: i64, b: i64) -> i32 {
        (number(a) / number(b)).to_bits()
    }

    /// The square root, or 0 for a negative number.
    #[func]
    fn sqrt(a: i64) -> i32 {
        number(a).sqrt().to_bits()
    }

    /// The nearest plain integer.
    #[func]
    fn round(a: i64) -> i32 {
        number(a).round()
    }

    /// The length of a vector.
    #[func]
    fn length(of: Vector2i) -> i32 {
        offset(of).length().to_bits()
    }

    /// A vector in the same direction with another length. The zero vector stays zero.
    #[func]
    fn with_length(of: Vector2i, length: i64) -> Vector2i {
        vector(offset(of).with_length(number(length)))
    }

    /// The direction of a vector, from the x axis towards the y axis.
    #[func]
    fn angle(of: Vector2i) -> i32 {
        offset(of).angle().to_bits().into()
    }

    /// A vector turned by an angle.
    #[func]
    fn rotated(of: Vector2i, by: i64) -> Vector2i {
        vector(offset(of).rotated(angle(by)))
    }

    /// The sine of an angle.
    #[func]
    fn sin(of: i64) -> i32 {
        angle(of).sin().to_bits()
    }

    /// The cosine of an angle.
    #[func]
    fn cos(of: i64) -> i32 {
        angle(of).cos().to_bits()
    }

    /// A number as a float, for drawing.
    #[func]
    fn to_float(a: i64) -> f64 {
        a as f64 / f64::from(Self::ONE)
    }

    /// A vector as floats, for drawing.
    #[func]
    fn to_vector2(of: Vector2i) -> Vector2 {
        of.to_vector2() / Self::ONE as f32
    }

    /// The nearest vector to one of floats, for a command or an input.
    #[func]
    fn from_vector2(of: Vector2) -> Vector2i {
        (of * Self::ONE as f32).round().to_vector2i()
    }
}
