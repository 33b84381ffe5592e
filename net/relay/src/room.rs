//! What the rest of the relay sees of a match, and the orders that it gives the match's task.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tercio_core::SeatId;
use tercio_proto::{Host, Phase, Verdict};
use tercio_quic::Channel;
use tercio_quic::door::{Listing, Reply};
use tokio::sync::mpsc;

use crate::papers::Papers;

pub(crate) struct Room {
    pub(crate) papers: Arc<Papers>,
    description: Listing,
    /// Each caller in the queue holds a connection, so the limit on those bounds it.
    orders: mpsc::UnboundedSender<Order>,
    status: Mutex<Status>,
}

#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) phase: Phase,
    pub(crate) turns: u64,
    pub(crate) players: u32,
    pub(crate) spectators: u32,
    pub(crate) journal_fails: bool,
    pub(crate) verdict: Option<Arc<Verdict>>,
    /// Whether the replay is stored, or never will be.
    pub(crate) is_settled: bool,
    pub(crate) has_replay: bool,
}

pub(crate) enum Order {
    Enter(Box<Channel>, Option<SeatId>),
    /// Comes every second.
    Review,
    /// Ends the match if it has not started.
    CloseLobby,
    /// Ends the match as abandoned.
    Abort,
    /// Stops serving it, and keeps the journal for the next start.
    Suspend,
}

impl Room {
    /// A room for this host, and the orders that will be given to it.
    pub(crate) fn new(papers: Arc<Papers>, host: &Host) -> (Self, mpsc::UnboundedReceiver<Order>) {
        let (header, mut description) = (host.config().header(), Listing::default());
        (description.name, description.game) = (papers.name.clone(), header.game().to_owned());
        (description.revision, description.seats) =
            (header.start().revision(), header.start().seats().len() as u32);
        description.locked = papers.password.is_some() || papers.is_matchmade();
        let status = Mutex::new(Status {
            phase: host.phase(),
            turns: host.turns(),
            players: 0,
            spectators: 0,
            journal_fails: false,
            verdict: None,
            is_settled: false,
            has_replay: false,
        });
        let (orders, inbox) = mpsc::unbounded_channel();
        (Self { papers, description, orders, status }, inbox)
    }

    pub(crate) fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn order(&self, order: Order) {
        if let Err(mpsc::error::SendError(Order::Enter(channel, _))) = self.orders.send(order) {
            tokio::spawn(
                channel.close_with(Reply::Refused { message: "the match is over".into() }),
            );
        }
    }

    pub(crate) fn listing(&self) -> Listing {
        let (mut listing, status) = (self.description.clone(), self.status());
        (listing.phase, listing.turns) = (status.phase.name().into(), status.turns);
        (listing.players, listing.spectators) = (status.players, status.spectators);
        listing
    }
}
