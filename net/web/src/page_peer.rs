//! A peer that the page keeps in touch between the game's calls, as a thread does elsewhere.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tercio_proto::{Invitation, Machine, Peer, PeerAccess, PeerOptions, Report, Time};
use tercio_record::Recording;

use crate::identity::Identity;
use crate::js;
use crate::transport::PageTransport;

/// How long a peer that has left may go on fetching what its replay lacks.
const CLOSING_TIME: Duration = Duration::from_secs(20);

/// Those that are not finished.
static RUNNING: Mutex<Vec<Arc<Mutex<State>>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn drive_all() {
    lock(&RUNNING).retain(|state| lock(state).drive());
}

struct State {
    peer: Peer,
    began: Duration,
    /// There is none once the peer is finished.
    transport: Option<PageTransport>,
    recording: Option<Recording>,
    recording_trouble: Option<String>,
    /// When it is given up, once the game has left.
    deadline: Option<Duration>,
}

impl State {
    fn now(&self) -> Time {
        (js::now() - self.began).into()
    }

    /// Returns whether it goes on.
    fn drive(&mut self) -> bool {
        let now = self.now();
        self.transport.iter_mut().for_each(|transport| self.peer.drive(now, transport));
        if let Some(recording) = &self.recording {
            recording.follow(&mut self.peer);
            self.recording_trouble = recording.trouble();
        }
        if self.peer.is_finished() || self.deadline.is_some_and(|it| js::now() > it) {
            (self.transport, self.recording) = (None, None);
        }
        self.transport.is_some()
    }
}

/// The game's handle on a peer.
pub struct PagePeer {
    state: Arc<Mutex<State>>,
    invitation: Invitation,
}

impl PagePeer {
    /// Sets out for the match of this invitation, which holds no ticket, on the page's relay.
    pub fn join(
        invitation: Invitation,
        options: PeerOptions,
        identity: Identity,
        recording: Option<Recording>,
    ) -> Self {
        let (peer, transport) = (
            Peer::join(Time::default(), options),
            Some(PageTransport::new(identity, (&invitation).into())),
        );
        let state = Arc::new(Mutex::new(State {
            peer,
            began: js::now(),
            transport,
            recording,
            recording_trouble: None,
            deadline: None,
        }));
        lock(&RUNNING).push(state.clone());
        Self { state, invitation }
    }

    /// The invitation to its match.
    pub fn invitation(&self) -> Option<Invitation> {
        Some(self.invitation.clone())
    }

    /// The protocol's time.
    pub fn now(&self) -> Time {
        lock(&self.state).now()
    }

    /// The peer's figures.
    pub fn report(&self) -> Report {
        self.read(Peer::report)
    }

    /// Looks at the peer.
    pub fn read<R>(&self, read: impl FnOnce(&Peer) -> R) -> R {
        read(&lock(&self.state).peer)
    }

    /// Why the replay is not being stored at present, if it is not.
    pub fn recording_trouble(&self) -> Option<String> {
        lock(&self.state).recording_trouble.clone()
    }

    /// Leaves the match if it goes on. A page cannot wait, so the rest is done in the background.
    ///
    /// # Errors
    /// When the replay cannot be stored.
    pub fn close(&mut self) -> io::Result<()> {
        let state = &mut *lock(&self.state);
        if state.peer.ending().is_none() {
            state.peer.quit(state.now());
        }
        state.deadline.get_or_insert(js::now() + CLOSING_TIME);
        state.drive();
        state.recording_trouble.take().map_or(Ok(()), |it| Err(io::Error::other(it)))
    }
}

impl PeerAccess for PagePeer {
    fn with<R>(&mut self, act: impl FnOnce(&mut Peer, Time) -> R) -> R {
        let state = &mut *lock(&self.state);
        let now = state.now();
        let result = act(&mut state.peer, now);
        // A command must not wait for the frame to be drawn.
        if let Some(transport) = &mut state.transport {
            if state.peer.poll_timeout().is_some_and(|due| due <= now) {
                state.peer.receive(now, transport);
            }
            state.peer.flush(transport);
        }
        result
    }
}

impl Drop for PagePeer {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
