//! The finished matches, in the order in which they ended. Every method waits for the disk.
//!
//! `results/index` has an id on each line, so a line's number is a cursor that never changes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::Value;

use crate::lock;
use crate::meta::MatchId;
use crate::store::{Store, if_present, write_whole};

const LINE_BYTES: u64 = 33;

pub(crate) struct Results {
    folder: PathBuf,
    /// It is held while a match is in the index and has no file yet.
    adding: Mutex<()>,
}

impl Results {
    /// A folder with no index gets one of its replays.
    pub fn open(store: &Store) -> io::Result<Self> {
        let results = Self { folder: store.folder("results"), adding: Mutex::default() };
        if !results.index().try_exists()? {
            let lines: String = store.replays().iter().map(|id| format!("{id}\n")).collect();
            write_whole(&results.index(), lines.as_bytes())?;
        }
        Ok(results)
    }

    fn index(&self) -> PathBuf {
        self.folder.join("index")
    }

    fn file(&self, id: MatchId, kind: &str) -> PathBuf {
        self.folder.join(format!("{id}.{kind}"))
    }

    /// A crash at the wrong moment lists a match twice, and none leaves it out.
    pub fn add(&self, id: MatchId, description: &Value) -> io::Result<()> {
        let (_adding, file) = (lock(&self.adding), self.file(id, "json"));
        if file.try_exists()? {
            return Ok(());
        }
        // The description takes its name last, and that needs no room on the disk.
        let draft = self.file(id, "draft");
        write_whole(&draft, description.to_string().as_bytes())?;
        let (mut index, line) = (
            File::options().write(true).create(true).truncate(false).open(self.index())?,
            format!("{id}\n"),
        );
        let end = self.count()?;
        if self.read(end.saturating_sub(1), 1)? != [Some(id)] {
            index.seek(SeekFrom::Start(end * LINE_BYTES))?;
            index.write_all(line.as_bytes())?;
        }
        index.sync_all()?;
        fs::rename(draft, &file).and_then(|()| tercio_replay::sync_entry(&file))
    }

    /// Keeps the description of a match that is listed already.
    pub fn keep(&self, id: MatchId, description: &Value) -> io::Result<()> {
        write_whole(&self.file(id, "json"), description.to_string().as_bytes())
    }

    pub fn get(&self, id: MatchId) -> io::Result<Option<Value>> {
        if_present(fs::read(self.file(id, "json")))?
            .map(|it| Ok(serde_json::from_slice(&it)?))
            .transpose()
    }

    /// How many lines the index has.
    pub fn count(&self) -> io::Result<u64> {
        Ok(self.index().metadata()?.len() / LINE_BYTES)
    }

    /// Up to `count` lines after the first `skipped`. A damaged one has no id.
    pub fn page(&self, skipped: u64, count: usize) -> io::Result<Vec<Option<MatchId>>> {
        let _adding = lock(&self.adding);
        self.read(skipped, count)
    }

    fn read(&self, skipped: u64, count: usize) -> io::Result<Vec<Option<MatchId>>> {
        let mut index = File::open(self.index())?;
        let lines = self.count()?.saturating_sub(skipped).min(count as u64);
        index.seek(SeekFrom::Start(if lines == 0 { 0 } else { skipped * LINE_BYTES }))?;
        let mut bytes = vec![0; (lines * LINE_BYTES) as usize];
        index.read_exact(&mut bytes)?;
        // Lines are told apart by their length, because a damaged one may have lost its end.
        let id = |line: &[u8]| str::from_utf8(line).ok()?.trim_end().parse().ok();
        Ok(bytes.chunks(LINE_BYTES as usize).map(id).collect())
    }

    /// Where its replay was uploaded to.
    pub fn upload(&self, id: MatchId) -> Option<String> {
        fs::read_to_string(self.file(id, "uploaded")).ok()
    }

    pub fn note_upload(&self, id: MatchId, url: &str) -> io::Result<()> {
        write_whole(&self.file(id, "uploaded"), url.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_zeros_from_a_power_cut_hides_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let results = Results { folder: folder.path().into(), adding: Mutex::default() };
        fs::write(results.index(), [0; LINE_BYTES as usize]).unwrap();
        let ids = [MatchId([1; 16]), MatchId([2; 16])];
        ids.iter().for_each(|&id| results.add(id, &Value::Null).unwrap());
        assert!(results.page(0, 10).unwrap() == [None, Some(ids[0]), Some(ids[1])]);
    }
}
