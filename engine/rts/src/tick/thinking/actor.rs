//! One unit while it thinks: what it may read, and the little that it may change.

use tercio_core::Pos;
use tercio_nav::{Body, Contacts, Ground};

use crate::mechanics::Battlefield;
use crate::rules::Stats;
use crate::state::{AiState, Chase, Holdup, Routes, Task, TaskKind};
use crate::tick::actions::ActionKind;
use crate::time::THINK_INTERVAL;

pub(crate) struct Actor<'a> {
    pub field: &'a Battlefield<'a>,
    /// The ground as its team knows it.
    pub ground: &'a Ground,
    pub routes: &'a Routes,
    pub salt: u32,
    pub slot: usize,
    pub position: Pos,
    pub stats: &'a Stats,
    pub task: &'a Task,
    pub chase: &'a Chase,
    pub holdup: &'a Holdup,
    /// What it has run into since its last decision.
    pub contacts: Contacts,
    pub body: &'a mut Body,
    pub ai: &'a mut AiState,
    /// The tick at which it wants to think next.
    pub wake: u32,
    /// What it wants done in the actions phase.
    pub action: Option<ActionKind>,
    /// Where it has just seen the target of its order.
    pub seen_at: Option<Pos>,
}

impl Actor<'_> {
    /// Stands until `wake`. A firm unit does not make way for friends.
    #[inline]
    pub fn stand_until(&mut self, wake: u32, firm: bool) {
        self.body.stand(firm);
        self.wake = wake;
    }

    /// Asks for an action, stops, and thinks again next tick, when the action has been done.
    pub fn request(&mut self, action: ActionKind) {
        self.action = Some(action);
        self.stand_until(self.field.tick + 1, self.task.kind == TaskKind::Hold);
    }

    /// Ticks until this unit's next regular decision. Units take turns, to spread the work.
    #[inline]
    pub fn ticks_to_next_decision(&self) -> u32 {
        THINK_INTERVAL - (self.field.tick + self.quirk() % THINK_INTERVAL) % THINK_INTERVAL
    }

    /// Sixteen bits that differ between units and between matches.
    #[inline]
    pub fn quirk(&self) -> u32 {
        let Battlefield { setup, units, .. } = self.field;
        let seed = if setup.is_v1() { self.slot as u32 } else { units.seeds[self.slot].into() };
        let mixed = seed.wrapping_add(self.salt).wrapping_mul(0x9e37_79b9);
        (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16
    }
}
