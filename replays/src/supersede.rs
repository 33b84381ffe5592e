//! Telling whether a cut recording is wholly contained in a later one.

use std::io::Read;

use crate::error::{ReadError, Result};
use crate::reader::Reader;

/// Whether `earlier` is a cut recording of the same match as `later`, which has all of its turns.
pub fn supersedes(later: impl Read, earlier: impl Read) -> bool {
    let compare = || -> Result<bool> {
        let (mut later, mut earlier) = (Reader::new(later)?, Reader::new(earlier)?);
        let id = earlier.provenance().id();
        if id.is_none() || id != later.provenance().id() || earlier.header() != later.header() {
            return Ok(false);
        }
        loop {
            let old = match earlier.next_turn() {
                Ok(Some(old)) => old,
                end => return Ok(matches!(end, Err(ReadError::Cut))),
            };
            if later.next_turn()?.is_none_or(|new| new.turn() != old.turn()) {
                return Ok(false);
            }
        }
    };
    compare().unwrap_or(false)
}
