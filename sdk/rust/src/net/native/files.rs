//! What a peer keeps on disk: the key to its seat, the way back to its match, and its replay.

use std::fs::{self, File};
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};

use tercio_core::{Turn, decode_named, encode_named};
use tercio_proto::{Bookmark, Ending, Failure, MatchConfig};
use tercio_quic::{Error, ErrorKind, KeepBookmark};
use tercio_replay::{Reader, RecordedTurn, Recorder, recover, supersedes};

use super::lease::{Lease, Note};
use crate::net::home::{Home, about};
use crate::net::options::{Options, Replay};
use crate::net::rejoin::Interrupted;

/// How many cut replays of a player who is killed again and again are remembered.
const MAX_EARLIER_REPLAYS: usize = 16;

/// A peer's files. A home that fails stops no match; it shows in `home_trouble`.
#[derive(Default)]
pub(in crate::net) struct PeerFiles {
    lease: Option<Lease>,
    pub replay: Option<PathBuf>,
    pub home_trouble: Option<String>,
}

impl PeerFiles {
    /// Leases a seat's folder if the options have a home, and gives them the key that is in it.
    /// `role` and `address` say where the match is.
    pub fn open(options: &mut Options, role: &str, address: &str) -> Self {
        let mut files = Self::default();
        if let Some(home) = options.home.clone() {
            files.lease = files.tolerate(lease(&home, options, role, address));
        }
        files
    }

    /// For port 0, the port that this player had before a restart, if it is free.
    pub fn listen_address(&self, wanted: SocketAddr) -> SocketAddr {
        let port = self.lease.as_ref().map_or(0, |lease| lease.note.port);
        let earlier = SocketAddr::new(wanted.ip(), port);
        if wanted.port() == 0 && UdpSocket::bind(earlier).is_ok() { earlier } else { wanted }
    }

    /// Remembers the port on which this player hosts.
    pub fn note_port(&mut self, port: u16) {
        self.note(|note| note.port = port);
    }

    /// The way back into the match that an earlier process with this seat was in.
    pub fn bookmark(&self) -> Option<Bookmark> {
        decode_named(&fs::read(self.lease.as_ref()?.file("bookmark")).ok()?).ok()
    }

    /// The match that an earlier process with this seat was in, with the longest of its replays.
    /// Call it once this process has its own recorder, which may be about to replace that file.
    pub(super) fn interrupted(&self) -> Option<Interrupted> {
        let own = self.replay.as_deref().and_then(real_path);
        let earlier =
            self.lease.as_ref()?.note.replays.iter().filter(|it| Some(*it) != own.as_ref());
        let recorded = |path: &String| {
            let file = open_idle(path.as_ref())?;
            let size = file.metadata().ok()?.len();
            let id = u128::from_str_radix(Reader::new(file).ok()?.provenance().id()?, 16).ok()?;
            Some((id.to_be_bytes(), size, PathBuf::from(path)))
        };
        let replays: Vec<_> = earlier.filter_map(recorded).collect();
        let id = self.bookmark().map(|it| it.match_id()).or(replays.last().map(|(id, ..)| *id))?;
        let longest = replays.into_iter().filter(|it| it.0 == id).max_by_key(|(_, size, _)| *size);
        Some(Interrupted { id, replay: longest.map(|(.., path)| path) })
    }

    /// The turns so far of a match like `wanted`, if an earlier process with this seat was killed
    /// while it hosted one that no other player could carry on.
    pub fn interrupted_turns(&self, wanted: &MatchConfig) -> Option<Vec<Turn>> {
        let bookmark = self.bookmark()?;
        let charter = bookmark.own_match()?;
        let kind = |it: &MatchConfig| (it.header().game().to_owned(), it.settings().sync);
        let id = format!("{:032x}", u128::from_be_bytes(charter.id()));
        let replays = self.lease.as_ref()?.note.replays.iter();
        let longest = replays
            .filter_map(|path| recover(path.as_ref()).ok())
            .filter(|replay| replay.provenance.id() == Some(&id))
            .max_by_key(|replay| replay.turns.len())?;
        (kind(charter.config()) == kind(wanted) && longest.footer.is_none())
            .then(|| longest.turns.into_iter().map(RecordedTurn::into_turn).collect())
    }

