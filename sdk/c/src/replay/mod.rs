//! Replays of any game, as turns of bytes.

mod reader;
pub(crate) mod writer;
