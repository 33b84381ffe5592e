//! Gives each unit of an arriving group a spot of its own.
//!
//! After the very first, the earliest take the far side, so that nobody has to push through those who already
//! stand, and a gap before the goal is not plugged.

use tercio_core::Pos;

use crate::state::{Berths, Task, World};
use crate::time::SECOND;

/// Spots that nobody has asked for in this long are forgotten.
const PATIENCE: u32 = 20 * SECOND;
/// One spot in this many is left empty, so that those who stop short squeeze nobody.
const SLACK: usize = 8;
/// The most groups whose spots are kept; the oldest go first.
const MAX_GROUPS: usize = 256;

impl World {
    /// Makes one of the group's spots this unit's own goal.
    pub(super) fn take_berth(&mut self, slot: usize) {
        let (task, here) = (self.units.wills.tasks[slot], self.units.positions[slot]);
        let place = self.berths_for(slot);
        let berths = &mut self.berths.edit()[place];
        let first = std::mem::replace(&mut berths.until, self.tick + PATIENCE) == 0;
        // Of about one row at the far side, the nearest.
        let left = berths.spots.len();
        let row = left.saturating_sub(if first { 1 } else { left.isqrt() })..left;
        let nearest = row.min_by_key(|&index| berths.spots[index].distance(here));
        let spot = nearest.map_or(task.place, |index| berths.spots.remove(index));
        if berths.spots.is_empty() {
            self.berths.edit().remove(place);
        }
        let spot = self.standing_place(slot, spot);
        *self.units.wills.tasks.edit(slot) =
            Task { to: spot, place: spot, in_formation: true, ..task };
        self.units.wills.minds.edit(slot).forget_course();
    }

    /// The place in the list of the spots for this unit's group, which the first to ask lays out.
    fn berths_for(&mut self, slot: usize) -> usize {
        let sort_of = |world: &Self, slot: usize| {
            let (stats, task) = (world.stats(slot), &world.units.wills.tasks[slot]);
            (
                task.place,
                world.units.identities[slot].team,
                if stats.flies { 0 } else { stats.size },
            )
        };
        let (goal, team, size) = sort_of(self, slot);
        let known =
            self.berths.iter().position(|it| (it.goal, it.team, it.size) == (goal, team, size));
        if let Some(place) = known {
            return place;
        }
        self.refresh_index();
        let (tasks, identity) = (&self.units.wills.tasks, self.units.identities[slot]);
        let is_bound = |other: usize| tasks[other].place == goal && tasks[other].verb.is_march();
        let count = (0..tasks.len())
            .filter(|&other| is_bound(other) && sort_of(self, other) == (goal, team, size))
            .count();
        let stays =
            |other: usize| !is_bound(other) && !self.units.wills.bodies[other].stance().is_moving();
        let mut spots = self.free_spots(
            identity.owner,
            identity.kind(),
            goal,
            count + count / (SLACK - 1),
            stays,
        );
        let mut number = 0;
        spots.retain(|_| {
            number += 1;
            number % SLACK != 0
        });
        let way = goal - self.units.positions[slot];
        let depth = |spot: &Pos| {
            let [x, y] = [(spot.x - goal.x, way.x), (spot.y - goal.y, way.y)]
                .map(|(a, b)| i64::from(a.to_bits()) * i64::from(b.to_bits()));
            x + y
        };
        // The very first takes the goal itself, so that someone stands where the player pointed.
        spots.reverse();
        let others = spots.len().saturating_sub(1);
        spots[..others].sort_by_key(depth);
        let berths = self.berths.edit();
        berths.drain(..berths.len().saturating_sub(MAX_GROUPS - 1));
        berths.push(Berths { goal, team, size, until: 0, spots });
        berths.len() - 1
    }

    pub(super) fn forget_berths(&mut self) {
        let tick = self.tick;
        if self.berths.iter().any(|berths| berths.until <= tick) {
            self.berths.edit().retain(|berths| berths.until > tick);
        }
    }
}
