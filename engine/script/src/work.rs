//! How far the call that this thread is running has got: its work and its line.

use std::cell::Cell;

use crate::limits::MAX_WORK;

/// Copying this many entries of an array, or bytes of a string, counts as one operation.
pub(crate) const BULK: usize = 16;

thread_local! {
    /// Where the body of a function or a loop was last entered.
    pub(crate) static LAST_LINE: Cell<u32> = const { Cell::new(0) };
    static DONE: Cell<u32> = const { Cell::new(0) };
}

/// Runs `call` with `done` as the count so far, and leaves the new count there.
pub(crate) fn counting<R>(done: &mut u32, call: impl FnOnce() -> R) -> R {
    DONE.set(*done);
    LAST_LINE.set(1);
    let result = call();
    *done = DONE.get();
    result
}

/// Once this has failed it goes on failing, so a script cannot outlast an error that Rhai drops.
#[inline]
pub(crate) fn charge(work: usize) -> Result<(), String> {
    let done = DONE.get().saturating_add(work.try_into().unwrap_or(u32::MAX));
    DONE.set(done);
    match done {
        ..=MAX_WORK => Ok(()),
        _ => Err("the script does too much work; does a loop never end?".into()),
    }
}
