//! Setting up the RTS.

use tercio::rts::{InputError, Map, Rts, Rules, Setup, StandardBot, TICK_RATE};
use tercio::{SeatId, Start};

use super::Launchable;
use crate::failure::{self, Failure};
use crate::flags::ContentFlags;
use crate::{maps, rules};

pub struct Content {
    /// With `None`, each match generates one.
    pub map: Option<Map>,
    pub rules: Rules,
    pub army: u32,
}

impl Content {
    /// `start` has 1 to `MAX_SEATS` seats.
    pub fn setup(&self, start: &Start) -> Result<Setup, InputError> {
        let (players, seed) = (start.seats().len() as u16, start.seed());
        let map = match &self.map {
            Some(map) => map.prepared(players, seed)?,
            None => Map::generate(players, seed),
        };
        Ok(Setup::new(map, self.rules.clone()).with_army(self.army))
    }
}

impl Launchable for Rts {
    const TICK_RATE: u16 = TICK_RATE;
    type Content = Content;
    type Bot = StandardBot;

    fn content(flags: &ContentFlags) -> failure::Result<Content> {
        let rules = rules::load(flags.rules.as_deref())?;
        let map = flags.map.as_deref().map(maps::load).transpose()?;
        Ok(Content { map, rules, army: flags.army })
    }

    fn setup(content: &Content, start: &Start) -> failure::Result<Setup> {
        content.setup(start).map_err(Failure::input)
    }

    fn bot(_: SeatId, start: &Start) -> StandardBot {
        StandardBot::new(start.seed())
    }
}
