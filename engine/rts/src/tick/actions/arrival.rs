//! Gives each unit of an arriving group a spot of its own.
//!
//! The first unit takes the goal itself, so that someone stands where the player pointed. Those
//! after it fill the far side first, so that nobody has to push through units that already stand,
//! and a gap before the goal is not plugged.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::{Action, ActionKind, ActionQueue};
use crate::derived::UnitIndex;
use crate::ids::MAX_SEATS;
use crate::mechanics::{Battlefield, FreeSpots};
use crate::state::{Arrivals, Control, Group, Units};

/// One spot in this many is left empty, so that those who stop short squeeze nobody.
const SLACK: usize = 8;
/// How many cells a team's groups may search in a tick. The others ask again in the next.
const BUDGET: u32 = 20_000;

/// What the groups that arrive in one tick share.
#[derive(Default)]
pub(super) struct Arriving {
    /// For each goal that is asked about in this tick, the slots that may be marching there. One
    /// pass over the units finds them for all the groups.
    marchers: BTreeMap<(Fx, Fx), Vec<usize>>,
    /// The units whose actions may have changed their goals since, in the order of the queue.
    actors: Vec<usize>,
    /// By team, the cells that have been searched.
    work: [u32; MAX_SEATS + 2],
}

impl Arriving {
    pub fn reset(&mut self) {
        self.marchers.clear();
        self.work.fill(0);
    }

    /// The slots of all that march to the goal of the unit in `slot`, and of some others.
    fn fellows(&mut self, control: &Control, waiting: &[Action], slot: usize) -> &[usize] {
        let goal = |slot: usize| (control.tasks[slot].place.x, control.tasks[slot].place.y);
        let Self { marchers, actors, .. } = self;
        let is_known = marchers.contains_key(&goal(slot));
        if !is_known {
            let askers = waiting.iter().filter(|it| matches!(it.kind, ActionKind::TakeArrivalSlot));
            let askers = askers.map(|it| it.slot as usize).chain([slot]);
            *marchers = askers.map(|it| (goal(it), Vec::new())).collect();
            actors.clear();
            actors.extend(waiting.iter().map(|it| it.slot as usize));
        }
        let unread = 0..if is_known { 0 } else { control.tasks.len() };
        for other in unread.chain(actors.drain(waiting.len()..)) {
            if control.tasks[other].kind.is_march()
                && let Some(list) = marchers.get_mut(&goal(other))
            {
                list.push(other);
            }
        }
        actors.push(slot);
        let fellows = marchers.entry(goal(slot)).or_default();
        fellows.sort();
        fellows.dedup();
        fellows
    }
}

/// Makes one of its group's arrival slots this unit's own goal.
pub(super) fn take_slot(
    field: Battlefield<'_>,
    index: &mut UnitIndex,
    control: &mut Control,
    arrivals: &mut Arrivals,
    ActionQueue { waiting, arriving, .. }: &mut ActionQueue,
    slot: usize,
) {
    let (group, here) = (group_of(field.units, control, slot), field.units.positions[slot]);
    let (team, mut work) = (usize::from(group.team), 0);
    if arriving.work[team] >= BUDGET
        && !field.setup.is_v1()
        && !arrivals.has_begun(group.goal, group.team)
    {
        return;
    }
    let spot = arrivals.take(group, field.tick, here, || {
        lay_out(field, index, control, slot, arriving.fellows(control, waiting, slot), &mut work)
    });
    arriving.work[team] = arriving.work[team].saturating_add(work);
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
    fellows: &[usize],
    work: &mut u32,
) -> Vec<Pos> {
    let Battlefield { setup, units, .. } = field;
    let group @ Group { goal, .. } = group_of(units, control, slot);
    let is_coming =
        |other: usize| control.tasks[other].place == goal && control.tasks[other].kind.is_march();
    let is_member = |&other: &usize| is_coming(other) && group_of(units, control, other) == group;
    let count = fellows.iter().copied().filter(is_member).count();

    let stays = |other: usize| {
        !is_coming(other)
            && !control.bodies[other].stance().is_moving()
            && field.team_plans_with(group.team, other)
    };
    let stats = units.base_stats(units.identity(slot).owner, units.kind(slot));
    let (ground, nearby) = (field.ground_of(slot), index.of(&setup.map, units));
    let free = FreeSpots { setup, ground, units, nearby, stats }.around(goal, stays, work);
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
