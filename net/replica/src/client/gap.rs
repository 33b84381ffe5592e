//! The distance between where an entity is drawn and its course, as it closes.

use tercio_proto::SUBTICKS;

use crate::motion::{Motion, Pair, each, scaled};
use crate::options::Convergence;

/// Shares of the time are in this many parts.
const WHOLE: i64 = 1 << 14;

#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    offset: Pair,
    /// For steering, how far the difference in velocity would carry it in all the time.
    drift: Option<Pair>,
    since: i64,
    lasts: i64,
}

impl Gap {
    /// The gap from a drawn motion to a course at the moment `since`, which closes in `lasts`.
    pub fn between(
        drawn: &Motion,
        course: &Motion,
        style: Convergence,
        since: i64,
        lasts: i64,
    ) -> Self {
        let offset = each(|axis| drawn.position[axis] - course.position[axis]);
        let drift = (style == Convergence::Steer).then(|| {
            each(|axis| scaled(drawn.velocity[axis] - course.velocity[axis], lasts, SUBTICKS))
        });
        Self { offset, drift, since, lasts }
    }

    /// Where an entity on this course is drawn at a moment.
    pub fn apply(&self, course: Motion, moment: i64) -> Motion {
        if !(0..self.lasts).contains(&(moment - self.since)) {
            return course;
        }
        let share = (moment - self.since) * WHOLE / self.lasts;
        let (left, times) = (WHOLE - share, |one: i64, two: i64| one * two / WHOLE);
        // A straight line, or a cubic Hermite curve: the weights of offset and drift, and their
        // slopes.
        let (weights, slopes) = match self.drift {
            None => ([left, 0], [-WHOLE, 0]),
            Some(_) => (
                [times(times(left, left), WHOLE + 2 * share), times(times(left, left), share)],
                [-6 * times(share, left), times(left, WHOLE - 3 * share)],
            ),
        };
        let drift = self.drift.unwrap_or_default();
        let mix = |[one, two]: [i64; 2], axis: usize| {
            scaled(self.offset[axis], one, WHOLE) + scaled(drift[axis], two, WHOLE)
        };
        Motion {
            position: each(|axis| course.position[axis] + mix(weights, axis)),
            velocity: each(|axis| {
                course.velocity[axis] + scaled(mix(slopes, axis), SUBTICKS, self.lasts)
            }),
            ..course
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steering_keeps_the_drawn_velocity_at_first_and_blending_does_not() {
        let drawn = Motion { position: [1 << 24, 0], velocity: [0, 1 << 20], ..Motion::default() };
        let (course, lasts) = (Motion::default(), 4 * SUBTICKS);
        let [blend, steer] = [Convergence::Blend, Convergence::Steer]
            .map(|style| Gap::between(&drawn, &course, style, 0, lasts));
        assert_eq!(steer.apply(course, 0), drawn);
        assert_eq!(blend.apply(course, 0), Motion { velocity: [-(1 << 22), 0], ..drawn });
        assert_eq!(blend.apply(course, lasts / 2).position, [1 << 23, 0]);
        assert_eq!(steer.apply(course, lasts / 2).position, [1 << 23, 1 << 19]);
        assert_eq!([blend, steer].map(|gap| gap.apply(course, lasts)), [course; 2]);
    }
}
