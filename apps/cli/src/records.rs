//! The JSON of library types, field by field, so that a change to a type changes no output.

use serde_json::{Value, json};
use tercio::check::Difference;
use tercio::net::{DesyncReport, Listing, Report};

pub fn report(report: &Report) -> Value {
    json!({
        "player": report.player,
        "turns": report.turns,
        "final_hash": report.final_hash,
        "commands_sent": report.commands_sent,
        "commands_executed": report.commands_executed,
        "commands_pending": report.commands_pending,
        "commands_expired": report.commands_expired,
        "commands_merged": report.commands_merged,
        "inputs_merged": report.inputs_merged,
        "latency_p50_ms": report.latency_p50_ms,
        "latency_p99_ms": report.latency_p99_ms,
        "stall_ms": report.stall_ms,
        "bytes_up": report.bytes_up,
        "bytes_down": report.bytes_down,
        "reconnects": report.reconnects,
        "desyncs": report.desyncs,
        "repairs": report.repairs,
        "rollbacks": report.rollbacks,
        "rollback_ticks": report.rollback_ticks,
        "predicted_ticks": report.predicted_ticks,
    })
}

pub fn reports(reports: &[Report]) -> Value {
    reports.iter().map(report).collect()
}

pub fn listing(listing: &Listing) -> Value {
    json!({
        "match": listing.name,
        "game": listing.game,
        "revision": listing.revision,
        "phase": listing.phase,
        "seat_count": listing.seats,
        "players": listing.players,
        "spectators": listing.spectators,
        "turns": listing.turns,
        "locked": listing.locked,
        "invite": listing.invite,
    })
}

pub fn desync(report: &DesyncReport) -> Value {
    let record = json!({
        "event": "desync",
        "turn": report.turn(),
        "player": report.player(),
        "decided": report.is_decided(),
    });
    with_differences(record, report.fields())
}

/// Adds the fields in which two states differ: their paths alone, and each with both values.
pub fn with_differences(mut record: Value, fields: &[Difference]) -> Value {
    let describe = |it: &Difference| {
        (
            json!(it.path()),
            json!({ "path": it.path(), "actual": it.actual(), "expected": it.expected() }),
        )
    };
    let (paths, differences): (Vec<_>, Vec<_>) = fields.iter().map(describe).unzip();
    (record["fields"], record["differences"]) = (paths.into(), differences.into());
    record
}
