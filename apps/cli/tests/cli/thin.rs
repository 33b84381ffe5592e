//! State sync with real processes.

use serde_json::Value;

use crate::process::{Server, agree, eventually, verifies};
use crate::support::tercio;

#[test]
fn the_demo_plays_both_games_and_the_referees_replay_verifies() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["rts --army 10 --seconds 40 --speed 20", "arena --seconds 8 --speed 4"] {
        let demo = format!("demo --sync state --players 3 --bot-seats 1 --json --game {game}");
        let summary = tercio(folder.path(), &demo).exits(0).summary();
        assert_eq!(summary["verified"], true, "{summary}");
        for peer in summary["peers"].as_array().unwrap() {
            assert!(peer["commands_executed"].as_u64() > Some(0), "{peer}");
            verifies(folder.path(), summary["replay"].as_str().unwrap(), peer);
        }
    }
}

#[test]
fn a_relay_keeps_its_secrets_through_a_crash_and_tells_them_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "--referee");
    let flags = "--match m --bot --sync state --seed 7 --seconds 60 --speed 15";
    let (mut first, second) = (relay.join(&format!("{flags} --out m.tercio")), relay.join(flags));
    assert_eq!(first.until("started")["seed"], Value::Null);
    first.until("progress");
    let id = relay.api("GET /matches", "").1["matches"][0]["id"].as_str().unwrap().to_owned();
    assert_eq!(relay.api(&format!("GET /matches/{id}/replay"), "").0, 409);
    assert_eq!(relay.api(&format!("GET /matches/{id}"), "").1["final_hash"], Value::Null);

    let again = format!("relay --listen {} --data data --http 0 --referee", relay.address);
    drop(relay);
    let relay = Server::start(folder.path(), &again);
    let mut spectator = relay.join("--match m --spectate --out seen.tercio");
    assert_eq!(spectator.until("started")["seed"], Value::Null);

    let summaries = agree([first, second, spectator]);
    assert_eq!(summaries[0]["confirmation"], "refereed");
    assert_ne!(summaries[0]["seed"], 7, "the creator must not know the dice");
    eventually(|| {
        (relay.api(&format!("GET /matches/{id}"), "").1["replay"].is_string()).then_some(())
    });
    for replay in ["m.tercio", "seen.tercio", "data/replays"] {
        assert_eq!(verifies(folder.path(), replay, &summaries[0])["seed"], summaries[0]["seed"]);
    }
}

#[test]
fn a_relay_without_a_referee_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    relay.join("--match m --sync state").finish().exits(3).complains("--referee");
}

#[test]
fn the_lab_compares_the_techniques() {
    let folder = tempfile::tempdir().unwrap();
    let lab = "lab --game arena --seconds 8 --seed 1 --compare --json";
    tercio(folder.path(), lab).exits(2).complains("--sync state");
    let rows = tercio(folder.path(), &format!("{lab} --sync state")).exits(0).records();
    let figure = |(technique, compensation): (&str, f64), name: &str| {
        let is_it = |row: &&Value| {
            row["technique"] == technique && row["time_compensation"] == compensation
        };
        rows.iter().find(is_it).unwrap()[name].as_f64().unwrap()
    };
    let [fixed, reckoned, advanced] =
        [("interpolation", 0.0), ("first-order", 0.0), ("first-order", 1.0)];
    assert!(figure(fixed, "path_error_p99_cells") < figure(reckoned, "path_error_p99_cells"));
    assert!(figure(fixed, "error_mean_cells") > figure(reckoned, "error_mean_cells"));
    assert!(figure(reckoned, "error_mean_cells") > figure(advanced, "error_mean_cells"));
}
