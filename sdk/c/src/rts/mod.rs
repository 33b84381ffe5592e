//! The built-in RTS: over a network, against bots, or from a replay.

mod commands;
mod events;
mod ids;
mod orders;
mod picking;
mod refusal;
mod rules;
mod setup;
mod source;
mod units;
mod verify;
mod view;

use std::ffi::c_char;

use tercio::net::Client;
use tercio::replay::Playback;
use tercio::rts::{Rts, View};
use tercio::{Occupant, SeatId, Simulation};

use self::source::{Local, Online, Source};
use crate::boundary::handle::{Birth, Handle, free, lock};
use crate::boundary::{Out, TERCIO_NO_SEAT, TercioSeatId, Texts, optional_text, seat_from};
use crate::config::TercioMatch;
use crate::file::{self, TercioFile};
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::peer::TercioPeer;
use crate::peer::options::{Entrance, TercioPeerOptions};
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, bad_argument, guard, present};

/// A match of the RTS, which the library steps, hashes and repairs. Until a network match has
/// loaded, whatever reads its state gives `TERCIO_NONE`. The text that it hands out is valid until
/// it is freed.
pub struct TercioRts {
    source: Source,
    /// Whose view was asked for, if one was; within that, `None` has no fog.
    viewer: Option<Option<SeatId>>,
    events: Vec<events::Heard>,
    texts: Texts,
}

impl Handle for TercioRts {
    const TAG: [u8; 8] = *b"trc.rts_";
    const NAME: &str = "rts";
}

impl TercioRts {
    fn new(source: Source) -> Self {
        Self { source, viewer: None, events: Vec::new(), texts: Texts::default() }
    }

    /// Shows `look` the match through the chosen eyes.
    fn look(&mut self, look: impl FnOnce(View<'_>, &mut Texts) -> Result) -> Result {
        let viewer = self.viewer.map_or_else(|| self.source.own_seat(), Ok)?;
        self.source.with_state(|rts| {
            look(viewer.map_or_else(|| rts.view_all(), |seat| rts.view(seat)), &mut self.texts)
        })
    }
}

unsafe fn entrance(options: *const TercioPeerOptions) -> Result<Entrance> {
    let entrance = Entrance::read(options)?;
    entrance.config().map_or(Ok(()), |config| config.header().check_game(<Rts>::GAME))?;
    Ok(entrance)
}

/// Hosts a match from `tercio_rts_match_new`, as `tercio_peer_host` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_host(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        Birth::new(out)?.put(TercioRts::new(Online::on(entrance(options)?.host(Client::host)?)))
    })
}

/// Sets out to join a match, as `tercio_peer_join` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_join(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        Birth::new(out)?.put(TercioRts::new(Online::on(entrance(options)?.join(Client::join)?)))
    })
}

/// Starts a match without a network. The standard bot plays the bots' seats, and you command the
/// others. It is recorded to `replay_file`, unless that is NULL. If that name is taken, the replay
/// gets a free one beside it, which `tercio_rts_replay_path` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_skirmish(
    r#match: *const TercioMatch,
    replay_file: *const c_char,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| Birth::new(out)?.put(skirmish(r#match, replay_file, false)?))
}

/// As `tercio_rts_skirmish`, but replaces an older replay at `replay_file`. Any other file is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_skirmish_overwriting(
    r#match: *const TercioMatch,
    replay_file: *const c_char,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| Birth::new(out)?.put(skirmish(r#match, replay_file, true)?))
}

unsafe fn skirmish(
    r#match: *const TercioMatch,
    replay_file: *const c_char,
    overwrites: bool,
) -> Result<TercioRts> {
    let path = optional_text(replay_file, "replay_file")?;
    Ok(TercioRts::new(Source::Local(Box::new(Local::start(&*lock(r#match)?, path, overwrites)?))))
}

/// Gives the path to which the match is recorded, or `TERCIO_NONE` if it is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_replay_path(
    rts: *mut TercioRts,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let (out, rts) = (Out::new(out, "out")?, &mut *lock(rts)?);
        out.put(rts.texts.lend(&present(rts.source.replay_path()?)?))
    })
}

/// Opens a replay at its start. One that is cut or damaged plays as far as it is sound. One
/// whose turns or header fail its digest or signature is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_playback(
    file: *const TercioFile,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        let (out, file) = (Birth::new(out)?, file::Source::new(file, "file")?.open()?);
        out.put(TercioRts::new(Source::Replay(Box::new(Playback::open_lazily(file)?))))
    })
}

/// Frees the match. A skirmish that had not ended leaves a cut replay, which can be resumed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_free(rts: *mut TercioRts) {
    free(rts);
}

/// Gives a handle on the peer of a network match, for its lobby, events, requests and figures.
/// Free it too, before or after the match. Gives `TERCIO_NONE` for a skirmish or a replay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_peer(
    rts: *const TercioRts,
    out: *mut *mut TercioPeer,
) -> TercioStatus {
    guard(|| match (Birth::new(out)?, &lock(rts)?.source) {
        (out, Source::Online(online)) => out.share(online.peer.clone()),
        _ => present(None),
    })
}

