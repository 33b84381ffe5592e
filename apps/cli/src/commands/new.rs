//! `tercio new`: starts a custom game.

use std::fs;
use std::path::PathBuf;

use serde_json::json;
use tercio::rts::Script;
use tercio_games::{STARTER, STARTER_TEST};

use crate::failure::{Failure, Result, Status};
use crate::output::Output;
use crate::{custom, text};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make. One that exists must have none of the game's files
    folder: PathBuf,

    /// Start from a copy of a built-in game: tower_defence, lane_battle or frenzy
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
}

pub fn run(Args { folder, from }: Args, out: &Output) -> Result<Status> {
    let unknown = || Failure::input(format_args!("--from names no game; {}", custom::listing()));
    let game = from.as_deref().map_or(Some(&STARTER), custom::built_in).ok_or_else(unknown)?;
    let mut files =
        vec![("map.tmx", game.map), ("rules.toml", game.rules), (Script::FILE_NAME, game.script)];
    files.extend(from.is_none().then_some(("test.toml", STARTER_TEST)));
    let cannot = |error| Failure::file(&folder, format_args!("cannot write there: {error}"));
    fs::create_dir_all(&folder).map_err(cannot)?;
    for entry in fs::read_dir(&folder).map_err(cannot)? {
        let entry = entry.map_err(cannot)?;
        if files.iter().any(|(name, _)| entry.file_name().eq_ignore_ascii_case(name)) {
            return Err(Failure::file(&entry.path(), "this exists; name a new folder"));
        }
    }
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(cannot)?;
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    out.emit(&json!({ "folder": folder.to_string_lossy(), "files": names }), || {
        let (names, folder) = (names.join(", "), text::shell_word(&folder.to_string_lossy()));
        format!("Wrote {names}. Check the game and play it with:\n  tercio check {folder}\n  tercio-play --custom {folder}")
    });
    Ok(Status::Success)
}
