//! `--sync rollback`.

use crate::process::{Server, agree, verifies};
use crate::support::tercio;

#[test]
fn a_relay_serves_a_rollback_match_and_its_spectator() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let flags =
        "--match m --bot --game arena --sync rollback --delay-ticks 0 --seconds 12 --speed 4";
    let mut first = relay.join(&format!("{flags} --out m.tercio"));
    let second = relay.join(flags);
    first.until("started");
    let summaries = agree([first, second, relay.join("--match m --spectate")]);
    let rollbacks = |index: usize| summaries[index]["rollbacks"].as_u64().unwrap();
    assert!(rollbacks(0) + rollbacks(1) > 0 && rollbacks(2) == 0);
    assert_eq!(verifies(folder.path(), "m.tercio", &summaries[0])["turns"], 720);
}

#[test]
fn both_games_roll_back_in_a_demo() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, turns) in [("--game arena --topology mesh", 360), ("--army 10 --players 3", 120)] {
        let args = format!("demo --sync rollback --seconds 6 --speed 6 --json {flags}");
        let summary = tercio(folder.path(), &args).exits(0).summary();
        assert_eq!((&summary["verified"], &summary["turns"]), (&true.into(), &turns.into()));
    }
}

#[test]
fn the_lab_takes_the_delay_and_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let peer = |flags: &str| {
        let args = format!("lab --json --seed 1 --game arena --sync rollback --seconds 10 {flags}");
        let peer = tercio(folder.path(), &args).exits(0).summary()["peers"][0].clone();
        ["latency_p99_ms", "rollbacks", "stall_ms"].map(|field| peer[field].as_u64().unwrap())
    };
    assert!(matches!(peer(""), [34..=50, (1..), 0]));
    assert!(matches!(peer("--delay-ticks 0"), [..=17, (1..), 0]));
    assert!(matches!(peer("--window-ticks 0"), [_, 0, (1_000..)]));
}
