//! A relay's [meetings](tercio_proto::meeting), on its socket and its members' connections.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::Reply;
use tercio_proto::meeting::{
    Binding, Dropped, MeetRequest, MeetingId, MeetingLimits, MeetingPlace, MemberId, Notice,
    Permissions, Refusal, Relayed,
};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::channel::{Channel, Reader, Writer};
use crate::clock::Clock;
use crate::connector::DIAL_TIMEOUT;
use crate::endpoint::Endpoint;
use crate::identity::{Fingerprint, random_bytes};
use crate::lock;
use crate::socket::{Overlay, Socket};

/// Each change of permissions costs work for every member, so one member's are this far apart.
const PERMISSIONS_INTERVAL: Duration = Duration::from_millis(50);

/// Forwards packets among the members of each meeting, as they arrive on the socket.
pub struct MeetingServer {
    clock: Clock,
    state: Mutex<State>,
}

struct State {
    place: MeetingPlace,
    /// What wakes the task of each member.
    wakers: HashMap<MemberId, Arc<Notify>>,
    figures: MeetingFigures,
}

/// What a relay's meetings hold, and have done so far.
#[derive(Clone, Copy, Default)]
pub struct MeetingFigures {
    /// Meetings at present.
    pub meetings: usize,
    /// Their members.
    pub members: usize,
    /// The bytes that were forwarded.
    pub forwarded_bytes: u64,
    /// The bytes that were dropped for being beyond a limit.
    pub throttled_bytes: u64,
}

/// A member's place, which is given up when this is dropped.
pub struct Membership {
    server: Arc<MeetingServer>,
    id: MemberId,
    waker: Arc<Notify>,
}

impl MeetingServer {
    /// Serves meetings on an endpoint's socket.
    pub fn new(endpoint: &Endpoint, limits: MeetingLimits) -> Arc<Self> {
        let (place, wakers, figures) =
            (MeetingPlace::new(limits, random_bytes()), HashMap::new(), MeetingFigures::default());
        let server = Arc::new(Self {
            clock: Clock::default(),
            state: Mutex::new(State { place, wakers, figures }),
        });
        endpoint.socket.set_overlay(server.clone());
        server
    }

    /// Whether this meeting has a member.
    pub fn holds(&self, meeting: MeetingId) -> bool {
        lock(&self.state).place.holds(meeting)
    }

    /// Its figures at present.
    pub fn figures(&self) -> MeetingFigures {
        let State { place, wakers, figures } = &*lock(&self.state);
        MeetingFigures { meetings: place.meetings(), members: wakers.len(), ..*figures }
    }

    /// As [`MeetingPlace::enter`].
    ///
    /// # Errors
    /// When there is no room, or the client's host is not there.
    pub fn enter(
        self: &Arc<Self>,
        key: Fingerprint,
        request: &MeetRequest,
        is_limited: bool,
    ) -> Result<Membership, Refusal> {
        self.change(|state| {
            let id = state.place.enter(key.into(), request, is_limited)?;
            Ok(Membership {
                server: self.clone(),
                id,
                waker: state.wakers.entry(id).or_default().clone(),
            })
        })
    }

    fn change<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let state = &mut *lock(&self.state);
        let result = change(state);
        while let Some(id) = state.place.poll_woken() {
            state.wakers.get(&id).into_iter().for_each(|waker| waker.notify_one());
        }
        result
    }
}

impl Overlay for MeetingServer {
    fn receive<'a>(
        &self,
        socket: &Socket,
        source: Binding,
        packet: &'a [u8],
    ) -> Option<(SocketAddr, &'a [u8])> {
        self.change(|State { place, figures, .. }| {
            match place.handle_packet(self.clock.now(), source, packet) {
                Ok(Relayed::Forward(destination)) => {
                    figures.forwarded_bytes += packet.len() as u64;
                    socket.send(destination, packet);
                }
                Ok(Relayed::Answer(answer)) => socket.send(source, &answer),
                Err(Dropped::OverRate) => figures.throttled_bytes += packet.len() as u64,
                Err(Dropped::Stray) => {}
            }
        });
        None
    }
}

impl Membership {
    /// Serves the member until its connection closes, or another process takes its place.
    pub async fn serve(self, mut channel: Channel) {
        if channel.send(&Reply::Member(self.id)).await.is_err() {
            return;
        }
        let replaced = tokio::select! {
            _ = self.read_permissions(&mut channel.reader) => None,
            replaced = self.write_notices(&mut channel.writer) => replaced,
        };
        drop(self);
        match replaced {
            Some(()) => channel.writer.finish(&*channel.link).await,
            None => channel.link.close(),
        }
    }

    async fn read_permissions(&self, reader: &mut Reader) -> Option<()> {
        loop {
            let permissions =
                decode_named(&reader.read(Permissions::MAX_BYTES).await.ok()?).ok()?;
            self.server.change(|state| state.place.permit(self.id, permissions));
            sleep(PERMISSIONS_INTERVAL).await;
        }
    }

    /// Ends with `None` if the member stops reading.
    async fn write_notices(&self, writer: &mut Writer) -> Option<()> {
        loop {
            let Some(notice) = self.server.change(|state| state.place.poll_notice(self.id)) else {
                self.waker.notified().await;
                continue;
            };
            timeout(DIAL_TIMEOUT, writer.write(&encode_named(&notice))).await.ok()?.ok()?;
            if notice == Notice::Replaced {
                return Some(());
            }
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.server.change(|state| {
            state.place.leave(self.id);
            state.wakers.remove(&self.id);
        });
    }
}
