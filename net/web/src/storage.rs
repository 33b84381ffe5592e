//! The files that a page keeps in the browser. They are read from memory, and stored within a second.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tercio_replay::{Recorder, pack, supersedes};

use crate::js;

/// How many of the latest replays may be earlier recordings of a match that a reloaded tab has rejoined.
const MAX_EARLIER_REPLAYS: usize = 16;
const TAB_MARK: &str = "-tab-";

/// The contents of a file.
///
/// # Errors
/// When there is none.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    js::read(&path.to_string_lossy()).ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// Creates or replaces a file.
///
/// # Errors
/// When the browser has not stored what was last written. The file then lasts as long as the page.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove(path);
    js::append(&path.to_string_lossy(), bytes);
    check()
}

/// Removes a file, if it is there.
pub fn remove(path: &Path) {
    js::remove(&path.to_string_lossy());
}

/// The files in a folder, newest first, each with when it was written in seconds since 1970.
pub fn list(folder: &Path) -> Vec<(PathBuf, u64)> {
    let all = js::list();
    let entries = all.split('\0').filter_map(|it| it.split_once(' '));
    let entries =
        entries.filter_map(|(time, path)| Some((PathBuf::from(path), time.parse().ok()?)));
    let mut files: Vec<_> = entries.filter(|(path, _)| path.parent() == Some(folder)).collect();
    files.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    files
}

/// This path if no file has it, and otherwise a numbered one beside it. A tab does not see what others
/// have stored since it was loaded, so each but the first marks its names.
pub fn free_name(wanted: &Path) -> PathBuf {
    let (stem, extension) =
        (wanted.file_stem().unwrap_or_default().display(), wanted.extension().unwrap_or_default());
    let tab = match crate::slot() {
        0 => String::new(),
        slot => format!("{TAB_MARK}{}", slot + 1),
    };
    let numbers = [String::new()].into_iter().chain((2_u32..).map(|it| format!("-{it}")));
    let mut names = numbers.map(|it| {
        wanted.with_file_name(format!("{stem}{it}{tab}")).with_added_extension(extension)
    });
    names.find(|it| read(it).is_err()).unwrap_or_default()
}

fn tab_of(path: &Path) -> Option<&str> {
    Some(path.file_stem()?.to_str()?.rsplit_once(TAB_MARK)?.1)
}

/// Whether the browser stores what is written.
///
/// # Errors
/// Says why it does not.
pub fn check() -> io::Result<()> {
    js::storage_trouble().map_or(Ok(()), |why| Err(io::Error::other(why)))
}

/// Records to a [free name](free_name).
///
/// # Errors
/// As [`check`].
pub fn recorder(wanted: &Path) -> io::Result<Recorder> {
    tercio_replay::CLOCK.get_or_init(|| js::unix_seconds);
    let path = check().map(|()| free_name(wanted))?;
    Ok(Recorder::streaming(Journal(path.clone()))?.with_path(path))
}

/// A replay as it is written. When dropped it is packed, and takes the place of cut ones of its match.
struct Journal(PathBuf);

impl Write for Journal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        js::append(&self.0.to_string_lossy(), bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        check()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let mut packed = Vec::new();
        if read(&self.0)
            .and_then(|journal| pack(&journal[..], &mut packed))
            .and_then(|()| write(&self.0, &packed))
            .is_err()
        {
            return;
        }
        let latest = self.0.parent().into_iter().flat_map(list).take(MAX_EARLIER_REPLAYS);
        for (earlier, _) in
            latest.filter(|(path, _)| *path != self.0 && tab_of(path) == tab_of(&self.0))
        {
            if read(&earlier).is_ok_and(|it| supersedes(&packed[..], &it[..])) {
                remove(&earlier);
            }
        }
    }
}
