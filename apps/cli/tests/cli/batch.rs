//! `tercio batch`.

use serde_json::json;

use crate::support::tercio;

#[test]
fn matches_come_in_the_order_of_their_seeds_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let play = |threads: u32| {
        tercio(
            folder.path(),
            &format!("batch --matches 3 --seed 5 --seconds 20 --threads {threads} --json"),
        )
        .exits(0)
        .records()
    };
    let (alone, shared) = (play(1), play(3));
    assert_eq!(alone[..3], shared[..3]);
    assert_eq!([0, 1, 2].map(|line| alone[line]["seed"].as_u64()), [5, 6, 7].map(Some));
    assert_eq!(
        (alone[0]["game_seconds"].as_f64(), alone[3]["undecided"].as_u64()),
        (Some(20.0), Some(3))
    );
}

#[test]
fn a_saved_match_verifies_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let command = "batch --matches 1 --seed 5 --seconds 20 --out saved --json";
    let played = tercio(folder.path(), command).exits(0).records();
    let longer = tercio(folder.path(), &command.replace("20", "21")).exits(0).records();
    assert!(longer[0]["replay"].as_str().unwrap().ends_with("5-2.tercio"));
    let verified =
        tercio(folder.path(), "verify saved/5.tercio --strict --json").exits(0).records();
    assert_eq!(verified[0]["final_hash"], played[0]["final_hash"]);
}

/// With no buildings, the side whose soldiers die loses. A giant kills a dwarf with one blow.
const GIANTS_AND_DWARVES: &str = "
[faction.giants]
units = { giant = 30 }
[faction.dwarves]
units = { dwarf = 2 }
[unit.giant]
speed = 8
health = 5000
attack = { damage = 100 }
[unit.dwarf]
speed = 8
attack = { damage = 1 }
";

#[test]
fn wins_follow_a_faction_from_seat_to_seat() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("r.toml"), GIANTS_AND_DWARVES).unwrap();
    let command = "batch --matches 4 --seed 0 --seconds 600 --rules r.toml --swap-seats --json \
        --seat 0:faction=Giants --seat 0:skill=hard";
    let lines = tercio(folder.path(), command).exits(0).records();
    assert_eq!(lines[1]["factions"], json!(["dwarves", "giants"]));
    let summary = &lines[4];
    assert_eq!(summary["wins_by_team"], json!([2, 2]));
    let (dwarves, giants) = (&summary["wins_by_faction"][0], &summary["wins_by_faction"][1]);
    assert_eq!([&dwarves["losses"], &giants["wins"], &summary["wins_by_skill"][0]["wins"]], [4; 3]);
    assert_eq!(giants["share"], 1.0);
    assert!((0.48..0.5).contains(&giants["margin"].as_f64().unwrap()), "{giants}");
    let (dwarf, giant) = (&summary["units"][0], &summary["units"][1]);
    assert_eq!([&dwarf["lost"], &giant["lost"], &giant["trained"]], [8, 0, 0]);
    assert!(giant["dealt"].as_u64() >= Some(800), "{giant}");
    assert_eq!(giant["faction"], "giants");

    // Two teams of dwarves lose one match between them.
    let summary = tercio(folder.path(), &format!("{command} --players 3")).exits(0).summary();
    assert_eq!(summary["wins_by_faction"][0]["losses"], 4);
}

#[test]
fn a_type_that_was_never_trained_is_listed_too() {
    let folder = tempfile::tempdir().unwrap();
    let command = "batch --matches 1 --seed 1 --seconds 30 --seat 1:faction=corsair --json";
    let lines = tercio(folder.path(), command).exits(0).records();
    let units = lines[1]["units"].as_array().unwrap();
    let trained = |name| units.iter().find(|it| it["name"] == name).unwrap()["trained"].as_u64();
    assert!(trained("deckhand") > Some(0));
    assert_eq!(trained("reef_crab"), Some(0));
}

#[test]
fn a_seat_option_that_would_do_nothing_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (options, advice) in [
        ("--seat 1:faction=corsiar", "did you mean `corsair`?"),
        ("--seat 2:skill=hard", "the seats are 0 to 1"),
        ("--seat 1:colour=red", "choose from faction, skill"),
        ("--game arena --seat 1:skill=hard", "has no seat options"),
    ] {
        let lines = tercio(folder.path(), &format!("batch --json {options}")).exits(2).records();
        assert!(lines[0]["message"].as_str().unwrap().contains(advice), "{}", lines[0]);
    }
}
