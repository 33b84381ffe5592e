//! What the game loop is asked to do between turns.

use std::sync::Arc;

use crate::config::Charter;
use crate::desync::DesyncStates;
use crate::peer::Step;
use crate::wire::Checksum;

/// An encoded state after some turns, and the checksum that it must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::peer) struct Snapshot {
    pub turns: u64,
    pub checksum: Checksum,
    pub bytes: Arc<[u8]>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum SimRequest {
    Build,
    Load(Snapshot),
    /// Hash what was just loaded.
    Verify(Snapshot),
    Hash,
    Save(Purpose),
    Compare(DesyncStates),
    Finish,
    /// Stands in for a request whose answer no longer matters.
    Cancelled,
}

/// Why a state is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Checkpoint,
    /// The host has asked for it.
    Upload,
    /// It is the suspect state of a repair.
    Actual,
    /// It is the trusted state of a repair, run to the same turn.
    Expected,
}

impl SimRequest {
    pub fn step(&self, charter: &Arc<Charter>) -> Step {
        match self {
            Self::Build => Step::Start(charter.clone()),
            Self::Load(snapshot) => Step::Load(snapshot.bytes.clone()),
            Self::Hash | Self::Verify(_) | Self::Cancelled => Step::Hash,
            Self::Save(_) => Step::Save,
            Self::Compare(states) => Step::Compare(states.clone()),
            Self::Finish => Step::Finish,
        }
    }
}
