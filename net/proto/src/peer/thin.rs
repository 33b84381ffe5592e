//! What a peer and its [`ReplicaClient`](crate::ReplicaClient) tell each other under state sync.

use super::{Failure, Peer};
use crate::channel::Link;
use crate::config::MatchConfig;
use crate::referee::Referee;
use crate::time::Time;

/// The parts into which a [`ThinClock`] divides a tick.
pub const SUBTICKS: i64 = 1_024;

/// What a peer has for its [`ReplicaClient`](crate::ReplicaClient).
#[derive(Clone, Debug)]
pub enum ThinInput {
    /// The lobby has closed. The seed is 0. Reply with `Peer::thin_ready`.
    Start(Box<MatchConfig>),
    /// The referee starts afresh. Feedback from now on names this stream.
    Stream(u64),
    /// A packet of the referee.
    Packet {
        /// Its bytes.
        bytes: Vec<u8>,
        /// When it arrived.
        time: Time,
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

/// What a [`ReplicaClient`](crate::ReplicaClient) tells its peer after a frame.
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

/// A [`ReplicaClient`](crate::ReplicaClient)'s side of a peer.
#[doc(hidden)]
impl Peer {
    /// The next thing for the replica to take in.
    pub fn poll_thin(&mut self, now: Time) -> Option<ThinInput> {
        self.set_time(now);
        self.follower.as_mut()?.poll_thin(now)
    }

    /// Says how often to send inputs, or why the game cannot play this match.
    pub fn thin_ready(&mut self, now: Time, sends_per_second: Result<u32, String>) {
        self.set_time(now);
        match sends_per_second {
            Ok(rate) => self.follower.iter_mut().for_each(|follower| follower.thin_ready(rate)),
            Err(reason) => self.note(Err(Failure::Game(reason))),
        }
        self.advance();
    }

    /// The shared clock, once turns are sealed. Inputs from now on are planned beyond its horizon.
    pub fn thin_clock(&mut self, now: Time) -> Option<ThinClock> {
        self.set_time(now);
        self.follower.as_mut()?.begin_frame(now)
    }

    /// The moment that was last drawn, and the shared clock, while turns are being sealed.
    pub fn thin_moments(&self, now: Time) -> Option<(i64, i64)> {
        self.follower.as_ref().and_then(|it| it.view().thin_moments(now, it.copy()))
    }

    /// Says what came of a frame.
    pub fn thin_frame(&mut self, now: Time, frame: ThinFrame) {
        self.set_time(now);
        let Self { follower, events, stats, .. } = self;
        if follower.as_mut().is_some_and(|it| it.end_frame(self.now, frame, events, stats)) {
            self.uplink.link_mut().into_iter().for_each(Link::hurry);
            self.advance();
        }
    }

    /// Gives the host within this peer a referee, if there is such a host.
    pub fn set_referee(&mut self, make: impl FnOnce() -> Box<dyn Referee>) {
        if let Some(hosting) = &mut self.hosting {
            hosting.host.set_referee(make());
        }
    }
}
