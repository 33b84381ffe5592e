//! Which release the header and the library are of.

use std::ffi::c_char;

/// The first number of this header's release. `tercio_version` gives the library's.
pub const TERCIO_VERSION_MAJOR: u32 = 0;

/// The second number of this header's release.
pub const TERCIO_VERSION_MINOR: u32 = 2;

/// The library's release, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn tercio_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[test]
fn the_header_names_this_release() {
    let named = format!("{TERCIO_VERSION_MAJOR}.{TERCIO_VERSION_MINOR}.");
    assert!(env!("CARGO_PKG_VERSION").starts_with(&named));
}
