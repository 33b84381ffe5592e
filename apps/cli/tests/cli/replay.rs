//! `tercio replay`, and resuming from a replay.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Server, agree, eventually, verifies};
use crate::support::tercio;

/// A folder with `1.tercio`, 40 seconds of two bots with armies, and that match's line.
fn recorded() -> (TempDir, Value) {
    let folder = tempfile::tempdir().unwrap();
    let played =
        tercio(folder.path(), "batch --matches 1 --seed 1 --army 30 --seconds 40 --out . --json");
    (folder, played.exits(0).records().remove(0))
}

#[test]
fn a_replay_names_its_factions_and_its_rules_and_map_play_the_same_match_again() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| tercio(folder.path(), args).exits(0);
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("base.toml", "extends = 'built-in'\nunit.cutthroat.health = 777");
    write("mine.toml", "extends = 'base.toml'\nunit.archer.mana_regeneration = 1");
    let play = "batch --matches 1 --seed 1 --army 9 --seconds 20 --seat 1:faction=corsair --json";
    let first = run(&format!("{play} --rules mine.toml --out ."));
    assert!(first.stderr.contains("warning: mine.toml:2: unit.archer.mana_regeneration"));
    let factions = json!(["tercio", "corsair"]);
    assert_eq!(run("replay info 1.tercio --json").summary()["factions"], factions);
    assert_eq!(run("verify 1.tercio --json").records()[0]["factions"], factions);
    assert!(run("verify 1.tercio").stdout.contains("tercio / corsair"));

    write("copy.toml", &run("replay rules 1.tercio").stdout);
    write("copy.tmx", &run("replay map 1.tercio").stdout);
    let second = run(&format!("{play} --rules copy.toml --map copy.tmx"));
    assert_eq!(second.records()[0]["final_hash"], first.records()[0]["final_hash"]);
}

#[test]
fn printed_rules_and_maps_keep_text_that_could_steer_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| tercio(folder.path(), args).exits(0);
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let rules = r#"extends = "built-in"
        unit.worker = { name = "a\u202eb", description = "C:\\ \"\u202b\"\nnext\u2028" }
        custom = { "k\u202e" = "\u0085\u007f\u001b\r" }"#;
    write("mine.toml", rules);
    let play = "batch --matches 1 --seed 1 --seconds 1 --overwrite --out .";
    run(play);
    let map = run("replay map 1.tercio").stdout;
    let name = r#"name="name" value=""#;
    write("mine.tmx", &map.replacen(name, &format!("{name}\u{202e}"), 1));
    run(&format!("{play} --rules mine.toml --map mine.tmx"));

    let [copy, map] = ["rules", "map"].map(|it| run(&format!("replay {it} 1.tercio")).stdout);
    assert!(copy.is_ascii() && map.is_ascii());
    let [given, copy] = [rules, &copy].map(|it| it.parse::<toml::Table>().unwrap());
    assert_eq!(copy["custom"], given["custom"]);
    for key in ["name", "description"] {
        assert_eq!(copy["unit"]["worker"][key], given["unit"]["worker"][key]);
    }
    write("copy.tmx", &map);
    run(&format!("{play} --map copy.tmx"));
    let info = run("replay info 1.tercio --json").summary();
    assert!(info["map"]["name"].as_str().unwrap().starts_with('\u{202e}'), "{info}");
}

#[test]
fn info_export_and_state_tell_of_the_match_that_was_played() {
    let (folder, played) = recorded();
    let run = |args: &str| tercio(folder.path(), &format!("replay {args}"));
    let info = run("info 1.tercio --json").exits(0).summary();
    assert_eq!(
        (&info["final_hash"], &info["map"]["name"]),
        (&played["final_hash"], &json!("generated-2"))
    );
    assert_eq!(info["seats"][1]["commands"], played["commands_by_seat"][1]);

    let commands = run("export 1.tercio").exits(0).records();
    assert_eq!(
        json!(commands.iter().filter(|row| row["player"] == 0).count()),
        played["commands_by_seat"][0]
    );
    let table = run("export 1.tercio --what statistics --format csv --every 20").exits(0).stdout;
    assert!(
        table.starts_with("turn,game_seconds,player,name,gold,") && table.lines().count() == 5,
        "{table}"
    );

    assert_eq!(
        run("state 1.tercio --turn 399 --json").exits(0).summary()["hash"],
        played["final_hash"]
    );
    assert_eq!(run("state 1.tercio --at 0:10 --only tick").exits(0).stdout, "tick: 200\n");
    run("state 1.tercio --turn 400").exits(2).complains("the replay ends at 0:40");
    fs::write(folder.path().join("list.tercio"), "eggs, milk and bread").unwrap();
    run("info list.tercio").exits(1).complains("does not start as a Tercio replay does");
}

#[test]
fn a_copy_with_snapshots_is_the_same_match() {
    let (folder, played) = recorded();
    tercio(folder.path(), "replay index 1.tercio --every-turns 50 --out quick.tercio").exits(0);
    tercio(folder.path(), "replay diff 1.tercio quick.tercio").exits(0);
    let state =
        |file| tercio(folder.path(), &format!("replay state {file} --turn 321")).exits(0).stdout;
    assert_eq!(state("1.tercio"), state("quick.tercio"));
    assert_eq!(
        tercio(folder.path(), "verify quick.tercio --json").exits(0).records()[0]["final_hash"],
        played["final_hash"]
    );
}

