//! Going on with a journal after a crash.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tercio_core::Header;

use crate::error::ReadError;
use crate::footer::Footer;
use crate::opening::Provenance;
use crate::reader::{Reader, RecordedTurn};
use crate::recorder::Recorder;
use crate::writer::Position;

/// The sound part of a journal.
#[non_exhaustive]
pub struct Recovered {
    /// The game, seats and setup.
    pub header: Header,
    /// Where the match came from.
    pub provenance: Provenance,
    /// Every whole turn.
    pub turns: Vec<RecordedTurn>,
    /// Present if the match had ended, so that there is nothing to go on with.
    pub footer: Option<Footer>,
    path: PathBuf,
    position: Position,
    sound_bytes: u64,
}

/// Reads a journal after a crash. Whatever follows the first bad chunk is taken as torn.
///
/// # Errors
/// When the file cannot be read, has no sound header, or needs a newer release.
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
    let (position, sound_bytes) = reader.position();
    Ok(Recovered {
        header: reader.header().clone(),
        provenance: reader.provenance().clone(),
        footer: reader.footer().cloned(),
        path: path.to_owned(),
        turns,
        position,
        sound_bytes,
    })
}

impl Recovered {
    /// Cuts off what is torn, and goes on recording after the last whole turn.
    ///
    /// # Errors
    /// When the file cannot be written.
    pub fn resume(&self) -> io::Result<Recorder> {
        let file = File::options().append(true).open(&self.path)?;
        file.set_len(self.sound_bytes)?;
        Recorder::appending(file, &self.path, self.position)
    }
}
