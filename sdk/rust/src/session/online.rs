//! A match over a real network.

use std::path::Path;
use std::time::Duration;

use super::networked::{self, FrameLoop};
use super::source::{Events, Source};
use super::{Builder, Closed, Closing, Move, Session, Status};
use crate::net::{
    Client, Error, Event, Invitation, MatchConfig, Options, Request, SubmitError, Trust,
};
use crate::rollback::Correction;
use crate::{Header, Runner, SeatId, Simulation};

impl<S: Simulation> Builder<S> {
    /// Hosts a match on `listen`, such as `"0.0.0.0:7450"`, and enters its lobby.
    ///
    /// ```
    /// # #[cfg(feature = "arena")] {
    /// use std::time::Duration;
    ///
    /// use tercio::arena::{Arena, Setup, TICK_RATE};
    /// use tercio::net::{MatchConfig, Options, Settings};
    /// use tercio::{Header, Session, Start};
    ///
    /// let header = Header::of::<Arena>(&Setup::default(), Start::new(7, TICK_RATE).with_players(2));
    /// let config = MatchConfig::new(header.with_limit_seconds(1), Settings::default());
    /// let mut host = Session::<Arena>::builder().host("127.0.0.1:0", config, Options::new("duel"))?;
    ///
    /// let word = host.client().unwrap().peer().invitation().unwrap().to_string();
    /// let mut guest = Session::<Arena>::builder().join_by(&word.parse()?, Options::new(""))?;
    ///
    /// let frame = Duration::from_millis(16);
    /// while !(host.is_over() && guest.is_over()) {
    ///     host.update(frame);
    ///     guest.update(frame);
    ///     std::thread::sleep(frame);
    /// }
    /// assert_eq!(host.hash(), guest.hash());
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`Client::host`].
    pub fn host(
        self,
        listen: &str,
        config: MatchConfig,
        options: Options,
    ) -> Result<Session<S>, Error> {
        Client::host(listen, config, options).map(|client| self.online(client))
    }

    /// Sets out to join a match at a relay or host. A refusal comes later, as [`Event::Ended`].
    ///
    /// # Errors
    /// As [`Client::join`].
    pub fn join(
        self,
        address: &str,
        trust: impl Into<Trust>,
        options: Options,
    ) -> Result<Session<S>, Error> {
        Client::join(address, trust, options).map(|client| self.online(client))
    }

    /// Sets out to join the match of an invitation. A refusal comes later, as [`Event::Ended`].
    ///
    /// # Errors
    /// As [`Client::join_by`].
    pub fn join_by(self, invitation: &Invitation, options: Options) -> Result<Session<S>, Error> {
        Client::join_by(invitation, options).map(|client| self.online(client))
    }

    fn online(self, mut client: Client<S>) -> Session<S> {
        let state_sync = self.state_sync.as_ref();
        let frames = FrameLoop::new(client.parts().0, self.bots, self.autopilot, state_sync);
        Session::new(Online { client, frames })
    }
}

pub(super) struct Online<S: Simulation> {
    pub client: Client<S>,
    frames: FrameLoop<S>,
}

impl<S: Simulation> Source<S> for Online<S> {
    fn update(&mut self, _: Duration, events: &mut Events<S>) -> u32 {
        let (client, peer) = self.client.parts();
        self.frames.update(client, peer, events)
    }

    fn runner(&self) -> Option<&Runner<S>> {
        self.client.runner()
    }

    fn confirmed(&self) -> Option<&Runner<S>> {
        self.client.confirmed()
    }

    fn correction(&self) -> Option<Correction<'_, S>> {
        self.client.correction()
    }

    fn tick_progress(&self) -> f32 {
        self.frames.tick_progress
    }

    fn poll_net_event(&mut self) -> Option<Event> {
        self.client.peer_mut().poll_event()
    }

    fn submit(&mut self, seat: Option<SeatId>, next: &Move<S>) -> Result<(), SubmitError> {
        let (client, peer) = self.client.parts();
        networked::submit(client, peer, seat, next)
    }

    fn request(&mut self, request: Request) {
        self.client.peer_mut().request(request);
    }

    fn seat(&self) -> Option<SeatId> {
        self.client.peer().seat()
    }

    fn header(&self) -> Option<Header> {
        self.client.peer().header()
    }

    fn turn(&self, number: u64) -> Option<crate::Turn> {
        self.client.read_peer(|peer| peer.turn(number))
    }

    fn status(&self) -> Status {
        let status = self.client.read_peer(|peer| self.frames.status(peer));
        let peer = self.client.peer();
        Status {
            // This report counts the traffic as UDP payload.
            report: peer.report(),
            replay_path: peer.replay_path().map(Path::to_owned),
            recording_trouble: peer.recording_trouble(),
            ..status
        }
    }

    fn is_over(&self) -> bool {
        self.client.read_peer(|peer| peer.ending().is_some())
    }

    fn close(mut self: Box<Self>) -> Closing {
        Closing::spawn(move || {
            let recording = self.client.peer_mut().close();
            Closed { status: self.status(), recording }
        })
    }
}
