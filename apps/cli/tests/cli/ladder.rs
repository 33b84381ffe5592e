//! What a ladder needs of a relay beyond a match: retries, results, webhooks and bans.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::openapi::check_webhook;
use crate::process::{Process, Server, agree, eventually};
use crate::relay::finished;
use crate::support::tercio;

const QUICK: &str = r#"{"seconds": 1, "seats": [{"account": "ana"}, {"account": "bo"}]}"#;
const LONG: &str = r#"{"seats": [{"account": "ana"}, {"account": "bo"}, {"account": "cy"}]}"#;

fn create(relay: &Server, body: &str) -> Value {
    let (status, created) = relay.api("POST /matches", body);
    assert_eq!(status, 201, "{created}");
    created
}

fn id(created: &Value) -> &str {
    created["id"].as_str().unwrap()
}

fn join(folder: &Path, created: &Value, seat: usize) -> Process {
    Process::start(folder, &format!("join {}", created["invites"][seat].as_str().unwrap()))
}

fn start(folder: &Path, created: &Value) -> [Process; 3] {
    let mut players = [0, 1, 2].map(|seat| join(folder, created, seat));
    players.iter_mut().for_each(|it| drop(it.until("started")));
    players
}

fn restart(relay: Server, folder: &Path, flags: &str) -> Server {
    let again = format!("relay --listen {} --data data --http 0 {flags}", relay.address);
    drop(relay);
    Server::start(folder, &again)
}

/// Answers each webhook with the status that is set, and keeps those that it has taken by their ids.
struct Receiver {
    flags: String,
    state: Arc<Mutex<(u16, BTreeMap<String, Value>)>>,
}

impl Receiver {
    fn answering(status: u16) -> Self {
        let (listener, state) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            Arc::new(Mutex::new((status, BTreeMap::new()))),
        );
        let receiver = Self {
            flags: format!("--webhook http://{}/", listener.local_addr().unwrap()),
            state: state.clone(),
        };
        let take = move |stream: TcpStream| -> Option<()> {
            let mut stream = BufReader::new(stream);
            let head: Vec<_> = (&mut stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let header = |name: &str| head.iter().find_map(|it| it.strip_prefix(name));
            let mut body = vec![0; header("content-length: ")?.parse().ok()?];
            stream.read_exact(&mut body).ok()?;
            let (status, events) = &mut *state.lock().unwrap();
            if *status == 204 {
                events.insert(
                    header("webhook-id: ")?.to_owned(),
                    serde_json::from_slice(&body).unwrap(),
                );
            }
            write!(stream.get_mut(), "HTTP/1.1 {status} \r\nConnection: close\r\n\r\n").ok()
        };
        std::thread::spawn(move || listener.incoming().flatten().for_each(|it| _ = take(it)));
        receiver
    }

    /// The data of the first event whose id starts so.
    fn wait(&self, start: &str) -> Value {
        let event = eventually(|| {
            Some(self.state.lock().unwrap().1.iter().find(|it| it.0.starts_with(start))?.1.clone())
        });
        check_webhook(&event);
        event["data"].clone()
    }
}

#[test]
fn a_request_with_the_same_key_gets_the_same_match_even_after_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let ask = |relay: &Server, key: &str, body| {
        let (status, answer) = relay.http(
            "POST /matches",
            &format!("{}\r\nIdempotency-Key: {key}", relay.token()),
            body,
        );
        (status, serde_json::from_slice::<Value>(&answer).unwrap())
    };
    let relay = Server::relay(folder.path(), "");
    let first = ask(&relay, "one", QUICK);
    let relay = restart(relay, folder.path(), "");
    assert_eq!(ask(&relay, "one", QUICK), first);
    assert_eq!(ask(&relay, "one", LONG).0, 422);
    assert_ne!(ask(&relay, "two", QUICK).1["tickets"], first.1["tickets"]);
    assert_eq!(relay.api("GET /matches", "").1["matches"].as_array().unwrap().len(), 2);
    agree([0, 1].map(|seat| join(folder.path(), &first.1, seat)));
}

