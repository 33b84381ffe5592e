//! Fixed-point numbers and plane geometry that give the same bits on every machine.

mod angle;
mod fx;
mod geometry;

pub use angle::Angle;
pub use fx::{Fx, ParseFxError};
pub use geometry::{Offset, Pos};
