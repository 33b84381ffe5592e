//! An authenticated connection with its one stream, cut into messages.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use quinn::{Connection, RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::{Claim, Hello, Reply};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::budget::{Budget, Charge};
use crate::connector::DIAL_TIMEOUT;
use crate::error::{Error, Result};
use crate::fast_path::FastPath;
use crate::identity::{Fingerprint, random_bytes};
use crate::keyring::Keyring;
use crate::limiter::Permit;
use crate::link::Link;
use crate::socket::Socket;

/// How long a closing side waits for its last messages to be read.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
/// A message of up to this size is read within what a connection is charged anyway.
const SMALL_MESSAGE_BYTES: usize = 16 << 10;

/// A connection before a match takes it over.
pub struct Channel {
    pub(crate) link: Arc<dyn Link>,
    pub(crate) fast_path: Option<Arc<FastPath>>,
    pub(crate) writer: Writer,
    pub(crate) reader: Reader,
    pub(crate) permit: Option<Permit>,
    /// What it counts against a budget for as long as it lasts.
    pub(crate) charge: Option<Charge>,
    /// How much of that is for messages that wait to be sent.
    pub(crate) prepaid_bytes: usize,
    key: Fingerprint,
}

impl Channel {
    /// The most that QUIC buffers for one connection in both directions, with its own state.
    pub const BUFFER_BYTES: usize = 576 << 10;

    pub(crate) async fn open(connection: Connection, socket: &Arc<Socket>) -> Result<Self> {
        let streams = connection.open_bi().await.map_err(lost)?;
        Self::of_tls(connection, streams, Some(socket))
    }

    /// Given the socket, it offers the client a fast path.
    pub(crate) async fn accept(
        connection: Connection,
        socket: Option<&Arc<Socket>>,
    ) -> Result<Self> {
        let streams = connection.accept_bi().await.map_err(lost)?;
        // Otherwise the end of this stream would entitle the client to another.
        connection.set_max_concurrent_bi_streams(0_u8.into());
        Self::of_tls(connection, streams, socket)
    }

    fn of_tls(
        connection: Connection,
        streams: (SendStream, RecvStream),
        socket: Option<&Arc<Socket>>,
    ) -> Result<Self> {
        let key = crate::tls::proven_key(&connection).ok_or_else(|| lost("no key was shown"))?;
        let fast_path = socket.and_then(|socket| FastPath::open(&connection, socket));
        Ok(Self { fast_path, ..Self::new(Arc::new(connection), streams, key) })
    }

    /// A browser's connection, once it has proved its key to one of these.
    pub async fn of_browser(
        link: Arc<dyn Link>,
        streams: (impl SendHalf, impl ReceiveHalf),
        keys: &Keyring,
    ) -> Option<Self> {
        let mut unproved = Self::new(link, streams, Fingerprint::from_bytes([0; 32]));
        let (claim, challenge): (Claim, _) =
            (unproved.receive(Claim::MAX_BYTES).await.ok()?, random_bytes());
        if !keys.has(claim.relay) {
            unproved
                .close_with(Reply::refused(
                    "the invitation is for another relay than this page's; ask for a link",
                ))
                .await;
            return None;
        }
        unproved.send(&Reply::Challenge(challenge)).await.ok()?;
        let key =
            claim.verify(&challenge, &unproved.receive_bytes(Claim::MAX_BYTES).await.ok()?)?;
        Some(Self { key, ..unproved })
    }

    fn new(
        link: Arc<dyn Link>,
        (send, receive): (impl SendHalf, impl ReceiveHalf),
        key: Fingerprint,
    ) -> Self {
        let (writer, reader) =
            (Writer(Box::new(send)), Reader(Box::new(receive), Budget::new(usize::MAX)));
        Self {
            link,
            fast_path: None,
            writer,
            reader,
            permit: None,
            charge: None,
            prepaid_bytes: 0,
            key,
        }
    }

    /// Charges the connection's buffers to a budget until it closes, with room for `queue_bytes`
    /// of messages that wait to be sent. Returns whether they fit.
    #[must_use]
    pub fn prepay(&mut self, budget: &Budget, queue_bytes: usize) -> bool {
        self.charge = None;
        self.prepaid_bytes = SMALL_MESSAGE_BYTES + queue_bytes;
        self.charge = budget.charge(Self::BUFFER_BYTES + queue_bytes);
        self.charge.is_some()
    }

    /// Charges large messages, and a queue beyond the prepaid one, to a budget. A message that
    /// does not fit ends the connection.
    pub fn set_budget(&mut self, budget: Budget) {
        self.reader.1 = budget;
    }

    /// The key that the other side proved.
    pub fn key(&self) -> Fingerprint {
        self.key
    }

    /// Where the other side's packets come from.
    pub fn address(&self) -> SocketAddr {
        self.link.address()
    }

