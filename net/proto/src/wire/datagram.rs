//! The fast path. A datagram states where its sender stands, so any one of them may be lost.

use serde::{Deserialize, Serialize};
use tercio_core::{Entry, SeatId, encode_into};

use super::{Checksum, Mac, Run, varint_size};

/// A few yes-or-no facts in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flags(u8);

impl Flags {
    pub fn with(self, flag: u8, on: bool) -> Self {
        if on { Self(self.0 | flag) } else { self }
    }

    /// Whether any of `flags` is set.
    pub fn has(self, flags: u8) -> bool {
        self.0 & flags != 0
    }
}

/// One without a body only keeps its link alive and measured.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Datagram {
    pub serial: u64,
    pub flags: Flags,
    /// How many [`Bulk`](super::Message::Bulk) messages the sender has received.
    pub bulk_seen: u64,
    pub ping: Option<u8>,
    pub pong: Option<Pong>,
    pub body: Option<Body>,
}

impl Datagram {
    /// Most are smaller than this.
    const USUAL_BYTES: usize = 120;
    /// The sender has lately missed datagrams.
    pub const LOSSY: u8 = 1;
    /// The sender lacks something that precedes what it was last sent.
    pub const GAP: u8 = 2;
    /// Round trips are far longer than usual, or the relay is overloaded, so extra datagrams would
    /// only queue.
    pub const CONGESTED: u8 = 4;
    /// The sender has not heard from the receiver lately.
    pub const DEAF: u8 = 8;
    /// The sender hosts, but does not hear a majority.
    pub const ISOLATED: u8 = 16;
    /// The sender has lately missed three or more datagrams in a row.
    pub const BURSTY: u8 = 32;

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(Self::USUAL_BYTES);
        encode_into(self, &mut bytes);
        bytes
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pong {
    pub ping: u8,
    /// How long the ping waited for this datagram, in microseconds.
    pub held: u32,
    /// The sender's clock as it sent this.
    pub clock: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub epoch: u64,
    pub header: PacketHeader,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum PacketHeader {
    Client(ClientHeader),
    Host(HostHeader),
    /// Between two players of a mesh.
    Mesh(BatchAck),
}

/// How much of a player's items and batch ends has arrived.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BatchAck {
    pub items: u64,
    pub batch_ends: u64,
}

/// Where a peer stands, told to its host.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ClientHeader {
    pub flags: Flags,
    /// The turns that it holds.
    pub turns: u64,
    /// How many of those it has yet to play.
    pub unplayed: u64,
    /// How many of the turns after those it has the host's entries for.
    pub host_entries: u64,
    /// Rises whenever it goes back to another state, which makes its earlier checksums void.
    pub round: u32,
    /// The first turn whose checksum it has not heard confirmed.
    pub unverified: u64,
    /// The input delay that its links need. Under rollback, how long it takes to hear the host.
    pub need_ms: u16,
}

impl ClientHeader {
    /// It has a state to play from.
    pub const LOADED: u8 = 1;
    /// Its game is running and has caught up.
    pub const CURRENT: u8 = 2;
    /// Its game has ended the match.
    pub const OVER: u8 = 4;
    /// Its game says that it is out, in a state that the host has verified.
    pub const DEFEATED: u8 = 8;
    pub const QUIT: u8 = 16;
    /// It plays in a mesh and gets every batch itself, so it needs no turns from the host.
    pub const DIRECT: u8 = 32;
    /// Its game says that it is out, whether or not that state is verified.
    pub const SEEMS_DEFEATED: u8 = 64;

    pub fn played(&self) -> u64 {
        self.turns.saturating_sub(self.unplayed)
    }
}

/// Where a host stands, told to one peer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HostHeader {
    /// The turns that it has sealed.
    pub turns: u64,
    /// How many of those a majority may not hold yet.
    pub unsettled: u64,
    /// When the last of them was due, on its clock.
    pub due: u64,
    pub ack: BatchAck,
    /// The peer's round that the next two fields speak of.
    pub round: u32,
    /// No checksum before this turn was found wrong.
    pub verified: u64,
    /// How many later checksums have arrived.
    pub unchecked: u64,
}

/// A stretch of one of the numbered sequences that flow over a connection.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Part {
    Turns(Turns),
    /// A player's commands and inputs, numbered within its session.
    Items(Run<Item>),
    /// By turn, how many of a player's items that turn may take. Sending it closes the turn's batch.
    BatchEnds(#[serde(with = "super::batch_ends")] Run<u64>),
    /// By turn, the peer's checksums in this round.
    Checksums(u32, Run<Option<Checksum>>),
    /// By turn, the entries that the host of a mesh puts in it.
    HostEntries(Run<Vec<Entry>>),
    Preview(Preview),
    /// Some of the verified checksums before this turn had no agreed one to be compared with.
    Unconfirmed(u64),
    /// Under state sync, a referee's packet or a thin client's feedback. It is never repeated.
    State(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// Under rollback, another player's batches that follow the turns that the host has sealed. Each
/// datagram has all of them, so they need no acknowledgement.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Preview {
    pub seat: SeatId,
    /// By turn, how many of the items are its own.
    #[serde(with = "serde_bytes")]
    pub counts: Vec<u8>,
    pub items: Vec<Item>,
}

/// Consecutive turns, encoded one after another.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Turns {
    pub first: u64,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Covers the log up to the last of them.
    pub mac: Option<Mac>,
}

/// A command or input that is not sealed yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub kind: ItemKind,
    /// The moment that its sender was looking at, in sixteenths of a tick.
    pub seen: u64,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ItemKind {
    Command,
    Input,
    BotCommand(SeatId),
    BotInput(SeatId),
    /// A thin client's command, which it has predicted this many ticks after the one that it saw.
    Planned(u16),
}

impl ItemKind {
    /// The bot's seat for which it is given.
    pub fn bot(self) -> Option<SeatId> {
        match self {
            Self::BotCommand(bot) | Self::BotInput(bot) => Some(bot),
            _ => None,
        }
    }

    pub fn is_input(self) -> bool {
        matches!(self, Self::Input | Self::BotInput(_))
    }
}

impl Item {
    /// No less than its size on the wire.
    pub fn size(&self) -> usize {
        let kind = if matches!(self.kind, ItemKind::Command | ItemKind::Input) { 1 } else { 4 };
        kind + varint_size(self.seen) + varint_size(self.bytes.len() as u64) + self.bytes.len()
    }
}
