//! A browser's connection over WebTransport. Its one stream and its datagrams are used as QUIC's are.

use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{self, BoxStream, StreamExt};
use tercio_quic::{Channel, Keyring, Link, OpenSession};
use web_transport_quinn::{Request, Session};

pub(crate) fn opener(keys: Arc<Keyring>) -> OpenSession {
    Arc::new(move |connection| open(connection, keys.clone()).boxed())
}

async fn open(connection: quinn::Connection, keys: Arc<Keyring>) -> Option<Channel> {
    // The request takes one stream, and the match another.
    connection.set_max_concurrent_bi_streams(2_u8.into());
    let session =
        Arc::new(WebTransport(Request::accept(connection.clone()).await.ok()?.ok().await.ok()?));
    let streams = session.0.accept_bi().await.ok()?;
    connection.set_max_concurrent_bi_streams(0_u8.into());
    Channel::of_browser(session, streams, &keys).await
}

struct WebTransport(Session);

impl WebTransport {
    fn quic(&self) -> &quinn::Connection {
        &self.0
    }
}

impl Link for WebTransport {
    fn send_datagram(&self, bytes: Bytes) {
        let _ = self.0.send_datagram(bytes);
    }

    fn datagrams(&self) -> BoxStream<'static, Bytes> {
        stream::unfold(self.0.clone(), async |it| Some((it.read_datagram().await.ok()?, it)))
            .boxed()
    }

    fn address(&self) -> SocketAddr {
        self.quic().address()
    }

    fn bytes(&self) -> [u64; 2] {
        self.quic().bytes()
    }

    fn close(&self) {
        Link::close(self.quic());
    }

    fn closed(&self) -> BoxFuture<'_, ()> {
        Link::closed(self.quic())
    }
}

/// The session's own tasks would keep the connection of a caller who was given up on.
impl Drop for WebTransport {
    fn drop(&mut self) {
        self.close();
    }
}
