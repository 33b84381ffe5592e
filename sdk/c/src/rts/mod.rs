//! The built-in RTS: over a network, against bots, or from a replay.

mod columns;
mod commands;
mod economy;
mod events;
mod ids;
mod offers;
mod orders;
mod panel;
mod picking;
mod refusal;
mod rules;
mod setup;
mod units;
mod verify;
mod view;
mod widgets;

use std::ffi::c_char;
use std::sync::Arc;
use std::time::Duration;

use tercio::rts::{Rts, StandardBot, UnitColumns, View};
use tercio::session::Builder;
use tercio::sync::StateSync;
use tercio::{Runner, SeatId, Session, Simulation};

use crate::boundary::handle::{Handle, HandleCell, OutHandle, free, lock};
use crate::boundary::{Out, StringPool, TercioSeatId, optional_text};
use crate::config::TercioMatch;
use crate::file::{self, TercioFile, trouble_with};
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::peer::options::{ConnectOptions, Target, TercioPeerOptions};
use crate::peer::{Driver, TercioPeer, named_seat};
use crate::replay::writer::{provenance, recorder};
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, bad_argument, guard, present};

/// A match of the RTS, which the library steps, hashes and repairs. Until a network match has
/// loaded, whatever reads its state gives `TERCIO_NONE`. The text that it hands out is valid until
/// it is freed.
pub struct TercioRts {
    /// Holds the session, so that `tercio_rts_peer` can share it.
    peer: Arc<HandleCell<TercioPeer>>,
    /// The view that was asked for, if one was. An inner `None` is the view without fog.
    viewer: Option<Option<SeatId>>,
    texts: StringPool,
    /// The texts of the widgets that were last read. They change too often to be kept.
    widget_texts: StringPool,
    columns: UnitColumns,
}

impl Handle for TercioRts {
    const TAG: [u8; 8] = *b"trc.rts_";
    const NAME: &str = "rts";
}

impl TercioRts {
    fn new(session: Session<Rts>) -> Self {
        let peer = HandleCell::new(TercioPeer::new(Driver::Rts(session)));
        Self {
            peer,
            viewer: None,
            texts: StringPool::default(),
            widget_texts: StringPool::default(),
            columns: UnitColumns::default(),
        }
    }

    fn with<R>(
        &mut self,
        act: impl FnOnce(&mut Session<Rts>, &mut StringPool) -> Result<R>,
    ) -> Result<R> {
        match &mut self.peer.lock()?.driver {
            Driver::Rts(session) => act(session, &mut self.texts),
            Driver::Caller(_) => unreachable!("the peer was made for the RTS"),
        }
    }

    /// Calls `read` with the session and the chosen view of it.
    fn read(
        &mut self,
        read: impl FnOnce(&Session<Rts>, View<'_>, &mut StringPool) -> Result,
    ) -> Result {
        let viewer = self.viewer;
        self.with(|session, texts| {
            let (rts, viewer) = (present(session.state())?, viewer.unwrap_or(session.seat()));
            read(session, viewer.map_or_else(|| rts.view_all(), |seat| rts.view(seat)), texts)
        })
    }

    /// Calls `look` with the chosen view.
    fn look(&mut self, look: impl FnOnce(View<'_>, &mut StringPool) -> Result) -> Result {
        self.read(|_, view, texts| look(view, texts))
    }
}

fn builder() -> Builder<Rts> {
    Session::builder().with_cloneable_bots(StandardBot::for_seat).with_state_sync(StateSync::new())
}

unsafe fn connect_options(options: *const TercioPeerOptions) -> Result<ConnectOptions> {
    let connect = ConnectOptions::read(options)?;
    connect.config().map_or(Ok(()), |config| config.header().check_game(<Rts>::GAME))?;
    Ok(connect)
}

/// Hosts a match from `tercio_rts_match_new`, as `tercio_peer_host` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_host(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        let host = |address: &str, config, options| builder().host(address, config, options);
        OutHandle::new(out)?.put(TercioRts::new(connect_options(options)?.host(host)?))
    })
}

