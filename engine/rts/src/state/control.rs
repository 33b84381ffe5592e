//! Each unit's present task, and the queue of tasks behind it.
//!
//! [`Control`] is declared with its columns in [`super::columns`]. A task's `queued` flag says
//! whether its unit has a queue, and the methods here keep that true.

use tercio_core::Pos;

use super::{AiMode, AiState, Control, Task, TaskKind, Units};
use crate::command::MAX_QUEUED_ORDERS;
use crate::ids::UnitId;
use crate::rules::UnitType;
use crate::setup::MatchSetup;

/// A unit has been hit, and it and its friends have yet to react.
#[derive(Clone, Copy)]
pub(crate) struct Alarm {
    pub victim: usize,
    pub attacker: Attacker,
}

/// Who made an attack, and from where. It may have moved or died since.
#[derive(Clone, Copy)]
pub(crate) struct Attacker {
    pub id: UnitId,
    pub owner: u8,
    pub kind: UnitType,
    pub from: Pos,
}

impl Control {
    /// The tasks that wait behind a unit's present one.
    pub fn queue(&self, slot: usize) -> &[Task] {
        self.queues.get(slot as u32).map_or(&[], Vec::as_slice)
    }

    /// Replaces the present task and leaves the queue as it is. Returns the task as it was stored.
    pub fn set_task(&mut self, slot: usize, task: Task) -> Task {
        let task = Task { queued: self.queues.get(slot as u32).is_some(), ..task };
        *self.tasks.edit(slot) = task;
        task
    }

    /// Puts a task behind the unit's others.
    pub fn push_task(&mut self, slot: usize, task: Task) {
        // A patrol's way back stays last, so that a new point joins the round before it.
        let joins_round = task.kind == TaskKind::Patrol && self.tasks[slot].kind == task.kind;
        let queue = self.queues.entry(slot as u32);
        let index = queue.len() - usize::from(joins_round && !queue.is_empty());
        queue.insert(index, Task { looped: joins_round, ..task });
        self.tasks.edit(slot).queued = true;
    }

    /// Makes the present task the first that waits, so that the unit goes on with it later.
    pub fn defer_task(&mut self, slot: usize) {
        self.queues.entry(slot as u32).insert(0, self.tasks[slot]);
    }

    /// Replaces the tasks that wait.
    pub fn set_queue(&mut self, slot: usize, tasks: Vec<Task>) {
        if !tasks.is_empty() {
            *self.queues.entry(slot as u32) = tasks;
            self.tasks.edit(slot).queued = true;
        } else if self.tasks[slot].queued {
            self.queues.remove(slot as u32);
            self.tasks.edit(slot).queued = false;
        }
    }

    /// Takes the next task out of the queue. If the present task is a leg of a patrol and only
    /// patrols wait, that leg first goes to the back of the queue.
    pub fn pop_task(&mut self, slot: usize) -> Option<Task> {
        let (done, queue) = (self.tasks[slot], self.queues.get_mut(slot as u32)?);
        if done.kind == TaskKind::Patrol && queue.iter().all(|task| task.kind == done.kind) {
            queue.push(done);
        }
        let next = (!queue.is_empty()).then(|| queue.remove(0));
        if queue.is_empty() {
            self.queues.remove(slot as u32);
            self.tasks.edit(slot).queued = false;
        }
        next
    }

    /// Makes one round of the patrols at the front of the queue. If nothing else waits behind them,
    /// `way_back` closes it.
    pub fn close_patrol(&mut self, slot: usize, way_back: Task) {
        let queue = self.queues.entry(slot as u32);
        let patrols = queue.iter_mut().take_while(|next| next.kind == TaskKind::Patrol);
        if patrols.map(|next| next.looped = true).count() == queue.len() {
            queue.push(way_back);
        }
        self.tasks.edit(slot).queued = true;
    }

    /// Makes a unit forget what it was in the middle of and think about its present task. Its
    /// weapon's cooldown stays, and so does the wind-up of an attack that is ordered again.
    pub fn restart(&mut self, slot: usize, tick: u32) {
        let (task, old) = (&self.tasks[slot], self.ai[slot]);
        let foe = if task.kind == TaskKind::Attack { task.target } else { UnitId::NONE };
        let mut ai = AiState { foe, ready_at: old.ready_at, ..AiState::default() };
        if old.mode == AiMode::WindingUp && old.foe == foe {
            (ai.mode, ai.until) = (old.mode, old.until);
        }
        *self.ai.edit(slot) = ai;
        self.wake(slot, tick);
    }

    /// Makes a unit think at `tick`, or as soon after it as units think.
    pub fn wake(&mut self, slot: usize, tick: u32) {
        *self.wakes.edit(slot) = tick;
    }

    pub fn raise_alarm(&mut self, alarm: Alarm) {
        self.alarms.push(alarm);
    }

    /// The alarms that are not yet answered, with the latest last.
    pub fn alarms_mut(&mut self) -> &mut [Alarm] {
        &mut self.alarms
    }

    /// Takes the latest alarm off the list.
    pub fn pop_alarm(&mut self) -> Option<Alarm> {
        self.alarms.pop()
    }

    /// Keeps a unit at its work until the tick `until`.
    pub fn work_until(&mut self, slot: usize, until: u32) {
        let ai = self.ai.edit(slot);
        (ai.mode, ai.until) = (AiMode::Working, until);
        self.wake(slot, until);
    }

    /// Drops a blow that a unit has started, or its piece of work.
    pub fn interrupt(&mut self, slot: usize, tick: u32) {
        let ai = self.ai.edit(slot);
        if matches!(ai.mode, AiMode::WindingUp | AiMode::Working) {
            ai.mode = AiMode::Ready;
        }
        self.wake(slot, tick);
    }

    pub(super) fn are_queues_valid(&self, setup: &MatchSetup, units: &Units) -> bool {
        // A patrol's way back and a deferred task come on top of the orders that a player may queue.
        self.queues.iter().all(|(slot, queue)| {
            units.is_in_use(slot as usize)
                && queue.len() <= MAX_QUEUED_ORDERS + 2
                && queue.iter().all(|task| task.is_valid(setup))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    fn control_of_one(task: Task) -> Control {
        let mut world = world();
        spawn(&mut world, 0, "soldier", at(3, 3));
        world.state.control.set_task(0, task);
        world.state.control
    }

    #[test]
    fn a_task_is_marked_as_queued_exactly_while_others_wait() {
        let mut control = control_of_one(Task::at(TaskKind::Move, at(1, 1)));
        control.push_task(0, Task::at(TaskKind::Move, at(2, 2)));
        assert!(control.tasks[0].queued);
        assert_eq!(control.pop_task(0).map(|task| task.to), Some(at(2, 2)));
        assert!(!control.tasks[0].queued && control.pop_task(0).is_none());
    }

    #[test]
    fn a_queued_patrol_point_joins_the_round_before_the_way_back() {
        let leg = |x| Task::at(TaskKind::Patrol, at(x, 1));
        let mut control = control_of_one(leg(1));
        control.close_patrol(0, leg(0));
        control.push_task(0, leg(2));
        let visited = [(); 4].map(|()| {
            let next = control.pop_task(0).unwrap();
            control.set_task(0, next).to
        });
        assert_eq!(visited, [2, 0, 1, 2].map(|x| at(x, 1)));
    }
}
