//! The summary of a match in the lab.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;
use tercio::lab::{GameLoop, Lab, NodeId};
use tercio::net::{Ending, Event, Report};
use tercio::{EndReason, Header};

use crate::failure::Status;
use crate::output::Output;
use crate::{records, report, text};

pub fn print<G: GameLoop>(
    lab: &Lab<G>,
    header: &Header,
    peers: &[NodeId],
    plot: Option<&Path>,
    out: &Output,
) -> Status {
    print_desyncs(lab, peers, out);
    let reports: Vec<_> = peers.iter().filter_map(|node| Some(lab.peer(*node)?.report())).collect();
    let endings: Vec<_> =
        peers.iter().map(|node| lab.peer(*node).and_then(|peer| peer.ending())).collect();
    let verdicts = endings.iter().filter_map(|ending| match ending {
        Some(Ending::Finished(verdict)) => Some(verdict),
        _ => None,
    });
    let verdict = verdicts.max_by_key(|verdict| verdict.confirmation().is_confirmed());
    let turns = verdict
        .map(|verdict| verdict.turns())
        .or(reports.iter().map(|report| report.turns).max())
        .unwrap_or(0);
    let (seed, seconds) = (header.start().seed(), header.game_time(turns).as_secs_f64());
    let violation = lab.audit().err();
    let problems: Vec<_> =
        failures(&endings).chain(violation.iter().map(ToString::to_string)).collect();
    let record = json!({
        "turns": turns,
        "game_seconds": seconds,
        "seed": seed,
        "winner": verdict.and_then(|verdict| verdict.outcome().winner()),
        "outcome": verdict.map(|verdict| verdict.outcome()),
        "confirmation": verdict.map(|verdict| verdict.confirmation()),
        "problems": problems,
        "peers": records::reports(&reports),
        "plot": plot.map(Path::to_string_lossy),
    });
    out.emit(&record, || {
        let result = verdict.map_or("no result".into(), |it| {
            format!("{}, {}", report::result(it.outcome()), it.confirmation())
        });
        let problems: String = problems.iter().map(|problem| format!("\n{problem}")).collect();
        let plot = plot.map(|it| format!("\n\nPlot: {}", text::path(it))).unwrap_or_default();
        let (clock, turns) = (text::clock(seconds), text::count(turns, "turn"));
        format!(
            "{turns} ({clock}) with seed {seed}: {result}.\n\n{}{problems}{plot}",
            table(&reports, seconds)
        )
    });
    if violation.is_some()
        || verdict.is_some_and(|it| it.outcome().end() == Some(EndReason::Desync))
    {
        Status::CheckFailed
    } else if verdict.is_none() || !problems.is_empty() {
        Status::Remote
    } else {
        Status::Success
    }
}

fn failures<'a>(endings: &'a [Option<&Ending>]) -> impl Iterator<Item = String> + 'a {
    endings.iter().enumerate().filter_map(|(index, ending)| match ending {
        Some(Ending::Failed(failure)) => Some(format!("peer {index}: {failure}")),
        _ => None,
    })
}

fn print_desyncs<G: GameLoop>(lab: &Lab<G>, peers: &[NodeId], out: &Output) {
    let mut told = BTreeSet::new();
    for (_, event) in peers.iter().flat_map(|node| lab.events(*node)) {
        if let Event::Desync(report) = event
            && told.insert((report.turn(), report.player()))
        {
            let record = records::desync(report);
            out.emit(&record, || format!("Desync: {report}\n"));
        }
    }
}

fn table(reports: &[Report], seconds: f64) -> String {
    let header = [
        "peer",
        "turns",
        "commands",
        "merged",
        "p50 ms",
        "p99 ms",
        "stall ms",
        "up B/s",
        "down B/s",
        "rollbacks",
        "reconnects",
        "repairs",
    ];
    let or_dash = |value: Option<u64>| value.map_or("-".into(), |value| value.to_string());
    let rate =
        |bytes: u64| or_dash((seconds > 0.0).then(|| (bytes as f64 / seconds).round() as u64));
    let row = |report: &Report| {
        vec![
            report.player.map_or("-".into(), |seat| seat.to_string()),
            report.turns.to_string(),
            format!("{} of {}", report.commands_executed, report.commands_sent),
            report.commands_merged.to_string(),
            or_dash(report.latency_p50_ms),
            or_dash(report.latency_p99_ms),
            report.stall_ms.to_string(),
            rate(report.bytes_up),
            rate(report.bytes_down),
            report.rollbacks.to_string(),
            report.reconnects.to_string(),
            report.repairs.to_string(),
        ]
    };
    text::table(&header, &reports.iter().map(row).collect::<Vec<_>>())
}
