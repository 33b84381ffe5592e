//! What `host` and `join` keep without being asked: a replay, and the key to their seat.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::process::{Process, Server, agree, verifies};
use crate::support::{paths_in, tercio};

const ALONE: &str = "--players 1 --seconds 1 --speed 20";

fn replay(summary: &Value) -> &str {
    summary["replay"].as_str().unwrap()
}

#[test]
fn each_player_records_by_default_and_a_clean_end_leaves_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--players 3 --seconds 1 --speed 20");
    host.join("--match absent").finish().exits(3);
    let guests = [host.join("--match m"), host.join("--match m --no-replay")];
    let summaries = agree(guests.into_iter().chain([host.process]));
    assert!(summaries[1]["replay"].is_null());
    let kept = paths_in(&folder.path().join("home/replays"));
    assert_eq!(kept.len(), 2);
    for summary in [&summaries[0], &summaries[2]] {
        assert!(kept.contains(&replay(summary).into()));
        verifies(folder.path(), replay(summary), summary);
    }
    assert!(paths_in(&folder.path().join("home/seats")).iter().all(|path| path.is_file()));
}

#[test]
fn a_home_that_cannot_be_written_stops_no_match() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("home"), "not a folder").unwrap();
    let ran = Server::host(folder.path(), ALONE).process.finish().exits(0);
    assert!(ran.complains("set TERCIO_HOME").summary()["replay"].is_null());
}

#[test]
fn killed_guests_get_their_own_seats_back_in_the_lobby_and_in_play() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Server::host(folder.path(), "--players 4 --seconds 180 --speed 10 --console");
    let enter = |flags: &str, event| {
        let mut guest = host.join(&format!("--match m {flags}"));
        (guest.until(event)["player"].clone(), guest)
    };
    let (ana, bo) = ("--name Ana --out ana.tercio", "--name Bo");
    drop([enter(ana, "joined"), enter(bo, "joined")]);
    let mut back = [enter(bo, "joined"), enter(ana, "joined")];
    assert_eq!([&back[0].0, &back[1].0], [2, 1]);

    let (_, last) = enter("", "started");
    back.iter_mut().for_each(|(_, guest)| drop(guest.until("progress")));
    drop(back);
    host.join("--match m --name Cy").finish().exits(3).complains("no seat");
    let back = [enter(bo, "started"), enter(ana, "started")];
    assert_eq!([&back[0].0, &back[1].0], [2, 1]);

    host.process.type_line("/speed 60");
    let summaries = agree(back.map(|(_, guest)| guest).into_iter().chain([last, host.process]));
    assert_eq!(replay(&summaries[1]), "ana.tercio");
    verifies(folder.path(), "ana.tercio", &summaries[1]);
    let kept = tercio(folder.path(), "verify . --strict --json").exits(0).summary();
    assert_eq!(kept["files"], 4, "each player has one whole replay, and no cut or empty one");
}

#[test]
fn identical_commands_that_start_together_are_different_players_and_each_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--players 4");
    let seats = |mut guests: [Process; 3]| {
        let mut seats = guests.each_mut().map(|guest| guest.until("started")["player"].as_u64());
        seats.sort();
        seats
    };
    for _ in 0..2 {
        assert_eq!(seats([(); 3].map(|()| host.join("--match m"))), [1, 2, 3].map(Some));
    }
}

#[test]
fn a_killed_host_gets_back_a_match_that_nobody_else_could_carry_on() {
    for (flags, guests) in [("--bot-seats 1", 0), ("--game arena --sync state", 1)] {
        let folder = tempfile::tempdir().unwrap();
        let flags = format!("{flags} --bot --seconds 40 --speed 10 --out whole.tercio");
        let mut killed = Server::host(folder.path(), &flags);
        let guests: Vec<_> = (0..guests).map(|_| killed.join("--match m")).collect();
        (0..2).for_each(|_| drop(killed.process.until("progress")));
        let seed = killed.listening["seed"].clone();
        drop(killed);
        let host = Server::host(folder.path(), &flags);
        let summaries = agree(guests.into_iter().chain([host.process]));
        assert_eq!(summaries[0]["seed"], seed, "{flags}");
        verifies(folder.path(), "whole.tercio", &summaries[0]);
    }
}

