//! How a match stands or ended.

use std::ffi::c_char;

use TercioEndReason::*;
use TercioSeatResult::*;
use tercio::{EndReason, Outcome, SeatOutcome, SeatResult};

use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{
    Out, OutArray, OutRecord, StringPool, TercioSeatId, code, inputs, meaning, narrow, read,
    records, seat_from, text,
};
use crate::status::{Result, TercioStatus, bad_argument, guard, present};

/// Why a match ended.
#[repr(u32)]
pub enum TercioEndReason {
    /// It has not.
    TERCIO_END_NONE = 0,
    /// The game decided it.
    TERCIO_END_VICTORY = 1,
    /// The game ended it with no winner.
    TERCIO_END_DRAW = 2,
    /// It reached its limit in game time.
    TERCIO_END_TIME_LIMIT = 3,
    /// The players left before a decision.
    TERCIO_END_ABANDONED = 4,
    /// The peers' states differed and could not be repaired.
    TERCIO_END_DESYNC = 5,
    /// The game could not go on, as when its script fails. `tercio_outcome_fault` says why.
    TERCIO_END_FAULT = 6,
}

/// cbindgen:ignore
pub(crate) const END_REASONS: &[(u32, Option<EndReason>)] = &[
    (TERCIO_END_NONE as u32, None),
    (TERCIO_END_VICTORY as u32, Some(EndReason::Victory)),
    (TERCIO_END_DRAW as u32, Some(EndReason::Draw)),
    (TERCIO_END_TIME_LIMIT as u32, Some(EndReason::TimeLimit)),
    (TERCIO_END_ABANDONED as u32, Some(EndReason::Abandoned)),
    (TERCIO_END_DESYNC as u32, Some(EndReason::Desync)),
    (TERCIO_END_FAULT as u32, Some(EndReason::Fault)),
];

/// How one seat fared.
#[repr(u32)]
pub enum TercioSeatResult {
    /// Still playing, never occupied, or stopped before a decision.
    TERCIO_RESULT_UNDECIDED = 0,
    /// On the winning team.
    TERCIO_RESULT_WON = 1,
    /// Defeated or resigned.
    TERCIO_RESULT_LOST = 2,
    /// Neither won nor lost.
    TERCIO_RESULT_DREW = 3,
}

/// cbindgen:ignore
const RESULTS: &[(u32, SeatResult)] = &[
    (TERCIO_RESULT_UNDECIDED as u32, SeatResult::Undecided),
    (TERCIO_RESULT_WON as u32, SeatResult::Won),
    (TERCIO_RESULT_LOST as u32, SeatResult::Lost),
    (TERCIO_RESULT_DREW as u32, SeatResult::Drew),
];

/// Why a match ended, and how each seat fared. The text that it hands out is valid until it is freed.
pub struct TercioOutcome {
    end: Option<EndReason>,
    fault: Option<String>,
    seats: Vec<SeatOutcome>,
    texts: StringPool,
}

impl Handle for TercioOutcome {
    const TAG: [u8; 8] = *b"trc.outc";
    const NAME: &str = "outcome";
}

impl TercioOutcome {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        Self {
            end: outcome.end(),
            fault: outcome.fault().map(str::to_owned),
            seats: outcome.seats().to_vec(),
            texts: StringPool::default(),
        }
    }

    pub(crate) fn whole(&self) -> Outcome {
        let ended = self.end.into_iter().fold(Outcome::new(self.seats.clone()), Outcome::ended);
        self.fault.iter().fold(ended, Outcome::ended_by_fault)
    }

    fn place(&self, seat: TercioSeatId) -> Result<usize> {
        let index = Some(seat_from(seat)?.index()).filter(|&index| index < self.seats.len());
        index.ok_or_else(|| bad_argument(format_args!("the outcome has no seat {seat}")))
    }
}

/// An outcome in short.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioOutcomeInfo {
    /// Its sizeof.
    pub size: u32,
    /// A `TercioEndReason`.
    pub end: u32,
    /// The team of the seats that won, or -1 unless there is just one.
    pub winning_team: i32,
}

