//! Points and the offsets between them.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::{Angle, Fx};

/// A point on the plane. On a map the unit is a cell, x runs right and y runs down.
///
/// ```
/// use tercio_core::{Fx, Pos};
///
/// let (here, there) = (Pos::from_ints(1, 1), Pos::from_ints(7, 9));
/// assert_eq!(here.distance(there), Fx::from_int(10));
/// assert_eq!(here + (there - here).with_length(Fx::from_int(5)), Pos::from_ints(4, 5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Pos {
    /// The first coordinate.
    pub x: Fx,
    /// The second coordinate.
    pub y: Fx,
}

/// The vector from one point to another: a direction and a length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Offset {
    /// The change of the first coordinate.
    pub x: Fx,
    /// The change of the second coordinate.
    pub y: Fx,
}

impl Pos {
    /// The point (0, 0).
    pub const ZERO: Pos = Pos::new(Fx::ZERO, Fx::ZERO);

    /// The point (`x`, `y`).
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Pos {
        Pos { x, y }
    }

    /// A point with whole coordinates.
    #[inline]
    pub const fn from_ints(x: i32, y: i32) -> Pos {
        Pos::new(Fx::from_int(x), Fx::from_int(y))
    }

    /// A point from coordinates in 65,536ths.
    #[inline]
    pub const fn from_bits(x: i32, y: i32) -> Pos {
        Pos::new(Fx::from_bits(x), Fx::from_bits(y))
    }

    /// The straight distance to `other`.
    #[inline]
    pub fn distance(self, other: Pos) -> Fx {
        (other - self).length()
    }

    /// Whether `other` is at most `reach` away. Exact, and needs no square root.
    #[inline]
    pub fn is_within(self, reach: Fx, other: Pos) -> bool {
        let square = |a: Fx, b: Fx| u64::from(a.to_bits().abs_diff(b.to_bits())).pow(2);
        let squared = square(self.x, other.x).saturating_add(square(self.y, other.y));
        reach >= Fx::ZERO && squared <= square(reach, Fx::ZERO)
    }

    /// The point `step` nearer to `goal`, or `goal` itself if that is within the step.
    #[inline]
    pub fn towards(self, goal: Pos, step: Fx) -> Pos {
        if self.is_within(step, goal) { goal } else { self + (goal - self).with_length(step) }
    }
}

impl Offset {
    /// No movement.
    pub const ZERO: Offset = Offset::new(Fx::ZERO, Fx::ZERO);

    /// The offset (`x`, `y`).
    #[inline]
    pub const fn new(x: Fx, y: Fx) -> Offset {
        Offset { x, y }
    }

    /// An offset with whole parts.
    #[inline]
    pub const fn from_ints(x: i32, y: i32) -> Offset {
        Offset::new(Fx::from_int(x), Fx::from_int(y))
    }

    /// An offset from parts in 65,536ths.
    #[inline]
    pub const fn from_bits(x: i32, y: i32) -> Offset {
        Offset::new(Fx::from_bits(x), Fx::from_bits(y))
    }

    /// The offset of `length` in the direction `angle`.
    pub fn polar(angle: Angle, length: Fx) -> Offset {
        Offset::new(angle.cos(), angle.sin()) * length
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> Fx {
        Fx::quick_root(self.squared_bits())
    }

    /// The same direction with another length. The zero offset stays zero.
    #[inline]
    pub fn with_length(self, length: Fx) -> Offset {
        let largest = self.x.abs().max(self.y.abs()).to_bits();
        if largest == 0 {
            return Offset::ZERO;
        }
        // Scaled up to 31 bits, even the shortest offset keeps its direction through the division.
        let shift = largest.leading_zeros() - 1;
        let (x, y) = (self.x.wide() << shift, self.y.wide() << shift);
        let norm = (x * x + y * y).isqrt();
        Offset::new(Fx::quotient(x * length.wide(), norm), Fx::quotient(y * length.wide(), norm))
    }

    /// The direction. That of the zero offset is [`Angle::ZERO`].
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// This offset turned by `angle`.
    pub fn rotated(self, angle: Angle) -> Offset {
        let (sin, cos) = (angle.sin(), angle.cos());
        Offset::new(self.dot(Offset::new(cos, -sin)), self.dot(Offset::new(sin, cos)))
    }

    /// The dot product, rounded once.
    #[inline]
    pub fn dot(self, other: Offset) -> Fx {
        let sum = self.x.wide() * other.x.wide() + self.y.wide() * other.y.wide();
        Fx::quotient(sum, Fx::ONE.wide())
    }

    #[inline]
    fn squared_bits(self) -> u64 {
        (self.x.wide().pow(2) + self.y.wide().pow(2)) as u64
    }
}

macro_rules! by_parts {
    ($op:ident $method:ident: $lhs:ident, $rhs:ident => $out:ident $(, $assign:ident $assign_method:ident)?) => {
        impl $op<$rhs> for $lhs {
            type Output = $out;
            #[inline]
            fn $method(self, other: $rhs) -> $out {
                $out::new(self.x.$method(other.x), self.y.$method(other.y))
            }
        }

        $(impl $assign<$rhs> for $lhs {
            #[inline]
            fn $assign_method(&mut self, other: $rhs) {
                *self = self.$method(other);
            }
        })?
    };
}

by_parts!(Sub sub: Pos, Pos => Offset);
by_parts!(Add add: Pos, Offset => Pos, AddAssign add_assign);
by_parts!(Sub sub: Pos, Offset => Pos, SubAssign sub_assign);
by_parts!(Add add: Offset, Offset => Offset, AddAssign add_assign);
by_parts!(Sub sub: Offset, Offset => Offset, SubAssign sub_assign);

macro_rules! scaling {
    ($op:ident $method:ident: $($factor:ty),*) => {$(
        impl $op<$factor> for Offset {
            type Output = Offset;
            #[inline]
            fn $method(self, factor: $factor) -> Offset {
                Offset::new(self.x.$method(factor), self.y.$method(factor))
            }
        }
    )*};
}

scaling!(Mul mul: Fx, i32);
scaling!(Div div: Fx, i32);

impl Neg for Offset {
    type Output = Offset;
    #[inline]
    fn neg(self) -> Offset {
        Offset::new(-self.x, -self.y)
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
