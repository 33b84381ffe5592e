//! The built-in bot. Each file is one of a player's concerns; none knows a unit by its name.

mod army;
mod atlas;
mod catalogue;
mod hands;
mod picture;
mod planner;
mod powers;
mod production;
mod roles;
mod scout;
mod sites;
mod temper;
mod workers;

use std::fmt;

use tercio_core::Dice;
use tercio_rts::{Command, TICK_RATE, View};

use crate::Bot;
use army::Army;
use atlas::Atlas;
use catalogue::Catalogue;
use hands::Hands;
use picture::Picture;
use scout::Scout;
use temper::Temper;

const SECOND: u32 = TICK_RATE as u32;
/// How often it looks at the game. A second leaves time for its last commands to show.
const GLANCE: u32 = SECOND / 2;
const CHORES: u32 = SECOND;

/// A player for any rules and map: it gathers, builds, trains, researches, scouts, clears camps with
/// its hero, expands and attacks, at 100 to 400 commands a minute.
///
/// It can take over a seat at any point of a match. The same seed and views give the same commands.
pub struct StandardBot {
    seed: u64,
    mind: Option<Box<Mind>>,
}

/// What the bot keeps between glances, made at the first.
struct Mind {
    dice: Dice,
    temper: Temper,
    catalogue: Catalogue,
    atlas: Atlas,
    army: Army,
    scout: Scout,
    hands: Hands,
    next_glance: u32,
    next_chores: u32,
}

/// What it sees and knows during one glance.
struct Context<'a> {
    picture: &'a Picture<'a>,
    catalogue: &'a Catalogue,
    temper: &'a Temper,
    atlas: &'a Atlas,
}

impl StandardBot {
    /// A bot whose plans are drawn from `seed` and its seat.
    pub fn new(seed: u64) -> StandardBot {
        StandardBot { seed, mind: None }
    }
}

impl Bot for StandardBot {
    fn think(&mut self, view: &View<'_>, commands: &mut Vec<Command>) {
        if self.mind.as_ref().is_some_and(|mind| view.tick() < mind.next_glance) {
            return;
        }
        let Some(picture) = Picture::of(view) else { return };
        let mind = self.mind.get_or_insert_with(|| Box::new(Mind::new(&picture, self.seed)));
        mind.glance(&picture);
        mind.hands.release(commands);
    }
}

impl Mind {
    fn new(picture: &Picture<'_>, seed: u64) -> Mind {
        let mut dice = Dice::new(seed, picture.seat.0.into());
        let catalogue = Catalogue::new(picture);
        Mind {
            temper: Temper::new(&mut dice, picture.rules),
            atlas: Atlas::new(picture),
            army: Army::default(),
            scout: Scout::default(),
            hands: Hands::new(picture.now),
            next_glance: 0,
            next_chores: 0,
            catalogue,
            dice,
        }
    }

    /// The urgent comes first, since the hands may run out.
    fn glance(&mut self, picture: &Picture<'_>) {
        let Mind { dice, temper, catalogue, atlas, army, scout, hands, .. } = self;
        self.next_glance = picture.now + GLANCE;
        hands.rest(picture.now);
        if picture.now >= self.next_chores {
            self.next_chores = picture.now + CHORES;
            atlas.update(picture, catalogue);
            production::spend(&Context { picture, catalogue, temper, atlas }, hands, dice);
            scout.lead(picture, temper, atlas, hands);
            workers::assign(picture, catalogue, atlas, scout.unit(), hands);
        }
        powers::use_all(picture, hands);
        army.lead(&Context { picture, catalogue, temper, atlas }, scout.unit(), hands);
        hands.keep_warm(picture);
    }
}

impl fmt::Debug for StandardBot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StandardBot").field("seed", &self.seed).finish_non_exhaustive()
    }
}
