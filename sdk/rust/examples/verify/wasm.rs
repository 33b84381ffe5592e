//! What JavaScript calls. One buffer carries the replay in, and the report out.

#![allow(unsafe_code, reason = "an export needs an unmangled name")]

use std::cell::RefCell;

thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Makes the buffer this long, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replaces the replay in the buffer with a report. Returns its length, negated for a failure.
#[unsafe(no_mangle)]
extern "C" fn verify_buffer() -> isize {
    let (sign, report) = match super::verify(&BUFFER.take()) {
        Ok(summary) => (1, summary),
        Err(error) => (-1, error.to_string()),
    };
    let length = report.len() as isize;
    BUFFER.set(report.into_bytes());
    sign * length
}
