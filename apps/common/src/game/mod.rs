//! The built-in games, and what it takes to start a match of one.

pub mod arena;
pub mod rts;

use std::io::{self, Read};

use clap::ValueEnum;
use tercio::arena::Arena;
use tercio::replay::Reader;
use tercio::rts::Rts;
use tercio::session::{Bot, Builder};
use tercio::sync::{Replicated, StateSync};
use tercio::{SeatId, Session, Simulation, Start};

pub use self::rts::CustomGame;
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

    /// The options that `--custom-option` may give. They are kept as those of seat 0.
    fn match_choices(_: &Self::Content) -> Vec<SeatChoice> {
        Vec::new()
    }

    /// How many teams a match has, if the game decides that.
    fn teams(_: &Self::Content) -> Option<u16> {
        None
    }

    /// The command that a line of chat also stands for.
    fn chat_command(_: &str) -> Option<Self::Command> {
        None
    }

    fn bot(seat: SeatId, start: &Start) -> Self::Bot;

    /// A session that has this game's bots, and can play in every sync mode.
    fn session() -> Builder<Self> {
        Session::builder().with_bots(Self::bot).with_state_sync(StateSync::new())
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum GameName {
    /// Armies, an economy and fog, at 20 ticks a second
    #[default]
    Rts,
    /// A small action game, at 60 ticks a second
    Arena,
}

/// Calls a generic function with the named game's type. The RTS has the extension `$extension`.
#[macro_export]
macro_rules! with_game {
    ($extension:ty, $name:expr, $($function:ident)::+($($argument:expr),*)) => {
        match $name {
            $crate::game::GameName::Rts => $($function)::+::<tercio::rts::Rts<$extension>>($($argument),*),
            $crate::game::GameName::Arena => $($function)::+::<tercio::arena::Arena>($($argument),*),
        }
    };
}

impl GameName {
    /// The game that records itself under this name.
    pub fn recorded_as(name: &str) -> Option<Self> {
        let games = [(Self::Rts, <Rts>::GAME), (Self::Arena, Arena::GAME)];
        games.into_iter().find(|(_, game)| game.name() == name).map(|(it, _)| it)
    }

    /// The game of a replay, and the whole of its source again, which may be a pipe. Whatever is
    /// wrong with the file is left for its reader to find.
    pub fn of_replay(source: impl Read) -> (Self, impl Read) {
        let (name, source) = recorded_name(source);
        (name.as_deref().and_then(Self::recorded_as).unwrap_or_default(), source)
    }
}

/// The name that a replay gives its game, and the whole of its source again.
pub fn recorded_name(source: impl Read) -> (Option<String>, impl Read) {
    let mut tee = Tee { source, copy: Vec::new() };
    let name = Reader::new(&mut tee).ok().map(|it| it.header().game().to_owned());
    (name, io::Cursor::new(tee.copy).chain(tee.source))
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
