//! A peer on a thread of its own, which a game reaches through a lock and never through async code.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use tercio_proto::{Bookmark, Invitation, Machine, Peer, PeerAccess, Report, Time};
use tercio_record::Recording;
use tokio::sync::Notify;

use crate::clock::Clock;
use crate::endpoint::runtime;
use crate::error::{Error, Result};
use crate::identity::Identity;
use crate::network::{Addresses, Network};
use crate::origin::Reach;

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
    reach: Reach,
    own: Addresses,
    thread: Option<JoinHandle<io::Result<()>>>,
}

/// What the game's and the network's threads both use.
pub(crate) struct Shared {
    pub clock: Clock,
    state: Mutex<State>,
    pub wake_network: Notify,
    pub wake_game: Condvar,
}

pub(crate) struct State {
    pub peer: Peer,
    /// Whether the network has done something since the game last waited.
    pub has_news: bool,
    pub is_closing: bool,
    pub bytes: [u64; 2],
    pub recording_trouble: Option<String>,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        crate::lock(&self.state)
    }
}

impl PeerThread {
    /// Binds a socket and starts the thread. `peer` was made by `clock`. A host also waits until it
    /// is in its meeting, if it has one.
    ///
    /// # Errors
    /// When the address cannot be bound, or that meeting cannot be opened.
    pub fn start(
        (peer, clock): (Peer, Clock),
        reach: Reach,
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
        let their_reach = reach.clone();
        // The runtime lives and dies on the thread, so the caller may be inside one of its own.
        let network = move || {
            let made = runtime().and_then(|runtime| {
                let network = runtime.block_on(Network::bind(theirs, their_reach, identity))?;
                Ok((runtime, network))
            });
            let _ = bound
                .send(made.as_ref().map(|(_, network)| network.own.clone()).map_err(Error::clone));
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
            Ok(own) => Ok(Self { shared, reach, own, thread: Some(thread) }),
            Err(error) => {
                let _ = thread.join();
                Err(error)
            }
        }
    }

    /// The address of this peer's socket.
    pub fn address(&self) -> SocketAddr {
        self.own.bound
    }

    /// The invitation to its match, once that is known.
    pub fn invitation(&self) -> Option<Invitation> {
        self.read(|peer| self.reach.invitation(peer, (&self.own.public, self.own.key)))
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
