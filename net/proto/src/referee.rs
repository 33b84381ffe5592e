//! What state sync asks of a game on the host's side, and what it hands a thin client.

use std::time::Duration;

use tercio_core::{Outcome, Runner, SeatId, SetupError, Simulation, StateHash, Turn, Viewer};

use crate::config::MatchConfig;
use crate::driver::ConnId;
use crate::peer::Peer;
use crate::time::Time;

/// No packet of a referee is longer than this.
pub const MAX_PACKET: usize = 820;
/// No feedback of a thin client is longer than this.
pub const MAX_FEEDBACK: usize = 100;
/// The parts into which a [`ThinClock`] divides a tick.
pub const SUBTICKS: i64 = 1_024;

/// Simulates a match within its [`Host`](crate::Host) under state sync, and tells each connection
/// what it may see.
pub trait Referee: Send {
    /// Builds the state before turn 0. This comes before any other call.
    ///
    /// # Errors
    /// When the game refuses the setup.
    fn start(&mut self, config: &MatchConfig) -> Result<(), SetupError>;

    /// Runs the next turn.
    fn run(&mut self, turn: &Turn);

    /// The state's hash.
    fn hash(&mut self) -> StateHash;

    /// How the match stands.
    fn outcome(&self) -> Outcome;

    /// Whether the game has ended the match.
    fn is_over(&self) -> bool;

    /// Why it cannot go on, if it cannot. The host then abandons the match.
    fn fault(&self) -> Option<&str>;

    /// Turns a thin client's command into what is logged, with the age that it is allowed.
    /// `None` refuses it.
    fn admit(&mut self, claim: &Claim<'_>) -> Option<(Vec<u8>, u32)>;

    /// What the bots do in the next turn.
    fn play_bots(&mut self) -> Vec<BotMove>;

    /// Starts a connection's updates afresh, with a full state.
    fn open(&mut self, conn: ConnId, viewer: Viewer);

    /// Forgets the connections that have gone.
    fn retain(&mut self, is_open: &dyn Fn(ConnId) -> bool);

    /// Takes in a thin client's wishes and acknowledgements.
    fn take_feedback(&mut self, conn: ConnId, feedback: &[u8]);

    /// Prepares the updates that are due. While no turns are sealed, `idle` is the time since the
    /// last call, and an update is due to everyone.
    fn publish(&mut self, idle: Option<Duration>);

    /// Whether a packet waits for a connection.
    fn has_packet(&self, conn: ConnId) -> bool;

    /// The next packet for a connection, of up to [`MAX_PACKET`] bytes.
    fn poll_packet(&mut self, conn: ConnId) -> Option<Vec<u8>>;

    /// Counts bytes that were sent on a connection beside the packets.
    fn charge(&mut self, conn: ConnId, bytes: usize);

    /// Whether a connection has acknowledged the present state.
    fn is_delivered(&self, conn: ConnId) -> bool;
}

/// A thin client's command, as it reaches the head of its queue.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    /// Who sent it.
    pub seat: SeatId,
    /// The command, with the sender's ids.
    pub bytes: &'a [u8],
    /// The rewind that it asks for, in sixteenths of a tick.
    pub age: u32,
    /// A slow round trip to its sender, as the host measures it, in the same unit.
    pub round_trip: u32,
}

/// An encoded command or input of a bot that the referee runs.
#[derive(Clone, Debug)]
pub struct BotMove {
    /// The bot's seat.
    pub seat: SeatId,
    /// Whether it is a held input.
    pub is_input: bool,
    /// The encoding.
    pub bytes: Vec<u8>,
}

/// Keeps a [`Client`](crate::Client)'s state from a referee's updates.
pub trait Mirror<S: Simulation>: Send {
    /// A referee for the same game, for a process that hosts.
    fn referee(&self) -> Box<dyn Referee>;

    /// Swaps news with the peer. This must be quick, because the network waits.
    fn exchange(&mut self, peer: &mut Peer, now: Time);

    /// Brings the puppet up to the time of the last exchange, and adds the events up to then.
    /// Returns how many ticks have passed.
    fn draw(&mut self, puppet: &mut Option<Runner<S>>, events: &mut Vec<S::Event>) -> u32;

    /// Tells the peer what came of drawing.
    fn conclude(&mut self, peer: &mut Peer, now: Time);
}

/// What a peer has for its [`Mirror`].
#[derive(Clone, Debug)]
pub enum ThinNews {
    /// The lobby has closed. The seed is 0. Reply with [`Peer::thin_ready`].
    Start(Box<MatchConfig>),
    /// The referee starts afresh. Feedback from now on names this stream.
    Stream(u64),
    /// A packet of the referee.
    Packet {
        /// Its bytes.
        bytes: Vec<u8>,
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

/// What a [`Mirror`] tells its peer after a frame.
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
