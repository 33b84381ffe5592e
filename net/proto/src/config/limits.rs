//! What a host allows.

use serde::{Deserialize, Serialize};

/// What a host allows, whatever a match's creator asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Seats in a match. Default 64.
    pub seats: u32,
    /// Spectators of a match. Default 256.
    pub spectators: u32,
    /// The encoded map and rules. Default and most: 32 MiB.
    pub setup_bytes: u32,
    /// A snapshot. Default 64 MiB. With larger states, peers rejoin from turn 0.
    pub snapshot_bytes: u32,
    /// The turn log, which a host keeps in memory. A match ends when it is full. Default 256 MiB.
    pub log_bytes: u32,
    /// Caps [`max_command_bytes`](super::Settings::max_command_bytes). Default 1 MiB.
    pub command_bytes: u32,
    /// Caps [`commands_per_second`](super::Settings::commands_per_second). Default 10,000.
    pub commands_per_second: u32,
    /// Caps [`command_bytes_per_second`](super::Settings::command_bytes_per_second). Default 1 MiB.
    pub command_bytes_per_second: u32,
    /// Turns in a real second, which caps the speed. Default 2,000.
    pub turns_per_second: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            seats: 64,
            spectators: 256,
            setup_bytes: Self::MAX_SETUP_BYTES,
            snapshot_bytes: 64 << 20,
            log_bytes: 256 << 20,
            command_bytes: 1 << 20,
            commands_per_second: 10_000,
            command_bytes_per_second: 1 << 20,
            turns_per_second: 2_000,
        }
    }
}

impl Limits {
    pub(crate) const MAX_SETUP_BYTES: u32 = 32 << 20;

    pub(crate) fn setup_limit(&self) -> usize {
        self.setup_bytes.min(Self::MAX_SETUP_BYTES) as usize
    }
}
