//! Hashes of a state.

use std::ffi::c_char;

use tercio::StateHash;

use crate::boundary::{Out, fill, slice};
use crate::status::{Result, TercioStatus, guard};

/// The room that `tercio_hash_format` needs.
pub const TERCIO_HASH_TEXT_SIZE: usize = 65;

/// The hash of a state. All zeros stands for none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TercioHash {
    /// Its bytes.
    pub bytes: [u8; 32],
}

impl TercioHash {
    pub(crate) fn of(hash: impl Into<Option<StateHash>>) -> Self {
        hash.into().map_or_else(Self::default, |hash| Self { bytes: *hash.as_bytes() })
    }

    pub(crate) unsafe fn read(hash: *const Self) -> Result<StateHash> {
        Ok(StateHash::from_bytes(slice(hash, 1, "hash")?[0].bytes))
    }
}

/// Hashes bytes with BLAKE3. Give it an encoding of the state, not structs: their padding and byte
/// order differ between machines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_hash_bytes(
    data: *const u8,
    length: usize,
    out: *mut TercioHash,
) -> TercioStatus {
    guard(|| {
        Out::new(out, "out")?.put(TercioHash::of(StateHash::of_bytes(slice(data, length, "data")?)))
    })
}

/// Writes a hash as 64 hexadecimal digits and a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_hash_format(
    hash: *const TercioHash,
    out: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| fill((out.cast(), capacity, count), format!("{}\0", TercioHash::read(hash)?).bytes()))
}