/// A file's chunks, each with its frame, as `docs/replays.md` describes them.
fn chunks(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = &file[8..];
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?);
        rest.split_off(..16 + length as usize)
    })
}

#[test]
fn another_matchs_snapshots_change_nothing_that_is_shown() {
    let (folder, _) = recorded();
    let run = |args: &str| tercio(folder.path(), args);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    run("batch --matches 1 --seed 1 --army 5 --seconds 40 --out other").exits(0);
    run("replay index other/1.tercio --every-turns 100 --out other/1.tercio").exits(0);
    let (own, other) = (read("1.tercio"), read("other/1.tercio"));
    let mut parts: Vec<_> = chunks(&own).filter(|chunk| !chunk.starts_with(b"HASH")).collect();
    let last = parts.pop();
    parts.extend(chunks(&other).filter(|chunk| chunk.starts_with(b"snap")).chain(last));
    let forged = [&own[..8], &parts.concat()].concat();
    fs::write(folder.path().join("forged.tercio"), &forged).unwrap();
    fs::write(folder.path().join("cut.tercio"), &forged[..forged.len() - 1]).unwrap();

    let verdict = run("verify forged.tercio --json").exits(1).records();
    assert_eq!((&verdict[0]["status"], &verdict[1]["unchecked"]), (&json!("unchecked"), &json!(1)));
    run("verify cut.tercio").exits(1);
    for view in ["info", "export --what statistics", "state --turn 399"] {
        let shown = |file| run(&format!("replay {view} {file}")).stdout;
        assert_eq!(shown("forged.tercio"), shown("1.tercio"), "{view}");
    }
}

#[test]
fn two_files_that_are_damaged_alike_do_not_pass_as_the_same() {
    let (folder, _) = recorded();
    let mut file = fs::read(folder.path().join("1.tercio")).unwrap();
    *file.last_mut().unwrap() ^= 1;
    fs::write(folder.path().join("bad.tercio"), file).unwrap();
    tercio(folder.path(), "replay diff bad.tercio bad.tercio").exits(1).complains("checksum");
}

#[test]
fn pictures_show_both_sides_and_fog_hides_one() {
    let (folder, _) = recorded();
    let run =
        |args: &str| tercio(folder.path(), &format!("replay render 1.tercio --size 400 {args}"));
    let sides = |args: &str| {
        run(&format!("{args} --out a.png")).exits(0);
        let image = tiny_skia::Pixmap::load_png(folder.path().join("a.png")).unwrap();
        let below_the_legend = &image.pixels()[400 * 30..];
        let shows =
            |colour| below_the_legend.iter().any(|it| [it.red(), it.green(), it.blue()] == colour);
        [[235, 64, 52], [66, 146, 255]].map(shows)
    };
    assert_eq!(
        [sides("--at 1"), sides("--at 1 --player 0"), sides("--plot")],
        [[true, true], [true, false], [true, true]]
    );

    assert_eq!(
        run("--from 10 --at 20 --speed 10 --out a.gif --json").exits(0).summary()["frames"],
        11
    );
    let film = gif::Decoder::new(fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    assert_eq!(film.into_iter().flatten().count(), 11);
    run("--out 1.tercio").exits(2).complains("must end in .png");
    run("--area 900,900,5,5 --out a.png").exits(2).complains("holds no cell");
}

#[test]
fn a_match_resumes_over_the_network_and_parts_from_the_original_there() {
    let (folder, _) = recorded();
    let host = Server::host(folder.path(), "--resume 1.tercio --turn 200 --seconds 45 --speed 20");
    let summaries = agree([host.join("--match m --out m.tercio"), host.process]);
    assert_eq!(verifies(folder.path(), "m.tercio", &summaries[0])["turns"], 450);
    let parting = tercio(folder.path(), "replay diff 1.tercio m.tercio --json").exits(1).summary();
    assert!(
        parting["cause"] == "log" && (200..220).contains(&parting["turn"].as_u64().unwrap()),
        "{parting}"
    );
    assert!(parting["total_differences"].as_u64() > Some(0));
    tercio(folder.path(), "host --match m --resume 1.tercio --turn 999")
        .exits(2)
        .complains("turn 399 at the latest");
}

#[test]
fn a_saved_game_resumes_on_a_relay_even_if_a_crash_loses_the_whole_journal() {
    let (folder, _) = recorded();
    let relay = Server::relay(folder.path(), "");
    let mut creator = relay.join("--match m --resume 1.tercio --turn 200 --seconds 60 --speed 20");
    creator.until("joined");
    let again = format!("relay --listen {} --data data", relay.address);
    let mut guest = relay.join("--match m");
    guest.until("started");
    drop(relay);
    for entry in fs::read_dir(folder.path().join("data/matches")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "tercio" {
            fs::remove_file(path).unwrap();
        }
    }
    let _relay = Server::start(folder.path(), &again);
    let summaries = agree([creator, guest]);
    let stored = || fs::read_dir(folder.path().join("data/replays")).unwrap().next();
    let replay = eventually(stored).unwrap().path().display().to_string();
    let line = verifies(folder.path(), &replay, &summaries[0]);
    assert_eq!((&line["turns"], &line["created_by"]), (&600.into(), &"resume".into()));
    let parting = tercio(folder.path(), &format!("replay diff 1.tercio {replay} --json")).summary();
    assert!(parting["turn"].as_u64() >= Some(200), "{parting}");
}
