//! One match: a task that owns its host, its connections and its journal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tercio_proto::{Host, Machine, Phase, SyncMode};
use tercio_quic::door::Reply;
use tercio_quic::{Charge, Happening, Links};
use tokio::sync::mpsc;
use tracing::{info, warn};

use crate::hub::Hub;
use crate::journal::Journal;
use crate::memory::MATCH_BYTES;
use crate::room::{Order, Room};

/// How long a lobby that a player made outlives its last visitor, who may only be reconnecting.
const EMPTY_LOBBY_TIME: Duration = Duration::from_secs(15);
/// How long a ready lobby waits for a relay that cannot take it, before it is closed.
const START_PATIENCE: Duration = Duration::from_secs(10);
const LAST_WORDS_TIME: Duration = Duration::from_secs(2);

/// Starts the match's task.
pub(crate) fn start(hub: Arc<Hub>, mut host: Host, journal: Journal) -> Arc<Room> {
    host.hold_start();
    let (room, inbox) = Room::new(journal.papers().clone(), &host);
    let (room, charge) = (Arc::new(room), hub.memory.players.empty_charge());
    room.status().result = journal.recovered_result();
    let (opened, links) = (Instant::now(), Links::new(hub.clock));
    let mut task = Task {
        place: Place { hub, room: room.clone() },
        host,
        links,
        journal,
        charge,
        opened,
        last_visited: opened,
        refused_since: None,
        has_summoned: false,
    };
    task.measure();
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
    charge: Charge,
    opened: Instant,
    last_visited: Instant,
    /// Since when the lobby has been ready while the relay could not take it.
    refused_since: Option<Instant>,
    /// Whether a referee has been called for the host's present wish for one.
    has_summoned: bool,
}

impl Task {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Order>) {
        loop {
            self.consider_start();
            self.journal.keep(&mut self.host, &self.place.room).await;
            self.host.set_journalled(self.journal.synced_turns());
            self.summon_referee();
            self.links.flush(&mut self.host, |_| std::future::pending());
            self.report();
            if self.host.is_finished() {
                break;
            }
            tokio::select! {
                biased;
                order = inbox.recv() => match order {
                    Some(Order::Suspend) | None => break,
                    Some(order) => self.obey(order),
                },
                happening = self.links.next() => self.step(happening),
            }
        }
        drop(inbox);
        tokio::join!(
            self.links.close(LAST_WORDS_TIME),
            self.journal.close(self.host, &self.place.room)
        );
    }

    fn consider_start(&mut self) {
        let (hub, refused_since) = (&self.place.hub, self.refused_since.take());
        if !self.host.wants_to_start() {
            return;
        }
        match hub.admit_start(self.host.players() + self.host.spectators()) {
            Ok(true) => self.host.allow_start(hub.clock.now()),
            Ok(false) => {}
            Err(refusal) if refused_since.is_some_and(|since| since.elapsed() > START_PATIENCE) => {
                info!(id = %self.place.room.papers.id, why = refusal.message, "lobby closed");
                hub.metrics.count_refusal(refusal.reason);
                self.host.refuse_start(&refusal.message);
            }
            Err(_) => self.refused_since = refused_since.or_else(|| Some(Instant::now())),
        }
    }

    fn summon_referee(&mut self) {
        let (Place { hub, room }, is_wanted) = (&self.place, self.host.wants_referee());
        if !std::mem::replace(&mut self.has_summoned, is_wanted)
            && is_wanted
            && let Some(referee) = hub.games.referee_for(self.host.config())
        {
            tokio::spawn(referee.summon(hub.clone(), room.clone()));
        }
    }

    /// Brings up to date what takes too long to work out after every packet.
    fn measure(&mut self) {
        let room = &self.place.room;
        let memory_bytes = MATCH_BYTES + self.host.memory_bytes() + self.journal.memory_bytes();
        self.charge.set(memory_bytes);
        for (key, address) in self.links.remotes() {
            room.players().entry(key).and_modify(|known| *known = Some(address));
        }
        let (journal_trouble, mut status) = (self.journal.review(), room.status());
        status.setup_bytes = self.host.config().header().setup().len();
        (status.memory_bytes, status.journal_trouble) = (memory_bytes, journal_trouble);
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
            Order::Enter(channel, ticket) => {
                let welcome = Reply::Welcome { id: id.to_string() };
                return self.links.accept(&mut self.host, *channel, Some(welcome), ticket);
            }
            Order::Review if in_lobby => self.why_lobby_is_idle(),
            Order::CloseLobby if in_lobby => Some("the relay is draining"),
            Order::Abort(why) => Some(why),
            _ => None,
        };
        self.measure();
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
        hub.announce_result(host, room);
        let mut status = room.status();
        (status.phase, status.turns) = (host.phase(), host.turns());
        (status.players, status.spectators) = (host.players() as u32, host.spectators() as u32);
    }
}
