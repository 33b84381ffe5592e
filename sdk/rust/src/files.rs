//! Where maps, rules and scripts are read from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::rts::{InputError, MAX_DOCUMENT_BYTES, Map, Rules, Scenario, Script};

/// A place that holds a game's files, such as the [`Disk`] or an engine's archive. Implement
/// [`list`](Self::list) and [`read`](Self::read), and the other methods parse what those give.
///
/// Each parsing method fails at the first mistake, and names its file and line.
pub trait Files: Sized {
    /// The names of the files in a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// The bytes of a file. It may stop once it has more than `limit`.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// A map, with the tilesets and templates beside it.
    fn map(&self, path: &Path) -> Result<Map, InputError> {
        let beside = |name: &str| read(self, &path.with_file_name(name), Map::MAX_FILE_BYTES);
        parse(self, path, Map::MAX_FILE_BYTES, |name, bytes| Map::parse_with(name, bytes, beside))
    }

    /// A rules file, with those that it extends.
    fn rules(&self, path: &Path) -> Result<Rules, InputError> {
        let beside = |name: &str| read(self, &path.with_file_name(name), MAX_DOCUMENT_BYTES);
        parse(self, path, MAX_DOCUMENT_BYTES, |name, bytes| Rules::parse_with(name, bytes, beside))
    }

    /// A custom game's script.
    fn script(&self, path: &Path) -> Result<Script, InputError> {
        parse(self, path, Script::MAX_FILE_BYTES, Script::parse)
    }

    /// A scenario, without the map and rules that it names.
    fn scenario(&self, path: &Path) -> Result<Scenario, InputError> {
        parse(self, path, MAX_DOCUMENT_BYTES, Scenario::parse)
    }
}

/// The machine's own files. A pipe or a device is refused, because reading it might never end.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        Ok(entries.iter().filter_map(|it| it.file_name().into_string().ok()).collect())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn read(files: &impl Files, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let bytes = files.read(path, limit)?;
    let too_large = || io::Error::other(format!("it has more than {limit} bytes"));
    (bytes.len() <= limit).then_some(bytes).ok_or_else(too_large)
}

fn parse<T>(
    files: &impl Files,
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&str, &[u8]) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let name = path.to_string_lossy();
    let unreadable = |error| InputError::new(&*name, format!("cannot read it: {error}"));
    parse(&name, &read(files, path, limit).map_err(unreadable)?)
}
