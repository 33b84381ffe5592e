//! Tercio's replay files: the format, recording, verifying and seeking.
//!
//! This crate is internal: depend on `tercio`. It knows no game; to it a command is bytes.
//! `docs/replays.md` specifies the format.

mod checks;
mod chunk;
mod compare;
mod deadline;
mod error;
mod files;
mod footer;
mod head;
mod journal;
mod keys;
mod playback;
mod reader;
mod recorder;
mod recording_file;
mod rewrite;
mod saved;
mod snapshots;
mod supersede;
mod turns;
mod verify;
mod writer;
mod writer_thread;

pub use checks::Check;
pub use compare::{Disagreement, ReplayDiff};
pub use error::ReadError;
pub use files::{create_free, sync_entry};
pub use footer::Footer;
#[cfg(target_arch = "wasm32")]
pub use head::CLOCK;
pub use head::{Creator, Provenance, SeatHolder, unix_seconds};
pub use journal::{Recovered, recover};
pub use keys::{ParseKeyError, PublicKey, SigningKey};
pub use playback::Playback;
pub use reader::{Reader, RecordedTurn};
pub use recorder::Recorder;
pub use recording_file::reserve;
pub use rewrite::{pack, remove_chat};
pub use saved::SavedGame;
pub use snapshots::add_snapshots;
pub use supersede::supersedes;
pub use verify::{Status, Verification, Verifier, Verifying, verify};
pub use writer::Writer;
