//! The programs in `programs/`, which between them call every function.

use std::fs;
use std::path::PathBuf;

use crate::header::Header;
use crate::program::{Linking, Program, in_crate};

fn paths_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(in_crate(folder)).unwrap().map(|entry| entry.unwrap().path())
}

/// Runs a program beside the files of `data/`. It must succeed and print each of these phrases.
fn says(source: &str, phrases: &[&str]) {
    let program = Program::build(&in_crate("tests/c/programs").join(source), Linking::Shared);
    for path in paths_in("tests/c/programs/data") {
        fs::copy(&path, program.file(path.file_name().unwrap())).unwrap();
    }
    let printed = program.start(&[]).finish();
    phrases.iter().for_each(|it| assert!(printed.contains(it), "no {it:?} in:\n{printed}"));
}

#[test]
fn a_struct_of_another_size_is_refused() {
    says("sizes.c", &["set it to the struct's sizeof", "rebuild", "room for 1", "length"]);
}

#[test]
fn maths_dice_and_arguments() {
    says(
        "basics.c",
        &[
            "there are 5",
            "another type",
            "pauses",
            "pauses: invalid value",
            "no seat 2",
            "`seat` cannot be -1",
            "`key` is not UTF-8",
            "`occupant` cannot be 9999",
            "exactly one of",
            "\"go\"",
            "hash_interval is 0",
            "0 seats",
            "`setup` is NULL",
        ],
    );
}

#[test]
fn a_game_of_ones_own_is_recorded_and_verified() {
    says(
        "replays.c",
        &[
            "absent/a.tercio",
            "no seat 2",
            "below 1",
            "finished",
            "the last turn",
            "ends before",
            "after turn 5",
            "absent.tercio",
            "not a file",
            "neither",
            "tug",
        ],
    );
}

#[test]
fn two_peers_meet_desync_finish_and_resume() {
    says(
        "peers.c",
        &[
            "fingerprint",
            "not playing",
            "no step",
            "`kind` cannot be 9999",
            "TERCIO_STEP_START waits",
            "keeps its seats",
            "password",
            "rope: 0.5, expected 0",
        ],
    );
}

#[test]
fn the_rts_is_played_and_replayed() {
    says(
        "rts.c",
        &[
            "mine.toml:3",
            "absent.map",
            "1 to 30",
            "only a replay",
            "no seat 2",
            "no unit type 999",
            "`sort` cannot be 0",
            "no seat 7",
            "below 64",
            "over",
            "no commands",
            "belongs to the RTS",
            "that is not yours",
        ],
    );
}

#[test]
fn every_sort_of_mechanic_is_commanded_and_read() {
    says("race.c", &[]);
}

#[test]
fn a_custom_game_is_shown_and_answered() {
    says("custom.c", &["cannot list this folder", "must start with `-`", "script.rhai:9: -fail"]);
}

#[test]
fn a_replay_replaces_no_file_unless_told_to() {
    says("keeping.c", &[]);
}

#[test]
fn the_header_serves_cpp() {
    says("owned.cpp", &[]);
}

/// An executable holds the name of each function that it imports.
#[test]
fn every_function_is_called_by_a_program() {
    let sources = paths_in("tests/c/programs");
    let executable = |source: PathBuf| {
        let program = Program::build(&source, Linking::Shared);
        String::from_utf8_lossy(&fs::read(program.file("program")).unwrap()).into_owned()
    };
    let all: String =
        sources.filter(|it| it.extension().is_some_and(|it| it == "c")).map(executable).collect();
    let header = Header::read();
    let mut names: Vec<_> = header.functions().map(|(_, name, _)| name).collect();
    assert!(names.len() > 100);
    names.retain(|name| !all.contains(&format!("\0{name}\0")));
    assert!(names.is_empty(), "no program calls {names:?}");
}
