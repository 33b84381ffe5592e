//! A match that is stepped directly, with no network and no clock.

use std::fmt;

use tercio_core::{Header, Occupant, Offline, Outcome, SeatId, SetupError, StateHash, Turn};
use tercio_rts::{Command, Event, Extension, Rts, Standard};

use crate::{ExtensionBot, StandardBot};

/// A match among bots and the caller, stepped a turn at a time as fast as it is asked.
///
/// It is an [`Offline`] match with seats for bots. A command runs in the next turn.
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
    game: Offline<Rts<E>>,
    bots: Vec<Option<Box<dyn ExtensionBot<E>>>>,
    scratch: Vec<Command>,
}

impl<E: Extension> Skirmish<E> {
    /// The match that `header` describes, before its first turn and with no bots.
    ///
    /// # Errors
    /// When the header is of another game, or the RTS refuses its setup.
    pub fn new(header: &Header) -> Result<Self, SetupError> {
        Ok(Skirmish {
            game: Offline::new(header)?,
            bots: header.start().seats().iter().map(|_| None).collect(),
            scratch: Vec::new(),
        })
    }

    /// Runs the turns of a saved game, to go on after them. Call it before the first
    /// [`step`](Self::step).
    #[must_use]
    pub fn resuming(mut self, turns: &[Turn]) -> Self {
        self.game = self.game.resuming(turns);
        self
    }

    /// Lets `bot` play a seat, in place of any other. It may be a [`Bot`](crate::Bot) too.
    ///
    /// # Panics
    /// If the match has no such seat.
    #[must_use]
    pub fn with_bot(mut self, seat: SeatId, bot: impl ExtensionBot<E> + 'static) -> Self {
        self.bots[seat.index()] = Some(Box::new(bot));
        self
    }

    /// Gives a [`StandardBot`] to each seat that is not empty and has no bot yet, with the
    /// skill that the seat's options name.
    #[must_use]
    pub fn with_standard_bots(mut self) -> Self {
        let start = self.game.runner().start();
        for ((id, bot), seat) in (0..).map(SeatId).zip(&mut self.bots).zip(start.seats()) {
            if bot.is_none() && seat.occupant() != Occupant::Empty {
                *bot = Some(Box::new(StandardBot::for_seat(id, start)));
            }
        }
        self
    }

    /// Gives a command for the next turn. One for a seat that does not exist does nothing.
    pub fn command(&mut self, seat: SeatId, command: &Command) {
        self.game.command(seat, command);
    }

    /// Lets the bots think, and runs a turn. Returns that turn, or `None` once the match is over.
    pub fn step(&mut self) -> Option<Turn> {
        if self.game.is_playing() {
            self.ask_bots();
        }
        self.game.step()
    }

    /// Steps to the end. Give the header a time limit unless the match is sure to have one.
    pub fn play(&mut self) -> Outcome {
        while self.step().is_some() {}
        self.outcome()
    }

    /// The game as it stands.
    pub fn game(&self) -> &Rts<E> {
        self.game.runner().state()
    }

    /// Takes the events of the last turn.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.game.drain_events()
    }

    /// The outcome so far.
    pub fn outcome(&self) -> Outcome {
        self.game.runner().outcome()
    }

    /// The hash of the game as it stands.
    pub fn hash(&mut self) -> StateHash {
        self.game.hash()
    }

    /// How many turns have run.
    pub fn turns(&self) -> u64 {
        self.game.runner().turns()
    }

    /// How many commands a seat has given.
    pub fn commands_given(&self, seat: SeatId) -> u64 {
        self.game.commands_given(seat)
    }

    fn ask_bots(&mut self) {
        for (seat, bot) in (0..).map(SeatId).zip(&mut self.bots) {
            let Some(bot) = bot else { continue };
            let game = self.game.runner().state();
            bot.think_with(&game.view(seat), game.extension(), &mut self.scratch);
            self.scratch.drain(..).for_each(|command| self.game.command(seat, &command));
        }
    }
}

impl<E: Extension> fmt::Debug for Skirmish<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skirmish").field("turns", &self.turns()).finish_non_exhaustive()
    }
}
