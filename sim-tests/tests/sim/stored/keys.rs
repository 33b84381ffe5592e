//! The players' key files, as earlier releases left them.

use std::fs;

use serde_json::json;
use tercio::net::Identity;

use super::{fixtures, read_json};

#[test]
fn a_stored_identity_file_keeps_its_fingerprint() {
    for list in fixtures("keys/fingerprints.json") {
        for (name, fingerprint) in read_json(&list)[0].as_object().unwrap() {
            let copy = tempfile::NamedTempFile::new().unwrap();
            fs::copy(list.with_file_name(name), copy.path()).unwrap();
            assert_eq!(
                json!(Identity::load_or_create(copy.path()).unwrap().fingerprint()),
                *fingerprint
            );
        }
    }
}
