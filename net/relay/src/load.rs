//! Light clients for sizing a relay. They run the real protocol, and a game with no state.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tercio_core::{EndReason, Game, Header, Outcome, Start, StateHash};
use tercio_proto::{
    Answer, Ending, Event, Machine, MatchConfig, Peer, PeerOptions, Request, Settings, Step,
};
use tercio_quic::{
    Clock, Connector, Destination, Endpoint, Error, ErrorKind, Identity, Origin, QuicTransport,
    Trust, hex, random_bytes,
};
use tokio::sync::{Semaphore, mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::Result;

const GAME: Game = Game::new("load", 1);
const TURN: Duration = Duration::from_millis(100);
/// Each player gives a command every second turn, which is 300 a minute.
const COMMAND: [u8; 12] = [0; 12];
const HANDSHAKES_AT_ONCE: usize = 32;
/// The time between two players' first packets. In a rush, this process would be slow to read its
/// pings, and each player would take its link for a bad one.
const JOIN_GAP: Duration = Duration::from_millis(6);
const PLAYERS_PER_SOCKET: usize = 64;
/// The time between the starts of two matches. It spreads their turns evenly, and spares this
/// process the bursts with which a thousand clients would set their clocks at once.
const STAGGER: Duration = Duration::from_micros(23_820);
/// Lateness is counted in steps of this size.
const RESOLUTION_US: i64 = 100;

/// Many matches of light clients, with 100 ms turns, for finding how much a relay holds.
#[derive(Clone, Debug)]
pub struct Load {
    matches: u32,
    players: u16,
    seconds: u32,
}

/// How far a [`Load`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadProgress {
    /// One more player is in its lobby.
    Joined,
    /// All players play.
    Started,
    /// Another second of play has passed.
    Second,
}

/// What a [`Load`] found. A turn is late by how much longer it took, counted from its place in the
/// schedule, than the quickest turn of that player.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadReport {
    /// Players in all matches.
    pub players: u64,
    /// Those who lost their connection, or did not play to the end.
    pub dropped: u64,
    /// Turns received, summed over the players.
    pub turns: u64,
    /// The median lateness.
    pub turn_late_p50_ms: f64,
    /// Its 99th percentile.
    pub turn_late_p99_ms: f64,
    /// The worst.
    pub turn_late_max_ms: f64,
    /// Why the first dropped player was.
    pub first_failure: Option<String>,
}

enum PlayerEvent {
    Joined,
    Playing,
    Done(Tally),
}

/// One player's end, and how many of its turns arrived at each offset from the schedule.
#[derive(Default)]
struct Tally {
    failure: Option<String>,
    offsets: BTreeMap<i64, u64>,
}

impl Load {
    /// So many matches at once, each of so many players and so long.
    pub fn new(matches: u32, players: u16, seconds: u32) -> Self {
        Self { matches, players, seconds }
    }

    /// Plays the matches on the relay at `HOST:PORT`, on the calling thread, which must not be in
    /// an async runtime.
    ///
    /// # Errors
    /// When a player is refused or lost before all have started.
    pub fn run(
        &self,
        address: &str,
        trust: impl Into<Trust>,
        progress: impl FnMut(LoadProgress),
    ) -> Result<LoadReport> {
        let relay = Destination::resolve(address, trust.into())?;
        tercio_quic::runtime()?.block_on(async {
            let ((news, heard), (go, going)) = (mpsc::unbounded_channel(), watch::channel(None));
            let mut players = JoinSet::new();
            self.spawn(
                &relay,
                &Shared { news, going, handshakes: Arc::new(Semaphore::new(HANDSHAKES_AT_ONCE)) },
                &mut players,
            )?;
            let report = follow(players.len() as u64, heard, &go, progress).await?;
            players.join_all().await;
            Ok(report)
        })
    }

    fn spawn(&self, relay: &Destination, shared: &Shared, players: &mut JoinSet<()>) -> Result<()> {
        let header =
            Header::new(GAME.name(), Start::new(0, 10).with_players(self.players), Vec::new());
        // The first match is still on when the last has played for the wanted time.
        let seconds = u64::from(self.seconds) + (STAGGER * self.matches).as_secs();
        let config = MatchConfig::new(header.with_limit_seconds(seconds), Settings::default());
        let (run, mut socket) = (hex(&random_bytes::<4>()), None::<Endpoint>);
        for number in
            (0..self.matches).flat_map(|number| std::iter::repeat_n(number, self.players.into()))
        {
            let identity = Identity::generate();
            let options =
                PeerOptions::new(GAME, identity.fingerprint().into(), 1).with_auto_ready(false);
            let endpoint =
                match socket.filter(|_| !players.len().is_multiple_of(PLAYERS_PER_SOCKET)) {
                    Some(endpoint) => endpoint.with_identity(identity),
                    None => Endpoint::toward(relay, identity)?,
                };
            socket = Some(endpoint.clone());
            let options = options.with_match_name(format!("load-{run}-{number}"));
            let options = options.with_description(Some(config.clone().into()));
            let connector = Connector::new(endpoint, Origin::At(relay.clone()), false);
            let playing = play(shared.clone(), connector, options, STAGGER * number);
            let wait = JOIN_GAP * players.len() as u32;
            players.spawn(async move {
                sleep(wait).await;
                playing.await;
            });
        }
        Ok(())
    }
}

