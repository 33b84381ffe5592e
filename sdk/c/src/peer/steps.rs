//! What a peer asks of the game loop, and what it is told back.

use std::ffi::c_char;
use std::sync::Arc;

use TercioStepKind::*;
use tercio::check::Difference;
use tercio::net::{Answer, Step};

use super::TercioPeer;
use crate::boundary::handle::lock;
use crate::boundary::{OutRecord, TercioBool, records, slice, text};
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, guard, present};
use crate::turn::{Entries, TercioEntry};

/// A report lists no more fields than this.
const MAX_DIFFERENCES: usize = 32;

/// What a step asks for. One that names an answer must have it, or `tercio_peer_answer_failed`,
/// before the next poll. A kind that a later release adds needs none.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TercioStepKind {
    /// Build the state before turn 0 from `tercio_peer_match`, in place of any other. Answer with
    /// `tercio_peer_answer_done`.
    TERCIO_STEP_START = 1,
    /// Apply the entries from `tercio_peer_next_entry`, and run the turn's first tick.
    TERCIO_STEP_TURN = 2,
    /// Run the next tick of the same turn. A loop that runs whole turns at once ignores this.
    TERCIO_STEP_TICK = 3,
    /// Answer with `tercio_peer_answer_hash`.
    TERCIO_STEP_HASH = 4,
    /// Answer with `tercio_peer_answer_snapshot`.
    TERCIO_STEP_SAVE = 5,
    /// Go on from the snapshot in `data`, which may be another peer's: check it. Answer with
    /// `tercio_peer_answer_done`.
    TERCIO_STEP_LOAD = 6,
    /// Compare the snapshot in `data` with `expected`. Call `tercio_peer_add_difference` for any
    /// fields that you can name, and answer with `tercio_peer_answer_done`.
    TERCIO_STEP_COMPARE = 7,
    /// The last turn has run. Answer with `tercio_peer_answer_outcome`.
    TERCIO_STEP_FINISH = 8,
}

/// The next thing for a game loop to do. What it points to is valid until the next poll for a step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioStep {
    /// Its sizeof.
    pub size: u32,
    /// Which fields count.
    pub kind: TercioStepKind,
    /// The number of a turn that begins.
    pub turn: u64,
    /// A snapshot.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub length: usize,
    /// The snapshot that `data` should have been.
    pub expected: *const u8,
    /// How many bytes `expected` has.
    pub expected_length: usize,
    /// Whether the turn is in the past, and runs only to catch up or to repair: play no sounds for it.
    pub is_past: TercioBool,
}

records!(TercioStep);

/// The step that the caller is working on.
#[derive(Default)]
pub(super) struct Buffers {
    unanswered: Option<TercioStepKind>,
    pub entries: Option<Entries>,
    snapshots: [Arc<[u8]>; 2],
    differences: Vec<Difference>,
}

impl Buffers {
    fn begin(&mut self, step: Step) -> Option<TercioStep> {
        let (mut number, mut is_old) = (0, false);
        self.snapshots = Default::default();
        self.differences.clear();
        if step != Step::Tick {
            self.entries.iter_mut().for_each(|entries| entries.begin(None));
        }
        let kind = match step {
            Step::Start(charter) => {
                self.entries = Some(Entries::new(charter.header()));
                TERCIO_STEP_START
            }
            Step::Turn { turn, is_past, .. } => {
                (number, is_old) = (turn.number(), is_past);
                self.entries.as_mut()?.begin(Some(turn));
                TERCIO_STEP_TURN
            }
            Step::Tick => TERCIO_STEP_TICK,
            Step::Hash => TERCIO_STEP_HASH,
            Step::Save => TERCIO_STEP_SAVE,
            Step::Load(snapshot) => {
                self.snapshots[0] = snapshot;
                TERCIO_STEP_LOAD
            }
            Step::Compare(states) => {
                self.snapshots = [states.actual().into(), states.expected().into()];
                TERCIO_STEP_COMPARE
            }
            Step::Finish => TERCIO_STEP_FINISH,
            _ => return None,
        };
        self.unanswered =
            Some(kind).filter(|it| !matches!(it, TERCIO_STEP_TURN | TERCIO_STEP_TICK));
        let [data, expected] = &self.snapshots;
        Some(TercioStep {
            size: 0,
            kind,
            turn: number,
            data: data.as_ptr(),
            length: data.len(),
            expected: expected.as_ptr(),
            expected_length: expected.len(),
            is_past: is_old.into(),
        })
    }

