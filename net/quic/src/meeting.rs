//! A peer's place in a [meeting](tercio_proto::meeting): its connection to the relay, and its probes.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::{Hello, Reply};
use tercio_proto::meeting::{Binding, MeetingId, Notice, Participants, Received, Route, Routes};
use tercio_proto::{KeyPin, PeerId};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::channel::{Channel, Reader, Writer};
use crate::clock::Clock;
use crate::connector::DIAL_TIMEOUT;
use crate::endpoint::{Destination, Endpoint};
use crate::error::{Error, ErrorKind, Result};
use crate::identity::{Fingerprint, random_bytes};
use crate::socket::{Overlay, Socket, alias};
use crate::{interfaces, lock};

const MAX_NOTICE_BYTES: usize = 4_096;
/// How soon the relay is dialled again after contact was lost, and after it refused.
const REDIAL_PAUSE: Duration = Duration::from_millis(200);
const REFUSAL_PAUSE: Duration = Duration::from_secs(3);
/// How often a member checks that the relay still answers.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// Beyond this many, the aliases of those who have gone are forgotten.
const MAX_ALIASES: usize = 4_096;

pub(crate) struct Meeting {
    clock: Clock,
    state: Mutex<State>,
    /// Wakes all who wait for a route, a timeout or the permissions to change.
    changed: Notify,
}

struct State {
    routes: Routes,
    standing: Standing,
    aliases: Aliases,
    /// What the meeting has added to the bytes that QUIC sent and received.
    overhead: [u64; 2],
}

enum Standing {
    /// It has never been in the meeting, and a failure is final if it is essential.
    Entering {
        is_essential: bool,
    },
    /// It has been, and dials again for as long as the match lasts.
    Entered,
    Failed(Error),
}

#[derive(Default)]
struct Aliases {
    by_identity: HashMap<PeerId, SocketAddr>,
    identities: HashMap<SocketAddr, PeerId>,
    made: u32,
}

/// How a peer comes to a meeting.
pub(crate) struct MeetingOptions {
    pub id: MeetingId,
    /// The hosting player, for a guest.
    pub host: Option<KeyPin>,
    pub participants: Participants,
    pub hides_address: bool,
    /// Whether there is no match without the meeting.
    pub is_essential: bool,
}

