//! One tick of the RTS, as a list of its phases.

mod abilities;
mod actor;
mod berths;
mod blockades;
mod combat;
mod commands;
mod construction;
mod creeps;
mod deaths;
mod errands;
mod fighting;
mod formation;
mod gathering;
mod heroes;
mod motion;
mod opening;
mod orders;
mod planning;
mod production;
mod rerouting;
mod spawning;
mod statuses;
mod targeting;
mod thinking;
mod victory;
mod vision;
mod walking;
mod ways;

use tercio_core::{EndReason, Issued, SeatChange};

pub(crate) use combat::Blow;

use crate::command::Command;
use crate::extension::Extension;
use crate::state::World;
use crate::time::LAST_TICK;

/// A part of the tick, for a profiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Phase {
    /// Players' commands.
    Commands,
    /// Production, statuses, regeneration and waves.
    Upkeep,
    /// Units pick targets.
    Targeting,
    /// Units decide where to walk and when to strike.
    Thinking,
    /// Their blows are rolled and their work is done.
    Deeds,
    /// Routes are found.
    Planning,
    /// Bodies steer, collide and move.
    Motion,
    /// Blows land and the dead are removed.
    Combat,
    /// Fog of war.
    Vision,
}

impl World {
    /// Runs one tick. `after` is told as each phase ends.
    pub(crate) fn step<E: Extension>(
        &mut self,
        extension: &mut E,
        commands: &[Issued<Command>],
        seat_changes: &[SeatChange],
        mut after: impl FnMut(Phase),
    ) {
        if self.end.is_some() {
            return;
        }
        self.note_leavers(seat_changes);
        self.run_commands(extension, commands);
        after(Phase::Commands);

        self.produce();
        self.tend_statuses();
        self.regenerate();
        self.send_waves();
        extension.before_units(self);
        after(Phase::Upkeep);

        self.pick_targets();
        after(Phase::Targeting);
        self.think();
        after(Phase::Thinking);
        self.do_deeds();
        after(Phase::Deeds);
        self.plan_routes();
        after(Phase::Planning);
        self.move_bodies();
        after(Phase::Motion);

        self.land_shots();
        self.reap(extension);
        extension.after_units(self);
        self.reap(extension);
        extension.judge(self);
        self.reap(extension);
        after(Phase::Combat);

        self.look_around();
        after(Phase::Vision);
        self.tick += 1;
        if self.tick >= LAST_TICK {
            self.end.get_or_insert(EndReason::Draw);
        }
    }
}
