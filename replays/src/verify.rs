//! Simulating a replay again, and checking every hash.

use std::fmt;
use std::io::{self, Read};
use std::time::Duration;

use ciborium::Value;
use serde::Serialize;
use tercio_core::{Header, Outcome, Runner, SeatOutcome, Simulation, StateHash, decode_named};

use crate::deadline::Deadline;
use crate::error::ReadError;
use crate::footer::Footer;
use crate::head::Provenance;
use crate::keys::PublicKey;
use crate::reader::{Reader, RecordedTurn};

/// Above this size a setup is not searched for unknown fields, which takes many times its memory.
const MAX_SEARCHED_SETUP_BYTES: usize = 4 << 20;

/// What verifying found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The file is whole, it has hashes, and every one matches.
    Ok,
    /// The file is intact up to an early end.
    Cut,
    /// The file is whole, but no turn of it has a hash to check.
    Unchecked,
    /// The file is intact, but simulating gives something else, or it lacks the required signature.
    Mismatch,
    /// The file needs another game, a newer release, or more time than was allowed.
    Unsupported,
    /// The bytes are not those that were written.
    Damaged,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Ok => "ok",
            Self::Cut => "cut",
            Self::Unchecked => "unchecked",
            Self::Mismatch => "mismatch",
            Self::Unsupported => "unsupported",
            Self::Damaged => "damaged",
        })
    }
}

/// The result of verifying one replay.
#[derive(Clone, Debug, Default)]
pub struct Verification {
    fault: Option<(Status, String)>,
    turns: u64,
    checked_turns: u64,
    first_bad_turn: Option<u64>,
    reached: Option<(StateHash, Outcome)>,
    head: Option<(Header, Provenance)>,
    footer: Option<Footer>,
    signed_by: Option<PublicKey>,
    log_digest: Option<StateHash>,
    setup_hash: Option<StateHash>,
}

impl Verification {
    /// The worst thing found.
    pub fn status(&self) -> Status {
        self.fault.as_ref().map_or(Status::Ok, |(status, _)| *status)
    }

    /// The reason for any status but [`Status::Ok`].
    pub fn message(&self) -> Option<&str> {
        self.fault.as_ref().map(|(_, message)| message.as_str())
    }

    /// How many whole turns were read.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// How many of them had a recorded hash that matched.
    pub fn checked_turns(&self) -> u64 {
        self.checked_turns
    }

    /// The game time of those turns.
    pub fn game_time(&self) -> Duration {
        self.header().map_or(Duration::ZERO, |header| header.game_time(self.turns))
    }

    /// The first turn whose hash fails, or which damage made unreadable.
    pub fn first_bad_turn(&self) -> Option<u64> {
        self.first_bad_turn
    }

    /// The hash after the last turn of a file that is ok or cut.
    pub fn final_hash(&self) -> Option<StateHash> {
        self.reached.as_ref().map(|(hash, _)| *hash)
    }

