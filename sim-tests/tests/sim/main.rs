//! Tests that cross Tercio's crates. They make one program, which is linked once.

mod corpus;
mod rollback;
mod stored;
mod thin;
mod tutorial;