    /// Stores each new bookmark. One that cannot be stored must not leave an older one standing.
    pub fn bookmark_keeper(&self) -> Option<Box<KeepBookmark>> {
        let lease = self.lease.as_ref()?;
        let (draft, path) = (lease.file("bookmark.part"), lease.file("bookmark"));
        Some(Box::new(move |bookmark| {
            let store =
                |it| fs::write(&draft, encode_named(it)).and_then(|()| fs::rename(&draft, &path));
            if bookmark.is_none_or(|bookmark| store(bookmark).is_err()) {
                let _ = fs::remove_file(&path);
            }
        }))
    }

    /// Creates the replay that the options ask for, if any.
    pub fn recorder(&mut self, options: &Options) -> Result<Option<Recorder>, Error> {
        let recorder = match (&options.replay, &options.home) {
            (Replay::At(path), _) => Some(record_to(path, options.overwrites)?),
            (Replay::InHome, Some(home)) => self.tolerate(home.recorder(&options.credentials.name)),
            (Replay::InHome, None) | (Replay::Off, _) => None,
        };
        self.replay = recorder.as_ref().and_then(Recorder::path).map(Path::to_owned);
        if let Some(path) = self.replay.as_deref().and_then(real_path) {
            self.note(|note| {
                note.replays.retain(|earlier| *earlier != path);
                note.replays.drain(..note.replays.len().saturating_sub(MAX_EARLIER_REPLAYS));
                note.replays.push(path);
            });
        }
        Ok(recorder)
    }

    /// Ends the lease, once the replay is closed. It is kept if the seat may still be this player's.
    pub fn close(&mut self, ending: Option<&Ending>, has_joined: bool) {
        self.replay.take_if(|path| !path.exists());
        let Some(mut lease) = self.lease.take() else { return };
        if let Some(replay) = &mut self.replay {
            lease.note.replays.iter().rev().for_each(|earlier| supersede(earlier.as_ref(), replay));
        }
        if has_joined {
            let is_refusal = |failure: &Failure| matches!(failure, Failure::Refused(_));
            lease.is_kept = matches!(ending, Some(Ending::Failed(why)) if !is_refusal(why));
        }
    }

    fn note(&mut self, change: impl FnOnce(&mut Note)) {
        if let Some(lease) = &mut self.lease {
            change(&mut lease.note);
            let saved = lease.save().map_err(|error| about(&lease.file("note"), &error));
            self.tolerate(saved);
        }
    }

    fn tolerate<T>(&mut self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.home_trouble.get_or_insert(error.to_string())).ok()
    }
}

fn lease(home: &Home, options: &mut Options, role: &str, address: &str) -> io::Result<Lease> {
    let seats = home.folder("seats")?;
    let lease = Lease::take(&seats, options.claim(role, address));
    let lease = lease.map_err(|error| about(&seats, &error))?;
    if !options.is_identity_given {
        options.identity =
            options.identity.load_or_store(&lease.file("key")).map_err(io::Error::other)?;
    }
    // A process that is killed in the lobby leaves the file that it had claimed for its replay.
    for path in &lease.note.replays {
        if open_idle(path.as_ref())
            .is_some_and(|file| file.metadata().is_ok_and(|it| it.len() == 0))
        {
            let _ = fs::remove_file(path);
        }
    }
    Ok(lease)
}

fn record_to(path: &Path, overwrites: bool) -> Result<Recorder, Error> {
    let recorder = if overwrites { Recorder::overwrite(path) } else { Recorder::create(path) };
    recorder.map_err(|error| {
        Error::new(ErrorKind::Input, format_args!("cannot record to {}", about(path, &error)))
    })
}

/// Moves `replay` into the place of a cut recording beside it, if it holds all that one does.
fn supersede(earlier: &Path, replay: &mut PathBuf) {
    let place = replay.with_file_name(earlier.file_name().unwrap_or_default());
    let is_beside = place != *replay && place.canonicalize().is_ok_and(|it| it == earlier);
    let is_contained =
        || open_idle(replay).zip(open_idle(earlier)).is_some_and(|(new, old)| supersedes(new, old));
    if is_beside && is_contained() && fs::rename(&replay, &place).is_ok() {
        *replay = place;
    }
}

/// Opens a plain file, unless a recorder has it.
fn open_idle(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?.filter(|file| file.try_lock().is_ok())
}

fn real_path(path: &Path) -> Option<String> {
    path.canonicalize().ok()?.into_os_string().into_string().ok()
}
