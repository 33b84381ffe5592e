//! What a unit has been told to do.

use tercio_core::{Fx, Pos};

use crate::command::Target;
use crate::ids::{ItemId, UnitId};
use crate::rules::limits::ITEM_SLOTS;
use crate::rules::{AbilityType, Stats, UnitType};
use crate::setup::MatchSetup;
use crate::store::record;

record! {
    pub(crate) enum TaskKind {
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
        Board,
        Unload,
        /// A cast that the unit chose itself. What it was doing waits behind it.
        Autocast,
    }
}

impl TaskKind {
    /// Whether a unit with this task picks its own targets.
    #[inline]
    pub fn auto_targets(self) -> bool {
        matches!(self, Self::Idle | Self::Hold | Self::AttackMove | Self::Patrol)
    }

    /// Whether a unit with this task and these stats is willing to pick its own targets.
    #[inline]
    pub fn picks_targets(self, stats: &Stats) -> bool {
        self.auto_targets()
            && (stats.automatic || self == Self::AttackMove && stats.target_layers != 0)
    }

    /// Whether the task is to get to its `place`.
    pub fn is_march(self) -> bool {
        matches!(self, Self::Move | Self::AttackMove | Self::Patrol)
    }

    /// Whether the task is to stay. Such a task never ends, so nothing waits behind it.
    pub fn is_stationary(self) -> bool {
        matches!(self, Self::Idle | Self::Hold)
    }

    pub fn is_cast(self) -> bool {
        matches!(self, Self::Cast | Self::UseItem | Self::Autocast)
    }

    pub fn is_gathering(self) -> bool {
        matches!(self, Self::Mine | Self::Chop | Self::Deliver)
    }
}

record! {
    /// An order as one unit holds it.
    pub(crate) struct Task {
        /// The point that was ordered. Units with the same one share routes.
        pub to: Pos,
        /// Where this unit is to stand: its place in a formation, or an idle unit's post.
        pub place: Pos,
        /// The unit that it concerns. To pick up an item, it holds the bits of the item's id.
        pub target: UnitId,
        /// The building to which a worker is bringing its load.
        pub drop_off: UnitId,
        /// The pace of the group's slowest, or 0 for the unit's own.
        pub pace: Fx,
        /// The radius that the whole group fills when it stands packed.
        pub spread: Fx,
        /// A unit type, an ability or an index of the inventory, depending on the kind.
        pub detail: u16,
        pub kind: TaskKind,
        /// Whether `place` is this unit's alone.
        pub in_formation: bool,
        /// Whether more orders wait behind this one.
        pub queued: bool,
        /// Whether a patrol already has its way back.
        pub looped: bool,
    }
}

impl Task {
    /// A task that has one point as both its goal and this unit's place.
    pub fn at(kind: TaskKind, point: Pos) -> Self {
        Self { kind, to: point, place: point, ..Self::default() }
    }

    /// Sets both the goal and this unit's place.
    pub fn move_goal(&mut self, point: Pos) {
        (self.to, self.place) = (point, point);
    }

    /// What a cast is aimed at.
    pub fn aim(&self) -> Target {
        self.target.some().map_or(Target::Point(self.to), Target::Unit)
    }

    /// The item that is to be picked up.
    pub fn item(&self) -> ItemId {
        ItemId(self.target.to_bits())
    }

    /// Whether the unit heads for an arrival slot, rather than for a place in a formation.
    pub fn has_arrival_slot(&self) -> bool {
        self.in_formation && self.place == self.to
    }

    /// Whether a task that was decoded or received fits the map and rules.
    pub fn is_valid(&self, setup: &MatchSetup) -> bool {
        let has_valid_detail = match self.kind {
            TaskKind::Build => setup.rules.has_building(UnitType(self.detail)),
            TaskKind::Cast | TaskKind::Autocast => {
                setup.rules.has_rank(AbilityType(self.detail), 0)
            }
            TaskKind::UseItem | TaskKind::Drop => usize::from(self.detail) < ITEM_SLOTS,
            _ => true,
        };
        has_valid_detail
            && setup.is_on_map(self.to)
            && setup.is_on_map(self.place)
            && self.pace >= Fx::ZERO
            && self.spread >= Fx::ZERO
    }
}
