//! Starts and ends units' tasks.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::{Battlefield, gathering};
use crate::event::{Event, Refusal};
use crate::ids::{CREEP_TEAM, PASSIVE_TEAM, UnitId};
use crate::rules::Resource;
use crate::state::{AiMode, AiState, Barrier, Control, Goal, Holdup, Task, TaskKind};

/// A unit that has come to rest before blockers this many times under one order gives it up.
const MAX_WAITS: u8 = 8;

/// Orders of one kind to points this near to each other are the same order.
const REPEAT_RANGE: Fx = Fx::ratio(3, 2);

/// Moves units from one task to the next. It changes only what they are doing.
pub(crate) struct Tasks<'a> {
    pub field: Battlefield<'a>,
    pub control: &'a mut Control,
    pub events: &'a mut Vec<Event>,
}

impl Tasks<'_> {
    /// Replaces all of a unit's tasks with this one, or with `queue`, puts it behind them.
    pub fn assign(&mut self, slot: usize, task: Task, queue: bool) {
        if queue && !self.control.tasks[slot].kind.is_stationary() {
            self.control.push_task(slot, task);
        } else {
            self.control.set_queue(slot, Vec::new());
            self.control.forget_goal(slot);
            self.control.squads.put(slot, 0);
            self.control
                .holdups
                .put(slot, Holdup { waits: 0, focus_range: 0, ..self.control.holdups[slot] });
            self.carry_on_with(slot, task);
        }
    }

    /// Starts a task, but lets the unit go on with a walk, a fight or a piece of work that the task
    /// also asks for. So giving an order again changes nothing.
    fn carry_on_with(&mut self, slot: usize, task: Task) {
        let (old, before, wake) =
            (self.control.tasks[slot], self.control.ai[slot], self.control.wakes[slot]);
        self.begin(slot, task);
        if self.field.setup.is_v1() {
            return;
        }
        let (units, new) = (self.field.units, self.control.tasks[slot]);
        let (stats, here) = (units.stats(slot), units.positions[slot]);
        let is_repeat = (old.kind, old.target, old.detail) == (new.kind, new.target, new.detail)
            && (new.target != UnitId::NONE || old.to.is_within(REPEAT_RANGE, new.to));
        let would_pick = |foe: usize| {
            let reach = if new.kind == TaskKind::Hold { stats.range } else { stats.acquire };
            ![units.identity(slot).team, PASSIVE_TEAM].contains(&units.identity(foe).team)
                && (before.mode == AiMode::WindingUp || units.shape(foe).gap(here, stats) <= reach)
        };
        let keeps_foe = new.kind != TaskKind::Idle
            && new.kind.picks_targets(stats)
            && self.field.find_seen(slot, before.foe).is_some_and(would_pick);
        let is_same_work = is_repeat
            && before.mode == AiMode::Working
            && (new.kind != TaskKind::Chop || old.to == new.to);
        // A route that falls short of its goal is planned again, so that the goal is remembered.
        let reaches_goal = new.kind == TaskKind::Attack
            || new.kind.is_march()
                && (old.in_formation || old.place.is_within(REPEAT_RANGE, old.to));
        if is_repeat && reaches_goal {
            *self.control.ai.edit(slot) = before;
            self.control.wake(slot, wake);
        } else if keeps_foe {
            *self.control.ai.edit(slot) =
                AiState { left_post: true, committed: before.is_on_route(), ..before };
            self.control.chases.edit(slot).origin = here;
        } else if is_same_work && self.control.ai[slot].mode == AiMode::Ready {
            self.control.work_until(slot, before.until);
        }
    }

    /// Ends a unit's task and starts its next. With no next, the unit stands idle.
    pub fn finish(&mut self, slot: usize) {
        // One that was only sent to a wall is not done when that has just fallen.
        if self.control.goal(slot).is_some_and(|it| it.barrier == Barrier::Wall && it.is_stale) {
            return self.resume(slot);
        }
        if self.control.goal(slot).is_none() || self.control.tasks[slot].queued {
            self.control.holdups.put(slot, Holdup { focus_range: 0, ..self.control.holdups[slot] });
        }
        let idle = Task::at(TaskKind::Idle, self.field.units.positions[slot]);
        let next = self.control.pop_task(slot).inspect(|_| self.control.forget_goal(slot));
        self.begin(slot, next.unwrap_or(idle));
    }

    /// Lets a unit go on with the order that it remembers.
    pub fn resume(&mut self, slot: usize) {
        if let Some(&Goal { task, barrier, .. }) = self.control.goal(slot) {
            self.control.forget_goal(slot);
            if barrier == Barrier::Wall {
                self.control.leave_wall(self.field.units, slot, task.to);
            }
            self.carry_on_with(slot, Task { place: task.to, in_formation: false, ..task });
        }
    }

    /// Ends a walk at units that do not make way. The unit goes on when they do.
    pub fn wait_for_way(&mut self, slot: usize) {
        let (task, nearest) = (self.control.tasks[slot], self.field.units.positions[slot]);
        let task = self.control.goal(slot).map_or(task, |goal| goal.task);
        let waits = &mut self.control.holdups.edit(slot).waits;
        *waits = waits.saturating_add(1);
        if *waits <= MAX_WAITS {
            self.control.remember_goal(
                slot,
                Goal { task, nearest, barrier: Barrier::Units, is_stale: false },
            );
        }
        self.finish(slot);
    }

    /// Ends a task that cannot be done, and tells the player why if the task was the player's.
    pub fn abandon(&mut self, slot: usize, reason: Refusal) {
        let seat = self.field.setup.seat(self.field.units.identity(slot).owner);
        let seat = seat.filter(|_| self.control.tasks[slot].kind != TaskKind::Autocast);
        self.events.extend(seat.map(|seat| Event::Refused { seat, reason }));
        self.finish(slot);
    }

    /// Starts a task in place of the present one. Those that wait go on waiting.
    pub fn begin(&mut self, slot: usize, mut task: Task) {
        if task.kind == TaskKind::Patrol && !task.looped {
            task.looped = true;
            let here = self.field.units.positions[slot];
            let to = self.field.setup.clamp_to_map(here + (task.to - task.place));
            self.control.close_patrol(slot, Task { to, place: here, ..task });
        }
        // A patrol that had to turn back short of this point tries for it again.
        if task.kind == TaskKind::Patrol && !task.in_formation && !self.field.setup.is_v1() {
            task.place = self.field.standing_place(slot, task.to);
        }
        let task = self.control.set_task(slot, task);
        if task.kind.is_stationary() && task.queued {
            return self.finish(slot);
        }
        // The target of a task that has waited may be out of sight. Whether it still lives is not
        // the team's to know, so the unit goes to where it was, unless that place is seen to be
        // empty.
        if matches!(task.kind, TaskKind::Attack | TaskKind::Follow) {
            let (field, team) = (self.field, self.field.units.identity(slot).team);
            let is_place_seen =
                team != CREEP_TEAM && field.vision.team_sees(&field.setup.map, team, task.to);
            match field.setup.is_v1() {
                true if field.find_hidden(slot, task.target).is_none() => {}
                false if field.sighting(slot, task.target).is_some() => {}
                false if is_place_seen => return self.finish(slot),
                _ => return self.go_to_last_seen(slot, task.to),
            }
        }
        if task.target != UnitId::NONE && !self.field.setup.is_v1() {
            self.control.chases.edit(slot).last_seen = task.to;
        }
        self.control.restart(slot, self.field.tick);
        if task.kind.is_gathering() {
            self.start_trip(slot);
        }
    }

    /// The target of a unit's task is gone or out of sight.
    pub fn lose_target(&mut self, slot: usize) {
        let task = self.control.tasks[slot];
        match (task.kind, self.field.find_hidden(slot, task.target)) {
            (kind, _) if kind.is_gathering() => self.start_trip(slot),
            (TaskKind::Attack | TaskKind::Follow, Some(target)) => {
                let last_seen = self.control.chases[slot].last_seen;
                let now = self.field.units.positions[target];
                self.go_to_last_seen(slot, if self.field.setup.is_v1() { now } else { last_seen })
            }
            (TaskKind::Cast | TaskKind::UseItem, _)
                if self.control.ai[slot].mode != AiMode::Channelling =>
            {
                self.abandon(slot, Refusal::NotVisible)
            }
            _ => self.finish(slot),
        }
    }

    /// Sends a unit that has lost sight of whom it attacks or follows to the place `to`.
    fn go_to_last_seen(&mut self, slot: usize, to: Pos) {
        if self.field.rules_of(slot).speed == Fx::ZERO {
            return self.finish(slot);
        }
        let Task { kind, spread, .. } = self.control.tasks[slot];
        let kind = if kind == TaskKind::Attack { TaskKind::AttackMove } else { TaskKind::Move };
        let place = self.field.standing_place(slot, to);
        self.begin(slot, Task { place, spread, ..Task::at(kind, to) });
    }

    /// Starts a gatherer's next walk: back with its load if it has one, or else out for one.
    pub fn start_trip(&mut self, slot: usize) {
        let (task, cargo) = (self.control.tasks[slot], self.field.units.cargo[slot]);
        let ai = self.control.ai.edit(slot);
        ai.mode = AiMode::Ready;
        ai.clear_path();
        match task.kind {
            TaskKind::Mine | TaskKind::Deliver if cargo.gold > 0 => {
                self.carry_back(slot, self.field.units.ore(slot).0)
            }
            TaskKind::Chop | TaskKind::Deliver if cargo.lumber > 0 => {
                self.carry_back(slot, Resource::Lumber)
            }
            TaskKind::Mine if self.field.sighting(slot, task.target).is_some() => {}
            TaskKind::Chop => match gathering::next_tree(self.field, slot, Cell::of(task.to)) {
                Some(tree) => self.control.tasks.edit(slot).move_goal(tree.centre()),
                None => self.abandon(slot, Refusal::Unreachable),
            },
            _ => self.finish(slot),
        }
    }

    fn carry_back(&mut self, slot: usize, resource: Resource) {
        let Some(building) = gathering::nearest_drop_off(self.field, slot, resource) else {
            return self.abandon(slot, Refusal::NoDropOff);
        };
        self.control.tasks.edit(slot).drop_off = self.field.units.id(building);
        self.control.ai.edit(slot).mode = AiMode::Returning;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    #[test]
    fn an_abandoned_task_is_reported_and_gives_way_to_the_next() {
        let mut world = world();
        let slot = spawn(&mut world, 1, "soldier", at(3, 3));
        let tasks = &mut world.orders().tasks;
        tasks.assign(slot, Task::at(TaskKind::Move, at(9, 9)), false);
        tasks.assign(slot, Task::at(TaskKind::Hold, at(9, 9)), true);
        tasks.abandon(slot, Refusal::Unreachable);
        assert_eq!(tasks.control.tasks[slot], Task::at(TaskKind::Hold, at(9, 9)));
        assert!(matches!(tasks.events[..], [Event::Refused { seat, .. }] if seat.0 == 1));
    }

    #[test]
    fn an_attack_on_a_hidden_unit_becomes_an_attack_move_to_where_it_was_seen() {
        let mut world = world();
        let [own, enemy] =
            [(0, 3), (1, 28)].map(|(seat, x)| spawn(&mut world, seat, "soldier", at(x, 3)));
        let tasks = &mut world.orders().tasks;
        let target = tasks.field.units.id(enemy);
        tasks.begin(own, Task { target, ..Task::at(TaskKind::Attack, at(9, 3)) });
        assert_eq!(tasks.control.tasks[own], Task::at(TaskKind::AttackMove, at(9, 3)));
    }
}
