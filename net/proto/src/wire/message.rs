//! What goes on the reliable stream after the handshake: the lobby, changes of epoch, backlog and
//! snapshots.

use serde::{Deserialize, Serialize};
use tercio_core::{Chain, Difference, Outcome, SeatId, StateHash};

use super::{Checksum, Mac, Part, Turns, named};
use crate::Verdict;
use crate::driver::Remote;
use crate::lobby::{Lobby, Request, Spectator};
use crate::log::LogState;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    /// The host sends this peer away for good, for this reason.
    Expelled(String),
    Lobby(#[serde(with = "named")] Lobby),
    Setup(#[serde(with = "serde_bytes")] Vec<u8>),
    /// By seat, where the players can be dialled.
    Directory(Vec<Option<Remote>>),
    /// A request, and the revision of the lobby that its sender saw.
    Request(Request, u64),
    Denied(String),
    Chat {
        from: Option<SeatId>,
        team_only: bool,
        text: String,
    },
    Lagging(Vec<SeatId>),
    /// In the lobby, a serial number and each seat's round trip in milliseconds.
    RoundTrips(u8, Vec<Option<u16>>),
    /// Answers that at once.
    Echo(u8),
    /// Tells a player who watches and, if it may come to host them, where they can be dialled.
    Spectators(Vec<Spectator>, Vec<Remote>),

    /// Asks the peer to take nothing more from earlier epochs, and to say what it holds.
    StartEpoch(u64),
    LogStatus(LogStatus),
    /// Asks the peer for its turns from this one on.
    FetchTurns(u64),
    Turns(Turns),
    EpochStarted(EpochStarted),
    /// The hosting player leaves. So many turns are settled.
    HostLeaving(u64),

    /// What did not fit in a datagram of this epoch.
    Bulk(u64, Part),
    /// Asks the host for the turns in this range that a snapshot skipped.
    Backfill(u64, u64),
    Backfilled(Turns, Vec<Option<Checksum>>),

    /// Asks for a new snapshot after at least this many turns, or else for the peer's latest agreed
    /// one.
    SnapshotRequest(Option<u64>),
    /// A peer's snapshot follows in chunks.
    SnapshotOffer {
        turns: u64,
        checksum: Checksum,
        size: u64,
    },
    /// An agreed snapshot follows in chunks.
    Snapshot {
        state: Box<LogState>,
        checksum: Checksum,
        size: u64,
    },
    NoSnapshot,
    Chunk(#[serde(with = "serde_bytes")] Vec<u8>),
    /// So many bytes of the snapshot have arrived.
    ChunkAck(u64),

    /// The peer's checksum of this turn is wrong. A snapshot, or word that there is none, follows.
    WrongChecksum {
        round: u32,
        turn: u64,
        /// If not, nobody could be shown to be right, and the snapshot only serves to compare.
        is_proven: bool,
    },
    /// No checksum has a majority, so the peer must run again from its last agreed state.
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
    FinalReport(u32, StateHash, #[serde(with = "named")] Outcome),
    /// Tells a thin client the seed and the true log's end, just before the verdict.
    Reveal {
        seed: u64,
        state: Box<LogState>,
    },
    /// The result, and the end of the log, unless that must stay secret.
    Verdict(Option<Chain>, #[serde(with = "named")] Verdict),
    /// The peer needs nothing more.
    Bye,
}

/// What a peer holds, in answer to [`Message::StartEpoch`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LogStatus {
    /// The epoch that is starting.
    pub epoch: u64,
    pub chain: Chain,
    /// The latest epoch that its log is known to be part of.
    pub log_epoch: u64,
    pub settled: u64,
    /// The turns that its latest MAC covers, and that MAC.
    pub mac: Option<(u64, Mac)>,
    /// False for a restarted process, which may have forgotten turns that it acknowledged.
    pub votes: bool,
    /// From a hosting player who has restarted: its [heir](crate::Bookmark).
    pub heir: Option<SeatId>,
    /// Whether it has played nothing yet.
    pub stateless: bool,
}

/// Admits a peer to an epoch.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EpochStarted {
    pub epoch: u64,
    /// The epoch's first turn.
    pub opening: u64,
    /// The first turn and number of each epoch in the host's log, as far back as the peer's
    /// settled turns. Two logs agree on a turn exactly if they agree on its epoch.
    pub epochs: Vec<(u64, u64)>,
    /// The turns that are there to be had now.
    pub turns: u64,
    /// The turns whose checksums the host has decided. A new host may know fewer than a peer does.
    pub checked: u64,
    /// Whether the peer has had its seat since the lobby, and so cannot have forgotten anything.
    pub votes: bool,
    /// How much game time the peer is kept behind.
    pub delay_ms: u32,
    pub snapshot_follows: bool,
    /// Where a thin client's redacted log goes on from, in place of what it holds.
    pub redacted: Option<Box<LogState>>,
}
