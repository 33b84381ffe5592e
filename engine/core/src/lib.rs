//! Numbers, dice, turns and the [`Simulation`] trait of Tercio.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.

#![deny(clippy::float_arithmetic)]

mod cancellation;
mod codec;
mod determinism;
mod dice;
mod diff;
mod hash;
mod header;
mod math;
mod offline;
mod outcome;
mod record;
mod replicated;
mod runner;
mod simulation;
mod sparse;
mod start;
mod text;
mod tick;
mod turn;
mod verdict;

pub use cancellation::Cancellation;
pub use codec::{
    DecodeError, EncodeError, MAX_DEPTH, decode, decode_named, encode, encode_checked, encode_into,
    encode_named,
};
pub use determinism::{DeterminismCheck, Divergence};
pub use dice::Dice;
pub use diff::{Diff, Difference, diff, diff_dumps, dump};
pub use hash::{ParseHashError, StateHash, StateHasher};
pub use header::Header;
pub use math::{Angle, Fx, Offset, ParseFxError, Pos};
pub use offline::Offline;
pub use outcome::{EndReason, Outcome, SeatOutcome, SeatResult};
pub use record::Record;
pub use replicated::{Drawn, EntityId, MAX_ENTITY_BYTES, Names, Replicated, Shown, Sight, Viewer};
pub use runner::Runner;
pub use simulation::{Game, SetupError, Simulation};
pub use sparse::{encode_sparse_into, is_zero};
pub use start::{Occupant, Seat, SeatId, Start};
pub use text::{TextError, decode_text};
pub use tick::{Issued, SeatChange, Tick};
pub use turn::{Chain, Entry, Envelope, LeaveReason, Turn};
pub use verdict::{Confirmation, Verdict};
