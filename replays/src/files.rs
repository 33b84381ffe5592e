//! Creating files without replacing any, and making their names survive a power cut.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// How many numbered names are tried beside one that is taken.
const MAX_NUMBER: u32 = 1_000_000;

/// Creates a file without replacing another, and returns it with the path that it took.
///
/// If `a.tercio` has content, or another writer has claimed it, the file is `a-2.tercio`, then
/// `a-3.tercio` and so on. An empty file is used, and a device or a pipe is simply opened. The
/// file is locked until it is closed, so two writers never share one.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let wanted = folder.path().join("a.tercio");
/// std::fs::write(&wanted, "an earlier match")?;
/// let (_file, taken) = tercio_replay::create_free(&wanted)?;
/// assert_eq!(taken, folder.path().join("a-2.tercio"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// When the path is a folder, or no file can be created there.
pub fn create_free(path: impl AsRef<Path>) -> io::Result<(File, PathBuf)> {
    let wanted = path.as_ref();
    if let Some(file) = create_new(wanted)?.map_or_else(|| reuse(wanted), |file| Ok(Some(file)))? {
        return Ok((file, wanted.to_owned()));
    }
    for path in (2..=MAX_NUMBER).map(|number| numbered(wanted, number)) {
        if let Some(file) = create_new(&path)? {
            return Ok((file, path));
        }
    }
    Err(io::Error::new(io::ErrorKind::AlreadyExists, "every numbered name beside it is taken"))
}

fn create_new(path: &Path) -> io::Result<Option<File>> {
    match File::create_new(path) {
        Ok(file) => match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Where locks fail, no other writer can reuse the file either.
            _ => Ok((file.metadata()?.len() == 0).then_some(file)),
        },
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        Err(error) => Err(error),
    }
}

/// Opens what exists at the path, if writing to it destroys nothing.
fn reuse(path: &Path) -> io::Result<Option<File>> {
    if path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(None);
    }
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    let is_free =
        !file.metadata()?.is_file() || (file.try_lock().is_ok() && file.metadata()?.len() == 0);
    Ok(is_free.then_some(file))
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Waits until the disk holds the folder's entry for this path, as it is now.
///
/// # Errors
/// When the disk fails. A system that cannot sync folders is no error.
pub fn sync_entry(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}
