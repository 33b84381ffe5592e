//! Tests that cross Tercio's crates, and benchmarks against peers.
