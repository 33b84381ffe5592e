//! `tercio relay`, as an operator and a matchmaker use it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tercio::math::Dice;

use crate::process::{Process, Server, agree, eventually, verifies};
use crate::support::{command, tercio};

fn replays(folder: &Path) -> usize {
    fs::read_dir(folder.join("data/replays")).unwrap().count()
}

fn pair(relay: &Server, flags: &str) -> [Process; 2] {
    let mut peers = [relay.join(flags), relay.join(flags)];
    peers[0].until("started");
    peers
}

pub fn finished(relay: &Server, id: &str) -> Value {
    eventually(|| {
        Some(relay.api(&format!("GET /matches/{id}"), "").1)
            .filter(|found| found["phase"] == "finished")
    })
}

#[test]
fn a_relay_killed_at_random_moments_loses_no_match() {
    let folder = tempfile::tempdir().unwrap();
    let mut relay = Server::relay(folder.path(), "");
    let matches = [("a", 20), ("b", 40), ("c", 60)];
    let matches = matches.map(|(name, seconds)| {
        pair(&relay, &format!("--match {name} --bot --seconds {seconds} --speed 20"))
    });
    let (first_start, mut dice) = (relay.listening.clone(), Dice::new(6, 0));
    let again = format!("relay --listen {} --data data --http 0", relay.address);
    for _ in 0..4 {
        std::thread::sleep(Duration::from_millis(dice.below(900).into()));
        drop(relay);
        relay = Server::start(folder.path(), &again);
        assert_eq!(relay.listening["fingerprint"], first_start["fingerprint"]);
    }
    assert!(relay.metric("tercio_restored_matches_total") > 0.0);

    let summaries = matches.map(|peers| agree(peers).remove(0));
    eventually(|| (replays(folder.path()) == 3).then_some(()));
    let verify = format!(
        "verify data/replays --strict --json --signed-by {}",
        first_start["signing_key"].as_str().unwrap()
    );
    let lines = tercio(folder.path(), &verify).exits(0).records();
    for (summary, (name, turns)) in summaries.iter().zip([("a", 200), ("b", 400), ("c", 600)]) {
        let line = lines.iter().find(|line| line["match"] == name).unwrap();
        assert_eq!((&line["turns"], &line["final_hash"]), (&turns.into(), &summary["final_hash"]));
    }
}

#[test]
fn a_matchmaker_gives_out_tickets_and_reads_a_signed_result() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "--referee --set players_create_matches=false");
    let wanted = json!({
        "name": "../final\n1", "seconds": 10, "settings": { "speed_permille": 20_000 }, "setup": { "army": 5 },
        "seats": [{ "account": "ana" }, { "account": "bo" }], "password": "only-to-watch",
    });
    assert_eq!(relay.http("POST /matches", "a-wrong-token", &wanted.to_string()).0, 401);
    assert_eq!(relay.api("POST /matches", &wanted.to_string()).0, 201);
    assert_eq!(relay.api("POST /matches", &wanted.to_string()).0, 409);
    let (_, created) = relay.api("POST /matches", &wanted.to_string().replace(r"../final\n1", "m"));
    let (id, tickets) = (
        created["id"].as_str().unwrap(),
        [0, 1].map(|seat| created["tickets"][seat].as_str().unwrap()),
    );

    relay.join("--match own").finish().exits(3).complains("only its matchmaker");
    relay
        .join("--match m --ticket forged")
        .finish()
        .exits(3)
        .complains("ticket is not for this match");
    relay.join("--match m --password only-to-watch").finish().exits(3).complains("ticket");
    assert_eq!(relay.api(&format!("GET /matches/{id}/replay"), "").0, 409);
    let summaries = agree(
        [1, 0].map(|seat| relay.join(&format!("--match m --bot --ticket {}", tickets[seat]))),
    );
    assert_eq!(summaries[0]["player"], 1);

    let result = finished(&relay, id);
    assert_eq!(
        (&result["confirmation"], &result["outcome"]),
        (&"refereed".into(), &summaries[0]["outcome"])
    );
    let replay =
        relay.http(&format!("GET {}", result["replay"].as_str().unwrap()), &relay.token(), "").1;
    fs::write(folder.path().join("m.tercio"), replay).unwrap();
    let key = relay.listening["signing_key"].as_str().unwrap();
    let line = verifies(folder.path(), &format!("m.tercio --signed-by {key}"), &summaries[0]);
    assert_eq!(
        (&line["created_by"], &line["seats"][1]["account"]),
        (&"matchmaker".into(), &"bo".into())
    );
    assert!(!line.to_string().contains(tickets[0]) && !line.to_string().contains("only-to-watch"));
    tercio(folder.path(), &format!("verify m.tercio --signed-by {}", relay.fingerprint)).exits(1);

    drop(relay);
    let relay = Server::relay(folder.path(), "");
    assert_eq!(finished(&relay, id)["outcome"], result["outcome"]);
    let open = relay.api("GET /matches", "").1;
    assert_eq!(open["matches"][0]["name"], "../final\n1", "the open lobby outlives the crash");

    let named = ["--fingerprint", &relay.fingerprint, "--match", "../own\n1", "--json"];
    let address = relay.address.to_string();
    let mut waiting =
        Process::spawn(folder.path(), command(["join", &address].iter().chain(&named)));
    waiting.until("joined");
    let listed =
        tercio(folder.path(), &format!("matches {address} --fingerprint {}", relay.fingerprint));
    assert!(listed.exits(0).stdout.contains(r"../own\n1"), "a name stays text");
}

