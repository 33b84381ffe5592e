//! Reading a replay turn by turn.

use std::io::Read;

use tercio::StateHash;
use tercio::replay::{Check, Reader};

use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{OutRecord, TercioBool, records};
use crate::config::TercioMatch;
use crate::file::{Source, TercioFile};
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::status::{TERCIO_ERROR_MISMATCH, TercioStatus, guard, present};
use crate::turn::{Entries, TercioEntry};

/// Hands out the turns of a replay, for your own game to run.
pub struct TercioReader {
    reader: Reader<Box<dyn Read + Send>>,
    entries: Entries,
    /// The latest turn's number, and the recorded hash of the state after it.
    check: Option<(u64, Check)>,
}

impl Handle for TercioReader {
    const TAG: [u8; 8] = *b"trc.read";
    const NAME: &str = "reader";
}

/// A turn of a replay.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioTurn {
    /// Its sizeof.
    pub size: u32,
    /// Whether the file has a hash of the state after it.
    pub has_hash: TercioBool,
    /// How many turns precede it.
    pub number: u64,
}

records!(TercioTurn);

/// Opens a replay of any game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_open(
    file: *const TercioFile,
    out: *mut *mut TercioReader,
) -> TercioStatus {
    guard(|| {
        let (out, reader) =
            (OutHandle::new(out)?, Reader::new(Source::new(file, "file")?.open()?)?);
        out.put(TercioReader { entries: Entries::new(reader.header()), reader, check: None })
    })
}

/// Frees the reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_free(reader: *mut TercioReader) {
    free(reader);
}

/// Copies the match's header and seats. Check its game and revision before you run it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_match(
    reader: *const TercioReader,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| OutHandle::new(out)?.put(TercioMatch::new(lock(reader)?.reader.header().clone())))
}

/// Takes the next turn, or gives `TERCIO_NONE` after the last. A file that is cut or damaged fails
/// once, after the last turn that can be read. The digest and signature come last, so only
/// `TERCIO_NONE` proves the turns. Neither covers chat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_next_turn(
    reader: *mut TercioReader,
    out: *mut TercioTurn,
) -> TercioStatus {
    guard(|| {
        let (out, mut reader) = (OutRecord::new(out)?, lock(reader)?);
        reader.entries.begin(None);
        reader.check = None;
        let recorded = present(reader.reader.next_turn()?)?;
        let number = recorded.turn().number();
        reader.check = recorded.check().map(|check| (number, check));
        reader.entries.begin(Some(recorded.into_turn()));
        out.put(TercioTurn { size: 0, has_hash: reader.check.is_some().into(), number })
    })
}

/// Takes the next entry of that turn, or gives `TERCIO_NONE` after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_next_entry(
    reader: *mut TercioReader,
    out: *mut TercioEntry,
) -> TercioStatus {
    guard(|| lock(reader)?.entries.put_next(OutRecord::new(out)?))
}

impl TercioReader {
    /// The whole of the final hash is known once the turns are read.
    fn expectation(&self) -> Option<(String, Check)> {
        let last = self.reader.footer().and_then(|footer| footer.final_hash());
        let in_play = self.check.map(|(turn, check)| (format!("turn {turn}"), check));
        in_play.or(last.map(|hash| ("the last turn".into(), Check::from(hash))))
    }
}

/// Checks the hash of your state after that turn, or once the turns have run out, the final hash.
/// Gives `TERCIO_NONE` if the file has none to compare it with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_check(
    reader: *const TercioReader,
    hash: *const TercioHash,
) -> TercioStatus {
    guard(|| {
        let hash: StateHash = TercioHash::read(hash)?;
        let (when, check) = present(lock(reader)?.expectation())?;
        let message = format_args!("after {when} the hash is {hash}, but the replay has {check}");
        if check.passes(hash) { Ok(()) } else { Err(TERCIO_ERROR_MISMATCH.because(message)) }
    })
}

/// Copies the outcome that the file claims. Gives `TERCIO_NONE` until the turns have run out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_reader_outcome(
    reader: *const TercioReader,
    out: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let (out, reader) = (OutHandle::new(out)?, lock(reader)?);
        out.put(TercioOutcome::of(present(present(reader.reader.footer())?.outcome())?))
    })
}
