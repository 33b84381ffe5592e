//! What each source of turns does for a session.

use std::any::Any;
use std::path::PathBuf;
use std::time::Duration;

use super::{Closing, Move};
use crate::net::{
    Ending, Event, Lobby, Report, Request, Settings, Spectator, SubmitError, SyncMode,
};
use crate::rollback::{Correction, MarkedEvent};
use crate::{Header, Runner, SeatId, Simulation, StateHash, Turn};

pub(super) type Events<S> = Vec<MarkedEvent<<S as Simulation>::Event>>;

/// How a session stands. What its source lacks is `None` or 0.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// This player's seat.
    pub seat: Option<SeatId>,
    /// Whether play is paused.
    pub is_paused: bool,
    /// The seats of an online match, and who has taken them.
    pub lobby: Option<Lobby>,
    /// By seat, each player's round trip to the host in milliseconds, as measured in the lobby.
    pub round_trips: Vec<Option<u16>>,
    /// Who watches. Only the players of an online match are told.
    pub spectators: Vec<Spectator>,
    /// The protocol's settings. A local match and a replay have no protocol.
    pub settings: Option<Settings>,
    /// Turns, commands, latency, stalls and traffic so far.
    pub report: Report,
    /// The input delay at present.
    pub delay_ticks: u32,
    /// How long a command or input took to show, if one showed in the last update.
    pub latency: Option<Duration>,
    /// How the match ended for this player. A replay has no ending, because it can be rewound.
    pub ending: Option<Ending>,
    /// The file that the match is recorded to. Closing may change it.
    pub replay_path: Option<PathBuf>,
    /// Why that file is not being written at present. Play goes on regardless.
    pub recording_trouble: Option<String>,
    /// The first turn after which an update found a replay's state to differ from the recorded hash.
    pub diverged_at: Option<u64>,
}

impl Status {
    /// Whether the state holds only what a referee shows this player, as it does under state sync.
    pub fn is_thin(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.sync == SyncMode::State)
    }
}

/// Each method is described by the method of `Session` that has its name.
pub(super) trait Source<S: Simulation>: Any + Send {
    fn update(&mut self, elapsed: Duration, events: &mut Events<S>) -> u32;

    fn step(&mut self, _: &mut Events<S>) -> Option<Turn> {
        None
    }

    fn runner(&self) -> Option<&Runner<S>>;

    fn confirmed(&self) -> Option<&Runner<S>> {
        self.runner()
    }

    fn correction(&self) -> Option<Correction<'_, S>> {
        None
    }

    fn tick_progress(&self) -> f32;

    fn poll_net_event(&mut self) -> Option<Event>;

    fn submit(&mut self, seat: Option<SeatId>, next: &Move<S>) -> Result<(), SubmitError>;

    fn request(&mut self, request: Request);

    fn seat(&self) -> Option<SeatId>;

    fn header(&self) -> Option<Header>;

    fn turn(&self, number: u64) -> Option<Turn>;

    fn status(&self) -> Status;

    fn is_over(&self) -> bool;

    fn hash(&mut self) -> Option<StateHash> {
        match self.status() {
            status if status.is_thin() => status.report.final_hash,
            // Hashing updates caches, and a client lends its state only to be read.
            _ => Some(self.confirmed()?.clone().hash()),
        }
    }

    fn close(self: Box<Self>) -> Closing;
}
