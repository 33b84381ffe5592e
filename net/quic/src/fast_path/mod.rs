//! A turn's small datagrams, sent beside QUIC on the same socket, as SRTP is beside DTLS.
//!
//! Tercio's protocol acknowledges and repeats its own data, so QUIC's packet for the acknowledgement,
//! its timers and its two tasks only cost a relay time. A [`Cipher`] protects these packets with keys
//! that the TLS session exports. They are sent only while the [`Route`] is proved to work, and QUIC
//! carries everything else: large datagrams, bursts, and all datagrams while an address changes.

mod cipher;
mod route;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use quinn::{Connection, Side};
use tercio_proto::meeting::Binding;

use self::cipher::{Cipher, Frame, Id};
use self::route::{Quic, Route, Way};
use crate::congestion::acked_bytes;
use crate::lock;
use crate::socket::{Socket, canonical};

/// More packets than this do not wait to be read, but are dropped.
const MAX_QUEUED: usize = 64;

/// The fast paths of one socket.
#[derive(Default)]
pub(crate) struct FastPaths(Mutex<HashMap<Id, Weak<FastPath>>>);

impl FastPaths {
    /// Hands a packet to its connection. Returns whether it is of this kind at all.
    pub fn deliver(&self, source: Binding, packet: &[u8]) -> bool {
        let Some(id) = cipher::id_of(packet) else { return false };
        let path = lock(&self.0).get(&id).and_then(Weak::upgrade);
        if let Some(path) = path.filter(|_| packet.len() <= cipher::OVERHEAD + route::MAX_BYTES) {
            let mut state = lock(&path.state);
            if state.arrived.len() < MAX_QUEUED {
                state.arrived.push_back((source, packet.to_vec()));
                state.reader.take().into_iter().for_each(Waker::wake);
            }
        }
        true
    }
}

/// One connection's.
pub(crate) struct FastPath {
    id: Id,
    connection: Connection,
    socket: Arc<Socket>,
    state: Mutex<State>,
    /// Sent and received.
    bytes: [AtomicU64; 2],
}

struct State {
    cipher: Cipher,
    route: Route,
    arrived: VecDeque<(Binding, Vec<u8>)>,
    reader: Option<Waker>,
    is_closed: bool,
}

impl FastPath {
    /// There is none in the rare case that another connection has the same id.
    pub fn open(connection: &Connection, socket: &Arc<Socket>) -> Option<Arc<Self>> {
        let mut secret = [0; cipher::SECRET_BYTES];
        connection.export_keying_material(&mut secret, b"EXPORTER-tercio-fast-path", b"").ok()?;
        let cipher = Cipher::new(&secret, connection.side())?;
        let route = match connection.side() {
            Side::Server => Route::challenger(),
            Side::Client => Route::follower(canonical(connection.remote_address())),
        };
        let (id, mut paths) = (cipher.id(), lock(&socket.fast_paths.0));
        let Entry::Vacant(place) = paths.entry(id) else { return None };
        let state = Mutex::new(State {
            cipher,
            route,
            arrived: VecDeque::new(),
            reader: None,
            is_closed: false,
        });
        let path = Arc::new(Self {
            id,
            connection: connection.clone(),
            socket: socket.clone(),
            state,
            bytes: Default::default(),
        });
        place.insert(Arc::downgrade(&path));
        Some(path)
    }

    /// Returns whether it has sent the datagram. If not, QUIC must.
    pub fn send(&self, datagram: &[u8]) -> bool {
        let mut state = lock(&self.state);
        let quic = || {
            let connection = &self.connection;
            let remote = canonical(connection.remote_address());
            let binding = Binding { remote, local: connection.local_ip() };
            Quic {
                binding,
                progress: [acked_bytes(connection), connection.stats().frame_rx.datagram],
            }
        };
        match state.route.choose(Instant::now(), datagram.len(), quic) {
            Way::Fast(to) => return self.transmit(&mut state, to, Frame::Datagram(datagram)),
            Way::QuicAndChallenge(to, token) => {
                _ = self.transmit(&mut state, to, Frame::Challenge(token))
            }
            Way::Quic => {}
        }
        false
    }

    fn transmit(&self, state: &mut State, to: Binding, frame: Frame<'_>) -> bool {
        let Some(packet) = state.cipher.seal(frame) else { return false };
        self.bytes[0].fetch_add(packet.len() as u64, Relaxed);
        self.socket.send(to, &packet);
        true
    }

    /// The datagrams that arrive, until it is closed. They are decrypted by whoever reads them.
    pub fn datagrams(self: Arc<Self>) -> BoxStream<'static, Bytes> {
        stream::poll_fn(move |context| self.poll_datagram(context)).boxed()
    }

    fn poll_datagram(&self, context: &Context<'_>) -> Poll<Option<Bytes>> {
        // The socket's reader needs the lock too, and a flood must not keep this task for good.
        for _ in 0..MAX_QUEUED {
            let state = &mut *lock(&self.state);
            let Some((source, mut packet)) = state.arrived.pop_front() else {
                state.reader = Some(context.waker().clone());
                return if state.is_closed { Poll::Ready(None) } else { Poll::Pending };
            };
            self.bytes[1].fetch_add(packet.len() as u64, Relaxed);
            match state.cipher.open(&mut packet) {
                Some(Frame::Datagram(datagram)) => {
                    state.route.note_datagram(Instant::now(), source);
                    return Poll::Ready(Some(Bytes::copy_from_slice(datagram)));
                }
                Some(Frame::Challenge(token)) if state.route.answers(source) => {
                    _ = self.transmit(state, source, Frame::Response(token))
                }
                Some(Frame::Response(token)) => {
                    state.route.note_response(Instant::now(), source, token)
                }
                _ => {}
            }
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }

    pub fn bytes(&self) -> [u64; 2] {
        self.bytes.each_ref().map(|it| it.load(Relaxed))
    }

    pub fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        state.reader.take().into_iter().for_each(Waker::wake);
    }
}

impl Drop for FastPath {
    fn drop(&mut self) {
        lock(&self.socket.fast_paths.0).remove(&self.id);
    }
}
