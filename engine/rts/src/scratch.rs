//! Working memory, and what one phase of a tick leaves for the next.

use std::ops::Range;

use tercio_nav::{Crowd, OverlayBuffer, Search};

use crate::event::Event;
use crate::ids::UnitId;
use crate::state::{HashBuffers, Shot};
use crate::tick::{ActionQueue, DueList, Requests, SightBuffer};

/// Buffers that are kept so that walking and fighting allocate nothing. A clone does not copy them.
#[derive(Default)]
pub(crate) struct Scratch {
    /// What happened in this tick. It is handed to the caller when the tick ends.
    pub events: Vec<Event>,
    /// How many of those events the script has heard.
    pub events_heard: usize,
    /// Whether the script is running, so that what it does must not call it again.
    pub is_in_script: bool,
    /// The seat whose command the script is answering.
    pub script_caller: Option<u8>,
    /// Thinking fills this, and the actions phase empties it.
    pub actions: ActionQueue,
    /// The actions phase fills this, and planning empties it.
    pub requests: Requests,
    /// Room for a list of slots or other indexes. Whoever uses it clears it first.
    pub list: Vec<usize>,
    /// Room for the shots that land in a tick, and for the slots of those whom one splashes.
    pub landing: Vec<Shot>,
    pub splashed: Vec<usize>,
    /// The units that have changed type or side since the dead were last removed.
    pub transformed: Vec<UnitId>,
    pub crowd: Crowd,
    /// Room for the runs of slots that have changed since the crowd last moved.
    pub edited: Vec<Range<usize>>,
    pub search: Search,
    pub overlay: OverlayBuffer,
    /// One for each thread.
    pub due: Vec<DueList>,
    pub sight: Vec<SightBuffer>,
    pub hashing: HashBuffers,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}
