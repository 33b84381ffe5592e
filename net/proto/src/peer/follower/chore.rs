//! What the game loop is asked to do between turns.

use std::sync::Arc;

use crate::desync::DesyncStates;
use crate::wire::Checksum;

/// An encoded state after some turns, and the check that it must have.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub turns: u64,
    pub check: Checksum,
    pub bytes: Arc<[u8]>,
}

/// Something to ask of the game loop between turns.
pub(super) enum Chore {
    Build,
    Load(Snapshot),
    /// Hash what was just loaded.
    Verify(Snapshot),
    Hash,
    SaveAnchor,
    SaveDonation,
    SaveActual,
    SaveExpected,
    Compare(DesyncStates),
    Finish,
    /// Whatever was asked no longer matters.
    Void,
}
