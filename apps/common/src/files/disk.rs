//! Files on a disk.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tercio::replay::create_free;

pub type Opened = File;

pub(super) fn open(path: &Path) -> io::Result<Opened> {
    File::open(path)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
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
