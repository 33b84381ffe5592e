//! Gives each unit of a marching group its place and its pace.
//!
//! A compact group that has a clear way to a point outside it keeps its shape. Any other group
//! heads for the point itself, and packs around it.

use tercio_core::{Fx, Offset, Pos};

use super::{Battlefield, Tasks};
use crate::state::{Task, Units};

/// A group is compact if it covers at most this many times the area that its units need.
const COMPACT: i64 = 6;
/// Units further apart than this, beyond the group's packed width, do not wait for each other.
const TOGETHER: Fx = Fx::from_int(32);

/// Gives each of these units its own version of a marching task.
pub(super) fn march(tasks: &mut Tasks<'_>, slots: &[usize], task: Task, queue: bool) {
    let (field, group) = (tasks.field, GroupBounds::of(tasks, slots, queue));
    let (spread, extent) = (spread_of(field.units, slots), group.high - group.low);
    let place_of = |tasks: &Tasks<'_>, slot| task.to + (origin(tasks, slot, queue) - group.centre);
    let has_clear_way = |&slot: &usize| {
        let place = place_of(tasks, slot);
        can_walk_straight(field, slot, group.centre + (place - task.to), place)
    };
    let in_formation = group.keeps_shape(slots.len(), task.to) && slots.iter().all(has_clear_way);
    let together = in_formation || extent.x.max(extent.y) <= TOGETHER + spread * 2;
    let pace = if together && slots.len() > 1 { group.slowest } else { Fx::ZERO };
    for &slot in slots {
        let place = if in_formation { place_of(tasks, slot) } else { task.to };
        let place = field.standing_place(slot, place);
        tasks.assign(slot, Task { place, pace, spread, in_formation, ..task }, queue);
    }
    let is_unlike_first = |&slot: &usize| field.units.kind(slot) != field.units.kind(slots[0]);
    if slots.iter().any(is_unlike_first) && !field.setup.is_v1() {
        // The tick and the first unit tell this group from any other that still marches.
        let squad = (field.tick << 20 | slots[0] as u32).wrapping_add(1).max(1);
        slots.iter().for_each(|&slot| tasks.control.squads.put(slot, squad));
    }
}

/// The radius of the disc that these units fill when they stand packed, or 0 for one alone.
pub(super) fn spread_of(units: &Units, slots: &[usize]) -> Fx {
    let area: i64 = slots.iter().map(|&slot| area_of(units, slot)).sum();
    if slots.len() < 2 { Fx::ZERO } else { Fx::from_bits(((area << 16) / 3).isqrt() as i32) }
}

/// The square of a unit's diameter, in 1/65,536 of a square cell.
fn area_of(units: &Units, slot: usize) -> i64 {
    i64::from(units.stats(slot).radius.to_bits() * 2).pow(2) >> 16
}

/// Where a unit will be when it starts on a new order.
fn origin(tasks: &Tasks<'_>, slot: usize, queue: bool) -> Pos {
    let last = tasks.control.queue(slot).last().unwrap_or(&tasks.control.tasks[slot]);
    if queue && !last.kind.is_stationary() { last.place } else { tasks.field.units.positions[slot] }
}

fn can_walk_straight(field: Battlefield<'_>, slot: usize, from: Pos, to: Pos) -> bool {
    let stats = field.units.stats(slot);
    field.setup.clamp_to_map(to) == to
        && (stats.flies || field.ground_of(slot).clear_line(stats.size, from, to))
}

/// The box that a group sets out from.
struct GroupBounds {
    low: Pos,
    high: Pos,
    centre: Pos,
    /// The sum of [`area_of`] over the units.
    area: i64,
    slowest: Fx,
}

impl GroupBounds {
    fn of(tasks: &Tasks<'_>, slots: &[usize], queue: bool) -> Self {
        let (units, mut low, mut high) = (tasks.field.units, Pos::new(Fx::MAX, Fx::MAX), Pos::ZERO);
        let (mut area, mut slowest) = (0, Fx::MAX);
        for &slot in slots {
            let (at, identity) = (origin(tasks, slot, queue), units.identity(slot));
            low = Pos::new(low.x.min(at.x), low.y.min(at.y));
            high = Pos::new(high.x.max(at.x), high.y.max(at.y));
            area += area_of(units, slot);
            // Base stats are used, so that a unit that is slowed for a moment does not slow the
            // whole march.
            slowest = slowest.min(units.base_stats(identity.owner, identity.kind()).pace);
        }
        Self { low, high, centre: low + (high - low) / 2, area, slowest }
    }

    fn keeps_shape(&self, count: usize, to: Pos) -> bool {
        let Offset { x: width, y: height } = self.high - self.low + Offset::from_ints(1, 1);
        let covered = (i64::from(width.to_bits()) * i64::from(height.to_bits())) >> 16;
        let inside = (self.low.x..=self.high.x).contains(&to.x)
            && (self.low.y..=self.high.y).contains(&to.y);
        // A group that covers less than it needs has no shape to keep. That happens when its last
        // order packs it round one point.
        count > 1
            && !inside
            && self.low != self.high
            && (self.area / 2..=self.area * COMPACT).contains(&covered)
    }
}
