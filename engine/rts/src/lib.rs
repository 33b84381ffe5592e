//! The real-time strategy game of Tercio.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.
//!
//! To learn how the game runs, read these modules in this order:
//!
//! | Module | Holds |
//! |---|---|
//! | `tick` | The phases of one tick, in order |
//! | `world` | The [`World`]: its `setup`, `state`, `derived` data and `scratch` memory |
//! | `state` | The parts of the state, each with its own invariants |
//! | `mechanics` | The rules of play that phases and extensions share |
//! | `script` | What a custom game's script hears, and what it can do |
//! | `view`, `sync` | What a seat may know, and how a thin client is sent it |

#![deny(clippy::float_arithmetic)]

mod command;
mod death;
mod derived;
mod document;
mod event;
mod extension;
mod game;
mod hit;
mod ids;
mod input;
mod map;
mod mechanics;
mod opening;
mod rules;
mod scene;
mod scratch;
mod script;
mod setup;
mod space;
mod state;
mod store;
mod sync;
#[cfg(test)]
mod testing;
mod tick;
mod time;
mod v1;
mod view;
mod widget;
mod world;

pub use command::{
    Command, MAX_QUEUED_JOBS, MAX_QUEUED_ORDERS, MAX_SELECTIONS, Order, Selection, Target, UnitSet,
};
pub use death::Death;
pub use document::MAX_DOCUMENT_BYTES;
pub use event::{Event, Refusal};
pub use extension::{Extension, Standard, Triggered};
pub use game::Rts;
pub use hit::Hit;
pub use ids::{ItemId, MAX_SEATS, MAX_UNITS, Owner, UnitId};
pub use input::InputError;
pub use map::{Map, MapObject, Tile};
pub use rules::{
    AbilityRules, AbilityType, Affects, Aim, AttackRules, Autocast, BotRules, CampRules, Changes,
    Custom, DropRules, Effect, EffectKind, FactionRules, Flag, GameRules, GatherRules, Goods,
    HeroRules, ItemRules, ItemType, Keyed, Layer, LoadRules, Mention, MineRules, Modifiers,
    Movement, RankRules, ResearchRules, ResearchType, Resource, ResourceRules, Roll, Roster, Rules,
    Stat, Stats, StatusRules, StatusType, Subject, TimeOfDay, TransportRules, Trigger,
    TriggerRules, UnitRules, UnitType, UpkeepRules, WaveRules,
};
pub use scene::{GroupReport, Scenario, ScenarioRun, Scene};
pub use script::{Script, ScriptOption};
pub use setup::Setup;
pub use state::{Corpse, GroundItem, Job, Tally};
pub use sync::{Entity, Notice};
pub use tick::Phase;
pub use time::TICK_RATE;
pub use view::{
    AbilityView, HeroView, LogLine, PlayerView, Projectile, Remembered, UnitView, View,
};
pub use widget::Widget;
pub use world::World;
