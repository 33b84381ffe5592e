//! Gives each unit of an arriving group a spot of its own.
//!
//! The first unit takes the goal itself, so that someone stands where the player pointed. Those
//! after it fill the far side first, so that nobody has to push through units that already stand,
//! and a gap before the goal is not plugged.

use tercio_core::Pos;

use crate::derived::UnitIndex;
use crate::mechanics::{Battlefield, free_spots};
use crate::state::{Arrivals, Control, Group, Units};

/// One spot in this many is left empty, so that those who stop short squeeze nobody.
const SLACK: usize = 8;

/// Makes one of its group's arrival slots this unit's own goal.
pub(super) fn take_slot(
    field: Battlefield<'_>,
    index: &mut UnitIndex,
    control: &mut Control,
    arrivals: &mut Arrivals,
    slot: usize,
) {
    let (group, here) = (group_of(field.units, control, slot), field.units.positions[slot]);
    let spot = arrivals.take(group, field.tick, here, || lay_out(field, index, control, slot));
    let task = control.tasks.edit(slot);
    task.move_goal(field.standing_place(slot, spot.unwrap_or(group.goal)));
    task.in_formation = true;
    control.ai.edit(slot).clear_path();
}

fn group_of(units: &Units, control: &Control, slot: usize) -> Group {
    let stats = units.stats(slot);
    let size = if stats.flies { 0 } else { stats.size + 8 * stats.movement as u8 };
    Group { goal: control.tasks[slot].place, team: units.identity(slot).team, size }
}

/// The spots for the group of the unit in `slot`. Those to be taken first come last.
fn lay_out(
    field: Battlefield<'_>,
    index: &mut UnitIndex,
    control: &Control,
    slot: usize,
) -> Vec<Pos> {
    let Battlefield { setup, units, .. } = field;
    let group @ Group { goal, .. } = group_of(units, control, slot);
    let is_coming =
        |other: usize| control.tasks[other].place == goal && control.tasks[other].kind.is_march();
    let is_member = |&other: &usize| is_coming(other) && group_of(units, control, other) == group;
    let count = (0..units.len()).filter(is_member).count();

    let stays = |other: usize| {
        !is_coming(other)
            && !control.bodies[other].stance().is_moving()
            && field.team_plans_with(group.team, other)
    };
    let stats = units.base_stats(units.identity(slot).owner, units.kind(slot));
    let free = free_spots(
        setup,
        field.ground_of(slot),
        units,
        index.of(&setup.map, units),
        stats,
        (goal, None),
        stays,
    );
    let numbered = (1..).zip(free.take(count + count / (SLACK - 1)));
    let mut spots: Vec<Pos> =
        numbered.filter(|(number, _)| number % SLACK != 0).map(|(_, spot)| spot).collect();

    let way = goal - units.positions[slot];
    let depth = |spot: &Pos| {
        let [x, y] = [(spot.x - goal.x, way.x), (spot.y - goal.y, way.y)]
            .map(|(a, b)| i64::from(a.to_bits()) * i64::from(b.to_bits()));
        x + y
    };
    spots.reverse();
    if let Some((_nearest_to_goal, others)) = spots.split_last_mut() {
        others.sort_by_key(depth);
    }
    spots
}
