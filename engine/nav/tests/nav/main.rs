//! Tests of the navigation crate through its public items.

mod exact;
mod ground;
mod support;
