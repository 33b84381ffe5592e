//! The door, and the players' key files, as earlier releases left them.

use std::fs;
use std::sync::Arc;

use quinn::crypto::rustls::QuicClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tercio_core::{decode_named, encode_named};
use tercio_quic::door::{Reply, Request};
use tercio_quic::{Description, Fingerprint, GateLimits, Identity};

use crate::samples::{self, assert_covers, assert_every_variant, bytes, cbor, typed};
use crate::trust::issue;
use crate::{PATIENCE, host};

/// What follows a frame's length.
fn unframed(frame: &[u8]) -> &[u8] {
    let (length, message) = frame.split_first_chunk().unwrap();
    assert_eq!(u32::from_le_bytes(*length) as usize, message.len());
    message
}

fn check_all<T: Serialize + DeserializeOwned>(all: &[Value], kind: &str) {
    let of_kind: Vec<_> = all.iter().filter(|sample| sample.get(kind).is_some()).collect();
    assert!(!of_kind.is_empty());
    for sample in of_kind {
        let frame = bytes(&sample["hex"]);
        let value: T = decode_named(unframed(&frame)).unwrap();
        assert_covers(&json!(value), &sample[kind]);
        assert_covers(&cbor(&encode_named(&value)), &cbor(unframed(&frame)));
    }
}

#[test]
fn all_that_is_said_at_the_door_keeps_its_meaning_and_its_fields() {
    let all = samples::all("wire/door.jsonl");
    check_all::<Request>(&all, "request");
    check_all::<Reply>(&all, "reply");
    check_all::<Description>(&all, "description");
    assert_every_variant::<Request>(&all, "request");
    assert_every_variant::<Reply>(&all, "reply");
}

#[test]
fn what_a_later_release_adds_at_the_door_is_passed_over() {
    let request = json!({ "list": { "game": "tally" } });
    assert!(matches!(decode_named(&encode_named(&request)), Ok(Request::List {})));
    let reply = json!({ "busy": { "message": "full", "retry_ms": 500 } });
    assert!(matches!(decode_named(&encode_named(&reply)), Ok(Reply::Busy { .. })));
}

#[test]
fn a_frozen_identity_file_keeps_its_fingerprint() {
    for list in samples::paths("keys/fingerprints.json") {
        for (name, fingerprint) in samples::read(&list)[0].as_object().unwrap() {
            let copy = tempfile::NamedTempFile::new().unwrap();
            fs::copy(list.with_file_name(name), copy.path()).unwrap();
            assert_eq!(
                json!(Identity::load_or_create(copy.path()).unwrap().fingerprint()),
                *fingerprint
            );
        }
    }
}

/// A caller made of quinn and rustls alone, so that nothing of it changes with this crate.
fn plain_caller(authority: &[u8], key_pem: &[u8], alpn: &[&str]) -> quinn::Endpoint {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(authority).unwrap()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(key_pem).unwrap();
    let pair = rcgen::KeyPair::try_from(&key).unwrap();
    let certificate = rcgen::CertificateParams::default().self_signed(&pair).unwrap();
    #[allow(deprecated, reason = "the crate is built on ring too")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let mut tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .unwrap()
        .with_root_certificates(roots)
        .with_client_auth_cert(vec![certificate.der().clone()], key)
        .unwrap();
    tls.alpn_protocols = alpn.iter().map(|name| name.as_bytes().to_vec()).collect();
    let mut caller = quinn::Endpoint::client(([127, 0, 0, 1], 0).into()).unwrap();
    let tls = QuicClientConfig::try_from(tls).unwrap();
    caller.set_default_client_config(quinn::ClientConfig::new(Arc::new(tls)));
    caller
}

#[tokio::test]
async fn a_frozen_knock_gets_in_even_from_a_caller_that_would_prefer_a_later_door() {
    let folder = tempfile::tempdir().unwrap();
    let (endpoint, mut admitted) =
        host("127.0.0.1:0", issue(folder.path(), "ours"), GateLimits::default());
    let authority = fs::read(folder.path().join("ours.pem")).unwrap();
    let list = &samples::paths("keys/fingerprints.json")[0];
    let (key, fingerprints) =
        (fs::read(list.with_file_name("ana.key")).unwrap(), samples::read(list));
    let all = samples::all("wire/door.jsonl");
    let welcome = all.iter().find(|it| it["reply"].get("welcome").is_some()).unwrap();
    for knock in all.iter().filter(|it| it["request"].get("join").is_some()) {
        let caller =
            plain_caller(&authority, &key, &["tercio/900", knock["alpn"].as_str().unwrap()]);
        let call = async {
            let connection =
                caller.connect(endpoint.address(), "localhost").unwrap().await.unwrap();
            let (mut send, mut receive) = connection.open_bi().await.unwrap();
            send.write_all(&bytes(&knock["hex"])).await.unwrap();
            let mut length = [0; 4];
            receive.read_exact(&mut length).await.unwrap();
            let mut reply = vec![0; u32::from_le_bytes(length) as usize];
            receive.read_exact(&mut reply).await.unwrap();
            (reply, admitted.recv().await.unwrap().key())
        };
        let (reply, proven) = tokio::time::timeout(PATIENCE, call).await.unwrap();
        assert_covers(&cbor(&reply), &welcome["reply"]);
        assert_eq!(proven, typed::<Fingerprint>(&fingerprints[0]["ana.key"]));
    }
}
