//! No command replaces another match's file unless it is told to.

use std::fs;
use std::path::Path;

use crate::process::Server;
use crate::support::tercio;

const HOST: &str = "host --listen 127.0.0.1:0 --match m --speed 20";

/// Runs the command, and returns the file that this field of its summary names.
fn written(folder: &Path, args: &str, field: &str) -> String {
    let summary = tercio(folder, &format!("{args} --json")).exits(0).summary();
    summary[field].as_str().unwrap().to_owned()
}

#[test]
fn a_taken_name_gives_way_to_a_free_one_unless_it_is_to_be_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    tercio(folder, "batch --matches 3 --seed 1 --seconds 2 --out .").exits(0);
    let writers = [
        (&*format!("{HOST} --players 1 --seconds 1 --out"), "host.tercio", "replay"),
        ("demo --seconds 1 --speed 20 --out", "demo.tercio", "replay"),
        ("replay index 1.tercio --out", "index.tercio", "file"),
        ("replay strip-chat 1.tercio --out", "quiet.tercio", "file"),
        ("replay render 1.tercio --size 320 --out", "still.png", "file"),
        ("lab --seconds 1 --plot", "lag.svg", "plot"),
    ];
    let precious = fs::read(folder.join("2.tercio")).unwrap();
    for (command, name, field) in writers {
        fs::write(folder.join(name), &precious).unwrap();
        let free = written(folder, &format!("{command} {name}"), field);
        assert_eq!(free, name.replace('.', "-2."));
        assert!(folder.join(free).is_file() && fs::read(folder.join(name)).unwrap() == precious);
        assert_eq!(written(folder, &format!("{command} {name} --overwrite"), field), name);
        assert!(fs::read(folder.join(name)).unwrap() != precious, "{name}");
    }
}

#[test]
fn resuming_into_the_saved_games_own_name_keeps_the_rest_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    tercio(folder, "batch --matches 1 --seed 1 --seconds 5 --out .").exits(0);
    let saved = fs::read(folder.join("1.tercio")).unwrap();
    let resume = "--resume 1.tercio --turn 10 --bot-seats 1 --seconds 2 --out 1.tercio";
    assert_eq!(written(folder, &format!("{HOST} {resume}"), "replay"), "1-2.tercio");
    let refused =
        tercio(folder, &format!("{HOST} {} --overwrite", resume.replace("out 1", "out ./1")));
    refused.exits(2).complains("would replace the saved game");
    assert!(fs::read(folder.join("1.tercio")).unwrap() == saved);
}

#[test]
fn a_picture_replaces_only_one_of_the_same_match() {
    let folder = tempfile::tempdir().unwrap();
    tercio(folder.path(), "batch --matches 2 --seed 1 --seconds 1 --out .").exits(0);
    for kind in ["png", "gif"] {
        let render = |seed| {
            let args = format!("replay render {seed}.tercio --size 320 --out a.{kind}");
            written(folder.path(), &args, "file")
        };
        assert_eq!([1, 1, 2].map(render), ["a", "a", "a-2"].map(|stem| format!("{stem}.{kind}")));
    }
}

#[test]
fn a_desyncs_files_keep_those_of_an_earlier_match_with_the_same_seed() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = folder.path().join("desync-seed3-turn5-player1-report.txt");
    fs::write(&earlier, "precious").unwrap();
    let mut host = Server::host(folder.path(), "--seed 3 --speed 10");
    let mut guest = host.join("--match m --inject-desync 5");
    let saved = [guest.until("desync"), host.process.until("desync")].map(|it| it.to_string());
    assert!(saved.concat().contains("report-2.txt"), "{saved:?}");
    assert_eq!(fs::read_to_string(earlier).unwrap(), "precious");
}
