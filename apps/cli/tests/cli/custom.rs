//! Custom games: a script that travels to peers who lack it, and a studio's own command.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::process::{Process, Server, agree, verifies};
use crate::support::{command, tercio};

/// One player hosts a folder at a relay. The other has none, is killed, and comes back.
fn is_played_in_every_mode_with_a_rejoin(game: &str) {
    let (here, authors) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    tercio(authors.path(), &format!("new mine --from {game}")).exits(0);
    let relay = Server::relay(here.path(), "--referee");
    let folder = authors.path().join("mine");
    for sync in ["lockstep", "rollback", "state"] {
        let flags = format!(
            "--match {sync} --bot --sync {sync} --players 3 --bot-seats 1 --seconds 70 --speed 15"
        );
        let mut author = relay.join(&format!("{flags} --custom {}", folder.display()));
        author.until("joined");
        let guests =
            format!("--match {sync} --bot --identity guest.key --out {sync}.tercio --overwrite");
        let mut guest = relay.join(&guests);
        guest.until("progress");
        drop(guest);
        let summaries = agree([author, relay.join(&guests)]);
        let outcome = &summaries[1]["outcome"];
        assert_eq!((&outcome["end"], &outcome["fault"]), (&json!("time_limit"), &json!(null)));
        assert!(summaries[1]["commands_executed"].as_u64() > Some(10), "{}", summaries[1]);
        verifies(here.path(), &format!("{sync}.tercio"), &summaries[0]);
    }
}

#[test]
fn the_tower_defence_is_played_in_every_mode_with_a_rejoin() {
    is_played_in_every_mode_with_a_rejoin("tower_defence");
}

#[test]
fn the_lane_battle_is_played_in_every_mode_with_a_rejoin() {
    is_played_in_every_mode_with_a_rejoin("lane_battle");
}

#[test]
fn the_frenzy_is_played_in_every_mode_with_a_rejoin() {
    is_played_in_every_mode_with_a_rejoin("frenzy");
}

#[test]
fn the_built_in_games_have_no_warnings_and_bots_play_them_to_an_end() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["tower_defence", "lane_battle", "frenzy"] {
        assert_eq!(tercio(folder.path(), &format!("check {game}")).exits(0).stderr, "");
        let summary =
            tercio(folder.path(), &format!("bench script {game} --json")).exits(0).summary();
        assert_eq!(summary["outcome"]["end"], "victory", "{game}");
    }
}

#[test]
fn a_fault_ends_the_match_alike_in_every_mode_and_its_replay_verifies() {
    let folder = tempfile::tempdir().unwrap();
    tercio(folder.path(), "new mine").exits(0);
    let script = "fn on_tick() {\r\n    if tick() == 30 { print(`bye`); loop {} }\r\n}";
    fs::write(folder.path().join("mine/script.rhai"), script).unwrap();
    let relay = Server::relay(folder.path(), "--referee");
    for sync in ["lockstep", "rollback", "state"] {
        let flags = format!("--match {sync} --sync {sync} --custom mine --speed 10");
        for peer in [relay.join(&format!("{flags} --out {sync}.tercio")), relay.join(&flags)] {
            let outcome = &peer.finish().exits(1).summary()["outcome"];
            assert!(outcome["fault"].as_str().unwrap().starts_with("script.rhai:2: "), "{outcome}");
        }
        tercio(folder.path(), &format!("verify {sync}.tercio")).exits(0);
        let log =
            tercio(folder.path(), &format!("replay log {sync}.tercio")).complains("script.rhai:2");
        assert_eq!(log.stdout, "[1.50 s] bye\n");
    }
}

#[test]
fn a_new_game_passes_its_check_and_its_test_until_it_is_changed() {
    let folder = tempfile::tempdir().unwrap();
    tercio(folder.path(), "new mine").exits(0);
    tercio(folder.path(), "new mine").exits(2).complains("this exists");
    assert_eq!(tercio(folder.path(), "check mine mine/test.toml").exits(0).stderr, "");
    tercio(folder.path(), "run mine/test.toml").exits(0);
    let path = folder.path().join("mine/script.rhai");
    let script = fs::read_to_string(&path).unwrap();
    fs::write(&path, script.replace("win(player.team)", "lose()")).unwrap();
    tercio(folder.path(), "run mine/test.toml").exits(1).complains("team 0 has not won");
    fs::write(&path, script.replace("\"archer\"", "\"archr\"")).unwrap();
    tercio(folder.path(), "check mine").exits(2).complains("script.rhai:").complains("`archer`?");
    tercio(folder.path(), "demo --custom frenzy --custom-option pace=slow")
        .exits(2)
        .complains("normal, mad");
}

#[test]
fn a_slip_in_a_bot_fails_the_check_and_the_batch() {
    let folder = tempfile::tempdir().unwrap();
    tercio(folder.path(), "new mine").exits(0);
    let script = "fn on_start() { state.score = [0]; } fn on_bot(player) { state.scroe[0] += 1; }";
    fs::write(folder.path().join("mine/script.rhai"), script).unwrap();
    tercio(folder.path(), "check mine").exits(2).complains("trial match").complains("`score`?");
    let summary =
        tercio(folder.path(), "batch --custom mine --matches 2 --json").exits(1).summary();
    assert_eq!((&summary["faults"], &summary["undecided"]), (&json!(2), &json!(0)));
}

#[test]
fn a_matchmaker_names_a_built_in_game_or_sends_a_script() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    let create = |name: &str, setup| {
        let body = json!({ "name": name, "game": "rts", "seats": [{}, {}], "setup": setup });
        relay.api("POST /matches", &body.to_string())
    };
    assert_eq!(create("a", json!({ "custom": "frenzy" })).0, 201);
    assert_eq!(create("b", json!({ "script": "fn on_start() {}" })).0, 201);
    let (status, answer) = create("c", json!({ "script": "\nfn (" }));
    assert!(status == 400 && answer.to_string().contains("script.rhai:2"), "{answer}");
}

#[test]
fn a_studios_command_plays_its_game_and_the_stock_one_shows_what_it_can() {
    let (folder, stock) = (tempfile::tempdir().unwrap(), command([""; 0]));
    let program = Path::new(stock.get_program()).with_file_name("examples").join("studio");
    let studio = |args: &str| {
        let mut command = Command::new(&program);
        command.args(args.split_whitespace()).arg("--json");
        Process::spawn(folder.path(), command).finish().exits(0).summary()
    };
    let demo = studio("demo --sync state --seconds 20 --speed 20");
    assert_eq!(demo["verified"], true);
    assert_eq!(studio("batch --matches 2 --seconds 20")["matches"], 2);
    let replay = demo["replay"].as_str().unwrap();
    let known = studio(&format!("replay info {replay}"));
    let info = tercio(folder.path(), &format!("replay info {replay} --json"));
    assert_eq!(info.exits(0).complains("lacks the game `loans`").summary(), known);
    assert_eq!(known["outcome"]["seats"][0]["statistics"]["debt"], 0);
    let rows = tercio(folder.path(), &format!("replay export {replay}")).exits(0).records();
    assert!(rows.iter().any(|row| row["kind"] == "train"));
}
