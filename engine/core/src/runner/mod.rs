//! Steps a simulation through sealed turns.

mod snapshot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::codec;
use crate::hash::StateHash;
use crate::header::Header;
use crate::outcome::{EndReason, Outcome, SeatOutcome, SeatResult};
use crate::simulation::{SetupError, Simulation};
use crate::start::{SeatId, Start};
use crate::tick::{Issued, SeatChange, Tick};
use crate::turn::{Entry, Envelope, Turn};

/// A simulation and its place in a log. Clients, replays and matches without a network all step
/// through this, so a turn means the same to each of them.
///
/// A command that does not decode, or names no seat of the match, does nothing. Once the game is
/// over, further turns are counted and leave the state as it is.
pub struct Runner<S: Simulation> {
    setup: Arc<S::Setup>,
    start: Arc<Start>,
    ticks_per_turn: u16,
    state: S,
    progress: Progress<S::Input>,
    is_over: bool,
    /// Ticks of the current turn that have not run yet.
    ticks_left: u16,
    commands: Vec<Issued<S::Command>>,
    seat_changes: Vec<SeatChange>,
    input_changes: Vec<(u16, usize, S::Input)>,
    events: Vec<S::Event>,
}

/// What the log has established that is not in the game's state.
#[derive(Clone, Serialize, Deserialize)]
struct Progress<I> {
    turns: u64,
    inputs: Vec<I>,
    left_turns: Vec<Option<u64>>,
    end: Option<EndReason>,
}

impl<S: Simulation> Clone for Runner<S> {
    fn clone(&self) -> Self {
        Self {
            setup: self.setup.clone(),
            start: self.start.clone(),
            state: self.state.clone(),
            progress: self.progress.clone(),
            commands: self.commands.clone(),
            seat_changes: self.seat_changes.clone(),
            input_changes: self.input_changes.clone(),
            events: self.events.clone(),
            ..*self
        }
    }

    /// Reuses this runner's memory, and the state's if its own `clone_from` does.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.start, &source.start) {
            (self.setup, self.start) = (source.setup.clone(), source.start.clone());
        }
        (self.ticks_per_turn, self.ticks_left) = (source.ticks_per_turn, source.ticks_left);
        self.is_over = source.is_over;
        self.state.clone_from(&source.state);
        (self.progress.turns, self.progress.end) = (source.progress.turns, source.progress.end);
        self.progress.inputs.clone_from(&source.progress.inputs);
        self.progress.left_turns.clone_from(&source.progress.left_turns);
        self.commands.clone_from(&source.commands);
        self.seat_changes.clone_from(&source.seat_changes);
        self.input_changes.clone_from(&source.input_changes);
        self.events.clone_from(&source.events);
    }
}

impl<S: Simulation> Runner<S> {
    /// The state before turn 0 of a match.
    ///
    /// # Errors
    /// When the match is of another game or revision, the game refuses its setup, or the start
    /// is [cancelled](crate::Cancellation).
    pub fn new(header: &Header) -> Result<Self, SetupError> {
        header.check_game(S::GAME)?;
        header.validate()?;
        // A newer release may have stored values that this one does not know.
        let setup: S::Setup = codec::decode_named(header.setup()).map_err(|error| {
            SetupError::unsupported(format!("the setup does not decode: {error}"))
        })?;
        let state = S::new(&setup, header.start());
        if header.start().cancellation().is_cancelled() {
            return Err(SetupError::unsupported("the simulation was cancelled"));
        }
        Ok(Self::from_state(
            state?,
            Arc::new(setup),
            header.start().clone(),
            header.ticks_per_turn(),
        ))
    }

