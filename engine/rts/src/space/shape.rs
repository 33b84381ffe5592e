//! The room that something takes, and how far a unit is from it.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};

use crate::rules::Stats;

/// A point, a unit's disc, or the square of a building or a tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub centre: Pos,
    /// Half the side of a square; else 0.
    pub half: Fx,
    /// The radius of a disc; else 0.
    pub radius: Fx,
}

impl Shape {
    pub fn point(centre: Pos) -> Self {
        Self::disc(centre, Fx::ZERO)
    }

    #[inline]
    pub fn disc(centre: Pos, radius: Fx) -> Self {
        Self { centre, half: Fx::ZERO, radius }
    }

    #[inline]
    pub fn square(centre: Pos, half: Fx) -> Self {
        Self { centre, half, radius: Fx::ZERO }
    }

    #[inline]
    pub fn is_square(&self) -> bool {
        self.half > Fx::ZERO
    }

    /// The cells of a square.
    pub fn cells(&self) -> Rect {
        let (corner, side) = (
            Cell::of(Pos::new(self.centre.x - self.half, self.centre.y - self.half)),
            self.half * 2,
        );
        Rect::new(corner.x, corner.y, side.round(), side.round())
    }

    /// The point nearest to `from` of a square grown by `margin`; or a disc's centre.
    #[inline]
    pub fn nearest(&self, from: Pos, margin: Fx) -> Pos {
        if !self.is_square() {
            return self.centre;
        }
        let half = self.half + margin;
        let clamp = |along: Fx, centre: Fx| along.clamp(centre - half, centre + half);
        Pos::new(clamp(from.x, self.centre.x), clamp(from.y, self.centre.y))
    }

    /// Whether any of it lies within `reach` of a point.
    #[inline]
    pub fn is_within(&self, reach: Fx, from: Pos) -> bool {
        self.nearest(from, Fx::ZERO).is_within(reach + self.radius, from)
    }

    /// The gap between its edge and that of a unit at `from`. A unit in the cells next to a square
    /// touches it, corners included, because it may be unable to get nearer.
    #[inline]
    pub fn gap(&self, from: Pos, unit: &Stats) -> Fx {
        let way = self.nearest(from, Fx::ZERO) - from;
        if self.is_square()
            && way.x.abs().max(way.y.abs()) <= Self::standoff(unit) + Fx::ratio(1, 4)
        {
            return Fx::ZERO;
        }
        way.length() - self.radius - unit.radius
    }

    /// How far from a square's side a unit's centre stands when it is in the cells next to it.
    #[inline]
    pub fn standoff(unit: &Stats) -> Fx {
        Fx::HALF * i32::from(unit.size)
    }
}
