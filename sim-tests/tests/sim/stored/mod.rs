//! What users stored with each release, in `sim-tests/fixtures/`, still opens and means the same.
//! These tests use only the crate `tercio`, as a user's program does.

mod checksums;
mod documents;
mod ferry;
mod hill;
mod keys;
mod numbers;
mod relay;
mod tally;

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

/// That file or folder of each release that has it.
fn fixtures(name: &str) -> Vec<PathBuf> {
    let releases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures"));
    let paths = releases.unwrap().map(|release| release.unwrap().path().join(name));
    let mut paths: Vec<_> = paths.filter(|path| path.exists()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "no release has {name}");
    paths
}

/// The JSON values in a file, one after another.
fn read_json(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    let values: Vec<_> = values.map(Result::unwrap).collect();
    assert!(!values.is_empty(), "{} is empty", path.display());
    values
}

fn typed<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// Today's value may have more fields than the stored one, and no other difference. A stored
/// `"<string>"`, `"<number>"` or `"<array>"` stands for any.
#[track_caller]
fn assert_covers(today: &Value, stored: &Value) {
    assert!(covers(today, stored), "today's\n{today}\nlacks part of the stored\n{stored}");
}

fn covers(today: &Value, stored: &Value) -> bool {
    match (today, stored) {
        (Value::Object(today), Value::Object(stored)) => {
            stored.iter().all(|(key, old)| today.get(key).is_some_and(|new| covers(new, old)))
        }
        (Value::Array(today), Value::Array(stored)) => {
            today.len() == stored.len() && today.iter().zip(stored).all(|(a, b)| covers(a, b))
        }
        (Value::String(_), _) if stored == "<string>" => true,
        (Value::Number(_), _) if stored == "<number>" => true,
        (Value::Array(_), _) if stored == "<array>" => true,
        _ => today == stored,
    }
}