    fn expect(&self, fits: impl FnOnce(TercioStepKind) -> bool) -> Result {
        match self.unanswered {
            Some(kind) if fits(kind) => Ok(()),
            Some(kind) => {
                Err(TERCIO_ERROR_STATE.because(format_args!("{kind:?} waits for its own answer")))
            }
            None => Err(TERCIO_ERROR_STATE.because("no step waits for an answer")),
        }
    }
}

impl TercioPeer {
    fn answer(&mut self, fits: impl FnOnce(TercioStepKind) -> bool, answer: Answer) -> Result {
        let peer = self.driver.caller()?;
        self.steps.expect(fits)?;
        self.steps.unanswered = None;
        peer.answer(answer);
        Ok(())
    }
}

/// Takes the next step. Call it each frame until it gives `TERCIO_NONE`, which it does after a
/// bounded amount of work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_poll_step(
    peer: *mut TercioPeer,
    out: *mut TercioStep,
) -> TercioStatus {
    guard(|| {
        let (out, TercioPeer { driver, steps, .. }) = (OutRecord::new(out)?, &mut *lock(peer)?);
        if steps.unanswered.is_some() {
            return steps.expect(|_| false);
        }
        let peer = driver.caller()?;
        out.put(present(std::iter::from_fn(|| peer.poll_step()).find_map(|it| steps.begin(it)))?)
    })
}

/// Takes the next entry of the turn that is running, or gives `TERCIO_NONE` after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_next_entry(
    peer: *mut TercioPeer,
    out: *mut TercioEntry,
) -> TercioStatus {
    guard(|| {
        let out = OutRecord::new(out)?;
        present(lock(peer)?.steps.entries.as_mut())?.put_next(out)
    })
}

/// Answers that the state is built, loaded or compared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_answer_done(peer: *mut TercioPeer) -> TercioStatus {
    guard(|| {
        let mut peer = lock(peer)?;
        if peer.steps.unanswered == Some(TERCIO_STEP_COMPARE) {
            let differences = std::mem::take(&mut peer.steps.differences);
            return peer.answer(|_| true, Answer::Differences(differences));
        }
        peer.answer(|kind| matches!(kind, TERCIO_STEP_START | TERCIO_STEP_LOAD), Answer::Done)
    })
}

/// Answers with the state's hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_answer_hash(
    peer: *mut TercioPeer,
    hash: *const TercioHash,
) -> TercioStatus {
    guard(|| lock(peer)?.answer(|it| it == TERCIO_STEP_HASH, Answer::Hash(TercioHash::read(hash)?)))
}

/// Answers with the whole state, encoded. A game that cannot sets "snapshots" to "false".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_answer_snapshot(
    peer: *mut TercioPeer,
    data: *const u8,
    length: usize,
) -> TercioStatus {
    guard(|| {
        let snapshot = Answer::Snapshot(slice(data, length, "data")?.to_vec());
        lock(peer)?.answer(|kind| kind == TERCIO_STEP_SAVE, snapshot)
    })
}

/// Names a field in which the compared snapshots differ. The first 32 reach the report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_add_difference(
    peer: *mut TercioPeer,
    path: *const c_char,
    actual: *const c_char,
    expected: *const c_char,
) -> TercioStatus {
    guard(|| {
        let field = Difference::new(
            text(path, "path")?,
            text(actual, "actual")?,
            text(expected, "expected")?,
        );
        let steps = &mut lock(peer)?.steps;
        steps.expect(|kind| kind == TERCIO_STEP_COMPARE)?;
        steps.differences.push(field);
        steps.differences.truncate(MAX_DIFFERENCES);
        Ok(())
    })
}

/// Answers with how the match ended. The players' outcomes must be equal to count as agreed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_answer_outcome(
    peer: *mut TercioPeer,
    outcome: *const TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let outcome = Answer::Outcome(lock(outcome)?.whole());
        lock(peer)?.answer(|kind| kind == TERCIO_STEP_FINISH, outcome)
    })
}

/// Answers that the step cannot be done. The peer works around a failure to save, load or compare;
/// any other ends the match for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_answer_failed(
    peer: *mut TercioPeer,
    reason: *const c_char,
) -> TercioStatus {
    guard(|| lock(peer)?.answer(|_| true, Answer::Failed(text(reason, "reason")?.into())))
}
