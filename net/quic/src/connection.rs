//! One connection in the service of a match.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tercio_proto::{ConnId, MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST, Remote};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

use crate::budget::{Budget, Charge};
use crate::channel::{Channel, LINGER, Reader, Writer};
use crate::error::Result;
use crate::fast_path::FastPath;
use crate::identity::Fingerprint;
use crate::link::Link;

/// The protocol paces what it sends, so a longer queue means that the other side has stopped reading.
const MAX_QUEUED_BYTES: usize = MAX_MESSAGE_FROM_HOST + MAX_MESSAGE_TO_HOST;
/// What a queued message costs beyond its bytes.
const MESSAGE_OVERHEAD: usize = 64;

/// What a connection's tasks report.
pub(crate) enum IoEvent {
    /// A client is in, and this was its first message.
    Accepted(Remote, Vec<u8>),
    Dialled(Result<Box<Channel>>),
    /// The connection reads no further message until the permit is dropped.
    Message(Vec<u8>, OwnedSemaphorePermit),
    Closed,
}

/// It is boxed because even an empty channel has room for 32.
type Queued = Box<(Vec<u8>, Charge)>;

pub(crate) type Reports = mpsc::Sender<(ConnId, IoEvent)>;

/// The sending side. Dropping it delivers the queued messages, for a few seconds at most, and closes.
pub(crate) struct OpenConnection {
    link: Arc<dyn Link>,
    fast_path: Option<Arc<FastPath>>,
    key: Fingerprint,
    outbox: mpsc::UnboundedSender<Queued>,
    queued_bytes: Arc<AtomicUsize>,
    prepaid_bytes: usize,
    budget: Budget,
    _alive: oneshot::Sender<()>,
}

impl OpenConnection {
    /// Returns the connection, and the work that must run for as long as the connection lasts.
    pub(crate) fn new(
        channel: Channel,
        id: ConnId,
        max_message_bytes: usize,
        reports: Reports,
    ) -> (Self, impl Future<Output = ()>) {
        let key = channel.key();
        let Channel { link, fast_path, writer, reader, permit, charge, prepaid_bytes, .. } =
            channel;
        let ((outbox, queue), (alive, dropped)) = (mpsc::unbounded_channel(), oneshot::channel());
        let open = Self {
            link: link.clone(),
            fast_path: fast_path.clone(),
            key,
            outbox,
            queued_bytes: Arc::default(),
            prepaid_bytes,
            budget: reader.budget(),
            _alive: alive,
        };
        let queued_bytes = open.queued_bytes.clone();
        let work = async move {
            let overdue = async {
                let _ = dropped.await;
                tokio::time::sleep(LINGER).await;
            };
            tokio::select! {
                () = read_messages(reader, id, max_message_bytes, &reports) => {}
                () = write_messages(writer, queue, &queued_bytes, &*link) => {}
                () = overdue => {}
            }
            link.close();
            fast_path.iter().for_each(|it| it.close());
            drop((permit, charge));
            let _ = reports.send((id, IoEvent::Closed)).await;
        };
        (open, work)
    }

    pub(crate) fn send_datagram(&self, bytes: Vec<u8>) {
        if !self.fast_path.as_ref().is_some_and(|it| it.send(&bytes)) {
            self.link.send_datagram(bytes.into());
        }
    }

    pub(crate) fn send_message(&self, bytes: Vec<u8>) {
        let cost = bytes.len() + MESSAGE_OVERHEAD;
        let queued = self.queued_bytes.fetch_add(cost, Ordering::Relaxed) + cost;
        let unpaid = cost.min(queued.saturating_sub(self.prepaid_bytes));
        match self.budget.charge(unpaid).filter(|_| queued <= MAX_QUEUED_BYTES) {
            Some(charge) => drop(self.outbox.send(Box::new((bytes, charge)))),
            None => self.link.close(),
        }
    }

    pub(crate) fn remote(&self) -> (Fingerprint, SocketAddr) {
        (self.key, self.link.address())
    }

    /// UDP payload sent and received.
    pub(crate) fn bytes(&self) -> [u64; 2] {
        let (quic, fast) =
            (self.link.bytes(), self.fast_path.as_ref().map_or([0; 2], |it| it.bytes()));
        [quic[0] + fast[0], quic[1] + fast[1]]
    }
}

async fn read_messages(mut reader: Reader, id: ConnId, limit_bytes: usize, reports: &Reports) {
    let turnstile = Arc::new(Semaphore::new(1));
    loop {
        let Ok(permit) = turnstile.clone().acquire_owned().await else { return };
        let Ok(message) = reader.read(limit_bytes).await else { return };
        // With nobody left to tell, reading goes on, so that the other side can finish.
        let _ = reports.send((id, IoEvent::Message(message, permit))).await;
    }
}

async fn write_messages(
    mut writer: Writer,
    mut queue: mpsc::UnboundedReceiver<Queued>,
    queued_bytes: &AtomicUsize,
    link: &dyn Link,
) {
    while let Some(queued) = queue.recv().await {
        let (message, _charge) = *queued;
        if writer.write(&message).await.is_err() {
            // What has arrived must still be read, so it is the reader that ends the connection.
            link.close();
            return std::future::pending().await;
        }
        queued_bytes.fetch_sub(message.len() + MESSAGE_OVERHEAD, Ordering::Relaxed);
    }
    writer.finish(link).await;
}
