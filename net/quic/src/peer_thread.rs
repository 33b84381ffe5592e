//! A peer on a thread of its own, which a game reaches through a lock and never through async code.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tercio_proto::{Bookmark, Machine, Peer, PeerAccess, Report, Time};
use tercio_record::Recording;
use tokio::sync::Notify;

use crate::acceptor::{AcceptLimits, Acceptor, Arrival};
use crate::clock::Clock;
use crate::connector::Connector;
use crate::endpoint::{Destination, Endpoint, runtime};
use crate::error::{Error, Result};
use crate::identity::Identity;
use crate::transport::QuicTransport;

/// How long a closing peer may go on serving the others and fetching what its replay lacks.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How long its last messages may then take.
const LINGER_TIME: Duration = Duration::from_secs(1);

/// Where a peer's match is.
pub enum Origin {
    /// Here, at this address.
    Here(SocketAddr),
    /// At a relay or a hosting player.
    At(Destination),
}

/// Is told the peer's [`Bookmark`] and each change to it, on the network's thread.
pub type KeepBookmark = dyn FnMut(Option<&Bookmark>) + Send;

/// Where a peer's thread puts what must outlast its process.
#[derive(Default)]
pub struct Storage {
    /// Takes the peer's records.
    pub recording: Option<Recording>,
    /// Takes its bookmarks.
    pub keep_bookmark: Option<Box<KeepBookmark>>,
}

/// The game's handle on a peer. The network goes on between the game's calls.
pub struct PeerThread {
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

impl PeerThread {
    /// Binds a socket and starts the thread. `peer` was made by `clock`.
    ///
    /// # Errors
    /// When the address cannot be bound.
    pub fn start(
        (peer, clock): (Peer, Clock),
        origin: Origin,
        identity: Identity,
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
                    runtime.block_on(async { Network::bind(theirs, origin, identity) })?;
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

impl PeerAccess for PeerThread {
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

impl Drop for PeerThread {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

/// The thread's side.
struct Network {
    shared: Arc<Shared>,
    endpoint: Endpoint,
    acceptor: Acceptor,
    transport: QuicTransport,
    /// What the storage was last told. It is told at the start too, because a player who hosts only
    /// bots is in its match before this thread runs.
    stored_bookmark: Option<Option<Bookmark>>,
}

impl Network {
    fn bind(shared: Arc<Shared>, origin: Origin, identity: Identity) -> Result<Self> {
        let limits = AcceptLimits::default();
        let (endpoint, origin) = match origin {
            Origin::Here(address) => (Endpoint::bind(address, identity, limits.handshakes)?, None),
            Origin::At(origin) => (Endpoint::toward(&origin, identity)?, Some(origin)),
        };
        Ok(Self {
            acceptor: Acceptor::new(&endpoint, limits),
            transport: QuicTransport::new(
                shared.clock,
                Some(Connector::new(endpoint.clone(), origin)),
            ),
            stored_bookmark: None,
            shared,
            endpoint,
        })
    }

    async fn run(mut self, storage: &mut Storage) {
        let shared = self.shared.clone();
        let mut closing_since = None;
        while !self.drive(storage) {
            let (accepts, due, is_closing) = {
                let state = shared.lock();
                (state.peer.accepts_peers(), state.peer.poll_timeout(), state.is_closing)
            };
            let deadline = is_closing.then(|| {
                *closing_since.get_or_insert_with(tokio::time::Instant::now) + CLOSING_TIME
            });
            tokio::select! {
                () = self.transport.ready(due) => {}
                () = shared.wake_network.notified() => {}
                arrival = self.acceptor.next(), if accepts => {
                    if let Arrival::Admitted(caller) = arrival {
                        self.transport.accept(*caller);
                    }
                }
                () = async { tokio::time::sleep_until(deadline.expect("guarded")).await }, if is_closing => break,
            }
        }
        self.transport.shut_down(LINGER_TIME).await;
        self.endpoint.close().await;
    }

    /// Tells the peer what has happened, and does what it asks. Returns whether it is finished.
    fn drive(&mut self, storage: &mut Storage) -> bool {
        let (state, now) = (&mut *self.shared.lock(), self.shared.clock.now());
        state.peer.receive(now, &mut self.transport);
        // What the peer sends may rely on its bookmark, so that is stored first.
        if let Some(keep) = &mut storage.keep_bookmark {
            let bookmark = state.peer.bookmark();
            if self.stored_bookmark.as_ref() != Some(&bookmark) {
                keep(self.stored_bookmark.insert(bookmark).as_ref());
            }
        }
        state.peer.flush(&mut self.transport);
        if let Some(recording) = &storage.recording {
            std::iter::from_fn(|| state.peer.poll_record())
                .for_each(|record| recording.add(record));
            state.recording_trouble = recording.trouble();
        }
        state.bytes = self.transport.bytes();
        state.has_news = true;
        self.shared.wake_game.notify_one();
        state.peer.is_finished()
    }
}
