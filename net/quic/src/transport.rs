//! One machine's connections over QUIC.

use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use tercio_proto::meeting::AT_MEETING;
use tercio_proto::{
    ConnEvent, ConnId, DialTarget, MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST, Remote, Time,
    Transport,
};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Sleep;

use crate::acceptor::PendingConnection;
use crate::channel::Channel;
use crate::clock::Clock;
use crate::connection::{IoEvent, OpenConnection, Reports};
use crate::connector::Connector;
use crate::datagrams::Datagrams;
use crate::error::ErrorKind;
use crate::identity::Fingerprint;
use crate::socket::is_alias;

enum Slot {
    Dialling(AbortHandle),
    Open(OpenConnection),
}

/// Wait until it is [`ready`](Self::ready), and then have the machine
/// [drive](tercio_proto::Machine::drive) it.
pub struct QuicTransport {
    clock: Clock,
    /// A dedicated host has none.
    connector: Option<Arc<Connector>>,
    slots: HashMap<ConnId, Slot>,
    accepted: u64,
    reports: Reports,
    news: mpsc::Receiver<(ConnId, IoEvent)>,
    /// News that goes before what is in the channel.
    early_news: VecDeque<(ConnId, IoEvent)>,
    datagrams: Datagrams,
    tasks: JoinSet<()>,
    timer: Pin<Box<Sleep>>,
    timer_due: Option<Time>,
    closed_bytes: [u64; 2],
}

impl QuicTransport {
    /// No connections yet.
    pub fn new(clock: Clock, connector: Option<Arc<Connector>>) -> Self {
        let (reports, news) = mpsc::channel(256);
        Self {
            clock,
            connector,
            slots: HashMap::new(),
            accepted: 0,
            reports,
            news,
            early_news: VecDeque::new(),
            datagrams: Datagrams::default(),
            tasks: JoinSet::new(),
            timer: Box::pin(tokio::time::sleep(Duration::ZERO)),
            timer_due: None,
            closed_bytes: [0; 2],
        }
    }

    /// Waits until something has happened, or until `due`. It may return early. Dropping the future
    /// loses nothing.
    pub async fn ready(&mut self, due: Option<Time>) {
        // A timer that rings early is harmless, and cheaper than one that moves with every packet.
        let due = due.unwrap_or(Time::from_micros(u64::MAX));
        if self.timer_due.is_none_or(|set| due < set) {
            self.timer_due = Some(due);
            self.timer.as_mut().reset(self.clock.instant(Some(due)));
        }
        std::future::poll_fn(|context| {
            let has_datagrams = self.datagrams.poll(context).is_ready();
            if let Poll::Ready(news) = self.news.poll_recv(context) {
                self.early_news.extend(news);
            }
            if has_datagrams || !self.early_news.is_empty() {
                return Poll::Ready(());
            }
            self.timer.as_mut().poll(context).map(|()| self.timer_due = None)
        })
        .await;
    }

    /// Takes over a client, whose hello the machine then receives.
    pub fn accept(&mut self, PendingConnection { channel, hello_bytes, .. }: PendingConnection) {
        self.accepted += 1;
        // A relay passes on no address. The players of its meshes find each other at a meeting.
        let is_at_meeting = self.connector.is_none() || is_alias(channel.address());
        let address = if is_at_meeting { AT_MEETING.into() } else { channel.address().to_string() };
        let remote = Remote::new(channel.key().into(), address);
        self.open(ConnId(self.accepted), channel, MAX_MESSAGE_TO_HOST);
        self.early_news.push_back((ConnId(self.accepted), IoEvent::Accepted(remote, hello_bytes)));
    }

    /// The key and the present address of the other side of each open connection.
    pub fn remotes(&self) -> impl Iterator<Item = (Fingerprint, SocketAddr)> {
        self.slots.keys().filter_map(|conn| Some(self.connection(*conn)?.remote()))
    }

    /// UDP payload sent and received, on all connections so far.
    pub fn bytes(&self) -> [u64; 2] {
        self.slots.values().fold(self.closed_bytes, add_bytes)
    }

    /// Closes every connection once its messages are delivered, or after `patience`.
    pub async fn shut_down(mut self, patience: Duration) {
        self.slots
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|conn| self.close(conn));
        (self.datagrams, self.early_news) = Default::default();
        self.news.close();
        while self.news.try_recv().is_ok() {}
        let all_closed = async { while self.tasks.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(patience, all_closed).await;
    }

