//! The way back into a match after a crash. While a window is in a match, it keeps that match's plan
//! in a file, which it locks. So a file that is not locked was left by a window that has died.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use tercio::net::Home;
use tercio::{StateHash, decode_named, encode_named};

use crate::library;
use crate::plan::Plan;

const FOLDER: &str = "rejoin";
/// No online match is still there after this long. A skirmish is then among the replays.
const LIFE: Duration = Duration::from_secs(24 * 3_600);

/// One such file, held by this window.
pub struct Note {
    path: PathBuf,
    _lock: File,
}

impl Note {
    /// Stores a plan, if the home allows it. The file goes when the note is [discarded](Self::discard).
    pub fn keep(plan: &Plan) -> Option<Self> {
        let mut plan = plan.clone();
        plan.player.overwrite = false;
        // The same flags, run again, come to the same file.
        let name = StateHash::of_bytes(&encode_named(&(
            &plan.way,
            &plan.match_name,
            &plan.player,
            &plan.saved,
        )));
        let path = Home::from_env().folder(FOLDER).ok()?.join(format!("{name}.plan"));
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).ok()?;
        file.try_lock().ok()?;
        file.set_len(0).and_then(|()| file.write_all(&encode_named(&plan))).ok()?;
        Some(Self { path, _lock: file })
    }

    /// The latest plan that a dead window has left.
    pub fn find() -> Option<(Self, Plan)> {
        library::newest_first(FOLDER).into_iter().find_map(|(path, age)| {
            let (mut file, mut bytes) = (File::open(&path).ok()?, Vec::new());
            file.try_lock().ok()?;
            let plan = file.read_to_end(&mut bytes).ok().and_then(|_| decode_named(&bytes).ok());
            let note = Self { path, _lock: file };
            match plan.filter(|_| age < LIFE) {
                Some(plan) => Some((note, plan)),
                None => {
                    note.discard();
                    None
                }
            }
        })
    }

    pub fn discard(self) {
        let _ = fs::remove_file(&self.path);
    }
}
