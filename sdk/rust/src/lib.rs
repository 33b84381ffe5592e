//! A deterministic lockstep RTS engine.
//!
//! A match is its setup plus an ordered log of sealed turns, and the same log gives the same state on
//! every machine. This crate is the one dependency that a game needs, and a [`Session`] is the place
//! to start: it runs a match online, locally or from a replay.
//!
//! # Features
//!
//! All but `web` are on by default. Without `quic` and `relay` the crate opens no socket and starts no
//! runtime. On wasm32 those two do nothing, and elsewhere `web` does nothing.
//!
//! | Feature | Adds |
//! |---|---|
//! | `quic` | Hosting and joining matches over QUIC |
//! | `relay` | The relay server as a library |
//! | `web` | Joining a relay's matches from a browser |
//! | `rts` | The built-in RTS and its bot |
//! | `arena` | A small action game and its bot, as a sample |
//! | `lab` | Matches in virtual time, over simulated links |

// Every item is re-exported by name, so that an internal crate cannot add to the API by accident.

pub use tercio_core::{
    Cancellation, DecodeError, EncodeError, EndReason, Entry, Envelope, Game, Header, Issued,
    LeaveReason, MAX_DEPTH, Occupant, Offline, Outcome, ParseHashError, Runner, Seat, SeatChange,
    SeatId, SeatOutcome, SeatResult, SetupError, Simulation, Start, StateHash, StateHasher,
    TextError, Tick, Turn, decode, decode_named, decode_text, encode, encode_checked, encode_named,
};

/// Fixed-point numbers, geometry and dice that give the same results on every machine.
pub mod math {
    pub use tercio_core::{Angle, Dice, Fx, Offset, ParseFxError, Pos};
}

/// What a game needs to show rollback well: how certain its events are, and what was corrected.
pub mod rollback {
    pub use tercio_proto::{Correction, Forecast, Mark, MarkedEvent, Smoother};
}

/// Finding nondeterminism in a game, and the fields in which two states differ.
pub mod check {
    pub use tercio_core::{DeterminismCheck, Diff, Difference, Divergence, diff, diff_dumps, dump};
}

/// State sync: a referee alone simulates, and each client is sent only what its player may see.
///
/// A game implements [`Replicated`](sync::Replicated), and each client enables a
/// [`StateSync`](sync::StateSync).
pub mod sync {
    pub use tercio_core::{
        Drawn, EntityId, MAX_ENTITY_BYTES, Names, Replicated, Shown, Sight, Viewer,
    };
    pub use tercio_replica::{BotHand, Convergence, StateSync, Technique};
}

/// Recording, reading and verifying replays, for any game.
pub mod replay {
    pub use tercio_replay::{
        Check, Creator, Disagreement, Footer, ParseKeyError, Playback, Provenance, PublicKey,
        ReadError, Reader, RecordedTurn, Recorder, ReplayDiff, SavedGame, SeatHolder, SigningKey,
        Status, Verification, Verifier, Verifying, Writer, add_snapshots, create_free, remove_chat,
        verify,
    };
}

/// Grids, routes for units of several sizes, and exact shortest paths.
pub mod nav {
    pub use tercio_nav::{
        Body, Cell, Contacts, Crowd, Grid, Ground, Pathfinder, Rect, Search, Stance, Workers,
    };
}

/// The built-in real-time strategy game.
#[cfg(feature = "rts")]
pub mod rts {
    pub use tercio_bot::{Bot, ExtensionBot, Skill, Skirmish, StandardBot};
    pub use tercio_rts::{
        AbilityRules, AbilityType, AbilityView, Affects, Aim, AttackRules, Autocast, BotRules,
        CampRules, Changes, Command, Corpse, Custom, Death, DropRules, Effect, EffectKind, Event,
        Extension, FactionRules, Flag, GameRules, GatherRules, Goods, GroundItem, GroupReport,
        HeroRules, HeroView, Hit, InputError, ItemId, ItemRules, ItemType, Job, Keyed, Layer,
        LoadRules, LogLine, MAX_DOCUMENT_BYTES, MAX_QUEUED_JOBS, MAX_QUEUED_ORDERS, MAX_SEATS,
        MAX_SELECTIONS, MAX_UNITS, Map, MapObject, Mention, MineRules, Modifiers, Movement, Order,
        Owner, Phase, PlayerView, Projectile, RankRules, Refusal, Remembered, ResearchRules,
        ResearchType, Resource, ResourceRules, Roll, Roster, Rts, Rules, Scenario, ScenarioRun,
        Scene, Script, ScriptOption, Selection, Setup, Standard, Stat, Stats, StatusRules,
        StatusType, Subject, TICK_RATE, Tally, Target, Tile, TimeOfDay, TransportRules, Trigger,
        TriggerRules, Triggered, UnitId, UnitRules, UnitSet, UnitType, UnitView, UpkeepRules, View,
        WaveRules, Widget, World,
    };

    pub use crate::files::{Disk, Files};
    pub use crate::folder::GameFolder;
    pub use crate::session::columns::UnitColumns;
}

/// A small 60 Hz action game: the sample of held inputs, rollback and state sync.
#[cfg(feature = "arena")]
pub mod arena {
    pub use tercio_arena::{
        Arena, Bot, Command, Event, Fighter, Life, Pillar, Rocket, Setup, Stick, TICK_RATE, Weapon,
    };
}

#[cfg(feature = "rts")]
mod files;
#[cfg(feature = "rts")]
mod folder;
pub mod net;
pub mod session;

pub use self::session::Session;

/// The relay server as a library.
#[cfg(relay)]
pub mod relay {
    pub use tercio_relay::{
        Bucket, Config, Load, LoadProgress, LoadReport, Relay, RelayBuilder, RelayLimits,
    };
}

/// What a game in a browser has in place of a system: its relay, files, time and random bytes.
#[cfg(web)]
pub mod web {
    pub use tercio_web::{MatchList, random_bytes, relay, slot, storage, unix_seconds};
}

/// Matches of any game in virtual time, over simulated links and with faults.
///
/// Its processes run the [`Peer`](net::transport::Peer) and [`Client`](net::transport::Client) that
/// are inside the networked ones.
#[cfg(feature = "lab")]
pub mod lab {
    pub use tercio_lab::{
        CommandTrace, Direction, Fault, Fidelity, GameLoop, Hand, Hosting, Lab, LinkSpec, Movers,
        NodeId, NodeSpec, Observer, ParseError, RelayReferee, Router, SwarmRun, Trace, Traffic,
        Typed, Violation, swarm_match,
    };
}
