//! The folder for what is kept by default.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tercio_replay::Recorder;

/// How many letters of a match's name go into the name of its replay.
const MAX_NAME_LETTERS: usize = 40;

/// The folder that keeps a player's replays, and the keys to the seats that they hold. Nothing is
/// written until a peer [uses it](super::Options::with_home). In a browser it is in the page's storage.
///
/// ```
/// use tercio::net::{Home, Options};
///
/// let options = Options::new("duel").with_home(Home::from_env());
/// ```
#[derive(Clone, Debug)]
pub struct Home {
    root: Option<PathBuf>,
}

impl Home {
    /// The home in this folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()) }
    }

    /// The folder, unless the system knows of none for this user.
    pub fn path(&self) -> Option<&Path> {
        self.root.as_deref()
    }
}

#[cfg(quic)]
impl Home {
    /// The folder that `TERCIO_HOME` names, or else `tercio` in the platform's folder for a user's
    /// data, such as `~/.local/share`.
    pub fn from_env() -> Self {
        use etcetera::BaseStrategy;
        let named = std::env::var_os("TERCIO_HOME").filter(|folder| !folder.is_empty());
        let usual = || etcetera::base_strategy::choose_native_strategy().ok();
        Self { root: named.map(PathBuf::from).or_else(|| Some(usual()?.data_dir().join("tercio"))) }
    }

    /// Records to a new file in `replays`, which is named for the time in UTC and for the match.
    ///
    /// # Errors
    /// When the folder or the file cannot be created.
    pub fn recorder(&self, match_name: &str) -> io::Result<Recorder> {
        let path = self.folder("replays")?.join(replay_name(SystemTime::now(), match_name));
        Recorder::create(&path).map_err(|error| about(&path, &error))
    }

    /// Creates a folder in the home if it is absent. Only its owner may look into it.
    ///
    /// # Errors
    /// When it cannot be created.
    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        let root = self.path().ok_or_else(|| io::Error::other("this user has no home folder"))?;
        let (folder, mut builder) = (root.join(name), std::fs::DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map_err(|error| about(&folder, &error))?;
        Ok(folder)
    }
}

#[cfg(web)]
impl Home {
    /// The top of the page's [storage](crate::web::storage).
    pub fn from_env() -> Self {
        Self::new("")
    }

    /// Records to a new file in `replays`, which is named for the time in UTC and for the match.
    ///
    /// # Errors
    /// When the browser stores nothing.
    pub fn recorder(&self, match_name: &str) -> io::Result<Recorder> {
        let now =
            SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(tercio_web::unix_seconds());
        // No tab sees a file that another has just begun.
        let name = match tercio_web::slot() {
            0 => replay_name(now, match_name),
            slot => replay_name(now, &format!("tab {} {match_name}", slot + 1)),
        };
        tercio_web::storage::recorder(&self.folder("replays")?.join(name))
    }

    /// The path of a folder in the home.
    ///
    /// # Errors
    /// When the browser stores nothing.
    pub fn folder(&self, name: &str) -> io::Result<PathBuf> {
        tercio_web::storage::check().map(|()| self.root.clone().unwrap_or_default().join(name))
    }
}

/// The same error, with the path in front.
#[cfg(quic)]
pub(super) fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn replay_name(now: SystemTime, match_name: &str) -> String {
    let time = humantime::format_rfc3339_seconds(now.max(SystemTime::UNIX_EPOCH)).to_string();
    let letters = match_name.trim().chars().take(MAX_NAME_LETTERS);
    let name: String = letters.map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    format!("{}-{name}.tercio", time.replace(':', ""))
}

#[test]
fn a_matchs_name_cannot_lead_out_of_the_folder() {
    let name = replay_name(SystemTime::UNIX_EPOCH, " ../Año\\1\n");
    assert_eq!(name, "1970-01-01T000000Z-___Año_1.tercio");
}
