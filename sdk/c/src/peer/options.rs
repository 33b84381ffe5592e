//! Who a peer is, and which match it wants.

use std::collections::BTreeSet;
use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use tercio::net::{self, Home, Identity, Limits, MatchConfig, Options, Trust};
use tercio::replay::Provenance;
use tercio::{Game, Turn};

use crate::boundary::handle::lock;
use crate::boundary::{TercioBool, inputs, optional_text, read, text};
use crate::config::TercioMatch;
use crate::status::{Result, bad_argument};

/// The longest name of a game, and how many different ones a process may use.
const MAX_GAME_NAME: usize = 64;
const MAX_GAMES: usize = 1024;

/// How to enter a match. Only `address` and `match_name` are always needed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioPeerOptions {
    /// Its sizeof.
    pub size: u32,
    /// The revision of your game. By default that of `match`, or else 1.
    pub revision: u32,
    /// The name of your game. By default that of `match`. The RTS ignores this and `revision`.
    pub game: *const c_char,
    /// "HOST:PORT": where to join, or where to listen. Port 0 listens on a free one.
    pub address: *const c_char,
    /// The match's name. Letter case and spaces around it do not count.
    pub match_name: *const c_char,
    /// The match to host; or when joining, to create if the relay does not have it.
    pub r#match: *const TercioMatch,
    /// The fingerprint of the relay or host to join, in hexadecimal. Joining needs exactly one of
    /// this, `authority_file` and `system_authorities`.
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
        let name = optional_text(self.given.game, "game")?.or(header.map(|it| it.game()));
        let name = name.ok_or_else(|| bad_argument("the options need a `game` or a `match`"))?;
        let revision = match self.given.revision {
            0 => header.map_or(1, |header| header.start().revision()),
            given => given,
        };
        let game = Game::new(intern(name)?, revision);
        header.map_or(Ok(()), |header| header.check_game(game))?;
        Ok(game)
    }

    pub unsafe fn address<'a>(&self) -> Result<&'a str> {
        text(self.given.address, "address")
    }

    pub unsafe fn trust(&self) -> Result<Trust> {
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

    unsafe fn options(&self) -> Result<Options> {
        let given = &self.given;
        let mut options = Options::new(text(given.match_name, "match_name")?);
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
        Ok(if given.spectate == 0 { options } else { options.spectating() })
    }

    pub unsafe fn host<T>(
        mut self,
        host: impl FnOnce(&str, MatchConfig, Options) -> std::result::Result<T, net::Error>,
    ) -> Result<T> {
        let config = self.config.take().ok_or_else(|| bad_argument("hosting needs a `match`"))?;
        Ok(host(self.address()?, config, self.options()?.resuming(self.turns))?)
    }

    pub unsafe fn join<T>(
        self,
        join: impl FnOnce(&str, Trust, Options) -> std::result::Result<T, net::Error>,
    ) -> Result<T> {
        if let Some(config) = &self.config {
            // The relay applies its own limits on seats and speed.
            let mut limits = Limits::default();
            (limits.seats, limits.turns_per_second) = (u32::MAX, u32::MAX);
            config.validate(&limits).map_err(bad_argument)?;
        }
        let (address, trust, options) = (self.address()?, self.trust()?, self.options()?);
        let options = options.resuming(self.turns);
        Ok(join(address, trust, self.config.into_iter().fold(options, Options::creating))?)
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
