//! Rollback for a game that keeps its own loop.

use super::TercioPeer;
use crate::boundary::handle::lock;
use crate::boundary::{Out, OutRecord, TercioBool, TercioSeatId, records, seat_from};
use crate::status::{TercioStatus, guard, present};

/// The turns to predict on top of those that the steps have handed out. Each has one tick.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioForecast {
    /// Its sizeof.
    pub size: u32,
    /// How many there are: none under lockstep, or while the game catches up.
    pub turns: u32,
    /// The number of the first.
    pub first_turn: u64,
}

records!(TercioForecast);

/// Under rollback, forecasts the turns up to the present. Call it each frame after the last step,
/// and run them on a copy of the state. A game that never does shows confirmed turns, and plays
/// along all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_forecast(
    peer: *mut TercioPeer,
    out: *mut TercioForecast,
) -> TercioStatus {
    guard(|| {
        let (out, TercioPeer { driver, forecast, .. }) = (OutRecord::new(out)?, &mut *lock(peer)?);
        driver.caller()?.forecast(forecast);
        let first_turn = forecast.turns().first().map_or(forecast.present(), |turn| turn.number());
        out.put(TercioForecast { size: 0, turns: forecast.turns().len() as u32, first_turn })
    })
}

/// Makes `tercio_peer_next_entry` hand out the entries of a turn that have arrived. Gives `TERCIO_NONE` for
/// one that the latest forecast lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_open_forecast(
    peer: *mut TercioPeer,
    turn: u64,
) -> TercioStatus {
    guard(|| {
        let TercioPeer { steps, forecast, .. } = &mut *lock(peer)?;
        let turn = present(forecast.turns().iter().find(|it| it.number() == turn))?;
        present(steps.entries.as_mut()).map(|entries| entries.begin(Some(turn.clone())))
    })
}

/// Says whether a forecast turn holds all that a seat does in it. If not, guess the seat's input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_is_known(
    peer: *const TercioPeer,
    seat: TercioSeatId,
    turn: u64,
    out: *mut TercioBool,
) -> TercioStatus {
    guard(|| {
        Out::new(out, "out")?.put(lock(peer)?.forecast.is_known(seat_from(seat)?, turn).into())
    })
}

/// Counts, for the report, that the game took back this many predicted ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_peer_report_rollback(
    peer: *mut TercioPeer,
    ticks: u64,
) -> TercioStatus {
    guard(|| lock(peer)?.driver.caller().map(|peer| peer.report_rollback(ticks)))
}
