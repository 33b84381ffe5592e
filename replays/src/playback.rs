//! Watching a replay: stepping, and seeking to any turn.

use std::collections::BTreeMap;
use std::io::Read;

use tercio_core::{Header, Runner, SeatId, Simulation, StateHash, decode};

use crate::checks::Check;
use crate::error::{ReadError, Result};
use crate::footer::Footer;
use crate::head::Provenance;
use crate::keys::PublicKey;
use crate::reader::{Reader, RecordedTurn};
use crate::snapshots;

/// How many evenly spaced snapshots are kept of a match, if they fit in [`MAX_SNAPSHOT_BYTES`].
const KEYFRAMES: u64 = 128;
const MAX_SNAPSHOT_BYTES: usize = 512 << 20;

/// A replay in memory, with a simulation that can be put at any of its turns.
///
/// A position is a count of turns that have run: 0 is the start, and [`length`](Self::length) the
/// end. A file that is cut or damaged plays up to the damage.
///
/// Every state of a signed file is simulated from its signed turns. In an unsigned file, a stored
/// snapshot is used instead if it matches the recorded hash of its turn.
///
/// ```no_run
/// # fn watch<MyGame: tercio_core::Simulation>() -> Result<(), Box<dyn std::error::Error>> {
/// use tercio_replay::Playback;
///
/// let mut playback = Playback::<MyGame>::open(std::fs::File::open("match.tercio")?)?;
/// playback.seek(playback.length() / 2);
/// while playback.step() {
///     let _to_draw = playback.state();
/// }
/// playback.seek(10);
/// # Ok(()) }
/// ```
pub struct Playback<S: Simulation> {
    header: Header,
    provenance: Provenance,
    footer: Option<Footer>,
    signed_by: Option<PublicKey>,
    fault: Option<ReadError>,
    turns: Vec<RecordedTurn>,
    first: Runner<S>,
    runner: Runner<S>,
    /// Encoded states by position, read from the file or saved while playing.
    keyframes: BTreeMap<u64, Vec<u8>>,
    keyframe_bytes: usize,
    spacing: u64,
}

impl<S: Simulation> Playback<S> {
    /// Reads a replay and makes every seek quick. Unless the file has snapshots that can be used,
    /// that takes one pass through the match.
    ///
    /// # Errors
    /// When the file has no valid header, is of another game, holds over 1 GiB of turns, or fails
    /// its log's digest or its signature.
    pub fn open(source: impl Read) -> Result<Self> {
        let mut playback = Self::open_lazily(source)?;
        if playback.keyframes.is_empty() {
            playback.seek(playback.length());
            playback.seek(0);
        }
        Ok(playback)
    }

