//! The `tercio` command, run as its users run it.

mod path;
mod support;
mod usage;
