//! One match: a task that owns its host, its connections and its journal.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

use tercio_proto::{Host, Machine, PeerId, Phase};
use tercio_quic::{Charge, Fingerprint, QuicTransport};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::timeout;
use tracing::{info, warn};

use crate::bans::{BanSubject, Target};
use crate::capacity;
use crate::description::Holder;
use crate::games::RefereeScope;
use crate::hub::Hub;
use crate::journal::Journal;
use crate::memory::MATCH_BYTES;
use crate::reporter::Reporter;
use crate::room::{REMOVED_FROM_LOBBY, Room, RoomCommand};

/// How long a lobby that a player made outlives its last visitor, who may only be reconnecting.
const EMPTY_LOBBY_TIME: Duration = Duration::from_secs(15);
/// How long a ready lobby waits for a relay that cannot take it, before it is closed.
const START_TIMEOUT: Duration = Duration::from_secs(10);
const REVIEW_INTERVAL: Duration = Duration::from_millis(500);
const LINGER_TIME: Duration = Duration::from_secs(2);

/// Starts the match's task.
pub(crate) fn start(hub: Arc<Hub>, mut host: Host, journal: Journal) -> Arc<Room> {
    host.hold_start();
    host.set_page(hub.page());
    let result = journal.recovered_result();
    if let Some(verdict) = result.as_ref().and_then(|footer| footer.verdict(host.turns())) {
        host.set_verdict(verdict);
    }
    let (room, inbox) = Room::new(journal.meta().clone(), &host);
    let (room, charge) = (Arc::new(room), hub.memory.players.empty_charge());
    room.status().result = result;
    let (opened, transport) = (Instant::now(), QuicTransport::new(hub.clock, None));
    let mut task = Task {
        reporter: Reporter::new(hub.clone(), room.clone()),
        registration: Registration { hub, room: room.clone() },
        inbox,
        host,
        transport,
        journal,
        charge,
        opened,
        last_visited: opened,
        refused_since: None,
        referee: OnCall::Unneeded,
    };
    task.measure();
    spawn(task);
    room
}

/// While its host simulates, a match has a thread of its own, so that it delays no other's turns.
fn spawn(task: Task) {
    if !task.host.has_referee() {
        return drop(tokio::spawn(task.run()));
    }
    // The task follows the thread, so that it is not lost if no thread can be made.
    let (runtime, (hand_over, handed)) =
        (tokio::runtime::Handle::current(), sync_channel::<Task>(1));
    let work = move || handed.recv().map(|task| runtime.block_on(task.run()));
    match std::thread::Builder::new().name("referee".into()).spawn(work) {
        Ok(_) => drop(hand_over.send(task)),
        Err(cause) => {
            warn!(id = %task.registration.room.meta.id, %cause, "the referee shares its thread with other matches");
            tokio::spawn(task.run());
        }
    }
}

/// A match's place in the hub, given up however its task ends.
struct Registration {
    hub: Arc<Hub>,
    room: Arc<Room>,
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.hub.rooms.remove(&self.room.meta);
    }
}

struct Task {
    registration: Registration,
    inbox: mpsc::UnboundedReceiver<RoomCommand>,
    host: Host,
    transport: QuicTransport,
    journal: Journal,
    reporter: Reporter,
    charge: Charge,
    opened: Instant,
    last_visited: Instant,
    /// Since when the lobby has been ready while the relay could not take it.
    refused_since: Option<Instant>,
    referee: OnCall,
}

/// Where a match stands with the relay's few places for referees on call.
enum OnCall {
    Unneeded,
    Queued,
    AtWork { _place: OwnedSemaphorePermit },
}

