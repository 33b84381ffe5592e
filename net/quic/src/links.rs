//! The connections and the timer of one state machine.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;

use tercio_proto::{
    Action, ConnEvent, ConnId, DialTarget, MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST, Machine,
    Remote, Ticket, Time,
};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, Sleep};

use crate::channel::Channel;
use crate::datagrams::Datagrams;
use crate::door::Reply;
use crate::error::{ErrorKind, Result};
use crate::identity::Fingerprint;
use crate::link::{Event, Link, Reports};

/// The protocol's time, counted from when this value was made.
#[derive(Clone, Copy, Debug)]
pub struct Clock(std::time::Instant);

impl Default for Clock {
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

impl Clock {
    /// The present.
    pub fn now(&self) -> Time {
        self.0.elapsed().into()
    }

    /// How long until `time`, or an hour if that is sooner.
    pub fn until(&self, time: Option<Time>) -> Duration {
        self.instant(time).saturating_duration_since(Instant::now())
    }

    fn instant(&self, time: Option<Time>) -> Instant {
        let latest = Duration::from(self.now()) + Duration::from_secs(3600);
        (self.0 + time.map_or(latest, Duration::from).min(latest)).into()
    }
}

/// Something for [`Links::feed`]: news of a connection, or the timer.
pub struct Happening {
    news: Option<(ConnId, Event)>,
    timer_rang: bool,
}

enum Slot {
    Dialling(AbortHandle),
    Open(Link),
}

/// Carries out a [`Machine`]'s actions, and brings it what happens.
pub struct Links {
    clock: Clock,
    slots: HashMap<ConnId, Slot>,
    next_id: u64,
    reports: Reports,
    news: mpsc::Receiver<(ConnId, Event)>,
    datagrams: Datagrams,
    tasks: JoinSet<()>,
    timer: Pin<Box<Sleep>>,
    timer_due: Option<Time>,
    closed_bytes: [u64; 2],
}

impl Links {
    /// No connections yet.
    pub fn new(clock: Clock) -> Self {
        let (reports, news) = mpsc::channel(256);
        let timer = Box::pin(tokio::time::sleep(Duration::ZERO));
        let (slots, datagrams, tasks) = Default::default();
        Self {
            clock,
            slots,
            next_id: 0,
            reports,
            news,
            datagrams,
            tasks,
            timer,
            timer_due: None,
            closed_bytes: [0; 2],
        }
    }

    /// Waits for the next thing to [`feed`](Self::feed). Dropping the future loses nothing.
    pub async fn next(&mut self) -> Happening {
        std::future::poll_fn(|context| {
            let has_datagrams = self.datagrams.poll(context).is_ready();
            match self.news.poll_recv(context) {
                Poll::Ready(news @ Some(_)) => Poll::Ready(Happening { news, timer_rang: false }),
                _ if has_datagrams => Poll::Ready(Happening { news: None, timer_rang: false }),
                _ => self
                    .timer
                    .as_mut()
                    .poll(context)
                    .map(|()| Happening { news: None, timer_rang: true }),
            }
        })
        .await
    }

    /// Tells the machine what happened, with whatever else has come meanwhile, and lets it do what
    /// is due. News goes first, so that a command which has arrived is in the turn that is sealed.
    pub fn feed(&mut self, machine: &mut impl Machine, happening: Happening) {
        let now = self.clock.now();
        // Datagrams go before other news, which may be that their connection has closed.
        self.datagrams.take(|arrived| {
            if self.slots.contains_key(&arrived.id) {
                if let Some(address) = arrived.moved_to {
                    machine.handle(now, arrived.id, ConnEvent::Moved(&address.to_string()));
                }
                machine.handle(now, arrived.id, ConnEvent::Datagram(&arrived.bytes));
            }
        });
        if let Some((id, event)) = happening.news {
            self.deliver(machine, now, id, event);
            for _ in 0..self.news.len() {
                let Ok((id, event)) = self.news.try_recv() else { break };
                self.deliver(machine, now, id, event);
            }
        }
        if happening.timer_rang || self.timer_due.is_some_and(|due| due <= now) {
            machine.handle_timeout(now);
            self.timer_due = None;
        }
    }

    /// Hands a caller to the machine, after the `reply` that it waits for, if any.
    pub fn accept(
        &mut self,
        machine: &mut impl Machine,
        channel: Channel,
        reply: Option<Reply>,
        ticket: Option<Ticket>,
    ) {
        let remote =
            Remote::new(channel.key().into(), channel.address().to_string()).with_ticket(ticket);
        let id = self.new_id();
        self.open(id, channel, MAX_MESSAGE_TO_HOST);
        if let Some(reply) = reply {
            self.perform(Action::Message(id, tercio_core::encode_named(&reply)));
        }
        machine.handle(self.clock.now(), id, ConnEvent::Accepted(remote));
    }

