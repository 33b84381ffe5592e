//! A panic inside the library, which no C program can bring about.

use std::ffi::CStr;

use super::handle::{Handle, OutHandle, free, lock};
use crate::status::*;

fn last_error() -> String {
    // SAFETY: it is text, and no call fails meanwhile.
    unsafe { CStr::from_ptr(tercio_last_error()) }.to_str().unwrap().into()
}

struct Fragile;

impl Handle for Fragile {
    const TAG: [u8; 8] = *b"fragile!";
    const NAME: &str = "fragile";
}

impl Drop for Fragile {
    fn drop(&mut self) {
        panic!("in the end");
    }
}

#[test]
fn a_panic_is_an_error_and_leaves_a_handle_that_can_only_be_freed() {
    let mut handle = std::ptr::null_mut();
    // SAFETY: the handle is used only after it is created and before it is freed.
    unsafe {
        assert_eq!(guard(|| OutHandle::new(&raw mut handle)?.put(Fragile)), TERCIO_OK);
        let status = guard(|| lock(handle).map(|_held| panic!("at {}", "work")));
        assert_eq!((status, &*last_error()), (TERCIO_ERROR_PANIC, "a bug in Tercio: at work"));
        assert_eq!(guard(|| lock(handle).map(drop)), TERCIO_ERROR_PANIC);
        free(handle);
    }
    assert_eq!(last_error(), "a bug in Tercio: in the end");
}
