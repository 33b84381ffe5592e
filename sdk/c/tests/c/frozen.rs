//! Each release's header and programs, in `frozen/`, against today's library.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::header::Header;
use crate::program::{Linking, Program, in_crate};
use crate::says;

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn releases() -> impl Iterator<Item = PathBuf> {
    paths_in(&in_crate("../../frozen")).map(|it| it.join("c")).filter(|it| it.is_dir())
}

/// Runs a program as built with its own header, which tries the ABI, and with today's, which tries
/// the source. The `wording` of the messages that it prints is today's, and may change.
fn holds(source: &str, wording: &[&str]) {
    let source = in_crate("../../frozen").join(source);
    let mut executables = BTreeSet::new();
    for include in [source.with_file_name("include"), in_crate("include")] {
        let program = Program::build_against(&include, &source, Linking::Shared);
        if executables.insert(fs::read(program.file("program")).unwrap()) {
            for path in paths_in(&source.with_file_name("data")) {
                fs::copy(&path, program.file(path.file_name().unwrap())).unwrap();
            }
            says(program, wording);
        }
    }
}

#[test]
fn maths_dice_and_arguments() {
    holds(
        "v0.1/c/basics.c",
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
    holds(
        "v0.1/c/replays.c",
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
    holds(
        "v0.1/c/peers.c",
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
    holds(
        "v0.1/c/rts.c",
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

/// It uses what the first header lacks.
#[test]
fn a_replay_replaces_no_file_unless_told_to() {
    says(Program::build(&in_crate("../../frozen/v0.1/c/keeping.c"), Linking::Shared), &[]);
}

#[test]
fn the_header_serves_cpp() {
    holds("v0.1/c/owned.cpp", &[]);
}

/// An executable holds the name of each function that it imports.
#[test]
fn every_function_is_called_by_a_frozen_program() {
    let sources = releases().flat_map(|it| paths_in(&it));
    let executable = |source: PathBuf| {
        let program = Program::build(&source, Linking::Shared);
        String::from_utf8_lossy(&fs::read(program.file("program")).unwrap()).into_owned()
    };
    let all: String =
        sources.filter(|it| it.extension().is_some_and(|it| it == "c")).map(executable).collect();
    let header = Header::in_folder(&in_crate("include"));
    let mut names: Vec<_> = header.functions().map(|(_, name, _)| name).collect();
    assert!(names.len() > 100);
    names.retain(|name| !all.contains(&format!("\0{name}\0")));
    assert!(names.is_empty(), "no program in frozen/ calls {names:?}");
}

fn prints(statements: &str, include: &Path) -> String {
    let code = format!("#include \"check.h\"\nint main(void) {{\n{statements}}}\n");
    Program::from_text(&code, include).start(&[]).finish()
}

fn show(expression: &str) -> String {
    format!("printf(\"%s = %lld\\n\", \"{expression}\", (long long)({expression}));\n")
}

/// This reaches the fields and values that no program happens to use.
#[test]
fn every_released_value_field_and_function_is_as_it_was() {
    let today = in_crate("include");
    for include in releases().map(|it| it.join("include")) {
        let old = Header::in_folder(&include);
        let mut statements: String =
            old.values().filter(|name| !name.starts_with("TERCIO_VERSION_")).map(show).collect();
        for (name, fields) in old.structs() {
            for field in fields {
                statements += &show(&format!("offsetof({name}, {field})"));
                statements += &show(&format!("sizeof((({name} *)0)->{field})"));
            }
        }
        // A declaration that differs from the header's does not compile.
        statements.extend(old.functions().map(|(result, name, parameters)| {
            format!("{{ extern {result} {name}({parameters}); }}\n")
        }));
        let (then, now) = (prints(&statements, &include), prints(&statements, &today));
        assert!(
            then.contains("offsetof(TercioSeat, team) = 4") && then.contains("TERCIO_NONE = 1")
        );
        let value = |line: &str| line.split_once(" = ").unwrap().1.parse::<i64>().unwrap();
        for (then, now) in then.lines().zip(now.lines()) {
            let has_risen = then.contains("_MAX_") && value(now) > value(then);
            assert!(then == now || has_risen, "it was {then}, and is {now}");
        }
    }
}

/// An old caller leaves its padding unset, and a struct without a `size` cannot grow at all.
#[test]
fn a_new_field_lies_beyond_its_structs_released_size() {
    let today = in_crate("include");
    let new = Header::in_folder(&today);
    for include in releases().map(|it| it.join("include")) {
        let old = Header::in_folder(&include);
        let sizes: String =
            old.structs().map(|(name, _)| show(&format!("sizeof({name})"))).collect();
        let mut checks = String::new();
        for ((name, fields), line) in old.structs().zip(prints(&sizes, &include).lines()) {
            let (_, size) = line.split_once(" = ").unwrap();
            let (_, all) = new.structs().find(|(other, _)| *other == name).unwrap();
            for added in all.iter().filter(|field| !fields.contains(field)) {
                assert_eq!(fields[0], "size", "{name} cannot gain {added}");
                checks += &format!("CHECK(offsetof({name}, {added}) >= {size});\n");
            }
        }
        prints(&checks, &today);
    }
}
