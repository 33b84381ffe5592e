//! What a world works out from its setup and state. None of it is stored or hashed.

use std::sync::Arc;

use tercio_core::{Fx, SetupError};
use tercio_nav::{Body, Grid, Ground, Rect, Workers};

use super::player::{Census, Headcount};
use crate::map::Map;
use crate::rules::{Rules, Stats};
use crate::setup::Setup;
use crate::space::Opacity;
use crate::store::reusing_clone;
use crate::switch::Switch;

/// The width, in cells, of the way that a large group looks for.
pub(crate) const GROUP_WIDTH: u8 = 3;

reusing_clone! {
    /// What a clone copies, because working it out again would be slow.
    pub(crate) struct Cache {
        pub rules: Rules,
        pub map: Arc<Map>,
pub switches: Vec<Switch>,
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
    pub fn new(setup: &Setup, owners: usize) -> Result<Self, SetupError> {
        let switches = setup.switches()?;
        let (rules, map) = (setup.rules().clone(), setup.shared_map());
        let walkers = rules
            .unit_types()
            .map(|kind| rules.unit(kind))
            .filter(|unit| !unit.is_building() && !unit.flies);
        let largest = walkers.map(|unit| Body::size_for(unit.radius)).fold(GROUP_WIDTH, u8::max);
        let kinds = rules.unit_types().len();
        Ok(Self {
            switches,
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
        })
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
            switches: Vec::new(),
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
