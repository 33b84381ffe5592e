//! A relay stops a referee that is in the middle of a tick.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tercio::net::{Client, Ending, MatchConfig, Options, Settings};
use tercio::relay::{Config, Relay};
use tercio::{Game, Header, SetupError, Simulation, Start, Tick};

static IS_STUCK: AtomicBool = AtomicBool::new(false);

/// A game whose referee never gets through its tenth tick.
#[derive(Clone, Serialize, Deserialize)]
struct Tarpit<const IS_REFEREE: bool>;

impl<const IS_REFEREE: bool> Simulation for Tarpit<IS_REFEREE> {
    const GAME: Game = Game::new("tarpit", 1);
    type Setup = ();
    type Command = ();
    type Input = ();
    type Event = ();

    fn new(_: &(), _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        if IS_REFEREE && tick.number() == 10 {
            IS_STUCK.store(true, SeqCst);
            while !tick.cancellation().is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
            IS_STUCK.store(false, SeqCst);
        }
    }
}

#[test]
fn deleting_a_match_stops_its_referee_within_a_tick_and_the_match_ends() {
    let data = tempfile::tempdir().unwrap();
    let mut config = Config::default();
    (config.listen, config.data) = ("127.0.0.1:0".into(), data.path().into());
    config.http = Some("127.0.0.1:0".into());
    let relay = Relay::builder(config).with_referee::<Tarpit<true>>().start().unwrap();
    let token = std::fs::read_to_string(data.path().join("http.token")).unwrap();
    let ask = |request: &str| -> serde_json::Value {
        let (mut stream, token) =
            (TcpStream::connect(relay.http_address().unwrap()).unwrap(), token.trim());
        let headers = format!("Host: relay\r\nAuthorization: Bearer {token}\r\nConnection: close");
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    let header = Header::of::<Tarpit<false>>(&(), Start::new(5, 20).with_players(2));
    let mut clients = [(); 2].map(|()| {
        let config = MatchConfig::new(header.clone(), Settings::default());
        let options = Options::new("pit").creating(config);
        Client::<Tarpit<false>>::join(&relay.address().to_string(), relay.fingerprint(), options)
            .unwrap()
    });
    let began = Instant::now();
    let mut play_until = |is_done: &dyn Fn(&Client<Tarpit<false>>) -> bool| {
        while !clients.iter().all(is_done) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            for client in &mut clients {
                client.update();
                while client.peer_mut().poll_event().is_some() {}
                client.peer().wait(Duration::from_millis(5));
            }
        }
    };

    play_until(&|_| IS_STUCK.load(SeqCst));
    let id = ask("GET /matches")["matches"][0]["id"].as_str().unwrap().to_owned();
    ask(&format!("DELETE /matches/{id}"));
    play_until(&|client| client.peer().ending().is_some());
    assert!(!IS_STUCK.load(SeqCst));
    // The match was told of its end, so the referee did not last until its players gave up.
    assert!(clients.iter().all(|it| matches!(it.peer().ending(), Some(Ending::Finished(_)))));
}
