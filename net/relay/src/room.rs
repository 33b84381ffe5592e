//! One match: a task that owns its host, its connections and its journal.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tercio_core::{Header, SeatId};
use tercio_proto::{Host, Machine, Phase, SyncMode, Verdict};
use tercio_quic::door::{Listing, Reply};
use tercio_quic::{Channel, Links};
use tokio::sync::mpsc;
use tracing::info;

use crate::hub::{Hub, phase_name};
use crate::journal::Journal;
use crate::papers::Papers;

/// How long a lobby that a player made outlives its last visitor, who may only be reconnecting.
const EMPTY_LOBBY_TIME: Duration = Duration::from_secs(15);
const LAST_WORDS_TIME: Duration = Duration::from_secs(2);

/// The rest of the relay's view of a match.
pub(crate) struct Room {
    pub(crate) papers: Arc<Papers>,
    description: Listing,
    /// Each caller in the queue holds a connection, so the limit on those bounds it.
    orders: mpsc::UnboundedSender<Order>,
    status: Mutex<Status>,
}

#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) phase: Phase,
    pub(crate) turns: u64,
    pub(crate) players: u32,
    pub(crate) spectators: u32,
    pub(crate) journal_fails: bool,
    pub(crate) verdict: Option<Arc<Verdict>>,
    /// Whether the replay is stored, or never will be.
    pub(crate) is_settled: bool,
    pub(crate) has_replay: bool,
}

pub(crate) enum Order {
    Enter(Box<Channel>, Option<SeatId>),
    /// Comes every second.
    Review,
    /// Ends the match if it has not started.
    CloseLobby,
    /// Ends the match as abandoned.
    Abort,
    /// Stops serving it, and keeps the journal for the next start.
    Suspend,
}

impl Room {
    pub(crate) fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn order(&self, order: Order) {
        if let Err(mpsc::error::SendError(Order::Enter(channel, _))) = self.orders.send(order) {
            tokio::spawn(channel.close_with(Reply::Refused("the match is over".into())));
        }
    }

    pub(crate) fn listing(&self) -> Listing {
        let (mut listing, status) = (self.description.clone(), self.status());
        (listing.phase, listing.turns) = (phase_name(status.phase), status.turns);
        (listing.players, listing.spectators) = (status.players, status.spectators);
        listing
    }
}

/// Starts the match's task.
pub(crate) fn open(hub: Arc<Hub>, header: &Header, host: Host, journal: Journal) -> Arc<Room> {
    let papers = journal.papers().clone();
    let mut description = Listing::default();
    (description.name, description.game) = (papers.name.clone(), header.game().to_owned());
    (description.revision, description.seats) =
        (header.start().revision(), header.start().seats().len() as u32);
    description.locked = papers.password.is_some() || papers.is_matchmade();
    let status = Mutex::new(Status {
        phase: host.phase(),
        turns: host.turns(),
        players: 0,
        spectators: 0,
        journal_fails: false,
        verdict: None,
        is_settled: false,
        has_replay: false,
    });
    let (orders, inbox) = mpsc::unbounded_channel();
    let room = Arc::new(Room { papers, description, orders, status });
    let (opened, links) = (Instant::now(), Links::new(hub.clock));
    let task = Task {
        place: Place { hub, room: room.clone() },
        host,
        links,
        journal,
        opened,
        last_visited: opened,
    };
    if task.host.config().settings().sync == SyncMode::State {
        // Its host simulates, which must not delay the turns of other matches.
        let (runtime, thread) = (tokio::runtime::Handle::current(), std::thread::Builder::new());
        if let Err(cause) =
            thread.name("referee".into()).spawn(move || runtime.block_on(task.run(inbox)))
        {
            tracing::warn!(id = %room.papers.id, %cause, "referee cannot start");
        }
    } else {
        tokio::spawn(task.run(inbox));
    }
    room
}

/// A match's place in the hub, given up however its task ends.
struct Place {
    hub: Arc<Hub>,
    room: Arc<Room>,
}

impl Drop for Place {
    fn drop(&mut self) {
        self.hub.remove(&self.room.papers);
    }
}

struct Task {
    place: Place,
    host: Host,
    links: Links,
    journal: Journal,
    opened: Instant,
    last_visited: Instant,
}

impl Task {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Order>) {
        let is_over = loop {
            self.journal.keep(&mut self.host, &self.place.room).await;
            self.links.flush(&mut self.host, |_| std::future::pending());
            self.report();
            if self.host.is_finished() {
                break true;
            }
            tokio::select! {
                biased;
                order = inbox.recv() => match order {
                    Some(Order::Suspend) | None => break false,
                    Some(order) => self.obey(order),
                },
                happening = self.links.next() => self.step(happening),
            }
        };
        drop(inbox);
        tokio::join!(
            self.links.close(LAST_WORDS_TIME),
            self.journal.close(is_over, &self.place.room)
        );
    }

    fn step(&mut self, happening: tercio_quic::Happening) {
        let (hub, turns) = (&self.place.hub, self.host.turns());
        let lateness = self.links.timer_lateness();
        self.links.feed(&mut self.host, happening);
        if self.host.turns() > turns {
            hub.metrics.turns.inc_by(self.host.turns() - turns);
            hub.metrics.seal_lateness.observe(lateness.as_secs_f64());
        }
    }

    fn obey(&mut self, order: Order) {
        let (id, now) = (self.place.room.papers.id, self.place.hub.clock.now());
        let in_lobby = self.host.phase() == Phase::Lobby;
        let why = match order {
            Order::Enter(channel, seat) => {
                let welcome = Reply::Welcome { id: id.to_string() };
                return self.links.accept(&mut self.host, *channel, Some(welcome), seat);
            }
            Order::Review if in_lobby => self.why_lobby_is_idle(),
            Order::CloseLobby if in_lobby => Some("the relay is draining"),
            Order::Abort => Some("the API asked for it"),
            _ => None,
        };
        self.place.room.status().journal_fails = self.journal.review();
        if let Some(why) = why {
            info!(%id, why, "match aborted");
            self.host.abort(now);
        }
    }

    fn why_lobby_is_idle(&mut self) -> Option<&'static str> {
        let has_referee = self.place.hub.games.referee_for(self.host.config()).is_some();
        let visitors =
            self.host.players() + self.host.spectators().saturating_sub(has_referee.into());
        if visitors > 0 || self.place.room.papers.is_matchmade() {
            self.last_visited = Instant::now();
        }
        if self.opened.elapsed().as_secs() >= u64::from(self.place.hub.config.limits.lobby_seconds)
        {
            Some("it did not start within limits.lobby_seconds")
        } else {
            (self.last_visited.elapsed() > EMPTY_LOBBY_TIME).then_some("its lobby is empty")
        }
    }

    fn report(&self) {
        let (Place { hub, room }, host) = (&self.place, &self.host);
        let mut status = room.status();
        (status.phase, status.turns) = (host.phase(), host.turns());
        (status.players, status.spectators) = (host.players() as u32, host.spectators() as u32);
        if let Some(verdict) = host.verdict().filter(|_| status.verdict.is_none()) {
            status.verdict = Some(Arc::new(verdict.clone()));
            drop(status);
            let (confirmation, winner) = (verdict.label().to_string(), verdict.outcome().winner());
            info!(id = %room.papers.id, turns = verdict.turns(), confirmation, winner, "match ended");
            hub.metrics.finished.get_or_create(&[("confirmation", confirmation)]).inc();
            hub.release_name(&room.papers);
        }
    }
}
