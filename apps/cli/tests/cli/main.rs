//! The `tercio` command, run as its users run it.

mod support;
mod usage;
