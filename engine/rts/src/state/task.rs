//! What a unit has been told to do, and how far it has got.

use tercio_core::{Fx, Pos};

use crate::ids::UnitId;
use crate::store::record;

record! {
    pub(crate) enum Verb {
        #[default]
        Idle,
        Hold,
        Move,
        AttackMove,
        Patrol,
        Attack,
        Follow,
        Mine,
        Chop,
        Deliver,
        Build,
        Construct,
        Cast,
        UseItem,
        PickUp,
        Drop,
    }
}

impl Verb {
    /// Whether a unit with this task picks its own targets.
    #[inline]
    pub fn is_watchful(self) -> bool {
        matches!(self, Self::Idle | Self::Hold | Self::AttackMove | Self::Patrol)
    }

    /// Whether the task is to get to its `place`.
    pub fn is_march(self) -> bool {
        matches!(self, Self::Move | Self::AttackMove | Self::Patrol)
    }
}

record! {
    /// An order as one unit holds it.
    pub(crate) struct Task {
        /// The point that was ordered. Units with the same one share routes.
        pub to: Pos,
        /// Where this unit is to stand: its place in a formation, or an idle unit's post.
        pub place: Pos,
        /// The unit that it concerns; for picking up, the item's number.
        pub target: UnitId,
        /// The building to which a worker is bringing its load.
        pub drop_off: UnitId,
        /// The pace of the group's slowest, or 0 for the unit's own.
        pub pace: Fx,
        /// The radius that the whole group fills when it stands packed.
        pub spread: Fx,
        /// A unit type, ability or inventory slot, by the verb.
        pub detail: u16,
        pub verb: Verb,
        /// Whether `place` is this unit's alone.
        pub in_formation: bool,
        /// Whether more orders wait behind this one.
        pub queued: bool,
        /// Whether a patrol already has its way back.
        pub looped: bool,
    }
}

record! {
    /// How a unit is getting to its goal.
    pub(crate) enum Course {
        /// It has yet to look.
        #[default]
        Unplanned,
        /// In a straight line.
        Direct,
        /// Along a route.
        Route,
        /// Along a route, and close to the line of this leg, having met a wall beside it.
        Line,
        /// It waits for a route.
        Waiting,
    }
}

record! {
    pub(crate) enum Stage {
        #[default]
        Ready,
        /// Its blow lands at `until`.
        WindingUp,
        /// Its piece of work is done at `until`.
        Working,
        /// It carries a load back.
        Returning,
        /// It chased too far, and ignores enemies until it is back at its post.
        Leashed,
        /// It cannot reach the enemies that it sees, and ignores those out of range until `until`.
        Baffled,
        /// Its group has met a blockade, and its march ends at its next thought.
        Balked,
    }
}

record! {
    /// What a unit keeps from one thought to the next.
    pub(crate) struct Mind {
        /// The end of the straight line that was last found clear.
        pub aim: Pos,
        /// Whom it fights.
        pub foe: UnitId,
        /// The least distance so far to the end of this leg, or 0 before the first step.
        pub best: Fx,
        /// The tick at which it can next start a blow.
        pub ready_at: u32,
        /// The tick at which its stage ends.
        pub until: u32,
        pub route: u32,
        /// The point of the route that it is heading for.
        pub leg: u16,
        /// Ticks since it last got nearer.
        pub stalled: u16,
        /// How impatient it has grown of those who stand around its place.
        pub crowded: u8,
        /// How often others have lately turned it so far that it had to ask the way again.
        pub diverted: u8,
        /// For this many more thoughts it squeezes past friends, having been held up.
        pub pushy: u8,
        pub course: Course,
        pub stage: Stage,
        /// By how many twelfths of a turn it veers, to get round other units.
        pub veer: u8,
        pub veers_left: bool,
        /// Whether it has left its post to fight.
        pub strayed: bool,
        /// Whether its foe struck it, and so need not be in sight.
        pub vengeful: bool,
    }
}

impl Mind {
    /// Forgets the way, as when the goal changes.
    #[inline]
    pub fn forget_course(&mut self) {
        (self.course, self.route, self.leg) = (Course::Unplanned, 0, 0);
        (self.best, self.stalled, self.veer) = (Fx::ZERO, 0, 0);
        (self.crowded, self.diverted) = (0, 0);
    }

    /// Whether nothing has held it up lately.
    pub fn is_unhindered(&self) -> bool {
        (self.stalled, self.pushy, self.crowded, self.diverted) == (0, 0, 0, 0)
    }

    #[inline]
    pub fn is_on_route(&self) -> bool {
        matches!(self.course, Course::Route | Course::Line)
    }

    /// Takes on a foe of its own choosing.
    #[inline]
    pub fn engage(&mut self, foe: UnitId, verb: Verb) {
        self.turn_on(foe);
        self.strayed = verb == Verb::Idle;
    }

    /// Changes foe; [`UnitId::NONE`] stops fighting.
    #[inline]
    pub fn turn_on(&mut self, foe: UnitId) {
        (self.foe, self.vengeful) = (foe, false);
        if matches!(self.stage, Stage::WindingUp | Stage::Balked) {
            self.stage = Stage::Ready;
        }
        self.forget_course();
    }
}

impl Task {
    /// Sets the post to which an idle unit returns after a fight.
    pub fn post_at(&mut self, post: Pos) {
        (self.to, self.place) = (post, post);
    }
}
