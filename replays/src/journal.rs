//! Recovering a journal after a crash, so that recording can continue.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tercio_core::Header;

use crate::error::ReadError;
use crate::footer::Footer;
use crate::head::Provenance;
use crate::reader::{Reader, RecordedTurn};
use crate::recorder::Recorder;
use crate::writer::AppendState;

/// The part of a journal that is intact.
pub struct Recovered {
    /// The game, seats and setup.
    pub header: Header,
    /// Where the match came from.
    pub provenance: Provenance,
    /// Every whole turn.
    pub turns: Vec<RecordedTurn>,
    /// Present if the match had ended, in which case there is nothing to resume.
    pub footer: Option<Footer>,
    path: PathBuf,
    position: AppendState,
    valid_bytes: u64,
}

/// Reads a journal after a crash. The first bad chunk and all that follows it count as a torn
/// write.
///
/// # Errors
/// When the file cannot be read, has no valid header, or needs a newer release.
pub fn recover(path: &Path) -> Result<Recovered, ReadError> {
    let mut reader = Reader::new(File::open(path)?)?;
    let mut turns = Vec::new();
    loop {
        match reader.next_turn() {
            Ok(Some(turn)) => turns.push(turn),
            Ok(None) | Err(ReadError::Cut | ReadError::Damaged(_)) => break,
            Err(error) => return Err(error),
        }
    }
    let (position, valid_bytes) = reader.position();
    Ok(Recovered {
        header: reader.header().clone(),
        provenance: reader.provenance().clone(),
        footer: reader.footer().cloned(),
        path: path.to_owned(),
        turns,
        position,
        valid_bytes,
    })
}

impl Recovered {
    /// Truncates the torn write, and continues recording after the last whole turn.
    ///
    /// # Errors
    /// When the file cannot be written.
    pub fn resume(&self) -> io::Result<Recorder> {
        // Windows does not let a file be truncated through a handle that appends.
        File::options().write(true).open(&self.path)?.set_len(self.valid_bytes)?;
        let file = File::options().append(true).open(&self.path)?;
        Recorder::appending(file, &self.path, self.position)
    }
}
