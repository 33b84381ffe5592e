//! One unit while it thinks: what it may read, and the little that it may change.

use tercio_core::Pos;
use tercio_nav::{Body, Contacts};

use crate::rules::Stats;
use crate::state::{DeedKind, Mind, Task, Verb, World};

/// The most ticks between the thoughts of a unit that walks.
pub(super) const STRIDE: u32 = 8;

/// How a walk goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Going,
    Arrived,
    Stuck,
}

pub(super) struct Actor<'a> {
    pub world: &'a World,
    pub slot: usize,
    pub position: Pos,
    pub stats: &'a Stats,
    pub task: &'a Task,
    /// What it has run into since its last thought.
    pub contacts: Contacts,
    pub body: &'a mut Body,
    pub mind: &'a mut Mind,
    pub wake: u32,
    pub deed: Option<DeedKind>,
}

impl Actor<'_> {
    /// Stands until `wake`. A firm unit does not make way for friends.
    #[inline]
    pub fn stand_until(&mut self, wake: u32, firm: bool) {
        self.body.stand(firm);
        self.wake = wake;
    }

    /// Stops, and thinks again next tick, when the deed has been done.
    pub fn ask(&mut self, deed: DeedKind) {
        self.deed = Some(deed);
        self.stand_until(self.world.tick + 1, self.task.verb == Verb::Hold);
    }

    /// Ticks until this unit's next regular thought. Slots take turns, to spread the work.
    #[inline]
    pub fn ticks_to_next_stride(&self) -> u32 {
        STRIDE - (self.world.tick + self.habit() % STRIDE) % STRIDE
    }

    /// Sixteen bits that differ between slots and between matches.
    #[inline]
    pub fn habit(&self) -> u32 {
        let mixed = (self.slot as u32).wrapping_add(self.world.salt).wrapping_mul(0x9e37_79b9);
        (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16
    }
}
