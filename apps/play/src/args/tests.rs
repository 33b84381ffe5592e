//! The command line against its sample lines and the manual.

use std::fs;
use std::path::Path;

use clap::CommandFactory;
use clap::error::ErrorKind;

use super::Args;

/// The words of each line that calls this program, all of which must parse.
fn calls_in(text: &str) -> Vec<Vec<String>> {
    let lines = text.lines().filter(|line| line.split(' ').next() == Some("tercio-play"));
    let parse = |words: &Vec<String>| match Args::from_words(words) {
        Err(error) if error.kind() != ErrorKind::DisplayVersion => panic!("{words:?}\n{error}"),
        _ => {}
    };
    lines
        .map(|line| shlex::split(&line.replace("INVITE", "tercio2z")).unwrap())
        .inspect(parse)
        .collect()
}

#[test]
fn every_subcommand_flag_and_value_is_in_a_sample_line_and_every_flag_in_the_manual() {
    let calls = calls_in(include_str!("../../tests/command-lines.txt"));
    let page = include_str!("../../../../docs/play.md");
    let page: Vec<_> = page.split(|it: char| !it.is_alphanumeric() && it != '-').collect();
    let mut program = Args::command();
    program.build();
    for command in program.get_subcommands().filter(|it| it.get_name() != "help").chain([&program])
    {
        let name = command.get_name();
        let own = calls.iter().filter(|call| call.iter().take(2).any(|word| word == name));
        let own: Vec<_> = own.flatten().collect();
        assert!(!own.is_empty(), "no line calls {name}");
        for arg in command.get_arguments().filter(|arg| arg.get_id() != "help") {
            let Some(flag) = arg.get_long().map(|long| format!("--{long}")) else { continue };
            assert!(page.contains(&flag.as_str()), "docs/play.md does not mention {flag}");
            let is_inherited = arg.is_global_set() && name != program.get_name();
            assert!(is_inherited || own.contains(&&flag), "no line calls {name} with {flag}");
            for value in arg.get_possible_values() {
                let pair = [flag.as_str(), value.get_name()];
                let mut pairs = calls.iter().flat_map(|call| call.windows(2));
                assert!(pairs.any(|it| it == pair), "no line has {pair:?}");
            }
        }
    }
}

#[test]
fn the_manuals_command_lines_are_taken() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = [root.join("docs"), root].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    let pages =
        files.map(|it| it.unwrap().path()).filter(|it| it.extension() == Some("md".as_ref()));
    let text: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
    assert!(!calls_in(&text).is_empty());
}
