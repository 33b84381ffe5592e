//! `SHA256SUMS` lists what users stored with a release, and each file still has its hash.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

#[test]
fn no_stored_file_is_changed_or_missing() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for line in include_str!("../../../fixtures/SHA256SUMS").lines() {
        let (listed, path) = line.split_once("  ").expect("a hash, two spaces and a path");
        let hash = format!("{:x}", Sha256::digest(fs::read(root.join(path)).unwrap()));
        assert_eq!(hash, listed, "{path} is stored data: restore it, and mend the code");
    }
}
