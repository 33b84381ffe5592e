//! How a peer starts where there are sockets, threads and files.

mod files;
mod lease;
pub(super) mod search;

use std::net::SocketAddr;
use std::time::Duration;

use tercio_core::Game;
use tercio_proto::meeting::MeetingId;
use tercio_proto::{HostOptions, Invitation, MatchConfig, Venue};
use tercio_quic::{Clock, Destination, Origin, Reach, Storage, listen_address};
pub use tercio_quic::{Identity, Trust};
pub(super) use tercio_quic::{PeerThread as Driver, random_bytes};

pub(super) use self::files::PeerFiles;
use super::rejoin::Rejoin;
use super::{Error, ErrorKind, Options, Peer};

impl Peer {
    /// Hosts a match on `listen`, such as `"0.0.0.0:7450"`, and enters it. Port 0 picks a free one.
    ///
    /// With a [meeting place](Options::via), listen on `"[::]:0"`. The call then waits up to twenty
    /// seconds for that relay.
    ///
    /// # Errors
    /// When the address, the meeting place, the match or the replay file cannot be used.
    pub fn host(
        game: Game,
        listen: &str,
        config: MatchConfig,
        mut options: Options,
    ) -> Result<Self, Error> {
        let address = listen_address(listen)?;
        let relay = options
            .via
            .clone()
            .map(|(relay, trust)| Destination::resolve(&relay, trust))
            .transpose()?;
        if options.hides_address && relay.is_none() {
            return Err(exposed_without_relay());
        }
        let (files, clock) = (PeerFiles::open(&mut options, "host", listen), Clock::default());
        let origin = match relay {
            Some(relay) => {
                let host = options.identity.fingerprint().into();
                let listen = Some(address).filter(|it| !it.ip().is_unspecified() || it.port() != 0);
                Origin::Via {
                    relay,
                    meeting: MeetingId::of_host(host, &options.credentials.name),
                    host,
                    listen,
                }
            }
            None => Origin::Here {
                listen: files.listen_address(address),
                public: options.public_address.clone(),
            },
        };
        let player = options.peer_options(game)?.with_bookmark(files.bookmark());
        let interrupted = files.interrupted_turns(&config);
        let is_restored = interrupted.is_some();
        let peer = match interrupted {
            Some(turns) => tercio_proto::Peer::restore(clock.now(), player, turns),
            None => {
                let (turns, hosting) =
                    (options.earlier_turns.clone(), HostOptions::new(random_bytes()));
                let config = config.with_former_players(options.former_players.clone());
                tercio_proto::Peer::resume(clock.now(), player, config, turns, hosting)
            }
        };
        let peer = peer.map_err(|error| Error::new(ErrorKind::Input, error))?;
        let mut host = Self::start((peer, clock), options.reach(game, origin), options, files)?;
        host.is_restored = is_restored;
        host.files.note_port(host.address().port());
        Ok(host)
    }

    /// Sets out to join a match at a relay or host, given as `HOST:PORT`. It waits only for a name
    /// to be looked up, and for its files. A refusal, or ten seconds without an answer, comes as [`Event::Ended`](super::Event::Ended).
    ///
    /// # Errors
    /// When the address or the replay file cannot be used.
    pub fn join(
        game: Game,
        address: &str,
        trust: impl Into<Trust>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::join_at(
            game,
            Origin::At(Destination::resolve(address, trust.into())?),
            address,
            options,
        )
    }

    /// As [`join`](Self::join), for the match of an invitation, whose name and ticket replace those
    /// in the options. That match is never created. With a relay's own invitation, which names no
    /// match, the options apply as they are.
    ///
    /// # Errors
    /// Also when the invitation is for another game.
    pub fn join_by(
        game: Game,
        invitation: &Invitation,
        mut options: Options,
    ) -> Result<Self, Error> {
        options.accept(game, invitation)?;
        if options.hides_address && invitation.venue() == Venue::Player {
            return Err(exposed_without_relay());
        }
        let address = invitation.address();
        let relay = Destination::resolve(&address, invitation.into())?;
        match invitation.meeting() {
            Some((meeting, host)) => {
                let origin = Origin::Via { relay, meeting, host, listen: None };
                Self::join_at(game, origin, &format!("{address} {meeting:?}"), options)
            }
            None => Self::join_at(game, Origin::At(relay), &address, options),
        }
    }

    /// `place` tells the match from others of its name.
    fn join_at(
        game: Game,
        origin: Origin,
        place: &str,
        mut options: Options,
    ) -> Result<Self, Error> {
        let (files, clock) = (PeerFiles::open(&mut options, "join", place), Clock::default());
        let joining = options.peer_options(game)?.with_bookmark(files.bookmark());
        let joining = joining.with_description(options.take_description());
        let peer = tercio_proto::Peer::join(clock.now(), joining);
        Self::start((peer, clock), options.reach(game, origin), options, files)
    }

    fn start(
        peer: (tercio_proto::Peer, Clock),
        reach: Reach,
        options: Options,
        mut files: PeerFiles,
    ) -> Result<Self, Error> {
        let recording = files.recorder(&options)?.map(|recorder| options.recording(recorder));
        let identity = options.identity.clone();
        let rejoin = Rejoin::new(files.interrupted(), !options.earlier_turns.is_empty());
        let storage = Storage { recording, keep_bookmark: files.bookmark_keeper() };
        let driver = Driver::start(peer, reach, options.identity, storage)?;
        Ok(Self { driver, identity, files, rejoin, is_restored: false })
    }

    /// The address of this peer's socket. Guests of a host join it.
    pub fn address(&self) -> SocketAddr {
        self.driver.address()
    }

    /// Sleeps until there may be something to do, or for `limit` at most. A loop without a display
    /// calls it between polls.
    pub fn wait(&self, limit: Duration) {
        self.driver.wait(limit);
    }
}

fn exposed_without_relay() -> Error {
    let why = "a player's address can be hidden only in a match that has a relay as its host or meeting place";
    Error::new(ErrorKind::Input, why)
}
