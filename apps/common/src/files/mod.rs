//! Reading and writing the files that users name.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "disk.rs")]
mod store;

use std::io::{self, Read};
use std::path::Path;

pub use self::store::*;
use crate::failure::{Failure, Result};

/// The bytes of a file or pipe, refused once they pass `limit_bytes`.
pub fn read(path: &Path, limit_bytes: u64) -> Result<Vec<u8>> {
    if path.is_dir() {
        return Err(Failure::file(path, "this is a folder; name a file"));
    }
    let mut bytes = Vec::new();
    open(path)
        .and_then(|file| file.take(limit_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| Failure::file(path, format_args!("cannot read it: {error}")))?;
    if bytes.len() as u64 > limit_bytes {
        let limit = bytesize::ByteSize(limit_bytes);
        return Err(Failure::file(path, format_args!("larger than the limit of {limit}")));
    }
    Ok(bytes)
}

/// The text of a file or pipe, in which every line ends in `\n` alone.
pub fn read_text(path: &Path, limit_bytes: u64) -> Result<String> {
    let bytes = read(path, limit_bytes)?;
    tercio::decode_text(&bytes).map(String::from).map_err(|error| Failure::file(path, error))
}

pub fn open_replay(path: &Path) -> Result<Opened> {
    if path.is_dir() {
        return Err(Failure::file(path, "this is a folder; name a replay"));
    }
    open(path).map_err(|error| Failure::file(path, format_args!("cannot read it: {error}")))
}

/// Reads a file that the one at `path` names.
pub fn read_beside(path: &Path, name: &str, limit: u64) -> io::Result<Vec<u8>> {
    let path = path.with_file_name(name);
    // It could name a pipe or a device, and reading that might never end.
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    open(&path)?;
    read(&path, limit).map_err(|failure| io::Error::other(failure.message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(bytes: &[u8], limit_bytes: u64) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        read_text(file.path(), limit_bytes)
    }

    #[test]
    fn files_saved_on_windows_read_like_clean_ones() {
        assert_eq!(text_of(b"\xef\xbb\xbfa\r\nb", 99).unwrap(), "a\nb");
        assert_eq!(text_of(b"\xff\xfea\0\r\0\n\0", 99).unwrap(), "a\n");
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(text_of(b"1234", 4).unwrap(), "1234");
        assert!(text_of(b"12345", 4).unwrap_err().message().contains("limit of 4 B"));
        assert!(text_of(b"a\ncaf\xe9", 99).unwrap_err().message().contains("line 2 is not UTF-8"));
    }
}
