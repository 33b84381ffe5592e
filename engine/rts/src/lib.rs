//! The real-time strategy game of Tercio.

mod input;

pub use input::{InputError, decode_text, line_at, nearest_name};