/// One seat's part of an outcome.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioSeatOutcome {
    /// Its sizeof.
    pub size: u32,
    /// The seat's team.
    pub team: u32,
    /// A `TercioSeatResult`.
    pub result: u32,
    /// 1 is best, and equals share one. 0 is no rank.
    pub rank: u32,
    /// One more than the turn at which the player left, or 0 if it stayed.
    pub left_after: u64,
}

/// One of a seat's figures.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioStatistic {
    /// Its sizeof.
    pub size: u32,
    /// Its name, such as "kills".
    pub name: *const c_char,
    /// Its value.
    pub value: i64,
}

records!(TercioOutcomeInfo, TercioStatistic);
inputs!(TercioSeatOutcome);

/// Makes an outcome with no seats yet. `end` is a `TercioEndReason`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_new(
    end: u32,
    out: *mut *mut TercioOutcome,
) -> TercioStatus {
    guard(|| {
        let (out, end) = (OutHandle::new(out)?, meaning(END_REASONS, end, "end")?);
        out.put(TercioOutcome { end, fault: None, seats: Vec::new(), texts: StringPool::default() })
    })
}

/// Frees the outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_free(outcome: *mut TercioOutcome) {
    free(outcome);
}

/// Adds the next seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_add_seat(
    outcome: *mut TercioOutcome,
    value: *const TercioSeatOutcome,
) -> TercioStatus {
    guard(|| {
        let value = read(value, "value")?;
        let result = meaning(RESULTS, value.result, "result")?;
        let mut seat = SeatOutcome::new(narrow(value.team, "team")?, result);
        if value.rank > 0 {
            seat = seat.with_rank(narrow(value.rank, "rank")?);
        }
        if let Some(turn) = value.left_after.checked_sub(1) {
            seat = seat.with_left_turn(turn);
        }
        lock(outcome)?.seats.push(seat);
        Ok(())
    })
}

/// Sets a named figure of a seat that has been added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_set_statistic(
    outcome: *mut TercioOutcome,
    seat: TercioSeatId,
    name: *const c_char,
    value: i64,
) -> TercioStatus {
    guard(|| {
        let (name, mut outcome) = (text(name, "name")?, lock(outcome)?);
        let place = outcome.place(seat)?;
        outcome.seats[place] =
            std::mem::take(&mut outcome.seats[place]).with_statistic(name, value);
        Ok(())
    })
}

/// Reads why the match ended, and who won.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_info(
    outcome: *const TercioOutcome,
    out: *mut TercioOutcomeInfo,
) -> TercioStatus {
    guard(|| {
        let outcome = lock(outcome)?.whole();
        OutRecord::new(out)?.put(TercioOutcomeInfo {
            size: 0,
            end: code(END_REASONS, outcome.end()),
            winning_team: outcome.winner().map_or(-1, i32::from),
        })
    })
}

/// Lists the seats in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_seats(
    outcome: *const TercioOutcome,
    out: *mut TercioSeatOutcome,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        OutArray::new(out, capacity, count)?.put(lock(outcome)?.seats.iter().map(|seat| {
            TercioSeatOutcome {
                size: 0,
                team: seat.team().into(),
                result: code(RESULTS, seat.result()),
                rank: seat.rank().unwrap_or(0).into(),
                left_after: seat.left_turn().map_or(0, |turn| turn.saturating_add(1)),
            }
        }))
    })
}

/// Lists a seat's figures by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_statistics(
    outcome: *const TercioOutcome,
    seat: TercioSeatId,
    out: *mut TercioStatistic,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let (out, outcome) = (OutArray::new(out, capacity, count)?, &mut *lock(outcome)?);
        let figures = outcome.seats[outcome.place(seat)?].statistics().iter();
        out.put(figures.map(|(name, &value)| TercioStatistic {
            size: 0,
            name: outcome.texts.lend(name),
            value,
        }))
    })
}

/// Gives the place and the cause of the fault that ended a match, or `TERCIO_NONE` if none did. It is
/// untrusted text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_outcome_fault(
    outcome: *const TercioOutcome,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let (out, outcome) = (Out::new(out, "out")?, &mut *lock(outcome)?);
        out.put(outcome.texts.lend(present(outcome.fault.as_ref())?))
    })
}
