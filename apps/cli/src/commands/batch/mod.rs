//! `tercio batch`.

mod game;
mod standings;
mod totals;
mod units;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use serde::Serialize;
use tercio::net::Ending;
use tercio::replay::{Footer, Provenance, Writer};
use tercio::{Header, Outcome, Session, StateHash};

use self::game::Balanced;
use self::totals::Totals;
use self::units::{UnitTotals, UnitWatch};
use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, rts, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::{files, report, text};

/// Nobody watches a batch, so a match that neither side can win must end by itself.
const DEFAULT_SECONDS: f64 = 3600.0;

#[derive(clap::Args)]
#[command(after_help = "Matches end after an hour of game time unless --seconds says otherwise. \
    The options about speed and the network have no effect here.")]
pub struct Args {
    /// How many matches to play, with seeds from --seed upward
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,

    /// Pass the --seat options on by one seat with each seed, so that no side keeps a start
    #[arg(long, requires = "seat_options")]
    swap_seats: bool,

    /// Save each match in this folder, as SEED.tercio or under a free name beside that
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace the files of an earlier batch
    #[arg(long, requires = "out")]
    overwrite: bool,

    /// Matches played at once; the results are the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    options: MatchOptions,
}

#[derive(Serialize)]
struct MatchRecord {
    seed: u64,
    winner: Option<u16>,
    game_seconds: f64,
    final_hash: Option<StateHash>,
    commands_by_seat: Vec<u64>,
    outcome: Outcome,
    replay: Option<String>,
    /// Each seat's, if the game has any.
    factions: Vec<String>,
    skills: Vec<String>,
    #[serde(skip)]
    units: BTreeMap<String, UnitTotals>,
}

impl MatchRecord {
    /// The winners' skills and factions, where those differ among the seats.
    fn winning_side(&self) -> Option<String> {
        let lists = [&self.skills, &self.factions].map(|it| Some(it).filter(|it| differ(it)));
        let describe = |seat: usize| {
            lists.iter().flatten().map(|it| it[seat].as_str()).collect::<Vec<_>>().join(" ")
        };
        let seats = self.outcome.seats().iter().enumerate();
        let winners = seats.filter(|(_, it)| Some(it.team()) == self.winner);
        let sides: Vec<_> = winners.map(|(seat, _)| describe(seat)).collect();
        sides.first().is_some_and(|it| !it.is_empty()).then(|| sides.join(", "))
    }
}

fn differ(names: &[String]) -> bool {
    names.windows(2).any(|pair| pair[0] != pair[1])
}

pub fn run<E: CustomGame>(mut args: Args, out: &Output) -> Result<Status> {
    args.options.seconds.get_or_insert(DEFAULT_SECONDS);
    with_game!(E, args.options.game(), play_all(&args, out))
}

fn play_all<G: Balanced>(args: &Args, out: &Output) -> Result<Status> {
    let (content, first_seed, began) =
        (args.options.content::<G>()?, args.options.basics.seed(), Instant::now());
    if let Some(folder) = &args.out {
        fs::create_dir_all(folder)
            .map_err(|error| Failure::file(folder, format_args!("cannot create it: {error}")))?;
    }
    let bar = out.progress(Some(args.matches), "matches");
    let mut totals = Totals::default();
    in_order(
        args,
        |index| play::<G>(args, &content, first_seed.wrapping_add(index)),
        |played| {
            out.emit(&played, || {
                let replay = played.replay.as_deref().map(|it| format!(", in {}", text::line(it)));
                format!(
                    "seed {}: {}{} after {}{}",
                    played.seed,
                    report::result(&played.outcome),
                    played.winning_side().map_or(String::new(), |it| format!(" ({it})")),
                    text::clock(played.game_seconds),
                    replay.unwrap_or_default()
                )
            });
            totals.add(&played);
            bar.inc(1);
            !out.is_closed()
        },
    )?;
    drop(bar);
    let status = Status::of_check(totals.faults == 0);
    totals.print(first_seed, began.elapsed().as_secs_f64(), out);
    Ok(status)
}

/// Plays on all threads and reports in the order of the seeds, until a match fails or `report` says to stop.
fn in_order(
    args: &Args,
    play: impl Fn(u64) -> Result<MatchRecord> + Sync,
    mut report: impl FnMut(MatchRecord) -> bool,
) -> Result<()> {
    let threads =
        args.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let (next, play) = (&AtomicU64::new(0), &play);
    thread::scope(|scope| {
        // Dropping the receiver on the way out stops each thread after its present match.
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..args.matches.min(threads.min(1024) as u64) {
            let sender = sender.clone();
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            scope.spawn(move || {
                indices
                    .take_while(|&index| index < args.matches)
                    .try_for_each(|index| sender.send((index, play(index))).ok())
            });
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                if !report(result?) {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}

fn play<G: Balanced>(args: &Args, content: &G::Content, seed: u64) -> Result<MatchRecord> {
    let mut header = args.options.header::<G>(content, seed)?;
    if args.swap_seats {
        header = with_seats_swapped(header);
    }
    let mut units = UnitWatch::default();
    let mut session = G::session().with_autopilot(true).local(&header).map_err(Failure::input)?;
    let mut commands_by_seat = vec![0; header.start().seats().len()];
    let mut step = |session: &mut Session<G>| {
        let turn = session.step()?;
        turn.commands().for_each(|command| commands_by_seat[command.seat().index()] += 1);
        G::watch(session, &mut units);
        Some(turn)
    };
    let mut record = |sink: &mut dyn Write| {
        let mut writer = Writer::new(sink, &header, &Provenance::default())?;
        while let Some(turn) = step(&mut session) {
            writer.turn(&turn)?;
            session.hash().map_or(Ok(()), |hash| writer.check(turn.number(), hash))?;
        }
        writer.finish(&Footer::new(), None).map(drop)
    };
    let replay = args.out.as_ref().map(|folder| {
        let path = folder.join(format!("{seed}.tercio"));
        files::write(&path, args.overwrite, &mut record)
            .map_err(|error| Failure::file(&path, format_args!("cannot write it: {error}")))
    });
    let replay = replay.transpose()?;
    while step(&mut session).is_some() {}
    let Some(Ending::Finished(verdict)) = session.status().ending else {
        unreachable!("a local match steps until it is finished");
    };
    Ok(MatchRecord {
        seed,
        winner: verdict.outcome().winner(),
        game_seconds: header.game_time(verdict.turns()).as_secs_f64(),
        final_hash: verdict.final_hash(),
        commands_by_seat,
        outcome: verdict.outcome().clone(),
        replay: replay.map(|path| path.to_string_lossy().into_owned()),
        factions: rts::factions(&header),
        skills: header.start().seats().iter().filter_map(G::skill).collect(),
        units: G::totals(&session, units),
    })
}

/// Moves each seat's options on by as many seats as the seed says. So a seed alone gives the same
/// match again, and in any run of seeds each side has each seat equally often.
fn with_seats_swapped(header: Header) -> Header {
    let (start, mut options) = (header.start().clone(), header.start().seats().to_vec());
    options.rotate_right((start.seed() % start.seats().len() as u64) as usize);
    let seats = header.start().seats().iter().zip(options).map(|(seat, options)| {
        options.with_name(seat.name()).with_team(seat.team()).with_occupant(seat.occupant())
    });
    let start = start.with_seats(seats);
    header.with_start(start)
}
