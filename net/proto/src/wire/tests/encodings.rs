//! Each frozen message and datagram keeps its meaning and its bytes.

use serde_json::{Value, json};
use tercio_core::{Entry, decode, encode_named};

use super::samples::{self, assert_covers, assert_every_variant, bytes, cbor, typed};
use crate::config::Settings;
use crate::ledger::Presence;
use crate::lobby::Request;
use crate::version::Version;
use crate::wire::{Datagram, Hello, ItemKind, Message, Part, Stand, Up, check_of, tag_of};

fn version(sample: &Value) -> Version {
    Version::from_number(typed(&sample["version"])).unwrap()
}

#[test]
fn a_frozen_message_keeps_its_meaning_and_its_bytes() {
    for sample in samples::all("wire/messages.jsonl") {
        let frozen = bytes(&sample["hex"]);
        let message = version(&sample).decode_message(&frozen).unwrap();
        assert_covers(&json!(message), &sample["message"]);

        // From `named_from` on there is CBOR, which may have gained fields.
        let today = version(&sample).encode_message(&message);
        let named_from = sample["named_from"].as_u64().map(|at| at as usize);
        let [today, frozen] =
            [&today, &frozen].map(|it| it.split_at(named_from.unwrap_or(it.len())));
        assert_eq!(today.0, frozen.0, "{message:?}");
        if named_from.is_some() {
            assert_covers(&cbor(decode(today.1).unwrap()), &cbor(decode(frozen.1).unwrap()));
        }
        if let Message::Greeting { body, .. } = &message {
            let hello = Hello::decode(body).unwrap();
            assert_covers(&json!(hello), &sample["hello"]);
            assert_covers(&cbor(&encode_named(&hello)), &cbor(body));
        }
    }
}

#[test]
fn a_frozen_datagram_keeps_its_meaning_and_its_bytes() {
    for sample in samples::all("wire/datagrams.jsonl") {
        let frozen = bytes(&sample["hex"]);
        let datagram = version(&sample).decode_datagram(&frozen).unwrap();
        assert_covers(&json!(datagram), &sample["datagram"]);
        assert_eq!(version(&sample).encode_datagram(&datagram), frozen, "{datagram:?}");
    }
}

#[test]
fn every_variant_has_a_frozen_sample() {
    let all = [samples::all("wire/messages.jsonl"), samples::all("wire/datagrams.jsonl")].concat();
    assert_every_variant::<Message>(&all, "message");
    assert_every_variant::<Request>(&all, "Request");
    assert_every_variant::<Presence>(&all, "presence");
    assert_every_variant::<Stand>(&all, "stand");
    assert_every_variant::<Part>(&all, "parts");
    assert_every_variant::<ItemKind>(&all, "kind");
    assert_every_variant::<Entry>(&all, "values");
}

/// A new setting needs a sample, whose version says which releases must refuse it.
#[test]
fn every_setting_has_a_frozen_sample() {
    let all = samples::all("wire/messages.jsonl");
    for name in json!(Settings::default()).as_object().unwrap().keys() {
        let path = format!("/message/Welcome/config/settings/{name}");
        assert!(all.iter().any(|sample| sample.pointer(&path).is_some()), "no sample has {name}");
    }
}

#[test]
fn flags_checks_and_tags_are_as_frozen() {
    let flags = json!({
        "datagram": {
            "lossy": Datagram::LOSSY, "gap": Datagram::GAP, "congested": Datagram::CONGESTED,
            "deaf": Datagram::DEAF, "isolated": Datagram::ISOLATED, "bursty": Datagram::BURSTY,
        },
        "up": {
            "loaded": Up::LOADED, "current": Up::CURRENT, "over": Up::OVER,
            "defeated": Up::DEFEATED, "quit": Up::QUIT, "direct": Up::DIRECT,
        },
    });
    for frozen in samples::all("wire/constants.json") {
        assert_covers(&flags, &frozen["flags"]);
        let (check, tag) = (&frozen["check"], &frozen["tag"]);
        assert_eq!(check_of(typed(&check["of"]))[..], bytes(&check["hex"]));
        let today = tag_of(&typed(&tag["key"]), typed(&tag["match"]), &typed(&tag["chain"]));
        assert_eq!(today[..], bytes(&tag["hex"]));
    }
}
