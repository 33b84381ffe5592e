//! What goes into one step of a simulation, and what comes out.

use crate::cancellation::Cancellation;
use crate::simulation::Simulation;
use crate::start::SeatId;
use crate::turn::Envelope;

/// One step's setup, commands, inputs, joins and leaves, and the place for its events.
pub struct Tick<'a, S: Simulation> {
    number: u64,
    setup: &'a S::Setup,
    commands: &'a [Issued<S::Command>],
    inputs: &'a [S::Input],
    seat_changes: &'a [SeatChange],
    cancellation: &'a Cancellation,
    events: &'a mut Vec<S::Event>,
}

impl<'a, S: Simulation> Tick<'a, S> {
    /// A tick in which no player does anything. Its events are appended to `events`.
    pub fn new(number: u64, setup: &'a S::Setup, events: &'a mut Vec<S::Event>) -> Self {
        let cancellation = Cancellation::NEVER;
        Self { number, setup, commands: &[], inputs: &[], seat_changes: &[], cancellation, events }
    }

    /// Sets the commands that run in this tick.
    #[must_use]
    pub fn with_commands(mut self, commands: &'a [Issued<S::Command>]) -> Self {
        self.commands = commands;
        self
    }

    /// Sets the held inputs, one for each seat.
    #[must_use]
    pub fn with_inputs(mut self, inputs: &'a [S::Input]) -> Self {
        self.inputs = inputs;
        self
    }

    /// Sets the joins and leaves that take effect in this tick.
    #[must_use]
    pub fn with_seat_changes(mut self, seat_changes: &'a [SeatChange]) -> Self {
        self.seat_changes = seat_changes;
        self
    }

    /// Sets the flag by which this tick can be stopped.
    #[must_use]
    pub fn with_cancellation(mut self, cancellation: &'a Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }

    /// The flag to poll in a long tick. Once it is set, the step may return with its work half done.
    pub fn cancellation(&self) -> &'a Cancellation {
        self.cancellation
    }

    /// How many ticks ran before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The match's setup.
    pub fn setup(&self) -> &'a S::Setup {
        self.setup
    }

    /// The commands to run, with each player's in the order that they were given.
    pub fn commands(&self) -> &'a [Issued<S::Command>] {
        self.commands
    }

    /// What a seat holds during this tick.
    pub fn input(&self, seat: SeatId) -> S::Input {
        self.inputs.get(seat.index()).cloned().unwrap_or_default()
    }

    /// Who joined or left just before this tick.
    pub fn seat_changes(&self) -> &'a [SeatChange] {
        self.seat_changes
    }

    /// Reports something for the client to play or draw.
    #[inline]
    pub fn emit(&mut self, event: S::Event) {
        self.events.push(event);
    }

    /// Reports all the events in a list, and leaves it empty. It copies none if it can.
    pub fn emit_from(&mut self, events: &mut Vec<S::Event>) {
        match self.events.is_empty() {
            true => std::mem::swap(self.events, events),
            false => self.events.append(events),
        }
    }

    /// Reports several events.
    pub fn emit_all(&mut self, events: impl IntoIterator<Item = S::Event>) {
        self.events.extend(events);
    }
}

/// A decoded command and who gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issued<C> {
    seat: SeatId,
    sequence: u64,
    seen_moment: u64,
    command: C,
}

impl<C> Issued<C> {
    /// A command from `seat`, with sequence number 0 and seen tick 0.
    pub fn new(seat: SeatId, command: C) -> Self {
        Self { seat, sequence: 0, seen_moment: 0, command }
    }

    /// Sets the sequence number.
    #[must_use]
    pub fn with_sequence(mut self, sequence: u64) -> Self {
        self.sequence = sequence;
        self
    }

    /// Sets the tick that the sender was looking at.
    #[must_use]
    pub fn with_seen_tick(self, seen_tick: u64) -> Self {
        self.with_seen_moment(seen_tick.saturating_mul(Envelope::AGE_PER_TICK.into()))
    }

    /// Sets the [`seen_moment`](Self::seen_moment).
    #[must_use]
    pub fn with_seen_moment(mut self, seen_moment: u64) -> Self {
        self.seen_moment = seen_moment;
        self
    }

    /// The sender. In a match it is always one of the seats of its [`Start`](crate::Start).
    pub fn seat(&self) -> SeatId {
        self.seat
    }

    /// The command's place among its sender's commands.
    pub fn sequence(&self) -> u64 {
        self.sequence
    }

    /// The tick that the sender was looking at, for lag compensation.
    pub fn seen_tick(&self) -> u64 {
        self.seen_moment / u64::from(Envelope::AGE_PER_TICK)
    }

    /// The same in sixteenths of a tick, for a sender who draws between ticks. Moment 16 × `n` is the
    /// state after `n` ticks.
    pub fn seen_moment(&self) -> u64 {
        self.seen_moment
    }

    /// The command itself.
    pub fn command(&self) -> &C {
        &self.command
    }
}

/// A player takes or gives up a seat during a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatChange {
    /// A player took the seat.
    Joined(SeatId),
    /// The player quit or was dropped. A lost link that may still come back is not a leave.
    Left(SeatId),
}
