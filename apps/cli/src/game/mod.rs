//! What the command needs of a game, beyond starting a match of it.

pub mod arena;
pub mod rts;
mod rts_commands;

use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::rts::LogLine;
use tercio::{Runner, SeatId};
pub use tercio_common::game::{CustomGame, GameName, Launchable};
pub use tercio_common::with_game;

use crate::picture::Drawable;

pub trait Playable: Launchable + Drawable {
    /// The lowest and highest speed of a demo. At a higher speed, the same latency is more game time.
    const DEMO_SPEEDS: (f64, f64);
    /// By how many cells dead reckoning may be off, unless a flag says otherwise.
    const THRESHOLD: Fx;

    /// The id and position of each moving thing that a seat sees, apart from its own predicted one.
    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)>;

    /// Changes somebody's health, as a bug would.
    fn corrupt(&mut self);

    /// The map's name, width and height.
    fn map_info(setup: &Self::Setup) -> (&str, i32, i32);

    /// A command's kind and details, for an export.
    fn describe(command: &Self::Command, setup: &Self::Setup) -> Option<(String, Value)>;

    /// Figures for each seat that is not empty.
    fn statistics(runner: &Runner<Self>) -> Vec<(SeatId, Value)>;

    /// The last lines that the game's script has printed.
    fn script_log(&self) -> impl Iterator<Item = LogLine<'_>> {
        std::iter::empty()
    }
}

/// A fixed-point number as a float, which holds it exactly.
pub fn decimal(number: Fx) -> f64 {
    f64::from(number.to_bits()) / f64::from(Fx::ONE.to_bits())
}
