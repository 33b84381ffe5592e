//! What a unit remembers from one decision to the next.

use tercio_core::{Fx, Pos};

use super::{Task, TaskKind};
use crate::ids::UnitId;
use crate::setup::MatchSetup;
use crate::store::record;
use crate::time::SECOND;

/// How long a unit that could not reach a foe ignores enemies that are out of range.
const UNREACHABLE_TICKS: u32 = 3 * SECOND;
/// A chase that starts within this long of the last one counts as the same fight.
const LATELY: u32 = 5 * SECOND;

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
        /// Its piece of work, or the time that its cast takes, is done at `until`.
        Working,
        /// It carries a load back.
        Returning,
        /// It chased too far, and ignores enemies until it is back at its post.
        Leashed,
        /// It could not reach its foe, and ignores enemies that are out of range until `until`.
        FoeUnreachable,
        /// In a match of release 0.1, its group has met a blockade, and it gives up its march when
        /// it next thinks.
        Blocked,
        /// It walks to where an attack came from, and has not yet seen the attacker.
        Searching,
        /// It held its fire because its foe was doomed. Before `until` it needs no new wind-up.
        Aiming,
        /// It channels an ability, and next applies it at `until`.
        Channelling,
    }
}

record! {
    pub(crate) struct AiState {
        /// The end of the straight line that was last found clear.
        pub clear_to: Pos,
        /// Whom it fights.
        pub foe: UnitId,
        /// The least distance so far to the end of this leg, or 0 before the first step.
        pub best_distance: Fx,
        /// The tick at which it can next start an attack.
        pub ready_at: u32,
        /// The tick at which its mode ends, or at which its last chase did.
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
        pub squeezing: u8,
        pub path: PathState,
        pub mode: AiMode,
        /// By how many twelfths of a turn it veers, to get round other units.
        pub veer: u8,
        pub veers_left: bool,
        /// Whether it has left its post, or the way of its march, to fight.
        pub left_post: bool,
        /// Whether it keeps after its foe however far off that is, because the foe attacked it or a
        /// friend, or because the way to it bends.
        pub committed: bool,
    }
}

record! {
    /// The places that a unit keeps in mind while it fights.
    pub(crate) struct Chase {
        /// Where a marching unit left its way. For an idle unit, whose post is in its task, it is
        /// where the friend stands whom it helps.
        pub origin: Pos,
        /// Where it last saw the target of its order, or where an attack came from.
        pub last_seen: Pos,
    }
}

impl Chase {
    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        setup.is_on_map(self.origin) && setup.is_on_map(self.last_seen)
    }

    /// Whether a unit with this task can walk to each of these points and stay within `leash` of
    /// its post, of the friend whom it helps, or of the way that it was marching.
    #[inline]
    pub fn keeps_leash(&self, task: &Task, leash: Fx, points: &[Pos]) -> bool {
        let is_beside_way = |point: Pos| point.is_within(leash, self.nearest_on_way(task, point));
        points.iter().all(|&point| point.is_within(leash, self.origin) || is_beside_way(point))
    }

    /// The nearest point to `point` on the line from where a unit left its way to its place. For an
    /// idle unit that is its post.
    fn nearest_on_way(&self, task: &Task, point: Pos) -> Pos {
        let start = if task.kind == TaskKind::Idle { task.place } else { self.origin };
        let along = (point - start).dot((task.place - start).with_length(Fx::ONE));
        start.towards(task.place, along.max(Fx::ZERO))
    }
}

record! {
    /// What a walker that meets traffic keeps in mind. Times are ticks.
    pub(crate) struct Holdup {
        /// When it may next look for a way round units that stand in its way.
        pub detour_at: u32,
        /// When its group may next compare the passes ahead.
        pub passes_at: u32,
        /// Until then it has priority over the friends who jam it.
        pub priority_until: u32,
        /// Where it stood at the last search for a way round.
        pub place: Pos,
        /// Once a wall has held it up, it attacks only the harmless buildings that are within
        /// `focus_range` cells of this place: first the breach, and then its goal.
        pub focus: Pos,
        /// When it last had cause to run from an attacker.
        pub fled_at: u32,
        /// How many searches in a row have found it at `place`. Unlike `stalled`, a new route does not
        /// reset this.
        pub stuck: u8,
        /// How often it has come to rest before blockers, or gone back to its post after being
        /// pushed off it, since its last order.
        pub waits: u8,
        /// It is 0 for a unit that has met no wall.
        pub focus_range: u8,
        /// How many cells it has run from attackers without a rest.
        pub fled: u8,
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

    /// Whether something has held it up lately.
    pub fn is_hindered(&self) -> bool {
        (self.stalled, self.squeezing, self.crowded, self.diverted) != (0, 0, 0, 0)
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

    /// Takes on a foe from the place `here`, and notes that place if it is where the leash starts.
    #[inline]
    pub fn start_chase(&mut self, foe: UnitId, here: Pos, task: &mut Task, chase: &mut Chase) {
        if !self.left_post {
            chase.origin = here;
            if task.kind == TaskKind::Idle {
                task.move_goal(here);
            }
        }
        self.disengage();
        (self.foe, self.left_post, self.squeezing) = (foe, true, 0);
    }

    /// Stops fighting.
    #[inline]
    pub fn disengage(&mut self) {
        (self.foe, self.committed) = (UnitId::NONE, false);
        if matches!(self.mode, AiMode::WindingUp | AiMode::Blocked | AiMode::Searching) {
            self.mode = AiMode::Ready;
        }
        self.clear_path();
    }

    /// Stops chasing a foe that it cannot reach.
    pub fn give_up_chase(&mut self, tick: u32) {
        self.disengage();
        (self.mode, self.until) = (AiMode::FoeUnreachable, tick + UNREACHABLE_TICKS);
    }

    /// Whether it has left its post or its way to fight, and has not long been done.
    #[inline]
    pub fn has_fought_lately(&self, tick: u32) -> bool {
        self.left_post && (self.has_foe() || tick < self.until.saturating_add(LATELY))
    }

    /// Whether it has given up a chase so lately that it starts no other.
    #[inline]
    pub fn avoids_chasing(&self, tick: u32) -> bool {
        self.mode == AiMode::FoeUnreachable && tick < self.until
    }
}
