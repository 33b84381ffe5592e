//! What can go wrong.

use std::time::Duration;

use crate::link::LinkSpec;
use crate::node::NodeId;

/// Which packets an outage stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// All.
    Both,
    /// Those that the first side sends.
    Outward,
    /// Those that the first side would receive.
    Inward,
}

/// Something that happens to a match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// For a time, no packet passes between these processes and all others.
    Partition(Vec<NodeId>, Direction, Duration),
    /// For a time, no packet passes between these two processes.
    Cut(NodeId, NodeId, Direction, Duration),
    /// The process dies without a word. After the given time, if any, it starts again with the
    /// same identity and no memory.
    Crash(NodeId, Option<Duration>),
    /// The dedicated relay dies, and is restored from its journal. Where a player hosts, it is the
    /// meeting place that dies.
    RelayCrash {
        /// How long it is down.
        downtime: Duration,
        /// How many of its last turns the journal missed.
        lost_turns: usize,
    },
    /// The whole process stands still for a time.
    Freeze(NodeId, Duration),
    /// The whole process stands still for a time, and so does its clock, as in a paused virtual
    /// machine. Afterwards the clock is behind by that time.
    Suspend(NodeId, Duration),
    /// The process's clock jumps ahead by this much.
    ClockJump(NodeId, Duration),
    /// The game loop stands still for a time, while the network task runs on.
    Hang(NodeId, Duration),
    /// From now on the game loop runs only this often; zero means whenever something is due.
    FrameInterval(NodeId, Duration),
    /// From now on each tick takes the process this long.
    TickCost(NodeId, Duration),
    /// The process gets a new address. Its connections survive, as QUIC's do.
    Move(NodeId),
    /// The process's router forgets its mappings, and gives it other ports.
    ForgetMappings(NodeId),
    /// The process's link becomes another.
    Link(NodeId, LinkSpec),
    /// From now on this share of what the process sends is garbled, as a faulty build's might be.
    Garble(NodeId, f64),
    /// The player quits.
    Quit(NodeId),
    /// The relay's operator removes the player in this seat. Without a relay, nothing happens.
    Remove(tercio_core::SeatId),
}

impl Fault {
    /// For a time, no packet reaches or leaves this process.
    pub fn outage(node: NodeId, time: Duration) -> Self {
        Self::Partition(vec![node], Direction::Both, time)
    }
}
