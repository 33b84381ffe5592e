//! What all peers of an RTS match share before its first tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos, SeatId, SetupError};
use tercio_nav::{Cell, Workers};

use crate::ids::Owner;
use crate::map::Map;
use crate::mechanics::Landmarks;
use crate::rules::Rules;
use crate::script::{Objects, Script};
use crate::v1;

/// The map, rules and options of an RTS match. A replay stores all of it. A clone shares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    map: Arc<Map>,
    rules: Rules,
    army: u32,
    sandbox: bool,
    switches: BTreeSet<String>,
    #[serde(default)]
    script: Option<Script>,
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
            switches: BTreeSet::from([v1::SWITCH.to_owned()]),
            script: None,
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

    /// Adds a script. Unless that [is a melee](Script::is_melee), the match becomes a
    /// [sandbox](Self::sandbox).
    #[must_use]
    pub fn with_script(mut self, script: Script) -> Self {
        self.sandbox |= !script.is_melee(&self.rules);
        self.script = Some(script);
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

    /// The script, if the match has one.
    pub fn script(&self) -> Option<&Script> {
        self.script.as_ref()
    }

    /// The extra soldiers of each seat.
    pub fn army(&self) -> u32 {
        self.army
    }

    /// Whether there are no starting bases and no victory rule.
    pub fn is_sandbox(&self) -> bool {
        self.sandbox
    }
}

/// The part of a world that no tick changes. It is not stored or hashed with the state, because
/// every peer and every replay has it from the start.
#[derive(Clone)]
pub(crate) struct MatchSetup {
    pub rules: Rules,
    pub map: Arc<Map>,
    /// By their kind, for each kind that a wave names.
    pub landmarks: Arc<BTreeMap<String, Landmarks>>,
    pub script: Option<Script>,
    /// The map's objects as the script sees them. There are none without a script.
    pub objects: Arc<Objects>,
    pub workers: Workers,
    /// Owners are numbered: first these seats, then the creeps, then nobody.
    pub seats: u8,
    pub role: Role,
    /// The phrases for the extension's own reasons for refusal.
    pub refusals: &'static [&'static str],
    is_v1: bool,
}

/// Where a world's state comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The world runs the ticks itself.
    Simulation,
    /// The world is a thin client's copy of what a referee shows it, and never steps.
    Puppet,
}

impl MatchSetup {
    /// Fails if the setup needs a behaviour switch that this build lacks.
    pub fn new(setup: &Setup, seats: u8) -> Result<Self, SetupError> {
        let is_v1 = v1::is_meant(&setup.switches)?;
        Ok(Self {
            rules: if is_v1 {
                v1::rules::as_they_were_read(&setup.rules)?
            } else {
                setup.rules.clone()
            },
            map: Arc::clone(&setup.map),
            landmarks: Arc::new(Landmarks::of_waves(&setup.rules, &setup.map)),
            script: setup.script.clone(),
            objects: Arc::new(match setup.script {
                Some(_) => Objects::new(&setup.map).map_err(SetupError::new)?,
                None => Objects::default(),
            }),
            workers: setup.workers.clone(),
            seats,
            role: Role::Simulation,
            refusals: &[],
            is_v1,
        })
    }

    /// What a decoded world has until it is restored.
    pub fn placeholder() -> Self {
        Self {
            rules: Rules::default(),
            map: Arc::new(Map::open(1, 1)),
            landmarks: Arc::default(),
            script: None,
            objects: Arc::default(),
            workers: Workers::default(),
            seats: 0,
            role: Role::Simulation,
            refusals: &[],
            is_v1: false,
        }
    }

    /// Whether the match was set up by release 0.1, and so plays as that did.
    #[inline]
    pub fn is_v1(&self) -> bool {
        self.is_v1
    }

    /// Whether the world is about to be dropped. Every loop that can be long asks this and ends,
    /// and the tick then ends with its phase. Until then, nothing may panic at the work left undone.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.workers.cancellation().is_cancelled()
    }

    /// How many owners there are, the two neutral ones included.
    pub fn owners(&self) -> u8 {
        self.seats + 2
    }

    /// The owner with this number.
    pub fn owner(&self, number: u8) -> Owner {
        match number.checked_sub(self.seats) {
            None => Owner::Seat(SeatId(number.into())),
            Some(0) => Owner::Creeps,
            Some(_) => Owner::Nobody,
        }
    }

    /// The seat of the owner with this number, unless that owner is neutral.
    pub fn seat(&self, number: u8) -> Option<SeatId> {
        (number < self.seats).then_some(SeatId(number.into()))
    }

    /// The number of an owner, unless it is a seat that the match lacks.
    pub fn owner_number(&self, owner: impl Into<Owner>) -> Option<u8> {
        match owner.into() {
            Owner::Seat(seat) => (seat.0 < u16::from(self.seats)).then_some(seat.0 as u8),
            Owner::Creeps => Some(self.seats),
            Owner::Nobody => Some(self.seats + 1),
        }
    }

    pub fn is_on_map(&self, position: Pos) -> bool {
        self.map.bounds().contains(Cell::of(position))
    }

    /// The nearest point that is on the map and clear of its edge.
    pub fn clamp_to_map(&self, position: Pos) -> Pos {
        const EDGE: Fx = Fx::ratio(1, 8);
        let clamp = |along: Fx, side: i32| along.clamp(EDGE, Fx::from_int(side) - EDGE);
        Pos::new(clamp(position.x, self.map.width()), clamp(position.y, self.map.height()))
    }
}
