//! Finding replays in folders and in buckets.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use tercio::relay::Bucket;
use tokio::runtime::Runtime;

/// A replay, or a path that cannot be read and why.
pub type Found = Result<ReplayFile, (PathBuf, String)>;

#[derive(Clone)]
pub struct ReplayFile {
    /// For an object, its URL.
    pub path: PathBuf,
    pub size: u64,
    /// An object's store and key.
    object: Option<(Arc<(Bucket, Runtime)>, String)>,
}

impl ReplayFile {
    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(match &self.object {
            Some((store, key)) => Box::new(Cursor::new(store.1.block_on(store.0.read(key))?)),
            None => Box::new(File::open(&self.path)?),
        })
    }
}

pub fn find(path: &Path) -> Vec<Found> {
    let is_url = |text: &&str| text.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("s3://"));
    let found = match path.to_str().filter(is_url) {
        Some(url) => in_bucket(url),
        None if path.is_dir() => in_folder(path),
        None => Ok(vec![Ok(ReplayFile {
            path: path.into(),
            size: path.metadata().map_or(0, |it| it.len()),
            object: None,
        })]),
    };
    found.unwrap_or_else(|error| vec![Err((path.to_owned(), format!("cannot list it: {error}")))])
}

/// Links to folders are not followed below the top, so a loop of them ends.
fn in_folder(path: &Path) -> io::Result<Vec<Found>> {
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let is_wanted = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            || (is_replay(&entry.path()) && entry.path().is_file())
    };
    Ok(entries.into_iter().filter(is_wanted).flat_map(|entry| find(&entry.path())).collect())
}

fn in_bucket(url: &str) -> io::Result<Vec<Found>> {
    let store = Arc::new((Bucket::open(url).map_err(io::Error::other)?, Runtime::new()?));
    let (bucket, runtime) = &*store;
    let objects =
        runtime.block_on(bucket.list())?.into_iter().filter(|(key, _)| is_replay(key.as_ref()));
    Ok(objects
        .map(|(key, size)| {
            Ok(ReplayFile {
                path: bucket.url(&key).into(),
                size,
                object: Some((store.clone(), key)),
            })
        })
        .collect())
}

fn is_replay(path: &Path) -> bool {
    // macOS leaves a `._` file of its own beside each that it copies.
    let is_litter = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"._"));
    !is_litter && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tercio"))
}

/// One of several parts. A file stays in its part whatever others are added, and wherever it lies.
#[derive(Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn has(self, file: &ReplayFile) -> bool {
        let hash = blake3::hash(file.path.file_name().unwrap_or_default().as_encoded_bytes());
        hash.as_bytes()
            .first_chunk()
            .is_some_and(|it| u64::from_le_bytes(*it) % self.count == self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |(index, count): (&str, &str)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        text.split_once('/')
            .and_then(read)
            .filter(|it| it.index < it.count)
            .ok_or("write it as INDEX/COUNT, with an index from 0 to one below the count")
    }
}
