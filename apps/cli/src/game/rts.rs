//! The RTS, as the command reports on it and as a matchmaker sets it up.

use serde::Deserialize;
use serde_json::Value;
use tercio::math::{Fx, Pos};
use tercio::rts::{Command, InputError, LogLine, MAX_SEATS, Map, Rts, Rules, Script, Setup};
use tercio::{Header, Runner, Seat, SeatId, Start};
use tercio_common::flags::check_seat;
use tercio_common::game::rts::Content;

use super::{CustomGame, Launchable, Playable, rts_commands};
use crate::custom;
use crate::player_stats::PlayerStats;

impl<E: CustomGame> Playable for Rts<E> {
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

    fn script_log(&self) -> impl Iterator<Item = LogLine<'_>> {
        self.view_all().script_log()
    }
}

/// The setup of a match, if it is one of the RTS or of a game that extends it.
pub fn setup_of(header: &Header) -> Option<Setup> {
    tercio::decode_named(header.setup()).ok()
}

/// The name of each seat's faction. The list is empty if the game has no factions.
pub fn factions(header: &Header) -> Vec<String> {
    let Some(setup) = setup_of(header).filter(|it| it.script().is_none() || !it.is_sandbox())
    else {
        return Vec::new();
    };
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
    script: Option<String>,
    /// The name of a built-in custom game.
    custom: Option<String>,
    army: u32,
}

pub fn setup_from_api<E: CustomGame>(given: ApiSetup, start: &Start) -> Result<Setup, String> {
    if start.seats().len() > MAX_SEATS {
        return Err(format!("the RTS has at most {MAX_SEATS} seats"));
    }
    if given.map_name.is_some() && given.map.is_none() {
        return Err("`map_name` only names `map`, which must hold the file's text".into());
    }
    let has_files = given.map.is_some() || given.rules.is_some() || given.script.is_some();
    let content = match given.custom.as_deref().map(custom::built_in) {
        None => given.read::<E>(),
        Some(Some(files)) if !has_files => {
            files.parse().and_then(|it| Content::of_folder::<E>(it, given.army))
        }
        Some(Some(_)) => {
            return Err("`custom` has its own files, so give no `map`, `rules` or `script`".into());
        }
        Some(None) => {
            return Err(format!("`custom` names no built-in game; {}", custom::listing()));
        }
    };
    let content = content.map_err(|error| error.to_string())?;
    let mut choices = Rts::<E>::seat_choices(&content);
    choices.extend(Rts::<E>::match_choices(&content));
    for (number, seat) in start.seats().iter().enumerate() {
        check_seat(seat, &choices)
            .map_err(|cause| format!("in seats[{number}].options, {cause}"))?;
    }
    content.setup(start).map_err(|error| error.to_string())
}

impl ApiSetup {
    /// Reads its files, and logs their warnings.
    fn read<E: CustomGame>(&self) -> Result<Content, InputError> {
        let name = self.map_name.as_deref().unwrap_or("map");
        let map = self.map.as_ref().map(|text| Map::parse(name, text.as_bytes())).transpose()?;
        for warning in map.iter().flat_map(Map::warnings) {
            tracing::warn!(target: "tercio_relay", map = ?name, "{warning}");
        }
        let rules =
            self.rules.as_ref().map(|text| Rules::parse("rules", text.as_bytes())).transpose()?;
        for warning in rules.iter().flat_map(Rules::warnings) {
            tracing::warn!(target: "tercio_relay", "{:?}", warning.to_string());
        }
        let script =
            self.script.as_ref().map(|text| Script::parse(Script::FILE_NAME, text.as_bytes()));
        script
            .transpose()?
            .into_iter()
            .try_fold(Content::new::<E>(map, rules, self.army)?, Content::with_script)
    }
}
