//! Keeps a marching group of unlike units together: at the pace of its slowest, and with its
//! unarmed members behind.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};

use super::traffic::Way;
use crate::derived::UnitIndex;
use crate::mechanics::{Battlefield, ShapeTree, Tasks};
use crate::state::{Control, Routes, Task, TaskKind};
use crate::time::THINK_INTERVAL;

/// How far an unarmed unit stays behind the middle of its escort.
const TRAIL: Fx = Fx::from_int(2);
/// An unarmed unit stops this far from a member of its squad who fights.
const STANDOFF: Fx = Fx::from_int(5);
/// An unarmed unit that has lost its escort stops when an enemy is this near.
const DANGER_RANGE: Fx = Fx::from_int(14);

pub(super) fn run(
    tasks: &mut Tasks<'_>,
    routes: &Routes,
    index: &mut UnitIndex,
    members: &mut Vec<usize>,
) {
    let (field, control) = (tasks.field, &*tasks.control);
    if !field.tick.is_multiple_of(THINK_INTERVAL) {
        return;
    }
    let is_marching =
        |&slot: &usize| control.squads[slot] != 0 && control.tasks[slot].kind.is_march();
    members.clear();
    members.extend((0..control.squads.len()).filter(is_marching));
    members.sort_unstable_by_key(|&slot| (control.squads[slot], slot));
    let squads = members.chunk_by(|&a, &b| control.squads[a] == control.squads[b]);
    for squad in squads.collect::<Vec<_>>().into_iter().take_while(|_| !field.setup.is_cancelled())
    {
        keep_pace(field, tasks.control, squad);
        hold_back_unarmed(field, routes, tasks.control, index, squad);
        stop_if_defenceless(tasks, index, squad);
    }
}

/// Ends the attack-move of a squad that has no armed member left, when it meets an enemy that
/// fights.
fn stop_if_defenceless(tasks: &mut Tasks<'_>, index: &mut UnitIndex, squad: &[usize]) {
    let (field, units) = (tasks.field, tasks.field.units);
    if squad.iter().any(|&slot| units.stats(slot).target_layers != 0) {
        return;
    }
    let is_attacking = |&slot: &usize| tasks.control.tasks[slot].kind == TaskKind::AttackMove;
    let attackers: Vec<usize> = squad.iter().copied().filter(is_attacking).collect();
    let circle = |&slot: &usize| (units.positions[slot], DANGER_RANGE);
    let is_enemy = |slot, other| units.identity(other).team != units.identity(slot).team;
    let teams = attackers.iter().fold(0_u32, |teams, &it| teams | 1 << units.identity(it).team);
    let may_be_danger = |it| teams != 1 << units.identity(it).team && units.stats(it).automatic;
    if teams == 0 {
        return;
    }
    let nearby = index.of(&field.setup.map, units);
    let fighters = ShapeTree::around(nearby, units, attackers.iter().map(circle), may_be_danger);
    for slot in attackers {
        let is_danger = |other: usize| {
            is_enemy(slot, other)
                && units.stats(other).can_hit(units.stats(slot))
                && field.unit_sees(slot, other)
        };
        if fighters.within(circle(&slot)).into_iter().any(is_danger) {
            tasks.assign(slot, Task::at(TaskKind::Idle, units.positions[slot]), false);
        }
    }
}

/// Lets the squad speed up when its slowest members have died, arrived or been sent elsewhere.
fn keep_pace(field: Battlefield<'_>, control: &mut Control, squad: &[usize]) {
    let identities = squad.iter().map(|&slot| field.units.identity(slot));
    let slowest = identities.map(|it| field.units.base_stats(it.owner, it.kind()).pace).min();
    for (&slot, slowest) in squad.iter().zip(slowest.into_iter().cycle()) {
        if control.tasks[slot].pace > Fx::ZERO && control.tasks[slot].pace < slowest {
            control.tasks.edit(slot).pace = slowest;
        }
    }
}

