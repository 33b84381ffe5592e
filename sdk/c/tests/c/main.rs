//! C programs, compiled against the header and the library. With `TERCIO_VALGRIND` set, they run
//! under valgrind, and a leak or an invalid access fails them.

#![cfg(target_os = "linux")]

mod program;
mod relay;

use std::fmt::Write;

use program::{Linking, Program, in_crate};

fn passes(source: &str) {
    Program::build(&in_crate("tests/c/programs").join(source), Linking::Shared).start(&[]).finish();
}

fn run_text(code: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("program.c");
    std::fs::write(&source, code).unwrap();
    Program::build(&source, Linking::Shared).start(&[]).finish()
}

#[test]
fn maths_dice_and_arguments() {
    passes("basics.c");
}

#[test]
fn a_game_of_ones_own_is_recorded_and_verified() {
    passes("replays.c");
}

#[test]
fn two_peers_meet_desync_finish_and_resume() {
    passes("peers.c");
}

#[test]
fn the_rts_is_played_and_replayed() {
    passes("rts.c");
}

#[test]
fn the_header_serves_cpp() {
    passes("owned.cpp");
}

#[test]
fn the_program_in_the_manual_runs() {
    let manual = std::fs::read_to_string(in_crate("../../docs/c.md")).unwrap();
    let code = manual.split("```").find_map(|block| block.strip_prefix("c\n")).unwrap();
    let printed = run_text(code);
    assert!(printed.starts_with("600 turns verified"), "{printed}");
}

/// The calls are made from the header, so each function in it must also be in the library.
#[test]
fn every_function_refuses_nulls() {
    let header = std::fs::read_to_string(in_crate("include/tercio.h")).unwrap();
    let code: Vec<_> = header.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut calls = String::new();
    for declaration in code.join(" ").split(';') {
        let Some((returns, rest)) = declaration.split_once("tercio_") else { continue };
        let (name, parameters) = rest.split_once('(').unwrap();
        let zeros = parameters.split(',').filter(|it| *it != "void)").map(|parameter| {
            let is_by_value = parameter.contains("TercioVec") && !parameter.contains('*');
            if is_by_value { "(TercioVec){0, 0}" } else { "0" }
        });
        let call = format!("tercio_{name}({})", zeros.collect::<Vec<_>>().join(", "));
        match returns.ends_with("TercioStatus ") {
            true => writeln!(calls, "CHECK({call} == TERCIO_ERROR_ARGUMENT);").unwrap(),
            false => writeln!(calls, "{call};").unwrap(),
        }
    }
    assert!(calls.matches("CHECK").count() > 90, "{calls}");
    run_text(&format!("#include \"check.h\"\nint main(void) {{\n{calls}}}\n"));
}
