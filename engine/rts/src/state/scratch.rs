//! Working memory, and what one phase of a tick leaves for the next. None of it outlasts a clone.

use tercio_core::{Fx, Pos};
use tercio_nav::{Crowd, Search};

use super::death::Death;
use super::index::Index;
use crate::event::Event;
use crate::space::Site;

/// Which results still hold, because nothing that they rest on has changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fresh {
    /// Moving the crowd would move nobody.
    pub crowd: bool,
    pub index: bool,
    pub fog: bool,
}

/// Working memory, kept so that a tick allocates nothing. A clone does not copy it.
#[derive(Default)]
pub(crate) struct Scratch {
    pub fresh: Fresh,
    pub crowd: Crowd,
    pub index: Index,
    pub search: Search,
    /// For each block of slots, what its units want done.
    pub deeds: Vec<Vec<Deed>>,
    pub requests: Vec<Request>,
    /// Who has been brought to no health this tick.
    pub dying: Vec<Death>,
    pub events: Vec<Event>,
    /// Spare lists of slots.
    pub lists: Vec<Vec<u32>>,
    /// For each thread, room to encode a block in.
    pub encodings: Vec<Vec<u8>>,
    pub digests: Vec<u8>,
    /// For each thread, room to draw a team's sight in.
    pub canvases: Vec<Canvas>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.fresh = Fresh::default();
    }
}

/// What a unit wants done.
#[derive(Clone, Copy)]
pub(crate) struct Deed {
    pub slot: u32,
    pub kind: DeedKind,
}

#[derive(Clone, Copy)]
pub(crate) enum DeedKind {
    /// Land or loose a blow at its foe.
    Strike,
    /// Its task is done.
    Finish,
    /// It gives up its march, against units that do not make way.
    Balk,
    /// It nears the goal of its group, and needs a spot of its own there.
    Berth,
    /// It is at the site of its errand.
    Arrive,
    /// Its piece of work there is done.
    Work,
    /// The target of its task is gone or out of sight.
    Lose,
    /// It needs a route to within `reach` of `site`; with `rejoin`, back to that point of its own route.
    Plan { site: Site, reach: Fx, rejoin: Option<Pos> },
}

/// A unit needs a route to within `reach` of `site`; with `rejoin`, back to that point of its own.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub slot: usize,
    pub site: Site,
    pub reach: Fx,
    pub rejoin: Option<Pos>,
}

/// One thread's room for drawing a team's sight.
#[derive(Default)]
pub(crate) struct Canvas {
    pub bits: Vec<u64>,
    /// In the tile at hand, for each sight and whether it flies, the cells that already have an eye.
    pub watched: Vec<((u8, bool), u64)>,
}