/// Moves the match on, and sets `*ticks` to how many ran; `ticks` may be NULL. A network match runs
/// those that are due and never waits: call it each frame. A skirmish or a replay runs one turn,
/// and gives `TERCIO_NONE` after its last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_update(rts: *mut TercioRts, ticks: *mut u32) -> TercioStatus {
    guard(|| {
        let (ticks, rts) = (Out::optional(ticks, "ticks")?, &mut *lock(rts)?);
        ticks.put(0)?;
        rts.events.clear();
        ticks.put(rts.source.update(&mut rts.events)?)
    })
}

/// Puts a replay where `turns` turns have run, or at its end if it has fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_seek(rts: *mut TercioRts, turns: u64) -> TercioStatus {
    guard(|| {
        let rts = &mut *lock(rts)?;
        let Source::Replay(playback) = &mut rts.source else {
            return Err(TERCIO_ERROR_STATE.because("only a replay can seek"));
        };
        playback.seek(turns);
        rts.events.clear();
        Ok(())
    })
}

/// Reads the match from now on as `seat` knows it, or with `TERCIO_NO_SEAT`, without fog. At first
/// it is read as this player, or as the first player of a skirmish, or else without fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_set_viewer(
    rts: *mut TercioRts,
    seat: TercioSeatId,
) -> TercioStatus {
    guard(|| {
        let mut rts = lock(rts)?;
        let viewer = (seat != TERCIO_NO_SEAT).then(|| seat_from(seat)).transpose()?;
        let seats = rts.source.header()?.start().seats().len();
        if viewer.is_some_and(|seat| seat.index() >= seats) {
            return Err(bad_argument(format_args!("there is no seat {seat} among {seats}")));
        }
        rts.viewer = Some(viewer);
        Ok(())
    })
}

/// Copies the match's header and seats. `tercio_peer_match` adds a network match's lobby and settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_match(
    rts: *const TercioRts,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| Birth::new(out)?.put(TercioMatch::new(lock(rts)?.source.header()?)))
}

/// Hashes the state as it stands, without what rollback has predicted. Under state sync, where only
/// the referee has the whole state, it gives `TERCIO_NONE` until the referee's final hash is known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_hash(
    rts: *const TercioRts,
    out: *mut TercioHash,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(TercioHash::of(lock(rts)?.source.hash()?)))
}

/// Copies the outcome so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_outcome(
    rts: *const TercioRts,
    out: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| Birth::new(out)?.put(TercioOutcome::of(&lock(rts)?.source.outcome()?)))
}

fn seats_of(header: &tercio::Header, occupant: Occupant) -> impl Iterator<Item = SeatId> {
    let seats = (0..).map(SeatId).zip(header.start().seats());
    seats.filter(move |(_, seat)| seat.occupant() == occupant).map(|(id, _)| id)
}
