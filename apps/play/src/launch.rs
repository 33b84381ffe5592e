//! From a plan to a session.

use std::fmt::Display;
use std::io::BufReader;
use std::path::Path;

use tercio::net::{Home, MatchConfig, Options, SyncMode};
use tercio::replay::{Creator, Provenance, Recorder, SavedGame};
use tercio::{Header, Occupant, Seat, Session};
use tercio_common::failure::{Failure, Result};
use tercio_common::flags::{Destination, PlayerFlags};
use tercio_common::{files, links};

use crate::game::Playable;
use crate::plan::{Plan, USUAL_NAME, Way};
use crate::platform;

/// The match's name in a skirmish's replay.
const SKIRMISH: &str = "skirmish";

/// A session, and what its player should know from the start.
type Launched<G> = Result<(Session<G>, Option<String>)>;

pub fn open<G: Playable>(plan: &Plan) -> Launched<G> {
    let read =
        |path: &Path| SavedGame::read(open_replay(path)?).map_err(|it| Failure::file(path, it));
    let saved = plan.saved.as_deref().map(read).transpose()?;
    let resumed = saved.as_ref().map(|it| MatchConfig::new(it.header().clone(), plan.settings()));
    let config = resumed.or(plan.config.clone());
    config.iter().try_for_each(|it| it.validate(&Default::default())).map_err(Failure::input)?;
    let options = |name: &str| {
        let options = plan.player.options(name, &plan.credentials)?.with_auto_ready(false);
        let options = options.with_label(plan.faction.as_deref().unwrap_or_default());
        let options = plan.former_key.clone().into_iter().fold(options, Options::reusing);
        let options = plan.seat.into_iter().fold(options, Options::with_seat);
        let resume = |options: Options, saved: &SavedGame| {
            options.resuming(saved.turns().to_vec()).with_seats_of(saved.provenance())
        };
        Ok::<_, Failure>(saved.iter().fold(options, resume))
    };
    let join = |destination: &Destination, edit: &dyn Fn(Options) -> Options| {
        let target = destination.target()?;
        let name = target.match_name(plan.match_name.as_deref())?.unwrap_or(USUAL_NAME);
        target.join(G::session(), edit(options(name)?))
    };
    let own_match = || config.clone().ok_or_else(|| Failure::input("no match has been set up"));
    let session = match &plan.way {
        Way::Replay(path) => return replay(path),
        Way::Skirmish { link } => return skirmish(plan, own_match()?, link.as_deref(), saved),
        Way::Host(hosting) => {
            let options = options(plan.match_name.as_deref().unwrap_or(USUAL_NAME))?;
            let session = hosting.host(G::session(), own_match()?, options)?;
            if let Some(invitation) = session.client().and_then(|it| it.peer().invitation()) {
                crate::say(format_args!("Others join with:\n  tercio-play {invitation}"));
            }
            session
        }
        Way::Join { destination, ticket } => join(destination, &|options| {
            let options = ticket.iter().fold(options, Options::with_ticket);
            config.clone().into_iter().fold(options, Options::creating)
        })?,
        Way::Watch(destination) => join(destination, &Options::spectating)?,
    };
    let warning = session.client().and_then(|it| it.peer().home_trouble()).map(home_warning);
    let advice = if let Way::Host(hosting) = &plan.way { hosting.advice() } else { None };
    Ok((session, warning.or(advice.map(str::to_owned))))
}

fn replay<G: Playable>(path: &Path) -> Launched<G> {
    let session =
        Session::replay(open_replay(path)?).map_err(|cause| Failure::file(path, cause))?;
    let fault = session.playback().and_then(|playback| playback.fault());
    let warning = fault.map(|fault| format!("Only a part can be shown: {fault}."));
    Ok((session, warning))
}

pub fn open_replay(path: &Path) -> Result<BufReader<files::Opened>> {
    refuse_pipe(path)?;
    files::open_replay(path).map(BufReader::new)
}

/// Reading a pipe or a device might never end, and would freeze the window.
pub fn refuse_pipe(path: &Path) -> Result<()> {
    match path.exists() && !path.is_file() {
        true => Err(Failure::file(path, "it is not a file")),
        false => Ok(()),
    }
}

/// A plain skirmish is a local session. A link, an input delay or another sync mode needs the lab.
fn skirmish<G: Playable>(
    plan: &Plan,
    config: MatchConfig,
    link: Option<&str>,
    saved: Option<SavedGame>,
) -> Launched<G> {
    let (link, settings) = (link.map(links::parse).transpose()?, config.settings());
    let is_plain =
        link.is_none() && settings.sync == SyncMode::Lockstep && settings.delay_ticks.is_none();
    let (recorder, warning) = skirmish_recorder(&plan.player)?;
    let provenance = Provenance::new(Creator::Player)
        .with_match(format!("{:032x}", config.header().start().seed()), SKIRMISH)
        .with_started_at(platform::unix_seconds());
    let builder = match recorder {
        Some(recorder) => G::session().with_recorder(recorder, provenance),
        None => G::session(),
    };
    let session = match (saved, link) {
        (Some(saved), _) => builder.resume(saved.header(), saved.turns()).map_err(Failure::input),
        _ if is_plain => builder.local(config.header()).map_err(Failure::input),
        (_, None) => builder.simulated(config, None).map_err(Failure::input),
        (_, link) => {
            let config = MatchConfig::new(without_bots(config.header()), settings.clone());
            builder.simulated(config, link).map_err(Failure::input)
        }
    };
    Ok((session?, warning))
}

/// Over a simulated link, each bot is a player with a link of its own.
fn without_bots(header: &Header) -> Header {
    let as_player = |seat: &Seat| match seat.occupant() {
        Occupant::Bot => seat.clone().with_occupant(Occupant::Player),
        _ => seat.clone(),
    };
    let start = header.start();
    header.clone().with_start(start.clone().with_seats(start.seats().iter().map(as_player)))
}

/// The recorder, or a warning if the home cannot be used.
fn skirmish_recorder(player: &PlayerFlags) -> Result<(Option<Recorder>, Option<String>)> {
    if let Some(path) = &player.out {
        let recorder =
            if player.overwrite { Recorder::overwrite(path) } else { Recorder::create(path) };
        return Ok((Some(recorder.map_err(|cause| Failure::file(path, cause))?), None));
    }
    Ok(match (!player.no_replay).then(|| Home::from_env().recorder(SKIRMISH)).transpose() {
        Ok(recorder) => (recorder, None),
        Err(cause) => (None, Some(home_warning(cause))),
    })
}

fn home_warning(cause: impl Display) -> String {
    let advice =
        if platform::IS_BROWSER { "" } else { " Set TERCIO_HOME to a folder that can be written." };
    format!("Nothing is kept of this match ({cause}).{advice}")
}
