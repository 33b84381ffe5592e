//! The orders that units could not finish, and go on with when the way opens.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos};

use super::{Control, Task, Units};
use crate::rules::BUILDING_RANK;
use crate::setup::MatchSetup;

/// Attackers that have broken through a wall go for the buildings within this many cells of their
/// goal.
const GOAL_FOCUS: u8 = 4;

/// An order for which a unit has settled for less. Any new order replaces it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub task: Task,
    /// Where the unit went instead.
    pub nearest: Pos,
    pub barrier: Barrier,
    /// Whether its team has learnt of newly open ground since the goal was last looked at.
    pub is_stale: bool,
}

/// What keeps a unit from its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Barrier {
    /// Terrain, trees, or buildings that it does not attack.
    #[default]
    Ground,
    /// Enemy buildings, through which it is breaking.
    Wall,
    /// Units that do not make way.
    Units,
}

impl Control {
    pub fn goals(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.goals.iter().map(|(slot, goal)| (slot as usize, goal))
    }

    pub fn goal(&self, slot: usize) -> Option<&Goal> {
        self.goals.get(slot as u32)
    }

    pub fn remember_goal(&mut self, slot: usize, goal: Goal) {
        *self.goals.entry(slot as u32) = goal;
    }

    pub fn forget_goal(&mut self, slot: usize) {
        self.goals.remove(slot as u32);
    }

    /// Makes a unit leave the rest of a wall that now has a hole, and go for the buildings at its
    /// goal.
    pub fn leave_wall(&mut self, units: &Units, slot: usize, goal: Pos) {
        let holdup = self.holdups.edit(slot);
        (holdup.focus, holdup.focus_range) = (goal, GOAL_FOCUS);
        let is_wall = |foe: usize| {
            units.stats(foe).target_rank == BUILDING_RANK
                && !units.shape(foe).is_within(Fx::from_int(GOAL_FOCUS.into()), goal)
        };
        if units.find(self.ai[slot].foe).is_some_and(is_wall) {
            self.ai.edit(slot).disengage();
            self.wake(slot, 0);
        }
    }

    /// Marks the goals of the teams with these bits as stale.
    pub fn mark_goals_stale(&mut self, units: &Units, teams: u32) {
        let fresh = self
            .goals()
            .filter(|&(slot, goal)| !goal.is_stale && teams >> units.identity(slot).team & 1 != 0);
        for slot in fresh.map(|(slot, _)| slot).collect::<Vec<_>>() {
            self.goals.entry(slot as u32).is_stale = true;
        }
    }

    pub(super) fn are_goals_valid(&self, setup: &MatchSetup, units: &Units) -> bool {
        self.goals().all(|(slot, goal)| {
            units.is_in_use(slot) && goal.task.is_valid(setup) && setup.is_on_map(goal.nearest)
        })
    }
}
