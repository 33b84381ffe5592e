//! The games that the command plays, and what it needs of each.

pub mod arena;
pub mod rts;
mod rts_commands;

use std::io::{self, Read};
use std::path::PathBuf;

use clap::ValueEnum;
use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::replay::Reader;
use tercio::sync::{BotHand, Replicated, StateSync};
use tercio::{Runner, SeatId, Simulation, Start};

use crate::failure::Result;
use crate::picture::Pictured;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum GameName {
    /// Armies, an economy and fog, at 20 ticks a second
    #[default]
    Rts,
    /// A small action game, at 60 ticks a second
    Arena,
}

/// Evaluates an expression with `$game` standing for the named game's type.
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
pub(crate) use with_game;

impl GameName {
    /// The game that records itself under this name.
    pub fn recorded_as(name: &str) -> Option<Self> {
        let is_it = |game: &Self| with_game!(game, G => G::GAME.name() == name);
        Self::value_variants().iter().copied().find(is_it)
    }

    /// The game of a replay, and the whole of its source again, which may be a pipe. Whatever is
    /// wrong with the file is left for its reader to find.
    pub fn of_replay(source: impl Read) -> (Self, impl Read) {
        let mut copying = Copying { source, copy: Vec::new() };
        let game =
            Reader::new(&mut copying).ok().and_then(|it| Self::recorded_as(it.header().game()));
        (game.unwrap_or_default(), io::Cursor::new(copying.copy).chain(copying.source))
    }
}

struct Copying<R> {
    source: R,
    copy: Vec<u8>,
}

impl<R: Read> Read for Copying<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&count| self.copy.extend(&buffer[..count]))
    }
}

/// The flags from which a game makes its setup.
#[derive(clap::Args)]
pub struct ContentFlags {
    /// A Moving AI .map or Tiled file; it travels to the other peers [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    /// A TOML rules file; it travels to the other peers [default: built in]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Extra soldiers for each player at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    army: u32,
}

/// What a bot does after a look at the game.
pub struct Moves<G: Simulation> {
    pub input: Option<G::Input>,
    pub commands: Vec<G::Command>,
}

pub trait Playable: Replicated + Pictured {
    const TICK_RATE: u16;
    /// The least and the most speed that a demo aims for. Delay grows with the speed, in game time.
    const DEMO_SPEEDS: (f64, f64);
    /// By how many cells dead reckoning may be off, unless a flag says otherwise.
    const THRESHOLD: Fx;

    /// What a setup is made of, before the seats and the seed are known.
    type Content: Sync;
    type Bot: Send;

    fn content(flags: &ContentFlags) -> Result<Self::Content>;

    fn setup(content: &Self::Content, start: &Start) -> Result<Self::Setup>;

    fn bot(seat: SeatId, seed: u64) -> Self::Bot;

    fn think(bot: &mut Self::Bot, runner: &Runner<Self>, seat: SeatId) -> Moves<Self>;

    /// What a seat sees move, apart from its own predicted body.
    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)>;

    /// A thin client's default choices, with the bots for a referee.
    fn state_sync() -> StateSync<Self> {
        StateSync::new().with_bots(|seat, runner| {
            let mut bot = Self::bot(seat, runner.start().seed());
            move |runner: &Runner<Self>, hand: &mut BotHand<Self>| {
                let moves = Self::think(&mut bot, runner, seat);
                moves.input.into_iter().for_each(|input| hand.input(input));
                moves.commands.into_iter().for_each(|command| hand.command(command));
            }
        })
    }

    /// Changes somebody's health, as a bug would.
    fn tamper(&mut self);

    /// The map's name, width and height.
    fn ground(setup: &Self::Setup) -> (&str, i32, i32);

    /// A command's kind and details, for an export.
    fn describe(command: &Self::Command, setup: &Self::Setup) -> Option<(String, Value)>;

    /// Figures for each seat that is not empty.
    fn statistics(runner: &Runner<Self>) -> Vec<(SeatId, Value)>;
}

/// The same number, exactly.
pub fn decimal(number: Fx) -> f64 {
    f64::from(number.to_bits()) / f64::from(Fx::ONE.to_bits())
}
