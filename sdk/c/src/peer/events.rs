//! News about the lobby, the players and the link.

use std::ffi::{CString, c_char};

use TercioEventKind::*;
use tercio::net::{Ending, Event, Route};
use tercio::{LeaveReason, SeatId};

use super::TercioPeer;
use crate::boundary::handle::lock;
use crate::boundary::{OutRecord, TercioSeatId, records, seat_to};
use crate::status::{TercioStatus, c_text, guard, present};

/// What an event tells.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioEventKind {
    /// The host has let this peer in, to `seat`.
    TERCIO_EVENT_JOINED = 1,
    /// The seats or the setup have changed. `tercio_peer_match` has them.
    TERCIO_EVENT_LOBBY = 2,
    /// Play has begun on this peer, and it takes commands.
    TERCIO_EVENT_STARTED = 3,
    /// `seat` said `text`; to its team alone if `value` is 1.
    TERCIO_EVENT_CHAT = 4,
    /// `seat` paused the match.
    TERCIO_EVENT_PAUSED = 5,
    /// `seat` ended the pause, or it ran out.
    TERCIO_EVENT_RESUMED = 6,
    /// The speed is now `value` thousandths.
    TERCIO_EVENT_SPEED = 7,
    /// Of the other players, just `seats` are silent, far behind, holding up play or still loading.
    TERCIO_EVENT_LAGGING = 8,
    /// Play goes on without `seat` for now.
    TERCIO_EVENT_AWAY = 9,
    /// `seat` has left. `text` is "quit", "timed_out", "voted_out", "never_loaded", "desynced" or "removed".
    TERCIO_EVENT_LEFT = 10,
    /// `seat` was away or had left, and plays again.
    TERCIO_EVENT_RETURNED = 11,
    /// `seat` hosts now; with a majority if `value` is 1.
    TERCIO_EVENT_HOST_CHANGED = 12,
    /// The host has been out of reach for two seconds. The peer keeps trying.
    TERCIO_EVENT_LINK_LOST = 13,
    /// A host is within reach again.
    TERCIO_EVENT_RECONNECTED = 14,
    /// The command with the id `value` was dropped.
    TERCIO_EVENT_EXPIRED = 15,
    /// The state of `seat` diverged from the others' in turn `value`. `text` is the report.
    TERCIO_EVENT_DESYNC = 16,
    /// This peer's state was wrong, and has been put right.
    TERCIO_EVENT_REPAIRED = 17,
    /// The host refused a request, for the reason `text`.
    TERCIO_EVENT_DENIED = 18,
    /// The match is over for this peer, and no event follows. If it failed, `text` says why.
    TERCIO_EVENT_ENDED = 19,
    /// `seat` is defeated and only watches, whether or not it had left in the meantime.
    TERCIO_EVENT_RETIRED = 20,
    /// `value` spectators, and no others, watch. `text` has a line for each: how many milliseconds
    /// it stays behind, a space, and its name.
    TERCIO_EVENT_SPECTATORS = 21,
    /// This spectator is kept `value` milliseconds of game time behind, until the match ends.
    TERCIO_EVENT_KEPT_BEHIND = 22,
    /// `value` events were discarded here, because nobody took them and 1,024 more followed.
    TERCIO_EVENT_MISSED = 23,
    /// The match that an earlier process left in `home` was not found again, so any lobby that follows
    /// is another match's. `text` is the path of its replay, which is a saved game, or "".
    TERCIO_EVENT_MATCH_NOT_FOUND = 24,
    /// A guest's way to its host has been found, or has changed. `text` is "direct" or "forwarded".
    TERCIO_EVENT_ROUTE = 25,
    /// A new player, whose name is `text`, has taken over the bot's seat `seat`.
    TERCIO_EVENT_TOOK_SEAT = 26,
}

/// An event of the lobby, the players or the link. What it points to is valid until the next poll for an event.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioEvent {
    /// Its sizeof.
    pub size: u32,
    /// Which fields count.
    pub kind: TercioEventKind,
    /// A number.
    pub value: u64,
    /// Untrusted text, or "".
    pub text: *const c_char,
    /// Several players.
    pub seats: *const TercioSeatId,
    /// How many `seats` has.
    pub seat_count: usize,
    /// A player, or `TERCIO_NO_SEAT`.
    pub seat: TercioSeatId,
}

records!(TercioEvent);

/// What the latest event points to.
#[derive(Default)]
pub(super) struct Buffers {
    text: CString,
    seats: Vec<TercioSeatId>,
}

