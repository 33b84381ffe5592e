//! The work of a peer's thread: it carries the peer's packets, and stores what it records.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tercio_proto::handshake::Reply;
use tercio_proto::meeting::MeetingId;
use tercio_proto::{Bookmark, KeyPin, Machine, Peer, Time};
use tokio::time::{Instant, sleep_until};

use crate::acceptor::{AcceptLimits, Acceptor, Arrival, PendingConnection};
use crate::connector::Connector;
use crate::endpoint::Endpoint;
use crate::error::Result;
use crate::identity::Identity;
use crate::interfaces::public_address;
use crate::lan::Announcer;
use crate::meeting::{Meeting, MeetingOptions};
use crate::origin::{Origin, Reach};
use crate::peer_thread::{Shared, Storage};
use crate::socket::is_alias;
use crate::transport::QuicTransport;

/// How long a closing peer may go on serving the others and fetching what its replay lacks.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How long its last messages may then take.
const LINGER_TIME: Duration = Duration::from_secs(1);

/// How others know a peer.
#[derive(Clone)]
pub(crate) struct Addresses {
    pub bound: SocketAddr,
    /// What they dial if it hosts, as `HOST:PORT`.
    pub public: String,
    pub key: KeyPin,
}

pub(crate) struct Network {
    shared: Arc<Shared>,
    reach: Reach,
    pub own: Addresses,
    endpoint: Endpoint,
    acceptor: Acceptor,
    connector: Arc<Connector>,
    transport: QuicTransport,
    announcer: Option<Announcer>,
    /// What the storage was last told. It is told at the start too, because a player who hosts only
    /// bots is in its match before this thread runs.
    stored_bookmark: Option<Option<Bookmark>>,
}

impl Network {
    pub async fn bind(shared: Arc<Shared>, reach: Reach, identity: Identity) -> Result<Self> {
        let (limits, key) = (AcceptLimits::default(), identity.fingerprint().into());
        let endpoint = match &reach.origin {
            Origin::Here { listen, .. } | Origin::Via { listen: Some(listen), .. } => {
                Endpoint::bind(*listen, identity, limits.handshakes)?
            }
            Origin::At(to) | Origin::Via { relay: to, .. } => Endpoint::toward(to, identity)?,
        };
        let (bound, connector) = (
            endpoint.address(),
            Connector::new(endpoint.clone(), reach.origin.clone(), reach.hides_address),
        );
        let public = match &reach.origin {
            Origin::Here { public, .. } => public_address(bound, public.as_deref())?,
            _ => public_address(bound, None)?,
        };
        let network = Self {
            acceptor: Acceptor::new(&endpoint, limits),
            transport: QuicTransport::new(shared.clock, Some(connector.clone())),
            announcer: reach.announces.then(|| Announcer::new(bound)).transpose()?,
            own: Addresses { bound, public, key },
            stored_bookmark: None,
            shared,
            reach,
            endpoint,
            connector,
        };
        let (meeting, is_host) = {
            let peer = &network.shared.lock().peer;
            (network.meeting(peer), peer.listing().is_some())
        };
        // An invitation is of no use before its meeting is open.
        if let Some(meeting) = meeting.filter(|_| is_host) {
            meeting.entered().await?;
        }
        Ok(network)
    }

    pub async fn run(mut self, storage: &mut Storage) {
        let shared = self.shared.clone();
        let mut closing_since = None;
        while !self.drive(storage) {
            let (accepts, due, is_closing) = {
                let state = shared.lock();
                (state.peer.accepts_peers(), state.peer.poll_timeout(), state.is_closing)
            };
            let deadline =
                is_closing.then(|| *closing_since.get_or_insert_with(Instant::now) + CLOSING_TIME);
            tokio::select! {
                () = self.transport.ready(due) => {}
                () = shared.wake_network.notified() => {}
                arrival = self.acceptor.next(), if accepts => {
                    if let Arrival::Admitted(pending) = arrival {
                        self.accept(*pending);
                    }
                }
                () = async { sleep_until(deadline.expect("guarded")).await }, if is_closing => break,
            }
        }
        self.transport.shut_down(LINGER_TIME).await;
        self.endpoint.close().await;
    }

    /// The others could not reach a client who is not at the meeting, if it came to host.
    fn accept(&mut self, pending: PendingConnection) {
        if matches!(self.reach.origin, Origin::Via { .. }) && !is_alias(pending.channel.address()) {
            let refusal =
                Reply::refused("this match's players meet at a relay; join it by its invitation");
            tokio::spawn(pending.channel.close_with(refusal));
        } else {
            self.transport.accept(pending);
        }
    }

    /// The peer's meeting, if its match has one. It sets out for it as soon as that is known.
    fn meeting(&self, peer: &Peer) -> Option<Arc<Meeting>> {
        let (relay, id, host) = match &self.reach.origin {
            Origin::Here { .. } => return None,
            Origin::At(relay) => (relay, MeetingId::of_match(peer.dedicated_mesh()?), None),
            Origin::Via { relay, meeting, host, .. } => (relay, *meeting, Some(*host)),
        };
        let attend = || {
            let meeting_options = MeetingOptions {
                id,
                host: host.filter(|host| *host != self.own.key),
                participants: peer.participants(),
                hides_address: self.reach.hides_address,
                // A relay passes on the turns of its mesh to a player who lacks a link.
                is_essential: host.is_some(),
            };
            Meeting::attend(&self.endpoint, relay.clone(), self.shared.clock, meeting_options)
        };
        Some(self.connector.meeting.get_or_init(attend).clone())
    }

    /// Keeps the peer and its meeting in step. Returns the bytes that the meeting has added.
    fn tend_routes(&self, peer: &mut Peer, now: Time) -> [u64; 2] {
        let meeting = self.meeting(peer);
        peer.review_route(meeting.as_ref().map(|meeting| |host| meeting.route(host)));
        let Some(meeting) = meeting else { return [0; 2] };
        meeting.set_participants(peer.participants());
        if let Some(error) = meeting.failure().filter(|_| peer.ending().is_none()) {
            peer.refuse(now, &error.to_string());
        }
        meeting.overhead()
    }

    /// Tells the peer what has happened, and does what it asks. Returns whether it is finished.
    fn drive(&mut self, storage: &mut Storage) -> bool {
        let (state, now) = (&mut *self.shared.lock(), self.shared.clock.now());
        state.peer.receive(now, &mut self.transport);
        let overhead = self.tend_routes(&mut state.peer, now);
        // What the peer sends may rely on its bookmark, so that is stored first.
        if let Some(keep) = &mut storage.keep_bookmark {
            let bookmark = state.peer.bookmark();
            if self.stored_bookmark.as_ref() != Some(&bookmark) {
                keep(self.stored_bookmark.insert(bookmark).as_ref());
            }
        }
        state.peer.flush(&mut self.transport);
        if let Some(recording) = &storage.recording {
            recording.follow(&mut state.peer);
            state.recording_trouble = recording.trouble();
        }
        if let Some(announcer) = &mut self.announcer {
            announcer.announce(|address| {
                let mut listing = state.peer.listing()?;
                listing.invite =
                    self.reach.invitation(&state.peer, (&address.to_string(), self.own.key));
                Some(listing)
            });
        }
        let [sent, received] = self.transport.bytes();
        state.bytes = [sent + overhead[0], received + overhead[1]];
        state.has_news = true;
        self.shared.wake_game.notify_one();
        state.peer.is_finished()
    }
}
