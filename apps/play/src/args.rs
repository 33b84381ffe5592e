//! The command line.

#[cfg(test)]
mod tests;

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use tercio::lab::LinkSpec;
use tercio::net::SyncMode;
use tercio_common::failure::Failure;
use tercio_common::flags::{CredentialFlags, Destination, MatchFlags, PlayerFlags};
use tercio_common::game::GameName;
use tercio_common::links;

use crate::launch;

/// Plays Tercio's games in a window. With no command, it starts a skirmish against a bot.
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
    /// The game that the flags name, or that the replay is of.
    pub fn game(&self) -> Result<GameName, Failure> {
        Ok(match &self.command {
            None => self.skirmish.options.basics.game.unwrap_or_default(),
            Some(Command::Host(Host { options, .. }) | Command::Join(Guest { options, .. })) => {
                options.basics.game.unwrap_or_default()
            }
            Some(Command::Watch(spectator)) => spectator.game,
            Some(Command::Replay { file }) => GameName::of_replay(launch::open_replay(file)?).0,
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Host a network match, and play in it
    Host(Host),
    /// Play in a match at a host or relay
    Join(Guest),
    /// Watch a match at a host or relay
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
    /// The UDP address for the other players; [::]:7450 is every address, and port 0 a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7450")]
    pub listen: String,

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

    /// The match's game
    #[arg(long, value_enum, ignore_case = true, default_value = "rts")]
    pub game: GameName,
}

#[derive(clap::Args)]
pub struct OnlineFlags {
    /// The match's name
    #[arg(long = "match", value_name = "NAME", default_value = "tercio")]
    pub match_name: String,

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
