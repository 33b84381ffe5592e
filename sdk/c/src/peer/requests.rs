//! What a peer asks of its host.

use std::ffi::c_char;

use TercioRequestKind::*;
use tercio::net::Request;

use super::TercioPeer;
use crate::boundary::handle::lock;
use crate::boundary::{TercioSeatId, inputs, meaning, narrow, read, seat_from, slice, text};
use crate::config::seats::OCCUPANTS;
use crate::status::{Result, TercioStatus, guard};

/// What is asked. In the lobby a player may change its own seat, and the owner any seat.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioRequestKind {
    /// Renames `seat` to `text`.
    TERCIO_REQUEST_NAME = 1,
    /// Moves `seat` to the team `value`.
    TERCIO_REQUEST_TEAM = 2,
    /// Sets the option `key` of `seat` to `text`.
    TERCIO_REQUEST_OPTION = 3,
    /// Says that this player is ready to start, or with a `value` of 0, is not.
    TERCIO_REQUEST_READY = 4,
    /// Gives the free `seat` to the `TercioOccupant` in `value`. For the owner.
    TERCIO_REQUEST_OCCUPANT = 5,
    /// Replaces the setup with `data`, of up to 1 MiB. For the owner.
    TERCIO_REQUEST_SETUP = 6,
    /// Removes the player of `seat` from the lobby for good. For the owner.
    TERCIO_REQUEST_KICK = 7,
    /// Starts once the other players are ready, with the open seats empty. For the owner.
    TERCIO_REQUEST_START = 8,
    /// Says `text` to all.
    TERCIO_REQUEST_CHAT = 9,
    /// Says `text` to this player's team.
    TERCIO_REQUEST_TEAM_CHAT = 10,
    /// Pauses.
    TERCIO_REQUEST_PAUSE = 11,
    /// Ends a pause.
    TERCIO_REQUEST_RESUME = 12,
    /// Sets the speed to `value` thousandths. For the owner.
    TERCIO_REQUEST_SPEED = 13,
    /// Votes to drop the player of `seat`, who lags.
    TERCIO_REQUEST_VOTE_DROP = 14,
}

/// A request to the host.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioRequest {
    /// Its sizeof.
    pub size: u32,
    /// A `TercioRequestKind`, which says which fields count.
    pub kind: u32,
    /// A seat.
    pub seat: TercioSeatId,
    /// A number.
    pub value: u32,
    /// An option's name.
    pub key: *const c_char,
    /// A name, an option's value or a line of chat.
    pub text: *const c_char,
    /// A setup.
    pub data: *const u8,
    /// How many bytes `data` has.
    pub length: usize,
}

inputs!(TercioRequest);

/// cbindgen:ignore
const KINDS: [TercioRequestKind; 14] = [
    TERCIO_REQUEST_NAME,
    TERCIO_REQUEST_TEAM,
    TERCIO_REQUEST_OPTION,
    TERCIO_REQUEST_READY,
    TERCIO_REQUEST_OCCUPANT,
    TERCIO_REQUEST_SETUP,
    TERCIO_REQUEST_KICK,
    TERCIO_REQUEST_START,
    TERCIO_REQUEST_CHAT,
    TERCIO_REQUEST_TEAM_CHAT,
    TERCIO_REQUEST_PAUSE,
    TERCIO_REQUEST_RESUME,
    TERCIO_REQUEST_SPEED,
    TERCIO_REQUEST_VOTE_DROP,
];

unsafe fn understand(given: TercioRequest) -> Result<Request> {
    let (seat, words) = (|| seat_from(given.seat), || text(given.text, "text").map(String::from));
    Ok(match meaning(&KINDS.map(|kind| (kind as u32, kind)), given.kind, "kind")? {
        TERCIO_REQUEST_NAME => Request::SetName(seat()?, words()?),
        TERCIO_REQUEST_TEAM => Request::SetTeam(seat()?, narrow(given.value, "value")?),
        TERCIO_REQUEST_OPTION => {
            Request::SetOption(seat()?, text(given.key, "key")?.into(), words()?)
        }
        TERCIO_REQUEST_READY => Request::SetReady(given.value != 0),
        TERCIO_REQUEST_OCCUPANT => {
            Request::SetOccupant(seat()?, meaning(OCCUPANTS, given.value, "value")?)
        }
        TERCIO_REQUEST_SETUP => {
            Request::SetSetup(slice(given.data, given.length, "data")?.to_vec())
        }
        TERCIO_REQUEST_KICK => Request::Kick(seat()?),
        TERCIO_REQUEST_START => Request::Start,
        TERCIO_REQUEST_CHAT => Request::Chat(words()?),
        TERCIO_REQUEST_TEAM_CHAT => Request::TeamChat(words()?),
        TERCIO_REQUEST_PAUSE => Request::Pause,
        TERCIO_REQUEST_RESUME => Request::Resume,
        TERCIO_REQUEST_SPEED => Request::SetSpeed(given.value),
        TERCIO_REQUEST_VOTE_DROP => Request::VoteDrop(seat()?),
    })
}

/// Asks something of the host. A refusal comes as `TERCIO_EVENT_DENIED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_request(
    peer: *mut TercioPeer,
    request: *const TercioRequest,
) -> TercioStatus {
    guard(|| {
        let request = understand(read(request, "request")?)?;
        lock(peer).map(|mut peer| peer.net().request(request))
    })
}

/// Gives up the seat, without waiting. `TERCIO_EVENT_ENDED` follows within three seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_quit(peer: *mut TercioPeer) -> TercioStatus {
    guard(|| lock(peer).map(|mut peer| peer.net().quit()))
}