/// Sets out to join a match, as `tercio_peer_join` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_join(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        let join = |target, options| match target {
            Target::Invited(invitation) => builder().join_by(&invitation, options),
            Target::At(address, trust) => builder().join(&address, trust, options),
        };
        OutHandle::new(out)?.put(TercioRts::new(connect_options(options)?.join(join)?))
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
    guard(|| OutHandle::new(out)?.put(skirmish(r#match, replay_file, false)?))
}

/// As `tercio_rts_skirmish`, but replaces an older replay at `replay_file`. Any other file is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_skirmish_overwriting(
    r#match: *const TercioMatch,
    replay_file: *const c_char,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| OutHandle::new(out)?.put(skirmish(r#match, replay_file, true)?))
}

unsafe fn skirmish(
    r#match: *const TercioMatch,
    replay_file: *const c_char,
    overwrites: bool,
) -> Result<TercioRts> {
    let (path, described) = (optional_text(replay_file, "replay_file")?, lock(r#match)?);
    let builder = match path {
        Some(path) => builder().with_recorder(recorder(path, overwrites)?, provenance(&described)),
        None => builder(),
    };
    let mut session = builder.resume(&described.header, &described.turns)?;
    // This runs no tick, and starts the replay.
    session.update(Duration::ZERO);
    Ok(TercioRts::new(session))
}

/// Copies a skirmish, with its bots and its viewer. The copy goes on by itself, and is not recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_clone(
    rts: *const TercioRts,
    out: *mut *mut TercioRts,
) -> TercioStatus {
    guard(|| {
        let (out, mut rts) = (OutHandle::new(out)?, lock(rts)?);
        let fork = rts.with(|session, _| Ok(session.fork()))?;
        let fork =
            fork.ok_or_else(|| TERCIO_ERROR_STATE.because("only a skirmish can be cloned"))?;
        out.put(TercioRts { viewer: rts.viewer, ..TercioRts::new(fork) })
    })
}

/// Gives the path to which the match is recorded, or `TERCIO_NONE` if it is not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_replay_path(
    rts: *mut TercioRts,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let out = Out::new(out, "out")?;
        lock(rts)?.with(|session, texts| {
            out.put(texts.lend(&present(session.status().replay_path)?.to_string_lossy()))
        })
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
        let (out, file) = (OutHandle::new(out)?, file::Source::new(file, "file")?.open()?);
        out.put(TercioRts::new(Session::replay(file)?))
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
    guard(|| {
        let (out, mut rts) = (OutHandle::new(out)?, lock(rts)?);
        rts.with(|session, _| present(session.client()).map(drop))?;
        out.share(rts.peer.clone())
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
        ticks.put(rts.with(|session, _| {
            if session.client().is_some() {
                return Ok(session.update(Duration::ZERO));
            }
            let ticks_run = |session: &Session<Rts>| session.runner().map_or(0, Runner::ticks);
            let before = ticks_run(session);
            present(session.step())?;
            session.wait_for_replay().map_err(trouble_with("the replay"))?;
            Ok((ticks_run(session) - before) as u32)
        })?)
    })
}

/// Puts a replay where `turns` turns have run, or at its end if it has fewer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_seek(rts: *mut TercioRts, turns: u64) -> TercioStatus {
    guard(|| {
        lock(rts)?.with(|session, _| {
            let sought = session.playback_mut().map(|playback| playback.seek(turns));
            sought.ok_or_else(|| TERCIO_ERROR_STATE.because("only a replay can seek"))
        })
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
        let viewer = named_seat(seat)?;
        let seats = rts.with(|session, _| present(session.header()))?.start().seats().len();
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
    guard(|| {
        OutHandle::new(out)?.put(TercioMatch::new(lock(rts)?.with(|it, _| present(it.header()))?))
    })
}

/// Hashes the state as it stands, without what rollback has predicted. Under state sync, where only
/// the referee has the whole state, it gives `TERCIO_NONE` until the referee's final hash is known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_hash(
    rts: *const TercioRts,
    out: *mut TercioHash,
) -> TercioStatus {
    guard(|| {
        Out::new(out, "out")?.put(TercioHash::of(lock(rts)?.with(|it, _| present(it.hash()))?))
    })
}

/// Copies the outcome so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_outcome(
    rts: *const TercioRts,
    out: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let out = OutHandle::new(out)?;
        let outcome = lock(rts)?.with(|session, _| Ok(present(session.confirmed())?.outcome()))?;
        out.put(TercioOutcome::of(&outcome))
    })
}
