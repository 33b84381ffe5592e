//! Real processes on bad links, killed, and desynced.

use std::fs::File;
use std::sync::atomic::Ordering::Relaxed;

use tercio::replay::Reader;

use crate::forwarder::{Forwarder, Weather};
use crate::process::{Server, agree, eventually, verifies};
use crate::support::tercio;

#[test]
fn no_command_is_lost_on_a_link_that_drops_a_tenth_of_its_packets() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let link = Forwarder::to(
        relay.address,
        Weather { loss_percent: 10, delay_ms: 20, jitter_ms: 10, ..Weather::default() },
    );
    let join = |flags| {
        relay.join_through(
            link.address,
            &format!("--match m --bot --army 10 --seconds 60 --speed 20 {flags}"),
        )
    };
    let summaries = agree([join("--out m.tercio"), join("")]);
    assert!(link.gauges.lost.load(Relaxed) > 20);
    verifies(folder.path(), "m.tercio", &summaries[0]);

    let mut reader = Reader::new(File::open(folder.path().join("m.tercio")).unwrap()).unwrap();
    let turns: Vec<_> = std::iter::from_fn(|| reader.next_turn().unwrap()).collect();
    for summary in summaries {
        let commands = turns.iter().flat_map(|recorded| recorded.turn().commands());
        let own = commands.filter(|command| summary["player"] == command.seat().0);
        let sequences: Vec<_> = own.map(|command| command.sequence()).collect();
        assert!(
            sequences.len() > 5 && sequences.windows(2).all(|pair| pair[0] + 1 == pair[1]),
            "{sequences:?}"
        );
        assert_eq!(
            (&summary["commands_executed"], &summary["commands_expired"]),
            (&sequences.len().into(), &0.into())
        );
    }
}

#[test]
fn a_player_plays_on_after_an_outage_and_a_new_address() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let link = Forwarder::to(relay.address, Weather::default());
    let flags = "--match m --bot --seconds 60 --speed 15";
    let (steady, mut shaky) = (relay.join(flags), relay.join_through(link.address, flags));
    shaky.until("started");
    link.gauges.renumberings.fetch_add(1, Relaxed);
    shaky.until("progress");
    link.gauges.is_cut.store(true, Relaxed);
    shaky.until("link_lost");
    link.gauges.is_cut.store(false, Relaxed);
    shaky.until("reconnected");
    assert_eq!(agree([steady, shaky])[0]["outcome"]["end"], "time_limit");
}

#[test]
fn a_killed_player_takes_its_seat_back_and_nobody_else_can() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let flags = "--match m --bot --seconds 90 --speed 25";
    let own_flags = format!("{flags} --identity me.key --out m.tercio");
    let (steady, mut doomed) = (relay.join(flags), relay.join(&own_flags));
    let seat = doomed.until("started")["player"].clone();
    doomed.until("progress");
    drop(doomed);
    assert_eq!(
        tercio(folder.path(), "verify m.tercio --json").exits(0).records()[0]["status"],
        "cut"
    );
    relay.join(flags).finish().exits(3);

    let summaries = agree([relay.join(&own_flags), steady]);
    assert_eq!((&summaries[0]["player"], &summaries[0]["turns"]), (&seat, &900.into()));
    verifies(folder.path(), summaries[0]["replay"].as_str().unwrap(), &summaries[0]);
}

#[test]
fn the_others_play_on_when_their_host_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--bot --players 3 --seconds 40 --speed 25 --set host_timeout_ms=1500 --set drop_timeout_ms=3000";
    let host = Server::host(folder.path(), flags);
    let mut guests = [host.join("--match m --bot --out m.tercio"), host.join("--match m --bot")];
    guests[0].until("progress");
    drop(host);
    guests[1].until("host_changed");
    let summaries = agree(guests);
    assert_eq!(
        (&summaries[0]["turns"], &summaries[0]["confirmation"]),
        (&400.into(), &"agreed".into())
    );
    verifies(folder.path(), "m.tercio", &summaries[0]);
}

#[test]
fn a_desync_is_named_to_all_and_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Server::host(folder.path(), "--bot --army 5 --seconds 60 --speed 30 --seed 3");
    let mut guest = host.join("--match m --bot --inject-desync 50 --out m.tercio");
    for desync in [host.process.until("desync"), guest.until("desync")] {
        assert_eq!((&desync["turn"], &desync["player"]), (&50.into(), &1.into()));
        assert!(desync["fields"][0].as_str().unwrap().ends_with("health"), "{desync}");
    }
    let summaries = agree([guest, host.process]);
    assert_eq!((&summaries[0]["desyncs"], &summaries[0]["repairs"]), (&1.into(), &1.into()));
    verifies(folder.path(), "m.tercio", &summaries[0]);
    let saved = |state| {
        std::fs::read_to_string(
            folder.path().join(format!("desync-seed3-turn50-player1-{state}.txt")),
        )
        .unwrap()
    };
    assert!(
        tercio::check::diff_dumps(&saved("actual"), &saved("expected"))
            .to_string()
            .contains("health")
    );
}

#[test]
fn turns_take_the_fast_path_while_it_works_and_quic_while_it_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let link = Forwarder::to(relay.address, Weather::default());
    let mut player = relay.join_through(link.address, "--match m --bot --players 2 --bot-seats 1");
    player.until("started");
    // How many of ten turns go that way.
    let fast_share = || {
        let (turns, packets) =
            (relay.metric("tercio_turns_total"), link.gauges.fast[1].0.load(Relaxed));
        eventually(|| (relay.metric("tercio_turns_total") >= turns + 10.0).then_some(()));
        link.gauges.fast[1].0.load(Relaxed) - packets
    };
    eventually(|| (fast_share() > 7).then_some(()));
    for direction in [0, 1] {
        link.gauges.fast[direction].1.store(true, Relaxed);
        eventually(|| (fast_share() < 3).then_some(()));
        link.gauges.fast[direction].1.store(false, Relaxed);
        eventually(|| (fast_share() > 7).then_some(()));
    }
    link.gauges.renumberings.fetch_add(1, Relaxed);
    eventually(|| (fast_share() > 7).then_some(()));

    let id = relay.api("GET /matches", "").1["matches"][0]["id"].clone();
    relay.api(&format!("DELETE /matches/{}", id.as_str().unwrap()), "");
    let ran = player.finish().exits(0);
    assert!(ran.records().iter().all(|it| it["event"] != "link_lost"));
}
