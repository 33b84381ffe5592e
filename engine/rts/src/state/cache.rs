//! What a world works out from its setup and state. None of it is stored or hashed.

use std::sync::Arc;

use tercio_core::Fx;
use tercio_nav::{Body, Crowd, Grid, Ground, Rect, Search, Workers};

use super::player::{Census, Headcount};
use crate::event::Event;
use crate::extension::Death;
use crate::map::Map;
use crate::rules::{Rules, Stats};
use crate::setup::Setup;
use crate::space::{Index, Opacity};
use crate::store::reusing_clone;
use crate::tick::{Canvas, Deed, GROUP_WIDTH, Request};

reusing_clone! {
    /// What a clone copies, because working it out again would be slow.
    pub(crate) struct Cache {
        pub rules: Rules,
        pub map: Arc<Map>,
        pub ground: Ground,
        pub opacity: Arc<Opacity>,
        /// By owner, then by unit type.
        pub stats: Vec<Stats>,
        /// Likewise.
        pub heads: Vec<Headcount>,
        pub census: Vec<Census>,
        /// The number of unit types.
        pub kinds: usize,
        /// Slots in use.
        pub living: usize,
        /// No slot below this is free.
        pub first_free: usize,
        /// No unit picks a target further off than this.
        pub farthest_acquire: Fx,
        pub workers: Workers,
        /// Set in a thin client's world: the footprints that it has blocked.
        pub puppet: Option<Vec<Rect>>,
    }
}

impl Cache {
    /// A cache for the bare map, before anything is counted.
    pub fn new(setup: &Setup, owners: usize) -> Self {
        let (rules, map) = (setup.rules().clone(), setup.shared_map());
        let walkers = rules
            .unit_types()
            .map(|kind| rules.unit(kind))
            .filter(|unit| !unit.is_building() && !unit.flies);
        let largest = walkers.map(|unit| Body::size_for(unit.radius)).fold(GROUP_WIDTH, u8::max);
        let kinds = rules.unit_types().len();
        Self {
            ground: Ground::new(&map.grid(), largest),
            opacity: Arc::new(Opacity::new(&map)),
            stats: vec![Stats::default(); owners * kinds],
            heads: vec![Headcount::default(); owners * kinds],
            census: vec![Census::default(); owners],
            kinds,
            workers: setup.workers().clone(),
            rules,
            map,
            ..Self::default()
        }
    }
}

/// What a decoded world has until it is restored.
impl Default for Cache {
    fn default() -> Self {
        let map = Map::open(1, 1);
        Self {
            rules: Rules::default(),
            ground: Ground::new(&Grid::open(1, 1), 1),
            opacity: Arc::new(Opacity::new(&map)),
            map: Arc::new(map),
            stats: Vec::new(),
            heads: Vec::new(),
            census: Vec::new(),
            kinds: 0,
            living: 0,
            first_free: 0,
            farthest_acquire: Fx::ZERO,
            workers: Workers::default(),
            puppet: None,
        }
    }
}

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
