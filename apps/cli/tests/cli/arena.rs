//! The arena through every command.

use std::fs;

use crate::process::{Server, agree, verifies};
use crate::support::tercio;

#[test]
fn a_guest_finds_out_which_game_is_hosted() {
    let folder = tempfile::tempdir().unwrap();
    let host = Server::host(folder.path(), "--bot --game arena --seconds 20 --speed 10");
    host.join("--match m --game rts").finish().exits(3).complains("\"arena\"");
    let guest = host.join("--match m --bot --out m.tercio");
    let summaries = agree([host.process, guest]);
    assert_eq!(verifies(folder.path(), "m.tercio", &summaries[1])["game"], "arena");
}

#[test]
fn a_match_under_its_own_rules_is_played_inspected_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| tercio(folder.path(), args);
    fs::write(folder.path().join("quick.toml"), "kills_to_win = 1\npillars = []\n").unwrap();
    let batch = "batch --game arena --rules quick.toml --matches 1 --seed 3 --out . --json";
    let played = run(batch).exits(0).records().remove(0);
    let winner = played["winner"].as_u64().unwrap() as usize;
    assert_eq!(played["outcome"]["seats"][winner]["statistics"]["kills"], 1);

    assert_eq!(run("replay info 3.tercio --json").exits(0).summary()["outcome"], played["outcome"]);
    let commands = run("replay export 3.tercio --json").exits(0).records();
    assert!(commands.iter().any(|row| row["kind"] == "shot"));
    run("replay render 3.tercio --out a.png").exits(0);
    assert!(fs::read(folder.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
    run("replay render 3.tercio --plot --out b.png").exits(2).complains("only the RTS");
}

#[test]
fn a_desync_in_the_lab_is_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let lab = "lab --game arena --players 3 --seconds 10 --seed 1 --inject-desync 20 --json";
    assert_eq!(tercio(folder.path(), lab).exits(0).summary()["peers"][2]["repairs"], 1);
}

#[test]
fn check_reads_the_arenas_rules() {
    let folder = tempfile::tempdir().unwrap();
    let check = |rules: &str| {
        fs::write(folder.path().join("pit.toml"), rules).unwrap();
        tercio(folder.path(), "check pit.toml --json")
    };
    assert_eq!(check("kills_to_win = 1").exits(0).records()[0]["game"], "arena");
    check("kills_to_win = 1\npilars = []").exits(2).complains("pit.toml").complains("`pillars`");
    check("size = { x = '900', y = '9' }").exits(2).complains("pit.toml").complains("100");
}
