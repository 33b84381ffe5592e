//! The data folder. A method that reads or writes waits for the disk, so it never runs on a thread
//! that serves matches.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::EncodedTurns;
use tercio_quic::{Identity, Keyring, hex, random_bytes, read_or_create_secret};
use tercio_replay::{SigningKey, reserve, sync_entry};

use crate::config::Config;
use crate::meta::{FORMAT, MatchFile, MatchId, MatchMeta, StoredMatch};
use crate::{Result, bad_input};

const MIN_TOKEN_BYTES: usize = 16;
/// A disk that cannot take a file of this size has no room for another match.
const PROBE_BYTES: u64 = 512 << 10;
/// What a match's file may grow by at the start, when it gains the players' names and keys.
const START_BYTES: u64 = 16 << 10;

pub(crate) struct Store {
    root: PathBuf,
    /// Held for as long as the relay runs. The system releases it after a crash.
    _lock: File,
}

/// The relay's lasting secrets.
pub(crate) struct Keys {
    pub(crate) tls: Arc<Keyring>,
    pub(crate) signing: SigningKey,
    /// Marks sealed turns, so that clients can hand them back after a crash.
    pub(crate) mac_key: [u8; 32],
}

impl Store {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let fault =
            |cause: &dyn std::fmt::Display| bad_input(format_args!("{}: {cause}", root.display()));
        let lock = fs::create_dir_all(root.join("replays"))
            .and_then(|()| {
                ["matches", "results", "outbox"]
                    .iter()
                    .try_for_each(|it| private_folder(&root.join(it)))
            })
            .and_then(|()| private_folder(&root.join("keys/certificates")))
            .and_then(|()| {
                ["keys/certificates", "keys"].iter().try_for_each(|it| sync_entry(&root.join(it)))
            })
            .and_then(|()| sync_entry(&fs::canonicalize(root)?))
            .and_then(|()| File::create(root.join("lock")))
            .map_err(|error| fault(&format_args!("cannot use it as the data folder: {error}")))?;
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(fault(&"another relay is using this folder")),
            Err(fs::TryLockError::Error(cause)) => Err(fault(&format_args!(
                "cannot lock it against other relays: {cause}; use a file system with locks"
            ))),
            Ok(()) => Ok(Self { root: root.to_owned(), _lock: lock }),
        }
    }

    pub(crate) fn keys(&self, config: &Config) -> Result<Keys> {
        let folder = config.keys.clone().unwrap_or_else(|| self.folder("keys"));
        let own = Identity::load_or_create(folder.join("tls.key"))?;
        let tls = Arc::new(Keyring::open(own, self.folder("keys/certificates"))?);
        if let Some((chain, key)) = config.certificate_files() {
            tls.present(chain, key)?;
        }
        Ok(Keys {
            tls,
            signing: SigningKey::from_seed(&seed(&folder.join("signing.key"))?),
            mac_key: seed(&folder.join("marking.key"))?,
        })
    }

    pub(crate) fn http_token(&self, config: &Config) -> Result<String> {
        let path = config.http_token_file.clone().unwrap_or_else(|| self.root.join("http.token"));
        let token = read_or_create_secret(&path, new_secret)?.trim().to_owned();
        if token.len() < MIN_TOKEN_BYTES || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let rule = format_args!("a token is one word of at least {MIN_TOKEN_BYTES} characters");
            return Err(bad_input(format_args!("{}: {rule}", path.display())));
        }
        Ok(token)
    }

    pub(crate) fn folder(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Whether a match would be restored.
    pub(crate) fn has_match(&self, id: MatchId) -> bool {
        self.meta(id).try_exists().unwrap_or(true)
    }

    /// The matches in `replays/`, oldest first.
    pub(crate) fn replays(&self) -> Vec<MatchId> {
        let id =
            |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".tercio")?.parse().ok();
        let mut ids: Vec<_> = self.entries("replays").filter_map(id).collect();
        ids.sort();
        ids
    }

    pub(crate) fn journal(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("matches/{id}.tercio"))
    }

    pub(crate) fn replay(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("replays/{id}.tercio"))
    }

    fn meta(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("matches/{id}.match"))
    }

    /// Holds room for the finished replay, which is written over it.
    pub(crate) fn reserve_file(&self, id: MatchId) -> PathBuf {
        self.meta(id).with_extension("reserve")
    }

    /// The next version of the meta. For a lobby it holds room for that.
    fn draft(&self, id: MatchId) -> PathBuf {
        self.meta(id).with_extension("draft")
    }

    fn open_draft(&self, id: MatchId) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(true).truncate(false).open(self.draft(id))
    }

    /// Replaces a match's saved meta in one step. For a lobby it also sets aside the room that
    /// its start and its replay will need, so a disk that fills later does not lose them.
    pub(crate) fn save(
        &self,
        meta: &MatchMeta,
        stage: &StoredMatch,
        earlier_turns: &EncodedTurns,
    ) -> io::Result<()> {
        let (id, bytes) =
            (meta.id, encode_named(&MatchFile { format: FORMAT, meta, stage, earlier_turns }));
        let mut file = self.open_draft(id)?;
        file.write_all(&bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()?;
        drop(file);
        fs::rename(self.draft(id), self.meta(id))?;
        sync_entry(&self.meta(id))?;
        if let StoredMatch::Lobby(_) = stage {
            write_zeros(self.open_draft(id)?, bytes.len() as u64 + START_BYTES)?;
            reserve(&self.reserve_file(id), bytes.len() as u64)?;
        }
        Ok(())
    }

    /// Checks that a new match could be written and published.
    pub(crate) fn probe(&self) -> io::Result<()> {
        ["matches", "replays"].into_iter().try_for_each(|folder| {
            let file = tempfile::tempfile_in(self.root.join(folder));
            // An error's own text may hold a path, which is no business of players.
            let written = file.and_then(|file| write_zeros(file, PROBE_BYTES));
            written.map_err(|error| io::Error::other(format!("{folder}/: {}", error.kind())))
        })
    }

    pub(crate) fn load(&self, id: MatchId) -> io::Result<MatchFile> {
        let file: MatchFile = decode_named(&fs::read(self.meta(id))?).map_err(io::Error::other)?;
        match file.format {
            1..=FORMAT => Ok(file),
            other => Err(io::Error::other(format!("it has format {other}; use a newer relay"))),
        }
    }

    /// Makes sure that a match is not restored.
    pub(crate) fn forget(&self, id: MatchId) {
        for path in [self.draft(id), self.reserve_file(id), self.meta(id)] {
            let _ = fs::remove_file(path);
        }
        let _ = sync_entry(&self.meta(id));
    }

    /// Moves a finished journal to `replays/`. Returns `false` if the match has neither file.
    pub(crate) fn publish(&self, id: MatchId) -> io::Result<bool> {
        let (journal, replay) = (self.journal(id), self.replay(id));
        if journal.try_exists()? {
            match fs::rename(&journal, &replay) {
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                    copy(&journal, &replay)?
                }
                renamed => renamed?,
            }
        } else if !replay.try_exists()? {
            return Ok(false);
        }
        sync_entry(&replay)?;
        let _ = fs::remove_file(journal);
        Ok(true)
    }

    /// The matches that were under way, and the journals that belong to none. It clears away
    /// whatever else a crash left behind.
    pub(crate) fn unfinished(&self) -> (Vec<MatchId>, Vec<MatchId>) {
        let (mut matches, mut strays) = (Vec::new(), Vec::new());
        for path in self.entries("matches").map(|entry| entry.path()) {
            let name = path.file_name().and_then(|name| name.to_str()?.split_once('.'));
            let Some((Ok(id), kind)) = name.map(|(id, kind)| (id.parse(), kind)) else { continue };
            match (kind, self.meta(id).exists()) {
                ("match", _) => matches.push(id),
                ("tercio", false) => strays.push(id),
                ("draft" | "reserve", false) | ("tercio.packing", _) => {
                    drop(fs::remove_file(&path))
                }
                _ => {}
            }
        }
        (matches, strays)
    }

    pub(crate) fn used_bytes(&self) -> u64 {
        let entries =
            ["matches", "replays", "results", "outbox"].into_iter().flat_map(|it| self.entries(it));
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    pub(crate) fn entries(&self, folder: &str) -> impl Iterator<Item = fs::DirEntry> + use<> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten()
    }
}

