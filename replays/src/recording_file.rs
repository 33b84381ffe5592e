//! The regular file of a recording: syncing it during play, and packing it at the end.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek};
use std::path::{Path, PathBuf};

use crate::files::sync_entry;
use crate::rewrite;

/// How much a reserve holds beyond its replay, for the turns that follow once the disk is full.
const RESERVE_MARGIN: u64 = 256 << 10;

/// Sets aside room on the disk for a replay of `replay_bytes` that is still growing, as a file of
/// zeros. See [`Recorder::with_reserve`](crate::Recorder::with_reserve).
///
/// # Errors
/// When the disk has no such room.
pub fn reserve(path: &Path, replay_bytes: u64) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let missing = (replay_bytes + RESERVE_MARGIN).saturating_sub(file.metadata()?.len());
    io::copy(&mut io::repeat(0).take(missing), &mut file).map(drop)
}

pub(crate) struct RecordingFile {
    pub(crate) file: File,
    pub(crate) reserve: Option<PathBuf>,
    path: PathBuf,
    /// Whether the file was there before, so that it stays even if no match starts.
    existed: bool,
    is_entry_synced: bool,
}

impl RecordingFile {
    pub(crate) fn new(file: File, path: &Path, existed: bool) -> io::Result<Self> {
        let path = fs::canonicalize(path)?;
        Ok(Self { file, reserve: None, path, existed, is_entry_synced: false })
    }

    /// Empties the file for a match that starts.
    pub(crate) fn clear(&self) -> io::Result<()> {
        // On Windows the lock on an empty file would keep even this second handle out.
        if self.file.metadata()?.len() == 0 { Ok(()) } else { File::create(&self.path).map(drop) }
    }

    /// Waits until the disk holds what was written, and lets the reserve grow with it.
    pub(crate) fn sync(&mut self) -> io::Result<()> {
        self.file.sync_data()?;
        if !self.is_entry_synced {
            // Other writers skip a file that has content, so the lock is no longer needed. On
            // Windows it would block readers.
            let _ = self.file.unlock();
            sync_entry(&self.path)?;
            self.is_entry_synced = true;
        }
        if let Some(path) = &self.reserve {
            // A reserve that cannot grow is still of use.
            let _ = reserve(path, self.file.metadata()?.len());
        }
        Ok(())
    }

    /// Atomically replaces the file with a compact one that also holds `unwritten`.
    pub(crate) fn pack(&mut self, unwritten: &[u8]) -> io::Result<()> {
        let _ = self.file.unlock();
        if let Some(reserve) = &self.reserve.clone() {
            // Overwriting the reserve's zeros needs no new disk space.
            let file = File::options().write(true).create(true).truncate(false).open(reserve)?;
            return self.pack_into(file, reserve, unwritten);
        }
        let draft = self.path.with_added_extension("packing");
        self.pack_into(File::create_new(&draft)?, &draft, unwritten)
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    fn pack_into(&mut self, mut file: File, draft: &Path, unwritten: &[u8]) -> io::Result<()> {
        rewrite::pack(File::open(&self.path)?.chain(unwritten), BufWriter::new(&file))?;
        let length = file.stream_position()?;
        file.set_len(length)?;
        file.set_permissions(self.path.metadata()?.permissions())?;
        file.sync_all()?;
        // Windows may refuse to replace a file that is open.
        self.file = file;
        if let Err(error) = fs::rename(draft, &self.path) {
            self.file = File::options().append(true).open(&self.path)?;
            return Err(error);
        }
        // The file is replaced by now, so a failure here must not lead to a second packing.
        let _ = sync_entry(&self.path);
        Ok(())
    }

    /// Removes the file of a match that never started.
    pub(crate) fn discard(&self) -> io::Result<()> {
        if self.existed { Ok(()) } else { fs::remove_file(&self.path) }
    }
}
