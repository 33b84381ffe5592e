//! Setting up the RTS.

use tercio::rts::{InputError, Map, Rts, Rules, Setup, Skill, StandardBot, TICK_RATE};
use tercio::{SeatId, Start};

use super::Launchable;
use crate::failure::{self, Failure};
use crate::flags::{ContentFlags, SeatChoice};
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

    fn seat_choices(content: &Content) -> Vec<SeatChoice> {
        let factions = content.rules.factions().map(|(name, _)| name.to_owned());
        vec![
            SeatChoice { key: "faction", values: factions.collect() },
            SeatChoice { key: "skill", values: Skill::ALL.iter().map(Skill::to_string).collect() },
        ]
    }

    fn bot(seat: SeatId, start: &Start) -> StandardBot {
        StandardBot::for_seat(seat, start)
    }
}
