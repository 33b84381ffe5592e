//! From the command line to a session.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use tercio::arena::{self, Arena};
use tercio::net::{
    Client, Home, Identity, Late, MatchConfig, Options, Recording, Settings, SyncMode, Trust,
};
use tercio::replay::{Playback, Reader, Recorder};
use tercio::rts::{self, Map, Rts, Rules};
use tercio::{Header, Occupant, Runner, Seat, Simulation, Start};

use crate::args::{
    Args, Command, Conditions, Destination, Entry, GameName, Guest, Host, LateName, Player, Side,
    Skirmish, Spectator, Terms,
};
use crate::failure::{Failure, Result};
use crate::files;
use crate::game::Playable;
use crate::screens::lobby::Notice;
use crate::session::{Origin, Screen, Session};
use crate::source::{Network, Practice, Replay};

/// The match's name in a skirmish's replay.
const SKIRMISH: &str = "skirmish";

type Launched = Result<Box<dyn Screen>>;

/// A game whose matches can be set up from the command line.
trait Launchable: Playable {
    const TICK_RATE: u16;

    fn setup(terms: &Terms, start: &Start) -> Result<Self::Setup>;
}

impl Launchable for Rts {
    const TICK_RATE: u16 = rts::TICK_RATE;

    fn setup(terms: &Terms, start: &Start) -> Result<rts::Setup> {
        let map = match &terms.map {
            Some(path) => {
                files::map(path)?.prepared(terms.players, start.seed()).map_err(Failure::input)?
            }
            None => Map::generate(terms.players, start.seed()),
        };
        let rules = terms.rules.as_deref().map_or_else(|| Ok(Rules::built_in()), files::rules)?;
        Ok(rts::Setup::new(map, rules).with_army(terms.army))
    }
}

impl Launchable for Arena {
    const TICK_RATE: u16 = arena::TICK_RATE;

    fn setup(terms: &Terms, _: &Start) -> Result<arena::Setup> {
        if terms.map.is_some() || terms.rules.is_some() || terms.army > 0 {
            return Err(Failure::input("--map, --rules and --army are for --game rts"));
        }
        Ok(arena::Setup::default())
    }
}

/// Calls a function that is generic over the game.
macro_rules! for_game {
    ($name:expr, $function:ident($($argument:expr),*)) => {
        match $name {
            GameName::Rts => $function::<Rts>($($argument),*),
            GameName::Arena => $function::<Arena>($($argument),*),
        }
    };
}

pub fn first(args: &Args) -> Launched {
    let Skirmish { link, terms, player, .. } = &args.skirmish;
    match &args.command {
        None => {
            let conditions = Conditions { sync: terms.sync.into(), link: link.clone() };
            for_game!(terms.game, skirmish(&args.skirmish, conditions, player.overwrite, args.log))
        }
        Some(Command::Host(it)) => for_game!(it.terms.game, host(it, args.log)),
        Some(Command::Join(it)) => for_game!(it.terms.game, join(it, args.log)),
        Some(Command::Watch(it)) => for_game!(it.game, watch(it, args.log)),
        Some(Command::Replay { file }) => replay(file, args.log),
    }
}

/// A further skirmish, whose replay does not replace the last one's.
pub fn practice(args: &Args, conditions: Conditions) -> Launched {
    for_game!(args.skirmish.terms.game, skirmish(&args.skirmish, conditions, false, args.log))
}

pub fn replay(path: &Path, logs: bool) -> Launched {
    let reader = Reader::new(files::open(path).map_err(|cause| Failure::file(path, cause))?);
    let is_arena =
        reader.map_err(|cause| Failure::file(path, cause))?.header().game() == Arena::GAME.name();
    for_game!(if is_arena { GameName::Arena } else { GameName::Rts }, playback(path, logs))
}

fn playback<G: Playable>(path: &Path, logs: bool) -> Launched {
    let file = files::open(path).map_err(|cause| Failure::file(path, cause))?;
    let playback = Playback::<G>::open_lazily(file).map_err(|cause| Failure::file(path, cause))?;
    let warning = playback.fault().map(|fault| format!("Only a part can be shown: {fault}."));
    Ok(Session::open(Replay::new(playback), Origin { warning, logs, ..Origin::default() }))
}

/// Under state sync it must be too long to find by generating maps, and still exact in JSON.
fn random_seed(sync: SyncMode) -> u64 {
    let bits = if sync == SyncMode::State { 53 } else { 32 };
    RandomState::new().hash_one(()) >> (64 - bits)
}

/// A match in which `seat` completes each seat. A turn is one tick, for the quickest response.
fn config<G: Launchable>(
    terms: &Terms,
    sync: SyncMode,
    seat: impl Fn(u16, Seat) -> Seat,
) -> Result<MatchConfig> {
    if terms.teams > Some(terms.players) {
        return Err(Failure::input("there are more --teams than --players"));
    }
    let team = |number| number % terms.teams.unwrap_or(terms.players);
    let seats = (0..terms.players).map(|it| seat(it, Seat::new(format!("Player {it}"), team(it))));
    let seed = terms.seed.unwrap_or_else(|| random_seed(sync));
    let start = Start::new(seed, G::TICK_RATE).with_seats(seats);
    let header = Header::of::<G>(&G::setup(terms, &start)?, start).with_ticks_per_turn(1);
    Runner::<G>::new(&header).map_err(Failure::input)?;
    let mut settings = Settings::default();
    (settings.sync, settings.spectators_see_all) = (sync, terms.spectators_see_all);
    // State sync has neither. They are refused beside `--sync state`, and set aside when the
    // overlay chooses it.
    if sync != SyncMode::State || sync == terms.sync.into() {
        settings.delay_ticks = terms.delay_ticks;
        settings.late = if terms.late == LateName::Wait { Late::Wait } else { Late::Merge };
    }
    let config = MatchConfig::new(header, settings);
    config.validate(&Default::default()).map_err(Failure::input)?;
    Ok(config)
}

