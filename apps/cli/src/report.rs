//! How a match went, for a person to read.

use std::collections::BTreeSet;

use indicatif::{DecimalBytes, HumanCount};
use tercio::net::Report;
use tercio::{EndReason, Header, Occupant, Outcome};

use crate::game::rts;
use crate::text;

/// The result in a few words, such as "team 1 wins".
pub fn result(outcome: &Outcome) -> String {
    match (outcome.winner(), outcome.end()) {
        (Some(team), _) => format!("team {team} wins"),
        _ if outcome.fault().is_some() => {
            format!("the script failed at {}", text::line(outcome.fault().unwrap_or_default()))
        }
        (None, Some(EndReason::Victory)) => "every player loses".into(),
        (None, Some(reason)) => format!("no winner ({reason})"),
        (None, None) => "undecided".into(),
    }
}

/// A row for each seat, with the game's own statistics.
pub fn seats(header: &Header, outcome: &Outcome) -> String {
    let factions = rts::factions(header);
    let names: BTreeSet<_> =
        outcome.seats().iter().flat_map(|seat| seat.statistics().keys()).collect();
    let titles: Vec<_> = names.iter().map(|name| name.replace('_', " ")).collect();
    let columns = ["player"].into_iter().chain(factions.first().map(|_| "faction"));
    let columns = columns.chain(["team", "result"]).chain(titles.iter().map(String::as_str));
    let seats = header.start().seats().iter().zip(outcome.seats()).enumerate();
    let taken = seats.filter(|(_, (seat, _))| seat.occupant() != Occupant::Empty);
    let rows = taken.map(|(index, (seat, part))| {
        let figures = names
            .iter()
            .map(|name| part.statistics().get(*name).map_or("-".into(), i64::to_string));
        let who = [seat.name().to_owned()].into_iter().chain(factions.get(index).cloned());
        who.chain([part.team().to_string(), text::word(part.result())]).chain(figures).collect()
    });
    text::table(&columns.collect::<Vec<_>>(), &rows.collect::<Vec<_>>())
}

/// A row for each peer.
pub fn peers(reports: &[Report]) -> String {
    let header = [
        "peer",
        "turns",
        "commands",
        "latency p50",
        "p99",
        "stalled",
        "rollbacks",
        "up",
        "down",
        "final hash",
    ];
    let ms = |value: Option<u64>| value.map_or("-".into(), |ms| format!("{} ms", HumanCount(ms)));
    let row = |report: &Report| {
        vec![
            report.player.map_or("spectator".into(), |seat| seat.to_string()),
            HumanCount(report.turns).to_string(),
            format!("{} of {}", report.commands_executed, report.commands_sent),
            ms(report.latency_p50_ms),
            ms(report.latency_p99_ms),
            ms(report.stall_ms.into()),
            HumanCount(report.rollbacks).to_string(),
            DecimalBytes(report.bytes_up).to_string(),
            DecimalBytes(report.bytes_down).to_string(),
            report.final_hash.map_or("-".into(), |hash| format!("{hash:.16}")),
        ]
    };
    text::table(&header, &reports.iter().map(row).collect::<Vec<_>>())
}
