//! What the rest of the relay sees of a match, and the commands that it gives the match's task.

use std::collections::HashMap;
use std::fmt;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use tercio_proto::handshake::{Access, Listing, Reply};
use tercio_proto::{Charter, Host, Phase};
use tercio_quic::{Fingerprint, PendingConnection};
use tercio_replay::Footer;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use crate::bans::Target;
use crate::description::Holder;
use crate::lock;
use crate::meta::MatchMeta;
use crate::watchdog::Watchdog;

pub(crate) const REMOVED_FROM_LOBBY: &str = "the relay's operator removed one of its players";

pub(crate) struct Room {
    pub(crate) meta: Arc<MatchMeta>,
    description: Listing,
    /// Each client in the queue holds a connection, so the limit on those bounds it.
    commands: mpsc::UnboundedSender<RoomCommand>,
    status: Mutex<Status>,
    watchdog: Mutex<Watchdog>,
    /// The players of a match that has started, and where each last called from.
    players: Mutex<HashMap<Fingerprint, Option<SocketAddr>>>,
}

#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) phase: Phase,
    pub(crate) turns: u64,
    pub(crate) players: u32,
    pub(crate) spectators: u32,
    pub(crate) roster: Arc<[Holder]>,
    pub(crate) setup_bytes: usize,
    pub(crate) memory_bytes: usize,
    pub(crate) journal_trouble: Option<Trouble>,
    pub(crate) result: Option<Arc<Footer>>,
    /// Why its lobby was closed, if it never started.
    pub(crate) cancelled: Option<String>,
    pub(crate) replay: Replay,
}

/// Why a journal is not being written.
#[derive(Clone)]
pub(crate) enum Trouble {
    Silent,
    Failing(String),
}

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if let Self::Failing(cause) = self {
            cause
        } else {
            "the disk does not answer"
        })
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Replay {
    /// The match goes on, or has only just ended.
    Pending,
    /// The match has ended, and publishing fails for this reason so far.
    Delayed(String),
    Stored,
    /// The match is over, and will never have one.
    Absent,
}

impl Status {
    /// The error with which the disk refuses this match's files at present.
    pub(crate) fn disk_error(&self) -> Option<&str> {
        match (&self.replay, &self.journal_trouble) {
            (Replay::Delayed(cause), _) | (Replay::Pending, Some(Trouble::Failing(cause))) => {
                Some(cause)
            }
            _ => None,
        }
    }
}

pub(crate) enum RoomCommand {
    /// Takes in a client. The match asks this of it, as far as the relay knows by now.
    Enter(Box<PendingConnection>, Access),
    /// Gives the match the referee that it has asked for, while it holds this place.
    Referee(OwnedSemaphorePermit),
    /// Comes every second.
    Review,
    /// Ends the match if it has not started.
    CloseLobby,
    /// Ends the match as abandoned, for this reason.
    Abort(&'static str),
    /// Puts out for good whoever fits this.
    Remove(Target),
    /// Stops serving it, and keeps the journal for the next start.
    Suspend,
}

impl Room {
    /// A room for this host, and the commands that will be given to it.
    pub(crate) fn new(
        meta: Arc<MatchMeta>,
        host: &Host,
    ) -> (Self, mpsc::UnboundedReceiver<RoomCommand>) {
        let (header, mut description) = (host.config().header(), host.listing());
        description.name.clone_from(&meta.name);
        let status = Mutex::new(Status {
            phase: host.phase(),
            turns: host.turns(),
            players: 0,
            spectators: 0,
            roster: Arc::default(),
            setup_bytes: header.setup().len(),
            memory_bytes: 0,
            journal_trouble: None,
            result: None,
            cancelled: None,
            replay: Replay::Pending,
        });
        let (commands, inbox) = mpsc::unbounded_channel();
        let watchdog = Mutex::new(Watchdog::new(host.referee_cancellation()));
        (Self { meta, description, commands, status, watchdog, players: Mutex::default() }, inbox)
    }

    pub(crate) fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    pub(crate) fn watchdog(&self) -> MutexGuard<'_, Watchdog> {
        lock(&self.watchdog)
    }

    pub(crate) fn players(&self) -> MutexGuard<'_, HashMap<Fingerprint, Option<SocketAddr>>> {
        lock(&self.players)
    }

    /// Notes who has the seats, now that they are final.
    pub(crate) fn seat(&self, charter: &Charter) {
        let keys = charter.identities().iter().flatten().map(|it| Fingerprint::from_bytes(it.0));
        self.players().extend(keys.map(|key| (key, None)));
    }

    pub(crate) fn send(&self, command: RoomCommand) {
        match command {
            RoomCommand::Review => self.watchdog().review(),
            RoomCommand::Abort(_) => self.watchdog().note_abort(),
            _ => {}
        }
        if let Err(mpsc::error::SendError(RoomCommand::Enter(pending, _))) =
            self.commands.send(command)
        {
            tokio::spawn(pending.channel.close_with(Reply::refused("the match is over")));
        }
    }

    pub(crate) fn listing(&self) -> Listing {
        let (mut listing, status) = (self.description.clone(), self.status());
        (listing.phase, listing.turns) = (status.phase.name().into(), status.turns);
        (listing.players, listing.spectators) = (status.players, status.spectators);
        listing
    }
}
