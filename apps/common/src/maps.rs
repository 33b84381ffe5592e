//! Loading a map file, with the tilesets and templates beside it.

use std::io;
use std::path::Path;

use tercio::rts::Map;

use crate::failure::{Failure, Result};
use crate::files;

pub fn load(path: &Path) -> Result<Map> {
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