impl Meeting {
    /// Sets out to enter the meeting at `relay`, and stays in it for as long as the runtime lasts.
    pub fn attend(
        endpoint: &Endpoint,
        relay: Destination,
        clock: Clock,
        how: MeetingOptions,
    ) -> Arc<Self> {
        let addresses = (!how.hides_address).then(|| interfaces::addresses_of(endpoint.address()));
        let mut routes = Routes::new(how.id, random_bytes(), addresses);
        routes.set_participants(how.participants);
        how.host.into_iter().for_each(|host| routes.call(host));
        let standing = Standing::Entering { is_essential: how.is_essential };
        let state = State { routes, standing, aliases: Aliases::default(), overhead: [0; 2] };
        let meeting = Arc::new(Self { clock, state: Mutex::new(state), changed: Notify::new() });
        endpoint.socket.set_overlay(meeting.clone());
        let (own, endpoint) = (meeting.clone(), endpoint.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = own.keep_place(&endpoint, &relay) => {}
                () = own.send_probes(&endpoint.socket) => {}
            }
        });
        meeting
    }

    /// Waits until the relay has let it in for the first time.
    pub async fn entered(&self) -> Result<()> {
        self.wait_for(|state| match &state.standing {
            Standing::Entering { .. } => None,
            Standing::Entered => Some(Ok(())),
            Standing::Failed(error) => Some(Err(error.clone())),
        })
        .await
    }

    /// Why this peer is out of the meeting for good, if it is.
    pub fn failure(&self) -> Option<Error> {
        if let Standing::Failed(error) = &lock(&self.state).standing {
            Some(error.clone())
        } else {
            None
        }
    }

    /// Waits until there is a route to the member with this key, and says how to dial it.
    pub async fn locate(&self, key: KeyPin) -> Destination {
        self.change(|state| state.routes.call(key));
        self.wait_for(|state| {
            let identity = state.routes.find(self.clock.now(), key)?;
            let trust = Fingerprint::from_bytes(identity.0).into();
            Some(Destination::at(self.alias_of(identity, state), trust))
        })
        .await
    }

    pub fn set_participants(&self, participants: Participants) {
        if lock(&self.state).routes.set_participants(participants) {
            self.changed.notify_waiters();
        }
    }

    pub fn route(&self, to: PeerId) -> Option<Route> {
        lock(&self.state).routes.route(self.clock.now(), to)
    }

    pub fn overhead(&self) -> [u64; 2] {
        lock(&self.state).overhead
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_waiters();
    }

    async fn wait_for<T>(&self, mut check: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = check(&mut lock(&self.state)) {
                return found;
            }
            changed.await;
        }
    }

    fn alias_of(&self, identity: PeerId, State { aliases, routes, .. }: &mut State) -> SocketAddr {
        let Aliases { by_identity, identities, made } = aliases;
        if by_identity.len() > MAX_ALIASES {
            by_identity.retain(|it, _| routes.route(self.clock.now(), *it).is_some());
            identities.retain(|_, it| by_identity.contains_key(it));
        }
        *by_identity.entry(identity).or_insert_with(|| {
            *made = made.wrapping_add(1);
            identities.insert(alias(*made), identity);
            alias(*made)
        })
    }

    /// Ends only once this peer is out for good.
    async fn keep_place(&self, endpoint: &Endpoint, relay: &Destination) {
        let error = loop {
            let pause = match self.enter(endpoint, relay).await {
                Ok(channel) => match self.follow(channel).await {
                    Some(replaced) => break replaced,
                    None => REDIAL_PAUSE,
                },
                Err(error)
                    if matches!(
                        lock(&self.state).standing,
                        Standing::Entering { is_essential: true }
                    ) =>
                {
                    break error;
                }
                Err(error) if error.kind() == ErrorKind::Unreachable => REDIAL_PAUSE,
                Err(_) => REFUSAL_PAUSE,
            };
            self.change(|state| state.routes.leave());
            sleep(pause).await;
        };
        self.change(|state| state.standing = Standing::Failed(error));
    }

    async fn enter(&self, endpoint: &Endpoint, relay: &Destination) -> Result<Channel> {
        let mut channel = endpoint.dial(relay, DIAL_TIMEOUT).await?;
        let hello = Hello::Meet(lock(&self.state).routes.request());
        let Reply::Member(id) = channel.ask(&hello, MAX_NOTICE_BYTES).await? else {
            return Err(Error::unfit_reply());
        };
        self.change(|state| {
            state.routes.enter(self.clock.now(), id, channel.address());
            state.standing = Standing::Entered;
        });
        Ok(channel)
    }

    /// Serves the connection to the relay until it is lost. Returns an error if that is for good.
    async fn follow(&self, mut channel: Channel) -> Option<Error> {
        let silence = async {
            while !lock(&self.state).routes.has_lost_relay(self.clock.now()) {
                sleep(CHECK_INTERVAL).await;
            }
        };
        let error = tokio::select! {
            error = self.read_notices(&mut channel.reader) => error,
            _ = self.write_permissions(&mut channel.writer) => None,
            () = silence => None,
        };
        channel.link.close();
        error
    }

    async fn read_notices(&self, reader: &mut Reader) -> Option<Error> {
        loop {
            match decode_named(&reader.read(MAX_NOTICE_BYTES).await.ok()?).ok()? {
                Notice::Contact(identity, contact) => {
                    self.change(|state| {
                        state.routes.set_contact(self.clock.now(), identity, contact)
                    });
                }
                Notice::Replaced => {
                    return Some(Error::refused(
                        "another process with the same identity has taken this one's place",
                    ));
                }
            }
        }
    }

    async fn write_permissions(&self, writer: &mut Writer) -> Result<()> {
        loop {
            let permissions = self.wait_for(|state| state.routes.poll_permissions()).await;
            writer.write(&encode_named(&permissions)).await?;
        }
    }

    async fn send_probes(&self, socket: &Socket) {
        loop {
            let changed = self.changed.notified();
            let due = {
                let state = &mut *lock(&self.state);
                while let Some((remote, probe)) = state.routes.poll_packet(self.clock.now()) {
                    state.overhead[0] += probe.len() as u64;
                    socket.send(Binding { remote, local: None }, &probe);
                }
                state.routes.poll_timeout()
            };
            let _ = timeout(self.clock.until(due), changed).await;
        }
    }
}

impl Overlay for Meeting {
    fn receive<'a>(
        &self,
        socket: &Socket,
        source: Binding,
        packet: &'a [u8],
    ) -> Option<(SocketAddr, &'a [u8])> {
        let state = &mut *lock(&self.state);
        match state.routes.handle_packet(self.clock.now(), source.remote, packet) {
            Received::Payload(identity, payload) => {
                state.overhead[1] += (packet.len() - payload.len()) as u64;
                return Some((self.alias_of(identity, state), payload));
            }
            Received::Probe(answer) => {
                state.overhead[1] += packet.len() as u64;
                state.overhead[0] += answer.as_ref().map_or(0, Vec::len) as u64;
                answer.into_iter().for_each(|answer| socket.send(source, &answer));
                self.changed.notify_waiters();
            }
            Received::Stray => {}
        }
        None
    }

    fn send(&self, socket: &Socket, alias: SocketAddr, payload: &[u8]) {
        let State { routes, aliases, overhead, .. } = &mut *lock(&self.state);
        let to = aliases.identities.get(&alias);
        if let Some((remote, packet)) =
            to.and_then(|to| routes.wrap(self.clock.now(), *to, payload))
        {
            overhead[0] += (packet.len() - payload.len()) as u64;
            socket.send(Binding { remote, local: None }, &packet);
        }
    }
}
