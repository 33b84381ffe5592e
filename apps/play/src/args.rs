//! The command line.

#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand, value_parser};
use tercio::net::Invitation;
use tercio::{Occupant, Seat};
use tercio_common::failure::Result;
use tercio_common::flags::{CredentialFlags, Destination, HostingFlags, MatchFlags, PlayerFlags};
use tercio_common::game::GameName;

use crate::games::Games;
use crate::launch;
use crate::plan::{Plan, Way};
use crate::settings::Settings;

/// No mistyped subcommand has more letters than this.
const LONGEST_COMMAND: usize = 16;

/// Plays Tercio's games in a window. By itself it opens the front menu. With an invitation it joins
/// that match, and with flags that describe a match it starts a skirmish against a bot.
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

    /// Whether any flag of a skirmish was given.
    #[arg(skip)]
    has_skirmish_flags: bool,
}

impl Args {
    /// Parses a command line, in which an invitation by itself stands for `join` with it.
    pub fn from_words(
        words: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> std::result::Result<Self, clap::Error> {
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
        let is_of_window = |word: &OsString| word == "--fullscreen" || word == "--log";
        let has_skirmish_flags = !words.iter().skip(1).all(is_of_window);
        Self::try_parse_from(words).map(|args| Self { has_skirmish_flags, ..args })
    }

    /// What the flags ask for, unless that is the front menu.
    pub fn plan(&self, games: Games, settings: &Settings) -> Result<Option<Plan>> {
        let online = |way, flags: &OnlineFlags, faction: Option<&FactionFlag>| Plan {
            way,
            match_name: flags.match_name.clone(),
            player: PlayerFlags {
                name: flags.player.name.clone().or(settings.name()),
                ..flags.player.clone()
            },
            credentials: flags.credentials.clone(),
            faction: faction.and_then(|it| it.name.clone()),
            ..Plan::default()
        };
        Ok(Some(match &self.command {
            None if !self.has_skirmish_flags => return Ok(None),
            None => self.skirmish.plan(games, settings)?,
            Some(Command::Replay { file }) => Plan::replay(file.clone())?,
            Some(Command::Host(host)) => {
                let plan =
                    online(Way::Host(host.hosting.clone()), &host.online, Some(&host.faction));
                host.options.add_to(plan, games, |_, seat| seat)?
            }
            Some(Command::Join(Guest { destination, ticket, online: flags, faction, options })) => {
                let way = Way::Join { destination: destination.clone(), ticket: ticket.clone() };
                let plan = online(way, flags, Some(faction));
                match destination.target()?.game()? {
                    Some(game) => Plan { game: options.basics.game.unwrap_or(game), ..plan },
                    None => options.add_to(plan, games, |_, seat| seat)?,
                }
            }
            Some(Command::Watch(Spectator { destination, online: flags, game })) => Plan {
                game: game.or(destination.target()?.game()?).unwrap_or_default(),
                ..online(Way::Watch(destination.clone()), flags, None)
            },
        }))
    }
}

impl Skirmish {
    fn plan(&self, games: Games, settings: &Settings) -> Result<Plan> {
        let name = self.player.name.clone().or(settings.name()).unwrap_or("You".into());
        let plan = Plan {
            way: Way::Skirmish { link: self.link.clone() },
            player: self.player.clone(),
            ..Plan::default()
        };
        self.options.add_to(plan, games, |number, seat| match number {
            0 => self
                .faction
                .name
                .iter()
                .fold(seat.with_name(&name), |seat, it| seat.with_option("faction", it)),
            _ => seat.with_name(format!("Bot {number}")).with_occupant(Occupant::Bot),
        })
    }
}

impl MatchOptions {
    /// Gives a plan the match that these flags describe.
    fn add_to(
        &self,
        plan: Plan,
        games: Games,
        edit_seat: impl Fn(usize, Seat) -> Seat,
    ) -> Result<Plan> {
        let (flags, content) = (&self.basics, &self.basics.content);
        content.map.iter().chain(&content.rules).try_for_each(|path| launch::refuse_pipe(path))?;
        let mut plan =
            Plan { game: flags.game.unwrap_or_default(), content: content.clone(), ..plan };
        let functions = games.functions(plan.game);
        let header = (functions.header_of_flags)(flags)?;
        let seats = header.start().seats().iter().cloned().enumerate();
        let start =
            header.start().clone().with_seats(seats.map(|(number, seat)| edit_seat(number, seat)));
        let (header, mut settings) = (header.with_start(start), flags.settings());
        (functions.check)(&header)?;
        settings.spectators_see_all = self.spectators_see_all;
        (settings.late_join, settings.level_latency_ms) = (self.late_join, self.level_latency);
        plan.set_match(header, settings);
        Ok(plan)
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
    #[arg(long, value_name = "SPEC")]
    pub link: Option<String>,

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
