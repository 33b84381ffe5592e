//! Who a peer is, and which match it wants.

use std::path::PathBuf;

use tercio_core::{Game, Header, SeatId, Turn};
use tercio_proto::handshake::{Credentials, Description, EncodedTurns, name_key};
use tercio_proto::{Invitation, MatchConfig, PeerId, PeerOptions};
use tercio_record::Recording;
use tercio_replay::{Creator, Provenance, Recorder};

use super::platform::random_bytes;
use super::{Error, ErrorKind, Fingerprint, Home, Identity, Trust};

/// Where a peer records its match.
#[derive(Clone)]
pub(super) enum Replay {
    /// In its home, if it has one.
    InHome,
    At(PathBuf),
    Off,
}

/// How to enter a match, as its host or as a guest.
#[derive(Clone)]
pub struct Options {
    pub(super) credentials: Credentials,
    pub(super) identity: Identity,
    pub(super) is_identity_given: bool,
    pub(super) home: Option<Home>,
    pub(super) label: String,
    config: Option<MatchConfig>,
    pub(super) earlier_turns: Vec<Turn>,
    /// By seat, who played in the saved game.
    pub(super) former_players: Vec<Option<PeerId>>,
    recorder_seat: Option<SeatId>,
    seat: Option<SeatId>,
    player_name: Option<String>,
    pub(super) replay: Replay,
    pub(super) overwrites: bool,
    spectating: bool,
    auto_ready: bool,
    variant: Option<String>,
    /// The relay at which a host meets its guests.
    pub(super) via: Option<(String, Trust)>,
    pub(super) public_address: Option<String>,
    pub(super) hides_address: bool,
    pub(super) announces: bool,
}

impl Options {
    /// Plays in the match of this name, under a new identity, and is ready at once. Letter case and
    /// spaces around the name do not count. No file is written unless another option asks for it.
    pub fn new(match_name: impl Into<String>) -> Self {
        Self {
            credentials: Credentials { name: match_name.into(), ..Credentials::default() },
            identity: Identity::generate(),
            is_identity_given: false,
            home: None,
            label: String::new(),
            config: None,
            earlier_turns: Vec::new(),
            former_players: Vec::new(),
            recorder_seat: None,
            seat: None,
            player_name: None,
            replay: Replay::InHome,
            overwrites: false,
            spectating: false,
            auto_ready: true,
            variant: None,
            via: None,
            public_address: None,
            hides_address: false,
            announces: false,
        }
    }

    /// Sets the name that other players see.
    #[must_use]
    pub fn with_player_name(mut self, name: impl Into<String>) -> Self {
        self.player_name = Some(name.into());
        self
    }

    /// Asks for this seat, and is refused if it is not open. A ticket's seat comes first.
    #[must_use]
    pub fn with_seat(mut self, seat: SeatId) -> Self {
        self.seat = Some(seat);
        self
    }

    /// Sets the key that owns the seat, or by which guests know the host.
    #[must_use]
    pub fn with_identity(mut self, identity: Identity) -> Self {
        (self.identity, self.is_identity_given) = (identity, true);
        self
    }

    /// Records the match in this home, and keeps the key to the seat there until the match is over.
    /// If the process is killed or loses contact, one with the same options gets the seat back. A
    /// host gets its fingerprint back too, and its port if that is free.
    ///
    /// Players who share a home are told apart by address, match, name, ticket, spectating, identity,
    /// seat, number of resumed turns, replay file and [label](Self::with_label). Even those who agree
    /// in all of these never share a key. A home that cannot be used shows in [`Peer::home_trouble`](super::Peer::home_trouble).
    #[must_use]
    pub fn with_home(mut self, home: Home) -> Self {
        self.home = Some(home);
        self
    }

    /// Tells this player from others in the same [home](Self::with_home) whose options are the
    /// same, such as by a profile's name. It is sent to nobody.
    #[must_use]
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// Gives the match's password, or sets it for a match that this peer hosts or creates.
    #[must_use]
    pub fn with_password(mut self, password: impl Into<String>) -> Self {
        self.credentials.password = Some(password.into());
        self
    }