    /// A runner at turn 0 with this state. Under state sync, a client wraps its puppet in one, and
    /// never steps it.
    pub fn from_state(state: S, setup: Arc<S::Setup>, start: Start, ticks_per_turn: u16) -> Self {
        let seats = start.seats().len();
        Self {
            setup,
            start: Arc::new(start),
            ticks_per_turn: ticks_per_turn.max(1),
            is_over: state.is_over(),
            state,
            progress: Progress {
                turns: 0,
                inputs: vec![S::Input::default(); seats],
                left_turns: vec![None; seats],
                end: None,
            },
            ticks_left: 0,
            commands: Vec::new(),
            seat_changes: Vec::new(),
            input_changes: Vec::new(),
            events: Vec::new(),
        }
    }

    /// Sets the tick count of a puppet's runner, without running anything.
    pub fn show_ticks(&mut self, ticks: u64) {
        let per_turn = u64::from(self.ticks_per_turn);
        self.progress.turns = ticks / per_turn;
        self.ticks_left = ((per_turn - ticks % per_turn) % per_turn) as u16;
        self.is_over = self.state.is_over();
    }

    /// Runs all ticks of the next turn.
    pub fn run_turn(&mut self, turn: &Turn) {
        self.begin_turn(turn);
        while self.run_tick() {}
    }

    /// Finishes the current turn, then loads the next without running any of its ticks. The events
    /// of earlier turns are forgotten.
    pub fn begin_turn(&mut self, turn: &Turn) {
        while self.run_tick() {}
        self.events.clear();
        self.ticks_left = self.ticks_per_turn;
        for entry in turn.entries() {
            if let Entry::End(reason) = entry {
                self.progress.end = Some(*reason);
            } else if !self.is_over {
                self.apply_entry(entry);
            }
        }
    }

    fn apply_entry(&mut self, entry: &Entry) {
        let seats = self.progress.inputs.len();
        match entry {
            Entry::Command(envelope) if envelope.seat().index() < seats => {
                let Some(command) = codec::decode_portably(envelope.bytes()) else { return };
                let now = self.next_turn_tick().saturating_mul(Envelope::AGE_PER_TICK.into());
                self.commands.push(
                    Issued::new(envelope.seat(), command)
                        .with_sequence(envelope.sequence())
                        .with_seen_moment(now.saturating_sub(envelope.age().into())),
                );
            }
            Entry::Input { tick, envelope } if envelope.seat().index() < seats => {
                let Some(input) = codec::decode_portably(envelope.bytes()) else { return };
                let tick = (*tick).min(self.ticks_per_turn - 1);
                self.input_changes.push((tick, envelope.seat().index(), input));
            }
            Entry::Join(seat) if seat.index() < seats => {
                self.progress.left_turns[seat.index()] = None;
                self.seat_changes.push(SeatChange::Joined(*seat));
            }
            Entry::Leave(seat, _) if seat.index() < seats => {
                self.progress.left_turns[seat.index()] = Some(self.progress.turns);
                self.input_changes.retain(|(_, changed, _)| *changed != seat.index());
                self.progress.inputs[seat.index()] = S::Input::default();
                self.seat_changes.push(SeatChange::Left(*seat));
            }
            // These name a seat that the match lacks.
            Entry::Command(_) | Entry::Input { .. } | Entry::Join(_) | Entry::Leave(..) => {}
            Entry::Expired { .. }
            | Entry::Away(_)
            | Entry::Back(_)
            | Entry::Retire(_)
            | Entry::Session(..)
            | Entry::Pause(_)
            | Entry::Resume(_)
            | Entry::Speed(_)
            | Entry::Delay(_)
            | Entry::Chat(..)
            | Entry::Handover { .. }
            | Entry::End(_)
            | Entry::Claim { .. } => {}
        }
    }

    fn next_turn_tick(&self) -> u64 {
        self.progress.turns.saturating_mul(self.ticks_per_turn.into())
    }

