//! `demo`, and `verify` on what it records.

use std::fs;
use std::path::Path;

use crate::process::verifies;
use crate::support::tercio;

#[test]
fn bots_fight_to_one_hash_under_each_topology_and_turn_length() {
    let folder = tempfile::tempdir().unwrap();
    for (mode, turns) in
        [("--topology relay", 900), ("--topology mesh --turn-ms 200", 450), ("--late wait", 900)]
    {
        let args = format!(
            "demo --players 3 --army 20 --seconds 90 --speed 60 --seed 4 --out m.tercio --overwrite --json {mode}"
        );
        let summary = tercio(folder.path(), &args).exits(0).summary();
        assert_eq!(
            (&summary["verified"], &summary["turns"]),
            (&true.into(), &turns.into()),
            "{summary}"
        );
        let peers = summary["peers"].as_array().unwrap();
        assert_eq!(peers.len(), 3);
        for peer in peers {
            assert!(
                peer["commands_executed"].as_u64() > Some(0)
                    && peer["bytes_down"].as_u64() > Some(0)
            );
            assert_eq!(verifies(folder.path(), "m.tercio", peer)["outcome"], summary["outcome"]);
        }
    }
}

#[test]
fn verify_tells_cut_from_damaged_and_one_bad_file_stops_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join("ladder").join(name);
    fs::create_dir_all(at("week 1")).unwrap();
    tercio(folder.path(), "demo --seconds 10 --out ladder/ok.tercio").exits(0);
    let mut file = fs::read(at("ok.tercio")).unwrap();
    fs::write(at("week 1/CUT.TERCIO"), &file[..file.len() - 1]).unwrap();
    fs::write(at("notes.txt"), "not a replay").unwrap();
    let statuses = |flags: &str, exit| {
        let records =
            tercio(folder.path(), &format!("verify ladder --json {flags}")).exits(exit).records();
        records.iter().filter_map(|line| line["status"].as_str()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(statuses("", 0), "ok cut");
    assert_eq!(statuses("--strict", 1), "ok cut");
    *file.last_mut().unwrap() ^= 1;
    fs::write(at("bad.tercio"), file).unwrap();
    assert_eq!(statuses("", 1), "damaged ok cut");
    assert_eq!(statuses("absent.tercio", 2), "damaged ok cut");
}

#[test]
fn a_wrong_flag_is_explained_before_anything_starts() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my.map"), "precious").unwrap();
    let refused = |flags: &str, words| {
        drop(tercio(folder.path(), &format!("demo {flags}")).exits(2).complains(words))
    };
    refused("--sync state --topology mesh", "a mesh has no referee");
    refused("--sync rollback --turn-ms 100", "a turn is one tick");
    refused("--sync rollback --window-ticks 121", "0..=120");
    refused("--game arena --army 5", "are for the RTS");
    refused("--game arena --turn-ms 25", "multiple of 16.7, such as 33");
    refused("--players 17", "1..=16");
    refused("--turn-ms 120", "multiple of 50");
    refused("--speed 0", "0.01 to 1000");
    refused("--seconds -1", "above 0");
    refused("--set pause=1", "no setting is named");
    refused("--set hash_interval=0", "it must be 1 to 100");
    refused("--map absent.map", "absent.map: cannot read it");
    refused("--out my.map --overwrite", "is not a replay");
    refused("--out absent/m.tercio", "cannot record");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    tercio(Path::new("."), "join localhost --match m --system-ca").exits(2);
}
