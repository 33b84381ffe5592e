//! Loading a rules file.

use std::path::Path;

use tercio::rts::{MAX_DOCUMENT_BYTES, Rules};

use crate::failure::{Failure, Result};
use crate::files;

/// The rules in a file, or with no file, the built-in ones.
pub fn load(path: Option<&Path>) -> Result<Rules> {
    let Some(path) = path else { return Ok(Rules::built_in()) };
    Rules::parse(&path.to_string_lossy(), &files::read(path, MAX_DOCUMENT_BYTES as u64)?)
        .map_err(Failure::input)
}
