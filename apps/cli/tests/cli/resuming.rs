//! Who sits where when a saved game goes on.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{Process, Server, agree};
use crate::support::tercio;

const RESUME: &str = "--resume last.tercio --turn 5 --seconds 2 --speed 20";

/// Plays a match with these flags for each seat. The last seat records it as `last.tercio`.
fn saved<const N: usize>(players: [&str; N]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let flags = format!("--players {N} --seconds 1 --speed 20 {}", players[0]);
    let host = Server::host(folder.path(), &flags);
    let guest = |seat: usize| {
        let out = if seat == N - 1 { "--out last.tercio" } else { "" };
        host.join(&format!("--match m --take-seat {seat} {out} {}", players[seat]))
    };
    let guests: Vec<_> = (1..N).map(guest).collect();
    agree(guests.into_iter().chain([host.process]));
    folder
}

fn seats<const N: usize>(players: [Process; N]) -> Vec<u64> {
    agree(players).iter().map(|summary| summary["player"].as_u64().unwrap()).collect()
}

fn names(folder: &Path, replay: &str) -> Vec<Value> {
    let info = tercio(folder, &format!("replay info {replay} --json")).exits(0).summary();
    info["seats"].as_array().unwrap().iter().map(|seat| seat["name"].clone()).collect()
}

#[test]
fn a_former_guest_who_hosts_keeps_its_seat_with_or_without_a_name() {
    for [ana, bo] in [["--name Ana", "--name Bo"], ["", ""]] {
        let folder = saved([ana, bo]);
        let host = Server::host(folder.path(), &format!("{RESUME} {bo}"));
        assert_eq!(seats([host.join(&format!("--match m {ana}")), host.process]), [0, 1]);
    }
}

#[test]
fn on_a_relay_a_key_or_a_name_gets_its_seat_back_even_from_a_stand_in() {
    let folder = saved(["--name Ana --identity ana.key", "--name Bo", "--name Cy", "--name Di"]);
    let relay = Server::relay(folder.path(), "");
    let enter = |flags: &str| {
        let mut player = relay.join(&format!("--match m {flags}"));
        (player.until("joined")["player"].clone(), player)
    };
    let (_, cy) = enter(&format!("{RESUME} --name cy --out new.tercio"));
    let (first_seat, mut eve) = enter("--name Eve");
    let (_, ana) = enter("--identity ana.key");
    assert_eq!([first_seat, eve.until("joined")["player"].clone()], [0, 1]);
    let (_, bo) = enter("--name Bo");
    assert_eq!(seats([ana, bo, cy, eve]), [0, 1, 2, 3]);
    assert_eq!(names(folder.path(), "new.tercio"), ["Ana", "Bo", "cy", "Eve"]);
}

#[test]
fn players_may_swap_seats_and_the_replay_names_who_held_each() {
    let folder = saved(["--name Ana", "--name Bo"]);
    let host =
        Server::host(folder.path(), &format!("{RESUME} --name Bo --take-seat 0 --out new.tercio"));
    host.join("--match m --take-seat 0").finish().exits(3).complains("seat 0 is not open");
    assert_eq!(seats([host.join("--match m"), host.process]), [1, 0]);
    assert_eq!(names(folder.path(), "new.tercio"), ["Bo", "Player 1"]);
}

#[test]
fn a_bot_takes_the_other_seat_and_not_its_player_s_name() {
    let folder = saved(["--name Ana", "--name Bo"]);
    let host =
        Server::host(folder.path(), &format!("{RESUME} --name Bo --bot-seats 1 --out new.tercio"));
    assert_eq!(seats([host.process]), [1]);
    assert_eq!(names(folder.path(), "new.tercio"), ["Bot 0", "Bo"]);
}

#[test]
fn a_match_that_was_won_needs_an_earlier_turn() {
    let folder = tempfile::tempdir().unwrap();
    let played = tercio(folder.path(), "batch --matches 1 --seed 1 --army 30 --out . --json");
    assert!(played.exits(0).records()[0]["winner"].is_u64());
    let host = "host --listen 127.0.0.1:0 --match m --resume 1.tercio --bot-seats 1 --speed 20";
    tercio(folder.path(), host).exits(2).complains("pass --turn with an earlier one");
    tercio(folder.path(), &format!("{host} --turn 5 --seconds 1")).exits(0);
}
