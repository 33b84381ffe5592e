//! Tercio's replay files: the format, recording and verifying.
//!
//! This crate is internal: depend on `tercio`. It knows no game; to it a command is bytes.
//! `docs/replays.md` specifies the format.

mod checks;
mod chunk;
mod error;
mod journal;
mod opening;
mod reader;
mod recorder;
mod signature;
mod turns;
mod verify;
mod writer;

pub use checks::Check;
pub use error::ReadError;
pub use journal::{Recovered, recover, remove_chat};
pub use opening::{Creator, Provenance, SeatHolder};
pub use reader::{Reader, RecordedTurn};
pub use recorder::Recorder;
pub use signature::{Ending, ParseKeyError, PublicKey, SigningKey};
pub use verify::{Status, Verdict, Verifier, verify};
pub use writer::Writer;