#[test]
fn results_come_in_pages_in_the_order_in_which_they_ended() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let [first, second, third] = [(); 3].map(|()| create(&relay, QUICK));
    let page = |relay: &Server, query: &str| relay.api(&format!("GET /results?{query}"), "").1;
    let summaries = agree([0, 1].map(|seat| join(folder.path(), &third, seat)));
    for (count, ending) in [(1, &third), (2, &first), (3, &second)] {
        let request = if count == 2 { "/players/1" } else { "" };
        relay.api(&format!("DELETE /matches/{}{request}", id(ending)), "");
        eventually(|| (page(&relay, "")["next"] == count).then_some(()));
    }

    let relay = restart(relay, folder.path(), "");
    let [early, late, beyond] = ["limit=2", "after=2", "after=3"].map(|it| page(&relay, it));
    assert_eq!(
        [&early["matches"][0]["id"], &early["matches"][1]["id"], &late["matches"][0]["id"]],
        [&third["id"], &first["id"], &second["id"]]
    );
    assert_eq!(
        (&early["more"], &late["more"], beyond),
        (&true.into(), &false.into(), json!({ "matches": [], "next": 3, "more": false }))
    );
    let played = &early["matches"][0];
    assert_eq!(
        (&played["final_hash"], &played["roster"][1]["account"]),
        (&summaries[0]["final_hash"], &"bo".into())
    );
    assert!(finished(&relay, id(&first))["cancelled"].is_string());
    for wrong in ["limit=0", "limit=1001", "after=-1", "after=4", "page=2"] {
        assert_eq!(page(&relay, wrong)["reason"], "invalid");
    }
}

#[test]
fn the_start_a_leaver_and_the_result_arrive_through_an_outage_and_two_crashes() {
    let (folder, receiver) = (tempfile::tempdir().unwrap(), Receiver::answering(500));
    let relay = Server::relay(folder.path(), &receiver.flags);
    let created = create(&relay, LONG);
    let [mut ana, bo, _cy] = start(folder.path(), &created);
    relay.api(&format!("DELETE /matches/{}/players/2", id(&created)), "");
    ana.until("left");

    // Not even the outbox is needed while the match has its files.
    let again = format!("relay --listen {} --data data --http 0 {}", relay.address, receiver.flags);
    drop(relay);
    std::fs::remove_dir_all(folder.path().join("data/outbox")).unwrap();
    let relay = Server::start(folder.path(), &again);
    eventually(|| {
        (relay.api(&format!("GET /matches/{}", id(&created)), "").1["phase"] == "playing")
            .then_some(())
    });
    relay.api(&format!("DELETE /matches/{}", id(&created)), "");
    let summaries = agree([ana, bo]);

    let relay = restart(relay, folder.path(), &receiver.flags);
    receiver.state.lock().unwrap().0 = 204;
    let [started, left, ended] =
        ["started", "left", "finished"].map(|it| receiver.wait(&format!("{}-{it}", id(&created))));
    assert_eq!(
        (&started["match"]["id"], &left["player"]["account"], &left["reason"]),
        (&created["id"], &"cy".into(), &"removed".into())
    );
    assert_eq!(ended["match"]["final_hash"], summaries[0]["final_hash"]);
    eventually(|| (relay.metric("tercio_waiting_webhooks") == 0.0).then_some(()));
}

#[test]
fn a_removed_player_is_told_and_cannot_come_back_in_any_mode() {
    let modes = [
        json!({}),
        json!({ "topology": "mesh" }),
        json!({ "sync": "rollback" }),
        json!({ "sync": "state" }),
    ];
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let relay = Server::relay(folder.path(), "--referee");
    for settings in modes {
        let created = create(
            &relay,
            &json!({ "game": "arena", "seats": [{}, {}, {}], "settings": settings }).to_string(),
        );
        let [mut ana, bo, cy] = start(folder.path(), &created);
        assert_eq!(relay.api(&format!("DELETE /matches/{}/players/3", id(&created)), "").0, 404);
        assert_eq!(relay.api(&format!("DELETE /matches/{}/players/2", id(&created)), "").0, 202);
        cy.finish().exits(3).complains("operator removed");
        assert_eq!(ana.until("left")["reason"], "removed", "{settings}");
        join(elsewhere.path(), &created, 2).finish().exits(3).complains("operator removed");
        relay.api(&format!("DELETE /matches/{}", id(&created)), "");
        agree([ana, bo]);
    }
}

