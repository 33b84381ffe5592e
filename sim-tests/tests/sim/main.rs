//! Tests that cross Tercio's crates. They make one program, which is linked once.

mod cancelling;
mod corpus;
mod rollback;
mod stored;
mod thin;
mod tutorial;
