//! The command line.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand, ValueEnum, value_parser};
use tercio::lab::{LinkSpec, Trace};
use tercio::net::{Fingerprint, SyncMode};

use crate::files;

const MAX_TRACE_BYTES: usize = 64 << 20;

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
    pub player: Player,

    #[command(flatten)]
    pub side: Side,

    #[command(flatten)]
    pub terms: Terms,
}

#[derive(clap::Args)]
pub struct Host {
    /// The UDP address for the other players; [::]:7450 is every address, and port 0 a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7450")]
    pub listen: String,

    #[command(flatten)]
    pub entry: Entry,

    #[command(flatten)]
    pub side: Side,

    #[command(flatten)]
    pub terms: Terms,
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
    pub entry: Entry,

    #[command(flatten)]
    pub side: Side,

    #[command(flatten)]
    pub terms: Terms,
}

#[derive(clap::Args)]
pub struct Spectator {
    #[command(flatten)]
    pub destination: Destination,

    #[command(flatten)]
    pub entry: Entry,

    /// The match's game
    #[arg(long, value_enum, ignore_case = true, default_value = "rts")]
    pub game: GameName,
}

#[derive(clap::Args)]
pub struct Destination {
    /// The relay or host, as HOST:PORT
    #[arg(value_name = "ADDR")]
    pub address: String,

    #[command(flatten)]
    pub proof: Proof,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Proof {
    /// Trust only this key, which the host or relay shows
    #[arg(long, value_name = "HEX")]
    pub fingerprint: Option<Fingerprint>,

    /// Trust the authorities in this PEM file
    #[arg(long, value_name = "FILE")]
    pub ca: Option<PathBuf>,

    /// Trust this system's authorities
    #[arg(long)]
    system_ca: bool,
}

/// Which network match, and who enters it.
#[derive(clap::Args)]
pub struct Entry {
    /// The match's name
    #[arg(long = "match", value_name = "NAME", default_value = "tercio")]
    pub match_name: String,

    /// The match's password
    #[arg(long, value_name = "TEXT", env = "TERCIO_PASSWORD", hide_env_values = true)]
    pub password: Option<String>,

    /// Your key, created if absent [default: one under TERCIO_HOME, kept until the match is over]
    #[arg(long, value_name = "FILE")]
    pub identity: Option<PathBuf>,

    #[command(flatten)]
    pub player: Player,
}

#[derive(clap::Args)]
pub struct Player {
    /// Your name
    #[arg(long, value_name = "NAME")]
    pub name: Option<String>,

    /// Where the replay goes; if the name is taken, it gets a free one [default: under TERCIO_HOME]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,

    /// Replace an older replay at --out
    #[arg(long, requires = "out")]
    pub overwrite: bool,

    /// Record no replay
    #[arg(long, conflicts_with = "out")]
    pub no_replay: bool,
}

#[derive(clap::Args)]
pub struct Side {
    /// Your faction, if the rules have several
    #[arg(long, value_name = "NAME")]
    pub faction: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Match options")]
pub struct Terms {
    /// The game
    #[arg(long, value_enum, ignore_case = true, default_value = "rts")]
    pub game: GameName,

    /// Seats in the match
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u16).range(1..=16))]
    pub players: u16,

    /// Deal the seats into this many teams [default: each on its own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=16))]
    pub teams: Option<u16>,

    /// The seed of the dice and the map [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// A Moving AI or Tiled map for the RTS [default: generated]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// A rules file for the RTS [default: built in]
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,

    /// Extra soldiers for each player of the RTS
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub army: u32,

    /// How the players' games are kept in step
    #[arg(long, value_enum, ignore_case = true, default_value = "lockstep")]
    pub sync: SyncName,

    /// A fixed input delay [default: adaptive; 2 under rollback]
    #[arg(long, value_name = "N")]
    pub delay_ticks: Option<u32>,

    /// What a relay does about a late player
    #[arg(long, value_enum, ignore_case = true, default_value = "merge")]
    pub late: LateName,

    /// Under state sync, show spectators the whole field; a player could then look too
    #[arg(long)]
    pub spectators_see_all: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GameName {
    Rts,
    Arena,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LateName {
    /// The late commands join the next turn
    Merge,
    /// Everyone waits, as in classic lockstep
    Wait,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SyncName {
    /// Everyone runs the same confirmed turns
    Lockstep,
    /// Everyone runs ahead on a guess, and corrects it
    Rollback,
    /// The host alone simulates, and sends what each player sees
    State,
}

impl From<SyncName> for SyncMode {
    fn from(name: SyncName) -> Self {
        match name {
            SyncName::Lockstep => Self::Lockstep,
            SyncName::Rollback => Self::Rollback,
            SyncName::State => Self::State,
        }
    }
}

/// What can be changed between one practice match and the next.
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
        let spec = LinkSpec::parse_with(text, |file| {
            let named = |cause: String| format!("{file}: {cause}");
            let bytes = files::read(Path::new(file), MAX_TRACE_BYTES)
                .map_err(|it| named(it.to_string()))?;
            Trace::parse(&String::from_utf8_lossy(&bytes)).map_err(|it| named(it.to_string()))
        });
        Ok(Self { text: text.to_owned(), spec: spec.map_err(|error| error.to_string())? })
    }
}
