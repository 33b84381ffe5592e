//! Loading a custom game, from its folder or from among the built-in ones.

use std::path::Path;

use tercio::rts::GameFolder;
use tercio_games::{Files, GAMES};

use crate::escape;
use crate::failure::{Failure, Result};

/// Reads a game, and prints its warnings on standard error.
pub fn load(path: &Path) -> Result<GameFolder> {
    let game = read(path)?;
    for warning in &game.warnings {
        escape::complain(format_args!("{}: warning: {warning}", path.display()));
    }
    Ok(game)
}

/// Reads a game for a caller that reports its warnings. A folder goes before a built-in game of its
/// name.
pub fn read(path: &Path) -> Result<GameFolder> {
    match (path.exists(), built_in(&path.to_string_lossy())) {
        (true, _) => GameFolder::read(path).map_err(Failure::input),
        (false, Some(files)) => files.parse().map_err(Failure::input),
        (false, None) => {
            Err(Failure::file(path, format_args!("there is no such folder; {}", listing())))
        }
    }
}

pub fn built_in(name: &str) -> Option<&'static Files> {
    GAMES.iter().find(|it| it.name.eq_ignore_ascii_case(&name.replace('-', "_")))
}

pub fn names() -> [&'static str; GAMES.len()] {
    GAMES.map(|it| it.name)
}

/// A phrase that names the built-in games.
pub fn listing() -> String {
    format!("the built-in games are {}", names().join(", "))
}
