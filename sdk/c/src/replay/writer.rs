//! Recording a match that has no peer.

use std::ffi::{CString, c_char};
use std::path::Path;

use tercio::replay::{Creator, Footer, Provenance, Recorder};
use tercio::{EndReason, Entry, Envelope, Header, StateHash, Turn};

use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{Out, TercioSeatId, seat_from, slice, text};
use crate::config::TercioMatch;
use crate::file::trouble_with;
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, bad_argument, c_text, guard};

/// The longest command or input, which is also the most that a peer can be set to send.
const MAX_BYTES: usize = 1 << 20;

pub(crate) fn recorder(path: &str, overwrites: bool) -> Result<Recorder> {
    let recorder = if overwrites { Recorder::overwrite(path) } else { Recorder::create(path) };
    recorder.map_err(trouble_with(path))
}

pub(crate) fn provenance(described: &TercioMatch) -> Provenance {
    Provenance::new(if described.turns.is_empty() { Creator::Player } else { Creator::Resume })
}

/// Records your own game when it is played without a network. A thread does the writing.
pub struct TercioWriter {
    recorder: Option<Recorder>,
    path: CString,
    header: Header,
    turn: u64,
    entries: Vec<Entry>,
    /// Each seat's next sequence number.
    sequences: Vec<u64>,
}

impl Handle for TercioWriter {
    const TAG: [u8; 8] = *b"trc.writ";
    const NAME: &str = "writer";
}

impl TercioWriter {
    fn new(path: &str, overwrites: bool, described: &TercioMatch) -> Result<Self> {
        let mut sequences = vec![0; described.header.start().seats().len()];
        for entry in described.turns.iter().flat_map(Turn::entries) {
            if let Entry::Command(envelope) | Entry::Input { envelope, .. } = entry
                && let Some(next) = sequences.get_mut(envelope.sender().index())
            {
                *next = envelope.sequence().wrapping_add(1);
            }
        }
        let recorder = recorder(path, overwrites)?;
        recorder.start(described.header.clone(), provenance(described));
        described.turns.iter().for_each(|turn| recorder.turn(turn.clone()));
        Ok(Self {
            path: c_text(&recorder.path().map(Path::to_string_lossy).unwrap_or_default()),
            recorder: Some(recorder),
            header: described.header.clone(),
            turn: described.turns.len() as u64,
            entries: Vec::new(),
            sequences,
        })
    }

    fn recorder(&self) -> Result<&Recorder> {
        self.recorder.as_ref().ok_or_else(|| TERCIO_ERROR_STATE.because("the replay is finished"))
    }

    fn add(
        &mut self,
        seat: TercioSeatId,
        bytes: &[u8],
        entry: impl FnOnce(Envelope) -> Entry,
    ) -> Result {
        self.recorder()?;
        if bytes.len() > MAX_BYTES {
            return Err(bad_argument(format_args!("`length` is over the limit of {MAX_BYTES}")));
        }
        let seat = seat_from(seat)?;
        let missing = || bad_argument(format_args!("the match has no seat {seat}"));
        let sequence = self.sequences.get_mut(seat.index()).ok_or_else(missing)?;
        self.entries.push(entry(Envelope::new(seat, *sequence, bytes.to_vec())));
        *sequence += 1;
        Ok(())
    }

    fn end_turn(&mut self, hash: Option<StateHash>) -> Result {
        let turn = Turn::new(self.turn, std::mem::take(&mut self.entries));
        let recorder = self.recorder()?;
        recorder.turn(turn);
        hash.into_iter().for_each(|hash| recorder.check(self.turn, hash));
        self.turn += 1;
        Ok(())
    }
}

/// Starts a replay of `match` at `path`. If that is taken, the replay gets a free name beside it,
/// which `tercio_writer_path` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_create(
    path: *const c_char,
    r#match: *const TercioMatch,
    out: *mut *mut TercioWriter,
) -> TercioStatus {
    guard(|| {
        OutHandle::new(out)?.put(TercioWriter::new(text(path, "path")?, false, &*lock(r#match)?)?)
    })
}

/// As `tercio_writer_create`, but replaces an older replay at `path`. Any other file is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_create_overwriting(
    path: *const c_char,
    r#match: *const TercioMatch,
    out: *mut *mut TercioWriter,
) -> TercioStatus {
    guard(|| {
        OutHandle::new(out)?.put(TercioWriter::new(text(path, "path")?, true, &*lock(r#match)?)?)
    })
}

/// Gives the path of the replay. The text is valid until the writer is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_path(
    writer: *const TercioWriter,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(writer)?.path.as_ptr()))
}

/// Frees the writer. A replay that was not finished reads as cut, and can be resumed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_free(writer: *mut TercioWriter) {
    free(writer);
}

/// Adds a command of up to 1 MiB to the present turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_command(
    writer: *mut TercioWriter,
    seat: TercioSeatId,
    data: *const u8,
    length: usize,
) -> TercioStatus {
    guard(|| lock(writer)?.add(seat, slice(data, length, "data")?, Entry::Command))
}

/// Adds a change of a held input, at a tick that is counted from the present turn's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_input(
    writer: *mut TercioWriter,
    seat: TercioSeatId,
    tick: u32,
    data: *const u8,
    length: usize,
) -> TercioStatus {
    guard(|| {
        let mut writer = lock(writer)?;
        let ticks = writer.header.ticks_per_turn();
        let known = u16::try_from(tick).ok().filter(|&tick| tick < ticks);
        let tick =
            known.ok_or_else(|| bad_argument(format_args!("`tick` must be below {ticks}")))?;
        writer.add(seat, slice(data, length, "data")?, |envelope| Entry::Input { tick, envelope })
    })
}

/// Ends the present turn. `hash` is that of the state after it, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_end_turn(
    writer: *mut TercioWriter,
    hash: *const TercioHash,
) -> TercioStatus {
    guard(|| lock(writer)?.end_turn((!hash.is_null()).then(|| TercioHash::read(hash)).transpose()?))
}

/// Ends the present turn as the last, and waits until the file is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_writer_finish(
    writer: *mut TercioWriter,
    hash: *const TercioHash,
    outcome: *const TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let (hash, outcome) = (TercioHash::read(hash)?, lock(outcome)?.whole());
        let (reason, mut writer) = (outcome.end().unwrap_or(EndReason::Abandoned), lock(writer)?);
        writer.entries.push(Entry::End(reason));
        writer.end_turn(Some(hash))?;
        let Some(recorder) = writer.recorder.take() else { return Ok(()) };
        let footer = Footer::new().with_final_hash(hash).with_outcome(outcome.ended(reason));
        recorder.finish(footer, None);
        recorder.close().map_err(trouble_with("the replay"))
    })
}