    /// Carries out the machine's actions, and sets the timer. `dial` makes each new connection; an
    /// [`Unreachable`](ErrorKind::Unreachable) error from it lets the machine try again.
    pub fn flush<F: Future<Output = Result<Channel>> + Send + 'static>(
        &mut self,
        machine: &mut impl Machine,
        mut dial: impl FnMut(DialTarget) -> F,
    ) {
        while let Some(action) = machine.poll_action() {
            match action {
                Action::Dial(id, target) => {
                    let (dialling, reports) = (dial(target), self.reports.clone());
                    let task = self.spawn(async move {
                        let _ =
                            reports.send((id, Event::Dialled(dialling.await.map(Box::new)))).await;
                    });
                    self.slots.insert(id, Slot::Dialling(task));
                }
                other => self.perform(other),
            }
        }
        // A timer that rings early is harmless and cheaper than one that moves with every packet.
        let due = machine.poll_timeout().unwrap_or(Time::from_micros(u64::MAX));
        if self.timer_due.is_none_or(|set| due < set) {
            self.timer_due = Some(due);
            self.timer.as_mut().reset(self.clock.instant(Some(due)));
        }
    }

    /// How long the timer is overdue.
    pub fn timer_lateness(&self) -> Duration {
        let now = Duration::from(self.clock.now());
        self.timer_due.map_or(Duration::ZERO, |due| now.saturating_sub(due.into()))
    }

    /// The key and the present address of the other side of each open connection.
    pub fn remotes(&self) -> impl Iterator<Item = (Fingerprint, SocketAddr)> {
        self.slots.values().filter_map(|slot| match slot {
            Slot::Open(link) => Some(link.remote()),
            Slot::Dialling(_) => None,
        })
    }

    /// UDP payload sent and received, on all connections so far.
    pub fn bytes(&self) -> [u64; 2] {
        self.slots.values().fold(self.closed_bytes, add_bytes)
    }

    /// Closes every connection once its messages are delivered, or after `patience`.
    pub async fn close(mut self, patience: Duration) {
        let ids: Vec<_> = self.slots.keys().copied().collect();
        ids.into_iter().for_each(|id| self.forget(id));
        self.datagrams = Datagrams::default();
        self.news.close();
        while self.news.try_recv().is_ok() {}
        let all_closed = async { while self.tasks.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(patience, all_closed).await;
    }

    fn deliver(&mut self, machine: &mut impl Machine, now: Time, id: ConnId, event: Event) {
        if !self.slots.contains_key(&id) {
            return;
        }
        match event {
            Event::Message(bytes, _permit) => machine.handle(now, id, ConnEvent::Message(&bytes)),
            Event::Dialled(Ok(channel)) => {
                self.open(id, *channel, MAX_MESSAGE_FROM_HOST);
                machine.handle(now, id, ConnEvent::Connected);
            }
            Event::Dialled(Err(error)) if error.kind() != ErrorKind::Unreachable => {
                self.forget(id);
                machine.handle(now, id, ConnEvent::Refused(&error.to_string()));
            }
            Event::Dialled(Err(_)) | Event::Closed => {
                self.forget(id);
                machine.handle(now, id, ConnEvent::Closed);
            }
        }
    }

    fn perform(&mut self, action: Action) {
        let slot = |id| self.slots.get(&id);
        match action {
            Action::Datagram(id, bytes) => {
                if let Some(Slot::Open(link)) = slot(id) {
                    link.send_datagram(bytes);
                }
            }
            Action::Message(id, bytes) => {
                if let Some(Slot::Open(link)) = slot(id) {
                    link.send_message(bytes);
                }
            }
            Action::Close(id) => self.forget(id),
            _ => {}
        }
    }

    fn new_id(&mut self) -> ConnId {
        self.next_id += 1;
        ConnId(self.next_id)
    }

    fn open(&mut self, id: ConnId, channel: Channel, max_message_bytes: usize) {
        self.datagrams.add(id, channel.connection.clone());
        let (link, work) = Link::new(channel, id, max_message_bytes, self.reports.clone());
        self.spawn(work);
        self.slots.insert(id, Slot::Open(link));
    }

    fn spawn(&mut self, work: impl Future<Output = ()> + Send + 'static) -> AbortHandle {
        while self.tasks.try_join_next().is_some() {}
        self.tasks.spawn(work)
    }

    fn forget(&mut self, id: ConnId) {
        match self.slots.remove(&id) {
            Some(Slot::Dialling(task)) => task.abort(),
            slot => self.closed_bytes = slot.iter().fold(self.closed_bytes, add_bytes),
        }
    }
}

fn add_bytes([up, down]: [u64; 2], slot: &Slot) -> [u64; 2] {
    let [sent, received] = if let Slot::Open(link) = slot { link.bytes() } else { [0; 2] };
    [up + sent, down + received]
}
