//! What the menus need of a game, whichever it is.

use tercio::{Header, Runner, Seat, Start};
use tercio_common::failure::{Failure, Result};
use tercio_common::flags::{ContentFlags, MatchFlags};
use tercio_common::game::{CustomGame, GameName};
use tercio_common::with_game;

use crate::app::Screen;
use crate::game::Playable;
use crate::launch;
use crate::lobby::Offer;
use crate::match_screen::MatchScreen;
use crate::plan::{Plan, Way};
use crate::task::Task;

/// A session that has been opened. Its screen must be made on the window's thread.
pub type Opened = Box<dyn FnOnce() -> Box<dyn Screen> + Send>;

/// The games that this build has.
#[derive(Clone, Copy)]
pub struct Games(fn(GameName) -> GameFunctions);

impl Games {
    pub fn of<E: CustomGame>() -> Self {
        Self(|name| with_game!(E, name, functions_of()))
    }

    pub fn functions(self, name: GameName) -> GameFunctions {
        self.0(name)
    }
}

/// One game's functions.
#[derive(Clone, Copy)]
pub struct GameFunctions {
    /// A match for these seats. The seed lays its map out.
    pub header: fn(&ContentFlags, u64, Vec<Seat>) -> Result<Header>,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a page has no flags"))]
    pub header_of_flags: fn(&MatchFlags) -> Result<Header>,
    /// Whether the game could start this match.
    pub check: fn(&Header) -> Result<()>,
    pub offer: fn(&Header) -> Offer,
    pub open: fn(Plan) -> Result<Opened>,
}

impl GameFunctions {
    /// An online match may wait for a relay. A simulated one belongs to the thread that opens it.
    pub fn begin_opening(self, plan: Plan) -> Task<Result<Opened>> {
        match plan.way {
            Way::Skirmish { .. } | Way::Replay(_) => Task::done((self.open)(plan)),
            _ => Task::spawn(move || (self.open)(plan)),
        }
    }
}

pub fn functions_of<G: Playable>() -> GameFunctions {
    GameFunctions {
        header: |content, seed, seats| {
            let start = Start::new(seed, G::TICK_RATE).with_seats(seats);
            Ok(Header::of::<G>(&G::setup(&G::content(content)?, &start)?, start))
        },
        header_of_flags: |flags| {
            flags.header::<G>(&flags.content::<G>()?, flags.seed(), |_, seat| seat)
        },
        check: |header| Runner::<G>::new(header).map(drop).map_err(Failure::input),
        offer: |header| {
            tercio::decode_named(header.setup()).map(|it| G::offer(&it)).unwrap_or_default()
        },
        open: |plan| {
            let (session, warning) = launch::open::<G>(&plan)?;
            Ok(Box::new(|| Box::new(MatchScreen::new(session, plan, warning))))
        },
    }
}
