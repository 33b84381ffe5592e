//! The Windows build under Wine, beside this one. `scripts/test-windows` builds it.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::process::{Process, Server, agree, eventually, invite, verifies};
use crate::support::{copy_files, in_repository, paths_in};

fn wine(program: &str, args: &str) -> Command {
    let variable = |name| std::env::var_os(name).expect("scripts/test-windows sets it");
    let mut command = Command::new(variable("WINE"));
    command.arg(Path::new(&variable("TERCIO_WINDOWS_BUILD")).join(program));
    command.args(args.split_whitespace());
    command
}

fn windows(folder: &Path, args: &str) -> Process {
    Process::spawn(folder, wine("tercio.exe", &format!("{args} --json")))
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn it_verifies_the_corpus() {
    let (folder, corpus) = (TempDir::new().unwrap(), in_repository("replays/corpus"));
    copy_files(&corpus, &folder.path().join("corpus"));
    let summary = windows(folder.path(), "verify corpus").finish().exits(0).summary();
    let is_replay = |path: &&std::path::PathBuf| path.extension().is_some_and(|it| it == "tercio");
    let sound = ["ok", "cut"].map(|status| summary[status].as_u64().unwrap() as usize);
    assert_eq!(sound[0] + sound[1], paths_in(&corpus).iter().filter(is_replay).count());
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn it_hosts_a_linux_peer_directly_and_through_a_relay() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let via = format!("--via {}", invite(&relay.listening));
    for (place, replay) in [("--listen 127.0.0.1:0", "direct"), (&via, "via")] {
        let flags = format!("--bot --army 20 --seconds 30 --speed 6 --out {replay}.tercio");
        let host = Server::of(folder, windows(folder, &format!("host {place} {flags}")));
        let guest = Process::start(folder, &format!("join {} --bot", invite(&host.listening)));
        verifies(folder, &format!("{replay}.tercio"), &agree([host.process, guest])[0]);
    }
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn as_a_guest_it_gets_its_seat_back_after_a_kill() {
    let folder = TempDir::new().unwrap();
    let host = Server::host(folder.path(), "--bot --seconds 60 --speed 4");
    let join = format!("join {} --bot", invite(&host.listening));
    windows(folder.path(), &join).until("progress");
    assert_eq!(agree([host.process, windows(folder.path(), &join)])[1]["player"], 1);
    assert_eq!(paths_in(&folder.path().join("home/replays")).len(), 2, "the cut one is replaced");
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn as_a_relay_it_restores_a_match_after_a_kill() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    let relay = |address: &str| {
        let args = format!("relay --listen {address} --data data --http 127.0.0.1:0");
        Server::of(folder, windows(folder, &args))
    };
    let first = relay("127.0.0.1:0");
    windows(folder, "relay --listen 127.0.0.1:0 --data data").finish().exits(2).complains("relay");
    let mut players = [(); 2].map(|()| first.join("--match m --bot --seconds 40 --speed 4"));
    players[0].until("progress");
    let address = first.address.to_string();
    drop(first);
    let second = relay(&address);
    let summary = agree(players).remove(0);
    assert_eq!(second.metric("tercio_restored_matches_total"), 1.0);
    eventually(|| paths_in(&folder.join("data/matches")).is_empty().then_some(()));
    let key = second.listening["signing_key"].as_str().unwrap();
    verifies(folder, &format!("data/replays --signed-by {key}"), &summary);
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn a_c_program_plays_a_linux_host_through_the_dll() {
    let folder = TempDir::new().unwrap();
    let host = Server::host(folder.path(), "--bot --seconds 20 --speed 5");
    let args = format!("{} {} m c.tercio", host.address, host.fingerprint);
    let guest = Process::spawn(folder.path(), wine("rts_player.exe", &args)).finish().exits(0);
    let summary = agree([host.process]).remove(0);
    assert!(guest.stdout.contains(summary["final_hash"].as_str().unwrap()), "{guest:?}");
    verifies(folder.path(), "c.tercio", &summary);
}

#[test]
#[ignore = "scripts/test-windows runs it"]
fn the_window_plays_a_linux_host() {
    let folder = TempDir::new().unwrap();
    let host = Server::host(folder.path(), "--bot --seconds 5");
    let args = format!("{} --log", invite(&host.listening));
    let mut window = Process::spawn(folder.path(), wine("tercio-play.exe", &args));
    while !window.next_line().unwrap().starts_with("seats") {}
    let ready = Command::new("xdotool")
        .args(
            "search --onlyvisible --name Tercio mousemove --window %1 1138 638 click 1".split(' '),
        )
        .status();
    assert!(ready.unwrap().success());
    assert_eq!(agree([host.process])[0]["confirmation"], "agreed");
}
