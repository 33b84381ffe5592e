//! Where an entity has lately been, from which dead reckoning takes its velocity.

use std::collections::VecDeque;

use tercio_core::Pos;

use crate::motion::{Pair, each, is_within, pair_of, pos_of};

/// The most updates over which a velocity is averaged.
const LONGEST: usize = 32;
/// An entity that has not moved for so many updates has stopped, and is not just held up.
const STILL: usize = 3;

/// Its place at each update since it last jumped, the newest first.
#[derive(Default)]
pub(super) struct PositionHistory(VecDeque<(u64, Pos)>);

impl PositionHistory {
    pub fn extend(&mut self, tick: u64, position: Pair) {
        // An entity at rest needs no history, because it will set out on a new course.
        self.0.truncate(if self.has_stopped() { STILL } else { LONGEST });
        self.0.push_front((tick, pos_of(position)));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn has_stopped(&self) -> bool {
        self.0.iter().take(STILL + 1).all(|(_, place)| *place == self.0[0].1)
    }

    /// The mean velocity over the longest stretch that is straight and even to within `tolerance`.
    /// A unit in a crowd is jostled all the time, so its last step says little of its next hundred.
    pub fn velocity(&self, tolerance: i64) -> Option<Pair> {
        let &(now, here) = self.0.front()?;
        let back = |updates: usize| {
            let (tick, place) = self.0.get(updates)?;
            Some(((now - tick) as i64, pair_of(*place)))
        };
        let here = pair_of(here);
        let fit = |updates: usize| {
            let ((ticks, start), (halfway, middle)) = (back(updates)?, back(updates / 2)?);
            let velocity = each(|axis| (here[axis] - start[axis]) / ticks);
            let expected = each(|axis| here[axis] - velocity[axis] * halfway);
            is_within(tolerance, expected, middle).then_some(velocity)
        };
        (0..=LONGEST.ilog2()).map_while(|power| fit(1 << power)).last()
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Fx;

    use super::*;
    use crate::motion::fine;

    fn velocity_after(steps: impl IntoIterator<Item = (i32, i32)>) -> Option<Pair> {
        let (mut history, mut x, mut y) = (PositionHistory::default(), 0, 0);
        for (tick, (right, down)) in (0..).zip(steps) {
            (x, y) = (x + right, y + down);
            history.extend(tick, pair_of(Pos::from_ints(x, y)));
        }
        history.velocity(fine(Fx::from_int(1)))
    }

    #[test]
    fn a_jostle_is_averaged_away_and_a_turn_is_not() {
        let (march, cell) = ([(4, 0); 40].into_iter(), fine(Fx::ONE));
        assert_eq!(velocity_after(march.clone().chain([(4, 1)])), Some([4 * cell, cell / 32]));
        assert_eq!(velocity_after(march.chain([(0, 4)])), Some([0, 4 * cell]));
        assert_eq!(velocity_after([(4, 0)]), None);
    }
}
