//! The real-time strategy game of Tercio.

mod input;
mod map;

pub use input::{InputError, decode_text, line_at, nearest_name};
pub use map::{Map, MapObject, Tile};
