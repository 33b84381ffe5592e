//! Loading a map file, with the tilesets and templates beside it.

use std::io::{self, Write};
use std::path::Path;

use tercio::rts::Map;

use crate::failure::{Failure, Result};
use crate::{escape, files};

/// Reads a map, and prints its warnings on standard error.
pub fn load(path: &Path) -> Result<Map> {
    let map = read(path)?;
    for warning in map.warnings() {
        let line = escape::lines(&format!("{}: warning: {warning}", path.display()));
        // With standard error gone there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{line}");
    }
    Ok(map)
}

/// Reads a map for a caller that reports its warnings.
pub fn read(path: &Path) -> Result<Map> {
    let limit = Map::MAX_FILE_BYTES as u64;
    let beside = |name: &str| {
        let path = path.with_file_name(name);
        // A map could name a pipe or a device, and reading that might never end.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        files::read(&path, limit).map_err(|failure| io::Error::other(failure.message()))
    };
    Map::parse_with(&path.to_string_lossy(), &files::read(path, limit)?, beside)
        .map_err(Failure::input)
}
