//! Arrival slots: the free spots around a group's goal, which its units take as they come near.

use serde::{Deserialize, Serialize};
use tercio_core::Pos;

use crate::setup::MatchSetup;
use crate::store::{Tracked, reusing_clone};
use crate::time::SECOND;

/// A group's slots are forgotten when nobody has taken one for this long.
const LIFETIME: u32 = 20 * SECOND;
/// The most groups whose slots are kept. The oldest is dropped first.
const MAX_GROUPS: usize = 256;

/// The units that share one set of arrival slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Group {
    pub goal: Pos,
    pub team: u8,
    /// The size of the units, plus 8 for ships and 16 for amphibians. It is 0 for flyers.
    pub size: u8,
}

/// The slots that one [`Group`] has left.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ArrivalSlots {
    goal: Pos,
    team: u8,
    size: u8,
    /// The tick at which they are forgotten, or 0 until the first is taken.
    until: u32,
    /// They are taken from the end.
    spots: Vec<Pos>,
}

reusing_clone! {
    #[derive(Default)]
    pub(crate) struct Arrivals {
        pub(super) groups: Tracked<Vec<ArrivalSlots>>,
    }
}

impl Arrivals {
    /// Takes a slot for a unit that stands at `here`. The first unit of a group calls `lay_out` for
    /// the slots, and takes the last of them. Each later unit takes the nearest of the last few.
    pub fn take(
        &mut self,
        group: Group,
        tick: u32,
        here: Pos,
        lay_out: impl FnOnce() -> Vec<Pos>,
    ) -> Option<Pos> {
        let (groups, Group { goal, team, size }) = (self.groups.edit(), group);
        let known = groups.iter().position(|it| (it.goal, it.team, it.size) == (goal, team, size));
        let index = known.unwrap_or_else(|| {
            groups.drain(..groups.len().saturating_sub(MAX_GROUPS - 1));
            groups.push(ArrivalSlots { goal, team, size, until: 0, spots: lay_out() });
            groups.len() - 1
        });
        let ArrivalSlots { until, spots, .. } = &mut groups[index];
        // The square root of what is left is about one row of the group.
        let choices = if *until == 0 { 1 } else { spots.len().isqrt() };
        *until = tick + LIFETIME;
        let last_row = spots.len().saturating_sub(choices)..spots.len();
        let spot = last_row.min_by_key(|&it| spots[it].distance(here)).map(|it| spots.remove(it));
        if spots.is_empty() {
            groups.remove(index);
        }
        spot
    }

    /// Whether some of a team's units have begun to arrive at a goal.
    pub fn has_begun(&self, goal: Pos, team: u8) -> bool {
        self.groups.iter().any(|it| (it.goal, it.team) == (goal, team))
    }

    pub fn forget_expired(&mut self, tick: u32) {
        if self.groups.iter().any(|it| it.until <= tick) {
            self.groups.edit().retain(|it| it.until > tick);
        }
    }

    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        self.groups.iter().flat_map(|it| &it.spots).all(|&spot| setup.is_on_map(spot))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::at;

    const GROUP: Group = Group { goal: Pos::ZERO, team: 0, size: 1 };

    #[test]
    fn each_slot_is_given_out_once_and_a_group_ends_with_its_last() {
        let mut arrivals = Arrivals::default();
        let first = arrivals.take(GROUP, 0, at(1, 1), || vec![at(1, 1), at(2, 2)]);
        let second = arrivals.take(GROUP, 0, at(1, 1), || panic!("the slots are laid out once"));
        assert_eq!([first, second], [Some(at(2, 2)), Some(at(1, 1))]);
        assert!(!arrivals.has_begun(GROUP.goal, 0));
    }

    #[test]
    fn slots_that_nobody_takes_are_forgotten() {
        let mut arrivals = Arrivals::default();
        arrivals.take(GROUP, 7, at(1, 1), || vec![at(1, 1), at(2, 2)]);
        arrivals.forget_expired(6 + LIFETIME);
        assert!(arrivals.has_begun(GROUP.goal, 0));
        arrivals.forget_expired(7 + LIFETIME);
        assert!(!arrivals.has_begun(GROUP.goal, 0));
    }
}
