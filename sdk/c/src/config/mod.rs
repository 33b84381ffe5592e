//! What a match is, apart from its turns.

pub(crate) mod seats;
mod settings;

use std::ffi::c_char;

use tercio::net::{Lobby, MatchConfig, Settings};
use tercio::replay::{Provenance, SavedGame};
use tercio::{Header, Start, Turn};

use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{OutRecord, StringPool, inputs, narrow, read, slice, text};
use crate::file::{Source, TercioFile};
use crate::status::{Result, TercioStatus, bad_argument, guard};

/// Describes a match: its game, setup, seats and settings. The text and bytes that it hands out
/// are valid until it is freed.
pub struct TercioMatch {
    pub(crate) header: Header,
    pub(crate) settings: Settings,
    /// The turns of a saved game.
    pub(crate) turns: Vec<Turn>,
    /// Who played in it.
    pub(crate) saved_by: Provenance,
    pub(crate) lobby: Option<Lobby>,
    /// About the map that it was made from, a line for each.
    pub(crate) warnings: String,
    pub(crate) texts: StringPool,
}

impl Handle for TercioMatch {
    const TAG: [u8; 8] = *b"trc.mtch";
    const NAME: &str = "match";
}

impl TercioMatch {
    pub(crate) fn new(header: Header) -> Self {
        let (settings, saved_by, warnings, texts) = Default::default();
        Self { header, settings, turns: Vec::new(), saved_by, lobby: None, warnings, texts }
    }

    pub(crate) fn config(&self) -> MatchConfig {
        MatchConfig::new(self.header.clone(), self.settings.clone())
    }
}

/// What every peer of a match starts from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioHeader {
    /// Its sizeof.
    pub size: u32,
    /// The revision of the game's behaviour. Default 1.
    pub revision: u32,
    /// The game's name, of up to 64 bytes.
    pub game: *const c_char,
    /// The seed for the game's dice.
    pub seed: u64,
    /// The match ends with the turn in which this many ticks have run. By default it has no limit.
    pub tick_limit: u64,
    /// The game's own map and rules, which travel to every peer and into the replay.
    pub setup: *const u8,
    /// How many bytes `setup` has.
    pub setup_length: usize,
    /// How many seats there are. Each starts as a player's, on a team of its own.
    pub seats: u32,
    /// Ticks in a second. Default 20.
    pub tick_rate: u32,
    /// Ticks in a turn. By default a turn takes about 100 ms.
    pub ticks_per_turn: u32,
}

inputs!(TercioHeader);

/// Applies the pace and limit that a caller gave, where 0 is the default, and checks the whole.
pub(crate) fn paced(header: Header, ticks_per_turn: u32, tick_limit: u64) -> Result<Header> {
    let mut header = header.with_tick_limit(Some(tick_limit).filter(|&ticks| ticks > 0));
    if ticks_per_turn > 0 {
        header = header.with_ticks_per_turn(narrow(ticks_per_turn, "ticks_per_turn")?);
    }
    header.validate().map_err(bad_argument)?;
    Ok(header)
}

/// Describes a match of your own game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_new(
    header: *const TercioHeader,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| {
        let (out, given) = (OutHandle::new(out)?, read(header, "header")?);
        let tick_rate =
            if given.tick_rate == 0 { 20 } else { narrow(given.tick_rate, "tick_rate")? };
        let start = Start::new(given.seed, tick_rate)
            .with_revision(given.revision.max(1))
            .with_players(narrow(given.seats, "seats")?);
        let setup = slice(given.setup, given.setup_length, "setup")?.to_vec();
        let header = Header::new(text(given.game, "game")?, start, setup);
        out.put(TercioMatch::new(paced(header, given.ticks_per_turn, given.tick_limit)?))
    })
}

/// Describes a match that goes on after the first `turns` turns of a replay, or with 0, from where
/// its players left. It has no time limit. Host it, or create it on a relay; the other players need
/// no file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_resume(
    file: *const TercioFile,
    turns: u64,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| {
        let (out, source) = (OutHandle::new(out)?, Source::new(file, "file")?.open()?);
        let saved =
            if turns == 0 { SavedGame::read(source) } else { SavedGame::read_until(source, turns) };
        let saved = saved?;
        let (saved_by, (header, turns)) = (saved.provenance().clone(), saved.into_parts());
        out.put(TercioMatch { turns, saved_by, ..TercioMatch::new(header) })
    })
}

/// Frees the description. What was made from it is unaffected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_free(r#match: *mut TercioMatch) {
    free(r#match);
}

/// Reads the match's header, with every default resolved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_header(
    r#match: *const TercioMatch,
    out: *mut TercioHeader,
) -> TercioStatus {
    guard(|| {
        let TercioMatch { header, texts, .. } = &mut *lock(r#match)?;
        OutRecord::new(out)?.put(TercioHeader {
            size: 0,
            revision: header.start().revision(),
            game: texts.lend(header.game()),
            seed: header.start().seed(),
            tick_limit: header.tick_limit().unwrap_or(0),
            setup: header.setup().as_ptr(),
            setup_length: header.setup().len(),
            seats: header.start().seats().len() as u32,
            tick_rate: header.start().tick_rate().into(),
            ticks_per_turn: header.ticks_per_turn().into(),
        })
    })
}
