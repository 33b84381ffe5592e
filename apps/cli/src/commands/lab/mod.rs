//! `tercio lab`.

mod compare;
mod faults;
mod summary;
mod swarm;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ValueEnum, value_parser};
use tercio::lab::{
    CommandTrace, GameLoop, Hosting, Lab, LinkSpec, NodeId, NodeSpec, Traffic, Typed,
};
use tercio::net::{MatchConfig, SyncMode};
use tercio::rts::MAX_SEATS;
use tercio::session::{Bots, Move};
use tercio::{Occupant, Start};
use tercio_common::links::{self, MAX_TRACE_BYTES};

use self::faults::FaultFlag;
use crate::failure::{Failure, Result, Status};
use crate::files;
use crate::game::{CustomGame, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::thin_flags::ThinFlags;

const DEFAULT_SECONDS: f64 = 60.0;
/// The lab keeps every peer's log in memory.
const MAX_SECONDS: f64 = 86_400.0;
/// A match in which no turn has run for this long after the last fault will never end.
const STALL_LIMIT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Args {
    /// A player's link, such as delay=40,jitter=10,loss=5% or trace=FILE; give one for each player,
    /// and the last repeats. Also burst=PACKETS, dup=N%, reorder=N%, rate=KBITS, and router=ordinary or symmetric
    #[arg(long = "link", value_name = "SPEC", default_value = "delay=40")]
    links: Vec<String>,

    /// Send a recording's commands (time_ms,player,bytes) in place of a game
    #[arg(long, value_name = "CSV")]
    commands: Option<PathBuf>,

    /// Who hosts
    #[arg(long, value_enum, ignore_case = true, default_value = "relay")]
    host: HostName,

    /// Spectators, on the last link
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=64))]
    spectators: u16,

    /// Something that goes wrong, such as outage,player=1,at=10,for=5. The kinds are outage, mute,
    /// deaf, crash, freeze, suspend, clock-jump, hang, move, forget, quit, relay-crash, slow (ms=),
    /// poll (ms=) and drift (ppm=)
    #[arg(long = "fault", value_name = "SPEC")]
    faults: Vec<FaultFlag>,

    /// Change one unit's health on the last player at the end of this turn
    #[arg(long, value_name = "TURN")]
    inject_desync: Option<u64>,

    /// Draw each player's latency and stalls over time, as SVG; if the name is taken, it gets a free one
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Replace the file at --plot
    #[arg(long, requires = "plot")]
    overwrite: bool,

    /// Instead, under --sync state, play the match once with each technique of a thin client, and
    /// compare their errors, jumps and bytes
    #[arg(long, conflicts_with_all = ["commands", "inject_desync", "plot", "swarm", "technique", "convergence", "time_compensation"])]
    compare: bool,

    /// Instead, check N matches with random settings and faults, from --seed upward
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000_000),
        conflicts_with_all = ["links", "commands", "host", "spectators", "faults", "inject_desync", "plot", "ThinFlags"],
        conflicts_with_all = MatchOptions::all_but_seed())]
    swarm: Option<u64>,

    #[command(flatten)]
    options: MatchOptions,

    #[command(flatten)]
    thin: ThinFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum HostName {
    /// A dedicated relay in the middle of the network
    Relay,
    /// The same, with a referee
    Referee,
    /// Player 0
    Player,
}

pub fn run<E: CustomGame>(mut args: Args, out: &Output) -> Result<Status> {
    if let Some(runs) = args.swarm {
        return Ok(swarm::run(args.options.basics.seed(), runs, out));
    }
    args.check()?;
    let links = args.links.iter().map(|text| links::parse(text)).collect::<Result<Vec<_>>>()?;
    let trace = args.commands.as_deref().map(read_commands).transpose()?;
    let whole_trace = trace.as_ref().map(|trace| trace.duration().as_secs_f64().ceil() + 10.0);
    args.options.seconds = args.options.seconds.or(whole_trace).or(Some(DEFAULT_SECONDS));
    args.options.basics.players =
        args.options.basics.players.max(args.options.bot_seats.saturating_add(links.len() as u16));
    if args.options.seconds > Some(MAX_SECONDS)
        || usize::from(args.options.basics.players) > MAX_SEATS
    {
        return Err(Failure::input(format!(
            "the lab plays at most {MAX_SECONDS} --seconds, with at most {MAX_SEATS} seats"
        )));
    }
    let config = with_game!(E, args.options.game(), MatchOptions::config(&args.options))?;
    if config.settings().sync == SyncMode::State
        && (trace.is_some() || args.inject_desync.is_some())
    {
        return Err(Failure::input(
            "under --sync state only the referee has a state, so --commands and --inject-desync do not apply",
        ));
    }
    match trace {
        None if args.compare => {
            with_game!(E, args.options.game(), compare::run(&args, &config, &links, out))
        }
        Some(trace) => play_trace(&args, &config, &links, trace, out),
        None => with_game!(E, args.options.game(), play_game(&args, config, &links, out)),
    }
}

impl Args {
    fn check(&self) -> Result<()> {
        let is_svg =
            |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
        if self.links.len() > MAX_SEATS {
            return Err(Failure::input(format!("there are more than {MAX_SEATS} links")));
        }
        match self.plot.as_ref().filter(|path| !is_svg(path)) {
            Some(path) => Err(Failure::file(path, "the plot is SVG, so its name must end in .svg")),
            None => Ok(()),
        }
    }

