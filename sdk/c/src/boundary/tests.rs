//! What no C program can bring about in this release: a panic, and a struct that has grown.

use std::ffi::CStr;

use super::handle::{Birth, Handle, free, lock};
use super::*;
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
    // SAFETY: the handle is used between its birth and its freeing.
    unsafe {
        assert_eq!(guard(|| Birth::new(&raw mut handle)?.put(Fragile)), TERCIO_OK);
        let status = guard(|| lock(handle).map(|_held| panic!("at {}", "work")));
        assert_eq!((status, &*last_error()), (TERCIO_ERROR_PANIC, "a bug in Tercio: at work"));
        assert_eq!(guard(|| lock(handle).map(drop)), TERCIO_ERROR_PANIC);
        free(handle);
    }
    assert_eq!(last_error(), "a bug in Tercio: in the end");
}

/// It had twelve bytes, and has gained a field that raises its alignment.
#[repr(C)]
#[derive(Clone, Copy)]
struct Grown {
    size: u32,
    old: [u32; 2],
    new: u64,
}

inputs!(Grown.old);

#[test]
fn an_older_callers_structs_are_read_and_filled_to_their_own_size() {
    let (mut words, mut count) = ([12_u32, 5, 6, 12, 7, 8, 77], 0);
    // SAFETY: the words hold two structs of twelve bytes, of which one is not aligned to eight.
    unsafe {
        let given = [0, 3].map(|at| read(words.as_ptr().add(at).cast::<Grown>(), "grown").unwrap());
        assert_eq!(given.map(|it| (it.old, it.new)), [([5, 6], 0), ([7, 8], 0)]);
        let list = List::new(words.as_mut_ptr().cast(), 2, &raw mut count).unwrap();
        list.put([1, 2].map(|old| Grown { size: 0, old: [old; 2], new: 9 })).unwrap();
    }
    assert_eq!((words, count), ([12, 1, 1, 12, 2, 2, 77], 2));
}
