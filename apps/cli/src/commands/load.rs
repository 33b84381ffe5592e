//! `tercio load`.

use clap::value_parser;
use serde_json::json;
use tercio::relay::{Load, LoadProgress};
use tercio_common::flags::Destination;

use crate::failure::{Result, Status};
use crate::output::Output;
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Lateness is measured here, so it includes this process's own delays. Give it a core of its own."
)]
pub struct Args {
    #[command(flatten)]
    relay: Destination,

    /// Matches at once
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=10_000))]
    matches: u32,

    /// Players in each
    #[arg(long, value_name = "P", default_value_t = 8, value_parser = value_parser!(u16).range(1..=64))]
    players: u16,

    /// How long all of them play together
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: u32,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let players = u64::from(args.matches) * u64::from(args.players);
    let mut bar = out.progress(Some(players), "players joined");
    let load = Load::new(args.matches, args.players, args.seconds);
    let relay = args.relay.target()?;
    let report = load.run(&relay.address, relay.trust, |progress| match progress {
        LoadProgress::Started => {
            bar = out.progress(Some(args.seconds.into()), "seconds");
            let matches = text::count(args.matches.into(), "match");
            out.emit(&json!({ "event": "started" }), || {
                format!("{} play in {matches}.", text::count(players, "player"))
            });
        }
        _ => bar.inc(1),
    })?;
    drop(bar);
    let record = json!({
        "players": report.players,
        "dropped": report.dropped,
        "turns_received": report.turns,
        "turn_late_p50_ms": report.turn_late_p50_ms,
        "turn_late_p99_ms": report.turn_late_p99_ms,
        "turn_late_max_ms": report.turn_late_max_ms,
        "message": report.first_failure,
    });
    out.emit(&record, || {
        format!(
            "{} dropped. Of {} received, half were at most {:.1} ms late, 99% at most {:.1} ms, and the worst {:.1} ms.",
            text::count(report.dropped, "player"),
            text::count(report.turns, "turn"),
            report.turn_late_p50_ms,
            report.turn_late_p99_ms,
            report.turn_late_max_ms,
        )
    });
    report
        .first_failure
        .iter()
        .for_each(|why| out.note(format_args!("error: {}", text::line(why))));
    Ok(if report.dropped == 0 { Status::Success } else { Status::Remote })
}
