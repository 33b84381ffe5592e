//! Matches between the homes that `scripts/test-routers` builds, each behind a router of Linux's.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::process::{Process, Server, agree, eventually, invite, verifies};

const ORDINARY: [&str; 3] = ["ordinary0", "ordinary1", "ordinary2"];
const SYMMETRIC: [&str; 3] = ["symmetric0", "symmetric1", "symmetric2"];
const MIXED: [&str; 3] = ["ordinary0", "symmetric0", "ordinary1"];

fn within(namespace: &str, program: &str, args: &str) -> Command {
    let mut command = Command::new("ip");
    command.args(["netns", "exec", namespace, program]).args(args.split_whitespace());
    command
}

fn at_home(folder: &Path, home: &str, args: &str) -> Process {
    let args = format!("{args} --json");
    Process::spawn(folder, within(home, env!("CARGO_BIN_EXE_tercio"), &args))
}

fn on_router(home: &str, program: &str, args: &str) {
    let output = within(&format!("router-{home}"), program, args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn relay(folder: &Path) -> Server {
    Server::start(folder, "relay --listen 198.51.100.1:0 --data data --http 127.0.0.1:0")
}

/// A match that the first home hosts, and the others join.
fn hosted<const N: usize>(
    folder: &Path,
    relay: &Server,
    homes: [&str; N],
    flags: &str,
) -> [Process; N] {
    let via = invite(&relay.listening);
    let args = format!("host --via {via} --bot --players {N} --speed 4 {flags}");
    let mut host = at_home(folder, homes[0], &args);
    let join = format!("join {} --bot", invite(&host.until("listening")));
    let mut host = Some(host);
    homes.map(|home| host.take().unwrap_or_else(|| at_home(folder, home, &join)))
}

fn side_by_side<T: Send>(cases: Vec<T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| cases.into_iter().for_each(|case| drop(scope.spawn(|| test(case)))));
}

fn is_ever_direct(guest: Process) -> bool {
    guest.finish().exits(0).records().iter().any(|record| record["route"] == "direct")
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn ordinary_routers_a_shared_network_and_ipv6_connect_directly_and_outlive_the_relay() {
    for homes in [["ordinary0", "ordinary1"], ["symmetric0"; 2], ["ipv6-0", "ipv6-1"]] {
        let folder = TempDir::new().unwrap();
        let relay = relay(folder.path());
        let [mut host, mut guest] = hosted(folder.path(), &relay, homes, "--seconds 30");
        guest.until_direct();
        host.until("progress");
        drop(relay);
        assert_eq!(agree([host, guest])[1]["reconnects"], 0, "{homes:?}");
    }
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn symmetric_routers_and_a_host_who_hides_are_forwarded() {
    for (homes, flags) in [(SYMMETRIC, ""), (ORDINARY, "--hide-address")] {
        let folder = TempDir::new().unwrap();
        let relay = relay(folder.path());
        let [host, first, mut second] =
            hosted(folder.path(), &relay, homes, &format!("--seconds 12 {flags}"));
        assert_eq!(second.until("route")["route"], "forwarded");
        agree([host, second]);
        assert!(!is_ever_direct(first), "{homes:?}");
    }
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn a_match_outlives_its_host() {
    // Each match waits for its dead host at the end, so they run side by side.
    side_by_side(
        [ORDINARY, SYMMETRIC].map(|it| [(it, "relay"), (it, "mesh")]).concat(),
        |(homes, topology)| {
            let folder = TempDir::new().unwrap();
            let relay = relay(folder.path());
            let flags = format!("--seconds 30 --topology {topology}");
            let [host, mut guests @ ..] = hosted(folder.path(), &relay, homes, &flags);
            guests[0].until("progress");
            drop(host);
            assert_eq!(guests[0].until("host_changed")["majority"], true);
            let summary = agree(guests).remove(0);
            assert_eq!(
                (&summary["turns"], &summary["confirmation"]),
                (&300.into(), &"agreed".into())
            );
            verifies(folder.path(), summary["replay"].as_str().unwrap(), &summary);
        },
    );
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn a_match_outlives_its_routers_mappings_and_a_router_s_address() {
    // No other test uses these routers.
    for (homes, topology, address) in [
        (["ordinary3", "ordinary4", "ordinary5"], "relay", 101),
        (["symmetric3", "symmetric4", "symmetric5"], "relay", 102),
        (["ordinary3", "symmetric3", "ordinary4"], "mesh", 103),
    ] {
        let folder = TempDir::new().unwrap();
        let relay = relay(folder.path());
        let flags = format!("--seconds 40 --topology {topology}");
        let mut players = hosted(folder.path(), &relay, homes, &flags);
        players[0].until("progress");
        homes.iter().for_each(|home| on_router(home, "conntrack", "--flush"));
        players[0].until("progress");
        on_router(homes[0], "ip", "-4 address flush dev wan");
        on_router(homes[0], "ip", &format!("address add 198.51.100.{address}/24 dev wan"));
        for summary in agree(players) {
            assert_eq!(summary["turns"], 400, "{homes:?}");
            let seats = summary["outcome"]["seats"].as_array().unwrap();
            assert!(seats.iter().all(|seat| seat["left_turn"].is_null()), "{summary}");
        }
    }
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn a_mesh_that_a_relay_hosts_outlives_a_player() {
    let folder = TempDir::new().unwrap();
    let relay = relay(folder.path());
    let flags =
        "--match m --players 3 --topology mesh --seconds 20 --speed 4 --set away_timeout_ms=2000";
    let join = format!("join {} --bot {flags}", invite(&relay.listening));
    let [first, mut others @ ..] = MIXED.map(|home| at_home(folder.path(), home, &join));
    others[0].until("progress");
    assert_eq!(relay.metric("tercio_meeting_members"), 3.0);
    drop(first);
    assert_eq!(agree(others)[0]["turns"], 200);
}

#[test]
#[ignore = "scripts/test-routers runs it"]
fn an_announced_match_is_listed_in_its_own_home_alone() {
    let folder = TempDir::new().unwrap();
    let host = at_home(folder.path(), "ordinary0", "host --announce --seconds 1");
    let listed = |home| at_home(folder.path(), home, "matches --lan").finish().exits(0).records();
    let listing =
        eventually(|| listed("ordinary0").into_iter().find(|it| it["invite"].is_string()));
    assert_eq!(listed("ordinary1").len(), 1, "there is only the summary");
    agree([host, at_home(folder.path(), "ordinary0", &format!("join {}", invite(&listing)))]);
}
