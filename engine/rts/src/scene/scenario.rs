//! Reads a scenario file.

use super::file::File;
use super::run::ScenarioRun;
use crate::document::{Document, Fault};
use crate::input::InputError;
use crate::map::Map;
use crate::rules::Rules;
use crate::script::Script;
use crate::setup::Setup;

/// A planned scene: who appears where, and what they are told.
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
        let file: File = document.read()?;
        match (document.has(&["map"]), &file.rules, &file.custom) {
            (true, _, None) | (false, None, Some(_)) => Ok(Self { file, document }),
            (false, _, None) => Err(document.locate(Fault::new("", "the key `map` is missing"))),
            _ => {
                Err(document
                    .locate(Fault::new("custom", "a custom game has its own map and rules")))
            }
        }
    }

    /// Whether a TOML file is meant as a scenario, rather than as rules.
    pub fn is_meant(bytes: &[u8]) -> bool {
        let keys = ["map", "seconds", "spawn", "order"];
        Document::parse("", bytes).is_ok_and(|document| keys.iter().any(|key| document.has(&[key])))
    }

    /// The folder of the custom game that it tests, relative to the scenario's file.
    pub fn custom_folder(&self) -> Option<&str> {
        self.file.custom.as_deref()
    }

    /// The map's file, likewise. It is empty if the scenario tests a custom game.
    pub fn map_file(&self) -> &str {
        &self.file.map
    }

    /// The rules' file, likewise; `None` for the built-in rules.
    pub fn rules_file(&self) -> Option<&str> {
        self.file.rules.as_deref()
    }

    /// Replaces the file's `seed`.
    pub fn set_seed(&mut self, seed: u64) {
        self.file.seed = seed;
    }

    /// Checks the scenario against a map and rules, and sets the scene.
    ///
    /// # Errors
    /// The first mistake, with its line.
    pub fn stage(&self, map: Map, rules: Rules) -> Result<ScenarioRun, InputError> {
        self.stage_setup(Setup::new(map, rules).sandbox())
    }

    /// The same for a custom game, which has bases and a victory rule if its script says so.
    ///
    /// # Errors
    /// The first mistake, with its line.
    pub fn stage_custom(
        &self,
        map: Map,
        rules: Rules,
        script: Script,
    ) -> Result<ScenarioRun, InputError> {
        let players = self.file.players.clamp(1, crate::MAX_SEATS as u16);
        let map =
            if script.is_melee(&rules) { map.prepared(players, self.file.seed)? } else { map };
        self.stage_setup(Setup::new(map, rules).with_script(script))
    }

    fn stage_setup(&self, setup: Setup) -> Result<ScenarioRun, InputError> {
        ScenarioRun::new(&self.file, setup).map_err(|fault| self.document.locate(fault))
    }
}
