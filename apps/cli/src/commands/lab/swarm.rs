//! `tercio lab --swarm`.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde_json::json;
use tercio::lab::swarm_match;

use crate::failure::Status;
use crate::output::Output;
use crate::text;

pub fn run(first_seed: u64, runs: u64, out: &Output) -> Status {
    let (bar, failures) = (out.progress(Some(runs), "matches"), AtomicU64::new(0));
    let fails = |count: &u64| {
        let seed = first_seed.wrapping_add(*count);
        let run = swarm_match(seed);
        bar.inc(1);
        let Some(violation) = run.violation() else { return false };
        failures.fetch_add(1, Ordering::Relaxed);
        out.emit(
            &json!({ "event": "failure", "seed": seed, "message": violation.to_string() }),
            || format!("{}Seed {seed}: {violation}.", if runs == 1 { run.story() } else { "" }),
        );
        true
    };
    let first_failing_seed =
        (0..runs).into_par_iter().filter(fails).min().map(|count| first_seed.wrapping_add(count));
    drop(bar);
    let failures = failures.into_inner();
    let record = json!({ "runs": runs, "first_seed": first_seed, "failures": failures, "first_failing_seed": first_failing_seed });
    out.emit(&record, || {
        let advice = first_failing_seed
            .filter(|_| runs > 1)
            .map(|seed| format!(" `tercio lab --swarm 1 --seed {seed}` tells what happened."));
        format!(
            "{} from seed {first_seed}: {}.{}",
            text::count(runs, "run"),
            text::count(failures, "failure"),
            advice.unwrap_or_default()
        )
    });
    Status::of_check(failures == 0)
}
