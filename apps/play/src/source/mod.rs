//! Where the picture comes from: a match over the network, one in this process, or a replay.

mod network;
mod practice;
mod replay;

use std::io;
use std::path::Path;
use std::time::Duration;

pub use network::Network;
pub use practice::Practice;
pub use replay::Replay;
use tercio::net::{Ending, Event, Lobby, Report, Request, Settings, SubmitError, SyncMode};
use tercio::{Runner, SeatId};

use crate::game::{Move, Playable, Shift};

/// How things stand.
#[derive(Default)]
pub struct Status {
    pub seat: Option<SeatId>,
    /// How far the present is between two ticks, from 0 to 1.
    pub share: f32,
    pub is_paused: bool,
    pub lobby: Option<Lobby>,
    pub settings: Option<Settings>,
    pub report: Report,
    pub delay_ticks: u32,
    pub ending: Option<Ending>,
    /// Why the replay is not being written.
    pub recording_trouble: Option<String>,
}

impl Status {
    /// Whether this client holds only what a referee shows it.
    pub fn is_thin(&self) -> bool {
        self.settings.as_ref().is_some_and(|it| it.sync == SyncMode::State)
    }
}

/// What a frame brought.
pub struct Update<G: Playable> {
    pub events: Vec<G::Event>,
    pub news: Vec<Event>,
    pub shifts: Vec<Shift>,
    /// How long this player's latest move took to show, if one just did.
    pub latency: Option<Duration>,
    pub status: Status,
}

pub trait Source<G: Playable> {
    /// Lets a frame's time pass.
    fn advance(&mut self, elapsed: Duration) -> Update<G>;

    /// What to draw, once the match has loaded.
    fn runner(&self) -> Option<&Runner<G>>;

    fn give(&mut self, next: Move<G>) -> Result<(), SubmitError>;

    fn request(&mut self, request: Request);

    /// Leaves, and completes the recording.
    fn close(&mut self) -> io::Result<()>;

    /// Where the match is recorded. Closing may change it.
    fn replay_path(&self) -> Option<&Path> {
        None
    }

    fn as_replay(&mut self) -> Option<&mut Replay<G>> {
        None
    }

    fn as_practice(&mut self) -> Option<&mut Practice<G>> {
        None
    }
}
