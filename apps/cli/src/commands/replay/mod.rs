//! `tercio replay`.

mod content;
mod diff;
mod export;
mod info;
mod log;
mod render;
mod rewrite;
mod state;
mod unknown;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tercio::Simulation;
use tercio::replay::{Playback, ReadError};

use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, GameName, Playable};
use crate::output::Output;
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the players, map, length, result and commands a minute
    Info(info::Args),
    /// Print the rules that it was played by, as a rules file
    Rules(content::Args),
    /// Print its map, as a Tiled map
    Map(content::Args),
    /// Print its custom game's script
    Script(content::Args),
    /// Play it, and print what its script prints
    Log(log::Args),
    /// Print the commands or statistics over time, as JSON Lines or CSV
    Export(export::Args),
    /// Print the whole state at one moment
    State(state::Args),
    /// Find the first turn at which two recordings part, and the fields that differ
    Diff(diff::Args),
    /// Draw a moment as a PNG, the match as a GIF, or a plot of armies and economies
    Render(render::Args),
    /// Copy a replay with snapshots in it, so that it opens and seeks at once unless it is signed
    Index(rewrite::IndexArgs),
    /// Copy a replay without its chat; a signature still holds
    StripChat(rewrite::Args),
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    match args.command {
        Command::Info(args) => info::run::<E>(&args, out),
        Command::Rules(args) => content::rules(&args, out),
        Command::Map(args) => content::map(&args, out),
        Command::Script(args) => content::script(&args, out),
        Command::Log(args) => log::run::<E>(&args, out),
        Command::Export(args) => export::run::<E>(&args, out),
        Command::State(args) => state::run::<E>(&args, out),
        Command::Diff(args) => diff::run::<E>(&args, out),
        Command::Render(args) => render::run::<E>(&args, out),
        Command::Index(args) => rewrite::index::<E>(&args, out),
        Command::StripChat(args) => rewrite::strip_chat(&args, out),
    }
}

/// A point in a match.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Moment {
    /// Just after the turn with this number, counted from 0 [default: the last]
    #[arg(long, value_name = "N")]
    turn: Option<u64>,

    /// At this game time, as seconds or M:SS
    #[arg(long, value_name = "TIME", value_parser = game_time)]
    at: Option<f64>,
}

impl Moment {
    /// How many turns have run by then.
    fn position(&self, playback: &Playback<impl Simulation>) -> Result<u64> {
        let length = playback.length();
        let position = self
            .turn
            .map(|turn| turn.saturating_add(1))
            .or(self.at.map(|at| position_at(playback, at)));
        match position {
            Some(position) if position > length => Err(Failure::input(format_args!(
                "the replay ends at {}, after {}",
                text::clock(seconds_at(playback, length)),
                text::count(length, "turn")
            ))),
            position => Ok(position.unwrap_or(length)),
        }
    }
}

fn game_time(text: &str) -> std::result::Result<f64, String> {
    let part =
        |part: &str| part.trim().parse::<f64>().ok().filter(|number| (0.0..1e9).contains(number));
    let seconds = text.split(':').try_fold(0.0, |sum, text| Some(sum * 60.0 + part(text)?));
    seconds.ok_or_else(|| "give seconds, such as 90, or minutes and seconds, such as 1:30".into())
}

fn seconds_at(playback: &Playback<impl Simulation>, position: u64) -> f64 {
    playback.header().game_time(position).as_secs_f64()
}

fn position_at(playback: &Playback<impl Simulation>, seconds: f64) -> u64 {
    (seconds / seconds_at(playback, 1)).round() as u64
}

fn read_failure(path: &Path, error: &ReadError) -> Failure {
    match error {
        ReadError::Io(_) => Failure::file(path, format_args!("cannot read it: {error}")),
        _ => Failure::check(format_args!("{}: {error}", text::path(path))),
    }
}

/// Opens a replay as a playback of its own game, and calls a generic function with that and `$args`.
/// A game that this build lacks is an error, unless there is a function for it after `else`.
macro_rules! with_playback {
    ($extension:ty, $path:expr, $out:expr, $action:ident($($args:expr),*) $(else $unknown:expr)?) => {{
        use tercio::{Simulation, arena::Arena, rts::Rts};
        let (name, source) = tercio_common::game::recorded_name($crate::files::open_replay($path)?);
        match name {
            Some(name) if name == Arena::GAME.name() => $action(super::open::<Arena>($path, source, $out)?, $($args),*),
            $(Some(name) if name != Rts::<$extension>::GAME.name() => ($unknown)(source),)?
            _ => $action(super::open::<Rts<$extension>>($path, source, $out)?, $($args),*),
        }
    }};
}
use with_playback;

fn source(path: &Path) -> Result<(GameName, impl Read + use<>)> {
    files::open_replay(path).map(GameName::of_replay)
}

/// A file that ends early is still shown, as far as it is sound.
fn open<G: Playable>(path: &Path, source: impl Read, out: &Output) -> Result<Playback<G>> {
    let playback = Playback::open_lazily(source).map_err(|error| read_failure(path, &error))?;
    if let Some(fault) = playback.fault() {
        let sound = text::count(playback.length(), "turn");
        out.note(format_args!("warning: {}: {fault}; using its first {sound}", text::path(path)));
    }
    Ok(playback)
}

/// The status of a command that showed `playback` up to where it stands.
fn soundness(playback: &mut Playback<impl Simulation>, out: &Output) -> Status {
    let is_faithful = playback.is_faithful();
    if !is_faithful {
        out.note("warning: this is not the state that was recorded; `tercio verify` names the first bad turn");
    }
    Status::of_check(is_faithful && is_intact(playback))
}

fn is_intact(playback: &Playback<impl Simulation>) -> bool {
    matches!(playback.fault(), None | Some(ReadError::Cut))
}

/// As [`files::write`], for what is made from a replay.
fn write(
    path: &Path,
    may_replace: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<PathBuf> {
    files::write(path, may_replace, fill).map_err(|error| match error.downcast::<ReadError>() {
        Ok(error) => Failure::check(format_args!("the replay cannot be copied: {error}")),
        Err(error) => Failure::file(path, format_args!("cannot write it: {error}")),
    })
}
