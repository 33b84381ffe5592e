//! Rewriting a replay: packed, or without its chat.

use std::io::{self, Read, Write};

use tercio_core::Turn;

use crate::error::ReadError;
use crate::reader::Reader;
use crate::writer::Writer;

/// Copies a replay without what the players said. A signature still holds afterwards.
///
/// # Errors
/// When the sink fails, or the source is neither whole nor cut.
pub fn remove_chat(source: impl Read, sink: impl Write) -> io::Result<()> {
    copy(source, sink, Turn::remove_chat)
}

/// Applies `edit` to each turn, and writes the turns in long runs.
fn copy(source: impl Read, sink: impl Write, edit: impl Fn(&mut Turn)) -> io::Result<()> {
    let mut reader = Reader::new(source)?;
    let mut writer = Writer::with_head(sink, reader.raw_head())?;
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
    match reader.raw_footer() {
        Some(footer) => writer.write_footer(footer),
        None => writer.flush(),
    }
}

/// Copies a journal as a compact file with the same content.
///
/// # Errors
/// When it is damaged, or cannot be read or written.
pub fn pack(source: impl Read, sink: impl Write) -> io::Result<()> {
    copy(source, sink, |_| {})
}
