//! A match in the lab, whose clock follows the frames' time.

use std::path::Path;
use std::time::Duration;

use send_wrapper::SendWrapper;

use super::networked::{self, FrameLoop};
use super::source::{Events, Source};
use super::{Builder, Closed, Closing, Move, Session, Status};
use crate::lab::{Fault, GameLoop, Hosting, Lab, LinkSpec, NodeId, NodeSpec, RelayReferee};
use crate::net::transport::{Client, Peer, Time};
use crate::net::{
    ConfigError, Ending, Event, MatchConfig, Recording, Request, SubmitError, SyncMode,
};
use crate::rollback::Correction;
use crate::{Game, Header, Occupant, Runner, SeatId, Simulation};

impl<S: Simulation> Builder<S> {
    /// Plays the real protocol in this process, to feel a sync mode or a bad link. This player has
    /// the first player's seat, and [bots](Self::with_bots) play the other players' as peers.
    ///
    /// With a `link`, every player reaches a relay over one like it. Without, this player hosts.
    ///
    /// # Errors
    /// When no host would take the match.
    ///
    /// # Panics
    /// The lab belongs to one thread, so the session panics if it is used or dropped on another.
    pub fn simulated(
        self,
        config: MatchConfig,
        link: Option<LinkSpec>,
    ) -> Result<Session<S>, ConfigError> {
        let Self { bots, autopilot, state_sync, recorder } = self;
        let seats = config.header().start().seats();
        let players = seats.iter().filter(|seat| seat.occupant() == Occupant::Player).count();
        let hosting = if link.is_some() { Hosting::Relay } else { Hosting::Player };
        let is_thin = config.settings().sync == SyncMode::State;
        let mut lab = Lab::new(config, hosting, move |_| {
            let mut client = Client::new();
            let frames = FrameLoop::new(&mut client, bots.fresh(), true, state_sync.as_ref());
            Process { client, frames, is_the_session: false }
        })?;
        let spec = NodeSpec::player(link.unwrap_or_default());
        let player = lab.add(spec.clone());
        (1..players).for_each(|_| _ = lab.add(spec.clone()));
        // The session runs this player's frames, so the lab need not ask for any.
        lab.plan(Duration::ZERO, Fault::FrameInterval(player, Duration::from_secs(3_600)));
        lab.run_for(Duration::ZERO);
        lab.act(player, |_, process, _| {
            (process.is_the_session, process.frames.autopilot) = (true, autopilot);
        });
        let recording = recorder.map(|(recorder, provenance)| {
            Recording::new(recorder, provenance.name().unwrap_or_default())
                .with_creator(provenance.created_by())
        });
        Ok(Session::new(Simulated {
            player,
            recorded_node: lab.relay().filter(|_| is_thin).unwrap_or(player),
            lab: SendWrapper::new(lab),
            recording,
            records_taken: 0,
            events_taken: 0,
            is_paused: false,
        }))
    }
}

/// One peer in the lab.
struct Process<S: Simulation> {
    client: Client<S>,
    frames: FrameLoop<S>,
    is_the_session: bool,
}

impl<S: Simulation> GameLoop for Process<S> {
    fn game(&self) -> Game {
        S::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        if self.is_the_session {
            return 0;
        }
        self.frames.update(&mut self.client, &mut (peer, now), &mut Vec::new())
    }

    fn referee(&self) -> Option<RelayReferee> {
        RelayReferee::of(&self.client)
    }
}

pub(super) struct Simulated<S: Simulation> {
    lab: SendWrapper<Lab<Process<S>>>,
    player: NodeId,
    /// A thin client has no log until the end, so under state sync the relay's is recorded.
    recorded_node: NodeId,
    recording: Option<Recording>,
    records_taken: usize,
    events_taken: usize,
    /// A pause stops the lab's clock, so the protocol's limits on pauses do not apply.
    is_paused: bool,
}

impl<S: Simulation> Simulated<S> {
    pub fn cut_link(&mut self, time: Duration) {
        let now = self.lab.now();
        self.lab.plan(now, Fault::outage(self.player, time));
    }

    fn peer(&self) -> Option<&Peer> {
        self.lab.peer(self.player)
    }

    fn process(&self) -> Option<&Process<S>> {
        self.lab.game(self.player)
    }

    fn record(&mut self) {
        let records = &self.lab.records(self.recorded_node)[self.records_taken..];
        self.records_taken += records.len();
        if let Some(recording) = &self.recording {
            records.iter().cloned().for_each(|record| recording.add(record));
        }
    }
}

impl<S: Simulation> Source<S> for Simulated<S> {
    fn update(&mut self, elapsed: Duration, events: &mut Events<S>) -> u32 {
        if !self.is_paused {
            self.lab.run_for(elapsed);
        }
        let ticks = self.lab.act(self.player, |peer, process, now| {
            process.frames.update(&mut process.client, &mut (peer, now), events)
        });
        self.record();
        ticks.unwrap_or(0)
    }

    fn runner(&self) -> Option<&Runner<S>> {
        self.process()?.client.runner()
    }

    fn confirmed(&self) -> Option<&Runner<S>> {
        self.process()?.client.confirmed()
    }

    fn correction(&self) -> Option<Correction<'_, S>> {
        self.process().filter(|_| !self.is_over())?.client.correction()
    }

    fn tick_progress(&self) -> f32 {
        self.process().map_or(0.0, |process| process.frames.tick_progress)
    }

    fn poll_net_event(&mut self) -> Option<Event> {
        let (_, event) = self.lab.events(self.player).get(self.events_taken)?;
        self.events_taken += 1;
        Some(event.clone())
    }

    fn submit(&mut self, seat: Option<SeatId>, next: &Move<S>) -> Result<(), SubmitError> {
        let submitted = self.lab.act(self.player, |peer, process, now| {
            networked::submit(&mut process.client, &mut (peer, now), seat, next)
        });
        submitted.unwrap_or(Err(SubmitError::NotPlaying))
    }

    fn request(&mut self, request: Request) {
        match request {
            Request::Pause | Request::Resume => self.is_paused = request == Request::Pause,
            _ => _ = self.lab.act(self.player, |peer, _, now| peer.request(now, request)),
        }
    }

    fn seat(&self) -> Option<SeatId> {
        self.peer()?.seat()
    }

    fn header(&self) -> Option<Header> {
        self.peer()?.header().cloned()
    }

    fn turn(&self, number: u64) -> Option<crate::Turn> {
        self.peer()?.turn(number)
    }

    fn status(&self) -> Status {
        let status = self.process().zip(self.peer()).map(|(it, peer)| it.frames.status(peer));
        Status {
            is_paused: self.is_paused,
            replay_path: self.recording.as_ref().and_then(Recording::path).map(Path::to_owned),
            recording_trouble: self.recording.as_ref().and_then(Recording::trouble),
            ..status.unwrap_or_default()
        }
    }

    fn is_over(&self) -> bool {
        self.peer().is_some_and(|peer| peer.ending().is_some())
    }

    fn close(mut self: Box<Self>) -> Closing {
        self.lab.act(self.player, |peer, _, now| peer.quit(now));
        self.record();
        let mut status = self.status();
        status.ending.get_or_insert(Ending::Quit);
        match self.recording {
            Some(recording) => Closing::spawn(|| Closed { status, recording: recording.close() }),
            None => Closing::done(status),
        }
    }
}
