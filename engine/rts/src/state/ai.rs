//! What a unit remembers from one decision to the next.
//!
//! The serde names are those under which snapshots and desync reports have these fields.

use tercio_core::{Fx, Pos};

use super::{Task, TaskKind};
use crate::ids::UnitId;
use crate::store::record;
use crate::time::SECOND;

/// How long a unit that could not reach a foe ignores enemies that are out of range.
const UNREACHABLE_TICKS: u32 = 3 * SECOND;

record! {
    /// How a unit is getting to its goal.
    pub(crate) enum PathState {
        /// It has not yet looked for a way.
        #[default]
        Unplanned,
        /// It walks in a straight line.
        Direct,
        /// It follows a route, straight from turn to turn.
        Route,
        /// It follows a route, and keeps close to the line of this leg because it met a wall.
        Line,
        /// It waits for a route.
        Waiting,
    }
}

record! {
    /// What a unit is in the middle of.
    pub(crate) enum AiMode {
        #[default]
        Ready,
        /// Its attack strikes at `until`.
        WindingUp,
        /// Its piece of work is done at `until`.
        Working,
        /// It carries a load back.
        Returning,
        /// It chased too far, and ignores enemies until it is back at its post.
        Leashed,
        /// It could not reach its foe, and ignores enemies that are out of range until `until`.
        #[serde(rename = "baffled")]
        FoeUnreachable,
        /// Its group has met a blockade, and it gives up its march when it next thinks.
        #[serde(rename = "balked")]
        Blocked,
    }
}

record! {
    pub(crate) struct AiState {
        /// The end of the straight line that was last found clear.
        #[serde(rename = "aim")]
        pub clear_to: Pos,
        /// Whom it fights.
        pub foe: UnitId,
        /// The least distance so far to the end of this leg, or 0 before the first step.
        #[serde(rename = "best")]
        pub best_distance: Fx,
        /// The tick at which it can next start an attack.
        pub ready_at: u32,
        /// The tick at which its mode ends.
        pub until: u32,
        /// The number of the route that it follows.
        pub route: u32,
        /// The index of the point of the route that it is heading for.
        pub leg: u16,
        /// Ticks since it last got nearer.
        pub stalled: u16,
        /// Grows while others stand around its place. The higher it is, the further off the unit
        /// is willing to stop.
        pub crowded: u8,
        /// Grows each time that others push it so far off its way that it needs a new route.
        pub diverted: u8,
        /// For this many more decisions it squeezes past friends, because it was held up.
        #[serde(rename = "pushy")]
        pub squeezing: u8,
        #[serde(rename = "course")]
        pub path: PathState,
        #[serde(rename = "stage")]
        pub mode: AiMode,
        /// By how many twelfths of a turn it veers, to get round other units.
        pub veer: u8,
        pub veers_left: bool,
        /// Whether it has left its post to fight.
        #[serde(rename = "strayed")]
        pub left_post: bool,
        /// Whether its foe attacked it, in which case it need not see the foe.
        #[serde(rename = "vengeful")]
        pub retaliating: bool,
    }
}

impl AiState {
    /// Forgets the way, as when the goal changes.
    #[inline]
    pub fn clear_path(&mut self) {
        (self.path, self.route, self.leg) = (PathState::Unplanned, 0, 0);
        (self.best_distance, self.stalled, self.veer) = (Fx::ZERO, 0, 0);
        (self.crowded, self.diverted) = (0, 0);
    }

    /// Whether nothing has held it up lately.
    pub fn is_unhindered(&self) -> bool {
        (self.stalled, self.squeezing, self.crowded, self.diverted) == (0, 0, 0, 0)
    }

    #[inline]
    pub fn is_on_route(&self) -> bool {
        matches!(self.path, PathState::Route | PathState::Line)
    }

    /// Whether it has a foe, which may have died since.
    #[inline]
    pub fn has_foe(&self) -> bool {
        self.foe != UnitId::NONE
    }

    /// Whether taking on a foe now would make it leave its post, so that it must first note where
    /// that is.
    #[inline]
    pub fn is_at_post(&self, task: &Task) -> bool {
        task.kind == TaskKind::Idle && !self.left_post
    }

    /// Takes on a foe of its own choosing.
    #[inline]
    pub fn engage(&mut self, foe: UnitId, task: TaskKind) {
        self.disengage();
        (self.foe, self.left_post) = (foe, task == TaskKind::Idle);
    }

    /// Stops fighting.
    #[inline]
    pub fn disengage(&mut self) {
        (self.foe, self.retaliating) = (UnitId::NONE, false);
        if matches!(self.mode, AiMode::WindingUp | AiMode::Blocked) {
            self.mode = AiMode::Ready;
        }
        self.clear_path();
    }

    /// Stops chasing a foe that it cannot reach.
    pub fn give_up_chase(&mut self, tick: u32) {
        self.disengage();
        (self.mode, self.until) = (AiMode::FoeUnreachable, tick + UNREACHABLE_TICKS);
    }

    /// Whether it has given up a chase so lately that it starts no other.
    #[inline]
    pub fn avoids_chasing(&self, tick: u32) -> bool {
        self.mode == AiMode::FoeUnreachable && tick < self.until
    }
}
