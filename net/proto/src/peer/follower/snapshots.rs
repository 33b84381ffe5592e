//! Snapshots to and from the host, and the earlier turns that follow one in the background.

use std::sync::Arc;

use super::Follower;
use super::chore::{Chore, Snapshot};
use crate::channel::{Download, Upload};
use crate::log::LogState;
use crate::log::TurnLog;
use crate::peer::context::Context;
use crate::wire::{Checksum, Message, Turns, checksum_of};

/// A peer saves its state once in this many turns, and at most once in this much game time.
const ANCHOR_TURNS: u64 = 100;
const ANCHOR_MS: u32 = 10_000;
/// No host sends a larger snapshot.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub(super) struct Transfers {
    /// The host wants a snapshot after at least this many turns.
    pub wanted_after: Option<u64>,
    upload: Option<Upload>,
    download: Option<(u64, Checksum, Download)>,
}

impl Follower {
    /// A snapshot that should be taken of the state as it is now.
    pub(super) fn save_due(&self) -> Option<Chore> {
        let (turn, repairs) = (self.playback.turn, &self.repairs);
        if self.playback.hash.is_none() || repairs.is_suspect() || !self.config().settings.snapshots
        {
            return None;
        }
        if self.transfers.wanted_after.is_some_and(|turns| turn >= turns) {
            return Some(Chore::SaveDonation);
        }
        let interval = ANCHOR_TURNS.max(self.config().turns_in_ms(ANCHOR_MS));
        (repairs.candidate.is_none() && turn >= repairs.anchored_at + interval)
            .then_some(Chore::SaveAnchor)
    }

    pub(super) fn take_saved(
        &mut self,
        chore: &Chore,
        bytes: Option<Arc<[u8]>>,
        context: &mut Context,
    ) {
        let turns = self.playback.turn;
        let snapshot = bytes.clone().zip(self.playback.hash);
        let snapshot =
            snapshot.map(|(bytes, hash)| Snapshot { turns, check: checksum_of(hash), bytes });
        match chore {
            Chore::SaveActual => self.take_actual(bytes),
            Chore::SaveExpected => self.take_expected(bytes, context),
            Chore::SaveDonation if self.transfers.wanted_after.take().is_some() => {
                self.donate(snapshot, context);
            }
            Chore::SaveAnchor => {
                (self.repairs.candidate, self.repairs.anchored_at) = (snapshot, turns)
            }
            _ => {}
        }
    }

    pub(super) fn donate(&mut self, snapshot: Option<Snapshot>, context: &mut Context) {
        let Some(Snapshot { turns, check, bytes }) = snapshot else {
            return context.tell(&Message::NoSnapshot);
        };
        context.tell(&Message::SnapshotOffer { turns, checksum: check, size: bytes.len() as u64 });
        self.transfers.upload = Some(Upload::new(bytes));
        self.continue_upload(0, context);
    }

    pub(super) fn continue_upload(&mut self, received: u64, context: &mut Context) {
        if let Some(upload) = &mut self.transfers.upload {
            upload.chunks(received).for_each(|chunk| context.tell(&chunk));
        }
        self.transfers.upload.take_if(|upload| upload.is_done());
    }

    pub(super) fn begin_download(
        &mut self,
        state: LogState,
        check: Checksum,
        size: u64,
        context: &mut Context,
    ) {
        if !state.fits(self.config()) || size > MAX_BYTES {
            return context.break_off("its snapshot does not fit the match");
        }
        self.transfers.download = Some((state.turns(), check, Download::new(size)));
        if self.playback.is_waiting && state.turns() > self.log.turns() {
            self.log = TurnLog::new(state);
            self.note_new_head();
        }
        self.take_chunk(&[], context);
    }

    pub(super) fn take_chunk(&mut self, chunk: &[u8], context: &mut Context) {
        let Some((.., download)) = &mut self.transfers.download else { return };
        context.tell(&download.add(chunk));
        let Some((turns, check, download)) =
            self.transfers.download.take_if(|(.., it)| it.is_done())
        else {
            return;
        };
        let snapshot = Snapshot { turns, check, bytes: download.finish() };
        if std::mem::take(&mut self.playback.is_waiting) {
            // Until it is loaded, the state from before turn 0 must not pass for a playable one.
            self.playback.is_sound = false;
            self.playback.chores.push_back(Chore::Load(snapshot));
            self.repairs.anchored_at = turns;
            self.ask_for_backfill(context);
        } else {
            self.repairs.take_snapshot(Some(snapshot));
        }
    }

    pub(super) fn do_without_snapshot(&mut self) {
        self.playback.is_waiting = false;
        self.repairs.take_snapshot(None);
    }

    pub(super) fn ask_for_backfill(&self, context: &mut Context) {
        let may_ask = self.transfers.download.is_none() && !self.is_in_the_dark();
        if let Some(missing) = self.log.missing().filter(|_| may_ask) {
            context.tell(&Message::Backfill(missing.start, missing.end));
        }
    }

    pub(super) fn take_backfill(
        &mut self,
        turns: &Turns,
        checks: &[Option<Checksum>],
        context: &mut Context,
    ) {
        let before = self.log.missing();
        if !self.log.backfill(turns, checks) {
            context.break_off("its earlier turns do not lead to its snapshot");
        } else if self.log.missing() != before {
            self.ask_for_backfill(context);
        }
    }
}