    /// Runs the next tick of the turn that was begun. Returns `false` if it has none left, or if
    /// the runner [is cancelled](Self::is_cancelled).
    pub fn run_tick(&mut self) -> bool {
        if self.ticks_left == 0 || self.is_cancelled() {
            return false;
        }
        let offset = self.ticks_per_turn - self.ticks_left;
        for (_, seat, input) in self.input_changes.extract_if(.., |(tick, ..)| *tick == offset) {
            self.progress.inputs[seat] = input;
        }
        if !self.is_over {
            let mut tick = Tick::new(self.ticks(), &*self.setup, &mut self.events)
                .with_commands(&self.commands)
                .with_inputs(&self.progress.inputs)
                .with_seat_changes(&self.seat_changes)
                .with_cancellation(self.start.cancellation());
            self.state.step(&mut tick);
        }
        if self.is_cancelled() {
            return false;
        }
        self.commands.clear();
        self.seat_changes.clear();
        self.ticks_left -= 1;
        if self.ticks_left == 0 {
            self.progress.turns = self.progress.turns.saturating_add(1);
            self.is_over = self.is_over || self.state.is_over();
        }
        true
    }

    /// Whether the [cancellation](Start::with_cancellation) of its start is set. It then runs no
    /// more ticks. Its state may be half changed, so drop the runner without reading that.
    pub fn is_cancelled(&self) -> bool {
        self.start.cancellation().is_cancelled()
    }

    /// Takes the events of the current turn that were not taken yet.
    pub fn drain_events(&mut self) -> impl Iterator<Item = S::Event> {
        self.events.drain(..)
    }

    /// Each seat's input in the last tick.
    pub fn inputs(&self) -> &[S::Input] {
        &self.progress.inputs
    }

    /// Has the game [guess](Simulation::guess_input) the next inputs of the seats for which
    /// `is_unknown` holds. This is for predicting: the state no longer follows from the log.
    pub fn guess_inputs(&mut self, is_unknown: impl Fn(SeatId) -> bool) {
        let inputs = (0..).map(SeatId).zip(&mut self.progress.inputs);
        for (seat, input) in inputs.filter(|(seat, _)| !self.is_over && is_unknown(*seat)) {
            *input = self.state.guess_input(seat, input);
        }
    }

    /// The game's state.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The state, to change from outside the log. In a shared match, that is a desync.
    pub fn state_mut(&mut self) -> &mut S {
        &mut self.state
    }

    /// The match's setup.
    pub fn setup(&self) -> &Arc<S::Setup> {
        &self.setup
    }

    /// The match's seed, tick rate, revision and seats.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// How many whole turns have run, which is also the number of the next.
    pub fn turns(&self) -> u64 {
        self.progress.turns
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        let begun = (self.ticks_per_turn - self.ticks_left) % self.ticks_per_turn;
        self.next_turn_tick().saturating_add(begun.into())
    }

    /// The hash of the game's state.
    pub fn hash(&mut self) -> StateHash {
        self.state.state_hash()
    }

    /// Whether the game itself has ended the match.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The game's outcome, with what the log adds: who left when, and why it ended if the game
    /// does not say.
    pub fn outcome(&self) -> Outcome {
        let own = self.state.outcome();
        let seats = self.start.seats().iter().zip(&self.progress.left_turns).enumerate();
        let outcome = Outcome::new(seats.map(|(index, (seat, left_turn))| {
            let part = own.seats().get(index).cloned();
            let part = part.unwrap_or_else(|| SeatOutcome::new(seat.team(), SeatResult::Undecided));
            match left_turn {
                Some(turn) => part.with_left_turn(*turn),
                None => part,
            }
        }));
        // A log may claim a victory that the game never reached; only the game can declare one.
        let logged = self.progress.end.map(|reason| match reason {
            EndReason::Victory | EndReason::Draw | EndReason::Fault => EndReason::Abandoned,
            other => other,
        });
        match (own.fault(), own.end().or(logged)) {
            (Some(fault), _) => outcome.ended_by_fault(fault),
            (None, Some(reason)) => outcome.ended(reason),
            (None, None) => outcome,
        }
    }
}