async fn follow(
    players: u64,
    mut heard: mpsc::UnboundedReceiver<PlayerEvent>,
    go: &watch::Sender<Option<Instant>>,
    mut progress: impl FnMut(LoadProgress),
) -> Result<LoadReport> {
    let (mut report, mut lateness) =
        (LoadReport { players, ..LoadReport::default() }, BTreeMap::new());
    let (mut joined, mut playing, mut next_second) = (0, 0, Instant::now());
    loop {
        let news = tokio::select! {
            news = heard.recv() => news,
            () = sleep_until(next_second), if playing == players => {
                next_second += Duration::from_secs(1);
                progress(LoadProgress::Second);
                continue;
            }
        };
        match news {
            None => return Ok(report.with_lateness(&lateness)),
            Some(PlayerEvent::Joined) => {
                joined += 1;
                progress(LoadProgress::Joined);
                if joined == players {
                    go.send_replace(Some(Instant::now()));
                }
            }
            Some(PlayerEvent::Playing) => {
                playing += 1;
                if playing == players {
                    next_second = Instant::now() + Duration::from_secs(1);
                    progress(LoadProgress::Started);
                }
            }
            Some(PlayerEvent::Done(Tally { failure: Some(why), .. })) if playing < players => {
                return Err(Error::new(
                    ErrorKind::Refused,
                    format_args!("after {joined} of {players} players: {why}"),
                ));
            }
            Some(PlayerEvent::Done(tally)) => report.add(tally, &mut lateness),
        }
    }
}

impl LoadReport {
    fn add(&mut self, tally: Tally, lateness: &mut BTreeMap<i64, u64>) {
        self.dropped += u64::from(tally.failure.is_some());
        self.first_failure = self.first_failure.take().or(tally.failure);
        let quickest = tally.offsets.keys().next().copied().unwrap_or(0);
        for (offset, count) in tally.offsets {
            *lateness.entry(offset - quickest).or_default() += count;
            self.turns += count;
        }
    }

    fn with_lateness(self, lateness: &BTreeMap<i64, u64>) -> Self {
        let percentile = |percent: u64| {
            let mut wanted = (self.turns * percent).div_ceil(100);
            let reached = lateness.iter().find(|&(_, &count)| {
                wanted = wanted.saturating_sub(count);
                wanted == 0
            });
            reached.map_or(0.0, |(steps, _)| (steps * RESOLUTION_US) as f64 / 1000.0)
        };
        Self {
            turn_late_p50_ms: percentile(50),
            turn_late_p99_ms: percentile(99),
            turn_late_max_ms: percentile(100),
            ..self
        }
    }
}

#[derive(Clone)]
struct Shared {
    news: mpsc::UnboundedSender<PlayerEvent>,
    /// When all had joined.
    going: watch::Receiver<Option<Instant>>,
    handshakes: Arc<Semaphore>,
}

async fn play(
    Shared { news, mut going, handshakes }: Shared,
    connector: Arc<Connector>,
    options: PeerOptions,
    delay: Duration,
) {
    let mut place = handshakes.acquire().await.ok();
    let clock = Clock::default();
    let (mut peer, mut transport) =
        (Peer::join(clock.now(), options), QuicTransport::new(clock, Some(connector)));
    let (mut tally, mut received, mut is_ready) = (Tally::default(), 0, false);
    let mut start = std::pin::pin!(async {
        let all_joined = going.wait_for(Option::is_some).await.ok().and_then(|moment| *moment);
        sleep_until(all_joined.unwrap_or_else(Instant::now) + delay).await;
    });
    while !peer.is_finished() {
        peer.flush(&mut transport);
        tokio::select! {
            () = transport.ready(peer.poll_timeout()) => peer.receive(clock.now(), &mut transport),
            () = &mut start, if !is_ready => {
                is_ready = true;
                peer.request(clock.now(), Request::SetReady(true));
            }
        }
        // The opening turn only starts the clock, and has no time at which it is due.
        for turn in std::mem::replace(&mut received, peer.turns_received()).max(1)..received {
            let offset_us = clock.now().as_micros() as i64 - turn as i64 * TURN.as_micros() as i64;
            *tally.offsets.entry(offset_us.div_euclid(RESOLUTION_US)).or_default() += 1;
        }
        take_steps(&mut peer, clock);
        while let Some(event) = peer.poll_event() {
            match event {
                Event::Joined { .. } if place.take().is_some() => {
                    drop(news.send(PlayerEvent::Joined))
                }
                Event::Started => drop(news.send(PlayerEvent::Playing)),
                other => tally.failure = tally.failure.take().or(failure(&other)),
            }
        }
    }
    let _ = news.send(PlayerEvent::Done(tally));
    peer.flush(&mut transport);
    transport.shut_down(Duration::from_secs(1)).await;
}

fn take_steps(peer: &mut Peer, clock: Clock) {
    while let Some(step) = peer.poll_step(clock.now()) {
        let answer = match step {
            Step::Start(_) | Step::Load(_) => Answer::Done,
            Step::Hash => Answer::Hash(StateHash::default()),
            Step::Save => Answer::Snapshot(Vec::new()),
            Step::Compare(_) => Answer::Differences(Vec::new()),
            Step::Finish => Answer::Outcome(Outcome::default().ended(EndReason::TimeLimit)),
            Step::Turn { turn, .. }
                if (turn.number() + u64::from(peer.seat().unwrap_or_default().0))
                    .is_multiple_of(2) =>
            {
                let _ = peer.submit(clock.now(), COMMAND.to_vec());
                continue;
            }
            _ => continue,
        };
        peer.answer(clock.now(), answer);
    }
}

fn failure(event: &Event) -> Option<String> {
    match event {
        Event::LinkLost => Some("the relay was silent for two seconds".into()),
        Event::Ended(Ending::Failed(failure)) => Some(failure.to_string()),
        Event::Ended(Ending::Finished(verdict))
            if verdict.outcome().end() != Some(EndReason::TimeLimit) =>
        {
            Some("the match was ended early".into())
        }
        _ => None,
    }
}
