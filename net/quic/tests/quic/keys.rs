//! The players' key files, as earlier releases left them.

use std::fs;

use serde_json::json;
use tercio_quic::Identity;

use crate::samples;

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