    /// The outcome of a file that is ok or cut. It comes from simulating, not from the file.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.reached.as_ref().map(|(_, outcome)| outcome)
    }

    /// The game, seats and setup.
    pub fn header(&self) -> Option<&Header> {
        self.head.as_ref().map(|(header, _)| header)
    }

    /// Where the file says that the match came from.
    pub fn provenance(&self) -> Option<&Provenance> {
        self.head.as_ref().map(|(_, provenance)| provenance)
    }

    /// How the file says that the match ended.
    pub fn footer(&self) -> Option<&Footer> {
        self.footer.as_ref()
    }

    /// The key that signed the file, if the signature is valid.
    pub fn signed_by(&self) -> Option<PublicKey> {
        self.signed_by
    }

    /// The digest of a whole file's turns, apart from chat. Recordings of one match share it.
    pub fn log_digest(&self) -> Option<StateHash> {
        self.log_digest
    }

    /// The BLAKE3 hash of the encoded map and rules, by which a ladder can tell that they are its own.
    pub fn setup_hash(&self) -> Option<StateHash> {
        self.setup_hash
    }

    fn fail(&mut self, status: Status, message: impl fmt::Display) {
        if status > self.status() {
            self.fault = Some((status, message.to_string()));
        }
    }

    /// Fails if the time is up, and returns whether it is.
    fn is_late(&mut self, deadline: &Deadline) -> bool {
        let is_late = deadline.has_passed();
        if is_late {
            self.fail(Status::Unsupported, "verifying it takes longer than the budget allows");
        }
        is_late
    }

    fn fail_on_read(&mut self, error: ReadError) -> io::Result<()> {
        let status = match error {
            ReadError::Cut => Status::Cut,
            ReadError::Damaged(_) => Status::Damaged,
            ReadError::Unsupported(_) => Status::Unsupported,
            ReadError::Io(error) => return Err(error),
        };
        if status == Status::Damaged {
            self.first_bad_turn.get_or_insert(self.turns);
        }
        self.fail(status, error);
        Ok(())
    }

    fn check(&mut self, runner: &mut Runner<impl Simulation>, recorded: &RecordedTurn) {
        runner.run_turn(recorded.turn());
        let Some(check) = recorded.check().filter(|_| !runner.is_cancelled()) else { return };
        let hash = runner.hash();
        if check.passes(hash) {
            self.checked_turns += 1;
        } else {
            let (turn, recorded) = (recorded.turn().number(), check.to_string());
            let digits = recorded.len();
            self.first_bad_turn = Some(turn);
            self.fail(
                Status::Mismatch,
                format_args!(
                    "after turn {turn} the hash is {hash:.digits$}, but the file has {recorded}"
                ),
            );
        }
    }

    /// Judges the end of a file whose turns have all been read.
    fn conclude(&mut self, reader: &Reader<impl Read>, runner: Option<Runner<impl Simulation>>) {
        (self.footer, self.signed_by) = (reader.footer().cloned(), reader.signed_by());
        self.log_digest =
            reader.footer().map(|_| StateHash::from_bytes(*reader.position().0.log.digest()));
        let Some(mut runner) = runner else { return };
        let (hash, outcome) = (runner.hash(), runner.outcome());
        if let Some(footer) = reader.footer().filter(|_| self.status() == Status::Ok) {
            self.check_footer(hash, &outcome, footer);
        }
        if self.status() == Status::Ok && self.checked_turns == 0 {
            self.fail(Status::Unchecked, "none of its turns has a hash to check");
        }
        if self.status() == Status::Mismatch
            && let Some(field) = unknown_field(reader.header().setup(), &**runner.setup())
        {
            self.first_bad_turn = None;
            self.fail(
                Status::Unsupported,
                format_args!("its setup has {field:?}, which this build does not know"),
            );
        }
        self.reached = Some((hash, outcome));
    }

    fn check_footer(&mut self, hash: StateHash, outcome: &Outcome, footer: &Footer) {
        let results = |outcome: &Outcome| {
            (outcome.winner(), outcome.seats().iter().map(SeatOutcome::result).collect::<Vec<_>>())
        };
        // A footer without a final hash claims no result. An engine that keeps its own loop may
        // leave the seats out.
        let claimed =
            footer.final_hash().and(footer.outcome()).filter(|claimed| !claimed.seats().is_empty());
        if let Some(recorded) = footer.final_hash().filter(|&recorded| recorded != hash) {
            self.first_bad_turn = Some(self.turns.saturating_sub(1));
            self.fail(
                Status::Mismatch,
                format_args!("the final hash is {hash}, but the file has {recorded}"),
            );
        } else if claimed.is_some_and(|claimed| results(claimed) != results(outcome)) {
            self.fail(Status::Mismatch, "the file claims a result that its turns do not give");
        }
    }
}

/// Simulates a replay of `S` again, and checks every hash. See [`Verifier`] for an example.
///
/// # Errors
/// When the source fails. Whatever is wrong with its content is in the verification.
pub fn verify<S: Simulation>(source: impl Read) -> io::Result<Verification> {
    Verifier::new().verify::<S>(source)
}

/// [`verify`] with options: a required signer, and a time budget.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use tercio_core::{Game, SetupError, Simulation, Start, Tick};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct MyGame;
/// # impl Simulation for MyGame {
/// #     const GAME: Game = Game::new("mine", 1);
/// #     type Setup = (); type Command = (); type Input = (); type Event = ();
/// #     fn new(_: &(), _: &Start) -> Result<Self, SetupError> { Ok(MyGame) }
/// #     fn step(&mut self, _: &mut Tick<'_, Self>) {}
/// # }
/// use tercio_replay::{Status, Verifier};
///
/// let verifier = Verifier::new().with_time_budget(std::time::Duration::from_secs(60));
/// let verification = verifier.verify::<MyGame>(&b"a shopping list"[..])?;
/// assert_eq!(verification.status(), Status::Damaged);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    signer: Option<PublicKey>,
    budget: Option<Duration>,
}

impl Verifier {
    /// A verifier that asks for no signature and takes as long as it needs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reports a mismatch for a file that this key has not signed.
    #[must_use]
    pub fn with_signer(mut self, key: impl Into<Option<PublicKey>>) -> Self {
        self.signer = key.into();
        self
    }

    /// Stops simulating once this much time has passed, and reports the file as unsupported.
    /// A game that polls its [`Cancellation`](tercio_core::Cancellation) stops even within a tick.
    #[must_use]
    pub fn with_time_budget(mut self, budget: impl Into<Option<Duration>>) -> Self {
        self.budget = budget.into();
        self
    }

