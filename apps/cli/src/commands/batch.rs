//! `tercio batch`.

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
use serde_json::json;
use tercio::net::Ending;
use tercio::replay::{Footer, Provenance, Writer};
use tercio::{Outcome, Session, StateHash};

use crate::failure::{Failure, Result, Status};
use crate::game::{Playable, with_game};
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
}

pub fn run(mut args: Args, out: &Output) -> Result<Status> {
    args.options.seconds.get_or_insert(DEFAULT_SECONDS);
    with_game!(args.options.game(), G => play_all::<G>(&args, out))
}

fn play_all<G: Playable>(args: &Args, out: &Output) -> Result<Status> {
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
                    "seed {}: {} after {}{}",
                    played.seed,
                    report::result(&played.outcome),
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
    totals.print(first_seed, began.elapsed().as_secs_f64(), out);
    Ok(Status::Success)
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

fn play<G: Playable>(args: &Args, content: &G::Content, seed: u64) -> Result<MatchRecord> {
    let header = args.options.header::<G>(content, seed)?;
    let mut session = G::session().with_autopilot(true).local(&header).map_err(Failure::input)?;
    let mut commands_by_seat = vec![0; header.start().seats().len()];
    let mut step = |session: &mut Session<G>| {
        let turn = session.step()?;
        turn.commands().for_each(|command| commands_by_seat[command.seat().index()] += 1);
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
    })
}

#[derive(Default)]
struct Totals {
    /// By team.
    wins: BTreeMap<u16, u64>,
    lengths: Vec<f64>,
}

impl Totals {
    fn add(&mut self, played: &MatchRecord) {
        for seat in played.outcome.seats() {
            self.wins.entry(seat.team()).or_default();
        }
        played.winner.into_iter().for_each(|team| *self.wins.entry(team).or_default() += 1);
        self.lengths.push(played.game_seconds);
    }

    fn print(mut self, first_seed: u64, wall_seconds: f64, out: &Output) {
        self.lengths.sort_by(f64::total_cmp);
        let (matches, decided) = (self.lengths.len() as u64, self.wins.values().sum::<u64>());
        let [shortest, median, longest] =
            [0, 1, 2].map(|half| self.lengths[(self.lengths.len() - 1) * half / 2]);
        let game_seconds: f64 = self.lengths.iter().sum();
        let summary = json!({
            "matches": matches,
            "first_seed": first_seed,
            "wins_by_team": self.wins.values().collect::<Vec<_>>(),
            "undecided": matches - decided,
            "median_game_seconds": median,
            "total_game_seconds": game_seconds,
            "wall_ms": wall_seconds * 1e3,
        });
        out.emit(&summary, || {
            let teams = self.wins.iter().map(|(team, &wins)| (format!("team {team} wins"), wins));
            let rows = teams.chain([("no winner".into(), matches - decided)]).map(|(result, count)| {
                vec![result, count.to_string(), format!("{:.1}%", 100.0 * count as f64 / matches as f64)]
            });
            let [shortest, median, longest] = [shortest, median, longest].map(text::clock);
            format!(
                "\n{}\n\n{} of {shortest} to {longest}, median {median}, played in {wall_seconds:.1} s: {:.0} times real time",
                text::table(&["result", "matches", "share"], &rows.collect::<Vec<_>>()),
                text::count(matches, "match"),
                game_seconds / wall_seconds,
            )
        });
    }
}
