//! Loading a map file, with the tilesets and templates beside it.

use std::path::Path;

use tercio::rts::Map;

use crate::failure::{Failure, Result};
use crate::{escape, files};

/// Reads a map, and prints its warnings on standard error.
pub fn load(path: &Path) -> Result<Map> {
    let map = read(path)?;
    for warning in map.warnings() {
        escape::complain(format_args!("{}: warning: {warning}", path.display()));
    }
    Ok(map)
}

/// Reads a map for a caller that reports its warnings.
pub fn read(path: &Path) -> Result<Map> {
    let limit = Map::MAX_FILE_BYTES as u64;
    let beside = |name: &str| files::read_beside(path, name, limit);
    Map::parse_with(&path.to_string_lossy(), &files::read(path, limit)?, beside)
        .map_err(Failure::input)
}
