//! The built-in games, and what it takes to start a match of one.

pub mod arena;
pub mod rts;

use std::io::{self, Read};

use clap::ValueEnum;
use tercio::replay::Reader;
use tercio::session::{Bot, Builder};
use tercio::sync::{Replicated, StateSync};
use tercio::{SeatId, Session, Simulation, Start};

use crate::failure::Result;
use crate::flags::{ContentFlags, SeatChoice};

/// A game whose matches can be set up from the command line.
pub trait Launchable: Replicated {
    const TICK_RATE: u16;

    /// What a setup is made of, before the seats and the seed are known.
    type Content: Sync;
    type Bot: Bot<Self>;

    fn content(flags: &ContentFlags) -> Result<Self::Content>;

    fn setup(content: &Self::Content, start: &Start) -> Result<Self::Setup>;

    /// The options that `--seat` may give. Any other would do nothing, and is refused.
    fn seat_choices(_: &Self::Content) -> Vec<SeatChoice> {
        Vec::new()
    }

    fn bot(seat: SeatId, start: &Start) -> Self::Bot;

    /// A session that has this game's bots, and can play in every sync mode.
    fn session() -> Builder<Self> {
        Session::builder().with_bots(Self::bot).with_state_sync(StateSync::new())
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum GameName {
    /// Armies, an economy and fog, at 20 ticks a second
    #[default]
    Rts,
    /// A small action game, at 60 ticks a second
    Arena,
}

/// Evaluates an expression with `$game` standing for the named game's type.
#[macro_export]
macro_rules! with_game {
    ($name:expr, $game:ident => $action:expr) => {
        match $name {
            $crate::game::GameName::Rts => {
                type $game = tercio::rts::Rts;
                $action
            }
            $crate::game::GameName::Arena => {
                type $game = tercio::arena::Arena;
                $action
            }
        }
    };
}

impl GameName {
    /// The game that records itself under this name.
    pub fn recorded_as(name: &str) -> Option<Self> {
        let is_it = |game: &Self| with_game!(game, G => G::GAME.name() == name);
        Self::value_variants().iter().copied().find(is_it)
    }

    /// The game of a replay, and the whole of its source again, which may be a pipe. Whatever is
    /// wrong with the file is left for its reader to find.
    pub fn of_replay(source: impl Read) -> (Self, impl Read) {
        let mut tee = Tee { source, copy: Vec::new() };
        let game = Reader::new(&mut tee).ok().and_then(|it| Self::recorded_as(it.header().game()));
        (game.unwrap_or_default(), io::Cursor::new(tee.copy).chain(tee.source))
    }
}

/// Keeps a copy of all that is read.
struct Tee<R> {
    source: R,
    copy: Vec<u8>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&count| self.copy.extend(&buffer[..count]))
    }
}
