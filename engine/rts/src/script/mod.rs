//! A custom game's script: what it hears of a match, and what it can do to it.
//!
//! | Module | Job |
//! |---|---|
//! | `declarations` | Reads the constants `GAME` and `OPTIONS` |
//! | `hooks` | Lists the functions that the engine calls |
//! | `running` | Calls them at their points in the tick, within the limit on work |
//! | `host` | Answers the script's calls, through `functions` and `fields` |
//! | `arguments`, `values` | Convert between the script's values and the engine's |
//! | `objects` | Gives the map's objects as values, and as regions |
//! | `lint` | Finds mistakes before play |

mod arguments;
mod declarations;
mod fields;
mod functions;
mod hooks;
mod host;
mod lint;
mod objects;
mod running;
mod spelling;
#[cfg(test)]
mod tests;
mod values;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tercio_script::{Definition, Fault, Program};

use self::declarations::Declarations;
pub use self::declarations::ScriptOption;
use self::hooks::Hook;
pub(crate) use self::objects::Objects;
pub(crate) use self::running::*;
use crate::input::{InputError, decode_text};
use crate::map::Map;
use crate::rules::Rules;

/// The logic of a custom game, in Rhai. It travels in the [`Setup`](crate::Setup). A clone shares it.
///
/// ```
/// use tercio_core::{Simulation, Start};
/// use tercio_rts::{Map, Rules, Scene, Script, Setup, TICK_RATE};
///
/// let script = Script::parse("script.rhai", b"fn on_tick() { if seconds() >= 2 { win(1); } }")?;
/// let setup = Setup::new(Map::generate(2, 1), Rules::built_in()).with_script(script);
/// let mut scene: Scene = Scene::new(setup, &Start::new(1, TICK_RATE).with_players(2))?;
/// (0..50).for_each(|_| _ = scene.step());
/// assert_eq!(scene.rts().outcome().winner(), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Script(Arc<Parsed>, Option<Probe>);

/// It is called with true as a script starts to work, and with false as it stops.
type Probe = fn(bool);

struct Parsed {
    file_name: String,
    text: String,
    program: Program,
    declarations: Declarations,
    /// By [`Hook`], the function that the script defines for it.
    hooks: Vec<Option<Definition>>,
}

impl Script {
    /// The name of a custom game's script in its folder, and in the fault that ends a match.
    pub const FILE_NAME: &str = "script.rhai";
    /// The most bytes in a script's file. Its text may have half as many.
    pub const MAX_FILE_BYTES: usize = 2 * tercio_script::limits::MAX_SOURCE_BYTES;

    /// Reads a script. `file_name` is for error messages.
    ///
    /// # Errors
    /// The first mistake in its syntax or its constants. [`check`](Self::check) finds others.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Self::new(file_name, decode_text(file_name, bytes)?.into_owned())
    }

    fn new(file_name: &str, text: String) -> Result<Self, InputError> {
        let locate = |Fault { line, cause }| InputError::new(file_name, cause).at_line(line);
        let program = Program::compile(&text, functions::signatures()).map_err(locate)?;
        let declarations = Declarations::read(&program, &text).map_err(locate)?;
        let defined = |hook: &Hook| program.definitions().iter().find(|it| it.name == hook.name());
        let hooks = Hook::ALL.iter().map(|hook| defined(hook).cloned()).collect();
        Ok(Self(
            Arc::new(Parsed { file_name: file_name.into(), text, program, declarations, hooks }),
            None,
        ))
    }

    /// Looks for what would fail in play: unknown functions and hooks, and names that the rules or
    /// the map lack. Returns the likely slips, which do not stop it from playing.
    ///
    /// # Errors
    /// The first mistake.
    pub fn check(&self, map: &Map, rules: &Rules) -> Result<Vec<InputError>, InputError> {
        lint::check(self, map, rules)
    }

    /// Has `probe` called with true whenever the script starts to work, and with false when it stops,
    /// for a profiler. It is neither stored nor sent.
    #[must_use]
    pub fn with_probe(self, probe: fn(bool)) -> Self {
        Self(self.0, Some(probe))
    }

    /// The source.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// What players see the game called. It is untrusted text, and may be empty.
    pub fn title(&self) -> &str {
        &self.0.declarations.title
    }

    /// What players must do to win. It is untrusted text, and may be empty.
    pub fn goal(&self) -> &str {
        &self.0.declarations.goal
    }

    /// How many teams the game has, if it says. A seat's team is then taken modulo that.
    pub fn teams(&self) -> Option<u16> {
        self.0.declarations.teams
    }

    /// Whether each seat starts with its faction's base, and is out when that is destroyed. Unless
    /// the script says, that is so if the rules have a faction.
    pub fn is_melee(&self, rules: &Rules) -> bool {
        self.0.declarations.is_melee.unwrap_or_else(|| rules.faction(None).is_some())
    }

    /// What a lobby should offer. A choice is kept as an option of seat 0.
    pub fn options(&self) -> &[ScriptOption] {
        &self.0.declarations.options
    }

    /// Whether it plays for a seat that sends [`Command::Think`](crate::Command::Think).
    pub fn drives_bots(&self) -> bool {
        self.hook(Hook::Bot).is_some()
    }

    fn probed<R>(&self, work: impl FnOnce() -> R) -> R {
        self.1.inspect(|probe| probe(true));
        let result = work();
        self.1.inspect(|probe| probe(false));
        result
    }

    fn hook(&self, hook: Hook) -> Option<&Definition> {
        self.0.hooks[hook as usize].as_ref()
    }

    /// The index of the function of this name that a timer can call.
    fn timer_function(&self, name: &str) -> Option<usize> {
        self.0.program.definitions().iter().position(|it| it.name == name && it.parameters <= 1)
    }
}

/// A fault as a match's outcome gives it.
pub(crate) fn describe(Fault { line, cause }: &Fault) -> String {
    format!("{}:{line}: {cause}", Script::FILE_NAME)
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Script").field("title", &self.title()).finish_non_exhaustive()
    }
}

impl Serialize for Script {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Script {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Self::FILE_NAME, String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
