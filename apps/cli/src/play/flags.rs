//! The flags that describe one player.

use std::path::PathBuf;

use tercio::SeatId;
use tercio::net::{Home, Identity, Lobby, Options, Peer, Request};

use crate::assignment::Assignment;
use crate::failure::Result;
use crate::thin_flags::ThinFlags;

#[derive(clap::Args)]
pub struct PlayerFlags {
    /// The match's name
    #[arg(long = "match", value_name = "NAME")]
    pub match_name: String,

    /// Let a bot play this seat; without it the seat gives no orders
    #[arg(long)]
    pub bot: bool,

    /// Where the replay goes; if the name is taken, it gets a free one [default: under TERCIO_HOME]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Replace an older replay at --out
    #[arg(long, requires = "out")]
    overwrite: bool,

    /// Record no replay
    #[arg(long, conflicts_with = "out")]
    no_replay: bool,

    /// This player's key, created if absent [default: one under TERCIO_HOME, kept until the match is over]
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,

    /// The name that other players see
    #[arg(long, value_name = "NAME")]
    name: Option<String>,

    /// The team to play on
    #[arg(long, value_name = "N")]
    team: Option<u16>,

    /// A choice for this seat, such as faction=NAME
    #[arg(long = "option", value_name = "KEY=VALUE")]
    options: Vec<Assignment>,

    /// The match's password; whoever creates the match sets it
    #[arg(long, value_name = "TEXT", env = "TERCIO_PASSWORD", hide_env_values = true)]
    password: Option<String>,

    /// Read chat and commands such as /ready, /kick and /pause from standard input
    #[arg(long)]
    pub console: bool,

    /// Do not be ready until /ready is typed
    #[arg(long, requires = "console")]
    not_ready: bool,

    /// Where a desync's report and both states are saved
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub desync_dir: PathBuf,

    /// Change one unit's health on this peer in that turn, to try out desync reports and repair
    #[arg(long, value_name = "TURN")]
    pub inject_desync: Option<u64>,

    #[command(flatten)]
    pub thin: ThinFlags,
}

impl PlayerFlags {
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::new(&self.match_name)
            .with_auto_ready(!self.asks_in_lobby())
            .with_home(Home::from_env())
            .with_label(self.label());
        if self.overwrite {
            options = options.overwriting();
        } else if self.no_replay {
            options = options.without_replay();
        }
        if let Some(file) = &self.identity {
            options = options.with_identity(Identity::load_or_create(file)?);
        }
        let options = self.name.iter().fold(options, Options::with_player_name);
        let options = self.password.iter().fold(options, Options::with_password);
        Ok(self.out.iter().fold(options, Options::with_replay))
    }

    /// The flags that make this another player, apart from those that the options hold.
    fn label(&self) -> String {
        let options: Vec<_> = self.options.iter().map(|it| [&it.name, &it.value]).collect();
        serde_json::json!([self.bot, self.team, options]).to_string()
    }

    /// Readiness follows the seat's choices, or the match could start without them. Somebody at a
    /// console is ready only for the lobby as it was.
    fn asks_in_lobby(&self) -> bool {
        self.console || self.team.is_some() || !self.options.is_empty()
    }

    /// Asks for this seat's choices.
    pub(super) fn take_seat(&self, peer: &mut Peer, seat: SeatId) {
        let team = self.team.map(|team| Request::SetTeam(seat, team));
        let options = self
            .options
            .iter()
            .map(|option| Request::SetOption(seat, option.name.clone(), option.value.clone()));
        let ready = (self.asks_in_lobby() && !self.not_ready).then_some(Request::SetReady(true));
        team.into_iter().chain(options).chain(ready).for_each(|request| peer.request(request));
    }

    /// With nobody at a console to look at a change, the seat is ready for whatever comes.
    pub(super) fn stay_ready(&self, peer: &mut Peer, lobby: &Lobby) {
        let own = peer.seat().and_then(|seat| lobby.seats().get(seat.index()));
        if self.asks_in_lobby() && !self.console && own.is_some_and(|own| !own.is_ready()) {
            peer.request(Request::SetReady(true));
        }
    }
}
