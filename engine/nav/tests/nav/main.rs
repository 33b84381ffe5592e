//! Tests of the navigation crate through its public items.

mod ground;
mod support;
