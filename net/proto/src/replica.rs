//! What state sync asks of a game on a thin client's side.

use tercio_core::{Runner, Simulation};

use crate::peer::Peer;
use crate::referee::Referee;
use crate::time::Time;

/// Keeps a [`Client`](crate::Client)'s state as a replica of what a referee shows it. The game
/// builds that state in [`Replicated::puppet`](tercio_core::Replicated::puppet).
pub trait ReplicaClient<S: Simulation>: Send {
    /// A referee for the same game, for a process that hosts.
    fn referee(&self) -> Box<dyn Referee>;

    /// Takes what the peer has received. This must be quick, because the network waits.
    fn exchange(&mut self, peer: &mut Peer, now: Time);

    /// Brings the replica up to the time of the last exchange, and adds the events up to then.
    /// Returns how many ticks have passed.
    fn draw(&mut self, replica: &mut Option<Runner<S>>, events: &mut Vec<S::Event>) -> u32;

    /// Tells the peer what came of drawing.
    fn end_frame(&mut self, peer: &mut Peer, now: Time);
}
