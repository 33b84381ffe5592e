//! Reading the samples in `frozen/`. The tests of the crates in this folder share this file.

#![allow(dead_code, reason = "each crate uses a part of it")]

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

/// That file or folder of each release that has it.
pub fn paths(name: &str) -> Vec<PathBuf> {
    let releases = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../frozen"));
    let paths = releases.unwrap().map(|release| release.unwrap().path().join(name));
    let mut paths: Vec<_> = paths.filter(|path| path.exists()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "no release has {name}");
    paths
}

/// The JSON values in a file, one after another.
pub fn read(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    let values: Vec<_> = values.map(Result::unwrap).collect();
    assert!(!values.is_empty(), "{} is empty", path.display());
    values
}

pub fn typed<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

/// Today's value may have more fields than the frozen one, and no other difference. A frozen
/// `"<string>"`, `"<number>"` or `"<array>"` stands for any.
#[track_caller]
pub fn assert_covers(today: &Value, frozen: &Value) {
    assert!(covers(today, frozen), "today's\n{today}\nlacks part of the frozen\n{frozen}");
}

fn covers(today: &Value, frozen: &Value) -> bool {
    match (today, frozen) {
        (Value::Object(today), Value::Object(frozen)) => {
            frozen.iter().all(|(key, old)| today.get(key).is_some_and(|new| covers(new, old)))
        }
        (Value::Array(today), Value::Array(frozen)) => {
            today.len() == frozen.len() && today.iter().zip(frozen).all(|(a, b)| covers(a, b))
        }
        (Value::String(_), _) if frozen == "<string>" => true,
        (Value::Number(_), _) if frozen == "<number>" => true,
        (Value::Array(_), _) if frozen == "<array>" => true,
        _ => today == frozen,
    }
}