fn skirmish<G: Launchable>(
    args: &Skirmish,
    conditions: Conditions,
    overwrites: bool,
    logs: bool,
) -> Launched {
    let waits_for_player = args.terms.game == GameName::Arena;
    let shows_figures = waits_for_player || conditions.link.is_some();
    let opponent = if conditions.link.is_some() { Occupant::Player } else { Occupant::Bot };
    let Skirmish { player, side, .. } = args;
    let config = config::<G>(&args.terms, conditions.sync, |number, seat| match number {
        0 => {
            let named = seat.with_name(player.name.as_deref().unwrap_or("You"));
            side.faction.iter().fold(named, |seat, name| seat.with_option("faction", name))
        }
        _ => seat.with_name(format!("Bot {number}")).with_occupant(opponent),
    })?;
    let (recorder, warning) = skirmish_recorder(player, overwrites)?;
    let recording = recorder.map(|it| Recording::new(it, SKIRMISH));
    let link = conditions.link.as_ref().map(|link| link.spec.clone());
    let source = Practice::<G>::new(config, link, recording).map_err(Failure::input)?;
    let conditions = Some(conditions);
    Ok(Session::open(
        source,
        Origin { conditions, warning, shows_figures, waits_for_player, logs, ..Origin::default() },
    ))
}

/// The recorder, or a warning if the home cannot be used.
fn skirmish_recorder(
    player: &Player,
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

fn options(entry: &Entry, side: Option<&Side>) -> Result<Options> {
    let mut options = Options::new(&entry.match_name)
        .with_auto_ready(false)
        .with_home(Home::from_env())
        .with_label(side.and_then(|it| it.faction.as_deref()).unwrap_or_default());
    if entry.player.overwrite {
        options = options.overwriting();
    } else if entry.player.no_replay {
        options = options.without_replay();
    }
    if let Some(file) = &entry.identity {
        options = options.with_identity(Identity::load_or_create(file)?);
    }
    options = entry.password.iter().fold(options, Options::with_password);
    options = entry.player.name.iter().fold(options, Options::with_player_name);
    Ok(entry.player.out.iter().fold(options, Options::with_replay))
}

fn enter<G: Playable>(
    client: Client<G>,
    side: Option<&Side>,
    notice: Notice,
    logs: bool,
) -> Launched {
    let warning = client.peer().home_trouble().map(home_warning);
    let faction = side.and_then(|it| it.faction.clone());
    Ok(Session::open(
        Network::new(client),
        Origin { notice, warning, faction, logs, ..Origin::default() },
    ))
}

fn host<G: Launchable>(args: &Host, logs: bool) -> Launched {
    let config = config::<G>(&args.terms, args.terms.sync.into(), |_, seat| seat)?;
    let client = Client::<G>::host(&args.listen, config, options(&args.entry, Some(&args.side))?)?;
    let (address, name) = (client.peer().address(), &args.entry.match_name);
    let reached_at = match address.ip().is_unspecified() {
        true => format!("THIS_HOST:{}", address.port()),
        false => address.to_string(),
    };
    let invitation = format!(
        "tercio-play join {reached_at} --game {} --match {} --fingerprint {}",
        G::GAME.name(),
        shell_word(name),
        client.peer().fingerprint()
    );
    crate::say(format_args!("Others join with:\n  {invitation}"));
    let heading = format!("Hosting “{name}” on {address}");
    enter(client, Some(&args.side), Notice { heading, invitation: Some(invitation) }, logs)
}

fn shell_word(text: &str) -> String {
    match text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

fn join<G: Launchable>(args: &Guest, logs: bool) -> Launched {
    let config = config::<G>(&args.terms, args.terms.sync.into(), |_, seat| seat)?;
    let options =
        args.ticket.iter().fold(options(&args.entry, Some(&args.side))?, Options::with_ticket);
    let (client, notice) = connect::<G>(&args.destination, &args.entry, options.creating(config))?;
    enter(client, Some(&args.side), notice, logs)
}

fn watch<G: Playable>(args: &Spectator, logs: bool) -> Launched {
    let options = options(&args.entry, None)?.spectating();
    let (client, notice) = connect::<G>(&args.destination, &args.entry, options)?;
    enter(client, None, notice, logs)
}

fn connect<G: Playable>(
    to: &Destination,
    entry: &Entry,
    options: Options,
) -> Result<(Client<G>, Notice)> {
    let trust = match (&to.proof.ca, to.proof.fingerprint) {
        (Some(file), _) => Trust::authority(file)?,
        (None, Some(fingerprint)) => fingerprint.into(),
        (None, None) => Trust::system()?,
    };
    let heading = format!("“{}” at {}", entry.match_name, to.address);
    Ok((Client::join(&to.address, trust, options)?, Notice { heading, invitation: None }))
}

#[test]
fn a_referees_random_seed_is_too_long_to_guess() {
    let longest = (0..8).map(|_| random_seed(SyncMode::State)).max().unwrap();
    assert!((1 << 40..1 << 53).contains(&longest));
}