/// Makes each unarmed unit on an attack-move wait, or fall back, until its escort is ahead.
fn hold_back_unarmed(
    field: Battlefield<'_>,
    routes: &Routes,
    control: &mut Control,
    index: &mut UnitIndex,
    squad: &[usize],
) {
    let units = field.units;
    let is_armed = |slot: usize| units.stats(slot).target_layers != 0;
    let attackers =
        squad.iter().copied().filter(|&it| control.tasks[it].kind == TaskKind::AttackMove);
    let (mut escort, unarmed): (Vec<_>, Vec<_>) = attackers.partition(|&slot| is_armed(slot));
    if unarmed.is_empty() {
        return;
    }
    let goal_of = |control: &Control, slot| {
        let goal = control.goal(slot).map_or(control.tasks[slot].to, |it| it.task.to);
        (goal.x, goal.y)
    };
    escort.sort_by_cached_key(|&it| goal_of(control, it));
    // The mean walk that is left to the escort, and its mean distance, for each goal among them.
    let means = escort.chunk_by(|&a, &b| goal_of(control, a) == goal_of(control, b)).map(|group| {
        let (x, y) = goal_of(control, group[0]);
        let walking = group.iter().filter(|&&it| !control.ai[it].has_foe());
        let walks = walking.filter_map(|&it| walk_to_goal(field, routes, control, it));
        let distances = group.iter().map(|&it| units.positions[it].distance(Pos::new(x, y)));
        ((x, y), (mean(walks), mean(distances)))
    });
    let means: BTreeMap<_, _> = means.collect();
    for slot in unarmed {
        if units.stats(slot).pace == Fx::ZERO
            || units.status(slot).is_some_and(|it| it.is_stunned(field.tick))
        {
            continue;
        }
        let ((x, y), here) = (goal_of(control, slot), units.positions[slot]);
        let Some(&(walk, Some(distance))) = means.get(&(x, y)) else { continue };
        let goal = Pos::new(x, y);
        let Some(way) = Way::of(field, routes, control, slot) else { continue };
        let walks = walk_to_goal(field, routes, control, slot).zip(walk);
        let lead = walks.map_or(here.distance(goal) - distance, |(own, theirs)| own - theirs);
        let near = index.of(&field.setup.map, units).within(here, STANDOFF);
        let mates = near.filter(|&it| control.squads[it] == control.squads[slot] && is_armed(it));
        let is_at_fight = mates.map(|mate| control.ai[mate].has_foe()).max();
        if lead >= TRAIL && is_at_fight != Some(true) {
            continue;
        }
        let body = control.bodies.edit(slot);
        match way.heading().filter(|_| lead < Fx::ZERO && is_at_fight.is_some()) {
            // If it stood, those who come from behind would push it along.
            Some(ahead) => {
                body.walk(-ahead, Fx::ONE, units.stats(slot).pace / 2);
                body.take_priority();
            }
            None => body.stand(false),
        }
        control.wake(slot, field.tick + THINK_INTERVAL);
        control.ai.edit(slot).best_distance = Fx::ZERO;
    }
}

/// How far a unit has to go to the goal of its group, which in a formation is not its own place.
fn walk_to_goal(
    field: Battlefield<'_>,
    routes: &Routes,
    control: &Control,
    slot: usize,
) -> Option<Fx> {
    match control.tasks[slot] {
        Task { in_formation: true, to, .. } => Some(field.units.positions[slot].distance(to)),
        _ => Way::length_left(field, routes, control, slot),
    }
}

fn mean(lengths: impl Iterator<Item = Fx>) -> Option<Fx> {
    let (sum, count) =
        lengths.fold((0, 0), |(sum, count), it| (sum + i64::from(it.to_bits()), count + 1));
    i64::checked_div(sum, count).map(|bits| Fx::from_bits(bits as i32))
}
