//! A peer on a thread of its own, which a game reaches through a lock and never through async code.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tercio_proto::{Access, Bookmark, Machine, Peer, PeerAccess, Report, Time};
use tercio_replay::Recording;
use tokio::sync::Notify;

use crate::description::Description;
use crate::dialler::Dialler;
use crate::door::{Knock, Listing, Reply, Request, name_key};
use crate::endpoint::{Destination, Endpoint, runtime};
use crate::error::{Error, Result};
use crate::gate::{Arrival, Gate, GateLimits};
use crate::identity::Identity;
use crate::links::{Clock, Links};
use crate::secret::secret;

/// How long a closing peer may go on serving the others and fetching what its replay lacks.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How long its last messages may then take.
const LAST_WORDS_TIME: Duration = Duration::from_secs(1);

/// Where a peer's match is.
pub enum Role {
    /// Here, at this address.
    Host(SocketAddr),
    /// At the destination, which is asked to create it from the description if it is absent.
    Guest(Destination, Option<Box<Description>>),
}

/// Is told each change to the peer's [`Bookmark`], on the network's thread.
pub type KeepBookmark = dyn FnMut(Option<&Bookmark>) + Send;

/// Where a session puts what must outlast its process.
#[derive(Default)]
pub struct Storage {
    /// Takes the peer's records.
    pub recording: Option<Recording>,
    /// Takes its bookmarks.
    pub keep_bookmark: Option<Box<KeepBookmark>>,
}

/// The game's handle on a peer. The network goes on between the game's calls.
pub struct Session {
    shared: Arc<Shared>,
    address: SocketAddr,
    thread: Option<JoinHandle<io::Result<()>>>,
}

struct Shared {
    clock: Clock,
    state: Mutex<State>,
    wake_network: Notify,
    wake_game: Condvar,
}

struct State {
    peer: Peer,
    /// Whether the network has done something since the game last waited.
    has_news: bool,
    is_closing: bool,
    bytes: [u64; 2],
    recording_trouble: Option<String>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session {
    /// Binds a socket and starts the thread. `peer` was made by `clock`.
    ///
    /// # Errors
    /// When the address cannot be bound.
    pub fn start(
        (peer, clock): (Peer, Clock),
        role: Role,
        identity: Identity,
        knock: Knock,
        mut storage: Storage,
    ) -> Result<Self> {
        let state = Mutex::new(State {
            peer,
            has_news: true,
            is_closing: false,
            bytes: [0; 2],
            recording_trouble: None,
        });
        let shared = Arc::new(Shared {
            clock,
            state,
            wake_network: Notify::new(),
            wake_game: Condvar::new(),
        });
        let (theirs, (bound, binding)) = (shared.clone(), std::sync::mpsc::channel());
        // The runtime lives and dies on the thread, so the caller may be inside one of its own.
        let network = move || {
            let made = runtime().and_then(|runtime| {
                let network =
                    runtime.block_on(async { Network::bind(theirs, role, identity, knock) })?;
                Ok((runtime, network))
            });
            let _ = bound.send(
                made.as_ref().map(|(_, network)| network.endpoint.address()).map_err(Error::clone),
            );
            if let Ok((runtime, network)) = made {
                runtime.block_on(network.run(&mut storage));
            }
            storage.recording.map_or(Ok(()), Recording::close)
        };
        let thread = std::thread::Builder::new()
            .name("tercio-net".into())
            .spawn(network)
            .map_err(Error::input)?;
        match binding.recv().map_err(Error::input).flatten() {
            Ok(address) => Ok(Self { shared, address, thread: Some(thread) }),
            Err(error) => {
                let _ = thread.join();
                Err(error)
            }
        }
    }

    /// The address of this peer's socket.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The protocol's time.
    pub fn now(&self) -> Time {
        self.shared.clock.now()
    }

    /// The peer's figures, with its traffic counted as UDP payload.
    pub fn report(&self) -> Report {
        let state = self.shared.lock();
        let mut report = state.peer.report();
        [report.bytes_up, report.bytes_down] = state.bytes;
        report
    }

    /// Looks at the peer.
    pub fn read<R>(&self, read: impl FnOnce(&Peer) -> R) -> R {
        read(&self.shared.lock().peer)
    }

    /// Why the replay is not being written at present, if it is not.
    pub fn recording_trouble(&self) -> Option<String> {
        self.shared.lock().recording_trouble.clone()
    }

    /// Sleeps until a step is due, the network has news, or `limit` has passed.
    pub fn wait(&self, limit: Duration) {
        let (clock, state) = (self.shared.clock, self.shared.lock());
        let limit = clock.until(state.peer.next_step_at(clock.now())).min(limit);
        let waited =
            self.shared.wake_game.wait_timeout_while(state, limit, |state| !state.has_news);
        waited.unwrap_or_else(PoisonError::into_inner).0.has_news = false;
    }

    /// Leaves the match if it goes on, and waits for the thread and the replay.
    ///
    /// # Errors
    /// When the replay lacks part of the match.
    pub fn close(&mut self) -> io::Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        self.with(|peer, now| {
            if peer.ending().is_none() {
                peer.quit(now);
            }
        });
        self.shared.lock().is_closing = true;
        self.shared.wake_network.notify_one();
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the network thread panicked")))
    }
}

