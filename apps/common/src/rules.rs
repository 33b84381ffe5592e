//! Loading a rules file, with those that it extends.

use std::path::Path;

use tercio::rts::{MAX_DOCUMENT_BYTES, Rules};

use crate::failure::{Failure, Result};
use crate::{escape, files};

/// The rules in a file, or with no file, the built-in ones. It prints their warnings on standard
/// error.
pub fn load(path: Option<&Path>) -> Result<Rules> {
    let Some(path) = path else { return Ok(Rules::built_in()) };
    let rules = parse(path, &files::read(path, MAX_DOCUMENT_BYTES as u64)?)?;
    rules.warnings().iter().for_each(|it| escape::complain(format_args!("warning: {it}")));
    Ok(rules)
}

/// Reads the bytes of the file at `path`, for a caller that reports its warnings.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Rules> {
    let beside = |name: &str| files::read_beside(path, name, MAX_DOCUMENT_BYTES as u64);
    Rules::parse_with(&path.to_string_lossy(), bytes, beside).map_err(Failure::input)
}
