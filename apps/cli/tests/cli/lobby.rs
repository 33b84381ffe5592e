//! Entering a match, and running it from the console.

use crate::process::{Process, Server, agree, verifies};

#[test]
fn a_wrong_key_name_or_password_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--password sesame --seconds 1 --speed 10");
    let wrong_key = format!("join {} --match m --fingerprint {}", host.address, "0".repeat(64));
    Process::start(folder.path(), &wrong_key).finish().exits(3).complains("fingerprint");
    host.join("--match other --password sesame").finish().exits(3).complains("no match \"other\"");
    host.join("--match m").finish().exits(3).complains("needs a password");
    host.join("--match m --password open --out m.tercio")
        .finish()
        .exits(3)
        .complains("password is wrong");
    assert!(!folder.path().join("m.tercio").exists());
    agree([host.join("--match M --password sesame"), host.process]);
}

#[test]
fn names_teams_and_bot_seats_reach_the_replay_and_a_spectator_sees_the_same_match() {
    let folder = tempfile::tempdir().unwrap();
    let mut host =
        Server::host(folder.path(), "--players 3 --bot-seats 1 --name Ana --seconds 40 --speed 20");
    let guest = host.join("--match m --name Bo --team 0 --seed 99");
    host.process.until("progress");
    let mut late = host.join("--match m --spectate --out m.tercio");
    assert_eq!(late.until("kept_behind")["delay_ms"], 180_000);
    let summaries = agree([late, guest, host.process]);
    assert!(
        summaries[0]["player"].is_null() && summaries[2]["commands_executed"].as_u64() > Some(0)
    );
    let seats = &verifies(folder.path(), "m.tercio", &summaries[0])["seats"];
    let described = [0, 1, 2]
        .map(|seat| format!("{} {}", seats[seat]["name"].as_str().unwrap(), seats[seat]["team"]));
    assert_eq!(described, ["Ana 0", "Bo 0", "Bot 2 2"]);
}

#[test]
fn the_owner_kicks_starts_with_a_seat_empty_chats_pauses_and_sets_the_speed() {
    let folder = tempfile::tempdir().unwrap();
    let mut host = Server::host(folder.path(), "--players 3 --seconds 60 --console");
    let mut pest = host.join("--match m");
    pest.until("joined");
    host.process.type_line("/kick 1");
    pest.finish().exits(3);

    let mut guest = host.join("--match m --console --not-ready");
    guest.until("joined");
    guest.type_line("/start");
    guest.until("denied");
    guest.type_line("/ready\nI am ready");
    assert_eq!(host.process.until("chat")["text"], "I am ready");
    host.process.type_line("/start");
    guest.until("started");
    guest.type_line("/pause");
    host.process.until("paused");
    host.process.type_line("/resume\n/speed 60");
    assert_eq!(guest.until("speed")["speed"], 60.0);
    assert_eq!(agree([guest, host.process])[0]["turns"], 600);
}

#[test]
fn an_option_that_the_game_does_not_know_is_denied_to_its_guest_alone() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--seconds 1 --speed 10");
    let mut guest = host.join("--match m --option faction=orcs");
    assert!(guest.until("denied")["message"].as_str().unwrap().contains("orcs"));
    assert_eq!(agree([guest, host.process])[0]["outcome"]["end"], "time_limit");
}
