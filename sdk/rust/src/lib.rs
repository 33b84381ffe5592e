//! A deterministic lockstep RTS engine.
//!
//! A match is its setup plus an ordered log of sealed turns, and the same log gives the same state on
//! every machine. This crate is the one dependency that a game needs.
//!
//! # Features
//!
//! All are on by default. Without them the crate opens no socket and starts no runtime.
//!
//! | Feature | Adds |
//! |---|---|
//! | `quic` | Hosting and joining matches over QUIC |
//! | `relay` | The relay server as a library |
//! | `rts` | The built-in RTS and its bot |
//! | `lab` | Matches in virtual time, over simulated links |

// Every item is re-exported by name: what this crate lists is the whole public surface.

/// Fixed-point numbers, geometry and dice that give the same results on every machine.
pub mod math {
    pub use tercio_core::{Angle, Dice, Fx, Offset, ParseFxError, Pos};
}

/// Finding nondeterminism in a game, and the fields in which two states differ.
pub mod check {
    pub use tercio_core::{DeterminismCheck, Diff, Difference, Divergence, diff, diff_dumps, dump};
}

/// Recording, reading and verifying replays, for any game.
pub mod replay {
    pub use tercio_replay::{
        Check, Creator, Ending, ParseKeyError, Provenance, PublicKey, ReadError, Reader,
        RecordedTurn, Recorder, SeatHolder, SigningKey, Status, Verdict, Verifier, Writer,
        remove_chat, verify,
    };
}

/// Grids, routes for units of several sizes, and exact shortest paths.
pub mod nav {
    pub use tercio_nav::{Cell, Grid, Ground, Pathfinder, Rect, Search};
}

/// The built-in real-time strategy game.
#[cfg(feature = "rts")]
pub mod rts {
    pub use tercio_rts::{InputError, Map, MapObject, Tile};
}
