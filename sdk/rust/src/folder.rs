//! A custom game, as its author keeps it.

use std::path::Path;

use crate::Start;
use crate::rts::{Disk, Files, InputError, Map, Rules, Script, Setup};

/// A custom game's map, rules and script, checked against each other.
///
/// ```no_run
/// use tercio::rts::{GameFolder, Rts, TICK_RATE};
/// use tercio::{Header, Start};
///
/// let game = GameFolder::read("games/frenzy".as_ref())?;
/// let start = Start::new(7, TICK_RATE).with_players(4);
/// let header = Header::of::<Rts>(&game.setup(&start)?, start);
/// # Ok::<(), tercio::rts::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameFolder {
    /// The map, as it was drawn.
    pub map: Map,
    /// The rules.
    pub rules: Rules,
    /// The script.
    pub script: Script,
    /// Likely slips in any of them, which do not stop the game from playing.
    pub warnings: Vec<String>,
}

impl GameFolder {
    /// Reads a folder with one map, `rules.toml` and `script.rhai`. Of several maps, the one named
    /// `map` counts. Letter case makes no difference in these names.
    ///
    /// # Errors
    /// The first mistake, with its file and line.
    pub fn read(folder: &Path) -> Result<Self, InputError> {
        Self::read_from(&Disk, folder)
    }

    /// The same, from files that need not be on disk.
    ///
    /// # Errors
    /// The first mistake, with its file and line.
    pub fn read_from(files: &impl Files, folder: &Path) -> Result<Self, InputError> {
        let refusal = |cause: String| InputError::new(folder.to_string_lossy(), cause);
        let names = files.list(folder);
        let mut names =
            names.map_err(|error| refusal(format!("cannot list this folder: {error}")))?;
        // Editors and macOS leave hidden files of their own.
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        let named = |wanted: &str| {
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
            let cause = format!("there is no {wanted} here; `tercio new` starts a custom game");
            name.map(|name| folder.join(name)).ok_or_else(|| refusal(cause))
        };
        let (script, rules) = (named(Script::FILE_NAME)?, named("rules.toml")?);
        let map = folder.join(choose_map(&names).map_err(refusal)?);
        Self::new(files.map(&map)?, files.rules(&rules)?, files.script(&script)?)
    }

    /// A game from its parts.
    ///
    /// # Errors
    /// The first mistake that [`Script::check`] finds.
    pub fn new(map: Map, rules: Rules, script: Script) -> Result<Self, InputError> {
        let of_script = script.check(&map, &rules)?;
        let others = rules.warnings().iter().chain(&of_script).map(ToString::to_string);
        let of_map =
            if script.is_melee(&rules) { map.warnings() } else { map.warnings_outside_melee() };
        let mut warnings: Vec<_> = of_map.into_iter().chain(others).collect();
        let text = script.text().to_lowercase();
        warnings.retain(|it| !is_answered(it, &text));
        Ok(Self { map, rules, script, warnings })
    }

    /// The setup of one match. A melee's map is given the starts and resources that it lacks.
    ///
    /// # Errors
    /// When there is no room for those.
    pub fn setup(&self, start: &Start) -> Result<Setup, InputError> {
        let map = match self.script.is_melee(&self.rules) {
            true => self.map.prepared(start.seats().len() as u16, start.seed())?,
            false => self.map.clone(),
        };
        Ok(Setup::new(map, self.rules.clone()).with_script(self.script.clone()))
    }
}

/// The map and the rules warn of a class or research that nothing uses, but a script may use it.
fn is_answered(warning: &str, script: &str) -> bool {
    let between = |before, after| Some(warning.split_once(before)?.1.split_once(after)?.0);
    let unused =
        between("the class `", "` is unknown").or(between(" research.", ".time: no building"));
    unused.is_some_and(|name| script.contains(&format!("\"{}\"", name.to_lowercase())))
}

fn choose_map(names: &[String]) -> Result<&str, String> {
    let stem = |name: &str| {
        let (stem, extension) = name.rsplit_once('.')?;
        let is_map = ["tmx", "tmj", "map"].iter().any(|it| it.eq_ignore_ascii_case(extension));
        is_map.then(|| stem.to_ascii_lowercase())
    };
    let mut maps: Vec<_> =
        names.iter().map(String::as_str).filter(|it| stem(it).is_some()).collect();
    if maps.iter().any(|it| stem(it).as_deref() == Some("map")) {
        maps.retain(|it| stem(it).as_deref() == Some("map"));
    }
    match maps[..] {
        [map] => Ok(map),
        [] => Err("there is no map here; its name must end in .tmx, .tmj or .map".into()),
        _ => Err(format!("there are several maps ({}); name just one `map`", maps.join(", "))),
    }
}
