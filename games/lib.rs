//! The custom games that come with Tercio, and the start of a new one, as text.
//!
//! This crate is internal: depend on `tercio`.

use tercio::rts::{GameFolder, InputError, Map, Rules, Script};

/// The files of a custom game's folder.
pub struct Files {
    /// The folder's name.
    pub name: &'static str,
    /// `map.tmx`.
    pub map: &'static str,
    /// `rules.toml`.
    pub rules: &'static str,
    /// `script.rhai`.
    pub script: &'static str,
}

impl Files {
    /// The game that these files make, or the first mistake in them.
    pub fn parse(&self) -> Result<GameFolder, InputError> {
        let map = Map::parse("map.tmx", self.map.as_bytes())?.with_name(self.name);
        let rules = Rules::parse("rules.toml", self.rules.as_bytes())?;
        GameFolder::new(map, rules, Script::parse(Script::FILE_NAME, self.script.as_bytes())?)
    }
}

macro_rules! files {
    ($name:literal) => {
        Files {
            name: $name,
            map: include_str!(concat!($name, "/map.tmx")),
            rules: include_str!(concat!($name, "/rules.toml")),
            script: include_str!(concat!($name, "/script.rhai")),
        }
    };
}

/// The games that are built into the command and the window.
pub const GAMES: [Files; 3] = [files!("tower_defence"), files!("lane_battle"), files!("frenzy")];

/// What `tercio new` writes.
pub const STARTER: Files = files!("starter");

/// The scenario that it writes beside those.
pub const STARTER_TEST: &str = include_str!("starter/test.toml");
