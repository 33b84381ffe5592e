//! A match against bots in this process. It runs in the lab, whose clock follows the real one, so
//! the protocol is the real one and the link can be as bad as one likes.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tercio::lab::{Fault, GameLoop, Hosting, Lab, LinkSpec, NodeId, NodeSpec, RelayReferee};
use tercio::net::transport::{Client, Peer, Time};
use tercio::net::{ConfigError, MatchConfig, Recording, Request, SubmitError, SyncMode};
use tercio::{Game, Occupant, Runner, SeatId};

use super::{Source, Status, Update};
use crate::game::{Bots, Move, Playable, Shift};

/// On a machine that cannot keep up, the game slows down instead of falling ever further behind.
const LONGEST_FRAME: Duration = Duration::from_millis(200);

/// One process in the lab.
struct Node<G: Playable> {
    client: Client<G>,
    bots: Bots<G>,
    /// What rollbacks have moved since the person last looked.
    shifts: Vec<Shift>,
}

impl<G: Playable> Node<G> {
    fn new() -> Self {
        let mut client = Client::new();
        client.enable_state_sync(G::state_sync());
        Self { client, bots: Bots::new(), shifts: Vec::new() }
    }

    fn give(&mut self, peer: &mut Peer, now: Time, next: Move<G>) -> Result<(), SubmitError> {
        match next {
            Move::Command(command) => self.client.send(&mut (peer, now), &command).map(drop),
            Move::Input(input) => self.client.set_input(&mut (peer, now), &input),
        }
    }
}

impl<G: Playable> GameLoop for Node<G> {
    fn game(&self) -> Game {
        G::GAME
    }

    /// The person has the first seat, and a bot plays any other.
    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        let (own, mut seats) = (peer.seat(), peer.bots());
        seats.extend(own.filter(|seat| seat.index() > 0));
        let ticks = self.client.update_with(&mut (&mut *peer, now), |client| {
            client.runner().into_iter().for_each(|runner| self.bots.think(&seats, runner));
        });
        if own == Some(SeatId(0)) {
            self.shifts.extend(self.client.correction().iter().flat_map(G::shifts));
        }
        for (seat, next) in std::mem::take(&mut self.bots.moves) {
            // A bot whose move is turned down just thinks again.
            let _ = match next {
                _ if Some(seat) == own => self.give(peer, now, next),
                Move::Command(command) => {
                    self.client.send_for(&mut (&mut *peer, now), seat, &command).map(drop)
                }
                Move::Input(input) => {
                    self.client.set_input_for(&mut (&mut *peer, now), seat, &input)
                }
            };
        }
        ticks
    }

    fn referee(&self) -> Option<RelayReferee> {
        RelayReferee::of(&self.client)
    }
}

pub struct Practice<G: Playable> {
    lab: Lab<Node<G>>,
    person: NodeId,
    /// Whose log is recorded. A thin client has none, so then it is the referee's.
    witness: NodeId,
    recording: Option<Recording>,
    replay_path: Option<PathBuf>,
    records_taken: usize,
    news_taken: usize,
    /// A pause stops the lab's clock, so there is no limit to pauses.
    is_paused: bool,
    /// Stops the clock too, while a menu is open.
    pub is_held: bool,
}

impl<G: Playable> Practice<G> {
    /// With a `link`, every player reaches a relay over one like it. Without, the person hosts.
    pub fn new(
        config: MatchConfig,
        link: Option<LinkSpec>,
        recording: Option<Recording>,
    ) -> Result<Self, ConfigError> {
        let seats = config.header().start().seats();
        let players = seats.iter().filter(|seat| seat.occupant() == Occupant::Player).count();
        let hosting = if link.is_some() { Hosting::Relay } else { Hosting::Player };
        let is_thin = config.settings().sync == SyncMode::State;
        let mut lab = Lab::new(config, hosting, |_| Node::new())?;
        let spec = NodeSpec::player(link.unwrap_or_default());
        let person = lab.add(spec.clone());
        (1..players).for_each(|_| _ = lab.add(spec.clone()));
        let witness = lab.relay().filter(|_| is_thin).unwrap_or(person);
        let (records_taken, news_taken, is_paused, is_held) = Default::default();
        let replay_path = recording.as_ref().and_then(Recording::path).map(Path::to_owned);
        Ok(Self {
            lab,
            person,
            witness,
            recording,
            replay_path,
            records_taken,
            news_taken,
            is_paused,
            is_held,
        })
    }

    /// Loses all of the person's packets for a while.
    pub fn cut_link(&mut self, time: Duration) {
        self.lab.plan(self.lab.now(), Fault::outage(self.person, time));
    }

    fn record(&mut self) {
        let records = &self.lab.records(self.witness)[self.records_taken..];
        self.records_taken += records.len();
        if let Some(recording) = &self.recording {
            records.iter().cloned().for_each(|record| recording.add(record));
        }
    }

    fn status(&self, share: f32) -> Status {
        let Some(peer) = self.lab.peer(self.person) else { return Status::default() };
        Status {
            seat: peer.seat(),
            share,
            is_paused: self.is_paused,
            lobby: None,
            settings: peer.settings().cloned(),
            report: peer.report(),
            delay_ticks: peer.delay_ticks(),
            ending: peer.ending().cloned(),
            recording_trouble: self.recording.as_ref().and_then(Recording::trouble),
        }
    }
}

impl<G: Playable> Source<G> for Practice<G> {
    fn advance(&mut self, elapsed: Duration) -> Update<G> {
        if !self.is_paused && !self.is_held {
            self.lab.run_for(elapsed.min(LONGEST_FRAME));
        }
        let seen = self.lab.act(self.person, |peer, node, now| {
            node.frame(peer, now);
            let share = peer.tick_progress_permille(now) as f32 / 1000.0;
            (
                node.client.drain_events().collect(),
                std::mem::take(&mut node.shifts),
                peer.take_latency(),
                share,
            )
        });
        let (events, shifts, latency, share) = seen.unwrap_or((Vec::new(), Vec::new(), None, 1.0));
        self.record();
        let news = &self.lab.events(self.person)[self.news_taken..];
        self.news_taken += news.len();
        let news = news.iter().map(|(_, event)| event.clone()).collect();
        Update { events, news, shifts, latency, status: self.status(share) }
    }

    fn runner(&self) -> Option<&Runner<G>> {
        self.lab.game(self.person)?.client.runner()
    }

    fn give(&mut self, next: Move<G>) -> Result<(), SubmitError> {
        self.lab.act(self.person, |peer, node, now| node.give(peer, now, next)).unwrap_or(Ok(()))
    }

    fn request(&mut self, request: Request) {
        match request {
            Request::Pause | Request::Resume => self.is_paused = request == Request::Pause,
            _ => _ = self.lab.act(self.person, |peer, _, now| peer.request(now, request)),
        }
    }

    fn close(&mut self) -> io::Result<()> {
        self.lab.act(self.person, |peer, _, now| peer.quit(now));
        self.record();
        self.recording.take().map_or(Ok(()), Recording::close)
    }

    fn replay_path(&self) -> Option<&Path> {
        self.replay_path.as_deref()
    }

    fn as_practice(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}