impl PeerAccess for Session {
    fn with<R>(&mut self, act: impl FnOnce(&mut Peer, Time) -> R) -> R {
        let peer = &mut self.shared.lock().peer;
        let due = peer.poll_timeout();
        let result = act(peer, self.shared.clock.now());
        let is_due_sooner = peer.poll_timeout().is_some_and(|new| due.is_none_or(|old| new < old));
        if peer.has_actions() || is_due_sooner || peer.is_finished() {
            self.shared.wake_network.notify_one();
        }
        result
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// The thread's side.
struct Network {
    shared: Arc<Shared>,
    endpoint: Endpoint,
    gate: Gate,
    links: Links,
    dialler: Arc<Dialler>,
    /// Any peer may come to host, so each keeps the door as the origin does.
    name: String,
    access: Access,
    /// The bookmark that was last stored.
    bookmark: Option<Bookmark>,
}

impl Network {
    fn bind(shared: Arc<Shared>, role: Role, identity: Identity, knock: Knock) -> Result<Self> {
        let limits = GateLimits::default();
        let (endpoint, origin, description) = match role {
            Role::Host(address) => {
                (Endpoint::bind(address, identity, limits.handshakes)?, None, None)
            }
            Role::Guest(origin, description) => {
                (Endpoint::toward(&origin, identity)?, Some(origin), description)
            }
        };
        let password = knock.credentials.password.as_deref().map(secret);
        let bookmark = shared.lock().peer.bookmark();
        Ok(Self {
            gate: Gate::new(&endpoint, limits),
            links: Links::new(shared.clock),
            name: knock.name.clone(),
            access: Access { password, ..Access::default() },
            bookmark,
            dialler: Dialler::new(endpoint.clone(), origin, knock, description.map(|it| *it)),
            shared,
            endpoint,
        })
    }

    async fn run(mut self, storage: &mut Storage) {
        let shared = self.shared.clone();
        let mut closing_since = None;
        while !self.flush(storage) {
            let (accepts, is_closing) = {
                let state = shared.lock();
                (state.peer.accepts_peers(), state.is_closing)
            };
            let deadline = is_closing.then(|| {
                *closing_since.get_or_insert_with(tokio::time::Instant::now) + CLOSING_TIME
            });
            tokio::select! {
                happening = self.links.next() => self.links.feed(&mut shared.lock().peer, happening),
                () = shared.wake_network.notified() => {}
                arrival = self.gate.next(), if accepts => self.answer(arrival),
                () = async { tokio::time::sleep_until(deadline.expect("guarded")).await }, if is_closing => break,
            }
        }
        self.links.close(LAST_WORDS_TIME).await;
        self.endpoint.close().await;
    }

    /// Does what the peer asks. Returns whether it is finished.
    fn flush(&mut self, storage: &mut Storage) -> bool {
        let state = &mut *self.shared.lock();
        if let Some(keep) = &mut storage.keep_bookmark {
            let stored = std::mem::replace(&mut self.bookmark, state.peer.bookmark());
            if stored != self.bookmark {
                keep(self.bookmark.as_ref());
            }
        }
        self.links.flush(&mut state.peer, |target| self.dialler.clone().dial(target));
        if let Some(recording) = &storage.recording {
            std::iter::from_fn(|| state.peer.poll_record())
                .for_each(|record| recording.add(record));
            state.recording_trouble = recording.trouble();
        }
        state.bytes = self.links.bytes();
        state.has_news = true;
        self.shared.wake_game.notify_one();
        state.peer.is_finished()
    }

    fn answer(&mut self, arrival: Arrival) {
        let Arrival::Admitted(channel, request) = arrival else { return };
        let peer = &mut self.shared.lock().peer;
        let admit = |given| match peer.knows(channel.key().into()) {
            true => Ok(None),
            false => self.access.admit(given),
        };
        let admission = match &request {
            Request::Peer(given) if admit(given).is_ok() => {
                return self.links.accept(peer, *channel, None, None);
            }
            // This peer may not have heard of the caller yet. The caller will try again.
            Request::Peer(_) => return,
            Request::List {} => {
                let listing = listing(peer, &self.name, self.access.password.is_some());
                let reply = Reply::Matches { matches: listing.into_iter().collect() };
                return drop(tokio::spawn(channel.close_with(reply)));
            }
            Request::Join(knock) if name_key(&knock.name) != name_key(&self.name) => Err(format!(
                "this host has no match {:?}; its match is {:?}",
                knock.name, self.name
            )),
            Request::Join(knock) => admit(&knock.credentials),
        };
        match admission {
            Ok(_) => {
                self.links.accept(peer, *channel, Some(Reply::Welcome { id: String::new() }), None)
            }
            Err(why) => drop(tokio::spawn(channel.close_with(Reply::Refused { message: why }))),
        }
    }
}

/// The one match that a player hosts.
fn listing(peer: &Peer, name: &str, locked: bool) -> Option<Listing> {
    let (header, lobby) = (peer.header()?, peer.lobby()?);
    let phase = match (peer.ending(), lobby.is_closed()) {
        (Some(_), _) => "finished",
        (None, true) => "playing",
        (None, false) => "lobby",
    };
    Some(Listing {
        name: name.into(),
        game: header.game().into(),
        revision: header.start().revision(),
        phase: phase.into(),
        seats: lobby.seats().len() as u32,
        players: lobby.seats().iter().filter(|seat| seat.identity().is_some()).count() as u32,
        spectators: 0,
        turns: peer.turns_received(),
        locked,
    })
}
