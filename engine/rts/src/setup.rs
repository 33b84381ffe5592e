//! What all peers of an RTS match share before its first tick.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::SetupError;
use tercio_nav::Workers;

use crate::map::Map;
use crate::rules::Rules;
use crate::switch::{self, Switch};

/// The map, rules and options of an RTS match. A replay stores all of it. A clone shares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    map: Arc<Map>,
    rules: Rules,
    army: u32,
    sandbox: bool,
    switches: BTreeSet<String>,
    #[serde(skip)]
    workers: Workers,
}

impl Setup {
    /// A match in which each seat starts with its faction, and wins by destroying the others.
    /// The map needs a start for each seat; [`Map::prepared`] adds what it lacks.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self {
            map: Arc::new(map),
            rules,
            army: 0,
            sandbox: false,
            switches: switch::all_names(),
            workers: Workers::default(),
        }
    }

    /// Gives each seat this many extra soldiers at the start.
    #[must_use]
    pub fn with_army(mut self, army: u32) -> Self {
        self.army = army;
        self
    }

    /// Leaves out the starting bases and the victory rule. Mines, camps and waves remain.
    #[must_use]
    pub fn sandbox(mut self) -> Self {
        self.sandbox = true;
        self
    }

    /// Sets the threads and vector instructions for this machine. They are neither stored nor sent.
    #[must_use]
    pub fn with_workers(mut self, workers: Workers) -> Self {
        self.workers = workers;
        self
    }

    /// The map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The extra soldiers of each seat.
    pub fn army(&self) -> u32 {
        self.army
    }

    /// Whether there are no starting bases and no victory rule.
    pub fn is_sandbox(&self) -> bool {
        self.sandbox
    }

    pub(crate) fn shared_map(&self) -> Arc<Map> {
        Arc::clone(&self.map)
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.workers
    }

    pub(crate) fn switches(&self) -> Result<Vec<Switch>, SetupError> {
        switch::named(&self.switches)
    }
}
