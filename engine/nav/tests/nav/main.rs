//! Tests of the navigation crate through its public items.

mod crowd;
mod exact;
mod ground;
mod support;
