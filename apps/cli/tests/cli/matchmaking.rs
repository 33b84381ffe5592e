//! A match that the relay's API creates: who gets in, and what its players may do.

use serde_json::{Value, json};

use crate::process::{Process, Server, agree};
use crate::relay::finished;
use crate::support::tercio;

/// Creates the match `m`. Returns its id and each seat's flags for `join`.
fn create(relay: &Server, mut wanted: Value) -> (String, [String; 2]) {
    wanted["name"] = "m".into();
    wanted["seats"] = json!([{ "account": "ana" }, { "account": "bo" }]);
    let (status, created) = relay.api("POST /matches", &wanted.to_string());
    assert_eq!(status, 201, "{created}");
    let flags =
        |seat: usize| format!("--match m --ticket {}", created["tickets"][seat].as_str().unwrap());
    (created["id"].as_str().unwrap().to_owned(), [0, 1].map(flags))
}

#[test]
fn only_a_spectator_s_ticket_lets_anyone_watch_and_the_players_are_told() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let (id, seats) =
        create(&relay, json!({ "seconds": 60, "settings": { "speed_permille": 10_000 } }));
    let mut players = seats.each_ref().map(|flags| relay.join(flags));
    players[0].until("started");

    let list = format!("matches {} --fingerprint {} --json", relay.address, relay.fingerprint);
    assert_eq!(tercio(folder.path(), &list).exits(0).summary()["matches"], 0);
    relay.join("--match m --spectate").finish().exits(3).complains("needs a ticket");
    relay.join(&format!("{} --spectate", seats[0])).finish().exits(3).complains("is for a seat");

    let (status, issued) = relay.api(&format!("POST /matches/{id}/tickets"), "");
    assert_eq!(status, 201);
    let ticket = issued["ticket"].as_str().unwrap();
    relay.join(&format!("--match m --ticket {ticket}")).finish().exits(3).complains("ticket");
    let caster = relay.join(&format!("--match m --spectate --name Cy --ticket {ticket}"));
    assert_eq!(
        players[1].until("spectators")["spectators"],
        json!([{ "name": "Cy", "delay_ms": 0 }])
    );
    agree(players.into_iter().chain([caster]));
}

#[test]
fn no_player_sets_the_speed_and_a_ticket_takes_its_seat_from_another_machine() {
    let [folder, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let relay = Server::relay(folder.path(), "");
    let wanted = json!({ "game": "arena", "seconds": 30, "settings": { "speed_permille": 5_000 } });
    let (_, seats) = create(&relay, wanted);
    let [mut first, second] =
        seats.each_ref().map(|flags| relay.join(&format!("{flags} --console")));
    first.until("started");
    first.type_line("/speed 0.01");
    first.until("denied");
    drop(first);

    let again = format!("join {} --fingerprint {} {}", relay.address, relay.fingerprint, seats[0]);
    let summaries = agree([Process::start(elsewhere.path(), &again), second]);
    assert_eq!(
        (&summaries[0]["player"], &summaries[0]["outcome"]["end"]),
        (&0.into(), &"time_limit".into())
    );
}

#[test]
fn a_closed_lobby_still_says_who_was_not_ready() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let (id, [ana, bo]) = create(&relay, json!({}));
    let mut players = [relay.join(&ana), relay.join(&format!("{bo} --console --not-ready"))];
    players.iter_mut().for_each(|it| drop(it.until("joined")));
    assert_eq!(relay.api(&format!("DELETE /matches/{id}"), "").0, 202);
    let roster = &finished(&relay, &id)["roster"];
    assert_eq!([&roster[0]["ready"], &roster[1]["ready"]], [true, false]);
}

#[test]
fn a_spectator_creates_no_match() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    relay.join("--match m --spectate").finish().exits(3).complains("has no match");
    create(&relay, json!({}));
}

#[test]
fn only_a_ticket_holder_is_told_that_its_match_is_over() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let (id, seats) = create(&relay, json!({ "seconds": 1 }));
    agree(seats.each_ref().map(|flags| relay.join(flags)));
    relay.join(&seats[0]).finish().exits(3).complains("the match \"m\" is over");
    for stranger in ["--match m --ticket forged", "--match m --spectate"] {
        relay.join(stranger).finish().exits(3).complains("has no match");
    }
    assert_eq!(finished(&relay, &id).get("cancelled"), Some(&Value::Null));
}

#[test]
#[cfg(unix)]
fn a_lobby_that_a_drain_closes_says_why_to_its_player_and_its_matchmaker() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let (id, seats) = create(&relay, json!({}));
    let mut waiting = relay.join(&seats[0]);
    waiting.until("joined");
    relay.process.signal("TERM");
    waiting.finish().exits(3).complains("the relay is shutting down");
    relay.join(&seats[1]).finish().exits(3).complains("closed before it started");
    assert_eq!(finished(&relay, &id)["cancelled"], "the relay is shutting down");
    relay.process.finish().exits(0);
}
