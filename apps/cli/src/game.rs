//! The game that the command plays: its setup, from files or from a matchmaker.

use std::path::Path;

use serde::Deserialize;
use tercio::Start;
use tercio::rts::{InputError, MAX_SEATS, Map, Rts, Rules, Setup};

use crate::failure;
use crate::{maps, rules};

pub type Game = Rts;

/// What a setup is made of, before the seats and the seed are known.
pub struct Content {
    map: Option<Map>,
    rules: Rules,
    army: u32,
}

impl Content {
    pub fn load(map: Option<&Path>, rules: Option<&Path>, army: u32) -> failure::Result<Self> {
        let rules = rules::load(rules)?;
        Ok(Self { map: map.map(maps::load).transpose()?, rules, army })
    }

    /// `start` has 1 to 16 seats.
    pub fn setup(&self, start: &Start) -> Result<Setup, InputError> {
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
