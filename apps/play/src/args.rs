//! The command line.

#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};
use tercio::lab::LinkSpec;
use tercio::net::{Invitation, SyncMode};
use tercio_common::failure::Failure;
use tercio_common::flags::{CredentialFlags, Destination, HostingFlags, MatchFlags, PlayerFlags};
use tercio_common::game::GameName;
use tercio_common::links;

use crate::launch;

/// No mistyped subcommand has more letters than this.
const LONGEST_COMMAND: usize = 16;

/// Plays Tercio's games in a window. With no command, it starts a skirmish against a bot. With an
/// invitation, it joins that match.
#[derive(Parser)]
#[command(name = "tercio-play", version, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub skirmish: Skirmish,

    /// Fill the screen; F11 switches
    #[arg(long, global = true, help_heading = "Window")]
    pub fullscreen: bool,

    /// Print what happens, and each second, what a frame costs
    #[arg(long, global = true, help_heading = "Window")]
    pub log: bool,
}

impl Args {
    /// Parses a command line, in which an invitation by itself stands for `join` with it.
    pub fn from_words(
        words: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, clap::Error> {
        let mut words: Vec<OsString> = words.into_iter().map(Into::into).collect();
        let texts: Vec<_> = words.iter().skip(1).map(|it| it.to_string_lossy()).collect();
        // In the first place it may be mistyped, and `join` says so.
        let is_invited = texts.first().is_some_and(|first| match first.starts_with('-') {
            true => texts.iter().any(|it| it.parse::<Invitation>().is_ok()),
            false => first.len() > LONGEST_COMMAND || first.starts_with("tercio"),
        });
        if is_invited {
            words.insert(1, "join".into());
        }
        Self::try_parse_from(words)
    }

    /// The game that the flags or the invitation name, or that the replay is of.
    pub fn game(&self) -> Result<GameName, Failure> {
        Ok(match &self.command {
            None => self.skirmish.options.basics.game.unwrap_or_default(),
            Some(Command::Host(host)) => host.options.basics.game.unwrap_or_default(),
            Some(Command::Join(guest)) => guest
                .options
                .basics
                .game
                .or(guest.destination.target()?.game()?)
                .unwrap_or_default(),
            Some(Command::Watch(spectator)) => {
                spectator.game.or(spectator.destination.target()?.game()?).unwrap_or_default()
            }
            Some(Command::Replay { file }) => GameName::of_replay(launch::open_replay(file)?).0,
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Host a network match, and play in it
    Host(Host),
    /// Play in a match, by its invitation or its address
    Join(Guest),
    /// Watch a match, by its invitation or its address
    Watch(Spectator),
    /// Watch a replay
    Replay {
        /// A replay of the RTS or the arena
        file: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Skirmish {
    /// Play over a simulated link to a relay, such as delay=80,jitter=20,loss=5%
    #[arg(long, value_name = "SPEC", value_parser = Link::parse)]
    pub link: Option<Link>,

    #[command(flatten)]
    pub player: PlayerFlags,

    #[command(flatten)]
    pub faction: FactionFlag,

    #[command(flatten)]
    pub options: MatchOptions,
}

#[derive(clap::Args)]
pub struct Host {
    #[command(flatten)]
    pub hosting: HostingFlags,

    #[command(flatten)]
    pub online: OnlineFlags,

    #[command(flatten)]
    pub faction: FactionFlag,

    #[command(flatten)]
    pub options: MatchOptions,
}

#[derive(clap::Args)]
#[command(
    after_help = "Apart from --game, the match options apply only if this creates the match on a relay."
)]
pub struct Guest {
    #[command(flatten)]
    pub destination: Destination,

    /// A matchmaker's ticket for one seat
    #[arg(long, value_name = "TEXT", env = "TERCIO_TICKET", hide_env_values = true)]
    pub ticket: Option<String>,

    #[command(flatten)]
    pub online: OnlineFlags,

    #[command(flatten)]
    pub faction: FactionFlag,

    #[command(flatten)]
    pub options: MatchOptions,
}

#[derive(clap::Args)]
pub struct Spectator {
    #[command(flatten)]
    pub destination: Destination,

    #[command(flatten)]
    pub online: OnlineFlags,

    /// The match's game [default: the invitation's, or else rts]
    #[arg(long, value_enum, ignore_case = true)]
    pub game: Option<GameName>,
}

#[derive(clap::Args)]
pub struct OnlineFlags {
    /// The match's name [default: the invitation's, or else tercio]
    #[arg(long = "match", value_name = "NAME")]
    pub match_name: Option<String>,

    #[command(flatten)]
    pub credentials: CredentialFlags,

    #[command(flatten)]
    pub player: PlayerFlags,
}

#[derive(clap::Args)]
pub struct FactionFlag {
    /// Your faction, if the rules have several
    #[arg(id = "faction", long = "faction", value_name = "NAME")]
    pub name: Option<String>,
}

#[derive(Clone, clap::Args)]
pub struct MatchOptions {
    #[command(flatten)]
    pub basics: MatchFlags,

    /// Under state sync, show spectators the whole field; a player could then look too
    #[arg(long)]
    pub spectators_see_all: bool,

    /// Let a new player take a bot's seat, or one that was left open, after the start
    #[arg(long)]
    pub late_join: bool,

    /// Hold back each player's commands until they take as long as the slowest's, up to this long
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u32).range(..=1_000))]
    pub level_latency: u32,
}

/// What can be changed between one skirmish and the next.
#[derive(Clone)]
pub struct Conditions {
    pub sync: SyncMode,
    pub link: Option<Link>,
}

/// A simulated link, and how it was written.
#[derive(Clone)]
pub struct Link {
    pub text: String,
    pub spec: LinkSpec,
}

impl Link {
    pub fn parse(text: &str) -> Result<Self, String> {
        let spec = links::parse(text).map_err(|failure| failure.message().to_owned())?;
        Ok(Self { text: text.to_owned(), spec })
    }
}
