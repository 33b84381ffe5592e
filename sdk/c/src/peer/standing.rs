//! How a peer and its match stand.

use std::ffi::c_char;

use TercioEnding::*;
use tercio::net::{Confirmation, Ending};

use super::TercioPeer;
use crate::boundary::handle::{OutHandle, lock};
use crate::boundary::{OutRecord, StringPool, TercioBool, TercioSeatId, fill, records, seat_to};
use crate::config::TercioMatch;
use crate::hash::TercioHash;
use crate::outcome::TercioOutcome;
use crate::status::{TercioStatus, guard, present};

/// How a match ended for one peer, and who stands behind its result. Any value but
/// `TERCIO_ENDING_NONE` means that it has ended.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioEnding {
    /// It goes on.
    TERCIO_ENDING_NONE = 0,
    /// It finished, and a referee simulated it.
    TERCIO_ENDING_REFEREED = 1,
    /// It finished, and a majority reported one result.
    TERCIO_ENDING_AGREED = 2,
    /// It finished, and the players reported different results.
    TERCIO_ENDING_DISPUTED = 3,
    /// It finished, and too few players reported a result.
    TERCIO_ENDING_UNCONFIRMED = 4,
    /// This peer left by choice.
    TERCIO_ENDING_QUIT = 5,
    /// This peer could not go on.
    TERCIO_ENDING_FAILED = 6,
}

/// A peer's status. What it points to is valid until the next such reading.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioPeerInfo {
    /// Its sizeof.
    pub size: u32,
    /// Whether and how the match has ended.
    pub ending: TercioEnding,
    /// This player's seat. A spectator has none, nor has a peer that has not joined yet.
    pub seat: TercioSeatId,
    /// The hosting player, or `TERCIO_NO_SEAT` under a dedicated relay.
    pub host: TercioSeatId,
    /// The address of this peer's socket. Guests of a host join its port.
    pub address: *const c_char,
    /// The fingerprint of this peer's identity. Guests of a host pin it.
    pub fingerprint: *const c_char,
    /// Why the peer failed, or "".
    pub failure: *const c_char,
    /// Why the replay is not being written at present, or "".
    pub recording_trouble: *const c_char,
    /// The final hash that the host announced, if it has.
    pub final_hash: TercioHash,
    /// Where the present lies between the last tick and the next, from 0 to 1, for smooth drawing.
    pub tick_progress: f32,
    /// Whether the match is paused.
    pub is_paused: TercioBool,
    /// Whether this peer is connected, and has no backlog of turns to run.
    pub is_current: TercioBool,
    /// Where the match is recorded, or "". Read it again after `tercio_peer_close`, which may move or
    /// remove the file.
    pub replay_file: *const c_char,
    /// Why the options' `home` cannot be used, or "". Play goes on without it.
    pub home_trouble: *const c_char,
    /// The word with which others join this match, as their `address`. It is "" until a guest has
    /// reached its host.
    pub invitation: *const c_char,
}

/// How a match has gone on one peer so far.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioReport {
    /// Its sizeof.
    pub size: u32,
    /// The latest hash of its own state.
    pub hash: TercioHash,
    /// The turns that it has played.
    pub turns: u64,
    /// Commands that it accepted from its game.
    pub commands_sent: u64,
    /// Those that it has seen run.
    pub commands_executed: u64,
    /// Those dropped as too old.
    pub commands_expired: u64,
    /// Those that ran in a later turn than they were meant for.
    pub commands_merged: u64,
    /// The median time from giving a command to the tick that shows it, or 0 before any.
    pub latency_p50_ms: u64,
    /// The 99th percentile of the same.
    pub latency_p99_ms: u64,
    /// How long the game stood still or slowed down for the network.
    pub stall_ms: u64,
    /// UDP payload sent.
    pub bytes_up: u64,
    /// UDP payload received.
    pub bytes_down: u64,
    /// How often a host let it in again.
    pub reconnects: u64,
    /// The desyncs that it has heard of, on any peer.
    pub desyncs: u64,
    /// How often its own state was put right.
    pub repairs: u64,
    /// How often it took back ticks that it had run.
    pub rollbacks: u64,
    /// How many ticks it took back for a wrong guess.
    pub rollback_ticks: u64,
    /// How many of the ticks that it shows now are not confirmed.
    pub predicted_ticks: u64,
}

records!(TercioPeerInfo, TercioReport);

