//! What a relay serves to browsers, and what it keeps from them. `scripts/test-web` has real ones.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use tempfile::TempDir;

use crate::process::{Process, Server, agree};
use crate::support::tercio;

fn with_site() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("site")).unwrap();
    for (name, text) in [("index.html", "page"), ("a.wasm", "plain"), ("a.wasm.gz", "packed")] {
        fs::write(folder.path().join("site").join(name), text).unwrap();
    }
    folder
}

/// Sends a request and then `more`, and returns all that comes until the relay closes, in lower case.
fn ask(relay: &Server, path: &str, headers: &str, more: &[u8]) -> String {
    let mut stream = TcpStream::connect(relay.listening["web"].as_str().unwrap()).unwrap();
    stream
        .write_all(
            &[format!("GET {path} HTTP/1.1\r\nHost: relay\r\n{headers}\r\n").as_bytes(), more]
                .concat(),
        )
        .unwrap();
    let mut response = Vec::new();
    let _ = stream.read_to_end(&mut response);
    String::from_utf8_lossy(&response).to_lowercase()
}

#[test]
fn the_page_has_its_types_and_compression_and_no_path_leads_to_a_secret() {
    let folder = with_site();
    let relay = Server::relay(folder.path(), "--web 0 --web-root site");
    let get = |path| ask(&relay, path, "Accept-Encoding: gzip\r\nConnection: close\r\n", b"");
    for (path, parts) in [
        ("/", ["text/html", "referrer-policy: no-referrer", "\r\n\r\npage"]),
        ("/a.wasm", ["application/wasm", "content-encoding: gzip", "\r\n\r\npacked"]),
    ] {
        assert!(parts.iter().all(|it| get(path).contains(it)), "{}", get(path));
    }
    for path in [
        "/../data/http.token",
        "/%2e%2e/data/http.token",
        "/..%2fdata/http.token",
        "/metrics",
        "/matches",
    ] {
        assert!(get(path).starts_with("http/1.1 404"), "{}", get(path));
    }
    assert!(!get("/relay.json").contains("access-control"));
}

#[test]
fn a_websocket_that_sends_nonsense_is_closed() {
    let folder = with_site();
    let relay = Server::relay(folder.path(), "--web 0");
    let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    // An unknown kind, a claim that is too long, and a frame of a terabyte.
    let frames: [&[u8]; 3] = [
        b"\x82\x81\0\0\0\0\x09",
        b"\x82\x85\0\0\0\0\x01\xff\xff\xff\xff",
        b"\x82\xff\0\0\x01\0\0\0\0\0\0\0\0\0",
    ];
    frames
        .into_iter()
        .for_each(|it| assert!(ask(&relay, "/socket", upgrade, it).starts_with("http/1.1 101")));
    assert_eq!(relay.metric("tercio_connections"), 0.0);
}

#[test]
fn a_seats_link_serves_as_its_invitation() {
    let folder = with_site();
    let relay = Server::relay(folder.path(), "--web 0 --web-root site");
    let (_, created) = relay.api("POST /matches", r#"{"seats": [{}], "seconds": 1}"#);
    let link = created["links"][0].as_str().unwrap_or_else(|| panic!("{created}"));
    assert!(link.starts_with(&format!("{}#", relay.listening["page"].as_str().unwrap())));
    let mut player = Process::start(folder.path(), &format!("join {link} --bot"));
    assert_eq!(player.until("joined")["link"], created["link"]);
    agree([player]);
}

#[test]
fn a_relay_does_not_start_if_it_would_give_a_secret_away() {
    let folder = with_site();
    for (flags, cause) in [
        ("--web 0 --web-root .", "which anyone could then download"),
        ("--web 192.0.2.1:0", "unencrypted"),
        ("--web 0 --web-root absent", "web_root absent"),
        ("--web 0 --web-url example.org", "https://HOST/"),
        ("--web-root site", "need web"),
    ] {
        let ran = tercio(folder.path(), &format!("relay --listen 127.0.0.1:0 {flags}")).exits(2);
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
}
