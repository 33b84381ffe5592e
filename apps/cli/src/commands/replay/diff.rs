//! `tercio replay diff`.

use std::path::PathBuf;

use serde_json::json;
use tercio::replay::{Disagreement, Playback, ReplayDiff};

use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable};
use crate::output::Output;
use crate::{files, records, text};

#[derive(clap::Args)]
pub struct Args {
    /// A replay
    a: PathBuf,
    /// Another, whose values are called the expected ones
    b: PathBuf,
}

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(E, &args.a, out, compare(args, out))
}

fn compare<G: Playable>(mut a: Playback<G>, args: &Args, out: &Output) -> Result<Status> {
    let mut b = super::open(&args.b, files::open_replay(&args.b)?, out)?;
    let Some(found) = a.compare(&mut b) else {
        let record = json!({ "same": true, "turns": a.length() });
        out.emit(&record, || {
            format!("The recordings agree on all {}.", text::count(a.length(), "turn"))
        });
        return Ok(Status::of_check(super::is_intact(&a) && super::is_intact(&b)));
    };
    let (cause, story) = explain(&found, args, a.length() < b.length());
    let hash_holds = match found.cause {
        Disagreement::Hash { first_holds, second_holds, .. } => Some([first_holds, second_holds]),
        _ => None,
    };
    let record = json!({
        "same": false,
        "turn": found.turn,
        "cause": cause,
        "hash_holds": hash_holds,
        "state_turn": found.state_turn,
        "total_differences": found.fields.total(),
    });
    let record = records::with_differences(record, found.fields.differences());
    out.emit(&record, || {
        let time = text::clock(super::seconds_at(&a, found.turn));
        let fields =
            if found.fields.is_empty() { String::new() } else { format!("\n{}", found.fields) };
        format!("The recordings part at turn {} ({time}): {story}.{fields}", found.turn)
    });
    Ok(Status::CheckFailed)
}

/// The cause, as a word for JSON and as a sentence.
fn explain(found: &ReplayDiff, args: &Args, is_a_shorter: bool) -> (&'static str, String) {
    let [name_a, name_b] = [&args.a, &args.b].map(|path| text::path(path));
    match found.cause {
        Disagreement::Setup => ("setup", "they begin differently".into()),
        Disagreement::Log => (
            "log",
            match found.state_turn {
                Some(turn) => {
                    format!("their commands differ, and after turn {turn} so do their states")
                }
                None => "their commands differ, though that never changes the state".into(),
            },
        ),
        Disagreement::Hash { first_holds, second_holds, .. } => {
            let wrong = match [first_holds, second_holds] {
                [true, _] => &name_b,
                [_, true] => &name_a,
                _ => "each",
            };
            (
                "hash",
                format!(
                    "the turns are the same, but the recorder of {wrong} desynced; its desync report has the fields"
                ),
            )
        }
        _ => ("length", format!("{} ends there", if is_a_shorter { &name_a } else { &name_b })),
    }
}
