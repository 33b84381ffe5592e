//! What operators and matchmakers of earlier releases rely on: the configuration, the data folder,
//! the HTTP API and the metrics.

#[path = "../../../samples.rs"]
mod samples;
mod tally;

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tercio_core::{decode_named, encode_named};
use tercio_quic::Identity;
use tercio_replay::{Status, Verifier};

use self::samples::{assert_covers, typed};
use self::tally::{STOP, Tally, Visitor, play_until};
use crate::meta::MatchFile;
use crate::{Config, Relay};

/// A relay on a copy of a frozen data folder.
struct Reopened {
    relay: Relay,
    data: TempDir,
}

impl Reopened {
    fn start(frozen: &Path, meddle: impl FnOnce(&Path)) -> Self {
        let data = tempfile::tempdir().unwrap();
        copy_folder(&frozen.join("data"), data.path());
        meddle(data.path());
        let (listen, http) = ("127.0.0.1:0".into(), Some("127.0.0.1:0".into()));
        let config = Config { listen, http, data: data.path().into(), ..Config::default() };
        Self { relay: Relay::builder(config).start().unwrap(), data }
    }

    /// The status and the body of the answer.
    fn ask(&self, request: &str, body: &str, has_token: bool) -> (u16, Vec<u8>) {
        let token = fs::read_to_string(self.data.path().join("http.token")).unwrap();
        let (token, length) = (if has_token { token.trim() } else { "none" }, body.len());
        let mut stream = TcpStream::connect(self.relay.http_address().unwrap()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let request = format!(
            "{request} HTTP/1.1\r\nHost: relay\r\nAuthorization: Bearer {token}\r\n\
             Content-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let head = answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer.split_off(head + 4))
    }

    fn replay_once_stored(&self, id: &str) -> Vec<u8> {
        let began = Instant::now();
        loop {
            match self.ask(&format!("GET /matches/{id}/replay"), "", true) {
                (200, file) => return file,
                (status, _) => assert!(status == 409 && began.elapsed().as_secs() < 60, "{status}"),
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The players of the match that was under way come back as new processes, and end it.
    fn finish_match(&self, keys: &Path, running: &Value) {
        let mut players = [0, 1].map(|seat| {
            let player = &running["players"][seat];
            let key = self.data.path().join(format!("player-{seat}.key"));
            fs::copy(keys.join(player["key"].as_str().unwrap()), &key).unwrap();
            Visitor::join(&self.relay, typed(&player["knock"]), Identity::load_or_create(key).ok())
        });
        play_until(&mut players, |player| player.send(STOP));
        play_until(&mut players, Visitor::has_ended);
        assert_eq!(json!(players[0].client.state().unwrap().sums), running["sums"]);

        let file = self.replay_once_stored(running["id"].as_str().unwrap());
        let verifier = Verifier::new().with_signer(self.relay.signing_key());
        let verified = verifier.verify::<Tally>(&file[..]).unwrap();
        assert_eq!(verified.status(), Status::Ok, "{verified:?}");
        assert_covers(&json!(verified.provenance()), &running["provenance"]);
    }

    fn admits_spectator(&self, knock: &Value) -> bool {
        let mut spectator = [Visitor::join(&self.relay, typed(knock), None)];
        let is_in = |it: &Visitor| it.session.read(|peer| peer.lobby().is_some());
        play_until(&mut spectator, |it| it.has_ended() || is_in(it));
        is_in(&spectator[0])
    }

    /// `{id}` in a request stands for the match that was last created.
    fn check_exchanges(&self, exchanges: &[Value]) {
        let mut id = String::new();
        for exchange in exchanges {
            let request = exchange["request"].as_str().unwrap().replace("{id}", &id);
            let body = exchange.get("body").map(Value::to_string).unwrap_or_default();
            let (status, answer) = self.ask(&request, &body, exchange["token"] != false);
            assert_eq!(status, exchange["status"], "{request}: {}", answer.escape_ascii());
            if let Some(frozen) = exchange.get("answer") {
                let answer: Value = serde_json::from_slice(&answer).unwrap();
                assert_covers(&answer, frozen);
                if status == 201 {
                    id = typed(&answer["id"]);
                }
            }
        }
    }

    fn check_metrics(&self, frozen: &str) {
        let metrics = String::from_utf8(self.ask("GET /metrics", "", false).1).unwrap();
        let has = |start: &str| {
            metrics.lines().any(|line| line == start || line.starts_with(&format!("{start} ")))
        };
        assert_eq!(frozen.lines().find(|start| !has(start)), None, "{metrics}");
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

#[test]
fn a_relay_takes_over_a_frozen_data_folder_and_answers_as_it_did() {
    for expected in samples::paths("relay/expected.json") {
        let (frozen, expected) = (expected.parent().unwrap(), &samples::read(&expected)[0]);
        let reopened = Reopened::start(frozen, |_| {});
        assert_eq!(json!(reopened.relay.fingerprint()), expected["fingerprint"]);
        assert_eq!(json!(reopened.relay.signing_key()), expected["signing_key"]);
        reopened.finish_match(&frozen.join("../keys"), &expected["running"]);
        assert!(reopened.admits_spectator(&expected["lobby"]["right"]));
        assert!(!reopened.admits_spectator(&expected["lobby"]["wrong"]));
        reopened.check_exchanges(&samples::read(&frozen.join("http.jsonl")));
        reopened.check_metrics(&fs::read_to_string(frozen.join("metrics.txt")).unwrap());
    }
}

#[test]
fn a_match_of_a_later_format_is_left_as_it_is() {
    let reopened = Reopened::start(&samples::paths("relay")[0], |data| {
        let files = fs::read_dir(data.join("matches")).unwrap().map(|it| it.unwrap().path());
        for path in files.filter(|path| path.extension().unwrap() == "match") {
            let filed: MatchFile = decode_named(&fs::read(&path).unwrap()).unwrap();
            fs::write(path, encode_named(&MatchFile { format: 900, ..filed })).unwrap();
        }
    });
    assert_eq!(reopened.ask("GET /matches", "", true), (200, b"{\"matches\":[]}\n".to_vec()));
    let count = |folder: &Path| fs::read_dir(folder.join("matches")).unwrap().count();
    assert_eq!(count(reopened.data.path()), count(&samples::paths("relay/data")[0]));
}

#[test]
fn frozen_configurations_keep_their_values_and_between_them_have_every_key() {
    let texts =
        samples::paths("relay/relay.toml").into_iter().map(|it| fs::read_to_string(it).unwrap());
    let mut frozen = Vec::new();
    for text in texts {
        let (config, values): (Config, Value) =
            (toml::from_str(&text).unwrap(), toml::from_str(&text).unwrap());
        config.validate().unwrap();
        assert_covers(&json!(config), &values);
        frozen.push(values);
    }
    let today = json!(Config::default());
    for table in ["", "/limits", "/match_limits"] {
        for key in today.pointer(table).unwrap().as_object().unwrap().keys() {
            let path = format!("{table}/{key}");
            assert!(frozen.iter().any(|it| it.pointer(&path).is_some()), "no sample has {path}");
        }
    }
}
