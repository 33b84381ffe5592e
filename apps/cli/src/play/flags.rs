//! The flags that describe one peer.

use std::path::{Path, PathBuf};

use tercio::SeatId;
use tercio::net::{Lobby, Options, Request};
use tercio::session::Builder;
use tercio_common::flags::{CredentialFlags, PlayerFlags};

use crate::assignment::Assignment;
use crate::failure::Result;
use crate::game::Playable;
use crate::thin_flags::ThinFlags;

#[derive(clap::Args)]
pub struct PeerFlags {
    /// Let a bot play this seat; without it the seat gives no orders
    #[arg(long)]
    bot: bool,

    #[command(flatten)]
    player: PlayerFlags,

    #[command(flatten)]
    credentials: CredentialFlags,

    /// The seat to take [default: this player's own in a saved game, or else the first free one]
    #[arg(long, value_name = "N")]
    take_seat: Option<u16>,

    /// The team to play on
    #[arg(long, value_name = "N")]
    team: Option<u16>,

    /// A choice for this seat, such as faction=NAME
    #[arg(long = "option", value_name = "KEY=VALUE")]
    options: Vec<Assignment>,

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
    thin: ThinFlags,
}

impl PeerFlags {
    pub fn options(&self, match_name: &str) -> Result<Options> {
        let options = self.player.options(match_name, &self.credentials)?;
        let options = self.take_seat.map(SeatId).into_iter().fold(options, Options::with_seat);
        Ok(options.with_auto_ready(!self.asks_in_lobby()).with_label(self.label()))
    }

    /// The file that the replay is to overwrite.
    pub fn replaced_file(&self) -> Option<&Path> {
        self.player.out.as_deref().filter(|_| self.player.overwrite)
    }

    pub fn session<G: Playable>(&self) -> Builder<G> {
        G::session().with_autopilot(self.bot).with_state_sync(self.thin.sync())
    }

    /// The flags that tell this player from others in the same home, beyond what the options hold.
    fn label(&self) -> String {
        let options: Vec<_> = self.options.iter().map(|it| [&it.name, &it.value]).collect();
        serde_json::json!([self.bot, self.team, options]).to_string()
    }

    /// Whether the peer says by itself when it is ready. It must make its seat's choices first, or
    /// the match could start without them, and a person at a console must confirm each change.
    fn asks_in_lobby(&self) -> bool {
        self.console || self.team.is_some() || !self.options.is_empty()
    }

    /// The requests that make this seat's choices.
    pub(super) fn take_seat(&self, seat: SeatId) -> impl Iterator<Item = Request> {
        let team = self.team.map(|team| Request::SetTeam(seat, team));
        let options = self
            .options
            .iter()
            .map(move |option| Request::SetOption(seat, option.name.clone(), option.value.clone()));
        let ready = (self.asks_in_lobby() && !self.not_ready).then_some(Request::SetReady(true));
        team.into_iter().chain(options).chain(ready)
    }

    /// With nobody at a console to look at a change, the seat is ready for whatever comes.
    pub(super) fn stay_ready(&self, seat: Option<SeatId>, lobby: &Lobby) -> Option<Request> {
        let own = lobby.seats().get(seat?.index())?;
        (self.asks_in_lobby() && !self.console && !own.is_ready())
            .then_some(Request::SetReady(true))
    }
}
