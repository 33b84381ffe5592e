//! Tercio's protocol as state machines without I/O.
