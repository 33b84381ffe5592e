//! The functions of `tercio.js`.
//!
//! One that gives bytes returns their length, or -1 for none, and keeps them until `take` copies them.

#![allow(unsafe_code, reason = "it is a binding to JavaScript")]

use std::time::Duration;

use tercio_proto::Invitation;

// A pointer and a length name bytes that JavaScript only reads during the call, so those functions are safe.
#[link(wasm_import_module = "./tercio.js")]
unsafe extern "C" {
    safe fn monotonic_ms() -> f64;
    safe fn unix_ms() -> f64;
    safe fn random(length: usize) -> isize;
    safe fn tab_slot() -> u32;
    safe fn relay_url() -> isize;
    safe fn relay_invitation() -> isize;
    pub(crate) safe fn dial() -> u32;
    safe fn send(connection: u32, kind: u8, bytes: *const u8, length: usize);
    safe fn receive(connection: u32) -> isize;
    pub(crate) safe fn hang_up(connection: u32);
    safe fn file_read(path: *const u8, length: usize) -> isize;
    safe fn file_append(path: *const u8, length: usize, bytes: *const u8, length: usize);
    safe fn file_remove(path: *const u8, length: usize);
    safe fn file_list() -> isize;
    safe fn file_trouble() -> isize;
    fn take(into: *mut u8);
}

fn taken(length: isize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length.try_into().ok()?];
    // SAFETY: `take` writes as many bytes as the call before it said.
    unsafe { take(bytes.as_mut_ptr()) };
    Some(bytes)
}

fn text(length: isize) -> Option<String> {
    String::from_utf8(taken(length)?).ok()
}

/// The time since the page was opened.
pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(monotonic_ms() / 1e3)
}

/// Seconds since 1970 UTC.
pub fn unix_seconds() -> u64 {
    (unix_ms() / 1e3) as u64
}

/// Bytes from the browser's secure generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    taken(random(N)).and_then(|it| it.try_into().ok()).expect("the browser gives random bytes")
}

/// The number that tells this tab from the page's other open tabs. A reloaded tab keeps its own.
pub fn slot() -> u32 {
    tab_slot()
}

/// The invitation of the page's relay, if it has one. With it, a match can be created or listed there.
pub fn relay() -> Option<Invitation> {
    text(relay_invitation())?.parse().ok()
}

pub(crate) fn relay_address() -> String {
    text(relay_url()).unwrap_or_default()
}

pub(crate) fn transmit(connection: u32, kind: u8, bytes: &[u8]) {
    send(connection, kind, bytes.as_ptr(), bytes.len());
}

/// The next thing that happened to a connection. Its first byte is its kind.
pub(crate) fn next_event(connection: u32) -> Option<Vec<u8>> {
    taken(receive(connection))
}

pub(crate) fn read(path: &str) -> Option<Vec<u8>> {
    taken(file_read(path.as_ptr(), path.len()))
}

pub(crate) fn append(path: &str, bytes: &[u8]) {
    file_append(path.as_ptr(), path.len(), bytes.as_ptr(), bytes.len());
}

pub(crate) fn remove(path: &str) {
    file_remove(path.as_ptr(), path.len());
}

/// For each file: when it was written in seconds since 1970, a space, its path and a NUL.
pub(crate) fn list() -> String {
    text(file_list()).unwrap_or_default()
}

pub(crate) fn storage_trouble() -> Option<String> {
    text(file_trouble())
}

/// JavaScript calls this whenever something has arrived, and a hundred times a second.
#[unsafe(no_mangle)]
extern "C" fn tercio_poll() {
    crate::page_peer::drive_all();
}
