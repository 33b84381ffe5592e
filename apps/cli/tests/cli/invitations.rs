//! Invitations, and matches whose players meet at a relay.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Process, Server, agree, eventually, invite, verifies};
use crate::support::tercio;

fn host_via(folder: &Path, relay: &Server, flags: &str) -> Server {
    Server::start(folder, &format!("host --via {} --bot {flags}", invite(&relay.listening)))
}

fn join(folder: &Path, inviter: &Value, flags: &str) -> Process {
    Process::start(folder, &format!("join {} {flags}", invite(inviter)))
}

#[test]
fn a_guest_of_a_relay_s_lobby_passes_on_an_invitation_that_never_opens_another() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let mut first = relay.join("--match Friday --game arena --seconds 1 --speed 4 --bot");
    let joined = first.until("joined");
    let word = invite(&joined);
    assert!(word.len() <= 100, "{word}");
    let slip = if word.ends_with('2') { '3' } else { '2' };
    tercio(folder, &format!("join {}{slip}", &word[..word.len() - 1]))
        .exits(2)
        .complains("mistyped");
    tercio(folder, &format!("join {word} --match other")).exits(2).complains("leave out --match");
    tercio(folder, &format!("join {word} --game rts")).exits(2).complains("for the game \"arena\"");
    assert_eq!(relay.api("GET /matches", "").1["matches"][0]["invite"], word);

    agree([first, join(folder, &joined, "--bot")]);
    tercio(folder, &format!("join {word} --no-replay")).exits(3).complains("is over");
}

#[test]
fn a_matchmaker_gets_one_invitation_for_each_seat() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let body = json!({ "seconds": 1, "seats": [{}, {"occupant": "bot"}, {}], "settings": {"speed_permille": 4000} });
    let (_, created) = relay.api("POST /matches", &body.to_string());
    assert!(invite(&created).len() <= 100 && created["invites"][1].is_null(), "{created}");
    tercio(folder, &format!("join {} --no-replay", invite(&created)))
        .exits(3)
        .complains("needs a ticket");
    let mut last =
        Process::start(folder, &format!("join {}", created["invites"][2].as_str().unwrap()));
    let joined = last.until("joined");
    assert_eq!((&joined["player"], &joined["invite"]), (&json!(2), &created["invite"]));
    agree([
        last,
        join(folder, &created, &format!("--ticket {}", created["tickets"][0].as_str().unwrap())),
    ]);
}

#[test]
fn a_forwarded_match_outlives_its_host_and_takes_a_newcomer_by_the_next_host_s_invitation() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let flags = "--players 4 --bot-seats 1 --seconds 40 --speed 4 --set late_join=true --set host_timeout_ms=2000";
    let host = host_via(folder, &relay, &format!("{flags} --hide-address --password sesame"));
    tercio(folder, &format!("join {} --no-replay", invite(&host.listening)))
        .exits(3)
        .complains("needs a password");
    let guest = |inviter: &Value, name| {
        join(folder, inviter, &format!("--bot --hide-address --password sesame --name {name}"))
    };
    let mut guests = ["Bo", "Cy"].map(|name| guest(&host.listening, name));
    for guest in &mut guests {
        assert_eq!(guest.until("route")["route"], "forwarded");
        guest.until("started");
    }
    let first_invitation = host.listening.clone();
    drop(host);
    let mut late = guest(&guests[0].until("host_changed"), "Di");
    assert_eq!(late.until("took_seat")["player"], 3);
    let summaries = agree(guests.into_iter().chain([late]));
    verifies(folder, summaries[2]["replay"].as_str().unwrap(), &summaries[0]);
    assert!(relay.metric("tercio_forwarded_bytes_total") > 10_000.0);
    eventually(|| (relay.metric("tercio_meetings") == 0.0).then_some(()));
    tercio(folder, &format!("join {} --no-replay", invite(&first_invitation)))
        .exits(3)
        .complains("not at the relay");
}

#[test]
fn on_a_local_network_a_newcomer_joins_by_either_survivor_s_invitation() {
    let folder = TempDir::new().unwrap();
    let flags = "--players 5 --bot-seats 2 --seconds 40 --speed 4 --set late_join=true";
    let (folder, host) = (folder.path(), Server::host(folder.path(), flags));
    let mut guests =
        ["Bo", "Cy"].map(|name| join(folder, &host.listening, &format!("--name {name}")));
    guests.iter_mut().for_each(|guest| drop(guest.until("progress")));
    drop(host);
    let late = guests.each_mut().map(|guest| join(folder, &guest.until("host_changed"), ""));
    agree(guests.into_iter().chain(late));
}

#[test]
fn a_direct_match_outlives_its_meeting_place() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let mut host = host_via(folder, &relay, "--seconds 20 --speed 4");
    let mut guest = join(folder, &host.listening, "--bot");
    guest.until_direct();
    host.process.until("started");
    drop(relay);
    assert_eq!(agree([host.process, guest])[1]["reconnects"], 0);
}

#[test]
fn a_killed_guest_finds_its_seat_through_a_relay_that_has_restarted() {
    let folder = TempDir::new().unwrap();
    let (folder, relay) = (folder.path(), Server::relay(folder.path(), ""));
    let host = host_via(folder, &relay, "--seconds 40 --speed 4 --hide-address");
    join(folder, &host.listening, "--bot").until("started");
    let address = relay.address;
    drop(relay);
    let _relay = Server::start(folder, &format!("relay --listen {address} --data data"));
    let guest = join(folder, &host.listening, "--bot");
    assert_eq!(agree([host.process, guest])[1]["player"], 1);
}

#[test]
fn a_host_is_told_why_a_relay_is_no_meeting_place() {
    for (setting, why) in [
        ("limits.meetings=0", "limit of 0 meetings"),
        ("players_create_matches=false", "only its matchmaker"),
    ] {
        let folder = TempDir::new().unwrap();
        let relay = Server::relay(folder.path(), &format!("--set {setting}"));
        tercio(folder.path(), &format!("host --no-replay --via {}", invite(&relay.listening)))
            .exits(3)
            .complains(why);
    }
}

#[test]
fn an_address_is_hidden_or_the_player_does_not_join() {
    let folder = TempDir::new().unwrap();
    let (folder, host) = (folder.path(), Server::host(folder.path(), ""));
    tercio(folder, &format!("join {} --hide-address", invite(&host.listening)))
        .exits(2)
        .complains("has a relay");
    let refused = host.join("--match m --hide-address").finish().exits(3);
    assert!(refused.stdout.contains("would see the player's address"), "{}", refused.stdout);
}

#[test]
fn only_a_host_who_announces_is_listed_on_the_local_network() {
    let folder = TempDir::new().unwrap();
    let [loud, quiet] = ["--announce", ""].map(|flags| Server::host(folder.path(), flags));
    let listed = eventually(|| {
        let records = tercio(folder.path(), "matches --lan --json").exits(0).records();
        records.iter().any(|it| it["invite"] == loud.listening["invite"]).then_some(records)
    });
    assert!(listed.iter().all(|it| it["invite"] != quiet.listening["invite"]));
}
