//! Thin clients that draw 60 frames a second, and do only what a test tells them.

use std::time::Duration;

use tercio::lab::{GameLoop, Hosting, Lab, NodeId, NodeSpec, RelayReferee};
use tercio::math::Fx;
use tercio::net::transport::{Client, Peer, Record, Time};
use tercio::net::{Ending, MatchConfig, Report, Settings, SyncMode};
use tercio::sync::{Replicated, StateSync, Technique};
use tercio::{Game, Header, Runner};

pub const FRAME: Duration = Duration::from_micros(16_667);
pub const HOSTS: [Hosting; 2] = [Hosting::Relay, Hosting::Player];
pub const TECHNIQUES: [Technique; 3] = [
    Technique::Interpolation(Fx::from_int(2)),
    Technique::FirstOrder(Fx::ratio(1, 5)),
    Technique::SecondOrder(Fx::ratio(1, 5)),
];

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn cells(length: Fx) -> f64 {
    f64::from(length.to_bits()) / 65_536.0
}

pub fn config(header: Header, change: impl FnOnce(&mut Settings)) -> MatchConfig {
    let mut settings = Settings::default();
    settings.sync = SyncMode::State;
    change(&mut settings);
    MatchConfig::new(header, settings)
}

pub struct Screen<S: Replicated> {
    client: Client<S>,
    next_frame: Time,
    events: Vec<S::Event>,
}

impl<S: Replicated> GameLoop for Screen<S> {
    fn game(&self) -> Game {
        S::GAME
    }

    fn frame(&mut self, peer: &mut Peer, now: Time) -> u32 {
        self.next_frame = Time::from(Duration::from(now) + FRAME);
        let ticks = self.client.update(&mut (peer, now));
        self.events.extend(self.client.drain_events());
        ticks
    }

    fn wake_at(&self) -> Option<Time> {
        Some(self.next_frame)
    }

    fn referee(&self) -> Option<RelayReferee> {
        RelayReferee::of(&self.client)
    }
}

pub struct Match<S: Replicated> {
    pub lab: Lab<Screen<S>>,
    pub players: Vec<NodeId>,
}

impl<S: Replicated> Match<S> {
    /// One player for each link. Nothing has run yet.
    pub fn new(config: MatchConfig, hosting: Hosting, sync: StateSync<S>, links: &[&str]) -> Self {
        let make = move |_| {
            let mut client = Client::new();
            client.enable_state_sync(sync.clone());
            Screen { client, next_frame: Time::default(), events: Vec::new() }
        };
        let mut lab = Lab::new(config, hosting, make).unwrap();
        let players = links.iter().map(|link| lab.add(NodeSpec::player(link.parse().unwrap())));
        Self { players: players.collect(), lab }
    }

    /// Runs until every player has had a picture for two seconds.
    pub fn started(mut self) -> Self {
        let sees = |lab: &Lab<Screen<S>>, node| {
            lab.game(node).is_some_and(|screen| screen.client.state().is_some())
        };
        let all_see = |lab: &Lab<_>| self.players.iter().all(|node| sees(lab, *node));
        assert!(self.lab.run_until(seconds(60), all_see), "a player never got a picture");
        self.lab.run_for(seconds(2));
        self
    }

    pub fn watch(&mut self, link: &str) -> NodeId {
        self.lab.add(NodeSpec::spectator(link.parse().unwrap()))
    }

    /// Draws a frame now, and returns the puppet.
    pub fn draw(&mut self, node: NodeId) -> &S {
        self.lab.act(node, |peer, screen, now| screen.frame(peer, now));
        self.lab.game(node).unwrap().client.state().expect("it has a picture")
    }

    pub fn send(&mut self, node: NodeId, command: &S::Command) {
        let sent = self.lab.act(node, |peer, it, now| it.client.send(&mut (peer, now), command));
        sent.unwrap().unwrap();
    }

    pub fn hold(&mut self, node: NodeId, input: &S::Input) {
        let set = self.lab.act(node, |peer, it, now| it.client.set_input(&mut (peer, now), input));
        set.unwrap().unwrap();
    }

    pub fn take_events(&mut self, node: NodeId) -> Vec<S::Event> {
        self.lab.act(node, |_, screen, _| std::mem::take(&mut screen.events)).unwrap()
    }

    pub fn report(&self, node: NodeId) -> Report {
        self.lab.peer(node).unwrap().report()
    }

    /// The process that holds the true log.
    pub fn host(&self) -> NodeId {
        self.lab.relay().unwrap_or(self.players[0])
    }

    /// A plain run of the referee's log so far, and its events.
    pub fn truth(&self) -> (Runner<S>, Vec<S::Event>) {
        self.replay_of(self.host())
    }

    fn replay_of(&self, node: NodeId) -> (Runner<S>, Vec<S::Event>) {
        let Some(Record::Started(charter)) = self.lab.records(node).first() else {
            panic!("{node:?} has recorded nothing")
        };
        let (mut runner, mut events) = (Runner::new(charter.header()).unwrap(), Vec::new());
        for turn in self.lab.turns(node) {
            runner.begin_turn(turn);
            while runner.run_tick() {
                events.extend(runner.drain_events());
            }
        }
        (runner, events)
    }

    /// Plays to the end. Every peer's own record must then run to the referee's last hash.
    pub fn finish(&mut self) {
        self.lab.run_to_end(seconds(300)).unwrap();
        for node in self.lab.peers() {
            let ending = self.lab.peer(node).unwrap().ending();
            let Some(Ending::Finished(verdict)) = ending else { panic!("{node:?}: {ending:?}") };
            assert_eq!(verdict.confirmation().to_string(), "refereed");
            assert_eq!(verdict.final_hash(), Some(self.replay_of(node).0.hash()), "{node:?}");
            assert_eq!(verdict.final_hash(), self.report(node).final_hash);
        }
    }
}
