//! Describing a match of the RTS.

use std::ffi::c_char;
use std::io;
use std::path::Path;

use tercio::rts::{GameFolder, MAX_DOCUMENT_BYTES, MAX_SEATS, Map, Rts, Rules, Setup, TICK_RATE};
use tercio::{Header, Runner, Start};

use crate::boundary::handle::{OutHandle, lock};
use crate::boundary::{Out, TercioBool, inputs, read, text};
use crate::config::{TercioMatch, paced};
use crate::file::{self, Source, TercioFile};
use crate::status::{Result, TercioStatus, bad_argument, guard};

/// The RTS's ticks in a second.
pub const TERCIO_RTS_TICK_RATE: u32 = 20;

/// The most seats in a match of the RTS.
pub const TERCIO_RTS_MAX_SEATS: u32 = 30;

const _: () = assert!(TERCIO_RTS_TICK_RATE == TICK_RATE as u32);
const _: () = assert!(TERCIO_RTS_MAX_SEATS as usize == MAX_SEATS);

/// What a match of the RTS starts from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioRtsSetup {
    /// Its sizeof.
    pub size: u32,
    /// 1 to `TERCIO_RTS_MAX_SEATS`. Each starts as a player's, on a team of its own.
    pub seats: u32,
    /// The seed for the dice, and for what the map lacks.
    pub seed: u64,
    /// The match ends with the turn in which this many ticks have run. By default it has no limit.
    pub tick_limit: u64,
    /// A Moving AI or Tiled map. One in memory cannot refer to other files. By default one is generated.
    pub map: *const TercioFile,
    /// A rules file. One in memory can extend only the built-in rules. By default the built-in rules.
    pub rules: *const TercioFile,
    /// Ticks in a turn. Default 2.
    pub ticks_per_turn: u32,
    /// Extra soldiers for each seat.
    pub army: u32,
    /// Whether to leave out the starting bases and the victory rule.
    pub sandbox: TercioBool,
}

inputs!(TercioRtsSetup);

/// Reads a file that a map or rules file names.
fn beside(source: &Source<'_>, name: &str) -> io::Result<Vec<u8>> {
    if source.data.is_some() {
        return Err(io::Error::other("a file in memory cannot refer to other files"));
    }
    let path = Path::new(source.name).with_file_name(name);
    file::read_up_to(file::open(&path)?, Map::MAX_FILE_BYTES)
}

/// The setup, and the warnings about its map and rules.
unsafe fn load(given: &TercioRtsSetup, seats: u16) -> Result<(Setup, Vec<String>)> {
    let (map, mut warnings) = if given.map.is_null() {
        (Map::generate(seats, given.seed), Vec::new())
    } else {
        let source = Source::new(given.map, "map")?;
        let bytes = source.bytes(Map::MAX_FILE_BYTES)?;
        let map =
            Map::parse_with(source.name, &bytes, |it| beside(&source, it)).map_err(bad_argument)?;
        let warnings = map.warnings();
        let ready = if given.sandbox == 0 { map.prepared(seats, given.seed) } else { Ok(map) };
        (ready.map_err(bad_argument)?, warnings)
    };
    let rules = if given.rules.is_null() {
        Rules::built_in()
    } else {
        let source = Source::new(given.rules, "rules")?;
        let bytes = source.bytes(MAX_DOCUMENT_BYTES)?;
        Rules::parse_with(source.name, &bytes, |it| beside(&source, it)).map_err(bad_argument)?
    };
    warnings.extend(rules.warnings().iter().map(ToString::to_string));
    let setup = Setup::new(map, rules).with_army(given.army);
    Ok((if given.sandbox == 0 { setup } else { setup.sandbox() }, warnings))
}

/// Describes a match of the RTS. A mistake in the map or rules is named with its file and line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_match_new(
    setup: *const TercioRtsSetup,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| describe(setup, out, |given, start| load(given, start.seats().len() as u16)))
}

/// Describes a match of the custom game in `folder`, which has a map, `rules.toml` and `script.rhai`.
/// Those replace the `map`, `rules` and `sandbox` of `setup`, which must be left unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_custom_match_new(
    setup: *const TercioRtsSetup,
    folder: *const c_char,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    let load = |given: &TercioRtsSetup, start: &Start| {
        if !given.map.is_null() || !given.rules.is_null() || given.sandbox != 0 {
            return Err(bad_argument("a custom game has its own `map`, `rules` and `sandbox`"));
        }
        let game = GameFolder::read(text(folder, "folder")?.as_ref()).map_err(bad_argument)?;
        Ok((game.setup(start).map_err(bad_argument)?.with_army(given.army), game.warnings))
    };
    guard(|| describe(setup, out, load))
}

/// `load` gives the setup, and the warnings about its files.
unsafe fn describe(
    setup: *const TercioRtsSetup,
    out: *mut *mut TercioMatch,
    load: impl FnOnce(&TercioRtsSetup, &Start) -> Result<(Setup, Vec<String>)>,
) -> Result {
    let (out, given) = (OutHandle::new(out)?, read(setup, "setup")?);
    if !(1..=MAX_SEATS).contains(&(given.seats as usize)) {
        return Err(bad_argument(format_args!("`seats` must be 1 to {MAX_SEATS}")));
    }
    let start = Start::new(given.seed, TICK_RATE).with_players(given.seats as u16);
    let (setup, warnings) = load(&given, &start)?;
    let teams = setup.script().and_then(|it| it.teams()).unwrap_or(u16::MAX);
    let seats: Vec<_> =
        start.seats().iter().map(|it| it.clone().with_team(it.team() % teams)).collect();
    let header = Header::of::<Rts>(&setup, start.with_seats(seats));
    let header = paced(header, given.ticks_per_turn, given.tick_limit)?;
    // A setup that the game would refuse fails here, before any player has joined.
    Runner::<Rts>::new(&header)?;
    let warnings = warnings.into_iter().map(|line| line + "\n").collect();
    out.put(TercioMatch { warnings, ..TercioMatch::new(header) })
}

/// Gives the warnings about the map and rules that `tercio_rts_match_new` read, a line for each. Show
/// them to whoever chose those. The text is empty if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_match_warnings(
    r#match: *const TercioMatch,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let (out, mut described) = (Out::new(out, "out")?, lock(r#match)?);
        let warnings = described.warnings.clone();
        out.put(described.texts.lend(&warnings))
    })
}
