//! A canvas on the page in `apps/play/web`.

#![allow(unsafe_code, reason = "it is a binding to JavaScript")]

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use tercio::net::{Invitation, Listing, Peer};
pub use tercio::web::unix_seconds;
use tercio::web::{self, MatchList, storage};
use tercio_common::failure::{Failure, Result};

use super::Entry;
use crate::app::{App, Screen};
use crate::games::{Games, Opened};
use crate::menu::{FailurePage, Opening};
use crate::plan::Plan;
use crate::settings::{Settings, Store};
use crate::task::Task;
use crate::ui::Ui;

// A pointer and a length name bytes that JavaScript only reads during the call, so those functions are safe.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn tell(what: *const u8, length: usize, text: *const u8, length: usize);
    /// Returns the answer's length, or -1 if there is none.
    safe fn ask(what: *const u8, length: usize) -> isize;
    fn take(into: *mut u8);
    /// The same clip always has the same address.
    pub safe fn play(
        samples: *const f32,
        length: usize,
        rate: u32,
        left: f32,
        right: f32,
        pitch: f32,
    );
}

fn tell_page(what: &str, text: &str) {
    tell(what.as_ptr(), what.len(), text.as_ptr(), text.len());
}

fn ask_page(what: &str) -> Option<String> {
    let mut bytes = vec![0; ask(what.as_ptr(), what.len()).try_into().ok()?];
    // SAFETY: `take` writes as many bytes as `ask` said.
    unsafe { take(bytes.as_mut_ptr()) };
    String::from_utf8(bytes).ok()
}

/// Returns at once. The page then calls for each frame.
pub fn run(games: Games) -> ExitCode {
    macroquad::Window::from_config(super::window(false), async move {
        std::panic::set_hook(Box::new(|panic| tell_page("failure", &panic.to_string())));
        let store = Store::open();
        let relay = web::relay().map(|it| it.to_string()).unwrap_or_default();
        let settings = Settings { relay, fullscreen: false, ..store.settings().clone() };
        let first = linked_plan(&settings).transpose().map(|plan| -> Opened {
            Box::new(move || -> Box<dyn Screen> {
                match plan {
                    Ok(plan) => Box::new(Opening::new(plan, games)),
                    Err(failure) => Box::new(FailurePage::new(failure, None)),
                }
            })
        });
        let played = match Ui::new(settings, false, ask_page("log").is_some()) {
            Ok(ui) => App { ui, games, store, is_interrupted: Box::new(|| false) }.run(first).await,
            Err(cause) => Err(crate::graphics_failure(cause)),
        };
        played.err().into_iter().for_each(|failure| tell_page("failure", failure.message()));
    });
    ExitCode::SUCCESS
}

/// What the page's address asks for.
fn linked_plan(settings: &Settings) -> Result<Option<Plan>> {
    if let Some(trouble) = ask_page("trouble") {
        return Err(Failure::input(trouble));
    } else if let Some(file) = take_dropped() {
        let moment = ask_page("at").and_then(|it| it.parse().ok()).unwrap_or(0);
        return Plan::replay(file).map(|plan| Some(Plan { moment, ..plan }));
    }
    let invited = [("watch", true), ("join", false)]
        .into_iter()
        .find_map(|(key, watches)| Some((ask_page(key)?, watches)));
    invited.map_or(Ok(None), |(place, watches)| Plan::invited(place, watches, settings))
}

pub fn say(line: fmt::Arguments<'_>) {
    tell_page("log", &line.to_string());
}

pub fn is_hidden() -> bool {
    ask_page("hidden").is_some()
}

pub fn set_stake(has_stake: bool) {
    tell_page("stake", if has_stake { "yes" } else { "" });
}

pub fn set_address(of_match: Option<(&Invitation, bool)>) {
    let fragment =
        of_match.map(|(it, watches)| format!("{}{it}", if watches { "watch=" } else { "" }));
    tell_page("address", &fragment.unwrap_or_default());
}

pub fn download(path: &Path) {
    tell_page("download", &path.to_string_lossy());
}

pub fn take_dropped() -> Option<PathBuf> {
    ask_page("dropped").map(PathBuf::from)
}

pub fn list_matches(relay: String) -> Task<Result<Vec<Listing>>> {
    match relay.parse().map(MatchList::ask) {
        Ok(mut list) => Task::polling(move || Some(list.poll()?.map_err(Failure::from))),
        Err(cause) => Task::done(Err(Failure::input(cause))),
    }
}

pub fn list_local_matches() -> Task<Result<Vec<Listing>>> {
    Task::done(Err(Failure::input("a browser cannot see the local network")))
}

pub fn listen_address(_: &Peer) -> Option<String> {
    None
}

pub fn entries(folder: &str) -> Vec<Entry> {
    let entry = |(path, time)| Entry {
        path,
        age: Duration::from_secs(unix_seconds().saturating_sub(time)),
    };
    storage::list(folder.as_ref()).into_iter().map(entry).collect()
}

/// A file that is named for this tab's slot, which no other open tab has.
pub struct Held(PathBuf);

impl Held {
    pub fn create(folder: &Path, _: &str, bytes: &[u8]) -> Option<Self> {
        let path = folder.join(web::slot().to_string());
        storage::write(&path, bytes).ok().map(|()| Self(path))
    }

    pub fn adopt(path: PathBuf) -> Option<(Self, Vec<u8>)> {
        let bytes =
            storage::read(&path).ok().filter(|_| path.ends_with(web::slot().to_string()))?;
        Some((Self(path), bytes))
    }

    pub fn remove(self) {
        storage::remove(&self.0);
    }
}
