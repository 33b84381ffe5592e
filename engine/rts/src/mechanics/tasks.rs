//! Starts and ends units' tasks.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::{Battlefield, gathering};
use crate::event::{Event, Refusal};
use crate::rules::Resource;
use crate::state::{AiMode, Control, Task, TaskKind};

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
            self.begin(slot, task);
        }
    }

    /// Ends a unit's task and starts its next. With no next, the unit stands idle.
    pub fn finish(&mut self, slot: usize) {
        let idle = Task::at(TaskKind::Idle, self.field.units.positions[slot]);
        let next = self.control.pop_task(slot).unwrap_or(idle);
        self.begin(slot, next);
    }

    /// Ends a task that cannot be done, and tells the player why.
    pub fn abandon(&mut self, slot: usize, reason: Refusal) {
        let seat = self.field.setup.seat(self.field.units.identity(slot).owner);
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
        let task = self.control.set_task(slot, task);
        if task.kind.is_stationary() && task.queued {
            return self.finish(slot);
        }
        // The target may have hidden while the task waited. The unit then goes to where the target
        // was when the order was given.
        if matches!(task.kind, TaskKind::Attack | TaskKind::Follow)
            && self.field.find_hidden(slot, task.target).is_some()
        {
            return self.go_to_last_seen(slot, task.to);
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
                self.go_to_last_seen(slot, self.field.units.positions[target])
            }
            (TaskKind::Cast | TaskKind::UseItem, _) => self.abandon(slot, Refusal::NotVisible),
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
                self.carry_back(slot, Resource::Gold)
            }
            TaskKind::Chop | TaskKind::Deliver if cargo.lumber > 0 => {
                self.carry_back(slot, Resource::Lumber)
            }
            TaskKind::Mine if self.field.find_seen(slot, task.target).is_some() => {}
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
