//! Tercio's replay files: the format, recording, verifying and seeking.
//!
//! This crate is internal: depend on `tercio`. It knows no game; to it a command is bytes.
//! `docs/replays.md` specifies the format.

mod checks;
mod chunk;
mod error;
mod files;
mod footer;
mod journal;
mod keys;
mod live_file;
mod opening;
mod parting;
mod playback;
mod reader;
mod recorder;
mod rewrite;
mod saved;
mod snapshots;
mod supersede;
mod turns;
mod verify;
mod writer;
mod writer_thread;

pub use checks::Check;
pub use error::ReadError;
pub use files::{create_free, sync_entry};
pub use footer::Footer;
pub use journal::{Recovered, recover};
pub use keys::{ParseKeyError, PublicKey, SigningKey};
pub use live_file::reserve;
pub use opening::{Creator, Provenance, SeatHolder, unix_seconds};
pub use parting::{Disagreement, Parting};
pub use playback::Playback;
pub use reader::{Reader, RecordedTurn};
pub use recorder::Recorder;
pub use rewrite::remove_chat;
pub use saved::SavedGame;
pub use snapshots::add_snapshots;
pub use supersede::supersedes;
pub use verify::{Status, Verification, Verifier, verify};
pub use writer::Writer;
