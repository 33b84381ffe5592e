//! How a peer starts in a browser, which reaches only the relay of its page.

use std::path::{Path, PathBuf};

use tercio_core::Game;
use tercio_proto::{Ending, Invitation, MatchConfig, Venue};
use tercio_web::storage;
pub use tercio_web::{Identity, Trust};
pub(super) use tercio_web::{PagePeer as Driver, random_bytes};

use super::options::Replay;
use super::rejoin::Rejoin;
use super::{Error, Options, Peer};

pub(super) struct PeerFiles {
    pub replay: Option<PathBuf>,
    pub home_trouble: Option<String>,
}

impl PeerFiles {
    pub fn close(&mut self, _: Option<&Ending>, _: bool) {
        self.replay.take_if(|path| storage::read(path).is_err());
    }
}

impl Peer {
    /// A browser cannot host. [Create](Options::creating) the match on [its relay](crate::web::relay) instead.
    ///
    /// # Errors
    /// Always.
    pub fn host(_: Game, _: &str, _: MatchConfig, _: Options) -> Result<Self, Error> {
        Err(Error::input("a browser cannot host; create the match on the page's relay"))
    }

    /// As [`join_by`](Self::join_by), with the invitation of the relay at this address and with this key.
    ///
    /// # Errors
    /// As that.
    pub fn join(
        game: Game,
        address: &str,
        trust: impl Into<Trust>,
        options: Options,
    ) -> Result<Self, Error> {
        Self::join_by(game, &Invitation::new(address, trust.into().key(), Venue::Relay), options)
    }

    /// Sets out to join a match on the page's relay. With the relay's own invitation, the options name the match.
    ///
    /// # Errors
    /// When the invitation is for another game, or for a match that a player hosts.
    pub fn join_by(
        game: Game,
        invitation: &Invitation,
        mut options: Options,
    ) -> Result<Self, Error> {
        if invitation.venue() != Venue::Relay {
            return Err(Error::input(
                "a player hosts this match, and a browser can join only one that a relay hosts",
            ));
        }
        options.accept(game, invitation)?;
        if options.home.is_some() && !options.is_identity_given {
            options.identity = Identity::of_slot();
        }
        let recorder = match (&options.replay, &options.home) {
            (Replay::At(path), _) => storage::recorder(path).ok(),
            (Replay::InHome, Some(home)) => home.recorder(&options.credentials.name).ok(),
            (Replay::InHome, None) | (Replay::Off, _) => None,
        };
        let files = PeerFiles {
            replay: recorder.as_ref().and_then(|it| it.path()).map(Path::to_owned),
            home_trouble: storage::check().err().map(|it| it.to_string()),
        };
        let joining = options.peer_options(game)?.with_description(options.take_description());
        let public = invitation
            .clone()
            .for_rematch()
            .with_match(&options.game_name(game), &options.credentials.name);
        let driver = Driver::join(
            public,
            joining,
            options.identity.clone(),
            recorder.map(|it| options.recording(it)),
        );
        Ok(Self {
            driver,
            identity: options.identity,
            files,
            rejoin: Rejoin::default(),
            is_restored: false,
        })
    }
}
