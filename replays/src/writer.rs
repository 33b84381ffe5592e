//! Writing a replay, turn by turn.

use std::io::{self, Write};

use tercio_core::{Chain, Header, Record, Turn};

use crate::checks::{Check, CheckRun};
use crate::chunk::{self, DONE, Effort, HASH, HEAD, MAGIC, TURN};
use crate::error::misuse;
use crate::footer::{self, Footer};
use crate::head::{self, Provenance};
use crate::keys::SigningKey;
use crate::turns::TurnRun;

/// Writes a replay to any sink, on the caller's thread. During play, use a
/// [`Recorder`](crate::Recorder), which never waits for the disk.
///
/// ```
/// use tercio_core::{Header, Start, StateHash, Turn};
/// use tercio_replay::{Footer, Provenance, Reader, Writer};
///
/// let header = Header::new("chess", Start::new(7, 20).with_players(2), Vec::new());
/// let mut writer = Writer::new(Vec::new(), &header, &Provenance::default())?;
/// writer.turn(&Turn::new(0, Vec::new()))?;
/// writer.check(0, StateHash::of_bytes(b"the board"))?;
/// let file = writer.finish(&Footer::new(), None)?;
///
/// let mut reader = Reader::new(&file[..])?;
/// assert_eq!(reader.header().game(), "chess");
/// assert!(reader.next_turn()?.unwrap().passes(StateHash::of_bytes(b"the board")));
/// assert!(reader.next_turn()?.is_none());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W> {
    sink: W,
    position: AppendState,
    turns: Option<TurnRun>,
    checks: Option<CheckRun>,
}

/// What a writer must know about a file to append to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AppendState {
    pub(crate) head: blake3::Hash,
    pub(crate) log: Chain,
    /// No turn before this one can still get a check.
    pub(crate) next_check: u64,
}

impl<W: Write> Writer<W> {
    /// Starts a file.
    ///
    /// # Errors
    /// When the sink fails, or the header is invalid or too large.
    pub fn new(sink: W, header: &Header, provenance: &Provenance) -> io::Result<Self> {
        Self::with_head(sink, &head::encode(header, provenance)?)
    }

    pub(crate) fn with_head(mut sink: W, head: &[u8]) -> io::Result<Self> {
        sink.write_all(&MAGIC)?;
        chunk::write(&mut sink, HEAD, head)?;
        let position =
            AppendState { head: blake3::hash(head), log: Chain::default(), next_check: 0 };
        Ok(Self::appending(sink, position))
    }

    pub(crate) fn appending(sink: W, position: AppendState) -> Self {
        Self { sink, position, turns: None, checks: None }
    }

    /// Adds the next turn.
    ///
    /// # Errors
    /// When the sink fails, or this is not the next turn.
    pub fn turn(&mut self, turn: &Turn) -> io::Result<()> {
        let next = self.position.log.turns();
        if turn.number() != next {
            return Err(misuse(format_args!(
                "turn {} was recorded in place of turn {next}",
                turn.number()
            )));
        }
        if self.turns.as_ref().is_some_and(|run| !run.has_room_for(turn)) {
            self.write_runs(Effort::Lasting)?;
        }
        self.turns.get_or_insert_with(|| TurnRun::starting_at(turn)).push(turn);
        self.position.log.extend(turn);
        Ok(())
    }

    /// Adds the hash of the state after a turn. It may come long after the turn, and turns may be
    /// left out. One that comes after that of a later turn is ignored.
    ///
    /// # Errors
    /// When the sink fails, or the turn has not been added.
    pub fn check(&mut self, turn: u64, check: impl Into<Check>) -> io::Result<()> {
        if turn >= self.position.log.turns() {
            return Err(misuse(format_args!(
                "the hash of turn {turn} was recorded before the turn"
            )));
        } else if turn < self.position.next_check {
            return Ok(());
        }
        if self.checks.as_ref().is_some_and(|run| !run.has_room_for(turn)) {
            self.write_runs(Effort::Lasting)?;
        }
        self.checks.get_or_insert_with(|| CheckRun::starting_at(turn)).push(turn, check.into());
        self.position.next_check = turn + 1;
        Ok(())
    }

    /// Adds the turn or the hash in a peer's record. The first and last records hold what
    /// [`new`](Self::new) and [`finish`](Self::finish) take, and add nothing here.
    ///
    /// # Errors
    /// As [`turn`](Self::turn) and [`check`](Self::check).
    pub fn add<Start>(&mut self, record: &Record<Start>) -> io::Result<()> {
        match record {
            Record::Turn(turn) => self.turn(turn),
            Record::Hash { turn, short, full } => {
                self.check(*turn, full.map_or(Check::short(*short), Check::from))
            }
            Record::Started(_) | Record::Ended(_) => Ok(()),
        }
    }

    /// Passes everything so far on to the sink. Each call makes the file a little larger.
    ///
    /// # Errors
    /// When the sink fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.write_runs(Effort::Passing)?;
        self.sink.flush()
    }

    /// Ends the file, signed if there is a key. A file that is not finished reads as cut.
    ///
    /// # Errors
    /// When the sink fails.
    pub fn finish(mut self, footer: &Footer, key: Option<&SigningKey>) -> io::Result<W> {
        self.write_footer(&self.encode_footer(footer, key))?;
        Ok(self.sink)
    }

    pub(crate) fn encode_footer(&self, footer: &Footer, key: Option<&SigningKey>) -> Vec<u8> {
        footer::encode(&self.position.head, self.position.log, footer, key)
    }

    pub(crate) fn write_footer(&mut self, payload: &[u8]) -> io::Result<()> {
        self.write_runs(Effort::Lasting)?;
        chunk::write(&mut self.sink, DONE, payload)?;
        self.sink.flush()
    }

    pub(crate) fn turns(&self) -> u64 {
        self.position.log.turns()
    }

    pub(crate) fn sink(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Turns go first, because a check never precedes its turn.
    fn write_runs(&mut self, effort: Effort) -> io::Result<()> {
        if let Some(run) = self.turns.take() {
            let payload =
                run.encode(effort).ok_or_else(|| misuse("a turn is too large for a replay"))?;
            chunk::write(&mut self.sink, TURN, &payload)?;
        }
        self.checks.take().map_or(Ok(()), |run| chunk::write(&mut self.sink, HASH, &run.encode()))
    }
}