/// Runs a job that waits for the disk on a thread that may wait.
pub(crate) async fn on_disk<T: Send + 'static>(
    job: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(job).await?
}

pub(crate) fn if_present<T>(found: io::Result<T>) -> io::Result<Option<T>> {
    found.map(Some).or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(error) }
    })
}

/// Replaces a file in one step, which survives a power cut. Only its owner can read it.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|it| it.error).and_then(|_| sync_entry(path))
}

fn write_zeros(mut file: File, count: u64) -> io::Result<()> {
    io::copy(&mut io::repeat(0).take(count), &mut file).map(drop)
}

/// Copies a file to another file system, where it appears whole or not at all.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let draft = to.with_extension("draft");
    fs::copy(from, &draft)
        .and_then(|_| File::options().write(true).open(&draft)?.sync_all())
        .and_then(|()| fs::rename(&draft, to))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn new_secret() -> String {
    hex(&random_bytes::<32>()) + "\n"
}

fn seed(path: &Path) -> Result<[u8; 32]> {
    let digits = blake3::Hash::from_hex(read_or_create_secret(path, new_secret)?.trim());
    digits.map(Into::into).map_err(|_| {
        bad_input(format_args!(
            "{}: it must hold 64 hexadecimal digits; restore it from a backup",
            path.display()
        ))
    })
}
