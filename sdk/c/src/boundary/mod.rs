//! All code that dereferences a caller's pointers. Each function here requires that its pointers
//! are null, or valid for what their type and length say until the exported function returns.

pub(crate) mod handle;
mod record;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;

pub(crate) use record::{Input, OutArray, OutRecord, Record, inputs, read, records};
use tercio::SeatId;

use crate::status::{Result, TERCIO_ERROR_CAPACITY, bad_argument, c_text};

/// 0 or 1 from the library. To it, anything but 0 is true.
pub type TercioBool = u8;

/// A seat's number from 0, or a negative constant.
pub type TercioSeatId = i32;

/// Nobody: a spectator, a relay, or the owner of a mine.
pub const TERCIO_NO_SEAT: TercioSeatId = -1;

pub(crate) fn seat_from(seat: TercioSeatId) -> Result<SeatId> {
    narrow(seat, "seat").map(SeatId)
}

pub(crate) fn seat_to(seat: impl Into<Option<SeatId>>) -> TercioSeatId {
    seat.into().map_or(TERCIO_NO_SEAT, |seat| seat.0.into())
}

pub(crate) fn narrow<T: TryInto<U> + Display + Copy, U>(value: T, name: &str) -> Result<U> {
    value.try_into().map_err(|_| bad_argument(format_args!("`{name}` cannot be {value}")))
}

/// Converts a caller's number to an enum's value, through a table of the pairs.
pub(crate) fn meaning<T: Copy>(table: &[(u32, T)], value: u32, name: &str) -> Result<T> {
    let found = table.iter().find(|(code, _)| *code == value).map(|(_, meaning)| *meaning);
    found.ok_or_else(|| bad_argument(format_args!("`{name}` cannot be {value}")))
}

/// The reverse of [`meaning`]. A value that is not in the table gives 0.
pub(crate) fn code<T: PartialEq>(table: &[(u32, T)], meaning: T) -> u32 {
    table.iter().find(|(_, known)| *known == meaning).map_or(0, |(code, _)| *code)
}

fn check<T>(pointer: *const T, name: &str) -> Result {
    if pointer.is_null() {
        Err(bad_argument(format_args!("`{name}` is NULL")))
    } else if !pointer.is_aligned() {
        Err(bad_argument(format_args!("`{name}` is not aligned")))
    } else {
        Ok(())
    }
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    // SAFETY: it is not null, so it is the caller's text.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| bad_argument(format_args!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(pointer, name)).transpose()
}

/// `T` must be valid whatever its bits.
pub(crate) unsafe fn slice<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    check_array(pointer, length, name)?;
    // SAFETY: it is aligned and not null, so it is the caller's array of this length.
    Ok(unsafe { std::slice::from_raw_parts(pointer, length) })
}

fn check_array<T>(pointer: *const T, length: usize, name: &str) -> Result {
    check(pointer, name)?;
    match length.checked_mul(size_of::<T>()) {
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(()),
        _ => Err(bad_argument(format_args!("`{name}` cannot have a length of {length}"))),
    }
}

/// An out-parameter for one result. The pointer is checked before the call has any effect.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        check(pointer, name).map(|()| Self(pointer))
    }

    /// An out-parameter that may be null, in which case nothing is written.
    pub unsafe fn optional(pointer: *mut T, name: &str) -> Result<Self> {
        if pointer.is_null() { Ok(Self(pointer)) } else { Self::new(pointer, name) }
    }

    pub fn put(&self, value: T) -> Result {
        if !self.0.is_null() {
            // SAFETY: it is aligned and not null, so it is the caller's variable.
            unsafe { self.0.write(value) };
        }
        Ok(())
    }
}

/// Fills an array of plain values, as [`OutArray`] does one of structs.
pub(crate) unsafe fn fill<T>(
    (array, capacity, count): (*mut T, usize, *mut usize),
    values: impl IntoIterator<Item = T>,
) -> Result {
    let count = Out::new(count, "count")?;
    if capacity > 0 {
        check_array(array, capacity, "out")?;
    }
    let (mut values, mut total) = (values.into_iter(), 0);
    values.by_ref().take(capacity).for_each(|value| {
        // SAFETY: the caller's array has `capacity` elements.
        unsafe { array.add(total).write(value) };
        total += 1;
    });
    total += values.count();
    count.put(total)?;
    check_room(total, capacity, array.is_null())
}

fn check_room(count: usize, capacity: usize, is_counting: bool) -> Result {
    if count <= capacity || is_counting {
        return Ok(());
    }
    Err(TERCIO_ERROR_CAPACITY.because(format_args!("there are {count}, and room for {capacity}")))
}

/// Keeps one copy of each string that a handle has returned, so that the pointers stay valid.
#[derive(Default)]
pub(crate) struct StringPool(BTreeSet<CString>);

impl StringPool {
    pub fn lend(&mut self, text: &str) -> *const c_char {
        let text = c_text(text);
        if !self.0.contains(&text) {
            self.0.insert(text.clone());
        }
        self.0.get(&text).map_or(c"".as_ptr(), |kept| kept.as_ptr())
    }
}
