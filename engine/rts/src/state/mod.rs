//! The state of a match: everything that is stored in a snapshot and covered by the hash.
//!
//! The state is made of parts, and a phase of the tick borrows only those that it needs. Some parts
//! keep data that is derived from their own, such as the supply that the units use or the cells
//! that are walkable. That data is private, and the methods that change its source update it.

mod ai;
mod arrivals;
mod building;
mod columns;
mod control;
mod counts;
mod dice;
mod goals;
mod grounds;
mod hero;
mod interface;
mod known_terrain;
mod loot;
mod players;
mod routes;
mod script;
mod selections;
mod shots;
mod snapshot;
pub(crate) mod stats;
mod status;
mod task;
mod terrain;
mod units;
mod vision;
mod workload;

use tercio_core::{EndReason, SetupError, Start};

pub(crate) use ai::{AiMode, AiState, Chase, Holdup, PathState};
pub(crate) use arrivals::{Arrivals, Group};
pub(crate) use building::Building;
pub use building::Job;
pub(crate) use columns::{Cargo, Control, Identity, Row, SlotState, Units};
pub(crate) use control::{Alarm, Attacker};
pub(crate) use dice::DiceStreams;
pub(crate) use goals::{Barrier, Goal};
pub(crate) use grounds::{GROUP_WIDTH, Grounds};
pub(crate) use hero::Hero;
pub(crate) use interface::Interface;
pub(crate) use known_terrain::KnownTerrain;
pub(crate) use loot::Loot;
pub use loot::{Corpse, GroundItem};
pub use players::Tally;
pub(crate) use players::{Player, Players, Standing, Stock, raise};
pub(crate) use routes::{Blocker, ROUTE_LEAD, Route, Routes, Viewpoint, length_of};
pub(crate) use script::{ScriptState, Timer};
pub(crate) use selections::Selections;
pub(crate) use shots::{Forecast, HitRoll, Shot, Shots};
pub(crate) use snapshot::{HashBuffers, Snapshot};
pub(crate) use stats::StatEditor;
pub(crate) use status::{Buff, Channel, Reversion, Source, Status};
pub(crate) use task::{Task, TaskKind};
pub(crate) use terrain::Terrain;
pub(crate) use units::{Components, Dying};
pub(crate) use vision::{GhostBuilding, Vision};
pub(crate) use workload::{DueWave, Summons, Work};

use crate::ids::MAX_SEATS;
use crate::setup::{MatchSetup, Setup};
use crate::store::{LeafHash, reusing_clone};
use crate::time::LAST_TICK;

reusing_clone! {
    pub(crate) struct State {
        /// The ticks that have run.
        pub tick: u32,
        /// Whether losing everything defeats a player. It does not in a sandbox.
        pub contested: bool,
        pub end: Option<EndReason>,
        pub dice: DiceStreams,
        /// Rolled once, and mixed into each unit's fixed choices, such as the side to which it
        /// veers. So those favour no seat over many matches.
        pub salt: u32,
        /// It follows from the setup, and is here so that a decoded state can be hashed at once.
        leaves: LeafHash,
        pub players: Players,
        pub units: Units,
        pub control: Control,
        pub selections: Selections,
        pub shots: Shots,
        pub routes: Routes,
        pub arrivals: Arrivals,
        pub terrain: Terrain,
        pub loot: Loot,
        pub vision: Vision,
        pub interface: Interface,
        pub script: ScriptState,
    }
}

impl State {
    /// The terrain and the players, with nothing placed.
    pub fn new(setup: &MatchSetup, start: &Start, contested: bool) -> Self {
        let mut dice = DiceStreams::new(setup, start.seed());
        let players = Players::new(setup, start.seats());
        Self {
            tick: 0,
            contested,
            end: None,
            salt: dice.ties.next_u32(),
            leaves: leaf_hash(setup),
            dice,
            units: Units::new(&setup.rules, &players, 0),
            control: Control::default(),
            selections: Selections::default(),
            shots: Shots::default(),
            routes: Routes::default(),
            arrivals: Arrivals::default(),
            terrain: Terrain::new(setup, players.teams()),
            loot: Loot::default(),
            vision: Vision::new(&setup.map, players.teams()),
            interface: Interface::default(),
            script: ScriptState::default(),
            players,
        }
    }

    /// Checks a decoded state against its setup, and rebuilds what its parts derive.
    ///
    /// A snapshot can come from anyone, so whatever passes here must step without a panic. Each
    /// check may rely on those before it.
    pub fn restore(&mut self, setup: &Setup) -> Result<MatchSetup, SetupError> {
        let seats = self.players.seated().len();
        check("players", (1..=MAX_SEATS).contains(&seats))?;
        let setup = MatchSetup::new(setup, seats as u8)?;
        check("leaves", self.leaves == leaf_hash(&setup))?;
        check("tick", self.tick <= LAST_TICK)?;
        check("players", self.players.is_valid(&setup.rules, self.vision.fog.len()))?;
        self.vision.check(&setup)?;
        self.units.restore(&setup, self.tick, &self.players, &self.control)?;
        check("queues", self.control.are_queues_valid(&setup, &self.units))?;
        check("goals", self.control.are_goals_valid(&setup, &self.units))?;
        check("selections", self.selections.is_valid(&setup))?;
        check("shots", self.shots.iter().all(|shot| shot.is_valid(&setup)))?;
        self.routes.check(&setup)?;
        check("berths", self.arrivals.is_valid(&setup))?;
        check("loot", self.loot.is_valid(&setup))?;
        check("widgets", self.interface.is_valid())?;
        check("script", self.script.is_valid())?;
        self.terrain.restore(&setup, &self.units, &self.vision)?;
        Ok(setup)
    }
}

fn leaf_hash(setup: &MatchSetup) -> LeafHash {
    if setup.is_v1() { LeafHash::Blake3 } else { LeafHash::Xxh3 }
}

/// Refuses a decoded state unless the part with this stored name is valid.
fn check(part: &str, is_valid: bool) -> Result<(), SetupError> {
    let error = || SetupError::new(format!("the state's `{part}` does not fit its map and rules"));
    is_valid.then_some(()).ok_or_else(error)
}
