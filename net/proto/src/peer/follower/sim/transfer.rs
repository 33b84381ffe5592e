//! Snapshots on their way to and from the host.

use super::request::Snapshot;
use crate::channel::{Download, Upload};
use crate::config::MatchConfig;
use crate::log::LogState;
use crate::peer::Failure;
use crate::peer::uplink::ToHost;
use crate::wire::{Checksum, Message};

/// No host sends a larger snapshot.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub(in crate::peer) struct SnapshotTransfer {
    /// The host wants a snapshot after at least this many turns.
    wanted_after: Option<u64>,
    upload: Option<Upload>,
    /// The turns and checksum of the snapshot that is arriving, and its bytes so far.
    download: Option<(u64, Checksum, Download)>,
}

impl SnapshotTransfer {
    pub fn want_after(&mut self, turns: u64) {
        self.wanted_after = Some(turns);
    }

    pub fn is_wanted(&self, turns: u64) -> bool {
        self.wanted_after.is_some_and(|wanted| turns >= wanted)
    }

    /// Offers a fresh snapshot, unless the connection that asked for it is gone.
    pub fn offer_if_wanted(&mut self, snapshot: Option<Snapshot>, host: &mut ToHost<'_>) {
        if self.wanted_after.take().is_some() {
            self.offer(snapshot, host);
        }
    }

    /// Begins to upload a snapshot, or says that there is none.
    pub fn offer(&mut self, snapshot: Option<Snapshot>, host: &mut ToHost<'_>) {
        let Some(Snapshot { turns, checksum, bytes }) = snapshot else {
            return host.send(&Message::NoSnapshot);
        };
        host.send(&Message::SnapshotOffer { turns, checksum, size: bytes.len() as u64 });
        self.upload = Some(Upload::new(bytes));
        self.continue_upload(0, host);
    }

    pub fn continue_upload(&mut self, received: u64, host: &mut ToHost<'_>) {
        if let Some(upload) = &mut self.upload {
            upload.chunks(received).for_each(|chunk| host.send(&chunk));
        }
        self.upload.take_if(|upload| upload.is_done());
    }

    pub fn is_downloading(&self) -> bool {
        self.download.is_some()
    }

    pub fn begin_download(
        &mut self,
        state: &LogState,
        (checksum, size): (Checksum, u64),
        config: &MatchConfig,
    ) -> Result<(), Failure> {
        if !state.fits(config) || size > MAX_BYTES {
            return Err(Failure::protocol("its snapshot does not fit the match"));
        }
        self.download = Some((state.turns(), checksum, Download::new(size)));
        Ok(())
    }

    /// Acknowledges a chunk. Returns the snapshot if that was its last.
    pub fn take_chunk(&mut self, chunk: &[u8], host: &mut ToHost<'_>) -> Option<Snapshot> {
        host.send(&self.download.as_mut()?.2.add(chunk));
        let (turns, checksum, download) = self.download.take_if(|(.., it)| it.is_done())?;
        Some(Snapshot { turns, checksum, bytes: download.finish() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::ConnId;
    use crate::peer::follower::fixture::copy;
    use crate::wire::ActionQueue;

    #[test]
    fn a_download_acknowledges_each_chunk_and_ends_at_its_size() {
        let (copy, mut transfer) = (copy(2, |_| {}), SnapshotTransfer::default());
        let host = &mut ToHost { conn: Some(ConnId(1)), out: &mut ActionQueue::default() };
        let mut begin =
            |size| transfer.begin_download(&copy.log.head, ([1; 8], size), copy.config());
        assert!(begin(MAX_BYTES + 1).is_err() && begin(3).is_ok());
        assert_eq!(transfer.take_chunk(&[1, 2], host), None);
        let snapshot = transfer.take_chunk(&[3, 4], host).unwrap();
        assert_eq!((&*snapshot.bytes, host.out.actions.len()), (&[1, 2, 3][..], 2));
    }
}
