//! `frozen/SHA256SUMS` lists every frozen file, and each still has its listed hash.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn names_in(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
}

fn hash_all(path: String, hashes: &mut BTreeMap<String, String>) {
    if root().join(&path).is_dir() {
        names_in(&path).for_each(|inner| hash_all(inner, hashes));
    } else {
        let hash = Sha256::digest(fs::read(root().join(&path)).unwrap());
        hashes.insert(path, format!("{hash:x}"));
    }
}

#[test]
fn no_frozen_file_is_changed_missing_or_unlisted() {
    let mut found = BTreeMap::new();
    for folder in names_in("frozen").filter(|name| name.starts_with("frozen/v")) {
        hash_all(folder, &mut found);
    }
    hash_all("replays/corpus".into(), &mut found);

    for line in fs::read_to_string(root().join("frozen/SHA256SUMS")).unwrap().lines() {
        let (hash, path) = line.split_once("  ").expect("a hash, two spaces and a path");
        let now = found.remove(path);
        assert_eq!(now.as_deref(), Some(hash), "{path} is frozen: restore it, and mend the code");
    }
    let new: String = found.iter().map(|(path, hash)| format!("{hash}  {path}\n")).collect();
    assert!(new.is_empty(), "to freeze these files, append to frozen/SHA256SUMS:\n{new}");
}
