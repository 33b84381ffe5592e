//! A match with no network and no clock.

use std::fmt;

use crate::codec::{EncodeError, encode_checked};
use crate::hash::StateHash;
use crate::header::Header;
use crate::outcome::EndReason;
use crate::runner::Runner;
use crate::simulation::{SetupError, Simulation};
use crate::start::SeatId;
use crate::turn::{Entry, Envelope, Turn};

/// A single-player game, or a match among bots, stepped a turn at a time as fast as it is asked.
///
/// It seals turns as a relay would, so they can be recorded as a replay and resumed, here or over
/// the network. A command or input takes effect at the start of the next turn.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use tercio_core::{Game, SetupError, Simulation, Tick};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Tally(u64);
/// # impl Simulation for Tally {
/// #     const GAME: Game = Game::new("tally", 1);
/// #     type Setup = (); type Command = u64; type Input = (); type Event = ();
/// #     fn new(_: &(), _: &Start) -> Result<Self, SetupError> { Ok(Tally(0)) }
/// #     fn step(&mut self, tick: &mut Tick<'_, Self>) {
/// #         self.0 += tick.commands().iter().map(|issued| issued.command()).sum::<u64>();
/// #     }
/// # }
/// use tercio_core::{Header, Offline, SeatId, Start};
///
/// let header = Header::of::<Tally>(&(), Start::new(7, 20).with_players(1));
/// let mut game = Offline::<Tally>::new(&header)?;
/// game.command(SeatId(0), &42);
/// let saved: Vec<_> = game.step().into_iter().collect();
///
/// let loaded = Offline::<Tally>::new(&header)?.resuming(&saved);
/// assert_eq!(loaded.runner().state().0, 42);
/// # Ok::<(), SetupError>(())
/// ```
#[derive(Clone)]
pub struct Offline<S: Simulation> {
    runner: Runner<S>,
    turn_limit: Option<u64>,
    seats: Vec<SeatState<S::Input>>,
    /// What the next turn will hold.
    entries: Vec<Entry>,
    has_ended: bool,
}

#[derive(Clone, Default)]
struct SeatState<I> {
    sequence: u64,
    commands: u64,
    /// The last input given here.
    input: Option<I>,
}

impl<I> SeatState<I> {
    fn next_envelope(&mut self, seat: SeatId, bytes: Vec<u8>) -> Envelope {
        let sequence = self.sequence;
        self.sequence = sequence.saturating_add(1);
        Envelope::new(seat, sequence, bytes)
    }
}

impl<S: Simulation> Offline<S> {
    /// The match that `header` describes, before its first turn.
    ///
    /// # Errors
    /// When the header is of another game, or the game refuses its setup.
    pub fn new(header: &Header) -> Result<Self, SetupError> {
        Ok(Self {
            runner: Runner::new(header)?,
            turn_limit: header.turn_limit(),
            seats: header.start().seats().iter().map(|_| SeatState::default()).collect(),
            entries: Vec::new(),
            has_ended: false,
        })
    }

    /// Runs the turns of a saved game, so that play resumes after them. Call it before the first
    /// [`step`](Self::step).
    #[must_use]
    pub fn resuming(mut self, turns: &[Turn]) -> Self {
        turns.iter().for_each(|turn| self.runner.run_turn(turn));
        for entry in turns.iter().flat_map(Turn::entries) {
            let (Entry::Command(envelope) | Entry::Input { envelope, .. }) = entry else {
                continue;
            };
            if let Some(state) = self.seats.get_mut(envelope.sender().index()) {
                state.sequence = envelope.sequence().saturating_add(1);
            }
            if let (Entry::Command(_), Some(state)) =
                (entry, self.seats.get_mut(envelope.seat().index()))
            {
                state.commands += 1;
            }
        }
        self
    }

    /// Gives a command. One for a seat that does not exist does nothing.
    ///
    /// # Panics
    /// Where [`try_command`](Self::try_command) fails, with its message.
    pub fn command(&mut self, seat: SeatId, command: &S::Command) {
        self.try_command(seat, command).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Gives a command that might not be encodable, such as one that a player's script built.
    ///
    /// # Errors
    /// When the command would not decode: see [`encode_checked`].
    pub fn try_command(&mut self, seat: SeatId, command: &S::Command) -> Result<(), EncodeError> {
        if let Some(state) = self.seats.get_mut(seat.index()) {
            self.entries.push(Entry::Command(state.next_envelope(seat, encode_checked(command)?)));
            state.commands += 1;
        }
        Ok(())
    }

    /// Sets what a seat holds. Only a change is logged, so it can be called every frame.
    ///
    /// # Panics
    /// Where [`try_set_input`](Self::try_set_input) fails, with its message.
    pub fn set_input(&mut self, seat: SeatId, input: &S::Input) {
        self.try_set_input(seat, input).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Sets an input that might not be encodable.
    ///
    /// # Errors
    /// When the input would not decode: see [`encode_checked`].
    pub fn try_set_input(&mut self, seat: SeatId, input: &S::Input) -> Result<(), EncodeError> {
        let state = self.seats.get_mut(seat.index());
        if let Some(state) = state.filter(|state| state.input.as_ref() != Some(input)) {
            let envelope = state.next_envelope(seat, encode_checked(input)?);
            self.entries.push(Entry::Input { tick: 0, envelope });
            state.input = Some(input.clone());
        }
        Ok(())
    }

    /// Seals and runs a turn. Returns that turn, or `None` once the match has ended.
    pub fn step(&mut self) -> Option<Turn> {
        let turn = self.begin_turn()?;
        while self.run_tick() {}
        Some(turn)
    }

    /// As [`step`](Self::step), but leaves the turn's ticks to [`run_tick`](Self::run_tick).
    pub fn begin_turn(&mut self) -> Option<Turn> {
        while self.run_tick() {}
        if self.has_ended {
            return None;
        }
        let number = self.runner.turns();
        let end = if self.runner.is_over() {
            Some(self.runner.outcome().end().unwrap_or(EndReason::Draw))
        } else {
            self.turn_limit.is_some_and(|limit| number + 1 >= limit).then_some(EndReason::TimeLimit)
        };
        self.entries.extend(end.map(Entry::End));
        self.has_ended = end.is_some();
        let turn = Turn::new(number, std::mem::take(&mut self.entries));
        self.runner.begin_turn(&turn);
        Some(turn)
    }

    /// Runs the next tick of the turn that was begun. Returns `false` if it has none left.
    pub fn run_tick(&mut self) -> bool {
        self.runner.run_tick()
    }

    /// Whether commands and inputs can still change anything.
    pub fn is_playing(&self) -> bool {
        !self.has_ended && !self.runner.is_over()
    }

    /// The game as it stands.
    pub fn runner(&self) -> &Runner<S> {
        &self.runner
    }

    /// Takes the events of the last turn.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.runner.drain_events()
    }

    /// The hash of the game as it stands.
    pub fn hash(&mut self) -> StateHash {
        self.runner.hash()
    }

    /// How many commands a seat has given.
    pub fn commands_given(&self, seat: SeatId) -> u64 {
        self.seats.get(seat.index()).map_or(0, |state| state.commands)
    }
}

impl<S: Simulation> fmt::Debug for Offline<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Offline").field("turns", &self.runner.turns()).finish_non_exhaustive()
    }
}
