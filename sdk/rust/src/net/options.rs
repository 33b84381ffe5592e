//! Who a peer is, and which match it wants.

use std::path::PathBuf;

use tercio_core::{Game, Turn};
use tercio_proto::{MatchConfig, PeerOptions};
use tercio_quic::door::Knock;
use tercio_quic::{Description, EncodedTurns, Error, ErrorKind, Identity, random_bytes};
use tercio_replay::{Creator, Recorder, Recording};

/// How to enter a match, as its host or as a guest.
#[derive(Clone)]
pub struct Options {
    pub(super) knock: Knock,
    pub(super) identity: Identity,
    config: Option<MatchConfig>,
    pub(super) earlier_turns: Vec<Turn>,
    player_name: Option<String>,
    replay: Option<PathBuf>,
    spectating: bool,
    auto_ready: bool,
}

impl Options {
    /// Plays in the match of this name, under a new identity, and is ready at once. Letter case and
    /// spaces around the name do not count.
    pub fn new(match_name: impl Into<String>) -> Self {
        Self {
            knock: Knock { name: match_name.into(), ..Knock::default() },
            identity: Identity::generate(),
            config: None,
            earlier_turns: Vec::new(),
            player_name: None,
            replay: None,
            spectating: false,
            auto_ready: true,
        }
    }

    /// Sets the name that other players see.
    #[must_use]
    pub fn with_player_name(mut self, name: impl Into<String>) -> Self {
        self.player_name = Some(name.into());
        self
    }

    /// Sets the key that owns the seat, or by which guests know the host.
    #[must_use]
    pub fn with_identity(mut self, identity: Identity) -> Self {
        self.identity = identity;
        self
    }

    /// Gives the match's password, or sets it for a match that this peer hosts or creates.
    #[must_use]
    pub fn with_password(mut self, password: impl Into<String>) -> Self {
        self.knock.password = Some(password.into());
        self
    }

    /// Claims the seat for which a matchmaker issued this ticket.
    #[must_use]
    pub fn with_ticket(mut self, ticket: impl Into<String>) -> Self {
        self.knock.ticket = Some(ticket.into());
        self
    }

    /// Records the match to a file while it is played.
    #[must_use]
    pub fn with_replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.replay = Some(path.into());
        self
    }

    /// Sets whether the player is ready without a [`Request::SetReady`](super::Request::SetReady).
    #[must_use]
    pub fn with_auto_ready(mut self, auto_ready: bool) -> Self {
        self.auto_ready = auto_ready;
        self
    }

    /// Watches, and takes no seat.
    #[must_use]
    pub fn spectating(mut self) -> Self {
        self.spectating = true;
        self
    }

    /// Creates the match if the relay does not have it. If it does, `config` is not used.
    #[must_use]
    pub fn creating(mut self, config: MatchConfig) -> Self {
        self.config = Some(config);
        self
    }

    /// When hosting or [creating](Self::creating), goes on after the turns of a
    /// [`SavedGame`](crate::replay::SavedGame), whose header the match must have. The other players need no file.
    #[must_use]
    pub fn resuming(mut self, turns: impl IntoIterator<Item = Turn>) -> Self {
        self.earlier_turns = turns.into_iter().collect();
        self
    }

    pub(super) fn peer_options(&self, game: Game) -> Result<PeerOptions, Error> {
        self.knock.validate()?;
        let session = u64::from_le_bytes(random_bytes());
        let options = PeerOptions::new(game, self.identity.fingerprint().into(), session);
        let options = options.with_spectating(self.spectating).with_auto_ready(self.auto_ready);
        Ok(self.player_name.iter().fold(options, |options, name| options.with_player_name(name)))
    }

    pub(super) fn take_description(&mut self) -> Option<Box<Description>> {
        let earlier_turns = EncodedTurns::new(&self.earlier_turns);
        self.config.take().map(|config| Box::new(Description { config, earlier_turns }))
    }

    pub(super) fn recording(&self) -> Result<Option<Recording>, Error> {
        let Some(path) = &self.replay else { return Ok(None) };
        let recorder = Recorder::create(path).map_err(|error| {
            Error::new(
                ErrorKind::Input,
                format_args!("cannot record to {}: {error}", path.display()),
            )
        })?;
        let creator = if self.earlier_turns.is_empty() { Creator::Player } else { Creator::Resume };
        Ok(Some(Recording::new(recorder, self.knock.name.trim()).with_creator(creator)))
    }
}
