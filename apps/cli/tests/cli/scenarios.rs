//! `run`, `check` and `rules`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{copy_files, in_repository, tercio};

/// The manual's sample scenario and its map, in a subfolder.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    copy_files(&in_repository("docs/samples"), &folder.path().join("scenes"));
    folder
}

fn edit(folder: &TempDir, old: &str, new: &str) {
    let path = folder.path().join("scenes/pass.toml");
    fs::write(&path, fs::read_to_string(&path).unwrap().replacen(old, new, 1)).unwrap();
}

#[test]
fn run_reports_each_group_and_the_same_hash_every_time() {
    let folder = folder();
    let summary = tercio(folder.path(), "run scenes/pass.toml --json").exits(0).summary();
    let (west, guard) = (&summary["groups"]["west"], &summary["groups"]["guard"]);
    assert_eq!((&guard["alive"], &west["idle"]), (&json!(0), &west["alive"]));
    let positions = west["positions"].as_array().unwrap();
    assert!(positions.len() > 15 && positions.iter().all(|at| at[0].as_f64().unwrap() > 28.0));
    assert!((5.0..40.0).contains(&west["last_moved_s"].as_f64().unwrap()));
    let table = tercio(folder.path(), "run scenes/pass.toml").exits(0).stdout;
    assert!(table.contains(summary["final_hash"].as_str().unwrap()) && table.contains("0 of 3"));
}

#[test]
fn run_uses_the_rules_beside_the_scenario_and_tells_of_what_did_nothing() {
    let folder = folder();
    let rooted = "extends = 'built-in'\nunit.pikeman.speed = 0";
    fs::write(folder.path().join("scenes/rooted.toml"), rooted).unwrap();
    edit(&folder, "seconds = 40", "seconds = 3\nrules = 'rooted.toml'");
    edit(&folder, "second = 0", "second = 4");
    let ran = tercio(folder.path(), "run scenes/pass.toml").exits(0);
    ran.complains("at 1.00 s, an order of player 0 was refused")
        .complains("order[0] is due after the end");
}

#[test]
fn run_names_the_file_and_line_of_a_mistake() {
    let folder = folder();
    edit(&folder, "pikeman", "pikemen");
    let ran = tercio(folder.path(), "run scenes/pass.toml").exits(2);
    ran.complains(
        "pass.toml:9: spawn[0].unit: there is no unit `pikemen`; did you mean `pikeman`?",
    );
    edit(&folder, "pass.map", "lost.map");
    tercio(folder.path(), "run scenes/pass.toml")
        .exits(2)
        .complains("\"lost.map\", but there is no such file");
}

#[test]
fn check_tells_the_kinds_apart_and_goes_on_after_a_bad_file() {
    let folder = folder();
    fs::write(folder.path().join("bad.txt"), "[unit.a]\nhelth = 1").unwrap();
    fs::write(folder.path().join("bare.TOML"), "[unit.a]").unwrap();
    let files = "bad.txt absent.map scenes/pass.map scenes/pass.toml bare.TOML";
    let ran = tercio(folder.path(), &format!("check --json {files}")).exits(2);
    let records = ran.complains("bad.txt:2: unit.a: there is no key `helth`").records();
    let kinds: Vec<_> = records[..5].iter().map(|record| record["kind"].as_str()).collect();
    assert_eq!(kinds, [None, None, Some("map"), Some("scenario"), Some("rules")]);
    assert!(records[4]["warnings"][0].as_str().unwrap().contains("faction"));
    assert_eq!(records[5], json!({ "files": 5, "ok": 3, "invalid": 2 }));
}

#[test]
fn a_maps_warnings_are_printed_once_by_every_command_that_loads_it() {
    let folder = folder();
    let map = "<map width='90' height='90' tilewidth='8' tileheight='8'>
        <objectgroup><object name='Strat 1'/></objectgroup></map>";
    fs::write(folder.path().join("scenes/slip.tmx"), map).unwrap();
    edit(&folder, "pass.map", "slip.tmx");
    for line in [
        "check scenes/slip.tmx",
        "check scenes/pass.toml",
        "run scenes/pass.toml",
        "batch --matches 2 --seconds 1 --map scenes/slip.tmx",
    ] {
        let errors = tercio(folder.path(), line).exits(0).stderr;
        assert_eq!(errors.matches("did you mean `start`?").count(), 1, "{line}: {errors}");
    }
}

#[test]
fn the_printed_rules_are_the_built_in_ones() {
    let folder = folder();
    let printed = tercio(folder.path(), "rules").exits(0).stdout;
    let rules = tercio::rts::Rules::parse("printed", printed.as_bytes()).unwrap();
    assert!(rules == tercio::rts::Rules::built_in());
    fs::write(folder.path().join("mine.toml"), printed).unwrap();
    tercio(folder.path(), "check mine.toml").exits(0);
}
