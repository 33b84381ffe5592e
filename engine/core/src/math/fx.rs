//! The fixed-point number.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use fixed::types::I16F16;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A number from -32,767.99998 to 32,767.99998 in steps of 1/65,536.
///
/// Every operation is defined for every value, alike in debug and release, and symmetric about zero:
///
/// - Results are rounded to the nearest step, and a tie goes away from zero.
/// - Results that do not fit become [`Fx::MAX`] or [`Fx::MIN`], and `MIN` is `-MAX`.
/// - Dividing by zero gives `MAX` or `MIN` by the sign of the dividend, and 0 / 0 is 0.
///
/// Human-readable formats store it as decimal text, such as `"3.75"`; others store its bits as an `i32`.
///
/// ```
/// use tercio_core::Fx;
///
/// let speed: Fx = "3.75".parse()?;
/// assert_eq!((speed / 20).to_string(), "0.1875");
/// assert_eq!(Fx::MAX + Fx::ONE, Fx::MAX);
/// # Ok::<(), tercio_core::ParseFxError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fx(I16F16);

const UNIT: i64 = 1 << 16;

impl Fx {
    /// 0.
    pub const ZERO: Fx = Fx::from_bits(0);
    /// The smallest step, 1/65,536.
    pub const EPSILON: Fx = Fx::from_bits(1);
    /// 0.5.
    pub const HALF: Fx = Fx::from_bits(1 << 15);
    /// 1.
    pub const ONE: Fx = Fx::from_bits(1 << 16);
    /// The largest value, 32,767.99998.
    pub const MAX: Fx = Fx::from_bits(i32::MAX);
    /// The smallest value, `-MAX`.
    pub const MIN: Fx = Fx::from_bits(-i32::MAX);

    /// The number `bits` / 65,536. `i32::MIN`, which has no opposite, becomes [`Fx::MIN`].
    #[inline]
    pub const fn from_bits(bits: i32) -> Fx {
        Fx(I16F16::from_bits(if bits == i32::MIN { -i32::MAX } else { bits }))
    }

    /// The number times 65,536.
    #[inline]
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// A whole number.
    #[inline]
    pub const fn from_int(whole: i32) -> Fx {
        Fx::saturate(whole as i64 * UNIT)
    }

    /// The fraction `num` / `den`.
    #[inline]
    pub const fn ratio(num: i32, den: i32) -> Fx {
        Fx::quotient(num as i64 * UNIT, den as i64)
    }

    /// The largest whole number that is not above this one.
    #[inline]
    pub const fn floor(self) -> i32 {
        self.to_bits() >> 16
    }

    /// The smallest whole number that is not below this one.
    #[inline]
    pub const fn ceil(self) -> i32 {
        -(-self.to_bits() >> 16)
    }

    /// The nearest whole number. A tie goes away from zero.
    #[inline]
    pub const fn round(self) -> i32 {
        Fx::quotient(self.wide(), UNIT).to_bits()
    }

    /// The distance from zero.
    #[inline]
    pub const fn abs(self) -> Fx {
        Fx::from_bits(self.to_bits().abs())
    }

    /// The smaller of two numbers.
    #[inline]
    pub const fn min(self, other: Fx) -> Fx {
        if self.to_bits() <= other.to_bits() { self } else { other }
    }

    /// The larger of two numbers.
    #[inline]
    pub const fn max(self, other: Fx) -> Fx {
        if self.to_bits() >= other.to_bits() { self } else { other }
    }

    /// The square root, or 0 for a negative number.
    #[inline]
    pub const fn sqrt(self) -> Fx {
        Fx::root(self.max(Fx::ZERO).wide() as u64 * UNIT as u64)
    }

    /// This number times `num` / `den`, rounded once and with no overflow on the way.
    #[inline]
    pub const fn mul_div(self, num: Fx, den: Fx) -> Fx {
        Fx::quotient(self.wide() * num.wide(), den.wide())
    }

    /// The nearest float, for drawing. Never let it decide state.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.0.to_num()
    }

    #[inline]
    pub(super) const fn wide(self) -> i64 {
        self.to_bits() as i64
    }

    #[inline]
    pub(super) const fn saturate(bits: i64) -> Fx {
        const LIMIT: i64 = i32::MAX as i64;
        let bits = if bits > LIMIT { LIMIT } else { bits };
        Fx::from_bits(if bits < -LIMIT { -LIMIT } else { bits } as i32)
    }

    /// The number whose bits are nearest to `num` / `den`.
    #[inline]
    pub(super) const fn quotient(num: i64, den: i64) -> Fx {
        if den == 0 {
            return Fx::from_bits(num.signum() as i32 * i32::MAX);
        }
        let size = (num.unsigned_abs() + den.unsigned_abs() / 2) / den.unsigned_abs();
        Fx::saturate(if (num < 0) == (den < 0) { size as i64 } else { -(size as i64) })
    }

    /// The number whose bits are nearest to the square root of `square`.
    #[inline]
    pub(super) const fn root(square: u64) -> Fx {
        let below = square.isqrt();
        Fx::saturate((below + (square - below * below > below) as u64) as i64)
    }

    /// The same as [`root`](Self::root), with no integer division. The processor's square root only
    /// gives a guess: integers check it, so no float decides the result.
    #[inline]
    pub(super) fn quick_root(square: u64) -> Fx {
        let guess = u64::from((square as i64 as f64).sqrt() as u32);
        match square.checked_sub(guess * guess) {
            Some(rest) if rest <= 2 * guess => {
                Fx::saturate((guess + u64::from(rest > guess)) as i64)
            }
            _ => Fx::root(square),
        }
    }
}

