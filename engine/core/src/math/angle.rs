//! Directions, and trigonometry in integers.

use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

use super::Fx;

/// A direction, in 65,536ths of a full turn from the x axis toward the y axis. Sums wrap around.
///
/// Sines, cosines and arctangents are within 0.51 of a step of the true value, and mirror exactly.
///
/// ```
/// use tercio_core::{Angle, Fx};
///
/// assert_eq!(Angle::from_degrees(90).sin(), Fx::ONE);
/// assert_eq!(Angle::atan2(Fx::ONE, Fx::ONE), Angle::from_degrees(45));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Angle(u16);

/// 1 in the 30-bit fractions in which the series are summed.
const ONE: i64 = 1 << 30;
const HALF_PI: i64 = 1_686_629_713;
const QUARTER: i64 = 1 << 14;

impl Angle {
    /// Along the x axis.
    pub const ZERO: Angle = Angle(0);
    /// Along the y axis.
    pub const QUARTER: Angle = Angle(1 << 14);
    /// Against the x axis.
    pub const HALF: Angle = Angle(1 << 15);

    /// An angle from 65,536ths of a turn.
    pub const fn from_bits(bits: u16) -> Angle {
        Angle(bits)
    }

    /// The angle in 65,536ths of a turn.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// `num` / `den` of a full turn, or zero if `den` is 0.
    pub const fn turns(num: i32, den: i32) -> Angle {
        if den == 0 {
            return Angle::ZERO;
        }
        Angle(Fx::ratio(num.wrapping_rem(den), den).to_bits() as u16)
    }

    /// An angle from whole degrees.
    pub const fn from_degrees(degrees: i32) -> Angle {
        Angle::turns(degrees, 360)
    }

    /// The angle in degrees, from 0 up to 360.
    pub const fn to_degrees(self) -> Fx {
        Fx::from_bits(self.0 as i32 * 360)
    }

    /// The sine.
    pub const fn sin(self) -> Fx {
        let within_half = self.0 as i64 % (2 * QUARTER);
        let x = (QUARTER - (QUARTER - within_half).abs()) * HALF_PI / QUARTER;
        let square = x * x / ONE;
        // Taylor's series to the 13th power, from the inside out.
        let (mut sum, mut n) = (ONE, 12);
        while n > 0 {
            sum = ONE - sum * square / ONE / (n * (n + 1));
            n -= 2;
        }
        let sign = if self.0 < Angle::HALF.0 { 1 } else { -1 };
        Fx::quotient(sign * x * sum, (ONE * ONE) >> 16)
    }

    /// The cosine.
    pub const fn cos(self) -> Fx {
        Angle(self.0.wrapping_add(Angle::QUARTER.0)).sin()
    }

    /// The direction from the origin to (`x`, `y`), or zero for the origin itself.
    pub fn atan2(y: Fx, x: Fx) -> Angle {
        let (across, down) = (x.abs().wide(), y.abs().wide());
        let in_quadrant = match down {
            0 => 0,
            _ if down <= across => atan_in_octant(down, across),
            _ => QUARTER - atan_in_octant(across, down),
        };
        let in_half = if x < Fx::ZERO { 2 * QUARTER - in_quadrant } else { in_quadrant };
        Angle(if y < Fx::ZERO { -in_half } else { in_half } as u16)
    }

    /// The smaller angle between two directions, from zero to [`Angle::HALF`].
    pub const fn between(self, other: Angle) -> Angle {
        Angle((self.0.wrapping_sub(other.0) as i16).unsigned_abs())
    }
}

/// The arctangent of `rise` / `run` in 65,536ths of a turn, for 0 <= `rise` <= `run`.
fn atan_in_octant(rise: i64, run: i64) -> i64 {
    // Gregory's series is quick only for small slopes, so steep ones are measured from the diagonal.
    let (base, slope) = if 12 * rise > 5 * run {
        (HALF_PI / 2, (rise - run) * ONE / (rise + run))
    } else {
        (0, rise * ONE / run)
    };
    let square = slope * slope / ONE;
    let sum = (0..9).rev().fold(0, |sum, n| ONE / (2 * n + 1) - sum * square / ONE);
    ((base + slope * sum / ONE) * QUARTER + HALF_PI / 2) / HALF_PI
}

impl Add for Angle {
    type Output = Angle;
    fn add(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Angle;
    fn sub(self, other: Angle) -> Angle {
        Angle(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Angle;
    fn neg(self) -> Angle {
        Angle(self.0.wrapping_neg())
    }
}
