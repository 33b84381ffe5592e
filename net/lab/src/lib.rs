//! Tercio's protocol in virtual time, over simulated links. The protocol code is the real one, and
//! a run follows from its seed alone.
//!
//! This crate is internal: depend on `tercio`.

mod audit;
mod fault;
mod fidelity;
mod game;
mod lab;
mod link;
mod network;
mod node;
mod plot;
mod random;
mod router;
mod swarm;
mod table;
mod traffic;

pub use audit::Violation;
pub use fault::{Direction, Fault};
pub use fidelity::{Fidelity, Movers, Observer};
pub use game::{GameLoop, Hand, RelayReferee, Typed};
pub use lab::{Hosting, Lab};
pub use link::{LinkSpec, Trace};
pub use node::{NodeId, NodeSpec};
pub use router::Router;
pub use swarm::{SwarmRun, swarm_match};
pub use table::ParseError;
pub use traffic::{CommandTrace, Traffic};