macro_rules! operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident: $rhs:ty| $body:expr) => {
        impl $op<$rhs> for Fx {
            type Output = Fx;
            #[inline]
            fn $method(self, $b: $rhs) -> Fx {
                let $a = self;
                $body
            }
        }

        impl $assign<$rhs> for Fx {
            #[inline]
            fn $assign_method(&mut self, other: $rhs) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, |a, b: Fx| Fx::saturate(a.wide() + b.wide()));
operator!(Sub sub, SubAssign sub_assign, |a, b: Fx| Fx::saturate(a.wide() - b.wide()));
operator!(Mul mul, MulAssign mul_assign, |a, b: Fx| Fx::quotient(a.wide() * b.wide(), UNIT));
operator!(Div div, DivAssign div_assign, |a, b: Fx| a.mul_div(Fx::ONE, b));
operator!(Mul mul, MulAssign mul_assign, |a, b: i32| Fx::saturate(a.wide() * i64::from(b)));
operator!(Div div, DivAssign div_assign, |a, b: i32| Fx::quotient(a.wide(), i64::from(b)));

impl Neg for Fx {
    type Output = Fx;
    #[inline]
    fn neg(self) -> Fx {
        Fx::from_bits(-self.to_bits())
    }
}

/// Saturates only the total, so the order of the terms does not matter.
impl Sum for Fx {
    fn sum<I: Iterator<Item = Fx>>(terms: I) -> Fx {
        Fx::saturate(terms.fold(0i64, |total, term| total.saturating_add(term.wide())))
    }
}

/// Why text is not an [`Fx`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseFxError {
    /// The text is not digits with an optional sign, point and exponent.
    #[error("expected a decimal number such as 3.75")]
    NotANumber,
    /// The number does not fit.
    #[error("the number must lie between -32767.99998 and 32767.99998")]
    OutOfRange,
}

/// Reads a decimal such as `-3.75` or `1e3` without a float. An exact tie goes to the even step.
impl FromStr for Fx {
    type Err = ParseFxError;

    fn from_str(text: &str) -> Result<Fx, ParseFxError> {
        match I16F16::overflowing_from_str(text) {
            Ok((value, false)) if value != I16F16::MIN => Ok(Fx(value)),
            Ok(_) => Err(ParseFxError::OutOfRange),
            Err(_) => Err(ParseFxError::NotANumber),
        }
    }
}

/// Prints the shortest decimal that reads back as the same number, unless a precision is given.
impl fmt::Display for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The crate `fixed` prints some numbers wrongly, such as 0.20001 as 0.2.
        let bits = u128::from(self.to_bits().unsigned_abs());
        let scaled = |digits: usize| {
            let scale = 10_u128.pow(digits as u32);
            let exact = bits * scale;
            // A half goes to the even digit.
            ((exact + (1 << 15) - 1 + (exact >> 16 & 1)) >> 16, scale)
        };
        let reads_back = |&digits: &usize| {
            let (decimal, scale) = scaled(digits);
            ((decimal << 16) + scale / 2) / scale == bits
        };
        let wanted = f.precision().unwrap_or_else(|| (0..5).find(reads_back).unwrap_or(5));
        // Sixteen digits are exact.
        let digits = wanted.min(16);
        let (decimal, scale) = scaled(digits);
        let (whole, fraction) = (decimal / scale, format!("{:0digits$}", decimal % scale));
        let text =
            if wanted == 0 { whole.to_string() } else { format!("{whole}.{fraction:0<wanted$}") };
        f.pad_integral(self.to_bits() >= 0, "", &text)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i32(self.to_bits())
        }
    }
}

impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Fx, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_str(DecimalText);
        }
        match i32::deserialize(deserializer)? {
            i32::MIN => Err(de::Error::custom(ParseFxError::OutOfRange)),
            bits => Ok(Fx::from_bits(bits)),
        }
    }
}

/// As people write it in a document: a plain number.
#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Fx {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Fx".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "number", "exclusiveMinimum": -32768, "exclusiveMaximum": 32768 })
    }
}

/// Takes no bare integers: serde calls buffered binary data human-readable too, and bits would
/// then pass for a whole number.
struct DecimalText;

impl de::Visitor<'_> for DecimalText {
    type Value = Fx;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a decimal number in quotes, such as \"3.75\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Fx, E> {
        text.parse().map_err(E::custom)
    }
}