fn summary(ending: Option<Ending>) -> (TercioEnding, TercioHash, String) {
    let plain = |ending| (ending, TercioHash::default(), String::new());
    match ending {
        None => plain(TERCIO_ENDING_NONE),
        Some(Ending::Finished(verdict)) => {
            let ending = match verdict.confirmation() {
                Confirmation::Refereed => TERCIO_ENDING_REFEREED,
                Confirmation::Agreed => TERCIO_ENDING_AGREED,
                Confirmation::Disputed => TERCIO_ENDING_DISPUTED,
                _ => TERCIO_ENDING_UNCONFIRMED,
            };
            (ending, TercioHash::of(verdict.final_hash()), String::new())
        }
        Some(Ending::Failed(why)) => (TERCIO_ENDING_FAILED, TercioHash::default(), why.to_string()),
        Some(_) => plain(TERCIO_ENDING_QUIT),
    }
}

/// Reads how the peer stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_info(
    peer: *mut TercioPeer,
    out: *mut TercioPeerInfo,
) -> TercioStatus {
    guard(|| {
        let (out, mut peer, mut texts) = (OutRecord::new(out)?, lock(peer)?, StringPool::default());
        let net = peer.net();
        let (ending, final_hash, failure) = summary(net.ending());
        let info = TercioPeerInfo {
            size: 0,
            ending,
            seat: seat_to(net.seat()),
            host: seat_to(net.hosting_player()),
            address: texts.lend(&net.address().to_string()),
            fingerprint: texts.lend(&net.fingerprint().to_string()),
            failure: texts.lend(&failure),
            recording_trouble: texts.lend(&net.recording_trouble().unwrap_or_default()),
            replay_file: texts.lend(&net.replay_path().unwrap_or("".as_ref()).to_string_lossy()),
            home_trouble: texts.lend(net.home_trouble().unwrap_or_default()),
            invitation: texts.lend(&net.invitation().map(|it| it.to_string()).unwrap_or_default()),
            final_hash,
            tick_progress: net.tick_progress(),
            is_paused: net.is_paused().into(),
            is_current: net.is_current().into(),
        };
        peer.info_texts = texts;
        out.put(info)
    })
}

/// Reads the peer's figures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_report(
    peer: *const TercioPeer,
    out: *mut TercioReport,
) -> TercioStatus {
    guard(|| {
        let report = lock(peer)?.net().report();
        OutRecord::new(out)?.put(TercioReport {
            size: 0,
            hash: TercioHash::of(report.final_hash),
            turns: report.turns,
            commands_sent: report.commands_sent,
            commands_executed: report.commands_executed,
            commands_expired: report.commands_expired,
            commands_merged: report.commands_merged,
            latency_p50_ms: report.latency_p50_ms.unwrap_or(0),
            latency_p99_ms: report.latency_p99_ms.unwrap_or(0),
            stall_ms: report.stall_ms,
            bytes_up: report.bytes_up,
            bytes_down: report.bytes_down,
            reconnects: report.reconnects,
            desyncs: report.desyncs,
            repairs: report.repairs,
            rollbacks: report.rollbacks,
            rollback_ticks: report.rollback_ticks,
            predicted_ticks: report.predicted_ticks,
        })
    })
}

/// Copies the match as it stands, with the lobby's seats. Gives `TERCIO_NONE` until the host has
/// sent it. It is final from `TERCIO_STEP_START` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_match(
    peer: *const TercioPeer,
    out: *mut *mut TercioMatch,
) -> TercioStatus {
    guard(|| {
        let (out, mut peer) = (OutHandle::new(out)?, lock(peer)?);
        // The lobby is read first: once it is closed, the header has the final seats.
        let (lobby, mut header) = (peer.net().lobby(), present(peer.net().header())?);
        if let Some(lobby) = lobby.as_ref().filter(|lobby| !lobby.is_closed()) {
            let seats = lobby.seats().iter().map(|place| place.seat().clone());
            let start = header.start().clone().with_seats(seats);
            header = header.with_start(start);
        }
        let mut described = TercioMatch::new(header);
        (described.settings, described.lobby) = (present(peer.net().settings())?, lobby);
        out.put(described)
    })
}

/// Copies the outcome that the host announced, or gives `TERCIO_NONE` unless the match finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_outcome(
    peer: *const TercioPeer,
    out: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| match (OutHandle::new(out)?, lock(peer)?.net().ending()) {
        (out, Some(Ending::Finished(verdict))) => out.put(TercioOutcome::of(verdict.outcome())),
        _ => present(None),
    })
}

/// Lists the bots' seats for which this peer gives commands. They pass on when a player leaves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_bots(
    peer: *const TercioPeer,
    out: *mut TercioSeatId,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| fill((out, capacity, count), lock(peer)?.net().bots().into_iter().map(seat_to)))
}
