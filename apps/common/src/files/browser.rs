//! Files in a browser's storage.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use tercio::web::storage;

pub type Opened = Cursor<Vec<u8>>;

pub(super) fn open(path: &Path) -> io::Result<Opened> {
    storage::read(path).map(Cursor::new)
}

pub fn exists(path: &Path) -> bool {
    storage::read(path).is_ok()
}

/// Writes a file, and returns its path. If `path` is taken, the file gets a free name beside it, unless it
/// `may_replace` the old one.
pub fn write(
    path: &Path,
    may_replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let (path, mut bytes) =
        (if may_replace { path.to_owned() } else { storage::free_name(path) }, Vec::new());
    fill(&mut bytes).and_then(|()| storage::write(&path, &bytes)).map(|()| path)
}
