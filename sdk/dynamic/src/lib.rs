//! Tercio's sessions in terms of dictionaries, lists and names.
//!
//! Python and GDScript pass the same options and orders, and read the same facts, so both adapters
//! only convert a [`Value`] to and from their own types. `docs/dictionaries.md` lists the keys.
//!
//! This crate is internal: depend on `tercio`.

mod error;
pub mod facts;
pub mod lobby;
mod online;
pub mod orders;
mod plan;
mod replays;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
pub use serde_json::{Value, json};
use tercio::Session;
use tercio::rts::{Rts, StandardBot};
use tercio::session::Builder;
use tercio::sync::StateSync;

pub use self::error::{Error, Result};
pub use self::online::Online;
pub use self::plan::{Content, Plan, SeatPlan};
pub use self::replays::{command_columns, save_replay, verification};

/// A session of the RTS that has the standard bots, and can play in every sync mode.
pub fn rts_session() -> Builder<Rts> {
    Session::builder().with_cloneable_bots(StandardBot::for_seat).with_state_sync(StateSync::new())
}

/// Reads a dictionary. An error names the key.
pub fn read<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(Error::input)
}
