//! A relay whose certificate is renewed, and its stored passwords.

use std::fs;
use std::path::Path;

use rcgen::{CertificateParams, KeyPair, date_time_ymd};

use crate::process::{Server, agree, eventually};
use crate::support::tercio;

const FLAGS: &str = "--certificate relay.pem --certificate-key relay.key";

/// Writes a certificate with a new key, valid between the starts of these years.
fn renew(folder: &Path, from: i32, until: i32) {
    let (mut params, key) =
        (CertificateParams::new(["127.0.0.1".into()]).unwrap(), KeyPair::generate().unwrap());
    (params.not_before, params.not_after) = (date_time_ymd(from, 1, 1), date_time_ymd(until, 1, 1));
    fs::write(folder.join("relay.pem"), params.self_signed(&key).unwrap().pem()).unwrap();
    fs::write(folder.join("relay.key"), key.serialize_pem()).unwrap();
}

#[test]
fn a_renewal_with_a_new_key_turns_no_player_away() {
    let folder = tempfile::tempdir().unwrap();
    renew(folder.path(), 2000, 3000);
    let mut relay = Server::relay(folder.path(), FLAGS);
    let (address, pinned) = (relay.address, format!("--fingerprint {}", relay.fingerprint));
    let list =
        |trust: &str| drop(tercio(folder.path(), &format!("matches {address} {trust}")).exits(0));
    let mut peers = [(); 2].map(|()| relay.join("--match m --bot --seconds 30 --console"));
    peers[0].until("started");

    renew(folder.path(), 2000, 3000);
    relay.process.signal("HUP");
    assert_ne!(relay.process.until("reloaded")["fingerprint"], *relay.fingerprint);
    list("--ca relay.pem");
    list(&pinned);

    fs::copy(folder.path().join("relay.pem"), folder.path().join("sound.pem")).unwrap();
    renew(folder.path(), 2000, 2001);
    relay.process.signal("HUP");
    assert!(relay.process.until("reload_failed")["message"].as_str().unwrap().contains("expired"));
    list("--ca sound.pem");

    drop(relay);
    renew(folder.path(), 2000, 3000);
    let again = format!("relay --listen {address} --data data --http 127.0.0.1:0 {FLAGS}");
    let relay = Server::start(folder.path(), &again);
    eventually(|| (relay.metric(r#"tercio_matches{phase="playing"}"#) == 1.0).then_some(()));
    peers.iter_mut().for_each(|peer| peer.type_line("/speed 60"));
    assert_eq!(agree(peers)[0]["confirmation"], "agreed");
}

#[test]
fn a_certificate_that_is_out_of_date_is_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    for (from, until, words) in [(2000, 2001, "expired"), (2999, 3000, "not valid yet")] {
        renew(folder.path(), from, until);
        let ran = tercio(folder.path(), &format!("relay --listen 127.0.0.1:0 {FLAGS}"));
        ran.exits(2).complains("relay.pem").complains(words);
    }
}

#[test]
fn a_password_still_guards_its_match_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    relay.join("--match m --password sesame").until("joined");
    drop(relay);
    let relay = Server::relay(folder.path(), "");
    relay.join("--match m --password other").finish().exits(3).complains("password is wrong");
    relay.join("--match m --password sesame").until("joined");
}
