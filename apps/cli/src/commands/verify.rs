//! `tercio verify`.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use tercio::replay::{self, PublicKey, Verification, Verifier};

use crate::failure::{Failure, Result, Status};
use crate::game::{CustomGame, GameName, rts, with_game};
use crate::output::Output;
use crate::replay_files::{Found, ReplayFile, Shard, find};
use crate::{report, text};

/// Lines keep the order of the files, so they are printed a batch at a time.
const FILES_PER_THREAD: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// Replay files, or folders or s3://BUCKET/PREFIX to search for *.tercio
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Fail on a file that is sound but ends early
    #[arg(long)]
    strict: bool,

    /// Fail unless this key signed the file; a relay prints its key when it starts
    #[arg(long, value_name = "KEY")]
    signed_by: Option<PublicKey>,

    /// Verify only one part of the files, such as 0/8 to 7/8; a file's name decides its part
    #[arg(long, value_name = "INDEX/COUNT")]
    shard: Option<Shard>,

    /// Give up on a file after this much time, as unsupported
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    budget: Option<u64>,
}

pub fn run<E: CustomGame>(args: Args, out: &Output) -> Result<Status> {
    let verifier = Verifier::new()
        .with_signer(args.signed_by)
        .with_time_budget(args.budget.map(Duration::from_secs));
    let mut files: Vec<_> = args.paths.iter().flat_map(|path| find(path)).collect();
    if files.is_empty() {
        return Err(Failure::input("no file ending in .tercio is in the places given"));
    }
    // Every shard reports what it cannot list.
    files.retain(|found| {
        found.as_ref().ok().zip(args.shard).is_none_or(|(file, shard)| shard.has(file))
    });
    let bar = out.progress(Some(files.iter().flatten().map(|it| it.size).sum()), "bytes");
    let mut totals = Totals::default();
    for batch in files.chunks(FILES_PER_THREAD * rayon::current_num_threads()) {
        let check =
            |found: &Found| found.clone().and_then(|file| verify_file::<E>(&verifier, &file, &bar));
        for result in batch.par_iter().with_max_len(1).map(check).collect::<Vec<_>>() {
            totals.print_and_count(result, out);
        }
    }
    drop(bar);
    totals.print(out);
    Ok(totals.status(args.strict))
}

type Checked = std::result::Result<Line, (PathBuf, String)>;

/// What is said of one file. It waits for its turn in place of a [`Verification`], which holds a
/// whole map.
struct Line {
    status: replay::Status,
    checked_turns: u64,
    game_time: Duration,
    record: serde_json::Value,
    text: String,
}

impl Line {
    fn of(path: &Path, verification: &Verification) -> Self {
        let factions = verification.header().map(rts::factions).unwrap_or_default();
        Self {
            status: verification.status(),
            checked_turns: verification.checked_turns(),
            game_time: verification.game_time(),
            record: record(path, verification, &factions),
            text: describe(path, verification, &factions),
        }
    }
}

fn verify_file<E: CustomGame>(
    verifier: &Verifier,
    file: &ReplayFile,
    bar: &ProgressBar,
) -> Checked {
    let path = file.path.clone();
    let verify = || {
        let (game, source) = GameName::of_replay(ProgressReader(file.open()?, bar));
        with_game!(E, game, Verifier::verify(verifier, source))
    };
    match catch_unwind(AssertUnwindSafe(verify)) {
        Ok(Ok(verification)) => Ok(Line::of(&path, &verification)),
        Ok(Err(error)) => Err((path, format!("cannot read it: {error}"))),
        Err(_) => {
            Err((path, "the simulation crashed on it; please report that, with the file".into()))
        }
    }
}

/// Reads in small pieces, so that the bar follows the simulation through one long file.
struct ProgressReader<'a>(Box<dyn Read>, &'a ProgressBar);

impl Read for ProgressReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = buffer.len().min(4096);
        self.0.read(&mut buffer[..piece]).inspect(|&count| self.1.inc(count as u64))
    }
}

#[derive(Default)]
struct Totals {
    by_status: BTreeMap<replay::Status, u64>,
    unreadable: u64,
    /// Whether any file, even a cut one, had no hash that could be checked.
    has_unproven: bool,
    game_seconds: f64,
}

impl Totals {
    fn print_and_count(&mut self, checked: Checked, out: &Output) {
        match checked {
            Ok(line) => {
                out.emit(&line.record, || line.text);
                *self.by_status.entry(line.status).or_default() += 1;
                self.has_unproven |= line.checked_turns == 0;
                self.game_seconds += line.game_time.as_secs_f64();
            }
            Err((path, why)) => {
                out.note(format_args!("error: {}: {why}", text::path(&path)));
                self.unreadable += 1;
            }
        }
    }

