//! A relay that more clients want than it has room for.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::process::{Process, Server, agree, eventually};

#[test]
fn idle_and_slow_http_connections_keep_nobody_out() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let connect = |words: &str| {
        let mut stream = TcpStream::connect(relay.listening["http"].as_str().unwrap()).unwrap();
        stream.write_all(words.as_bytes()).unwrap();
        stream
    };
    let body = r#"{"seats": [{}]}"#;
    let (token, length) = (relay.token(), body.len());
    let mut matchmaker = connect(&format!(
        "POST /matches HTTP/1.1\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\
         Connection: close\r\n\r\n"
    ));
    let openings = ["", "GET /healthz HTTP/1.1\r\nHo", "GET /healthz HTTP/1.1\r\n\r\n"];
    let mut crowd = Vec::new();
    for _ in 0..3 {
        crowd.extend(openings.iter().cycle().take(100).map(|words| connect(words)));
        assert_eq!(relay.http("GET /healthz", "", "").0, 200);
    }
    // The latest of the crowd is still served, so no answer had to wait for it to time out.
    let last = crowd.iter_mut().rev().nth(2).unwrap();
    last.write_all(b"st: relay\r\nConnection: close\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(last).unwrap().starts_with("HTTP/1.1 200"));

    let mut answer = String::new();
    matchmaker.write_all(body.as_bytes()).unwrap();
    matchmaker.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 201"), "{answer}");
    let wrong = connect("DELETE /healthz HTTP/1.1\r\nConnection: close\r\n\r\n");
    assert!(std::io::read_to_string(wrong).unwrap().contains("allow: GET, HEAD\r\n"));
}

/// A match of two in play, and the flags with which its second player comes back.
fn in_play(relay: &Server) -> ([Process; 2], &'static str) {
    let flags = "--match m --bot --seconds 60 --console --identity me.key";
    let mut peers = [relay.join("--match m --bot --seconds 60 --console"), relay.join(flags)];
    peers[1].until("started");
    (peers, flags)
}

fn come_back_and_finish(relay: &Server, [steady, doomed]: [Process; 2], flags: &str) {
    drop(doomed);
    let mut peers = [steady, relay.join(flags)];
    peers[1].until("started");
    peers.iter_mut().for_each(|peer| peer.type_line("/speed 60"));
    agree(peers);
}

#[test]
fn setups_that_fill_the_memory_budget_stop_new_matches_and_not_a_returning_player() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "--set limits.memory_bytes=16_000_000");
    let (peers, flags) = in_play(&relay);
    let create = |digits: usize| {
        let wanted = json!({ "game": "x", "tick_rate": 1, "seats": [{}], "setup_base64": "A".repeat(digits) });
        relay.api("POST /matches", &wanted.to_string())
    };
    assert_eq!(create(2_400_000).1["reason"], "memory_bytes");
    assert!((0..40).any(|_| create(4).1["reason"] == "memory_bytes"));
    assert_eq!(relay.http("GET /readyz", "", "").0, 503);
    assert!(relay.metric("tercio_memory_bytes") <= 8_000_000.0);
    relay.join("--match new").finish().exits(3).complains("16000000 bytes of memory");
    come_back_and_finish(&relay, peers, flags);
}

#[test]
fn when_the_matches_outgrow_the_memory_budget_only_the_largest_ends() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    for (name, digits) in [("small", 3_000_000), ("large", 7_000_000)] {
        let setup = "A".repeat(digits);
        let wanted = json!({ "name": name, "game": "x", "tick_rate": 1, "seats": [{}], "setup_base64": setup });
        assert_eq!(relay.api("POST /matches", &wanted.to_string()).0, 201);
    }
    drop(relay);
    let relay = Server::relay(folder.path(), "--set limits.memory_bytes=16_000_000");
    eventually(|| (relay.http("GET /readyz", "", "").0 == 200).then_some(()));
    let open = eventually(|| {
        Some(relay.api("GET /matches", "").1).filter(|it| it["matches"][1].is_null())
    });
    assert_eq!(open["matches"][0]["name"], "small");
}

#[test]
fn a_player_comes_back_when_every_connection_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "--set limits.connections=2");
    let (peers, flags) = in_play(&relay);
    eventually(|| (relay.metric("tercio_turns_total") >= 15.0).then_some(()));
    relay.join("--match m --spectate").finish().exits(3).complains("full");
    come_back_and_finish(&relay, peers, flags);
}

#[test]
#[cfg(unix)]
fn an_overloaded_relay_refuses_new_matches_and_not_a_returning_player() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "--set limits.load_percent=100");
    let (peers, flags) = in_play(&relay);
    let (address, fingerprint) = (relay.address, &relay.fingerprint);
    let load = format!(
        "load {address} --fingerprint {fingerprint} --matches 3 --players 60 --seconds 600"
    );
    let mut crowd = Process::start(folder.path(), &load);
    crowd.until("started");

    // The relay comes back with far less room, and takes one lobby before the crowd returns.
    crowd.signal("STOP");
    drop(relay);
    let again =
        format!("relay --listen {address} --data data --http 0 --set limits.load_percent=1");
    let relay = Server::start(folder.path(), &again);
    let mut waiting = relay.join("--match late --players 1 --console --set auto_start=false");
    waiting.until("joined");
    crowd.signal("CONT");
    eventually(|| (relay.metric("tercio_players") == 183.0).then_some(()));

    let refused = eventually(|| Some(relay.http("GET /readyz", "", "")).filter(|it| it.0 == 503));
    assert!(String::from_utf8(refused.1).unwrap().contains("overloaded"));
    assert_eq!(relay.api("POST /matches", r#"{"seats": [{}]}"#).1["reason"], "overloaded");
    waiting.type_line("/start");
    let newcomer = relay.join("--match late --spectate");
    come_back_and_finish(&relay, peers, flags);
    newcomer.finish().exits(3).complains("overloaded");
    waiting.finish().exits(3).complains("overloaded");
}
