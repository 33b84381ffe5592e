//! States stored in a file, so that seeking need not simulate from the start.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use tercio_core::{Runner, Simulation};

use crate::chunk::{self, Cursor, MAX_BYTES};
use crate::error::ReadError;
use crate::reader::Reader;
use crate::writer::Writer;

/// Copies a replay with a snapshot after every `every_turns` turns, in place of any that it had.
///
/// A snapshot waits for the next turn that has a hash. A [`Playback`](crate::Playback) then opens
/// an unsigned copy at once. A signature still holds, but it does not cover snapshots, so those of
/// a signed file are not used. Verifying never uses any.
///
/// # Errors
/// When the sink fails, a snapshot passes 64 MiB, or the source does not verify as ok or cut.
pub fn add_snapshots<S: Simulation>(
    source: impl Read,
    sink: impl Write,
    every_turns: u64,
) -> io::Result<()> {
    let mut reader = Reader::new(source)?;
    let mut runner = Runner::<S>::new(reader.header()).map_err(ReadError::of_setup)?;
    let mut writer = Writer::with_head(sink, reader.raw_head())?;
    let mut is_due = false;
    loop {
        let recorded = match reader.next_turn() {
            Ok(Some(recorded)) => recorded,
            Ok(None) | Err(ReadError::Cut) => break,
            Err(error) => return Err(error.into()),
        };
        let number = recorded.turn().number();
        runner.run_turn(recorded.turn());
        if recorded.check().is_some_and(|check| !check.passes(runner.hash())) {
            return Err(ReadError::damaged(format_args!(
                "the hash of turn {number} does not hold"
            ))
            .into());
        }
        writer.turn(recorded.turn())?;
        recorded.check().map_or(Ok(()), |check| writer.check(number, check))?;
        is_due |= runner.turns().is_multiple_of(every_turns.max(1));
        if is_due && recorded.check().is_some() {
            is_due = false;
            let snapshot = runner.snapshot();
            if snapshot.len() > MAX_BYTES {
                return Err(io::Error::other("a snapshot is above the limit of 64 MiB"));
            }
            let mut payload = tercio_core::encode(&runner.turns());
            chunk::put_blob(&mut payload, &snapshot);
            chunk::write(writer.sink(), chunk::SNAP, &payload)?;
        }
    }
    match reader.raw_footer() {
        Some(footer) => writer.write_footer(footer),
        None => writer.flush(),
    }
}

/// The snapshots by position, as far as they are intact and fit in `budget_bytes`.
pub(crate) fn decode_all(
    payloads: Vec<Vec<u8>>,
    mut budget_bytes: usize,
) -> BTreeMap<u64, Vec<u8>> {
    let decode = |payload: Vec<u8>| {
        let mut cursor = Cursor(&payload);
        let position = cursor.value().ok().filter(|&position| position > 0)?;
        let snapshot = cursor.blob(budget_bytes.min(MAX_BYTES)).ok()?.into_owned();
        budget_bytes -= snapshot.len();
        Some((position, snapshot))
    };
    payloads.into_iter().filter_map(decode).collect()
}
