//! The byte-level peer over QUIC.

mod events;
mod forecast;
mod listing;
pub(crate) mod options;
mod requests;
mod standing;
mod steps;

use std::time::Duration;

use tercio::net::Peer;
use tercio::rollback::Forecast;
use tercio::rts::Rts;
use tercio::{SeatId, Session};

use self::options::{ConnectOptions, Target, TercioPeerOptions};
use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{Out, StringPool, TERCIO_NO_SEAT, TercioSeatId, seat_from, slice};
use crate::file::trouble_with;
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, guard};

/// One process's place in a match. A thread keeps its connection alive between your calls.
pub struct TercioPeer {
    pub(crate) driver: Driver,
    steps: steps::Buffers,
    forecast: Forecast,
    event: events::Buffers,
    /// What the latest `TercioPeerInfo` points to.
    info_texts: StringPool,
}

/// Who does the peer's steps.
pub(crate) enum Driver {
    Caller(Box<Peer>),
    Rts(Session<Rts>),
}

impl Handle for TercioPeer {
    const TAG: [u8; 8] = *b"trc.peer";
    const NAME: &str = "peer";
}

impl TercioPeer {
    pub(crate) fn new(driver: Driver) -> Self {
        let (steps, forecast, event, info_texts) = Default::default();
        Self { driver, steps, forecast, event, info_texts }
    }

    pub(crate) fn net(&mut self) -> &mut Peer {
        match &mut self.driver {
            Driver::Caller(peer) => peer,
            Driver::Rts(session) => session
                .client_mut()
                .expect("only an online session is handed out as a peer")
                .peer_mut(),
        }
    }
}

impl Driver {
    fn caller(&mut self) -> Result<&mut Peer> {
        match self {
            Self::Caller(peer) => Ok(peer),
            Self::Rts(_) => Err(TERCIO_ERROR_STATE
                .because("this peer belongs to the RTS, which does its steps and commands")),
        }
    }
}

/// Hosts `options->match` on `options->address`, and enters it. With `via`, it waits up to twenty
/// seconds for that relay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_host(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioPeer,
) -> TercioStatus {
    guard(|| {
        let (out, connect) = (OutHandle::new(out)?, ConnectOptions::read(options)?);
        let game = connect.game()?;
        let peer =
            connect.host(|address, config, options| Peer::host(game, address, config, options))?;
        out.put(TercioPeer::new(Driver::Caller(Box::new(peer))))
    })
}

/// Sets out to join a match at a relay or host. It waits only for a name to be looked up. A refusal,
/// or ten seconds without an answer, comes as `TERCIO_EVENT_ENDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_join(
    options: *const TercioPeerOptions,
    out: *mut *mut TercioPeer,
) -> TercioStatus {
    guard(|| {
        let (out, connect) = (OutHandle::new(out)?, ConnectOptions::read(options)?);
        let game = connect.game()?;
        let peer = connect.join(|target, options| match target {
            Target::Invited(invitation) => Peer::join_by(game, &invitation, options),
            Target::At(address, trust) => Peer::join(game, &address, trust, options),
        })?;
        out.put(TercioPeer::new(Driver::Caller(Box::new(peer))))
    })
}

/// Leaves the match if it goes on, and waits up to twenty seconds until the others have heard and the
/// replay is written. Fails if the replay lacks part of the match. The peer can still be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_close(peer: *mut TercioPeer) -> TercioStatus {
    guard(|| lock(peer)?.net().close().map_err(trouble_with("the replay")))
}

/// Frees the handle. The last one closes the peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_free(peer: *mut TercioPeer) {
    free(peer);
}

/// Sleeps until there may be something to do, or for `limit_ms` at most. A loop without a display
/// calls it between polls. Other threads' calls on the peer wait meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_wait(peer: *mut TercioPeer, limit_ms: u32) -> TercioStatus {
    guard(|| lock(peer).map(|mut peer| peer.net().wait(Duration::from_millis(limit_ms.into()))))
}

/// Gives a command, which runs exactly once. `seat` is this player's, `TERCIO_NO_SEAT` for the same,
/// or a bot's that this peer runs. `id`, which may be NULL, names it in `TERCIO_EVENT_EXPIRED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_submit(
    peer: *mut TercioPeer,
    seat: TercioSeatId,
    data: *const u8,
    length: usize,
    id: *mut u64,
) -> TercioStatus {
    guard(|| {
        let (id, command) = (Out::optional(id, "id")?, slice(data, length, "data")?.to_vec());
        let mut peer = lock(peer)?;
        let peer = peer.driver.caller()?;
        let given = match bot_seat(peer, seat)? {
            Some(bot) => peer.submit_for(bot, command),
            None => peer.submit(command),
        };
        id.put(given?.0)
    })
}

/// The seat for which a command is given, unless the caller named none.
pub(crate) fn named_seat(seat: TercioSeatId) -> Result<Option<SeatId>> {
    (seat != TERCIO_NO_SEAT).then(|| seat_from(seat)).transpose()
}

/// The same, unless it is the peer's own.
fn bot_seat(peer: &Peer, seat: TercioSeatId) -> Result<Option<SeatId>> {
    Ok(named_seat(seat)?.filter(|&seat| Some(seat) != peer.seat()))
}

/// Sets what a seat holds, such as a stick. `seat` is as for a command. Setting it to what it is
/// costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_set_input(
    peer: *mut TercioPeer,
    seat: TercioSeatId,
    data: *const u8,
    length: usize,
) -> TercioStatus {
    guard(|| {
        let (input, mut peer) = (slice(data, length, "data")?.to_vec(), lock(peer)?);
        let peer = peer.driver.caller()?;
        Ok(match bot_seat(peer, seat)? {
            Some(bot) => peer.set_input_for(bot, input),
            None => peer.set_input(input),
        }?)
    })
}

/// Says that the game has ended the match in the turn that just ran. A few more turns follow; take
/// them without changing the state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_report_over(peer: *mut TercioPeer) -> TercioStatus {
    guard(|| lock(peer)?.driver.caller().map(Peer::report_over))
}

/// Says that this player is out of the game, so that nobody waits for it any more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_report_defeated(peer: *mut TercioPeer) -> TercioStatus {
    guard(|| lock(peer)?.driver.caller().map(Peer::report_defeated))
}
