//! The data folder. Every method here waits for the disk, so none runs on the network's thread
//! while matches are served.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tercio_core::{decode_named, encode_named};
use tercio_quic::{EncodedTurns, Identity, hex, random_bytes, read_or_create_secret};
use tercio_replay::SigningKey;

use crate::config::Config;
use crate::papers::{FORMAT, Filed, MatchId, Papers, Stage};
use crate::{Result, bad_input};

const MIN_TOKEN_BYTES: usize = 16;

pub(crate) struct Store {
    root: PathBuf,
    /// Held for as long as the relay runs. The system releases it after a crash.
    _lock: File,
}

/// The relay's lasting secrets.
pub(crate) struct Keys {
    pub(crate) identity: Identity,
    pub(crate) signing: SigningKey,
    /// Marks sealed turns, so that clients can hand them back after a crash.
    pub(crate) marking: [u8; 32],
    /// Lasts, so that a restored match knows its referee.
    pub(crate) referee: Identity,
}

impl Store {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let fault =
            |cause: &dyn std::fmt::Display| bad_input(format_args!("{}: {cause}", root.display()));
        let lock = fs::create_dir_all(root.join("replays"))
            .and_then(|()| private_folder(&root.join("matches")))
            .and_then(|()| private_folder(&root.join("keys")))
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
        let folder = self.root.join("keys");
        let identity = match config.certificate.as_ref().zip(config.certificate_key.as_ref()) {
            Some((chain, key)) => Identity::load_certificate(chain, key)?,
            None => Identity::load_or_create(folder.join("tls.key"))?,
        };
        Ok(Keys {
            identity,
            signing: SigningKey::from_seed(&seed(&folder.join("signing.key"))?),
            marking: seed(&folder.join("marking.key"))?,
            referee: Identity::load_or_create(folder.join("referee.key"))?,
        })
    }

    pub(crate) fn http_token(&self, config: &Config) -> Result<String> {
        let path = config.http_token_file.clone().unwrap_or_else(|| self.root.join("http.token"));
        let token = read_or_create_secret(&path, new_secret)?;
        let token = String::from_utf8_lossy(token.trim_ascii()).into_owned();
        if token.len() < MIN_TOKEN_BYTES || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let rule = format_args!("a token is one word of at least {MIN_TOKEN_BYTES} characters");
            return Err(bad_input(format_args!("{}: {rule}", path.display())));
        }
        Ok(token)
    }

    pub(crate) fn journal(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("matches/{id}.tercio"))
    }

    pub(crate) fn replay(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("replays/{id}.tercio"))
    }

    fn papers(&self, id: MatchId) -> PathBuf {
        self.root.join(format!("matches/{id}.match"))
    }

    /// Replaces a match's saved papers in one step.
    pub(crate) fn save(&self, filed: Filed<&Papers, &Stage, &EncodedTurns>) -> io::Result<()> {
        let path = self.papers(filed.papers.id);
        let draft = path.with_extension("draft");
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&draft)?;
        file.write_all(&encode_named(&filed))?;
        file.sync_all()?;
        fs::rename(draft, path)
    }

    pub(crate) fn load(&self, id: MatchId) -> io::Result<Filed> {
        let filed: Filed = decode_named(&fs::read(self.papers(id))?).map_err(io::Error::other)?;
        match filed.format {
            FORMAT => Ok(filed),
            other => Err(io::Error::other(format!("it has format {other}; use a newer relay"))),
        }
    }

    /// Makes sure that a match is not restored.
    pub(crate) fn forget(&self, id: MatchId) {
        let _ = fs::remove_file(self.papers(id));
    }

    pub(crate) fn publish(&self, id: MatchId) -> io::Result<()> {
        fs::rename(self.journal(id), self.replay(id))
    }

    /// The matches that were under way, after clearing away half-written copies.
    pub(crate) fn unfinished(&self) -> Vec<MatchId> {
        let id_of = |entry: fs::DirEntry| {
            let path = entry.path();
            match path.extension()?.to_str()? {
                "match" => path.file_stem()?.to_str()?.parse().ok(),
                "draft" | "packing" => fs::remove_file(path).ok().and(None),
                _ => None,
            }
        };
        self.entries("matches").filter_map(id_of).collect()
    }

    pub(crate) fn used_bytes(&self) -> u64 {
        let entries = self.entries("matches").chain(self.entries("replays"));
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    fn entries(&self, folder: &str) -> impl Iterator<Item = fs::DirEntry> + use<> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten()
    }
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
    let digits = blake3::Hash::from_hex(read_or_create_secret(path, new_secret)?.trim_ascii());
    digits.map(Into::into).map_err(|_| {
        bad_input(format_args!(
            "{}: it must hold 64 hexadecimal digits; restore it from a backup",
            path.display()
        ))
    })
}
