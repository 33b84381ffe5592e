//! A folder that belongs to one player's seat, and outlives a process that is killed.
//!
//! A home has a fixed number of slots. Slot N is the folder `seats/N`, and belongs to the process
//! that has locked `seats/N.lock`. The system frees that lock however the process ends. A clean end
//! removes the folder first, so a folder that is not locked waits for its player to come back.
//! Lock files are never removed, or two processes could lock different files of one name.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tercio_core::{StateHash, decode_named, encode_named};

/// How many players can hold a lease at once. One more takes the slot that has waited longest.
const SLOTS: usize = 256;
/// A killed process keeps its lock until the system has cleared it away, so a slot of the same
/// claim is tried this often, and this far apart.
const TRIES: u32 = 10;
const TRY_INTERVAL: Duration = Duration::from_millis(25);

/// What a slot says of its player. The slot is in use for as long as it has this file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Note {
    /// The hash of all that tells this player from others on the machine.
    claim: StateHash,
    /// Since 1970.
    taken_at: Duration,
    /// The port on which the player hosted, or 0.
    pub port: u16,
    /// The replays that the player's processes began, oldest first.
    pub replays: Vec<String>,
}

/// One slot, held by this process.
pub(super) struct Lease {
    folder: PathBuf,
    pub note: Note,
    /// Whether the folder stays for a later process when this is dropped. At first it does only if
    /// an earlier process left it.
    pub is_kept: bool,
    _lock: File,
}

impl Lease {
    /// Takes the slot that the latest process with this claim left behind, or else an empty one.
    pub fn take(seats: &Path, claim: StateHash) -> io::Result<Self> {
        for _ in 0..TRIES {
            let mut own = survey(seats)?;
            own.retain(|(_, note)| note.as_ref().is_some_and(|note| note.claim == claim));
            if own.is_empty() {
                break;
            } else if let Some(lease) = Self::take_first(own.into_iter().rev(), claim)? {
                return Ok(lease);
            }
            std::thread::sleep(TRY_INTERVAL);
        }
        Self::take_first(survey(seats)?, claim)?
            .ok_or_else(|| io::Error::other(format!("{SLOTS} other players are using it")))
    }

    fn take_first(
        slots: impl IntoIterator<Item = (PathBuf, Option<Note>)>,
        claim: StateHash,
    ) -> io::Result<Option<Self>> {
        for (folder, surveyed) in slots {
            let path = folder.with_extension("lock");
            let lock = File::options().write(true).create(true).truncate(false).open(path)?;
            match lock.try_lock() {
                Ok(()) if read_note(&folder)? == surveyed => {}
                Ok(()) | Err(TryLockError::WouldBlock) => continue,
                Err(TryLockError::Error(error)) => return Err(error),
            }
            let own = surveyed.filter(|note| note.claim == claim);
            let is_kept = own.is_some();
            if !is_kept {
                clear(&folder)?;
                fs::create_dir(&folder)?;
            }
            let taken_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let note = Note { claim, taken_at, ..own.unwrap_or_default() };
            let lease = Self { folder, note, is_kept, _lock: lock };
            return lease.save().map(|()| Some(lease));
        }
        Ok(None)
    }

    /// The path of a file that this seat keeps across a restart, and that goes with the lease.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes the note. It is whole at every moment.
    pub fn save(&self) -> io::Result<()> {
        let (draft, path) = (self.file("note.part"), self.file("note"));
        let mut file = File::create(&draft)?;
        file.write_all(&encode_named(&self.note))?;
        file.sync_all()?;
        fs::rename(draft, path)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = clear(&self.folder);
        }
    }
}

/// Every slot with its note: first the empty ones, and then from the oldest to the newest.
fn survey(seats: &Path) -> io::Result<Vec<(PathBuf, Option<Note>)>> {
    let folders = (0..SLOTS).map(|number| seats.join(number.to_string()));
    let slots = folders.map(|folder| read_note(&folder).map(|note| (folder, note)));
    let mut slots = slots.collect::<io::Result<Vec<_>>>()?;
    slots.sort_by_key(|(_, note)| note.as_ref().map(|note| note.taken_at));
    Ok(slots)
}

fn read_note(folder: &Path) -> io::Result<Option<Note>> {
    Ok(unless_absent(fs::read(folder.join("note")))?.and_then(|bytes| decode_named(&bytes).ok()))
}

/// The note goes first, so that nobody comes back to half a folder.
fn clear(folder: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(folder.join("note")))?;
    unless_absent(fs::remove_dir_all(folder)).map(drop)
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(seats: impl AsRef<Path>, player: &str) -> Lease {
        Lease::take(seats.as_ref(), StateHash::of_bytes(player.as_bytes())).unwrap()
    }

    /// Leaves the slot as a killed process does, and returns its folder.
    fn kill(mut lease: Lease) -> PathBuf {
        lease.is_kept = true;
        lease.folder.clone()
    }

    #[test]
    fn each_killed_player_gets_its_own_slot_back_and_a_newcomer_gets_neither() {
        let seats = tempfile::tempdir().unwrap();
        let [ana, bo] = ["ana", "bo"].map(|player| take(&seats, player)).map(kill);
        let back = ["cy", "bo", "ana"].map(|player| take(&seats, player));
        assert_eq!([&back[1].folder, &back[2].folder], [&bo, &ana]);
        assert_eq!(back.each_ref().map(|lease| lease.is_kept), [false, true, true]);
    }

    #[test]
    fn players_with_one_claim_who_start_together_share_nothing() {
        let seats = tempfile::tempdir().unwrap();
        let leases = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(|| take(&seats, "ana"))).map(|it| it.join().unwrap())
        });
        let folders: std::collections::BTreeSet<_> = leases.iter().map(|it| &it.folder).collect();
        assert_eq!(folders.len(), 8);
    }

    #[test]
    fn a_clean_end_leaves_nothing_for_the_next() {
        let seats = tempfile::tempdir().unwrap();
        let (first, second) = (take(&seats, "ana"), take(&seats, "ana"));
        fs::write(first.file("match"), "over").unwrap();
        let killed = kill(second);
        drop(first);
        let (back, new) = (take(&seats, "ana"), take(&seats, "ana"));
        assert_eq!(back.folder, killed);
        assert!(!new.is_kept && !new.file("match").exists());
    }

    #[test]
    fn when_every_slot_waits_the_oldest_is_taken() {
        let seats = tempfile::tempdir().unwrap();
        for number in 0..SLOTS {
            let folder = seats.path().join(number.to_string());
            let taken_at = Duration::from_secs(number.abs_diff(7) as u64);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("note"), encode_named(&Note { taken_at, ..Note::default() }))
                .unwrap();
        }
        assert_eq!(take(&seats, "ana").folder, seats.path().join("7"));
    }

    #[test]
    fn a_lock_that_fails_is_not_held() {
        let seats = tempfile::tempdir().unwrap();
        fs::create_dir(seats.path().join("0.lock")).unwrap();
        assert!(Lease::take(seats.path(), StateHash::default()).is_err());
    }
}
