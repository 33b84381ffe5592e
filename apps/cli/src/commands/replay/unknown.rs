//! What a replay of a game that this build lacks has recorded.

use std::io::Read;
use std::path::Path;

use tercio::replay::{Footer, Provenance, ReadError, Reader};
use tercio::{Header, Turn};

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::text;

pub struct Recording {
    pub header: Header,
    pub provenance: Provenance,
    pub turns: Vec<Turn>,
    pub footer: Option<Footer>,
    /// Why the file ends early.
    pub fault: Option<ReadError>,
}

impl Recording {
    pub fn read(path: &Path, source: impl Read, out: &Output) -> Result<Self> {
        let mut reader = Reader::new(source).map_err(|error| super::read_failure(path, &error))?;
        let (header, provenance, mut turns) =
            (reader.header().clone(), reader.provenance().clone(), Vec::new());
        let fault = loop {
            match reader.next_turn() {
                Ok(Some(turn)) => turns.push(turn.into_turn()),
                end => break end.err(),
            }
        };
        let (path, game) = (text::path(path), text::line(header.game()));
        out.note(format_args!(
            "warning: {path}: this build lacks the game `{game}`, so nothing is played or verified"
        ));
        fault.iter().for_each(|it| out.note(format_args!("warning: {path}: {it}")));
        Ok(Self { header, provenance, turns, footer: reader.footer().cloned(), fault })
    }

    pub fn status(&self) -> Status {
        Status::of_check(matches!(self.fault, None | Some(ReadError::Cut)))
    }
}