    fn pass_on(&mut self, conn: ConnId, event: IoEvent, mut deliver: impl FnMut(ConnEvent<'_>)) {
        match event {
            _ if !self.slots.contains_key(&conn) => {}
            IoEvent::Accepted(remote, hello) => {
                deliver(ConnEvent::Accepted(remote));
                deliver(ConnEvent::Message(&hello));
            }
            IoEvent::Message(bytes, _permit) => deliver(ConnEvent::Message(&bytes)),
            IoEvent::Dialled(Ok(channel)) => {
                self.open(conn, *channel, MAX_MESSAGE_FROM_HOST);
                deliver(ConnEvent::Connected);
            }
            IoEvent::Dialled(Err(error)) if error.kind() != ErrorKind::Unreachable => {
                self.close(conn);
                deliver(ConnEvent::Refused(&error.to_string()));
            }
            IoEvent::Dialled(Err(_)) | IoEvent::Closed => {
                self.close(conn);
                deliver(ConnEvent::Closed);
            }
        }
    }

    fn connection(&self, conn: ConnId) -> Option<&OpenConnection> {
        if let Slot::Open(connection) = self.slots.get(&conn)? { Some(connection) } else { None }
    }

    fn open(&mut self, conn: ConnId, channel: Channel, max_message_bytes: usize) {
        self.datagrams.add(
            conn,
            channel.link.datagrams(),
            self.connector.as_ref().map(|_| channel.link.clone()),
        );
        channel
            .fast_path
            .iter()
            .for_each(|it| self.datagrams.add(conn, it.clone().datagrams(), None));
        let (open, work) =
            OpenConnection::new(channel, conn, max_message_bytes, self.reports.clone());
        self.spawn(work);
        self.slots.insert(conn, Slot::Open(open));
    }

    fn spawn(&mut self, work: impl Future<Output = ()> + Send + 'static) -> AbortHandle {
        while self.tasks.try_join_next().is_some() {}
        self.tasks.spawn(work)
    }
}

impl Transport for QuicTransport {
    fn receive(&mut self, deliver: &mut dyn FnMut(ConnId, ConnEvent<'_>)) {
        // Datagrams go before other news, which may be that their connection has closed.
        self.datagrams.take(|arrived| {
            if self.slots.contains_key(&arrived.id) {
                if let Some(address) = arrived.moved_to {
                    deliver(arrived.id, ConnEvent::Moved(&address.to_string()));
                }
                deliver(arrived.id, ConnEvent::Datagram(&arrived.bytes));
            }
        });
        // What arrives meanwhile waits for the next call, so that no flood holds up the timers.
        for _ in 0..self.early_news.len() + self.news.len() {
            let next = self.early_news.pop_front().or_else(|| self.news.try_recv().ok());
            let Some((conn, event)) = next else { break };
            self.pass_on(conn, event, |event| deliver(conn, event));
        }
    }

    fn dial(&mut self, conn: ConnId, target: DialTarget) {
        let (Some(connector), reports) = (self.connector.clone(), self.reports.clone()) else {
            return;
        };
        let task = self.spawn(async move {
            let dialled = IoEvent::Dialled(connector.dial(target).await.map(Box::new));
            let _ = reports.send((conn, dialled)).await;
        });
        self.slots.insert(conn, Slot::Dialling(task));
    }

    fn send_datagram(&mut self, conn: ConnId, bytes: Vec<u8>) {
        if let Some(connection) = self.connection(conn) {
            connection.send_datagram(bytes);
        }
    }

    fn send_message(&mut self, conn: ConnId, bytes: Vec<u8>) {
        if let Some(connection) = self.connection(conn) {
            connection.send_message(bytes);
        }
    }

    fn close(&mut self, conn: ConnId) {
        match self.slots.remove(&conn) {
            Some(Slot::Dialling(task)) => task.abort(),
            slot => self.closed_bytes = slot.iter().fold(self.closed_bytes, add_bytes),
        }
    }
}

fn add_bytes([up, down]: [u64; 2], slot: &Slot) -> [u64; 2] {
    let [sent, received] = if let Slot::Open(open) = slot { open.bytes() } else { [0; 2] };
    [up + sent, down + received]
}
