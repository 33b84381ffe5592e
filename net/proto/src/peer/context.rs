//! What all parts of a peer share: the time, and the ways out to the network and the game.

use std::collections::{BTreeMap, VecDeque};

use tercio_core::SeatId;

use super::report::Latencies;
use super::{Event, Failure, Report};
use crate::driver::{Action, ConnId, DialTarget, Remote};
use crate::identity::PeerId;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{ActionQueue, Message};

const MAX_EVENTS: usize = 1_024;
/// The connection between a hosting player's peer and its host.
pub(super) const LOCAL: ConnId = ConnId(1 << 62);

#[derive(Default)]
pub(super) struct Context {
    pub now: Time,
    pub out: ActionQueue,
    pub events: VecDeque<Event>,
    /// How many events have been discarded since the game last took one.
    pub missed: u64,
    /// The connection to the host.
    pub host: Option<ConnId>,
    /// The seat of the player whom the user named, if that is no dedicated relay.
    pub origin: Option<SeatId>,
    /// By seat, where the players can be dialled.
    pub directory: Vec<Option<Remote>>,
    /// Those who have watched a hosted match, for a player who comes to host it.
    pub audience: BTreeMap<PeerId, Remote>,
    pub report: Report,
    pub latencies: Latencies,
    pub last_latency: Option<Micros>,
    pub stall: Micros,
    /// Why the peer must stop.
    pub failure: Option<Failure>,
    dials: u64,
}

impl Context {
    pub fn emit(&mut self, event: Event) {
        if self.events.len() >= MAX_EVENTS {
            self.events.pop_front();
            self.missed += 1;
        }
        self.events.push_back(event);
    }

    /// Sends the host a message, if there is a connection. Whatever matters is said again on the next.
    pub fn tell(&mut self, message: &Message) {
        if let Some(conn) = self.host {
            self.out.send(conn, message);
        }
    }

    pub fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
    }

    pub fn break_off(&mut self, cause: impl Into<String>) {
        self.fail(Failure::Protocol(cause.into()));
    }

    /// Notes where a player was last known to be.
    pub fn locate(&mut self, seat: SeatId, remote: Remote) {
        self.directory.resize(self.directory.len().max(seat.index() + 1), None);
        self.directory[seat.index()] = Some(remote);
        self.origin.take_if(|origin| *origin == seat);
    }

    /// The seat of the player whom the directory lists with this identity.
    pub fn seat_of(&self, identity: PeerId) -> Option<SeatId> {
        let is_listed =
            |it: &Option<Remote>| it.as_ref().is_some_and(|it| it.identity() == identity);
        self.directory.iter().position(is_listed).map(|index| SeatId(index as u16))
    }

    /// How to reach a player.
    pub fn target(&self, seat: SeatId) -> Option<DialTarget> {
        if self.origin == Some(seat) {
            return Some(DialTarget::Origin);
        }
        self.directory.get(seat.index())?.clone().map(DialTarget::Peer)
    }
}

/// Dials one target until it answers.
pub(super) struct Dialer {
    dial: Option<(ConnId, DialTarget)>,
    began: Time,
}

impl Dialer {
    /// A dial gets this long, for the sake of very slow links.
    const PATIENCE: Micros = 20 * SECOND;
    /// Dials that fail at once are this far apart.
    const INTERVAL: Micros = 400 * MS;

    pub fn new() -> Self {
        Self { dial: None, began: Time::LONG_AGO }
    }

    /// Dials `target` if it is time, or gives up without one. Returns when to call again.
    pub fn pursue(&mut self, target: Option<DialTarget>, context: &mut Context) -> Time {
        let Some(target) = target else {
            self.cancel(context);
            return Time::NEVER;
        };
        let has_moved = self.dial.as_ref().is_some_and(|(_, dialled)| *dialled != target);
        if has_moved || context.now >= self.next_dial() {
            self.cancel(context);
            context.dials += 1;
            let conn = ConnId(LOCAL.0 + context.dials);
            context.out.actions.push_back(Action::Dial(conn, target.clone()));
            (self.dial, self.began) = (Some((conn, target)), context.now);
        }
        self.next_dial()
    }

    fn next_dial(&self) -> Time {
        self.began + if self.dial.is_some() { Self::PATIENCE } else { Self::INTERVAL }
    }

    /// Gives up the dial, and lets the next one go at once.
    pub fn restart(&mut self, context: &mut Context) {
        self.cancel(context);
        self.began = Time::LONG_AGO;
    }

    pub fn cancel(&mut self, context: &mut Context) {
        self.dial.take().into_iter().for_each(|(conn, _)| context.out.close(conn));
    }

    /// Takes a dial that has connected or failed. Returns whether it was this one.
    pub fn take(&mut self, conn: ConnId) -> bool {
        self.dial.take_if(|(dial, _)| *dial == conn).is_some()
    }
}
