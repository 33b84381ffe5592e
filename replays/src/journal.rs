//! Work on whole files: packing a journal, going on with one after a crash, and removing chat.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tercio_core::{Header, Turn};

use crate::error::ReadError;
use crate::opening::Provenance;
use crate::reader::{Reader, RecordedTurn};
use crate::recorder::Recorder;
use crate::signature::Ending;
use crate::writer::{Position, Writer};

/// Copies a replay without what the players said. A signature still holds afterwards.
///
/// # Errors
/// When the sink fails, or the source is anything but sound or cut.
pub fn remove_chat(source: impl Read, sink: impl Write) -> io::Result<()> {
    copy(source, sink, Turn::remove_chat)
}

/// Writes the turns anew in long runs, as `edit` leaves them.
fn copy(source: impl Read, sink: impl Write, edit: impl Fn(&mut Turn)) -> io::Result<()> {
    let mut reader = Reader::new(source)?;
    let mut writer = Writer::with_opening(sink, reader.raw_opening())?;
    loop {
        let (check, mut turn) = match reader.next_turn() {
            Ok(Some(recorded)) => (recorded.check(), recorded.into_turn()),
            Ok(None) | Err(ReadError::Cut) => break,
            Err(error) => return Err(error.into()),
        };
        edit(&mut turn);
        writer.turn(&turn)?;
        check.map_or(Ok(()), |check| writer.check(turn.number(), check))?;
    }
    match reader.raw_ending() {
        Some(ending) => writer.write_ending(ending),
        None => writer.flush(),
    }
}

/// Replaces a journal by a compact file with the same content. It is whole at every moment.
pub(crate) fn repack(path: &Path) -> io::Result<()> {
    let draft = path.with_added_extension("packing");
    let file = File::options().write(true).create_new(true).open(&draft)?;
    let pack = || {
        copy(File::open(path)?, BufWriter::new(&file), |_| {})?;
        file.set_permissions(path.metadata()?.permissions())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    pack().inspect_err(|_| drop(fs::remove_file(&draft)))
}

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
    pub ending: Option<Ending>,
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
        ending: reader.ending().cloned(),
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
        Recorder::appending(file, self.path.clone(), self.position)
    }
}