    /// Sends a value with its field names, so that either side can be the newer.
    ///
    /// # Errors
    /// When contact is lost.
    pub async fn send(&mut self, value: &impl Serialize) -> Result<()> {
        self.writer.write(&encode_named(value)).await
    }

    /// Receives what [`send`](Self::send) sent.
    ///
    /// # Errors
    /// When contact is lost, or the message is malformed or above `limit_bytes`.
    pub async fn receive<T: DeserializeOwned>(&mut self, limit_bytes: usize) -> Result<T> {
        decode_named(&self.reader.read(limit_bytes).await?)
            .map_err(|error| Error::refused(format_args!("a message is not understood: {error}")))
    }

    /// Receives a message without decoding it, for one that is too large to decode in passing.
    ///
    /// # Errors
    /// When contact is lost, or the message is above `limit_bytes`.
    pub async fn receive_bytes(&mut self, limit_bytes: usize) -> Result<Vec<u8>> {
        self.reader.read(limit_bytes).await
    }

    /// Sends a hello, and waits for a reply that is no refusal.
    pub(crate) async fn ask(&mut self, hello: &Hello, limit_bytes: usize) -> Result<Reply> {
        self.send(hello).await?;
        let reply = tokio::time::timeout(DIAL_TIMEOUT, self.receive(limit_bytes)).await;
        match reply.map_err(|_| Error::unreachable("the relay does not answer"))?? {
            Reply::Refused { message } | Reply::Busy { message } => Err(Error::refused(message)),
            reply => Ok(reply),
        }
    }

    /// Whether a client that should be waiting for its reply has closed its stream instead.
    pub fn is_abandoned(&mut self) -> bool {
        self.reader.0.read_u8().now_or_never().is_some()
    }

    /// Sends a last reply, and closes once it has been read.
    pub async fn close_with(mut self, value: Reply) {
        drop(self.reader);
        let _ = tokio::time::timeout(LINGER, self.writer.write(&encode_named(&value))).await;
        self.writer.finish(&*self.link).await;
    }
}

/// The sending half of a stream.
pub trait SendHalf: AsyncWrite + Unpin + Send + Sync + 'static {}

impl<T: AsyncWrite + Unpin + Send + Sync + 'static> SendHalf for T {}

/// Its receiving half.
pub trait ReceiveHalf: AsyncRead + Unpin + Send + Sync + 'static {}

impl<T: AsyncRead + Unpin + Send + Sync + 'static> ReceiveHalf for T {}

/// Writes messages, each after its length as four bytes, little-endian.
pub(crate) struct Writer(Box<dyn SendHalf>);

impl Writer {
    pub(crate) async fn write(&mut self, message: &[u8]) -> Result<()> {
        let length =
            u32::try_from(message.len()).map_err(|_| Error::input("a message of over 4 GiB"))?;
        self.0.write_all(&length.to_le_bytes()).await.map_err(broken)?;
        self.0.write_all(message).await.map_err(broken)
    }

    /// Closing a connection discards what is unread. So this side only ends its stream, and the
    /// other closes when it has read that far.
    pub(crate) async fn finish(&mut self, link: &dyn Link) {
        let _ = tokio::time::timeout(LINGER, async {
            let _ = self.0.shutdown().await;
            link.closed().await;
        })
        .await;
        link.close();
    }
}

/// Reads what a [`Writer`] wrote.
pub(crate) struct Reader(Box<dyn ReceiveHalf>, Budget);

impl Reader {
    pub(crate) fn budget(&self) -> Budget {
        self.1.clone()
    }

    /// Memory follows the bytes that arrive, not the length that they claim.
    pub(crate) async fn read(&mut self, limit_bytes: usize) -> Result<Vec<u8>> {
        let length = self.0.read_u32_le().await.map_err(broken)? as usize;
        if length > limit_bytes {
            return Err(Error::refused(format_args!(
                "a message of {length} bytes is above the limit of {limit_bytes}"
            )));
        }
        let mut message = Vec::with_capacity(length.min(SMALL_MESSAGE_BYTES));
        let mut charge = self.1.empty_charge();
        while message.len() < length {
            if !charge.try_set(message.len().saturating_sub(SMALL_MESSAGE_BYTES)) {
                return Err(Error::refused(format_args!(
                    "there is no memory for a message of {length} bytes at present"
                )));
            }
            let piece = (length - message.len()).min(SMALL_MESSAGE_BYTES);
            message.reserve(piece);
            if (&mut self.0).take(piece as u64).read_buf(&mut message).await.map_err(broken)? == 0 {
                return Err(broken(io::ErrorKind::UnexpectedEof.into()));
            }
        }
        Ok(message)
    }
}

fn broken(error: io::Error) -> Error {
    match (error.kind(), std::error::Error::source(&error)) {
        (io::ErrorKind::UnexpectedEof, _) => lost("the other side closed"),
        (_, Some(cause)) => lost(cause),
        _ => lost(error),
    }
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::unreachable(format_args!("contact was lost: {cause}"))
}
