//! What a referee sends a thin client of either game keeps its bytes and their meaning.

use std::collections::BTreeSet;
use std::fs;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tercio::arena::Arena;
use tercio::rts::Rts;
use tercio::sync::Replicated;

fn samples(sort: &str) -> Vec<Value> {
    let releases = fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    let files = releases.map(|release| release.unwrap().path().join("wire/entities.jsonl"));
    let text: String =
        files.filter(|it| it.exists()).map(|it| fs::read_to_string(it).unwrap()).collect();
    let samples = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    samples.filter(|sample| sample["sort"] == sort).collect()
}

fn check<T: Serialize + DeserializeOwned>(sort: &str) {
    let mut seen = BTreeSet::new();
    for sample in samples(sort) {
        let bytes: Vec<u8> = serde_json::from_value(sample["bytes"].clone()).unwrap();
        let value: T = tercio::decode(&bytes).unwrap_or_else(|why| panic!("{sample}: {why}"));
        assert_eq!(serde_json::to_value(&value).unwrap(), sample["means"]);
        assert_eq!(tercio::encode(&value), bytes, "{sample}");
        seen.extend(sample["means"].as_object().unwrap().keys().cloned());
    }
    // Serde's complaint about an unknown variant lists the known ones.
    let complaint = serde_json::from_str::<T>(r#""?""#).err().unwrap().to_string();
    let variants = complaint.split('`').skip(3).step_by(2).map(str::to_owned).collect();
    assert!(!seen.is_empty() && seen == variants, "a {sort} has no sample: {seen:?}, {variants:?}");
}

#[test]
fn entities_and_notices_keep_their_encodings() {
    check::<<Rts as Replicated>::Entity>("rts entity");
    check::<<Rts as Replicated>::Notice>("rts notice");
    check::<<Arena as Replicated>::Entity>("arena entity");
    check::<<Arena as Replicated>::Notice>("arena notice");
}