#[test]
fn a_match_whose_start_cannot_be_saved_still_tells_of_its_end() {
    let (folder, receiver) = (tempfile::tempdir().unwrap(), Receiver::answering(204));
    let relay = Server::relay(folder.path(), &receiver.flags);
    let created = create(&relay, QUICK);
    let obstacle = folder.path().join(format!("data/matches/{}.tercio", id(&created)));
    std::fs::create_dir(&obstacle).unwrap();
    let summaries = agree([0, 1].map(|seat| join(folder.path(), &created, seat)));
    let told = &receiver.wait(&format!("{}-finished", id(&created)))["match"];
    assert_eq!((&told["final_hash"], &told["replay"]), (&summaries[0]["final_hash"], &Value::Null));

    std::fs::remove_dir(&obstacle).unwrap();
    eventually(|| finished(&relay, id(&created))["replay"].as_str().map(drop));
}

#[test]
fn a_ban_removes_its_player_keeps_it_out_and_lasts_until_it_is_lifted() {
    let folder = tempfile::tempdir().unwrap();
    let ban = |relay: &Server, target: &str| {
        relay.api("POST /bans", &json!({ "target": target }).to_string())
    };
    let relay = Server::relay(folder.path(), "");
    let (created, waiting) = (create(&relay, LONG), create(&relay, QUICK));
    let [ana, bo, cy] = start(folder.path(), &created);
    let roster = relay.api(&format!("GET /matches/{}", id(&created)), "").1["roster"].clone();

    ban(&relay, &format!("key:{}", roster[2]["key"].as_str().unwrap()));
    cy.finish().exits(3).complains("operator removed");
    ban(&relay, "account:bo");
    bo.finish().exits(3).complains("operator removed");
    assert!(finished(&relay, id(&waiting))["cancelled"].as_str().unwrap().contains("removed"));
    assert_eq!(relay.api(&format!("POST /matches/{}/tickets", id(&waiting)), "").0, 400);
    assert_eq!(relay.api("POST /matches", QUICK).0, 403);
    drop(ana);
    let (_, everyone) =
        ban(&relay, &format!("address:{}/8", roster[0]["address"].as_str().unwrap()));

    let relay = restart(relay, folder.path(), "--set bans=account:dee");
    assert_eq!(
        relay.api(&format!("GET /matches/{}/replay", id(&waiting)), "").1["reason"],
        "no_replay"
    );
    let list = format!("matches {} --fingerprint {}", relay.address, relay.fingerprint);
    tercio(folder.path(), &list).exits(3).complains("banned this address");
    assert_eq!(relay.api("GET /bans", "").1["bans"][2]["target"], "address:127.0.0.0/8");
    assert_eq!(
        [(); 2].map(|()| relay.api(&format!("DELETE /bans/{}", id(&everyone)), "").0),
        [200, 404]
    );
    tercio(folder.path(), &list).exits(0);
    assert_eq!(relay.api("POST /matches", r#"{"seats": [{"account": "dee"}]}"#).0, 403);
    assert_eq!(ban(&relay, "address:nowhere").0, 400);
    assert_eq!(ban(&relay, &"a".repeat(5000)).0, 413);
}

#[test]
fn a_setting_that_cannot_work_stops_the_relay_at_its_start() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("short"), "whsec_AAAA").unwrap();
    for (flags, words) in [
        ("--webhook ladder.example.org", "no URL"),
        ("--webhook http://127.0.0.1:9/ --set webhook_secret_file=short", "at least 24 bytes"),
        ("--webhook http://127.0.0.1:9/ --set webhook_secret_file=typo", "there is no typo"),
        ("--bucket replays", "s3://BUCKET/PREFIX"),
        ("--set prune_replays=true", "needs bucket"),
        ("--set bans=ana", "account:NAME"),
    ] {
        tercio(folder.path(), &format!("relay --listen 0 {flags}")).exits(2).complains(words);
    }
}