    /// Verifies one replay of `S`.
    ///
    /// # Errors
    /// When the source fails. Whatever is wrong with its content is in the verification.
    pub fn verify<S: Simulation>(&self, source: impl Read) -> io::Result<Verification> {
        let mut verifying = self.begin::<S, _>(source)?;
        while verifying.step()? {}
        Ok(verifying.finish())
    }

    /// The same a turn at a time, for a frame loop. Call [`step`](Verifying::step) until it returns false.
    ///
    /// # Errors
    /// As [`verify`](Self::verify).
    pub fn begin<S: Simulation, R: Read>(&self, source: R) -> io::Result<Verifying<S, R>> {
        let (mut found, deadline) = (Verification::default(), Deadline::after(self.budget));
        let reader = Reader::new(source)
            .map(Some)
            .or_else(|error| found.fail_on_read(error).map(|()| None))?;
        let mut runner = None;
        if let Some(reader) = &reader {
            found.head = Some((reader.header().clone(), reader.provenance().clone()));
            found.setup_hash = Some(StateHash::of_bytes(reader.header().setup()));
            match Runner::<S>::new(
                &reader.header().clone().with_cancellation(deadline.cancellation()),
            ) {
                _ if found.is_late(&deadline) => {}
                Ok(made) => runner = Some(made),
                Err(error) => found.fail(
                    if error.is_unsupported() { Status::Unsupported } else { Status::Damaged },
                    error,
                ),
            }
        }
        let reader = reader.filter(|_| !found.is_late(&deadline));
        Ok(Verifying { found, signer: self.signer, deadline, reader, runner })
    }
}

/// A verification that is under way.
pub struct Verifying<S: Simulation, R> {
    found: Verification,
    signer: Option<PublicKey>,
    deadline: Deadline,
    /// There is none once there is nothing more to read.
    reader: Option<Reader<R>>,
    runner: Option<Runner<S>>,
}

impl<S: Simulation, R: Read> Verifying<S, R> {
    /// Checks the next turn. Returns false once there is none.
    ///
    /// # Errors
    /// When the source fails.
    pub fn step(&mut self) -> io::Result<bool> {
        let (Some(reader), found) = (&mut self.reader, &mut self.found) else { return Ok(false) };
        match reader.next_turn().or_else(|error| found.fail_on_read(error).map(|()| None))? {
            Some(recorded) => {
                if let Some(runner) = self.runner.as_mut().filter(|_| found.status() == Status::Ok)
                {
                    found.check(runner, &recorded);
                }
                found.turns += 1;
                self.reader.take_if(|_| found.is_late(&self.deadline));
            }
            None => {
                found.conclude(reader, self.runner.take());
                self.reader = None;
            }
        }
        Ok(self.reader.is_some())
    }

    /// How many turns it has read.
    pub fn turns(&self) -> u64 {
        self.found.turns
    }

    /// What it has found. If it has steps left, the replay counts as unchecked.
    pub fn finish(self) -> Verification {
        let mut found = self.found;
        if self.reader.is_some() {
            found.fail(Status::Unchecked, "it was not verified to its end");
        }
        match (self.signer, found.signed_by) {
            (Some(_), None) => found.fail(Status::Mismatch, "it bears no signature"),
            (Some(wanted), Some(other)) if wanted != other => {
                found.fail(Status::Mismatch, format_args!("it is signed by another key, {other}"));
            }
            _ => {}
        }
        if found.status() > Status::Cut {
            found.reached = None;
        }
        found
    }
}

/// A field of the stored setup that decoding dropped. Serde passes over those silently, so a newer
/// game's behaviour switch would otherwise show as a mismatch.
fn unknown_field(stored: &[u8], decoded: &impl Serialize) -> Option<String> {
    fn search(stored: &Value, kept: &Value) -> Option<String> {
        match (stored, kept) {
            (Value::Array(stored), Value::Array(kept)) => {
                stored.iter().zip(kept).find_map(|(stored, kept)| search(stored, kept))
            }
            (Value::Map(stored), Value::Map(kept)) => {
                let kept = kept.iter().filter_map(|(key, value)| Some((key.as_text()?, value)));
                let kept: std::collections::BTreeMap<_, _> = kept.collect();
                stored.iter().find_map(|(key, stored)| match kept.get(key.as_text()?) {
                    Some(kept) => search(stored, kept),
                    None => key.as_text().map(str::to_owned),
                })
            }
            _ => None,
        }
    }
    let stored =
        decode_named((stored.len() <= MAX_SEARCHED_SETUP_BYTES).then_some(stored)?).ok()?;
    search(&stored, &Value::serialized(decoded).ok()?)
}