impl Task {
    async fn run(mut self) {
        let has_own_thread = self.host.has_referee();
        loop {
            self.consider_start();
            let Registration { hub, room } = &self.registration;
            // What follows from losing the referee must not be journalled for the next start.
            if hub.is_stopping() && room.watchdog().referee.is_cancelled() {
                break;
            }
            room.watchdog().note_answer(true);
            self.journal.keep(&mut self.host, room).await;
            room.watchdog().note_answer(false);
            self.host.set_journalled(self.journal.synced_turns());
            self.host.flush(&mut self.transport);
            self.tend_referee();
            self.report();
            if self.host.is_finished() {
                break;
            } else if self.host.has_referee() != has_own_thread {
                // The task moves to a thread of its own, or back.
                return spawn(self);
            }
            tokio::select! {
                biased;
                command = self.inbox.recv() => match command {
                    Some(RoomCommand::Suspend) | None => break,
                    Some(command) => self.handle_command(command),
                },
                () = self.transport.ready(self.host.poll_timeout()) => self.step(),
            }
        }
        drop((self.inbox, self.referee));
        let closing = async {
            let mut closed = std::pin::pin!(self.journal.close(self.host, &self.registration.room));
            let events = loop {
                // The end is told even while the disk keeps the journal from closing.
                match timeout(REVIEW_INTERVAL, closed.as_mut()).await {
                    Ok(events) => break events,
                    Err(_) => self.reporter.review(),
                }
            };
            if let Some(events) = events {
                events.into_iter().for_each(|it| self.reporter.tell(it));
                self.reporter.conclude().await;
            }
        };
        tokio::join!(self.transport.shut_down(LINGER_TIME), closing);
    }

    fn consider_start(&mut self) {
        let (hub, refused_since) = (&self.registration.hub, self.refused_since.take());
        if !self.host.wants_to_start() {
            return;
        }
        match capacity::admit_start(hub, self.host.players() + self.host.spectators()) {
            Ok(true) => self.host.allow_start(hub.clock.now()),
            Ok(false) => {}
            Err(refusal) if refused_since.is_some_and(|since| since.elapsed() > START_TIMEOUT) => {
                info!(id = %self.registration.room.meta.id, why = refusal.message, "lobby closed");
                hub.metrics.count_refusal(refusal.reason);
                self.cancel(&refusal.message);
            }
            Err(_) => self.refused_since = refused_since.or_else(|| Some(Instant::now())),
        }
    }

    /// Queues for a referee's place, or gives it back. A matchmaker's matches have places of their
    /// own, which no player's own match can take.
    fn tend_referee(&mut self) {
        let Registration { hub, room } = &self.registration;
        match self.referee {
            OnCall::Unneeded if self.host.wants_referee() => {
                let is_matchmade = room.meta.is_matchmade();
                let places = if is_matchmade { &hub.api_referees } else { &hub.player_referees };
                let (place, room) = (places.clone().acquire_owned(), room.clone());
                tokio::spawn(
                    async move { place.await.map(|it| room.send(RoomCommand::Referee(it))) },
                );
                self.referee = OnCall::Queued;
            }
            OnCall::AtWork { .. } if !self.host.has_referee() => self.referee = OnCall::Unneeded,
            _ => {}
        }
    }

    fn start_referee(&mut self, place: OwnedSemaphorePermit) {
        let make = self.registration.hub.games.referee(self.host.config(), RefereeScope::OnCall);
        if let Some(make) = make.filter(|_| self.host.wants_referee()) {
            let id = self.registration.room.meta.id;
            info!(%id, "the players' reports do not settle the match; simulating it");
            self.host.set_referee(make());
        }
        self.referee = OnCall::AtWork { _place: place };
    }

    /// Brings up to date what takes too long to work out after every packet.
    fn measure(&mut self) {
        let room = &self.registration.room;
        let memory_bytes = MATCH_BYTES + self.host.memory_bytes() + self.journal.memory_bytes();
        self.charge.set(memory_bytes);
        // A late player has no seat in the charter.
        for owner in self.host.owners().into_iter().flatten() {
            room.players().entry(Fingerprint::from_bytes(owner.0)).or_default();
        }
        for (key, address) in self.transport.remotes() {
            room.players().entry(key).and_modify(|known| *known = Some(address));
        }
        let (journal_trouble, roster, mut status) =
            (self.journal.review(), self.roster(), room.status());
        // The roster of a lobby that was closed says who kept it from starting.
        if status.cancelled.is_none() {
            status.roster = roster.into();
        }
        status.setup_bytes = self.host.config().header().setup().len();
        (status.memory_bytes, status.journal_trouble) = (memory_bytes, journal_trouble);
    }

    fn step(&mut self) {
        let (hub, turns) = (&self.registration.hub, self.host.turns());
        let now = hub.clock.now();
        let due = self.host.poll_timeout().unwrap_or(now);
        let lateness = Duration::from(now).saturating_sub(due.into());
        self.host.receive(now, &mut self.transport);
        if self.host.turns() > turns {
            hub.metrics.turns.inc_by(self.host.turns() - turns);
            hub.metrics.seal_lateness.observe(lateness.as_secs_f64());
        }
    }

