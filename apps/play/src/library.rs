//! The player's own files: maps, custom games, replays and saved games.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tercio::net::{Home, LobbySeat};
use tercio::replay::{Creator, Provenance, SavedGame, SeatHolder, Writer};
use tercio::{Occupant, Session, Simulation};
use tercio_common::failure::{Failure, Result};
use tercio_common::files;
use tercio_common::game::GameName;

use crate::games::Games;
use crate::launch;
use crate::platform::{self, Entry, IS_BROWSER};

pub const MAPS: &str = "maps";
pub const GAMES: &str = "games";
pub const REPLAYS: &str = "replays";
pub const SAVES: &str = "saves";
/// A list shows this many of a folder's newest files.
const MAX_LISTED: usize = 200;

/// Tells a person where to put `what`, which belong in this folder of the home.
pub fn advice(what: &str, folder: &str) -> String {
    match Home::from_env().folder(folder) {
        Err(error) => error.to_string(),
        Ok(_) if IS_BROWSER && folder == GAMES => {
            "A browser plays these, and any game that others host.".into()
        }
        Ok(_) if IS_BROWSER => format!("Drop {what} on this page."),
        Ok(path) => format!("Put {what} in {}", path.display()),
    }
}

/// What a folder of the home holds.
pub fn newest_first(folder: &str) -> Vec<Entry> {
    let mut all = platform::entries(folder);
    all.sort_by_key(|it| it.age);
    all.truncate(MAX_LISTED);
    all
}

/// The player's map files, by name. Tilesets may lie beside them.
pub fn maps() -> Vec<PathBuf> {
    by_name(MAPS, |path| !path.is_dir() && has_extension(path, &["tmx", "tmj", "map"]))
}

/// The folders of the player's custom games, by name.
pub fn games() -> Vec<PathBuf> {
    by_name(GAMES, Path::is_dir)
}

fn by_name(folder: &str, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut paths: Vec<_> = newest_first(folder).into_iter().map(|it| it.path).collect();
    paths.retain(|path| is_wanted(path));
    paths.sort();
    paths
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A replay or a saved game, as its list shows it.
pub struct Recording {
    pub path: PathBuf,
    pub age: Duration,
    pub game: GameName,
    /// Its custom game, or else its map.
    pub title: String,
    pub names: Vec<String>,
    /// How many of its seats were people's.
    pub people: usize,
    pub length: Duration,
    pub can_go_on: bool,
}

/// The recordings in a folder of the home. One that is damaged can still be watched in part.
pub fn recordings(folder: &str, games: Games) -> Vec<Recording> {
    let read = |Entry { path, age }| {
        let saved = SavedGame::read(launch::open_replay(&path).ok()?).ok();
        let header = saved.as_ref().map(SavedGame::header);
        let seats = || header.into_iter().flat_map(|it| it.start().seats());
        let turns = saved.as_ref().map_or(0, |it| it.turns().len() as u64);
        let game = header.and_then(|it| GameName::recorded_as(it.game())).unwrap_or_default();
        let offer = header.map(games.functions(game).offer).unwrap_or_default();
        Some(Recording {
            game,
            title: offer
                .preview
                .filter(|_| offer.title.is_empty())
                .map_or(offer.title, |it| it.caption),
            names: seats()
                .filter(|it| it.occupant() != Occupant::Empty)
                .map(|it| it.name().to_owned())
                .collect(),
            people: seats().filter(|it| it.occupant() == Occupant::Player).count(),
            length: header.map(|it| it.game_time(turns)).unwrap_or_default(),
            can_go_on: saved.as_ref().is_some_and(|it| !it.was_decided()),
            path,
            age,
        })
    };
    newest_first(folder)
        .into_iter()
        .filter(|it| has_extension(&it.path, &["tercio"]))
        .filter_map(read)
        .collect()
}

/// Writes the match so far as a saved game. It never replaces another.
pub fn save(session: &mut Session<impl Simulation>, name: &str) -> Result<PathBuf> {
    let lacks_turns = || Failure::input("this player does not have all of the match's turns yet");
    let header = session.header().ok_or_else(lacks_turns)?;
    let is_mid_turn = |session: &Session<_>| {
        session.confirmed().is_some_and(|it| it.ticks() % u64::from(header.ticks_per_turn()) > 0)
    };
    // A skirmish runs on to the end of a turn, with any orders that were given in a pause.
    while (is_mid_turn(session) || session.status().report.commands_pending > 0)
        && session.step().is_some()
    {}
    let count = session.confirmed().map_or(0, |it| it.turns());
    let turns: Option<Vec<_>> = (0..count).map(|number| session.turn(number)).collect();
    let turns = turns.ok_or_else(lacks_turns)?;
    let check = count.checked_sub(1).zip(session.hash()).filter(|_| !is_mid_turn(session));
    let stem: String = name
        .trim()
        .chars()
        .map(|it| if it.is_alphanumeric() || it == ' ' { it } else { '-' })
        .collect();
    let path =
        Home::from_env().folder(SAVES).map_err(Failure::input)?.join(format!("{stem}.tercio"));
    let status = session.status();
    let holder = |seat: &LobbySeat| SeatHolder::new(seat.identity().map(|it| it.to_string()), None);
    let holders = status.lobby.iter().flat_map(|it| it.seats()).map(holder);
    let provenance =
        Provenance::new(Creator::Player).with_recorded_by(status.seat).with_seats(holders);
    let written = files::write(&path, false, |sink| {
        let mut writer = Writer::new(sink, &header, &provenance)?;
        turns.iter().try_for_each(|turn| writer.turn(turn))?;
        check.into_iter().try_for_each(|(turn, hash)| writer.check(turn, hash))?;
        writer.flush()
    });
    written.map_err(|cause| Failure::file(&path, cause))
}
