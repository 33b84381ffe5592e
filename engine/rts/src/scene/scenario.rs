//! Reads a scenario file.

use super::file::File;
use super::script::ScenarioRun;
use crate::document::Document;
use crate::input::InputError;
use crate::map::Map;
use crate::rules::Rules;

/// A scripted scene: who appears where, and what they are told.
///
/// ```
/// use tercio_rts::{Map, Rules, Scenario};
///
/// let text = r#"
///     map = "field.map"
///     seconds = 10
///     spawn = [{ group = "west", player = 0, unit = "pikeman", count = 4, at = [3, 8] }]
///     order = [{ group = "west", do = "move", to = [20, 8] }]
/// "#;
/// let scenario = Scenario::parse("march.toml", text.as_bytes())?;
/// let mut run = scenario.stage(Map::open(32, 16), Rules::built_in())?;
/// while run.step() {}
/// assert_eq!(run.groups()[0].idle, 4);
/// # Ok::<(), tercio_rts::InputError>(())
/// ```
pub struct Scenario {
    pub(super) document: Document,
    pub(super) file: File,
}

impl Scenario {
    /// Reads a scenario. `file_name` is for error messages.
    ///
    /// # Errors
    /// The first mistake that shows without the map and rules.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        let document = Document::parse(file_name, bytes)?;
        Ok(Self { file: document.read()?, document })
    }

    /// Whether a TOML file is meant as a scenario, rather than as rules.
    pub fn is_meant(bytes: &[u8]) -> bool {
        let keys = ["map", "seconds", "spawn", "order"];
        Document::parse("", bytes).is_ok_and(|document| keys.iter().any(|key| document.has(&[key])))
    }

    /// The map's file, relative to the scenario's.
    pub fn map_file(&self) -> &str {
        &self.file.map
    }

    /// The rules' file, likewise; `None` for the built-in rules.
    pub fn rules_file(&self) -> Option<&str> {
        self.file.rules.as_deref()
    }

    /// Checks the script against a map and rules, and sets the scene.
    ///
    /// # Errors
    /// The first mistake, with its line.
    pub fn stage(&self, map: Map, rules: Rules) -> Result<ScenarioRun, InputError> {
        ScenarioRun::new(&self.file, map, rules).map_err(|fault| self.document.locate(fault))
    }
}
