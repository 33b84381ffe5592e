//! The simulation within a host, whose word outweighs the players'.

use std::time::Duration;

use tercio_core::{Outcome, Runner, SeatId, SetupError, Simulation, StateHash, Turn, Viewer};

use crate::config::MatchConfig;
use crate::driver::ConnId;
use crate::time::Time;

/// No packet of a referee is longer than this.
pub const MAX_PACKET: usize = 820;
/// No feedback of a thin client is longer than this.
pub(crate) const MAX_FEEDBACK: usize = 100;

/// Simulates a match within its [`Host`](crate::Host). Its hashes and its outcome decide.
/// [`Client::referee`](crate::Client::referee) gives one for any [`Simulation`].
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

    /// The encoded state, for a peer that joins late or needs repair.
    fn snapshot(&mut self) -> Option<Vec<u8>>;

    /// How the match stands.
    fn outcome(&self) -> Outcome;

    /// Whether the game has ended the match.
    fn is_over(&self) -> bool;

    /// What it needs for state sync, if it has that.
    #[doc(hidden)]
    fn replication(&mut self) -> Option<&mut dyn Replication> {
        None
    }
}

/// A referee that only simulates, as lockstep and rollback need.
pub(crate) struct Simulator<S: Simulation>(pub Option<Runner<S>>);

impl<S: Simulation> Referee for Simulator<S> {
    fn start(&mut self, config: &MatchConfig) -> Result<(), SetupError> {
        self.0 = Some(Runner::new(config.header())?);
        Ok(())
    }

    fn run(&mut self, turn: &Turn) {
        if let Some(runner) = &mut self.0 {
            runner.run_turn(turn);
            runner.drain_events().for_each(drop);
        }
    }

    fn hash(&mut self) -> StateHash {
        self.0.as_mut().map(Runner::hash).unwrap_or_default()
    }

    fn snapshot(&mut self) -> Option<Vec<u8>> {
        self.0.as_mut().map(|runner| runner.snapshot())
    }

    fn outcome(&self) -> Outcome {
        self.0.as_ref().map(Runner::outcome).unwrap_or_default()
    }

    fn is_over(&self) -> bool {
        self.0.as_ref().is_some_and(Runner::is_over)
    }
}

/// What a [`Referee`] does beyond simulating under state sync: it vets the thin clients' commands,
/// runs the bots, and tells each connection what it may see.
pub trait Replication {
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
    fn take_feedback(&mut self, now: Time, conn: ConnId, feedback: &[u8]);

    /// Prepares the updates that are due. While no turns are sealed, `idle` is the time since the
    /// last call, and an update is due to everyone.
    fn publish(&mut self, now: Time, idle: Option<Duration>);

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
