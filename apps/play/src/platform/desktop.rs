//! A window of its own, with flags, threads and a disk.

use std::cell::RefCell;
use std::fmt;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::UNIX_EPOCH;

use tercio::net::{Home, Invitation, Listing, Peer};
use tercio_common::escape;
use tercio_common::failure::{Failure, Result};
use tercio_common::flags::Proof;
use tercio_common::signals::Interrupt;

use super::Entry;
use crate::app::App;
use crate::args::Args;
use crate::games::Games;
use crate::settings::Store;
use crate::task::Task;
use crate::ui::Ui;

pub fn run(games: Games) -> ExitCode {
    let args = Args::from_words(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let Err(failure) = open(args, games) else { return ExitCode::SUCCESS };
    eprintln!("error: {}", escape::lines(failure.message()));
    ExitCode::from(failure.status() as u8)
}

fn open(args: Args, games: Games) -> Result<()> {
    let (interrupt, store) = (Interrupt::on_termination(), Store::open());
    // What is wrong with the flags is told in the terminal, before there is a window.
    let plan = args.plan(games, store.settings())?;
    let first = plan.map(|plan| (games.functions(plan.game).open)(plan)).transpose()?;
    let fullscreen = args.fullscreen || store.settings().fullscreen;
    // miniquad panics when it finds no display. Only a panic after the window has opened is a bug.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = Rc::new(RefCell::new(Err(Failure::input(
        "cannot open a window; it needs a display with OpenGL, and on Linux, DISPLAY must name it",
    ))));
    let shared = Rc::clone(&result);
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        macroquad::Window::from_config(super::window(fullscreen), async move {
            std::panic::set_hook(usual_hook);
            *shared.borrow_mut() = Err(Failure::input("the client stopped on a bug"));
            let played = match Ui::new(store.settings().clone(), fullscreen, args.log) {
                Ok(ui) => {
                    App { ui, games, store, is_interrupted: Box::new(move || interrupt.is_asked()) }
                        .run(first)
                        .await
                }
                Err(cause) => Err(crate::graphics_failure(cause)),
            };
            *shared.borrow_mut() = played;
        });
    }));
    result.replace(Ok(()))
}

/// Prints a line. A closed pipe is no reason to end a match.
pub fn say(line: fmt::Arguments<'_>) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn unix_seconds() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

/// Whether nobody can see the frames.
pub fn is_hidden() -> bool {
    false
}

/// Says whether closing the window would throw a match away.
pub fn set_stake(_: bool) {}

/// Has the page's address lead back to a match, which is watched if the flag is set.
pub fn set_address(_: Option<(&Invitation, bool)>) {}

/// Hands a file of the home to the player.
pub fn download(_: &Path) {}

/// The file that was last dropped on the window.
pub fn take_dropped() -> Option<PathBuf> {
    macroquad::prelude::get_dropped_files().pop()?.path
}

pub fn list_matches(relay: String) -> Task<Result<Vec<Listing>>> {
    Task::spawn(move || {
        let relay = Proof::default().target(&relay)?;
        Ok(tercio::net::list_matches(&relay.address, relay.trust)?)
    })
}

pub fn list_local_matches() -> Task<Result<Vec<Listing>>> {
    Task::spawn(|| Ok(tercio::net::list_local_matches()?))
}

/// Where a hosting peer listens.
pub fn listen_address(peer: &Peer) -> Option<String> {
    Some(peer.address().to_string())
}

/// What a folder of the home holds, apart from hidden and empty files.
pub fn entries(folder: &str) -> Vec<Entry> {
    let entry = |found: fs::DirEntry| {
        let about = found.path().metadata().ok().filter(|it| it.is_dir() || it.len() > 0)?;
        let age = about.modified().ok()?.elapsed().unwrap_or_default();
        (!found.file_name().as_encoded_bytes().starts_with(b"."))
            .then(|| Entry { path: found.path(), age })
    };
    let all = Home::from_env().path().and_then(|home| home.join(folder).read_dir().ok());
    all.into_iter().flatten().flatten().filter_map(entry).collect()
}

/// A file that this window has locked. The lock goes with the process, however that ends.
pub struct Held {
    path: PathBuf,
    _lock: File,
}

impl Held {
    pub fn create(folder: &Path, name: &str, bytes: &[u8]) -> Option<Self> {
        let path = folder.join(name);
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).ok()?;
        file.try_lock().ok()?;
        file.set_len(0).and_then(|()| file.write_all(bytes)).ok()?;
        Some(Self { path, _lock: file })
    }

    /// Takes over a file and reads it, unless another window holds it.
    pub fn adopt(path: PathBuf) -> Option<(Self, Vec<u8>)> {
        let (mut file, mut bytes) = (File::open(&path).ok()?, Vec::new());
        file.try_lock().ok()?;
        file.read_to_end(&mut bytes).ok()?;
        Some((Self { path, _lock: file }, bytes))
    }

    pub fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }
}