#[test]
fn each_limit_gives_a_refusal_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |limit: &str, flags: &str, words: &str| {
        let relay = Server::relay(folder.path(), &format!("--set {limit}"));
        relay.join(&format!("--match new {flags}")).finish().exits(3).complains(words);
        relay
    };
    refusal("match_limits.seats=2", "--players 3", "number of seats is 3; the limit is 2");
    refusal("match_limits.setup_bytes=100", "", "the limit is 100");
    refusal("match_limits.turns_per_second=20", "--speed 3", "the limit is 20");

    let relay = Server::relay(folder.path(), "--set limits.lobbies=1 --set limits.lobby_seconds=2");
    let mut waiting = relay.join("--match first");
    waiting.until("joined");
    relay.join("--match second").finish().exits(3).complains("limit of 1 open lobbies");
    assert_eq!(
        (relay.http("GET /readyz", "", "").0, relay.http("GET /healthz", "", "").0),
        (503, 200)
    );
    assert_eq!(relay.metric(r#"tercio_refusals_total{reason="lobbies"}"#), 1.0);
    waiting.finish().exits(3);
    eventually(|| (relay.http("GET /readyz", "", "").0 == 200).then_some(()));
    drop(relay);

    fs::write(folder.path().join("data/replays/old.tercio"), [0; 100]).unwrap();
    refusal("limits.disk_bytes=99", "", "99 bytes of disk");
}

#[test]
fn play_goes_on_when_the_journal_cannot_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let (relay, journals) = (Server::relay(folder.path(), ""), folder.path().join("data/matches"));
    let mut first = relay.join("--match m --seconds 80 --speed 20");
    first.until("joined");
    fs::remove_dir_all(&journals).unwrap();
    let mut peers = [first, relay.join("--match m")];
    peers[0].until("progress");
    eventually(|| (relay.metric("tercio_failing_journals") == 1.0).then_some(()));
    fs::create_dir(&journals).unwrap();
    let summaries = agree(peers);
    eventually(|| (replays(folder.path()) == 1).then_some(()));
    verifies(folder.path(), "data/replays", &summaries[0]);
}

