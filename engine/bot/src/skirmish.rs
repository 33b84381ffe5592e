//! A match that is stepped directly, with no network and no clock.

use std::fmt;

use tercio_core::{
    EndReason, Entry, Envelope, Header, Occupant, Outcome, Runner, SeatId, SetupError, StateHash,
    Turn, encode,
};
use tercio_rts::{Command, Event, Extension, Rts, Standard};

use crate::{Bot, StandardBot};

/// A match among bots and the caller, stepped a turn at a time as fast as it is asked.
///
/// It seals turns as a relay would, so they can be recorded as a replay. A command runs in the next turn.
///
/// ```
/// use tercio_bot::Skirmish;
/// use tercio_core::{EndReason, Header, Start};
/// use tercio_rts::{Map, Rts, Rules, Setup, TICK_RATE};
///
/// let setup = Setup::new(Map::generate(2, 7), Rules::built_in());
/// let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
/// let mut skirmish: Skirmish = Skirmish::new(&header.with_limit_seconds(60))?.with_standard_bots();
/// assert_eq!(skirmish.play().end(), Some(EndReason::TimeLimit));
/// # Ok::<(), tercio_core::SetupError>(())
/// ```
pub struct Skirmish<E: Extension = Standard> {
    runner: Runner<Rts<E>>,
    turn_limit: Option<u64>,
    seats: Vec<Place>,
    /// What the next turn will hold.
    entries: Vec<Entry>,
    scratch: Vec<Command>,
    is_over: bool,
}

#[derive(Default)]
struct Place {
    bot: Option<Box<dyn Bot>>,
    commands: u64,
}

impl<E: Extension> Skirmish<E> {
    /// The match that `header` describes, before its first turn and with no bots.
    ///
    /// # Errors
    /// When the header is of another game, or the RTS refuses its setup.
    pub fn new(header: &Header) -> Result<Self, SetupError> {
        Ok(Skirmish {
            runner: Runner::new(header)?,
            turn_limit: header.turn_limit(),
            seats: header.start().seats().iter().map(|_| Place::default()).collect(),
            entries: Vec::new(),
            scratch: Vec::new(),
            is_over: false,
        })
    }

    /// Runs the turns of a saved game, to go on after them. Call it before the first [`step`](Self::step).
    #[must_use]
    pub fn resuming(mut self, turns: &[Turn]) -> Self {
        for turn in turns {
            self.runner.run_turn(turn);
            for envelope in turn.commands() {
                if let Some(place) = self.seats.get_mut(envelope.sender().index()) {
                    place.commands = envelope.sequence().saturating_add(1);
                }
            }
        }
        self
    }

    /// Lets `bot` play a seat, in place of any other.
    ///
    /// # Panics
    /// If the match has no such seat.
    #[must_use]
    pub fn with_bot(mut self, seat: SeatId, bot: impl Bot + 'static) -> Self {
        self.seats[seat.index()].bot = Some(Box::new(bot));
        self
    }

    /// Gives a [`StandardBot`] to each seat that is not empty and has no bot yet.
    #[must_use]
    pub fn with_standard_bots(mut self) -> Self {
        let start = self.runner.start();
        for (place, seat) in self.seats.iter_mut().zip(start.seats()) {
            if place.bot.is_none() && seat.occupant() != Occupant::Empty {
                place.bot = Some(Box::new(StandardBot::new(start.seed())));
            }
        }
        self
    }

    /// Gives a command for the next turn. One for a seat that does not exist does nothing.
    pub fn command(&mut self, seat: SeatId, command: &Command) {
        if let Some(place) = self.seats.get_mut(seat.index()) {
            self.entries.push(Entry::Command(Envelope::new(seat, place.commands, encode(command))));
            place.commands += 1;
        }
    }

    /// Lets the bots think, and runs a turn. Returns that turn, or `None` once the match is over.
    pub fn step(&mut self) -> Option<Turn> {
        if self.is_over {
            return None;
        }
        let number = self.runner.turns();
        let end = if self.runner.is_over() {
            self.runner.outcome().end()
        } else {
            self.ask_bots();
            self.turn_limit.is_some_and(|limit| number + 1 >= limit).then_some(EndReason::TimeLimit)
        };
        self.entries.extend(end.map(Entry::End));
        self.is_over = end.is_some();
        let turn = Turn::new(number, std::mem::take(&mut self.entries));
        self.runner.run_turn(&turn);
        Some(turn)
    }

    /// Steps to the end. Give the header a time limit unless the match is sure to have one.
    pub fn play(&mut self) -> Outcome {
        while self.step().is_some() {}
        self.outcome()
    }

    /// The game as it stands.
    pub fn game(&self) -> &Rts<E> {
        self.runner.state()
    }

    /// Takes the events of the last turn.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.runner.drain_events()
    }

    /// The outcome so far.
    pub fn outcome(&self) -> Outcome {
        self.runner.outcome()
    }

    /// The hash of the game as it stands.
    pub fn hash(&mut self) -> StateHash {
        self.runner.hash()
    }

    /// How many turns have run.
    pub fn turns(&self) -> u64 {
        self.runner.turns()
    }

    /// How many commands a seat has given.
    pub fn commands_given(&self, seat: SeatId) -> u64 {
        self.seats.get(seat.index()).map_or(0, |place| place.commands)
    }

    fn ask_bots(&mut self) {
        let mut commands = std::mem::take(&mut self.scratch);
        for seat in (0..self.seats.len() as u16).map(SeatId) {
            if let Some(bot) = &mut self.seats[seat.index()].bot {
                bot.think(&self.runner.state().view(seat), &mut commands);
            }
            commands.drain(..).for_each(|command| self.command(seat, &command));
        }
        self.scratch = commands;
    }
}

impl<E: Extension> fmt::Debug for Skirmish<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skirmish").field("turns", &self.turns()).finish_non_exhaustive()
    }
}
