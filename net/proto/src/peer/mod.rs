//! The byte-level peer: one player's or spectator's end of a match.
//!
//! A peer is made of parts. Each owns its data, takes what it reads as arguments, and returns what
//! it decides. The largest is the [`Follower`], which plays the match. Only these files join them
//! up:
//!
//! | File | Job |
//! |---|---|
//! | `api`, `thin` | Serve the game |
//! | `routing` | Serves a driver that finds routes |
//! | `receive` | Hands what arrives to the part that it is for |
//! | `advance` | Asks the parts in turn, changes the host, and ends the match |

mod address_book;
mod advance;
mod api;
mod beacon;
mod bookmark;
mod dialer;
mod election;
mod event;
mod follower;
mod lobby_copy;
mod local_host;
mod options;
mod receive;
mod report;
mod routing;
mod step;
#[cfg(test)]
mod tests;
mod thin;
mod uplink;

use std::collections::{BTreeMap, VecDeque};

pub use bookmark::Bookmark;
pub use event::{Ending, Event, Failure};
pub use follower::{CommandId, Forecast, SubmitError};
pub use options::PeerOptions;
pub use report::Report;
pub use step::{Answer, Step};
pub use thin::{SUBTICKS, ThinClock, ThinFrame, ThinInput};

use self::address_book::AddressBook;
use self::bookmark::BOOKMARK_TIME;
use self::election::Election;
use self::event::EventQueue;
use self::follower::Follower;
use self::lobby_copy::LobbyCopy;
use self::local_host::LocalHost;
use self::report::Stats;
use self::uplink::Uplink;
use crate::driver::{Action, ConnEvent, ConnId, Machine, Record, Remote};
use crate::host::Host;
use crate::lobby::SetupCheck;
use crate::time::Time;
use crate::wire::ActionQueue;

/// One player's or spectator's end of a match, for any game loop. It hands out sealed turns at the
/// right pace, and takes commands and hashes as bytes. [`Client`](crate::Client) runs that loop for
/// a [`Simulation`](tercio_core::Simulation).
///
/// The network side ([`Machine`]) and the game side ([`poll_step`](Self::poll_step)) run at their
/// own rates: a game that stalls keeps its connection.
///
/// ```
/// use tercio_core::{Game, Header, Start, StateHash};
/// use tercio_proto::*;
///
/// // A match for one, which needs no network: add up the bytes of all commands.
/// let header = Header::new("sum", Start::new(7, 20).with_players(1), vec![]).with_limit_seconds(2);
/// let options = PeerOptions::new(Game::new("sum", 1), PeerId([1; 32]), 1);
/// let config = MatchConfig::new(header, Settings::default());
/// let mut peer = Peer::host(Time::default(), options, config, HostOptions::new([0; 16]))?;
/// let mut sum = 0_u8;
/// for frame in 0..200 {
///     let now = Time::from_micros(frame * 16_000);
///     peer.handle_timeout(now);
///     if frame == 50 {
///         peer.submit(now, vec![42])?;
///     }
///     while let Some(step) = peer.poll_step(now) {
///         match step {
///             Step::Start(_) => peer.answer(now, Answer::Done),
///             Step::Turn { turn, .. } => turn.commands().for_each(|sent| sum += sent.bytes()[0]),
///             Step::Hash => peer.answer(now, Answer::Hash(StateHash::of_bytes(&[sum]))),
///             Step::Finish => peer.answer(now, Answer::Outcome(Default::default())),
///             Step::Tick => {}
///             _ => peer.answer(now, Answer::Failed("not supported".into())),
///         }
///     }
/// }
/// assert_eq!((sum, peer.report().turns, peer.is_finished()), (42, 20, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Peer {
    options: PeerOptions,
    setup_check: Option<SetupCheck>,
    now: Time,
    wake: Time,
    state: PeerState,
    /// Why it must end when it next advances.
    failure: Option<Failure>,
    /// The match's game, if it was refused for playing another.
    other_game: Option<String>,

    uplink: Uplink,
    addresses: AddressBook,
    /// Set once a host has let it in.
    joined: Option<LobbyCopy>,
    /// Set once the lobby has closed.
    follower: Option<Box<Follower>>,
    election: Option<Election>,
    /// Until when it looks for the match of its bookmark.
    bookmark_expiry: Time,
    hosting: Option<Box<LocalHost>>,
    /// Under state sync the true log is the host's, so that is what a hosting player records. These
    /// are the records that were left when it closed.
    hosted_records: Option<VecDeque<Record>>,
    /// Accepted connections that are neither the host's nor the mesh's, and when each was last
    /// heard.
    pending: BTreeMap<ConnId, (Remote, Time)>,

    events: EventQueue,
    stats: Stats,
    /// What its parts send, some of which is for its own host, and what is left for the driver.
    out: ActionQueue,
    actions: VecDeque<Action>,
}

enum PeerState {
    Active,
    /// It waits to see that the others know.
    Quitting {
        since: Time,
    },
    Ended(Ending),
}

impl Peer {
    fn new(now: Time, options: PeerOptions) -> Self {
        let contacts = options.bookmark.iter().flat_map(|bookmark| bookmark.contacts.clone());
        Self {
            addresses: AddressBook::new(contacts.collect()),
            options,
            setup_check: None,
            now,
            wake: now,
            state: PeerState::Active,
            failure: None,
            other_game: None,
            uplink: Uplink::new(now),
            joined: None,
            follower: None,
            election: None,
            bookmark_expiry: now + BOOKMARK_TIME,
            hosting: None,
            hosted_records: None,
            pending: BTreeMap::new(),
            events: EventQueue::default(),
            stats: Stats::default(),
            out: ActionQueue::default(),
            actions: VecDeque::new(),
        }
    }

    fn own_host(&self) -> Option<&Host> {
        self.hosting.as_ref().map(|hosting| &hosting.host)
    }
}

impl Machine for Peer {
    fn handle(&mut self, now: Time, conn: ConnId, event: ConnEvent<'_>) {
        self.set_time(now);
        if let ConnEvent::Datagram(bytes) | ConnEvent::Message(bytes) = event {
            self.stats.counts.bytes_down += bytes.len() as u64;
        }
        self.take_event(conn, event);
        self.advance();
    }

    fn handle_timeout(&mut self, now: Time) {
        self.set_time(now);
        if let Some(LocalHost { host, .. }) = self.hosting.as_deref_mut()
            && host.poll_timeout().is_some_and(|due| due <= now)
        {
            host.handle_timeout(now);
        }
        self.review();
        self.advance();
    }

    fn poll_timeout(&self) -> Option<Time> {
        let host = self.own_host().and_then(Host::poll_timeout);
        (!self.is_finished()).then(|| host.map_or(self.wake, |due| due.min(self.wake)))
    }

    fn poll_action(&mut self) -> Option<Action> {
        self.actions.pop_front()
    }

    fn poll_record(&mut self) -> Option<Record> {
        if self.withholds_log() {
            return None;
        }
        match &mut self.hosted_records {
            Some(left) => left.pop_front().or_else(|| self.hosting.as_mut()?.host.poll_record()),
            None => self.follower.as_mut()?.next_record(),
        }
    }

    /// A hosting player's peer may outlast its [`Ending`] by up to the drop timeout, to serve those
    /// whose links are down.
    fn is_finished(&self) -> bool {
        self.ending().is_some() && self.hosting.is_none()
    }
}
