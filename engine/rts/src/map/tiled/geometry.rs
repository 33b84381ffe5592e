//! Points in pixels, and the transforms between Tiled's spaces.

use std::ops::{Add, Sub};

use fixed::Saturating;
use fixed::types::I64F64;
use tercio_core::{Angle, Fx, Offset, Pos};

use super::node::Node;
use crate::input::InputError;

/// So fine that the errors of a chain of transforms vanish when the result is rounded to an [`Fx`].
pub(super) type Real = Saturating<I64F64>;

pub(super) const ZERO: Real = real(0);
pub(super) const ONE: Real = real(1);

pub(super) const fn real(whole: i32) -> Real {
    Saturating(I64F64::from_bits((whole as i128) << 64))
}

/// Tiled writes doubles, which may have an exponent.
pub(super) fn parse_real(text: &str) -> Option<Real> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(Saturating::from_num(number))
}

/// An attribute, or 0 if it is absent.
pub(super) fn read_real(node: &Node, key: &str) -> Result<Real, InputError> {
    node.get(key).map_or(Ok(ZERO), |text| parse_real(text).ok_or_else(|| node.bad_value(key)))
}

fn widened(number: Fx) -> Real {
    real(number.to_bits()) / 65_536
}

/// The range is such that the difference of two results fits.
fn narrowed(number: Real) -> Fx {
    Fx::from_bits((number.clamp(real(-16_000), real(16_000)) * 65_536).round().to_num())
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Point {
    pub(super) x: Real,
    pub(super) y: Real,
}

impl Point {
    pub(super) const ZERO: Point = Point::new(ZERO, ZERO);

    pub(super) const fn new(x: Real, y: Real) -> Point {
        Point { x, y }
    }

    pub(super) fn read(node: &Node, [x, y]: [&str; 2]) -> Result<Point, InputError> {
        Ok(Point::new(read_real(node, x)?, read_real(node, y)?))
    }

    /// The point at this angle on the unit circle.
    pub(super) fn on_circle(angle: Angle) -> Point {
        Point::new(widened(angle.cos()), widened(angle.sin()))
    }

    /// Whether it is the size of something with an area.
    pub(super) fn is_positive(self) -> bool {
        self.x > ZERO && self.y > ZERO
    }

    pub(super) fn half(self) -> Point {
        Point::new(self.x / 2, self.y / 2)
    }

    /// The product, axis by axis.
    pub(super) fn times(self, other: Point) -> Point {
        Point::new(self.x * other.x, self.y * other.y)
    }

    pub(super) fn to_offset(self) -> Offset {
        Offset::new(narrowed(self.x), narrowed(self.y))
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

/// An affine transform, given by what it makes of the two axes and of the origin.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub(super) x: Point,
    pub(super) y: Point,
    pub(super) origin: Point,
}

impl Transform {
    pub(super) const IDENTITY: Transform = Transform::scale(Point::new(ONE, ONE));

    pub(super) const fn axes(x: Point, y: Point) -> Transform {
        Transform { x, y, origin: Point::ZERO }
    }

    pub(super) const fn scale(by: Point) -> Transform {
        Transform::axes(Point::new(by.x, ZERO), Point::new(ZERO, by.y))
    }

    /// Lays the unit square onto a diamond of this size, whose top corner is the origin.
    pub(super) fn diamond(size: Point) -> Transform {
        let half = size.half();
        Transform::axes(half, Point::new(-half.x, half.y))
    }

    /// Turns clockwise about the origin.
    pub(super) fn turn(degrees: Real) -> Transform {
        let angle = Angle::turns(narrowed(degrees % real(360)).to_bits(), 360 << 16);
        let x = Point::on_circle(angle);
        Transform::axes(x, Point::new(-x.y, x.x))
    }

    /// This transform, followed by a shift.
    pub(super) fn shifted(self, by: Point) -> Transform {
        Transform { origin: self.origin + by, ..self }
    }

    pub(super) fn then(self, next: Transform) -> Transform {
        Transform {
            x: next.linear(self.x),
            y: next.linear(self.y),
            origin: next.apply(self.origin),
        }
    }

    pub(super) fn apply(self, point: Point) -> Point {
        self.linear(point) + self.origin
    }

    /// Applies a transform that ends in cells.
    pub(super) fn place(self, point: Point) -> Pos {
        Pos::ZERO + self.apply(point).to_offset()
    }

    /// What becomes of a displacement.
    pub(super) fn linear(self, Point { x, y }: Point) -> Point {
        Point::new(self.x.x * x + self.y.x * y, self.x.y * x + self.y.y * y)
    }
}
