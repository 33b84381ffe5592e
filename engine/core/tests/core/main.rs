//! Tests of the core crate through its public items.

mod dice;
mod math;
