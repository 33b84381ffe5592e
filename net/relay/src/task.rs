//! One match: a task that owns its host, its connections and its journal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tercio_proto::{Host, Machine, Phase, SyncMode};
use tercio_quic::door::Reply;
use tercio_quic::{Happening, Links};
use tokio::sync::mpsc;
use tracing::{info, warn};

use crate::hub::Hub;
use crate::journal::Journal;
use crate::room::{Order, Room};

/// How long a lobby that a player made outlives its last visitor, who may only be reconnecting.
const EMPTY_LOBBY_TIME: Duration = Duration::from_secs(15);
const LAST_WORDS_TIME: Duration = Duration::from_secs(2);

/// Starts the match's task.
pub(crate) fn start(hub: Arc<Hub>, host: Host, journal: Journal) -> Arc<Room> {
    let (room, inbox) = Room::new(journal.papers().clone(), &host);
    let room = Arc::new(room);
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
            warn!(id = %room.papers.id, %cause, "referee cannot start");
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

    fn step(&mut self, happening: Happening) {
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
        let visitors = self.host.players() + self.host.spectators();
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
            let (confirmation, winner) =
                (verdict.confirmation().to_string(), verdict.outcome().winner());
            let (id, turns, fault) = (room.papers.id, verdict.turns(), host.referee_fault());
            info!(%id, turns, confirmation, winner, fault, "match ended");
            hub.metrics.finished.get_or_create(&[("confirmation", confirmation)]).inc();
            hub.release_name(&room.papers);
        }
    }
}
