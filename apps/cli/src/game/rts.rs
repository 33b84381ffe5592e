//! The RTS, as the command reports on it and as a matchmaker sets it up.

use serde::Deserialize;
use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::rts::{Command, MAX_SEATS, Map, Rts, Rules, Setup};
use tercio::{Header, Runner, Seat, SeatId, Start};
use tercio_common::game::rts::Content;

use super::{Playable, rts_commands};
use crate::player_stats::PlayerStats;

impl Playable for Rts {
    const DEMO_SPEEDS: (f64, f64) = (20.0, 80.0);
    const THRESHOLD: Fx = Fx::HALF;

    fn movers(&self, seat: SeatId) -> Vec<(u64, Pos)> {
        let units = self.view(seat).units().filter(|unit| !unit.is_building());
        units.map(|unit| (unit.id().to_bits().into(), unit.position())).collect()
    }

    fn corrupt(&mut self) {
        self.inject_desync();
    }

    fn map_info(setup: &Setup) -> (&str, i32, i32) {
        let map = setup.map();
        (map.name(), map.bounds().width, map.bounds().height)
    }

    fn describe(command: &Command, setup: &Setup) -> Option<(String, Value)> {
        rts_commands::describe(command, setup.rules()).map(|(kind, it)| (kind.into(), it))
    }

    fn statistics(runner: &Runner<Self>) -> Vec<(SeatId, Value)> {
        let (view, all) = (runner.state().view_all(), PlayerStats::of_all(runner));
        all.into_iter().map(|(seat, it)| (seat, it.record(&view, seat))).collect()
    }
}

/// The setup of a match, if it is one of the RTS or of a game that extends it.
pub fn setup_of(header: &Header) -> Option<Setup> {
    tercio::decode_named(header.setup()).ok()
}

/// The name of each seat's faction. The list is empty if the game has no factions.
pub fn factions(header: &Header) -> Vec<String> {
    let Some(setup) = setup_of(header) else { return Vec::new() };
    let name = |seat: &Seat| setup.rules().faction_name(seat.option("faction")).map(str::to_owned);
    header.start().seats().iter().map(name).collect::<Option<_>>().unwrap_or_default()
}

/// The `setup` of a match that is created over HTTP.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ApiSetup {
    map: Option<String>,
    map_name: Option<String>,
    rules: Option<String>,
    army: u32,
}

pub fn setup_from_api(given: ApiSetup, start: &Start) -> Result<Setup, String> {
    if start.seats().len() > MAX_SEATS {
        return Err(format!("the RTS has at most {MAX_SEATS} seats"));
    }
    let name = given.map_name.as_deref().unwrap_or("map");
    let map = given.map.map(|text| Map::parse(name, text.as_bytes())).transpose();
    for warning in map.iter().flatten().flat_map(Map::warnings) {
        tracing::warn!(target: "tercio_relay", map = ?name, "{warning}");
    }
    let rules = given
        .rules
        .map_or_else(|| Ok(Rules::built_in()), |text| Rules::parse("rules", text.as_bytes()));
    for warning in rules.iter().flat_map(Rules::warnings) {
        tracing::warn!(target: "tercio_relay", "{:?}", warning.to_string());
    }
    let setup = map.and_then(|map| Content { map, rules: rules?, army: given.army }.setup(start));
    setup.map_err(|error| error.to_string())
}
