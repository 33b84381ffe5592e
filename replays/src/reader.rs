//! Reading a replay as a stream, in bounded memory.

use std::collections::VecDeque;
use std::io::{BufReader, Read};

use tercio_core::{Chain, Header, StateHash, Turn};

use crate::checks::{self, Check};
use crate::chunk::{ChunkReader, DONE, HASH, HEAD, TURN};
use crate::error::{ReadError, Result};
use crate::footer::{self, Footer};
use crate::head::{self, Provenance};
use crate::keys::PublicKey;
use crate::turns;
use crate::writer::AppendState;

/// How much memory may hold turns that wait for their checks. A check that lags further is not used.
const LOOK_AHEAD_BYTES: usize = 4 << 20;

/// How much memory may hold the turns of a file that is read whole: months of play.
const MAX_LOADED_BYTES: usize = 1 << 30;

/// A turn, with what the file says of the state after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedTurn {
    turn: Turn,
    check: Option<Check>,
}

impl RecordedTurn {
    /// The turn.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// The turn, without its check.
    pub fn into_turn(self) -> Turn {
        self.turn
    }

    /// The recorded hash of the state after the turn, if there is one.
    pub fn check(&self) -> Option<Check> {
        self.check
    }

    /// Whether this hash matches the recorded one. It does if none was recorded.
    pub fn passes(&self, hash: StateHash) -> bool {
        self.check.is_none_or(|check| check.passes(hash))
    }
}

/// Hands out a replay's turns in order, each with its check. It needs no game, so an engine that
/// keeps its own loop plays replays with it. See [`Writer`](crate::Writer) for an example.
pub struct Reader<R> {
    chunks: ChunkReader<BufReader<R>>,
    head: Vec<u8>,
    header: Header,
    provenance: Provenance,
    position: AppendState,
    /// Where the last intact chunk of turns or checks ends.
    valid_bytes: u64,
    waiting: VecDeque<RecordedTurn>,
    waiting_bytes: usize,
    /// Set when no more chunks will be read. The waiting turns come before its error.
    stop: Option<Result<()>>,
    end: Option<LastChunk>,
    /// Whether the last chunk's digest or signature does not match, so that no turn can be trusted.
    is_rejected_by_footer: bool,
}

struct LastChunk {
    payload: Vec<u8>,
    footer: Footer,
    signer: Option<PublicKey>,
}

impl<R: Read> Reader<R> {
    /// Reads up to the first turn. The source needs no buffer of its own.
    ///
    /// # Errors
    /// When the header is cut, damaged or from a newer release.
    pub fn new(source: R) -> Result<Self> {
        let mut chunks = ChunkReader::open(BufReader::new(source))?;
        let (HEAD, head) = chunks.next()? else {
            return Err(ReadError::damaged("it has no header"));
        };
        let (header, provenance) = head::decode(&head)?;
        Ok(Self {
            position: AppendState {
                head: blake3::hash(&head),
                log: Chain::default(),
                next_check: 0,
            },
            valid_bytes: chunks.offset(),
            chunks,
            head,
            header,
            provenance,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            stop: None,
            end: None,
            is_rejected_by_footer: false,
        })
    }

    /// The game, seats and setup.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Where the match came from.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The next turn, or `None` after the last.
    ///
    /// # Errors
    /// Once, after the last turn that can be read of a file that does not end as it should. The
    /// log's digest and the signature come last, so only `None` proves the turns before it.
    pub fn next_turn(&mut self) -> Result<Option<RecordedTurn>> {
        while self.stop.is_none() && !self.is_next_turn_ready() {
            if let Err(error) = self.read_chunk() {
                self.stop = Some(Err(error));
            }
        }
        let Some(recorded) = self.waiting.pop_front() else {
            return self.stop.replace(Ok(())).unwrap_or(Ok(())).map(|()| None);
        };
        self.waiting_bytes -= memory_bytes(&recorded.turn);
        Ok(Some(recorded))
    }

