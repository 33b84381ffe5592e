//! Who a peer is, and which match it wants.

use std::collections::BTreeSet;
use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use tercio::net::{self, Home, Identity, Invitation, Limits, MatchConfig, Options, Trust};
use tercio::replay::Provenance;
use tercio::{Game, Turn};

use crate::boundary::handle::lock;
use crate::boundary::{TercioBool, inputs, optional_text, read, text};
use crate::config::TercioMatch;
use crate::status::{Result, bad_argument};

/// The longest name of a game, and how many different ones a process may use.
const MAX_GAME_NAME: usize = tercio::Header::MAX_GAME_BYTES;
const MAX_GAMES: usize = 1024;

/// How to enter a match. A guest needs only an invitation as its `address`, and anybody else needs a
/// `match_name` too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioPeerOptions {
    /// Its sizeof.
    pub size: u32,
    /// The revision of your game. By default that of `match`, or else 1.
    pub revision: u32,
    /// The name of your game. By default that of `match` or the invitation. The RTS ignores this and `revision`.
    pub game: *const c_char,
    /// Where to listen, as "HOST:PORT", with port 0 for a free one. Or where to join: an invitation, or
    /// "HOST:PORT".
    pub address: *const c_char,
    /// The match's name. Letter case and spaces around it do not count.
    pub match_name: *const c_char,
    /// The match to host; or when joining, to create if the relay does not have it.
    pub r#match: *const TercioMatch,
    /// The fingerprint of the relay or host to join, in hexadecimal. An address that is no invitation
    /// needs exactly one of this, `authority_file` and `system_authorities`.
    pub fingerprint: *const c_char,
    /// A PEM file of authorities, of which one certifies the host's name.
    pub authority_file: *const c_char,
    /// The name that other players see.
    pub player_name: *const c_char,
    /// The match's password, or the one to set for a match that this peer hosts or creates.
    pub password: *const c_char,
    /// A matchmaker's ticket for a seat.
    pub ticket: *const c_char,
    /// The player's key, created if it is absent. The same file reclaims a seat after a restart.
    pub identity_file: *const c_char,
    /// Where to record the match. If the name is taken, the replay gets a free one beside it, which
    /// `TercioPeerInfo` has.
    pub replay_file: *const c_char,
    /// Whether an authority that this system trusts certifies the host's name.
    pub system_authorities: TercioBool,
    /// Whether to watch, and take no seat.
    pub spectate: TercioBool,
    /// Whether the player is ready only after a `TERCIO_REQUEST_READY`.
    pub not_ready: TercioBool,
    /// A folder in which to record the match and to keep the key to the seat, so that the same options
    /// get the seat back after a crash. "" is `TERCIO_HOME`, or else the platform's usual folder.
    pub home: *const c_char,
    /// Tells this player from others in `home` whose options are the same. It is sent to nobody.
    pub label: *const c_char,
    /// Whether to replace an older replay at `replay_file`. Any other file is then refused.
    pub overwrite: TercioBool,
    /// Whether to record nothing, even with a `home`.
    pub no_replay: TercioBool,
    /// When hosting, the relay at which to meet the guests, so that no port need be open: its
    /// invitation, or "HOST:PORT" with whom to trust there. Then listen on "[::]:0".
    pub via: *const c_char,
    /// When hosting without `via`, the "HOST" or "HOST:PORT" to put in the invitation.
    pub public_address: *const c_char,
    /// Whether to keep this machine's address from the other players, by sending everything through
    /// the relay.
    pub hide_address: TercioBool,
    /// Whether to announce a hosted match on the local network.
    pub announce: TercioBool,
}

inputs!(TercioPeerOptions);

/// A caller's options. Its methods follow their pointers, so it must not outlive the call.
pub(crate) struct ConnectOptions {
    given: TercioPeerOptions,
    config: Option<MatchConfig>,
    turns: Vec<Turn>,
    saved_by: Provenance,
}