    fn print(&self, out: &Output) {
        use replay::Status::{Cut, Damaged, Mismatch, Ok, Unchecked, Unsupported};
        let count = |status| (status, self.by_status.get(&status).copied().unwrap_or(0));
        let counts = [Ok, Cut, Unchecked, Mismatch, Damaged, Unsupported]
            .map(count)
            .map(|(status, n)| (status.to_string(), n));
        let counts: Vec<_> =
            counts.into_iter().chain([("unreadable".into(), self.unreadable)]).collect();
        let files = counts.iter().map(|(_, n)| n).sum();
        let mut record = json!({ "files": files, "total_game_seconds": self.game_seconds });
        counts.iter().for_each(|(name, n)| record[name] = json!(n));
        out.emit(&record, || {
            let parts: Vec<_> = counts
                .iter()
                .filter(|(_, n)| *n > 0)
                .map(|(name, n)| format!("{n} {name}"))
                .collect();
            format!("{}: {}", text::count(files, "file"), parts.join(", "))
                .trim_end_matches(": ")
                .to_owned()
        });
    }

    fn status(&self, strict: bool) -> Status {
        let passes = |status: &replay::Status| {
            *status == replay::Status::Ok || (*status == replay::Status::Cut && !strict)
        };
        if self.unreadable > 0 {
            Status::BadInput
        } else {
            Status::of_check(self.by_status.keys().all(passes) && !self.has_unproven)
        }
    }
}

fn record(path: &Path, verification: &Verification, factions: &[String]) -> serde_json::Value {
    let (provenance, footer) = (verification.provenance(), verification.footer());
    let seats = verification.header().map(|header| {
        let holder = |index: usize| provenance.and_then(|provenance| provenance.seats().get(index));
        let describe = |(index, seat): (usize, &tercio::Seat)| {
            let (key, account) =
                (holder(index).and_then(|h| h.key()), holder(index).and_then(|h| h.account()));
            json!({ "player": index, "name": seat.name(), "team": seat.team(), "faction": factions.get(index), "key": key, "account": account })
        };
        header.start().seats().iter().enumerate().map(describe).collect::<Vec<_>>()
    });
    json!({
        "file": path.to_string_lossy(),
        "status": verification.status(),
        "message": verification.message(),
        "turns": verification.turns(),
        "checked_turns": verification.checked_turns(),
        "game_seconds": verification.game_time().as_secs_f64(),
        "final_hash": verification.final_hash(),
        "winner": verification.outcome().and_then(|outcome| outcome.winner()),
        "outcome": verification.outcome(),
        "factions": factions,
        "first_bad_turn": verification.first_bad_turn(),
        "game": verification.header().map(|header| header.game()),
        "seed": verification.header().map(|header| header.start().seed()),
        "signed_by": verification.signed_by(),
        "log_digest": verification.log_digest(),
        "setup_hash": verification.setup_hash(),
        "confirmation": footer.and_then(|footer| footer.confirmation()),
        "id": provenance.and_then(|provenance| provenance.id()),
        "match": provenance.and_then(|provenance| provenance.name()),
        "created_by": provenance.map(|provenance| provenance.created_by()),
        "started_at": provenance.and_then(|provenance| provenance.started_at()),
        "ended_at": footer.and_then(|footer| footer.ended_at()),
        "seats": seats,
    })
}

fn describe(path: &Path, verification: &Verification, factions: &[String]) -> String {
    let length = text::clock(verification.game_time().as_secs_f64());
    let detail = match (verification.outcome(), verification.final_hash()) {
        (Some(outcome), Some(hash)) => {
            let unchecked = match verification.turns() - verification.checked_turns() {
                0 => String::new(),
                turns => format!(", {turns} without a hash"),
            };
            let turns = text::count(verification.turns(), "turn");
            let sides =
                factions.first().map(|_| format!(", {}", text::line(&factions.join(" / "))));
            let sides = sides.unwrap_or_default();
            format!(
                "{turns} ({length}){unchecked}{sides}, {}, hash {hash:.16}",
                report::result(outcome)
            )
        }
        _ => text::line(verification.message().unwrap_or_default()),
    };
    let mut lines = vec![format!("{:<11} {}: {detail}", verification.status(), text::path(path))];
    lines.extend(
        signed_facts(verification)
            .unwrap_or_default()
            .iter()
            .map(|fact| format!("{:11} {}", "", text::line(fact))),
    );
    lines.join("\n")
}

/// What the file's signature vouches for, if it has one.
fn signed_facts(verification: &Verification) -> Option<Vec<String>> {
    let (key, provenance, footer) =
        (verification.signed_by()?, verification.provenance()?, verification.footer()?);
    let creator = text::word(provenance.created_by());
    let time = provenance.started_at().map_or("an unknown time".into(), text::utc);
    let mut facts = vec![
        format!("signed by {key}, apart from any chat"),
        format!(
            "created by a {creator}, started at {time}, result {}",
            footer.confirmation().unwrap_or("unconfirmed")
        ),
        format!("log {:.16}, setup {:.16}", verification.log_digest()?, verification.setup_hash()?),
    ];
    facts.extend(provenance.seats().iter().enumerate().map(|(seat, holder)| {
        format!(
            "seat {seat}: account {}, key {}",
            holder.account().unwrap_or("none"),
            holder.key().unwrap_or("none")
        )
    }));
    Some(facts)
}