    /// As [`open`](Self::open), but a part of the match is simulated only when a seek first passes it.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_lazily(source: impl Read) -> Result<Self> {
        let mut reader = Reader::new(source)?;
        let first = Runner::new(reader.header()).map_err(ReadError::of_setup)?;
        reader.keep_snapshots(MAX_SNAPSHOT_BYTES);
        let (turns, fault) = reader.read_all()?;
        // No signature covers snapshots or hashes, and damage may hide a signature.
        let is_unsigned =
            reader.signed_by().is_none() && matches!(fault, None | Some(ReadError::Cut));
        let stored = if is_unsigned { reader.take_snapshots() } else { Vec::new() };
        let mut keyframes = snapshots::decode_all(stored, MAX_SNAPSHOT_BYTES);
        keyframes.retain(|&position, _| check_at(&turns, position).is_some());
        Ok(Self {
            header: reader.header().clone(),
            provenance: reader.provenance().clone(),
            footer: reader.footer().cloned(),
            signed_by: reader.signed_by(),
            spacing: (turns.len() as u64 / KEYFRAMES).max(1),
            keyframe_bytes: keyframes.values().map(Vec::len).sum(),
            runner: first.clone(),
            fault,
            turns,
            first,
            keyframes,
        })
    }

    /// Goes back to the start and forgets the file's snapshots. Every state is then simulated from
    /// the turns, as [`verify`](crate::verify) does it.
    pub fn discard_snapshots(&mut self) {
        (self.keyframes, self.keyframe_bytes) = (BTreeMap::new(), 0);
        self.runner.clone_from(&self.first);
    }

    /// Goes to where `position` turns have run, or to the end if there are fewer.
    pub fn seek(&mut self, position: u64) {
        let position = position.min(self.length());
        self.restore_before(position);
        while self.position() < position {
            self.step();
        }
    }

    /// Does a part of a [`seek`](Self::seek), of one turn at most, so that a frame loop can spread
    /// a long one over frames. Returns whether it has arrived.
    pub fn step_towards(&mut self, position: u64) -> bool {
        let position = position.min(self.length());
        self.restore_before(position);
        if self.position() < position {
            self.step();
        }
        self.position() == position
    }

    /// Runs the next turn, or the rest of one that is begun. Returns false at the end.
    pub fn step(&mut self) -> bool {
        let has_run = self.step_tick();
        while self.is_within_turn() {
            self.step_tick();
        }
        has_run
    }

    /// Runs one tick, for smooth drawing. Returns false at the end.
    pub fn step_tick(&mut self) -> bool {
        if !self.is_within_turn() {
            let Some(recorded) = self.turns.get(self.position() as usize) else { return false };
            self.runner.begin_turn(recorded.turn());
        }
        self.runner.run_tick();
        let position = self.position();
        let is_due = !self.is_within_turn() && position.is_multiple_of(self.spacing);
        if is_due && !self.keyframes.contains_key(&position) {
            self.keep(position, self.runner.snapshot());
        }
        true
    }

    fn is_within_turn(&self) -> bool {
        !self.runner.ticks().is_multiple_of(self.header.ticks_per_turn().into())
    }

    /// How many turns have run.
    pub fn position(&self) -> u64 {
        self.runner.turns()
    }

    /// How many intact turns the file holds.
    pub fn length(&self) -> u64 {
        self.turns.len() as u64
    }

    /// The game at this position.
    pub fn state(&self) -> &S {
        self.runner.state()
    }

    /// The simulation at this position. A clone of it can play on alone, as a saved game.
    pub fn runner(&self) -> &Runner<S> {
        &self.runner
    }

    /// Takes the events of the turn that [`step`](Self::step) just ran.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.runner.drain_events()
    }

    /// The hash of the game at this position.
    pub fn hash(&mut self) -> StateHash {
        self.runner.hash()
    }

    /// Whether the state here agrees with the file's hash of it, if it has one. It has none within
    /// a turn.
    pub fn is_faithful(&mut self) -> bool {
        let footer = self.footer.as_ref().filter(|_| self.position() == self.length());
        let last = footer.and_then(Footer::final_hash).map(Check::from);
        let mut checks = check_at(&self.turns, self.position()).into_iter().chain(last);
        self.is_within_turn() || checks.all(|check| check.passes(self.runner.hash()))
    }

    /// Every intact turn.
    pub fn turns(&self) -> &[RecordedTurn] {
        &self.turns
    }

    /// Each command's turn and seat, and the command unless it does not decode.
    pub fn commands(&self) -> impl Iterator<Item = (u64, SeatId, Option<S::Command>)> {
        self.turns.iter().map(RecordedTurn::turn).flat_map(|turn| {
            turn.commands()
                .map(|envelope| (turn.number(), envelope.seat(), decode(envelope.bytes()).ok()))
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

    /// How the file says that the match ended.
    pub fn footer(&self) -> Option<&Footer> {
        self.footer.as_ref()
    }

    /// The key that signed the file, if the signature is valid. It covers neither the chat nor the
    /// checks in [`turns`](Self::turns).
    pub fn signed_by(&self) -> Option<PublicKey> {
        self.signed_by
    }

    /// Why the file ends early, if it does.
    pub fn fault(&self) -> Option<&ReadError> {
        self.fault.as_ref()
    }

    /// Goes to the latest known state at or before `position`. A snapshot is only a cache, so one
    /// that does not decode or fails the file's check is dropped.
    fn restore_before(&mut self, position: u64) {
        loop {
            let keyframe = self.keyframes.range(..=position).next_back();
            let at = keyframe.map_or(0, |(&at, _)| at);
            let is_past = self.position() + u64::from(self.is_within_turn()) > position;
            if self.position() >= at && !is_past {
                return;
            }
            let Some((_, snapshot)) = keyframe else { return self.runner.clone_from(&self.first) };
            if self.runner.restore(snapshot).is_ok() && self.position() == at && self.is_faithful()
            {
                return;
            }
            self.keyframe_bytes -= self.keyframes.remove(&at).map_or(0, |snapshot| snapshot.len());
            self.runner.clone_from(&self.first);
        }
    }

    fn keep(&mut self, position: u64, snapshot: Vec<u8>) {
        self.keyframe_bytes += snapshot.len();
        self.keyframes.insert(position, snapshot);
        while self.keyframe_bytes > MAX_SNAPSHOT_BYTES {
            self.spacing *= 2;
            self.keyframes.retain(|at, _| at.is_multiple_of(self.spacing));
            self.keyframe_bytes = self.keyframes.values().map(Vec::len).sum();
        }
    }
}

/// The file's hash of the state when `position` turns have run.
fn check_at(turns: &[RecordedTurn], position: u64) -> Option<Check> {
    turns.get(usize::try_from(position.checked_sub(1)?).ok()?)?.check()
}
