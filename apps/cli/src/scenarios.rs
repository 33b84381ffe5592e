//! Loading a scenario, with the map and rules beside it.

use std::path::{Path, PathBuf};

use tercio::rts::{Scenario, ScenarioRun};

use crate::failure::{Failure, Result};
use crate::{custom, maps, rules};

/// Builds the scenario in `bytes`, which were read from `path`.
pub fn stage(path: &Path, bytes: &[u8]) -> Result<ScenarioRun> {
    let scenario = Scenario::parse(&path.to_string_lossy(), bytes).map_err(Failure::input)?;
    if let Some(folder) = scenario.custom_folder() {
        let game = custom::load(&path.with_file_name(folder.replace('\\', "/")))?;
        return scenario.stage_custom(game.map, game.rules, game.script).map_err(Failure::input);
    }
    let map = maps::read(&beside(path, "map", scenario.map_file())?)?;
    let rules_path = scenario.rules_file().map(|name| beside(path, "rules", name)).transpose()?;
    scenario.stage(map, rules::load(rules_path.as_deref())?).map_err(Failure::input)
}

/// A scenario could name a pipe or a device, and reading that might never end.
fn beside(scenario: &Path, key: &str, name: &str) -> Result<PathBuf> {
    let path = scenario.with_file_name(name.replace('\\', "/"));
    if path.is_file() {
        return Ok(path);
    }
    Err(Failure::file(
        scenario,
        format!("`{key}` names {name:?}, but there is no such file beside the scenario"),
    ))
}