    /// Claims the seat for which a matchmaker issued this ticket, from any machine; or, with
    /// [`spectating`](Self::spectating), shows a spectator's ticket.
    #[must_use]
    pub fn with_ticket(mut self, ticket: impl Into<String>) -> Self {
        self.credentials.ticket = Some(ticket.into());
        self
    }

    /// Records the match to a file while it is played. If the path is taken, the replay gets a free
    /// name beside it, which [`Peer::replay_path`](super::Peer::replay_path) gives.
    #[must_use]
    pub fn with_replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.replay = Replay::At(path.into());
        self
    }

    /// Lets [`with_replay`](Self::with_replay) replace an older replay. Any other file is refused.
    #[must_use]
    pub fn overwriting(mut self) -> Self {
        self.overwrites = true;
        self
    }

    /// Records nothing, even with a [home](Self::with_home).
    #[must_use]
    pub fn without_replay(mut self) -> Self {
        self.replay = Replay::Off;
        self
    }

    /// Plays only matches of this [variant](crate::Header::with_variant) of the game.
    #[must_use]
    pub fn with_variant(mut self, variant: impl Into<String>) -> Self {
        self.variant = Some(variant.into());
        self
    }

    /// Sets whether the player is ready without a [`Request::SetReady`](super::Request::SetReady),
    /// whatever changes in the lobby.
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

    /// Uses the [key of an earlier match](super::Peer::identity), so that a host's
    /// [invitation](super::Invitation::for_rematch) holds again. The home keeps it through a crash as it
    /// would a new key.
    #[must_use]
    pub fn reusing(mut self, identity: Identity) -> Self {
        self.identity = identity;
        self
    }

    /// When hosting, meets the guests at this relay, given as `HOST:PORT`, so that the host needs no
    /// open port. Guests then join by the [invitation](super::Peer::invitation).
    #[must_use]
    pub fn via(mut self, relay: impl Into<String>, trust: impl Into<Trust>) -> Self {
        self.via = Some((relay.into(), trust.into()));
        self
    }

    /// When hosting without a [meeting place](Self::via), puts this `HOST` or `HOST:PORT` in the
    /// invitation, in place of the machine's own address. A forwarded port needs that.
    #[must_use]
    pub fn with_public_address(mut self, address: impl Into<String>) -> Self {
        self.public_address = Some(address.into());
        self
    }

    /// Keeps this machine's address from the other players, by sending everything through the relay.
    /// A match that has no relay refuses such a peer.
    #[must_use]
    pub fn hiding_address(mut self) -> Self {
        self.hides_address = true;
        self
    }

    /// While it hosts, announces the match to all who [look](super::list_local_matches) on the
    /// local network.
    #[must_use]
    pub fn announcing(mut self) -> Self {
        self.announces = true;
        self
    }

    /// Creates the match if the relay does not have it. If it does, `config` is not used. A
    /// spectator creates nothing.
    #[must_use]
    pub fn creating(mut self, config: MatchConfig) -> Self {
        self.config = Some(config);
        self
    }

    /// When hosting or [creating](Self::creating), goes on after the turns of a
    /// [`SavedGame`](crate::replay::SavedGame), whose header the match must have. The other players need no file.
    /// A player gets the seat that had its name; see also [`with_seats_of`](Self::with_seats_of).
    #[must_use]
    pub fn resuming(mut self, turns: impl IntoIterator<Item = Turn>) -> Self {
        self.earlier_turns = turns.into_iter().collect();
        self
    }

    /// When [resuming](Self::resuming), gives each player the seat that its key had in the
    /// [saved game](crate::replay::SavedGame::provenance). If neither this player's key nor its name
    /// had a seat, it takes that of the player who recorded the file.
    #[must_use]
    pub fn with_seats_of(mut self, saved: &Provenance) -> Self {
        let keys = saved.seats().iter().map(|seat| seat.key()?.parse::<Fingerprint>().ok());
        self.former_players = keys.map(|key| key.map(PeerId::from)).collect();
        self.recorder_seat = saved.recorded_by();
        self
    }

    /// The seat of a saved game that this player will ask for, if anything points to one. Keep it
    /// for a person when you give seats to bots.
    pub fn seat_in(&self, saved: &Header) -> Option<SeatId> {
        let (key, name) =
            (self.identity.fingerprint().into(), self.player_name.as_deref().map(name_key));
        let by_key = self.former_players.iter().position(|it| *it == Some(key));
        let by_name = saved.start().seats().iter().position(|it| Some(name_key(it.name())) == name);
        self.seat.or(by_key.or(by_name).map(|seat| SeatId(seat as u16))).or(self.recorder_seat)
    }

    pub(super) fn game_name(&self, game: Game) -> String {
        let name = game.name();
        self.variant.as_ref().map_or(name.into(), |it| crate::Header::name_of_variant(name, it))
    }

    pub(super) fn peer_options(&self, game: Game) -> Result<PeerOptions, Error> {
        self.credentials.validate().map_err(|why| Error::new(ErrorKind::Input, why))?;
        let session = u64::from_le_bytes(random_bytes());
        let options = PeerOptions::new(game, self.identity.fingerprint().into(), session);
        let options =
            options.with_game_name(self.game_name(game)).with_credentials(self.credentials.clone());
        let options = options.with_seat(self.seat).with_former_seat(self.recorder_seat);
        let options = options.with_spectating(self.spectating).with_auto_ready(self.auto_ready);
        let options = options.with_hidden_address(self.hides_address);
        Ok(self.player_name.iter().fold(options, |options, name| options.with_player_name(name)))
    }

    /// Takes the match's name and any ticket from an invitation, which never creates a match.
    pub(super) fn accept(&mut self, game: Game, invitation: &Invitation) -> Result<(), Error> {
        let own = self.game_name(game);
        if let Some(other) = invitation.game().filter(|it| *it != own) {
            return Err(Error::input(format_args!(
                "the invitation is for the game {other:?}, not {own:?}"
            )));
        }
        if let Some(name) = invitation.match_name() {
            (self.credentials.name, self.config) = (name.into(), None);
        }
        self.credentials.ticket = invitation.ticket().or(self.credentials.ticket.take());
        Ok(())
    }

    #[cfg(quic)]
    pub(super) fn reach(&self, game: Game, origin: tercio_quic::Origin) -> tercio_quic::Reach {
        let (game, name) = (self.game_name(game), self.credentials.name.clone());
        tercio_quic::Reach {
            origin,
            game,
            name,
            hides_address: self.hides_address,
            announces: self.announces,
        }
    }

    pub(super) fn take_description(&mut self) -> Option<Description> {
        let earlier_turns = EncodedTurns::new(&self.earlier_turns);
        let config = self.config.take()?.with_former_players(self.former_players.clone());
        Some(Description { config, earlier_turns })
    }

    pub(super) fn recording(&self, recorder: Recorder) -> Recording {
        let creator = if self.earlier_turns.is_empty() { Creator::Player } else { Creator::Resume };
        Recording::new(recorder, self.credentials.name.trim())
            .with_creator(creator)
            .with_player(self.identity.fingerprint().into())
    }

    /// The hash of all that tells this player from others in its home. It leaves out the password,
    /// which could be guessed from it.
    #[cfg(quic)]
    pub(super) fn claim(&self, role: &str, address: &str) -> crate::StateHash {
        let identity = self.is_identity_given.then(|| self.identity.fingerprint());
        let replay = match &self.replay {
            Replay::At(path) => path.to_string_lossy(),
            Replay::InHome | Replay::Off => "".into(),
        };
        let place = (role, address.trim(), name_key(&self.credentials.name));
        let player = (&self.player_name, &self.credentials.ticket, self.spectating, identity);
        let start = (self.seat, self.earlier_turns.len() as u64);
        crate::StateHash::of_bytes(&crate::encode(&(place, player, start, replay, &self.label)))
    }
}
