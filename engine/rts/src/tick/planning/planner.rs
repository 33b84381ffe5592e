//! Gives one unit its route, and changes its task if the route does not lead to its goal.

use tercio_core::{Fx, Pos};
use tercio_nav::Search;

use super::breach::Breaches;
use super::finding::{find_route, join};
use super::{PathRequest, put_on_route};
use crate::event::Refusal;
use crate::mechanics::{Tasks, transport};
use crate::space::Shape;
use crate::state::{Barrier, Goal, PathState, ROUTE_LEAD, Routes, Task, TaskKind, length_of};

/// A chase is not begun along a route that comes this near to the end of the leash.
const LEASH_MARGIN: Fx = Fx::from_int(2);

/// Serves one request.
pub(super) struct Planner<'a, 'b> {
    pub tasks: &'a mut Tasks<'b>,
    pub routes: &'a mut Routes,
    pub search: &'a mut Search,
    pub breaches: &'a mut Breaches,
    pub work: u32,
}

impl Planner<'_, '_> {
    /// Returns the search work done.
    pub fn serve(mut self, request: &PathRequest) -> u32 {
        let (field, &PathRequest { slot, goal }) = (self.tasks.field, request);
        let found = join(field, self.tasks.control, self.routes, request).or_else(|| {
            let route = find_route(
                field,
                self.tasks.control,
                self.routes,
                self.search,
                request,
                &mut self.work,
            )?;
            Some((self.routes.add(route)?, 1))
        });
        let Some((route, (number, leg))) =
            found.and_then(|(number, _)| self.routes.get(number)).zip(found)
        else {
            self.settle_for(request, field.units.positions[slot]);
            return self.work;
        };
        let (task, stats) = (self.tasks.control.tasks[slot], field.units.stats(slot));
        let (end, has_foe) = (route.end(), self.tasks.control.ai[slot].has_foe());
        let (ahead, leash) = (&route.points[leg..], field.setup.rules.game().leash - LEASH_MARGIN);
        let strays = || {
            !field.setup.is_v1()
                && !self.tasks.control.chases[slot].keeps_leash(
                    &task,
                    leash,
                    &ahead[..ahead.len() - 1],
                )
        };
        let is_too_far = has_foe
            && task.kind != TaskKind::Attack
            && (length_of(ahead) > stats.acquire * 2 + ROUTE_LEAD || strays());
        let falls_short = match field.setup.is_v1() || goal.rejoin.is_some() {
            true => goal.shape.gap(end, stats) > goal.reach + goal.slack(),
            // A unit may have moved a little since the route to it was found.
            false => Shape { centre: route.anchor, ..goal.shape }.gap(end, stats) > goal.reach,
        };
        let is_useless = (is_too_far || falls_short) && !route.is_detour;
        put_on_route(self.tasks, slot, number, leg, end);
        if goal.rejoin.is_some() {
            self.tasks.control.ai.edit(slot).path = PathState::Line;
        }
        if !has_foe && (task.kind.is_march() || task.kind == TaskKind::Idle) {
            self.note_shortfall(slot, end);
        } else if is_useless {
            self.settle_for(request, end);
        }
        self.work
    }

    /// Makes a marching unit remember its goal if its route, which ends at `end`, falls short of
    /// it.
    fn note_shortfall(&mut self, slot: usize, end: Pos) {
        let (field, task) = (self.tasks.field, self.tasks.control.tasks[slot]);
        let (ground, size) = (field.ground_of(slot), field.units.stats(slot).size);
        let is_cut_off =
            || ground.nearest_fit(size, task.to).is_some_and(|it| !ground.connected(size, end, it));
        if task.kind.is_march() && end != task.to && is_cut_off() {
            self.remember(slot, task, end);
        }
    }

    /// The unit can get no nearer to its goal than `nearest`.
    fn settle_for(&mut self, &PathRequest { slot, goal }: &PathRequest, nearest: Pos) {
        let tasks = &mut *self.tasks;
        let task = tasks.control.tasks[slot];
        let go_near = |kind| Task { spread: task.spread, ..Task::at(kind, nearest) };
        match task.kind {
            TaskKind::Attack => tasks.begin(slot, go_near(TaskKind::AttackMove)),
            _ if tasks.control.ai[slot].has_foe() => {
                return tasks.control.ai.edit(slot).give_up_chase(tasks.field.tick);
            }
            TaskKind::Follow => tasks.begin(slot, go_near(TaskKind::Move)),
            TaskKind::Idle => return tasks.finish(slot),
            TaskKind::Board => return transport::meet(tasks, slot, nearest),
            TaskKind::Unload => {
                tasks.control.tasks.edit(slot).place = nearest;
                return tasks.control.ai.edit(slot).clear_path();
            }
            kind if kind.is_march() => tasks.finish(slot),
            _ => return tasks.abandon(slot, Refusal::Unreachable),
        }
        if !task.kind.is_march() {
            self.remember(slot, Task { to: goal.shape.centre, ..task }, nearest);
        } else if !task.queued && !nearest.is_within(Fx::ONE, task.to) {
            self.remember(slot, task, nearest);
        }
    }

    /// Keeps a task that the ground does not let a unit finish. An attacker that enemy buildings
    /// wall out is sent to break in.
    fn remember(&mut self, slot: usize, task: Task, nearest: Pos) {
        let field = self.tasks.field;
        if field.setup.is_v1() || task.kind == TaskKind::Patrol {
            return;
        }
        // A unit that has already settled for less keeps the order that it was given.
        let task = self.tasks.control.goal(slot).map_or(task, |goal| goal.task);
        let attacks = matches!(task.kind, TaskKind::Attack | TaskKind::AttackMove);
        let breach = attacks
            .then(|| self.breaches.find(field, self.search, slot, task.to, &mut self.work))
            .flatten();
        let barrier = if breach.is_some() { Barrier::Wall } else { Barrier::Ground };
        let goal = Goal { task, nearest: breach.unwrap_or(nearest), barrier, is_stale: false };
        self.tasks.control.remember_goal(slot, goal);
        if let Some(wall) = breach {
            let (stats, holdup) = (field.units.stats(slot), self.tasks.control.holdups.edit(slot));
            // Shooters can all aim at one building, but those who fight by hand need its neighbours
            // too.
            (holdup.focus, holdup.focus_range) = (wall, stats.size + u8::from(stats.melee));
            let Task { pace, spread, .. } = task;
            self.tasks.begin(slot, Task { pace, spread, ..Task::at(TaskKind::AttackMove, wall) });
        }
    }
}
