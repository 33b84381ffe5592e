//! From the command line to a session on the screen.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::UNIX_EPOCH;

use tercio::net::{Home, Late, MatchConfig, Options, SyncMode};
use tercio::replay::{Creator, Provenance, Recorder};
use tercio::{Occupant, Runner, Seat, Session};
use tercio_common::failure::{Failure, Result};
use tercio_common::files;
use tercio_common::flags::{PlayerFlags, Target};

use crate::args::{
    Args, Command, Conditions, Guest, Host, MatchOptions, OnlineFlags, Skirmish, Spectator,
};
use crate::game::Playable;
use crate::match_screen::{MatchScreen, Origin};
use crate::screens::lobby::Notice;

/// The match's name in a skirmish's replay.
const SKIRMISH: &str = "skirmish";
/// An online match's name, unless another is given.
const USUAL_NAME: &str = "tercio";

pub fn first<G: Playable>(args: &Args) -> Result<MatchScreen<G>> {
    let Skirmish { link, options, player, .. } = &args.skirmish;
    let (session, origin) = match &args.command {
        None => {
            let conditions = Conditions { sync: options.basics.sync, link: link.clone() };
            skirmish(&args.skirmish, conditions, player.overwrite)?
        }
        Some(Command::Host(args)) => host(args)?,
        Some(Command::Join(args)) => join(args)?,
        Some(Command::Watch(args)) => watch(args)?,
        Some(Command::Replay { file }) => return replay(file, args.log),
    };
    Ok(MatchScreen::new(session, origin, args.log))
}

/// A further skirmish, whose replay does not replace the last one's.
pub fn rematch<G: Playable>(args: &Args, conditions: Conditions) -> Result<MatchScreen<G>> {
    let (session, origin) = skirmish(&args.skirmish, conditions, false)?;
    Ok(MatchScreen::new(session, origin, args.log))
}

pub fn replay<G: Playable>(path: &Path, logs: bool) -> Result<MatchScreen<G>> {
    let session =
        Session::replay(open_replay(path)?).map_err(|cause| Failure::file(path, cause))?;
    let fault = session.playback().and_then(|playback| playback.fault());
    let warning = fault.map(|fault| format!("Only a part can be shown: {fault}."));
    Ok(MatchScreen::new(session, Origin { warning, ..Origin::default() }, logs))
}

pub fn open_replay(path: &Path) -> Result<BufReader<File>> {
    refuse_pipe(path)?;
    files::open_replay(path).map(BufReader::new)
}

/// Reading a pipe or a device might never end, and would freeze the window.
fn refuse_pipe(path: &Path) -> Result<()> {
    match path.exists() && !path.is_file() {
        true => Err(Failure::file(path, "it is not a file")),
        false => Ok(()),
    }
}

/// A turn is one tick, for the quickest response.
fn config<G: Playable>(
    options: &MatchOptions,
    edit_seat: impl Fn(u16, Seat) -> Seat,
) -> Result<MatchConfig> {
    let flags = &options.basics;
    flags.content.map.iter().chain(&flags.content.rules).try_for_each(|path| refuse_pipe(path))?;
    let header = flags.header::<G>(&flags.content::<G>()?, flags.seed(), edit_seat)?;
    Runner::<G>::new(&header).map_err(Failure::input)?;
    let mut settings = flags.settings();
    settings.spectators_see_all = options.spectators_see_all;
    (settings.late_join, settings.level_latency_ms) = (options.late_join, options.level_latency);
    let config = MatchConfig::new(header.with_ticks_per_turn(1), settings);
    config.validate(&Default::default()).map_err(Failure::input)?;
    Ok(config)
}

