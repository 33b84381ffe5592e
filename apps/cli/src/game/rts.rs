//! The RTS, as the command plays it. Its setup comes from files or from a matchmaker.

use serde::Deserialize;
use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::rts::{
    Bot, Command, InputError, MAX_SEATS, Map, Rts, Rules, Setup, StandardBot, TICK_RATE,
};
use tercio::{Runner, SeatId, Start};

use super::{ContentFlags, Moves, Playable, rts_commands};
use crate::failure::{self, Failure};
use crate::standing::Standing;
use crate::{maps, rules};

impl Playable for Rts {
    const TICK_RATE: u16 = TICK_RATE;
    const DEMO_SPEEDS: (f64, f64) = (20.0, 80.0);
    const THRESHOLD: Fx = Fx::HALF;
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

    fn bot(_: SeatId, seed: u64) -> StandardBot {
        StandardBot::new(seed)
    }

    fn think(bot: &mut StandardBot, runner: &Runner<Self>, seat: SeatId) -> Moves<Self> {
        let mut commands = Vec::new();
        bot.think(&runner.state().view(seat), &mut commands);
        Moves { input: None, commands }
    }

    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)> {
        let units = self.view(seat).units().filter(|unit| !unit.is_building());
        units.map(|unit| (unit.id().to_bits().into(), unit.position())).collect()
    }

    fn tamper(&mut self) {
        self.inject_desync();
    }

    fn ground(setup: &Setup) -> (&str, i32, i32) {
        let map = setup.map();
        (map.name(), map.bounds().width, map.bounds().height)
    }

    fn describe(command: &Command, setup: &Setup) -> Option<(String, Value)> {
        rts_commands::describe(command, setup.rules()).map(|(kind, it)| (kind.into(), it))
    }

    fn statistics(runner: &Runner<Self>) -> Vec<(SeatId, Value)> {
        Standing::of_all(runner).into_iter().map(|(seat, it)| (seat, it.record())).collect()
    }
}

pub struct Content {
    map: Option<Map>,
    rules: Rules,
    army: u32,
}

impl Content {
    /// `start` has 1 to `MAX_SEATS` seats.
    fn setup(&self, start: &Start) -> Result<Setup, InputError> {
        let (players, seed) = (start.seats().len() as u16, start.seed());
        let map = match &self.map {
            Some(map) => map.prepared(players, seed)?,
            None => Map::generate(players, seed),
        };
        Ok(Setup::new(map, self.rules.clone()).with_army(self.army))
    }
}

/// The `setup` of a match that is created over HTTP.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ordered {
    map: Option<String>,
    map_name: Option<String>,
    rules: Option<String>,
    army: u32,
}

pub fn setup_from_api(ordered: Ordered, start: &Start) -> Result<Setup, String> {
    if start.seats().len() > MAX_SEATS {
        return Err(format!("the RTS has at most {MAX_SEATS} seats"));
    }
    let name = ordered.map_name.as_deref().unwrap_or("map");
    let map = ordered.map.map(|text| Map::parse(name, text.as_bytes())).transpose();
    let rules = ordered
        .rules
        .map_or_else(|| Ok(Rules::built_in()), |text| Rules::parse("rules", text.as_bytes()));
    let setup = map.and_then(|map| Content { map, rules: rules?, army: ordered.army }.setup(start));
    setup.map_err(|error| error.to_string())
}
