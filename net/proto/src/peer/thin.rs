//! What a peer and its [`Mirror`](crate::Mirror) tell each other under state sync.

use crate::config::MatchConfig;

/// The parts into which a [`ThinClock`] divides a tick.
pub const SUBTICKS: i64 = 1_024;

/// What a peer has for its [`Mirror`](crate::Mirror).
#[derive(Clone, Debug)]
pub enum ThinNews {
    /// The lobby has closed. The seed is 0. Reply with `Peer::thin_ready`.
    Start(Box<MatchConfig>),
    /// The referee starts afresh. Feedback from now on names this stream.
    Stream(u64),
    /// A packet of the referee.
    Packet {
        /// Its bytes.
        bytes: Vec<u8>,
        /// When it arrived.
        time: crate::Time,
        /// The shared clock when it arrived.
        arrived: Option<i64>,
        /// How many of this player's commands and inputs had run by then.
        items_run: u64,
    },
    /// This player gave a command or changed its input, and is predicted.
    Given {
        /// Its place among this player's commands and inputs.
        item: u64,
        /// The tick in which it is to run.
        tick: u64,
        /// Whether it is a held input.
        is_input: bool,
        /// The encoding.
        bytes: Vec<u8>,
    },
}

/// The shared clock, in [`SUBTICKS`].
#[derive(Clone, Copy, Debug)]
pub struct ThinClock {
    /// The ticks that the referee has run by now.
    pub moment: i64,
    /// The moment that an input which is given now will reach. It runs in the tick that follows.
    pub horizon: i64,
    /// The real time that a tick takes, in microseconds.
    pub tick_micros: i64,
    /// Whether the match is paused or over.
    pub is_still: bool,
    /// Whether it is over.
    pub is_over: bool,
}

/// What a [`Mirror`](crate::Mirror) tells its peer after a frame.
#[derive(Clone, Debug, Default)]
pub struct ThinFrame {
    /// The moment that was drawn, in [`SUBTICKS`].
    pub drawn: Option<i64>,
    /// A stream, and what to tell the referee about it from now on.
    pub feedback: Option<(u64, Vec<u8>)>,
    /// Whether the player's own entity is predicted.
    pub is_predicting: bool,
    /// How many predictions were corrected.
    pub corrections: u64,
    /// How long the picture stood still for want of updates, in microseconds.
    pub stall_micros: i64,
}