#[test]
fn a_restart_that_is_refused_does_not_lose_the_seat() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--password sesame");
    host.join("--match m --password sesame").until("started");
    host.join("--match m --password sesame --game arena").finish().exits(3);
    assert_eq!(host.join("--match m --password sesame").until("started")["player"], 1);
}

#[test]
fn a_host_that_is_killed_in_its_lobby_comes_back_with_its_port_and_fingerprint() {
    let folder = tempfile::tempdir().unwrap();
    let start = || Server::host(folder.path(), "--players 3 --seconds 1 --speed 20");
    let killed = start();
    let mut waiting = killed.join("--match m");
    waiting.until("joined");
    let Server { address, fingerprint, process, .. } = killed;
    drop(process);
    let host = start();
    assert_eq!((host.address, &host.fingerprint), (address, &fingerprint));
    agree([waiting, host.join("--match m"), host.process]);
    assert_ne!(start().fingerprint, fingerprint, "the next match has a key of its own");
}

#[cfg(unix)]
#[test]
fn sigterm_and_sighup_end_a_player_as_ctrl_c_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Server::host(folder.path(), "--players 4 --speed 20");
    let mut guests = [(); 3].map(|()| host.join("--match m"));
    guests.iter_mut().chain([&mut host.process]).for_each(|it| drop(it.until("progress")));
    let [first, second, _stays] = guests;
    for (player, signal) in [(first, "TERM"), (second, "HUP"), (host.process, "TERM")] {
        player.signal(signal);
        let summary = player.finish().exits(0).summary();
        let line = tercio(Path::new("."), &format!("verify {} --json", replay(&summary)));
        assert!(line.exits(0).records()[0]["checked_turns"].as_u64() >= Some(50));
    }
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hangup_ends_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new("nohup");
    let args = "host --listen 127.0.0.1:0 --match m --console --not-ready --json";
    command.arg(env!("CARGO_BIN_EXE_tercio")).args(format!("{args} {ALONE}").split(' '));
    let mut host = Process::spawn(folder.path(), command);
    host.until("joined");
    host.signal("HUP");
    host.type_line("/ready");
    assert_eq!(host.finish().exits(0).summary()["turns"], 10);
}

fn kill_and_restart_the_host(players: usize) {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("--bot --players {players} --seconds 120 --speed 15");
    let mut killed = Server::host(folder.path(), &flags);
    let guests: Vec<_> = (1..players).map(|_| killed.join("--match m --bot")).collect();
    killed.process.until("progress");
    drop(killed);
    let Server { listening, process: mut back, .. } = Server::host(folder.path(), &flags);
    assert!(listening["seed"].is_null());
    let mut next_event = || serde_json::from_str::<Value>(&back.next_line().unwrap()).unwrap();
    assert_eq!(next_event()["event"], "joined");
    let next = next_event();
    assert!(next["event"] != "lobby" && next["event"] != "joined", "{next}");
    let summary = agree([back].into_iter().chain(guests)).remove(0);
    assert_eq!((&summary["player"], &summary["turns"]), (&0.into(), &1_200.into()));
    assert_eq!(summary["confirmation"], "agreed");
    verifies(folder.path(), replay(&summary), &summary);
}

#[test]
fn a_host_that_is_killed_in_a_duel_gets_its_seat_back_with_the_same_command() {
    kill_and_restart_the_host(2);
}

#[test]
fn a_host_that_is_killed_among_three_gets_its_seat_back_with_the_same_command() {
    kill_and_restart_the_host(3);
}

#[test]
fn players_who_were_all_killed_are_told_that_their_match_is_lost_and_how_to_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Server::host(folder.path(), "--speed 10 --out ana.tercio");
    let (address, fingerprint) = (host.address, host.fingerprint.clone());
    let join = format!("join {address} --fingerprint {fingerprint} --match m --out bo.tercio");
    let mut guest = Process::start(folder.path(), &join);
    (0..2).for_each(|_| drop([host.process.until("progress"), guest.until("progress")]));
    drop((host, guest));

    let is_named =
        |player: &mut Process, file| replay(&player.until("match_not_found")).ends_with(file);
    let mut guest = Process::start(folder.path(), &join);
    assert!(is_named(&mut guest, "bo.tercio"));
    guest.finish().exits(3).complains("still runs");
    let mut host = Server::host(folder.path(), "--speed 10 --out ana.tercio");
    assert!(is_named(&mut host.process, "ana.tercio"));
    assert_eq!(host.process.until("lobby")["seats"][1]["state"], "open");
}
