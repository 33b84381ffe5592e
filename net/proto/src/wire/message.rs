//! The reliable stream: the handshake, the lobby, changes of epoch, backlog and snapshots.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tercio_core::{Chain, Difference, Outcome, SeatId, StateHash, decode_named, encode_named};

use super::{Check, PROTOCOL, Part, Tag, Turns, named};
use crate::config::{MatchConfig, MatchId};
use crate::driver::Remote;
use crate::ledger::Ledger;
use crate::lobby::{Lobby, Request, Spectator};
use crate::verdict::Verdict;

/// The first two variants are the same in every version, so that two releases can tell each other
/// which must be updated.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    Refused(Refusal),
    /// Opens a connection to a host. It names the versions that the peer speaks, and its body is a
    /// [`Hello`] with field names.
    Greeting {
        oldest: u16,
        newest: u16,
        #[serde(with = "serde_bytes")]
        body: Vec<u8>,
    },
    Welcome(#[serde(with = "named")] Box<Welcome>),
    /// This player does not host; that one does.
    Redirect(#[serde(with = "named")] Remote),

    /// Names the match's game, just before a peer that plays another is refused.
    Game(String),
    Lobby(#[serde(with = "named")] Lobby),
    Setup(#[serde(with = "serde_bytes")] Vec<u8>),
    /// By seat, where the players can be dialled.
    Directory(#[serde(with = "named")] Vec<Option<Remote>>),
    /// A request, and the revision of the lobby that its sender saw.
    Request(Request, u64),
    Denied(String),
    Chat {
        from: Option<SeatId>,
        team_only: bool,
        text: String,
    },
    Lagging(Vec<SeatId>),
    /// Tells a player who watches and, if it may come to host them, where they can be dialled.
    Spectators(Vec<Spectator>, Vec<Remote>),

    /// Asks the peer to take nothing more from earlier epochs, and to say what it holds.
    Gather(u64),
    Position(Position),
    /// Asks the peer for its turns from this one on.
    Pull(u64),
    Pulled(Turns),
    Open(Open),
    /// The hosting player leaves. So many turns are settled.
    Closing(u64),

    /// What did not fit in a datagram of this epoch.
    Bulk(u64, Part),
    /// Asks the host for the turns in this range that a snapshot skipped.
    Backfill(u64, u64),
    Backfilled(Turns, Vec<Option<Check>>),

    /// Asks for a new snapshot after at least this many turns, or else for the peer's anchor.
    Save(Option<u64>),
    /// A peer's snapshot follows in chunks.
    Saved {
        turns: u64,
        check: Check,
        size: u64,
    },
    /// An agreed snapshot follows in chunks.
    Snapshot {
        ledger: Box<Ledger>,
        check: Check,
        size: u64,
    },
    NoSnapshot,
    Chunk(#[serde(with = "serde_bytes")] Vec<u8>),
    /// So many bytes of the snapshot have arrived.
    Received(u64),

    /// The peer's check of this turn is wrong. A snapshot, or word that there is none, follows.
    Wrong {
        round: u32,
        turn: u64,
        /// If not, nobody could be shown to be right, and the snapshot only serves to compare.
        is_proven: bool,
    },
    /// No check has a majority: run again from the last agreed state.
    Rerun(u32),
    /// What a peer found when it compared its state with the right one.
    Finding {
        turn: u64,
        #[serde(with = "named")]
        fields: Vec<Difference>,
    },
    Desync {
        turn: u64,
        seat: SeatId,
        decided: bool,
        #[serde(with = "named")]
        fields: Vec<Difference>,
    },

    /// The last hash and the outcome, as of this round.
    Final(u32, StateHash, #[serde(with = "named")] Outcome),
    /// The result, and the end of the log, unless that must stay secret.
    Verdict(Option<Chain>, #[serde(with = "named")] Verdict),
    /// The peer needs nothing more.
    Bye,

    /// Opens a connection between two players of a mesh.
    Link(MatchId),
    /// Asks another player, from a peer that has lost its host.
    Probe {
        id: MatchId,
        /// From a hosting player who has restarted: its [heir](crate::Bookmark).
        heir: Option<SeatId>,
    },
    Probed(Outlook),
    /// Shows a player or a spectator the address of the player who has come to host.
    Beacon(MatchId),

    /// Tells a thin client the seed and the true log's end, just before the verdict.
    Reveal {
        seed: u64,
        ledger: Box<Ledger>,
    },
}

impl Message {
    pub fn greeting(hello: &Hello) -> Self {
        Self::Greeting { oldest: PROTOCOL, newest: PROTOCOL, body: encode_named(hello) }
    }
}

/// Why a host turns a peer away.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    /// Whether trying again is pointless.
    pub is_final: bool,
    pub reason: String,
}

impl Refusal {
    pub fn for_good(reason: impl Into<String>) -> Self {
        Self { is_final: true, reason: reason.into() }
    }

    pub fn for_now(reason: impl Into<String>) -> Self {
        Self { is_final: false, reason: reason.into() }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub game: String,
    pub oldest_revision: u32,
    pub revision: u32,
    pub name: Option<String>,
    pub spectating: bool,
    pub ready: bool,
    pub session: u64,
    /// Set once the peer has seen the lobby close.
    pub returning: Option<Returning>,
}

impl Hello {
    /// Reads the greeting of a peer that speaks these versions.
    pub fn decode(spoken: RangeInclusive<u16>, body: &[u8]) -> Result<Self, String> {
        if !spoken.contains(&PROTOCOL) {
            let older = if *spoken.end() < PROTOCOL { "this game" } else { "the host" };
            return Err(format!(
                "the host speaks protocol {PROTOCOL}, and this game speaks {}; update {older}",
                spoken.end()
            ));
        }
        decode_named(body).map_err(|error| format!("the greeting is not understood: {error}"))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Returning {
    pub id: MatchId,
    /// The highest epoch that it has been gathered for.
    pub promised: u64,
    /// The epoch in which its log became a minority's.
    pub fork: Option<u64>,
    /// Whether it has been without a host for long enough to follow a minority.
    pub desperate: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Welcome {
    pub id: MatchId,
    /// It is left out for a peer that returns.
    pub config: Option<MatchConfig>,
    pub seat: Option<SeatId>,
    /// Whether the seat or place is new to the peer, so that none of its choices is made yet.
    pub is_new: bool,
    /// The hosting player, or `None` for a dedicated relay.
    pub host: Option<SeatId>,
}

/// What a peer holds, as it answers a gathering.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Position {
    /// The gathering's epoch.
    pub epoch: u64,
    pub chain: Chain,
    /// The latest epoch that its log is known to be part of.
    pub log_epoch: u64,
    pub settled: u64,
    /// The latest tag that it was given, and the turns that it covers.
    pub tag: Option<(u64, Tag)>,
    /// False for a restarted process, which may have forgotten turns that it acknowledged.
    pub votes: bool,
    /// From a hosting player who has restarted: its [heir](crate::Bookmark).
    pub heir: Option<SeatId>,
    /// Whether it has played nothing yet.
    pub stateless: bool,
}

/// Admits a peer to an epoch.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Open {
    pub epoch: u64,
    /// The epoch's first turn.
    pub opening: u64,
    /// The first turn and number of each epoch in the host's log, as far back as the peer's
    /// settled turns. Two logs agree on a turn exactly if they agree on its epoch.
    pub epochs: Vec<(u64, u64)>,
    /// The turns that are there to be had now.
    pub turns: u64,
    /// The turns whose checks the host has agreed. A new host may know fewer than a peer does.
    pub judged: u64,
    /// Whether the peer has had its seat since the lobby, and so cannot have forgotten anything.
    pub votes: bool,
    /// How much game time the peer is kept behind.
    pub delay_ms: u32,
    pub snapshot_follows: bool,
    /// Where a thin client's log goes on from, in place of what it holds.
    pub shadow: Option<Box<Ledger>>,
}

/// What a player tells a peer that has lost its host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outlook {
    pub promised: u64,
    pub fork: Option<u64>,
    /// The host that it is in touch with, and that host's epoch.
    pub host: Option<(SeatId, u64)>,
    /// Where it reaches that host.
    pub host_address: Option<Remote>,
    /// Whether that host has a majority, rather than just standing for one.
    pub is_playing: bool,
    /// Whether it has lost its host too, and would vote for another.
    pub lost: bool,
    /// Whether it could host.
    pub eligible: bool,
}
