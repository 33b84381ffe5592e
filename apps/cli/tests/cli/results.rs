//! Who stands behind a result when players are killed, cut off or wrong.

use std::sync::atomic::Ordering::Relaxed;

use crate::forwarder::{Forwarder, Weather};
use crate::process::{Server, agree, eventually, verifies};
use crate::support::{paths_in, tercio};

const IMPATIENT: &str = "--set away_timeout_ms=1000 --set drop_timeout_ms=2000";

#[test]
fn a_relay_simulates_a_match_whose_loser_was_killed() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let flags = format!("--match m --bot --speed 20 {IMPATIENT}");
    let (winner, mut loser) = (relay.join(&flags), relay.join(&flags));
    loser.until("progress");
    drop(loser);
    let summary = winner.finish().exits(0).summary();
    assert_eq!(
        (&summary["winner"], &summary["confirmation"]),
        (&summary["player"], &"refereed".into())
    );

    eventually(|| paths_in(&folder.path().join("data/replays")).pop());
    let key = relay.listening["signing_key"].as_str().unwrap();
    let line = verifies(folder.path(), &format!("data/replays --signed-by {key}"), &summary);
    assert_eq!(
        (&line["confirmation"], &line["checked_turns"]),
        (&"refereed".into(), &line["turns"])
    );
}

#[test]
fn a_player_who_desyncs_while_the_other_is_away_is_the_one_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let link = Forwarder::to(relay.address, Weather::default());
    let flags = "--match m --bot --army 5 --seconds 120 --speed 20 --set away_timeout_ms=1000";
    let mut wrong = relay.join(&format!("{flags} --inject-desync 500"));
    let seat = wrong.until("joined")["player"].clone();
    let mut away = relay.join_through(link.address, flags);
    away.until("started");
    link.gauges.is_cut.store(true, Relaxed);
    while wrong.until("progress")["turns"].as_u64() < Some(550) {}
    link.gauges.is_cut.store(false, Relaxed);
    assert_eq!(away.until("desync")["player"], seat);

    let summaries = agree([wrong, away]);
    assert_eq!([&summaries[0]["repairs"], &summaries[1]["repairs"]], [1, 0]);
    eventually(|| paths_in(&folder.path().join("data/replays")).pop());
    verifies(folder.path(), "data/replays", &summaries[0]);
}

#[test]
fn a_guest_who_is_cut_off_abandons_the_match_and_keeps_a_saved_game() {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("--bot --speed 10 --set alone_timeout_ms=4000 {IMPATIENT}");
    let host = Server::host(folder.path(), &flags);
    let link = Forwarder::to(host.address, Weather::default());
    let mut guest = host.join_through(link.address, "--match m --bot --out saved.tercio");
    while guest.until("progress")["turns"].as_u64() < Some(150) {}
    link.gauges.is_cut.store(true, Relaxed);

    let summary = guest.finish().exits(3).summary();
    assert!(summary["winner"].is_null(), "{summary}");
    assert_eq!(summary["outcome"]["end"], "abandoned");
    assert_eq!(host.process.finish().exits(0).summary()["confirmation"], "unconfirmed");

    tercio(folder.path(), "verify saved.tercio").exits(0);
    let host = Server::host(folder.path(), "--resume saved.tercio --speed 20");
    let mut guest = host.join("--match m");
    assert!(guest.until("progress")["turns"].as_u64() >= Some(100));
}
