//! Grids, paths and crowd movement for Tercio.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.

#![deny(clippy::float_arithmetic)]

mod cell;
mod crowd;
mod distances;
mod grid;
mod ground;
mod layer;
mod nearest;
mod open_areas;
mod overlay;
mod path;
mod regions;
mod tile;
mod workers;

pub use cell::{Cell, Rect};
pub use crowd::{Body, Contacts, Crowd, Stance, standing_room};
pub use distances::Distances;
pub use grid::Grid;
pub use ground::Ground;
pub use overlay::{Overlay, OverlayBuffer};
pub use path::{Pathfinder, Search};
pub use workers::{BLOCK, Workers};