    /// How the match ended. It is known once [`next_turn`](Self::next_turn) has given `None`.
    pub fn footer(&self) -> Option<&Footer> {
        self.end.as_ref().map(|end| &end.footer)
    }

    /// The key that signed the file, if the signature is valid. It is known with the footer.
    pub fn signed_by(&self) -> Option<PublicKey> {
        self.end.as_ref()?.signer
    }

    /// All the intact turns, and why they end early if they do.
    pub(crate) fn read_all(&mut self) -> Result<(Vec<RecordedTurn>, Option<ReadError>)> {
        let (mut turns, mut bytes) = (Vec::new(), 0);
        while bytes <= MAX_LOADED_BYTES {
            match self.next_turn() {
                Ok(Some(recorded)) => {
                    bytes += memory_bytes(&recorded.turn);
                    turns.push(recorded);
                }
                Err(error @ ReadError::Io(_)) => return Err(error),
                Err(error) if self.is_rejected_by_footer => return Err(error),
                end => return Ok((turns, end.err())),
            }
        }
        Err(ReadError::Unsupported("its turns take more than the limit of 1 GiB".into()))
    }

    pub(crate) fn keep_snapshots(&mut self, limit_bytes: usize) {
        self.chunks.snapshot_budget = limit_bytes;
    }

    pub(crate) fn take_snapshots(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.chunks.snapshots)
    }

    pub(crate) fn raw_head(&self) -> &[u8] {
        &self.head
    }

    pub(crate) fn raw_footer(&self) -> Option<&[u8]> {
        self.end.as_ref().map(|end| &end.payload[..])
    }

    /// What a writer needs to append to this file, and the byte offset at which it would start.
    pub(crate) fn position(&self) -> (AppendState, u64) {
        (self.position, self.valid_bytes)
    }

    fn is_next_turn_ready(&self) -> bool {
        let has_its_check = |first: &RecordedTurn| first.turn.number() < self.position.next_check;
        self.waiting.front().is_some_and(has_its_check) || self.waiting_bytes > LOOK_AHEAD_BYTES
    }

    fn read_chunk(&mut self) -> Result<()> {
        match self.chunks.next()? {
            (TURN, payload) => self.add_turns(turns::decode(&payload)?)?,
            (HASH, payload) => self.add_checks(&checks::decode(&payload)?)?,
            (DONE, payload) => {
                let decoded = footer::decode(&self.position.head, self.position.log, &payload);
                self.is_rejected_by_footer = matches!(decoded, Err(ReadError::Damaged(_)));
                let (footer, signer) = decoded?;
                self.chunks.expect_end()?;
                (self.end, self.stop) = (Some(LastChunk { payload, footer, signer }), Some(Ok(())));
                return Ok(());
            }
            _ => return Err(ReadError::damaged("it has a second header")),
        }
        self.valid_bytes = self.chunks.offset();
        Ok(())
    }

    fn add_turns(&mut self, turns: Vec<Turn>) -> Result<()> {
        let next = self.position.log.turns();
        if let Some(first) = turns.first().filter(|first| first.number() != next) {
            return Err(ReadError::damaged(format_args!(
                "turn {} stands in place of turn {next}",
                first.number()
            )));
        }
        for turn in turns {
            self.position.log.extend(&turn);
            self.waiting_bytes += memory_bytes(&turn);
            self.waiting.push_back(RecordedTurn { turn, check: None });
        }
        Ok(())
    }

    fn add_checks(&mut self, checks: &[(u64, Check)]) -> Result<()> {
        let open = self.position.next_check..self.position.log.turns();
        if !checks.iter().all(|(turn, _)| open.contains(turn)) {
            return Err(ReadError::damaged("its hashes are out of order"));
        }
        let first_waiting = open.end - self.waiting.len() as u64;
        for &(turn, check) in checks {
            if let Some(index) = turn.checked_sub(first_waiting) {
                self.waiting[index as usize].check = Some(check);
            }
            self.position.next_check = turn + 1;
        }
        Ok(())
    }
}

fn memory_bytes(turn: &Turn) -> usize {
    size_of::<Option<Check>>() + turns::memory_bytes(turn)
}
