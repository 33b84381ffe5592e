//! Runs a stranger's Rhai script within limits that are the same on every machine.
//!
//! This crate is internal: depend on `tercio`. It does no I/O, reads no clock and knows no game.
//!
//! Rhai counts operations, but one operation may copy a whole array, and nothing bounds the memory of
//! all variables together. So a script gets none of Rhai's own arrays, maps, floats or packages:
//!
//! | Module | Job |
//! |---|---|
//! | `tokens`, `chains`, `rewrite` | Turn each literal in the source into a call that makes a [`Value`] |
//! | `value`, `collections` | Plain data that is shared until it is changed, and knows its size |
//! | `operators`, `library` | All that a script can do with values, each at a price in work |
//! | `interpreter` | An empty Rhai engine with those and the [`Host`]'s functions in it |
//! | `program` | Compiles a script, and calls its functions |

#![deny(clippy::float_arithmetic)]

mod chains;
mod collections;
mod fault;
mod host;
mod interpreter;
mod library;
pub mod limits;
mod mentions;
mod operators;
mod program;
mod rewrite;
mod tokens;
mod value;
mod work;

pub use collections::{Key, List, Map, Variables};
pub use fault::Fault;
pub use host::{Host, Signature};
pub use mentions::{Comparison, Field, Mentions};
pub use program::Program;
pub use rewrite::{Call, Definition};
pub use value::Value;
