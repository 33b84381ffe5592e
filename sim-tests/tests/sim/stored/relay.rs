//! What operators and matchmakers of earlier releases rely on: the configuration, the data folder,
//! the HTTP API and the metrics.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tercio::net::{Client, Identity, Options};
use tercio::relay::{Config, Relay};
use tercio::replay::{Status, Verifier};

use super::tally::{STOP, Tally};
use super::{assert_covers, fixtures, read_json, typed};

/// A relay on a copy of a stored data folder.
struct Reopened {
    relay: Relay,
    data: TempDir,
}

impl Reopened {
    fn start(stored: &Path, meddle: impl FnOnce(&Path)) -> Self {
        Self::with_config(Config::default(), stored, meddle)
    }

    fn with_config(config: Config, stored: &Path, meddle: impl FnOnce(&Path)) -> Self {
        let data = tempfile::tempdir().unwrap();
        copy_folder(&stored.join("data"), data.path());
        meddle(data.path());
        let config = on_loopback(config, data.path());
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

    /// Joins with the match's name and the credentials that `expected.json` gives.
    fn join(&self, given: &Value, adjust: impl FnOnce(Options) -> Options) -> Client<Tally> {
        let mut options = Options::new(given["name"].as_str().unwrap());
        if let Some(ticket) = given["ticket"].as_str() {
            options = options.with_ticket(ticket);
        }
        if let Some(password) = given["password"].as_str() {
            options = options.with_password(password);
        }
        let address = self.relay.address().to_string();
        Client::join(&address, self.relay.fingerprint(), adjust(options)).unwrap()
    }

    /// The players of the match that was under way come back as new processes, and end it.
    fn finish_match(&self, keys: &Path, running: &Value) {
        let mut players = [0, 1].map(|seat| {
            let player = &running["players"][seat];
            let key = self.data.path().join(format!("player-{seat}.key"));
            fs::copy(keys.join(player["key"].as_str().unwrap()), &key).unwrap();
            self.join(&player["knock"], |it| {
                it.with_identity(Identity::load_or_create(key).unwrap())
            })
        });
        play_until(&mut players, |player| player.send(&STOP).is_ok());
        play_until(&mut players, |player| player.peer().ending().is_some());
        assert_eq!(json!(players[0].state().unwrap().sums), running["sums"]);

        let file = self.replay_once_stored(running["id"].as_str().unwrap());
        let verifier = Verifier::new().with_signer(self.relay.signing_key());
        let verified = verifier.verify::<Tally>(&file[..]).unwrap();
        assert_eq!(verified.status(), Status::Ok, "{verified:?}");
        assert_covers(&json!(verified.provenance()), &running["provenance"]);
    }

    fn admits_spectator(&self, given: &Value) -> bool {
        let mut spectator = [self.join(given, Options::spectating)];
        play_until(&mut spectator, |it| {
            it.peer().ending().is_some() || it.peer().lobby().is_some()
        });
        spectator[0].peer().lobby().is_some()
    }

    /// `{id}` in a request stands for the match that was last created.
    fn check_exchanges(&self, exchanges: &[Value]) {
        let mut id = String::new();
        for exchange in exchanges {
            let request = exchange["request"].as_str().unwrap().replace("{id}", &id);
            let body = exchange.get("body").map(Value::to_string).unwrap_or_default();
            let (status, answer) = self.ask(&request, &body, exchange["token"] != false);
            assert_eq!(status, exchange["status"], "{request}: {}", answer.escape_ascii());
            if let Some(stored) = exchange.get("answer") {
                let answer: Value = serde_json::from_slice(&answer).unwrap();
                assert_covers(&answer, stored);
                if status == 201 {
                    id = typed(&answer["id"]);
                }
            }
        }
    }

    fn check_metrics(&self, stored: &str) {
        let metrics = String::from_utf8(self.ask("GET /metrics", "", false).1).unwrap();
        let has = |start: &str| {
            metrics.lines().any(|line| line == start || line.starts_with(&format!("{start} ")))
        };
        assert_eq!(stored.lines().find(|start| !has(start)), None, "{metrics}");
    }
}

fn on_loopback(mut config: Config, data: &Path) -> Config {
    (config.listen, config.http) = ("127.0.0.1:0".into(), Some("127.0.0.1:0".into()));
    config.data = data.into();
    config
}

/// Runs frames until `is_done` has held once for each client.
fn play_until(clients: &mut [Client<Tally>], mut is_done: impl FnMut(&mut Client<Tally>) -> bool) {
    let (began, mut done) = (Instant::now(), vec![false; clients.len()]);
    while done.contains(&false) {
        assert!(began.elapsed() < Duration::from_secs(60), "the match does not get on");
        for (client, done) in clients.iter_mut().zip(&mut done) {
            client.peer().wait(Duration::from_millis(10));
            client.update();
            *done = *done || is_done(client);
        }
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
fn a_relay_takes_over_a_stored_data_folder_and_answers_as_it_did() {
    for expected in fixtures("relay/expected.json") {
        let (stored, expected) = (expected.parent().unwrap(), &read_json(&expected)[0]);
        let reopened = Reopened::start(stored, |_| {});
        assert_eq!(json!(reopened.relay.fingerprint()), expected["fingerprint"]);
        assert_eq!(json!(reopened.relay.signing_key()), expected["signing_key"]);
        reopened.finish_match(&stored.join("../keys"), &expected["running"]);
        assert!(reopened.admits_spectator(&expected["lobby"]["right"]));
        assert!(!reopened.admits_spectator(&expected["lobby"]["wrong"]));
        reopened.check_exchanges(&read_json(&stored.join("http.jsonl")));
        reopened.check_metrics(&fs::read_to_string(stored.join("metrics.txt")).unwrap());
    }
}

#[test]
fn stored_bans_results_and_lobbies_are_kept_and_a_stored_webhook_is_sent() {
    for kept in fixtures("relay/kept.jsonl") {
        let (receiver, mut config) = (TcpListener::bind("127.0.0.1:0").unwrap(), Config::default());
        config.webhook = Some(format!("http://{}/", receiver.local_addr().unwrap()));
        let exchanges = read_json(&kept);
        let reopened = Reopened::with_config(config, kept.parent().unwrap(), |_| {});
        reopened.check_exchanges(&exchanges);

        let id: String = typed(&exchanges[1]["answer"]["matches"][0]["id"]);
        let head = BufReader::new(receiver.accept().unwrap().0).lines().map(Result::unwrap);
        assert!(
            head.take_while(|it| !it.is_empty())
                .any(|it| it.starts_with(&format!("webhook-id: {id}")))
        );
    }
}

#[test]
fn a_match_of_a_later_format_is_left_as_it_is() {
    let reopened = Reopened::start(&fixtures("relay")[0], |data| {
        let files = fs::read_dir(data.join("matches")).unwrap().map(|it| it.unwrap().path());
        for path in files.filter(|path| path.extension().unwrap() == "match") {
            let mut file: ciborium::Value =
                ciborium::from_reader(&*fs::read(&path).unwrap()).unwrap();
            let mut fields = file.as_map_mut().unwrap().iter_mut();
            fields.find(|(key, _)| key.as_text() == Some("format")).unwrap().1 = 900.into();
            ciborium::into_writer(&file, fs::File::create(path).unwrap()).unwrap();
        }
    });
    assert_eq!(reopened.ask("GET /matches", "", true), (200, b"{\"matches\":[]}\n".to_vec()));
    let count = |folder: &Path| fs::read_dir(folder.join("matches")).unwrap().count();
    assert_eq!(count(reopened.data.path()), count(&fixtures("relay/data")[0]));
}

#[test]
fn stored_configurations_keep_their_values_and_between_them_have_every_key() {
    let texts = fixtures("relay/relay.toml").into_iter().map(|it| fs::read_to_string(it).unwrap());
    let mut stored = Vec::new();
    for text in texts {
        let (config, values): (Config, Value) =
            (toml::from_str(&text).unwrap(), toml::from_str(&text).unwrap());
        assert_covers(&json!(config), &values);
        // It starts with these limits. The files that it names are not among the fixtures.
        let data = tempfile::tempdir().unwrap();
        let mut config = on_loopback(config, data.path());
        (config.certificate, config.certificate_key, config.http_token_file) = (None, None, None);
        (config.web_root, config.keys, config.webhook_secret_file) = (None, None, None);
        (config.bucket, config.prune_replays, config.agones) = (None, false, None);
        Relay::builder(config).start().unwrap();
        stored.push(values);
    }
    let today = json!(Config::default());
    for table in ["", "/limits", "/match_limits"] {
        for key in today.pointer(table).unwrap().as_object().unwrap().keys() {
            let path = format!("{table}/{key}");
            assert!(stored.iter().any(|it| it.pointer(&path).is_some()), "no sample has {path}");
        }
    }
}