impl ConnectOptions {
    pub unsafe fn read(options: *const TercioPeerOptions) -> Result<Self> {
        let given = read(options, "options")?;
        let described = (!given.r#match.is_null()).then(|| lock(given.r#match)).transpose()?;
        let saved_by = described.as_ref().map(|it| it.saved_by.clone()).unwrap_or_default();
        let (config, turns) = described.map(|it| (it.config(), it.turns.clone())).unzip();
        Ok(Self { given, config, turns: turns.unwrap_or_default(), saved_by })
    }

    pub fn config(&self) -> Option<&MatchConfig> {
        self.config.as_ref()
    }

    pub unsafe fn game(&self) -> Result<Game> {
        let header = self.config().map(MatchConfig::header);
        let invitation = self.address()?.parse::<Invitation>().ok();
        let invited = invitation.as_ref().and_then(Invitation::game);
        let name =
            optional_text(self.given.game, "game")?.or(header.map(|it| it.game())).or(invited);
        let name = name.ok_or_else(|| bad_argument("the options need a `game` or a `match`"))?;
        let revision = match self.given.revision {
            0 => header.map_or(1, |header| header.start().revision()),
            given => given,
        };
        let game = Game::new(intern(name)?, revision);
        header.map_or(Ok(()), |header| header.check_game(game))?;
        Ok(game)
    }

    unsafe fn address<'a>(&self) -> Result<&'a str> {
        text(self.given.address, "address")
    }

    /// The relay or host that `address` names.
    pub unsafe fn target(&self) -> Result<Target> {
        self.target_at(self.address()?)
    }

    unsafe fn target_at(&self, place: &str) -> Result<Target> {
        match place.parse() {
            Ok(invitation) => Ok(Target::Invited(invitation)),
            Err(_) if place.contains(':') => Ok(Target::At(place.into(), self.trust()?)),
            Err(why) => {
                self.trust().map(|it| Target::At(place.into(), it)).map_err(|_| bad_argument(why))
            }
        }
    }

    unsafe fn trust(&self) -> Result<Trust> {
        let fingerprint = optional_text(self.given.fingerprint, "fingerprint")?;
        let authority = optional_text(self.given.authority_file, "authority_file")?;
        match (fingerprint, authority, self.given.system_authorities) {
            (Some(hex), None, 0) => Ok(Trust::fingerprint(hex.parse().map_err(bad_argument)?)),
            (None, Some(path), 0) => Ok(Trust::authority(path)?),
            (None, None, 1..) => Ok(Trust::system()?),
            _ => Err(bad_argument(
                "set exactly one of `fingerprint`, `authority_file` and `system_authorities`",
            )),
        }
    }

    /// `invited` is the match that an invitation names.
    unsafe fn options(&self, invited: Option<&str>) -> Result<Options> {
        let given = &self.given;
        let mut options =
            Options::new(invited.map_or_else(|| text(given.match_name, "match_name"), Ok)?);
        options = options.with_auto_ready(given.not_ready == 0).with_seats_of(&self.saved_by);
        if let Some(name) = optional_text(given.player_name, "player_name")? {
            options = options.with_player_name(name);
        }
        if let Some(password) = optional_text(given.password, "password")? {
            options = options.with_password(password);
        }
        if let Some(ticket) = optional_text(given.ticket, "ticket")? {
            options = options.with_ticket(ticket);
        }
        if let Some(path) = optional_text(given.replay_file, "replay_file")? {
            options = options.with_replay(path);
        }
        if let Some(path) = optional_text(given.identity_file, "identity_file")? {
            options = options.with_identity(Identity::load_or_create(path)?);
        }
        if let Some(home) = optional_text(given.home, "home")? {
            options =
                options.with_home(if home.is_empty() { Home::from_env() } else { Home::new(home) });
        }
        if let Some(label) = optional_text(given.label, "label")? {
            options = options.with_label(label);
        }
        if given.overwrite != 0 {
            options = options.overwriting();
        }
        if given.no_replay != 0 {
            options = options.without_replay();
        }
        if given.hide_address != 0 {
            options = options.hiding_address();
        }
        Ok(if given.spectate == 0 { options } else { options.spectating() })
    }

    pub unsafe fn host<T>(
        mut self,
        host: impl FnOnce(&str, MatchConfig, Options) -> std::result::Result<T, net::Error>,
    ) -> Result<T> {
        let config = self.config.take().ok_or_else(|| bad_argument("hosting needs a `match`"))?;
        let mut options = self.options(None)?;
        if let Some(via) = optional_text(self.given.via, "via")? {
            let (address, trust) = self.target_at(via)?.into_parts();
            options = options.via(address, trust);
        }
        if let Some(address) = optional_text(self.given.public_address, "public_address")? {
            options = options.with_public_address(address);
        }
        if self.given.announce != 0 {
            options = options.announcing();
        }
        Ok(host(self.address()?, config, options.resuming(self.turns))?)
    }

    pub unsafe fn join<T>(
        self,
        join: impl FnOnce(Target, Options) -> std::result::Result<T, net::Error>,
    ) -> Result<T> {
        if let Some(config) = &self.config {
            // The relay applies its own limits on seats and speed.
            let mut limits = Limits::default();
            (limits.seats, limits.turns_per_second) = (u32::MAX, u32::MAX);
            config.validate(&limits).map_err(bad_argument)?;
        }
        let target = self.target()?;
        let invited = if let Target::Invited(it) = &target { it.match_name() } else { None };
        let options = self.options(invited)?.resuming(self.turns);
        Ok(join(target, self.config.into_iter().fold(options, Options::creating))?)
    }
}

/// A relay or host, as a caller named it.
pub(crate) enum Target {
    Invited(Invitation),
    At(String, Trust),
}

impl Target {
    pub fn into_parts(self) -> (String, Trust) {
        match self {
            Self::Invited(invitation) => (invitation.address(), (&invitation).into()),
            Self::At(address, trust) => (address, trust),
        }
    }
}

/// A [`Game`] needs a `'static` name, so each name is kept once for the life of the process.
fn intern(name: &str) -> Result<&'static str> {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(kept) = names.get(name) {
        Ok(kept)
    } else if name.len() > MAX_GAME_NAME {
        Err(bad_argument(format_args!("a game's name has at most {MAX_GAME_NAME} bytes")))
    } else if names.len() >= MAX_GAMES {
        Err(bad_argument(format_args!("a process can play at most {MAX_GAMES} different games")))
    } else {
        let kept = &*Box::leak(name.into());
        names.insert(kept);
        Ok(kept)
    }
}
