//! Structs that start with their size, which shows a caller that was built with another header.

use super::{Out, check, check_array, check_room};
use crate::status::{Result, bad_argument};

/// A struct that crosses the boundary.
///
/// # Safety
/// It is `repr(C)`, and its first field is `size: u32`.
pub(crate) unsafe trait Record: Copy {}

/// A struct that callers fill.
///
/// # Safety
/// It is valid whatever its bits, so it holds no enum.
pub(crate) unsafe trait Input: Record {}

/// Implements [`Record`].
macro_rules! records {
    ($($name:ident),*) => {$(
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: the size is first, as asserted, and an export's struct must be `repr(C)`.
        unsafe impl $crate::boundary::Record for $name {}
    )*};
}

/// Implements [`Record`] and [`Input`].
macro_rules! inputs {
    ($($name:ident),*) => {$(
        $crate::boundary::records!($name);
        // SAFETY: only structs of integers and pointers are named here.
        unsafe impl $crate::boundary::Input for $name {}
    )*};
}

pub(crate) use {inputs, records};

/// The size is checked before the alignment, which may also differ under another header.
unsafe fn check_record<T: Record>(pointer: *const T, name: &str) -> Result {
    check(pointer.cast::<u32>(), name)?;
    // SAFETY: the caller's struct starts with its size.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    if size != size_of::<T>() {
        return Err(bad_argument(format_args!(
            "the `size` of `{name}` is {size}, not {}; set it to the struct's sizeof, and rebuild \
             the program with the tercio.h of release {}",
            size_of::<T>(),
            env!("CARGO_PKG_VERSION")
        )));
    }
    check(pointer, name)
}

/// Copies a caller's struct.
pub(crate) unsafe fn read<T: Input>(pointer: *const T, name: &str) -> Result<T> {
    check_record(pointer, name)?;
    // SAFETY: it has the size and alignment of a `T`, and an input is valid whatever its bits.
    Ok(unsafe { pointer.read() })
}

/// A caller's struct to fill.
pub(crate) struct OutRecord<T>(*mut T);

impl<T: Record> OutRecord<T> {
    pub unsafe fn new(pointer: *mut T) -> Result<Self> {
        check_record(pointer, "out").map(|()| Self(pointer))
    }

    /// Writes `value`, with its `size` set.
    pub fn put(self, value: T) -> Result {
        // SAFETY: it has the size and alignment of a `T`, which starts with its size.
        unsafe {
            self.0.write(value);
            self.0.cast::<u32>().write(size_of::<T>() as u32);
        }
        Ok(())
    }
}

/// A caller's array of structs to fill. Only the first one's `size` is checked.
pub(crate) struct OutArray<T> {
    array: *mut T,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Record> OutArray<T> {
    pub unsafe fn new(array: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        let count = Out::new(count, "count")?;
        count.put(0)?;
        if capacity > 0 {
            check_record(array, "out")?;
            check_array(array, capacity, "out")?;
        }
        Ok(Self { array, capacity, count })
    }

    /// Writes the values that fit, and counts them all.
    pub fn put(self, values: impl IntoIterator<Item = T>) -> Result {
        let (mut values, mut total) = (values.into_iter(), 0);
        for value in values.by_ref().take(self.capacity) {
            OutRecord(self.array.wrapping_add(total)).put(value)?;
            total += 1;
        }
        if total == self.capacity {
            total += values.count();
        }
        self.count.put(total)?;
        check_room(total, self.capacity, self.array.is_null())
    }
}
