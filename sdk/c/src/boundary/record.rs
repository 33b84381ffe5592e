//! Structs that start with their size, so that a caller and a library of different releases agree.

use std::mem::MaybeUninit;

use super::{Out, check, check_array, check_room};
use crate::status::{Result, TERCIO_ERROR_UNSUPPORTED, bad_argument};

/// A larger size is taken for one that was never set.
const MAX_SIZE: usize = 4096;

/// A struct that can grow. New fields start at or beyond its old size, never in its padding. They
/// may raise its alignment, so a caller's struct is copied as bytes, and only its `size` is aligned.
///
/// # Safety
/// It is `repr(C)`, and its first field is `size: u32`.
pub(crate) unsafe trait Record: Copy {
    /// Where its fields ended in the first release that had it.
    const LEAST_SIZE: usize;
}

/// A struct that callers fill.
///
/// # Safety
/// It is valid whatever its bits, so it holds no enum.
pub(crate) unsafe trait Input: Record {}

pub(crate) const fn size_of_field<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// Each struct is named with the field that was its last when it was first released. That stays as
/// it is when fields are added.
macro_rules! records {
    ($($name:ident.$last:ident),*) => {$(
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: the size is first, as asserted, and an export's struct must be `repr(C)`.
        unsafe impl $crate::boundary::Record for $name {
            const LEAST_SIZE: usize = std::mem::offset_of!($name, $last)
                + $crate::boundary::size_of_field(|it: &$name| &it.$last);
        }
    )*};
}

/// The same, for structs that callers fill.
macro_rules! inputs {
    ($($name:ident.$last:ident),*) => {$(
        $crate::boundary::records!($name.$last);
        // SAFETY: only structs of integers and pointers are named here.
        unsafe impl $crate::boundary::Input for $name {}
    )*};
}

pub(crate) use {inputs, records};

unsafe fn size_at<T: Record>(pointer: *const T, name: &str) -> Result<usize> {
    check(pointer.cast::<u32>(), name)?;
    // SAFETY: the caller's struct starts with its size.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    if (T::LEAST_SIZE..=MAX_SIZE).contains(&size) && size.is_multiple_of(size_of::<u32>()) {
        return Ok(size);
    }
    Err(bad_argument(format_args!(
        "the `size` of `{name}` is {size}; set it to the struct's sizeof, which is {}",
        size_of::<T>()
    )))
}

/// Copies a caller's struct. Fields that an older caller lacks are zero, and those that only a
/// newer one has must be.
pub(crate) unsafe fn read<T: Input>(pointer: *const T, name: &str) -> Result<T> {
    let (size, bytes) = (size_at(pointer, name)?, pointer.cast::<u8>());
    let known = size.min(size_of::<T>());
    // SAFETY: the caller's struct has `size` bytes.
    let unknown = unsafe { std::slice::from_raw_parts(bytes.add(known), size - known) };
    if unknown.iter().any(|&byte| byte != 0) {
        let message = format_args!("`{name}` sets a field of a newer release");
        return Err(TERCIO_ERROR_UNSUPPORTED.because(message));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    // SAFETY: both have `known` bytes, and an input is valid whatever its bits.
    unsafe {
        bytes.copy_to_nonoverlapping(value.as_mut_ptr().cast(), known);
        Ok(value.assume_init())
    }
}

/// A caller's struct to fill. It keeps its size, and fields of a newer release become zero.
pub(crate) struct Slot<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Record> Slot<T> {
    pub unsafe fn new(pointer: *mut T) -> Result<Self> {
        size_at(pointer, "out").map(|size| Self { pointer, size })
    }

    pub fn put(self, value: T) -> Result {
        let (bytes, known) = (self.pointer.cast::<u8>(), self.size.min(size_of::<T>()));
        // SAFETY: the caller's struct has `size` bytes, and starts with that number.
        unsafe {
            bytes.copy_from_nonoverlapping((&raw const value).cast(), known);
            bytes.add(known).write_bytes(0, self.size - known);
            bytes.cast::<u32>().write(self.size as u32);
        }
        Ok(())
    }
}

/// A caller's array of structs to fill.
pub(crate) struct List<T> {
    array: *mut T,
    stride: usize,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Record> List<T> {
    pub unsafe fn new(array: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        let count = Out::new(count, "count")?;
        count.put(0)?;
        let mut stride = 0;
        if capacity > 0 {
            stride = size_at(array, "out")?;
            check_array(array.cast::<u32>(), capacity, stride, "out")?;
        }
        Ok(Self { array, stride, capacity, count })
    }

    pub fn put(self, values: impl IntoIterator<Item = T>) -> Result {
        let (mut values, mut total) = (values.into_iter(), 0);
        for value in values.by_ref().take(self.capacity) {
            let pointer = self.array.wrapping_byte_add(total * self.stride);
            Slot { pointer, size: self.stride }.put(value)?;
            total += 1;
        }
        if total == self.capacity {
            total += values.count();
        }
        self.count.put(total)?;
        check_room(total, self.capacity, self.array.is_null())
    }
}
