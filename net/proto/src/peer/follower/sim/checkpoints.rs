//! A peer's own snapshots. It goes back to the latest agreed one when its state is wrong.

use std::sync::Arc;

use super::request::{SimRequest, Snapshot};
use crate::config::MatchConfig;

/// A peer saves its state once in this many turns, and at most once in this much game time.
const INTERVAL_TURNS: u64 = 100;
const INTERVAL_MS: u32 = 10_000;

#[derive(Default)]
pub(in crate::peer) struct Checkpoints {
    /// Without one, the trusted state is that before turn 0.
    agreed: Option<Snapshot>,
    /// The next one, until its checksum is agreed.
    pub(super) pending: Option<Snapshot>,
    /// The turn at which the game was last asked for one.
    saved_at: u64,
    /// Whether the state comes from a snapshot that was loaded for another reason than a repair.
    pub(super) has_loaded: bool,
    /// Whether another peer may have started from a snapshot of this one.
    pub(super) has_shared: bool,
}

impl Checkpoints {
    /// The agreed snapshot, for another peer to start from.
    pub fn share(&mut self) -> Option<Snapshot> {
        self.has_shared |= self.agreed.is_some();
        self.agreed.clone()
    }

    /// The request that takes the game back to a trusted state.
    pub(super) fn restore(&self) -> SimRequest {
        self.agreed.clone().map_or(SimRequest::Build, SimRequest::Load)
    }

    /// The request that begins a repair, given the host's snapshot if there is one.
    ///
    /// A snapshot that lacks a field loads with the right hash, and goes wrong later. So where one may
    /// be the cause of the desync, the game runs again from turn 0.
    pub(super) fn restart(&mut self, from_host: Option<Snapshot>) -> SimRequest {
        if self.has_loaded || self.has_shared && from_host.is_none() {
            (self.has_loaded, self.has_shared) = (false, false);
            return SimRequest::Build;
        }
        from_host.map_or_else(|| self.restore(), SimRequest::Load)
    }

    pub(super) fn is_due(&self, turn: u64, config: &MatchConfig) -> bool {
        let interval = INTERVAL_TURNS.max(config.turns_in_ms(INTERVAL_MS));
        self.pending.is_none() && turn >= self.saved_at + interval
    }

    pub(super) fn note_saved(&mut self, turn: u64) {
        self.saved_at = turn;
    }

    /// Trusts a snapshot that has loaded with the right checksum.
    pub(super) fn adopt(&mut self, snapshot: Snapshot) {
        self.agreed = Some(snapshot);
    }

    /// Stops trusting a snapshot that did not load, or did not have its checksum.
    pub(super) fn reject(&mut self, snapshot: &Snapshot) {
        self.agreed.take_if(|agreed| Arc::ptr_eq(&agreed.bytes, &snapshot.bytes));
    }

    /// Trusts the pending snapshot once its turn is judged, unless it went unconfirmed.
    pub(super) fn promote(&mut self, verified: u64, unconfirmed: u64) {
        let judged = self.pending.take_if(|pending| pending.turns <= verified);
        self.agreed = judged.filter(|it| it.turns > unconfirmed).or(self.agreed.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_is_trusted_from_when_its_checksum_is_confirmed_until_it_fails_to_load() {
        let snapshot = Snapshot { turns: 100, checksum: [0; 8], bytes: [1].into() };
        let mut checkpoints = Checkpoints::default();
        for (verified, unconfirmed, is_trusted) in
            [(99, 0, false), (100, 100, false), (100, 0, true)]
        {
            checkpoints.pending = Some(snapshot.clone());
            checkpoints.promote(verified, unconfirmed);
            assert_eq!(checkpoints.agreed.is_some(), is_trusted);
        }
        checkpoints.reject(&snapshot);
        assert_eq!(checkpoints.restore(), SimRequest::Build);
    }
}