#[test]
#[cfg(unix)]
fn a_hung_disk_write_and_a_frozen_reader_hold_up_no_match() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let wanted = json!({ "name": "stuck", "seconds": 80, "settings": { "speed_permille": 20_000 }, "seats": [{}] });
    let (_, created) = relay.api("POST /matches", &wanted.to_string());
    // Opening a pipe that nobody reads never returns.
    let journal = format!("data/matches/{}.tercio", created["id"].as_str().unwrap());
    let made = std::process::Command::new("mkfifo").arg(folder.path().join(journal)).status();
    assert!(made.unwrap().success());
    let ticket = created["tickets"][0].as_str().unwrap();
    let mut player = relay.join(&format!("--match stuck --bot --ticket {ticket}"));
    let tickets = format!("POST /matches/{}/tickets", created["id"].as_str().unwrap());
    let (_, issued) = relay.api(&tickets, "");
    let ticket = issued["ticket"].as_str().unwrap();
    let mut frozen = relay.join(&format!("--match stuck --spectate --ticket {ticket}"));
    frozen.until("joined");
    frozen.signal("STOP");
    player.until("progress");
    eventually(|| (relay.metric("tercio_failing_journals") == 1.0).then_some(()));

    let summaries = agree(pair(&relay, "--match sound --bot --seconds 20 --speed 20"));
    eventually(|| (replays(folder.path()) == 1).then_some(()));
    verifies(folder.path(), "data/replays", &summaries[0]);
    assert_eq!(player.finish().exits(0).summary()["turns"], 800);
}

#[test]
#[cfg(unix)]
fn sigterm_refuses_new_matches_and_lets_running_ones_finish() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let mut peers = pair(&relay, "--match m --seconds 30 --console");
    relay.process.signal("TERM");
    eventually(|| (relay.http("GET /readyz", "", "").0 == 503).then_some(()));
    relay.join("--match late").finish().exits(3).complains("shutting down");
    assert_eq!(replays(folder.path()), 0);
    peers.iter_mut().for_each(|peer| peer.type_line("/speed 60"));
    let summaries = agree(peers);
    let log = relay.process.finish().exits(0).stderr;
    assert!(
        log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok())
            && log.contains("match ended")
    );
    verifies(folder.path(), "data/replays", &summaries[0]);
    assert_eq!(fs::read_dir(folder.path().join("data/matches")).unwrap().count(), 0);
    for secret in ["keys/tls.key", "keys/signing.key", "keys/marking.key", "http.token"] {
        assert_eq!(
            folder.path().join("data").join(secret).metadata().unwrap().permissions().mode()
                & 0o077,
            0
        );
    }
}

#[test]
fn flags_override_the_environment_which_overrides_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("relay.toml");
    fs::write(&file, "\u{feff}listen = '1'\r\nhttp = '1'\r\ndata = 'here'\r\n[limits]\r\nmatches = 1\r\nlobbies = 1\r\n").unwrap();
    let output =
        command("relay --print-config --json --listen 3 --set limits.matches=3".split(' '))
            .envs([
                ("TERCIO_LISTEN", "2"),
                ("TERCIO_HTTP", "2"),
                ("TERCIO_SET", "limits.matches=2, limits.lobbies=2"),
            ])
            .env("TERCIO_CONFIG", &file)
            .output();
    let config: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let found = json!([
        config["listen"],
        config["http"],
        config["limits"]["matches"],
        config["limits"]["lobbies"],
        config["data"]
    ]);
    assert_eq!(found, json!(["3", "2", 3, 2, folder.path().join("here")]));

    fs::write(&file, "listen = 7450\nhttp = 7451\n").unwrap();
    let ran = tercio(folder.path(), "relay --config relay.toml --print-config --json").exits(0);
    assert_eq!(json!([ran.summary()["listen"], ran.summary()["http"]]), json!(["7450", "7451"]));

    fs::write(&file, "[limits]\nmatchs = 1\n").unwrap();
    tercio(folder.path(), "relay --config relay.toml")
        .exits(2)
        .complains("line 2")
        .complains("`matches`");
    let _running = Server::relay(folder.path(), "");
    tercio(folder.path(), "relay --data data --listen 0").exits(2).complains("another relay");
}

#[test]
fn load_holds_its_players_and_reports_their_turns() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let args = format!(
        "load {} --fingerprint {} --matches 3 --players 4 --seconds 2",
        relay.address, relay.fingerprint
    );
    let mut load = Process::start(folder.path(), &args);
    load.until("started");
    let summary = load.finish().exits(0).summary();
    assert_eq!((&summary["players"], &summary["dropped"]), (&12.into(), &0.into()));
    assert!(summary["turn_late_p99_ms"].is_number() && relay.metric("tercio_turns_total") >= 60.0);
}
