//! Choosing a session's bots and its source.

use super::local::Local;
use super::{Bot, Bots, Session};
use crate::net::transport::Client;
use crate::replay::{Provenance, Recorder};
use crate::sync::{Replicated, StateSync};
use crate::{Header, SeatId, SetupError, Simulation, Start, Turn};

/// Enables state sync on a client. It is a closure, so that only games that use it need be `Replicated`.
pub(super) type EnableStateSync<S> = Box<dyn Fn(&mut Client<S>, &Bots<S>) + Send>;

/// Describes a [`Session`]. Its last call chooses the source.
#[must_use]
pub struct Builder<S: Simulation> {
    pub(super) bots: Bots<S>,
    pub(super) autopilot: bool,
    pub(super) state_sync: Option<EnableStateSync<S>>,
    pub(super) recorder: Option<(Recorder, Provenance)>,
}

impl<S: Simulation> Default for Builder<S> {
    fn default() -> Self {
        Self { bots: Bots::none(), autopilot: false, state_sync: None, recorder: None }
    }
}

impl<S: Simulation> Builder<S> {
    /// Plays the bots' seats with what `make` creates, whenever they fall to this process: in a local
    /// match, as the first player who is still playing, or under state sync as the referee.
    pub fn with_bots<B: Bot<S>>(
        mut self,
        make: impl Fn(SeatId, &Start) -> B + Send + Sync + 'static,
    ) -> Self {
        self.bots = Bots::new(make);
        self
    }

    /// As [`with_bots`](Self::with_bots), and a [fork](Session::fork) of the match gets copies of them.
    pub fn with_cloneable_bots<B: Bot<S> + Clone>(
        mut self,
        make: impl Fn(SeatId, &Start) -> B + Send + Sync + 'static,
    ) -> Self {
        self.bots = Bots::cloneable(make);
        self
    }

    /// Sets whether a [bot](Self::with_bots) plays this player's seat too, or in a local match every
    /// player's.
    pub fn with_autopilot(mut self, autopilot: bool) -> Self {
        self.autopilot = autopilot;
        self
    }

    /// Lets the session play under state sync, and referee such a match if it hosts.
    pub fn with_state_sync(mut self, sync: StateSync<S>) -> Self
    where
        S: Replicated,
    {
        self.state_sync = Some(Box::new(move |client, bots| {
            client.enable_state_sync(bots.for_referee(sync.clone()));
        }));
        self
    }

    /// Records a local or simulated match, from its first update or step. An online one is recorded as
    /// its `net::Options` say.
    pub fn with_recorder(mut self, recorder: Recorder, provenance: Provenance) -> Self {
        self.recorder = Some((recorder, provenance));
        self
    }

    /// Starts a match with no network and no lobby. A command runs in the next turn.
    ///
    /// # Errors
    /// When the header is of another game, or the game refuses its setup.
    pub fn local(self, header: &Header) -> Result<Session<S>, SetupError> {
        self.resume(header, &[])
    }

    /// As [`local`](Self::local), and goes on after the turns of a saved game.
    ///
    /// # Errors
    /// As [`local`](Self::local).
    pub fn resume(self, header: &Header, turns: &[Turn]) -> Result<Session<S>, SetupError> {
        Local::new(self, header, turns).map(Session::new)
    }

    /// Rebuilds a local match from its own log. Unlike [`resume`](Self::resume), it shows each turn to
    /// the bots, so deterministic ones go on as they would have. A match that had ended stays ended.
    ///
    /// # Errors
    /// As [`local`](Self::local).
    pub fn restore(self, header: &Header, turns: &[Turn]) -> Result<Session<S>, SetupError> {
        Ok(Session::new(Local::new(self, header, &[])?.restored(turns)))
    }
}
