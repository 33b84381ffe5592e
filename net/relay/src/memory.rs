//! How `limits.memory_bytes` is shared out. Newcomers give way first, and running matches last.

use std::sync::Arc;

use tercio_quic::Budget;

use crate::room::Room;

/// What a match takes beside its growing parts: its task, its recorder's thread and their buffers.
pub(crate) const MATCH_BYTES: usize = 256 << 10;
/// The smallest budget in which a match can be played.
pub(crate) const MIN_BYTES: u64 = 16_000_000;

/// Views of one budget, each with its own limit.
pub(crate) struct Memory {
    /// For new matches, their uploads, and any client who is not a returning player.
    pub(crate) newcomers: Budget,
    /// For large messages, replays that are downloaded, and clients with a ticket to a lobby.
    pub(crate) messages: Budget,
    /// For the players of running matches.
    pub(crate) players: Budget,
    /// Only matches grow beyond the limit for messages, so above this one a match has to end.
    crisis_bytes: usize,
}

impl Memory {
    pub(crate) fn new(limit_bytes: u64) -> Self {
        let limit_bytes = usize::try_from(limit_bytes).unwrap_or(usize::MAX);
        let players = Budget::new(limit_bytes);
        let [newcomers, messages] = [50, 70].map(|percent| players.up_to_percent(percent));
        Self { newcomers, messages, players, crisis_bytes: limit_bytes / 10 * 9 }
    }

    /// The largest match, if the matches have outgrown the budget even without those that are ending.
    pub(crate) fn match_to_end<'a>(&self, rooms: &'a [Arc<Room>]) -> Option<&'a Arc<Room>> {
        let size = |room: &&Arc<Room>| room.status().memory_bytes;
        let (ending, running): (Vec<_>, Vec<_>) =
            rooms.iter().partition(|room| room.status().phase == tercio_proto::Phase::Ending);
        let freed_soon: usize = ending.iter().map(size).sum();
        let is_crisis = self.players.used_bytes().saturating_sub(freed_soon) > self.crisis_bytes;
        running.into_iter().max_by_key(size).filter(|_| is_crisis)
    }
}
