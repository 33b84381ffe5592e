//! Reading and writing the files that users name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use tercio::replay::create_free;

use crate::failure::{Failure, Result};

/// The bytes of a file or pipe, refused once they pass `limit_bytes`.
pub fn read(path: &Path, limit_bytes: u64) -> Result<Vec<u8>> {
    if path.is_dir() {
        return Err(Failure::file(path, "this is a folder; name a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| Failure::file(path, format_args!("cannot read it: {error}")))?;
    if bytes.len() as u64 > limit_bytes {
        let limit = HumanBytes(limit_bytes);
        return Err(Failure::file(path, format_args!("larger than the limit of {limit}")));
    }
    Ok(bytes)
}

/// The text of a file or pipe, in which every line ends in `\n` alone.
pub fn read_text(path: &Path, limit_bytes: u64) -> Result<String> {
    let bytes = read(path, limit_bytes)?;
    tercio::decode_text(&bytes).map(String::from).map_err(|error| Failure::file(path, error))
}

pub fn open_replay(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Failure::file(path, "this is a folder; name a replay"));
    }
    File::open(path).map_err(|error| Failure::file(path, format_args!("cannot read it: {error}")))
}

/// Whether two paths lead to one file that exists.
pub fn is_same(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    let identify = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        path.metadata().map(|it| (it.dev(), it.ino())).ok()
    };
    #[cfg(not(unix))]
    let identify = |path: &Path| path.canonicalize().ok();
    identify(first).is_some_and(|first| Some(first) == identify(second))
}

/// Writes a file, and returns its path. If `path` is taken, the file gets a free name beside it,
/// unless it `may_replace` the old one. A failure leaves no new file, and an old one as it was.
pub fn write(
    path: &Path,
    may_replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let old = (may_replace && path.is_file()).then(|| path.canonicalize()).transpose()?;
    let draft = old.as_ref().map(|old| old.with_added_extension("part"));
    let (file, taken) = create_free(draft.as_deref().unwrap_or(path))?;
    let complete = || {
        let mut sink = BufWriter::new(&file);
        fill(&mut sink).and_then(|()| sink.flush())?;
        let Some(old) = old else { return Ok(taken.clone()) };
        file.set_permissions(old.metadata()?.permissions())?;
        file.sync_all()?;
        fs::rename(&taken, old).map(|()| path.to_owned())
    };
    complete().inspect_err(|_| {
        if taken.symlink_metadata().is_ok_and(|it| it.is_file()) {
            let _ = fs::remove_file(&taken);
        }
    })
}

/// Reads a file that the one at `path` names.
pub fn read_beside(path: &Path, name: &str, limit: u64) -> io::Result<Vec<u8>> {
    let path = path.with_file_name(name);
    // It could name a pipe or a device, and reading that might never end.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    read(&path, limit).map_err(|failure| io::Error::other(failure.message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(bytes: &[u8], limit_bytes: u64) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), bytes).unwrap();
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
