//! Every `tercio` line in the `sh` blocks of the README and the manual, really run.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::process::{Process, Server, invite};
use crate::support::{command, copy_files, in_repository, paths_in};

/// What a line says, and what is run in its place. The words in braces are the test's own relay.
const REPLACED: &[(&str, &str)] = &[
    ("cargo run --release -- ", "tercio "),
    ("--listen '[::]:7450'", "--listen 127.0.0.1:0"),
    ("--listen 7450", "--listen 127.0.0.1:0"),
    ("--http 7451", "--http 127.0.0.1:0"),
    ("/var/lib/tercio", "var"),
    ("192.0.2.7:7450", "{address}"),
    ("relay.example.org:7450", "{address}"),
    ("localhost:7450", "{address}"),
    ("HEX", "{fingerprint}"),
    ("TICKET", "{ticket}"),
    ("RELAY_INVITE", "{relay}"),
    ("INVITE", "{invite}"),
    ("--matches 1000 ", "--matches 2 "),
    ("--swarm 10000 ", "--swarm 3 "),
    ("--units 10000 ", "--units 100 "),
    ("--units 100000 ", "--units 100 "),
    ("--army 5000 ", "--army 50 "),
    ("--turn 6000", "--turn 5"),
    ("--at 9:30", "--at 0:09.5"),
    ("--from 9:00 --at 10:00", "--from 0:09 --at 0:10"),
];

/// Words of a line, a flag that it then gets unless it has it, and a flag that rules that out. So
/// it stays on loopback and in its folder, waits for nobody, and ends soon.
const ADDED: &[(&str, &str, Option<&str>)] = &[
    ("tercio host", "--listen 127.0.0.1:0", None),
    ("tercio relay", "--listen 127.0.0.1:0", None),
    ("tercio relay", "--http 127.0.0.1:0", None),
    ("tercio relay", "--data var", None),
    ("tercio host", "--players 1", Some("--resume")),
    ("tercio join", "--players 1", Some("--resume")),
    ("tercio host", "--seconds 1", None),
    ("tercio join", "--seconds 1", None),
    ("tercio host", "--speed 5", None),
    ("tercio join", "--speed 5", None),
    ("tercio demo", "--seconds 2", None),
    ("tercio batch", "--seconds 20", None),
    ("--compare", "--seconds 4", None),
];

/// The files that the lines name, and where they come from.
const FILES: &[(&str, &str)] = &[
    ("match.tercio", "replays/corpus/duel.tercio"),
    ("ladder/first.tercio", "replays/corpus/mesh.tercio"),
    ("my-rules.toml", "apps/cli/tests/stories/data/tweak.toml"),
    ("losttemple.map", "apps/cli/tests/stories/data/yard.map"),
    ("losttemple.map.scen", "apps/cli/tests/stories/data/yard.scen"),
];

/// A page's calls of the command, with their replacements made.
fn calls_in(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", "");
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("sh\n"));
    let replaced = |line: &str| {
        REPLACED.iter().fold(line.trim().to_owned(), |line, (old, new)| line.replace(old, new))
    };
    blocks.flat_map(str::lines).map(replaced).filter(|line| line.starts_with("tercio ")).collect()
}

/// Saves each block of TOML that follows the words "Save it as `NAME`:".
fn save_listings(page: &Path, folder: &Path) {
    for rest in fs::read_to_string(page).unwrap().split("Save it as `").skip(1) {
        let Some((name, rest)) = rest.split_once("`:\n\n```toml\n") else { continue };
        fs::write(folder.join(name), rest.split_once("```").unwrap().0).unwrap();
    }
}

fn bounded(line: &str) -> Vec<String> {
    let mut words = shlex::split(line).unwrap();
    let said = words.join(" ");
    for (sign, added, unless) in ADDED {
        let (flag, value) = added.split_once(' ').unwrap();
        if said.contains(sign) && !words.iter().any(|it| it == flag || Some(&**it) == *unless) {
            words.extend([flag, value].map(str::to_owned));
        }
    }
    words
}

/// A line may touch nothing but the test's own folder and servers.
fn check_confined(words: &[String]) {
    let connects = ["join", "matches", "load"].contains(&&*words[1]);
    let listens_widely = words.iter().enumerate().any(|(at, word)| {
        let is_address = word.starts_with("--listen") || word.split('=').next() == Some("--http");
        is_address && words[at + 1] != "127.0.0.1:0"
    });
    let strays = words.iter().any(|word| word.starts_with(['/', '~']) || word.contains(".."));
    assert!(
        !(listens_widely || strays || connects && !words[2].starts_with('{')),
        "give this line's address or path a place in REPLACED: {words:?}"
    );
}

/// A relay with the match that the relay's page creates with curl, and the API's answer. The match
/// is cut down to one seat and one second.
fn start_relay(folder: &Path) -> (Server, Value) {
    let relay = Server::relay(folder, "--referee");
    let page = fs::read_to_string(in_repository("docs/relay-api.md")).unwrap();
    let body = page.split_once(" -d '").unwrap().1.split_once('\'').unwrap().0;
    let mut wanted: Value = serde_json::from_str(body).unwrap();
    wanted["seats"].as_array_mut().unwrap().truncate(1);
    (wanted["seconds"], wanted["settings"]) = (json!(1), json!({ "speed_permille": 5000 }));
    let (_, created) = relay.api("POST /matches", &wanted.to_string());
    (relay, created)
}

fn run(line: &str, folder: &Path) {
    let mut words = bounded(line);
    check_confined(&words);
    let redirection = words.iter().position(|word| word == ">");
    let output = redirection.map(|at| words.drain(at..at + 2).next_back().unwrap());
    let relays_folder = tempfile::tempdir().unwrap();
    let relay =
        words.iter().any(|it| it.starts_with('{')).then(|| start_relay(relays_folder.path()));
    let filled = words[1..].iter().map(|word| match (&**word, &relay) {
        ("{address}", Some((relay, _))) => relay.address.to_string(),
        ("{fingerprint}", Some((relay, _))) => relay.fingerprint.clone(),
        ("{relay}", Some((relay, _))) => invite(&relay.listening).into(),
        ("{ticket}", Some((_, created))) => created["tickets"][0].as_str().unwrap().into(),
        ("{invite}", Some((_, created))) => created["invites"][0].as_str().unwrap().into(),
        _ => word.clone(),
    });
    let mut process = Process::spawn(folder, command(filled));
    let serves = words[1] == "relay" && !line.contains("--print-config");
    if serves && process.next_line().is_some() {
        process.signal("TERM");
    }
    let ran = process.finish().exits(0);
    output.into_iter().for_each(|name| fs::write(folder.join(name), &ran.stdout).unwrap());
}

#[test]
fn every_command_in_the_manual_succeeds() {
    let pages = [in_repository("README.md")].into_iter().chain(paths_in(&in_repository("docs")));
    let mut count = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let folder = tempfile::tempdir().unwrap();
        copy_files(&in_repository("docs/samples"), &folder.path().join("docs/samples"));
        for (name, source) in FILES {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::copy(in_repository(source), path).unwrap();
        }
        save_listings(&page, folder.path());
        for line in calls_in(&page) {
            println!("{}: {line}", page.file_name().unwrap().display());
            run(&line, folder.path());
            count += 1;
        }
    }
    assert!(count > 20, "only {count} lines were found");
}
