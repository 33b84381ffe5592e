//! What a connection has beside its stream.

use std::net::SocketAddr;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{self, BoxStream, StreamExt};
use quinn::Connection;

/// A connection's datagrams, address and end. A relay has two more kinds than QUIC, for browsers.
pub trait Link: Send + Sync {
    /// Sends it, or drops it. A lost connection shows in the stream.
    fn send_datagram(&self, bytes: Bytes);

    /// Those that arrive, until it closes. It is called once.
    fn datagrams(&self) -> BoxStream<'static, Bytes>;

    /// Where the other side's packets come from.
    fn address(&self) -> SocketAddr;

    /// The payload sent and received.
    fn bytes(&self) -> [u64; 2];

    /// Closes at once, and discards what has not been delivered.
    fn close(&self);

    /// Ends when either side has closed.
    fn closed(&self) -> BoxFuture<'_, ()>;
}

impl Link for Connection {
    fn send_datagram(&self, bytes: Bytes) {
        let _ = self.send_datagram(bytes);
    }

    fn datagrams(&self) -> BoxStream<'static, Bytes> {
        stream::unfold(self.clone(), async |it| Some((it.read_datagram().await.ok()?, it))).boxed()
    }

    fn address(&self) -> SocketAddr {
        crate::socket::canonical(self.remote_address())
    }

    fn bytes(&self) -> [u64; 2] {
        let stats = self.stats();
        [stats.udp_tx.bytes, stats.udp_rx.bytes]
    }

    fn close(&self) {
        self.close(0_u8.into(), b"");
    }

    fn closed(&self) -> BoxFuture<'_, ()> {
        self.closed().map(drop).boxed()
    }
}
