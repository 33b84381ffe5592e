//! Reading the files that a player names.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use tercio::rts::{MAX_DOCUMENT_BYTES, Map, Rules};

use crate::failure::{Failure, Result};

/// Opens a plain file. Reading a pipe or a device might never end, and would freeze the window.
pub fn open(path: &Path) -> io::Result<BufReader<File>> {
    if path.metadata()?.is_file() {
        File::open(path).map(BufReader::new)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

pub fn read(path: &Path, limit_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if open(path)?.take(limit_bytes as u64 + 1).read_to_end(&mut bytes)? > limit_bytes {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit_bytes} bytes"
        )));
    }
    Ok(bytes)
}

pub fn map(path: &Path) -> Result<Map> {
    let bytes = read(path, Map::MAX_FILE_BYTES).map_err(|cause| Failure::file(path, cause))?;
    let beside = |name: &str| read(&path.with_file_name(name), Map::MAX_FILE_BYTES);
    Map::parse_with(&path.to_string_lossy(), &bytes, beside).map_err(Failure::input)
}

pub fn rules(path: &Path) -> Result<Rules> {
    let bytes = read(path, MAX_DOCUMENT_BYTES).map_err(|cause| Failure::file(path, cause))?;
    Rules::parse(&path.to_string_lossy(), &bytes).map_err(Failure::input)
}
