//! Each unit whose timer is up picks where to walk, or asks for an action such as an attack.
//!
//! A unit reads the world as the last phase left it and changes only its own row, so threads can
//! share the work. Whatever touches others is an [`Action`], which the next phase carries out in a
//! fixed order. Between decisions a unit sleeps: its body goes on walking or standing, and it costs
//! nothing here.

mod actor;
mod concerns;
pub(crate) mod fighting;
mod interacting;
mod turning;
pub(crate) mod walking;

use tercio_nav::{BLOCK, Body};

pub(crate) use self::actor::Actor;
use self::walking::Progress;
use super::actions::{Action, ActionKind, ActionQueue};
use crate::mechanics::Battlefield;
use crate::state::{AiMode, AiState, Chase, Control, Holdup, Routes, Task, TaskKind, Units};
use crate::store::{BlockMut, LEAD, bits, prefetch, set_bits};
use crate::time::{NEVER, THINK_INTERVAL};

pub(super) fn run(
    field: &Battlefield<'_>,
    routes: &Routes,
    salt: u32,
    control: &mut Control,
    actions: &mut ActionQueue,
    due: &mut Vec<DueList>,
) {
    // A fold with no early exit is vectorised.
    let any_due =
        |wakes: &[u32]| wakes.iter().fold(NEVER, |soonest, &it| soonest.min(it)) <= field.tick;
    if !control.wakes.chunks(64).any(any_due) {
        return;
    }
    let Control { bodies, tasks, ai, wakes, chases, holdups, .. } = control;
    let written =
        bodies.blocks_mut().zip(ai.blocks_mut()).zip(wakes.blocks_mut().zip(chases.blocks_mut()));
    let read = tasks.chunks(BLOCK).zip(holdups.chunks(BLOCK));
    let blocks = written.zip(read).zip(actions.blocks(tasks.len())).enumerate();
    field.setup.workers.share(
        due,
        blocks,
        |DueList(due), (number, ((written, (tasks, holdups)), actions))| {
            let ((bodies, ai), (wakes, chases)) = written;
            Block { first: number * BLOCK, tasks, holdups, bodies, ai, wakes, chases, actions }
                .think(field, routes, salt, due);
        },
    );
}

/// Room for the indexes of a block's units that are due. Each thread's has a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct DueList(Vec<u16>);

/// One thread's share of the units.
struct Block<'a> {
    /// The slot of its first unit.
    first: usize,
    tasks: &'a [Task],
    holdups: &'a [Holdup],
    bodies: BlockMut<'a, Body>,
    ai: BlockMut<'a, AiState>,
    wakes: BlockMut<'a, u32>,
    chases: BlockMut<'a, Chase>,
    actions: &'a mut Vec<Action>,
}

impl Block<'_> {
    fn think(mut self, field: &Battlefield<'_>, routes: &Routes, salt: u32, due: &mut Vec<u16>) {
        self.list_due(field.tick, due);
        // A unit's own rows are asked for first, and once they are there, its foe's.
        for step in 0..due.len() + 2 * LEAD {
            if let Some(&index) = due.get(step) {
                self.prefetch_own(field.units, index.into());
            }
            if let Some(&index) = due.get(step.wrapping_sub(LEAD)) {
                field.units.prefetch(self.ai[usize::from(index)].foe.slot());
            }
            if let Some(&index) = due.get(step.wrapping_sub(2 * LEAD)) {
                self.think_for(field, routes, salt, index.into());
            }
        }
    }

    /// Few units are due, so 32 at a time are tested without a branch, into a bit each.
    fn list_due(&self, tick: u32, due: &mut Vec<u16>) {
        due.clear();
        for (start, wakes) in (0..).step_by(32).zip(self.wakes.chunks(32)) {
            if wakes.iter().fold(false, |any, &wake| any | (wake <= tick)) {
                let lanes = bits(wakes.iter().map(|&wake| wake <= tick));
                set_bits(lanes).for_each(|lane| due.push(start + lane as u16));
            }
        }
    }

    #[inline]
    fn prefetch_own(&self, units: &Units, index: usize) {
        prefetch(&self.ai[index]);
        prefetch(&self.tasks[index]);
        prefetch(&self.holdups[index]);
        prefetch(&self.bodies[index]);
        prefetch(&units.seeds[self.first + index]);
        units.prefetch(self.first + index);
    }

    #[inline]
    fn think_for(&mut self, field: &Battlefield<'_>, routes: &Routes, salt: u32, index: usize) {
        let (slot, body) = (self.first + index, self.bodies.edit(index));
        let body_before = *body;
        let mut actor = Actor {
            field,
            ground: field.ground_of(slot),
            routes,
            salt,
            slot,
            position: field.units.positions[slot],
            stats: field.units.stats(slot),
            task: &self.tasks[index],
            chase: &self.chases[index],
            holdup: &self.holdups[index],
            contacts: body.take_contacts(),
            body,
            ai: self.ai.edit(index),
            wake: NEVER,
            action: None,
            seen_at: None,
        };
        match actor.stats.turn {
            0 => decide(&mut actor),
            _ => turning::decide_once_facing(&mut actor, body_before, decide),
        }
        *self.wakes.edit(index) = actor.wake;
        self.actions.extend(actor.action.map(|kind| Action { slot: slot as u32, kind }));
        if let Some(place) = actor.seen_at {
            self.chases.edit(index).last_seen = place;
        }
    }
}

/// Makes one decision. A fight comes before the unit's task.
#[inline(always)]
fn decide(actor: &mut Actor<'_>) {
    let units = actor.field.units;
    if !units.identity(actor.slot).is_active() {
        return;
    }
    if let Some(status) = units.status(actor.slot).filter(|it| it.is_stunned(actor.field.tick)) {
        let is_timed = status.stunned_until > actor.field.tick;
        return actor.stand_until(
            if is_timed { status.stunned_until } else { actor.field.tick + THINK_INTERVAL },
            true,
        );
    }
    if actor.ai.has_foe() && fighting::fight(actor) {
        return;
    }
    match actor.task.kind {
        TaskKind::Idle if actor.ai.left_post => return_to_post(actor),
        TaskKind::Idle => actor.stand_until(NEVER, false),
        TaskKind::Hold => actor.stand_until(NEVER, true),
        _ if actor.ai.mode == AiMode::Blocked => actor.request(ActionKind::FinishTask),
        TaskKind::Move | TaskKind::AttackMove | TaskKind::Patrol => match walking::march(actor) {
            Progress::Going => {}
            Progress::Stuck if actor.contacts.obstacle() || actor.ai.veer > 0 => {
                actor.request(ActionKind::GiveUp)
            }
            Progress::Stuck | Progress::Arrived => actor.request(ActionKind::FinishTask),
        },
        TaskKind::Attack => actor.request(ActionKind::LoseTarget),
        _ => interacting::interact(actor),
    }
}

fn return_to_post(actor: &mut Actor<'_>) {
    if walking::march(actor) != Progress::Going {
        actor.ai.left_post = false;
        if actor.ai.mode != AiMode::FoeUnreachable || actor.field.setup.is_v1() {
            actor.ai.mode = AiMode::Ready;
        }
        actor.ai.clear_path();
        actor.stand_until(NEVER, false);
    }
}
