//! An authenticated connection with its one stream, cut into messages.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::FutureExt;
use quinn::{Connection, RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::{Hello, Reply};

use crate::budget::{Budget, Charge};
use crate::connector::PATIENCE;
use crate::error::{Error, Result};
use crate::identity::Fingerprint;
use crate::limiter::Permit;

/// How long a closing side waits for its last messages to be read.
pub(crate) const LINGER: Duration = Duration::from_secs(5);
/// A message of up to this size is read within what a connection is charged anyway.
const SMALL_MESSAGE_BYTES: usize = 16 << 10;

/// A connection before a match takes it over.
pub struct Channel {
    pub(crate) connection: Connection,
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

    pub(crate) async fn open(connection: Connection) -> Result<Self> {
        let streams = connection.open_bi().await.map_err(lost)?;
        Self::new(connection, streams)
    }

    pub(crate) async fn accept(connection: Connection) -> Result<Self> {
        let streams = connection.accept_bi().await.map_err(lost)?;
        // Otherwise the end of this stream would entitle the caller to another.
        connection.set_max_concurrent_bi_streams(0_u8.into());
        Self::new(connection, streams)
    }

    fn new(connection: Connection, (send, receive): (SendStream, RecvStream)) -> Result<Self> {
        let key = crate::tls::proven_key(&connection).ok_or_else(|| lost("no key was shown"))?;
        let (writer, reader) = (Writer(send), Reader(receive, Budget::new(usize::MAX)));
        Ok(Self { connection, writer, reader, permit: None, charge: None, prepaid_bytes: 0, key })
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
        remote_address(&self.connection)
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
        let reply = tokio::time::timeout(PATIENCE, self.receive(limit_bytes)).await;
        match reply.map_err(|_| Error::unreachable("the relay does not answer"))?? {
            Reply::Refused { message } | Reply::Busy { message } => Err(Error::refused(message)),
            reply => Ok(reply),
        }
    }

    /// Whether a caller that should be waiting for its reply has closed its stream instead.
    pub fn is_abandoned(&mut self) -> bool {
        self.reader.0.read_chunk(1, true).now_or_never().is_some()
    }

    /// Sends a last reply, and closes once it has been read.
    pub async fn close_with(mut self, value: Reply) {
        let _ = self.reader.0.stop(0_u8.into());
        let _ = tokio::time::timeout(LINGER, self.send(&value)).await;
        self.writer.finish(&self.connection).await;
    }
}

/// Writes messages, each after its length as four bytes, little-endian.
pub(crate) struct Writer(SendStream);

impl Writer {
    pub(crate) async fn write(&mut self, message: &[u8]) -> Result<()> {
        let length =
            u32::try_from(message.len()).map_err(|_| Error::input("a message of over 4 GiB"))?;
        self.0.write_all(&length.to_le_bytes()).await.map_err(lost)?;
        self.0.write_all(message).await.map_err(lost)
    }

    /// Closing a connection discards what is unread. So this side only ends its stream, and the
    /// other closes when it has read that far.
    pub(crate) async fn finish(&mut self, connection: &Connection) {
        let _ = self.0.finish();
        let _ = tokio::time::timeout(LINGER, connection.closed()).await;
        connection.close(0_u8.into(), b"");
    }
}

/// Reads what a [`Writer`] wrote.
pub(crate) struct Reader(RecvStream, Budget);

impl Reader {
    pub(crate) fn budget(&self) -> Budget {
        self.1.clone()
    }

    /// Memory follows the bytes that arrive, not the length that they claim.
    pub(crate) async fn read(&mut self, limit_bytes: usize) -> Result<Vec<u8>> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).await.map_err(|error| match error {
            quinn::ReadExactError::FinishedEarly(_) => lost("the other side closed"),
            quinn::ReadExactError::ReadError(error) => lost_reading(error),
        })?;
        let length = u32::from_le_bytes(length) as usize;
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
            let chunk =
                self.0.read_chunk(length - message.len(), true).await.map_err(lost_reading)?;
            message.extend_from_slice(&chunk.ok_or_else(|| lost("the other side closed"))?.bytes);
        }
        Ok(message)
    }
}

pub(crate) fn remote_address(connection: &Connection) -> SocketAddr {
    crate::socket::canonical(connection.remote_address())
}

fn lost_reading(error: quinn::ReadError) -> Error {
    match error {
        quinn::ReadError::ConnectionLost(cause) => lost(cause),
        other => lost(other),
    }
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::unreachable(format_args!("contact was lost: {cause}"))
}