    fn hosting(&self) -> Hosting {
        match self.host {
            HostName::Relay => Hosting::Relay,
            HostName::Referee => Hosting::RefereedRelay,
            HostName::Player => Hosting::Player,
        }
    }
}

fn read_commands(path: &Path) -> Result<CommandTrace> {
    CommandTrace::parse(&files::read_text(path, MAX_TRACE_BYTES)?)
        .map_err(|error| Failure::file(path, error))
}

fn play_game<G: Playable>(
    args: &Args,
    config: MatchConfig,
    links: &[LinkSpec],
    out: &Output,
) -> Result<Status> {
    let (seed, thin) = (config.header().start().seed(), args.thin.clone());
    let make = move |node| bot_player::<G>(seed, node, &thin);
    let corrupt = |game: &mut Typed<G>, turn| game.client_mut().inject_desync(turn, G::corrupt);
    play(args, config, links, make, corrupt, out)
}

fn bot_player<G: Playable>(seed: u64, node: NodeId, thin: &ThinFlags) -> Typed<G> {
    // A thin client is not told the seed, and its bot should still vary with it.
    let mut bots = Bots::new(move |seat, start| G::bot(seat, &start.clone().with_seed(seed)));
    let sync = bots.for_referee(thin.sync());
    let player = Typed::new(seed.wrapping_add(node.index() as u64), move |runner, hand| {
        for next in bots.act(hand.seat(), runner) {
            match next {
                Move::Command(command) => hand.command(command),
                Move::Input(input) => hand.input(input),
            }
        }
    });
    player.with_state_sync(sync)
}

fn play_trace(
    args: &Args,
    like: &MatchConfig,
    links: &[LinkSpec],
    trace: CommandTrace,
    out: &Output,
) -> Result<Status> {
    let (model, players) = (like.header(), trace.players().max(args.options.basics.players));
    let start = Start::new(model.start().seed(), model.start().tick_rate()).with_players(players);
    let header = Traffic::header(start)
        .with_ticks_per_turn(model.ticks_per_turn())
        .with_tick_limit(model.tick_limit());
    let config = MatchConfig::new(header, like.settings().clone());
    play(args, config, links, move |_| Traffic::new(trace.clone()), Traffic::corrupt_at, out)
}

/// A lab with its faults planned, its players and its spectators.
fn prepare<G: GameLoop>(
    args: &Args,
    config: MatchConfig,
    links: &[LinkSpec],
    make: impl FnMut(NodeId) -> G + 'static,
) -> Result<(Lab<G>, Vec<NodeId>, Vec<NodeId>)> {
    let header = config.header().clone();
    let mut lab = Lab::new(config, args.hosting(), make).map_err(Failure::input)?;
    let link = |index: usize| links[index.min(links.len() - 1)].clone();
    let seats =
        header.start().seats().iter().filter(|seat| seat.occupant() == Occupant::Player).count();
    let player = |seat| {
        NodeSpec::player(link(seat)).with_clock(Duration::ZERO, faults::drift(&args.faults, seat))
    };
    let players: Vec<_> = (0..seats).map(|seat| lab.add(player(seat))).collect();
    let spectators: Vec<_> =
        (0..args.spectators).map(|_| lab.add(NodeSpec::spectator(link(seats)))).collect();
    args.faults.iter().try_for_each(|fault| fault.plan(&mut lab, &players))?;
    Ok((lab, players, spectators))
}

fn play<G: GameLoop>(
    args: &Args,
    config: MatchConfig,
    links: &[LinkSpec],
    make: impl FnMut(NodeId) -> G + 'static,
    corrupt: impl FnOnce(&mut G, u64),
    out: &Output,
) -> Result<Status> {
    let header = config.header().clone();
    let (mut lab, players, spectators) = prepare(args, config, links, make)?;
    if args.plot.is_some() {
        lab.keep_timeline();
    }
    lab.run_for(Duration::ZERO);
    if let Some(turn) = args.inject_desync {
        lab.act(players[players.len() - 1], |_, game, _| corrupt(game, turn));
    }
    run_to_end(&mut lab, args, header.turn_limit(), out);
    let peers: Vec<_> = players.into_iter().chain(spectators).collect();
    let draw = |path| {
        files::write(path, args.overwrite, |sink| sink.write_all(lab.plot().as_bytes()))
            .map_err(|error| Failure::file(path, error))
    };
    let plot = args.plot.as_deref().map(draw).transpose()?;
    Ok(summary::print(&lab, &header, &peers, plot.as_deref(), out))
}

fn run_to_end<G: GameLoop>(lab: &mut Lab<G>, args: &Args, turn_limit: Option<u64>, out: &Output) {
    let bar = out.progress(turn_limit, "turns");
    let mut moved = args.faults.iter().map(FaultFlag::end).max().unwrap_or_default();
    while !lab.run_until(Duration::from_secs(1), Lab::is_over) && lab.now() < moved + STALL_LIMIT {
        let turns = lab
            .peers()
            .filter_map(|node| Some(lab.peer(node)?.turns_received()))
            .max()
            .unwrap_or(0);
        if turns > bar.position() {
            moved = moved.max(lab.now());
            bar.set_position(turns);
        }
    }
}