    fn handle_command(&mut self, command: RoomCommand) {
        let (id, now) = (self.registration.room.meta.id, self.registration.hub.clock.now());
        let in_lobby = self.host.phase() == Phase::Lobby;
        let why = match command {
            RoomCommand::Enter(pending, access) => {
                self.host.set_access(access);
                self.transport.accept(*pending);
                return self.step();
            }
            RoomCommand::Referee(place) => return self.start_referee(place),
            RoomCommand::Review if in_lobby => self.why_lobby_is_idle(),
            RoomCommand::CloseLobby if in_lobby => Some("the relay is shutting down"),
            RoomCommand::Abort(why) => Some(why),
            RoomCommand::Remove(target) => self.remove(&target),
            _ => None,
        };
        if let Some(why) = why {
            info!(%id, why, "match aborted");
            if in_lobby {
                return self.cancel(why);
            }
            self.host.abort(now);
        }
        self.measure();
    }

    /// Returns why the lobby must close, if a matchmaker's has lost a player for good.
    fn remove(&mut self, target: &Target) -> Option<&'static str> {
        let (Registration { hub, room }, roster) = (&self.registration, self.roster());
        let seated = roster.iter().map(|it| BanSubject {
            key: it.key.as_ref().and_then(|it| it.parse().ok()),
            account: it.account.as_deref(),
            address: it.address,
        });
        let seated: Vec<_> = seated.filter(|it| target.fits(*it)).collect();
        if self.host.phase() == Phase::Lobby && room.meta.is_matchmade() && !seated.is_empty() {
            return Some(REMOVED_FROM_LOBBY);
        }
        let connected = self.transport.remotes().map(|(key, address)| BanSubject {
            key: Some(key),
            account: None,
            address: Some(address.ip()),
        });
        for key in seated
            .into_iter()
            .chain(connected.filter(|it| target.fits(*it)))
            .filter_map(|it| it.key)
        {
            info!(id = %room.meta.id, %key, "player removed");
            self.host.remove(hub.clock.now(), key.into());
        }
        None
    }

    fn roster(&self) -> Vec<Holder> {
        let (accounts, remotes): (_, HashMap<_, _>) =
            (&self.registration.room.meta.accounts, self.transport.remotes().collect());
        let describe = |(number, (seat, identity)): (u16, (_, Option<PeerId>))| {
            let key = identity.map(|it| Fingerprint::from_bytes(it.0));
            Holder {
                account: accounts.get(usize::from(number)).cloned().flatten(),
                key: key.map(|it| it.to_string()),
                ready: self.host.is_ready(tercio_core::SeatId(number)),
                address: key.and_then(|it| Some(remotes.get(&it)?.ip())),
                ..Holder::new(number, seat)
            }
        };
        (0..).zip(self.host.holders()).map(describe).collect()
    }

    /// Closes the lobby, and tells its players and the API why.
    fn cancel(&mut self, why: &str) {
        self.measure();
        self.registration.room.status().cancelled = Some(why.into());
        self.host.refuse_start(&format!("the lobby is closed: {why}"));
    }

    fn why_lobby_is_idle(&mut self) -> Option<&'static str> {
        let visitors = self.host.players() + self.host.spectators();
        if visitors > 0 || self.registration.room.meta.is_matchmade() {
            self.last_visited = Instant::now();
        }
        if self.opened.elapsed().as_secs()
            >= u64::from(self.registration.hub.config.limits.lobby_seconds)
        {
            Some("it did not start within limits.lobby_seconds")
        } else {
            (self.last_visited.elapsed() > EMPTY_LOBBY_TIME).then_some("its lobby is empty")
        }
    }

    fn report(&mut self) {
        let (Registration { hub, room }, host) = (&self.registration, &self.host);
        hub.announce_result(host, room);
        let mut status = room.status();
        let has_changed = (status.phase, status.players) != (host.phase(), host.players() as u32);
        (status.phase, status.turns) = (host.phase(), host.turns());
        (status.players, status.spectators) = (host.players() as u32, host.spectators() as u32);
        drop(status);
        if has_changed {
            self.measure();
        }
        self.journal.events.drain(..).for_each(|it| self.reporter.tell(it));
        self.reporter.review();
    }
}
