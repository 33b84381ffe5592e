//! C programs, compiled against the header and the library. With `TERCIO_VALGRIND` set, they run
//! under valgrind, and a leak or an invalid access fails them.

#![cfg(target_os = "linux")]

mod functions;
mod header;
mod program;
mod relay;

use std::fmt::Write;

use header::Header;
use program::{Program, in_crate};

fn run_text(code: &str) -> String {
    Program::from_text(code).start(&[]).finish()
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
    let mut calls = String::new();
    for (result, name, parameters) in Header::read().functions() {
        let zeros = parameters.split(',').filter(|it| *it != "void").map(|parameter| {
            let is_by_value = parameter.contains("TercioVec") && !parameter.contains('*');
            if is_by_value { "(TercioVec){0, 0}" } else { "0" }
        });
        let call = format!("{name}({})", zeros.collect::<Vec<_>>().join(", "));
        match result == "TercioStatus" {
            true => writeln!(calls, "CHECK({call} == TERCIO_ERROR_ARGUMENT);").unwrap(),
            false => writeln!(calls, "{call};").unwrap(),
        }
    }
    assert!(calls.matches("CHECK").count() > 90, "{calls}");
    run_text(&format!("#include \"check.h\"\nint main(void) {{\n{calls}}}\n"));
}
