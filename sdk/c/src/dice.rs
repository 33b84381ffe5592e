//! Seeded random numbers.

use tercio::math::{Dice, Fx};

use crate::boundary::handle::{Handle, OutHandle, free, lock};
use crate::boundary::{Out, TercioBool};
use crate::math::TercioFx;
use crate::status::{TercioStatus, bad_argument, guard};

/// Random numbers that are the same on every machine and in every release.
pub struct TercioDice(Dice);

impl Handle for TercioDice {
    const TAG: [u8; 8] = *b"trc.dice";
    const NAME: &str = "dice";
}

/// Makes dice that have drawn `position` words: 0 at first, or what `tercio_dice_position` gave
/// when the state was saved. Different streams of one seed are independent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_new(
    seed: u64,
    stream: u64,
    position: u64,
    out: *mut *mut TercioDice,
) -> TercioStatus {
    guard(|| {
        // Dice are stored as these three numbers.
        let dice = tercio::decode(&tercio::encode(&(seed, stream, position)));
        OutHandle::new(out)?.put(TercioDice(dice.map_err(bad_argument)?))
    })
}

/// Frees the dice. NULL is ignored, here and by every function that frees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_free(dice: *mut TercioDice) {
    free(dice);
}

/// How many words have been drawn. Save it and hash it with the game's state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_position(
    dice: *const TercioDice,
    out: *mut u64,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(dice)?.0.position()))
}

/// Draws a word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_next(dice: *mut TercioDice, out: *mut u32) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(dice)?.0.next_u32()))
}

/// Draws one of 0 to `n` - 1, each equally likely, or 0 if `n` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_below(
    dice: *mut TercioDice,
    n: u32,
    out: *mut u32,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(dice)?.0.below(n)))
}

/// Draws one of `low` to `high` inclusive, each equally likely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_between(
    dice: *mut TercioDice,
    low: i32,
    high: i32,
    out: *mut i32,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(dice)?.0.between(low, high)))
}

/// Draws 1 with this probability, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_dice_chance(
    dice: *mut TercioDice,
    probability: TercioFx,
    out: *mut TercioBool,
) -> TercioStatus {
    guard(|| Out::new(out, "out")?.put(lock(dice)?.0.chance(Fx::from_bits(probability)).into()))
}
