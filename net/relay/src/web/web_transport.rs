//! A browser's connection over WebTransport. Its one stream and its datagrams are used as QUIC's are.
//!
//! The connection has one session, and ends with it. So nothing is read of HTTP/3 after the request,
//! and flow control bounds what a client can send there.

use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{BoxStream, StreamExt};
use quinn::{Connection, RecvStream, SendStream};
use tercio_quic::{Channel, Keyring, Link, OpenSession};
use web_transport_proto::{ConnectRequest, ConnectResponse, Frame, Settings, VarInt};

/// The request is on the first stream, so this starts each datagram and follows a stream's type.
const SESSION: u8 = 0;

pub(crate) fn opener(keys: Arc<Keyring>) -> OpenSession {
    Arc::new(move |connection| open(connection, keys.clone()).boxed())
}

async fn open(connection: Connection, keys: Arc<Keyring>) -> Option<Channel> {
    // The request takes one stream, and the match another.
    connection.set_max_concurrent_bi_streams(2_u8.into());
    let (mut control, mut settings) = (connection.open_uni().await.ok()?, Settings::default());
    settings.enable_webtransport(1);
    settings.write(&mut control).await.ok()?;
    let (mut response, mut request) = connection.accept_bi().await.ok()?;
    ConnectRequest::read(&mut request).await.ok()?;
    ConnectResponse::OK.write(&mut response).await.ok()?;

    let (send, mut receive) = connection.accept_bi().await.ok()?;
    connection.set_max_concurrent_bi_streams(0_u8.into());
    for expected in [Frame::WEBTRANSPORT.0, VarInt::from(SESSION)] {
        VarInt::read(&mut receive).await.ok().filter(|it| *it == expected)?;
    }
    let session = WebTransport { connection, _streams: (control, response, request) };
    Channel::of_browser(Arc::new(session), (send, receive), &keys).await
}

struct WebTransport {
    connection: Connection,
    /// Dropping one of these would end the session.
    _streams: (SendStream, SendStream, RecvStream),
}

impl Link for WebTransport {
    fn send_datagram(&self, bytes: Bytes) {
        Link::send_datagram(&self.connection, [&[SESSION], &bytes[..]].concat().into());
    }

    fn datagrams(&self) -> BoxStream<'static, Bytes> {
        self.connection.datagrams().map(|it| it.slice(it.len().min(1)..)).boxed()
    }

    fn address(&self) -> SocketAddr {
        self.connection.address()
    }

    fn bytes(&self) -> [u64; 2] {
        self.connection.bytes()
    }

    fn close(&self) {
        Link::close(&self.connection);
    }

    fn closed(&self) -> BoxFuture<'_, ()> {
        Link::closed(&self.connection)
    }
}
