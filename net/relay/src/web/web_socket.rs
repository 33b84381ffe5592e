//! A browser's connection over WebSocket. The first byte of each message says whether the rest is a
//! datagram or a piece of the stream.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{self, BoxStream, StreamExt};
use futures_util::{Sink, SinkExt, Stream};
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tercio_proto::MAX_DATAGRAM;
use tercio_quic::{Channel, Keyring, Link};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tokio::time::{interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
/// The most of the stream in one message.
const PIECE_BYTES: usize = 16 << 10;
/// More datagrams than this do not wait in either direction, but are dropped.
const QUEUED_DATAGRAMS: usize = 32;
/// These two are the same as QUIC's.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const IDLE_TIME: Duration = Duration::from_secs(30);

/// A request for a WebSocket that has been granted.
pub(crate) struct Upgrade {
    pub address: SocketAddr,
    stream: OnUpgrade,
}

impl Upgrade {
    pub(super) fn of(
        request: Request<Incoming>,
        address: SocketAddr,
    ) -> Result<(Self, Response<()>), Box<Error>> {
        let (response, address) = (
            create_response_with_body(&request, || ())?,
            SocketAddr::new(address.ip().to_canonical(), address.port()),
        );
        Ok((Self { address, stream: hyper::upgrade::on(request) }, response))
    }

    pub(crate) async fn open(self, keys: Arc<Keyring>) -> Option<Channel> {
        let limit = Some(1 + PIECE_BYTES);
        let config = WebSocketConfig::default()
            .read_buffer_size(4 << 10)
            .max_write_buffer_size(4 * PIECE_BYTES)
            .write_buffer_size(0);
        let config = Some(config.max_message_size(limit).max_frame_size(limit));
        let (sink, source) = WebSocketStream::from_raw_socket(
            TokioIo::new(self.stream.await.ok()?),
            Role::Server,
            config,
        )
        .await
        .split();
        let ((outgoing, to_send), (arrived, incoming)) =
            (mpsc::channel(QUEUED_DATAGRAMS), mpsc::channel(QUEUED_DATAGRAMS));
        let ((own, theirs), bytes) =
            (tokio::io::duplex(PIECE_BYTES), Arc::<[AtomicU64; 2]>::default());
        let (counts, (from_match, to_match)) = (bytes.clone(), tokio::io::split(own));
        let task = tokio::spawn(async move {
            let [sent, received] = &*counts;
            tokio::select! {
                _ = send(sink, from_match, to_send, sent) => {}
                _ = receive(source, to_match, arrived, received) => {}
            }
        });
        let link = WebSocket {
            address: self.address,
            outgoing,
            incoming: Mutex::new(Some(incoming)),
            bytes,
            task: task.abort_handle(),
        };
        let (reader, writer) = tokio::io::split(theirs);
        Channel::of_browser(Arc::new(link), (writer, reader), &keys).await
    }
}

async fn send(
    mut sink: impl Sink<Message> + Unpin,
    mut stream: impl AsyncRead + Unpin,
    mut datagrams: mpsc::Receiver<Bytes>,
    count: &AtomicU64,
) -> Option<()> {
    let (mut pings, mut piece) = (interval(PING_INTERVAL), vec![0; PIECE_BYTES]);
    let tagged = |kind, bytes: &[u8]| Message::binary([&[kind], bytes].concat());
    loop {
        let message = tokio::select! {
            datagram = datagrams.recv() => tagged(DATAGRAM, &datagram?),
            length = stream.read(&mut piece) => match length.ok()? {
                0 => break,
                length => tagged(STREAM, &piece[..length]),
            },
            _ = pings.tick() => Message::Ping(Bytes::new()),
        };
        count.fetch_add(message.len() as u64, Relaxed);
        sink.send(message).await.ok()?;
    }
    // The browser's answer ends the connection, so that it has read everything by then.
    sink.close().await.ok()?;
    std::future::pending().await
}

async fn receive(
    mut source: impl Stream<Item = Result<Message, Error>> + Unpin,
    mut stream: impl AsyncWrite + Unpin,
    datagrams: mpsc::Sender<Bytes>,
    count: &AtomicU64,
) -> Option<()> {
    loop {
        let Message::Binary(bytes) = timeout(IDLE_TIME, source.next()).await.ok()??.ok()? else {
            continue;
        };
        count.fetch_add(bytes.len() as u64, Relaxed);
        match bytes.split_first()? {
            (&DATAGRAM, datagram) if datagram.len() > MAX_DATAGRAM => {}
            (&DATAGRAM, datagram) => _ = datagrams.try_send(Bytes::copy_from_slice(datagram)),
            (&STREAM, piece) => stream.write_all(piece).await.ok()?,
            _ => return None,
        }
    }
}

struct WebSocket {
    address: SocketAddr,
    outgoing: mpsc::Sender<Bytes>,
    incoming: Mutex<Option<mpsc::Receiver<Bytes>>>,
    bytes: Arc<[AtomicU64; 2]>,
    task: AbortHandle,
}

impl Link for WebSocket {
    fn send_datagram(&self, bytes: Bytes) {
        let _ = self.outgoing.try_send(bytes);
    }

    fn datagrams(&self) -> BoxStream<'static, Bytes> {
        let mut incoming = self.incoming.lock().ok().and_then(|mut it| it.take());
        stream::poll_fn(move |context| {
            incoming.as_mut().map_or(None.into(), |it| it.poll_recv(context))
        })
        .boxed()
    }

    fn address(&self) -> SocketAddr {
        self.address
    }

    fn bytes(&self) -> [u64; 2] {
        self.bytes.each_ref().map(|it| it.load(Relaxed))
    }

    fn close(&self) {
        self.task.abort();
    }

    fn closed(&self) -> BoxFuture<'_, ()> {
        self.outgoing.closed().boxed()
    }
}

impl Drop for WebSocket {
    fn drop(&mut self) {
        self.close();
    }
}
