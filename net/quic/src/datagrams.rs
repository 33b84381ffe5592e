//! Reading the datagrams of many connections in the task of their match.
//!
//! This is a relay's busy path. A task and a channel for each connection would cost it a tenth more.

use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::stream::{BoxStream, FuturesUnordered, StreamExt};
use tercio_proto::{ConnId, MAX_DATAGRAM};

use crate::link::Link;

pub(crate) struct Arrived {
    pub(crate) id: ConnId,
    pub(crate) bytes: Bytes,
    /// Where it came from, if that has changed.
    pub(crate) moved_to: Option<SocketAddr>,
}

/// Nothing is read while earlier datagrams wait to be taken, so the connections' own buffers bound it.
#[derive(Default)]
pub(crate) struct Datagrams {
    readers: FuturesUnordered<Pin<Box<dyn Future<Output = Option<()>> + Send>>>,
    inbox: Inbox,
}

#[derive(Clone, Default)]
struct Inbox(Arc<Mutex<Vec<Arrived>>>);

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Vec<Arrived>> {
        crate::lock(&self.0)
    }
}

impl Datagrams {
    /// Reads a connection until it closes. Given its link, it also reports where that moves.
    pub(crate) fn add(
        &mut self,
        id: ConnId,
        mut datagrams: BoxStream<'static, Bytes>,
        link: Option<Arc<dyn Link>>,
    ) {
        let locate = move || link.as_ref().map(|it| it.address());
        let (inbox, mut address) = (self.inbox.clone(), locate());
        self.readers.push(Box::pin(async move {
            loop {
                // Another thread may deliver as fast as this reads.
                tokio::task::coop::consume_budget().await;
                let bytes = datagrams.next().await?;
                if bytes.len() <= MAX_DATAGRAM {
                    let before = std::mem::replace(&mut address, locate());
                    let moved_to = address.filter(|_| address != before);
                    inbox.lock().push(Arrived { id, bytes, moved_to });
                }
            }
        }));
    }

    /// Is ready once there is something to [`take`](Self::take).
    pub(crate) fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if self.inbox.lock().is_empty() {
            while let Poll::Ready(Some(_closed)) = self.readers.poll_next_unpin(context) {}
        }
        if self.inbox.lock().is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    pub(crate) fn take(&mut self, each: impl FnMut(Arrived)) {
        let mut inbox = self.inbox.lock();
        inbox.drain(..).for_each(each);
        inbox.shrink_to(64);
    }
}