/// A plain skirmish is a local session. A link, an input delay or another sync mode needs the lab.
fn skirmish<G: Playable>(
    args: &Skirmish,
    conditions: Conditions,
    overwrites: bool,
) -> Result<(Session<G>, Origin)> {
    let mut options = args.options.clone();
    let flags = &mut options.basics;
    // State sync has neither setting, so they are set aside when the overlay switches to it.
    if conditions.sync == SyncMode::State && flags.sync != SyncMode::State {
        (flags.delay_ticks, flags.late) = (None, Late::Merge);
    }
    flags.sync = conditions.sync;
    let link = conditions.link.as_ref().map(|link| link.spec.clone());
    let is_plain =
        link.is_none() && flags.sync == SyncMode::Lockstep && flags.delay_ticks.is_none();
    let opponent = if link.is_some() { Occupant::Player } else { Occupant::Bot };
    let config = config::<G>(&options, |number, seat| match number {
        0 => {
            let named = seat.with_name(args.player.name.as_deref().unwrap_or("You"));
            args.faction.name.iter().fold(named, |seat, name| seat.with_option("faction", name))
        }
        _ => seat.with_name(format!("Bot {number}")).with_occupant(opponent),
    })?;
    let (recorder, warning) = skirmish_recorder(&args.player, overwrites)?;
    let provenance = Provenance::new(Creator::Player)
        .with_match(format!("{:032x}", config.header().start().seed()), SKIRMISH)
        .with_started_at(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    let builder = match recorder {
        Some(recorder) => G::session().with_recorder(recorder, provenance),
        None => G::session(),
    };
    let session = match is_plain {
        true => builder.local(config.header()).map_err(Failure::input)?,
        false => builder.simulated(config, link).map_err(Failure::input)?,
    };
    Ok((session, Origin { conditions: Some(conditions), warning, ..Origin::default() }))
}

/// The recorder, or a warning if the home cannot be used.
fn skirmish_recorder(
    player: &PlayerFlags,
    overwrites: bool,
) -> Result<(Option<Recorder>, Option<String>)> {
    if let Some(path) = &player.out {
        let recorder = if overwrites { Recorder::overwrite(path) } else { Recorder::create(path) };
        return Ok((Some(recorder.map_err(|cause| Failure::file(path, cause))?), None));
    }
    Ok(match (!player.no_replay).then(|| Home::from_env().recorder(SKIRMISH)).transpose() {
        Ok(recorder) => (recorder, None),
        Err(cause) => (None, Some(home_warning(cause))),
    })
}

fn home_warning(cause: impl Display) -> String {
    format!(
        "Nothing is kept of this match ({cause}). Set TERCIO_HOME to a folder that can be written."
    )
}

fn options(online: &OnlineFlags, name: &str, faction: Option<&str>) -> Result<Options> {
    let options = online.player.options(name, &online.credentials)?;
    Ok(options.with_auto_ready(false).with_label(faction.unwrap_or_default()))
}

fn online_origin<G: Playable>(
    session: &Session<G>,
    faction: Option<&str>,
    heading: String,
) -> Origin {
    let warning = session.client().and_then(|it| it.peer().home_trouble()).map(home_warning);
    Origin {
        notice: Notice { heading, invitation: None },
        warning,
        faction: faction.map(str::to_owned),
        conditions: None,
    }
}

fn host<G: Playable>(args: &Host) -> Result<(Session<G>, Origin)> {
    let (config, faction) =
        (config::<G>(&args.options, |_, seat| seat)?, args.faction.name.as_deref());
    let name = args.online.match_name.as_deref().unwrap_or(USUAL_NAME);
    let session = args.hosting.host(G::session(), config, options(&args.online, name, faction)?)?;
    let peer = session.client().expect("a hosted match is online").peer();
    let invitation = peer.invitation().expect("a host has its invitation at once");
    crate::say(format_args!("Others join with:\n  tercio-play {invitation}"));
    let mut origin =
        online_origin(&session, faction, format!("Hosting “{name}” {}", args.hosting.place(peer)));
    origin.warning = origin.warning.or(args.hosting.advice().map(str::to_owned));
    Ok((session, origin))
}

fn join<G: Playable>(args: &Guest) -> Result<(Session<G>, Origin)> {
    let target = args.destination.target()?;
    let config =
        (!target.names_match()).then(|| config::<G>(&args.options, |_, seat| seat)).transpose()?;
    connect(&target, &args.online, args.faction.name.as_deref(), |options| {
        config
            .into_iter()
            .fold(args.ticket.iter().fold(options, Options::with_ticket), Options::creating)
    })
}

fn watch<G: Playable>(args: &Spectator) -> Result<(Session<G>, Origin)> {
    connect(&args.destination.target()?, &args.online, None, Options::spectating)
}

fn connect<G: Playable>(
    target: &Target,
    online: &OnlineFlags,
    faction: Option<&str>,
    edit: impl FnOnce(Options) -> Options,
) -> Result<(Session<G>, Origin)> {
    let name = target.match_name(online.match_name.as_deref())?.unwrap_or(USUAL_NAME);
    let session = target.join(G::session(), edit(options(online, name, faction)?))?;
    let origin = online_origin(&session, faction, format!("“{name}” at {}", target.address));
    Ok((session, origin))
}