impl Buffers {
    fn begin(&mut self, event: &Event) -> Option<TercioEvent> {
        let (kind, seat, value) = summary(event)?;
        self.text = c_text(&words(event));
        self.seats.clear();
        if let Event::Lagging(seats) = event {
            self.seats.extend(seats.iter().copied().map(seat_to));
        }
        let (text, seats, seat_count) = (self.text.as_ptr(), self.seats.as_ptr(), self.seats.len());
        Some(TercioEvent { size: 0, kind, value, text, seats, seat_count, seat: seat_to(seat) })
    }
}

fn summary(event: &Event) -> Option<(TercioEventKind, Option<SeatId>, u64)> {
    Some(match *event {
        Event::Joined { seat, .. } => (TERCIO_EVENT_JOINED, seat, 0),
        Event::Lobby(_) => (TERCIO_EVENT_LOBBY, None, 0),
        Event::Started => (TERCIO_EVENT_STARTED, None, 0),
        Event::Chat { from, team_only, .. } => (TERCIO_EVENT_CHAT, from, team_only.into()),
        Event::Paused(seat) => (TERCIO_EVENT_PAUSED, Some(seat), 0),
        Event::Resumed(seat) => (TERCIO_EVENT_RESUMED, seat, 0),
        Event::Speed(permille) => (TERCIO_EVENT_SPEED, None, permille.into()),
        Event::Lagging(_) => (TERCIO_EVENT_LAGGING, None, 0),
        Event::Away(seat) => (TERCIO_EVENT_AWAY, Some(seat), 0),
        Event::Left(seat, _) => (TERCIO_EVENT_LEFT, Some(seat), 0),
        Event::Returned(seat) => (TERCIO_EVENT_RETURNED, Some(seat), 0),
        Event::HostChanged { host, majority, .. } => {
            (TERCIO_EVENT_HOST_CHANGED, Some(host), majority.into())
        }
        Event::LinkLost => (TERCIO_EVENT_LINK_LOST, None, 0),
        Event::Reconnected => (TERCIO_EVENT_RECONNECTED, None, 0),
        Event::Expired(id) => (TERCIO_EVENT_EXPIRED, None, id.0),
        Event::Desync(ref report) => (TERCIO_EVENT_DESYNC, report.player(), report.turn()),
        Event::Repaired => (TERCIO_EVENT_REPAIRED, None, 0),
        Event::Denied(_) => (TERCIO_EVENT_DENIED, None, 0),
        Event::Ended(_) => (TERCIO_EVENT_ENDED, None, 0),
        Event::Retired(seat) => (TERCIO_EVENT_RETIRED, Some(seat), 0),
        Event::Spectators(ref all) => (TERCIO_EVENT_SPECTATORS, None, all.len() as u64),
        Event::KeptBehind(ms) => (TERCIO_EVENT_KEPT_BEHIND, None, ms.into()),
        Event::Missed(count) => (TERCIO_EVENT_MISSED, None, count),
        Event::MatchNotFound(_) => (TERCIO_EVENT_MATCH_NOT_FOUND, None, 0),
        Event::Route(_) => (TERCIO_EVENT_ROUTE, None, 0),
        Event::TookSeat { seat, .. } => (TERCIO_EVENT_TOOK_SEAT, Some(seat), 0),
        _ => return None,
    })
}

fn words(event: &Event) -> String {
    match event {
        Event::Chat { text, .. } | Event::Denied(text) | Event::TookSeat { name: text, .. } => {
            text.clone()
        }
        Event::Route(Route::Direct) => "direct".into(),
        Event::Route(_) => "forwarded".into(),
        Event::Left(_, LeaveReason::Quit) => "quit".into(),
        Event::Left(_, LeaveReason::TimedOut) => "timed_out".into(),
        Event::Left(_, LeaveReason::VotedOut) => "voted_out".into(),
        Event::Left(_, LeaveReason::NeverLoaded) => "never_loaded".into(),
        Event::Left(_, LeaveReason::Desynced) => "desynced".into(),
        Event::Left(_, LeaveReason::Removed) => "removed".into(),
        Event::Spectators(all) => all
            .iter()
            .map(|it| format!("{} {}\n", it.delay_ms(), it.name().unwrap_or("")))
            .collect(),
        Event::MatchNotFound(Some(replay)) => replay.to_string_lossy().into(),
        Event::Desync(report) => report.to_string(),
        Event::Ended(Ending::Failed(failure)) => failure.to_string(),
        _ => String::new(),
    }
}

/// Takes the next event, or gives `TERCIO_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_poll_event(
    peer: *mut TercioPeer,
    out: *mut TercioEvent,
) -> TercioStatus {
    guard(|| {
        let (out, mut peer) = (OutRecord::new(out)?, lock(peer)?);
        loop {
            let event = present(peer.net().poll_event())?;
            if let Some(event) = peer.event.begin(&event) {
                return out.put(event);
            }
        }
    })
}
